"""A measure's values in the whole of a folder's tables, each by a `Query`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from agent.checking.subjects import axis_of, suits
from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.mentions import Mentions
from agent.definitions.sources import Column
from agent.definitions.terms import meaning_of
from agent.errors import InputError
from agent.evidence.claims import Claim
from agent.evidence.clauses import RANKS
from agent.evidence.ledger import Evidence, Meaning
from agent.evidence.quantities import unit_in
from agent.evidence.tables import Spot, Value, days_of
from agent.evidence.tokens import Token, Words, unrivalled
from agent.files import Folder
from agent.lang import units
from agent.lang.messages import tr
from agent.lang.periods import ALWAYS, Period
from agent.lang.words import folded, is_han
from agent.language import Language
from agent.query.bind import bind
from agent.query.budgets import budget_for, is_budget
from agent.query.describe import description, gist
from agent.query.draft import Draft
from agent.query.result import Result, run
from agent.query.shapes import Condition, Query, Sign

FEW_LABELS = 60  # a column with no more is queried once for all of them


@dataclass
class Runner:
    """Runs each query once, and keeps its result as evidence."""

    known: Definitions
    folder: Folder
    today: date
    language: Language
    numbered: int  # how many pieces of evidence come before its own
    evidence: list[Evidence] = field(default_factory=list)
    _results: dict[Query, tuple[Result, Evidence] | None] = field(default_factory=dict)

    def run(self, query: Query) -> tuple[Result, Evidence] | None:
        if query not in self._results:
            self._results[query] = None
            with suppress(InputError):
                result = run(bind(query, self.known, self.today, self.language), self.folder)
                source = result.bound.source
                item = Evidence(
                    id=f"e{self.numbered + len(self.evidence) + 1}", tool="pivot", source=source.file,
                    locator=source.locator, text="", columns=[*result.keys, *result.columns], rows=result.rows,
                    meanings=[*(Meaning(labels=[key]) for key in result.keys), *result.columns.values()],
                    total_rows=[n for n, line in enumerate(result.lines) if line.is_total],
                    sql=result.sql, query=query.arguments(), description=description(result.bound),
                )  # fmt: skip
                self.evidence.append(item)
                self._results[query] = result, item
        return self._results[query]


@dataclass
class Queried:
    """One measure, with the conditions that the claim's words put on it."""

    data: Runner
    claim: Claim
    own: Measure
    query: Query

    def __post_init__(self) -> None:
        known, claim, query = self.data.known, self.claim, self.query
        self.source = known.source(self.own.table)
        named = {
            folded(value)
            for name in (*claim.names, *claim.against.names)
            for values in name.values.values()
            for value in values
        }
        conditions = (*query.filter, *query.share)
        self._chosen = [known.column(self.source, c.name) for c in conditions if folded(c.value) in named]
        self.shares = [c for c in query.share if folded(c.value) not in named]
        self.query = Query(
            table=query.table, measure=query.measure[:1], aggregate=query.aggregate, per=query.per, unit=query.unit,
            date=query.date, filter=tuple(c for c in query.filter if folded(c.value) not in named), share=tuple(self.shares),
            having=query.having if not query.group else (),
        )  # fmt: skip
        meant = meaning_of(self.own, known)
        part = meant.term if hasattr(meant.term, "until") else None
        column = (
            known.column(self.source, query.date)
            if query.date
            else getattr(part, "date", None) or known.date_of(self.source)
        )
        self.calendar = known.calendar(column, self.data.today)
        if getattr(part, "until", None):
            self.calendar = replace(
                self.calendar,
                dates=Period(self.calendar.dates.first, max(self.calendar.dates.last, self.data.today)),
            )
        self.measure = (
            f"{self.own.table}\0{self.query.aggregate}{self.query.per}\0{self.query.measure[0]}"
            + " budget" * claim.is_budget
        )
        self.is_percent = "%" in (query.unit, meant.unit) or bool(self.shares or self.own.share)
        if claim.is_percent and meant.kind == "rate" and not meant.unit and "/" in self.own.formula:
            self.query, self.is_percent = self.query.but(unit="%"), True
        self.is_additive = meant.kind == "amount" and not self.query.aggregate
        self.unplaced: list[Token] = []
        self.is_literal = True
        self.fit, self.is_named, self.is_rival, self.is_cited = 0.0, False, False, False

    def place(self, draft: Draft, is_named: bool) -> None:
        claim, known = self.claim, self.data.known
        left = " ".join(word.text for word in draft.leftovers()).lower()
        for token in claim.words:
            said = token.text.lower()
            is_left = (
                said in left
                if is_han(said)
                else bool(re.search(rf"(?<![a-z\d]){re.escape(said)}(?![a-z\d])", left))
            )
            is_left |= token.kind == "except" or (
                token.kind == "per"
                and not (
                    draft.query.per
                    or draft.query.aggregate
                    or "/" in f"{draft.query.measure}{self.own.formula}"
                    or draft.meant.kind == "rate"
                )
            )
            self.unplaced += [token] * (is_left and not claim.names_the_kind(token))
        self.unplaced += [
            name
            for name in (*claim.names, *claim.excluded)
            if not self._column(name) and not self._is_the_measure(name)
        ]
        if len(draft.query.measure) > 1 or (
            draft.query.group and claim.quantity and not claim.names and not claim.part.has(*RANKS)
        ):
            self.unplaced += claim.words
        self.unplaced += [token for token in claim.part.tokens if claim.top and token.kind == "most"]
        self.unplaced += claim.unit_words * (not draft.meant.unit and not unit_in(self.own.name))
        period = days_of(claim.when, self.calendar)
        if (
            claim.grain
            and claim.role != "rank"
            and not (period and period.grain == claim.grain.key and not claim.aggregate)
        ):
            if claim.aggregate or claim.grain.text.endswith("均"):
                self.query = self.query.but(per=claim.grain.key, aggregate=claim.aggregate or "average")
            elif not Words(*self.own.names).means(claim.grain.text.lower()):
                self.unplaced.append(claim.grain)
        if (
            claim.aggregate
            and self.source.entity
            and not is_named
            and self.query.aggregate
            and not self.query.per
        ):
            self.query = self.query.but(
                per=self.source.entity
            )  # an order's lines are not what people average
        self.fit = len(claim.words) + len(claim.names) - len(self.unplaced)
        spans_years = (
            self.calendar.dates != ALWAYS
            and (self.calendar.dates.last - self.calendar.dates.first).days > 370
        )
        is_only = (
            sum(
                suits(known, meaning_of(m, known).unit, Query(measure=(m.name,)), claim)
                for m in known.entries.measures
                if m.table == self.source.name
            )
            == 1
        )
        is_budgeted = claim.is_budget or claim.against.kind == "budget"
        self.is_named = (is_named or is_only or is_budgeted or bool(draft.named)) and (
            bool(claim.when) or not spans_years
        )

    def _is_the_measure(self, name: Token) -> bool:
        return Mentions(name.text).any_of(self.own.names).strength > 0.5

    def _column(self, name: Token) -> Column | None:
        columns = [column for column in self.data.known.reach(self.source) if axis_of(column) in name.values]
        return next((column for column in columns if column in self._chosen), next(iter(columns), None))

    def _at(self, spot: Spot) -> Query | None:
        known, query, source = self.data.known, self.query, self.source
        if spot.is_budget:
            try:
                budget, lines = (self.own, []) if is_budget(self.own, known) else budget_for(self.own, known)
            except InputError:
                return None
            if query.filter or query.aggregate or self.is_percent != (meaning_of(budget, known).unit == "%"):
                return None
            source = known.source(budget.table)
            query = Query(
                table=budget.table,
                measure=(budget.name,),
                filter=tuple(Condition(name=c.name, sign="=", value=v) for c, v in lines),
            )
        conditions = list(query.filter)
        signed: list[tuple[Sign, tuple[Token, ...]]] = [("=", spot.names), ("!=", spot.excluded)]
        for sign, names in signed:
            for name, column in ((name, column) for name in names if (column := self._column(name))):
                if not (own := known.counterpart(source, column)):
                    return None
                conditions += [
                    Condition(
                        name=known.name_of(source, own),
                        sign=sign,
                        value=known.spellings(column, own).get(value, value),
                    )
                    for value in name.values[axis_of(column)]
                ]
        period = spot.period
        is_dated = self.calendar.dates != ALWAYS or (spot.when and spot.when.is_firm) or not spot.when
        parts = (
            spot.when.name
            if spot.when and "," in spot.when.name and re.search(r"\d{4}", spot.when.name)
            else ""
        )
        return query.but(filter=conditions, period=parts or (period.name if period and is_dated else "all"))

    def _values(
        self,
        result: Result,
        item: Evidence,
        periods: Mapping[int, Period | None],
        *,
        is_labelled: bool = False,
    ) -> dict[int, Value]:
        """Those of these rows, each of which has its period."""
        role = "share" if result.bound.part else "value"
        bound = replace(result.bound, groups=[], timing=replace(result.bound.timing, rows="", buckets=[]))
        dates = {
            each: bound.timing.words(each, self.data.language) if each else ""
            for each in set(periods.values())
        }
        measured, values = gist(bound), {}
        for row, period in periods.items():
            line = result.lines[row]
            if (amount := result.get(line, role)) is not None:
                label = ", ".join(
                    filter(None, [str(line.labels[0]) if is_labelled else "", measured, dates[period]])
                )
                cell = (row, item["columns"].index(result.roles[role]))
                said = "%" if result.bound.part else line.unit
                unit, scale = unit_in(said or self.own.name), units.scale_of(said)
                values[row] = Value(amount, label, item, [cell], unit, scale, period, is_computed=True)
        return values

    def values(self, spot: Spot) -> list[Value]:
        known = self.data.known
        is_a_share = self.claim.is_percent and self.claim.role in ("level", "share") and not self.is_percent
        if is_a_share and not self.is_additive:
            return []
        for name in spot.names[-1:]:  # a table's rows then cost one query a column
            column = self._column(name)
            is_ruled = column and any(rule.column == column.name for rule in known.rules_on(self.source))
            is_alone = sum(name.rivals(other) for other in spot.names) == 1
            if (
                column
                and is_alone
                and column.distinct <= FEW_LABELS
                and not is_ruled
                and len(name.values[axis_of(column)]) == 1
            ):
                members = {folded(label): value for label, value in self.members(spot, name).items()}
                if value := members.get(folded(name.values[axis_of(column)][0])):
                    return [value]
        query = self._at(spot)
        found = self.data.run(query) if query else None
        if not query or not found or len(found[0].lines) != 1:
            return []
        return list(self._values(*found, {0: spot.period if query.period != "all" else None}).values())

    def members(self, spot: Spot, name: Token) -> dict[str, Value]:
        known, column = self.data.known, self._column(name)
        query = self._at(replace(spot, names=unrivalled(spot.names, [name])))
        own = known.counterpart(known.source(query.table), column) if query and column else None
        if not query or not own:
            return {}
        found = self.data.run(query := query.but(group=known.name_of(known.source(query.table), own)))
        if not found or len(found[0].keys) != 1 or len(found[0].groups) < found[0].count:
            return {}
        period = spot.period if query.period != "all" else None
        lines, blank = found[0].lines, tr(self.data.language, "(blank)")
        rows = {
            row: period for row, line in enumerate(lines) if not line.is_total and line.labels[0] != blank
        }
        values = self._values(*found, rows, is_labelled=True)
        return {str(lines[row].labels[0]): value for row, value in values.items()}

    def series(self, spot: Spot, grain: str) -> list[Value]:
        query = self._at(spot)
        found = self.data.run(query.but(every=grain, rank="top 999")) if query else None
        if not found or len(found[0].keys) != 1:
            return []
        periods = {
            n: self.calendar.resolve(str(line.labels[0]))
            for n, line in enumerate(found[0].lines)
            if not line.is_total
        }
        return list(self._values(*found, periods).values())

    def stated(self, claim: Claim, spot: Spot, base: Period | None) -> list[Value]:
        return []

    def ends(self, spot: Spot) -> tuple[Period, Period] | None:
        """The first and the last whole month of a period, or of all the data. Of several years, the last two."""
        if self.calendar.dates == ALWAYS:
            return None
        span = spot.period or self.calendar.dates
        years = [
            year for year in span.split("year", self.calendar.year_start) if self.calendar.is_complete(year)
        ]
        months = [month for month in span.split("month") if self.calendar.is_complete(month)]
        if len(years) > 1:
            return years[-2], years[-1]
        return (months[0], months[-1]) if len(months) > 1 else None
