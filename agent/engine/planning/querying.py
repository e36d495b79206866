"""A plan's queries: each is read against the person's own words before it is shown or run."""

import asyncio
from typing import Any

from agent.definitions.reading import Ask, Messages
from agent.definitions.statuses import Chances
from agent.definitions.wording import in_words
from agent.engine import words
from agent.engine.context.history import last_record
from agent.engine.job import Job
from agent.engine.planning.lookup import in_prose, is_about_prose, search_task, sentences_with
from agent.engine.planning.tasks import new_task, next_id
from agent.engine.state import Call, Task
from agent.lang.messages import tr
from agent.lang.numbers import find_numbers
from agent.lang.period_words import find_periods, without_periods
from agent.lang.words import words_in
from agent.language import questions_in
from agent.models.profile import profile
from agent.query import edits
from agent.query.choose import model_measures
from agent.query.form import Form
from agent.query.read import Reader, Reading
from agent.query.shapes import Query
from agent.query.tags import Tags
from agent.tools import Desk, NeedsInput
from agent.tools.pivot import assumed_rules, query_of

SHORT_TABLES = 60  # rows in all


def asker(job: Job) -> Ask:
    async def ask(messages: Messages, schema: dict[str, Any], tokens: int) -> dict[str, Any]:
        async with job.model(job.team.spec.planner) as model:
            return await model.json(messages, schema, max_tokens=tokens)

    return ask


def chances_of(job: Job) -> Chances:
    async def chances(messages: Messages, options: list[str]) -> dict[str, float]:
        async with job.model(job.team.spec.planner) as model:
            return await model.chances(messages, options)

    return chances


def analyst_of(job: Job) -> str:
    return next(
        (
            name
            for name, member in job.team.members.items()
            if member.tools and "pivot" in job.team.tools[name]
        ),
        "",
    )


def is_query(task: Task) -> bool:
    return bool(task["call"] and task["call"]["tool"] == "pivot")


def _is_the_analysts(task: Task, job: Job) -> bool:
    return task["member"] == analyst_of(job)


def as_call(query: Query) -> Call:
    return {"tool": "pivot", "args": query.arguments()}


def reader_of(job: Job, desk: Desk) -> Reader:
    opinions = profile().opinions * bool(profile().trust or not are_short(desk))
    asked = [call["args"] for turn in desk.past[:2] for call in turn["calls"] if call["tool"] == "pivot"]
    before = Form.of(asked[1]).query if len(asked) == 2 and asked[0] == desk.last_query else None
    return Reader(
        desk.definitions, desk.folder, desk.now.date(), job.language, profile().trust, opinions, before
    )


async def prepare(job: Job, desk: Desk) -> Desk:
    """Have the documents' rules read, and note the query that was last asked about."""
    if not analyst_of(job) or not await asyncio.to_thread(lambda: desk.catalogue.table_count):
        return desk
    desk.query = last_record(job.state.get("messages", [])).get("doubt", {}).get("query", {})
    if await asyncio.to_thread(lambda: desk.library.unread):

        def progress(done: int, total: int) -> None:
            job.say(
                "plan",
                tr(
                    job.language,
                    "Reading the folder's rules, once only: {done} of {total}",
                    done=done + 1,
                    total=total,
                ),
                live=True,
            )

        await desk.library.read_documents(asker(job), chances_of(job), progress)
    await asyncio.to_thread(lambda: desk.definitions)
    return desk


def last_query(desk: Desk) -> Query | None:
    return Form.of(desk.last_query).query if desk.last_query else None


def are_short(desk: Desk) -> bool:
    """Whether the tables are so short that the writer reads them better than a doubtful query does."""
    return sum(table.rows for table in desk.catalogue.tables) <= SHORT_TABLES and not any(
        desk.definitions.date_of(source) and source.rows > SHORT_TABLES / 2
        for source in desk.definitions.sources
    )


def has_measures(job: Job, desk: Desk) -> bool:
    return bool(analyst_of(job) and desk.catalogue.table_count and desk.definitions.entries.measures)


