"""Figures that follow from the text's other figures: a change, a share, a total."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from agent.evidence.claims import Claim
from agent.evidence.findings import Finding
from agent.evidence.judging import agreement, shown_as
from agent.evidence.tables import Value
from agent.lang.messages import tr
from agent.lang.numbers import written
from agent.language import Language

Judged = tuple[Claim, Finding]
MOST_OPERANDS = 8


def _value(amount: float, formula: str, unit: str, finding: Finding) -> Value:
    nowhere = {"id": "", "tool": "", "source": "", "locator": "", "text": ""}
    return Value(amount, "", finding.evidence or nowhere, [], unit, formula=formula)  # type: ignore[arg-type]


def _amount(claim: Claim, finding: Finding) -> float:
    assert claim.quantity
    is_exact = (
        finding.is_confirmed
        and finding.amount is not None
        and claim.quantity.agreement(finding.amount) == "equal"
    )
    return finding.amount if is_exact and finding.amount is not None else claim.quantity.value


def _results(claim: Claim, operands: Sequence[Judged]) -> Iterator[Value]:
    """What the claim's own kind of arithmetic makes of the figures beside it."""
    quantity = claim.quantity
    assert quantity
    for (one, found), (other, also) in permutations(operands, 2):
        assert one.quantity and other.quantity
        if one.quantity.is_percent != other.quantity.is_percent or (
            (other.is_start or other.is_budget) and claim.role == "change"
        ):
            continue
        a, b = _amount(one, found), _amount(other, also)
        first, last = written(a), written(b)
        if claim.role == "change" and one.role == other.role != "change":
            if quantity.unit == "%" and a:
                yield _value(100 * (b - a) / abs(a), f"({last} − {first}) / {first}", "%", found)
            elif quantity.unit != "%":
                yield _value(b - a, f"{last} − {first}", "", found)
        elif claim.role == "ratio" and a:
            yield _value((100 if quantity.is_percent else 1) * b / a, f"{last} / {first}", "", found)
        elif (
            quantity.is_percent
            and not one.quantity.is_percent
            and a
            and (claim.role != "change" or other.role == "change")
        ):
            yield _value(100 * abs(b) / a * (claim.sign or 1), f"{last} / {first}", "%", found)
    alike = [
        each for each in operands if each[0].quantity and each[0].quantity.is_percent == quantity.is_percent
    ]
    if claim.part.has("total", "together") or len(claim.names) > 1:
        for size in range(2, len(alike) + 1):
            for chosen in (alike[n : n + size] for n in range(len(alike) - size + 1)):
                amounts = [_amount(*each) for each in chosen]
                yield _value(sum(amounts), " + ".join(map(written, amounts)), "", chosen[0][1])


def recomputed(claim: Claim, near: Sequence[Judged], language: Language) -> Finding | None:
    """From figures that are confirmed, and only if the claim has no word that they lack."""
    operands = [(other, found) for other, found in near if other.quantity and found.is_confirmed][
        -MOST_OPERANDS:
    ]
    known = {word for other, _ in operands for token in (*other.words, *other.names) for word in token.words}
    for value in _results(claim, operands):
        if agreement(claim, value) == "equal":
            detail = f"{value.formula} = {shown_as(value, claim.quantity, language)}"
            left = [
                t.text
                for t in (*claim.words, *claim.names)
                if not known.issuperset(t.words) and t.kind != "per"
            ]
            left += [token.text for token in claim.blockers]
            return Finding(
                "derived", detail, value.evidence, left, formula=value.formula, amount=value.amount
            )
    return None


