"""Recomputes a figure from the cells that its clause's labels pick. It never hunts for cells that happen to fit."""

import re
import statistics
from collections.abc import Iterator
from itertools import chain, takewhile

from agent.evidence import cues
from agent.evidence.cells import names_another
from agent.evidence.labels import COLUMNS
from agent.evidence.outcomes import Outcome
from agent.evidence.periods import Period
from agent.evidence.selection import Selection
from agent.evidence.series import Amount, Series, added, measures, subjects
from agent.evidence.units import Unit
from agent.evidence.values import Value, shown
from agent.evidence.words import ideas_of
from agent.evidence.worked import PERCENT, Worked, difference
from agent.language import pick

LISTED_CELLS = 50


def outcome_of(selection: Selection, worked: Worked, actual: float) -> Outcome:
    detail = f"{worked.name}: {worked.formula} = {shown(worked.value)}"
    evidence, cells = (
        selection.table.evidence,
        [(row, column % selection.table.tally) for row, column in worked.cells[:LISTED_CELLS]],
    )
    return Outcome(
        "derived", detail, evidence, selection.explained, cells=cells, formula=worked.formula, actual=actual
    )


def workings(selection: Selection) -> Iterator[Worked]:
    """What the claim can be, by its role, for the labels and periods that it names."""
    claim, table = selection.claim, selection.table
    if claim.mention.kind != "number" or not (selection.explained or claim.summed or len(table.rows) <= 12):
        return
    for series in subjects(selection):
        row = min(series.rows, default=0)
        labels = table.columns[series.columns[0]].ideas | (
            table.row_ideas(row) if len(series.rows) == 1 else frozenset()
        )
        if not series.rows or names_another(selection, labels):
            continue
        if "level" in claim.roles and not claim.relative and not claim.mention.ordinal:
            yield from _sums(series)
        if claim.roles & {"change", "ratio"}:
            yield from _changes(series)
        if "share" in claim.roles:
            yield from _shares(series)
        if claim.roles & {"mean", "median"}:
            yield from _means(series)


def _period(series: Series) -> Period | None:
    options = series.selection.timing.options
    return options[0] if options else None


def _titled(series: Series, english: str, chinese: str, *periods: Period | None) -> str:
    language = series.selection.claim.setting.language
    dates = [period.words(language) for period in periods if period]
    if language == "zh":
        return f"{series.name()} {'至'.join(dates)}的{chinese}"
    when = f" from {dates[0]} to {dates[1]}" if len(dates) > 1 else f" in {dates[0]}" if dates else ""
    return f"the {english} of {series.name()}{when}"


def _terms(series: Series, amount: Amount) -> str:
    if len(amount.cells) > 6:
        return pick(
            series.selection.claim.setting.language,
            f"sum of {len(amount.cells):,} cells",
            f"{len(amount.cells):,} 个单元格之和",
        )
    return " + ".join(
        shown(Value(value.number, Unit())) for at in amount.cells if (value := series.table.value(*at))
    )


def _amounts(series: Series) -> list[Amount]:
    """The subject's value for the claim's period; with none named, for the whole table and for its last period."""
    timing = series.selection.timing
    if len(timing.parts) > 1 and not timing.ranged:
        found = [
            added(series.table, [at for part in timing.parts for at in series.cells(part)], _period(series))
        ]
    elif timing.options or len(series.steps) < 2:
        found = [series.total(_period(series))]
    else:
        found = [series.total(None), series.total(series.steps[-1])]
    return [amount for amount in found if amount]


def _sums(series: Series) -> Iterator[Worked]:
    timing = series.selection.timing
    found = _amounts(series)[: 2 if series.selection.pick.listed else 1]
    claim, steps = series.selection.claim, series.steps
    if claim.spread and len(steps) <= 24:
        steps = [step for step in steps if not timing.options or timing.options[0].holds(step)]
        found += filter(None, map(series.total, steps))
    elif (not timing.options and not claim.summed) or timing.before or (not timing.options and claim.stance):
        earlier = list(takewhile(lambda step: not (timing.before and timing.before.holds(step)), steps))
        found += filter(None, map(series.total, reversed(earlier[-24:])))
    for amount in found:
        if len(amount.cells) > 1 and amount.unit.name != "%":
            name = _titled(series, "total", "合计", amount.period)
            yield Worked(name, Value(amount.number, amount.unit), _terms(series, amount), amount.cells)


