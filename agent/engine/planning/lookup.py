"""Tell a question about what a document says from one about the tables, by whose words it uses."""

from agent.engine import words
from agent.engine.job import Job
from agent.engine.planning.tasks import assigned, new_task
from agent.engine.state import Task
from agent.files.words import query_terms, terms
from agent.lang.numbers import find_numbers
from agent.lang.words import is_empty, sentences_in, signals
from agent.query.tags import Tags, chars_of
from agent.tools import Desk
from agent.tools.documents import asks_for_whole, prose_about

LEAST_WORDS = 3


def search_task(job: Job, task_id: str, query: str) -> Task | None:
    """A search by the first member who can make one."""
    for name, member in job.team.members.items():
        if member.tools and "search" in job.team.tools[name]:
            if member.call and member.call.tool == "search":
                return {**assigned(job.team, task_id, name, query), "goal": ""}
            return new_task(task_id, name, "", call={"tool": "search", "args": {"query": query}})
    return None


def in_prose(said: list[str], question: str, desk: Desk, *, with_tables: bool = False) -> float:
    """The share of these words that the passage best matching the question has."""
    passages = [p for p in prose_about(question, desk)[:3] if with_tables or not p.grid]
    held = [set(terms(f"{passage.source} {passage.text}")) for passage in passages]
    return max((sum(set(terms(word)) <= own for word in said) / max(len(said), 1) for own in held), default=0)


def sentences_with(said: list[str], question: str, desk: Desk) -> list[str]:
    """The few that have most of these words, in the passages best matching the question."""
    wanted = {term for word in said for term in terms(word)}
    passages = [passage for passage in prose_about(question, desk)[:3] if not passage.grid] if wanted else []
    shared = {
        s: len(wanted.intersection(terms(s))) for passage in passages for s in sentences_in(passage.text)
    }
    return [s[:300] for s in sorted(shared, key=lambda s: -shared[s])[:3] if shared[s]]


def is_about_prose(text: str, desk: Desk, least_words: int = 1) -> bool:
    """Most of its words stand in one passage, and the tables know fewer than half. Half will do if it names a file."""
    tags = Tags(text, desk.definitions)
    shaping = tags.dated.union(*map(chars_of, tags.cues))
    said = [
        word
        for word in tags.words
        if not is_empty(word.text) and terms(word.text) and not chars_of(word) <= shaping
    ]
    names = [name for measure in desk.definitions.entries.measures for name in measure.names]
    names += [column.name for source in desk.definitions.sources for column in source.columns]
    known = tags.mentions.any_of(names).chars.union(*(value.chars for value in tags.values))
    in_tables = sum(bool(chars_of(word) & known) for word in said)
    if len(said) < least_words or 2 * in_tables >= len(said):
        return False
    files = {
        term for document in desk.catalogue.documents for term in terms(document.source.rpartition(".")[0])
    }
    is_named = not in_tables and any(files & set(terms(word.text)) for word in said)
    return in_prose([w.text for w in said], text, desk) >= (0.5 if is_named else 0.61)


def wants_facts(message: str, desk: Desk) -> bool:
    """It shares two words with a passage. A question needs one, and none once the greetings are over."""
    if words.is_small_talk(message):
        return False
    needed = 2 if not signals("asking", message) else 0 if desk.earlier else 1
    said = set(query_terms(message)[1])
    shared = (len(said.intersection(terms(passage.text))) for passage in prose_about(message, desk)[:3])
    return max(shared, default=0) >= needed


def in_own_words(desk: Desk) -> str:
    """A query of the person's message, and of the one before if that alone finds nothing."""
    before = [] if prose_about(desk.question, desk) else desk.earlier.splitlines()[:1]
    return " ".join([desk.question, *before])


def skipped_lookup(job: Job, desk: Desk, task_id: str) -> Task | None:
    """A search for the part of a request that is about the person's documents, which a writer alone would invent."""
    able = [name for name in job.team.members if "search" in job.team.tools[name]]
    parts = (part for part in words.parts_of(job.request) if is_about_prose(part, desk, 2))
    if not able or not (part := next(parts, "")):
        return None
    return search_task(job, task_id, part) or new_task(task_id, able[0], part)


def plain_lookup(job: Job, desk: Desk) -> Task | None:
    """One first question in a document's own words needs no planner."""
    request, members = job.request, job.team.members.values()
    is_plain = not (
        desk.earlier or job.parent or job.team.spec.planner.prompt or words.count_parts(request) > 1
    )
    if (
        not is_plain
        or not all(member.tools for member in members)
        or not any(member.call for member in members)
    ):
        return None
    if any(not number.spelt for number in find_numbers(request)):  # it may take a sum
        return None
    if words.wants_report(request) or words.wants_reasons(request) or asks_for_whole(desk):
        return None
    return search_task(job, "t1", request) if is_about_prose(request, desk, LEAST_WORDS) else None
