"""A table's measures, from how its numbers behave and what they are called."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import combinations, islice, pairwise, permutations, product
from math import log
from statistics import linear_regression, median
from typing import Any

from agent.definitions.entries import DATA, Combine, Measure
from agent.definitions.folder import Definitions
from agent.definitions.formulas import ref
from agent.definitions.numbers import (
    is_a_size,
    is_money,
    is_percent,
    is_price,
    is_quantity,
    lists_goods,
    quantity_in,
)
from agent.definitions.sources import Column, Source
from agent.lang import units
from agent.lang.messages import in_language, msg
from agent.lang.period_words import without_periods
from agent.lang.words import (
    folded,
    is_han,
    likeness,
    name_signals,
    name_words,
    plain_name,
    plural,
    signals,
)

Sample = dict[str, list[Any]]
MOST_COMPARED = 14  # columns, each against each pair of the others
AGREEING = 0.95
_RATIOS: dict[str, Callable[[float, float], tuple[float, float]]] = {
    "{a} / {b}": lambda a, b: (a, b),
    "({a} - {b}) / {a}": lambda a, b: (a - b, a),  # a margin
    "({a} - {b}) / {b}": lambda a, b: (a - b, b),  # growth, or a variance
    "{a} / ({a} + {b})": lambda a, b: (a, a + b),  # passes among passes and fails
}


def measures_of(source: Source, sample: Sample, known: Definitions) -> list[Measure]:
    numbers = source.of_kind("number")
    series = series_in(source, sample)
    own = [_of_column(column, source, sample, series) for column in numbers]
    return [*own, *_counts(source, known), *_durations(source, sample)]


def mark_prices(source: Source, sample: Sample) -> None:
    """A table's one column of money is a price, whatever it is called, where it does not grow with the quantity."""
    numbers = source.of_kind("number")
    for price, other in permutations(numbers, 2):  # a levy for each litre, beside a price for each
        unit = name_words(price.name)[-1:]
        is_alike = name_words(other.name)[-1:] == unit and other.type == "number" and other.high < price.high
        is_counted = any(is_quantity(column) for column in numbers if column is not other)
        if is_alike and is_price(price) and is_a_size(unit[0]) and is_counted:
            other.is_each = True
    quantity, money = quantity_in(source), [c for c in numbers if is_money(c)]
    if (
        not quantity
        or len(money) != 1
        or ("quantity" not in name_words(quantity.name) and "数量" not in quantity.name)
    ):
        return
    pairs = [
        (log(a), log(n))
        for a, n in zip(sample[money[0].name], sample[quantity.name], strict=True)
        if a and n and a > 0 < n
    ]
    if len(pairs) > 100 and len({n for _, n in pairs}) > 2 and money[0].distinct < source.rows / 4:
        money[0].is_each = abs(linear_regression([n for _, n in pairs], [a for a, _ in pairs]).slope) < 0.3


def in_its_language(source: Source, wording: str) -> str:
    return in_language(wording, "zh" if is_han("".join(column.name for column in source.columns)) else "en")


def _of_column(column: Column, source: Source, sample: Sample, series: list[list[int]]) -> Measure:
    unit = column.unit
    name = re.sub(
        rf"[(（][^()（）]*{re.escape(unit)}[)）]$|[ (（]*\b{re.escape(unit)}[)）]?$",
        "",
        column.plain,
        flags=re.I,
    )
    common: dict[str, Any] = {"name": name if unit and name else column.plain, "table": source.name}
    is_rate = is_percent(column) or is_price(column) or name_signals("intensive", column.name)
    if (
        (is_rate or not is_money(column))
        and (column.type == "number" or is_percent(column))
        and (ratio := _ratio(column, source, sample))
    ):
        unit = "%" if is_percent(column) or ratio[1] == 100 else unit
        common["also"] = [column.name] * (folded(column.name) != folded(common["name"]))
        return Measure(**common, formula=ratio[0], unit=unit, origin=DATA)
    if is_percent(column):
        formula = ref(column.name) + " * 100" * (column.unit != "%" and column.high <= 1)
        return Measure(**common, formula=formula, combine="average", unit="%", origin=DATA)
    combine: Combine = "average" if is_rate else over_time(column, source, sample, series)
    if not unit and is_quantity(column):
        unit = next(
            (each.unit for each in units.find_units(column.plain) if not units.is_time(each.unit)), ""
        )
    if combine == "last" and column is quantity_in(source):
        common["also"] = in_its_language(source, msg("stock units")).split()
    elif (
        combine == "last"
        and quantity_in(source)
        and [*filter(is_money, source.of_kind("number"))] == [column]
    ):
        common["also"] = [in_its_language(source, msg("stock value"))] * bool(signals("stock", source.title))
    return Measure(**common, formula=ref(column.name), combine=combine, unit=unit, origin=DATA)


