"""A measure as sums of rows and arithmetic on those sums.

A formula says only "sales less the unit cost" or "sold / available". What its names are decides the rest: a price
is taken times the quantity, a percentage scales what it is taken from, and a quotient of amounts is one of their sums.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from agent.definitions import formulas
from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.numbers import is_money, is_percent, is_price, quantity_in
from agent.definitions.per_row import Duration, Row, RowFunction, RowMath, duration, literally
from agent.definitions.sources import Column, Source
from agent.definitions.survey import currencies_of
from agent.errors import InputError
from agent.lang import units
from agent.lang.messages import msg
from agent.lang.words import name_signals

MONEY = "¤"  # an amount in a currency that the column does not name


@dataclass(frozen=True)
class Part:
    """One aggregate of one table's rows."""

    source: Source
    value: Row | None
    combine: str
    names: tuple[str, ...] = ()  # the measures that it was reached through, whose rules apply to it
    date: Column | None = None  # in place of the table's
    until: Column | None = None
    is_level: bool = False  # an average of it is one over its dates


@dataclass(frozen=True)
class Math:
    sign: str
    left: "Term"
    right: "Term"


Term = Part | float | Math
Kind = Literal["amount", "rate", "percent", "date", "constant"]


@dataclass(frozen=True)
class Meant:
    term: Term
    unit: str = ""
    kind: Kind = "amount"

    @property
    def row(self) -> Row | None:
        """Its value on each row, where it has one."""
        if isinstance(self.term, Part):
            return None if self.term.combine in ("count", "distinct") else self.term.value
        return self.term if isinstance(self.term, float) else None


def meaning_of(measure: Measure, known: Definitions, trail: tuple[str, ...] = ()) -> Meant:
    """Raises InputError where the formula does not fit the tables."""
    # The measure is kept with its meaning, so that no other can come to have its id.
    return known.once(("meaning", id(measure), trail), lambda: (measure, _meant(measure, known, trail)))[1]


def _meant(measure: Measure, known: Definitions, trail: tuple[str, ...]) -> Meant:
    source = known.find_source(measure.table)
    if not source or f"{measure.table}.{measure.name}" in trail:
        raise InputError(
            msg("{name!r} is defined by itself.", name=measure.name)
            if source
            else msg("There is no table {table!r}.", table=measure.table)
        )
    reader = _Reader(known, source, measure.unit, (*trail, f"{measure.table}.{measure.name}"))
    if measure.combine == "formula":
        meant = reader.whole(formulas.parse(measure.formula))
        is_total = name_signals("money", measure.name) and not name_signals("price", measure.name)
        if (
            is_total
            and meant.kind == "rate"
            and isinstance(meant.term, Part)
            and is_in_money(meant.unit)
            and not quantity_in(source)
        ):
            meant = replace(
                meant, term=replace(meant.term, combine="sum"), kind="amount"
            )  # each row is one thing sold
    else:
        value = reader.literally(formulas.parse(measure.formula)) if measure.formula else None
        unit = _unit_of(value) if measure.combine not in ("count", "distinct") else ""
        kind: Kind = "rate" if measure.combine == "average" else "amount"
        meant = Meant(
            Part(source, value, measure.combine, is_level=measure.combine in ("last", "first")), unit, kind
        )
    date, until = (reader.column(name) if name else None for name in (measure.date, measure.until))
    named = mapped(
        meant.term,
        lambda p: replace(
            p, names=(*p.names, *reader.through, measure.name), date=p.date or date, until=p.until or until
        ),
    )
    is_own_unit = measure.unit and not (
        units.is_time(measure.unit) and not units.is_time(meant.unit) and measure.combine == "formula"
    )
    return Meant(named, _stated_unit(measure, meant) if is_own_unit else meant.unit, meant.kind)


def _stated_unit(measure: Measure, meant: Meant) -> str:
    """ "money" is whichever currency the columns are in."""
    return measure.unit if measure.unit != "money" else meant.unit if is_in_money(meant.unit) else MONEY


def mapped(term: Term, change: Callable[[Part], Term]) -> Term:
    if isinstance(term, Math):
        return Math(term.sign, mapped(term.left, change), mapped(term.right, change))
    return change(term) if isinstance(term, Part) else term


