"""Whether a clause rules out the cell that its figure stands in. Only then is a copied figure wrong.

A reading fills in a row, a period and a kind of figure by rule. What the clause did not say may have been misread.
"""

from collections.abc import Iterable
from dataclasses import replace

from agent.evidence.cells import hits_of, is_called
from agent.evidence.claims import Claim
from agent.evidence.columns import Columns
from agent.evidence.grid import Grid
from agent.evidence.headings import Column
from agent.evidence.ledger import is_by_sql
from agent.evidence.tables import Value
from agent.evidence.tokens import Token, of_kind, tokens_of


def may_be_copied_from(claim: Claim, column: Column, *, is_understood: bool) -> bool:
    """A plain level is what a figure is read as when nothing says otherwise. Any other kind was said."""
    if claim.role == "level" and not (claim.is_start or claim.is_end or claim.is_budget or claim.aggregate):
        return True
    return column.role != "level" and not is_understood


def rival_columns(claim: Claim, grid: Grid, column: Column) -> list[Column]:
    """Those that the claim's words fit better."""
    own = hits_of(column, claim.words)
    others = [other for other in grid.columns if other.role == column.role and other is not column]
    return [
        c
        for c in others
        if hits_of(c, claim.words) > own or (claim.column and not own and is_called(c, claim))
    ]


def is_ruled_out(claim: Claim, binding: Columns, row: int, value: Value) -> bool:
    # A word that the result lacks may stand for another row or kind than the clause inherits.
    is_plain = _knows(binding.grid, claim.words)
    return _names_another_row(claim, binding, row, value, is_plain) or _names_another_column(
        claim, binding, value, is_plain
    )


def _knows(grid: Grid, tokens: Iterable[Token]) -> bool:
    return all(grid.may_know(word) for token in of_kind(tokens, "word") for word in token.words)


def _names_another_row(claim: Claim, binding: Columns, row: int, value: Value, is_plain: bool) -> bool:
    grid = binding.grid
    names = claim.names if is_plain else (*claim.own_names, *claim.held)
    is_dated = bool(claim.column) or not grid.is_by_cohort
    when = (claim.when if is_plain else claim.own_when) if is_dated else None
    said = Columns(grid, replace(claim, names=names, when=when), binding.own, [], binding.language)
    if any(map(grid.rules_out, names)) or not said.allows(row, value, is_any_kind=True):
        return True
    if is_dated and claim.own_when and not said.is_then(value):
        return True
    if any(map(grid.has, names)) or row in grid.totals or len(grid.rows) == 1 or not grid.labels:
        return False
    # With no name it is the total, unless the rest of its sentence may have said which row.
    return claim.part.has("total") or (is_dated and _knows(grid, tokens_of(claim.sentence)))


def _names_another_column(claim: Claim, binding: Columns, value: Value, is_plain: bool) -> bool:
    grid, (column,), quantity = binding.grid, binding.own, claim.quantity
    assert quantity
    # Two aliases of one source column are a model's own, and its prose need not keep to them.
    is_loose = is_by_sql(grid.item) and not claim.column
    meaning = grid.meanings[column.index]
    if any(not (is_loose and grid.meanings[c.index] == meaning) for c in rival_columns(claim, grid, column)):
        return True
    if claim.sign * value.amount < 0 or (quantity.is_signed and (quantity.value < 0) != (value.amount < 0)):
        return True
    is_level = column.role == "level" and not column.is_budget
    if is_level and (value.amount < 0) == (quantity.value < 0 or claim.part.has("loss")):
        return False
    is_headed = bool(claim.column) and claim.part.has("period", "plain")
    return (
        is_plain
        and claim.is_clear
        and (is_headed or any(hits_of(other, claim.words) for other in grid.columns if other.role == "level"))
    )