def _holds(test: Any, *columns: list[Any]) -> bool:
    rows = [row for row in zip(*columns, strict=True) if None not in row][:200]
    varied = len({row[0] for row in rows}) > 1
    return (
        varied
        and all(test(*row) for row in rows[:2])
        and sum(test(*row) for row in rows) >= AGREEING * len(rows)
    )


def _near(shown: float, exact: float) -> bool:
    """Equal, at the places that the file shows."""
    places = len(repr(float(shown)).partition(".")[2].rstrip("0"))
    return abs(shown - exact) <= max(0.51 * 10.0 ** -max(places, isinstance(shown, float)), 1e-6 * abs(exact))


def _ratio(column: Column, source: Source, sample: Sample) -> tuple[str, int] | None:
    """The formula that gives this column from two others, and the scale that it is shown in."""
    if is_quantity(column):
        return None
    others = [
        c for c in source.of_kind("number") if c is not column and not is_percent(c) and not is_price(c)
    ]
    forms = list(_RATIOS.items())[: None if is_percent(column) else 1]
    pairs = permutations(others[:MOST_COMPARED], 2)
    for (formula, sides), (a, b), scale in product(forms, pairs, (1, 100)):
        cells = sample[column.name], sample[a.name], sample[b.name]
        known = (row for row in zip(*cells, strict=True) if None not in row)
        terms = ((shown, *sides(x, y)) for shown, x, y in known)
        rows = ((shown, scale * top / bottom) for shown, top, bottom in terms if bottom)
        first = next(rows, None)  # nearly every guess fails on one row
        if first and _near(*first) and _holds(_near, *map(list, zip(first, *islice(rows, 199), strict=True))):
            return formula.format(a=ref(a.name), b=ref(b.name)), scale
    return None


def series_in(source: Source, sample: Sample) -> list[list[int]]:
    """Where there is one row for each thing and period: each thing's rows, in order of time."""
    dates = source.of_kind("date")
    if not dates or source.entity:
        return []
    when = [dates[0].periods.get(str(cell), str(cell)) for cell in sample[dates[0].name]]
    labels = [c for c in source.of_kind("text", "id") if c.distinct <= source.rows / 2]
    for size in range(min(len(labels), 3) + 1):
        for chosen in combinations(labels[:6], size):
            series = defaultdict(list)
            for row in range(len(when)):
                series[tuple(folded(str(sample[column.name][row])) for column in chosen)].append(row)
            is_full = len(when) >= 0.6 * len(series) * len(set(when)) and len(set(when)) > 1
            if is_full and all(len({when[row] for row in rows}) == len(rows) for rows in series.values()):
                return [sorted(rows, key=when.__getitem__) for rows in series.values()]
    return []


def over_time(column: Column, source: Source, sample: Sample, series: list[list[int]]) -> Combine:
    """A level is read at a date. One column opens where another closed, or the names say so."""
    if not series:
        return "sum"
    steps = [pair for rows in series for pair in pairwise(rows)]
    others = source.of_kind("number")[:MOST_COMPARED]
    before, after = (
        {c.name: [sample[c.name][pair[n]] for pair in steps] for c in (column, *others)} for n in (0, 1)
    )
    for other in others:
        if other is not column and before[column.name] != after[column.name]:
            if _holds(lambda a, b: a == b, before[column.name], after[other.name]):
                return "last"
            if _holds(lambda a, b: a == b, after[column.name], before[other.name]):
                return "first"
    if name_signals("flow", column.name) and not name_signals("as_at", column.name):
        return "sum"
    if name_signals("opening", column.name):
        return "first"
    if name_signals("level", column.name):
        return "last"
    if any(_moves(column, level, before, after) for level in others if level is not column):
        return "sum"
    is_dated_as_at = name_signals("as_at", source.of_kind("date")[0].name) and not is_money(column)
    if is_dated_as_at or name_signals("as_at", source.title.rpartition(" / ")[2]):
        return "last"
    is_titled_as_at = name_signals("as_at", f"{source.of_kind('date')[0].name} {source.title}")
    is_alone = len(source.of_kind("number")) == 1
    is_of_people = name_signals("person", column.plain.removesuffix("s")) and not is_money(column)
    carries_over = _carries_over(before[column.name], after[column.name])
    return (
        "last"
        if (is_titled_as_at and is_alone) or ((is_titled_as_at or is_of_people) and carries_over)
        else "sum"
    )


def _moves(column: Column, level: Column, before: Sample, after: Sample) -> bool:
    """Whether a level's change from one period to the next is this column, or this set against one other."""
    others = [[0] * len(after[column.name]), *(after[n] for n in after if n not in (column.name, level.name))]
    cells = after[column.name], before[level.name], after[level.name]
    return any(
        _holds(lambda own, was, now, other: abs(now - was) == abs(own - other), *cells, other)
        for other in others
    )


