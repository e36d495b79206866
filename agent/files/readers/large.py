"""Large CSV files, loaded by DuckDB but typed by the same rules as small ones.

The rows at each end go through `tabulate`. The middle must be plain records; if it is not, or if DuckDB
cannot split it, the caller reads the whole file the slow way.
"""

from __future__ import annotations

import csv
import io
import json
import re
import tempfile
from itertools import compress, count, islice
from pathlib import Path

import duckdb

from agent.files import limits
from agent.files.readers.base import Content, Tabular, runs_of
from agent.files.readers.large_columns import expression, read_whole, typed_select
from agent.files.readers.stored import Connection, long_form, store
from agent.files.shapes import Caveat, Run
from agent.files.sql import literal
from agent.files.sql.engine import connect
from agent.files.tables import Hints, TypedTable, tabulate
from agent.files.tables.cells import clean, spelled
from agent.files.tables.totals import is_plainly_total, may_be_candidate, may_be_total

HEAD, TAIL = 300, 12  # rows
HEAD_BYTES, HEAD_LEAST = 15_000, 15  # of a wide file, fewer rows say as much
FEW = 20_000  # distinct spellings
_TOTAL_HINT = "(?i)tota|sum|gesamt|[计計]|总|平均|forward|ytd|to.date|übertrag|页|razem|celkem|итого|всего|계"


