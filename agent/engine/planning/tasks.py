"""Plans: reading one that a person or a model wrote, and remembering what the person removed."""

import json
import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from agent.engine.planning.dated import dates_in
from agent.engine.state import Call, Task
from agent.errors import InputError
from agent.lang.messages import in_language, listing, msg
from agent.teams import schema
from agent.teams.team import Team
from agent.tools import Desk

SAME_GOAL = 0.6


class _Call(BaseModel):
    tool: str
    args: dict[str, Any] = {}


class _Task(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_max_length=20_000)

    id: str | None = None
    member: str
    goal: str | None = None
    after: list[str] | None = None
    call: _Call | None = None
    optional: bool = False


_PLAN = TypeAdapter(list[_Task])


def read_plan(written: Any, team: Team, before: Sequence[Task] = ()) -> list[Task]:
    """Check a plan from outside. A task that is unchanged from `before` keeps its status."""
    try:
        entries = _PLAN.validate_python(written)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        said = msg(
            "A plan is a list of {{id, member, goal, after, call}}. {fault}.",
            fault=msg("Task {where}: ", where=where) * bool(where)
            + fault["msg"].partition(" or instance of")[0],
        )
        raise InputError(said) from None
    known = {task["id"]: task for task in before}
    taken = [*known, *(entry.id for entry in entries if entry.id)]
    tasks = []
    for entry in entries:
        member = team.member_named(entry.member) or entry.member
        task = new_task(entry.id or next_id(taken), member, (entry.goal or "").strip(), entry.after or [])
        taken.append(task["id"])
        task["call"] = {"tool": entry.call.tool, "args": entry.call.args} if entry.call else None
        if entry.optional:
            task["optional"] = True
        _check_task(task, team)
        if old := known.get(task["id"]):
            task["status"] = old["status"] if is_same(old, task) else "pending"
            if task["call"] and task["call"] != old["call"] and task["goal"] == old.get("measures"):
                task["goal"] = ""  # code worded it for the old call
        tasks.append(task)
    ids = {task["id"] for task in tasks}
    for task in tasks:
        task["after"] = [earlier for earlier in task["after"] if earlier in ids or earlier not in known]
    _check_order(tasks, team)
    return tasks


def outline_of(written: Any) -> list[dict[str, Any]] | None:
    """An edited plan in a form that can be shown, whether or not it can be run."""
    try:
        entries = _PLAN.validate_python(written)
    except ValidationError:
        return None
    return [
        {**given, **entry.model_dump(include={"call"}), "goal": entry.goal or "", "after": entry.after or []}
        for given, entry in zip(written, entries, strict=True)
    ]


def new_task(
    task_id: str, member: str, goal: str, after: Sequence[str] = (), call: Call | None = None
) -> Task:
    return {
        "id": task_id,
        "member": member,
        "goal": goal,
        "after": list(after),
        "call": call,
        "status": "pending",
    }


def assigned(team: Team, task_id: str, member: str, request: str) -> Task:
    """A request routed to a member with no planner, with that member's default call."""
    return new_task(task_id, member, request, call=filled(team.members[member].call, request))


def filled(call: schema.Call | None, request: str) -> Call | None:
    if not call:
        return None
    args = {k: v.replace("{question}", request) if isinstance(v, str) else v for k, v in call.args.items()}
    return {"tool": call.tool, "args": args}


def next_id(taken: Sequence[str]) -> str:
    numbers = [int(match[1]) for name in taken if (match := re.fullmatch(r"t(\d{1,6})", name))]
    return f"t{max(numbers, default=0) + 1}"


def is_same(task: Task, other: Task) -> bool:
    work, others = (each["call"] or each["goal"] for each in (task, other))
    return task["member"] == other["member"] and work == others


