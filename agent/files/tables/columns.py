"""The type of a column, decided by all of its cells, and the value of each spelling in it."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from agent.files.shapes import Caveat, Column, ColumnType, caveat_of
from agent.files.tables import durations
from agent.files.tables.cells import Amount, Hints, Raw, amount, is_missing, kind, spelled
from agent.files.tables.dates import date_readings
from agent.files.tables.units import currency_codes, is_money
from agent.lang.messages import listing, msg

if TYPE_CHECKING:
    from agent.evidence.ledger import Cell

LISTED_VALUES = 200
_CODE = re.compile(r"(?!00$)0\d+|\d{16,}|\+\d{9,}")
CODE_NAME = re.compile(
    r"(?<![a-z])(?:id|code|zip|postcode|phone|tel|mobile|sku|ip|version|ref|no)\.?$|[编代号]码|[编单账学工]号|电话|版本",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"-?\d+(\.0)?")
_DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(?<!to[ _-])(?:date(?:time)?|timestamp|datum)(?![a-z])|^day$|[ _]dt$|_(?:at|on)$)"
    r"|(?<!To)(?<=[a-z])Date|日期|时间$"
)
_MONTH_NAME = re.compile(r"(?i)month|period|date|monat|月份|年月|期间|日期|时间")
_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d")
_SIDED = re.compile(r"[\d., ]+[.,]\d\d ?(?:(?i:dr|cr)\.?|[SH借贷])")
# What two spellings of one label may differ by.
_SLIGHT = re.compile(r"[\u0300-\u036f'’]|[.。]$|(?<!\d)[ .,]|(?<=[^\W\d])-(?=[^\W\d])")
Counts = Mapping[Raw, int]


@dataclass
class Reading:
    type: ColumnType
    values: dict[Raw, Cell]  # by spelling; one that is absent is empty
    unit: str = ""
    strays: set[Raw] = field(default_factory=set)  # words in a column of numbers or dates
    figures: dict[Raw, Cell] = field(default_factory=dict)  # where a cell on its own says more than `values`
    currencies: dict[Raw, Cell] = field(default_factory=dict)  # by spelling, where there are several
    caveat: Caveat | None = None
    ambiguous: bool = False
    shown: Hints = field(default_factory=Hints)  # the conventions that its cells prove

    def asides(self) -> dict[str, dict[Raw, Cell]]:
        """What the values leave out goes to further columns, whose names end in these words."""
        words: dict[Raw, Cell] = {cell: spelled(cell) for cell in self.strays}
        return {ending: cells for ending, cells in (("note", words), ("currency", self.currencies)) if cells}


def _as_text(cause: str, fix: str = "") -> Reading:
    said = msg("{cause}, so the column is kept as text", cause=cause)
    return Reading("text", {}, caveat=caveat_of(msg(". ").join(filter(None, [said, fix]))))


def read_columns(columns: Sequence[tuple[str, Counts]], hints: Hints) -> list[Reading]:
    """A column that is ambiguous alone follows its neighbours, if they agree."""
    readings = [read_column(name, counts, hints) for name, counts in columns]
    orders = {reading.shown.date_order for reading in readings} - {""}
    marks = {reading.shown.decimal for reading in readings} - {""}
    shared = replace(
        hints,
        date_order=orders.pop() if len(orders) == 1 else hints.date_order,
        decimal=marks.pop() if len(marks) == 1 else hints.decimal,
    )
    return [
        read_column(name, counts, shared) if reading.ambiguous and shared != hints else reading
        for (name, counts), reading in zip(columns, readings, strict=True)
    ]


def read_column(name: str, counts: Counts, hints: Hints) -> Reading:
    filled, missing = dict(counts), [cell for cell in _texts(counts) if not cell or is_missing(cell)]
    for cell in missing:
        del filled[cell]
    sample = list(islice(filled, 0, None, len(filled) // 100 + 1))
    kinds = Counter(map(kind, sample))
    reading = None
    if filled and all(str(cell).lower() in ("true", "false") for cell in filled):
        reading = Reading("boolean", {cell: str(cell).lower() == "true" for cell in filled})
    elif kinds["date"] > kinds["number"] + kinds["year"]:
        reading = _dates(filled, hints)
    elif any(":" in cell or durations.worded(cell) for cell in sample if isinstance(cell, str)):
        reading = _durations(name, filled)
    if (
        not reading
        and (kinds["number"] or kinds["year"])
        and kinds["date"] <= kinds["number"] + kinds["year"]
    ):
        reading = _numbered_days(name, filled) or _numbers(name, filled, hints)
    reading = reading or _sided(filled) or Reading("text", {}, caveat=_near_twins(filled))
    errors = (cell for cell in missing if cell[:1] == "#")
    if reading.type != "text" and not reading.caveat and (error := next(errors, "")):
        reading.caveat = caveat_of(msg("errors such as {error} count as empty", error=error))
    if reading.type == "text":
        reading.values = {cell: spelled(cell) for cell in counts if cell != ""}
    return reading


def _texts(cells: Iterable[Raw]) -> list[str]:
    return [cell for cell in cells if isinstance(cell, str)]


def _durations(name: str, filled: Counts) -> Reading | None:
    texts = _texts(filled)
    lengths = durations.lengths(name, texts)
    if not lengths or not _mostly(lengths, filled):
        if not (first := durations.unclear(name, texts)):
            return None
        return _as_text(
            msg('"{first}" may be hours or minutes', first=first),
            msg('Add "(h:mm)" or "(mm:ss)" to its heading'),
        )
    unit = max((unit for _, unit in lengths.values()), key=durations.SECONDS.__getitem__)
    values: dict[Raw, Cell] = {
        cell: seconds / durations.SECONDS[unit] for cell, (seconds, _) in lengths.items()
    }
    values |= {zero: 0.0 for zero in filled if zero in (0, "0")}
    return Reading("number", values, unit, filled.keys() - values.keys())


def _sided(filled: Counts) -> Reading | None:
    """A credit is negative in a ledger and positive on a bank statement, so no sign is assumed."""
    sample = [str(cell) for cell in islice(filled, 20)]
    if not sample or not all(map(_SIDED.fullmatch, sample)):
        return None
    return _as_text(msg('"{sample}" has a debit or credit mark in place of a sign', sample=sample[0]))


def _mostly(good: Iterable[Raw], filled: Counts) -> bool:
    count, total = sum(filled[cell] for cell in good), sum(filled.values())
    return count >= 0.8 * total or (count >= 2 and total - count == 1)


def _numbers(name: str, filled: Counts, hints: Hints) -> Reading | None:
    """A cell that is stored as a number proves nothing of marks or units, so only the texts are parsed."""
    texts = _texts(filled)
    stored = {cell: cell for cell in filled if not isinstance(cell, str)}
    long = [str(cell) for cell in stored if cell > 1e14 and isinstance(cell, int)]
    if any(map(_CODE.fullmatch, texts + long)):
        return None
    if CODE_NAME.search(name) and not all(map(_WHOLE.fullmatch, map(str, filled))):
        return None
    if _MONTH_NAME.search(name) and all(_MONTH.fullmatch(str(cell)) for cell in filled):
        return None  # as numbers, 2025.1 and 2025.10 would be one month
    amounts = {cell: found for cell in texts if (found := amount(cell))}
    points = sum(found.with_comma is None for found in amounts.values())
    commas = sum(found.with_point is None for found in amounts.values())
    proven = "" if not points + commas else "," if commas > points else "."
    units = {found.unit for found in amounts.values()} - {""}
    open_cell = (
        None if proven else next((c for c, a in amounts.items() if a.with_point != a.with_comma), None)
    )
    if open_cell is not None and not hints.decimal and _in_doubt(amounts[open_cell], str(open_cell), hints):
        text = _as_text(
            msg('"{open_cell}" may have a decimal mark or a thousands mark', open_cell=open_cell),
            msg('Write "Decimal mark: comma" or "Decimal mark: point" in notes.md'),
        )
        return replace(text, ambiguous=True)
    comma = (proven or hints.decimal) == ","
    numbers: dict[Raw, int | float] = {
        cell: value
        for cell, found in amounts.items()
        if (value := found.with_comma if comma else found.with_point) is not None
    }
    numbers.update(stored.items())
    strays: set[Raw] = {cell for cell in texts if cell not in numbers}
    plain: dict[Raw, Cell] = dict(numbers)
    for cell in (cell for cell, found in amounts.items() if found.unit == "%"):
        plain.pop(cell, None)
    if strays and (
        not _mostly(numbers, filled) or any(re.fullmatch(r"[A-Z]+-?\d+|\d+-?[A-Z]", str(s)) for s in strays)
    ):
        if 2 * len(numbers) < len(filled):
            return None
        example = str(min(strays, key=str))[:60]
        return replace(_as_text(msg('"{example}" is not a number', example=example)), figures=plain)
    if len(filled) <= 12 and any(filled[s] > 2 and re.search(r"\d", str(s)) for s in strays):
        return None  # classes such as 0, 1, 2, 3+
    codes = currency_codes(units - {"%"})
    distinct = sorted({code or unit.rstrip("s") for unit, code in codes.items()})
    if len(distinct) > 1 and not all(codes.values()):
        return _as_text(msg("it mixes {units}", units=msg(" and ").join(sorted(units))))
    floats = [float(value or 0) for value in numbers.values()]
    whole = all(map(float.is_integer, floats)) and max(map(abs, floats), default=0) < 1e18
    values: dict[Raw, Cell] = dict(zip(numbers, map(int, numbers.values()) if whole else floats, strict=True))
    reading = Reading("integer" if whole else "number", values, min(units, default=""), strays)
    reading.ambiguous, reading.shown = open_cell is not None, Hints(decimal=proven)
    if len(distinct) > 1:
        reading.unit, reading.figures = "", {cell: cell for cell in values}
        reading.currencies = {cell: codes.get(amounts[cell].unit) for cell in amounts if cell in values}
        reading.caveat = caveat_of(
            msg(
                'it mixes {distinct}, which cannot be added or ranked together. "{name} currency" has each row\'s',
                distinct=listing(distinct),
                name=name,
            )
        )
    elif "%" in units and any(plain.values()) and "%" not in name:
        reading.unit = min(units - {"%"}, default="")
        reading.figures = {cell: cell for cell in values.keys() - plain.keys()}
        reading.caveat = caveat_of(msg("some rows are percentages and some are not"))
    return reading


def _in_doubt(found: Amount, spelling: str, hints: Hints) -> bool:
    """Prices have two decimals, so three after a point make a sum of money doubtful too."""
    return hints.continental or ("." in spelling and is_money(found.unit) and found.unit != "$")


def _numbered_days(name: str, filled: Counts) -> Reading | None:
    """20250131, or a spreadsheet's day number, under a heading that says it is a date."""
    if not _DATE_NAME.search(name):
        return None
    texts = {cell: str(cell) for cell in filled}
    if all(re.fullmatch(r"(19|20)\d{6}", text) for text in texts.values()):
        days = {cell: date_readings(f"{t[:4]}-{t[4:6]}-{t[6:]}").get("") for cell, t in texts.items()}
        return _moments({cell: day for cell, day in days.items() if day}) if all(days.values()) else None
    if all(re.fullmatch(r"[2-5]\d{4}(\.\d+)?", text) for text in texts.values()):
        epoch = datetime(1899, 12, 30)
        reading = _moments({c: epoch + timedelta(seconds=round(float(t) * 86400)) for c, t in texts.items()})
        reading.caveat = caveat_of(
            msg("its numbers are read as spreadsheet day numbers (45658 is 2025-01-01)"), written=True
        )
        return reading
    return None


