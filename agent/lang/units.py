"""Currencies and units of measure: which one a text names, and how an amount is written in it."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from agent.lang.messages import tr
from agent.lang.numbers import SCALES, Number, written
from agent.language import Language


@dataclass(frozen=True)
class Currency:
    symbol: str
    chinese: str
    words: str
    dollars: float  # roughly. It only shows which way round a stated rate is; nothing is converted by it


CURRENCIES = {
    "USD": Currency("$", "美元", r"US\$|\$|(?:US )?dollars?|美金", 1),
    "EUR": Currency("€", "欧元", "€|euros?", 1.1),
    "GBP": Currency("£", "英镑", "£|pounds?(?: sterling)?|sterling|quid", 1.3),
    "CNY": Currency("¥", "元", "RMB|yuan|人民币元?|[¥￥]|块钱|(?<=\\d)块", 0.14),
    "JPY": Currency("JP¥", "日元", "yen|円", 0.007),
    "HKD": Currency("HK$", "港元", "Hong Kong dollars?|港币", 0.128),
    "TWD": Currency("NT$", "新台币", "台币", 0.031),
    "AUD": Currency("A$", "澳元", "Australian dollars?", 0.66),
    "CAD": Currency("C$", "加元", "Canadian dollars?", 0.73),
    "NZD": Currency("NZ$", "新西兰元", "New Zealand dollars?", 0.6),
    "SGD": Currency("S$", "新加坡元", "Singapore dollars?", 0.75),
    "CHF": Currency("CHF ", "瑞士法郎", "(?:Swiss )?francs?", 1.15),
    "INR": Currency("₹", "卢比", "rupees?", 0.012),
    "KRW": Currency("₩", "韩元", "Korean won", 0.0007),
    "SEK": Currency("SEK ", "瑞典克朗", "kronor", 0.095),
    "NOK": Currency("NOK ", "挪威克朗", "Norwegian kroner?", 0.093),
    "DKK": Currency("DKK ", "丹麦克朗", "Danish kroner?", 0.147),
    "PLN": Currency("PLN ", "兹罗提", "zlotys?|zł", 0.25),
    "BRL": Currency("R$", "雷亚尔", "reais", 0.18),
    "MXN": Currency("MX$", "墨西哥比索", "Mexican pesos?", 0.054),
    "ZAR": Currency("ZAR ", "兰特", "rand", 0.055),
}
# A unit's name, its Chinese name, its other spellings, what it measures, and its size.
_MEASURES: dict[str, tuple[str, str, str, float]] = {
    "seconds": ("秒", "secs?|second", "time", 1),
    "minutes": ("分钟", "mins?|minute", "time", 60),
    "hours": ("小时", "hrs?|hour|h|个?钟头|个小时", "time", 3600),
    "days": ("天", "day", "time", 86400),
    "weeks": ("周", "week|星期", "time", 604800),
    "g": ("克", "grams?", "mass", 0.001),
    "kg": ("千克", "kgs|kilos?|kilograms?|公斤", "mass", 1),
    "jin": ("斤", "市斤", "mass", 0.5),
    "lb": ("磅", "lbs", "mass", 0.45359237),
    "tonnes": ("吨", "t|tonne|tons?", "mass", 1000),
    "km": ("公里", "kms|kilomet(?:re|er)s?|千米", "length", 1000),
    "miles": ("英里", "mi|mile", "length", 1609.344),
    "ml": ("毫升", "millilit(?:re|er)s?", "volume", 0.001),
    "litres": ("升", "l|ltrs?|lit(?:re|er)s?", "volume", 1),
    "kilolitres": ("千升", "kl|kilolit(?:re|er)s?", "volume", 1000),
    "hectolitres": ("百升", "hl|hectolit(?:re|er)s?", "volume", 100),
}


@dataclass(frozen=True)
class UnitMention:
    start: int
    end: int
    unit: str  # a currency's code, or a unit's name


@cache
def _any_unit() -> re.Pattern[str]:
    spellings = {
        code: f"{code}|{re.escape(c.symbol.strip())}|{c.chinese}|{c.words}" for code, c in CURRENCIES.items()
    }
    spellings |= {name: f"{name}|{chinese}|{others}" for name, (chinese, others, _, _) in _MEASURES.items()}
    groups = "|".join(f"(?P<{name}>{words})" for name, words in spellings.items())
    return re.compile(
        rf"(?:(?<![A-Za-z'’])|(?![A-Za-z]))(?:{groups})(?:(?![A-Za-z])|(?<![A-Za-z]))", re.IGNORECASE
    )


def find_units(text: str) -> list[UnitMention]:
    return [UnitMention(*match.span(), match.lastgroup or "") for match in _any_unit().finditer(text)]


def unit_opening(text: str) -> UnitMention | None:
    match = _any_unit().match(text)
    return UnitMention(*match.span(), match.lastgroup or "") if match else None


def unit_named(text: str) -> str:
    """The unit that a whole text is, or the empty string."""
    match = _any_unit().fullmatch(text.strip())
    return (match.lastgroup or "") if match else ""


def currency_in(text: str) -> str:
    return next((found.unit for found in find_units(text) if found.unit in CURRENCIES), "")


@lru_cache(maxsize=5_000)
def scale_of(unit: str) -> int:
    """1,000 for "£000" and "USD thousands"; 10,000 for "万元"."""
    if re.search(r"(?<![\d,.])000s?\b", unit):
        return 1000
    is_money = currency_in(unit)
    bare = _any_unit().sub(" ", unit) if is_money else unit
    words = re.findall(r"[a-z]+|[百千]?万|[千亿](?![克米])", bare.lower())
    scaled = (word.removesuffix("s") for word in words if len(word) > 1 or is_money or not word.isascii())
    return next((SCALES[word] for word in scaled if word in SCALES), 1)


def factor(source: str, target: str) -> float | None:
    """What an amount in one unit is multiplied by to give the other, where that is a constant."""
    one, other = (_MEASURES.get(unit_named(unit)) for unit in (source, target))
    if one and other:
        return one[3] / other[3] if one[2] == other[2] else None
    if one or other or len({currency_in(source), currency_in(target)} - {""}) > 1:
        return None
    return scale_of(source) / scale_of(target)


def is_time(unit: str) -> bool:
    return unit_named(unit) != "" and factor(unit, "hours") is not None


def with_unit(value: Number, unit: str, language: Language) -> str:
    """An amount as a person writes it: "£3,278.10", "12.5%", "31分钟"."""
    if unit == "%":
        return f"{written(value, 1 if abs(value) >= 10 or not value else 2)}%"
    sign, size, name = "-" * (value < 0), written(abs(value)), unit_named(unit)
    if currency := CURRENCIES.get(name):
        return sign + tr(
            language, "{currency}{size}", currency={"en": currency.symbol, "zh": currency.chinese}, size=size
        )
    if name:
        english = name.removesuffix("s") if size == "1" else name
        return sign + tr(language, "{size} {unit}", size=size, unit={"en": english, "zh": _MEASURES[name][0]})
    if not unit or (not unit.isascii() and not currency_in(unit[0])):
        return f"{sign}{size}{unit}"
    if scale_of(unit) == 1000 and (code := currency_in(unit)) in CURRENCIES and language == "en":
        return f"{sign}{CURRENCIES[code].symbol}{size}k"
    return f"{sign}{size} ({unit})" if scale_of(unit) > 1 else f"{sign}{size} {unit}"
