"""Give a draft its shape: dates, groups, aggregate, comparison, share and rank.

The question's own words decide where they speak. The model's form decides between readings.
"""

from agent.definitions.formulas import COMPARISONS
from agent.definitions.mentions import Valued
from agent.definitions.per_row import RowMath
from agent.query.conditions import place_filled, place_limits, place_values
from agent.query.context import use_context, use_units
from agent.query.dating import date_by_condition, only_current, place_date, place_periods
from agent.query.draft import Draft
from agent.query.grouping import count_periods, is_same, place_aggregate, place_groups, place_rank
from agent.query.relating import add_measures, divide, place_budget, place_share
from agent.query.shapes import ROWS, Condition


def shape(draft: Draft) -> None:
    place_date(draft)
    placed = place_values(draft)
    keep_conditions(draft, placed)
    date_by_condition(draft)
    only_current(draft)
    divide(draft)
    place_groups(draft, placed)
    count_periods(draft)
    place_limits(draft)
    place_filled(draft)
    add_measures(draft)
    place_aggregate(draft)
    place_budget(draft)
    place_periods(draft)
    place_rank(draft)
    place_share(draft, placed)
    _count_of_test(draft)
    use_units(draft)
    use_context(draft)


def _count_of_test(draft: Draft) -> None:
    """ "How many were on time" counts the rows that pass, where the measure is their share."""
    row = draft.meant.row
    is_test = isinstance(row, RowMath) and isinstance(row.left, RowMath) and row.left.sign in COMPARISONS
    if is_test and draft.tags.cued("count"):
        draft.change(measure=ROWS, filter=[*draft.query.filter, f"{draft.measure.name} > 0"])


def keep_conditions(draft: Draft, placed: list[tuple[Valued, str]]) -> None:
    """A new value of a column takes the place of the last query's."""
    query = draft.query
    filters, share, including = list(query.filter), list(query.share), list(query.including)
    lifts = draft.cues("all", "lift")
    for column in draft.columns if draft.last else []:
        chars = draft.where(column).chars
        if chars and any(draft.tags.gap(cue.end, n) == 0 for cue in lifts for n in chars if n >= cue.end):
            draft.use(chars)
            filters = [c for c in filters if not is_same(draft, draft.column(c.name), column)]
            draft.change(
                group=[name for name in draft.query.group if not is_same(draft, draft.column(name), column)]
            )
    is_whole = draft.last and draft.cues("all") and not placed and len(filters) == len(query.filter)
    if (
        is_whole
        and filters
        and not draft.tags.periods
        and not any(draft.where(c) for c in draft.columns if c.is_label)
    ):
        filters.pop()  # "and for the whole company?"
    for column in {value.column for value, sign in placed if sign == "="}:
        filters = [c for c in filters if not is_same(draft, draft.column(c.name), column)]
    for value, sign in placed:
        name = draft.name_of(value.column)
        made = [Condition(name=name, sign="!=" if sign == "!=" else "=", value=each) for each in value.values]
        was_asked = [c for c in filters if draft.column(c.name) is value.column and c.value in value.values]
        filters = [c for c in filters if c not in was_asked]
        if sign == "lift" or (sign == "!=" and was_asked and lifts):
            draft.take("lift")
        elif sign == "including":
            including += made
        elif sign == "=" and any(draft.column(c.name) is value.column for c in query.share):
            share = [c for c in share if c not in query.share] + made
        else:
            filters += made
    draft.change(filter=filters, share=share, including=including)
    # One value of a column leaves nothing to group it by.
    single = [
        c
        for c in draft.columns
        if sum(len(v.values) for v, sign in placed if v.column is c and sign == "=") == 1
    ]
    groups = [
        name for name in draft.query.group if not any(is_same(draft, draft.column(name), c) for c in single)
    ]
    draft.change(group=groups, rank=query.rank if len(groups) == len(query.group) else None)
