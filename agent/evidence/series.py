"""One thing's values through time, taken from the cells that a claim picks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from agent.evidence import cues
from agent.evidence.labels import ASIDE, wording_of
from agent.evidence.periods import Period, months
from agent.evidence.selection import FEW, Selection
from agent.evidence.tables import At, Table
from agent.evidence.units import Unit
from agent.evidence.values import Value, shown


@dataclass(slots=True)
class Amount:
    """Cells added up."""

    number: float
    unit: Unit
    cells: list[At]
    period: Period | None = None

    def __str__(self) -> str:
        return shown(Value(self.number, Unit()))


@lru_cache(maxsize=256)
def _finest(periods: tuple[Period, ...]) -> tuple[Period, ...]:
    """Every figure asks this of the same few tables, and it compares each pair."""
    return tuple(p for p in periods if not any(p != other and p.holds(other) for other in periods))


class Series:
    def __init__(self, selection: Selection, rows: Iterable[int], columns: list[int]) -> None:
        self.selection, self.table = selection, selection.table
        self.rows, self.columns = set(rows), columns
        self.groups = selection.by_period(self.rows, columns)

    @cached_property
    def periods(self) -> list[Period]:
        """Its periods in order, without any that only sums up others."""
        periods = sorted(
            {
                key[0]
                for key, cells in self.groups.items()
                if key and any(self.table.value(*at) for at in cells[:FEW])
            }
        )
        return periods if len(periods) > 50 else list(_finest(tuple(periods)))

    @cached_property
    def steps(self) -> list[Period]:
        """The periods that a writer compares when naming none: months, where there are many days."""
        if len(self.periods) > 45 and self.periods[0].is_day:
            return sorted({months(p.year, *[p.first // 100 % 100] * 2) for p in self.periods})
        return self.periods

    def cells(self, period: Period | None, *, finest: bool = False) -> list[At]:
        if not self.periods:
            return [at for cells in self.groups.values() for at in cells]
        whole = [
            key
            for key in self.groups
            if key and (period.same(key[0]) if period else key[0] == self.table.span)
        ]
        if len(whole) == 1 and not finest:
            return self.groups[whole[0]]
        fine = set(self.periods)
        keys = [
            key
            for key in self.groups
            if key and key[0] in fine and (not period or any(map(period.holds, key)))
        ]
        if period and not period.year and len({key[0].year for key in keys}) > 1:
            keys = [key for key in keys if key[0].year == max(other[0].year for other in keys)]
        if not keys and period and period.is_day:
            keys = [key for key in self.groups if key and key[0].is_year and key[0].holds(period)]
        return [at for key in sorted(keys) for at in self.groups[key]]

    def total(self, period: Period | None) -> Amount | None:
        if period and not self._covers(period):
            return None
        return added(self.table, self.cells(period), period)

    def _covers(self, period: Period) -> bool:
        """Two months of a quarter are not the quarter; the months so far may be called the year."""
        inside = [p for p in self.periods if period.holds(p)]
        if not inside or period.is_year or not self.table.columns[self.columns[0]].aggregate:
            return True
        return Period(inside[0].first, inside[-1].last).months >= period.months

    def meant(self) -> list[Period | None]:
        """The claim's period; with none named, the whole table and then its last period."""
        named = self.selection.timing.options[:1]
        return [*named] if named else [None, *self.steps[-1:]]

    def comparisons(self) -> list[tuple[Period, Period]]:
        """The (start, end) periods that a change may be between, likeliest first."""
        timing, steps, text = self.selection.timing, self.steps, self.selection.claim.reading.text
        if len(steps) < 2:
            return []
        if len(timing.parts) > 1:
            first, last = timing.parts[0], timing.parts[-1]
            return [(first, last) if (timing.ranged and not first.year) or first < last else (last, first)]
        base, end = timing.base, timing.options[0] if timing.options else None
        if end and not end.year:
            end = next((end.in_year(p.year) for p in reversed(steps) if end.holds(p)), end)
        if base and end and not base.holds(end) and not end.holds(base):
            return [(base.in_year(end.year - (base.first > end.first % 10_000)) if end.year else base, end)]
        if base:
            return [
                (base, later)
                for later in dict.fromkeys([steps[-1], base.shifted(base.months)])
                if not base.holds(later)
            ]
        ends = [end] if end else steps[-1:]
        inside = [step for step in steps if ends[0].holds(step)]
        before = [step for step in steps if step.last < ends[0].first]
        yearly = [(ends[0].shifted(-12), ends[0])] if ends[0].year else []
        stepwise = (
            [(before[-1] if len(inside) == 1 else ends[0].shifted(-ends[0].months), ends[0])]
            if before
            else []
        )
        if cues.YEARLY.search(text):
            return yearly + (stepwise if ends[0].is_year or ends[0].is_day else [])
        if len(inside) == 1 and cues.STEPWISE.search(text):
            return stepwise
        if len(inside) == 1 and timing.during:
            return stepwise + yearly
        across = [(inside[0], inside[-1])] if len(inside) > 1 else [(steps[0], ends[0])] if before else []
        return list(dict.fromkeys(stepwise + across + yearly if end else across + stepwise + yearly))

    def changes(self) -> list[tuple[Amount, Amount]]:
        pairs = [(self.total(start), self.total(end)) for start, end in self.comparisons()]
        return [
            (start, end)
            for start, end in pairs
            if start
            and end
            and start.cells != end.cells
            and (start.unit.name != "%" or len(start.cells) == 1)
        ]

    def name(self) -> str:
        language = self.selection.claim.setting.language
        table = self.table
        if len(self.rows) == 1:
            return table.name((min(self.rows), self.columns[0]), language, dated=False)
        labels = [
            dict.fromkeys(str(table.cell(row, facet)) for row in sorted(self.rows))
            for facet in self.selection.pick.chosen
            if facet >= 0
        ]
        names = [" + ".join(label) for label in labels if len(label) <= 3]
        return ", ".join([*names, table.columns[self.columns[0]].label or table.evidence["locator"]])


