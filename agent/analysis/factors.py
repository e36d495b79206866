"""Two more views of a change: price, volume and mix; and the one row that made much of it."""

from dataclasses import dataclass

from agent.analysis.records import Records
from agent.analysis.splits import Segment, Splitter, measuring
from agent.definitions.numbers import quantity_in
from agent.definitions.sources import Column
from agent.definitions.terms import Part
from agent.files import Folder, sql
from agent.lang.periods import Period
from agent.query.bind import Bound

COMPARABLE = 0.8  # of the units must be of kinds that both periods have, for prices to be compared
LARGE_SHARE = 0.25  # of the change
LARGE_TIMES = 8  # the mean row


@dataclass(frozen=True)
class Factors:
    """They add up to the change. A ratio has no volume, and its `price` is the change of rate within segments."""

    column: Column  # whose mix is meant
    price: float
    mix: float
    volume: float | None = None
    quantity: Column | None = None


@dataclass(frozen=True)
class LargeRow:
    value: float
    period: Period
    labels: dict[Column, str]


def rate_and_mix(whole: Segment, parts: list[Segment]) -> Factors | None:
    if not whole.bases or not parts:
        return None
    within = sum(
        part.bases[1] / whole.bases[1] * (end - start)
        for part in parts
        for start, end in [part.ends]
        if part.bases and start is not None and end is not None
    )
    return Factors(parts[0].where[-1][0], within, whole.part - within)


def price_volume_mix(splitter: Splitter, splits: list[list[Segment]]) -> Factors | None:
    """Mix is of the column whose values differ most in price, among those that both periods share."""
    bound, whole = splitter.bound, splitter.whole
    figure = bound.figures[0]
    part, quantity = figure.parts[0], quantity_in(figure.parts[0].source)
    if not quantity or bound.budget or whole.bases or part.combine != "sum" or part.value is quantity:
        return None
    units = measuring(bound, Part(part.source, quantity, "sum", part.names, part.date))
    splits = [parts for parts in splits if parts[0].where[0][0].is_label]
    (totals, *counts) = splitter.ends_of(
        [units, *(splitter.grouped(units, p[0].where[0][0]) for p in splits)]
    )
    before, after = totals.get("", (0, 0))
    if before <= 0 or after <= 0:
        return None
    mean, found = whole.amounts[0] / before, []
    for parts, own in zip(splits, counts, strict=True):
        both = [(p.amounts, q) for p in parts if min(q := own.get(p.where[0][1], (0, 0))) > 0]
        if sum(q[1] for _, q in both) >= COMPARABLE * after:
            # A true difference in price shows in both periods; chance shows in one.
            later = whole.amounts[1] / after
            spread = sum(min(q) * (a[0] / q[0] - mean) * (a[1] / q[1] - later) for a, q in both)
            found.append((spread, sum(a[1] - q[1] * a[0] / q[0] for a, q in both), parts[0].where[0][0]))
    if not found:
        return None
    _, price, column = max(found, key=lambda each: each[0])
    volume = (after - before) * mean
    return Factors(column, price, whole.part - price - volume, volume, quantity)


def large_row(bound: Bound, folder: Folder, change: float, columns: list[Column]) -> LargeRow | None:
    """One that stands far above the rest of its period, and pushes the way that the figure went."""
    records, figure = Records(bound), bound.figures[0]
    value = records.value(figure.term) if figure.aggregate == "sum" and not bound.part else None
    if not value or not change or not bound.timing.base or not (period := bound.timing.period):
        return None
    source = records.part.source
    named = [source.column(source.entity or bound.known.role(source).key), bound.date_for(records.part)]
    shown = list(dict.fromkeys([*filter(None, named), *(c for c in columns if c.is_label)]))
    fields = [f"{value} AS amount", *map(records.label, shown)]
    sides = [bound.timing.parts, [bound.timing.base]]
    spans = [records.select([f"min({value})", f"max({value})", f"avg(abs({value}))"], side) for side in sides]
    ranges, found = [[cell or 0 for cell in row] for (row,) in sql.select(folder.home, *spans)], []
    for n, is_top in enumerate((change > 0, change < 0)):
        amount, other, mean = ranges[n][is_top], ranges[1 - n][is_top], ranges[n][2]
        # One as large in the other period would cancel it.
        beyond = amount - max(other, 0) if is_top else min(other, 0) - amount
        if beyond >= LARGE_SHARE * abs(change) and abs(amount) >= LARGE_TIMES * mean:
            found.append((beyond, n, is_top))
    if not found:
        return None
    _, n, is_top = max(found)
    query = f"{records.select(fields, sides[n])}\nORDER BY 1 {'DESC' if is_top else 'ASC'} LIMIT 1"
    (((amount, *cells),),) = sql.select(folder.home, query)
    labels = {column: cell for column, cell in zip(shown, cells, strict=True) if cell}
    return LargeRow(amount, bound.timing.base if n else period, labels)
