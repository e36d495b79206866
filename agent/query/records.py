"""A question about one person, product or place is answered with its row in the list that holds it."""

from datetime import date

from agent.query.draft import Draft
from agent.query.form import Form
from agent.query.shapes import Condition, Query
from agent.query.tags import Tags

_ASKING = ("which", "amount", "count", "per", "month", "year", "all", "end", "list", "budget", "they")


def record_draft(tags: Tags, today: date) -> Draft | None:
    known = tags.known
    if tags.periods or tags.limits or any(cue.kind not in _ASKING for cue in tags.cues):
        return None
    for value in sorted(tags.values, key=lambda value: -value.strength):
        source, column = known.source(value.column.table), value.column
        is_one_row = (
            len(value.values) == 1
            and (column.name in (source.label, known.role(source).key) or source.rows > 5)
            and column.distinct >= 0.8 * source.rows
            and value.strength > 0.3
        )
        counts = [m for m in known.entries.measures if m.table == source.name and m.combine == "count"]
        others = [v for v in tags.values if v.strength >= 0.8 and not v.chars & value.chars]
        is_referred_to = tags.cued("which") and any(join.to == source.name for join in known.entries.joins)
        if not (is_one_row and (known.role(source).kind == "lookup" or is_referred_to) and counts) or others:
            continue
        shown = [known.shown_as(c) for c in source.columns if c is not column]
        shown = [
            c for c in dict.fromkeys([column, *shown]) if c.kind != "id" or c.name != known.role(source).key
        ]
        condition = Condition(name=column.name, sign="=", value=value.values[0])
        names = [known.name_of(source, each) for each in shown[:14]]
        draft = Draft(
            tags,
            Form(Query()),
            counts[0],
            today,
            None,
            Query(table=source.name, filter=(condition,), show=tuple(names)),
        )
        draft.use(value.chars)
        named = [draft.where(each) for each in shown if each is not column]
        draft.named = max(named, key=lambda each: each.strength, default=draft.named)
        draft.use(frozenset().union(draft.where(column).chars, *(each.chars for each in named)))
        draft.take(*_ASKING)
        if tags.cued("which") or draft.named:
            draft.use(
                frozenset(range(len(tags.text)))
            )  # whatever is asked of it, the row is all that there is
        return draft if len(shown) > 1 else None
    return None
