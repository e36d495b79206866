"""A value that each row of a table has, and a formula read as one exactly as it is written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from agent.definitions import formulas
from agent.definitions.entries import BLANK
from agent.definitions.mentions import value_among
from agent.definitions.sources import Column
from agent.errors import InputError
from agent.lang import units
from agent.lang.messages import listing, msg
from agent.lang.period_words import period_named
from agent.lang.periods import is_fixed

_MIRRORED = str.maketrans("<>", "><")


@dataclass(frozen=True)
class Duration:
    start: Column
    end: Column
    unit: str


@dataclass(frozen=True)
class RowMath:
    """A comparison or a connective gives 1 or 0."""

    sign: str
    left: "Row"
    right: "Row"


@dataclass(frozen=True)
class RowTest:
    """1 where a column has this label, or a date in this period."""

    column: Column
    sign: str
    value: str


@dataclass(frozen=True)
class RowFunction:
    name: str
    operands: tuple["Row", ...]


Row = Column | float | Duration | RowMath | RowTest | RowFunction


def columns_of(row: Row | None) -> Iterator[Column]:
    match row:
        case RowMath():
            yield from (*columns_of(row.left), *columns_of(row.right))
        case RowFunction():
            yield from (column for operand in row.operands for column in columns_of(operand))
        case Duration():
            yield from (row.start, row.end)
        case RowTest():
            yield row.column
        case Column():
            yield row


def duration(start: Column, end: Column, unit: str) -> Duration:
    """In `unit` if that is one of time, and otherwise in the dates' own."""
    unit = unit if units.is_time(unit) else "hours" if end.type == "timestamp" else "days"
    return Duration(start, end, units.unit_named(unit))


def literally(node: formulas.Node, named: Callable[[str], Row], unit: str = "") -> Row:
    """Raises InputError where it would compute with a label or a date."""

    def value(node: formulas.Node) -> Row:
        match node:
            case formulas.Operation(sign, left, formulas.Label(text)) if sign in formulas.COMPARISONS:
                return _test(value(left), sign, text)
            case formulas.Operation(sign, formulas.Label(text), right) if sign in formulas.COMPARISONS:
                return _test(value(right), sign.translate(_MIRRORED), text)
            case formulas.Operation():
                return _math(node.sign, value(node.left), value(node.right), unit)
            case formulas.RowCall("if", (test, *branches)):
                return RowFunction("if", (_number(value(test)), *map(value, branches)))
            case formulas.RowCall():
                return RowFunction(node.function, tuple(_number(value(each)) for each in node.operands))
            case formulas.Call():
                raise InputError(
                    msg(
                        "Only a measure that combines by `formula` may use {function}().",
                        function=node.function,
                    )
                )
            case formulas.Label():
                raise InputError(msg("{printed} measures nothing.", printed=formulas.printed(node)))
        return named(node) if isinstance(node, str) else node

    return value(node)


def _number(row: Row) -> Row:
    if isinstance(row, Column) and row.kind != "flag" and row.type not in ("integer", "number"):
        raise InputError(msg("{name} does not hold numbers.", name=row.name))
    return row


def _math(sign: str, left: Row, right: Row, unit: str) -> Row:
    if isinstance(left, Column) and isinstance(right, Column) and left.kind == right.kind:
        if left.days and right.days and sign == "-":
            return duration(right, left, unit)
        if sign in formulas.COMPARISONS:
            return RowMath(sign, left, right)
    return RowMath(sign, _number(left), _number(right))


def _test(column: Row, sign: str, said: str) -> RowTest:
    is_equality = sign in ("=", "!=")
    if isinstance(column, Column) and is_equality and said in (BLANK, ""):
        return RowTest(column, sign, BLANK)
    if isinstance(column, Column) and column.kind == "date":
        if not is_fixed(name := period_named(said)):
            raise InputError(msg("{said!r} is no date. Write it like 2026-11-25 or 2026-11.", said=said))
        return RowTest(column, sign, name)
    if not (isinstance(column, Column) and column.is_label and is_equality):
        raise InputError(msg("Only a column of labels or dates can be compared with {said!r}.", said=said))
    return RowTest(column, sign, label_of(column, said))


def label_of(column: Column, said: str) -> str:
    """As the column spells it. Raises InputError where the column is known to lack it."""
    if (spelt := value_among(said, column)) or not column.is_listed:
        return spelt or said
    raise InputError(
        msg(
            "{name} has no value {said!r}. It has: {values}.",
            name=column.name,
            said=said,
            values=listing(column.values[:30]),
        )
    )
