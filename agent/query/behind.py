"""How a cell of a query's result was worked out, and from which rows. The compiler itself chooses those rows."""

import re
from dataclasses import dataclass, field
from datetime import date

from agent.definitions.per_row import Duration, Row, RowFunction, RowMath, RowTest, columns_of
from agent.definitions.sources import Column, fold
from agent.definitions.terms import MONEY, Math, Part, Term
from agent.evidence.ledger import Cell
from agent.files import Folder
from agent.files.sql import PLACE, literal, quoted
from agent.lang.messages import in_language, msg, tr
from agent.lang.numbers import Number, written
from agent.lang.periods import Calendar
from agent.language import Language
from agent.query.compile import Compiler, Slot
from agent.query.describe import measure_words, scope_words
from agent.query.listing import Selection, own_columns
from agent.query.result import Line, Result
from agent.query.rows import Rows

SIGNS = {"*": "×", "/": "÷", "-": "−"}
COMBINED = {
    "sum": msg("Sum of {}"),
    "average": msg("Average of {}"),
    "median": msg("Median of {}"),
    "min": msg("Lowest {}"),
    "max": msg("Highest {}"),
    "count": msg("Count of rows"),
    "distinct": msg("Count of different values of {}"),
    "last": msg("Sum of {} at the last date"),
    "first": msg("Sum of {} at the first date"),
    "active": msg("Count of rows that have begun and not ended"),
    "active average": msg("Average count at the ends of the months"),
}
_OVER_DATES = msg("Average over the dates of the sum of {}")
# The result's columns that are arithmetic on others.
_DERIVED = {
    "change": ("{0} − {1}", "end", "start"),
    "change %": ("({0} − {1}) ÷ {1} × 100", "end", "start"),
    "attained": ("{0} ÷ {1} × 100", "end", "start"),
    "share": ("{0} ÷ {1} × 100", "value", "whole"),
}


@dataclass(frozen=True)
class Step:
    """One aggregate of one table's rows."""

    words: str
    scope: str
    selection: Selection
    value: str  # as SQL over the selection
    unit: str = ""


@dataclass
class Workings:
    steps: list[Step] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)  # "{2}" stands for the value of that step


def workings_of(result: Result, cells: list[tuple[int, int]], folder: Folder) -> Workings:
    """With no cells, the rows of the whole result."""
    tracer = _Tracer(result, folder)
    for row, column in cells:
        tracer.add_cell(result.lines[row], column)
    if not cells:
        tracer.add_all()
    return tracer.workings


