"""Among the measures that the model or the words point to, the reading that accounts for most of the question."""

from contextlib import suppress
from datetime import date

from agent.definitions import formulas
from agent.definitions.entries import Measure
from agent.definitions.mentions import Mentions
from agent.definitions.principal import main_measure
from agent.definitions.terms import meaning_of
from agent.errors import InputError
from agent.lang import units
from agent.lang.words import is_han, name_signals
from agent.query.bind import measure_named
from agent.query.budgets import is_budget
from agent.query.draft import Draft
from agent.query.form import Form
from agent.query.naming import name_measure
from agent.query.scoring import score_of
from agent.query.shapes import BUDGET, Query
from agent.query.shaping import shape
from agent.query.tags import Tags

MOST_CANDIDATES = 14


def best_draft(
    tags: Tags, form: Form, last: Query | None, today: date, only: Measure | None = None
) -> Draft | None:
    return next(iter(ranked_drafts(tags, form, last, today, only)), None)


def ranked_drafts(
    tags: Tags, form: Form, last: Query | None, today: date, only: Measure | None = None
) -> list[Draft]:
    """The best first. `last` is the query that the message changes, if it does."""
    chosen = model_measures(tags, form)
    kept = _measures_of(tags, last) if last else []
    drafts = []
    for measure in [only] if only else _candidates(tags, [*chosen, *kept], kept):
        draft = Draft(tags, form, measure, today, last, _start(tags, measure, last, measure in kept))
        with suppress(InputError):
            name_measure(draft)
            shape(draft)
            draft.score = score_of(draft, measure in chosen, measure in kept)
            drafts.append(draft)
    return sorted(drafts, key=lambda draft: -draft.score)


def _measures_of(tags: Tags, query: Query) -> list[Measure]:
    known = tags.known
    sources = [source] if (source := known.find_source(query.table)) else known.sources
    for name in query.measure[:1]:
        if found := [m for m in known.measures(name) if not source or m.table == source.name]:
            return found
        own = _tables_in(name, tags)
        for each in sorted(sources, key=lambda each: each.name not in own):
            with suppress(InputError):
                measure = measure_named(name, each, known)
                meaning_of(measure, known)
                return [measure]
    return []


def _tables_in(formula: str, tags: Tags) -> set[str]:
    """A formula of measures fits any table, and belongs to one of theirs."""
    said = Mentions(formula)
    return {
        measure.table for measure in tags.known.entries.measures if said.any_of(measure.names).strength >= 1
    }


def model_measures(tags: Tags, form: Form) -> list[Measure]:
    """What the model named, exactly or nearly. To count a column of labels is to count them once each."""
    if exact := _measures_of(tags, form.query):
        return exact
    said = Mentions(" ".join(form.query.measure[:1]))
    scores = {n: said.any_of(m.names).strength for n, m in enumerate(tags.known.entries.measures)}
    best = max(scores.values(), default=0)
    return [tags.known.entries.measures[n] for n, score in scores.items() if score == best > 0.45]


def _candidates(tags: Tags, given: list[Measure], kept: list[Measure]) -> list[Measure]:
    known, mentions = tags.known, tags.mentions
    named = sorted(known.entries.measures, key=lambda measure: -mentions.any_of(measure.names).strength)
    found = [measure for measure in named if mentions.any_of(measure.names)][:MOST_CANDIDATES]
    if tags.cued("count", "distinct"):
        for source in known.sources:
            for column in known.reach(source):
                said = mentions.column(column, known)
                is_counted = any(
                    tags.gap(c.end, min(said.chars, default=0)) == 0
                    or (is_han(tags.text) and tags.gap(max(said.chars, default=0) + 1, c.start) == 0)
                    for c in tags.cued("count", "distinct")
                )
                if column.kind == "text" and said.strength > 0.45 and is_counted:
                    formula = formulas.ref(known.name_of(source, column))
                    found.append(
                        Measure(
                            name=known.name_of(source, column),
                            table=source.name,
                            formula=formula,
                            combine="distinct",
                        )
                    )
    valued = {value.column.table for value in tags.values if value.strength > 0.2}
    touched = [
        s
        for s in known.sources
        if valued & known.paths(s).keys()
        or mentions.name(s.title)
        or any(mentions.column(c, known) for c in s.columns)
    ]
    touched += [s for s in known.sources if s not in touched and known.role(s).kind != "lookup"]
    for source in touched[:8]:  # for a question that names no measure
        own = [measure for measure in known.entries.measures if measure.table == source.name]
        found += filter(None, [main_measure(source, known)])
        sums = [
            m
            for m in own
            if m.combine in ("sum", "last") and tags.cued("count") and not name_signals("money", m.name)
        ]
        found += sorted(sums, key=lambda m: not name_signals("quantity", m.name))[:3] + [
            measure
            for measure in own
            if measure.combine in ("count", "active") or measure.formula == formulas.ref(source.entity)
        ]
    found += [
        m
        for m in known.entries.measures
        for each in tags.units
        if m.unit
        and each.unit not in units.CURRENCIES
        and not units.is_time(each.unit)
        and units.factor(m.unit, each.unit)
    ]
    if tags.cued("distinct") or tags.limits:
        found += [
            m
            for m in known.entries.measures
            if m.combine == "distinct" and known.source(m.table) in touched[:3]
        ]
    if tags.cued("budget"):
        found += [measure for measure in known.entries.measures if is_budget(measure, known)][:6]
    unique: list[Measure] = []
    for measure in (*given, *found):
        # A budget is never taken for the figure that it plans.
        is_asked = (
            not is_budget(measure, known) or tags.cued("budget") or measure in kept or len(known.sources) == 1
        )
        unique += [measure] * bool(is_asked and measure not in unique)
    return unique


def _start(tags: Tags, measure: Measure, last: Query | None, is_kept: bool) -> Query:
    own = {
        "table": measure.table,
        "measure": [
            measure.name
            if tags.known.measures(measure.name) or measure.combine != "formula"
            else measure.formula
        ],
    }
    if measure.combine == "distinct" and not tags.known.measures(measure.name):
        own["aggregate"] = "distinct"
    if not last or is_kept:
        return last or Query.model_validate(own)
    # Another measure keeps all that still applies to it.
    known, source = tags.known, tags.known.source(measure.table)
    before = known.find_source(last.table) or source

    def moved(name: str) -> str:
        column = known.column(before, name)
        own = known.counterpart(source, column) if column else None
        return known.name_of(source, own) if own else name

    filters = [condition.model_copy(update={"name": moved(condition.name)}) for condition in last.filter]
    date = last.date if known.column(source, last.date) else ""
    fresh = {"aggregate": None, "per": "", "unit": "", "share": (), "show": (), "having": (), "date": date}
    return last.but(
        **fresh | own,
        filter=filters,
        group=[moved(name) for name in last.group],
        compare=last.compare * (last.compare != BUDGET),
    )
