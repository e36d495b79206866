"""DuckDB connections, and cells going into them."""

from __future__ import annotations

import glob
import json
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from agent.files.shapes import Column, ColumnType
from agent.files.sql import literal

if TYPE_CHECKING:
    from agent.evidence.ledger import Cell

SQL_TYPES: dict[ColumnType, str] = {
    "text": "VARCHAR",
    "integer": "BIGINT",
    "number": "DOUBLE",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "boolean": "BOOLEAN",
}
_QUICK_PARQUET = "FORMAT parquet, parquet_version v2, dictionary_size_limit 2000, write_bloom_filter false"


def connect(memory: int) -> duckdb.DuckDBPyConnection:
    """In memory, with no spill files and no downloads."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": f"{memory}B",
        "temp_directory": "",
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
    }
    return duckdb.connect(config=config)


def parquet(path: Path) -> str:
    """A folder's name is neither a pattern nor a partition."""
    return f"read_parquet({literal(glob.escape(str(path)))}, hive_partitioning = false)"


def select_cells(types: Sequence[ColumnType], values: Sequence[Sequence[Cell]]) -> tuple[str, list[str]]:
    """A SELECT of columns c0, c1, ... and its parameters. JSON is the quickest way in without Arrow."""
    return _select_lists(types), [json.dumps(column, ensure_ascii=False) for column in values]


def _select_lists(types: Sequence[ColumnType]) -> str:
    columns = [f"""unnest(from_json_strict(?, '["{SQL_TYPES[t]}"]')) AS c{i}""" for i, t in enumerate(types)]
    return f"SELECT {', '.join(columns)}"


def save(
    connection: duckdb.DuckDBPyConnection, select: str, store: Path, parameters: Sequence[str] = ()
) -> str:
    name = f"{uuid.uuid4().hex}.parquet"
    connection.execute(f"COPY ({select}) TO {literal(str(store / name))} ({_QUICK_PARQUET})", parameters)
    return name


def save_cells(columns: Sequence[Column], lists: Sequence[str], store: Path) -> str:
    """`lists` are the columns' values, as JSON."""
    with connect(2**31) as connection:
        return save(connection, _select_lists([column.type for column in columns]), store, lists)
