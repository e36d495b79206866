"""The index on disk: one SQLite database for each set of paths, and Parquet files for large tables."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from agent.files.shapes import Column, Run, Table
from agent.lang.messages import as_message

VERSION = 4  # of the schema
_TOKENIZER = "tokenize = \"ascii tokenchars '.'\""
SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS files (
    source TEXT PRIMARY KEY, stamp TEXT, skipped TEXT, title TEXT, characters INT, keywords TEXT,
    textless_pages TEXT, warnings TEXT, omitted TEXT, passages INT, retry REAL, file TEXT);
CREATE INDEX IF NOT EXISTS files_by_file ON files (file);
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, source TEXT, locator TEXT, text TEXT, grid TEXT);
CREATE INDEX IF NOT EXISTS passages_by_source ON passages (source);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5 (about, body, cited, {_TOKENIZER});
CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, vectors BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (terms, row);
CREATE TABLE IF NOT EXISTS parts (id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT, part TEXT, cells TEXT);
CREATE INDEX IF NOT EXISTS parts_by_source ON parts (source);
CREATE TABLE IF NOT EXISTS tables (id INTEGER PRIMARY KEY, key TEXT UNIQUE, listed INT, info TEXT, members TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS table_terms USING fts5 (name, header, cells, {_TOKENIZER});
COMMIT;
"""


@dataclass(frozen=True)
class Part:
    """A table as one file gave it, before it has a name."""

    table: Table
    sheet: str
    in_document: bool
    digest: str
    file: str  # its Parquet file, if it is large
    runs: list[Run]
    positions: list[int]  # of its columns in their sheet


@dataclass
class Extract:
    """What a worker made of one file."""

    skipped: str | None = None
    title: str = ""
    characters: int = 0  # of prose
    keywords: list[str] = field(default_factory=list)
    textless_pages: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    passages: list[tuple[str, str, str | None, str, str, str]] = field(
        default_factory=list
    )  # as in `passages` and `terms`
    tables: list[tuple[str, str | None]] = field(default_factory=list)  # a Part and its cells, as JSON
    omitted: list[dict[str, str]] = field(default_factory=list)
    attachments: dict[str, "Extract"] = field(default_factory=dict)  # by source
    retry: float | None = None  # when to read it again, after a fault that may pass


# A table's parts, and where each has each of its columns, or the text that fills that column for the part.
Members = list[tuple[int, list[int | str | None]]]


@cache
def readers_version() -> str:
    """Changes with this package's code, and with OCR, so that files are read again after either is installed."""
    modules = sorted(Path(__file__).parent.rglob("*.py"))
    return f"{zlib.crc32(b''.join(module.read_bytes() for module in modules)):08x}{find_spec('rapidocr') is None}"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def index_name(roots: Sequence[str]) -> str:
    return digest([VERSION, *roots])[:24]


@contextmanager
def connect(home: Path) -> Iterator[sqlite3.Connection]:
    """What is read inside one block comes from one state of the index."""
    with closing(sqlite3.connect(home / "index.db", timeout=60)) as connection:
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("BEGIN")
        yield connection


def fact(connection: sqlite3.Connection, key: str) -> str:
    row = connection.execute("SELECT value FROM facts WHERE key = ?", [key]).fetchone()
    return str(row[0]) if row else ""


def load_reason(kept: str | None) -> str | None:
    """Why a file was skipped, in every language."""
    return kept and as_message(json.loads(kept))


def dumps(value: object) -> str:
    return json.dumps(value, default=vars, ensure_ascii=False)


def _table(fields: dict[str, Any]) -> Table:
    fields["columns"] = [Column(**column) for column in fields["columns"]]
    del fields["warnings"]
    return Table(**fields)


def load_table(text: str) -> Table:
    return _table(json.loads(text))


def load_part(text: str) -> Part:
    fields = json.loads(text)
    return Part(**fields | {"table": _table(fields["table"])})
