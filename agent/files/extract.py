"""One file becomes the records that the index keeps. This runs in a worker."""

import gc
import hashlib
import importlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from agent.files.passages import pieces
from agent.files.readers.base import Content, Heading, Paragraph, Tabular
from agent.files.scan import FORMATS, suffix_of
from agent.files.shapes import Table, Unreadable
from agent.files.store import Part, dumps
from agent.files.tables import Hints
from agent.files.words import keywords, terms

INLINE_CELLS = 20_000  # a larger table is kept as Parquet, which a query need not load


@dataclass
class Extract:
    skipped: str | None = None
    title: str = ""
    characters: int = 0  # of prose
    keywords: list[str] = field(default_factory=list)
    textless_pages: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    passages: list[tuple[str, str, str | None, str, str]] = field(default_factory=list)  # as in `passages`
    tables: list[tuple[str, str | None]] = field(default_factory=list)  # a Part and its cells, as JSON


def extract_all(files: list[tuple[str, str]], hints: Hints, store: Path) -> list[Extract]:
    return [extract(path, source, hints, store) for path, source in files]


def reader_of(name: str) -> Callable[[Path, Content], None]:
    module, function = FORMATS[suffix_of(name)].reader.split(".")
    reader: Callable[[Path, Content], None] = getattr(
        importlib.import_module(f"agent.files.readers.{module}"), function
    )
    return reader


def extract(path: str, source: str, hints: Hints, store: Path) -> Extract:
    reader = reader_of(source)
    content = Content(hints, store)
    gc.disable()  # it would walk a large sheet's rows again and again
    try:
        try:
            reader(Path(path), content)
        except Unreadable as error:
            return Extract(str(error))
        except PermissionError:
            return Extract("it cannot be opened: permission denied")
        except Exception as error:  # each library has its own errors for a damaged file
            detail = str(error).replace(path, source).strip().partition("\n")[0][:160] or type(error).__name__
            return Extract(f"it is corrupt, or is not a .{suffix_of(source)} file ({detail})")
        return _records(source, content)
    finally:
        gc.enable()


def _records(source: str, content: Content) -> Extract:
    if not content.blocks:
        scanned = "it has no text: its pages are scanned images or blank, and need OCR"
        reason = scanned if content.textless_pages else "it holds no text and no table"
        return Extract(reason, textless_pages=content.textless_pages, warnings=content.warnings)
    stem = re.sub(r"[_\s]+", " ", Path(source).stem)
    first = content.blocks[0]
    title = (first.text if isinstance(first, Heading) else content.title or stem)[:120]
    found = Extract(title=title, textless_pages=content.textless_pages, warnings=content.warnings)
    names = terms(f"{source.rpartition('.')[0]} {title}")
    for piece in pieces(content.blocks):
        about = " ".join(dict.fromkeys(names + terms(piece.context)))
        grid = dumps(piece.grid) if piece.grid else None
        found.passages.append((piece.locator, piece.text, grid, about, " ".join(terms(piece.text))))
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
        digest = hashlib.sha256((store / file).read_bytes()).hexdigest()
    else:
        columns, values = typed.data()
        rows, file, cells = len(values[0]), "", json.dumps(values, ensure_ascii=False)
        digest = hashlib.sha256(cells.encode()).hexdigest()
        if rows * len(columns) > INLINE_CELLS:
            from agent.files.sql.engine import save_cells

            file, cells = save_cells(columns, values, store), None
    table = Table("", source, block.place, rows, columns, typed.title, typed.unit, typed.warnings)
    return dumps(Part(table, block.sheet, block.in_document, digest, file)), cells
