"""Stopping for a person, and taking up their decision. The gate nodes themselves do nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from uuid import uuid4

from pydantic import BaseModel, TypeAdapter, ValidationError

from agent.engine.entries import enter, fingerprint
from agent.engine.job import Job
from agent.engine.planning.moving import moved_plan
from agent.engine.planning.requerying import edited_tasks
from agent.engine.planning.tasks import described, outline_of, read_plan
from agent.engine.state import Finding, State, Task, Update
from agent.errors import InputError
from agent.evidence.ledger import Evidence
from agent.lang.messages import in_language, msg, tr
from agent.teams.schema import Pause

Step = Callable[[Job], Awaitable[Update]]
# The step that follows each gate.
AFTER: dict[Pause, str] = {"plan": "dispatch", "findings": "write", "draft": "finish"}
RESUMED: Update = {"status": "running", "pause": "", "pause_id": "", "approved": "", "problem": ""}


class _EditedFinding(BaseModel):
    task: str = ""
    member: str = ""
    goal: str = ""
    evidence: list[str] = []
    output: str = ""
    problem: str = ""
    speaker: str = ""


def new_pause_id() -> str:
    return uuid4().hex[:12]


def pause(on: Pause, problem: str = "") -> Update:
    waiting = {"status": "waiting", "pause": on, "pause_id": new_pause_id(), "approved": "", "rejected": ""}
    return {**waiting, "problem": problem, "goto": f"approve_{on}"}


def with_plan(tasks: list[Task]) -> Update:
    return {"plan": tasks, "proposed": tasks}


def after_gate(step: Step) -> Step:
    """Settle a pending pause before the step. A stale approval or a bad edit pauses again."""

    async def settled(job: Job) -> Update:
        state = job.state
        if not (pending := state.get("pause")):
            return await step(job)
        answered = state.get("rejected") or state.get("approved") or state["pause_id"]
        if answered != state["pause_id"]:
            return pause(pending, tr(job.language, "That decision was for an earlier pause."))
        if state.get("rejected"):
            job.keep({**RESUMED, "status": "rejected", "plan": state.get("proposed", [])})
            job.keep(_with_findings(state, _findings_or_none(state) or []))
            if job.node != "finish":
                return {"goto": "finish"}
        else:
            try:
                job.keep(RESUMED | await accept_edits(job, approved=True))
            except InputError as error:
                return refused(state, in_language(error, job.language))
        return await step(job)

    return settled


def refused(state: State, problem: str) -> Update:
    """The same pause again. An edit stays to be mended, unless it is not even of the right shape."""
    assert state["pause"]
    plan = outline_of(state["plan"]) if state["pause"] == "plan" else None
    kept: Update = {"plan": state["proposed"] if plan is None else plan}
    if _findings_or_none(state) is None:
        kept["findings"] = state.get("found", [])
    return kept | pause(state["pause"], problem)


async def accept_edits(job: Job, *, approved: bool) -> Update:
    """Check what the person wrote into the paused state."""
    state, before = job.state, job.state.get("proposed", [])
    if state["pause"] == "draft":
        if not isinstance(state["draft"], str) or not state["draft"].strip():
            raise InputError(msg("The draft must be some text."))
        return {"plan": before, "faults": []}
    if state["pause"] == "findings":
        if (findings := _findings_or_none(state)) is None:
            raise InputError(msg("Findings are a list of {task, member, goal, evidence, output}."))
        return {"plan": before, **_with_findings(state, findings)}
    tasks = read_plan(await moved_plan(job, state["plan"]), job.team, before)
    tasks = await edited_tasks(job, tasks, before)
    tasks = await asyncio.to_thread(described, tasks, job.team, await job.desk())
    kept = {task["id"] for task in tasks}
    removed = [*state["removed"], *(task for task in before if task["id"] not in kept)]
    seen = [task["call"] for task in tasks if task["call"] and approved]
    return {**with_plan(tasks), "removed": removed, "cleared": [*state["cleared"], *seen]}


def _with_findings(state: State, findings: list[Finding]) -> Update:
    """What no finding points at leaves the turn, so that nothing later can show it."""
    kept = {name for finding in findings for name in finding["evidence"]}
    struck = [fingerprint(item) for item in state["evidence"] if item["id"] not in kept]
    evidence = [item for item in state["evidence"] if item["id"] in kept]
    known = {item["id"] for item in evidence}
    findings = [{**f, "evidence": [name for name in f["evidence"] if name in known]} for f in findings]
    for finding in findings:
        if finding["output"] and not finding["member"]:  # the person's own word, cited as that
            source = tr(state["language"], "Added by you")
            added = Evidence(id="", tool="", source=source, locator="", text=finding["output"])
            finding["evidence"], finding["output"] = [*finding["evidence"], enter(evidence, added)], ""
    return {
        "findings": findings,
        "found": findings,
        "evidence": evidence,
        "struck": [*state.get("struck", []), *struck],
    }


def _findings_or_none(state: State) -> list[Finding] | None:
    try:
        edited: list[Any] = TypeAdapter(list[_EditedFinding]).validate_python(state["findings"])
    except ValidationError:
        return None
    return [finding.model_dump() for finding in edited]
