"""A claim's value in a table: a level, or the change, share, ratio or rank that follows from levels.

A result that was cited and a folder's whole data both stand behind `Binding`, so the arithmetic is here once.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Protocol

from agent.evidence.claims import YEAR, Against, Claim, When
from agent.evidence.ledger import Evidence
from agent.evidence.tokens import Name, Token, unrivalled
from agent.lang.messages import tr
from agent.lang.numbers import written
from agent.lang.periods import ALWAYS, Calendar, FiscalYear, Period, add_months, around, is_fixed
from agent.language import Language


@dataclass(frozen=True)
class Spot:
    """Which rows and dates."""

    names: tuple[Token, ...] = ()
    excluded: tuple[Token, ...] = ()
    period: Period | None = None
    when: When | None = None  # as the text says it
    is_budget: bool = False
    top: int = 0

    def at(self, period: Period | None) -> "Spot":
        return replace(self, period=period, when=None)


@dataclass
class Value:
    amount: float  # as its table has it
    label: str  # what it is, in words
    evidence: Evidence
    cells: list[tuple[int, int]]
    unit: str = ""
    scale: float = 1
    period: Period | None = None
    formula: str = ""
    is_computed: bool = False
    is_loose: bool = False  # one of several that the words fit equally
    operands: tuple[float, ...] = ()

    @property
    def size(self) -> float:
        return self.amount * self.scale


class Binding(Protocol):
    """One measure of one table, as a claim's words chose it."""

    unplaced: list[Token]
    fit: float
    measure: str
    is_named: bool  # the claim's words name the measure
    is_literal: bool  # and in its own clause, by no synonym
    is_rival: bool  # not the reading that was chosen. It can only keep a figure from being called wrong
    is_cited: bool  # a result that the writer had in view, so that the sentence before may say its row
    is_percent: bool
    calendar: Calendar

    def values(self, spot: Spot) -> list[Value]:
        """The level there. Several where the words leave it open."""

    def stated(self, claim: Claim, spot: Spot, base: Period | None) -> list[Value]:
        """Cells that already hold such a change or share."""

    def members(self, spot: Spot, name: Token) -> dict[str, Value]:
        """The level for each label in a name's column. Empty unless all are known."""

    def series(self, spot: Spot, grain: str) -> list[Value]:
        """The level in each month, quarter or year, earliest first."""

    def ends(self, spot: Spot) -> tuple[Period, Period] | None:
        """What a change runs between when the text does not say."""


class Tables(Protocol):
    """A folder's whole data."""

    def names(self, text: str) -> Iterable[Name]: ...

    def bindings(self, claim: Claim) -> Iterable[Binding]: ...


@lru_cache(maxsize=5_000)
def days_of(when: When | None, calendar: Calendar) -> Period | None:
    """ "October" and "this year" are counted from the text's own period, not from today."""
    if not when:
        return None
    calendar = replace(calendar, fiscal=calendar.fiscal or FiscalYear(1))
    try:
        if is_fixed(when.name):
            return calendar.resolve(when.name)
        anchor = calendar.resolve(when.anchor) if when.anchor else None
        anchor = (
            anchor if anchor and anchor.overlaps(calendar.dates) else None
        )  # a year that the text only mentions
        day = min(anchor.last, max(calendar.latest, anchor.first)) if anchor else calendar.latest
        if when.name in (YEAR, "this year") and (anchor or calendar.dates != ALWAYS):
            return anchor if anchor and anchor.months == 12 else around(day, "year", calendar.year_start)
        if not anchor:
            return calendar.resolve("this year" if when.name == YEAR else when.name)
        if when.name[0].isupper() and " " not in when.name and anchor.months < 6:  # the nearest such month
            day = max(day, min(add_months(anchor.first, 5), calendar.latest))
        if anchor.grain == "year":
            calendar = replace(calendar, fiscal=calendar.fiscal if "fiscal" in when.name else FiscalYear(1))
        return replace(calendar, today=day, dates=Period(ALWAYS.first, day)).resolve(when.name)
    except ValueError:
        return None


