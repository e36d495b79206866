"""A query's names resolved against the definitions. What does not fit is refused, with the cause."""

from dataclasses import dataclass, field, replace
from datetime import date

from agent.definitions import formulas
from agent.definitions.entries import BLANK, Entry, Measure
from agent.definitions.folder import Definitions
from agent.definitions.per_row import Duration, RowMath, columns_of, label_of
from agent.definitions.sources import Column, Source
from agent.definitions.survey import currencies_of
from agent.definitions.terms import MONEY, Math, Meant, Part, Term, currency_column, meaning_of, parts_of
from agent.definitions.wording import formula_words, meanings_of
from agent.errors import InputError
from agent.lang import units
from agent.lang.messages import listing, msg
from agent.lang.numbers import find_numbers
from agent.lang.period_words import period_named
from agent.lang.periods import GRAINS
from agent.language import Language
from agent.query.budgets import budget_for
from agent.query.shapes import BUDGET, CHANGE, ROWS, Condition, Query
from agent.query.timing import Timing, timing_of


@dataclass(frozen=True)
class Test:
    """A condition on a column, or on a measure."""

    subject: Column | Meant | None  # None is the change
    name: str
    sign: str
    values: tuple[str, ...]
    said: tuple[str, ...] = ()  # the values, where the documents spell their codes out


@dataclass(frozen=True)
class Figure:
    measure: Measure
    term: Term
    unit: str
    aggregate: str  # how it is said to combine
    over: Column | str | None = None  # the things whose totals are aggregated: a column, or a unit of time

    @property
    def parts(self) -> list[Part]:
        return list(parts_of(self.term))

    @property
    def is_additive(self) -> bool:
        """Across groups."""
        return self.aggregate in ("sum", "count", "last", "first", "active")


@dataclass
class Bound:
    query: Query
    known: Definitions
    language: Language
    source: Source
    figures: list[Figure]
    groups: list[Column]
    tests: list[Test]
    having: list[Test]
    including: list[Test]
    part: list[Test]
    timing: Timing
    shown: list[Column]
    budget: Figure | None = None
    budget_tests: list[Test] = field(default_factory=list)
    apart: Column | None = None  # a currency or unit that amounts are kept apart by
    applied: list[Entry] = field(default_factory=list)  # the definitions that it rests on
    columns_used: set[Column] = field(default_factory=set)

    def date_for(self, part: Part) -> Column | None:
        own = self.known.column(part.source, self.query.date) if self.query.date and not part.until else None
        return own or part.date or self.known.date_of(part.source)

    def closing_day(self, column: Column) -> int:
        """The day on which this date's months end, where that is not their last and whole months are asked for."""
        role, timing = self.known.role(self.known.source(column.table)), self.timing
        periods = [*timing.parts, *timing.buckets, *filter(None, [timing.base])]
        is_by_day = {self.query.every, self.query.per} & {"day", "week"} or column in self.groups
        is_monthly = not is_by_day and all(period.months for period in periods)
        return role.closes_on if is_monthly and role.date == column.name else 0


def bind(query: Query, known: Definitions, today: date, language: Language = "en") -> Bound:
    source = _source(query, known)
    figures = [_figure(name, query, source, known) for name in query.measure or [ROWS]]
    source = source if query.table else known.source(figures[0].measure.table)
    groups = [known.shown_as(_column(name, source, known)) for name in query.group]
    if query.date and _column(query.date, source, known).kind != "date":
        raise InputError(msg("{date} does not hold dates.", date=query.date))
    bound = Bound(
        query, known, language, source, figures, groups,
        _tests(query.filter, source, known), _tests(query.having, source, known, totals=True),
        _tests(query.including, source, known), _tests(query.share, source, known),
        Timing(known.calendar(None, today)), [_column(name, source, known) for name in query.show if name != "*"],
    )  # fmt: skip
    for name, values in figures[0].measure.share.items():
        bound.part += _tests(
            tuple(Condition(name=name, sign="=", value=value) for value in values), source, known
        )
    if "*" in query.show:
        bound.shown = source.columns
    if query.compare == BUDGET:
        _add_budget(bound)
    dates = [bound.date_for(part) for figure in figures for part in figure.parts]
    budget_date = known.date_of(bound.budget.parts[0].source) if bound.budget else None
    bound.timing = timing_of(query, figures[0].parts[0], dates, budget_date, known, today, language)
    _settle_units(bound)
    return bound


def _source(query: Query, known: Definitions) -> Source:
    if query.table:
        if source := known.find_source(query.table):
            return source
        raise InputError(
            msg(
                "There is no table {table!r}. Choose from: {sources}.",
                table=query.table,
                sources=listing(s.name for s in known.sources[:40]),
            )
        )
    for name in query.measure:
        for part in [
            name,
            *([] if known.measures(name) else formulas.names_in(formulas.parse(name, _names(known)))),
        ]:
            for measure in known.measures(part):
                return known.source(measure.table)
    if len(known.sources) != 1:
        raise InputError(
            msg("Name a table or a measure. The measures are: {names}.", names=listing(_names(known)[:60]))
        )
    return known.sources[0]