def parts_of(term: Term) -> Iterator[Part]:
    if isinstance(term, Math):
        yield from parts_of(term.left)
        yield from parts_of(term.right)
    elif isinstance(term, Part):
        yield term


def currency_column(column: Column, known: Definitions) -> Column | None:
    """The column that says which currency each of these amounts is in."""
    source = known.source(column.table)
    if column.kind != "number" or column.unit:
        return None
    if (own := source.column(column.unit_column)) and (
        currencies_of(own) or not name_signals("unit", own.name)
    ):
        return own
    return next(filter(currencies_of, known.reach(source)), None) if is_money(column) else None


def _unit_of(row: Row | None) -> str:
    if isinstance(row, Column):
        return row.unit or (MONEY if is_money(row) else "" if is_price(row) else row.measured_in)
    if isinstance(row, RowFunction):
        return next(filter(None, map(_unit_of, row.operands[row.name == "if" :])), "")
    if isinstance(row, RowMath) and row.sign in "+-*":
        return next(filter(is_in_money, map(_unit_of, (row.left, row.right))), "")
    return row.unit if isinstance(row, Duration) else ""


def _is_conditional(node: formulas.Node) -> bool:
    """Whether it must be worked out on each row. A quotient is still one of sums."""
    if isinstance(node, formulas.Operation) and node.sign != "/":
        return _is_conditional(node.left) or _is_conditional(node.right)
    return isinstance(node, formulas.RowCall | formulas.Label)


def is_in_money(unit: str) -> bool:
    return unit == MONEY or bool(units.currency_in(unit))


