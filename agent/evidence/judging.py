"""The verdict on a claim, once its words have chosen a table's measure, rows and dates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import get_args

from agent.evidence.claims import Against, Claim, grain_named
from agent.evidence.clauses import MOVES, RANKS, SIDES
from agent.evidence.findings import Finding, phrases
from agent.evidence.quantities import CLOCK, Agreement, Quantity
from agent.evidence.results import Doubt
from agent.evidence.tables import Binding, Reckoner, Value, days_of
from agent.evidence.tokens import of_kind, unrivalled
from agent.lang import units
from agent.lang.messages import tr
from agent.lang.numbers import written
from agent.lang.periods import around
from agent.lang.words import folded, name_signals
from agent.language import Language

CLOSEST_FIRST = get_args(Agreement)


def judged(claim: Claim, binding: Binding, rivals: Sequence[Binding], language: Language) -> Finding | None:
    """Rival readings are tried only to keep a figure from being called wrong."""
    if each := _one_by_one(claim):
        found = [judged(one, binding, rivals, language) for one in each]
        return next((finding for finding in found if not (finding and finding.agrees)), found[0])
    finding = _verdict(claim, binding, language, is_explained=True)
    if binding.is_cited and claim.quantity and not (finding and finding.agrees):
        copies: Iterator[Finding | None] = (
            _verdict(rival, binding, language) for rival in claim.rivals if _says_no_less(rival, claim)
        )
        if not claim.is_clear:
            copies = chain(copies, [_verdict(_in_the_other_role(claim), binding, language)])
        finding = next((copy for copy in copies if copy and copy.verdict == "found"), finding)
    if not finding:
        return None
    finding.fit, finding.measure, finding.is_literal = binding.fit, binding.measure, binding.is_literal
    if finding.verdict == "misplaced" and not claim.blockers:
        others = (_verdict(other, each, language) for other, each in _readings(claim, binding, rivals))
        if rival := next((other for other in others if other and other.agrees), None):
            unsure = tr(language, "it fits only if it means")
            finding.verdict, finding.detail = "unconfirmed", f"{finding.detail}; {unsure} {rival.detail}"
            finding.has_rival = True
        elif not (binding.is_named and claim.is_clear) and not (
            finding.is_slip and (claim.quantity or not binding.is_cited)
        ):
            finding.verdict = "unconfirmed"
    finding.unplaced = phrases([*claim.blockers, *binding.unplaced])
    is_beyond_words = claim.blockers or of_kind(binding.unplaced, "grain", "per", "except", "number")
    is_a_name = any(
        token.kind == "name" or (token.start and token.text[:1].isupper()) for token in binding.unplaced
    )
    if finding.verdict == "misplaced" and finding.is_evident and not is_beyond_words and not is_a_name:
        finding.is_placed, finding.unplaced = not finding.unplaced, []
    if is_beyond_words or finding.verdict == "unconfirmed" or not finding.unplaced:
        finding.doubt = None
    return finding


def _one_by_one(claim: Claim) -> list[Claim]:
    """ "17% for both East and West" is a claim about each."""
    listed = claim.each
    kept = unrivalled(claim.names, listed)
    return [replace(claim, names=(*kept, name), each=(), rivals=[]) for name in listed]


def _says_no_less(rival: Claim, claim: Claim) -> bool:
    """It fills in a row or a period from the sentence before, and drops nothing that the text says."""
    is_dated = claim.when and (claim.when.is_firm or claim.is_end)
    return set(rival.names) >= set(claim.names) and (rival.when == claim.when or not is_dated)


def _in_the_other_role(claim: Claim) -> Claim:
    return replace(claim, role="level" if claim.role == "change" else "change", sign=0)


def _readings(claim: Claim, binding: Binding, rivals: Sequence[Binding]) -> Iterator[tuple[Claim, Binding]]:
    yield from ((rival, binding) for rival in claim.rivals)
    if not claim.against.kind and (claim.role not in ("level", "share") or claim.is_start):
        for against in (Against("previous"), Against("year_earlier"), Against("budget")):
            yield replace(claim, against=against), binding
    if not claim.is_clear:
        yield _in_the_other_role(claim), binding
        yield replace(claim, sign=-claim.sign), binding
    if claim.quantity and claim.quantity.unit == "%" and claim.role == "change" and binding.is_percent:
        yield replace(claim, quantity=replace(claim.quantity, unit="pp")), binding
    if claim.role in ("level", "share") and len(claim.names) > 1:
        yield from ((replace(claim, held=(name,)), binding) for name in claim.names)
    yield from ((claim, rival) for rival in rivals)


def _verdict(
    claim: Claim, binding: Binding, language: Language, *, is_explained: bool = False
) -> Finding | None:
    """Only the chosen reading is explained, since that looks up each of its neighbours."""
    reckoner = Reckoner(claim, binding, language)
    if claim.role == "rank":
        return _of_rank(reckoner)
    values = reckoner.values()
    if not claim.quantity:
        return _of_direction(claim, values, language)
    quantity = claim.quantity
    agreements = [(value, agreement(claim, value)) for value in values]
    fitting = [(value, how) for value, how in agreements if how]
    if not fitting:
        return None
    value, how = min(fitting, key=lambda each: CLOSEST_FIRST.index(each[1]))
    finding = finding_of(value, claim, language)
    finding.is_equal, finding.differs = how == "equal", how == "other"
    if how == "equal":
        return finding
    shown = shown_as(value, quantity, language)
    if claim.role == "change" and claim.sign and value.amount:
        size = shown_as(replace(value, amount=abs(value.amount)), quantity, language)
        shown = (
            tr(language, "{size} higher", size=size)
            if value.amount > 0
            else tr(language, "{size} lower", size=size)
        )
    finding.right, finding.verdict = shown, "unconfirmed" if how == "near" else "misplaced"
    finding.detail = tr(language, "{label} is {shown}", label=value.label, shown=shown)
    finding.detail += f" ({value.formula})" * bool(value.formula)
    if how == "other" and is_explained:
        owner, is_said = _owner(claim, reckoner)
        finding.is_slip = bool(owner) or _is_slip(claim, value)
        digits = len(str(round(abs(quantity.value) / quantity.step)).rstrip("0"))
        finding.is_evident = (
            claim.is_clear
            and (is_said if owner else finding.is_slip)
            and digits >= 3 - (claim.role == "change")
        )
        said = written(abs(quantity.value)) + "%" * quantity.is_percent
        finding.detail += tr(language, "; {said} belongs to {owner}", said=said, owner=owner) * bool(owner)
        if any(each.is_loose for each in values) and not finding.is_slip:
            finding.verdict = "unconfirmed"
    return finding


def finding_of(value: Value, claim: Claim, language: Language) -> Finding:
    shown = shown_as(value, claim.quantity, language)
    detail = f"{value.label}: {value.formula} = {shown}" if value.formula else f"{value.label}: {shown}"
    return Finding(
        "derived" if value.is_computed else "found",
        detail,
        value.evidence,
        doubt=Doubt(claim.wording, value.label),
        cells=value.cells,
        formula=value.formula,
        amount=value.size,
    )


def agreement(claim: Claim, value: Value) -> Agreement | None:
    """None where the two are amounts of different kinds."""
    quantity = claim.quantity
    assert quantity
    factor = quantity.factor_from(value.unit)
    if factor is None or (quantity.unit == CLOCK) != (value.unit == CLOCK):
        return None
    # A bare 53,031 may copy a table in thousands as it stands. "$53,031" may not.
    is_as_printed = not quantity.is_scaled and not quantity.unit
    sizes = {value.size * factor, *([value.amount] if is_as_printed or value.unit == "%" else [])}
    sign = (
        claim.sign if claim.role == "change" else -1 if claim.part.has("loss") and quantity.value > 0 else 0
    )
    found: list[Agreement] = []
    for size in sizes:
        if sign and not (quantity.is_signed and quantity.value < 0 and sign < 0):
            is_labelled = claim.role != "change" and re.search(r"(?i)loss|lost|亏", value.label)
            size = abs(size) if is_labelled else size * sign
        elif not quantity.is_signed and (
            claim.role == "change" or re.search(r"(?i)cost|expens|成本|费用", value.label)
        ):
            size = abs(size)
        found.append(quantity.agreement(size))
    return min(found, key=CLOSEST_FIRST.index)


def shown_as(value: Value, quantity: Quantity | None, language: Language) -> str:
    """In the claim's own unit, and no rougher than the claim."""
    if value.unit == CLOCK:
        return f"{int(value.amount) // 60:02}:{int(value.amount) % 60:02}"
    unit = quantity.unit if quantity else value.unit
    is_as_printed = quantity and not quantity.is_scaled and not unit
    size = (
        value.amount if is_as_printed else value.size * ((quantity and quantity.factor_from(value.unit)) or 1)
    )
    unit = {"$": "USD", "¥": "CNY"}.get(unit, unit or ("%" if value.unit == "%" else ""))
    if unit in units.CURRENCIES and abs(size) >= 1000 and quantity and quantity.step >= 1:
        size = round(size)
    if unit in ("%", "pp") or not units.unit_named(unit):
        is_fine = quantity and quantity.step < 0.01 and not quantity.is_scaled
        number = (
            written(size, 4).rstrip("0").rstrip(".")
            if is_fine or (not unit and round(size, 4) == size)
            else written(size)
        )
        return number + {"%": "%", "times": "×", "": ""}.get(unit, f" {unit}")
    return units.with_unit(size, unit, language)


