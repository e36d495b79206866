"""What a cell holds, and whether a figure says the same."""

import re
from functools import lru_cache
from typing import NamedTuple

from agent.evidence.ledger import Cell
from agent.evidence.mentions import mentions_of
from agent.evidence.quantities import Mention
from agent.evidence.units import MONEY, RELATIVE, Unit, factor

PLAIN = re.compile(
    r"([$€£¥]?)\s*(\(?)\s*([-−–+]?)\s*[$€£¥]?\s*(\d[\d,]{0,24}(?:\.\d+)?)\s*(%?)\s*\)?\s*(%?)[*†]*"
)


class Value(NamedTuple):
    number: float  # as printed
    unit: Unit
    time: bool = False


class Content(NamedTuple):
    values: tuple[Value, ...] = ()
    single: bool = False  # it is one quantity and nothing else


EMPTY = Content()


def content_of(cell: Cell) -> Content:
    if cell is None or isinstance(cell, bool):
        return EMPTY
    if isinstance(cell, str):
        return _parsed(cell.strip())
    return Content((Value(cell, Unit()),), True) if cell == cell else EMPTY


@lru_cache(maxsize=65536)
def _parsed(text: str) -> Content:
    if plain := PLAIN.fullmatch(text):
        currency, bracket, sign, digits, *percent = plain.groups()
        number = float(digits.replace(",", "")) * (-1 if bracket or sign not in "+" else 1)
        return Content((Value(number, Unit("%" if any(percent) else currency)),), True)
    if not re.search(r"\d", text):
        return EMPTY
    mentions = [
        mention for mention in mentions_of(text) if mention.kind in ("number", "time") or mention.value
    ]
    values = tuple(Value(m.value, Unit(m.unit, m.scale), m.kind == "time") for m in mentions)
    rest = len(text) - sum(mention.end - mention.start for mention in mentions)
    return Content(values, len(values) == 1 and rest <= 5 and mentions[0].start <= 1)


def amounts(value: Value, mention: Mention, *, percent: bool = False) -> list[float]:
    """A source value in the figure's own unit: each thing that the figure may rightly say.

    53,031 in thousands may be "$53.0 million" or, as printed, a bare "53,031"; never "$53,031".
    `percent` says that a bare value may be a percentage or a fraction.
    """
    number, (unit, scale, _) = value.number, value.unit
    if is_count_as_money(value, mention):
        return []
    if value.time or mention.kind == "time":
        if not value.time and mention.kind == "time":
            return []
        if mention.kind == "time":
            return [number, number % 1440]
        return (
            [number / {"minute": 1, "hour": 60}[mention.unit]] if mention.unit in ("minute", "hour") else []
        )
    if mention.unit in ("%", "pp", "bp"):
        if unit not in ("%", "pp", "bp") and (unit or not percent):
            return []
        size = (100 if mention.unit == "bp" else 1) / (100 if unit == "bp" else 1)
        return [number * size, *([number * 100 * size] if not unit and abs(number) <= 10 else [])]
    if unit in RELATIVE and mention.unit != unit:
        return [] if mention.unit or mention.scale != 1 else [number]
    if mention.unit == "m" and unit != "m" and abs(number * scale) >= 1e5:
        return [number * scale / 1e6]  # "5.2m" is millions unless the source is in metres
    conversion = factor(unit, mention.unit)
    if conversion is None:
        return []
    as_printed = scale != 1 and mention.scale == 1 and mention.unit not in MONEY
    return [number * scale * conversion, *([number] if as_printed else [])]


def is_count_as_money(value: Value, mention: Mention) -> bool:
    return value.unit.counted and mention.unit in MONEY


def says(mention: Mention, actual: float) -> bool:
    return abs(mention.value - actual) < 1e-4 if mention.kind == "time" else mention.admits(actual)


def shown(value: Value, *, exact: bool = False) -> str:
    """A value for a person to read, with its unit. An `exact` one is a source's own, and is not rounded."""
    number, (unit, scale, _) = value.number, value.unit
    if value.time:
        return f"{int(number // 60):02}:{int(number % 60):02}"
    places = 4 if exact and round(number, 4) == number else 2
    digits = (
        f"{number:,.{places}f}".rstrip("0").rstrip(".") if abs(number) >= 1 else f"{number:.{places + 1}g}"
    )
    digits += SCALE_WORDS.get(scale, f" × {scale:,.0f}")
    if unit in MONEY:
        return f"-{unit}{digits[1:]}" if number < 0 else unit + digits
    return digits + (unit if unit in ("", "%", "°C", "°F") else f" {unit}")


SCALE_WORDS = {1: "", 1e3: " thousand", 1e4: "万", 1e6: " million", 1e8: "亿", 1e9: " billion"}
