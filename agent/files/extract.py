"""One file becomes the records that the index keeps. This runs in a worker."""

import errno
import gc
import hashlib
import importlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Container
from dataclasses import replace
from itertools import count
from pathlib import Path

from agent.files.passages import pieces
from agent.files.readers.base import Content, Heading, Paragraph, Tabular, runs_of
from agent.files.scan import FORMATS, entry_of, suffix_of
from agent.files.secrets import redacted
from agent.files.shapes import Table, Unreadable
from agent.files.store import Extract, Part, dumps
from agent.files.tables import Hints
from agent.files.withholding import withhold
from agent.files.words import keywords, terms
from agent.lang.messages import msg, reason, wordings

INLINE_CELLS = 20_000  # a larger table is kept as Parquet, which a query need not load
NESTING = 5  # of messages within messages
_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)]
Reader = Callable[[Path, Content], list[tuple[str, bytes]] | None]  # an e-mail's returns its attachments


def extract_all(files: list[tuple[str, str]], hints: Hints, store: Path) -> list[Extract]:
    return [extract(path, source, hints, store) for path, source in files]


def reader_of(name: str) -> Reader:
    module, function = FORMATS[suffix_of(name)].reader.split(".")
    reader: Reader = getattr(importlib.import_module(f"agent.files.readers.{module}"), function)
    return reader


def extract(path: str, source: str, hints: Hints, store: Path, depth: int = 0) -> Extract:
    reader = reader_of(source)
    content = Content(hints, store)
    gc.disable()  # it would walk a large sheet's rows again and again
    try:
        attached = reader(Path(path), content) or []
        places = withhold(source, content)
        found = _records(source, content)
        found.omitted = [_held_back(places)] if places else []
        for name, data in attached:
            found.attachments |= _attachment(source, name, data, content, depth + 1, found.attachments)
    except Exception as error:  # each library has its own errors for a damaged file
        return _failure(error, path, source)
    finally:
        gc.enable()
    return found


def _failure(error: Exception, path: str, source: str) -> Extract:
    """A fault of the machine is not one of the file."""
    if isinstance(error, Unreadable):
        return Extract(reason(error))
    if cause := next((cause for cause in _NO_ROOM if cause in str(error)), ""):
        return Extract(
            msg("the index could not be written ({cause}); make room in DESKMATE_HOME", cause=cause), retry=0
        )
    if (
        isinstance(error, OSError) and error.strerror and error.errno != errno.EINVAL
    ):  # a seek in a broken zip
        return Extract(msg("it cannot be opened: {lower}", lower=error.strerror.lower()), retry=0)
    detail = (
        redacted(str(error)).replace(path, source).strip().partition("\n")[0][:160] or type(error).__name__
    )
    if isinstance(error, MemoryError | ImportError) or detail.startswith(("IO Error", "Out of Memory")):
        return Extract(msg("reading it failed ({detail})", detail=detail), retry=0)
    return Extract(
        msg(
            "it is corrupt, or is not a .{suffix_of} file ({detail})",
            suffix_of=suffix_of(source),
            detail=detail,
        )
    )


def _held_back(places: list[str]) -> dict[str, str]:
    named = [place for place in places if place]
    where = ": " + ", ".join(named[:6] + ["…"] * (len(named) > 6)) if named else ""
    return wordings(msg("passwords or keys held back{where}", where=where))


def _attachment(
    parent: str, name: str, data: bytes, content: Content, depth: int, taken: Container[str]
) -> dict[str, Extract]:
    """It is read as a file of its own, under the same rules."""
    name = re.sub(r"[/\\]|[^\S ]|[\x00-\x1f\ud800-\udfff]", "_", name)
    stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
    sources = (f"{parent}/{stem}{f' ({n})' if n > 1 else ''}{dot}{suffix}" for n in count(1))
    source = next(source for source in sources if source not in taken)
    with tempfile.TemporaryDirectory(dir=content.store) as folder:
        path = Path(folder, f"attached.{suffix_of(name) if suffix_of(name) in FORMATS else 'bin'}")
        path.write_bytes(data)
        refusal = entry_of(source, name, str(path), path.stat()).refusal
        if refusal or depth > NESTING:
            return {source: Extract(refusal or msg("it lies more than {depth} messages deep", depth=NESTING))}
        found = extract(str(path), source, content.hints, content.store, depth)
    return {source: replace(found, attachments={})} | found.attachments


def _records(source: str, content: Content) -> Extract:
    if not content.blocks:
        return Extract(
            msg("it holds no text and no table"),
            textless_pages=content.textless_pages,
            warnings=content.warnings,
        )
    stem = re.sub(r"[_\s]+", " ", Path(source).stem)
    first = content.blocks[0]
    title = (first.text if isinstance(first, Heading) else content.title or stem)[:120]
    found = Extract(title=title, textless_pages=content.textless_pages, warnings=content.warnings)
    names = terms(f"{source.rpartition('.')[0]} {title}")
    for piece in pieces(content.blocks):
        about = " ".join(dict.fromkeys(names + terms(piece.context)))
        grid = dumps(piece.grid) if piece.grid else None
        words = " ".join(terms(piece.text))
        columns = ("", "", f"{about} {words}") if piece.references else (about, words, "")
        found.passages.append((piece.locator, piece.text, grid, *columns))
    tabular = [block for block in content.blocks if isinstance(block, Tabular)]
    if not tabular or tabular[0].in_document:
        found.characters = sum(len(passage[1]) for passage in found.passages)
        found.keywords = keywords(" ".join(map(_wording, content.blocks)))
    found.tables = [_table(source, block, content.store) for block in tabular]
    return found


def _wording(block: Heading | Paragraph | Tabular) -> str:
    if isinstance(block, Tabular):
        return " ".join([block.table.title, *(label for c in block.table.columns for label in c.labels)])
    return block.text


def _table(source: str, block: Tabular, store: Path) -> tuple[str, str | None]:
    typed, cells = block.table, None
    if block.stored:
        columns, rows, file = block.stored.columns, block.stored.rows, block.stored.file
        digest, runs = hashlib.sha256((store / file).read_bytes()).hexdigest(), list(block.runs)
    else:
        columns, values = typed.data()
        lists = [json.dumps(column, ensure_ascii=False) for column in values]
        rows, file, cells = len(values[0]), "", f"[{', '.join(lists)}]"
        digest = hashlib.sha256(cells.encode()).hexdigest()
        numbers = (line.number for row, line in enumerate(typed.lines) if row not in typed.total_rows)
        runs = runs_of(numbers, block.row_places)
        if rows * len(columns) > INLINE_CELLS:
            from agent.files.sql.engine import save_cells

            file, cells = save_cells(columns, lists, store), None
    table = Table("", source, block.place, rows, columns, typed.title, typed.unit, typed.caveats)
    positions = [] if block.in_document else typed.positions
    return dumps(Part(table, block.sheet, block.in_document, digest, file, runs, positions)), cells
