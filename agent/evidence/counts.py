"""Counts, ranks and durations: figures that come from the rows themselves rather than from adding values."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, product, takewhile

from agent.evidence import cues
from agent.evidence.claims import Claim
from agent.evidence.derive import rivals_of
from agent.evidence.labels import COLUMNS
from agent.evidence.ranking import standings
from agent.evidence.roles import moves
from agent.evidence.selection import FEW, Selection
from agent.evidence.series import Series, added, measures, subjects
from agent.evidence.tables import Table
from agent.evidence.timing import timing_of
from agent.evidence.units import Unit
from agent.evidence.values import Value, amounts
from agent.evidence.words import MEASURES, Word, ideas_of
from agent.evidence.worked import Worked
from agent.language import pick

ROWS = ideas_of("record result option trip service line")
LENGTHS = {"month": 1, "year": 12}
BOUNDED = "count within bounds"
ALL = re.compile(r"\b(?:the|across|among|of|all|other|remaining)$|所有|全部|其[他余]", re.I)
INCLUSIVE = re.compile(r"at (?:least|most)|within|至少|以[上下]|内", re.I)


def tallies(selection: Selection) -> Iterator[Worked]:
    claim = selection.claim
    mention = claim.mention
    if mention.kind != "number":
        return
    if "rank" in claim.roles:
        yield from _ranks(selection)
    elif mention.unit in ("minute", "hour"):
        yield from _durations(selection)
    elif mention.unit in ("day", "week", "month", "year"):
        yield from _lengths(selection)
    elif (
        mention.unit == "times"
        and selection.pick.rows is not None
        and not selection.pick.rivals
        and not selection.table.cut
    ):
        yield Worked(
            selection.table.evidence["source"],
            Value(len(_rows_in_period(selection)), Unit("times")),
            "count",
            [],
        )
    elif "share" in claim.roles and (bounds := bounds_of(claim)):
        yield from _bounded_shares(selection, bounds)
    elif "level" in claim.roles and not mention.unit and mention.scale == 1 and mention.value % 1 == 0:
        yield from _counts(selection)


def _count(selection: Selection, number: int, what: str, formula: str = "count") -> Worked:
    name = pick(selection.claim.setting.language, f"the count of {what}", f"{what} 的个数")
    return Worked(name, Value(number, Unit()), formula, [])


def _rows_in_period(selection: Selection) -> set[int]:
    table, options = selection.table, selection.timing.options
    rows = selection.rows - table.totals
    if options and table.row_periods:
        return {row for row in rows if any(map(options[0].holds, table.row_periods.get(row, ())))}
    return rows if not options or selection.dated or not table.span else set()


def _following(claim: Claim) -> list[Word]:
    return [
        word for word in claim.reading.words if word.start >= claim.mention.end and not word.key.isdigit()
    ]


def counted_rows(claim: Claim, table: Table) -> set[str]:
    """The word for the table's rows, if they are what is counted: "12 high-priority Billing tickets"."""
    if claim.mention.unit or not claim.noun or table.things.isdisjoint(claim.reading.ideas):
        return set()
    described = takewhile(lambda w: w.idea in table.vocabulary or w.idea in table.things, _following(claim))
    return {word.idea for word in described} & table.things


def measures_column(selection: Selection) -> bool:
    """In "配送量为 1,144 件" the figure is of the column that is named, and 件 is no word for the rows."""
    claim, table = selection.claim, selection.table
    if not claim.noun or claim.mention.soft or claim.noun.idea in table.known | table.things | ROWS:
        return False
    before = {word.idea for word in claim.own if word.end <= claim.mention.start}
    named = (table.columns[c] for c in selection.pick.columns or ())
    return not bounds_of(claim) and any(column.numeric and column.ideas & before for column in named)


