"""Look at a table's data: what kind each column is, and what it holds."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import PurePosixPath
from typing import Any

from agent.definitions.sources import Column, Kind, Source, fold, tidy
from agent.files import Folder, shapes, sql
from agent.files.sql import quoted
from agent.lang import units
from agent.lang.period_words import find_periods, is_name, period_named, without_periods
from agent.lang.periods import GRAINS, Calendar, FiscalYear, Grain, around, is_fixed
from agent.lang.words import folded, name_signals, signals

LISTED_VALUES = 2000
SAMPLE_ROWS = 1500
LONGEST_LULL = 14  # days at the end of a month
COLUMNS_AT_ONCE = 50  # more would pass the memory of one query
_ANY_YEAR = Calendar(date(2000, 1, 1), fiscal=FiscalYear(1))


@dataclass
class Surveyed:
    source: Source
    sample: dict[str, list[Any]]  # its first rows, by column


def survey(folder: Folder, table: shapes.Table, select: str = "") -> Surveyed:
    """With a `select`, the table only describes what that gives."""
    source = Source(
        table.name, table.source, table.locator, title_of(table), table.rows, [], [table.name], select
    )
    sample: dict[str, list[Any]] = {}
    for start in range(0, len(table.columns), COLUMNS_AT_ONCE):
        sample |= _add_columns(folder, source, table.columns[start : start + COLUMNS_AT_ONCE])
    _find_quiet_ends(folder, source)
    _find_dated_labels(folder, source)
    _find_entity(source, sample)
    _find_units(source)
    blank = [""] * len(sample[table.columns[0].name])
    return Surveyed(source, {c.name: list(blank) for c in source.columns if c.name not in sample} | sample)


def _add_columns(folder: Folder, source: Source, stored: list[shapes.Column]) -> dict[str, list[Any]]:
    """Returns their first rows."""
    names = ", ".join(quoted(column.name) for column in stored)
    counts = ", ".join(f"count({quoted(c.name)}), count(DISTINCT {quoted(c.name)})" for c in stored)
    texts = [column for column in stored if column.type == "text"]
    listing = " UNION ALL ".join(_listing(column, source.relation) for column in texts)
    if texts and source.columns:  # each mention of a wide table is slow to plan
        held = f"SELECT {', '.join(quoted(column.name) for column in texts)} FROM {source.relation}"
        listings = " UNION ALL ".join(_listing(column, '"these columns"') for column in texts)
        listing = f'WITH "these columns" AS MATERIALIZED ({held}) {listings}'
    (counted,), rows, listed = sql.select(
        folder.home,
        f"SELECT count(*), {counts} FROM {source.relation}",
        f"SELECT {names} FROM {source.relation} LIMIT {SAMPLE_ROWS}",
        listing or "SELECT 1 WHERE false",
    )
    source.rows = counted[0]
    sample = {column.name: [row[n] for row in rows] for n, column in enumerate(stored)}
    spellings = {name: (values or [], distinct) for name, values, distinct in listed}
    for column, filled, distinct in zip(stored, counted[1::2], counted[2::2], strict=True):
        if filled:
            own = Column(source.name, column.name, "text", column.type, column.unit, distinct, filled)
            own.values, own.distinct = spellings.get(column.name, ([], distinct))
            own.untidy = own.distinct < distinct or any(
                isinstance(cell, str) and cell != " ".join(cell.split()) for cell in sample[column.name]
            )
            source.columns.append(
                _described(own, column, sample[column.name], source.rows, column is stored[0])
            )
    return sample


def title_of(table: shapes.Table) -> str:
    sheet = re.sub(r"^sheet\b ?(Sheet\d*)?", "", table.locator) if table.locator.startswith("sheet") else ""
    names = [table.name if table.parts else PurePosixPath(table.source).stem, sheet, table.title]
    return " / ".join(filter(None, names))


def _listing(column: shapes.Column, relation: str) -> str:
    """A column's commonest labels, and how many it has. One that is mostly unique is not tidied: it takes too long."""
    name, about = quoted(column.name), f"'{column.name.replace(chr(39), chr(39) * 2)}'"
    if column.distinct > 50_000:
        return f"SELECT {about}, NULL::VARCHAR[], count(DISTINCT {name}) FROM {relation}"
    spellings = f"SELECT {name} AS v, count(*) AS n FROM {relation} WHERE {name} IS NOT NULL GROUP BY 1"
    commonest = f"first({tidy('v')} ORDER BY n DESC, v = lower(v), v = upper(v), v)"
    labels = f"SELECT {commonest} AS v, sum(n) AS n FROM ({spellings}) GROUP BY {fold('v')}"
    return f"SELECT {about}, (list(v ORDER BY n DESC, v))[1:{LISTED_VALUES}], count(*) FROM ({labels})"