def add_large(text: str, separator: str, content: Content) -> bool:
    """False if the file is not regular enough, in which case nothing was added."""
    head, offsets = _head(text, separator)
    sheet = tabulate(head, hints=content.hints)
    end = _tail_start(text)
    if len(sheet.tables) != 1 or sheet.text or end <= offsets[-1]:
        return False
    sample = sheet.tables[0]
    positions = sample.positions
    if sample.total_rows or sample.sectioned or not sample.lines:
        return False
    if any(
        cell != "" and not "".join(head[line.number - 1][position : position + 1])
        for line in sample.lines
        for position, cell in zip(positions[:5], line.cells, strict=False)
    ):
        return False  # labels were filled in
    first = sample.lines[0].number - 1
    with connect(limits.READ_MEMORY // 2) as connection:
        width = len(head[first])
        if width <= positions[-1] or not _load(
            connection, text, offsets[first], end, separator, width, content
        ):
            return False
        loaded = connection.execute("SELECT count(*) FROM raw").fetchall()[0][0]
        runs, filled, before_tail = _numbering(text, offsets[first], end, separator, first, loaded)
        if not _is_regular(connection, sample, positions, width):
            return False
        tail = list(csv.reader(io.StringIO(text[end:]), delimiter=separator))
        table = _ends(connection, head, first, tail, sample, positions, content.hints)
        if not table:
            return False
        shift = before_tail - len(head) - 1
        _add_tail(connection, table, len(head) + 1, positions)
        for line in table.lines:
            line.number += shift if line.number > len(head) else 0
        numbers = (line.number for row, line in enumerate(table.lines) if row not in table.total_rows)
        runs += runs_of((number for number in numbers if number > before_tail), start=filled)
        table.caveats = [_moved(caveat, shift) for caveat in table.caveats if "column" not in caveat]
        typed = read_whole(connection, table, content.hints, FEW)
        columns, select = typed_select(connection, table, typed, first + 1)
        stored = store(connection, select, columns, content.store)
        content.blocks.append(Tabular(table, stored=stored, runs=runs))
    return True


def _numbering(
    text: str, start: int, end: int, separator: str, above: int, loaded: int
) -> tuple[list[Run], int, int]:
    """The middle's runs, how many rows they hold, and the last one's number. Empty rows are numbered, not kept."""
    if not re.compile(rf'\n[{re.escape(separator)}" ]*\n').search(text, start, end):
        return [(0, above + 1, "")], loaded, above + loaded
    filled = [
        any(map(str.strip, row)) for row in csv.reader(io.StringIO(text[start:end]), delimiter=separator)
    ]
    return runs_of(compress(count(above + 1), filled)), sum(filled), above + len(filled)


def _moved(caveat: Caveat, shift: int) -> Caveat:
    def renumbered(text: str) -> str:
        return re.sub(r"^(Row|第) (\d+)", lambda row: f"{row[1]} {int(row[2]) + shift}", text)

    return caveat | {"en": renumbered(caveat["en"]), "zh": renumbered(caveat["zh"])}


def _head(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and where each starts."""
    start = io.StringIO(text[: limits.MB])
    rows, offsets = list[list[str]](), [0]
    for row in islice(csv.reader(start, delimiter=separator), HEAD):
        rows.append(row)
        offsets.append(start.tell())
        if len(rows) >= HEAD_LEAST and offsets[-1] > HEAD_BYTES:
            break
    return (rows if offsets[-1] < limits.MB else rows[:-1] or rows), offsets


def _tail_start(text: str) -> int:
    start, lines, quotes = len(text), 0, 0
    while start and text[start - 1] in "\n ,;\t":
        start -= 1
    while start > 0 and (lines < TAIL or quotes % 2):
        before = text.rfind("\n", 0, start)
        lines, quotes, start = lines + 1, quotes + text.count('"', before + 1, start), before
    return start + 1


def _load(
    connection: Connection, text: str, start: int, end: int, separator: str, width: int, content: Content
) -> bool:
    with tempfile.TemporaryDirectory(dir=content.store) as folder:
        body = Path(folder, "body.csv")
        with body.open("w", encoding="utf-8", newline="") as file:
            file.writelines(text[at : min(at + limits.MB, end)] for at in range(start, end, limits.MB))
        columns = ", ".join(f"'c{position}': 'VARCHAR'" for position in range(width))
        options = f"auto_detect = false, header = false, quote = '\"', escape = '\"', columns = {{{columns}}}"
        try:
            connection.execute(
                f"CREATE TABLE raw AS FROM read_csv(?, sep = ?, {options})", [str(body), separator]
            )
        except duckdb.InvalidInputException:
            return False
    return True


def _is_regular(connection: Connection, sample: TypedTable, positions: list[int], width: int) -> bool:
    """No row may be a total, a section, a note or a second header."""
    pairs = list(zip(positions, sample.columns, strict=True))
    labels = [f"c{p}" for p, column in pairs if column.type not in ("integer", "number") and column.labels]
    usual = [f"c{p}" for i, (p, _) in enumerate(pairs) if all(line.cells[i] != "" for line in sample.lines)]
    # Only a row with a gap among its first cells can be empty or hold one cell, and that test is cheap.
    gapped = " OR ".join(f"coalesce(c{position}, '') IN ('', ' ')" for position in positions[:2])
    cells = ", ".join(f"c{position}" for position in positions)
    filled = f"len(list_filter([{cells}], lambda cell: cell NOT IN ('', ' ')))"
    odd = [f"trim(c{position}) != ''" for position in range(width) if position not in positions]
    if connection.execute(f"SELECT 1 FROM raw WHERE {gapped} LIMIT 1").fetchall():
        connection.execute(f"DELETE FROM raw WHERE ({gapped}) AND {filled} = 0")
        odd += [f"({gapped}) AND {filled} = 1"] if len(positions) > 2 else []
    odd += [f"coalesce({', '.join(labels)}) IS NULL"] if labels else []
    odd += [f"c{p} = {literal(label)}" for p, column in pairs[:2] for label in column.labels]
    if odd and connection.execute(f"SELECT 1 FROM raw WHERE {' OR '.join(odd)} LIMIT 1").fetchall():
        return False
    sparse = " OR ".join(f"{name} IS NULL" for name in usual[:50]) or "false"
    names = list(dict.fromkeys([f"c{positions[0]}", *labels[:20]]))
    source = long_form("raw", names, f"{sparse} AS sparse")
    # A value with digits at both ends is no total's label, and that test is far cheaper than the pattern.
    worded = "NOT (cell BETWEEN '0' AND ':' AND cell[-1] BETWEEN '0' AND '9')"
    seen = f"SELECT DISTINCT cell, sparse FROM {source} WHERE {worded}"
    # The offset keeps the planner from trying the pattern on every row.
    query = f"FROM ({seen} OFFSET 0) WHERE regexp_matches(cell, ?)"
    return not any(
        is_plainly_total(label.strip()) or ((has_gaps or len(labels) < 2) and may_be_total(label.strip()))
        for label, has_gaps in connection.execute(query, [_TOTAL_HINT]).fetchall()
    )


def _ends(
    connection: Connection,
    head: list[list[str]],
    first: int,
    tail: list[list[str]],
    sample: TypedTable,
    positions: list[int],
    hints: Hints,
) -> TypedTable | None:
    """The head and the tail as one table. Between them, one row holds the middle's sums for a total to meet."""
    stand_in: list[object] = list(head[first])
    if any(_needs_sums(row, sample) for row in tail[-10:] if any(row)):
        numeric = [
            t for t in read_whole(connection, sample, hints, FEW) if t.reading.type in ("integer", "number")
        ]
        sums = "".join(f", sum({expression(connection, typed)})" for typed in numeric)
        query = f"SELECT 0{sums} FROM raw WHERE rowid >= {sum(map(bool, head[first:]))}"
        for typed, total in zip(numeric, connection.execute(query).fetchall()[0][1:], strict=True):
            stand_in[typed.position] = total
    sheet = tabulate([*head, stand_in, *tail], hints=hints)
    fits = (
        len(sheet.tables) == 1
        and not sheet.text
        and sheet.tables[0].positions == positions
        and not sheet.tables[0].sectioned
    )
    return sheet.tables[0] if fits else None


def _needs_sums(row: list[str], sample: TypedTable) -> bool:
    """They take a second reading of the file. A record with its labels and a mere gap is no total."""
    cells = [spelled(clean(cell)) for cell in row]
    labelled = any(
        "".join(cells[position : position + 1])
        for position, reading in zip(sample.positions, sample.readings, strict=True)
        if reading.type not in ("integer", "number") and reading.values and not reading.figures
    )
    gapped = not all(row[:20]) and (not labelled or any(map(may_be_candidate, cells)))
    return gapped or any(map(may_be_total, row[:20]))


def _add_tail(connection: Connection, table: TypedTable, after: int, positions: list[int]) -> None:
    lines = [
        line for row, line in enumerate(table.lines) if line.number > after and row not in table.total_rows
    ]
    rows = json.dumps([[spelled(cell) or None for cell in line.cells] for line in lines])
    names = ", ".join(f"c{position}" for position in positions)
    cells = ", ".join(f"cells[{index}]" for index in range(1, len(positions) + 1))
    source = """(SELECT unnest(from_json_strict(?, '[["VARCHAR"]]')) AS cells)"""
    connection.execute(f"INSERT INTO raw ({names}) SELECT {cells} FROM {source}", [rows])
