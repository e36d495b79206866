"""A value that code has worked out, and whether a figure says the same."""

from collections.abc import Iterator
from dataclasses import dataclass

from agent.evidence import cues
from agent.evidence.claims import Claim
from agent.evidence.series import Amount
from agent.evidence.tables import At
from agent.evidence.units import Unit
from agent.evidence.values import Value, amounts, says

PERCENT, TIMES = Unit("%"), Unit("times")


@dataclass(slots=True)
class Worked:
    name: str
    value: Value
    formula: str
    cells: list[At]
    way: float = 0.0  # for a change: positive when it is a rise
    unsigned: bool = False  # a gap between two things, which has no direction of its own


def agrees(claim: Claim, worked: Worked) -> float | None:
    """The worked value in the figure's unit, if the figure says it and points the same way."""
    mention = claim.mention
    if worked.way * claim.direction < 0 and not worked.unsigned:
        return None
    for actual in amounts(worked.value, mention):
        loose = (worked.way or cues.NEGATIVE.search(claim.reading.text)) and not mention.signed
        if says(mention, actual) or ((loose or worked.unsigned) and says(mention, -actual)):
            return actual
    return None


def difference(
    claim: Claim, name: str, start: Amount, end: Amount, *, unsigned: bool = False
) -> Iterator[Worked]:
    """The step from one amount to another, in the form that the figure takes."""
    first, last = start.number * start.unit.scale / end.unit.scale, end.number
    cells, gap, unit = start.cells + end.cells, last - first, claim.mention.unit
    ways = [gap, -gap] if first < 0 and last < 0 else [gap]  # a cost shown as (123) grows as it falls
    for way in ways:
        if unit == "times" and first:
            yield Worked(name, Value(last / first, TIMES), f"{end} / {start}", cells)
            if claim.reading.chinese and "change" in claim.roles:
                yield Worked(name, Value(gap / first, TIMES), f"({end} − {start}) / {start}", cells, way)
        elif "change" not in claim.roles:
            continue
        elif unit == "%" and first:
            yield Worked(
                name,
                Value(100 * way / abs(first), PERCENT),
                f"({end} − {start}) / {start}",
                cells,
                way,
                unsigned,
            )
        if unit != "times" and "change" in claim.roles and (not claim.relative or end.unit.name == "%"):
            yield Worked(name, Value(way, end.unit), f"{end} − {start}", cells, way, unsigned)
