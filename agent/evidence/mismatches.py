"""Why a table does not bear a figure out: what it has for those labels, and whose the figure is."""

from agent.evidence.cells import candidates, cell_text, may_be_percent, names_another
from agent.evidence.ledger import Verdict
from agent.evidence.outcomes import Outcome
from agent.evidence.selection import FEW, Selection
from agent.evidence.tables import At
from agent.evidence.values import Value, amounts, is_count_as_money, shown
from agent.language import pick


def mismatch(selection: Selection, worked: tuple[str, Value] | None, *, counted: bool) -> Outcome:
    """`worked` is what code computed for the same labels."""
    table, language = selection.table, selection.claim.setting.language
    cells = _comparable(selection)
    labels = frozenset().union(*(table.row_ideas(r) | table.columns[c].ideas for r, c in cells[:FEW]))
    values = [(table.name(at, language), cell_text(table, at)) for at in cells[:4]]
    meant = [worked[1]] if worked else [value for at in cells[:1] for value in table.values(*at)]
    if worked and (counted or len(cells) != 1):
        values, cells = [(worked[0], shown(worked[1]))], []
    if len(values) > 3 or not (selection.explained or counted) or names_another(selection, labels):
        values = []
    if any(is_count_as_money(value, selection.claim.mention) for value in meant):
        note = pick(language, " (a count, not money)", "（是数量，不是金额）")
        values = [(name, value + note) for name, value in values]
    joiner = pick(language, "; ", "；")
    right = joiner.join(pick(language, f"{name} is {value}", f"{name} 为 {value}") for name, value in values)
    elsewhere, owner = _elsewhere(selection, cells), ""
    if elsewhere and not (values and elsewhere in cells):
        name, value = table.name(elsewhere, language), cell_text(table, elsewhere)
        owner = pick(language, f"{value} belongs to {name}", f"{value} 是 {name} 的数值")
    verdict: Verdict = "misplaced" if elsewhere else "unsupported"
    used = cells if values else [elsewhere] if elsewhere else []
    detail = joiner.join(filter(None, [right, owner]))
    return Outcome(
        verdict, detail, table.evidence, selection.explained, bool(values), used, right=right, counted=counted
    )


def _comparable(selection: Selection) -> list[At]:
    """The cells that the claim could have meant, preferring those in its own unit and a total to its parts."""
    table, claim = selection.table, selection.claim
    filled = [at for at in candidates(selection)[:200] if table.values(*at)]
    if selection.pick.rows is None:
        filled = [at for at in filled if at[0] in table.totals] or filled
    alike = [
        at
        for at in filled
        if any(amounts(v, claim.mention, percent=may_be_percent(claim, table, at)) for v in table.values(*at))
        and (claim.relative or table.values(*at)[0].unit.name != "%")
    ]
    return alike or ([] if claim.relative else filled)


def _elsewhere(selection: Selection, first: list[At]) -> At | None:
    """Where the same digits stand, whatever their labels, scale or sign. In a long table any number does."""
    table, mention = selection.table, selection.claim.mention
    columns = [
        c for c, column in enumerate(table.columns) if not column.constant and table.holds(c, mention.kind)
    ]
    rows = (
        sorted(range(len(table.rows)), key=lambda row: row not in selection.rows)
        if len(table.rows) <= 500
        else []
    )
    for at in [*first[:3], *((row, column) for row in rows for column in columns)]:
        for value in table.values(*at):
            scaled = value.number * value.unit.scale
            if abs(abs(value.number) - abs(mention.value)) < 1e-9 or (
                mention.kind == "number"
                and mention.admits(scaled)
                and (value.unit.name == "%") == (mention.unit == "%")
            ):
                return at
    return None