def _dates(filled: Counts, hints: Hints) -> Reading | None:
    readings = {cell: found for cell in filled if (found := date_readings(str(cell)))}
    if not _mostly(readings, filled):
        return None
    unordered = {cell: found for cell, found in readings.items() if "" not in found}
    orders = [order for order in ("dmy", "mdy", "ymd") if all(order in found for found in unordered.values())]
    if not orders:
        return _as_text(msg("it mixes day-first and month-first dates"))
    if len(orders) > 1 and "ymd" in orders and hints.date_order != "ymd" and not _year_may_lead(unordered):
        orders.remove("ymd")
    order = hints.date_order if hints.date_order in orders else orders[0]
    doubtful = next((c for c, found in unordered.items() if len({found[o] for o in orders}) > 1), None)
    if doubtful is not None and order != hints.date_order:
        days = sorted({str(unordered[doubtful][o].date()) for o in orders})
        text = _as_text(
            msg(
                '"{doubtful}" is ambiguous ({days})',
                doubtful=doubtful,
                days=msg(" or ", context="columns").join(days),
            ),
            msg('Write "Date order: day first" or "Date order: month first" in notes.md'),
        )
        return replace(text, ambiguous=True)
    reading = _moments({cell: found.get("") or found[order] for cell, found in readings.items()})
    reading.strays = filled.keys() - readings.keys()
    reading.ambiguous, reading.shown = (
        doubtful is not None,
        Hints(date_order=order if len(orders) == 1 else ""),
    )
    return reading