def added(table: Table, cells: list[At], period: Period | None = None) -> Amount | None:
    """None when the cells cannot be added: averages, percentages, times, or the rows of a result that was cut."""
    values = [(at, value) for at in cells if (value := table.value(*at)) and not value.time]
    if not values:
        return None
    unit = values[0][1].unit
    if len(values) > 1 and table.columns[cells[0][1]].aggregate not in ("", "sum", "count"):
        return None
    if any((value.unit.name == "%") != (unit.name == "%") for _, value in values):
        return None
    number = sum(value.number * value.unit.scale for _, value in values) / unit.scale
    return Amount(number, unit, [at for at, _ in values], period)


def measures(selection: Selection, columns: Iterable[int] | None = None) -> list[list[int]]:
    """Columns of plain numbers, with those that differ only in period together."""
    table = selection.table
    groups: dict[object, list[int]] = defaultdict(list)
    for index in selection.columns if columns is None else columns:
        column = table.columns[index]
        if (
            column.numeric
            and not column.role
            and not column.constant
            and (not column.key or selection.pick.columns == {index})
            and table.holds(index, "number")
        ):
            key: object = (
                (wording_of(ASIDE.sub(" ", column.label)).ideas, column.aggregate, column.unit.name == "%")
                if column.periods
                else index
            )
            repeated = any(table.columns[other].periods == column.periods for other in groups[key])
            groups[(key, "again") if repeated else key].append(index)
    return [group for group in groups.values() if group]


def row_sets(selection: Selection) -> list[set[int]]:
    """Each set of rows that the claim's subject can be."""
    table, pick = selection.table, selection.pick
    whole = [] if table.cut else [table.body]
    totals = [{row} for row in sorted(table.totals)[:FEW] if row not in table.row_periods]
    if pick.rows is None:
        said = [
            label.members
            for label in table.labels.all[:200]
            if label.facet >= 0 and label.wording.core <= selection.mentioned
        ]
        by_label = table.facets and any(column.periods and not column.ideas for column in table.columns)
        return [*totals, *([] if totals and by_label else whole), *said[:3]] or [table.body] * (
            len(table.rows) == 1
        )
    body = pick.rows - table.totals
    sets = [] if table.cut and len(body) > 1 else [body]
    if len(pick.rows) <= FEW and not pick.listed and not table.row_periods:
        sets = [
            *(
                {row}
                for row in sorted(pick.rows)
                if len(body) == 1 or row in table.totals or _is_tied(selection)
            ),
            *sets,
        ]
    elif not body:
        sets = [pick.rows]
    unique = {frozenset(rows): rows for rows in [*sets, *(totals + whole if pick.or_totals else [])] if rows}
    return list(unique.values())


def _is_tied(selection: Selection) -> bool:
    """Whether several rows are left because the words fit each, not because a label went unnamed."""
    return all(facet in selection.pick.chosen for facet in selection.table.facets)


def subjects(selection: Selection) -> list[Series]:
    groups = measures(selection)
    if selection.pick.columns is None and len(groups) > 4:
        return []
    listed = selection.pick.listed
    if listed and listed[0].facet < 0 and len(groups) > 1:
        groups = [[column for group in groups for column in group]]
    claim, table = selection.claim, selection.table
    headed = any(label.ideas & table.things for label in claim.setting.labels)
    if (
        (headed or table.things & claim.reading.ideas)
        and (claim.relative or not claim.mention.unit)
        and len(table.rows) > FEW
    ):
        only = (
            (headed and not claim.relative)
            or (claim.noun and claim.noun.idea in table.things)
            or (claim.relative and not selection.pick.columns and "share" in claim.roles)
        )
        groups = [[table.tally]] if only and not selection.pick.columns else [*groups, [table.tally]]
    return [Series(selection, rows, columns) for rows in row_sets(selection) for columns in groups]
