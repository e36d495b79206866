"""Turn a pivot into SQL, and its rows into lines with totals, shares, changes and ranks."""

from dataclasses import dataclass

from sqlglot import exp

from agent.evidence.ledger import Cell
from agent.files.sql import quoted
from agent.tools.amounts import Number, rounded
from agent.tools.periods import Period
from agent.tools.pivot.form import Pivot

MAX_GROUPS = 20
FUNCTIONS = {
    "sum": "sum",
    "average": "avg",
    "min": "min",
    "max": "max",
    "count": "count",
    "distinct": "count",
}


@dataclass(frozen=True)
class Line:
    label: Cell
    is_total: bool
    by_bucket: dict[Period, Number | None]
    value: Number | None
    share: Number | None
    change: Number | None
    growth: Number | None
    rank: int | None

    def at(self, bucket: Period) -> Number | None:
        return self.by_bucket[bucket]


def sql_for(pivot: Pivot) -> str:
    cells = [f"{_measure(pivot, bucket)} AS {quoted(bucket.name)}" for bucket in pivot.buckets]
    cells.append(f"{_measure(pivot)} AS {quoted(value_name(pivot))}")
    conditions = [_within(pivot, pivot.period)] if pivot.period else []
    if pivot.only:
        conditions = [f"({' OR '.join(_within(pivot, part) for part in pivot.only)})"]
    for condition in pivot.conditions:
        column = quoted(condition.column.name)
        values = ", ".join(exp.Literal.string(value).sql("duckdb") for value in condition.values)
        excluded = f"({column} NOT IN ({values}) OR {column} IS NULL)"
        conditions.append(excluded if condition.negated else f"{column} IN ({values})")
    group = quoted(pivot.group.name) if pivot.group else ""
    lines = [
        "SELECT " + ",\n  ".join([group, *cells] if group else cells),
        f"FROM {quoted(pivot.table.name)}",
    ]
    if conditions:
        lines.append("WHERE " + " AND ".join(conditions))
    if group:
        order = _measure(pivot)
        if pivot.ranking and pivot.ranking.by_change and pivot.compared:
            start, end = (_measure(pivot, bucket) for bucket in pivot.compared)
            order = f"coalesce({end}, 0) - coalesce({start}, 0)" if pivot.additive else f"{end} - {start}"
        direction = "ASC" if pivot.ranking and pivot.ranking.lowest else "DESC"
        lines.append(
            f"GROUP BY ROLLUP ({group})\nORDER BY grouping({group}) DESC, {order} {direction}, {group}"
        )
    return "\n".join(lines)


def mean_of(pivot: Pivot, line: Line) -> Number | None:
    """The mean of the complete periods' totals."""
    whole = [line.at(bucket) or 0 for bucket in pivot.buckets if pivot.is_whole(bucket)]
    return rounded(sum(whole) / len(whole)) if whole and pivot.additive else None


def value_name(pivot: Pivot) -> str:
    measure = pivot.measure.name if pivot.measure else "rows"
    return f"{'total' if pivot.aggregate == 'sum' else pivot.aggregate} {measure}"


def lines_of(pivot: Pivot, rows: list[list[Cell]], group_count: int) -> list[Line]:
    """The groups in the query's order, then their total. The query gives the total first."""
    if not pivot.group:
        return [_line(pivot, None, rows[0], is_total=False)]
    total, groups = rows[0], rows[1:]
    values = [value for row in groups if (value := _number(row[-1])) is not None]
    # A share means nothing where gains and losses cancel out.
    whole = _number(total[-1]) if pivot.additive and all(value >= 0 for value in values) else None
    ranking = pivot.ranking
    ranks_known = len(groups) == group_count or not (ranking and (ranking.lowest or ranking.by_change))
    lines = []
    for row in groups[: ranking.count if ranking else MAX_GROUPS]:
        value = _number(row[-1])
        rank = 1 + sum(other > value for other in values) if ranks_known and value is not None else None
        lines.append(_line(pivot, row[0], row[1:], is_total=False, whole=whole, rank=rank))
    return lines if group_count == 1 else [*lines, _line(pivot, None, total[1:], is_total=True)]


def _line(
    pivot: Pivot,
    label: Cell,
    cells: list[Cell],
    *,
    is_total: bool,
    whole: Number | None = None,
    rank: int | None = None,
) -> Line:
    *parts, value = map(_number, cells)
    if pivot.additive:
        parts = [part or 0 for part in parts]
    by_bucket = dict(zip(pivot.buckets, parts, strict=True))
    start, end = (by_bucket[bucket] for bucket in pivot.compared) if pivot.compared else (None, None)
    change = None if start is None or end is None else end - start
    growth = 100 * change / start if change is not None and start and start > 0 else None
    share = 100 * value / whole if value is not None and whole else None
    shown = {bucket: rounded(part) for bucket, part in by_bucket.items()}
    return Line(
        label,
        is_total,
        shown,
        rounded(value),
        rounded(share, 1),
        rounded(change),
        rounded(growth, 1),
        rank,
    )


def _number(cell: Cell) -> Number | None:
    return cell if isinstance(cell, int | float) else None


def _within(pivot: Pivot, period: Period) -> str:
    assert pivot.timeline
    return pivot.timeline.within(period)


def _measure(pivot: Pivot, bucket: Period | None = None) -> str:
    operand = quoted(pivot.measure.name) if pivot.measure else "*"
    call = f"{FUNCTIONS[pivot.aggregate]}({'DISTINCT ' if pivot.aggregate == 'distinct' else ''}{operand})"
    return f"{call} FILTER (WHERE {_within(pivot, bucket)})" if bucket else call