def _year_may_lead(readings: Mapping[Raw, dict[str, datetime]]) -> bool:
    """In 25/01/03, 25/01/04 the year is likelier to be the field that changes least."""
    days = [found["ymd"] for found in readings.values()]
    return len({day.year for day in days}) < len({day.day for day in days})


def _moments(moments: dict[Raw, datetime]) -> Reading:
    offsets = {moment.utcoffset() for moment in moments.values()} - {None}
    if not offsets and all(moment.time() == time() for moment in moments.values()):
        return Reading("date", {cell: moment.date().isoformat() for cell, moment in moments.items()})
    if len(offsets) > 1:
        moments = {cell: m.astimezone(UTC) if m.tzinfo else m for cell, m in moments.items()}
    values: dict[Raw, Cell] = {cell: m.replace(tzinfo=None).isoformat(" ") for cell, m in moments.items()}
    zone = next((m.tzname() or "" for m in moments.values() if m.tzinfo), "")
    moved = caveat_of(msg("its times have several offsets, so they are given in UTC"))
    return Reading("timestamp", values, zone, caveat=moved if len(offsets) > 1 else None)


def _near_twins(filled: Counts) -> Caveat | None:
    """Labels such as "Paid" and "Paid." split a group in two. A `pivot` merges those that differ only in case."""
    seen: dict[str, str] = {}
    twins = []
    for label in map(str, filled) if len(filled) <= LISTED_VALUES else ():
        key = _SLIGHT.sub("", unicodedata.normalize("NFKD", label)).casefold()
        if key and (first := seen.setdefault(key, label)) != label:
            twins.append((first.lower() == label.lower(), first, label))
    if not twins:
        return None
    only_case, first, label = min(twins, key=lambda twin: twin[0])
    return caveat_of(
        msg(
            '"{first}" and "{label}" are spelled differently, so they count as different values',
            first=first,
            label=label,
        ),
        written=only_case,
    )


def describe(column: Column, counts: Mapping[Cell, int]) -> Column:
    """The column with what a planner needs to know of its values."""
    present = [value for value in counts if value is not None]
    column = replace(column, distinct=len(present))
    if column.type == "text":
        present.sort(key=counts.__getitem__, reverse=True)
        return replace(column, values=[str(value)[:200] for value in present[:LISTED_VALUES]])
    if column.type == "boolean" or not present:
        return column
    days = {str(value)[:10] for value in present} if column.type in ("date", "timestamp") else ()
    return replace(column, low=min(present), high=max(present), step_days=usual_gap(days))


def usual_gap(days: Collection[str]) -> int:
    gaps = sorted((b - a).days for a, b in pairwise(sorted(map(date.fromisoformat, days))))
    return gaps[(len(gaps) * 9 - 1) // 10] if gaps else 0