def _carries_over(before: list[Any], after: list[Any]) -> bool:
    pairs = [(a, b) for a, b in zip(before, after, strict=True) if a and b]
    return 2 * sum(abs(a - b) <= 0.05 * abs(a) for a, b in pairs) > len(before)


def thing_of(column: Column) -> str:
    """What an id stands for: "customer" for cust_id."""
    found = signals("identifier", column.plain)
    return (column.plain[: found.start()] + column.plain[found.end() :]).strip() if found else column.plain


def rows_of(source: Source) -> str:
    """What the file or sheet calls its rows."""
    parts = without_periods(source.title.replace("_", " ")).split(" / ")
    name = re.sub(
        r"[(（].*", "", parts[1] if source.locator.startswith("sheet") and len(parts) > 1 else parts[0]
    )
    words = [word for word in plain_name(name).split() if not any(map(str.isdigit, word))]
    kept = " ".join(words)
    while filing := signals("filing", kept):
        kept = kept[: filing.start()] + kept[filing.end() :]
    return " ".join(kept.split())


def _counts(source: Source, known: Definitions) -> Iterator[Measure]:
    def count(thing: str, **more: Any) -> Measure:
        name = f"{thing}数" if is_han(thing) else plural(thing)
        return Measure(name=name, table=source.name, origin=DATA, **more)

    role = known.role(source)
    if role.kind in ("budget", "snapshot") or source.is_reshaped:
        return
    key = source.column(role.key)
    things = [thing_of(key) if key and key.kind == "id" else "", rows_of(source)]
    if source.entity:
        things = [in_its_language(source, msg("line"))]
    thing, *others = [name for name in things if name] or [in_its_language(source, msg("row"))]
    if any(column.plain == plural(thing) for column in source.of_kind("number")):
        thing, others = (
            in_its_language(source, msg("row")),
            [],
        )  # a table of deliveries that has a column of them
    rows = count(thing, combine="count", also=others)
    yield rows
    for column in source.of_kind("id"):
        name = next(
            (rows_of(known.source(j.to)) for j in known.joins_from(source) if j.column == column.name), ""
        )
        if column is not key and (column.name == source.entity or column.distinct > 20 or name):
            own = thing_of(column) if name_signals("identifier", column.name) else ""
            names = [each for each in (own, name, rows_of(source) * (column.name == source.entity)) if each]
            names.sort(key=lambda each: each.isascii() and len(each) < 4)  # "patients" before "pts"
            listed = [known.source(j.to) for j in known.joins_from(source) if j.column == column.name]
            names += [in_its_language(source, msg("product"))] * any(map(lists_goods, listed))
            yield count(
                (names or [column.plain])[0],
                formula=ref(column.name),
                combine="distinct",
                also=names[bool(names) and is_han(names[0]) :],
            )
    dates = [c for c in source.of_kind("date") if not name_signals("birth", c.name) and not c.periods]
    for end in (c for c in dates[1:] if c.filled < source.rows and name_signals("ending", c.name)):
        name = in_its_language(source, msg("active {name}", name=rows.name))
        also = [in_its_language(source, msg("current {name}", name=rows.name))]
        also += [in_its_language(source, msg("headcount"))] * any(
            likeness("employee", w) > 0 for n in rows.names for w in name_words(n)
        )
        yield rows.model_copy(
            update={"name": name, "combine": "active", "date": dates[0].name, "until": end.name, "also": also}
        )
        break


def _durations(source: Source, sample: Sample) -> Iterator[Measure]:
    dates = [c for c in source.of_kind("date") if not c.periods and not name_signals("birth", c.name)]
    for start, end in combinations(dates[:4], 2):
        if start.type == end.type and _holds(lambda a, b: a <= b, sample[start.name], sample[end.name]):
            ends = [
                re.sub(r" ?\b(date|time|at|on)\b ?|日期|时间|日$", "", c.plain) or c.plain
                for c in (start, end)
            ]
            name = in_its_language(source, msg("time from {} to {}")).format(*ends)
            formula = f"{ref(end.name)} - {ref(start.name)}"
            yield Measure(
                name=name,
                table=source.name,
                formula=formula,
                unit=_time_unit(start, end, sample),
                origin=DATA,
            )


def _time_unit(start: Column, end: Column, sample: Sample) -> str:
    pairs = [pair for pair in zip(sample[start.name], sample[end.name], strict=True) if all(pair)]
    hours = median(
        (datetime.fromisoformat(b) - datetime.fromisoformat(a)).total_seconds() / 3600 for a, b in pairs
    )
    return "days" if start.type == "date" or hours > 96 else "hours" if hours > 2 else "minutes"
