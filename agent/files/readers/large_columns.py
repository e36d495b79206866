"""Typing the columns of the DuckDB table `raw`, which holds a large file as text.

A column of plain values is cast. Of any other, each distinct spelling is read in Python.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from agent.files.readers.stored import Connection, long_form
from agent.files.shapes import Column, ColumnType
from agent.files.sql import literal
from agent.files.sql.engine import SQL_TYPES
from agent.files.tables import Hints, TypedTable
from agent.files.tables.cells import Raw, clean
from agent.files.tables.columns import Reading, read_column, read_columns
from agent.files.tables.headers import unique
from agent.files.tables.typed import doubt_column, typed_column

if TYPE_CHECKING:
    from agent.evidence.ledger import Cell

_SHORT_LIST = 12  # so many spellings are quicker to compare than to look up
_NUMBER = r"-?(0|[1-9]\d{0,14})(\.\d+)?|NA|N/A|n/a|NULL|null|-"
_PLAIN = {
    "timestamp": r"\d{4}-\d\d-\d\d[ T][0-2]\d:[0-5]\d(:[0-5]\d(\.\d{1,6})?)?",
    "text": r"[^\pC\pZ\pM]+( [^\pC\pZ\pM]+)*",
}


@dataclass
class Typed:
    """How the whole of one column is read."""

    position: int
    reading: Reading
    spellings: dict[str, Raw] | None  # each as the file has it and cleaned; None if a cast does the job


def read_whole(connection: Connection, table: TypedTable, hints: Hints, few: int) -> list[Typed]:
    """`table` is the file's first rows. Up to `few` distinct texts or times are each read in Python."""
    columns = {
        f"c{position}": column for position, column in zip(table.positions, table.columns, strict=True)
    }
    plain = _plain_numbers(connection, table, hints)
    rest = [name for name in columns if name not in plain]
    if rest and connection.execute("SELECT count(*) FROM raw").fetchall()[0][0] > few:
        query = f"SELECT name, approx_count_distinct(cell) FROM {_cells(rest)} GROUP BY 1"
        for name, size in connection.execute(query).fetchall():
            if size > few and (sample := _plain_sample(connection, name, columns[name].name, hints)):
                plain[name] = sample
    found = {name: plain.get(name, {}) for name in columns}
    if rest := [name for name in columns if name not in plain]:
        each = f"SELECT name, cell, count(*) AS n, min(line) AS line FROM {_cells(rest)} GROUP BY ALL"
        query = f"SELECT name, to_json(list((line, cell, n)::STRUCT(a BIGINT, b TEXT, c BIGINT))) FROM ({each}) GROUP BY 1"
        for name, listed in connection.execute(query).fetchall():
            found[name] = {x["b"]: x["c"] for x in sorted(json.loads(listed), key=lambda x: x["a"])}
    counts, spellings = [], []
    for name, column in columns.items():
        cleaned = {spelling: clean(spelling) for spelling in found[name]}
        count: Counter[Raw] = Counter()
        for spelling, times in found[name].items():
            count[cleaned[spelling]] += times
        counts.append((column.name, count))
        spellings.append(None if name in plain else cleaned)
    return list(map(Typed, table.positions, read_columns(counts, hints), spellings))


def _cells(names: list[str]) -> str:
    return long_form("raw", names, "rowid AS line")


def _plain_numbers(connection: Connection, table: TypedTable, hints: Hints) -> dict[str, dict[str, int]]:
    """For each column of plain numbers, the few cells that decide its type."""
    numeric = {
        f"c{position}": (column.name, 2 * len(reading.values) < len(table.lines))
        for position, column, reading in zip(table.positions, table.columns, table.readings, strict=True)
        if reading.type in ("integer", "number") and not reading.unit
    }
    if not numeric:
        return {}
    # Where the first rows repeat their values, it is quicker to test each spelling once.
    sources = " UNION ALL ".join(
        f"SELECT {'DISTINCT' * once} name, cell FROM {_cells(names)}"
        for once in (False, True)
        if (names := [name for name, (_, repeats) in numeric.items() if repeats == once])
    )
    value = "TRY_CAST(cell AS DOUBLE)"
    pointed = f"({value} != trunc({value}))::INT + contains(cell, '.')::INT"
    telling = f"[arg_min(cell, {value}), arg_max(cell, {value}), arg_max(cell, {pointed})]"
    query = f"SELECT name, {telling} FROM ({sources}) GROUP BY 1 HAVING bool_and(regexp_full_match(cell, ?))"
    plain = {}
    for name, cells in connection.execute(query, [_NUMBER]).fetchall():
        sample = dict.fromkeys(filter(None, cells), 1)
        reading = read_column(numeric[name][0], sample, hints)
        if reading.type in ("integer", "number") and not reading.ambiguous:
            plain[name] = sample
    return plain


