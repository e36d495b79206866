"""Take in a wave's results, number its evidence, and send out the tasks that are ready."""

import asyncio
import copy
from typing import Any, cast

from langgraph.types import Overwrite, Send

from agent.engine.changes import stamps_of
from agent.engine.context.history import conversation, past_turns
from agent.engine.entries import enter, fingerprint
from agent.engine.job import Job
from agent.engine.planning.tasks import assigned, described, new_task, next_id
from agent.engine.state import MEMBERS, Assignment, Finding, Result, State, Task, Update
from agent.engine.steps.pauses import pause, with_plan
from agent.lang.messages import tr
from agent.lang.requests import chart_asked
from agent.models.profile import profile

WORK = ("evidence", "findings", "tried", "notes", "handoffs", "active", "incomplete")


async def dispatch(job: Job) -> Update:
    state = job.state
    results = {result["task"]: result for result in state.get("results", [])}
    tasks: list[Task] = copy.deepcopy(job.tasks)
    work: Update = {key: copy.copy(cast(Update, state).get(key, "")) for key in WORK}
    work["handed"] = list(state.get("handed", []))
    # In plan order, so that ids do not depend on which task finished first.
    for task in [task for task in tasks if task["id"] in results]:
        _take(job, work, tasks, task, results[task["id"]])
    _skip_orphans(job, work, tasks)
    if any(task["call"] and "measures" not in task for task in tasks):
        tasks = await asyncio.to_thread(described, tasks, job.team, await job.desk())
    if not job.parent and (fresh := work["evidence"][len(state["evidence"]) :]):
        stamps = await asyncio.to_thread(stamps_of, fresh, (await job.desk()).paths)
        work["stamps"] = stamps | state.get("stamps", {})
    update = {**work, **with_plan(tasks), "results": Overwrite([])}
    if broken := next((result for result in results.values() if result.get("stop") == "setup"), None):
        return update | {"status": "failed", "problem": broken["problem"], "goto": "finish"}
    return update | _next(job, work, tasks)


def _next(job: Job, work: Update, tasks: list[Task]) -> Update:
    if unseen_calls(job, tasks):
        return {"goto": "finish"} if job.parent else pause("plan")
    if ready(tasks):
        # One call is kept back for the writer.
        return {"goto": MEMBERS, "calls": max(0, job.calls_left - (not job.parent))}
    if not tasks and job.state["removed"]:
        return {"status": "rejected", "goto": "finish"}
    asking = any(task["status"] == "needs_input" for task in tasks)
    if not asking and not work["incomplete"] and _has_gap(job, tasks):
        return {"replan": "gap", "goto": "plan"}
    if job.parent:
        return {"goto": "finish"}
    if not asking and not work["incomplete"] and work["evidence"] and _may_look(job):
        return {"replan": "dig", "goto": "plan"}
    found = any(finding["evidence"] or finding["output"] for finding in work["findings"])
    if found and job.pauses_on("findings"):
        return pause("findings") | {"found": work["findings"]}
    return {"goto": "write"}


def _has_gap(job: Job, tasks: list[Task]) -> bool:
    """Whether a task of the latest round failed or found nothing, and another round is allowed."""
    spec, state = job.team.spec, job.state
    if spec.entry or spec.steps or state["rounds"] >= spec.limits.rounds:
        return False
    return any(
        task["status"] in ("failed", "empty") and task["id"] not in state["replanned"] for task in tasks
    )


def _may_look(job: Job) -> bool:
    """The writer and the reviewer keep a call each."""
    return (
        bool(job.state.get("looks"))
        and job.state["rounds"] < job.team.spec.limits.rounds
        and job.calls_left > 2
    )


def ready(tasks: list[Task]) -> list[Task]:
    pending = {task["id"] for task in tasks if task["status"] == "pending"}
    return [task for task in tasks if task["id"] in pending and not pending & set(task["after"])]


def unseen_calls(job: Job, tasks: list[Task]) -> list[Task]:
    calls = [(task, task["call"]) for task in ready(tasks) if task["call"]]
    return [
        task for task, call in calls if job.must_be_seen(job.team.tools[task["member"]][call["tool"]], call)
    ]


