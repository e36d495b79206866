"""Secrets are taken out of what a reader found, before anything is indexed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from agent.files import limits
from agent.files.readers.base import Content, Heading, Paragraph, Stored, Tabular
from agent.files.secret_names import KEY_FILE, named_as_secrets
from agent.files.secrets import (
    CUES,
    MASK,
    accounts_start,
    has_cue,
    holds_secrets,
    is_account,
    is_listing,
    is_ordinary_prose,
    is_secret,
    label_kind,
    looks_random,
    redacted,
    redacted_settings,
)
from agent.files.shapes import Column, Unreadable
from agent.files.sql import literal
from agent.files.tables import TypedTable
from agent.files.tables.cells import Raw, kind

_FEW = 2_000  # so many values are quicker to judge one by one than to search for in every row
_LOGINS = re.compile(r"(?i)logins[^/]*$")
_STRONG = re.compile(r"(?<!\S)(?=[^\s/]*[A-Za-z]{3})(?=[^\s/]*\d)(?=[^\s/]*[!#$%^*])[^\s/]{7,30}(?!\S)")
_SITE = re.compile(r"(?i)ur[il]|site|网[址站]")
_REMARKS = re.compile(r"(?i)notes?|extra|fields|comments?|备注")


def withhold(source: str, content: Content) -> list[str]:
    """Returns where secrets were: columns by name, the rest by place. A file of secrets is refused whole."""
    texts = [_text_of(block) for block in content.blocks]
    if any("PRIVATE KEY-----" in text for text in texts):
        raise Unreadable(KEY_FILE)
    places: list[str] = []
    masked: list[str] = []
    before, in_accounts = "", False
    for position, block in enumerate(content.blocks):
        if isinstance(block, Tabular):
            # A table's title may be the lines above it.
            parts = block.table.title.split("; ")
            block.table.title = "; ".join(p for p in parts if not any(p in text for text in masked[-3:]))
            content.blocks[position] = _screened(block, texts[position], places, content.store)
            before, in_accounts = "", False
            continue
        text = redacted_settings(block.text) if source.lower().endswith(".json") else block.text
        start = 0 if in_accounts and is_listing(text) else accounts_start(text)
        in_accounts = start is not None and isinstance(block, Paragraph)
        text = _prose(before, text[:start] + MASK if in_accounts and text[start:] else text)
        if text != block.text:
            content.blocks[position] = replace(block, text=text)
            places.append(block.place)
            masked.append(block.text)
        before = block.text
    if named_as_secrets(source) and (places or not is_ordinary_prose(source, "\n".join(texts))):
        raise Unreadable(KEY_FILE)
    if _LOGINS.search(source) and not places and any(map(_STRONG.search, texts)):
        raise Unreadable(KEY_FILE)
    content.blocks = [b for b in content.blocks if not isinstance(b, Tabular) or b.table.columns]
    content.title = redacted(content.title)
    content.warnings = [said if redacted(said) == said else redacted(said) for said in content.warnings]
    return list(dict.fromkeys(places))


def _text_of(block: Heading | Paragraph | Tabular) -> str:
    if not isinstance(block, Tabular):
        return block.text
    table = block.table
    cells = {cell for line in table.lines for cell in line.cells if isinstance(cell, str)}
    return "\n".join([*table.above, *(column.name for column in table.columns), *cells, *table.notes])


def _prose(before: str, text: str) -> str:
    """The label may be the heading or paragraph above."""
    alone = text.isascii() and " " not in text and (len(before.split()) < 3 or not text.isalpha())
    return MASK if alone and is_secret(before, text) else redacted(text)


def _screened(block: Tabular, text: str, places: list[str], store: Path) -> Tabular:
    table = block.table
    dropped = _secret_columns(block)
    places += dropped.values()
    kept = [position for position in range(len(table.columns)) if position not in dropped]
    gone = [f'"{table.columns[position].name}"' for position in dropped]
    if has_cue(f"{table.title} {text}") and _mask_cells(table):
        places.append(block.place)
    if block.stored:
        block = replace(block, stored=_screened_file(block.stored, table, kept, gone, places, store))
    if dropped:
        _drop_doubts(table, gone)
        table.columns, table.readings = [table.columns[p] for p in kept], [table.readings[p] for p in kept]
        table.positions = [place for p, place in enumerate(table.positions) if p in kept]
        for line in table.lines:
            line.cells = [line.cells[position] for position in kept]
    return block


def _secret_columns(block: Tabular) -> dict[int, str]:
    """Each with its label. Where no header was found, the first row may be one."""
    table, found = block.table, {}
    accounts = any(is_account(column.name) for column in table.columns)
    for position, column in enumerate(table.columns):
        labels = column.labels or [str(line.cells[position]) for line in table.lines[:1]]
        for label in filter(label_kind, labels):
            values = [str(line.cells[position]) for line in table.lines[:1000]]
            if block.stored:
                stored = block.stored.columns[position]
                values += stored.values or [str(stored.low), str(stored.high)]
            if holds_secrets(label, [value for value in values if value != label], accounts):
                found[position] = label
    if found and any(_SITE.search(column.name) for column in table.columns):
        # A password manager's export keeps recovery codes and the like in its notes.
        found |= {p: column.name for p, column in enumerate(table.columns) if _REMARKS.fullmatch(column.name)}
    return found


def _mask_cells(table: TypedTable) -> bool:
    """Secrets within a cell, and those that another cell names."""
    secrets: list[str] = []
    header: list[Raw] = [column.labels[-1] if column.labels else "" for column in table.columns]
    rows = [header, *(line.cells for line in table.lines)]
    cells = {cell for row in rows for cell in row if isinstance(cell, str)}
    words = set(filter(has_cue, cells))
    labels = set(filter(label_kind, words))
    changed = {cell: text for cell in words if (text := redacted(cell)) != cell}
    named = set(_named_cells(rows, labels))
    for number, row in enumerate(rows) if named or changed else ():
        for position, cell in enumerate(row):
            if (number, position) in named or cell in changed:
                secrets.append(str(cell))
                row[position] = text = MASK if (number, position) in named else changed[str(cell)]
                if table.readings[position].type == "text":
                    table.readings[position].values[text] = text
    for position, column in enumerate(table.columns):
        if column.labels and column.labels[-1] != header[position]:
            table.columns[position] = replace(column, name=f"column_{position + 1}", labels=[])
    _drop_doubts(table, [secret[:20] for secret in secrets])
    around = (table.title, table.above, table.notes)
    table.title = redacted(table.title)
    table.above, table.notes = (redacted("\n".join(lines)).splitlines() for lines in around[1:])
    return bool(secrets) or MASK in "".join([table.title, *table.above, *table.notes])


def _drop_doubts(table: TypedTable, quoting: list[str]) -> None:
    table.caveats = [c for c in table.caveats if not any(words in c["en"] for words in quoting)]


def _named_cells(rows: list[list[Raw]], labels: set[str]) -> Iterator[tuple[int, int]]:
    """Rows and positions. The first row is the header, or what was taken for one."""
    found = [
        (n, p, str(cell))
        for n, row in enumerate(rows if labels else [])
        for p, cell in enumerate(row)
        if cell in labels
    ]
    uses = Counter(label for _, _, label in found)
    for number, position, label in found:
        row = list(map(str, rows[number]))
        after = [p for p in range(position + 1, len(row)) if is_secret(label, row[p])]
        random = any(looks_random(row[p]) for p in after)
        paired = position > 1 and is_account(row[position - 2])  # User | ann | Password | ...
        if (
            number and position and is_account(row[position - 1]) and uses[label] == 1
        ):  # a second table's header
            below = range(number + 1, len(rows))
            yield from ((n, position) for n in below if is_secret(label, str(rows[n][position]), True))
        elif not number:
            next_to = position + 1 in after and ((len(row) < 4 and random) or (paired and len(rows) < 10))
            yield from [(0, position + 1)] if next_to else []
        elif uses[label] == 1 and position == 0 and random:  # a setting, with a value for each site
            yield from ((number, p) for p in after)
        elif position + 1 in after:
            setting = uses[label] == 1 and len(row) < 4 and not _is_counts(rows, position + 1)
            yield from (
                [(number, position + 1)] if paired or setting or looks_random(row[position + 1]) else []
            )


def _is_counts(rows: list[list[Raw]], position: int) -> bool:
    """As of tickets by topic, where one topic is "Password"."""
    return all(kind(row[position]) != "word" for row in rows[1:50])


def _screened_file(
    stored: Stored, table: TypedTable, kept: list[int], gone: list[str], places: list[str], store: Path
) -> Stored:
    from agent.files.readers import stored as files
    from agent.files.sql.engine import connect, parquet, select_cells

    source = parquet(store / stored.file)
    dropped = set(range(len(table.columns))) - set(kept)
    dropped |= {p for p, c in enumerate(stored.columns) if f'"{c.name.removesuffix(" note")}"' in gone}
    columns: dict[int, Column] = {p: c for p, c in enumerate(stored.columns) if p not in dropped}
    texts = {f"c{position}": column.distinct for position, column in columns.items() if _may_hide(column)}
    if not dropped and not texts:
        return stored
    with connect(limits.READ_MEMORY // 2) as connection:
        changed: dict[str, str] = {}
        cues = literal("|".join(map(re.escape, CUES)))
        for name, distinct in texts.items():
            cued = f"WHERE regexp_matches(lower({name}), {cues})" if distinct > _FEW else ""
            cells = connection.execute(f"SELECT DISTINCT {name} FROM {source} {cued}").fetchall()
            changed |= {cell: text for (cell,) in cells if cell and (text := redacted(cell)) != cell}
        if not columns or not (dropped or changed):
            return stored
        places += [""] if changed else []
        select, parameters = select_cells(["text", "text"], [list(changed), list(changed.values())])
        connection.execute(f"CREATE TABLE masks (secret, masked) AS {select}", parameters)
        values = [
            f"coalesce((SELECT masked FROM masks WHERE secret = c{p}), c{p})" if f"c{p}" in texts else f"c{p}"
            for p in columns
        ]
        select = f"SELECT {', '.join(f'{value} AS c{i}' for i, value in enumerate(values))} FROM {source}"
        return files.store(connection, f"{select} ORDER BY file_row_number", list(columns.values()), store)


def _may_hide(column: Column) -> bool:
    """A column whose every value is listed in full needs no second look at the file."""
    unlisted = column.distinct > len(column.values) or any(len(value) >= 200 for value in column.values)
    return column.type == "text" and (unlisted or has_cue("\n".join(column.values)))
