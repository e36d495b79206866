"""A table of evidence, sorted into its labels, its dates and its columns of figures."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from agent.evidence.claims import When
from agent.evidence.headings import Column, column_of, number_in, period_of
from agent.evidence.ledger import Cell, Evidence, Meaning, is_by_sql
from agent.evidence.quantities import Quantity
from agent.evidence.tables import days_of
from agent.evidence.tokens import Token, Words, periods_in
from agent.lang.periods import ALWAYS, Calendar, FiscalYear, Period, around, is_fixed
from agent.lang.words import name_words

FEW_ROWS = 300  # in no more, a word is looked for among the labels
BANDS = 100
_TOTAL = re.compile(r"(?i)\W*(?:(?:grand |sub-?)?totals?|all|overall|合计|总计|总体|全部)\W*")


def _band(amount: float) -> int:
    """Alike for amounts whose leading digits are alike."""
    return int(math.log10(abs(amount)) % 1 * BANDS) % BANDS if amount and math.isfinite(amount) else 0


class Grid:
    def __init__(self, item: Evidence) -> None:
        self.item, self.rows = item, item["rows"]
        self.is_result = "sql" in item or "wording" in item
        self.period = period_of(item.get("period"))
        self.meanings: list[Meaning] = item.get("meanings") or [{} for _ in item["columns"]]
        self.labels: dict[str, dict[str, list[int]]] = {}  # by axis, each label's rows
        self.dated: list[Period | None] = []  # each row's
        self.is_by_cohort = False  # its dates say when each group began, not when its figures are from
        self._figures: list[int] = []
        self.keys: list[int] = []  # columns of numbers that label the rows
        self._spelt: dict[int, Words] = {}
        for index in range(len(item["columns"])):
            self._sort(index)
        if item["tool"] == "profile":  # its rows are findings, which a text does not call by name
            self.labels = {}
        self.totals = set(item.get("total_rows", []))
        self.totals |= {n for n, row in enumerate(self.rows) if row and _TOTAL.fullmatch(str(row[0]))}
        for kept, others in item.get("left_out", {}).items():
            self.labels[self._axis(f"{kept}\0")] = {kept: list(range(len(self.rows)))} | {
                other: [] for other in others
            }
        sql = item["sql"] if is_by_sql(item) and "query" not in item else ""
        self.is_cut = "row_count" in item or bool(re.search(r"(?i)\b(limit|having|qualify)\b", sql))
        # A tool's facts are unlike each other, and have no sum.
        self.is_cut |= "wording" in item and not any("labels" in self.meanings[n] for n in self._figures)
        self.is_cut |= "rank" in item.get("query", {}) or "having" in item.get("query", {})

    def has(self, name: Token) -> bool:
        """Whether a name is one of its labels."""
        return not name.values.keys().isdisjoint(self.labels)

    def rules_out(self, name: Token) -> bool:
        """Whether a name is of a column that this result has too, with other labels."""
        own = {axis.partition("\0")[2].lower() for axis in self.labels}
        is_alike = any(axis.partition("\0")[2].lower() in own for axis in name.values)
        return (
            is_alike and self.is_result and not self.has(name) and name.text not in self.item.get("scope", [])
        )

    def _axis(self, name: str) -> str:
        return f"{id(self)}\0{name}"

    def _groups_by(self, index: int) -> bool:
        meaning = self.meanings[index]
        is_plain = bool(meaning.get("labels")) and not meaning.keys() & {"aggregate", "role"}
        return is_by_sql(self.item) and is_plain and any(m.get("aggregate") for m in self.meanings[index:])

    def _sort(self, index: int) -> None:
        name, meaning = self.item["columns"][index], self.meanings[index]
        cells = [row[index] for row in self.rows if row[index] not in (None, "")]
        numbers = [c for c in cells if not isinstance(c, bool) and (not isinstance(c, str) or number_in(c))]
        is_key = index < 2 and not meaning.get("aggregate") and all(isinstance(cell, int) for cell in cells)
        # A query's whole numbers that it groups by, or a first year that it groups by once it has found it.
        is_grouped = self._groups_by(index) and all(isinstance(cell, int) for cell in cells)
        is_grouped &= not index or len(set(cells)) < len(cells)  # else it only tells of a row that is named
        is_year = (is_grouped or meaning.get("aggregate") in ("min", "max")) and _are_years(name, cells)
        may_be_dates = is_year or not (meaning.get("aggregate") or (is_grouped and index))
        if not self.dated and may_be_dates and self._read_dates(index, cells, is_key or is_year):
            self.is_by_cohort = bool(meaning.get("aggregate"))
            return
        is_key |= is_grouped
        self.keys += [index] * is_grouped
        if len(numbers) * 2 > len(cells):
            self._figures += [index] * (not meaning.get("constant"))
            if not (is_grouped or (is_key and index == 0)) or meaning.get("constant"):
                return
        rows = defaultdict(list)
        for n, row in enumerate(self.rows):
            if row[index] not in (None, "") and not _TOTAL.fullmatch(str(row[index])):
                rows[
                    f"{name_words(name)[0]} {row[index]}" if is_key and name_words(name) else str(row[index])
                ].append(n)
        self.labels[self._axis(name)] = dict(rows)

    def _read_dates(self, index: int, cells: list[Cell], is_key: bool) -> bool:
        name = self.item["columns"][index]
        if not cells or (
            not isinstance(cells[0], str) and not (is_key and re.search(r"(?i)year|yr|年", name))
        ):
            return False
        names = {}
        for cell in dict.fromkeys(map(str, cells)):
            said = cell[:10] if re.match(r"\d{4}-\d\d-\d\d[T ]", cell) else cell
            found = () if re.fullmatch(r"\d{4}-\d\d(-\d\d)?", said) else periods_in(said)
            if found and found[0].end - found[0].start == len(said):
                names[cell] = found[0].name
            elif re.fullmatch(r"\d{4}-\d\d(-\d\d)?", said):
                names[cell] = said
            elif not _TOTAL.fullmatch(cell):
                return False
        calendar = Calendar(date.today(), self.period or ALWAYS, fiscal=FiscalYear(1))
        try:
            days = {cell: calendar.resolve(each) for cell, each in names.items()}
        except ValueError:
            return False
        if len(days) > 1 and all(day.grain == "day" and day.first.day == 1 for day in days.values()):
            months = {day.first.month for day in days.values()}
            grain = "year" if months == {1} else "quarter" if months <= {1, 4, 7, 10} else "month"
            days = {cell: around(day.first, grain) for cell, day in days.items()}
        self.dated = [days.get(str(row[index])) for row in self.rows] if days else []
        return bool(days)

    @cached_property
    def columns(self) -> list[Column]:
        return [column_of(self.item, index, self.meanings[index]) for index in self._figures]

    @cached_property
    def calendar(self) -> Calendar:
        known = [*filter(None, self.dated), *(c.period for c in self.columns if c.period)]
        known += [
            Calendar(date.today(), fiscal=FiscalYear(1)).resolve(c.dates)
            for c in self.columns
            if is_fixed(c.dates) and "|" not in c.dates and not c.period and "to date" not in c.dates
        ]
        known = known or [*filter(None, [self.period])]
        dates = Period(min(known).first, max(period.last for period in known)) if known else ALWAYS
        return Calendar(date.today(), dates, fiscal=FiscalYear(1))

    @cached_property
    def column_periods(self) -> dict[int, Period | None]:
        """By each column's index. None where it has none, or each row has its own."""
        is_by_row = len(set(self.dated) - {None}) > 1
        return {c.index: None if is_by_row and not c.dates else self._period_in(c) for c in self.columns}

    @cached_property
    def is_by_year_end(self) -> bool:
        """As accounts are, with one day of each year over its column."""
        days = set(filter(None, self.column_periods.values()))
        return len({day.first.year for day in days if day.grain == "day"}) == len(days) > 1

    def _period_in(self, column: Column) -> Period | None:
        is_named = column.dates and "to date" not in column.dates
        named = days_of(When(column.dates), self.calendar) if is_named else None
        if named and column.period:
            return named if named.within(column.period) == named else column.period
        return column.period or named

    @cached_property
    def _vocabulary(self) -> list[Words]:
        cells = dict.fromkeys(text for row in range(len(self.rows)) for text in self.row_words(row))
        return [self.about, *(column.words for column in self.columns), Words(*cells)]

    def may_know(self, word: str) -> bool:
        """False only if no heading, label or caption has it. A long table is not read through to see."""
        return len(self.rows) > FEW_ROWS or any(words.means(word) for words in self._vocabulary)

    @cached_property
    def about(self) -> Words:
        """The words that hold for all of it."""
        item = self.item
        names = [axis.rpartition("\0")[2] for axis in self.labels]
        named = [
            label
            for n, m in enumerate(self.meanings)
            if n not in self._figures
            for label in m.get("labels", [])
        ]
        dates = [name for n, name in enumerate(item["columns"]) if n not in self._figures]
        lines = item["text"] if "wording" in item else ""
        told = [
            *item.get("scope", []),
            item.get("description", ""),
            item.get("unit", ""),
            *item.get("rules", []),
        ]
        literals = re.findall(r"'([^']{2,40})'", item["sql"]) if is_by_sql(item) else []
        return Words(*names, *named, *dates, *told, *literals, re.sub(r"(?m)^[-|].*", "", lines))

    def cell(self, row: int, column: Column) -> tuple[float, str, float] | None:
        """Its amount, unit and scale."""
        cell = self.rows[row][column.index]
        found = number_in(cell) if isinstance(cell, str) else None if cell is None else (float(cell), "")
        if not found:
            return None
        label = "" if self.is_result and len(self._figures) > 1 else str(self.rows[row][0])
        own = "%" if "%" in label and re.search(r"(?<!\d)%", label) else ""
        is_unscaled = found[1] == "%" or own or (column.scale > 1 and re.search(r"(?i)per share|每股", label))
        return found[0], found[1] or own or column.unit, 1 if is_unscaled else column.scale

    @cached_property
    def _by_digits(self) -> dict[int, list[tuple[Column, int]]]:
        found = defaultdict(list)
        for column in self.columns:
            for row in range(len(self.rows)):
                if cell := self.cell(row, column):
                    found[_band(cell[0])].append((column, row))
        return found

    def near(self, quantity: Quantity) -> list[tuple[Column, int]]:
        """The cells that may be this figure on some scale. Only one that is plain and exact narrows them."""
        is_rough = quantity.hedge or quantity.is_loose or abs(quantity.value) < 50 * quantity.step
        if is_rough or not (quantity.is_money or quantity.unit in ("", "%", "pp")):
            bands: Iterable[int] = self._by_digits
        else:
            bands = [(_band(quantity.value) + step) % BANDS for step in (-1, 0, 1)]
        cells = (cell for band in bands for cell in self._by_digits.get(band, ()))
        return sorted(cells, key=lambda cell: (cell[0].index, cell[1]))

    def row_words(self, row: int) -> list[str]:
        return [
            cell if isinstance(cell, str) else f"{' '.join(name_words(self.item['columns'][n]))} {cell}"
            for n, cell in enumerate(self.rows[row])
            if (isinstance(cell, str) and not number_in(cell)) or (n in self.keys and cell is not None)
        ]

    def words_of(self, row: int) -> Words:
        if row not in self._spelt:
            self._spelt[row] = Words(*self.row_words(row))
        return self._spelt[row]


def _are_years(name: str, cells: list[Cell]) -> bool:
    return bool(re.search(r"(?i)year|yr|年", name)) and all(
        isinstance(c, int) and 1900 < c < 2100 for c in cells
    )
