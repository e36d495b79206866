"""A folder as passages and tables."""

import difflib
import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from agent.errors import InputError
from agent.files import sql, store
from agent.files.scan import scan
from agent.files.search import match_any, ranked
from agent.files.shapes import Catalogue, Document, FileReport, Grid, Passage, QueryResult, Table
from agent.files.words import query_terms
from agent.settings import settings

_PASSAGES = "SELECT source, locator, text, grid FROM passages"
_DOCUMENTS = "SELECT source, title, characters, keywords FROM files WHERE characters > 0"


def open_folder(
    paths: Sequence[Path], cache: Path, progress: Callable[[int, int], None] | None = None
) -> "Folder":
    """Bring the index of these files and folders up to date. `progress` gets files done and files to do."""
    entries = scan(paths, private=[cache, settings().home])
    roots = [str(path.resolve()) for path in paths]
    home = cache.resolve() / "indexes" / _digest([store.VERSION, *roots])[:24]
    state = _digest([store.readers_version(), entries])
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    home.touch()  # pruning spares an index that was opened lately
    if _state(home) != state:
        from filelock import FileLock

        from agent.files.index import update
        from agent.files.pruning import prune, record_paths

        with FileLock(home / "lock"):
            record_paths(home, roots)
            found = _state(home)
            if found is None:
                for damaged in home.glob("index.db*"):
                    damaged.unlink()
            if found != state:
                update(home, entries, state, progress)
        prune(home.parent)
    return Folder(home)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _state(home: Path) -> str | None:
    """What the folder looked like at the last finished update; None if the database is damaged."""
    if not (home / "index.db").exists():
        return ""
    try:
        with store.connect(home) as connection:
            return store.fact(connection, "state")
    except sqlite3.OperationalError:  # another process is still creating it
        return ""
    except sqlite3.DatabaseError:
        return None


class Folder:
    """It holds no connection, so threads can share it and it needs no closing."""

    def __init__(self, home: Path) -> None:
        self._home = home

    def files(self) -> list[FileReport]:
        tables = defaultdict(list)
        for table in self.tables():
            if not table.parts:
                tables[table.source].append(table)
        return self._reports("true", tables)

    def unread(self) -> list[FileReport]:
        """The files that were skipped or have textless pages, without their tables."""
        return self._reports("skipped IS NOT NULL OR textless_pages != '[]'", {})

    def _reports(self, condition: str, tables: dict[str, list[Table]]) -> list[FileReport]:
        query = f"SELECT source, passages, skipped, textless_pages, warnings FROM files WHERE {condition} ORDER BY 1"
        with store.connect(self._home) as connection:
            return [
                FileReport(
                    source, passages, tables.get(source, []), skipped, json.loads(pages), json.loads(notes)
                )
                for source, passages, skipped, pages, notes in connection.execute(query)
            ]

    def search(self, query: str, limit: int = 5) -> list[Passage]:
        """Best first; empty when nothing but stop words match."""
        with store.connect(self._home) as connection:
            hits = ranked(connection, query, limit)
            return [
                _passage(*connection.execute(f"{_PASSAGES} WHERE id = ?", [h.id]).fetchone()) for h in hits
            ]

    def read(self, source: str) -> list[Passage]:
        """The whole file in order. Its name alone will do where no other file has it."""
        with store.connect(self._home) as connection:
            exact = connection.execute(
                "SELECT source, skipped FROM files WHERE source = ?", [source]
            ).fetchall()
            known = dict(exact or connection.execute("SELECT source, skipped FROM files"))
            names = [name for name in known if f"/{name}".casefold().endswith(f"/{source}".casefold())]
            if len(names) != 1:
                near = names[:5] or difflib.get_close_matches(source, known, 5, 0.3) or list(known)[:5]
                hint = f" Did you mean: {', '.join(near)}?" if near else ""
                raise InputError(f'There is no file "{source}".{hint}')
            if reason := known[names[0]]:
                raise InputError(f"{names[0]} was not read: {reason}.")
            return [
                _passage(*row)
                for row in connection.execute(f"{_PASSAGES} WHERE source = ? ORDER BY id", names)
            ]

    def documents(self) -> list[Document]:
        with store.connect(self._home) as connection:
            return [_document(*row) for row in connection.execute(f"{_DOCUMENTS} ORDER BY source")]

    def tables(self) -> list[Table]:
        with store.connect(self._home) as connection:
            return [
                store.load_table(info)
                for (info,) in connection.execute("SELECT info FROM tables ORDER BY id")
            ]

    def catalogue(self, question: str, tables: int = 6, documents: int = 12) -> Catalogue:
        """The most relevant first; others fill the places that are left."""
        with store.connect(self._home) as connection:
            if connection.execute("SELECT 1 FROM tables").fetchone():
                sql.pool.warm_up()  # a query is likely to follow the plan
            return Catalogue(
                _relevant_tables(connection, question, tables),
                _relevant_documents(connection, question, documents) if documents else [],
                connection.execute("SELECT count(*) FROM tables WHERE listed").fetchone()[0],
                connection.execute("SELECT count(*) FROM files WHERE characters > 0").fetchone()[0],
                store.fact(connection, "notes"),
            )

    def sql(self, query: str, limit: int = 200) -> QueryResult:
        """Run one SELECT on the folder's tables. Raises QueryError."""
        return sql.run_query(self._home, query, limit)


def _passage(source: str, locator: str, text: str, grid: str | None) -> Passage:
    return Passage(source, locator, text, Grid(**json.loads(grid)) if grid else None)


def _document(source: str, title: str, characters: int, keywords: str) -> Document:
    return Document(source, title, characters, json.loads(keywords))


def _relevant_tables(connection: sqlite3.Connection, question: str, count: int) -> list[Table]:
    _, words = query_terms(question)
    best = (
        "SELECT rowid FROM table_terms WHERE table_terms MATCH ? ORDER BY bm25(table_terms, 4, 3, 1) LIMIT ?"
    )
    found = connection.execute(best, [match_any(words), count]).fetchall() if words else []
    largest = "SELECT id FROM tables WHERE listed ORDER BY json_extract(info, '$.rows') DESC, id LIMIT ?"
    if len(found) < count:
        found += connection.execute(largest, [count]).fetchall()
    return [
        store.load_table(connection.execute("SELECT info FROM tables WHERE id = ?", row).fetchone()[0])
        for row in list(dict.fromkeys(found))[:count]
    ]


def _relevant_documents(connection: sqlite3.Connection, question: str, count: int) -> list[Document]:
    sources = dict.fromkeys(hit.source for hit in ranked(connection, question, 100))
    rows = [row for source in sources for row in connection.execute(f"{_DOCUMENTS} AND source = ?", [source])]
    rows += connection.execute(f"{_DOCUMENTS} ORDER BY source LIMIT ?", [count])
    return [_document(*row) for row in list(dict.fromkeys(rows))[:count]]
