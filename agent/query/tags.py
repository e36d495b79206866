"""What code can find in a question by itself: periods, numbers, values, and the words that shape a query."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from agent.definitions.folder import Definitions
from agent.definitions.mentions import Chars, Mentions, Valued, band_in, span
from agent.definitions.sources import Column
from agent.definitions.survey import currencies_of
from agent.files import Folder
from agent.lang.numbers import Number, find_numbers
from agent.lang.period_words import PeriodMention, find_periods
from agent.lang.units import CURRENCIES, UnitMention, find_units
from agent.lang.words import Cue, Word, cues_in, is_empty, is_han, means_money, words_in
from agent.language import questions_in
from agent.query.unlisted import holding

SIGNS = (">", ">=", "<", "<=")
RANKING = ("most", "least", "best", "worst")
MOVING = ("change", "rise", "fall")
_BEHIND = {"or more": ">=", "or less": "<="}


@dataclass(frozen=True)
class Limit:
    """A number, with the comparison and the unit that stand beside it."""

    start: int
    end: int
    sign: str  # "=" where none does
    value: Number
    unit: str = ""


def chars_of(thing: Cue | Word | Limit | UnitMention) -> Chars:
    return span(thing.start, thing.end)


class Tags:
    def __init__(self, text: str, known: Definitions, folder: Folder | None = None) -> None:
        self.text, self.known = text, known
        whole = Mentions(text)
        columns = [column for source in known.sources for column in source.columns if column.is_label]
        values = whole.values(columns, known) + (_unlisted(whole, columns, known, folder) if folder else [])
        # 销售 is a kind of document, but not in 销售收入.
        money = [chars_of(word) for word in whole.words if means_money(word.text)]
        spelt = {name for measure in known.entries.measures for name in measure.names if is_han(name)}
        money += [span(*found.span()) for name in spelt for found in re.finditer(re.escape(name), text)]
        values = [value for value in values if not any(value.chars < word for word in money)]
        values += _currencies_named(text, columns, values)
        # "May Chen" and "Top Shelf" are names, whatever their words may be elsewhere.
        names = [value.chars for value in values if value.strength >= 0.8 and value.column.kind != "flag"]
        bands = [band for s in known.sources for c in s.of_kind("number") if (band := band_in(text, c.name))]
        names += bands
        self.periods = [
            p
            for p in [*find_periods(text), *_years_after_over(text, known)]
            if not any(span(p.start, p.end) < name for name in names)
        ]
        self.preamble = _preamble(text, values, whole, known)
        self.periods = [period for period in self.periods if period.start not in self.preamble]
        found = [cue for cue in cues_in(text) if cue.start not in self.preamble]
        # "The same month last year" is a comparison, though it ends in a period.
        swallowed = [p for p in self.periods if any(chars_of(c) > span(p.start, p.end) for c in found)]
        self.periods = [period for period in self.periods if period not in swallowed]
        self.dated = frozenset(n for period in self.periods for n in range(period.start, period.end))
        self.cues = [
            cue
            for cue in found
            if (cue.kind == "end" or not chars_of(cue) & self.dated)
            and not any(chars_of(cue) < name for name in names)
        ]
        # In "how many drops", the word is a thing and no fall.
        self.cues = [
            c
            for c in self.cues
            if c.kind not in MOVING or not any(h.end + 1 == c.start for h in self.cued("count"))
        ]
        self.aside = self._tail()
        edges = [(min(name), max(name) + 1) for name in names] + [
            (c.start, c.end) for c in self.cues if c.end - c.start > 1
        ]
        self.cuts = {edge for pair in [*edges, *((p.start, p.end) for p in self.periods)] for edge in pair}
        self.mentions = Mentions(
            text, self.dated.union(self.aside, *map(chars_of, self.cued("untaxed"))), self.cuts
        )
        shaping = frozenset(n for cue in self.cues if cue.kind != "they" for n in range(cue.start, cue.end))
        self.values = [
            value if not value.chars <= shaping else replace(value, strength=0.1 * (value.strength >= 0.8))
            for value in values
            if not value.chars & self.dated and not any(value.chars < name for name in names)
        ]
        self.units = [unit for unit in find_units(text) if not chars_of(unit) & self.dated]
        self.counts: list[Limit] = []  # as in "top 5"
        self.limits: list[Limit] = []
        self._read_numbers(
            frozenset().union(
                self.dated,
                *bands,
                *(v.chars for v in self.values if v.strength >= 0.8 or _ends_in_a_number(v, text)),
            )
        )

    @cached_property
    def words(self) -> list[Word]:
        return words_in(self.text, self.cuts)

    def cued(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.cues if cue.kind in kinds]

    def gap(self, start: int, end: int) -> int:
        """How many words that say something stand between two places."""
        return sum(not is_empty(word.text) for word in words_in(self.text[start:end])) if start <= end else 99

    def _tail(self) -> Chars:
        """In "who was top, and what did they spend", the rest asks only for the figure that they were ranked by."""
        tail = (questions_in(self.text) or [""])[-1]
        start = self.text.rfind(tail)
        is_ranked = any(cue.start < start for cue in self.cued(*RANKING))
        is_plain = sum(not is_empty(word.text) for word in words_in(tail)) <= 1
        has_pronoun = any(cue.start >= start for cue in self.cued("they"))
        return (
            span(start, len(self.text)) - self.dated
            if is_ranked and is_plain and has_pronoun
            else frozenset()
        )

    def _read_numbers(self, taken: Chars) -> None:
        for number in find_numbers(self.text):
            start, end = number.start, number.end
            if taken & span(start, end):
                continue
            unit = next((u for u in self.units if u.end == start or 0 <= u.start - end <= 1), None)
            name = "%" if self.text[end : end + 2].lstrip().startswith("%") else unit.unit if unit else ""
            end = max(end, unit.end) if unit else self.text.index("%", end) + 1 if name else end
            start = min(start, unit.start) if unit else start
            before = next((c for c in self.cues[::-1] if 0 <= start - c.end <= 1), None)
            reach = 3 if is_han(self.text) else 12
            after = next(
                (c for c in self.cues if 0 <= c.start - end <= reach and self.gap(end, c.start) <= 1), None
            )
            earlier = self.limits[-1] if self.limits else None
            if before and before.kind in SIGNS:
                self._limit(Limit(before.start, end, before.kind, number.value, name), before)
            elif self.text[end : end + 1] == "+":
                self._limit(Limit(start, end + 1, ">=", number.value, name))
            elif after and after.kind in _BEHIND:
                self._limit(Limit(start, after.end, _BEHIND[after.kind], number.value, name), after)
            elif (
                earlier
                and earlier.sign == "="
                and self.text[earlier.end : start].strip() in ("and", "to", "-", "到", "至")
            ):
                self.limits[-1] = replace(earlier, sign=">=", unit=name)
                self._limit(Limit(earlier.start, end, "<=", number.value, name), *self.cued("between"))
            elif not name and isinstance(number.value, int) and self._is_a_count(start, end, before, after):
                self.counts.append(Limit(start, end, "=", number.value))
            elif not number.spelt:
                is_a_total = (
                    name in CURRENCIES and self.cued("which") and number.value >= 1000
                )  # "which cleared £200k"
                self._limit(Limit(start, end, ">=" if is_a_total else "=", number.value, name))

    def _is_a_count(self, start: int, end: int, before: Cue | None, after: Cue | None) -> bool:
        is_beside = any(cue and cue.kind in (*RANKING, "which") for cue in (before, after))
        is_in_a_cue = any(chars_of(cue) & span(start, end) for cue in self.cues)
        is_trailing = any(0 <= start - cue.end <= 1 for cue in self.cued(*RANKING))
        return bool(self.cued(*RANKING)) and (is_beside or is_trailing) and not is_in_a_cue

    def _limit(self, limit: Limit, *cues: Cue) -> None:
        self.limits.append(limit)
        self.cues = [cue for cue in self.cues if cue not in cues and not chars_of(cue) <= chars_of(limit)]
        self.units = [unit for unit in self.units if not chars_of(unit) <= chars_of(limit)]


def _ends_in_a_number(value: Valued, text: str) -> bool:
    """As "type 1" does, of Type 1 Sub-base."""
    return value.strength > 0.5 and bool(re.fullmatch(r"\D+ \d+", text[value.start : value.end]))


def _years_after_over(text: str, known: Definitions) -> list[PeriodMention]:
    """ "Sales over 2026" is a period where the tables have that year, and otherwise an amount."""
    years = {day[:4] for source in known.sources for column in source.columns for day in column.days}
    found = re.finditer(r"(?:\bover |(?<=than ))(\d{4})(?= ?(?:[?,.](?!\d)|$))", text, re.IGNORECASE)
    return [
        PeriodMention(*match.span(), match[1])
        for match in found
        if match[1] in years and not find_periods(text)
    ]


def _currencies_named(text: str, columns: list[Column], values: list[Valued]) -> list[Valued]:
    """ "Sterling" is the value GBP."""
    return [
        Valued(column, (value,), found.start, found.end, 0.9)
        for found in find_units(text)
        if found.end - found.start > 1
        and not any(chars_of(found) & value.chars for value in values)
        and not re.search(r"\d", text[max(found.start - 2, 0) : found.end + 1])
        for column in columns
        for value, code in zip(column.values, currencies_of(column), strict=False)
        if code == found.unit and column.distinct > 1
    ]


def _preamble(text: str, values: list[Valued], mentions: Mentions, known: Definitions) -> Chars:
    """ "The partners meet tomorrow." before a question says why it is asked, and names nothing of the tables."""
    opening = re.match(
        r"[^?？]{4,}?(?:[.!] (?=[A-Z])|[。！]|(?<=[^年月日度])，(?=.*(?:多少|哪)))(?=.{4})", text
    )
    chars = span(*opening.span()) if opening else frozenset()
    named = (
        [mentions.name(name) for measure in known.entries.measures for name in measure.names]
        if opening
        else []
    )
    if opening and opening[0].endswith("，") and find_periods(opening[0]):
        return frozenset()
    is_of_tables = any(value.strength > 0.5 and value.chars & chars for value in values) or any(
        n.strength > 0.5 and n.chars & chars for n in named
    )
    return (
        frozenset()
        if is_of_tables or any(cue.kind in ("not", "which", "count") for cue in cues_in(text[: len(chars)]))
        else chars
    )


def _unlisted(mentions: Mentions, columns: list[Column], known: Definitions, folder: Folder) -> list[Valued]:
    """Values of the columns that have too many to keep a list of."""
    words = [
        word.text
        for word in mentions.words
        if len(word.text) > (1 if is_han(word.text) else 2) and not is_empty(word.text)
    ]
    large = [column for column in columns if not column.is_listed and column.kind != "flag"][:8]
    if not words or not large:
        return []
    found = []
    for column, values in zip(large, holding(words[:20], large, known, folder), strict=True):
        listed = set(column.values)
        more = replace(column, values=[value for value in values if value not in listed])
        found += [replace(valued, column=column) for valued in mentions.values([more], known)]
    return found
