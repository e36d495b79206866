"""A model's own query, held against the question: which words it uses, and which of its parts no word asks for."""

from contextlib import suppress

from agent.definitions import formulas
from agent.definitions.measures import rows_of
from agent.definitions.mentions import Chars, Named, value_among
from agent.definitions.per_row import columns_of
from agent.definitions.terms import parts_of
from agent.errors import InputError
from agent.lang.numbers import find_numbers
from agent.lang.period_words import period_named
from agent.lang.periods import GRAINS
from agent.lang.words import signals, words_in
from agent.query.bind import bind
from agent.query.choose import model_measures
from agent.query.compile import compiled
from agent.query.context import use_context, use_units
from agent.query.draft import Draft
from agent.query.form import Form
from agent.query.refusals import Unanswerable
from agent.query.shapes import BUDGET, ROWS, Condition, Query
from agent.query.tags import MOVING, RANKING, chars_of
from agent.query.timing import resolved

UNASKED = 0.6  # the cost of each part that no word asks for, beside 1 for each word left over
# The cues that each field carries out.
CARRIES = {
    "aggregate": ("average", "median", "distinct", *RANKING),
    "per": ("per", "average", *GRAINS),
    "every": (*GRAINS, "trend", "versus", "by", "which", *MOVING),
    "compare": ("versus", "previous", "year_earlier", "budget", "ahead", "behind", "trend", "why", *MOVING),
    "rank": (*RANKING, "which"),
    "show": ("list", "which"),
}


def as_written(own: Draft) -> Draft | None:
    """None where it cannot run."""
    with suppress(InputError):
        if draft := _start(own):
            _use_measures(draft)
            _use_conditions(draft)
            _use_shape(draft, is_later=bool(own.last))
            use_units(draft)
            use_context(draft)
            _require_periods(draft, own)
            return draft
    return None


def drops(written: Draft, own: Draft) -> bool:
    """Whether it lacks a name, a number or a change that code has placed. A house rule may see to a status."""
    ruled = {(rule.table, rule.column) for rule in own.known.entries.rules}
    has_its_own = written.measure.origin.by in ("document", "person")
    sure = [
        value.chars
        for value in own.tags.values
        if value.strength >= 0.8
        and len(value.chars) > 1
        and not (has_its_own and (value.column.table, value.column.name) in ruled)
    ]
    sure += [*map(chars_of, own.tags.limits), *map(chars_of, written.unmet())]
    return any(chars <= own.used and not chars & written.used for chars in sure)


def on_its_table(query: Query, draft: Draft) -> Query | None:
    names = [*query.group, *(condition.name for condition in (*query.filter, *query.share))]
    known = draft.known
    measures = model_measures(draft.tags, Form(query))
    best = max(
        measures,
        key=lambda m: (
            sum(bool(known.column(known.source(m.table), name)) for name in names),
            m == draft.measure,
        ),
        default=None,
    )
    return query.but(table=best.table) if best else None


def _start(own: Draft) -> Draft | None:
    form, tags = own.form, own.tags
    last = own.last if form.follows else None
    query = _changed(last, form.query, own) if last else form.query
    query = query.but(measure=ROWS) if query.show and query.table and not query.measure else query
    if not query.measure or not (placed := on_its_table(query, own)):
        return None
    period = _period(placed, own)
    compare = own.query.compare if placed.compare != BUDGET and len(tags.periods) > 1 else placed.compare
    placed = placed.but(
        period=period,
        compare=compare,
        rank=placed.rank if placed.group or placed.every or placed.show else None,
    )
    measure = model_measures(tags, Form(placed))[0]
    draft = Draft(tags, form, measure, own.today, own.last, placed, is_written=True)
    draft.change(filter=[_spelt(condition, draft) for condition in placed.filter])
    return draft


def _changed(last: Query, changes: Query, own: Draft) -> Query:
    """A condition takes the place of the last query's on the same column, and joins its others."""
    named = [own.column(condition.name) or condition.name for condition in changes.filter]
    kept = [
        condition for condition in last.filter if (own.column(condition.name) or condition.name) not in named
    ]
    return last.but(**changes.arguments() | {"table": changes.table, "filter": [*kept, *changes.filter]})


def _period(query: Query, own: Draft) -> str:
    """Code's name stays symbolic, where a model writes out its days. Other days stand where code left words unread."""
    known, theirs, ours = own.known, period_named(query.period) or "all", own.query.period
    if not (dated := known.date_of(known.source(query.table))) and theirs == "all":
        return theirs  # a price list's column may be for that date. The words are left over, and asked about
    if not (own.tags.periods or own.last):
        return theirs
    with suppress(InputError):
        calendar = known.calendar(dated, own.today)
        is_open = own.leftovers() or not own.tags.periods
        if (
            is_open
            and theirs != "all"
            and (ours == "all" or resolved(ours, calendar) != resolved(theirs, calendar))
        ):
            return theirs
    return ours


def _spelt(condition: Condition, draft: Draft) -> Condition:
    """A model is shown only some of a column's values, and guesses how the others are spelt."""
    column = draft.column(condition.name)
    if (
        not column
        or not column.is_label
        or condition.sign not in ("=", "!=")
        or value_among(condition.value, column)
    ):
        return condition
    said = [word.text for word in words_in(condition.value)]
    found = [
        v for v in column.values if said and all(any(w.text.startswith(s) for w in words_in(v)) for s in said)
    ]
    if len(found) != 1:
        return condition
    draft.loose[condition.value] = found[0]
    return condition.model_copy(update={"value": found[0]})


