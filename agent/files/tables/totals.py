"""Which rows total other rows. A label raises the question; the arithmetic and the row's shape settle it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import isclose

from agent.files.shapes import Caveat, caveat_of
from agent.lang.messages import msg

_WORD = r"(?:grand |sub[- ]?|overall )?totals?|sum|summe|gesamt(?:summe|ergebnis|betrag)?|zwischensumme|totaal|totale"
_WORD += "|razem|celkem|итого|всего|합계|소계"
_HAN = r"[合总總小共累] ?[计計]|^[计計]$|总和|汇总"
_AVERAGE = r"average|avg\.?|mean|median|m(?:ax|in)(?:imum)?|count|平均值?|均值|最[大小]值"
_RUNNING = r"(?:balance )?(?:carried|brought) (?:forward|over)|year[- ]to[- ]date|ytd|übertrag|本[年季期月]累计|过次页|承前页"
_WHOLE = r"全[部国國省市区县]|全公司|world(?:wide)?|nationwide"
_CLOSING = r"(?:closing|ending) balance|期末余额"
TOTAL_WORD = (
    rf"(?i)\b(?:{_WORD}|{_AVERAGE}|overall|all)\b|{_HAN}|平均|均值|最[大小]值|总额|全部"
    rf"|^(?:{_RUNNING}|{_WHOLE}|{_CLOSING})[:：]?$"
)
BARE_TOTAL = re.compile(rf"(?i)\W*(?:{_WORD}|{_HAN})\W*(?:[(（][^()（）]*[)）])?\W*")
_CANDIDATE = re.compile(rf"{TOTAL_WORD}|^\*+(?: |$)")  # SAP marks each level of subtotal with a star
_LETTER = re.compile(r"[^\W\d]")
_CERTAIN = re.compile(r"(?i)\b(?:sub[- ]?|grand )total|[合总總小][计計]\W*$")
_QUALIFIED = re.compile(rf"(?i)^(?:{_WORD})\b|\b(?:{_WORD})\W*$|{_HAN}")
_EVERYTHING = re.compile(rf"(?i)(?:all|overall)(?: [a-z]+s)?|{_WHOLE}")
_CARRIED = re.compile(rf"(?i)(?:{_RUNNING})[:：]?")
_BALANCE = re.compile(rf"(?i)(?:{_CLOSING})[:：]?")
_OF_WHICH = re.compile(r"(?i)\W*(?:of which\b|thereof\b|davon\b|其中)")
_BARE_AVERAGE = re.compile(rf"(?i)(?:{_AVERAGE})\W*")
_SUM_ABOVE = msg("the sum of rows above it")
NEARBY = 40  # how many rows back a subtotal may start without a section or another total to mark the place

Figures = Sequence[float | None]


@dataclass
class Totals:
    rows: set[int] = field(default_factory=set)
    warnings: list[tuple[int, Caveat]] = field(default_factory=list)


def is_plainly_total(label: str) -> bool:
    return bool(BARE_TOTAL.fullmatch(label) or _CERTAIN.search(label))


def may_be_total(label: str) -> bool:
    return bool(_QUALIFIED.search(label) or _BARE_AVERAGE.fullmatch(label) or _CARRIED.fullmatch(label))


def may_be_candidate(label: str) -> bool:
    """Whether its row is tried as a total at all."""
    return len(label) < 100 and bool(_CANDIDATE.search(label))


def with_total_word(cells: Iterable[str]) -> list[str]:
    """Figures and dates have no letters, and that test is far cheaper than the pattern."""
    return list(filter(re.compile(TOTAL_WORD).search, filter(_LETTER.search, cells)))


def find_totals(
    labels: list[list[str]], measures: list[Figures], sections: list[str], context: str, known: set[int]
) -> Totals:
    """`labels` and `measures` are columns. `context` is the table's title and header. `known` rows are totals."""
    if not measures:
        return Totals()
    return _Finder(labels, measures, sections, context).run(known)