def _counts(selection: Selection) -> Iterator[Worked]:
    table, claim = selection.table, selection.claim
    nouns = counted_rows(claim, table) or {
        w.idea for w in _following(claim)[:2] if w.start < claim.mention.end + 24
    }
    if re.search(r"\b(?:number|count) of\b|数[量为是]", claim.head):
        nouns |= {word.idea for word in claim.own}
    measured = {
        idea
        for column in table.columns
        if column.numeric and not column.key and not column.constant
        for idea in column.ideas
    }
    facet = next((c for c in table.facets if table.columns[c].ideas & nouns), None)
    raw = not any(column.aggregate for column in table.columns)
    if not nouns or (nouns & measured and facet is None):
        return
    unknown = (
        claim.noun and selection.pick.rows is not None and not nouns & MEASURES and not claim.mention.soft
    )
    if facet is None and not (
        raw and (nouns & (ROWS | table.things | table.known - table.labels.by_idea.keys()) or unknown)
    ):
        return
    if selection.pick.rows is None and cues.THE_REST.search(claim.head):
        return
    rows = _rows_in_period(selection)
    if table.cut:
        if selection.pick.rows is None:
            yield _count(selection, table.evidence["row_count"], table.evidence["locator"])
        return
    what = (
        table.evidence["source"] if facet is None or table.columns[facet].key else table.columns[facet].name
    )
    bounds = bounds_of(claim)
    for kept in _within(selection, rows, facet, bounds) if bounds else _moving(selection, rows, facet):
        number = len(kept if facet is None else {table.cell(row, facet) for row in kept})
        yield _count(selection, number, what, BOUNDED if bounds else "count")


def _counts_all(claim: Claim) -> bool:
    """In "3 of the 5 offices fell", what follows is no condition on the 5."""
    pair = claim.mention.pair
    return bool(
        claim.stance == "whole" or (pair and pair.start < claim.mention.start) or ALL.search(claim.head)
    )


def bounds_of(claim: Claim) -> list[Claim]:
    """The conditions on a count or a share of rows: "5 orders of over 3 units and under $100"."""
    reading, at = claim.reading, claim.mention.start
    others = [c for c in claim.siblings if claim not in (c, c.host) and c.mention is not claim.mention.pair]
    later = [
        other
        for other in others
        if other.mention.start > at
        and other.stance != "whole"
        and reading.clause(other.mention.start) - reading.clause(at) <= ("with" in other.head)
    ]
    earlier = [other for other in reversed(others) if other.mention.start < at and reading.chinese]
    return (
        []
        if _counts_all(claim)
        else [c for side in (earlier, later) for c in takewhile(lambda c: c.bound, side)]
    )


def _bounded_shares(selection: Selection, bounds: list[Claim]) -> Iterator[Worked]:
    """ "32% of tickets were closed within 24 hours"."""
    if selection.table.things & selection.claim.reading.ideas and (rows := _rows_in_period(selection)):
        for kept in _within(selection, rows, None, bounds):
            name = pick(
                selection.claim.setting.language,
                f"{len(kept):,} of {len(rows):,} rows",
                f"{len(rows):,} 行中的 {len(kept):,} 行",
            )
            yield Worked(name, Value(100 * len(kept) / len(rows), Unit("%")), BOUNDED, [])


def _groups(table: Table, rows: set[int], facet: int | None) -> Iterable[set[int]]:
    groups: dict[object, set[int]] = {}
    for row in rows:
        groups.setdefault(row if facet is None else table.cell(row, facet), set()).add(row)
    return groups.values()


def _within(
    selection: Selection, rows: set[int], facet: int | None, bounds: list[Claim]
) -> Iterator[set[int]]:
    """The rows that meet every bound, each on the measure that its own words name."""
    table, choices = selection.table, []
    for bound in bounds:
        own = Selection(bound, timing_of(bound), table)
        fitting = [_passing(own, _groups(table, rows, facet), columns) for columns in measures(own)[:4]]
        choices.append([kept for kept in fitting if kept is not None])
    for chosen in islice(product(*choices), 16):
        yield rows.intersection(*chosen)


def _passing(bound: Selection, groups: Iterable[set[int]], columns: list[int]) -> set[int] | None:
    """None when the bound is not in the unit of these columns."""
    table, mention, kept = bound.table, bound.claim.mention, set()
    inclusive = INCLUSIVE.search(bound.claim.reading.text, max(0, mention.start - 10), mention.end + 2)
    percent = table.columns[columns[0]].percent
    period = next(iter(bound.timing.options), None)
    if len(columns) > 1:  # one for each period
        whole = Series(bound, table.body, columns)
        columns = (
            sorted({column for _, column in whole.cells(period or whole.steps[-1])})
            if whole.steps
            else columns
        )
    for members in groups:
        if amount := added(table, [(row, column) for row in members for column in columns]):
            if not (sizes := amounts(Value(amount.number, amount.unit), mention, percent=percent)):
                return None
            gap = sizes[0] - mention.amount
            if gap * bound.claim.bound > 0 if gap else inclusive:
                kept |= members
    return kept


