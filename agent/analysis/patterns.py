"""What a table's main measures do: their size, trend, season, concentration and losses."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from agent.analysis.oddities import Note
from agent.analysis.sheet import Sheet
from agent.analysis.splits import columns_of
from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.numbers import is_percent
from agent.definitions.sources import Column, Source
from agent.definitions.wording import listed
from agent.errors import InputError
from agent.files import Folder
from agent.lang.messages import in_language, msg, tr
from agent.lang.numbers import growth
from agent.lang.periods import MONTH_NAMES, Calendar
from agent.lang.words import name_signals
from agent.query.answer import as_text
from agent.query.bind import Bound, bind
from agent.query.describe import measure_words
from agent.query.result import run
from agent.query.shapes import YEAR_EARLIER, Query

FEW = 25  # values of a column that can each be named


def main_measures(source: Source, known: Definitions) -> list[Measure]:
    """Its amounts, money first; or else its count."""
    own = [measure for measure in known.entries.measures if measure.table == source.name]
    amounts = [
        m
        for m in own
        if m.combine in ("sum", "last") or (m.combine == "formula" and not m.unit and " / " not in m.formula)
    ]
    amounts.sort(key=lambda measure: not name_signals("money", measure.name))
    return amounts or [measure for measure in own if measure.combine == "count"]


class Patterns:
    def __init__(
        self, measure: Measure, known: Definitions, folder: Folder, sheet: Sheet, today: date
    ) -> None:
        self.known, self.folder, self.sheet, self.today = known, folder, sheet, today
        self.query = Query(table=measure.table, measure=(measure.name,))
        self.bound = self._bound()
        self.name, self.unit = (
            measure_words(self.bound.figures[0], sheet.language),
            self.bound.figures[0].unit,
        )
        self.subject = as_text(self.name)

    def _bound(self, **changes: object) -> Bound:
        return bind(self.query.but(**changes), self.known, self.today, self.sheet.language)

    def _totals(self, bound: Bound) -> dict[str, float]:
        result = run(bound, self.folder)
        return {
            str(line.labels[0]) if line.labels else "": result.get(line, "value") or 0
            for line in result.groups
        }

    def _amount(self, label: str, value: float) -> str:
        return self.sheet.fact(f"{self.name}, {label}", value, self.unit)

    def _percent(self, label: str, value: float) -> str:
        return self.sheet.fact(f"{self.name}, {label}", value, "%", size=True)

    def notes(self, *, is_first: bool) -> Iterator[Note]:
        if self.bound.apart:
            name, marker = self.subject, as_text(self.bound.apart.plain)
            yield Note(
                1,
                msg(
                    "{name} differs in {marker} from row to row, so it has no total.",
                    name=name,
                    marker=marker,
                ),
            )
            return
        total = self._totals(self.bound).get("", 0)
        by = {
            c: self._totals(replace(self.bound, groups=[c]))
            for c in columns_of(self.bound)
            if c.kind == "text"
        }
        with suppress(InputError):
            yield from self._trend(total, is_first)
        if is_first and total > 0:
            with suppress(InputError):
                yield from self._season(total)
            yield from self._concentration(total, by)
        if total > 0:
            yield from self._losses(by)
            yield from self._thresholds()

    def _trend(self, total: float, is_first: bool) -> Iterator[Note]:
        name, timing, language = self.subject, self.bound.timing, self.sheet.language
        if self.bound.figures[0].aggregate != "last":
            whole = self._amount(tr(self.sheet.language, "total"), total)
            yield Note(
                1 if is_first else 0.95, msg("{name} comes to {whole} in all.", name=name, whole=whole)
            )
        for period, compare in (
            ("last 12 months", YEAR_EARLIER),
            ("last 3 months", "previous"),
            ("last 1 month", "previous"),
        ):
            with suppress(InputError):
                bound = self._bound(period=period, compare=compare)
                if not bound.timing.ends or not timing.calendar.is_complete(bound.timing.ends[0]):
                    continue
                result = run(bound, self.folder)
                start, end = (result.get(result.lines[0], role) or 0 for role in ("start", "end"))
                if not (change := growth(start, end)) or self.known.role(bound.source).kind == "budget":
                    return
                then, now = (timing.words(each, language) for each in bound.timing.ends)
                before, after, by = (
                    self._amount(then, start),
                    self._amount(now, end),
                    self._percent(f"{then} → {now}", change),
                )
                way = in_language(msg("rose") if change >= 0 else msg("fell"), self.sheet.language)
                yield Note(
                    min(0.6 + abs(change) / 100, 0.9),
                    msg(
                        "{name} {way} by {by}: it was {after} for {now}, against {before} for {then}.",
                        name=name,
                        way=way,
                        by=by,
                        after=after,
                        now=now,
                        before=before,
                        then=then,
                    ),
                )
                return

    def _season(self, total: float) -> Iterator[Note]:
        timing = self.bound.timing
        years = [year for year in timing.calendar.dates.split("year") if timing.calendar.is_complete(year)]
        if not timing.is_dated or len(years) < 2 or self.bound.figures[0].aggregate == "last":
            return
        span = f"{years[0].name}..{years[-1].name}"
        months, by_year = [0.0] * 12, {year.first.year: [0.0] * 12 for year in years}
        for label, value in self._totals(self._bound(period=span, every="month", rank="top 4000")).items():
            first = Calendar(self.today).resolve(label).first
            months[first.month - 1] += value
            by_year[first.year][first.month - 1] = value
        peak = sorted(sorted(range(12), key=lambda month: -months[month])[:3])
        is_yearly = all(sum(own[month] for month in peak) > 0.3 * sum(own) for own in by_year.values())
        if is_yearly and (share := sum(months[month] for month in peak) / (sum(months) or total)) > 0.35:
            names = listed(
                [in_language(MONTH_NAMES[m], self.sheet.language) for m in peak], self.sheet.language
            )
            part = self._percent(tr(self.sheet.language, "share of {names}", names=names), 100 * share)
            yield Note(
                0.3 + share,
                msg(
                    "{subject} is seasonal: {names} bring {part} of it, so compare a month with the same one a "
                    "year earlier.",
                    subject=self.subject,
                    names=names,
                    part=part,
                ),
            )

    def _concentration(self, total: float, by: dict[Column, dict[str, float]]) -> Iterator[Note]:
        found = []
        for column, totals in by.items():
            ranked = sorted(totals.items(), key=lambda item: -item[1])
            count = 1 if len(ranked) <= FEW else 3 if len(ranked) <= 4 * FEW else 10
            share = sum(value for _, value in ranked[:count]) / total
            is_split = abs(sum(totals.values()) - total) < 0.001 * total and ranked and ranked[-1][1] >= 0
            if is_split and share > max(0.25, 1.5 * count / len(ranked)):
                found.append(
                    (share - count / len(ranked), column, [label for label, _ in ranked[:count]], share)
                )
        for excess, column, labels, share in sorted(found, key=lambda each: -each[0])[:2]:
            names = (
                listed(labels, self.sheet.language)
                if len(labels) <= 3
                else tr(self.sheet.language, "the ten largest")
            )
            part = self._percent(tr(self.sheet.language, "share of {names}", names=names), 100 * share)
            kind, names = as_text(column.plain), as_text(names)
            yield Note(
                0.3 + excess / 2,
                msg(
                    "By {kind}, {part} of {subject} comes from {names}.",
                    kind=kind,
                    part=part,
                    subject=self.subject,
                    names=names,
                ),
            )

    def _losses(self, by: dict[Column, dict[str, float]]) -> Iterator[Note]:
        for column, totals in by.items():
            losing = sorted((item for item in totals.items() if item[1] < 0), key=lambda item: item[1])
            if losing and len(totals) <= 2 * FEW:
                said = [f"{as_text(label)} ({self._amount(label, value)})" for label, value in losing[:3]]
                kind, names = as_text(column.plain), listed(said, self.sheet.language)
                lead = in_language(
                    msg("most negative for") if len(losing) > 3 else msg("negative for"), self.sheet.language
                )
                yield Note(
                    0.8,
                    msg(
                        "By {kind}, {subject} is {lead} {names}.",
                        kind=kind,
                        subject=self.subject,
                        lead=lead,
                        names=names,
                    ),
                )

    def _thresholds(self) -> Iterator[Note]:
        """A rate with few levels, such as a discount, past which the measure is negative at every level."""
        for column in self.bound.source.of_kind("number"):
            if not is_percent(column) or not 2 < column.distinct <= FEW:
                continue
            totals = self._totals(replace(self.bound, groups=[column]))
            levels = sorted((float(label), value) for label, value in totals.items() if label[-1].isdigit())
            edge = max((level for level, value in levels if value >= 0), default=None)
            beyond = [value for level, value in levels if edge is not None and level > edge]
            if edge is not None and len(beyond) > 1:
                percent, kind = edge * (100 if column.high <= 1 else 1), as_text(column.plain)
                limit = self.sheet.fact(
                    tr(self.sheet.language, "{plain}, limit", plain=column.plain),
                    percent,
                    "%",
                    text=f"{percent:g}%",
                )
                lost = self._amount(
                    tr(self.sheet.language, "{plain} above the limit", plain=column.plain),
                    sum(beyond),
                )
                yield Note(
                    0.9,
                    msg(
                        "{subject} is negative at every level of {kind} above {limit}, and comes to {lost} on those rows.",
                        subject=self.subject,
                        kind=kind,
                        limit=limit,
                        lost=lost,
                    ),
                )
