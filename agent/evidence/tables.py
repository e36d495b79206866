"""Tabular evidence, indexed by its labels and periods."""

import re
from collections import Counter, defaultdict
from functools import cache, cached_property
from pathlib import PurePosixPath

from agent.evidence.columns import Column, Periods, column_of
from agent.evidence.labels import COLUMNS, Labels, wording_of
from agent.evidence.ledger import Cell, Evidence, Meaning
from agent.evidence.periods import Period, iso_period, months
from agent.evidence.units import ABOUT_MONEY, MONEY, PER_ITEM, Unit, counts_things, stated_unit
from agent.evidence.values import Value, content_of
from agent.evidence.words import TOTAL, ideas_of
from agent.language import Language

At = tuple[int, int]  # row, column
SAMPLE = 60
ROW_WORDS = ideas_of("row entry transaction")
YEAR_NAME = re.compile(r"year|season|\bfy\b|date|年", re.I)
MONTH_NAME = re.compile(r"month|月", re.I)
HEADCOUNT = re.compile(r"headcount|\bstaff$|employees$|\bcount\b|[人个次家]数", re.I)


class Table:
    def __init__(self, evidence: Evidence, scale: float = 1.0) -> None:
        """`scale` is one that the text beside the table states."""
        self.evidence = evidence
        self.rows = evidence["rows"]
        self.cut = evidence.get("row_count", 0) > len(self.rows)
        self.period = iso_period(evidence.get("period", []))
        self.scope = [wording_of(label) for label in evidence.get("scope", [])]
        self.scope_ideas = frozenset(idea for wording in self.scope for idea in wording.ideas)
        names = evidence["columns"]
        stated = [
            stated_unit(text) for text in (evidence.get("unit", ""), *evidence.get("scope", []), *names[:1])
        ]
        self.unit = Unit(stated[0].name, next((unit.scale for unit in stated if unit.scale != 1), scale))
        meanings = evidence.get("meanings") or [Meaning(labels=[name]) for name in names]
        self.columns = [
            self._column(index, *pair) for index, pair in enumerate(zip(names, meanings, strict=False))
        ]
        self.value = cache(self._value)  # a cell's one quantity, if it holds just that
        self.values = cache(self._values)
        self.labels = Labels()
        # The column that holds the headings of groups of rows.
        self.section = names.index("section") if "section" in names[1:] else None
        self.row_periods: dict[int, Periods] = {}
        self.totals = set(evidence.get("total_rows", []))
        self.facets: list[int] = []  # the columns that label rows
        self._by_value: dict[int, dict[float, set[int]]] = {}
        self._read_rows()
        for index, column in enumerate(self.columns):
            self.labels.add(COLUMNS, column.label, {index})
        self.tally = len(self.columns)  # one more column, of ones, so that rows are counted by adding
        self.columns.append(self._column(self.tally, "", Meaning(labels=["rows"], constant=True)))

    def cell(self, row: int, column: int) -> Cell:
        cells = self.rows[row]
        return (
            1 if column == len(self.evidence["columns"]) else cells[column] if column < len(cells) else None
        )

    def _column(self, index: int, name: str, meaning: Meaning) -> Column:
        rows = range(0, len(self.rows), max(1, len(self.rows) // SAMPLE))
        return column_of(name, meaning, self.evidence.get("sql"), [self.cell(row, index) for row in rows])

    def _read_rows(self) -> None:
        for index, column in enumerate(self.columns):
            if column.constant or (column.numeric and (column.aggregate or not self._holds_dates(index))):
                continue
            groups: dict[str, set[int]] = defaultdict(set)
            for row in range(len(self.rows)):
                if (cell := self.cell(row, index)) not in (None, ""):
                    groups[str(cell)].add(row)
            self._read_periods(column, groups)
            if not column.numeric and any(wording_of(text).ideas for text in groups):
                self.facets.append(index)
                for text, rows in groups.items():
                    self.labels.add(index, text, rows)
            if index <= min(self.facets, default=index):
                self.totals.update(row for text, rows in groups.items() if _is_total(text) for row in rows)
            column.numeric = False
        if self.facets and set(self.facets) <= {0, self.section} and "sql" not in self.evidence:
            self.totals.update(
                row for row in range(len(self.rows)) if self.cell(row, self.facets[0]) in (None, "")
            )

    def _holds_dates(self, index: int) -> bool:
        column = self.columns[index]
        numbers = [
            v.number
            for row in range(min(len(self.rows), SAMPLE))
            for v in content_of(self.cell(row, index)).values
        ]
        if not numbers:
            return False
        if MONTH_NAME.search(column.name) and len(column.name) < 8:
            return all(number in range(1, 13) for number in numbers) and not column.name.endswith("s")
        first = 1000 if YEAR_NAME.search(column.name) else 1900
        return all(number in range(first, 2101) for number in numbers) and not column.periods

    def _read_periods(self, column: Column, groups: dict[str, set[int]]) -> None:
        read: dict[str, Periods] = {}
        for text in groups:
            if column.numeric and re.fullmatch(r"\d+(?:\.0)?", text):
                number = int(float(text))
                read[text] = (months(0, number, number) if number <= 12 else months(number, 1, 12),)
            elif periods := wording_of(text).periods:
                read[text] = periods
        length = _grain(column.name, [periods[0] for periods in read.values()])
        for text, periods in read.items():
            if length:
                periods = (Period(periods[0].first, periods[0].shifted(length - 1).last + 30),)
            for row in groups[text]:
                self.row_periods[row] = _combined(self.row_periods.get(row, ()), periods)

    @cached_property
    def body(self) -> set[int]:
        return set(range(len(self.rows))) - self.totals

    @cached_property
    def all_periods(self) -> set[Period]:
        across = {column.periods for column in self.columns}
        down = set(self.row_periods.values())
        pairs = (
            {_combined(one, other) for one in down for other in across}
            if any(across) and down
            else down | across
        )
        periods = {period for pair in pairs for period in pair}
        return periods | {column.base for column in self.columns if column.base} or set(
            filter(None, [self.period])
        )

    @cached_property
    def span(self) -> Period | None:
        """From its first date to its last."""
        dated = {period for period in self.all_periods if period.year} or self.all_periods
        return Period(min(p.first for p in dated), max(p.last for p in dated)) if dated else None

    @cached_property
    def is_series(self) -> bool:
        """Whether it follows the same things through time, unlike a list of things that each have a date."""
        if any(column.periods for column in self.columns):
            return True
        if len(self.row_periods) * 4 < len(self.body) * 3:
            return False
        sizes = Counter(label.facet for label in self.labels.all if label.facet != COLUMNS)
        return len(self.rows) > 200 or all(size * 2 <= len(self.rows) or size == 1 for size in sizes.values())

    @cached_property
    def is_breakdown(self) -> bool:
        """Whether its labels cut one whole in several ways, unlike a name beside its other particulars."""
        return self.is_series or any(column.aggregate for column in self.columns)

    @cached_property
    def things(self) -> frozenset[str]:
        """What each row is one of, going by the table's name: "orders", unless a column counts those."""
        if any(column.aggregate for column in self.columns) or self.cut:
            return frozenset()
        measured = [
            column.ideas
            for column in self.columns
            if column.numeric and not column.key and not column.constant
        ]
        named = ideas_of(PurePosixPath(self.evidence["source"]).stem.replace("_", " ")) | ROW_WORDS
        return frozenset(named).difference(*measured, ideas_of("sales"))

    @cached_property
    def row_counts(self) -> set[int]:
        """The columns that are a plain count(*)."""
        return {
            c for c, column in enumerate(self.columns) if column.aggregate == "count" and not column.label
        }

    @cached_property
    def timed(self) -> bool:
        """Whether its cells differ in period."""
        return bool(self.row_periods) or any(column.periods for column in self.columns)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.labels.by_idea) | self.scope_ideas

    @cached_property
    def known(self) -> frozenset[str]:
        """Every idea that it mentions, whether or not as a label."""
        evidence = self.evidence
        texts = [
            evidence["source"],
            evidence["locator"],
            evidence.get("description", ""),
            *evidence["columns"],
        ]
        return self.vocabulary | ideas_of(" ".join(texts).replace("_", " "))

    def holds(self, column: int, kind: str) -> bool:
        """Whether a column is one of times, or else of numbers."""
        times, numbers = self._kinds[column]
        return times if kind == "time" else numbers

    @cached_property
    def _kinds(self) -> list[tuple[bool, bool]]:
        kinds = []
        for index, column in enumerate(self.columns):
            found = [content_of(self.cell(row, index)).values for row in range(min(len(self.rows), SAMPLE))]
            filled = [values[0].time for values in found if values]
            mostly = column.numeric or (len(filled) * 2 > len(found) and index not in self.facets[:1])
            timed = any(filled) and bool(re.search("dur|time|[历耗用]时|时长", column.name, re.I))
            kinds.append((any(filled), mostly and (timed or not all(filled))))
        return kinds

    def rows_with(self, column: int, number: float) -> set[int]:
        if column not in self._by_value:
            self._by_value[column] = defaultdict(set)
            for row in range(len(self.rows)):
                for value in content_of(self.cell(row, column)).values[:1]:
                    self._by_value[column][value.number % 1440 if value.time else value.number].add(row)
        return self._by_value[column].get(number % 1440 if self.holds(column, "time") else number, set())

    def periods(self, row: int, column: int) -> Periods:
        across, down = self.columns[column].periods, self.row_periods.get(row, ())
        if down and self.columns[column].recorded:
            return down
        if found := _combined(down, across) if down and across else down or across:
            return found
        if self.row_periods and row in self.totals and self.span:
            return (self.span,)
        return (self.period,) if self.period else ()

    def _values(self, row: int, column: int) -> list[Value]:
        """A cell's values, each with the unit that its column, row or table gives it."""
        values = content_of(self.cell(row, column)).values
        return [Value(v.number, self._unit(v.unit, row, column), v.time) for v in values]

    def _value(self, row: int, column: int) -> Value | None:
        content = content_of(self.cell(row, column))
        if not content.single:
            return None
        number, unit, time = content.values[0]
        return Value(number, self._unit(unit, row, column), time)

    def _unit(self, own: Unit, row: int, index: int) -> Unit:
        column = self.columns[index]
        if index == self.tally:
            return Unit()
        label = self.row_text(row) if len(self.rows) < 500 else ""
        by_row = stated_unit(label)
        name = own.name or column.unit.name or by_row.name
        counted = not name and self._is_count(column, label)
        if (name and name not in MONEY) or column.role == "rank" or column.aggregate in ("count", "distinct"):
            return Unit(name, own.scale if name in ("%", "") else max(own.scale, column.unit.scale), counted)
        if not name and column.unit.scale == 1 and HEADCOUNT.search(column.name):
            return Unit("", own.scale, counted)
        if own.scale != 1:
            return Unit(name, own.scale, counted)
        if by_row.scale == 1 and PER_ITEM.search(label) and not re.search("shares|股数", label, re.I):
            return Unit(name)
        scale = next((unit.scale for unit in (by_row, column.unit, self.unit) if unit.scale != 1), 1.0)
        return Unit(name or self.unit.name, scale, counted and not self.unit.name)

    def _is_count(self, column: Column, row_label: str) -> bool:
        """Under "Revenue by source", or in a row "Cost", even "Deliveries" may head sums of money."""
        if self._titled_as_money or ABOUT_MONEY.search(row_label):
            return False
        return column.counts or (not column.ideas and counts_things(row_label))

    @cached_property
    def _titled_as_money(self) -> bool:
        """A table's bare name says less: sales.csv holds units too."""
        titles = [text for text in self.evidence.get("scope", []) if " " in text or not text.isascii()]
        measures = [
            column for column in self.columns if column.numeric and column.ideas and not column.constant
        ]
        named = any(column.unit.name or ABOUT_MONEY.search(column.label) for column in measures)
        return not named and any(map(ABOUT_MONEY.search, [*titles, *self.evidence["columns"][:1]]))

    def section_of(self, row: int) -> str:
        return "" if self.section is None else str(self.cell(row, self.section) or "")

    def row_text(self, row: int) -> str:
        """A row's own name: its section and its first label."""
        first = self.cell(row, self.facets[0]) if self.facets else None
        return f"{self.section_of(row)} {first or ''}".strip()

    def row_ideas(self, row: int) -> frozenset[str]:
        texts = (str(self.cell(row, facet) or "") for facet in self.facets)
        return frozenset().union(*(wording_of(text).ideas for text in texts))

    def name(self, at: At, language: Language, *, dated: bool = True) -> str:
        """A cell's labels, for a person."""
        row, index = at
        column, periods = self.columns[index], self.periods(row, index)
        parts = [
            self.section_of(row),
            *(self.cell(row, facet) for facet in self.facets[:2] if facet != index),
        ]
        if dated or column.ideas or not column.periods:
            parts.append(column.name if column.role or (column.own and not column.recorded) else column.label)
        if dated and periods and (column.recorded or not column.periods or not column.own):
            parts.append(periods[0].words(language))
        names = dict.fromkeys(" ".join(str(part).split())[:60].strip(" :：") for part in parts if part)
        return ", ".join(filter(None, names)) or column.name


def _is_total(text: str) -> bool:
    ideas = wording_of(text).ideas
    return TOTAL in ideas and (
        len(ideas) == 1 or bool(re.match(r"\s*(?:grand |sub-?)?total\b|.*[合总小]计", text, re.I))
    )


def _grain(name: str, periods: list[Period]) -> int:
    """How many months each date stands for, when the dates are the first days of months, quarters or years."""
    if not periods or not all(period.is_day and period.first % 100 == 1 for period in periods):
        return 0
    starts = {period.first // 100 % 100 for period in periods}
    if starts == {1} and (len(periods) > 1 or re.search("year|年", name, re.I)):
        return 12
    if starts <= {1, 4, 7, 10} and (len(periods) > 1 or re.search("quarter|季", name, re.I)):
        return 3
    return 1 if len(periods) > 1 or MONTH_NAME.search(name) else 0


def _combined(one: Periods, other: Periods) -> Periods:
    """A year in one label and a month in another make one period."""
    for years, rest in ((one, other), (other, one)):
        if years and rest and years[0].is_year and not rest[0].year:
            return tuple(period.in_year(years[0].year) for period in rest)
    return one + other
