"""What code works out from a table that a search found, since the writer may compute nothing.

These lines only show the writer what to say. The check recomputes each figure from the cells.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import mean

from agent.evidence.ledger import Evidence
from agent.evidence.tokens import key_of, plain_words, stems_in
from agent.lang.messages import in_language, msg, tr
from agent.lang.numbers import Number, growth, percent_of, rounded, written
from agent.lang.period_words import find_periods, without_periods
from agent.lang.periods import Calendar, FiscalYear, Period
from agent.lang.words import has_cue, is_empty
from agent.language import Language, pattern

_CALENDAR = Calendar(date(2000, 12, 31), fiscal=FiscalYear(1))
_MOVES = ("change", "rise", "fall")
_COMPUTED = pattern(r"change|growth|variance|%|percent|增减|变动|同比|环比|占比|比例")
_MARGIN = pattern(r"\bmargin\b|利率")
_WHOLE_FIRST = pattern(r"\b(what|which) (share|percent(age)?|proportion|fraction) of\b|中[，,]?.+占")
_RATIO = pattern(r"\bratio\b|比值|倍")
_PERCENTAGE = pattern(r"percent|%|百分|幅|率")
_ASIDE = re.compile(r"[(（].*")
# These ask for the arithmetic, and name a row only together with other words.
_WEAK = stems_in(
    "average change increase decrease difference percentage proportion ratio total amount company value end"
)


@dataclass(frozen=True)
class Row:
    label: str
    ideas: set[str]
    context: set[str]  # the ideas of its section and its other labels
    values: dict[str, Number]  # by the period's column


def workings(item: Evidence, question: str, language: Language) -> list[str]:
    """For a statement, with a line in each row and a period in each column."""
    if "rows" not in item or "sql" in item or has_cue(question, "why"):
        return []
    periods = period_columns(item["columns"])
    named = _rows_named(_rows(item, periods), question) if periods else []
    if len(named) not in (1, 2):
        return []
    if _is_beyond_one_step(question, named):
        return []
    if _WHOLE_FIRST.search(question):
        named.reverse()
    chosen = _columns_named(periods, question)
    if len(named) > 1 and (len(chosen) == 1 or not has_cue(question, *_MOVES)):
        lines = [_between_rows(named[0], named[1], column, question, language) for column in chosen]
        if any(lines):
            return lines
    return list(filter(None, [_across_periods(named[0], chosen, list(periods), question, language)]))


def _is_beyond_one_step(question: str, named: list[Row]) -> bool:
    """Such as an average growth or a change of share, where one step's result would pass for the answer."""
    of_a_share = len(named) > 1 and has_cue(question, "share")
    twice = has_cue(question, *_MOVES) and (has_cue(question, "average") or of_a_share)
    return bool(twice or (_MARGIN.search(question) and not _MARGIN.search(named[0].label)))


def _periods_in(text: str) -> list[Period]:
    return [_CALENDAR.resolve(found.name) for found in find_periods(text) if "|" not in found.name]


def period_columns(names: Sequence[str]) -> dict[str, Period]:
    """The longest run of columns whose names differ only in their period, earliest first."""
    series: dict[str, dict[str, Period]] = {}
    for name in names:
        if len(found := _periods_in(name)) == 1 and not _COMPUTED.search(name):
            rest = re.sub(r"[\s\d,_]", "", without_periods(name))
            series.setdefault(rest, {})[name] = found[0]
    longest = max(series.values(), key=len, default={})
    # Where two runs are as long, such as plan and actual, code cannot tell which is meant.
    if len(set(longest.values())) < 2 or [len(run) for run in series.values()].count(len(longest)) > 1:
        return {}
    return dict(sorted(longest.items(), key=lambda column: column[1].first))


def _rows(item: Evidence, periods: dict[str, Period]) -> list[Row]:
    rows = []
    for cells in item["rows"]:
        named = list(zip(item["columns"], cells, strict=True))
        labels = [cell for name, cell in named if isinstance(cell, str) and cell and name not in periods]
        values = {name: cell for name, cell in named if name in periods and isinstance(cell, int | float)}
        if labels and values:
            own = stems_in(_ASIDE.sub("", labels[0])) or stems_in(labels[0])
            rows.append(Row(labels[0], own, stems_in(" ".join(labels)) - own, values))
    return rows


