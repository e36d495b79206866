"""What one cell says, before its column decides between the readings."""

import math
import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from agent.files.tables.dates import date_readings
from agent.files.tables.durations import spell, worded
from agent.files.tables.units import CURRENCY, MEASURE, TRAILING_CURRENCY, currency_code

Raw = str | int | float  # an empty cell is ""
Kind = Literal["blank", "missing", "year", "number", "date", "word"]


@dataclass(frozen=True)
class Hints:
    """What is known from outside a column. Its own cells always outrank it."""

    date_order: str = ""  # "dmy", "mdy" or "ymd"
    decimal: str = ""  # "." or ","
    unit: str = ""
    continental: bool = False  # separated by semicolons, so that 1.234 may well be a thousand


class Amount(NamedTuple):
    with_point: int | float | None  # its value if the decimal mark is a point
    with_comma: int | float | None
    unit: str = ""


_MISSING = (
    r"- -- --- – — —— ― − － / ? . .. ... … * n/a na n.a. n.a nan nat null none nil nm n/m n.m. tbd tbc \n"
)
MISSING = frozenset([*_MISSING.split(), "无", "暂无", "不适用"])
_NOISE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\xad\ud800-\udfff]|_x000D_")
_SPREAD = re.compile(r"(?:[\u4e00-\u9fff] ){1,5}[\u4e00-\u9fff][:：]?")  # 合 计, spaced out to fill its cell
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–￥’％", "--¥'%")
_SCALES = {"k": 3, "K": 3, "thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9}
_SCALES |= {"千": 3, "万": 4, "萬": 4, "百万": 6, "亿": 8, "億": 8}
_MONEY_SCALES = {"m": 6, "M": 6, "B": 9}
_NOTE_MARK = (
    r"[*†‡]+|\[[^\]]{1,8}\]|⁽[⁰¹²³⁴⁵⁶⁷⁸⁹]+⁾|[ᵃᵇᶜᵈᵉᵖʳ]"
    r"|(?<!^10)(?<!^2)(?<![a-z])[¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]?⁾?"  # 10³ is a power, and cm³ a unit
)
_AMOUNT = re.compile(
    rf"(?P<open>[-+( ]*(?P<currency>{CURRENCY})?[-+( ]*)(?P<digits>\d(?:[\d.,' ]*\d)?|[.,]\d+)"
    r"(?P<even>[.,]--?)?"  # 12,- is a round sum, not a negative one
    rf"(?:[eE](?P<exponent>[-+]?\d{{1,2}}))? ?(?P<scale>{'|'.join([*_SCALES, *_MONEY_SCALES])})??"
    rf"(?P<close>[ )]*(?P<unit>{CURRENCY}|{MEASURE}|{TRAILING_CURRENCY})?[ )]*-?)(?:{_NOTE_MARK})?",
    re.ASCII,
)
_SPACED = re.compile(r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?")
_POINTED = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d+)?")
_SWAP_MARKS = str.maketrans(".,", ",.")
_SIMPLE = re.compile(r"-?(?:0|[1-9]\d{0,14})(\.(?:\d\d?|\d{4,}))?", re.ASCII)
_DASHED = re.compile(rf"(?:{CURRENCY})? ?[-–—]+ ?%?|#[A-Z/0]+[!?]?")


def clean(value: object) -> Raw:
    if type(value) is float and -1e18 < value < 1e18:  # most of a workbook's cells
        return int(value) if value.is_integer() else value
    if isinstance(value, str):
        if value[:1] == "'" and len(value) > 5 and value[1:].isdigit():
            return value[1:]  # the mark that keeps a spreadsheet from taking a code for a number
        if value.isascii() and value.isprintable() and "  " not in value and "_x0" not in value:
            return value.strip()
        text = unicodedata.normalize("NFC", " ".join(_NOISE.sub("", value).split()))
        return text.replace(" ", "") if _SPREAD.fullmatch(text) else text
    if type(value) is date:
        return value.isoformat()
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return value
    if isinstance(value, float | Decimal):
        if not math.isfinite(value):
            return "" if math.isnan(value) else str(value)
        return int(value) if value == int(value) and abs(int(value)) < 10**18 else float(value)
    if isinstance(value, timedelta):
        return spell(value)
    if isinstance(value, datetime):
        return value.date().isoformat() if value.timetz() == time() else value.isoformat(" ")
    return value.isoformat() if isinstance(value, date | time) else str(value)


def spelled(cell: Raw) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


@lru_cache(maxsize=65536)
def is_missing(cell: Raw) -> bool:
    return (
        isinstance(cell, str)
        and len(cell) < 14
        and (cell.lower() in MISSING or bool(_DASHED.fullmatch(cell)))
    )


@lru_cache(maxsize=65536, typed=True)  # the columns of a wide table share their spellings
def amount(cell: Raw) -> Amount | None:
    if not isinstance(cell, str):
        return Amount(cell, cell)
    if simple := _SIMPLE.fullmatch(cell):
        return Amount(float(cell), None) if simple[1] else Amount(int(cell), int(cell))
    found = _AMOUNT.fullmatch(cell.translate(_NARROW)) if len(cell) <= 48 else None
    if not found:
        return None
    marks, scale, unit = found["open"] + found["close"], found["scale"] or "", found["unit"] or ""
    if len(unit) == 3 and unit.isupper() and not currency_code(unit):
        return None
    if found["currency"] and unit == "m" and not scale:
        scale, unit = "m", ""
    if marks.count("(") != marks.count(")") or marks.count("-") > 1:
        return None
    if scale in _MONEY_SCALES and not (found["currency"] or re.fullmatch(CURRENCY, unit)):
        return None
    digits = found["digits"] + (f"{found['even'][0]}00" if found["even"] else "")
    if _SPACED.fullmatch(digits):
        digits = digits.replace(" ", "").replace("'", "")
    power = int(found["exponent"] or 0) + (_SCALES.get(scale) or _MONEY_SCALES.get(scale, 0))
    sign = -1 if "-" in marks or "(" in marks else 1
    point, comma = _value(digits, sign, power), _value(digits.translate(_SWAP_MARKS), sign, power)
    return None if point is None and comma is None else Amount(point, comma, found["currency"] or unit)


def _value(digits: str, sign: int, power: int) -> int | float | None:
    if not _POINTED.fullmatch(digits):
        return None
    value = sign * Decimal(digits.replace(",", "")).scaleb(power)
    return int(value) if value == int(value) and abs(value) < 1e18 else float(value)


@lru_cache(maxsize=65536)
def kind(cell: Raw) -> Kind:
    if cell == "":
        return "blank"
    if is_missing(cell):
        return "missing"
    if re.fullmatch(r"(?:19|20)\d\d", str(cell)):
        return "year"
    if amount(cell) or worded(str(cell)):
        return "number"
    return "date" if date_readings(str(cell)) else "word"