def _is_slip(claim: Claim, value: Value) -> bool:
    """Two digits swapped, the wrong scale, the wrong direction, or a change taken on the wrong base."""
    quantity = claim.quantity
    assert quantity
    size = abs(value.size * (quantity.factor_from(value.unit) or 1))
    said, actual = (str(round(abs(number) / quantity.step)) for number in (quantity.value, size))
    unsigned = replace(quantity, value=abs(quantity.value))
    others = [size * 10.0**power for power in range(-3, 4)] if len(said.strip("0")) > 1 else []
    if value.operands and value.unit == "%" and value.operands[1]:
        others.append(abs(100 * (value.operands[1] - value.operands[0]) / value.operands[1]))
    is_swapped = (
        len(said) > 2
        and sorted(said) == sorted(actual)
        and sum(a != b for a, b in zip(said, actual, strict=True)) == 2
    )
    return is_swapped or any(unsigned.agreement(other) == "equal" for other in others if not quantity.hedge)


def _owner(claim: Claim, reckoner: Reckoner) -> tuple[str, bool]:
    """The label or period that a wrong level really belongs to, and whether the claim itself names another."""
    quantity, spot, binding, language = claim.quantity, reckoner.spot, reckoner.binding, reckoner.language
    if claim.role != "level" or not quantity or quantity.hedge or abs(quantity.value) < 10 * quantity.step:
        return "", False

    def neighbours() -> Iterator[tuple[str, Value, bool]]:
        for name in spot.names:
            members = binding.members(replace(spot, is_budget=claim.is_budget), name)
            yield from ((label, value, name in claim.part.tokens) for label, value in members.items())
        other = replace(spot, is_budget=not claim.is_budget)
        yield from ((value.label, value, False) for value in binding.values(other))
        if spot.period:
            length = spot.period.months
            for period in dict.fromkeys(
                [spot.period.before(), spot.period.moved(-12), spot.period.moved(length)]
            ):
                yield from (
                    (period.words(language), value, claim.part.has("period"))
                    for value in binding.values(spot.at(period))
                )

    return next(
        ((label, is_said) for label, value, is_said in neighbours() if agreement(claim, value) == "equal"),
        ("", False),
    )


