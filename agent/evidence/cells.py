"""Which cells of a table of evidence a claim's words, names and period allow."""

import re
from collections.abc import Iterable, Sequence

from agent.evidence.claims import YEAR, Claim, When
from agent.evidence.grid import FEW_ROWS, Grid
from agent.evidence.headings import COUNTED, Column
from agent.evidence.quantities import CLOCK
from agent.evidence.tables import Spot, Value, days_of
from agent.evidence.tokens import Token, of_kind, periods_in, stems_in
from agent.lang.periods import ALWAYS, DAY, Period
from agent.lang.units import unit_named
from agent.lang.words import name_signals
from agent.language import Language

MOST_LABELS = 3


def suits(column: Column, claim: Claim) -> bool:
    quantity = claim.quantity
    if not quantity:
        return column.unit != CLOCK
    if (quantity.unit == CLOCK) != (column.unit == CLOCK) or (column.is_count and quantity.is_money):
        return False
    if quantity.is_percent or claim.role == "ratio":
        return True
    if quantity.unit and not quantity.is_money and not column.unit and name_signals("money", column.name):
        return False
    return quantity.factor_from(column.unit) is not None and not (
        column.is_count and unit_named(quantity.unit)
    )


def hits_of(column: Column, tokens: Iterable[Token]) -> frozenset[tuple[str, bool]]:
    """A word of the column's own name counts twice, so "sales" is `sales` before it is a margin on sales."""
    words = [word for token in tokens for word in token.words or (token.key,)]
    hits = [(word, False) for word in words if column.words.means(word)]
    return frozenset(hits + [(word, True) for word in words if column.own.means(word)])


def is_called(column: Column, claim: Claim) -> bool:
    """By a word that would otherwise say nothing."""
    return column.name.lower() in [token.key for token in claim.everyday_words]


