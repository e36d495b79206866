"""An amount as a text states it, with its unit and its exactness, and whether a value bears it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Literal

from agent.evidence import vocabulary
from agent.lang import numerals, units
from agent.lang.numbers import NumberMention, find_numbers, may_hold_a_number

Agreement = Literal["equal", "near", "other"]  # near: it may be only rounded in another way
CLOCK = "clock"  # a time of day, in minutes
PERCENTS = ("%", "pp", "points")
_SAME_SYMBOL = {"$": ("USD", "AUD", "CAD", "NZD", "SGD", "HKD", "TWD", "MXN"), "¥": ("CNY", "JPY")}
_FRACTION = re.compile(
    rf"\b(?:{numerals.FRACTION.pattern})(?! (?:of|through) the (?:way|year)| (?:year|hour|day)| of (?:20\d\d|FY))"
    rf"|(?P<whole>百|{numerals.CHINESE.pattern})分之(?P<part>[\d.]+|{numerals.CHINESE.pattern})|一半|过半",
    re.I,
)
_GLUED = re.compile(r"m²|(?:RMB|USD|EUR|GBP|CNY)(?=\d)")  # units that would hide a number, or pass for one
_MULTIPLE = re.compile(rf"(?<![a-z-])(?:{'|'.join(vocabulary.MULTIPLES)})(?![a-z-])")
_IN_WORDS = re.compile("half|third|quarter|[fxnh]th|doubl|twice|tr[ie][pb]l|quadr|halv|分之|半|翻")
_CLOCK = re.compile(
    r"(?<![\d:.,])(?P<late>下午|晚上|傍晚)?(?:上午|早上)?(?P<hour>[0-3]?\d)"
    r"(?::(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)|点(?:(?P<past>[0-5]?\d)分?)?|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap])\.?m\b)?",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int
    end: int
    value: float
    step: float  # the worth of its last digit
    unit: str = ""
    hedge: str = ""  # about, nearly, over or under
    reach: tuple[int, int] = (0, 0)  # with its hedge and counter
    counter: str = ""  # 件, 人次
    is_scaled: bool = False
    is_signed: bool = False
    is_loose: bool = False  # a fraction or a multiple in words
    is_soft: bool = False  # as often no figure as one: "two reasons", "a 7-day trial"

    @property
    def is_money(self) -> bool:
        return self.unit in units.CURRENCIES or self.unit in _SAME_SYMBOL

    @property
    def is_percent(self) -> bool:
        return self.unit in ("%", "pp")

    def factor_from(self, unit: str) -> float | None:
        """What turns an amount in a source's unit into this one's. None where they differ in kind."""
        if not unit or not self.unit or is_one_unit(unit, self.unit) or {unit, self.unit} <= set(PERCENTS):
            return 1
        if {unit, self.unit} == {"months", "years"}:
            return 12 if unit == "years" else 1 / 12
        is_measure = units.unit_named(unit) and units.unit_named(self.unit) and not self.is_money
        return units.factor(unit, self.unit) if is_measure else None

    def agreement(self, actual: float) -> Agreement:
        said, half = self.value, self.step / 2 * (1 + 1e-6) + 1e-9
        size, zeros = abs(said), self._round_step()
        off = (actual - said) * (-1 if said < 0 else 1)
        rough = 0.1 * size if self.is_loose else max(min(zeros / 2, 0.1 * size), self.step)
        low, high = {
            "about": (-rough, rough),
            "nearly": (-max(min(zeros, 0.1 * size), half, rough), rough / 5 if self.is_loose else half),
            "over": (0, max(zeros, 0.3 * size)),
            "under": (-max(zeros, 0.3 * size), 0),
            "": (-rough, rough) if self.is_loose else (-half, half),
        }[self.hedge]
        if low <= off <= high or (zeros >= 1000 and size >= 100 * zeros and abs(off) <= zeros / 2):
            return "equal"
        if self.hedge in ("over", "under"):
            return "near" if (off > 0) == (self.hedge == "over") or abs(off) <= half else "other"
        if self.hedge or self.is_loose:
            return "near" if abs(off) <= 2 * rough else "other"
        is_cut_off = abs(off) < self.step and not float(actual / self.step).is_integer()
        return "near" if is_cut_off or abs(off) <= min(zeros / 2, 0.05 * size) else "other"

    def _round_step(self) -> float:
        """100 for 1,600."""
        digits = str(round(abs(self.value) / self.step))
        return self.step * 10.0 ** (len(digits) - len(digits.rstrip("0") or "0"))


def is_one_unit(one: str, other: str) -> bool:
    return one == other or one in _SAME_SYMBOL.get(other, ()) or other in _SAME_SYMBOL.get(one, ())


@cache
def _kinds(name: str, ending: str = "") -> re.Pattern[str]:
    table: dict[str, str] = getattr(vocabulary, name)
    groups = "|".join(f"(?P<k{n}>{words})" for n, words in enumerate(table.values()))
    return re.compile(rf"(?<![a-z])(?:{groups}) ?$" if ending else rf"[ -]?(?:{groups})", re.I)


def _kind(name: str, match: re.Match[str] | None) -> str:
    return list(getattr(vocabulary, name))[int(match.lastgroup[1:])] if match and match.lastgroup else ""


def _currency(said: str, code: str) -> str:
    """A bare "$" or "¥" is any currency that is written so."""
    bare = said.lower().removesuffix("s")
    return {"$": "$", "dollar": "$", "¥": "¥", "￥": "¥"}.get(bare, code)


@lru_cache(maxsize=5_000)
def unit_in(text: str) -> str:
    """The unit that a heading or a caption names."""
    if re.search(r"\bpp\b|百分点", text):
        return "pp"
    if re.search(r"%|\bpct\b|per ?cent", text, re.I):
        return "%"
    found = [
        unit
        for unit in units.find_units(text)
        if unit.end - unit.start > 1
        or not text[unit.start].isalpha()
        or text[unit.start] == "元"
        or len(text) < 3
    ]
    if found:
        return _currency(text[found[0].start : found[0].end], found[0].unit)
    if text.strip() == "p":  # a probability, where pence would be in brackets
        return ""
    return _kind("UNITS", _kinds("UNITS").fullmatch(text.strip(" ()（）")))


def may_hold_a_quantity(text: str) -> bool:
    return may_hold_a_number(text) or bool(_IN_WORDS.search(text.lower()))


def quantities_in(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    for quantity in (*_clock_times(text), *_in_words(text), *_numbers(text)):
        if all(quantity.end <= other.start or other.end <= quantity.start for other in found):
            found.append(quantity)
    found.sort(key=lambda quantity: quantity.start)
    for n in reversed(range(len(found) - 1)):
        one, other = found[n : n + 2]
        between = text[one.end : other.start].strip()
        if (one.unit, other.unit) == ("hours", "minutes") and not between:
            found[n : n + 2] = [replace(other, start=one.start, value=60 * one.value + other.value)]
        elif between in ("-", "–", "to", "and", "至", "到", "~") and one.unit in ("", other.unit):
            found[n] = _sharing(one, other, text)
    return [_hedged(quantity, text) for quantity in found]


def _sharing(one: Quantity, other: Quantity, text: str) -> Quantity:
    """ "10–15%" and "$3 to $5 million" give the unit and the scale once."""
    scale = units.scale_of(f"$ {text[other.start : other.end].lstrip('$£€¥0123456789.,')}")
    if one.is_scaled or not other.is_scaled or not 0.05 < abs(one.value * scale / (other.value or 1)) < 20:
        scale = 1
    return replace(
        one,
        unit=other.unit,
        value=one.value * scale,
        step=one.step * scale,
        is_scaled=one.is_scaled or scale > 1,
    )


def _clock_times(text: str) -> Iterator[Quantity]:
    for match in _CLOCK.finditer(text) if re.search(r"\d(?::\d|点| ?[apAP]\.?[mM])", text) else ():
        hour, half = int(match["hour"]), (match["half"] or "").lower()
        hour = hour % 12 + 12 * (half != "a") if half or match["late"] else hour
        yield Quantity(*match.span(), hour % 24 * 60 + int(match["minute"] or match["past"] or 0), 1, CLOCK)


def _in_words(text: str) -> Iterator[Quantity]:
    if not _IN_WORDS.search(text.lower()):
        return
    for match in _MULTIPLE.finditer(text):
        is_a_name = match[0] in ("double", "triple") and not re.match(
            r" (the|that|its|wh|las|\W?\d)", text[match.end() :]
        )
        if not is_a_name:
            yield Quantity(*match.span(), vocabulary.MULTIPLES[match[0]], 0.1, "times", is_loose=True)
    for match in _FRACTION.finditer(text):
        if match["whole"] == "百":
            yield _number(text, find_numbers(match["part"])[0], match.span(), "%")
            continue
        if match["whole"]:
            share = find_numbers(match["part"])[0].value / (numerals.chinese_number(match["whole"]) or 1)
        else:
            share = (
                numerals.SMALL.get((match[1] or "").lower(), 1) / numerals.PARTS[(match[2] or "half").lower()]
            )
        before, after = text[: match.start()].lower(), text[match.end() :]
        is_time = match[0].lower() == "half" or (match[2] or "").lower() == "quarter"
        is_share = after.startswith((" of", " the", " its", " our")) or re.search(
            r"(by|nearly|almost|about|over|under|than|up|down) $", before
        )
        is_ordinal = before.endswith(("first ", "second ", "the ")) or (
            "a second " in before and not is_share
        )
        if not is_ordinal and (is_share or not is_time):
            yield Quantity(*match.span(), 100 * share, 1, "%", "over" * (match[0] == "过半"), is_loose=True)


def _number(text: str, number: NumberMention, span: tuple[int, int], unit: str) -> Quantity:
    """Its step is what its own digits show, times its scale word."""
    digits = re.search(r"\d[\d,]*(?:\.(\d+))?", text[slice(*span)])
    if digits:
        shown = float(digits[0].replace(",", ""))
        scale, places = round(abs(number.value) / shown) if shown else 1, len(digits[1] or "")
    else:
        scale = units.scale_of(f"$ {re.split('[ 一二三四五六七八九十两]', text[slice(*span)])[-1]}")
        places = len(f"{number.value / scale:g}".partition(".")[2])
    return Quantity(*span, number.value, 10.0**-places * scale, unit, is_scaled=scale > 1)


def _numbers(text: str) -> Iterator[Quantity]:
    for number in find_numbers(_GLUED.sub(lambda found: " " * len(found[0]), text)):
        start, end = number.start, number.end
        said = text[start:end]
        if (
            len(said) > (60 if number.spelt else 24)
            or re.match(r"\.\d", text[end : end + 2])
            or re.match(r"0\d+$", said)
            or re.match(r"(?:19|20)\d\d['’]s", text[start : end + 2])
        ):
            continue
        if "/" in text and f"{said}/{said}" in text[max(0, start - len(said) - 1) : end + len(said) + 1]:
            continue  # "50/50" is a name for an even split
        quantity = _with_unit(_number(text, number, (start, end), ""), text)
        after = text[quantity.end : quantity.end + 24]
        if not quantity.unit and (counter := re.match(rf" ?[多余]?({vocabulary.COUNTERS})", after)):
            quantity = replace(quantity, counter=counter[1], reach=(start, quantity.end + counter.end()))
        is_plain = not (quantity.is_money or quantity.is_percent or quantity.is_scaled or "," in said)
        before = text[max(0, start - 12) : start]
        if re.match(vocabulary.NUMBERING, text[end : end + 20], re.I) or (
            is_plain
            and (
                (re.search(vocabulary.NUMBERED, before, re.I) and not quantity.unit)
                or re.match(r"[A-Za-z]{2}", after)
            )
        ):
            continue
        if number.spelt and number.value < 20 and not quantity.is_percent and quantity.unit != "times":
            if said.lower() in ("one", "一", "zero", "零") or not (
                said.isascii() or quantity.unit or quantity.counter
            ):
                continue
            quantity = replace(quantity, is_soft=True)
        elif number.spelt and not (said.isascii() or quantity.unit or quantity.counter or len(said) > 2):
            continue
        is_adjective = bool(re.match(r"-[a-z]", text[end : end + 2])) and quantity.unit not in (
            "points",
            "times",
        )
        is_version = (
            is_plain and "." in said and re.search(r"[a-z] [A-Z][a-z]+ $", text[:start]) and not quantity.unit
        )
        yield replace(quantity, is_soft=True) if is_adjective or is_version else quantity


def _with_unit(quantity: Quantity, text: str) -> Quantity:
    start, end, value, unit = quantity.start, quantity.end, quantity.value, ""
    before = text[max(0, start - 5) : start]
    if re.search(r"[^\sa-z\d(,，、] ?-?$", before):
        for found in units.find_units(before):
            if (
                found.unit in units.CURRENCIES
                and before[found.end :] in ("", " ", "-")
                and before[found.start] != "元"
            ):
                unit = _currency(before[found.start : found.end], found.unit)
                value *= -1 if before.endswith("-") and value > 0 else 1
                start -= len(before) - found.start
    after = text[end : end + 24]
    if not unit and (match := _kinds("UNITS").match(after)):
        unit, end = _kind("UNITS", match), end + match.end()
    elif (lead := re.match(r"[ -]?[多余]?(?=[^\W\d]|[€£$])", after)) and (
        found_after := units.unit_opening(after[lead.end() :][:19])
    ):
        length, code = found_after.end, found_after.unit
        if not unit or code in units.CURRENCIES:
            unit = _currency(after[lead.end() :][:length], code)
            end += lead.end() + length
    sign = re.search(r"(?:(?<![\w%)])[-−–+]|零下|负)$", text[max(0, start - 3) : start])
    if sign and not re.search(r"\d\W? ?[-–]$", text[:start]):
        start, value = start - len(sign[0]), value if sign[0] == "+" else -abs(value)
    scale = {"bp": 0.01, "tenths": 10, "cents": 0.01, "pence": 0.01}.get(unit, 1)
    return replace(
        quantity,
        start=start,
        end=end,
        value=value * scale,
        step=1 if unit == "tenths" else quantity.step * scale,
        unit={"bp": "pp", "tenths": "%", "cents": "$", "pence": "GBP"}.get(unit, unit),
        is_loose=unit == "tenths",
        is_signed=value < 0 or text[start] == "+",
    )


def _hedged(quantity: Quantity, text: str) -> Quantity:
    start, end = quantity.start, max(quantity.end, quantity.reach[1])
    offset = max(0, start - 24)
    before = _kinds("HEDGES", "$").search(text[offset:start])
    behind = _kinds("HEDGES_BEHIND").match(text, end)
    inside = "over" * bool(re.search(r"\d[万千亿]?[多余]", text[start:end]))
    hedge = _kind("HEDGES", before) or _kind("HEDGES_BEHIND", behind) or inside or quantity.hedge
    reach = (offset + before.start() if before else start, behind.end() if behind else end)
    return replace(quantity, hedge=hedge, reach=reach)