def _plain_sample(connection: Connection, column: str, name: str, hints: Hints) -> dict[str, int] | None:
    """Some of a column's many spellings, if all are so plain that these decide its type."""
    query = f"SELECT {column} FROM raw WHERE rowid % 97 = 0 AND {column} IS NOT NULL ORDER BY hash(rowid) LIMIT 1000"
    sample = Counter(spelling for (spelling,) in connection.execute(query).fetchall())
    reading = read_column(name, sample, hints)
    if reading.ambiguous or reading.caveat or reading.type not in _PLAIN:
        return None
    invalid = f"TRY_CAST({column} AS TIMESTAMP) IS NULL" if reading.type == "timestamp" else "false"
    query = f"SELECT 1 FROM raw WHERE {column} IS NOT NULL AND (NOT regexp_full_match({column}, ?) OR {invalid}) LIMIT 1"
    return None if connection.execute(query, [_PLAIN[reading.type]]).fetchall() else sample


def expression(connection: Connection, typed: Typed) -> str:
    """The column's value in SQL."""
    return _mapped(connection, typed, typed.reading.values, typed.reading.type)


def _mapped(connection: Connection, typed: Typed, values: Mapping[Raw, Cell], kind: ColumnType) -> str:
    column, sql_type = f"c{typed.position}", SQL_TYPES[kind]
    mapped = {spelling: values.get(cell) for spelling, cell in (typed.spellings or {}).items()}
    odd = {spelling: value for spelling, value in mapped.items() if value is None or spelling != str(value)}
    if len(odd) <= _SHORT_LIST:
        cases = " ".join(
            f"WHEN {literal(spelling)} THEN {'NULL' if value is None else literal(str(value))}"
            for spelling, value in odd.items()
        )
        return f"TRY_CAST({f'CASE {column} {cases} ELSE {column} END' if odd else column} AS {sql_type})"
    # An enum is a hash table that needs no join, and hundreds of joins would take minutes to plan.
    spellings = f"SELECT unnest(from_json_strict({literal(json.dumps(list(mapped)))}, '[\"VARCHAR\"]'))"
    connection.execute(f"CREATE OR REPLACE TYPE {column}_spellings AS ENUM ({spellings})")
    listed = f"from_json_strict({literal(json.dumps(list(mapped.values())))}, '[\"{sql_type}\"]')"
    return f"{listed}[enum_code({column}::{column}_spellings)::BIGINT + 1]"


def typed_select(
    connection: Connection, table: TypedTable, typed: list[Typed], first_row: int
) -> tuple[list[Column], str]:
    """The typed columns and their SELECT. What is doubted in them is added to the table."""
    columns, asides = [], []
    taken = {column.name.casefold() for column in table.columns}
    for column, each in zip(table.columns, typed, strict=True):
        column, strays = typed_column(column, each.reading, table.unit), []
        for ending, values in each.reading.asides().items():
            name, value = unique(f"{column.name} {ending}", taken), _mapped(connection, each, values, "text")
            asides.append((Column(name, "text"), value))
            if ending == "currency":
                column = replace(column, currency_column=name)
            else:
                query = (
                    f"SELECT rowid + {first_row}, {value} AS word FROM raw WHERE word IS NOT NULL ORDER BY 1"
                )
                strays = connection.execute(query).fetchall()
        columns.append((column, expression(connection, each)))
        doubt_column(table, column.name, each.reading, strays)
    listed = ", ".join(f"{value} AS v{position}" for position, (_, value) in enumerate(columns + asides))
    names = ", ".join(f"c{position}" for position in range(len(columns + asides)))
    return [column for column, _ in columns + asides], f"FROM (SELECT {listed} FROM raw) typed({names})"
