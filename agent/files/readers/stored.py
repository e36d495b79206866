"""Tables that DuckDB writes straight to the cache, and Parquet files, which are read that way."""

import glob
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from agent.files import limits
from agent.files.readers.base import Content, Stored, Tabular, check_width
from agent.files.readers.containers import check_unpacked
from agent.files.shapes import Column, ColumnType
from agent.files.sql import literal
from agent.files.sql.engine import SQL_TYPES, connect, parquet, save
from agent.files.tables import tabulate_records
from agent.files.tables.cells import clean
from agent.files.tables.columns import LISTED_VALUES, usual_gap

Connection = duckdb.DuckDBPyConnection
FEW_ROWS = 20_000  # up to this many are read like any other records
_FEW_COLUMNS = 16  # a scan for each is twice as quick as UNPIVOT, but hundreds are slow to plan
_TYPES: list[tuple[str, ColumnType]] = [
    (r"U?(TINY|SMALL)INT|U?INTEGER|BIGINT", "integer"),
    (r"FLOAT|DOUBLE|DECIMAL\(.*\)", "number"),
    (r"DATE", "date"),
    (r"TIMESTAMP[A-Z_ ]*", "timestamp"),
    (r"BOOLEAN", "boolean"),
    (r".*", "text"),
]


def read_parquet(path: Path, content: Content) -> None:
    file = literal(glob.escape(str(path)))
    with connect(limits.READ_MEMORY // 2) as connection:
        connection.execute("SET TimeZone = 'UTC'")
        sizes = connection.execute(f"SELECT sum(total_uncompressed_size) FROM parquet_metadata({file})")
        check_unpacked(sizes.fetchall()[0][0] or 0)
        connection.execute(f"CREATE VIEW source AS FROM {parquet(path)}")
        described = connection.execute("DESCRIBE source").fetchall()
        check_width(len(described))
        types = [
            next(ours for pattern, ours in _TYPES if re.fullmatch(pattern, row[1], re.S)) for row in described
        ]
        # Through text, a FLOAT of 0.1 stays 0.1 and does not become 0.10000000149.
        casts = [f"#{i}::VARCHAR" if row[1] == "FLOAT" else f"#{i}" for i, row in enumerate(described, 1)]
        casts = [f"{cast}::{SQL_TYPES[kind]}" for cast, kind in zip(casts, types, strict=True)]
        casts = [
            f"nullif({c}, 'NaN'::DOUBLE)" if t == "number" else c for c, t in zip(casts, types, strict=True)
        ]
        select = f"SELECT {', '.join(f'{cast} AS c{i}' for i, cast in enumerate(casts))} FROM source"
        rows = connection.execute(f"{select} LIMIT {FEW_ROWS + 1}").fetchall()
        large = len(rows) > FEW_ROWS
        table = tabulate_records([row[0] for row in described], [] if large else rows, content.hints)
        columns = [replace(column, type=kind) for column, kind in zip(table.columns, types, strict=True)]
        content.blocks.append(
            Tabular(table, stored=store(connection, select, columns, content.store) if large else None)
        )


def long_form(source: str, names: Collection[str], *beside: str) -> str:
    """These columns, of one type, as rows of `name` and `cell`, so that one query serves them all."""
    if len(names) > _FEW_COLUMNS:
        listed = ", ".join(names)
        return f"(SELECT {', '.join([listed, *beside])} FROM {source}) UNPIVOT (cell FOR name IN ({listed}))"
    selects = (", ".join([f"'{name}' AS name", f"{name} AS cell", *beside]) for name in names)
    return (
        f"({' UNION ALL '.join(f'SELECT {each} FROM {source} WHERE cell IS NOT NULL' for each in selects)})"
    )


def store(connection: Connection, select: str, columns: list[Column], folder: Path) -> Stored:
    file = save(connection, select, folder)
    source = parquet(folder / file)
    rows = connection.execute(f"SELECT count(*) FROM {source}").fetchall()[0][0]
    named = {f"c{position}": column for position, column in enumerate(columns)}
    for kind in {column.type for column in columns}:
        alike = {name: column for name, column in named.items() if column.type == kind}
        named |= _described(connection, source, alike, kind)
    return Stored(file, list(named.values()), rows)


def _described(
    connection: Connection, source: str, columns: dict[str, Column], kind: ColumnType
) -> dict[str, Column]:
    """Past a few thousand, the number of distinct figures or times is an estimate."""

    def by_name(select: str, names: Collection[str], each: str) -> list[tuple[Any, ...]]:
        cells = f"(SELECT name, {each} AS cell, count(*) AS n FROM {long_form(source, names)} GROUP BY ALL)"
        return (
            connection.execute(f"SELECT name, {select} FROM {cells} GROUP BY 1").fetchall() if names else []
        )

    found = dict(columns)
    if kind == "text":
        for name, distinct, values in by_name(f"count(*), min((-n, cell), {LISTED_VALUES})", columns, "cell"):
            found[name] = replace(found[name], distinct=distinct, values=[value[:200] for _, value in values])
        return found
    ends = ", ".join(f"{function}(COLUMNS(*))" for function in ("approx_count_distinct", "min", "max"))
    (row,) = connection.execute(f"SELECT {ends} FROM (SELECT {', '.join(columns)} FROM {source})").fetchall()
    for position, name in enumerate(columns):
        distinct, *both = row[position :: len(columns)]
        low, high = (None if end is None or kind == "boolean" else clean(end) for end in both)
        found[name] = replace(found[name], distinct=distinct, low=low, high=high)
    few = [name for name, column in found.items() if column.distinct < 5_000 and kind != "date"]
    for name, distinct in by_name("count(*)", few, "cell"):
        found[name] = replace(found[name], distinct=distinct)
    for name, days in (
        by_name("list(cell::VARCHAR)", columns, "cell::DATE") if kind in ("date", "timestamp") else ()
    ):
        distinct = len(days) if kind == "date" else found[name].distinct
        found[name] = replace(found[name], distinct=distinct, step_days=usual_gap(days))
    return found
