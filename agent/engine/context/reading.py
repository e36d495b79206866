"""Read more than one prompt holds: in parallel pieces, each reduced to a note.

A note only tells the writer what a piece says. Figures are still checked against the passages.
"""

import asyncio
import re
from collections.abc import Iterator

from agent.engine.budget import LimitReached
from agent.engine.context.material import seen_as
from agent.engine.job import Job
from agent.engine.state import Result
from agent.evidence import attach_citations, check, cited_ids
from agent.evidence.ledger import Evidence
from agent.lang.messages import tr
from agent.models import ModelError, SetupError
from agent.models.profile import profile
from agent.teams import prompts
from agent.teams.schema import Role
from agent.tools.documents import PIECE_CHARACTERS

CHARACTERS_A_WORD = 7
LEAST_WORDS = 15
PROSE_CELL = 120  # characters; a name or an address is shorter
Piece = list[Evidence]


async def digested(job: Job, member: Role, passages: list[Evidence]) -> Result:
    sources = {passage["source"] for passage in passages}
    partial = {passage["source"] for passage in passages if passage.get("notice")}
    evidence, missed = passages, []
    if sum(len(passage["text"]) for passage in passages) > profile().room:
        pieces = list(_pieces(passages))
        read = list(zip(pieces, await _notes_on(job, member, pieces, profile().room), strict=True))
        missed = sorted({piece[0]["source"] for piece, note in read if not note})
        evidence = await asyncio.to_thread(
            lambda: [item for piece, note in read if note for item in _support(piece, note)]
        )
    account = _account(job, len(sources - partial - set(missed)), len(sources), missed)
    result: Result = {"status": "done" if evidence else "failed", "evidence": evidence}
    return result | {"problem": account, "stop": "limit"} if missed else result | {"notes": [account]}


async def condensed(job: Job, role: Role, evidence: list[Evidence], limit: int) -> list[Evidence]:
    """The evidence, with notes in place of the long prose that `limit` characters would cut short."""
    long = [item for item in evidence if "digest" not in item and is_long_prose(item)]
    if not long or sum(len(seen_as(item)) for item in evidence) <= limit:
        return evidence
    parts: Piece = [{**item, "text": text} for item in long for text in _slices(item["text"])]
    pieces = list(_pieces(parts))
    if len(pieces) > min(job.calls_left - 1, limit // (LEAST_WORDS * CHARACTERS_A_WORD)):
        return evidence
    notes = await _notes_on(job, role, pieces, limit * 2 // 3)
    digests: dict[str, list[str]] = {item["id"]: [] for item in long}
    for piece, note in zip(pieces, notes, strict=True):
        # A piece with no note stays as it is, to be cut with a word if there is no room for it.
        for part in piece[:1] if note else piece:
            digests[part["id"]].append(note or part["text"])
    return [
        {**item, "digest": "\n".join(digests[item["id"]])} if item["id"] in digests else item
        for item in evidence
    ]


def is_long_prose(item: Evidence) -> bool:
    """Unlike a search's few passages, or a table of figures and names, which a note could not stand for."""
    if "sql" in item:
        return any(isinstance(cell, str) and len(cell) > PROSE_CELL for row in item["rows"] for cell in row)
    return bool(item.get("whole")) or len(item["text"]) > PIECE_CHARACTERS


async def _notes_on(job: Job, role: Role, pieces: list[Piece], limit: int) -> list[str]:
    """A note for each piece, and "" where its call failed."""
    words = max(LEAST_WORDS, min(120, limit // len(pieces) // CHARACTERS_A_WORD))
    system = f"{prompts.DIGEST.format(words=words)}\n{prompts.CLOSING[job.language]['free']}"
    gate, finished = asyncio.Semaphore(profile().at_once), 0

    async def note_on(piece: Piece) -> str:
        nonlocal finished
        text = "\n\n".join(passage["text"] for passage in piece)
        try:
            async with gate, job.model(role) as model:
                messages = [("system", system), ("user", f"{text}\n\nThe summary is for: {job.request}")]
                note = await model.text(messages, max_tokens=words * 3)
        except SetupError:
            raise
        except (ModelError, LimitReached):
            return ""
        finished += 1
        job.say("read", f"{finished}/{len(pieces)} {piece[0]['source']}", live=True)
        return note

    was_cut = job.meter.cut
    notes = await asyncio.gather(*map(note_on, pieces))
    job.meter.cut = was_cut  # a note that ran long is no cut in the answer
    return notes


def _slices(text: str) -> list[str]:
    """Parts that each fit a piece, ending with a line where they can."""
    return re.findall(rf"(?s).{{1,{PIECE_CHARACTERS}}}(?:\n|\Z)|.{{{PIECE_CHARACTERS}}}", text)


def _pieces(passages: list[Evidence]) -> Iterator[Piece]:
    piece: Piece = []
    size = 0
    for passage in passages:
        if piece and (
            passage["source"] != piece[0]["source"] or size + len(passage["text"]) > PIECE_CHARACTERS
        ):
            yield piece
            piece, size = [], 0
        piece.append(passage)
        size += len(passage["text"])
    yield piece


def _support(piece: Piece, note: str) -> list[Evidence]:
    """The passages that bear the note out. The first carries the note, and the writer sees no other."""
    numbered: Piece = [{**passage, "id": f"e{position}"} for position, passage in enumerate(piece, 1)]
    cited = set(cited_ids(attach_citations(check(note, numbered).text, numbered)))
    kept = [passage for passage in numbered if passage["id"] in cited] or numbered[:1]
    return [
        {**passage, "id": "", "digest": "" if position else note} for position, passage in enumerate(kept)
    ]


def _account(job: Job, read: int, total: int, missed: list[str]) -> str:
    said = tr(job.language, "Read {read} of {total} documents in full.", read=read, total=total)
    names = ", ".join(missed[:10]) + (", …" if len(missed) > 10 else "")
    return said + (tr(job.language, " Not finished: {names}.", names=names) if missed else "")
