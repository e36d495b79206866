"""Periods as code resolves them: "last 3 months", "2026-11", "2026-Q3", "2026-04..2026-06"."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, cast

from agent.evidence.periods import NAMES as MONTH_NAMES
from agent.language import Language, pick

Grain = Literal["day", "week", "month", "quarter", "year"]
MONTHS_IN: dict[str, int] = {"month": 1, "quarter": 3, "half": 6, "year": 12}
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @property
    def iso(self) -> list[str]:
        return [self.first.isoformat(), self.last.isoformat()]

    @property
    def grain(self) -> Grain | None:
        """The unit that this period is exactly one of."""
        grains: tuple[Grain, ...] = ("day", "week", "month", "quarter", "year")
        return next((grain for grain in grains if around(self.first, grain) == self), None)

    @property
    def name(self) -> str:
        year, month = self.first.year, self.first.month
        names = {"month": f"{year}-{month:02}", "quarter": f"{year}-Q{(month + 2) // 3}", "year": str(year)}
        return names.get(self.grain or "", self.first.isoformat())

    def overlaps(self, other: "Period") -> bool:
        return self.first <= other.last and other.first <= self.last

    def split(self, grain: Grain) -> list["Period"]:
        parts = [around(self.first, grain)]
        while parts[-1].last < self.last:
            parts.append(around(parts[-1].last + DAY, grain))
        return parts

    def words(self, language: Language) -> str:
        year, month, day = self.first.year, self.first.month, self.first.day
        quarter = (month + 2) // 3
        match self.grain:
            case "day":
                return pick(language, f"{day} {MONTH_NAMES[month - 1]} {year}", f"{year}年{month}月{day}日")
            case "month":
                return pick(language, f"{MONTH_NAMES[month - 1]} {year}", f"{year}年{month}月")
            case "quarter":
                return pick(language, f"Q{quarter} {year}", f"{year}年第{quarter}季度")
            case "year":
                return pick(language, str(year), f"{year}年")
        return self.extent(language)

    def extent(self, language: Language) -> str:
        """From its first month to its last, or by day where it does not fill them."""
        grain: Grain = "month" if self.first.day == (self.last + DAY).day == 1 else "day"
        ends = dict.fromkeys(around(day, grain).words(language) for day in (self.first, self.last))
        return pick(language, " to ", "至").join(ends)


@dataclass(frozen=True)
class Coverage:
    """The dates that a table has, against which relative periods resolve."""

    dates: Period
    step_days: int
    today: date

    @property
    def latest(self) -> date:
        """A plan or budget runs past today, and its future is not "the last three months"."""
        return self.today if self.dates.first < self.today < self.dates.last else self.dates.last

    def ends_early(self, period: Period) -> bool:
        return self.dates.last + timedelta(days=max(self.step_days, 1)) <= period.last

    def starts_late(self, period: Period) -> bool:
        # A few days' grace, since a month often opens with holidays.
        return self.dates.first - timedelta(days=max(self.step_days, 4)) >= period.first

    def is_complete(self, period: Period) -> bool:
        return not self.ends_early(period) and not self.starts_late(period)


def around(day: date, unit: str) -> Period:
    """The day, week, month, quarter, half or year that holds a day."""
    if unit == "day":
        return Period(day, day)
    if unit == "week":
        monday = day - timedelta(days=day.weekday())
        return Period(monday, monday + 6 * DAY)
    months = MONTHS_IN[unit]
    first = (day.month - 1) // months * months + 1
    last = first + months - 1
    return Period(date(day.year, first, 1), date(day.year, last, calendar.monthrange(day.year, last)[1]))


def resolve(name: str, coverage: Coverage) -> Period:
    """The days that a period's name stands for, or that a list of names spans. Raises ValueError for any other text."""
    name = name.strip()
    if name == "all":
        return coverage.dates
    if len(parts := re.split(r",|\.\.", name, maxsplit=1)) > 1:
        start, end = (resolve(part, coverage) for part in parts)
        return Period(min(start.first, end.first), max(start.last, end.last))
    if match := re.fullmatch(r"(last|this) (?:([1-9]\d{0,2}) )?(day|week|month|quarter|year)s?", name):
        return _relative(match[1], int(match[2] or 0), cast(Grain, match[3]), coverage)
    if match := re.fullmatch(r"(\d{4})(?:-([QH]?)(\d\d?))?", name):
        unit = {None: "year", "": "month", "Q": "quarter", "H": "half"}[match[2]]
        return around(date(int(match[1]), (int(match[3] or 1) - 1) * MONTHS_IN[unit] + 1, 1), unit)
    return around(date.fromisoformat(name), "day")


def _relative(which: str, count: int, grain: Grain, coverage: Coverage) -> Period:
    """ "Last month" is the calendar's where the data has it; otherwise count back from the data's end."""
    if not count:
        current = around(coverage.today, grain)
        wanted = current if which == "this" else around(current.first - DAY, grain)
        if wanted.overlaps(coverage.dates):
            return wanted
    end = around(coverage.latest, grain)
    if which == "this":
        return end
    unfinished = coverage.ends_early(end) or coverage.latest < min(end.last, coverage.dates.last)
    if unfinished and end.first > coverage.dates.first:
        end = around(end.first - DAY, grain)
    start = end
    for _ in range(count - 1):
        if start.first <= coverage.dates.first:
            break
        start = around(start.first - DAY, grain)
    return Period(start.first, end.last)
