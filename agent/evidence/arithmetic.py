"""Figures worked out from other figures: by a formula that the writer gives, or from those beside them."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from agent.evidence import cues
from agent.evidence.claims import Claim
from agent.evidence.outcomes import Outcome
from agent.evidence.prose import Prose
from agent.evidence.quantities import Mention
from agent.evidence.reading import Reading
from agent.evidence.series import Amount
from agent.evidence.timing import Timing, timing_of
from agent.evidence.units import Unit
from agent.evidence.values import Value, shown
from agent.evidence.words import TOTAL
from agent.evidence.worked import PERCENT, Worked, agrees, difference

CONVERSIONS = frozenset({1, 7, 12, 24, 60, 100, 365, 1000, 3600, 1e4, 1e6, 1e8, 1e9})
OPERATORS: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: pow,
}
SIGNS = str.maketrans("×x÷−–（）", "**/--()")
EXPRESSION = re.compile(r"[(（\s]*0+(?:[)）\s]*[-+−–*×x/÷][(（\s]*0+)+[)）\s]*")
LONGEST = 500


def evaluate(formula: str) -> float | None:
    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.BinOp():
                return float(OPERATORS[type(node.op)](value(node.left), value(node.right)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                return -value(node.operand) if isinstance(node.op, ast.USub) else value(node.operand)
        raise ValueError(node)

    try:
        return value(ast.parse(formula[:LONGEST].strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, KeyError, ArithmeticError, RecursionError):
        return None


def operands(formula: str) -> list[float]:
    """The numbers that must come from data: all but unit conversions, powers and the count that a mean divides by."""
    terms = formula.count("+") + 1
    formula = re.sub(r"\*\*\s*(?:\([\d\s./]+\)|[\d.]+)", "", formula)
    numbers = [
        (found[1], float(found[2]))
        for found in re.finditer(r"([*/]?)\s*(\d+(?:\.\d+)?(?:e[-+]?\d+)?)", formula)
    ]
    return [
        number
        for sign, number in numbers
        if number != 1 and not (sign and number in CONVERSIONS) and not (sign == "/" and number == terms)
    ] or [number for _, number in numbers[:1]]


@dataclass(slots=True)
class Written:
    """A formula in the text, such as "(942 − 1,563) / 1,563 = −39.7%"."""

    formula: str
    terms: list[Mention]
    result: Mention


def written_formulas(reading: Reading) -> list[Written]:
    text = reading.text
    if not re.search(r"[=≈＝]|[(（][^)）]*\d[^)）]*[-+−*×/÷]", text):
        return []
    numbers = [m for m in reading.mentions if m.kind == "number" or m.value]
    covered = text.replace("0", "1")
    for m in numbers:
        covered = covered[: m.start] + "0" * (m.end - m.start) + covered[m.end :]
    formulas = []
    for found in EXPRESSION.finditer(covered):
        terms = [m for m in numbers if found.start() <= m.start < found.end()]
        after = next(
            (
                m
                for m in numbers
                if m.start >= found.end() and re.fullmatch(r"[=≈＝]\s*", text[found.end() : m.start])
            ),
            None,
        )
        before = next(
            (
                m
                for m in numbers
                if m.end <= found.start()
                and re.fullmatch(r"\s*[=≈＝]|[ a-z]{0,12}", text[m.end : found.start()])
            ),
            None,
        )
        bracketed = (
            found[0].strip()[0] in "(（"
            and found[0].strip()[-1] in ")）"
            and re.search(r"[+*×÷/]| [-−] ", found[0])
        )
        result = after or (
            before if before and (bracketed or "=" in text[before.end : found.start()]) else None
        )
        if result:
            pieces, done = [], found.start()
            for term in terms:
                pieces += [
                    text[done : term.start].translate(SIGNS),
                    repr(term.amount / (100 if term.unit == "%" else 1)),
                ]
                done = term.end
            formula = _balanced("".join([*pieces, text[done : found.end()].translate(SIGNS)]))
            formulas.append(Written(re.sub(r"\.0\b", "", formula), terms, result))
    return formulas


def _balanced(formula: str) -> str:
    formula, extra = formula.strip(), formula.count("(") - formula.count(")")
    return formula.replace("(", "", extra) if extra > 0 else formula[::-1].replace(")", "", -extra)[::-1]


def results_of(formula: str, mention: Mention) -> list[Worked]:
    """A formula's result has no unit, so a ratio may be given in percent and an amount in the operands' scale."""
    if (number := evaluate(formula)) is None:
        return []
    way = number if re.search(r"[\d)]\s*-", formula) else 0
    numbers = [number, number * 100] if mention.unit == "%" else [number, number * mention.scale]
    return [
        Worked(formula, Value(each, Unit(mention.unit)), formula, [], way, unsigned=not mention.signed)
        for each in numbers
    ]


def from_neighbours(claim: Claim, known: dict[Claim, float]) -> Iterator[Worked]:
    """What the claim can be, given figures beside it that were found: "from 450 to 500, a rise of 11%"."""
    levels = [c for c in known if c is not claim and c.roles != {"change"} and c.mention.kind == "number"]
    for exact in (True, False):
        amounts = {
            c: Amount(known[c] if exact else c.mention.amount, Unit(c.mention.unit), []) for c in known
        }
        if claim.roles & {"change", "ratio"}:
            yield from _changes(claim, levels, amounts)
        plain = [amounts[c] for c in levels if not c.relative]
        if (
            "share" in claim.roles
            and len(plain) == 2
            and (cues.SHARE.search(claim.reading.text) or " of " in claim.reading.text)
        ):
            part, whole = sorted(plain, key=lambda amount: abs(amount.number))
            if whole.number:
                yield Worked("", Value(100 * part.number / whole.number, PERCENT), f"{part} / {whole}", [])
        if len(plain) > 1 and len({amount.unit for amount in plain}) == 1 and not claim.relative:
            total, terms = sum(amount.number for amount in plain), " + ".join(map(str, plain))
            if "mean" in claim.roles:
                yield Worked("", Value(total / len(plain), plain[0].unit), f"({terms}) / {len(plain)}", [])
            elif claim.summed:
                yield Worked("", Value(total, plain[0].unit), terms, [])


def from_passage(claim: Claim, timing: Timing, prose: Prose) -> Outcome | None:
    """A change, share or sum of the figures in the one source sentence that the claim is about."""
    if not (claim.roles & {"change", "share"} or claim.summed):
        return None
    said = {idea for idea in claim.reading.ideas if not idea[0].isdigit()}
    line = max(prose.lines, key=lambda line: len(said & line.ideas), default=None)
    if not line or not len(said & line.ideas) * 2 >= len(said) > 0:
        return None
    dates = [period for date in line.reading.dates for period in date.periods]
    if not all(any(map(part.meets, dates)) for part in timing.parts):
        return None
    own = {word.idea for word in claim.own}
    picks = (
        [line.claims]
        if "change" in claim.roles
        else [_named(line.claims, ideas - {TOTAL}) for ideas in (own, said)]
    )
    figures = next((figures for figures in picks if len(figures) > 1), [])
    for worked in from_neighbours(claim, {theirs: theirs.mention.amount for theirs in figures}):
        if (actual := agrees(claim, worked)) is not None:
            detail, explained = f"{worked.formula} = {shown(worked.value)}", frozenset(said & line.ideas)
            span = (line.start, line.end)
            return Outcome(
                "derived", detail, prose.evidence, explained, span=span, formula=worked.formula, actual=actual
            )
    return None


def _named(figures: list[Claim], said: set[str]) -> list[Claim]:
    """The figures that have a word of their own, shared with no other, among these."""
    words = {figure: {word.idea for word in figure.own} for figure in figures}
    return [f for f in figures if said & words[f].difference(*(words[o] for o in figures if o is not f))]


def _changes(claim: Claim, levels: list[Claim], amounts: dict[Claim, Amount]) -> Iterator[Worked]:
    def distance(other: Claim) -> tuple[bool, int]:
        reading = claim.reading
        apart = other.reading is not reading or reading.clause(other.mention.start) != reading.clause(
            claim.mention.start
        )
        return apart, abs(other.mention.start - claim.mention.start)

    levels = sorted((c for c in levels if not c.relative), key=distance) or sorted(levels, key=distance)
    start = next((c for c in levels if c.stance in ("from", "versus")), None)
    rest = sorted(
        (c for c in levels if c.stance not in ("from", "versus")),
        key=lambda c: abs(c.mention.start - start.mention.start) if start else 0,
    )
    if start and rest:
        end = next((c for c in rest[:2] if c.stance == "to"), rest[0])
        yield from difference(claim, "", amounts[start], amounts[end])
    elif len(levels) == 2:
        pair = sorted(levels, key=lambda c: c.mention.start)
        dates = [timing_of(c).options[:1] for c in pair]
        if all(dates) and dates[0] != dates[1]:
            start, end = pair if dates[0] < dates[1] else pair[::-1]
            yield from difference(claim, "", amounts[start], amounts[end])
        else:
            yield from difference(
                claim, "", amounts[pair[1]], amounts[pair[0]], unsigned=not claim.reading.rivals
            )
    elif (
        len(levels) == 1
        and claim.mention.unit == "%"
        and claim.host
        and claim.host in amounts
        and claim.host is not levels[0]
    ):
        step, level = abs(amounts[claim.host].number) * claim.direction, amounts[levels[0]]
        first, last = (
            (level.number, level.number + step)
            if levels[0].stance == "from"
            else (level.number - step, level.number)
        )
        yield from difference(claim, "", Amount(first, level.unit, []), Amount(last, level.unit, []))
