"""The fixed dates that a call names."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from agent.engine.planning.saved import UNITS
from agent.engine.state import Call
from agent.errors import InputError
from agent.lang.en import MONTHS
from agent.lang.period_words import is_name, period_named
from agent.lang.periods import DAY, MONTHS_IN, Calendar, Period, around
from agent.tools import Desk
from agent.tools.pivot import bound_of

PERIOD_FIELDS = ("period", "compare")
# One year, quarter, month or day inside a period's name.
POINT = re.compile(
    r"(?:FY)?\d{4}(?:/\d\d)?(?:-(?:[QH]\d|\d\d(?:-\d\d)?))?"
    rf"|(?P<yearless>(?:\d\d? )?(?:{'|'.join(MONTHS)})|[QH]\d)(?: of (?:last|this|next) (?:fiscal )?year)?"
)
_ISO = re.compile(r"(?<![\w-])((?:19|20)\d\d)(?:-(Q[1-4]|H[12]|[01]\d)(?:-([0-3]\d))?)?(?![\d-]|\.\d)")
_ANY_DATES = Calendar(date(2000, 1, 1))


@dataclass(frozen=True)
class Point:
    """One day, month, quarter, half or year."""

    period: Period
    calendar: Calendar
    is_fiscal: bool = False

    @classmethod
    def of(cls, name: str, calendar: Calendar) -> "Point":
        """Raises ValueError. A quarter with no year is the fiscal year's."""
        is_fiscal = name.startswith("FY") or (name[0] in "QH" and calendar.year_start > 1)
        return cls(calendar.resolve(name), calendar, is_fiscal)

    @property
    def unit(self) -> str:
        """What it moves by."""
        return next((unit for unit, months in MONTHS_IN.items() if months == self.period.months), "month")

    @property
    def year_start(self) -> int:
        return self.calendar.year_start if self.is_fiscal else 1

    @property
    def name(self) -> str:
        first, fiscal = self.period.first, self.calendar.fiscal
        if self.unit == "month":
            return self.period.name
        year = f"FY{fiscal.number(first)}" if fiscal and self.is_fiscal else str(first.year)
        position = (first.month - self.year_start) % 12 // self.period.months + 1
        return year if self.unit == "year" else f"{year}-{self.unit[0].upper()}{position}"

    def at(self, day: date, unit: str = "") -> "Point":
        """The one of its kind that holds a day."""
        return replace(self, period=around(day, unit or self.unit, self.year_start))


def dates_in(call: Call, desk: Desk) -> dict[str, str]:
    """The parameter that moves this call's dates: the last month, quarter or year that it names."""
    points = [point for point, _ in covered_by(_as_text(call))]
    if call["tool"] == "pivot":
        with suppress(ValueError, InputError):
            points += _query_points(call, desk)
    if not points:
        return {}
    finest = min(points, key=lambda point: list(UNITS).index(point.unit))
    return {finest.unit: finest.at(max(point.period.last for point in points)).name}


def _query_points(call: Call, desk: Desk) -> list[Point]:
    """ "Since April" follows the data, and "2026 year to date" is as far as the data went."""
    names = [period_named(str(call["args"].get(field) or "")) for field in PERIOD_FIELDS]
    if not (names := [name for name in names if POINT.search(name) and not is_open(name)]):
        return []
    calendar = bound_of(call["args"], desk).timing.calendar
    return [
        Point(around(calendar.resolve(name).last, "month"), calendar)
        if name.endswith("to date")
        else Point.of(match[0], calendar)
        for name in names
        for match in POINT.finditer(name)
    ]


def is_open(name: str) -> bool:
    return name.endswith("..") or name.startswith("after ")


def _as_text(call: Call) -> str:
    own = PERIOD_FIELDS if call["tool"] == "pivot" else ()
    return json.dumps({k: v for k, v in call["args"].items() if k not in own}, ensure_ascii=False)


def iso_dates(text: str) -> list[re.Match[str]]:
    """A bare year counts only where it is a whole value or is compared with a year."""
    found = []
    for match in _ISO.finditer(text):
        before = text[: match.start()]
        is_whole = re.search(r"(^|\"|\.\.|\d{4},|year\W[^=]{0,30}=\s*'?)$", before, re.I)
        is_year = is_whole and text[match.end() :][:1] != " "
        if is_name(match[0]) and (match[2] or is_year or re.search(r"year\W[^=]{0,30}=\s*$", before, re.I)):
            found.append(match)
    return found


def covered_by(text: str) -> list[tuple[Point, str]]:
    """What each ISO date in a text is about, and how it is written. `date < '2026-11-01'` is about October."""
    found = []
    for match in iso_dates(text):
        point = Point.of(match[0], _ANY_DATES)
        if match[3] == "01" and re.search(r"<\s*(date\s*)?'$", text[: match.start()], re.I):
            point = point.at(point.period.first - DAY)
        found.append((point, match[0]))
    return found


def period_of_plan(calls: Iterable[Call]) -> list[str]:
    """The one period that these calls name, as a line for the request. A rewritten call then keeps it."""
    spans = set()
    for call in calls:
        name = period_named(str(call["args"].get("period", ""))) if call["tool"] == "pivot" else ""
        if name not in ("", "all"):
            spans.add(name.replace(",", ", "))
        elif periods := [point.at(point.period.first).period for point, _ in covered_by(_as_text(call))]:
            spans.add(Period(min(periods).first, max(period.last for period in periods)).name)
    return [span for span in spans if len(spans) == 1 and POINT.search(span)]
