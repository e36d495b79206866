"""A source's sentences, and how a figure in one compares with a claim."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, permutations

from agent.evidence import cues
from agent.evidence.claims import OWN, SAME_CLAUSE, Claim, Setting, claims_of
from agent.evidence.contrasts import contrast
from agent.evidence.quantities import Mention
from agent.evidence.reading import Reading
from agent.evidence.roles import assign_roles, moves
from agent.evidence.sentences import blanked, units_of
from agent.evidence.timing import Timing, timing_of
from agent.evidence.units import MEASURES, MONEY, RELATIVE, Unit, factor
from agent.evidence.values import Value, amounts, says
from agent.evidence.words import KNOWN, Word, ideas_of, other_measure

DURATIONS = frozenset({"hour", "day", "week", "month", "year"})
AUXILIARY = re.compile(r"\b(?:is|are|was|were|ha[sd]|have|will|must|may|can)\b")
SAME_SUBJECT = re.compile(
    rf"\W*(?:and|but) {AUXILIARY.pattern}"
)  # "claims are due in 30 days and are paid in 10"
NEGATION = re.compile(
    r"\b(?:not?|never|cannot|only|unless|without|otherwise)\b|n['’]t|[无没未否]|不(?![到足])", re.I
)


@dataclass(eq=False)
class Line:
    """A sentence of a source."""

    text: str
    start: int
    end: int
    above: str  # its headings, its lead-in and the sentences just before it

    @cached_property
    def ideas(self) -> set[str]:
        return ideas_of(self.text)

    @cached_property
    def context(self) -> set[str]:
        return ideas_of(self.above)

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.text)

    @cached_property
    def claims(self) -> list[Claim]:
        pivots = [mention for mention in self.reading.mentions if mention.kind in ("number", "time")]
        return assign_roles(claims_of(self.reading, pivots, Setting()))

    @cached_property
    def dates(self) -> list[Claim]:
        return claims_of(self.reading, self.reading.dates, Setting())


@lru_cache(maxsize=512)
def lines_of(text: str) -> list[Line]:
    plain = blanked(text)
    lines: list[Line] = []
    for unit in units_of(text, plain):
        above = [plain[start:end] for start, end in (*unit.leads, *unit.headings, *unit.header)]
        lines.append(
            Line(
                plain[unit.start : unit.end],
                unit.start,
                unit.end,
                " ".join(above + [line.text for line in lines[-2:]]),
            )
        )
    return lines


def weights_of(claim: Claim) -> dict[str, float]:
    """The ideas around a figure, each weighed by how closely it is tied to it."""
    if claim.weights is not None:
        return claim.weights
    weights = {idea: 0.5 for reading in claim.setting.firm for idea in reading.ideas}
    weights |= {idea: 1.0 for reading in claim.setting.labels for idea in reading.ideas}
    reading, mention = claim.reading, claim.mention
    pieces = (reading.piece(mention.start), _turn_piece(claim))
    moved = (
        [move.span() for move in moves(reading.text)] if claim.roles == {"change"} and reading.chinese else []
    )
    words = [w for w in reading.words if not any(start <= w.start < end for start, end in moved)]
    has_subject = any(claim.start <= word.start < mention.start for word in words)
    verb = SAME_SUBJECT.match(claim.head) and AUXILIARY.search(reading.text)
    for word in words:
        tier = OWN if claim.start <= word.start < mention.start else claim.tier(word.start)
        owner = None if tier is None else claim.owner(word.start)
        if tier is None or (
            owner
            and owner.mention.start <= word.start < owner.mention.end
            and owner.mention.unit == mention.unit
        ):
            continue
        if tier == OWN:
            weight = 1.0 if reading.piece(word.start) in pieces else 0.7 if pieces[1] is None else 0.4
        elif owner and word.start >= owner.mention.start:
            weight = 0.8 if tier == SAME_CLAUSE else 0.15 if word.start < owner.mention.end else 0.5
        else:
            weight = 1.0 if verb and word.end < verb.start() else 0.25 if has_subject else 0.8
        weight *= 1.5 if word == claim.noun else 1 if word.key.isascii() or len(word.key) > 1 else 0.6
        weights[word.idea] = max(weight, weights.get(word.idea, 0))
    claim.weights = weights
    return weights


def _turn_piece(claim: Claim) -> int | None:
    """In "A and B were 1 and 2 respectively", the stretch that names this figure's subject."""
    index, count = claim.place
    if count == 1 or any(len(when.parts) == count for when in claim.reading.whens):
        return None
    first = next(other for other in claim.siblings if other.start == claim.start)
    piece = claim.reading.piece(first.mention.start) - (count - 1 - index)
    return piece if piece >= 0 and re.search("respective|分别", claim.reading.text) else None


