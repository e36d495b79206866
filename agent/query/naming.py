"""Which words of a question name a draft's measure."""

import re

from agent.definitions import formulas
from agent.definitions.entries import Measure
from agent.definitions.mentions import Chars, Named
from agent.definitions.numbers import quantity_in
from agent.definitions.principal import main_measure
from agent.lang import units
from agent.lang.units import UnitMention
from agent.lang.words import (
    Word,
    is_empty,
    is_han,
    likeness,
    name_signals,
    name_words,
)
from agent.query.draft import Draft
from agent.query.grouping import is_customer
from agent.query.tags import Tags, chars_of

KINDRED = 0.51  # the strength of a general word, such as "revenue", for a measure with a name of its own


def name_measure(draft: Draft) -> None:
    """Its words are used once, so that in "sales of the Sales team" the second is still free."""
    tags, measure = draft.tags, draft.measure
    if measure in draft.known.entries.measures:
        named = mention_of(measure, draft)
    else:
        named = tags.mentions.any_of(
            [*measure.names, *formulas.names_in(formulas.parse(measure.formula or "0"))]
        )
    named = named or _by_its_kind(draft)
    # Words of a longer name, as in "Sales Ledger Ltd", are not the measure's.
    whole = [
        v.chars
        for v in tags.values
        if v.strength >= 0.8 and v.column in draft.columns and v.column.kind != "flag"
    ]
    chars = named.chars - {
        n for value in whole if named.strength < 1 or not value <= named.chars for n in value
    }
    words = [word for word in tags.words if chars_of(word) & chars]
    repeated = [
        word for n, word in enumerate(words) if any(word.text == other.text for other in words[n + 1 :])
    ]
    chars -= {n for word in repeated for n in chars_of(word)}
    labels = [tags.mentions.column(c, draft.known).chars for c in draft.columns if c.kind == "text"]
    others = [tags.mentions.name(each.name) for each in draft.known.entries.measures]
    chars = (
        frozenset() if draft.is_count and any(chars < n.chars and n.strength == 1 for n in others) else chars
    )
    is_a_label = chars in (*whole, *([] if draft.is_count else labels)) and named.strength < 1
    if is_a_label or (draft.is_count and _is_uncounted(tags, chars, labels, whole)):
        chars = frozenset()
    draft.named = Named(chars, named.strength if chars else 0)
    draft.use(chars)
    if " / " in measure.formula:
        draft.take("per", "ratio", "average" * (draft.meant.row is None))


def mention_of(measure: Measure, draft: Draft) -> Named:
    """Where the question names it. What customers spend is not the cost of the goods."""
    named = draft.tags.mentions.measure(measure)
    is_cost_of_goods = measure.origin.by == "assumed" and name_signals("cost", measure.name)
    return Named() if is_cost_of_goods and 0 < named.strength < 1 and _is_of_customers(draft) else named


def _is_uncounted(tags: Tags, chars: Chars, labels: list[Chars], values: list[Chars]) -> bool:
    """Whether a thing is named for another reason: "by customer", "customer type", "jobs at retail sites"."""
    start, counting = min(chars, default=0), tags.cued("count")
    is_a_place = not is_han(tags.text) and any(
        re.search(r"\b(?:at|in|for|from|to|on) ", tags.text[cue.end : start]) for cue in counting
    )
    return (
        (not counting and any(chars < label for label in labels))
        or any(tags.gap(cue.end, start) == 0 for cue in tags.cued("by"))
        or (is_a_place and any(0 < start - max(value) <= 2 for value in values))
    )


def _is_of_customers(draft: Draft) -> bool:
    """What a customer spends is what the firm takes."""
    columns = [column for column in draft.columns if column.kind == "text" and is_customer(draft, column)]
    meant = [
        *(value.column for value in draft.tags.values),
        *(draft.column(c.name) for c in draft.query.filter),
    ]
    return any(draft.where(column) or column in meant for column in columns)


def _by_its_kind(draft: Draft) -> Named:
    """Revenue is a table's main amount, volume its rows if it has no quantity, and litres whatever is in litres."""
    tags, known, measure = draft.tags, draft.known, draft.measure
    if known.role(draft.source).kind != "events":
        return Named()
    exact = [tags.mentions.name(name) for each in known.entries.measures for name in each.names]
    free = [
        w for w in tags.words if not any(chars_of(w) < each.chars for each in exact if each.strength == 1)
    ]
    is_spent = any(likeness(word, "spend") for word in name_words(f"{measure.name} {draft.source.title}"))
    said: list[Word | UnitMention] = []
    if measure == main_measure(draft.source, known) and draft.is_money and not is_spent:
        said += [word for word in free if likeness(word.text, "revenue") and not tags.cued("count")]
        said += [
            w
            for w in free
            if likeness(w.text, "spend") and not tags.cued("count") and _is_of_customers(draft)
        ]
    elif measure.combine == "count" and not quantity_in(draft.source):
        said += [word for word in free if likeness(word.text, "quantity") and not is_empty(word.text)]
    elif measure.unit and not draft.is_money and not units.is_time(measure.unit):
        said += [
            found
            for found in tags.units
            if found.unit not in units.CURRENCIES and units.factor(measure.unit, found.unit)
        ]
    return Named(chars_of(said[0]), KINDRED) if said else Named()