def _names(known: Definitions) -> list[str]:
    return list(dict.fromkeys(measure.name for measure in known.entries.measures))


def _column(name: str, source: Source, known: Definitions) -> Column:
    if column := known.column(source, name):
        return column
    choices = ", ".join(dict.fromkeys(c.name for c in known.reach(source)[:60]))
    raise InputError(msg("There is no column {name!r}. Choose from: {choices}.", name=name, choices=choices))


def measure_named(name: str, source: Source, known: Definitions) -> Measure:
    """A defined measure, a column, or a formula over them."""
    if name == ROWS:
        counts = (m for m in known.entries.measures if m.table == source.name and m.combine == "count")
        return next(counts, Measure(name="rows", table=source.name, combine="count"))
    found = known.measures(name, source)
    column = known.column(source, name)
    if column and not found:
        found = [
            m
            for m in known.measures(column.name, source)
            if m.table == column.table == source.name and m.origin.by == "data"
        ]
    if column and not (found and found[0].table in (source.name, column.table)):
        combine = "sum" if column.kind == "number" else "distinct"
        return Measure.model_validate(
            {"name": column.plain, "table": source.name, "formula": formulas.ref(name), "combine": combine}
        )
    if found:
        return found[0]
    tree = formulas.parse(
        name, [*_names(known), *(n for c in known.reach(source) for n in (c.name, c.plain))]
    )
    if isinstance(tree, str):
        raise InputError(
            msg(
                "There is no measure {name!r}. Choose from: {names}.",
                name=name,
                names=listing(_names(known)[:60]),
            )
        )
    return Measure(
        name=formula_words(formulas.printed(tree)), table=source.name, formula=formulas.printed(tree)
    )


def _figure(name: str, query: Query, source: Source, known: Definitions) -> Figure:
    measure = measure_named(name, source, known)
    is_timed = units.is_time(query.unit) and units.is_time(measure.unit) and measure.combine == "formula"
    meant = meaning_of(
        measure.model_copy(update={"unit": query.unit}) if is_timed or query.unit == "%" else measure, known
    )
    term, unit, wanted = meant.term, meant.unit, str(query.aggregate or "")
    if query.unit and unit != MONEY and unit and (factor := units.factor(unit, query.unit)) not in (None, 1):
        term, unit = _scaled(term, float(factor or 1)), query.unit
    over: Column | str | None = (
        query.per if query.per in GRAINS else _column(query.per, source, known) if query.per else None
    )
    if over and wanted in ("", "sum"):
        wanted = "average"
    if not isinstance(term, Part):
        return Figure(measure, term, unit, "ratio" if meant.kind != "amount" else "sum")
    if wanted in ("count", "distinct") and term.combine not in ("count", "active") and term.value is not None:
        kind = "distinct" if term.combine == "distinct" and known.measures(name) else wanted
        return Figure(measure, replace(term, combine=kind, is_level=False), "", kind)
    own = term.combine
    is_counted = own in ("count", "distinct", "active")
    # A level or a percentage is never added up over time, and a count has no average but by something.
    is_refused = (wanted == "sum" and (term.is_level or unit == "%")) or (
        is_counted and not over and own != "active"
    )
    if (
        not wanted
        or is_refused
        or wanted in ("count", "distinct")
        or (own == "active" and wanted != "average")
    ):
        wanted = own
    if not over and _is_per_entity(term):
        over = term.source.column(term.source.entity)
        return Figure(measure, replace(term, combine="max"), unit, wanted, over)
    if not over:
        return Figure(
            measure,
            replace(term, combine="active average" if (own, wanted) == ("active", "average") else wanted),
            unit,
            wanted,
        )
    inner = "sum" if own == "average" and isinstance(term.value, Duration) else own
    return Figure(measure, replace(term, combine=inner), unit, wanted, over)


def _scaled(term: Term, factor: float) -> Term:
    if isinstance(term, Part) and term.value is not None:
        return replace(term, value=RowMath("*", term.value, factor))
    return Math("*", term, factor)


def _is_per_entity(part: Part) -> bool:
    """An order's delivery charge or time to ship stands on each of its lines, and counts once."""
    columns = list(columns_of(part.value))
    is_shared = all(
        c.table == part.source.name and c.name in part.source.shared and c.distinct > 1 for c in columns
    )
    return bool(columns) and is_shared and part.combine in ("sum", "average")


def _tests(
    conditions: tuple[Condition, ...], source: Source, known: Definitions, totals: bool = False
) -> list[Test]:
    tests: dict[tuple[str, str], Test] = {}
    for condition in conditions:
        column = None if totals else known.column(source, condition.name)
        subject: Column | Meant | None = column
        name = column.plain if column else condition.name
        if not column and not (totals and condition.name == CHANGE):
            if condition.sign in ("=", "!=", "contains") and not find_numbers(condition.value):
                _column(condition.name, source, known)
            measure = measure_named(condition.name, source, known)
            timed = [found.unit for found in units.find_units(condition.value) if units.is_time(found.unit)]
            is_timed = timed and units.is_time(measure.unit) and measure.combine == "formula"
            subject, name = (
                meaning_of(measure.model_copy(update={"unit": timed[0]}) if is_timed else measure, known),
                measure.name,
            )
        value = _value(condition, subject)
        earlier = tests.get((name, condition.sign)) if condition.sign in ("=", "!=") else None
        tests[name, condition.sign] = Test(
            subject, name, condition.sign, (*(earlier.values if earlier else ()), value)
        )
    return [_spelt_out(test, known) for test in tests.values()]