async def read_tasks(job: Job, desk: Desk, tasks: list[Task], earlier: Reading | None = None) -> list[Task]:
    """Raises NeedsInput where a word of the question cannot be placed. `earlier` is a reading made before planning."""
    if not has_measures(job, desk):
        return tasks
    queries, mode = list(filter(is_query, tasks)), job.state["replan"]
    said = job.state["feedback"][-1] if mode in ("more", "revise") else job.request
    if not queries:
        is_lookup = len(tasks) == 1 and (call := tasks[0]["call"]) and call["tool"] == "search"
        plain = await asyncio.to_thread(_plain_query, job, desk, said) if is_lookup and not mode else None
        return [new_task("t1", analyst_of(job), "", call=as_call(plain))] if plain else tasks
    parts = [
        part for part in questions_in(said) if words.asks_for_facts(part) or part == said.strip("?？ ")
    ] or [said]
    prose = await asyncio.to_thread(lambda: [p for p in parts if len(parts) > 1 and is_about_prose(p, desk)])
    own = [part for part in parts if part not in prose] or parts
    if len(queries) == 1 and len(tasks) > 1 and len(own) > 1:
        own = [await asyncio.to_thread(_best_part, job, desk, queries[0], own)]
    is_open = (
        words.wants_report(said)
        or mode in ("gap", "dig")
        or any(
            set(task["after"]) & {query["id"] for query in queries}
            for task in tasks
            if _is_the_analysts(task, job)
        )
        or bool(job.parent and job.state["earlier"] and len(queries) > 1)
    )
    texts = [", ".join(own)] if len(queries) == 1 else own if len(own) == len(queries) else []
    # A small model makes up queries for what only a document says, and cannot mend them.
    is_unread = not (is_open or texts or profile().repairs) and len(queries) == len(tasks)
    if (
        is_unread
        and not any(_names_a_measure(task, desk) for task in queries)
        and (search := search_task(job, "t1", said))
    ):
        return [search]
    read: list[Task] = []
    for task in tasks:
        if not is_query(task):
            read.append(task)
        elif is_open or not texts:
            read.append({**task, "call": await asyncio.to_thread(_as_planned, job, desk, task, said)})
        elif settled := await _read(
            job, desk, task, texts[queries.index(task)], earlier, is_alone=len(tasks) == 1
        ):
            read.append(settled)
    for part in prose if all(map(is_query, read)) else []:
        read += filter(None, [search_task(job, next_id([task["id"] for task in (*job.tasks, *read)]), part)])
    return read


async def confirm_assumptions(job: Job, desk: Desk, tasks: list[Task]) -> None:
    """Where no document says which rows count, a person who is there is asked, once. Raises NeedsInput."""
    if len(tasks) != 1 or not (call := tasks[0]["call"]) or not is_query(tasks[0]):
        return
    if job.state["replan"] or job.context.unattended or not job.pauses_on("plan"):
        return
    if rules := await asyncio.to_thread(assumed_rules, call["args"], desk):
        job.keep(
            {
                "doubt": {
                    "query": call["args"],
                    "rules": [rule.model_dump() for rule in rules],
                    "choices": tr(job.language, "Yes No").split(),
                }
            }
        )
        said = "; ".join(in_words(rule, job.language) for rule in rules)
        raise NeedsInput(
            tr(job.language, "No document says which rows count. Is it right that {said}?", said=said)
        )


def doubt_a_search(job: Job, desk: Desk, tasks: list[Task]) -> None:
    """Asked for a period's figure that the tables did not give, a small model takes a target or a budget for it."""
    is_search = tasks and all(task["call"] and task["call"]["tool"] == "search" for task in tasks)
    is_of_a_period = find_periods(job.request) and not words.wants_reasons(job.request)
    if (
        is_search
        and is_of_a_period
        and not profile().trust
        and has_measures(job, desk)
        and not are_short(desk)
    ):
        note = tr(job.language, "This is from the documents alone: I could not work it out from the tables.")
        job.keep({"unsure": True, "notes": [*job.state.get("notes", []), note]})


def _names_a_measure(task: Task, desk: Desk) -> bool:
    assert task["call"]
    return bool(model_measures(Tags("", desk.definitions), Form.of(task["call"]["args"])))