def _means(series: Series) -> Iterator[Worked]:
    table, claim, timing = series.table, series.selection.claim, series.selection.timing
    periods = timing.parts if len(timing.parts) > 1 and not timing.ranged else [_period(series)]
    cells = [at for period in periods for at in series.cells(period, finest=True) if table.value(*at)]
    values = [value for at in cells if (value := table.value(*at))]
    if len(values) < 2:
        return
    numbers, unit = [value.number for value in values], values[0].unit
    if "median" in claim.roles:
        yield Worked(
            _titled(series, "median", "中位数", _period(series)),
            Value(statistics.median(numbers), unit),
            f"median of {len(numbers):,}",
            cells,
        )
        return
    dates = [own[0] for at in cells if (own := table.periods(*at))]
    counts = {"": len(numbers)}
    if table.columns[cells[0][1]].aggregate in ("", "sum", "count") and dates:
        counts[r"da(?:y|ily)|[日天]"] = len(set(dates))
        counts[r"month|月均|每个?月"] = len({date.first // 100 for date in dates})
        counts[r"\byear|annual|年均|每年"] = len({date.year for date in dates})
    said = [
        count
        for cue, count in counts.items()
        if cue and re.search(cue, claim.reading.bare, re.I) and count > 1
    ]
    for count in dict.fromkeys([*said, len(numbers)] if len(said) != 1 or len(dates) < 24 else said):
        total = Amount(sum(numbers), unit, cells)
        name = _titled(series, "average", "平均值", _period(series))
        yield Worked(name, Value(total.number / count, unit), f"({_terms(series, total)}) / {count:,}", cells)


def _changes(series: Series) -> Iterator[Worked]:
    selection = series.selection
    claim, rivals = selection.claim, rivals_of(series)
    for rival in rivals:
        for ours in _amounts(series):
            if theirs := rival.total(ours.period or selection.timing.base):
                name = f"{series.name()} / {rival.name()}"
                yield from difference(claim, name, theirs, ours)
                if "ratio" in claim.roles and theirs.number and not claim.relative:
                    scale = ours.unit.scale / theirs.unit.scale
                    yield Worked(
                        name,
                        Value(ours.number * scale / theirs.number, Unit(ours.unit.name)),
                        f"{ours} / {theirs}",
                        ours.cells + theirs.cells,
                    )
    if len(listed := selection.pick.listed) == 2 and not cues.MOVE.search(claim.reading.text):
        one, other = (_instead(series, hit.facet, hit.members).total(_period(series)) for hit in listed)
        if one and other:
            yield from difference(claim, series.name(), other, one, unsigned=True)
    if claim.relative and cues.SHARE.search(claim.head):
        yield from _share_changes(series)
    elif not rivals or cues.MOVE.search(claim.head):
        for start, end in series.changes():
            name = _titled(series, "change", "变化", start.period, end.period)
            if claim.mention.unit == "%" and cues.COMPOUND.search(claim.head + claim.tail):
                yield from _compound(name, start, end)
                continue
            neutral = not claim.direction and not selection.timing.ranged
            yield from difference(claim, name, start, end, unsigned=neutral and not claim.mention.signed)


def _compound(name: str, start: Amount, end: Amount) -> Iterator[Worked]:
    years = end.period.year - start.period.year if start.period and end.period else 0
    if years > 0 and start.number > 0 and end.number > 0:
        rate = 100 * ((end.number / start.number) ** (1 / years) - 1)
        formula = f"({end} / {start}) ^ (1 / {years}) − 1"
        yield Worked(name, Value(rate, PERCENT), formula, start.cells + end.cells, rate)


def _share_changes(series: Series) -> Iterator[Worked]:
    for whole in _wholes(series):
        for parts, wholes in zip(series.changes(), whole.changes(), strict=False):
            if all(amount.number for amount in wholes):
                start, end = (
                    Amount(100 * p.number / w.number, PERCENT, p.cells + w.cells)
                    for p, w in zip(parts, wholes, strict=True)
                )
                name = _titled(series, "share", "占比", parts[0].period, parts[1].period)
                yield from difference(series.selection.claim, name, start, end)


def _instead(series: Series, facet: int, members: set[int]) -> Series:
    """The same series with another label in place of the subject's."""
    selection = series.selection
    if facet == COLUMNS:
        tally = [series.table.tally] if series.table.tally in members else []
        return Series(selection, series.rows, next(iter(measures(selection, sorted(members))), tally))
    kept = [rows for other, rows in selection.pick.chosen.items() if other not in (facet, COLUMNS)]
    rows = members.intersection(*kept) or members
    return Series(selection, rows - series.table.totals or rows, series.columns)


def rivals_of(series: Series) -> list[Series]:
    found = [
        _instead(series, hit.facet, members)
        for hit in series.selection.pick.rivals
        for members in (
            [hit.members] if hit.facet == COLUMNS else [label.members for label in hit.labels[:4]]
        )
    ]
    return [
        rival
        for rival in found
        if rival.columns and (rival.rows, rival.columns) != (series.rows, series.columns)
    ]


def _wholes(series: Series) -> list[Series]:
    """What the subject can be a share of: what the clause names, a total row, or its fellow rows."""
    table, selection = series.table, series.selection
    if rivals := rivals_of(series):
        return rivals
    ideas = table.columns[series.columns[0]].ideas  # "late orders" are a part of "orders"
    wider = [
        [c]
        for c, column in enumerate(table.columns)
        if column.numeric and column.ideas and column.ideas < ideas and not column.periods
    ]
    return [*(Series(selection, series.rows, columns) for columns in wider), *_fellows(series)]


def _fellows(series: Series) -> list[Series]:
    table, selection = series.table, series.selection
    later = sorted(table.totals - series.rows, key=lambda row: (row < max(series.rows), row))
    wholes = [
        Series(selection, {row}, series.columns)
        for row in dict.fromkeys([*later[:1], *later[-1:]])
        if row not in table.row_periods
    ]
    if table.cut or wholes:
        return wholes
    chosen = [rows for facet, rows in selection.pick.chosen.items() if facet != COLUMNS]
    fellows = [table.body, *(rows & table.body for rows in chosen if len(chosen) > 1)]
    return [Series(selection, rows, series.columns) for rows in fellows if rows > series.rows]


def _partners(series: Series) -> list[Series]:
    """What a "margin" or "rate" of the subject can be measured against, when the clause does not say."""
    selection, table = series.selection, series.table
    if not re.search(r"margin|\brate\b|率", selection.claim.head, re.I):
        return []
    sales = [
        label.members
        for label in table.labels.all[:200]
        if label.facet != COLUMNS and label.wording.core - {"net"} == ideas_of("revenue")
    ]
    unit = table.columns[series.columns[0]].unit
    columns = [
        group
        for group in measures(selection, range(table.tally))
        if table.columns[group[0]].unit == unit and group != series.columns
    ]
    named = selection.pick.columns is not None and len(columns) <= 3
    return [Series(selection, rows, series.columns) for rows in sales[:2]] + [
        Series(selection, series.rows, group) for group in columns if named
    ]


def _shares(series: Series) -> Iterator[Worked]:
    claim = series.selection.claim

    def share(part: Amount, whole: Amount | None) -> Iterator[Worked]:
        if whole and whole.number and part.unit.name != "%" and whole.cells != part.cells:
            value = Value(100 * part.number * part.unit.scale / whole.number / whole.unit.scale, PERCENT)
            yield Worked(
                _titled(series, "share", "占比", part.period),
                value,
                f"{part} / {whole}",
                part.cells + whole.cells,
            )

    wholes = _wholes(series)
    if cues.CHANGE.search(claim.tail) or (
        claim.reading.chinese and re.search(f"占.*(?:{cues.CHANGE.pattern})", claim.head)
    ):
        for whole in wholes:
            for (start, end), (first, last) in zip(series.changes(), whole.changes(), strict=False):
                yield from share(
                    Amount(end.number - start.number, end.unit, start.cells + end.cells, end.period),
                    Amount(last.number - first.number, last.unit, first.cells + last.cells),
                )
        return
    for part in _amounts(series):
        for other in _partners(series):
            if theirs := other.total(part.period):
                yield from chain(share(part, theirs), share(theirs, part))
        if claim.summed and series.selection.pick.rows is None and claim.mention.value == 100:
            yield Worked(
                _titled(series, "share", "占比"), Value(100, PERCENT), f"{part} / {part}", part.cells
            )
        for whole in wholes:
            yield from share(part, whole.total(part.period))
        if part.period and series.selection.timing.options and not rivals_of(series):
            yield from share(part, series.total(None))
