"""How likely a draft is to be what was meant. One unused word costs 1."""

from agent.definitions import formulas
from agent.definitions.equations import ASIDE
from agent.definitions.measures import rows_of
from agent.definitions.numbers import lists_goods, quantity_in
from agent.definitions.per_row import Duration, columns_of
from agent.definitions.principal import main_measure
from agent.definitions.terms import parts_of
from agent.lang import units
from agent.lang.words import is_han, means_money, name_signals, signals, words_in
from agent.query.budgets import affinity, is_budget
from agent.query.draft import Draft
from agent.query.grouping import is_same
from agent.query.shapes import BUDGET
from agent.query.tags import RANKING, chars_of

MODELS_VOTE = 0.7  # for the measure that it names


def _against(draft: Draft, is_kept: bool) -> float:
    """What makes a measure an unlikely one to mean without saying so."""
    tags, measure = draft.tags, draft.measure
    is_unsaid = draft.named.strength <= 0.5 and not is_kept
    start = min(draft.named.chars, default=0)
    against = 0.9 * (is_unsaid and (draft.meant.kind != "amount" or bool(measure.share)))
    against += 2.0 * (not draft.named and draft.meant.unit == "%" and bool(tags.cued("count")) and is_kept)
    against += 0.3 * (is_unsaid and draft.part.combine == "first")
    # 毛利率 and "win rate" are measures of their own, and no share of the one whose name they hold.
    whole = [tags.mentions.name(m.name) for m in draft.known.entries.measures if m.origin.by != "data"]
    against += 0.6 * bool(draft.named and any(n.strength >= 1 and draft.named.chars < n.chars for n in whole))
    against += 0.3 * (
        not draft.named
        and not is_kept
        and not draft.is_count
        and not tags.cued("count")
        and measure != main_measure(draft.source, draft.known)
    )
    is_scoped = any(0 <= start - v.end <= 1 for v in tags.values if v.strength >= 0.8) and is_han(tags.text)
    against += 1.0 * (
        draft.is_count and is_scoped and not tags.cued("count")
    )  # 杭州的店 are what is asked about
    classifiers = [
        tags.text[cue.end - 1] for cue in tags.cued("count") if is_han(tags.text)
    ]  # 几份 asks for 份数
    classifiers += [
        tags.text[cue.end : cue.end + 1] for cue in tags.cued("count") if tags.text[cue.end - 1] == "少"
    ]
    against -= 0.8 * any(
        measure.name == f"{each}数" or each in (measure.unit, *ASIDE.findall(measure.name))
        for each in classifiers
        if each
    )
    tested = [draft.column(c.name) for c in draft.query.filter if c.sign not in ("=", "!=")]
    is_counting = bool(tags.cued("count")) and not any(
        tags.gap(cue.end, start) == 0 for cue in tags.cued("count")
    )
    against += 2.0 * (
        is_counting and draft.part.value is not None and draft.part.value in tested
    )  # "how many were over 8 hours"
    against += 1.2 * any(
        tags.gap(cue.end, start) == 0 for cue in draft.cues("per")
    )  # it is what to divide by
    against += 0.9 * (
        measure not in draft.known.entries.measures
        and measure.combine == "distinct"
        and not tags.cued("distinct")
    )
    # "Our biggest customer" ranks the customers, where "the most customers" counts them.
    sizes = [
        cue
        for cue in tags.cued(*RANKING)
        if tags.text[cue.start : cue.end].lower() not in ("most", "fewest", "least")
    ]
    against += 1.5 * (
        draft.is_count and not is_han(tags.text) and any(tags.gap(cue.end, start) <= 1 for cue in sizes)
    )
    # "What it is worth" and "what they brought in" ask for neither things nor tonnes.
    asked = [tags.text[cue.start : cue.end].lower() for cue in tags.cued("amount")]
    against += 1.0 * (
        not draft.is_money
        and draft.meant.kind != "rate"
        and not tags.cued("count")
        and bool({*asked} - {"how much"})
    )
    against += 0.6 * (
        draft.is_count and not tags.cued("count") and tags.text.lower().startswith(("what did", "how much"))
    )
    against += 0.1 * (
        len(draft.query.measure) == 1 and " / " in draft.query.measure[0]
    )  # a defined rate goes first
    # A rate of no-shows is one of bookings, and not of what they were worth.
    is_rate_of_rows = draft.query.share and any(
        tags.text[c.start : c.end] in ("rate", "率") for c in tags.cued("percent")
    )
    against -= 1.0 * bool(is_rate_of_rows and draft.measure.combine == "count")
    # "How many products sold over 500" tests each product's total.
    is_row_count = measure.combine == "count" and not draft.query.group and not draft.query.show
    against += 0.6 * bool(
        is_row_count and draft.source.entity and tags.cued("count") and not draft.named.strength > 0.8
    )
    if not draft.named and not is_kept and tags.cued("count"):
        # "How many hoodies" asks for a quantity of a listed thing, "how many invoices" for whole records.
        listed = [v for v in tags.values if v.strength > 0.2 and v.column.table != measure.table]
        is_of_goods = bool(quantity_in(draft.source)) and any(
            tags.gap(cue.end, value.start) <= 1
            or (is_han(tags.text) and lists_goods(draft.known.source(value.column.table)))
            for cue in tags.cued("count")
            for value in listed
        )
        against += 0.5 * (is_of_goods == draft.is_count) + 0.5 * units.is_time(draft.meant.unit)
    return against