def _spelt_out(test: Test, known: Definitions) -> Test:
    column = test.subject
    said = meanings_of(known, column, test.values) if isinstance(column, Column) else test.values
    return test if said == test.values else replace(test, said=said)


def _value(condition: Condition, subject: Column | Meant | None) -> str:
    said = condition.value
    listed = subject.values if isinstance(subject, Column) and subject.is_label and subject.is_listed else []
    if (
        condition.sign == "contains"
        and listed
        and not any(said.casefold() in value.casefold() for value in listed)
    ):
        raise InputError(msg("No {name} contains {said!r}.", name=condition.name, said=said))
    if said == BLANK or condition.sign == "contains":
        return said
    if isinstance(subject, Column) and subject.kind == "date":
        if name := period_named(said):
            return name
        raise InputError(msg("{said!r} is no date. Write it like 2026-11-25 or 2026-11.", said=said))
    if isinstance(subject, Column) and subject.is_label and condition.sign in ("=", "!="):
        return label_of(subject, said)
    numbers = find_numbers(said)
    if len(numbers) != 1:
        raise InputError(
            msg("{name} is compared with a number, and {said!r} is not one.", name=condition.name, said=said)
        )
    value = numbers[0].value
    is_fraction = isinstance(subject, Column) and subject.unit != "%" and subject.high <= 1 and "%" in said
    own = subject.measured_in if isinstance(subject, Column) else subject.unit if subject else ""
    given = next((found.unit for found in units.find_units(said)), "")
    factor = units.factor(given, own) if given and own and own != MONEY else None
    return f"{value * (0.01 if is_fraction else factor or 1):.12g}"


def _add_budget(bound: Bound) -> None:
    figure = bound.figures[0]
    measure, lines = budget_for(figure.measure, bound.known)
    meant = meaning_of(measure, bound.known)
    factor = units.factor(meant.unit.replace(MONEY, ""), figure.unit.replace(MONEY, "")) or 1
    term = meant.term if factor == 1 else Math("*", meant.term, float(factor))
    bound.budget = Figure(measure, term, figure.unit, "sum")
    bound.budget_tests = [Test(column, column.plain, "=", (value,)) for column, value in lines]
    if figure.unit in ("", MONEY) and factor == 1 and meant.unit not in ("", "%"):
        bound.figures[0] = replace(figure, unit=meant.unit)


def _settle_units(bound: Bound) -> None:
    """Amounts in several currencies are converted where there are rates, and otherwise kept apart. So are units."""
    known = bound.known
    for position, figure in enumerate(bound.figures):
        unit = next((entry.code for entry in known.entries.currency), "")
        for part in figure.parts:
            for column in columns_of(part.value if part.combine not in ("count", "distinct") else None):
                if marker := currency_column(column, known):
                    unit = _currency(bound, marker) or unit
                elif column is part.value and (
                    marker := known.source(column.table).column(column.unit_column)
                ):
                    if common_unit(marker):
                        figure = replace(figure, unit=common_unit(marker))
                    else:
                        bound.apart = marker
        bound.figures[position] = replace(
            figure,
            unit=""
            if bound.apart and figure.unit == MONEY
            else unit
            if figure.unit == MONEY
            else figure.unit,
        )
    if bound.budget:
        bound.budget = replace(bound.budget, unit=bound.figures[0].unit)
    if bound.apart and bound.apart not in bound.groups and not bound.shown:
        bound.groups = [*bound.groups, bound.apart]


def common_unit(marker: Column) -> str:
    """The commonest of a column's units, if all the others convert to it."""
    names = [units.unit_named(value) for value in marker.values]
    return names[0] if all(name and units.factor(name, names[0]) for name in names) else ""


def _currency(bound: Bound, marker: Column) -> str:
    codes, rates = (
        currencies_of(marker) or marker.values,
        {rate.currency: rate for rate in bound.known.entries.rates},
    )
    chosen = [t.values for t in bound.tests if t.subject is marker and t.sign == "="]
    if len(codes) == 1 or (chosen and len(chosen[0]) == 1):
        return units.unit_named((chosen[0] if chosen else codes)[0])
    home = next((rate.to for rate in rates.values()), "")
    if all(code == home or code in rates for code in codes):
        return home
    bound.apart = marker
    return ""


def converts(bound: Bound, marker: Column) -> bool:
    """Whether amounts marked by this column of currencies are converted."""
    chosen = [t.values for t in bound.tests if t.subject is marker and t.sign == "="]
    return (
        marker is not bound.apart
        and marker.distinct > 1
        and not (chosen and len(chosen[0]) == 1)
        and bool(bound.known.entries.rates)
    )