def _plain_query(job: Job, desk: Desk, said: str) -> Query | None:
    """A planner may send to the documents a question that the tables account for, word for word."""
    draft = reader_of(job, desk).draft(said, Form(Query()), last_query(desk))
    if (
        not draft
        or (draft.last and profile().trust)  # a strong model has read the follow-up with the conversation
        or draft.leftovers()
        or not (draft.named.strength > 0.55 or draft.last)
        or words.wants_report(said)
    ):
        return None
    is_shaped = draft.query.period != "all" or draft.query.group or draft.query.share or draft.last
    job.keep({"follows": bool(draft.last and is_shaped)})
    return draft.query if is_shaped and draft.query != draft.last else None


def _best_part(job: Job, desk: Desk, task: Task, parts: list[str]) -> str:
    assert task["call"]
    form, reader = Form.of(task["call"]["args"]), reader_of(job, desk)
    drafts = {part: draft for part in parts if (draft := reader.draft(part, form))}
    return max(
        drafts, key=lambda part: len(drafts[part].used) - 8 * len(drafts[part].leftovers()), default=parts[0]
    )


def _as_planned(job: Job, desk: Desk, task: Task, said: str) -> Call:
    """One of several queries that a model made of an open request. The plan shows each, and the writer sees each."""
    assert task["call"]
    return as_call(edits.completed(Form.of(task["call"]["args"]), said, desk.definitions, last_query(desk)))


async def _read(
    job: Job, desk: Desk, task: Task, text: str, earlier: Reading | None, *, is_alone: bool
) -> Task | None:
    assert task["call"]
    form, reader, last = Form.of(task["call"]["args"]), reader_of(job, desk), last_query(desk)
    if job.state["replan"]:  # what the person says at a pause is about the query in hand
        last = next((query_of(t["call"]["args"]) for t in job.tasks if is_query(t) and t["call"]), last)
    elif (
        job.state["feedback"]
        and (alone := await asyncio.to_thread(reader.draft, job.state["feedback"][-1], form))
        and alone.named
    ):
        text = job.state["feedback"][-1]  # a whole new question, in place of an answer to ours
    reading = earlier or await reader.read(text, form, chances_of(job), last)
    is_elsewhere = reading.doubt and (
        words.wants_reasons(job.request) or await asyncio.to_thread(_is_in_prose, reading, text, desk)
    )
    if is_elsewhere and (search := search_task(job, task["id"], text)):
        return search if is_alone else None
    return {**task, "call": accepted(job, reading)}


def accepted(job: Job, reading: Reading) -> Call:
    if reading.doubt or not reading.query:
        if not job.state["replan"] and not job.state.get("pause"):
            job.keep(
                {
                    "doubt": {
                        "query": reading.query.arguments() if reading.query else {},
                        "choices": reading.choices,
                    }
                }
            )
        raise NeedsInput(reading.doubt)
    job.keep({"notes": [*job.state.get("notes", []), *reading.notes], "follows": reading.follows})
    job.keep({"unsure": True} if reading.is_unsure else {})
    return as_call(reading.query)


def _is_in_prose(reading: Reading, text: str, desk: Desk) -> bool:
    """Whether the words that the tables lack are a document's, or a small table's that is better read whole."""
    said = [word.text for phrase in reading.unplaced for word in words_in(phrase)]
    if are_short(desk) and (not profile().trust or not desk.catalogue.document_count):
        return (
            not reading.is_dated
            or not reading.query
            or not desk.definitions.date_of(desk.definitions.source(reading.query.table))
        )
    share = in_prose(said, text, desk) if said else 0
    if reading.is_named and reading.query and (reading.query.every or reading.query.rank):
        return False
    # A sentence that only defines a figure does not say what it came to in a period.
    if reading.is_dated and not any(
        find_numbers(without_periods(s)) for s in sentences_with(said, text, desk)[:1]
    ):
        return False
    return (
        share == 1
        if reading.is_dated
        else share > 0
        or (
            bool(said)
            and (not reading.is_named or len(said) > 1)
            and in_prose([w.text for w in words_in(text)], text, desk) > 0
        )
    )


async def members_call(job: Job, desk: Desk, call: Call, goal: str, *, is_dependent: bool) -> Call:
    """A query that a member made from its task's words."""
    form = Form.of(call["args"])
    if is_dependent:
        return as_call(await asyncio.to_thread(edits.completed, form, desk.question, desk.definitions, None))
    reading = await reader_of(job, desk).read(goal, form, chances_of(job), last_query(desk))
    if reading.doubt or not reading.query:
        raise NeedsInput(reading.doubt)
    return as_call(reading.query)