def _check_task(task: Task, team: Team) -> None:
    member, call = task["member"], task["call"]
    if member not in team.members:
        raise InputError(
            msg(
                "Task {id}: there is no member {member!r}. Choose from: {members}.",
                id=task["id"],
                member=member,
                members=listing(team.members),
            )
        )
    if call and call["tool"] not in team.tools[member]:
        offered = listing(team.tools[member]) or msg("none")
        raise InputError(
            msg(
                "Task {id}: {member} has no tool {tool!r}. Its tools: {offered}.",
                id=task["id"],
                member=member,
                tool=call["tool"],
                offered=offered,
            )
        )
    if not call and not task["goal"]:
        raise InputError(msg("Task {id} needs a goal or a call.", id=task["id"]))


def _check_order(tasks: list[Task], team: Team) -> None:
    waits = {task["id"]: task["after"] for task in tasks}
    if len(waits) < len(tasks):
        raise InputError(msg("Two tasks have the same id."))
    if sum(task["status"] == "pending" for task in tasks) > team.spec.limits.tasks:
        raise InputError(msg("A plan has at most {tasks} tasks.", tasks=team.spec.limits.tasks))
    for task in tasks:
        if unknown := set(task["after"]) - set(waits):
            raise InputError(
                msg(
                    "Task {id} waits for {unknown!r}, which is not in the plan.",
                    id=task["id"],
                    unknown=min(unknown),
                )
            )
    try:
        TopologicalSorter(waits).prepare()
    except CycleError as error:
        raise InputError(
            msg("These tasks wait for one another: {args}.", args=listing(error.args[1][1:]))
        ) from None


def described(tasks: list[Task], team: Team, desk: Desk) -> list[Task]:
    """Each task with its call in plain words. Blocks on the catalogue, and runs no tool."""
    result = []
    for task in tasks:
        task = task.copy()
        if team.members[task["member"]].remote and not task["call"] and not task["after"]:
            task["call"] = {"tool": task["member"], "args": {"message": task["goal"]}}
        if call := task["call"]:
            task["measures"] = describe_call(task["member"], call, team, desk)
            task["goal"] = task["goal"] or task["measures"]
            if dates := dates_in(call, desk):
                task["dates"] = dates
        result.append(task)
    return result


def describe_call(member: str, call: Call, team: Team, desk: Desk) -> str:
    describe = team.tools[member][call["tool"]].describe
    try:
        return describe(call["args"], desk) if describe else spelt(call)
    except InputError as error:
        return f"{spelt(call)} ({in_language(error, desk.language)})"


def spelt(call: Call) -> str:
    values = {
        k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in call["args"].items()
    }
    shown = values.values() if len(values) == 1 else (f"{key}={value}" for key, value in values.items())
    return f"{call['tool']}: {', '.join(shown)}".rstrip(": ")


def without(tasks: list[Task], dropped: Sequence[Task]) -> list[Task]:
    gone = {task["id"] for task in dropped}
    kept = [task for task in tasks if task["id"] not in gone]
    return [{**task, "after": [earlier for earlier in task["after"] if earlier not in gone]} for task in kept]


def is_ruled_out(task: Task, removed: Sequence[Task], plan: Sequence[Task]) -> bool:
    """Whether a task brings back a removed one, by its call or in much the same words."""

    def likeness(other: Task) -> float:
        own, theirs = _terms(task), _terms(other)
        same_call = task["call"] and task["call"] == other["call"]
        return 2 if same_call else len(own & theirs) / max(1, min(len(own), len(theirs)))

    nearest_kept = max((likeness(kept) for kept in plan), default=0)
    return any(likeness(gone) >= SAME_GOAL and likeness(gone) > nearest_kept for gone in removed)


def _terms(task: Task) -> set[str]:
    text = " ".join(map(str, task["call"]["args"].values())) if task["call"] else task["goal"]
    return set(re.findall(r"[一-鿿]|[^\W_一-鿿]+", text.lower()))


def dismissed_members(removed: Sequence[Task], plan: Sequence[Task]) -> set[str]:
    """Members whose every task the person removed."""
    return {task["member"] for task in removed} - {task["member"] for task in plan}
