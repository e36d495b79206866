"""Price lists that change over time: a row for each thing and date, or a column for each year."""

from collections.abc import Iterator
from dataclasses import replace

from agent.definitions.entries import DATA, Join
from agent.definitions.joins import ENOUGH, values_of
from agent.definitions.numbers import is_percent, is_price
from agent.definitions.sources import Column, Source
from agent.definitions.survey import Surveyed, currencies_of, grain_of, survey, title_of
from agent.definitions.wide import Across, unnested
from agent.files import Folder, shapes
from agent.files.sql import quoted
from agent.lang.period_words import without_periods
from agent.lang.words import folded, is_han, name_signals


def is_priced_by_year(table: shapes.Table, across: Across) -> bool:
    first = [next(iter(own.values())) for own in across.values()]
    prices = [Column(table.name, _heading(c), "number", unit=c.unit) for c in first]
    return (
        bool(across)
        and grain_of([period for own in across.values() for period in own]) == "year"
        and all(map(is_price, prices))
        and not name_signals("budget", " ".join([*across, title_of(table)]))
    )


def _heading(column: shapes.Column) -> str:
    return " ".join(without_periods(column.name.replace("_", " ")).split()).replace("()", "").strip(" /-")


def split_by_year(folder: Folder, table: shapes.Table, across: Across) -> list[Surveyed]:
    """The list without its yearly columns, and those as a list of their own with a row for each year."""
    yearly = [column for own in across.values() for column in own.values()]
    others = [column for column in table.columns if column not in yearly]
    if not others:
        return []
    year = "年度" if is_han("".join(across)) else "year"
    headings = {rest: _heading(next(iter(own.values()))) for rest, own in across.items()}
    fields = [quoted(others[0].name), *unnested(across, year, headings)]
    prices = [
        replace(next(iter(own.values())), name=headings[rest], type="number") for rest, own in across.items()
    ]
    long = replace(
        table, name=f"{table.name}_{year}", columns=[others[0], shapes.Column(year, "text"), *prices]
    )
    by_year = survey(folder, long, f"SELECT {', '.join(fields)} FROM {quoted(table.name)}")
    by_year.source.tables = [table.name]
    return [by_year, survey(folder, replace(table, columns=others))]


def dated_joins(surveyed: list[Surveyed]) -> Iterator[Join]:
    """From each larger, dated table with no such price of its own, whose things the list prices."""
    for listed in surveyed:
        for key, since in _keys_in_time(listed):
            priced, prices = values_of(listed, key), {c.plain for c in listed.source.of_kind("number")}
            for own in surveyed:
                source = own.source
                if source.rows <= listed.source.rows or not source.of_kind("date") or _has(source, prices):
                    continue
                for column in source.of_kind("text", "id"):
                    used = values_of(own, column)
                    if len(used) > 1 and len(used & priced) >= ENOUGH * len(used):
                        ends = {"table": source.name, "column": column.name, "to": listed.source.name}
                        yield Join(**ends, key=key.name, since=since.name, origin=DATA)
                        break


def _has(source: Source, names: set[str]) -> bool:
    return any(column.plain in names for column in source.of_kind("number"))


def _keys_in_time(table: Surveyed) -> Iterator[tuple[Column, Column]]:
    """Where all of a table's numbers are prices: a label and a date that tell its rows apart."""
    source, numbers = table.source, table.source.of_kind("number")
    is_list = any(map(is_price, numbers)) and all(
        is_price(c) or is_percent(c) or name_signals("cost", c.name) for c in numbers
    )
    if not is_list or source.rows > len(table.sample[numbers[0].name]):
        return
    for since in source.of_kind("date")[:1]:
        for key in source.of_kind("text", "id"):
            rows = zip(table.sample[key.name], table.sample[since.name], strict=True)
            pairs = {(folded(str(label)), day) for label, day in rows if day is not None}
            if key.distinct < len(pairs) == source.rows and not currencies_of(key):
                yield key, since
                return
