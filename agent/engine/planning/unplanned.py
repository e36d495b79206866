"""Questions about the tables that need no planner, and what a planner is told of those that do."""

import asyncio

from agent.engine import words
from agent.engine.job import Job
from agent.engine.planning.lookup import is_about_prose, sentences_with
from agent.engine.planning.querying import (
    accepted,
    analyst_of,
    are_short,
    chances_of,
    has_measures,
    last_query,
    read_tasks,
    reader_of,
)
from agent.engine.planning.tasks import new_task
from agent.engine.state import Task
from agent.lang.period_words import find_periods
from agent.lang.words import is_empty, is_han, words_in
from agent.language import questions_in
from agent.models.profile import profile
from agent.query.draft import Draft
from agent.query.form import Form
from agent.query.read import Reading
from agent.query.shapes import Query
from agent.query.tags import RANKING
from agent.tools import Desk


async def unplanned(job: Job, desk: Desk) -> tuple[list[Task], Reading | None]:
    """A plain question's one task, where the model's own plan would add nothing. Else how far reading it got."""
    if not _is_plain(job, desk):
        return [], None
    request, reader, last = job.request, reader_of(job, desk), last_query(desk)
    drafts = await asyncio.to_thread(reader.drafts, request, Form(Query()), last)
    if profile().trust and not await asyncio.to_thread(_is_certain, job, desk, drafts):
        return [], None
    if are_short(desk) and not (drafts and reader.is_sure(drafts)):
        return [], None
    if not drafts or not (
        reader.is_sure(drafts) or await asyncio.to_thread(_is_about_tables, drafts[0], desk)
    ):
        return [], None
    reading = await reader.read(request, Form(Query()), chances_of(job), last)
    is_of_tables = reading.is_dated and reading.query
    if (
        reading.unplaced and is_of_tables and _is_one_question(request)
    ):  # a planner would only choose the same tool
        task = new_task("t1", analyst_of(job), "", call={"tool": "pivot", "args": {}})
        return await read_tasks(job, desk, [task], reading), None
    if reading.unplaced or not reading.query:
        return [], reading if _is_one_question(request) else None
    return [new_task("t1", analyst_of(job), "", call=accepted(job, reading))], None


def _is_plain(job: Job, desk: Desk) -> bool:
    """A new request for facts, to a team that has tables and no planning of its own."""
    state, team = job.state, job.team
    if state["replan"] or state["feedback"] or job.parent or team.spec.planner.prompt or team.subteams:
        return False
    return (
        has_measures(job, desk)
        and not words.wants_report(job.request)
        and not words.wants_reasons(job.request)
    )


def _stands_alone(job: Job, desk: Desk) -> bool:
    """One question, with no earlier turn or note that a strong model would read it by."""
    return not (desk.earlier or desk.last_query or desk.catalogue.notes) and _is_one_question(job.request)


def _is_certain(job: Job, desk: Desk, drafts: list[Draft]) -> bool:
    """Whether a strong model has nothing to put right: every word is placed as it is spelt, and every rule was read."""
    if not (drafts and _stands_alone(job, desk) and reader_of(job, desk).is_sure(drafts)):
        return False
    best, query = drafts[0], drafts[0].query
    is_spelt_out = best.named.strength >= 1 and best.tags.periods and not (best.loose or best.penalty)
    # Chinese names share characters, so one that is only pieced together may be another's.
    is_spelt_out = is_spelt_out and any(
        not is_han(name) or name in job.request for name in best.measure.names
    )
    # Code may put a number on the wrong figure, or make up a formula, and still use every word.
    is_defined = query.measure == (best.measure.name,) and best.measure.origin.by != "assumed"
    is_simple = is_defined and not (best.tags.limits or query.per or query.show)
    has_rival = any(other.query != query and other.named and not other.leftovers() for other in drafts)
    return bool(is_spelt_out and is_simple) and not (
        has_rival or desk.definitions.unusable or desk.library.unapplied
    )


def is_off_the_tables(job: Job, desk: Desk) -> bool:
    """Whether a question names nothing of the tables, and has no date, number or word that shapes a query."""
    if not (
        profile().trust
        and desk.catalogue.document_count
        and _is_plain(job, desk)
        and _stands_alone(job, desk)
    ):
        return False
    drafts = reader_of(job, desk).drafts(job.request, Form(Query()))
    return not any(
        draft.used or draft.tags.values or draft.tags.limits or draft.tags.cued("count", *RANKING)
        for draft in drafts
    )


def _is_one_question(text: str) -> bool:
    """ "Who sold most, and how much?" is one."""
    return all(
        sum(not is_empty(word.text) for word in words_in(part)) <= 1 for part in questions_in(text)[1:]
    )


def _is_about_tables(draft: Draft, desk: Desk) -> bool:
    tags = draft.tags
    parts = questions_in(tags.text)
    if _is_one_question(tags.text) and (
        tags.periods or (draft.last and draft.query != draft.last and not draft.leftovers())
    ):
        return True
    # Two questions with a period each are two queries.
    is_several = sum(bool(find_periods(part)) for part in parts) > 1
    return (
        bool(draft.used or draft.last)
        and not is_several
        and not any(is_about_prose(part, desk, min(len(parts), 2)) for part in parts)
    )


def unread_sentences(job: Job, desk: Desk) -> list[str]:
    """What the documents say about the words of a question that the definitions do not explain."""
    if not profile().trust or not has_measures(job, desk) or not desk.catalogue.document_count:
        return []
    draft = reader_of(job, desk).draft(job.request, Form(Query()), last_query(desk))
    if not draft or not (draft.tags.periods or draft.named or draft.last):
        return []
    return sentences_with(
        [word.text for run in draft.leftovers() for word in words_in(run.text)], job.request, desk
    )
