"""Which part of a sentence speaks of which figure."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from agent.evidence import cues
from agent.evidence.quantities import Mention
from agent.evidence.reading import Reading
from agent.evidence.units import RELATIVE, SIZES
from agent.evidence.words import Word, ideas_of
from agent.language import Language

if TYPE_CHECKING:
    from agent.evidence.timing import Timing

Role = Literal["level", "change", "share", "mean", "median", "rank", "ratio"]
OWN, SAME_CLAUSE, LATER, EARLIER_CLAUSE, CONTEXT = range(5)
GOES_ON = re.compile(r"[,—]\s*(?:was|were|is|are|came|occurred|went|in|for|at)\b|，(?:出现|发生|来自)")
FRONTED = re.compile(r"\s*(?:(?:At|With|Up|Down|Totall?ing)\b|以|凭借)")
TURN = re.compile(r"\b(?:from|than|to|against|ahead|behind|above|below|beat|while)\b")
COMPARING = ideas_of("more less fewer higher lower")
VERSUS = re.compile(r" (?:vs\.?|versus|against) |\s?[对比]\s?")
SOME_OF = re.compile(r" of (?:them|these|those|whom)\b")  # "214 tickets, 42 of them urgent"
OPENING = re.compile(r"[(（][^()（）]*$")
NOUN_GAP = re.compile(r"[ -]?|\s?[个件名位家次张辆台条项笔]?")


@dataclass(slots=True)
class Setting:
    """What surrounds a sentence."""

    language: Language = "en"
    labels: list[Reading] = field(default_factory=list)  # a cell's header and row, which bind like its words
    firm: list[Reading] = field(default_factory=list)  # lead-ins and short headings, nearest first
    earlier: list[Reading] = field(default_factory=list)  # the sentences before it, nearest first
    loose: list[Reading] = field(default_factory=list)  # titles, which permit but never bind
    question: Reading | None = None
    frames: list[Reading] = field(default_factory=list)  # the latest text before it that names a period
    advice: bool = False  # it stands under a heading of recommendations

    @property
    def around(self) -> list[Reading]:
        return [*self.labels, *self.firm, *self.earlier, *self.loose, *filter(None, [self.question])]


@dataclass(eq=False)
class Claim:
    """A figure, or a word such as "fell", with the words that belong to it."""

    reading: Reading
    mention: Mention
    setting: Setting
    siblings: list["Claim"]  # all those of the sentence, in order
    start: int = 0  # its own stretch of the sentence
    end: int = 0
    place: tuple[int, int] = (0, 1)  # in a list of figures: its position, and the list's length
    host: "Claim | None" = None  # the figure that it follows in brackets, or after ", or"
    roles: frozenset[Role] = frozenset({"level"})
    direction: int = 0
    stance: Literal["", "from", "to", "versus", "whole"] = ""
    summed: bool = False  # it is called a total
    spread: bool = False  # it may be any one of many values: "peaked at", "ranged from"
    timing: "Timing | None" = None  # once it has been read
    weights: dict[str, float] | None = None  # its ideas by closeness, once they have been weighed

    @property
    def text(self) -> str:
        return self.reading.written[self.mention.start : self.mention.end]

    @cached_property
    def head(self) -> str:
        """Its own words before it, less any hedge."""
        head = self.reading.text[max(self.start, self.mention.start - 160) : self.mention.start]
        return cues.without_hedge(head)

    @property
    def tail(self) -> str:
        return self.reading.text[self.mention.end : self.end]

    @cached_property
    def own(self) -> list[Word]:
        mention = self.mention
        return [
            w
            for w in self.reading.between(self.start, self.end)
            if not mention.start <= w.start < mention.end
        ]

    @cached_property
    def noun(self) -> Word | None:
        """What it counts: the word right after it."""
        pair = self.mention.pair
        end = max(self.mention.end, pair.end if pair else 0)
        word = next((word for word in self.own if word.start >= end), None)
        if self.mention.unit:
            inside = self.reading.between(self.mention.start, self.mention.end)[1:]
            return inside[-1] if inside and self.mention.unit in SIZES else None
        if not word or not NOUN_GAP.fullmatch(self.reading.text, end, word.start):
            return None
        return None if word.key in COMPARING else word

    @property
    def relative(self) -> bool:
        return self.mention.unit in RELATIVE

    @property
    def bound(self) -> int:
        """1 for a lower bound such as "over 5", -1 for an upper one, and 0 for any other figure."""
        text, mention = self.reading.text, self.mention
        within = text.endswith("within ", 0, mention.start) or text.startswith(
            ("以内", "以下", "内"), mention.end
        )
        return {"over": 1, "under": -1}.get(mention.hedge, -within)

    @property
    def is_aside(self) -> bool:
        """Whether its words are about itself alone, and no guide to the figures around it."""
        return self.stance in ("from", "versus") or self.host is not None

    def tier(self, position: int) -> int | None:
        """How closely the word at this position is tied to the figure; None when it belongs to another."""
        reading, at = self.reading, self.mention.start
        if rival := reading.rival_at(position):
            owner = self._owner_of_rival(rival[1])
            return OWN if owner and self in (owner, *(c for c in self.siblings if c.host is owner)) else None
        if self.start <= position < self.end:
            return OWN
        owner = self.owner(position)
        if owner is None:  # "The largest fall, 621, was in the East"
            goes_on = GOES_ON.match(reading.text, reading.piece_span(position)[0])
            return LATER if goes_on and reading.clause(position) == reading.clause(at) else None
        if owner.noun and self.noun and owner.noun.start <= position < owner.noun.end:
            return None
        if owner is self.host:
            return SAME_CLAUSE
        after_owner = position >= owner.mention.end
        ours = owner.host and owner.host.mention in (self.mention, self.mention.pair)
        if owner.is_aside and not ours and (after_owner or owner.host):
            return None
        same = reading.clause(position) == reading.clause(at)
        if position < at:
            return SAME_CLAUSE if same else EARLIER_CLAUSE
        counted = owner.bound and not self.mention.unit  # "12 urgent Billing tickets took over 48 hours"
        return LATER if same and (after_owner or counted) and not SOME_OF.match(owner.tail) else None

    def owner(self, position: int) -> "Claim | None":
        """The figure in whose stretch of the sentence this position lies."""
        first = None
        for claim in self.siblings:
            if claim.start <= position < claim.end:
                if claim.mention.start <= position < claim.mention.end:
                    return claim
                first = first or claim
        return first

    def _owner_of_rival(self, end: int) -> "Claim | None":
        """In "ahead of West's 1,200" the rival has a figure of its own."""
        for index, claim in enumerate(self.siblings):
            if claim.mention.start >= end:
                text, after = self.reading.text, self.siblings[index + 1 : index + 2]
                if after and VERSUS.fullmatch(text, claim.mention.end, after[0].mention.start):
                    return after[0]  # "East beat West (1,140 vs 560)"
                gap = cues.without_hedge(text[end : claim.mention.start])
                owns = cues.OWNS.fullmatch(gap) or (index and gap.strip() == "with")
                return (
                    claim
                    if owns
                    and not claim.mention.pair
                    and claim.roles != {"change"}
                    and claim.mention.kind != "quote"
                    else None
                )
        return None

    def distance(self, position: int) -> int:
        """Words after a figure, within its own stretch, come before any word ahead of it."""
        gap = position - self.mention.start
        return gap if gap >= 0 and position < self.end else 1000 + abs(gap)


def claims_of(reading: Reading, pivots: Sequence[Mention], setting: Setting) -> list[Claim]:
    """Shares the sentence out among these mentions."""
    claims: list[Claim] = []
    claims += [Claim(reading, mention, setting, claims) for mention in pivots]
    if not claims:
        return claims
    for left, right in pairwise(claims):
        left.end = right.start = _cut(reading, left.mention.end, right.mention.start)
    last = claims[-1]
    last.end = _separator(reading, last.mention.end, len(reading.text)) or len(reading.text)
    _find_hosts(claims)
    _look_ahead(claims)
    _find_lists([claim for claim in claims if not claim.host])
    for left, right in pairwise(claims):
        if left.mention.pair is right.mention:
            right.start, left.end, right.host = left.start, right.end, left.host
    return claims


def _separator(reading: Reading, start: int, end: int) -> int | None:
    index = bisect_left(reading.separators, start)
    return (
        reading.separators[index]
        if index < len(reading.separators) and reading.separators[index] < end
        else None
    )


def _cut(reading: Reading, start: int, end: int) -> int:
    """Where the words after one figure end and those before the next begin."""
    bracket = OPENING.search(reading.bare, start, end)
    closing = re.compile(r"[a-z ]{0,12}[)）](?=\s*(?!in |for |on |during |of )\w)").match(
        reading.bare, start, end
    )
    if closing and not _separator(reading, start, end):
        return closing.end()
    if cut := _separator(reading, start, bracket.start() if bracket else end):
        return cut
    if found := bracket or cues.WEAK_SEPARATOR.search(reading.bare, start, end):
        return found.start()
    gap = reading.text[start:end]
    if whole := re.search(r"\b(?:out )?of (?:the |an? |all )?(?:total (?:of )?)?$", gap):
        return start + whole.start()
    if re.match(r"\)?\s*(?:in|for|on|during|of)\b", gap):
        return end
    noun = re.match(r"[ -]?[a-z]+|\s?[一-鿿]?", gap)
    return start + (noun.end() if noun else 0)


def _look_ahead(claims: list[Claim]) -> None:
    """In "At 1,563, East led in October" the figure's subject comes after it."""
    first, reading = claims[0], claims[0].reading
    last = next((claim for claim in reversed(claims) if claim.host is first), first)
    if (
        FRONTED.match(reading.text)
        and reading.piece(first.mention.start) == 0
        and reading.text[last.end : last.end + 1] in ",，"
    ):
        start = last.end + 1
        end = min([len(reading.text), *(c.mention.start for c in claims if c.mention.start > start)])
        end = _separator(reading, start, end) or end
        turn = TURN.search(reading.bare, start, end)
        first.end = turn.start() if turn else end