def score_of(draft: Draft, is_chosen: bool, is_kept: bool) -> float:
    tags, measure, known = draft.tags, draft.measure, draft.known
    left = sum(len(words_in(run.text)) for run in draft.leftovers())
    is_money = draft.is_money
    score = draft.named.strength - left - draft.penalty + MODELS_VOTE * is_chosen + 0.9 * is_kept
    score += 0.25 * (measure.origin.by in ("document", "person")) + 0.1 * (measure.origin.by == "assumed")
    score += 0.1 * (not draft.named and measure == main_measure(draft.source, known))
    score -= 0.4 * (
        known.role(draft.source).kind == "lookup"
        and ((bool(tags.periods) and not known.date_of(draft.source)) or not draft.is_count)
    )
    score -= 0.2 * (measure.combine == "distinct" and not tags.mentions.name(rows_of(draft.source)))
    score += 0.05 * (known.role(draft.source).kind == "events") - 0.001 * [
        *known.entries.measures,
        measure,
    ].index(measure)
    money_asked = any(found.unit in units.CURRENCIES for found in tags.units) or (
        is_han(tags.text) and (bool(tags.cued("amount")) or "金额" in tags.text)
    )
    counting = [] if draft.query.every and draft.query.having else tags.cued("count")
    if heads := [cue for cue in counting if not money_asked and not chars_of(cue) <= draft.named.chars]:
        after = [tags.gap(cue.end, min(draft.named.chars)) for cue in heads] if draft.named else []
        skipped = len(
            [
                v
                for v in tags.values
                if v.strength > 0.2 and heads[0].end <= v.start < min(draft.named.chars, default=0)
            ]
        ) + len(tags.cued("distinct"))
        score += 0.7 * (min(after, default=9) <= skipped) - 2 * is_money + 0.2 * draft.is_count
    elif (
        draft.is_count
        and draft.named
        and tags.text[max(draft.named.chars) :][:2].strip()[-1:] in ("量", "数")
    ):
        score += 0.4
    elif draft.is_count and not is_kept:
        is_part = draft.query.share or tags.cued(*RANKING)
        score -= 0.2 if is_part else 0.6
    if (
        isinstance(draft.part.value, Duration) and draft.named.strength < 0.6
    ):  # one end's name is not the duration's
        score -= 0.5 * (
            not any(units.is_time(found.unit) for found in tags.units) and not signals("when", tags.text)
        )
    score -= _against(draft, is_kept)
    # Claims on moves can be told by the kind of move too, but the moves are nearer.
    tested = [column for condition in draft.query.filter if (column := draft.column(condition.name))]
    score -= 0.04 * sum(len(known.paths(draft.source).get(column.table, [])) for column in tested)
    passed = [join.table for column in tested for join in known.paths(draft.source).get(column.table, [])[1:]]
    is_unsaid = not (draft.named or is_kept or tags.mentions.name(draft.source.title))
    score -= 0.5 * (is_unsaid and any(known.date_of(known.source(t)) for t in passed))
    score += 0.45 * bool(draft.last and not is_kept and draft.last.table == measure.table)
    # A name that these rows cannot have counts against them more than an everyday word does.
    score -= 0.6 * any(
        v.strength == 1 and v.column.kind == "text" and len(v.chars) > 2 and not v.chars & draft.used
        for v in tags.values
    )
    if tags.cued("distinct"):
        score += 0.8 * (measure.combine == "distinct") - 0.8 * (measure.combine != "distinct")
        # "Different rabbits" are different rows of the list that says what is a rabbit.
        heads_of = [
            v for v in tags.values for cue in tags.cued("distinct") if tags.gap(cue.end, v.start) == 0
        ]
        listed = {
            join.to for join in known.joins_from(draft.source) if formulas.ref(join.column) == measure.formula
        }
        score += 0.6 * any(value.column.table in listed for value in heads_of)
    is_spent = not tags.cued("count") and any(means_money(word.text) for word in tags.words)
    score += 0.5 * (is_money and (money_asked or is_spent or bool(tags.cued("amount"))))
    is_at_a_date = bool(tags.cued("end")) or any(name_signals("level", word.text) for word in tags.words)
    if draft.part.is_level or draft.part.until:
        score += 0.9 if is_at_a_date else -0.3 * (bool(draft.part.until) or not (draft.named or is_kept))
    if draft.query.compare == BUDGET:
        budgets = [m for m in known.entries.measures if is_budget(m, known)]
        score += 0.5 * max((affinity(measure, budget, known) for budget in budgets), default=0)
    columns = [c for part in parts_of(draft.meant.term) for c in columns_of(part.value)]
    is_grouped_by_itself = measure.combine == "distinct" and any(
        is_same(draft, draft.column(name), column) for name in draft.query.group for column in columns
    )
    is_each_one = measure.combine == "count" and any(
        (c := draft.column(g)) and c.table == measure.table and c.distinct >= 0.9 * draft.source.rows
        for g in draft.query.group
    )
    return (
        score
        - 2 * (is_grouped_by_itself or is_each_one)
        - 2 * any(not draft.column(c.name) and not known.measures(c.name) for c in draft.query.filter)
    )