def _described(column: Column, stored: shapes.Column, cells: list[Any], rows: int, is_first: bool) -> Column:
    column.unit_column = stored.currency_column
    if stored.type in ("date", "timestamp"):
        column.days, column.step_days = [str(stored.low)[:10], str(stored.high)[:10]], stored.step_days
        # Where rows are few and far between, some days without one are no sign that the data has ended.
        days = (date.fromisoformat(column.days[1]) - date.fromisoformat(column.days[0])).days
        if 20 < column.distinct < days / 1.5:
            column.step_days = max(column.step_days, min(24, 6 * days // column.filled))
    elif isinstance(stored.low, int | float) and isinstance(stored.high, int | float):
        column.low, column.high = stored.low, stored.high
    column.kind = _kind(column, rows, is_first)
    if column.kind != "number" and column.type in ("integer", "boolean"):
        column.values = list(dict.fromkeys(str(cell).lower() for cell in cells if cell is not None))
    return column


def _kind(column: Column, rows: int, is_first: bool) -> Kind:
    if column.days:
        return "date"
    if column.type == "boolean" or (column.type == "text" and all(map(_is_yes_or_no, column.values or [""]))):
        return "flag"
    is_named_id = name_signals("identifier", column.name) and not column.unit
    if column.type == "text":
        coded = all(re.fullmatch(r"[\w./#-]*\d[\w./#-]*", value, re.ASCII) for value in column.values[:50])
        is_worded = bool(column.values) and all(
            re.fullmatch(r"[^\d]+ [^\d]+", value) for value in column.values[:50]
        )
        return "id" if (is_named_id and not is_worded) or (coded and column.distinct > 12) else "text"
    is_serial = (
        30 < rows == column.distinct
        and (column.low > 999 or is_first)
        and column.high - column.low < 1.2 * rows
    )
    if column.type == "integer" and (is_named_id or is_serial):
        return "id"
    if column.type == "integer" and name_signals("status", column.name) and 2 < column.distinct <= 12 < rows:
        return "text"  # a status that a system exports as a number
    is_switch = column.type == "integer" and (column.low, column.high) == (0, 1) and rows > 12
    return "flag" if is_switch and not name_signals("quantity", column.name) else "number"


def is_coded(column: Column) -> bool:
    """Its values are short forms, such as ASH or L2, and not names."""
    return column.is_label and all(
        re.fullmatch(r"[A-Z\d][A-Z\d_./-]{0,9}", value) for value in column.values[:50]
    )


def _is_yes_or_no(value: str) -> bool:
    return is_yes(value) or _is_all("no", value)


def is_yes(value: str) -> bool:
    return _is_all("yes", value)


def _is_all(kind: str, value: str) -> bool:
    found = signals(kind, value)
    return bool(found and found[0] == value.strip())


def year_in(title: str) -> str:
    """The one year that a title names, which a bare month under it belongs to. The sheet's comes before the file's."""
    for part in title.replace("_", " ").split(" / ")[::-1]:
        years = {m.name for m in find_periods(part) if re.fullmatch(r"(FY)?\d{4}(/\d\d)?", m.name)}
        if len(years) == 1:
            return years.pop()
    return ""


def fixed_period(label: str, year: str = "") -> str:
    """The period that a header or a cell is, in the given year if it has none."""
    name = period_named(re.sub(r"^(\d{4})\.?(0[1-9]|1[0-2])$", r"\1-\2", label.replace("_", " ").strip()))
    if name and year and not is_fixed(name):
        name = period_named(f"{name} {year}")
    return name if is_fixed(name) and not re.search(r"[,|]|\.\.", name) else ""


def grain_of(names: list[str]) -> Grain | None:
    grains = {_ANY_YEAR.resolve(name).grain if name else None for name in names}
    return grains.pop() if len(grains) == 1 else None


def _find_quiet_ends(folder: Folder, source: Source) -> None:
    """Where earlier months, or this one a year before, had their last row as early, the last month is not cut short."""
    for column in [c for c in source.columns if c.days and c.distinct > 20][:3]:
        last = date.fromisoformat(column.days[1])
        if not column.step_days <= (short := (around(last, "month").last - last).days) <= LONGEST_LULL:
            continue
        day = f"{quoted(column.name)}::DATE"
        months = f"SELECT month(max({day})), last_day(max({day})) - max({day}) FROM {source.relation}"
        (rows,) = sql.select(
            folder.home, f"{months} WHERE {day} < DATE '{last:%Y-%m}-01' GROUP BY last_day({day})"
        )
        as_early = [month for month, days in rows if days >= short]
        if last.month in as_early or len(as_early) > 2:
            column.step_days = short + 1


def _find_dated_labels(folder: Folder, source: Source) -> None:
    """Columns of months, quarters or years become dates."""
    few = [c for c in source.columns if c.kind != "date" and c.type != "number" and c.distinct <= 400]
    named = {
        unit: [c for c in few if name_signals(unit, c.name) and len(c.plain.split()) <= 2]
        for unit in ("year", "month", "quarter")
    }
    years = [c for c in named["year"] if c.type == "text" or 1900 <= c.low <= c.high <= 2200]
    coded = [c for c in named["month"] if 190001 <= c.low <= c.high <= 220012]
    texts = [
        c
        for c in few
        if c.kind != "flag"
        and c.type == "text"
        and c.values
        and (not without_periods(c.values[0]).strip(" 0123456789.") or is_name(c.values[0]))
    ]
    texts = [c for c in texts if not c.values[0].isdigit() or c in named["month"]]
    pairs = [[year, part] for year in years[:1] for part in (*named["month"], *named["quarter"])]
    for columns in (*pairs, *([column] for column in dict.fromkeys([*texts, *coded, *years]))):
        if any(column.kind == "date" for column in columns):
            continue
        label = label_sql([quoted(column.name) for column in columns])
        (rows,) = sql.select(folder.home, f"SELECT DISTINCT {label} FROM {source.relation} LIMIT 1000")
        periods = {text: _period_of(text, columns, source) for (text,) in rows if text}
        if grain := grain_of(list(periods.values())):
            dated = columns[-1]
            dated.kind, dated.parts, dated.periods, dated.grain = (
                "date",
                [c.name for c in columns],
                periods,
                grain,
            )
    if (
        name_signals("budget", source.title)
        and not source.of_kind("date")
        and (year := year_in(source.title))
    ):
        source.columns.append(Column(source.name, "year", "date", periods={"": year}, grain="year"))
    source.columns.sort(key=lambda column: GRAINS.index(column.grain))


def label_sql(columns: list[str]) -> str:
    return " || '|' || ".join(f"{column}::VARCHAR" for column in columns) or "''"


def _period_of(label: str, columns: list[Column], source: Source) -> str:
    year, _, part = label.rpartition("|")
    if not year:
        return fixed_period(label, year_in(source.title))
    if part.isdigit():
        part = f"Q{part}" if name_signals("quarter", columns[-1].name) else f"{part}月"
    return fixed_period(part, fixed_period(year))


def _find_entity(source: Source, sample: dict[str, list[Any]]) -> None:
    """The first id that repeats on few rows, and on those has one date or follows itself."""
    for column in source.of_kind("id")[:2]:
        if not source.rows / 15 < column.distinct < column.filled:
            continue
        rows = defaultdict(list)
        for position, cell in enumerate(sample[column.name]):
            rows[cell].append(position)
        repeated = [positions for cell, positions in rows.items() if cell is not None and len(positions) > 1]
        shared = [
            name
            for name, cells in sample.items()
            if all(len({folded(str(cells[n])) for n in positions}) == 1 for positions in repeated)
        ]
        dates = source.of_kind("date")
        adjacent = all(positions[-1] - positions[0] < len(positions) for positions in repeated)
        if repeated and (dates[0].name in shared if dates else adjacent):
            source.entity, source.shared = column.name, shared if len(repeated) > 10 else [column.name]
            return


def _find_units(source: Source) -> None:
    """A quantity belongs to a column of units that stands beside it."""
    numbers = source.of_kind("number")
    for position, column in enumerate(source.columns):
        if column.kind == "text" and name_signals("unit", column.name) and 1 < column.distinct <= 12:
            if column.plain.split()[0] not in ("unit", "units", "uom", "UOM") and not any(
                map(units.unit_named, column.values)
            ):
                continue  # a business unit
            for other in source.columns[max(position - 1, 0) : position + 2]:
                if other in numbers and not other.unit and not name_signals("price", other.name):
                    other.unit_column = column.name


def currencies_of(column: Column) -> list[str]:
    """The codes that a column's values are, if all of them are currencies."""
    codes = [
        units.unit_named(value) or (value.upper() if re.fullmatch("[A-Za-z]{3}", value) else "")
        for value in (column.values if column.kind in ("text", "id") and column.distinct <= 40 else [])
    ]
    if not (codes and all(codes)):
        return []
    from agent.files.tables.units import currency_code  # its package is slow to load

    return codes if 2 * sum(bool(currency_code(code)) for code in codes) > len(codes) else []