def _find_hosts(claims: list[Claim]) -> None:
    for index, claim in enumerate(claims[1:], 1):
        text, at = claim.reading.bare, claim.mention.start
        bracket = OPENING.search(text, max(0, at - 120), at) if "(" in text or "（" in text else None
        if bracket:
            claim.host = next((c for c in reversed(claims[:index]) if c.mention.end <= bracket.start()), None)
            if claim.host and claim.host.end < bracket.start():
                claim.host = None
        elif re.fullmatch(r"[,，]?\s*(?:or|即|或)", cues.without_hedge(text[claim.start : at])):
            claim.host = claims[index - 1]


def _find_lists(claims: list[Claim]) -> None:
    """Figures in a list share the words around it, and each takes its own turn of any list of labels."""
    runs = [[claims[0]]]
    for left, right in pairwise(claims):
        text = left.reading.text
        joined = cues.AND.fullmatch(cues.without_hedge(text[right.start : right.mention.start]) + " ")
        between = left.tail.strip()
        alike = left.relative == right.relative and left.mention.kind == right.mention.kind
        if joined and alike and (not between or right.tail.strip().startswith(between)):
            runs[-1].append(right)
        else:
            runs.append([right])
    for run in runs:
        start, end = run[0].start, run[-1].end
        for index, claim in enumerate(run):
            claim.start, claim.end, claim.place = start, end, (index, len(run))
            for guest in claim.siblings:
                if guest.host is claim and len(run) > 1:
                    guest.place = claim.place