class _Tracer(Compiler):
    def __init__(self, result: Result, folder: Folder) -> None:
        super().__init__(result.bound)
        self.result, self.language, self.workings = result, result.bound.language, Workings()
        self.stored = {table.name: table for table in folder.tables()}
        self.by_column = dict(zip(result.columns, self.slots, strict=False))

    def add_all(self) -> None:
        everything = Line([], {}, "", is_total=True)
        for slot in self.slots:
            for part in slot.figure.parts if slot.role != "bucket" else []:
                self._step(everything, slot, part)

    def add_cell(self, line: Line, column: int) -> None:
        result = self.result
        if self.bound.shown:
            self._add_listed(line, column)
            return
        name = [*[result.roles["value"]] * len(result.keys), *result.columns][column]
        role = next((role for role in _DERIVED if result.roles.get(role) == name), "")
        if not role:
            self._add_slot(line, name if name in self.by_column else result.roles["value"])
            return
        formula, *roles = _DERIVED[role]
        operands = [(line, result.roles.get(each, "")) for each in roles]
        if role == "share" and not self.bound.part:
            operands[1] = (result.lines[-1], result.roles["value"])
        for operand in operands:
            self._add_slot(*operand)
        worked = formula.format(*(_operand(each.values[name]) for each, name in operands))
        self.workings.formulas.append(f"{worked} = {_operand(line.values[name]).strip('()')}")

    def _add_slot(self, line: Line, name: str) -> None:
        slot = self.by_column[name]

        def spelt(term: Term, is_inner: bool) -> str:
            if isinstance(term, Math):
                text = f"{spelt(term.left, True)} {SIGNS.get(term.sign, term.sign)} {spelt(term.right, True)}"
                return f"({text})" if is_inner else text
            return f"{{{self._step(line, slot, term, name)}}}" if isinstance(term, Part) else f"{term:,.12g}"

        formula = spelt(slot.figure.term, False)
        if isinstance(slot.figure.term, Math) and not slot.figure.over:
            self.workings.formulas.append(f"{formula} = {_operand(line.values[name]).strip('()')}")

    def _add_listed(self, line: Line, column: int) -> None:
        part, slot = self.bound.figures[0].parts[0], self.slots[-1]
        rows, shown = Rows(self.bound, part.source), [c for c in self.bound.shown if c.parts or not c.periods]
        where = self._leg_conditions(rows, part, is_budget=False)
        where += [_equals(rows.column(each), cell) for each, cell in zip(shown, line.labels, strict=True)]
        selection = self._selection(rows, where, [shown[column]], "")
        words = tr(self.language, "As it stands in the file")
        self.workings.steps.append(Step(words, self._scope(Line([], {}, ""), slot), selection, "NULL"))

    def _step(self, line: Line, slot: Slot, part: Part, name: str = "") -> int:
        rows, figure = Rows(self.bound, part.source), slot.figure
        where = self._leg_conditions(rows, part, is_budget=slot.role == "budget")
        value, tests = self._taken(rows, part, slot)
        if part.until:
            tests.append(f"({' OR '.join(self._active(rows, part, list(slot.periods)))})")
        elif value != "*" and not self.bound.shown:
            tests.append(f"({value}) IS NOT NULL")
        if isinstance(figure.over, Column):
            tests.append(f"{rows.column(rows.own(figure.over))} IS NOT NULL")
        total, is_whole = self._aggregate(rows, part, slot), figure.term is part
        if figure.over:  # it takes two stages, which the result has been through
            total = repr(line.values[name]) if is_whole and line.values.get(name) is not None else "NULL"
        is_own = value == "*" or part.combine in ("count", "distinct")
        is_own = is_own or (isinstance(part.value, Column) and value == rows.column(part.value))
        where += [*tests, *self._of_line(rows, part, line)]
        selection = self._selection(rows, where, list(columns_of(part.value)), "" if is_own else value)
        unit = (line.unit if self.bound.apart else figure.unit).replace(MONEY, "") if is_whole else ""
        step = Step(self._words(slot, part), self._scope(line, slot), selection, total, unit)
        if step not in self.workings.steps:
            self.workings.steps.append(step)
        return self.workings.steps.index(step)

    def _of_line(self, rows: Rows, part: Part, line: Line) -> list[str]:
        if line.is_total:
            return []
        tests = []
        for group, label in zip(self.bound.groups, line.labels, strict=False):
            column = rows.own(group)
            key = self._key(rows, group)[0]
            if label == tr(self.language, "(blank)"):
                tests.append(f"({key} IS NULL OR {key}::VARCHAR = {literal(str(label))})")
            elif column.untidy or (len(self.slots) > 1 and column is not group):
                tests.append(f"{fold(rows.label(column, group) + '::VARCHAR')} = {fold(literal(str(label)))}")
            else:
                tests.append(_equals(key, label))
        if self.bound.timing.rows and (day := self.bound.date_for(part)):
            try:
                tests.append(rows.within(day, [Calendar(date.today()).resolve(str(line.labels[-1]))]))
            except ValueError:
                tests.append(f"{rows.day(day)} IS NULL")
        return tests

    def _selection(self, rows: Rows, where: list[str], used: list[Column], value: str) -> Selection:
        source = rows.source
        names = [c.name for c in source.columns] if source.select else own_columns(self.stored[source.name])
        looked_up = [column for column in rows.used if column.table != source.name and not column.periods]
        columns = {name: rows.column(Column(source.name, name, "text")) for name in names}
        headings = {c: f"{c.name} ({self.bound.known.source(c.table).file})" for c in looked_up}
        columns |= {heading: rows.column(column) for column, heading in headings.items()}
        marked = [headings.get(column, column.name) for column in used]
        if value:
            marked = [tr(self.language, "Counts as")]
            columns[marked[0]] = f"round(({value})::DOUBLE, 6)"
        place, tables, period = rows.column(Column(source.name, PLACE, "id")), rows.tables(), ""
        if source.select:
            placed = re.sub(r"(^| UNION ALL )SELECT (?!\*)", rf"\1SELECT {quoted(PLACE)}, ", source.select)
            tables, period = tables.replace(source.select, placed), source.of_kind("date")[-1].name
        return Selection(tables, columns, list(dict.fromkeys(where)), place, marked, period)

    def _words(self, slot: Slot, part: Part) -> str:
        if self.bound.shown:
            return in_language(COMBINED["count"], self.language)
        if slot.figure.over:
            words = measure_words(slot.figure, self.language)
            return words[0].upper() + words[1:]
        wording = _OVER_DATES if part.is_level and part.combine == "average" else COMBINED[part.combine]
        return in_language(wording, self.language).format(_row_words(part.value, self.language, "×"))

    def _scope(self, line: Line, slot: Slot) -> str:
        bound, language = self.bound, self.language
        tests = [*bound.tests, *(bound.part if slot.role not in ("whole", "budget") else [])]
        periods = [] if bound.timing.rows and not line.is_total else slot.periods
        said = [
            tr(language, "budget") * (slot.role == "budget"),
            *(str(label) for label in line.labels if not line.is_total),
            scope_words(tests, language),
            *(bound.timing.words(period, language) for period in periods),
        ]
        return " · ".join(filter(None, said))


def _equals(sql: str, cell: Cell) -> str:
    return f"{sql} IS NULL" if cell is None else f"{sql} = {literal(str(cell))}"


def _operand(value: Number | None) -> str:
    return "?" if value is None else f"({written(value)})" if value < 0 else written(value)


def _row_words(row: Row | None, language: Language, after: str) -> str:
    """`after` is the sign that it follows, which decides its brackets."""
    if isinstance(row, RowMath):
        sign = SIGNS.get(row.sign, row.sign)
        left = _row_words(row.left, language, "×" if sign in "×÷" else "+")
        text = f"{left} {sign} {_row_words(row.right, language, sign)}"
        return text if after == "+" or (sign in "×÷" and after != "÷") else f"({text})"
    if isinstance(row, RowTest):
        return f"({row.column.plain} {row.sign} {row.value})"
    if isinstance(row, RowFunction):
        return f"{row.name}({', '.join(_row_words(each, language, '+') for each in row.operands)})"
    if isinstance(row, Duration):
        start, end = row.start.plain, row.end.plain
        return tr(language, "the time from {start} to {end}", start=start, end=end)
    return row.plain if isinstance(row, Column) else f"{row or 0:,.12g}"