@dataclass
class Reckoner:
    claim: Claim
    binding: Binding
    language: Language
    spot: Spot = field(init=False)

    def __post_init__(self) -> None:
        claim = self.claim
        self.spot = Spot(
            claim.names, claim.excluded, days_of(claim.when, self.binding.calendar), claim.when, top=claim.top
        )

    def values(self) -> list[Value]:
        claim, binding = self.claim, self.binding
        if claim.when and not self.spot.period:
            return []
        if claim.role in ("level", "share"):
            spot = replace(self.spot, is_budget=claim.is_budget)
            is_whole = claim.when and (
                claim.when.name == YEAR or (is_fixed(claim.when.name) and claim.part.has("period"))
            )
            if claim.is_budget and not is_whole:
                spot = replace(spot, period=self._so_far(spot.period))
            if claim.is_start:
                starts = [start for start, _ in (*self.spots(), *self.spots(Against("budget")))]
                spot = next(
                    (start for start in starts[: 1 + (not claim.against.kind)] if binding.values(start)),
                    starts[0],
                )
            elif (
                claim.is_end
                and not claim.is_budget
                and not (claim.part.has("period") and claim.when and ".." not in claim.when.name)
            ):
                spot = next((end for start, end in self.spots() if not start.is_budget), spot)
                spot = (
                    spot.at(spot.period)
                    if binding.is_cited and binding.values(spot.at(spot.period))
                    else spot
                )
            is_share = claim.role == "share" or claim.is_percent
            if claim.is_of_change:
                return binding.stated(claim, spot, None) or list(self._shares_of_change())
            if binding.is_percent or not is_share:
                return binding.values(spot)
            return binding.stated(claim, spot, None) or list(self._shares(spot))
        base = (
            next((start.period for start, _ in self.spots()), None)
            if claim.against.kind != "budget"
            else None
        )
        stated = binding.stated(claim, self.spot, base if claim.against.kind else None)
        return stated + [value for start, end in self.pairs() if (value := self._compared(start, end))]

    def _so_far(self, period: Period | None) -> Period | None:
        """Only as much of a year as has data is compared with another, or with its budget."""
        calendar = self.binding.calendar
        last = around(calendar.dates.last, "month").last
        return Period(period.first, last) if period and period.first <= last < period.last else period

    def spots(self, against: Against | None = None) -> Iterator[tuple[Spot, Spot]]:
        """Where a comparison starts and ends."""
        against, spot, calendar = against or self.claim.against, self.spot, self.binding.calendar
        period = self._so_far(spot.period)
        end = replace(spot, period=period)
        if against.kind == "budget":
            yield replace(end, is_budget=True), end
        elif against.kind == "names":
            yield replace(spot, names=(*unrivalled(spot.names, against.names), *against.names)), spot
        elif against.when:
            anchor = spot.period.name if spot.period else spot.when.anchor if spot.when else ""
            if base := days_of(replace(against.when, anchor=anchor), calendar):
                yield from self._from(base, end)
        elif (
            not against.kind
            and spot.when
            and re.match(r"(?i)from|between|从", spot.when.text)
            and (ends := self.binding.ends(spot))
        ):
            yield spot.at(ends[0]), spot.at(ends[1])
        elif not period or (not against.kind and not period.before().overlaps(calendar.dates)):
            if ends := self.binding.ends(spot):
                first = {"previous": ends[1].before(), "year_earlier": ends[1].moved(-12)}.get(
                    against.kind, ends[0]
                )
                yield spot.at(first), spot.at(ends[1])
            elif not against.kind:
                yield from self.spots(Against("budget"))
        else:
            is_yearly = against.kind == "year_earlier" or (not against.kind and period.months > 3)
            yield spot.at(period.moved(-12) if is_yearly else period.before()), end

    def _from(self, base: Period, end: Spot) -> Iterator[tuple[Spot, Spot]]:
        period = end.period
        if period and base.months == 12 and base.last < period.last and 0 < period.months < 12:
            years = next((n for n in range(1, 30) if period.moved(-12 * n).overlaps(base)), 1)
            base = period.moved(-12 * years)  # "up on FY26" is on the same months of it
        elif not period or period.overlaps(base):  # "down 258 from November"
            last = self.binding.ends(end.at(None))
            after = base.moved(base.months) if base.months else None
            period = last[1] if last and last[1].months == base.months and last[1] > base else after
            if period and end.period and not period.overlaps(end.period):
                return
            end = end.at(period)
        yield end.at(base), end

    def pairs(self, against: Against | None = None) -> Iterator[tuple[Value, Value]]:
        for first, last in self.spots(against):
            for end in self.binding.values(last):
                for start in self.binding.values(first):
                    if first.period != last.period or start.period == end.period or not start.period:
                        yield start, end

    def _compared(self, start: Value, end: Value) -> Value | None:
        quantity, language = self.claim.quantity, self.language
        first, last = start.size / end.scale, end.amount
        a, b = written(first).replace("-", "−"), written(last).replace("-", "−")
        a = f"({a})" if first < 0 else a
        if start.is_loose or end.is_loose:
            end = replace(end, is_loose=True)
        label = tr(
            language, "{label} against {told_apart}", label=end.label, told_apart=_told_apart(start, end)
        )
        cells = [*start.cells, *end.cells] if start.evidence is end.evidence else end.cells
        made = replace(end, label=label, cells=cells, is_computed=True, operands=(first, last))
        unit = quantity.unit if quantity else ""
        if not first and (self.claim.role == "ratio" or unit == "%"):
            return None
        if self.claim.role == "ratio":
            size = 100 if unit == "%" else 1
            return replace(made, amount=size * last / first, unit=unit, scale=1, formula=f"{b} / {a}")
        if unit == "%":
            growth = 100 * (last - first) / abs(first)
            return replace(made, amount=growth, unit="%", scale=1, formula=f"({b} − {a}) / {a}")
        return replace(
            made, amount=last - first, formula=f"{b} − {a}", unit="pp" if end.unit == "%" else end.unit
        )

    def _shares_of_change(self) -> Iterator[Value]:
        claim = self.claim
        amount = replace(claim, role="change", quantity=None, is_of_change=False)
        for part in Reckoner(amount, self.binding, self.language).values()[:1] if claim.names else ():
            wholes = Reckoner(replace(amount, names=claim.held), self.binding, self.language).values()
            yield from (_share(part, whole) for whole in wholes[:1] if whole.amount)

    def _shares(self, spot: Spot) -> Iterator[Value]:
        """ "Of East's orders" is the whole. Otherwise it is all the labels of the part's column."""
        claim = self.claim
        whole = claim.against.names
        own = [name for name in spot.names if name not in claim.held] or spot.names[-1:]
        kept = [name for name in unrivalled(spot.names, whole) if name not in own]
        of_part = replace(spot, names=(*spot.names, *unrivalled(whole, spot.names)))
        of_whole = replace(spot, names=(*kept, *whole), top=0, excluded=spot.excluded * bool(own))
        for part in self.binding.values(of_part) if own or claim.top or spot.excluded else []:
            for total in self.binding.values(of_whole):
                if total.amount and total.period == part.period:
                    label = tr(self.language, "the share of {label}", label=part.label)
                    cells = part.cells + total.cells * (total.evidence is part.evidence)
                    yield replace(_share(part, total), label=label, cells=cells)

    def standings(
        self, name: Token | None, grain: str, *, by_change: bool, in_percent: bool
    ) -> dict[str, Value]:
        """What is ranked: the labels of a name's column, or the periods."""
        if not name:
            found = self.binding.series(self.spot, grain)
            return {value.period.name: value for value in found if value.period}
        if not by_change:
            return self.binding.members(self.spot, name)
        for first, last in self.spots():
            starts, ends = self.binding.members(first, name), self.binding.members(last, name)
            changes = {}
            for label in (label for label in ends if label in starts):
                start, end = starts[label].size, ends[label].size
                amount = (100 * (end - start) / abs(start) if start else 0) if in_percent else end - start
                unit = "%" if in_percent else ends[label].unit
                changes[label] = replace(ends[label], amount=amount, scale=1, unit=unit, is_computed=True)
            return changes
        return {}


def _share(part: Value, whole: Value) -> Value:
    amount, formula = 100 * part.amount / whole.amount, f"{written(part.amount)} / {written(whole.amount)}"
    return replace(part, amount=amount, unit="%", scale=1, formula=formula, operands=(), is_computed=True)


def _told_apart(start: Value, end: Value) -> str:
    """Only what the start's label does not share with the end's."""
    shared = set(end.label.split(", "))
    return ", ".join(part for part in start.label.split(", ") if part not in shared) or start.label