def _rows_named(rows: list[Row], question: str) -> list[Row]:
    """Up to three rows that its words name, in the question's order."""
    words = [word for word in plain_words(without_periods(question)) if not is_empty(word.text)]
    left = Counter(key_of(word.text) for word in words)
    found: dict[float, Row] = {}  # by their place in the question

    def closeness(row: Row) -> float:
        shared = row.ideas & set(+left)
        if not (shared - _WEAK or (shared and row.ideas <= _WEAK)):
            return 0
        extra = len(row.ideas - shared)
        return (
            len(shared)
            - len(shared & _WEAK) / 2
            + 0.9 * len(row.context & set(+left))
            - extra / (2 + 2 * extra)
        )

    while len(found) < min(3, len(rows)):
        best, *others = sorted(
            (row for row in rows if row not in found.values()), key=closeness, reverse=True
        )
        shared = best.ideas & set(+left)
        rivals = [row for row in others if row.ideas & shared and row.values != best.values]
        is_tie = rivals and closeness(best) == closeness(rivals[0])
        # A second row needs most of its words, as a question has stray ones.
        if closeness(best) <= 0 or is_tie or (found and 2 * len(shared) < len(best.ideas)):
            break
        found[mean(word.start for word in words if key_of(word.text) in shared)] = best
        left.subtract(shared)
    return [found[place] for place in sorted(found)]


def _columns_named(periods: dict[str, Period], question: str) -> list[str]:
    asked = _periods_in(question)
    return [name for name, period in periods.items() if not asked or any(map(period.overlaps, asked))]


def _across_periods(row: Row, chosen: list[str], every: list[str], question: str, language: Language) -> str:
    if has_cue(question, "versus", *_MOVES) and len(chosen) == 1:
        chosen = every[max(every.index(chosen[0]) - 1, 0) :][:2]
    if len(chosen) < 2 or not set(chosen) <= set(row.values):
        return ""
    values, columns = [row.values[name] for name in chosen], ", ".join(chosen)
    if has_cue(question, "average"):
        average = written(mean(values))
        return tr(
            language,
            "{label}: the average of {columns} is {average}",
            label=row.label,
            columns=columns,
            average=average,
        )
    if has_cue(question, "versus", *_MOVES):
        start, end = values[0], values[-1]
        rise = growth(abs(start), abs(end)) if start * end >= 0 else None
        ends = [written(value) for value in (start, end)]
        percent = (
            "" if rise is None else f" ({written(abs(rise), 2 if _PERCENTAGE.search(question) else 1)}%)"
        )
        verb = tr(language, "rose by") if end > start else tr(language, "fell by")
        movement = (
            f"{verb} {written(abs(end - start))}{percent}" if end != start else tr(language, "did not change")
        )
        return tr(
            language,
            "{label}: {movement}, from {ends} in {chosen} to {ends2} in {chosen2}",
            label=row.label,
            movement=movement,
            ends=ends[0],
            chosen=chosen[0],
            ends2=ends[1],
            chosen2=chosen[-1],
        )
    if has_cue(question, "sum"):
        total = written(sum(values))
        return tr(
            language,
            "{label}: the sum of {columns} is {total}",
            label=row.label,
            columns=columns,
            total=total,
        )
    return ""


def _between_rows(one: Row, other: Row, column: str, question: str, language: Language) -> str:
    if column not in one.values or not other.values.get(column):
        return ""
    a, b = one.values[column], other.values[column]
    if _RATIO.search(question):
        result, wordings = rounded(a / b), msg("the ratio of {} to {} is {}")
    elif has_cue(question, "share", "percent") and not has_cue(question, *_MOVES):
        result, wordings = rounded(percent_of(a, b) or 0), msg("{} as a share of {} is {}%")
    elif has_cue(question, "versus", "change"):
        result, wordings = rounded(abs(a - b)), msg("the difference between {} and {} is {}")
    elif has_cue(question, "sum") and pattern(r"\b(and|plus)\b|[和与及加]").search(without_periods(question)):
        result, wordings = rounded(a + b), msg("the sum of {} and {} is {}")
    else:
        return ""
    return f"{column}: " + in_language(wordings, language).format(one.label, other.label, written(result))