def _use_measures(draft: Draft) -> None:
    known, mentions = draft.known, draft.tags.mentions
    names = [draft.measure.name]
    for written in (*draft.query.measure, *(condition.name for condition in draft.query.having)):
        is_defined = known.measures(written) or draft.column(written)
        names += [written] if is_defined else formulas.names_in(formulas.parse(written, _operands(draft)))
    names += [other for name in names for measure in known.measures(name) for other in measure.names]
    named = mentions.any_of(names)
    valued = {n for value in draft.tags.values if value.strength >= 0.8 for n in value.chars}
    draft.named = Named(named.chars - valued if named.strength < 1 else named.chars, named.strength)
    draft.use(draft.named.chars)
    tested = {
        column for part in parts_of(draft.meant.term) for column in columns_of(part.value) if column.is_label
    }
    draft.use({n for value in draft.tags.values if value.column in tested for n in value.chars} & named.chars)
    if draft.meant.kind != "amount" or len(draft.query.measure) > 1:
        draft.take("per", "ratio", "share", "average", "versus")


def _operands(draft: Draft) -> list[str]:
    return [*(m.name for m in draft.known.entries.measures), *(column.name for column in draft.columns)]


def _use_conditions(draft: Draft) -> None:
    query = draft.query
    kept = (*draft.last.filter, *draft.last.share, *draft.last.having) if draft.last else ()
    conditions = (*query.filter, *query.share, *query.having, *query.including)
    for condition in conditions:
        chars = _where(draft, condition)
        draft.use(chars | draft.tags.mentions.name(condition.name).chars)
        draft.penalty += UNASKED * (not chars and condition not in kept)
    if any(condition.sign != "=" or not _where(draft, condition) for condition in conditions):
        draft.take("not", "aside")
    if conditions != kept:
        draft.take("lift", "including", "versus" * (len(conditions) > 1))
    if query.share or query.group or query.compare:
        draft.take("share")


def _where(draft: Draft, condition: Condition) -> Chars:
    tags, column = draft.tags, draft.column(condition.name)
    if column and column.is_label:
        said = value_among(condition.value, column) or condition.value
        found = [
            value.chars
            for value in tags.values
            if said in value.values or (value.column is column and column.kind == "flag")
        ]
        return frozenset().union(*found) or tags.mentions.name(said).chars
    numbers = [number.value for number in find_numbers(condition.value)]
    # A column of fractions holds 50% as 0.5.
    meant = [m for m in tags.limits if m.value in numbers or (m.unit == "%" and m.value / 100 in numbers)]
    return frozenset().union(*map(chars_of, meant))


def _use_shape(draft: Draft, *, is_later: bool) -> None:
    """A model that fills in every field is common, so a field needs a word: a cue, or one that code does not know."""
    tags = draft.tags
    draft.use(tags.dated if draft.query.period != "all" or draft.known.date_of(draft.source) else set())
    if tags.periods and draft.query.period not in [period.name for period in tags.periods]:
        draft.use({n for word in draft.leftovers() if signals("timely", word.text) for n in chars_of(word)})
    for name in (*draft.query.group, *draft.query.show, draft.query.per, draft.query.date):
        if column := draft.column(name):
            shown = draft.known.shown_as(column)
            chars = draft.where(column).chars | draft.where(shown).chars
            draft.use(chars | tags.mentions.name(rows_of(draft.known.source(shown.table))).chars)
            is_kept = draft.last and name in (*draft.last.group, draft.last.date)
            draft.penalty += UNASKED * (not chars and not is_kept and name in draft.query.group)
    has_unknown_words = any(
        not any(chars_of(run) & chars_of(cue) for cue in tags.cues) for run in draft.leftovers()
    )
    for field, kinds in CARRIES.items():
        if not (value := getattr(draft.query, field)):
            continue
        is_kept = draft.last and getattr(draft.last, field) == value
        if tags.cued(*kinds) or is_kept or (field == "compare" and len(tags.periods) > 1) or value == "sum":
            draft.take(*(kind for kind in kinds if field != "aggregate" or _is_done_by(kind, value)))
        elif field == "show" and draft.query.table == draft.form.query.table:
            continue
        elif (has_unknown_words or is_later) and field != "show":
            draft.penalty += UNASKED
        else:
            draft.change(**{field: None})
    if draft.query.group:
        draft.take("per")
    if draft.query.every or draft.query.per in GRAINS:
        draft.use(tags.mentions.name(draft.query.every or draft.query.per).chars)
    if draft.query.rank:
        draft.use(
            {n for count in tags.counts if count.value == draft.query.rank.count for n in chars_of(count)}
        )
    if draft.query.date and draft.column(draft.query.date) is (
        draft.part.date or draft.known.date_of(draft.source)
    ):
        draft.change(date="")


def _is_done_by(cue: str, aggregate: str) -> bool:
    return cue == aggregate or (cue in RANKING and aggregate in ("min", "max"))


def _require_periods(draft: Draft, own: Draft) -> None:
    """Raises InputError where it does not run. What the files lack is for the person to settle, whoever read it."""
    if len(draft.tags.periods) > 1 and not (draft.query.compare or draft.query.every):
        draft.change(compare=own.query.compare, every=own.query.every)
    with suppress(Unanswerable):
        compiled(bind(draft.query, draft.known, draft.today))