def inconsistent(claim: Claim, own: Sequence[Judged], language: Language) -> Finding | None:
    """A change that is not the one between the two levels that its own sentence or row gives."""
    levels = [(c, f) for c, f in own if c.role == "level" and c.is_a_figure]
    starts = [
        each for each in levels if each[0].is_start or (each[0].when and each[0].when == claim.against.when)
    ]
    if (
        claim.role not in ("change", "direction")
        or len(levels) != 2
        or len(starts) != 1
        or not claim.is_clear
    ):
        return None
    (start, found), (end, _) = starts[0], next(each for each in levels if each is not starts[0])
    assert start.quantity and end.quantity
    is_same = {t.key for t in start.words} == {t.key for t in end.words} and set(start.names) == set(
        end.names
    ) == set(claim.names)
    if (
        not is_same
        or any(f.is_wrong for _, f in levels)
        or (end.quantity.unit and start.quantity.unit != end.quantity.unit)
        or claim.blockers
    ):
        return None
    if {t.key for t in claim.words} - {t.key for t in end.words} or (
        claim.quantity and start.quantity.is_percent and claim.quantity.unit == "%"
    ):
        return None
    a, b = start.quantity.value, end.quantity.value
    if not claim.quantity:
        said = tr(
            language, "the text goes from {written} to {written2}", written=written(a), written2=written(b)
        )
        return Finding("misplaced", said) if (b - a) * claim.sign < 0 else None
    if a <= start.quantity.step or start.quantity.hedge or end.quantity.hedge:
        return None
    is_growth = claim.quantity.unit == "%"

    def change(first: float, last: float) -> Value:
        formula = (
            f"({written(b)} − {written(a)}) / {written(a)}" if is_growth else f"{written(b)} − {written(a)}"
        )
        return _value(100 * (last - first) / first if is_growth else last - first, formula, "", found)

    # Each level may have been rounded by half its last digit.
    shifts = [n / 10 for n in range(-5, 6)]
    values = [change(a - n * start.quantity.step, b + n * end.quantity.step) for n in shifts]
    low, high = sorted(abs(value.amount) for value in (values[0], values[-1]))
    is_between = low <= abs(claim.quantity.value) <= high and (b - a) * (claim.sign or b - a) >= 0
    if is_between or any(agreement(claim, value) != "other" for value in values):
        return None
    right = shown_as(exact := change(a, b), claim.quantity, language)
    said = tr(language, "the figures beside it give {formula} = {right}", formula=exact.formula, right=right)
    return Finding("misplaced", said, right=right, formula=exact.formula)


def totals(rows: Sequence[Sequence[Judged]], language: Language) -> Iterator[tuple[Claim, Finding]]:
    """The last row of a table, against the rows above it. It is wrong only if another column shows that they are all there."""
    *above, last = rows
    if len(above) < 2 or not last:
        return
    sums = []
    for claim, finding in last:
        column = [each for row in above for each in row if each[0].column == claim.column]
        parts = [c.quantity for c, _ in column if c.quantity]
        if (
            claim.quantity
            and len(parts) == len(above)
            and not claim.quantity.is_percent
            and not claim.aggregate
        ):
            total, slack = sum(q.value for q in parts), sum(q.step for q in (*parts, claim.quantity)) / 2
            sums.append((claim, finding, column, total, abs(total - claim.quantity.value) <= slack))
    for claim, finding, column, total, adds_up in sums:
        assert claim.quantity
        said = tr(language, "the rows above add up to {written}", written=written(total))
        is_over = abs(total) > abs(claim.quantity.value) and claim.part.has("total")
        is_whole = any(each[-1] for each in sums) or is_over
        is_whole &= abs(claim.quantity.value) > max(abs(c.quantity.value) for c, _ in column if c.quantity)
        if finding.is_confirmed or finding.is_wrong or any(found.is_wrong for _, found in column):
            continue
        if adds_up and all(found.is_confirmed for _, found in column):
            yield claim, Finding("derived", said, column[0][1].evidence, amount=total)
        elif not adds_up and is_whole and total and 0.7 < claim.quantity.value / total < 1.4:
            yield claim, Finding("misplaced", said, right=written(total))


def is_arithmetic_on(claim: Claim, amounts: Sequence[float]) -> bool:
    """Whether some sum, difference or quotient gives it. That confirms nothing, but it was not plainly made up."""
    quantity = claim.quantity
    assert quantity
    size, half = abs(quantity.value), quantity.step / 2 if not quantity.hedge else abs(quantity.value) / 20
    for a, b in combinations(dict.fromkeys(map(abs, amounts)), 2):
        results = [a + b, abs(a - b), *[(a + b) / 2] * bool(claim.aggregate)]
        if a and b:
            times = 100 if quantity.is_percent else 1
            results += [
                times * a / b,
                times * b / a,
                *([100 * abs(a - b) / c for c in (a, b)] * quantity.is_percent),
            ]
        if any(abs(result - size) <= half for result in results):
            return True
    return False


def operands_of(formula: str) -> list[float]:
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", formula)]
