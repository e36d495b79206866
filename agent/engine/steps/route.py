"""The first step: begin a turn or answer a pause, and go as far as code can without a planner."""

import asyncio

from agent.engine import words
from agent.engine.context.history import earlier_questions, last_record, last_written
from agent.engine.job import Job
from agent.engine.planning.corrections import corrected, settled
from agent.engine.planning.dated import period_of_plan
from agent.engine.planning.moving import moved_plan
from agent.engine.planning.tasks import assigned, filled, new_task, read_plan, without
from agent.engine.retry import resumption
from agent.engine.state import State, Task, Update, new_turn
from agent.engine.steps.pauses import AFTER, RESUMED, accept_edits, pause, refused, with_plan
from agent.engine.steps.plan import propose, reword, small_talk, vague
from agent.errors import InputError
from agent.lang.messages import in_language, tr
from agent.language import Language, language_of
from agent.teams import schema

MAX_MESSAGE_CHARACTERS = 20_000


async def route(job: Job) -> Update:
    state = job.state
    if job.parent:
        return await _first_tasks(job, state["question"])
    messages = state.get("messages", [])
    message = messages[-1].text.strip() if messages and messages[-1].type == "human" else ""
    usable = 0 < len(message) <= MAX_MESSAGE_CHARACTERS
    refusal = tr(
        _language(message[:200], state),
        "Send a message of 1 to {most:,} characters.",
        most=MAX_MESSAGE_CHARACTERS,
    )
    if pending := state.get("pause"):
        try:
            return await _answer_pause(job, message) if usable else pause(pending, refusal)
        except InputError as error:
            return refused(state, in_language(error, job.language))

    supplied = state.get("plan") if state.get("plan") != state.get("proposed") else None
    if not supplied and words.asks_to_retry(message):
        again = resumption(state)
        if again.get("goto") == "route":
            message = state["question"]
        elif again:
            job.say("route", tr(job.language, "Going on from where it stopped"))
            return {**again, "log": []}
        elif len(messages) > 1 and messages[-2].type == "human":  # stopped before its turn began
            message = messages[-2].text.strip()
    last = last_record(messages)
    turn: Update = {**new_turn(), "question": message, "earlier": earlier_questions(messages), "log": []}
    turn["language"] = _language(message, state)
    if last.get("status") == "needs_input" and not last.get("doubt") and not job.team.route(message):
        turn |= {"question": last["question"], "feedback": [message], "earlier": turn["earlier"][1:]}
    job.keep(turn)
    try:
        if not usable:
            raise InputError(refusal)
        job.keep({"day": str((await asyncio.to_thread(job.now)).date())})
        if supplied:
            tasks = read_plan(await moved_plan(job, supplied), job.team)
            calls = [task["call"] for task in tasks if task["call"]]
            job.keep({"cleared": calls, "feedback": [*turn["feedback"], *period_of_plan(calls)]})
            return await propose(job, tasks)
        if words.rewords_last_answer(message) and not turn["feedback"] and (last := last_written(messages)):
            return reword(last)
        return await settled(job, message, last) or await _first_tasks(job, message)
    except InputError as error:
        return {"status": "failed", "problem": in_language(error, job.language), "goto": "finish"}


def _language(message: str, state: State) -> Language:
    asked: tuple[tuple[Language, tuple[str, ...]], ...] = (
        ("zh", ("in chinese", "to chinese", "用中文", "成中文")),
        ("en", ("in english", "to english", "用英文", "成英文")),
    )
    for language, names in asked:
        if any(name in message.lower() for name in names):
            return language
    return language_of(message) if any(map(str.isalpha, message)) else state.get("language", "en")


async def _first_tasks(job: Job, message: str) -> Update:
    spec, request = job.team.spec, job.request
    if spec.entry:
        active = job.state.get("active", "").partition("/")[0]
        return await propose(
            job, [assigned(job.team, "t1", active if active in spec.members else spec.entry, request)]
        )
    # An answer to our own question is routed together with the request that it completes.
    if parts := job.team.route(message) or job.team.route(job.state["question"]):
        job.say("route", ", ".join(job.team.display(member, job.language) for member in parts))
        tasks = [
            assigned(job.team, f"t{n}", member, part) for n, (member, part) in enumerate(parts.items(), 1)
        ]
        return await propose(job, tasks)
    if not job.parent and words.is_small_talk(message):
        job.say("route", tr(job.language, "Small talk"))
        return small_talk(job)
    if not job.parent and words.is_vague(request) and not job.state["earlier"]:
        job.say("route", tr(job.language, "The request needs more detail"))
        return await asyncio.to_thread(vague, job, await job.desk())
    if spec.steps:
        return await propose(job, [_fixed(n, step, request) for n, step in enumerate(spec.steps, 1)])
    return {"goto": "plan"}


def _fixed(position: int, step: schema.Step, request: str) -> Task:
    goal, after = step.goal.replace("{question}", request), [f"t{earlier}" for earlier in step.after]
    return new_task(f"t{position}", step.member, goal, after, filled(step.call, request))


async def _answer_pause(job: Job, message: str) -> Update:
    state = job.state
    pending = state["pause"]
    assert pending
    if words.approves(message):
        return {"approved": state["pause_id"], "goto": AFTER[pending]}
    if words.rejects(message):
        return {"rejected": state["pause_id"], "goto": AFTER[pending]}
    edits = await accept_edits(job, approved=False)
    positions = words.steps_to_drop(message)
    if pending == "plan" and positions:
        tasks = edits["plan"]
        if not all(1 <= position <= len(tasks) for position in positions):
            raise InputError(tr(job.language, "The plan has {count} steps.", count=len(tasks)))
        dropped = [tasks[position - 1] for position in positions]
        return {**with_plan(without(tasks, dropped)), "removed": edits["removed"] + dropped, **pause("plan")}
    if pending == "plan" and (noted := await corrected(job, message)):
        return {**edits, **pause("plan", noted)}
    heard = {**RESUMED, **edits, "feedback": [*state["feedback"], message]}
    if pending == "draft":
        return {**heard, "faults": [message], "revisions": job.team.spec.limits.revisions, "goto": "write"}
    return {**heard, "replan": "revise" if pending == "plan" else "more", "goto": "plan"}
