"""A passage as sentences, and a sentence as its figures, each with its own words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from agent.evidence.claims import SIGNS, Claim
from agent.evidence.clauses import Part, parts_of
from agent.evidence.layout import blanked, units_of
from agent.evidence.ledger import Evidence
from agent.evidence.quantities import may_hold_a_quantity
from agent.evidence.tokens import Token, Words, of_kind, periods_in, stems_in, tokens_of
from agent.lang.units import is_time

BY_KIND = ("average", "median", "most", "least")  # cues whose every wording is one word: "mean" is "average"
_TELLING = (
    "word",
    "name",
    "grain",
    "budget",
    "loss",
    "except",
    "period",
    "empty",
    "plain",
    "number",
    *BY_KIND,
)


def _words(tokens: Sequence[Token]) -> Words:
    told = of_kind(tokens, *_TELLING)
    return Words(*(t.key if t.kind == "grain" else t.kind if t.kind in BY_KIND else t.text for t in told))


@dataclass
class Fact:
    """One figure of a source's sentence."""

    line: "Line"
    part: Part
    token: Token
    said: list[Token]  # its part, and those that lead to it
    periods: list[str]
    sign: int  # of a change, and 0 for a level

    @cached_property
    def own(self) -> Words:
        return _words([token for token in self.said if token is not self.part.number])

    @property
    def masked(self) -> str:
        """The words around it, with X in its place."""
        text, token = self.line.text, self.token
        text = text[: token.start] + text[token.start :].replace(token.text, "X", 1)
        return " ".join(text[max(0, token.start - 160) : token.end + 120].split())

    @cached_property
    def leading(self) -> Words:
        """Those of its own that stand before it."""
        number = self.part.number
        return _words([token for token in self.said if number and token.start < number.start] or self.said)


@dataclass(eq=False)
class Line:
    item: Evidence
    start: int
    end: int
    text: str
    above: str  # its headings, its lead-in, and the sentence that its pronoun points to

    @cached_property
    def stems(self) -> set[str]:
        return stems_in(self.text)

    @cached_property
    def tokens(self) -> list[Token]:
        return tokens_of(self.text)

    @cached_property
    def words(self) -> Words:
        return Words(
            self.text,
            self.above,
            *(token.key for token in of_kind(self.tokens, "grain")),
            *(token.kind for token in of_kind(self.tokens, *BY_KIND)),
        )

    @cached_property
    def facts(self) -> list[Fact]:
        facts = []
        parts = parts_of(self.tokens)
        for n, part in enumerate(parts):
            before = _leading_to(parts, n)
            said = [*part.tokens, *part.limits, *(token for other in before for token in other.tokens)]
            periods = [token.key for token in of_kind(part.tokens, "period")]
            lead = [token.kind for token in part.before[:2]]
            sign = (
                0
                if lead[:1] in (["to"], ["from"])
                else next((SIGNS[k] for k in lead if k in ("rise", "fall")), 0)
            )
            numbers = [
                t
                for t in of_kind(part.tokens, "number", "period")
                if t is part.number or not t.quantity or t.quantity.is_soft
            ]
            facts += [Fact(self, part, token, said, periods, sign) for token in numbers]
        return facts

    @cached_property
    def _unspaced(self) -> str:
        return "".join(self.text.split())

    def holds(self, sentence: str) -> bool:
        """To the letter."""
        said = "".join(sentence.split()).rstrip(".。")
        return bool(said) and said in self._unspaced

    def may_state(self, claim: Claim) -> bool:
        """Whether it is worth reading closely for a figure, or for a date."""
        return may_hold_a_quantity(self.text) if claim.quantity else bool(periods_in(self.text))

    def quoted(self) -> str:
        said = " ".join(self.item["text"][self.start : self.end].split())
        return f"“{said if len(said) <= 240 else said[:240] + '…'}”"


def lines_of(item: Evidence) -> list[Line]:
    plain, lines = blanked(item["text"]), list[Line]()
    for unit in units_of(item["text"], plain):
        text = plain[unit.start : unit.end]
        above = [
            item["locator"] * (not re.fullmatch(r"lines? [\d-]+", item["locator"])),
            *(plain[slice(*span)] for span in (*unit.headings, *unit.leads, *unit.header)),
        ]
        if lines and re.match(
            r"(?i)\W*(it|its|they|their|this|these|he|she|his|her)\b|\W*[其该它这此他她]", text
        ):
            above += [lines[-1].text, lines[-1].above]
        lines.append(Line(item, unit.start, unit.end, text, " ".join(above)))
    return lines


def _leading_to(parts: list[Part], n: int) -> list[Part]:
    """ "48 hours before, the fee is 5%": a clause with no such figure of its own belongs to the next."""
    units = [part.number.quantity.unit if part.number and part.number.quantity else None for part in parts]
    units = ["time" if is_time(unit or "") else unit for unit in units]
    return [
        parts[k]
        for k in takewhile(
            lambda k: parts[k].run == parts[n].run and units[k] != units[n], reversed(range(n))
        )
    ]