@dataclass
class _Reader:
    known: Definitions
    source: Source
    unit: str
    trail: tuple[str, ...]
    through: tuple[str, ...] = ()  # the measures that were read as values of a row, whose rules apply

    def column(self, name: str) -> Column:
        if found := self.known.column(self.source, name):
            return found
        raise InputError(msg("{name} has no column {name2!r}.", name=self.source.name, name2=name))

    def literally(self, node: formulas.Node) -> Row:
        return literally(node, self._on_each_row, self.unit)

    def _on_each_row(self, name: str) -> Row:
        """A column, or a measure that adds up a value of this table's rows."""
        if not self.known.column(self.source, name) and self.known.measures(name):
            meant = self._named(name)
            if meant.row is not None and self._on_rows(meant):
                self.through += tuple(name for part in parts_of(meant.term) for name in part.names)
                return meant.row
        return self.column(name)

    def _as_written(self, node: formulas.Node) -> Meant:
        """A test is the share of rows that pass it. Anything else with a test or a function in it is added up."""
        row = self.literally(node)
        if formulas.is_test(node):
            return self._of_rows(RowMath("*", row, 100.0), "rate", "%")
        return self._of_rows(row, "amount", _unit_of(row))

    def whole(self, node: formulas.Node) -> Meant:
        if isinstance(node, formulas.Operation) and node.sign == "*" and 100 in (node.left, node.right):
            node, self.unit = node.right if node.left == 100 else node.left, "%"
        meant = self.read(node)
        if meant.kind in ("date", "constant"):
            raise InputError(msg("{printed} measures nothing.", printed=formulas.printed(node)))
        if self.unit == "%" and meant.unit != "%":
            if meant.kind == "amount" and isinstance(meant.row, RowMath):
                raise InputError(
                    msg(
                        "{printed} adds up over rows, so it is no percentage.", printed=formulas.printed(node)
                    )
                )
            return Meant(Math("*", meant.term, 100.0), "%", "rate")
        return meant

    def read(self, node: formulas.Node) -> Meant:
        if isinstance(node, str):
            return self._named(node)
        if isinstance(node, formulas.Call):
            return self._called(node)
        if isinstance(node, float):
            return Meant(node, kind="constant")
        if (
            not isinstance(node, formulas.Operation)
            or node.sign in formulas.CONNECTIVES
            or _is_conditional(node)
        ):
            return self._as_written(node)
        left, right = self.read(node.left), self.read(node.right)
        if "date" in (left.kind, right.kind):
            return self._between(node.sign, left, right)
        if node.sign in formulas.COMPARISONS:
            return self._compared(node.sign, left, right)
        if node.sign in "+-":
            return self._added(node.sign, left, right)
        return self._multiplied(left, right) if node.sign == "*" else self._divided(left, right)

    def _of_rows(self, row: Row, kind: Kind, unit: str, *operands: Meant) -> Meant:
        parts = [part for operand in operands for part in parts_of(operand.term)]
        level = next((part.combine for part in parts if part.is_level), "")
        combine = level or ("sum" if kind == "amount" else "average")
        names = tuple(name for part in parts for name in part.names)
        return Meant(Part(self.source, row, combine, names, is_level=bool(level)), unit, kind)

    def _named(self, name: str) -> Meant:
        column = self.known.column(self.source, name)
        if column and column.kind == "date":
            return self._of_rows(column, "date", "")
        if column and column.kind == "flag":
            return self._of_rows(column, "amount", "")
        if column and column.kind != "number":
            return Meant(Part(self.source, column, "distinct"))
        if column:
            # A measure that only gives the column another name does not say how it combines.
            alike = [m for m in self.known.measures(column.name) if m.table == column.table and not m.share]
            own = min(
                alike,
                key=lambda m: m.combine == "formula" and m.formula.strip("[]") == column.name,
                default=None,
            )
            if is_percent(column):
                return self._of_rows(column, "percent", "%")
            if (
                is_price(column)
                or column.table != self.source.name
                or (own and own.combine in ("average", "formula"))
            ):
                return self._of_rows(column, "rate", _unit_of(column))
            combine = own.combine if own and own.combine in ("last", "first") else "sum"
            return Meant(Part(self.source, column, combine, is_level=combine != "sum"), _unit_of(column))
        table, _, bare = name.rpartition(".")
        for measure in self.known.measures(name, self.source) or self.known.measures(
            bare, self.known.find_source(table)
        ):
            return meaning_of(measure, self.known, self.trail)
        raise InputError(msg("There is no column or measure {name!r}.", name=name))

    def _called(self, call: formulas.Call) -> Meant:
        operand = self.read(call.operand)
        if call.function == "count" and isinstance(operand.row, Column) and operand.kind == "date":
            return Meant(
                Part(self.source, operand.row, "count", date=operand.row)
            )  # leavers, by their date of leaving
        if not isinstance(operand.term, Part) or operand.kind == "date":
            raise InputError(
                msg("{printed} needs a column or a sum of columns.", printed=formulas.printed(call))
            )
        if call.function == "opening":
            if not operand.term.is_level and operand.term.combine != "active":
                raise InputError(
                    msg("{printed} needs a level or a count at a date.", printed=formulas.printed(call))
                )
            return replace(
                operand,
                term=replace(operand.term, combine="first" if operand.term.is_level else "active before"),
            )
        if call.function == "sum" and operand.term.is_level:  # across things, and never over time
            return operand
        if operand.row is None:
            is_mean = call.function == "average" and operand.term.combine == "active"
            return (
                replace(operand, term=replace(operand.term, combine="active average")) if is_mean else operand
            )
        is_flag = isinstance(operand.row, Column) and operand.row.kind == "flag"
        combine = "sum" if is_flag and call.function == "count" else call.function
        return Meant(
            Math("*", replace(operand.term, combine=combine), 1.0), operand.unit * (combine != "count")
        )

    def _between(self, sign: str, end: Meant, start: Meant) -> Meant:
        if not (isinstance(end.row, Column) and isinstance(start.row, Column) and end.kind == start.kind):
            raise InputError(msg("A date can only be taken from, or compared with, another date."))
        if sign in formulas.COMPARISONS:
            return self._compared(sign, end, start)
        if sign != "-":
            raise InputError(msg("Dates cannot be added, multiplied or divided."))
        between = duration(start.row, end.row, self.unit)
        return self._of_rows(between, "rate", self.unit if units.is_time(self.unit) else between.unit)

    def _compared(self, sign: str, left: Meant, right: Meant) -> Meant:
        """The share of rows on which it holds."""
        a, b = left.row, right.row
        if a is None or b is None:
            raise InputError(msg("Only values of a row can be compared."))
        if isinstance(a, Duration) and units.is_time(right.unit):
            a = replace(a, unit=units.unit_named(right.unit))
        return self._of_rows(RowMath("*", RowMath(sign, a, b), 100.0), "rate", "%", left, right)

    def _on_rows(self, *operands: Meant) -> bool:
        reached = self.known.paths(self.source)
        parts = [part for operand in operands for part in parts_of(operand.term)]
        is_mixed = len({part.combine for part in parts if part.combine != "average"}) > 1
        return (
            not is_mixed
            and all(o.row is not None for o in operands)
            and all(p.source.name in reached for p in parts)
        )

    def _fraction(self, meant: Meant) -> Row:
        assert meant.row is not None
        in_points = isinstance(meant.row, Column) and (meant.row.unit == "%" or meant.row.high > 1)
        return RowMath("/", meant.row, 100.0) if meant.kind == "percent" and in_points else meant.row

    def _added(self, sign: str, left: Meant, right: Meant) -> Meant:
        unit = left.unit or right.unit
        if not self._on_rows(left, right):
            return Meant(
                Math(sign, left.term, right.term),
                unit,
                "rate" if "rate" in (left.kind, right.kind) else "amount",
            )
        assert left.row is not None and right.row is not None
        if right.kind == "percent" and left.kind != "percent":
            # A "discount" of 0.9 is what is still to pay.
            is_payable = isinstance(right.row, Column) and right.row.low >= 0.4 and right.row.high <= 1
            kept = right.row if is_payable else RowMath(sign, 1.0, self._fraction(right))
            if left.kind == "constant":
                return self._of_rows(
                    kept if left.row == 1 else RowMath(sign, left.row, right.row), "rate", "", right
                )
            return self._of_rows(RowMath("*", left.row, kept), left.kind, left.unit, left)
        row = right.row
        if (
            (left.kind, right.kind) == ("amount", "rate")
            and is_in_money(right.unit)
            and (quantity := quantity_in(self.source))
        ):
            row = RowMath("*", quantity, row)
        kind = right.kind if left.kind == "constant" else left.kind
        return self._of_rows(
            RowMath(sign, left.row, row), "rate" if kind == "percent" else kind, unit, left, right
        )

    def _multiplied(self, left: Meant, right: Meant) -> Meant:
        sides = [side for side in (left, right) if side.kind not in ("percent", "constant")]
        unit = next(
            (side.unit for side in sides if is_in_money(side.unit)), sides[0].unit if len(sides) == 1 else ""
        )
        is_timed = any(isinstance(side.row, Duration) for side in sides) and len(sides) == 2
        kind: Kind = "amount" if is_timed or "amount" in (left.kind, right.kind) else "rate"
        if not self._on_rows(left, right):
            return Meant(Math("*", left.term, right.term), unit, kind)
        return self._of_rows(
            RowMath("*", self._fraction(left), self._fraction(right)), kind, unit, left, right
        )

    def _divided(self, top: Meant, bottom: Meant) -> Meant:
        if self._on_rows(top, bottom) and bottom.kind != "amount":
            if bottom.row == 100 and (
                top.kind == "percent"
                or (isinstance(top.row, Column) and name_signals("discount", top.row.name))
            ):
                fraction = (
                    self._fraction(top) if top.kind == "percent" else RowMath("/", self._fraction(top), 100.0)
                )
                return self._of_rows(fraction, "percent", "")
            assert top.row is not None
            unit = top.unit if is_in_money(top.unit) else ""
            return self._of_rows(RowMath("/", top.row, self._fraction(bottom)), top.kind, unit, top, bottom)
        top, bottom = (self._summed(side, other) for side, other in ((top, bottom), (bottom, top)))
        unit = "" if is_in_money(top.unit) == is_in_money(bottom.unit) and top.unit else top.unit
        return Meant(Math("/", top.term, bottom.term), unit, "rate")

    def _summed(self, side: Meant, other: Meant) -> Meant:
        """One side of a quotient. Beside a flow, a level is its average over the period."""
        if not isinstance(side.term, Part):
            return side
        if side.term.combine == "active" and not any(part.until for part in parts_of(other.term)):
            return replace(side, term=replace(side.term, combine="active average"))
        if isinstance(side.row, Duration):
            return replace(side, term=replace(side.term, combine="sum"))
        if side.term.is_level and not any(part.is_level for part in parts_of(other.term)):
            return replace(side, term=replace(side.term, combine="average"))
        return side
