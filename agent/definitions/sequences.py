"""Exports that each take up where the last ended are one table, whatever their formats and headers."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import pairwise

from agent.definitions.sources import Column
from agent.definitions.survey import Surveyed, survey
from agent.files import Folder
from agent.files.shapes import Table
from agent.files.sql import quoted
from agent.lang.words import folded

LONGEST_GAP = 35  # days
LEAST_RENAMED = 5  # columns. Fewer could line up by chance


@dataclass
class Export:
    table: Surveyed
    columns: list[Column]  # in the order of its family's first

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def in_sequence(folder: Folder, surveyed: list[Surveyed], tables: dict[str, Table]) -> list[Surveyed]:
    families: dict[tuple[tuple[str, str], ...], list[Export]] = defaultdict(list)
    for each in surveyed:
        families[tuple((c.name, c.kind) for c in each.source.columns)].append(
            Export(each, each.source.columns)
        )
    merged: list[list[Export]] = []
    for family in families.values():
        for other in merged:
            order = _matched(other[0].table, family[0].table)
            lined_up = [Export(each.table, [each.columns[n] for n in order]) for each in family]
            if order and _follow_on([*other, *lined_up]):
                other += lined_up
                break
        else:
            merged.append(family)
    whole = [
        [_stacked(folder, own, tables)] if _follow_on(own) else [each.table for each in own] for own in merged
    ]
    return [each for own in whole for each in own]


def _spans(family: list[Export], position: int) -> list[list[str]]:
    return sorted(each.columns[position].days for each in family)


def _follow_on(family: list[Export]) -> bool:
    """By any one of their dates: an order that is open when a system is replaced moves to the new one."""
    units = [{c.unit for c in alike} - {""} for alike in zip(*(each.columns for each in family), strict=True)]
    for position in range(len(units)) if len(family) > 1 and all(len(own) <= 1 for own in units) else []:
        if all(days := _spans(family, position)):
            gaps = [(date.fromisoformat(b[0]) - date.fromisoformat(a[1])).days for a, b in pairwise(days)]
            if all(0 < gap < LONGEST_GAP for gap in gaps):
                return True
    return False


def _matched(one: Surveyed, other: Surveyed) -> list[int]:
    """For each of the one's columns, the position of the other's that holds the same thing. Empty if any is in doubt."""
    ours, theirs = list(one.source.columns), list(other.source.columns)
    if not LEAST_RENAMED <= len(ours) == len(theirs):
        return []
    dates = [
        sorted((c for c in each.source.columns if c.days), key=partial(_middle, each))
        for each in (one, other)
    ]
    pairs = dict(zip(*dates, strict=False))
    for is_same in (_share_labels, _have_one_name, _are_of_a_size, _are_of_a_kind):
        if is_same is _have_one_name and len(pairs) < len(dates[0]) + 2:
            return []
        fits = [
            (a, b)
            for a in ours
            for b in theirs
            if a not in pairs and b not in pairs.values() and is_same(a, b)
        ]
        sides = Counter(column for pair in fits for column in pair)
        pairs |= {a: b for a, b in fits if sides[a] == sides[b] == 1}
    return [theirs.index(pairs[column]) for column in ours] if len(pairs) == len(ours) else []


def _middle(table: Surveyed, column: Column) -> str:
    """A row's dates come in the same order whatever they are called: ordered, then delivered."""
    days = sorted(str(cell) for cell in table.sample[column.name] if cell)
    return days[len(days) // 2] if days else column.days[0]


def _share_labels(one: Column, other: Column) -> bool:
    ours, theirs = (set(map(folded, column.values)) for column in (one, other))
    return one.type == other.type and len(ours & theirs) > max(1, 0.7 * min(len(ours), len(theirs)))


def _have_one_name(one: Column, other: Column) -> bool:
    return one.plain.casefold() == other.plain.casefold() and one.kind == other.kind


def _are_of_a_size(one: Column, other: Column) -> bool:
    sizes = sorted(abs(column.high) for column in (one, other))
    return one.type == other.type and one.type in ("integer", "number") and sizes[1] <= 1.5 * sizes[0]


def _are_of_a_kind(one: Column, other: Column) -> bool:
    """Such as two systems' own numbers for a row, or their own words for a status."""
    return one.kind == other.kind and one.is_label and (one.distinct <= 8) == (other.distinct <= 8)


def _stacked(folder: Folder, family: list[Export], tables: dict[str, Table]) -> Surveyed:
    """Under the headers of the latest."""
    dates = [n for n in range(len(family[0].columns)) if all(_spans(family, n))]
    latest = max(family, key=lambda each: each.columns[dates[0]].days)
    table = max(
        (tables[each.table.source.name] for each in family if each.names == latest.names),
        key=lambda t: t.name,
    )
    spans = {latest.names[n]: [day for days in _spans(family, n) for day in days] for n in dates}
    columns = [
        replace(c, low=min(spans[c.name]), high=max(spans[c.name])) if c.name in spans else c
        for c in table.columns
    ]
    select = " UNION ALL BY NAME ".join(_under(latest.names, each) for each in family)
    whole = survey(folder, replace(table, columns=columns), select)
    whole.source.tables = [each.table.source.name for each in family]
    return whole


def _under(headers: list[str], export: Export) -> str:
    renamed = [f"{quoted(a)} AS {quoted(b)}" for a, b in zip(export.names, headers, strict=True) if a != b]
    return f"SELECT * RENAME ({', '.join(renamed)}) " * bool(renamed) + f"FROM {export.table.source.relation}"
