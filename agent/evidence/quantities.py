"""A figure as it is written: its value, and the sign, scale, unit and hedge around it."""

import re
from dataclasses import dataclass
from typing import Literal, cast

from agent.evidence.periods import Period
from agent.evidence.units import CURRENCIES, MONEY, SCALES, UNITS, any_of

Kind = Literal["number", "period", "time", "name", "quote"]
Hedge = Literal["", "about", "over", "under", "nearly"]


@dataclass(slots=True, eq=False)
class Mention:
    kind: Kind
    start: int
    end: int
    value: float = 0.0  # as printed, before its scale; a time is in minutes
    step: float = 1.0  # the last place shown
    scale: float = 1.0
    unit: str = ""
    signed: bool = False
    hedge: Hedge = ""
    ordinal: bool = False
    soft: bool = False  # often a turn of phrase ("two reasons"), so it counts only if evidence bears on it
    periods: tuple[Period, ...] = ()  # its readings; a bare 2019 has one and is a number too
    pair: "Mention | None" = None  # the other half of 7-of-14 or 10–15%

    @property
    def amount(self) -> float:
        return self.value * self.scale

    def admits(self, actual: float) -> bool:
        """Whether a value rounds to this one, at the precision and with the hedge that it is written with."""
        step = self.step * self.scale
        gap = actual - self.amount
        if abs(gap) <= step * 0.500001:
            return True
        if not self.hedge or not self.value:
            return False
        size = abs(self.amount)
        while step < size and abs(size / step / 10 - round(size / step / 10)) < 1e-9:
            step *= 10
        if self.hedge == "about":
            return abs(gap) <= min(step / 2, size / 10)
        reach = min(step * (2 if self.soft else 1), size / (8 if self.hedge == "nearly" else 2))
        return 0 < (gap if self.hedge == "over" else -gap) < reach


SUFFIX = re.compile(
    rf"(?:(?P<more>[多余])?\s{{0,3}}-?(?!千[克米瓦])(?P<scale>{any_of(SCALES)}))?(?P<odd>[多余])?"
    rf"(?:\s{{0,3}}-?(?P<unit>{any_of(UNITS)}))?",
    re.I,
)
PREFIX = re.compile(
    r"(?P<sign>(?<![\w%)）-])[-−–+－]|(?<=[一-鿿])[-−+－]|minus |negative |负|零下)?"
    rf"(?:(?<![a-z])(?P<currency>{any_of([c for c in CURRENCIES if not c.isalpha() or len(c) == 3])})\s{{0,2}}(?P<inner>[-−(])?)?$",
    re.I,
)
HEDGE = re.compile(
    r"(?:(?P<about>\b(?:about|around|roughly|approximately|approx\.|some|circa|close to)|[~≈约]|约[为有占是]|大概|将?近乎)"
    r"|(?P<nearly>\b(?:nearly|almost|just under)|(?<![最附])近)"
    r"|(?P<over>\b(?:over|(?:more|longer|greater|older) than|above|exceed(?:ed|s|ing)?|at least|topped|upwards of)|超过了?|[超逾>]|突破了?|至少|高于)"
    r"|(?P<under>\b(?:under|(?:less|fewer|shorter|younger) than|below|at most)|不[到足]|低于|少于|<))\s*$",
    re.I,
)
MINUTES = re.compile(r"\s?(?:and\s|零)?(\d{1,2})\s?(?:minutes?\b|mins?\b|m\b|分钟?)")


def dressed(mention: Mention, text: str) -> Mention:
    """Adds the sign, currency, scale, unit and hedge written around a number."""
    before = text[max(0, mention.start - 3) : mention.start].strip()
    if before and (prefix := PREFIX.search(text, max(0, mention.start - 12), mention.start)) and prefix[0]:
        mention.start = prefix.start()
        mention.unit = CURRENCIES.get((prefix["currency"] or "").lower(), "")
        sign = prefix["sign"] or prefix["inner"]
        mention.signed = bool(sign)
        mention.value *= -1 if sign and sign != "+" else 1
        mention.end += sign == "(" and text[mention.end : mention.end + 1] == ")"
    suffix = SUFFIX.match(text, mention.end)
    if suffix and suffix[0]:
        scale, unit = suffix["scale"] or "", UNITS.get((suffix["unit"] or "").lower(), "")
        unit = "" if suffix["unit"] in ("FT", "G", "H", "MI", "PP") else unit
        if not scale and not unit and not suffix["odd"]:
            return hedged(mention, text)
        if scale == "m" and not mention.unit and not unit:
            unit = "m"
        elif scale.lower() != "b" or suffix[0][0] != " " or mention.unit:
            mention.scale = SCALES.get(scale.lower(), 1)
        else:
            return mention
        if not mention.unit or unit in MONEY or not unit:
            mention.end, mention.unit = suffix.end(), mention.unit or unit
        elif scale:
            mention.end = suffix.end("scale")
        mention.hedge = "over" if suffix["more"] or suffix["odd"] else ""
    if mention.unit == "hour" and (minutes := MINUTES.match(text, mention.end)):
        mention.value, mention.unit, mention.end = (
            mention.value * 60 + int(minutes[1]),
            "minute",
            minutes.end(),
        )
    return hedged(mention, text)


def hedged(mention: Mention, text: str) -> Mention:
    if hedge := HEDGE.search(text, max(0, mention.start - 16), mention.start):
        mention.hedge = cast(Hedge, hedge.lastgroup)
    elif text.startswith(("左右", "上下"), mention.end):
        mention.hedge = "about"
    elif text.startswith(("以上", "+ "), mention.end):
        mention.hedge = "over"
    return mention