class _Finder:
    def __init__(self, labels: list[list[str]], measures: list[Figures], sections: list[str], context: str):
        self.labels, self.measures, self.sections, self.context = labels, measures, sections, context.lower()
        self.size = len(sections)
        self.usually_filled = [column for column in labels if column.count("") <= self.size / 2]
        self.found = Totals()
        self.starts = [0]  # rows at which a run of addends may begin
        self.sums: list[list[float]] = []  # running sums of each measure
        self.left_out = [[0.0] for _ in measures]  # running sums of the totals found, one step a total
        self.order: list[int] = []

    def run(self, known: set[int]) -> Totals:
        candidates = dict.fromkeys(known, "") | self._candidates()
        if candidates or self.size <= 2 * NEARBY:
            self.sums = [list(accumulate((v or 0 for v in column), initial=0)) for column in self.measures]
        rows = sorted(candidates)
        changes = [i for i in range(self.size - 1, 0, -1) if self.sections[i] != self.sections[i - 1]]
        for row, following in zip(rows, [*rows[1:], self.size], strict=False):
            while changes and changes[-1] <= row:
                self.starts.append(changes.pop())
            if row in known or self._is_total(
                row, candidates, following, len(rows) - bisect_left(rows, row) == self.size - row
            ):
                self.found.rows.add(row)
                self.order.append(row)
                self.starts.append(row + 1)
                for running, column in zip(self.left_out, self.measures, strict=True):
                    running.append(running[-1] + (column[row] or 0))
        if not known:
            self._warn_of_unnamed()
        self._warn_of_parts()
        self._warn_of_groups()
        return self.found

    def _warn_of_unnamed(self) -> None:
        """A statement's "Gross profit" is a line that people ask for, so it stays; but it is a sum too."""
        if len(self.labels) != 1 or len(self.measures) < 2 or self.size > 2 * NEARBY:
            return
        for row in sorted(set(range(2, self.size)) - self.found.rows):
            values = [column[row] or 0 for column in self.measures]
            if sum(abs(value) > 20 for value in values) > 1 and (how := self._derivation(row, values)):
                self._warn_of_sum(row, how)

    def _warn_of_sum(self, row: int, wording: str) -> None:
        label = self.labels[0][row]
        self.found.warnings.append(
            (
                row,
                caveat_of(
                    msg(
                        '"{label}" is {wording}, so a sum of all counts them twice',
                        label=label,
                        wording=wording,
                    ),
                    sums=True,
                ),
            )
        )

    def _derivation(self, row: int, values: list[float]) -> str | None:
        for sums, count in (self._between(start, row) for start in {0, *self.starts} if start < row):
            if count > 1 and all(map(isclose, values, sums)):
                return _SUM_ABOVE
        for first in range(row - 1):
            sums, count = self._between(first + 1, row)
            rests = [(column[first] or 0) - total for column, total in zip(self.measures, sums, strict=True)]
            if count and any(sums) and all(map(isclose, values, rests)):
                label = self.labels[0][first]
                return msg('"{label}" less the rows between', label=label)
        return None

    def _warn_of_groups(self) -> None:
        """With no word or shape to show it, an exact sum may be chance, so such rows stay."""
        if len(self.labels) != 1 or self.found.rows or self.found.warnings or not 3 < self.size <= 2 * NEARBY:
            return
        grouped, row = True, 0
        while grouped and row < self.size:
            end = next((end for end in range(row + 3, self.size + 1) if self._equals(row, row + 1, end)), 0)
            grouped, row = bool(end), end
        if grouped:
            self._warn_of_sum(0, msg("the sum of rows below it"))
        elif self._equals(self.size - 1, 0, self.size - 1):
            self._warn_of_sum(self.size - 1, _SUM_ABOVE)

    def _equals(self, row: int, start: int, end: int) -> bool:
        values = [column[row] or 0 for column in self.measures]
        return max(values) > 20 and all(map(isclose, values, self._between(start, end)[0]))

    def _warn_of_parts(self) -> None:
        for column in self.labels[:2] if self.size <= 10 * NEARBY else ():
            if row := next((row for row, label in enumerate(column) if row and _OF_WHICH.match(label)), 0):
                warning = caveat_of(
                    msg(
                        '"{column}" is part of a row above it, so a sum of all counts it twice',
                        column=column[row],
                    ),
                    sums=True,
                )
                self.found.warnings += [] if row - 1 in self.found.rows else [(row, warning)]

    def _candidates(self) -> dict[int, str]:
        found: dict[int, str] = {}
        if self.usually_filled:
            blank = (row for row, cell in enumerate(self.usually_filled[0]) if not cell)
            found = {row: "" for row in blank if not any(column[row] for column in self.labels)}
        for column in reversed(self.labels):
            if hits := set(filter(may_be_candidate, set(column))):
                found |= {row: cell for row, cell in enumerate(column) if cell in hits}
        return found

    def _is_total(self, row: int, candidates: dict[int, str], following: int, trailing: bool) -> bool:
        """`following` is the next candidate's row, and `trailing` says that only candidates come after."""
        label, starts = candidates[row], {0, *self.starts[-NEARBY:]}
        if not label:
            return self._adds_up(row, starts, shortest=2, slack=0)
        sparse = any(not column[row] for column in self.usually_filled)
        alone = len(self.usually_filled) <= 1
        if _CARRIED.fullmatch(label) and row and (sparse or row - 1 in self.found.rows):
            return True
        if _BALANCE.fullmatch(label) and not sparse:  # a line of a statement, which people ask for
            return False
        if _BARE_AVERAGE.fullmatch(label):
            return trailing and (sparse or row - 1 in self.found.rows or self._is_mean(row))
        bare, certain = bool(BARE_TOTAL.fullmatch(label)), bool(_CERTAIN.search(label))
        if not (bare or certain or _QUALIFIED.search(label)):
            leading = bool(_EVERYTHING.fullmatch(label)) and self._leads(row, following)
            shortest = 1 if sparse and label[0] == "*" else 2
            return leading or self._adds_up(row, starts, shortest, slack=0)
        if alone:
            starts |= set(range(max(0, row - NEARBY), row - 1))
        closes = trailing or self.sections[row] != self.sections[row + 1]
        familiar = bare or certain or self._echoes(row, label)
        again = bare and any(candidates[earlier] == label for earlier in self.order[-2:])
        shortest = 1 if sparse or certain or again or (alone and (closes or familiar)) else 2
        slack = 0.002 if alone or sparse or bare else 0
        if self._adds_up(row, starts, shortest, slack):
            return True
        if (familiar or sparse or (alone and len(self.measures) > 1)) and self._leads(row, following):
            return True
        if certain or (bare and sparse) or (bare and all(column[row] is None for column in self.measures)):
            return self._taken_on_trust(row, label)
        if (sparse or (alone and closes)) and familiar and self._largest(row):
            return self._taken_on_trust(row, label)
        if bare and alone and closes and row > 1 and self._is_mean(row):
            return True
        if bare and trailing:
            self.found.warnings.append(
                (
                    row,
                    caveat_of(
                        msg('"{label}" is no sum of the rows above, so it is kept as data', label=label)
                    ),
                )
            )
        return False

    def _between(self, start: int, row: int) -> tuple[list[float], int]:
        """The sums of the data rows from `start` up to `row`, and how many they are."""
        first, last = bisect_left(self.order, start), bisect_left(self.order, row)
        sums = [
            s[row] - s[start] - (t[last] - t[first]) for s, t in zip(self.sums, self.left_out, strict=True)
        ]
        return sums, row - start - (last - first)

    def _agrees(self, row: int, sums: list[float], slack: float) -> bool:
        """Rates do not add up and small counts agree by chance, so most columns must, or the largest."""
        pairs = [
            (value, total)
            for column, total in zip(self.measures, sums, strict=True)
            if (value := column[row])
        ]
        matches = [abs(value) for value, total in pairs if abs(value - total) <= abs(value) * (slack + 1e-9)]
        return bool(matches) and (
            2 * len(matches) > len(pairs) or max(matches) == max(abs(v) for v, _ in pairs)
        )

    def _adds_up(self, row: int, starts: set[int], shortest: int, slack: float) -> bool:
        runs = (self._between(start, row) for start in sorted(starts))
        return any(count >= shortest and self._agrees(row, sums, slack) for sums, count in runs)

    def _leads(self, row: int, following: int) -> bool:
        """A total may stand above its parts."""
        ends = [end for end in (following, self.size) if end - row > 2]
        return any(self._agrees(row, [s[end] - s[row + 1] for s in self.sums], 0) for end in ends)

    def _is_mean(self, row: int) -> bool:
        sums, count = self._between(0, row)
        return count > 1 and self._agrees(row, [total / count for total in sums], 0.005)

    def _echoes(self, row: int, label: str) -> bool:
        """Whether the rest of the label is the table's own word, as in "Total sales" under a column "sales"."""
        above = " ".join(column[row - 1] for column in self.labels) if row else ""
        wording = f"{self.context} {self.sections[row]} {above}".lower()
        words = re.findall(r"\w{2,}", _CANDIDATE.sub("", label).lower())
        return all(word in wording or re.fullmatch(r"\d+|q\d|for|year|month|amount", word) for word in words)

    def _largest(self, row: int) -> bool:
        start = max((start for start in self.starts[-2:] if start < row), default=0)
        verdicts = [
            abs(value) >= max(above) or min(v or 0 for v in column[start:row]) < 0
            for column in self.measures
            if (value := column[row])
            and (above := [abs(v) for v in column[max(start, row - 999) : row] if v])
        ]
        return bool(verdicts) and 2 * sum(verdicts) >= len(verdicts)

    def _taken_on_trust(self, row: int, label: str) -> bool:
        if any(column[row] for column in self.measures):
            self.found.warnings.append(
                (
                    row,
                    caveat_of(
                        msg('"{label}" is left out as a total, but the rows do not add up to it', label=label)
                    ),
                )
            )
        return True