def _of_direction(claim: Claim, values: list[Value], language: Language) -> Finding | None:
    agreeing = [value for value in values if value.amount * claim.sign > 0]
    if not values or (agreeing and len(agreeing) < len(values)):
        return None
    finding = finding_of(values[0], claim, language)
    if not agreeing and claim.part.has("span"):  # "in both quarters since"
        return None
    if not agreeing:
        finding.verdict, finding.right = "misplaced", shown_as(values[0], None, language)
    return finding


def _of_rank(reckoner: Reckoner) -> Finding | None:
    claim, language, part = reckoner.claim, reckoner.language, reckoner.claim.part
    calendar = reckoner.binding.calendar
    word = of_kind(part.tokens, *RANKS)[0]
    grain = next(filter(None, map(grain_named, of_kind(part.tokens, "word", "span"))), "")
    moves = of_kind(part.tokens, *MOVES, *SIDES)
    own = [name for name in claim.names if name not in claim.held] or list(claim.names)
    if word.key in ("peak", "peaked") and reckoner.spot.period:
        grain = reckoner.spot.period.grain or ""
    if grain:
        days = [
            days_of(replace(claim.when, name=t.key), calendar)
            for t in of_kind(part.tokens, "period")
            if claim.when
        ]
        named = next((period for period in days if period and period.grain == grain), None)
        if not named or moves:
            return None
        wider = next((period for period in days if period and period.months > named.months), None)
        reckoner.spot = reckoner.spot.at(wider or around(named.first, "year", calendar.year_start))
        claimed, name = {named.name}, None
    elif own:
        name = next((token for token in own if token in part.tokens), own[-1])
        claimed = {
            folded(value)
            for other in own
            if other.rivals(name)
            for values in other.values.values()
            for value in values
        }
        reckoner.spot = replace(reckoner.spot, names=unrivalled(claim.names, [name]))
    else:
        return None
    sign = claim.sign
    if word.kind in ("best", "worst") and name_signals("bad", reckoner.binding.measure.rpartition("\0")[2]):
        return None
    if moves:
        is_fastest = word.key in ("fastest", "quickest", "最快")
        sign = (1 if is_fastest else -1 if word.key in ("slowest", "最慢") else sign) * (
            -1 if moves[0].kind in ("fall", "less", "miss") else 1
        )
    found = None
    for in_percent in (False, True) if moves else (False,):
        standings = reckoner.standings(name, grain, by_change=bool(moves), in_percent=in_percent)
        each = _placed(claim, standings, claimed, sign, language)
        # "The largest fall" may be in amount or in percent, so it is wrong only if it is in both.
        found = each if each and (not found or each.agrees) and not (found and found.agrees) else found
    return found