def same_value(ours: Mention, theirs: Mention) -> float | None:
    if theirs.kind == "name" or (theirs.kind == "period" != ours.kind and not theirs.value):
        return None
    if ours.kind == "period":
        return 0.0 if any(a.is_shown_by(b) for a in ours.periods for b in theirs.periods) else None
    if (
        (ours.unit in RELATIVE) != (theirs.unit in RELATIVE)
        or (ours.unit == "pp" and theirs.unit == "%")
        or (ours.kind == "time") != (theirs.kind == "time")
    ):
        return None
    if ours.ordinal != theirs.ordinal and (ours.soft or theirs.soft):
        return None
    if {ours.hedge, theirs.hedge} == {"over", "under"} and ours.soft:
        return None
    value = Value(theirs.amount, Unit(theirs.unit), theirs.kind == "time")
    for actual in amounts(value, ours) or (
        [theirs.amount] if theirs.unit == "m" and ours.unit in MONEY else []
    ):
        if (
            says(ours, actual)
            or (actual < 0 and not ours.signed and says(ours, -actual))
            or (theirs.unit == "m" and says(ours, actual * 1e6))
        ):
            return actual
        if ours.signed and ours.value < 0 < actual and says(ours, -actual):
            return -actual
    return None


def same_kind(claim: Claim, theirs: Claim) -> bool:
    """Whether the source's figure is of the kind that the claim could have meant."""
    ours, other = claim.mention, theirs.mention
    if ours.kind == "period":
        return ours.periods[0].is_year or not other.periods[0].is_year
    if ours.kind != other.kind or ours.ordinal != other.ordinal or (other.soft and other.value == 1):
        return False
    alike = bool(ours.unit) == bool(other.unit) and factor(ours.unit, other.unit) is not None
    alike = alike or {ours.unit, other.unit} <= DURATIONS
    return alike and (claim.roles == {"change"}) == (theirs.roles == {"change"})


def in_step(claim: Claim, theirs: Claim, rival: Claim) -> bool:
    """Two figures of one phrase ("from 5 to 7", "5–7") are told apart by their place in it, not by words."""
    if theirs.reading is not rival.reading:
        return False
    if (
        theirs.start == rival.start
        and theirs.place[1] > 1
        and not timing_of(theirs).options
        and _turn_piece(theirs) is None
    ):
        return True
    if theirs.mention.pair is rival.mention or (
        claim.stance and claim.stance == theirs.stance != rival.stance
    ):
        return True
    return "from" in (theirs.stance, rival.stance) and claim.mention.kind == "period"


def _per(claim: Claim) -> str:
    """The time that a rate is for: $4,200 a month is not $4,200 a week."""
    found = cues.PER.match(claim.tail) or cues.PER_BEFORE.search(claim.head)
    word = found[found.lastindex or 0].lower() if found else ""
    return MEASURES.get(word) or cues.PER_WORDS.get(word, word)


def _is_reversed(claim: Claim, theirs: Claim) -> bool:
    """A rule for "over 6 hours" is not one for "under 6 hours", unless it is denied of them."""
    return (
        {claim.mention.hedge, theirs.mention.hedge} == {"over", "under"}
        and len({word.idea for word in claim.own} - theirs.reading.ideas) <= 2
        and not NEGATION.search(claim.reading.text + theirs.reading.text)
    )


def _is_whole_for_part(claim: Claim, theirs: Claim) -> bool:
    """From "412 of 530 staff replied" it does not follow that 530 replied."""
    part, whole = theirs.mention.pair, theirs.mention
    if claim.mention.pair or not part or "of" not in theirs.reading.text[part.end : whole.start]:
        return False
    ours, said = ([w.idea for w in c.own if w.start >= c.mention.end][:2] for c in (claim, theirs))
    return len(ours) == 2 and ours == said and not cues.WHOLE.search(claim.head.lower())


def sides_with(claim: Claim, one: Claim, other: Claim) -> bool:
    """Whether the claim says "part-time" with one figure of the source, where the other has "full-time"."""
    ours, said = _phrases(claim.own) & _phrases(one.own), claim.reading.ideas
    theirs = {word.idea for word in other.own}
    if one.reading is other.reading and not claim.reading.chinese:  # "opens on 1 May and closes on 9 June"
        own, rivals = ([w.idea for w in c.own if w.end <= c.mention.start][-1:] for c in (one, other))
        if (
            own
            and rivals
            and own[0] in {word.idea for word in claim.own}
            and own[0] not in theirs
            and rivals[0] not in said
        ):
            return True
    return any(
        head == same and kind not in theirs and rival not in said
        for kind, head in ours
        for rival, same in _phrases(other.own)
    )


