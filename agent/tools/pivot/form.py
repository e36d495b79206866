"""The pivot form, checked against a table and resolved to dates."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from agent.files.shapes import Column, Table
from agent.tools.base import Arguments, ToolError
from agent.tools.cues import date_columns, is_number
from agent.tools.desk import Desk
from agent.tools.period_words import periods_in
from agent.tools.periods import DAY, Coverage, Grain, Period, around, resolve
from agent.tools.pivot.timeline import Timeline, timeline_of

ROWS = "(rows)"
NONE = "(none)"
MAX_COLUMNS = 62
Aggregate = Literal["sum", "average", "min", "max", "distinct"]
Named = TypeVar("Named", Table, Column)


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    table: str
    measure: str = ROWS
    aggregate: Aggregate | Literal["count"] = "sum"
    period: str = "all"
    date: str = ""
    group: str = NONE
    every: Grain | None = None
    filter: list[str] | str = []
    rank: str = ""


@dataclass(frozen=True)
class Condition:
    column: Column
    values: list[str]
    negated: bool


@dataclass(frozen=True)
class Ranking:
    count: int
    lowest: bool
    by_change: bool


@dataclass(frozen=True)
class Pivot:
    table: Table
    measure: Column | None  # None counts rows
    aggregate: str
    group: Column | None
    conditions: list[Condition]
    ranking: Ranking | None
    timeline: Timeline | None = None
    period: Period | None = None
    relative: bool = False
    every: Grain | None = None
    only: tuple[Period, ...] = ()  # the parts of the period that count, where it has gaps: "January and June"

    @property
    def coverage(self) -> Coverage | None:
        return self.timeline.coverage if self.timeline else None

    @property
    def buckets(self) -> list[Period]:
        if not (self.period and self.coverage and self.every):
            return []
        parts = [part for part in self.period.split(self.every) if part.overlaps(self.coverage.dates)]
        parts = [part for part in parts if not self.only or any(map(part.overlaps, self.only))]
        return parts if len(parts) > 1 else []

    def is_whole(self, bucket: Period) -> bool:
        assert self.period and self.coverage
        asked = Coverage(self.period, self.coverage.step_days, self.coverage.today)
        return self.coverage.is_complete(bucket) and asked.is_complete(bucket)

    @property
    def compared(self) -> tuple[Period, Period] | None:
        """The ends of the change. A part of a month is never set against a whole one."""
        whole = [bucket for bucket in self.buckets if self.is_whole(bucket)]
        return (whole[0], whole[-1]) if len(whole) > 1 else None

    @property
    def additive(self) -> bool:
        return self.aggregate in ("sum", "count")


def read_form(arguments: Arguments, desk: Desk) -> Pivot:
    try:
        form = Form.model_validate(
            {key: value for key, value in arguments.items() if value not in (None, "")}
        )
    except ValidationError as error:
        raise ToolError.invalid("pivot", error, Form) from None
    table = named(form.table, desk.folder.tables(), "table")
    measure = None if form.measure == ROWS else named(form.measure, table.columns, "measure")
    aggregate = form.aggregate if measure else "count"
    if measure and not is_number(measure) and aggregate not in ("distinct", "count"):
        raise ToolError(f"{measure.name} does not hold numbers. Measure {ROWS}, or use aggregate distinct.")
    group = None if form.group == NONE else named(form.group, table.columns, "group")
    filters = [form.filter] if isinstance(form.filter, str) else form.filter
    common = (table, measure, aggregate, group, _conditions(filters, table), _ranking(form.rank))
    dates = date_columns(table)
    timeline = timeline_of(
        table, desk, named(form.date, dates, "date column") if form.date and dates else None
    )
    if not timeline:
        if form.period != "all" or form.every:
            raise ToolError(f"{table.name} has no date column, so it takes no period.")
        return Pivot(*common)
    coverage = timeline.coverage
    period = _period(form.period, coverage)
    if form.every and len(period.split(form.every)) == 1 and period.grain == form.every:
        # A change within one month means a change from the month before.
        before = around(period.first - DAY, form.every)
        period = Period(before.first, period.last) if before.overlaps(coverage.dates) else period
    everything = form.period == "all" and not form.every
    relative, only = form.period.startswith("last "), _apart(form.period, coverage)
    pivot = Pivot(*common, timeline, None if everything else period, relative, form.every, only)
    if len(pivot.buckets) > MAX_COLUMNS:
        raise ToolError(f"That is over {MAX_COLUMNS} {form.every}s. Use a longer unit or a shorter period.")
    if any(map(timeline.cuts_a_row, [period, *only, *pivot.buckets])):
        raise ToolError(f"{table.name} has whole {timeline.grain}s only, so it cannot measure part of one.")
    return pivot


def named(name: str, choices: list[Named], kind: str) -> Named:
    for same in (str, str.casefold):
        for choice in choices:
            if same(choice.name) == same(name.strip()):
                return choice
    raise ToolError(f"There is no {kind} {name!r}. Choose from: {', '.join(c.name for c in choices[:40])}.")


def _period(text: str, coverage: Coverage) -> Period:
    try:
        return resolve(text, coverage)
    except ValueError:
        names = periods_in(text, coverage)
    if not names:
        raise ToolError(
            f"{text!r} is no period. Use all, last 3 months, 2026-11, 2026-Q3, 2026-04..2026-06 or 2026-01,2026-06."
        )
    return resolve("..".join(names), coverage)


def _apart(text: str, coverage: Coverage) -> tuple[Period, ...]:
    try:
        parts = sorted({resolve(name, coverage) for name in text.split(",")}, key=lambda part: part.first)
    except ValueError:
        return ()
    return tuple(parts) if any(one.last + DAY < other.first for one, other in pairwise(parts)) else ()


def _conditions(filters: list[str], table: Table) -> list[Condition]:
    grouped: dict[tuple[str, bool], Condition] = {}
    for text in filters:
        match = re.fullmatch(r"(.+?)\s*(!?=)\s*(.+)", text.strip(), re.DOTALL)
        if not match:
            raise ToolError(f"The filter {text!r} should read 'column = value' or 'column != value'.")
        column, negated = named(match[1], table.columns, "column"), match[2] == "!="
        condition = grouped.setdefault((column.name, negated), Condition(column, [], negated))
        condition.values.extend(_spellings(match[3], column))
    return list(grouped.values())


def _spellings(value: str, column: Column) -> list[str]:
    wanted = {value.casefold(), value.strip("'\"").casefold()}
    known = [candidate for candidate in column.values if candidate.casefold() in wanted]
    if not known and column.values and len(column.values) >= column.distinct:
        raise ToolError(f"{column.name} has no value {value!r}. It has: {', '.join(column.values[:30])}.")
    return known or [value]


def _ranking(text: str) -> Ranking | None:
    if not text:
        return None
    match = re.fullmatch(r"(top|bottom) ([1-9]\d?)( by change)?", text.strip().lower())
    if not match:
        raise ToolError(f"The rank {text!r} should read 'top 5', 'bottom 3' or 'top 5 by change'.")
    return Ranking(int(match[2]), match[1] == "bottom", bool(match[3]))
