"""The planning step: a first plan, a revised one, or another way after a gap."""

import asyncio
from typing import Any

from agent.engine import words
from agent.engine.budget import LimitReached
from agent.engine.context.history import last_written
from agent.engine.job import Job
from agent.engine.planning import analysing, querying, requerying
from agent.engine.planning.lookup import plain_lookup
from agent.engine.planning.planner import ask_planner, tasks_in
from agent.engine.planning.tasks import (
    assigned,
    described,
    is_same,
    next_id,
)
from agent.engine.planning.unplanned import unplanned
from agent.engine.state import Task, Update
from agent.engine.steps.pauses import pause, with_plan
from agent.lang.messages import in_language, tr
from agent.models import ModelError, SetupError
from agent.query.read import Reading
from agent.tools import Desk, NeedsInput


async def plan(job: Job) -> Update:
    state, desk = job.state, await job.desk()
    mode = state["replan"]
    doing = {
        "gap": tr(job.language, "Trying another way"),
        "dig": tr(job.language, "Looking further"),
    }
    job.say("plan", doing.get(mode, ""), live=True)
    counted: Update = {"rounds": state["rounds"] + (mode in ("", "gap", "dig")), "replan": ""}
    is_analysis = "" if mode else await asyncio.to_thread(analysing.tool_asked, job, desk)
    if not mode and not is_analysis and (lookup := await asyncio.to_thread(plain_lookup, job, desk)):
        return counted | await propose(job, [lookup])
    try:
        desk = await querying.prepare(job, desk)
        if mode == "revise" and (edited := await requerying.edited_by_feedback(job, desk)):
            return counted | await propose(job, edited) | pause("plan")
        if mode == "revise" and (edited := await asyncio.to_thread(analysing.edited_by_feedback, job, desk)):
            return counted | await propose(job, edited) | pause("plan")
        if is_analysis and (tasks := await asyncio.to_thread(analysing.planned, job, desk)):
            return counted | await propose(job, tasks) | {"looks": analysing.looks_allowed(job, tasks)}
        tasks, reading = await unplanned(job, desk)
        reply = {} if tasks else await ask_planner(job, desk)
    except NeedsInput as doubt:
        return counted | {"status": "needs_input", "reply": str(doubt), "goto": "finish"}
    except (ModelError, LimitReached) as error:
        if not mode or isinstance(error, SetupError):
            raise
        if mode not in ("gap", "dig"):
            return counted | pause(
                "plan" if mode == "revise" else "findings", in_language(error, job.language)
            )
        tasks, reading, reply = [], None, {}
    try:
        tasks = tasks or await _read(job, desk, await asyncio.to_thread(tasks_in, reply, job, desk), reading)
        await querying.confirm_assumptions(job, desk, tasks)
        if not mode:
            await asyncio.to_thread(querying.doubt_a_search, job, desk, tasks)
    except NeedsInput as doubt:
        if mode in ("revise", "more"):
            return counted | pause("plan" if mode == "revise" else "findings", str(doubt))
        tasks, reply = [], {"ask": str(doubt)}
    if mode == "revise":
        return counted | await _revised(job, tasks)
    if mode:
        counted["replanned"] = [task["id"] for task in job.tasks]
        if mode == "dig":
            counted["looks"] = (state["looks"] - 1) * bool(tasks)
        tasks = await asyncio.to_thread(described, tasks, job.team, desk)
        job.say("plan", _count(job, tasks))
        return counted | with_plan(job.tasks + tasks) | {"goto": "dispatch"}
    if tasks:
        counted["looks"] = analysing.looks_allowed(job, tasks)
        return counted | await propose(job, tasks + await asyncio.to_thread(_background, job, desk, tasks))
    if reply.get("revise") and (last := last_written(state.get("messages", []))):
        return counted | reword(last)
    if reply.get("chat"):
        return counted | small_talk(job)
    if reply.get("ask"):
        return counted | {"status": "needs_input", "reply": str(reply["ask"]), "goto": "finish"}
    if job.team.spec.writer.general_knowledge or job.parent:
        return counted | {"goto": "dispatch"}
    return counted | await asyncio.to_thread(vague, job, desk)


async def _read(job: Job, desk: Desk, written: list[Task], earlier: Reading | None) -> list[Task]:
    """Raises NeedsInput."""
    is_first = job.state["replan"] in ("", "revise")
    tasks = await querying.read_tasks(
        job, desk, analysing.as_queries(written) if is_first else written, earlier
    )
    if is_first:
        tasks = await asyncio.to_thread(analysing.deepened, job, desk, tasks, written)
    return tasks


async def propose(job: Job, tasks: list[Task]) -> Update:
    tasks = await asyncio.to_thread(described, tasks, job.team, await job.desk())
    job.say("plan", _count(job, tasks))
    return (
        with_plan(tasks) | {"rounds": 1} | (pause("plan") if job.pauses_on("plan") else {"goto": "dispatch"})
    )


def reword(last: dict[str, Any]) -> Update:
    """Revise the last answer from its own evidence."""
    kept = {key: last.get(key, []) for key in ("evidence", "findings", "notes")}
    kept |= {"stamps": last.get("stamps", {}), "subject": last.get("subject") or last["question"]}
    return {
        **kept,
        "incomplete": last.get("incomplete", False),
        "source_draft": last["body"],
        "goto": "write",
    }


def small_talk(job: Job) -> Update:
    about = in_language(job.team.spec.description, job.language)
    reply = tr(job.language, "This is the {name} team. {about}", name=job.team.spec.name, about=about)
    return {"reply": reply.strip(), "goto": "finish"}


def vague(job: Job, desk: Desk) -> Update:
    catalogue = desk.catalogue
    names = [table.source for table in catalogue.tables] + [
        document.source for document in catalogue.documents
    ]
    listed = ", ".join(list(dict.fromkeys(names))[:4])
    reply = tr(job.language, "I can read {listed}. What would you like to find out?", listed=listed)
    if not names:
        reply = tr(job.language, "I have no files to read. Which should I use?")
    return {"status": "needs_input", "reply": reply, "goto": "finish"}


def _background(job: Job, desk: Desk, tasks: list[Task]) -> list[Task]:
    """Reasons and advice need what the documents say."""
    added: list[Task] = []
    if not words.wants_reasons(job.request) or not desk.catalogue.document_count:
        return added
    # "Why did it drop?" is about what the last question was about.
    request = "\n".join([*job.state["earlier"][: job.state["follows"]], job.request])
    for name, member in job.team.members.items():
        has_room = len(tasks + added) < job.team.spec.limits.tasks
        if member.explains and member.call and has_room and all(task["member"] != name for task in tasks):
            task = assigned(job.team, next_id([other["id"] for other in tasks + added]), name, request)
            added.append({**task, "goal": "", "optional": True})
    return added


def _count(job: Job, tasks: list[Task]) -> str:
    return tr(job.language, "{count} task", "{count} tasks", count=len(tasks))


async def _revised(job: Job, tasks: list[Task]) -> Update:
    """A task that the person's words took out, with none in its place, counts as removed."""
    finished = [task for task in job.tasks if task["status"] != "pending"]
    old = [task for task in job.tasks if task["status"] == "pending"]
    if not tasks:
        return pause(
            "plan",
            tr(job.language, "That gave no other plan. Edit it, or say more."),
        )
    replaced = {task["member"] for task in tasks if not any(is_same(task, before) for before in old)}
    gone = [t for t in old if t["member"] not in replaced and not any(is_same(t, task) for task in tasks)]
    return await propose(job, finished + tasks) | pause("plan") | {"removed": job.state["removed"] + gone}
