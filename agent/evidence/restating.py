"""Which sentence of a passage a sentence restates."""

from collections.abc import Sequence

from agent.evidence import cues
from agent.evidence.claims import Claim
from agent.evidence.ledger import Evidence
from agent.evidence.lines import Line
from agent.evidence.prose import Prose, source_says
from agent.evidence.roles import moves
from agent.evidence.words import ideas_of, is_chinese

CLEARLY = 0.65  # the part of a sentence's words that its source must hold


def restated(text: str, passages: Sequence[Prose]) -> Prose | None:
    """The passage that holds most of this sentence's words within two sentences of its own."""
    ideas, chinese = ideas_of(text), is_chinese(text)
    if len(ideas) < (4 if chinese else 3):
        return None
    best, best_score = None, CLEARLY
    for passage in passages:
        if len(ideas & passage.known) < len(ideas) * CLEARLY:
            continue
        for line in passage.lines:
            here, near = ideas & line.ideas, ideas & (line.ideas | line.context | passage.title)
            score = (len(here) + len(near - here) * 0.7) / len(ideas)
            if score > best_score and len(here) >= 2:
                best, best_score = passage, score
    return best


def contradicted(claim: Claim, passages: Sequence[Prose]) -> list[tuple[tuple[bool, str], Evidence | None]]:
    """Whether each source sentence on the very same subject moves the same way as the claim."""
    subject = {word.idea for word in claim.own if word.start < claim.mention.start}
    if not subject or not cues.MOVE.fullmatch(claim.text):
        return []
    lines = [
        (passage, line)
        for passage in passages
        if subject <= passage.known
        for line in passage.lines
        if subject <= line.ideas
    ]
    verdicts: list[tuple[tuple[bool, str], Evidence | None]] = []
    for passage, line in lines:
        ways = {cues.direction(move) for move in moves(line.text)}
        if claim.direction in ways or (ways and _same_subject(claim, subject, line)):
            said = source_says(" ".join(line.text.split())[:200], claim)
            verdicts.append(((claim.direction in ways, said), passage.evidence))
    return verdicts


def _same_subject(claim: Claim, subject: set[str], line: Line) -> bool:
    verb = moves(line.text)[0]
    theirs = {
        word.idea for word in line.reading.between(line.reading.piece_span(verb.start())[0], verb.start())
    }
    dates = [period for date in line.reading.dates for period in date.periods]
    same_time = not dates or all(any(map(date.periods[0].meets, dates)) for date in claim.reading.dates)
    return theirs == subject and same_time and not cues.DOUBT.search(line.text)
