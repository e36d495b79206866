"""`files`, `search` and `sql`: the folder as the members see it."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.common import Json, Paths, console, counted, print_json, printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from agent.files import Folder
    from agent.files.shapes import FileReport, Table


def files(paths: Paths, as_json: Json = False) -> None:
    """Show what was read, as what, and what was skipped and why."""
    folder = opened(paths)
    reports, combined = folder.files(), [table for table in folder.tables() if table.parts]
    if as_json:
        print_json({"files": [asdict(r) for r in reports], "combined": [asdict(table) for table in combined]})
        return
    for report in reports:
        _say(_report(report))
    for table in combined:
        _say([f"{table.source}: {table.locator} combined", *_table(table)])
    skipped = sum(report.skipped is not None for report in reports)
    _say([f"Read {len(reports) - skipped} of {counted(len(reports), 'file')}."])


def search(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="Words or a question, in English or Chinese.")
    ],
    paths: Paths,
    limit: Annotated[int, typer.Option(min=1, help="How many passages to show.")] = 5,
    as_json: Json = False,
) -> None:
    """Find passages, as the researcher gets them."""
    folder = opened(paths)
    passages = folder.search(query, limit)
    _warn(_unread(folder))
    if as_json:
        print_json(
            {"passages": [{"source": p.source, "locator": p.locator, "text": p.text} for p in passages]}
        )
        return
    for passage in passages:
        _say([" · ".join(filter(None, [passage.source, passage.locator])), passage.text, ""])
    if not passages:
        _say(["Nothing matches."])


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="One SELECT, in DuckDB's dialect.")],
    paths: Paths,
    limit: Annotated[int, typer.Option(min=1, help="How many rows to show.")] = 200,
    as_json: Json = False,
) -> None:
    """Run one query, as the analyst runs it. `deskmate files` lists the tables."""
    from agent.files.sql import pool

    pool.warm_up()
    folder = opened(paths)
    result = folder.sql(query, limit)
    cut = result.row_count > len(result.rows)
    notice = [f"The result was cut: these are the first {len(result.rows):,} of {result.row_count:,} rows."]
    warnings = [*result.warnings, *(notice if cut else [])]
    if as_json:
        extras = {"row_count": result.row_count, "truncated": cut, "warnings": warnings}
        print_json({"columns": result.columns, "rows": result.rows, **extras})
    else:
        from rich import box
        from rich.table import Table as View

        view = View(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for position, name in enumerate(result.columns):
            numeric = any(isinstance(row[position], int | float) for row in result.rows)
            view.add_column(printable(name), justify="right" if numeric else "left", overflow="fold")
        for row in result.rows:
            view.add_row(*("" if cell is None else printable(str(cell)) for cell in row))
        console().print(view)
    _warn([*warnings, *_unread(folder)])


def opened(paths: list[Path]) -> "Folder":
    """The folder, with progress on standard error while it is indexed."""
    from agent.files import open_folder
    from agent.settings import settings

    with ExitStack() as stack:
        bars: list[Progress] = []

        def show(done: int, total: int) -> None:
            if not sys.stderr.isatty():
                if total >= 100 and done * 10 // total != (done - 1) * 10 // total:
                    _warn([f"Reading files: {done} of {total}"])
                return
            if not bars:
                from rich.progress import Progress

                bars.append(stack.enter_context(Progress(console=console(stderr=True), transient=True)))
                bars[0].add_task("Reading files", total=total)
            bars[0].update(bars[0].task_ids[0], completed=done)

        return open_folder(paths, settings().home / "cache" / "local", show)


def _report(report: "FileReport") -> list[str]:
    if report.skipped:
        return [f"{report.path}: skipped, because {report.skipped}"]
    lines = [f"{report.path}: {counted(report.passages, 'passage')}"]
    if report.textless_pages:
        lines.append(
            f"  ! Pages with no text, which were not read: {', '.join(map(str, report.textless_pages))}"
        )
    lines += [f"  ! {warning}" for warning in report.warnings]
    return lines + [line for table in report.tables for line in _table(table)]


def _table(table: "Table") -> list[str]:
    about = ", ".join(
        filter(None, [counted(table.rows, "row"), "" if table.parts else table.locator, table.unit])
    )
    columns = ", ".join(f"{c.name} ({', '.join(filter(None, [c.type, c.unit]))})" for c in table.columns)
    return [f"  table {table.name} ({about}): {columns}", *(f"    ! {warning}" for warning in table.warnings)]


def _unread(folder: "Folder") -> list[str]:
    unread = folder.unread()
    names = ", ".join(report.path for report in unread[:3]) + (", ..." if len(unread) > 3 else "")
    return [f"Not read, or not in full: {names}. `deskmate files` says why."] if unread else []


def _say(lines: Iterable[str]) -> None:
    """Control characters go, so that a file cannot drive the terminal."""
    for line in lines:
        print(printable(line))


def _warn(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)
