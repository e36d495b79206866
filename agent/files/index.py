"""Bringing the index up to date. Each file is one atomic step, so a killed run loses only the last moments."""

import json
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from uuid import uuid4

from agent.files import limits, store, workers
from agent.files.combine import arrange
from agent.files.notes import for_planner, hints_in, read_notes
from agent.files.overlap import StoredCells
from agent.files.scan import Entry
from agent.files.shapes import Table
from agent.files.store import Extract
from agent.files.tables import Hints
from agent.files.words import terms
from agent.lang.messages import msg, wordings
from agent.settings import settings

Progress = Callable[[int, int], None]
BATCH_FILES, BATCH_BYTES = 32, 100_000
PATIENCE = 10  # a read that was stopped is tried again after this many times as long as it took
_readers = workers.Pool("agent.files.extract")


def update(home: Path, entries: Sequence[Entry], state: str, progress: Progress | None) -> None:
    """The caller holds the lock. `state` is recorded last, so an unfinished update is taken up again."""
    (home / "tables").mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "index.db", timeout=60)) as connection:
        connection.executescript(store.SCHEMA)
    texts = read_notes(entries)
    hints, (notes, cuts) = hints_in("\n\n".join(texts.values())), for_planner(texts)
    stamps = {
        entry.source: f"{entry.stamp}|{entry.refusal}|{hints}|{store.readers_version()}" for entry in entries
    }
    stamps |= {source: f"{stamps[source]}|{cuts.get(source)}" for source in texts}
    with store.connect(home) as connection:
        connection.execute("DELETE FROM facts WHERE key IN ('state', 'update')")
        connection.execute("UPDATE files SET stamp = '' WHERE retry <= ?", [time.time()])
        known = dict(connection.execute("SELECT file, min(stamp) FROM files GROUP BY file"))
        for source in known.keys() - stamps.keys():
            _forget(connection, source)
        changed = [entry for entry in entries if known.get(entry.source) != stamps[entry.source]]
        saved = time.monotonic()
        if progress and changed:
            progress(0, len(changed))
        for done, (entry, found) in enumerate(_read_all(changed, hints, home / "tables"), 1):
            if entry.source in known:
                _forget(connection, entry.source)
            found.omitted += [cuts[entry.source]] if entry.source in cuts else []
            for source, part in ({entry.source: found} | found.attachments).items():
                _remember(connection, source, entry.source, stamps[entry.source], part)
            if time.monotonic() - saved > 1:
                connection.commit()
                saved = time.monotonic()
            if progress:
                progress(done, len(changed))
        kept = _name_tables(connection, home / "tables")
        if model := settings().deskmate_search_model:
            from agent.files.meaning import embed_passages

            connection.commit()
            embed_passages(connection, model, progress)
        (retry,) = connection.execute("SELECT min(retry) FROM files").fetchone()
        facts = {
            "notes": notes,
            "state": state,
            "update": uuid4().hex,
            "retry": "" if retry is None else retry,
        }
        connection.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())
        connection.commit()
    for file in (home / "tables").iterdir():
        if file.name not in kept:
            with suppress(OSError):
                shutil.rmtree(file) if file.is_dir() else file.unlink()


def _read_all(entries: list[Entry], hints: Hints, tables: Path) -> Iterator[tuple[Entry, Extract]]:
    yield from ((entry, Extract(entry.refusal)) for entry in entries if entry.refusal)

    def read(batch: list[Entry], again: bool = False) -> list[tuple[Entry, Extract]]:
        arguments = ([(entry.path, entry.source) for entry in batch], hints, tables)
        started = time.monotonic()
        try:
            found = _readers.call(
                "extract_all", *arguments, seconds=limits.READ_SECONDS, memory=limits.READ_MEMORY
            )
        except workers.Stopped as stopped:
            if len(batch) > 1 or (str(stopped) == workers.CRASHED and not again):
                return [result for entry in batch for result in read([entry], again=True)]
            found = [
                Extract(
                    msg("reading it {stopped}", stopped=stopped),
                    retry=time.time() + PATIENCE * (time.monotonic() - started),
                )
            ]
        return list(zip(batch, found, strict=True))

    waiting = _batches([entry for entry in entries if not entry.refusal])
    running: set[Future[list[tuple[Entry, Extract]]]] = set()
    pool = ThreadPoolExecutor(workers.CORES)
    try:
        while running := running | {
            pool.submit(read, b) for b in islice(waiting, 2 * workers.CORES - len(running))
        }:
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (result for future in finished for result in future.result())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _batches(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Largest first, so that no core is left alone with a big file at the end. Small files travel together."""
    batch: list[Entry] = []
    for entry in sorted(entries, key=lambda entry: -entry.size):
        batch.append(entry)
        if len(batch) == BATCH_FILES or len(batch) * batch[0].size > BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch


def _forget(connection: sqlite3.Connection, file: str) -> None:
    """With its attachments."""
    sources = "source IN (SELECT source FROM files WHERE file = ?)"
    for table in ("terms", "vectors"):
        connection.execute(
            f"DELETE FROM {table} WHERE rowid IN (SELECT id FROM passages WHERE {sources})", [file]
        )
    for table in ("passages", "parts", "files"):
        connection.execute(f"DELETE FROM {table} WHERE {sources}", [file])


def _remember(connection: sqlite3.Connection, source: str, file: str, stamp: str, found: Extract) -> None:
    warnings = [
        *map(wordings, found.warnings),
        *(part | {"en": f"{part['en'][0].upper()}{part['en'][1:]}."} for part in found.omitted),
    ]
    skipped = found.skipped and json.dumps(wordings(found.skipped))
    lists = map(json.dumps, (found.keywords, found.textless_pages, warnings, found.omitted))
    report = [source, stamp, skipped, found.title, found.characters, *lists, len(found.passages)]
    connection.execute(f"INSERT INTO files VALUES (?{', ?' * 11})", [*report, found.retry, file])
    for locator, text, grid, *words in found.passages:
        row = connection.execute(
            "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", [source, locator, text, grid]
        )
        connection.execute(
            "INSERT INTO terms (rowid, about, body, cited) VALUES (?, ?, ?, ?)", [row.lastrowid, *words]
        )
    connection.executemany("INSERT INTO parts VALUES (NULL, ?, ?, ?)", [(source, *t) for t in found.tables])


def _name_tables(connection: sqlite3.Connection, folder: Path) -> set[str]:
    """Names and combined tables depend on the whole folder. Returns the Parquet files in use."""
    rows = connection.execute("SELECT id, part FROM parts ORDER BY source, id")
    parts = {number: store.load_part(text) for number, text in rows}
    connection.execute("DELETE FROM tables")
    connection.execute("DELETE FROM table_terms")
    for number, (table, members) in enumerate(arrange(parts, StoredCells(connection, folder))):
        record = [number, table.name.casefold(), not table.part_of, store.dumps(table), json.dumps(members)]
        connection.execute("INSERT INTO tables VALUES (?, ?, ?, ?, ?)", record)
        if not table.part_of:
            statement = "INSERT INTO table_terms (rowid, name, header, cells) VALUES (?, ?, ?, ?)"
            connection.execute(statement, [number, *(" ".join(terms(text)) for text in _wording(table))])
    return {part.file for part in parts.values()}


def _wording(table: Table) -> tuple[str, str, str]:
    header = " ".join(text for column in table.columns for text in {column.name, *column.labels})
    cells = " ".join(value[:60] for column in table.columns for value in column.values[:50])
    return f"{table.name} {table.title}", header, cells
