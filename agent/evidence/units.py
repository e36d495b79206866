"""Scales, currencies and measures, and which of them can stand for each other."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


def _table(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling.replace("_", " "): name for name, all_ in spellings.items() for spelling in all_.split()}


SCALES = {
    spelling: float(size)
    for spelling, size in _table(
        {
            "1e3": "thousand thousands k 千",
            "1e4": "万",
            "1e5": "lakh 十万",
            "1e6": "million millions mn mln m 百万",
            "1e7": "crore 千万",
            "1e8": "亿",
            "1e9": "billion billions bn b 十亿",
            "1e10": "百亿",
            "1e11": "千亿",
            "1e12": "trillion trillions tn 万亿",
        }
    ).items()
}
CURRENCIES = _table(
    {
        "$": "$ us$ a$ c$ s$ hk$ nz$ usd aud cad sgd hkd dollar dollars 美元 美金 港元 港币 澳元",
        "€": "€ eur euro euros 欧元",
        "£": "£ gbp 英镑",
        "¥": "¥ ￥ cny rmb jpy yuan yen 元 块 块钱 人民币 日元",
        "₹": "₹ inr rupees",
    }
)
MEASURES = _table(
    {
        "%": "% ％ percent per_cent pct",
        "pp": "percentage_point percentage_points pp ppt 个百分点 百分点",
        "bp": "basis_point basis_points bp bps 个基点",
        "times": "times x × fold 倍",
        "cent": "cent cents 美分",
        "second": "seconds sec secs 秒 秒钟",
        "minute": "minute minutes min mins 分钟",
        "hour": "hour hours h hr hrs 小时 个小时",
        "day": "day days business_days working_days calendar_days 天 日 个工作日",
        "week": "week weeks 周 个星期 星期",
        "month": "month months 个月",
        "year": "year years yr yrs 年 岁 周岁",
        "mm": "mm millimetres millimeters 毫米",
        "cm": "cm centimetres centimeters 厘米",
        "m": "m metre metres meter meters 米",
        "km": "km kilometre kilometres kilometer kilometers 公里 千米",
        "mile": "mile miles mi 英里",
        "foot": "ft foot feet 英尺",
        "km/h": "km/h kph kmh 公里/小时 公里每小时 千米/小时",
        "mph": "mph",
        "g": "g gram grams 克",
        "kg": "kg kgs kilogram kilograms kilos 公斤 千克",
        "tonne": "tonne tonnes ton tons 吨",
        "lb": "lb lbs 磅",
        "°C": "°c ℃ degrees_celsius 摄氏度",
        "°F": "°f ℉ degrees_fahrenheit 华氏度",
    }
)
_KINDS: dict[str, dict[str, float]] = {
    "time": {"second": 1 / 60, "minute": 1, "hour": 60, "day": 1440, "week": 10080},
    "calendar": {"month": 1, "year": 12},
    "length": {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000},
    "weight": {"g": 0.001, "kg": 1, "tonne": 1000},
    "points": {"pp": 1, "bp": 0.01},
    "dollars": {"$": 1, "cent": 0.01},
}
SIZES = {name: (kind, size) for kind, sizes in _KINDS.items() for name, size in sizes.items()}
MONEY = frozenset(CURRENCIES.values())
RELATIVE = frozenset({"%", "pp", "bp", "times"})
UNITS = CURRENCIES | MEASURES
PER_ITEM = re.compile(r"\bper (?!cent)|\beps\b|price|每股|单价", re.I)  # a table's scale is not for these


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for these spellings, longest first, that does not stop inside a Latin word."""
    return f"(?:{'|'.join(map(re.escape, sorted(spellings, key=len, reverse=True)))})(?:(?<![a-z])|(?![a-z]))"


class Unit(NamedTuple):
    name: str = ""
    scale: float = 1.0
    counted: bool = False  # it counts things, so it is no sum of money


_STATED_SCALE = re.compile(
    r"(?<![a-z\d])(?<!\d )(thousands?|millions?|billions?|mn|bn)\b|(['’$£€(]\s?000)s?\b|\b(000)s\b"
    r"|(?:[$£€¥]|usd|eur|gbp|rmb|cny)[\s'’]?([kmb])\b|\b(k)(?:\)|$)"
    r"|(?<![\d一-鿿])(?:人民币)?(万亿|百万|千万|[千万亿])(?:[美欧港日]?元|[人件台吨股辆户个]|\)|）|$)|([百千]?[万亿千])[美欧港]?元"
)
_STATED_UNIT = re.compile(rf"(?<![a-z]){any_of(CURRENCIES)}|%|％|\bpct\b|\bpercent|百分比|°[cf]|℃")
_BRACKETED = re.compile(
    rf"(?:[(（\[]|\bin |, )({any_of(MEASURES)})(?:[)）\]]|$)|(?:^| )(mm|cm|km|kg|kmh|min|minutes|hours|days)$"
)
_THINGS = (
    "deliveries|parcels|packages|shipments|orders|units|items|pieces|pallets|boxes|tickets|trips|rides|flights"
    "|calls|emails|messages|visits|views|clicks|sessions|downloads|signups|logins|complaints|incidents|accidents"
    "|defects|errors|votes|goals|people|customers|clients|users|visitors|members|subscribers|passengers|guests"
    "|patients|students|employees|workers|staff|residents|population|attendance"
)
_COUNT = re.compile(
    rf"(?:[a-z-]+ ){{0,2}}(?:{_THINGS}|(?:head)?count|qty|quantity)(?: (?:[a-z]+ed|sold|made|sent))?"
    r"|(?:(?:number|no\.?|count) of|num) [a-z ]+|[一-鿿]{0,6}(?:[人个次家件单笔台辆户票]数|数量|[单销]量|人次)"
)
ABOUT_MONEY = re.compile(
    r"\b(?:revenue|income|sales|turnover|cost|expense|spend|price|value|amount|fee|pay|paid|profit|margin|budget"
    r"|due|owed|billed|invoiced|per|from|to|on)s?\b|[额价费款]|收入|成本|利润",
    re.I,
)


@lru_cache(maxsize=4096)
def stated_unit(label: str) -> Unit:
    """The unit that a header or caption states: "USD thousands", "Revenue ($m)", "金额（万元）", "rain_mm"."""
    label = label.lower().replace("_", " ")
    scale = 1.0
    if found := _STATED_SCALE.search(label):
        scale = SCALES.get(found[found.lastindex or 0], 1e3)
    if (found := _STATED_UNIT.search(label)) and (found[0] not in ("元", "块") or _is_yuan(label)):
        return Unit(UNITS.get(found[0], "%"), scale)
    found = _BRACKETED.search(label)
    return Unit(MEASURES[found[1] or found[2]] if found and scale == 1 else "", scale)


@lru_cache(maxsize=4096)
def counts_things(label: str) -> bool:
    """Whether a label plainly names a number of things: "late_deliveries", "Ticket count", 订单数."""
    label = " ".join(re.split(r"[\s_:：]+|(?<=[a-z])(?=[A-Z])", label)).strip().lower()
    return bool(_COUNT.fullmatch(label)) and not ABOUT_MONEY.search(label)


def _is_yuan(label: str) -> bool:
    return bool(re.search(r"(?:^|[(（:：/ 千万亿])元", label))


def factor(source: str, wanted: str) -> float | None:
    """What turns an amount in one unit into the other, or None when they measure different things."""
    if source == wanted or not source or not wanted:
        return 1.0
    if source in SIZES and wanted in SIZES and SIZES[source][0] == SIZES[wanted][0]:
        return SIZES[source][1] / SIZES[wanted][1]
    return None