def _moving(selection: Selection, rows: set[int], facet: int | None) -> Iterator[set[int]]:
    """The rows that move or compare as the clause says: "three regions fell", "two exceeded their budget"."""
    table, claim = selection.table, selection.claim
    start, end = claim.reading.piece_span(claim.mention.start)
    said = claim.reading.text[start if cues.WHERE.search(claim.head) else claim.mention.end : end]
    verbs = moves(said) or (list(cues.COMPARE.finditer(said)) if selection.pick.rivals else [])
    if not verbs or _counts_all(claim):
        yield rows
        return
    for columns in measures(selection, range(len(table.columns)))[:4]:
        groups = [Series(selection, members, columns) for members in _groups(table, table.body, facet)]
        steps = [(series, step) for series in groups for step in _steps(series, verbs[0])[:1]]
        if steps:
            yield {
                row for series, step in steps if step * cues.direction(verbs[0]) > 0 for row in series.rows
            }


def _steps(series: Series, verb: re.Match[str]) -> list[float]:
    if verb.re is cues.MOVE:
        return [end.number - start.number for start, end in series.changes()]
    period = series.meant()[0]
    pairs = [(series.total(period), rival.total(period)) for rival in rivals_of(series)]
    return [
        ours.number - theirs.number
        for ours, theirs in pairs
        if ours and theirs and ours.unit[:2] == theirs.unit[:2]
    ]


def _streaks(selection: Selection, way: int) -> Iterator[Worked]:
    """ "Fell for two years running" counts the latest steps that all go one way."""
    for series in subjects(selection):
        totals = [amount for step in series.steps[-36:] if (amount := series.total(step))]
        run = list(
            takewhile(lambda pair: (pair[0].number - pair[1].number) * way > 0, pairwise(totals[::-1]))
        )
        if (
            len(totals) > 1
            and totals[0].period
            and totals[0].period.months == LENGTHS[selection.claim.mention.unit]
        ):
            shown = " → ".join(map(str, totals[-len(run) - 1 :]))
            yield Worked(
                series.name(), Value(len(run), Unit(selection.claim.mention.unit)), shown, totals[-1].cells
            )


def _lengths(selection: Selection) -> Iterator[Worked]:
    """ "Over three months" is the length of the period that the table covers."""
    table, unit = selection.table, selection.claim.mention.unit
    near = selection.claim.head + selection.claim.tail
    if unit in LENGTHS and cues.STREAK.search(near) and (verbs := moves(near)):
        yield from _streaks(selection, cues.direction(verbs[0]))
        return
    for period in filter(None, [*selection.timing.options[:1], table.span]):
        if unit in LENGTHS and period.months >= LENGTHS[unit]:
            years = period.last // 10_000 - period.year + 1
            length = years if unit == "year" else period.months
            yield Worked(
                period.words(selection.claim.setting.language), Value(length, Unit(unit)), "length", []
            )
    if table.row_periods and table.is_series and selection.explained and unit in ("day", "week"):
        dates = {table.row_periods.get(row) for row in _rows_in_period(selection)}
        yield Worked(table.evidence["locator"], Value(len(dates), Unit("day")), "count", [])


def _durations(selection: Selection) -> Iterator[Worked]:
    table = selection.table
    columns = [c for c in range(len(table.columns)) if table.holds(c, "time")][:2]
    for row in sorted(selection.rows)[: FEW * 4] if len(columns) == 2 else []:
        start, end = (table.value(row, column) for column in columns)
        if start and end:
            formula = f"{table.cell(row, columns[1])} − {table.cell(row, columns[0])}"
            value = Value((end.number - start.number) % 1440, Unit("minute"))
            yield Worked(table.row_text(row), value, formula, [(row, column) for column in columns])


def _ranks(selection: Selection) -> Iterator[Worked]:
    claim = selection.claim
    near = claim.head + " " + claim.tail
    extreme = cues.EXTREME.match(claim.reading.text[claim.mention.end :].lstrip(" -")) or cues.EXTREME.search(
        claim.tail
    )
    if not (extreme or cues.RANK.search(near) or re.match("[名位大高]", claim.tail)):
        return
    if (
        any(column.role == "rank" or "rank" in column.ideas for column in selection.table.columns)
        and not extreme
        and not selection.timing.options
    ):
        return
    if not [facet for facet in selection.pick.chosen if facet != COLUMNS] and not selection.timing.options:
        return
    for standing in standings(selection, near):
        place = standing.place(cues.direction(extreme) or 1)
        name = pick(claim.setting.language, f"the rank of {standing.name}", f"{standing.name} 的名次")
        yield Worked(name, Value(place, Unit()), "rank", standing.cells)
