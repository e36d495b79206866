"""What places a table's rows in time: a date column, labels such as "2026年11月", or a year and a month."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from sqlglot import exp

from agent.evidence.ledger import Cell
from agent.files.shapes import Column, Table
from agent.files.sql import quoted
from agent.language import pattern
from agent.tools import cues
from agent.tools.desk import Desk
from agent.tools.period_words import ANY_YEAR, periods_in, without_periods
from agent.tools.periods import DAY, Coverage, Grain, Period, resolve

MAX_LABELS = 1200
_YEAR = pattern(r"(calendar[ _])?(year|yr)|年|年份|年度")
_MONTH = pattern(r"month([ _](no|number))?|月|月份|年月|period|期间")
_QUARTER = pattern(r"quarter|qtr|季度")
_SPELLINGS = (
    (r"(\d{4})(?:\.|(?=\d\d$))(\d\d?)", r"\1-\2"),
    (r"(\d\d?)[-/.](\d{4})", r"\2-\1"),
    (r"(\w\w+)[-/](\d{4})", r"\1 \2"),
)


@dataclass(frozen=True)
class Timeline:
    columns: list[Column]
    coverage: Coverage
    labels: dict[tuple[Cell, ...], Period] = field(default_factory=dict)  # none for a column of dates

    @property
    def grain(self) -> Grain:
        return next((period.grain for period in self.labels.values() if period.grain), "day")

    def cuts_a_row(self, period: Period) -> bool:
        """Whether it takes only part of what a row stands for, as March does of a year."""
        return any(
            part.overlaps(period) and not period.first <= part.first <= part.last <= period.last
            for part in self.labels.values()
        )

    def within(self, period: Period) -> str:
        """The SQL condition for the rows of a period."""
        names = [quoted(column.name) for column in self.columns]
        if not self.labels:
            if self.columns[0].type == "timestamp":
                return f"{names[0]} >= '{period.first}' AND {names[0]} < '{period.last + DAY}'"
            return f"{names[0]} BETWEEN '{period.first}' AND '{period.last}'"
        chosen = [label for label, part in self.labels.items() if part.overlaps(period)]
        values = ", ".join(_listed([exp.convert(cell).sql("duckdb") for cell in label]) for label in chosen)
        return f"{_listed(names)} IN ({values})" if chosen else "FALSE"


def timeline_of(table: Table, desk: Desk, date_column: Column | None = None) -> Timeline | None:
    if column := date_column or next(iter(cues.date_columns(table)), None):
        first, last = (date.fromisoformat(str(day)[:10]) for day in (column.low, column.high))
        return Timeline([column], Coverage(Period(first, last), column.step_days, desk.now.date()))
    years = [column for column in table.columns if _YEAR.fullmatch(column.name)][:1]
    parts = [column for column in table.columns if column not in years and _may_hold_periods(column)]
    pairs = [[year, part] for year in years for part in parts]
    found = (_labelled(table, columns, desk) for columns in (*pairs, *([c] for c in parts + years)))
    finest_first = sorted(filter(None, found), key=lambda each: (-len(each.labels), len(each.columns)))
    return finest_first[0] if finest_first else None


@lru_cache(maxsize=4096)
def period_of(label: str) -> Period | None:
    """The month, quarter or year that a whole label names."""
    for spelling, plain in _SPELLINGS:
        if match := re.fullmatch(spelling, label):
            label = match.expand(plain)
    names = periods_in(label.title(), ANY_YEAR) if len(label) < 30 else []
    if len(names) != 1 or not names[0][0].isdigit() or without_periods(label.title()).strip(" 年"):
        return None
    period = resolve(names[0], ANY_YEAR)
    return period if period.grain in ("month", "quarter", "year") else None


def _listed(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _may_hold_periods(column: Column) -> bool:
    if _MONTH.fullmatch(column.name) or _QUARTER.fullmatch(column.name):
        return column.distinct <= MAX_LABELS
    # A bare "2024" under any other heading may be a code or a model year.
    return bool(column.values) and all(not value.isdigit() and period_of(value) for value in column.values)


def _labelled(table: Table, columns: list[Column], desk: Desk) -> Timeline | None:
    labels = {}
    for row in _distinct(table, columns, desk):
        text = _spelt(row, columns[-1])
        if not re.search(r"\d{4}", text) or not (period := period_of(text)):
            return None
        labels[tuple(row)] = period
    # A year's row beside its months' rows would be counted twice.
    if len({period.grain for period in labels.values()}) != 1:
        return None
    labels = dict(sorted(labels.items(), key=lambda item: item[1].first))
    periods = list(labels.values())
    return Timeline(columns, Coverage(Period(periods[0].first, periods[-1].last), 1, desk.now.date()), labels)


def _distinct(table: Table, columns: list[Column], desk: Desk) -> list[list[Cell]]:
    if len(columns) == 1 and len(columns[0].values) >= columns[0].distinct:
        return [[value] for value in columns[0].values]
    names = [quoted(column.name) for column in columns]
    filled = " AND ".join(f"{name} IS NOT NULL" for name in names)
    query = f"SELECT DISTINCT {', '.join(names)} FROM {quoted(table.name)} WHERE {filled}"
    result = desk.folder.sql(query, limit=MAX_LABELS)
    return result.rows if result.row_count <= MAX_LABELS else []


def _spelt(row: list[Cell], last: Column) -> str:
    if len(row) == 1:
        return str(row[0])
    year, part = str(row[0]).removesuffix("年"), str(row[1])
    if part.isdigit():
        return f"{year}-{'Q' if _QUARTER.fullmatch(last.name) else ''}{part}"
    return f"{part} {year}" if part.isascii() else f"{year}年{part}"