def names_fellow(claim: Claim, theirs: Claim, passage: list[Line]) -> bool:
    """Whether the claim puts "tenant" for the source's "landlord", two words that the source itself sets apart."""
    ours, said = claim.reading.ideas, theirs.reading.ideas
    if claim.reading.chinese and len({word.idea for word in claim.own} - said) > 2:
        return False  # a character among other new ones is part of a longer word
    swaps = {
        (kind, rival)
        for kind, head in _phrases(claim.own)
        if kind not in said
        for rival, same in _phrases(theirs.own)
        if head == same and rival not in ours
    }
    for swap in swaps:
        figures = [figure for line in passage if not line.ideas.isdisjoint(swap) for figure in line.claims]
        for one, other in permutations(figures[:12], 2):
            heads = [
                {head for kind, head in _phrases(f.own) if kind == word}
                for f, word in zip((one, other), swap, strict=True)
            ]
            if heads[0] & heads[1] and same_kind(one, other) and one.mention.amount != other.mention.amount:
                return True
    return False


def names_another_kind(claim: Claim, line: Line, theirs: Claim) -> bool:
    """Whether the claim says "sick leave" of a figure that the source gives for "annual leave"."""
    setting = claim.setting
    labels = " ; ".join(reading.written for reading in setting.labels)
    ours, said = (c.reading.written[c.start : c.end] for c in (claim, theirs))
    around = " ; ".join([claim.reading.written, labels, *(reading.written for reading in setting.firm)])
    # "Bags over 23 kg are refused" and "no more than 23 kg is accepted" agree.
    return contrast(f"{ours} ; {labels}", said, around, f"{line.text} ; {line.above}") and not (
        claim.bound != theirs.bound or NEGATION.search(f"{ours} {said}")
    )


def _phrases(words: list[Word]) -> set[tuple[str, str]]:
    return {(one.idea, other.idea) for one, other in pairwise(words)}


def same_sense(claim: Claim, timing: Timing, line: Line, theirs: Claim) -> bool:
    """The same number is another figure if its period, direction, role or unit differs."""
    ours, other = claim.mention, theirs.mention
    if ours.kind == "period":
        return True
    if (per := _per(claim)) and _per(theirs) not in ("", per):
        return False
    if claim.roles | theirs.roles == {"mean", "median"} and claim.roles != theirs.roles:
        return False
    if _is_reversed(claim, theirs) or _is_whole_for_part(claim, theirs):
        return False
    their_timing = timing_of(theirs)
    if (
        timing.options
        and not timing.implied
        and their_timing.options
        and not any(
            a.meets(b)
            for a in [*timing.options, *timing.also]
            for b in [*their_timing.options, *their_timing.also]
        )
    ):
        named = any(a.meets(b) for a in timing.options for date in line.reading.dates for b in date.periods)
        if not named or (len(line.claims) > 1 and not their_timing.borrowed and not timing.borrowed):
            return False
    if (
        timing.options
        and their_timing.before
        and not timing.borrowed
        and timing.options[0].same(their_timing.before)
    ):
        return False
    if claim.direction * theirs.direction < 0 and "change" in claim.roles and theirs.roles == {"change"}:
        return False
    if ours.value < 0 < other.value and theirs.direction >= 0 and not cues.NEGATIVE.search(line.text):
        return False
    if ({claim.stance, theirs.stance} == {"from", "to"} and cues.MOVE.search(line.text)) or (
        claim.roles == {"change"} and theirs.stance in ("from", "to")
    ):
        return False
    if claim.stance == "to" and theirs.roles == {"change"} and cues.MOVE.search(claim.head):
        return False
    if (
        ours.unit
        and not other.unit
        and theirs.noun
        and not other.pair
        and theirs.noun.idea not in claim.reading.ideas
    ):
        return ours.unit in MONEY and other.scale > 1
    if (
        claim.noun
        and not ours.unit
        and claim.noun.idea not in line.ideas | line.context
        and claim.reading.chinese == line.reading.chinese
    ):
        if other.unit and other.unit not in MONEY and not ours.pair:
            return False
        if (
            theirs.noun
            and {claim.noun.idea, theirs.noun.idea} <= KNOWN
            and theirs.noun.idea not in claim.reading.ideas
        ):
            return False
    return not other_measure({word.idea for word in claim.own}, line.ideas | line.context)


def excerpt(line: Line, theirs: Claim) -> str:
    start, end = max(0, theirs.mention.start - 110), theirs.mention.end + 70
    text = " ".join(line.text[start:end].split())
    return ("…" if start else "") + text + ("…" if end < len(line.text) else "")
