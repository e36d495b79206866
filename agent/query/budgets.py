"""Which budget belongs to a measure, and which measure to a budget."""

from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.mentions import Mentions
from agent.definitions.sources import Column
from agent.definitions.terms import is_in_money, meaning_of
from agent.lang.messages import msg
from agent.lang.words import name_signals
from agent.query.refusals import Unanswerable

Lines = list[tuple[Column, str]]  # the budget's rows that are about one measure


def is_budget(measure: Measure, known: Definitions) -> bool:
    is_named = (
        name_signals("budget", measure.name) and known.role(known.source(measure.table)).kind != "lookup"
    )
    return known.role(known.source(measure.table)).kind == "budget" or (
        is_named and measure.origin.by == "data"
    )


def _lines(measure: Measure, budget: Measure, known: Definitions) -> Lines:
    """A budget may have a column that says which measure each row is for."""
    source, actual = known.source(budget.table), known.source(measure.table)
    said = Mentions(" ".join(measure.names))
    lines = []
    for column in source.of_kind("text"):
        if 1 < column.distinct <= 12 and not known.counterpart(actual, column):
            best = max(column.values, key=lambda value: said.name(value).strength)
            lines += [(column, best)] * (said.name(best).strength > 0.25)
    return lines


def _is_money(measure: Measure, known: Definitions) -> bool:
    return is_in_money(meaning_of(measure, known).unit)


def affinity(measure: Measure, budget: Measure, known: Definitions) -> float:
    source, actual = known.source(budget.table), known.source(measure.table)
    named = Mentions(budget.name).any_of(measure.names).strength
    titled = Mentions(source.title).any_of(measure.names).strength
    labels = source.of_kind("text", "id")
    shared = sum(bool(known.counterpart(actual, column)) for column in labels) / max(len(labels), 1)
    is_alike = _is_money(measure, known) == _is_money(budget, known)
    return 2 * named + titled + bool(_lines(measure, budget, known)) + shared + is_alike / 2


def _is_anothers(measure: Measure, budget: Measure, known: Definitions) -> bool:
    """A "revenue budget" is no budget for the number of deliveries."""
    said = Mentions(f"{budget.name} {known.source(budget.table).title}")
    others = [m for m in known.entries.measures if m.table == measure.table and not is_budget(m, known)]
    is_own = said.any_of(measure.names) or _lines(measure, budget, known)
    is_a_rate = meaning_of(measure, known).unit == "%" or bool(measure.share)
    if (is_a_rate or measure.combine in ("count", "distinct")) and _is_money(budget, known):
        return True
    return not is_own and any(
        m.combine not in ("count", "distinct") and said.any_of(m.names).strength >= 0.8 for m in others
    )


def budget_for(measure: Measure, known: Definitions) -> tuple[Measure, Lines]:
    budgets = [
        m for m in known.entries.measures if is_budget(m, known) and m.combine not in ("count", "distinct")
    ]
    if not (
        budgets := [
            budget for budget in budgets if budget != measure and not _is_anothers(measure, budget, known)
        ]
    ):
        raise Unanswerable(msg("I found no budget or target for {name}.", name=measure.name))
    best = max(budgets, key=lambda budget: affinity(measure, budget, known))
    return best, _lines(measure, best, known)
