"""A team as a member of another: a goal goes in, and evidence and written work come out."""

from agent.engine.job import Job
from agent.engine.state import Assignment, Result, State, TaskStatus, Update, new_turn
from agent.engine.steps.dispatch import unseen_calls


def subteam_input(assignment: Assignment) -> State:
    asked = [assignment["question"], *assignment["earlier"]]
    goal = assignment["task"]["goal"]
    return {
        **new_turn(),
        "question": goal,
        "language": assignment["language"],
        "earlier": [question for question in asked if question != goal],
        "cleared": assignment["cleared"],
        "active": assignment["active"],
        "given": [{**item, "id": ""} for item in assignment["evidence"]],
        "given_findings": assignment["findings"],
    }


async def report_up(job: Job) -> Update:
    """A sub-team's `finish`."""
    state, findings = job.state, job.state["findings"]
    needed = {earlier for task in job.tasks if task["status"] == "done" for earlier in task["after"]}
    output = "\n\n".join(f["output"] for f in findings if f["output"] and f["task"] not in needed)
    unseen = [task["call"] for task in unseen_calls(job, job.tasks) if task["call"]]
    statuses = {task["status"] for task in job.tasks}
    ranked: tuple[TaskStatus, ...] = ("needs_input", "done", "failed", "unavailable")
    status: TaskStatus = next((status for status in ranked if status in statuses), "empty")
    problems = [state["problem"], *(finding["problem"] for finding in findings)]
    result: Result = {
        "status": "done" if unseen else "failed" if state["problem"] else status,
        "evidence": state["evidence"],
        "output": output,
        "problem": " ".join(dict.fromkeys(filter(None, problems))),
        "notes": state["notes"],
        "handed": state["handed"],
        "unseen": unseen,
        "speaker": findings[0].get("speaker", "") if len(findings) == 1 else "",
    }
    if state.get("handoff"):
        result["handoff"] = state["handoff"]
    if state["incomplete"]:
        result["stop"] = "limit"
    return {"result": result}