def _placed(
    claim: Claim, standings: dict[str, Value], claimed: set[str], sign: int, language: Language
) -> Finding | None:
    order = sorted(standings, key=lambda label: -sign * standings[label].size)
    own = [label for label in order if folded(label) in claimed or label in claimed]
    if len(order) < 2 or not own or claim.place + len(own) - 1 > len(order):
        return None
    due = order[claim.place - 1 :][: len(own)]
    finding = finding_of(standings[due[0]], claim, language)
    end = tr(language, "highest") if sign > 0 else tr(language, "lowest")
    if [standings[label].size for label in own] == [standings[label].size for label in due]:
        finding.verdict, count = "derived", len(order)
        finding.detail += tr(language, ", the {end} of {count}", end=end, count=count) * (claim.place == 1)
    else:
        finding.verdict, finding.right = "misplaced", ", ".join(due)
        place = order.index(own[0]) + 1
        finding.detail = tr(
            language,
            "{own} is number {place} from the {end}; that place is held by {detail}",
            own=own[0],
            place=place,
            end=end,
            detail=finding.detail,
        )
        finding.is_slip = True
        if claim.part.has("best", "worst") and not claim.words:  # by what measure is not said
            finding.verdict = "unconfirmed"
    finding.doubt = Doubt(
        claim.wording, tr(language, "{end} {label}", end=end, label=standings[own[0]].label)
    )
    return finding
