"""One stretch of text, parsed once: its words, figures, periods and clause boundaries."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from agent.evidence import cues
from agent.evidence.mentions import mentions_of
from agent.evidence.periods import Period
from agent.evidence.quantities import Mention
from agent.evidence.sentences import Span
from agent.evidence.words import Word, is_chinese, words_of

SINCE = re.compile(
    r"(?:\b(?:from|since)|(?:%|percent|\d|up|down) (?:over|on))(?: the| fiscal)*\s*$|[自从]\s*$", re.I
)
BETWEEN = re.compile(r"\bbetween(?: the| fiscal| years?| (?:start|beginning) of)*\s*$", re.I)
PAIRED = re.compile(r"\bbetween [^,;0]{1,60}? (and) (?!0)", re.I)
SPACER = re.compile(r"(?:\s|fiscal|year|FY|end of)*", re.I)


@dataclass(slots=True, eq=False)
class When:
    """A period, a list of periods, or a range between two."""

    start: int
    end: int
    parts: list[tuple[Period, ...]]  # each with its readings
    ranged: bool = False
    base: bool = False  # what a change is measured from: "up from 2018"


class Reading:
    def __init__(self, text: str) -> None:
        self.written = text
        self.text = text  # as written, but for any labels that have been covered
        self.chinese = is_chinese(text)
        self.mentions = mentions_of(text)

    def cover(self, spans: list[Span]) -> None:
        """Hides labels such as "Reserves and accruals" or "Increase in stock", whose words are not the sentence's."""
        _ = self.words
        for start, end in spans:
            self.text = self.text[:start] + "X" * (end - start) + self.text[end:]
        for stale in ("bare", "separators", "clauses", "rivals"):
            self.__dict__.pop(stale, None)

    @cached_property
    def dates(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind == "period"]

    @cached_property
    def words(self) -> list[Word]:
        """Content words outside periods."""
        return words_of(self._without(self.dates))

    @cached_property
    def ideas(self) -> frozenset[str]:
        return frozenset(word.idea for word in self.words)

    @cached_property
    def bare(self) -> str:
        """The text with figures covered, so that a comma or "and" inside one is no boundary."""
        spans = [(m.start, m.end) for m in self.mentions if self.text[m.start] != "X"] + [
            (when.start, when.end) for when in self.whens
        ]
        text = self.text
        for start, end in spans:
            text = text[:start] + "0" * (end - start) + text[end:]
        return text.replace("0,0", "0;0")

    @cached_property
    def separators(self) -> list[int]:
        paired = {found.start(1) for found in PAIRED.finditer(self.bare)}
        return [found.start() for found in cues.SEPARATOR.finditer(self.bare) if found.start() not in paired]

    @cached_property
    def clauses(self) -> list[int]:
        return [found.start() for found in cues.CLAUSE.finditer(self.bare)]

    def piece(self, position: int) -> int:
        return bisect_right(self.separators, position)

    def piece_span(self, position: int) -> Span:
        piece = self.piece(position)
        edges = [0, *self.separators, len(self.text)]
        return edges[piece], edges[piece + 1]

    def clause(self, position: int) -> int:
        return bisect_right(self.clauses, position)

    def between(self, start: int, end: int) -> list[Word]:
        return [word for word in self.words if start <= word.start < end]

    @cached_property
    def rivals(self) -> list[Span]:
        """What the subject is compared with: "than West", "较10月"."""
        spans = []
        figures = [mention.start for mention in self.mentions if mention.kind in ("number", "time")]
        for cue in cues.RIVAL.finditer(self.text):
            stop = cues.RIVAL_END.search(self.bare, cue.end())
            end = min([stop.start() if stop else len(self.text), *(at for at in figures if at >= cue.end())])
            spans.append((cue.end(), end))
        return spans

    def rival_at(self, position: int) -> Span | None:
        for span in self.rivals:
            if span[0] <= position < span[1]:
                return span
        return None

    @cached_property
    def whens(self) -> list[When]:
        whens: list[When] = []
        for date in self.dates:
            last = whens[-1] if whens else None
            gap = self.text[last.end : date.start] if last else ""
            through = last and cues.THROUGH.fullmatch(gap) and len(last.parts) == 1
            listed = (
                last
                and not last.ranged
                and (joiner := cues.AND.match(gap))
                and SPACER.fullmatch(gap, joiner.end())
            )
            if last and (through or (listed and self._alike(last.parts[-1][0], date.periods[0]))):
                last.ranged = bool(through or BETWEEN.search(self.text, 0, last.start))
                last.parts.append(date.periods)
                last.end, last.base = date.end, False
            else:
                since = SINCE.search(self.text, max(0, date.start - 24), date.start)
                against = (
                    bool(whens)
                    and self.text.endswith(" over ", 0, date.start)
                    and self._alike(whens[-1].parts[0][0], date.periods[0])
                )
                whens.append(When(date.start, date.end, [date.periods], base=bool(since or against)))
        for when in whens:
            _share_years(when)
            within = self.text.endswith(" in ", 0, when.start) or self.text.startswith(
                ("的", "（不"), when.end
            )
            if (
                when.ranged and within and when.parts[0][0].is_day
            ):  # "1,051 in 1 May to 7 May" is one period's
                when.parts, when.ranged = [(when.parts[0][0].through(when.parts[-1][0]),)], False
        return whens

    @staticmethod
    def _alike(one: Period, other: Period) -> bool:
        return (one.months == other.months and one.is_day == other.is_day) or (one.is_day and other.is_year)

    def _without(self, mentions: list[Mention]) -> str:
        text = self.text
        for mention in mentions:
            text = text[: mention.start] + " " * (mention.end - mention.start) + text[mention.end :]
        return text


def _share_years(when: When) -> None:
    """In "October to December 2026" the year is both months'; in "June 30, 2019 and 2018" the day is both years'."""
    first, last = when.parts[0][0], when.parts[-1][0]
    if len(when.parts) == 1:
        return
    if first.is_day and last.is_year:
        when.parts = [
            when.parts[0],
            *((part[0], first.shifted(12 * (part[0].year - first.year))) for part in when.parts[1:]),
        ]
    elif first.year or last.year:
        whole = first.through(last) if when.ranged else None
        for index, part in enumerate(when.parts):
            year = (whole[index > 0] // 10_000) if whole else last.year or first.year
            when.parts[index] = tuple(period.in_year(year) for period in part)
