"""Whether a figure in a source's sentence is the one that a claim means."""

import re
from itertools import pairwise, permutations

from agent.evidence import cues
from agent.evidence.claims import Claim
from agent.evidence.contrasts import contrast
from agent.evidence.lines import Line, turn_piece
from agent.evidence.quantities import Mention
from agent.evidence.timing import Timing, timing_of
from agent.evidence.units import MEASURES, MONEY, RELATIVE, Unit, factor
from agent.evidence.values import Value, amounts, says
from agent.evidence.words import KNOWN, Word, other_measure

DURATIONS = frozenset({"hour", "day", "week", "month", "year"})
NEGATION = re.compile(
    r"\b(?:not?|never|cannot|only|unless|without|otherwise)\b|n['’]t|[无没未否]|不(?![到足])", re.I
)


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
        and turn_piece(theirs) is None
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
    if claim.mention.kind == "period":
        return True
    if (per := _per(claim)) and _per(theirs) not in ("", per):
        return False
    if claim.roles | theirs.roles == {"mean", "median"} and claim.roles != theirs.roles:
        return False
    if _is_reversed(claim, theirs) or _is_whole_for_part(claim, theirs):
        return False
    return (
        _same_time(timing, line, theirs)
        and _same_way(claim, line, theirs)
        and _same_thing(claim, line, theirs)
    )


def _same_time(timing: Timing, line: Line, theirs: Claim) -> bool:
    if not timing.options:
        return True
    other = timing_of(theirs)
    if other.before and not timing.borrowed and timing.options[0].same(other.before):
        return False
    if timing.implied or not other.options:
        return True
    if any(a.meets(b) for a in [*timing.options, *timing.also] for b in [*other.options, *other.also]):
        return True
    named = any(a.meets(b) for a in timing.options for date in line.reading.dates for b in date.periods)
    return named and (len(line.claims) <= 1 or other.borrowed or timing.borrowed)


def _same_way(claim: Claim, line: Line, theirs: Claim) -> bool:
    if claim.direction * theirs.direction < 0 and "change" in claim.roles and theirs.roles == {"change"}:
        return False
    if (
        claim.mention.value < 0 < theirs.mention.value
        and theirs.direction >= 0
        and not cues.NEGATIVE.search(line.text)
    ):
        return False
    if {claim.stance, theirs.stance} == {"from", "to"} and cues.MOVE.search(line.text):
        return False
    if claim.roles == {"change"} and theirs.stance in ("from", "to"):
        return False
    return not (claim.stance == "to" and theirs.roles == {"change"} and cues.MOVE.search(claim.head))


def _same_thing(claim: Claim, line: Line, theirs: Claim) -> bool:
    ours, other, source = claim.mention, theirs.mention, line.ideas | line.context
    unsaid = theirs.noun if theirs.noun and theirs.noun.idea not in claim.reading.ideas else None
    if ours.unit and not other.unit and unsaid and not other.pair:
        return ours.unit in MONEY and other.scale > 1
    if (
        claim.noun
        and not ours.unit
        and claim.noun.idea not in source
        and claim.reading.chinese == line.reading.chinese
    ):
        if other.unit and other.unit not in MONEY and not ours.pair:
            return False
        if unsaid and {claim.noun.idea, unsaid.idea} <= KNOWN:
            return False
    return not other_measure({word.idea for word in claim.own}, source)