def sends(state: State) -> list[Send]:
    """One `Send` for each ready task, with what it depends on and its share of the calls that are left."""
    tasks = cast(list[Task], state["plan"])
    wave = ready(tasks)
    share, extra = divmod(state["calls"], len(wave))
    result = []
    for position, task in enumerate(wave):
        findings = [finding for finding in state["findings"] if finding["task"] in task["after"]]
        ids = {name for finding in findings for name in finding["evidence"]}
        assignment: Assignment = {
            "task": task,
            "question": state["question"],
            "language": state["language"],
            "earlier": state["earlier"],
            "conversation": conversation(state.get("messages", []), profile().room // 4),
            "past": past_turns(state.get("messages", [])),
            "feedback": state["feedback"],
            "evidence": [item for item in state["evidence"] if item["id"] in ids] + state.get("given", []),
            "findings": findings + state.get("given_findings", []),
            "cleared": state["cleared"],
            "tried": state["tried"].get(task["id"], []),
            "active": state.get("active", "").partition(f"{task['member']}/")[2],
            "log": state["log"],
            "share": share + (position < extra),
            "alone": all(other is task or other["status"] == "skipped" for other in tasks),
        }
        result.append(Send(task["member"], assignment))
    return result


def _take(job: Job, work: Update, tasks: list[Task], task: Task, result: Result) -> None:
    task["status"] = result["status"]
    work["tried"][task["id"]] = result.get("tried", [])
    work["notes"] += result.get("notes", [])
    work["handed"] += result.get("handed", [])
    work["incomplete"] = work["incomplete"] or result.get("stop") == "limit"
    if result.get("call", task["call"]) != task["call"]:
        _set_call(task, result["call"])
    for call in result.get("unseen", []):
        if task["status"] == "pending":
            _set_call(task, call)
        else:
            _follow(tasks, task, new_task(_new_id(job, tasks), task["member"], "", task["after"], call))
    if task["status"] == "pending":
        return
    problem = result.get("problem", "")
    if handoff := result.get("handoff"):
        problem = _hand_off(job, work, tasks, task, handoff)
        task["status"] = "failed" if problem else "skipped"
    struck = job.state.get("struck", [])
    found = [item for item in result.get("evidence", []) if fingerprint(item) not in struck]
    if kind := chart_asked(job.request):
        found = [
            {**item, "chart": kind} if "sql" in item and item.get("chart") != "none" else item
            for item in found
        ]
    finding: Finding = {
        "task": task["id"],
        "member": task["member"],
        "goal": task["goal"],
        "evidence": list(dict.fromkeys(enter(work["evidence"], item) for item in found)),
        "output": result.get("output", ""),
        "problem": problem,
        "speaker": "/".join(filter(None, [task["member"], result.get("speaker", "")])),
    }
    if task["status"] != "skipped":
        work["findings"] = [old for old in work["findings"] if old["task"] != task["id"]] + [finding]
        work["active"] = finding["speaker"] if job.team.spec.entry else ""


def _set_call(task: Task, call: Any) -> None:
    if task["goal"] == task.pop("measures", None):
        task["goal"] = ""
    task.pop("dates", None)
    task["call"] = call


def _new_id(job: Job, tasks: list[Task]) -> str:
    return next_id([task["id"] for task in (*tasks, *job.state["removed"])])


def _follow(tasks: list[Task], task: Task, successor: Task) -> None:
    """Add a task that carries on another's work, so that whoever waited for one waits for both."""
    for other in tasks:
        if task["id"] in other["after"]:
            other["after"].append(successor["id"])
    tasks.append(successor)


def _hand_off(job: Job, work: Update, tasks: list[Task], task: Task, handoff: dict[str, str]) -> str:
    """Turn a hand-off into a task, or pass it up. Returns the problem, if there is one."""
    work["handoffs"] += 1
    if work["handoffs"] > (cap := job.team.spec.limits.handoffs):
        return tr(job.language, "Nobody took the request after {cap} hand-offs.", cap=cap)
    if handoff["to"] not in job.team.members:
        work["handoff"] = handoff
        return ""
    successor = assigned(job.team, _new_id(job, tasks), handoff["to"], job.request)
    successor["goal"] = handoff["note"] or successor["goal"]
    work["handed"] += filter(None, [handoff["note"]])
    _follow(tasks, task, successor)
    return ""


def _skip_orphans(job: Job, work: Update, tasks: list[Task]) -> None:
    """A task that needs another's result cannot run when there is none."""
    status = {task["id"]: task["status"] for task in tasks}
    for task in ready(tasks):
        writes = job.team.spec.writer.general_knowledge or job.parent
        if task["after"] and not task["call"] and not writes and "done" not in map(status.get, task["after"]):
            problem = tr(job.language, "The task that it needed gave no result.")
            _take(job, work, tasks, task, {"task": task["id"], "status": "failed", "problem": problem})
            _skip_orphans(job, work, tasks)
            return
