"""Which of a table's amounts a question means when it names none."""

from agent.definitions import formulas
from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.numbers import is_percent
from agent.definitions.per_row import columns_of
from agent.definitions.sources import Column, Source
from agent.definitions.terms import is_in_money, meaning_of, parts_of
from agent.lang.words import likeness, name_signals, name_words


def main_measure(source: Source, known: Definitions) -> Measure | None:
    """What "how much" means of a table: its first amount, of money if it has one, and not what is left of another."""
    own = [
        m
        for m in known.entries.measures
        if m.table == source.name and m.combine in ("sum", "formula", "last")
    ]
    amounts = [m for m in own if not m.share and meaning_of(m, known).kind == "amount"]
    return min(
        amounts,
        key=lambda m: (
            not is_in_money(meaning_of(m, known).unit),
            _is_left_of_another(m, amounts) or any(_adds(other, m) for other in amounts),
            not any(likeness(name, "revenue") for name in m.names),
            m.origin.by == "assumed"
            and any(map(is_percent, _columns(m, known)))
            and not likeness(m.name, "revenue"),
            m.origin.by == "data" and not m.unit and not name_signals("money", m.name),
        ),
        default=None,
    )


def _is_left_of_another(measure: Measure, others: list[Measure]) -> bool:
    if any(likeness(word, "profit") for word in name_words(measure.name)):
        return True
    tree = formulas.parse(measure.formula)
    made = {name for other in others if other.combine == "formula" for name in other.names}
    return (
        isinstance(tree, formulas.Operation)
        and tree.sign == "-"
        and bool(made & {*formulas.names_in(tree.left)})
    )


def _adds(whole: Measure, part: Measure) -> bool:
    tree = formulas.parse(whole.formula)
    is_sum = isinstance(tree, formulas.Operation) and tree.sign == "+" and whole.origin.by != "assumed"
    return is_sum and part.name in formulas.names_in(tree)


def _columns(measure: Measure, known: Definitions) -> list[Column]:
    return [column for part in parts_of(meaning_of(measure, known).term) for column in columns_of(part.value)]
