"""Going on with a turn that failed or was stopped, from the step that it had reached."""

from agent.engine.job import Job
from agent.engine.state import MEMBERS, State, Task, Update
from agent.engine.steps.pauses import with_plan


def retry_point(job: Job) -> Update:
    """The update that puts the turn back where this step took it up."""
    state = job.state
    kept = {"notes": state["notes"], "draft": state["draft"], "incomplete": state["incomplete"]}
    return {**kept, **with_plan(state["proposed"]), "goto": job.node}


def retry_of(job: Job) -> Update:
    """How a turn that is ending could go on, or nothing if it left nothing undone."""
    state, point = job.state, job.state.get("retry", {})
    if state["status"] == "rejected":
        return {}
    troubled = {finding["task"] for finding in state["findings"] if finding["problem"]}
    undone = {
        task["id"]
        for task in job.tasks
        if task["status"] == "pending"
        or (task["id"] in troubled and task["status"] in ("done", "failed", "unavailable"))
    }
    # New findings would need approving again, so a writer's failure repeats no lookup then.
    if not undone or (point and (point["goto"] in ("route", "plan") or job.pauses_on("findings"))):
        return point
    tasks: list[Task] = [{**t, "status": "pending"} if t["id"] in undone else t for t in job.tasks]
    return {
        **with_plan(tasks),
        "findings": [finding for finding in state["findings"] if finding["task"] not in undone],
        "tried": {name: calls for name, calls in state["tried"].items() if name not in undone},
        "notes": point.get("notes", state["notes"]),
        **{"draft": "", "faults": [], "revisions": 0, "handoffs": 0, "incomplete": False},
        "goto": "dispatch",
    }


def resumption(state: State) -> Update:
    """What "try again" does to the last turn, or nothing if that is complete."""
    point = state.get("retry", {})
    if state.get("status") == "running":  # it was stopped
        point = {"goto": "dispatch" if state["goto"] == MEMBERS else state["goto"]}
    return point and {"status": "running", "answer": "", "problem": "", "retry": {}, **point}