class Cells:
    """One measure of a table, in each period that has a column for it."""

    def __init__(
        self, grid: Grid, claim: Claim, own: list[Column], others: list[Column], language: Language
    ) -> None:
        self.grid, self.claim, self.own, self.language = grid, claim, own, language
        keys = frozenset().union(*(column.family for column in own))
        self.others = [c for c in others if not own or grid.is_result or c.family <= keys or keys <= c.family]
        self.calendar, self.measure = grid.calendar, f"{id(grid)}\0{own[0].title if own else ''}"
        self.unplaced: list[Token] = []
        self.is_literal = False
        self.loose: set[int] | None = None  # the rows that a word of a label points to
        self.fit, self.is_named, self.is_rival, self.is_cited = 0.0, False, False, grid.is_result
        rows = self._rows(claim.names, ())[:5] if own and (claim.is_percent or own[0].unit == "%") else None
        self.is_percent = rows is not None and any(self._is_percent(column, rows) for column in own)

    def _is_percent(self, column: Column, rows: list[int]) -> bool:
        cells = [self.grid.cell(row, column) for row in rows]
        if column.unit or any(cell and cell[1] for cell in cells):
            return any(cell and cell[1] in ("%", "pp") for cell in cells)
        is_fraction = all(cell and abs(cell[0]) <= 1 for cell in cells) and any(
            cell and cell[0] % 1 for cell in cells
        )
        return is_fraction or (
            column.is_derived and bool(re.search(r"(?i)rate|ratio|margin|率|比", column.name))
        )

    def place(self, said: list[Token]) -> None:
        grid, claim = self.grid, self.claim
        columns = self.own + [
            c
            for c in self.others
            if claim.role != "level" or claim.is_budget or not self.own or claim.is_percent
        ]
        rows = self._rows(claim.names, ())
        beside = grid.words_of(rows[0]) if len(rows) == 1 else None
        for token in said:
            left = [
                word
                for word in token.words
                if not (
                    any(c.words.means(word) for c in columns)
                    or grid.about.means(word)
                    or (beside and beside.has(word))
                )
            ]
            left += [word for word in token.words if any(word in column.denied for column in self.own)]
            if token.kind == "name" and grid.rules_out(token):
                self.unplaced.append(token)
                continue
            if token.kind == "per":
                left = [] if any(c.aggregate != "sum" or c.is_derived for c in columns) else ["per"]
            # Another column's name picks out no row, though one row's note has it.
            is_a_heading = any(c.words.means(word) for c in grid.columns for word in left)
            if left and not is_a_heading and len(rows) <= FEW_ROWS and (found := self._rows_with(left, rows)):
                self.loose, left = found, []
            self.fit += not left
            self.unplaced += [token] * bool(
                left or (token.kind == "except" and "not" not in grid.item.get("description", "").split())
            )
        self.fit += len(claim.names)
        own = [word for token in of_kind(claim.part.tokens, "word") for word in token.words]
        meant = [column.words.has(word) for column in self.own for word in own if column.words.means(word)]
        self.is_literal = claim.is_budget or any(meant) or (bool(own) and not meant)
        if any(is_called(column, claim) for column in self.own):
            self.is_literal, self.fit = True, self.fit + 1
        if not any(cell[1] for c in columns for row in rows[:1] if (cell := grid.cell(row, c))):
            self.unplaced += claim.unit_words
        self.unplaced = [token for token in self.unplaced if not claim.names_the_kind(token)]
        period = days_of(claim.when, self.calendar)
        if claim.grain and not (
            claim.aggregate or (period and period.grain == claim.grain.key) or claim.role == "rank"
        ):
            nouns = (claim.grain.key, claim.grain.text.lower())
            is_had = any(c.words.means(noun) for c in columns for noun in nouns) or any(
                map(grid.about.has, nouns[1:])
            )
            self.unplaced += [claim.grain] * (
                not is_had and not any(d and d.grain == claim.grain.key for d in grid.dated if not period)
            )
        if (
            claim.when
            and claim.when.is_firm
            and self.calendar.dates == ALWAYS
            and not self._is_dated_by_words(claim.when)
        ):
            self.unplaced.append(Token("period", -9, -9, claim.when.text))

    def _rows_with(self, words: list[str], rows: list[int]) -> set[int]:
        """The one row whose label has these words."""
        found = {row for row in self.loose or rows if all(map(self.grid.words_of(row).has, words))}
        return found if len(found) == 1 else set()

    def _is_dated_by_words(self, when: When) -> bool:
        """A result with no dates of its own has the period that its query or its title names."""
        item = self.grid.item
        if when.name == YEAR or any(column.dates for column in self.grid.columns):
            return True
        if "sql" in item:
            years = re.findall(r"\d{4}", when.name)
            return all(year in item["sql"] for year in years) and bool(
                re.search(r"(?i)date|month|year|\d{4}|时间|日期", item["sql"])
            )
        return any(found.name in when.name for text in item.get("scope", []) for found in periods_in(text))

    def _rows(self, names: Sequence[Token], excluded: Sequence[Token]) -> list[int]:
        grid, rows = self.grid, None
        for axis, labels in grid.labels.items():
            wanted = {row for name in names for value in name.values.get(axis, ()) for row in labels[value]}
            # A name in two columns of one table is the first's.
            names, here = [n for n in names if axis not in n.values], any(axis in n.values for n in names)
            if here and not (axis.endswith("\0") and len(wanted) == len(grid.rows)):
                rows = wanted if rows is None else rows & wanted
        dropped = {
            row
            for n in excluded
            for axis in n.values.keys() & grid.labels
            for v in n.values[axis]
            for row in grid.labels[axis][v]
        }
        if self.loose:
            rows = self.loose if rows is None else rows & self.loose
        if rows is None:
            is_whole = len(grid.totals) == 1 or (grid.totals and grid.dated)
            rows = grid.totals if is_whole and not dropped else set(range(len(grid.rows))) - grid.totals
        return sorted(rows - dropped)

    def _period(self, column: Column) -> Period | None:
        return self.grid.column_periods[column.index]

    def _is_at(self, own: Period | None, spot: Spot, dates: str = "") -> bool:
        wanted, when = spot.period, spot.when
        if not wanted or not own or own == wanted:
            return True
        if (
            when
            and "to date" in dates
            and (when.name == YEAR or "to date" in when.name or "this" in when.name)
        ):
            return True
        if self.grid.is_by_year_end and wanted.months == 12:
            return own.overlaps(wanted)
        slack = DAY * 4 * bool(wanted.months)
        if when and "year to date" in when.name and self.grid.is_result and 3 < own.months < 12:
            return abs(own.last - wanted.last) <= slack  # nothing here says when the year starts
        is_running = wanted.months >= 12 and own.last == self.calendar.dates.last and own.months != 1
        starts = abs(own.first - wanted.first) <= slack or (
            is_running and when is not None and when.name == YEAR
        )
        if wanted.months == own.months == 12 and when and when.name.startswith("FY"):
            return own.last.year == wanted.last.year  # nothing here says when the fiscal year starts
        return starts and (abs(own.last - wanted.last) <= slack or (is_running and own.last < wanted.last))

    def cell(self, row: int, column: Column) -> Value | None:
        if not (found := self.grid.cell(row, column)):
            return None
        (amount, unit, scale), quantity = found, self.claim.quantity
        if (
            not unit
            and quantity
            and quantity.is_money
            and len(self.grid.columns) == 1
            and COUNTED.fullmatch(str(self.grid.rows[row][0]))
        ):
            unit = "count"
        elif not unit and self.claim.is_percent and (self.is_percent or column.role != "level"):
            cells = (self.grid.cell(each, column) for each in range(min(len(self.grid.rows), 30)))
            amount, unit = amount * (100 if all(not c or abs(c[0]) <= 1.5 for c in cells) else 1), "%"
        elif self.claim.is_percent and unit not in ("%", "pp") and not (column.is_derived and not unit):
            unit = unit or "count"
        period = (
            self._period(column) or (self.grid.dated[row] if self.grid.dated else None) or self.grid.period
        )
        return Value(amount, "", self.grid.item, [(row, column.index)], unit, scale, period)

    def _is_no_average(self, column: Column) -> bool:
        return (
            bool(self.claim.aggregate)
            and column.aggregate == "sum"
            and not column.is_derived
            and not column.words.has("average")
        )

    def is_then(self, value: Value) -> bool:
        spot = Spot(period=days_of(self.claim.own_when, self.calendar), when=self.claim.own_when)
        return self._is_at(value.period, spot) and not self._is_no_average(self.own[0])

    def is_named_row(self, row: int) -> bool:
        loose, self.loose = self.loose, None
        rows, self.loose = self._rows(self.claim.names, ()), loose
        return rows == [row]

    def is_among_the_named(self, row: int) -> bool:
        return not any(map(self.grid.has, self.claim.names)) or row in self._rows(self.claim.names, ())

    def allows(self, row: int, value: Value, *, is_any_kind: bool = False) -> bool:
        """Whether the claim's names, period and kind of figure leave this cell possible."""
        claim, (column,) = self.claim, self.own
        period = (
            days_of(claim.when, self.calendar)
            if claim.when and claim.when.is_firm and not claim.is_start
            else None
        )
        is_then = (
            not period
            or not value.period
            or (
                value.period.overlaps(period)
                and (is_any_kind or self.grid.is_result or value.period.within(period) == value.period)
            )
        )
        is_budget = column.is_budget == claim.is_budget or column.role != "level" or claim.role != "level"
        is_kind = suits(column, claim) and (
            (column.role == "change") == (claim.role == "change")
            or (column.is_derived and "role" not in self.grid.meanings[column.index])
            or not claim.is_clear
        )
        return self.is_among_the_named(row) and is_then and (is_any_kind or (is_budget and is_kind))

    def labelled(self, value: Value, column: Column, names: list[str] | None = None) -> Value:
        """By these names, or else by its own row's."""
        if names is None:
            names = self.grid.row_words(value.cells[0][0])
            # Of a record's many labels, those that the claim speaks of say most.
            said = stems_in(self.claim.sentence) if len(names) > MOST_LABELS else None
            names = sorted(names, key=lambda name: -len(said & stems_in(name)) if said else 0)[:MOST_LABELS]
        traced = self.grid.meanings[column.index].get("labels", [])
        title = column.title or next((label for label in traced if not periods_in(label)), "")
        kept = [next(iter(labels)) for axis, labels in self.grid.labels.items() if axis.endswith("\0")]
        names = [name for name in names if not self.grid.dated or not periods_in(name)]
        dates = value.period.words(self.language) if value.period else column.dates
        title = "" if periods_in(title) and not title.strip("0123456789-") else title
        value.label = ", ".join(dict.fromkeys(filter(None, [*kept, *names, title, dates]))) or column.name
        return value
