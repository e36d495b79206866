"""What a column of numbers holds: a price, a percentage, money or a quantity."""

import re

from agent.definitions.sources import Column, Source
from agent.lang import units
from agent.lang.words import is_han, likeness, name_signals, name_words, singular


def is_price(column: Column) -> bool:
    each = re.search(r"\bper ", column.plain)  # "USD/kg"
    is_per_unit = bool(each and units.currency_in(f"{column.plain[: each.start()]} {column.unit}"))
    is_total = any(
        likeness(word, "revenue") for word in name_words(column.name)[-1:]
    ) and "unit" not in name_words(column.name)  # "fare income"
    is_named = name_signals("price", column.name) and not (is_total and not is_han(column.name))
    return (column.is_each or is_per_unit or is_named) and not is_percent(column)


def is_percent(column: Column) -> bool:
    is_fraction = column.type == "number" and 0 <= column.low <= column.high <= 1
    named = name_signals("percent", column.name) and not name_signals("price", column.name)
    could_be = name_signals("discount", column.name) or column.plain.split()[-1:] == ["rate"]
    return column.unit == "%" or (named and column.high <= 200) or (could_be and is_fraction)


def is_money(column: Column) -> bool:
    if column.unit:
        return bool(units.currency_in(column.unit))
    return (
        (column.is_each or name_signals("money", column.name))
        and not is_percent(column)
        and not is_quantity(column)
    )


def is_quantity(column: Column) -> bool:
    is_rate = is_price(column) or is_percent(column) or name_signals("intensive", column.name)
    is_named = name_signals("quantity", column.name) or _ends_in_a_unit(column) or is_a_size(column.unit)
    is_worth = column.name.endswith("金额")  # the last word says what it is, as in 结存金额
    return is_named and not (is_rate or is_worth or units.currency_in(column.unit))


def is_a_size(unit: str) -> bool:
    return bool(units.factor(unit, "kg") or units.factor(unit, "litres"))


def _ends_in_a_unit(column: Column) -> bool:
    """As 计费吨 does, whatever its other characters suggest."""
    last = units.find_units(column.name)[-1:]
    is_last = last and last[0].end == len(column.name) and is_han(column.name[last[0].start :])
    return bool(is_last) and last[0].unit not in units.CURRENCIES


def is_counted_in(thing: str, column: Column) -> bool:
    """Whether a column counts the things that a price or a size is for."""
    if is_han(thing):
        return thing in column.name
    return bool(likeness(thing, column.plain)) or singular(thing) == singular(column.plain.lower())


def each_of(rate: Column) -> str:
    """What it is for one of: "tray" in "plants per tray", 吨 in 吨价."""
    said = re.search(r" per (?:\w+ )?(\w+)$|^([^单售定进均总原底报])单?价$", rate.plain)
    return said[1] or said[2] if said else ""


def lists_goods(source: Source) -> bool:
    """It has a name and a price for each row. An hourly rate is a person's."""
    prices = [c for c in source.of_kind("number") if is_price(c) or name_signals("cost", c.name)]
    return bool(source.label) and any("rate" not in column.plain for column in prices)


def quantity_in(source: Source) -> Column | None:
    """The column that a price is a price of."""
    numbers = source.of_kind("number")
    priced = [each_of(c) for c in numbers if is_price(c) and each_of(c)]
    named = (c for c in numbers if not is_price(c) and any(is_counted_in(word, c) for word in priced))
    quantities = filter(is_quantity, numbers)
    # Beside a table's one price, its one column of whole numbers is how many, whatever it is called.
    whole = [
        c
        for c in numbers
        if c.type == "integer" and not (is_money(c) or is_price(c) or is_percent(c) or c.unit)
    ]
    priced_with = [c for c in numbers if not is_percent(c) and not name_signals("discount", c.name)]
    whole = [column for column in whole if column in priced_with]
    is_lone = len(priced_with) == 2 and len(whole) == 1 and any(map(is_price, numbers)) and not source.label
    lone = whole[0] if is_lone and not name_signals("intensive", whole[0].name) else None
    return next(named, None) or min(
        quantities, key=lambda column: not likeness("quantity", name_words(column.name)[-1]), default=lone
    )
