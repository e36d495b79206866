"""Move a saved plan to the dates that it was set to, or refuse where a part of it would stay behind."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from agent.engine.job import Job
from agent.engine.planning.dated import PERIOD_FIELDS, POINT, Point, covered_by, is_open, iso_dates
from agent.engine.planning.querying import prepare
from agent.engine.planning.saved import ENDS, FOLLOWING, UNITS, each_text, filled, require_dates, saved_dates
from agent.errors import InputError
from agent.lang.messages import msg, reason
from agent.lang.period_words import find_periods, period_named
from agent.lang.periods import MONTHS_IN, Calendar, FiscalYear, Period, UnclearPeriod, around
from agent.language import Language, language_of

_PART_OF_A_YEAR = re.compile(r"(?i)(?<![a-z])(month|quarter|week|period)(?![a-z])|%m|月份?$|季度$")


async def moved_plan(job: Job, plan: Any) -> Any:
    """Raises InputError. What is no plan is left for `read_plan` to refuse."""
    is_plan = isinstance(plan, list) and all(isinstance(task, dict) for task in plan)
    if not is_plan or not any(task.get("set") for task in plan):
        return plan
    desk = await prepare(job, await job.desk())
    fiscal = await asyncio.to_thread(lambda: desk.definitions.fiscal)
    try:
        return moved(plan, fiscal)
    except UnclearPeriod as unclear:
        raise InputError(reason(unclear)) from None


def moved(plan: list[dict[str, Any]], fiscal: FiscalYear | None) -> list[dict[str, Any]]:
    calendar = Calendar(date.today(), fiscal=fiscal)
    saved = {unit: max(map(calendar.resolve, names)) for unit, names in saved_dates(plan).items()}
    tasks = []
    for position, task in enumerate(plan, 1):
        require_dates(task.get("set") or {})
        given = {u: calendar.resolve(str(task["set"][u])) for u in UNITS if u in (task.get("set") or {})}
        own = task.get("dates") or {}
        unit = next((unit for unit in (*own, *saved) if unit in given), "")
        old, new = (saved[unit].last, given[unit].last) if unit else (calendar.today,) * 2
        made = max((calendar.resolve(str(name)).last for name in own.values()), default=old)
        end = next((given[unit] for unit in ENDS if unit in given), None)
        move = _Move(old, new, Calendar(made, fiscal=fiscal), end, is_dated=bool(own))
        try:
            tasks.append(filled(move.task(task), task.get("set") or {}))
        except _StaysBehind as fixed:
            raise InputError(
                msg(
                    "Task {task} cannot be moved to {period}, because “{words}” would stay behind or change its meaning. "
                    "Ask without --plan to have it planned again.",
                    task=task.get("id") or position,
                    period=task["set"][unit],
                    words=str(fixed),
                )
            ) from None
    return tasks


class _StaysBehind(Exception):
    """Its text is the part of a call that names a period in a way that cannot be moved."""


@dataclass(frozen=True)
class _Move:
    """Each date keeps its distance from the plan's last, in its own unit: a year moves once the month has left it."""

    old: date
    new: date
    calendar: Calendar  # as when the task was made, for a month that has no year
    end: Period | None  # where the periods that follow the data are to end
    is_dated: bool  # a task with no `dates` keeps its fixed ones

    def task(self, task: dict[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in task.items() if key not in ("dates", "set")}
        call, goal = task.get("call"), task.get("goal")
        if not isinstance(call, dict) or not isinstance(call.get("args"), dict):
            return kept | ({"goal": self._prose(goal)} if isinstance(goal, str) else {})
        args = self._arguments(call.get("tool"), call["args"])
        # Its goal may name the old dates, so code words it again.
        return kept | ({"call": {**call, "args": args}, "goal": ""} if args != call["args"] else {})

    def _arguments(self, tool: object, args: dict[str, Any]) -> dict[str, Any]:
        if tool == "search":
            return dict(each_text(args, self._prose))
        if tool == "sql" and self.old != self.new:
            for words in self._fixed_in_sql(str(args.get("query", ""))):
                raise _StaysBehind(words)
        changed = dict(each_text(args, self._iso)) if self.is_dated else dict(args)
        if tool == "pivot":
            each_text(args.get("filter"), self._require_movable)
            names = {field: period_named(str(args.get(field) or "")) for field in PERIOD_FIELDS}
            for field, name in names.items():
                if (new := self._name(name, follows=field == "period")) != name:
                    changed[field] = new
                elif name:
                    changed[field] = args[field]
        return changed

    def _point(self, name: str) -> Point:
        point = Point.of(name, self.calendar)
        before, after = (point.at(day).period.first for day in (self.old, self.new))
        period = point.period.moved((after.year - before.year) * 12 + after.month - before.month)
        # A month's last day stays a month's last day.
        return replace(point, period=period if point.period.months else around(period.last, "day"))

    def _points(self, name: str) -> str:
        return POINT.sub(lambda match: self._point(match["yearless"] or match[0]).name, name)

    def _name(self, name: str, *, follows: bool) -> str:
        if match := FOLLOWING.fullmatch(name):
            return _ended(match, self.end) if self.end and follows else name
        if not self.is_dated or is_open(name):
            return name
        year, is_to_date, _ = name.partition(" year to date")
        if is_to_date and POINT.fullmatch(year) and (point := Point.of(year, self.calendar)).unit == "year":
            month = self._point(around(self.calendar.today, "month").name).name
            return f"{month} fiscal year to date" if point.is_fiscal else f"{month[:4]}-01..{month}"
        return self._points(name)

    def _iso(self, text: str) -> str:
        for match in reversed(iso_dates(text)):
            text = text[: match.start()] + self._point(match[0]).name + text[match.end() :]
        return text

    def _prose(self, text: str) -> str:
        language: Language = language_of(text)
        for found in reversed(find_periods(text)):
            if POINT.search(found.name) and self._changes(found.name):
                with suppress(ValueError):
                    name = self._points(found.name)
                    is_iso = text[found.start : found.end] == found.name and found.name[0].isdigit()
                    words = name if is_iso or "FY" in name else self.calendar.resolve(name).words(language)
                    text = text[: found.start] + words + text[found.end :]
        return text

    def _changes(self, name: str) -> bool:
        """Whether a fixed period would be another after the move. One that is unclear may be."""
        try:
            return self.calendar.parts(self._points(name)) != self.calendar.parts(name)
        except ValueError:
            return self.old != self.new

    def _is_stuck(self, value: str) -> bool:
        """A value that is a period, in a spelling that only the table knows."""
        return not iso_dates(value) and self._changes(period_named(value) or "all")

    def _require_movable(self, condition: str) -> str:
        name, _, value = (part.strip(" <>!") for part in condition.partition("="))
        if self._is_stuck(value) or (
            self.old != self.new and _PART_OF_A_YEAR.search(name) and value.isdigit()
        ):
            raise _StaysBehind(condition)
        return condition

    def _fixed_in_sql(self, query: str) -> Iterator[str]:
        from sqlglot import exp, parse_one
        from sqlglot.errors import SqlglotError

        try:
            tree = parse_one(query, dialect="duckdb")
        except SqlglotError:
            yield query[:60]
            return
        dates = covered_by(query)
        for name in (identifier.name for identifier in tree.find_all(exp.Identifier)):
            for found in find_periods(name.replace("_", " ")):
                if self._changes(found.name) or (dates and found.name.endswith("to date")):
                    yield name
        yield from (made.sql("duckdb") for made in tree.find_all(exp.DateFromParts, exp.TimestampFromParts))
        movable = {written for _, written in dates} if self.is_dated else set()
        for literal in tree.find_all(exp.Literal):
            test, value = literal.find_ancestor(exp.Predicate), literal.name
            subject = test.this.sql("duckdb") if test and not test.find(exp.DateDiff) else ""
            if re.fullmatch(r"\d\d?|\d{6}", value) and _PART_OF_A_YEAR.search(subject.strip('"')):
                yield test.sql("duckdb") if test else value
            elif value in movable or any(match[0] in movable and match[2] for match in iso_dates(value)):
                continue
            elif (literal.is_string or "year" in subject.lower()) and self._changes(
                period_named(value) or "all"
            ):
                yield value
        yield from self._year_starts(dates)

    def _year_starts(self, dates: list[tuple[Point, str]]) -> Iterator[str]:
        """SQL does not say whether April to December is the year so far, or nine months."""
        last = max((point.period.last for point, _ in dates), default=self.old)
        for point, written in dates:
            first = point.period.first
            months = Period(first, around(last, "month").last).months
            is_start = first.month in (1, self.calendar.year_start) and point.unit == "month"
            if is_start and months > 1 and months % 12 and self.old.month != self.new.month:
                is_whole_quarter = months in (3, 6) and (self.new.month - self.old.month) % months == 0
                if not is_whole_quarter:
                    yield written


def _ended(following: re.Match[str], end: Period) -> str:
    """A period that follows the data, as it was at the end of a month."""
    to_date, which, count, unit = following.groups()
    month = around(end.last, "month")
    if to_date or (which, unit) == ("this", "fiscal year"):
        return f"{month.name} {to_date or unit} to date"
    if which == "this":
        return Period(around(end.last, unit).first, end.last).name
    months = MONTHS_IN[unit.removeprefix("fiscal ")] * int(count or 1)
    if not count and months > end.months:
        return following[0]  # "last year" is not a matter of the month
    return Period(month.moved(1 - months).first, end.last).name
