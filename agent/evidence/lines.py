"""A source's sentences, and how closely each word of a sentence is tied to a figure."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from agent.evidence.claims import OWN, SAME_CLAUSE, Claim, Setting, claims_of
from agent.evidence.reading import Reading
from agent.evidence.roles import assign_roles, moves
from agent.evidence.sentences import blanked, units_of
from agent.evidence.words import ideas_of

AUXILIARY = re.compile(r"\b(?:is|are|was|were|ha[sd]|have|will|must|may|can)\b")
SAME_SUBJECT = re.compile(
    rf"\W*(?:and|but) {AUXILIARY.pattern}"
)  # "claims are due in 30 days and are paid in 10"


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
    pieces = (reading.piece(mention.start), turn_piece(claim))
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


def turn_piece(claim: Claim) -> int | None:
    """In "A and B were 1 and 2 respectively", the stretch that names this figure's subject."""
    index, count = claim.place
    if count == 1 or any(len(when.parts) == count for when in claim.reading.whens):
        return None
    first = next(other for other in claim.siblings if other.start == claim.start)
    piece = claim.reading.piece(first.mention.start) - (count - 1 - index)
    return piece if piece >= 0 and re.search("respective|分别", claim.reading.text) else None


def excerpt(line: Line, theirs: Claim) -> str:
    start, end = max(0, theirs.mention.start - 110), theirs.mention.end + 70
    text = " ".join(line.text[start:end].split())
    return ("…" if start else "") + text + ("…" if end < len(line.text) else "")
