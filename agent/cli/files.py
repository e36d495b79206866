"""`files`, `search` and `sql`: the folder as the members see it."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.common import LANGUAGE, Json, Paths, console, helped, print_json, printable
from agent.lang.messages import as_message, listing, msg, tr
from agent.lang.stored import place_of

if TYPE_CHECKING:
    from rich.progress import Progress

    from agent.files import Folder
    from agent.files.shapes import FileReport, Table


@helped(msg("Show what was read, as what, and what was skipped and why."))
def files(paths: Paths, as_json: Json = False) -> None:
    folder = opened(paths)
    reports, combined = folder.files(), [table for table in folder.tables() if table.parts]
    if as_json:
        print_json({"files": [asdict(r) for r in reports], "combined": [asdict(table) for table in combined]})
        return
    for report in reports:
        _say(_report(report))
    for table in combined:
        _say(
            [
                msg("{source}: {parts} combined", source=table.source, parts=place_of(table.locator)),
                *_table(table),
            ]
        )
    skipped = sum(report.skipped is not None for report in reports)
    _say(
        [
            msg(
                "Read {read} of {count:,} file.",
                "Read {read} of {count:,} files.",
                read=len(reports) - skipped,
                count=len(reports),
            )
        ]
    )


@helped(msg("Find passages, as the researcher gets them."))
def search(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help=tr(LANGUAGE, "Words or a question, in English or Chinese."))
    ],
    paths: Paths,
    limit: Annotated[int, typer.Option(min=1, help=tr(LANGUAGE, "How many passages to show."))] = 5,
    as_json: Json = False,
) -> None:
    folder = opened(paths)
    passages = folder.search(query, limit)
    _warn(_unread(folder))
    if as_json:
        print_json(
            {"passages": [{"source": p.source, "locator": p.locator, "text": p.text} for p in passages]}
        )
        return
    for passage in passages:
        _say(
            [
                " · ".join(filter(None, [passage.source, printable(place_of(passage.locator))])),
                passage.text,
                "",
            ]
        )
    if not passages:
        _say([msg("Nothing matches.")])


@helped(msg("Run one query, as the analyst runs it. `deskmate files` lists the tables."))
def sql(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help=tr(LANGUAGE, "One SELECT, in DuckDB's dialect."))
    ],
    paths: Paths,
    limit: Annotated[int, typer.Option(min=1, help=tr(LANGUAGE, "How many rows to show."))] = 200,
    as_json: Json = False,
) -> None:
    from agent.files.sql import pool

    pool.warm_up()
    folder = opened(paths)
    result = folder.sql(query, limit)
    cut = result.row_count > len(result.rows)
    notice = [
        msg(
            "The result was cut: these are the first {shown:,} of {total:,} rows.",
            shown=len(result.rows),
            total=result.row_count,
        )
    ]
    warnings = [*_translatable(result.warnings, result.tables), *(notice if cut else [])]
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
                    _warn([msg("Reading files: {done} of {total}", done=done, total=total)])
                return
            if not bars:
                from rich.progress import Progress

                bars.append(stack.enter_context(Progress(console=console(stderr=True), transient=True)))
                bars[0].add_task(tr(LANGUAGE, "Reading files"), total=total)
            bars[0].update(bars[0].task_ids[0], completed=done)

        return open_folder(paths, settings().home / "cache" / "local", show)


def _report(report: "FileReport") -> list[str]:
    if report.skipped:
        return [msg("{path}: skipped, because {reason}", path=report.path, reason=report.skipped)]
    lines: list[str] = [
        msg(
            "{path}: {count:,} passage", "{path}: {count:,} passages", path=report.path, count=report.passages
        )
    ]
    if report.textless_pages:
        lines.append(
            "  ! "
            + msg(
                "Pages with no text, which were not read: {pages}",
                pages=listing(map(str, report.textless_pages)),
            )
        )
    lines += ["  ! " + warning for warning in report.warnings]
    return lines + [line for table in report.tables for line in _table(table)]


def _table(table: "Table") -> list[str]:
    about = ", ".join(
        filter(
            None,
            [
                tr(LANGUAGE, "{count:,} row", "{count:,} rows", count=table.rows),
                "" if table.parts else printable(place_of(table.locator)),
                table.unit,
            ],
        )
    )
    columns = ", ".join(f"{c.name} ({', '.join(filter(None, [c.type, c.unit]))})" for c in table.columns)
    heading = msg("table {name} ({about}): {columns}", name=table.name, about=about, columns=columns)
    return ["  " + heading, *("    ! " + warning for warning in _translatable(table.warnings, [table]))]


def _translatable(warnings: list[str], tables: "list[Table]") -> list[str]:
    """A table's warnings are the English of its caveats."""
    caveats = {caveat["en"]: as_message(caveat) for table in tables for caveat in table.caveats}
    return [caveats.get(warning, warning) for warning in warnings]


def _unread(folder: "Folder") -> list[str]:
    unread = folder.unread()
    names = ", ".join(report.path for report in unread[:3]) + (
        f" and {len(unread) - 3} more" if len(unread) > 3 else ""
    )
    return (
        [msg("Not read, or not in full: {names}. `deskmate files` says why.", names=names)] if unread else []
    )


def _say(lines: Iterable[str]) -> None:
    """Control characters go, so that a file cannot drive the terminal."""
    for line in lines:
        print(printable(line))


def _warn(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)
