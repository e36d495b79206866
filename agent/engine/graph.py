"""Build a team's graph."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Overwrite, Send

from agent.engine.budget import LimitReached, usage_of
from agent.engine.job import PARENT, Job
from agent.engine.retry import retry_point
from agent.engine.state import (
    MEMBERS,
    Assignment,
    Context,
    Input,
    Result,
    State,
    StepRecord,
    SubteamOutput,
    Update,
)
from agent.engine.steps.dispatch import dispatch, sends
from agent.engine.steps.member import do_task
from agent.engine.steps.pauses import AFTER, Step, after_gate
from agent.engine.steps.plan import plan
from agent.engine.steps.route import route
from agent.engine.steps.subteam import report_up, subteam_input
from agent.errors import DeskmateError
from agent.lang.messages import in_language
from agent.teams.team import Team

Graph = CompiledStateGraph[Any, Any, Any, Any]
GATES = [f"approve_{name}" for name in AFTER]
# Every loop has a cap of its own, and the longest run that they allow is shorter than this.
RECURSION_LIMIT = 2000
step_log = logging.getLogger("deskmate.steps")


def compile_team(team: Team, checkpointer: BaseCheckpointSaver[Any] | None = None) -> Graph:
    builder: StateGraph[Any, Any, Any, Any] = StateGraph(State, Context, input_schema=Input)
    steps: dict[str, tuple[Step, list[str]]] = {
        "route": (route, ["plan", "dispatch", "write", "review", "finish", *GATES]),
        "plan": (plan, ["approve_plan", "approve_findings", "dispatch", "write", "finish"]),
        "dispatch": (after_gate(dispatch), ["plan", "approve_plan", "approve_findings", "write", "finish"]),
        "write": (after_gate(_later("write")), ["review", "approve_findings", "finish"]),
        "review": (_later("review"), ["write", "approve_draft", "finish"]),
        "finish": (after_gate(_later("finish")), ["approve_draft", END]),
    }
    _add_steps(builder, team, steps)
    for name, following in AFTER.items():
        builder.add_node(f"approve_{name}", _gate)
        builder.add_edge(f"approve_{name}", following)
    graph = builder.compile(checkpointer, interrupt_before=GATES, name=team.spec.name)
    return graph.with_config(recursion_limit=RECURSION_LIMIT)


def _compile_subteam(team: Team) -> Graph:
    builder: StateGraph[Any, Any, Any, Any] = StateGraph(State, Context, output_schema=SubteamOutput)
    steps: dict[str, tuple[Step, list[str]]] = {
        "route": (route, ["plan", "dispatch", "finish"]),
        "plan": (plan, ["dispatch", "finish"]),
        "dispatch": (dispatch, ["plan", "finish"]),
        "finish": (report_up, [END]),
    }
    _add_steps(builder, team, steps)
    return builder.compile(name=team.spec.name)


def _add_steps(
    builder: StateGraph[Any, Any, Any, Any], team: Team, steps: dict[str, tuple[Step, list[str]]]
) -> None:
    async def onward(state: State) -> str | list[Send]:
        return sends(state) if state["goto"] == MEMBERS else state["goto"]

    builder.add_edge(START, "route")
    for name, (step, targets) in steps.items():
        builder.add_node(name, _step_node(team, name, step), input_schema=State, metadata={"step": name})
        builder.add_conditional_edges(name, onward, [*targets, *(team.members if name == "dispatch" else [])])
    for name in team.members:
        node = _member_node(
            team, name, _compile_subteam(team.subteams[name]) if name in team.subteams else None
        )
        builder.add_node(name, node, input_schema=Assignment, metadata={"step": "task", "member": name})
        builder.add_edge(name, "dispatch")


def _later(name: str) -> Step:
    """A step that is loaded when first reached. It needs the checker, which a plan should not wait for."""

    async def step(job: Job) -> Update:
        run: Step = getattr(await asyncio.to_thread(import_module, f"agent.engine.steps.{name}"), name)
        return await run(job)

    return step


async def _gate(state: State) -> None:
    """The run is interrupted before this node, and the step after it takes up the decision."""


def _job(team: Team, name: str, state: Any, config: RunnableConfig, runtime: Runtime[Context]) -> Job:
    if parent := PARENT.get():
        return Job(team, name, state, parent.context, parent.thread_id, parent.stream, parent)
    thread_id = str(config.get("configurable", {}).get("thread_id", ""))
    return Job(team, name, state, runtime.context or Context(), thread_id, runtime.stream_writer, None)


def _step_node(team: Team, name: str, step: Step) -> Callable[..., Awaitable[Update]]:
    async def node(state: State, config: RunnableConfig, runtime: Runtime[Context]) -> Update:
        job = _job(team, name, state, config, runtime)
        try:
            done = await step(job)
            update = {"goto": END} | job.kept | done
        except DeskmateError as error:
            job.say("failed", problem := in_language(error, job.language))
            failed = {
                "status": "failed",
                "problem": problem,
                "incomplete": isinstance(error, LimitReached),
            }
            update = {**job.kept, **failed, "retry": retry_point(job), "pause": "", "pause_id": ""}
            update["goto"] = "finish"
        record = _record(job, config, update["goto"])
        if "log" in update:  # a new turn, or a new try, has its own budget
            return update | {
                "log": Overwrite([record]),
                "results": Overwrite([]),
                "usage": usage_of([record]),
            }
        return update | {"log": [record], "usage": usage_of([*state.get("log", []), record])}

    return node


def _member_node(team: Team, name: str, subteam: Graph | None) -> Callable[..., Awaitable[Update]]:
    async def node(state: Assignment, config: RunnableConfig, runtime: Runtime[Context]) -> Update:
        job = _job(team, name, state, config, runtime)
        inner: list[StepRecord] = []
        if subteam and not state["task"]["call"]:
            token = PARENT.set(job)
            try:
                output = await subteam.ainvoke(subteam_input(state))
            finally:
                PARENT.reset(token)
            result = cast(Result, output["result"])
            steps: list[StepRecord] = output["log"]
            inner = [{**step, "node_name": f"{name}/{step['node_name']}"} for step in steps]
        else:
            result = await do_task(job)
        job.say(*_outcome(job, result))
        return {
            "results": [{**result, "task": state["task"]["id"]}],
            "log": [*inner, _record(job, config, "dispatch")],
        }

    return node


def _outcome(job: Job, result: Result) -> tuple[str, str]:
    if handoff := result.get("handoff"):
        return "handoff", handoff["to"]
    sources = dict.fromkeys(item["source"] for item in result.get("evidence", []))
    return result["status"], result.get("problem") or ", ".join(list(sources)[:4])


def _record(job: Job, config: RunnableConfig, route_to: str) -> StepRecord:
    record: StepRecord = {
        "node_name": job.node,
        "started": job.started,
        "duration_ms": round((time.time() - job.started) * 1000),
        "model_name": job.meter.model_name,
        "model_calls": job.meter.model_calls,
        "prompt_tokens": job.meter.prompt_tokens,
        "completion_tokens": job.meter.completion_tokens,
        "route_to": route_to,
    }
    trace_id = config.get("metadata", {}).get("run_id") or job.thread_id
    step_log.info(json.dumps({"trace_id": str(trace_id), "thread_id": job.thread_id, **record}))
    return {**record, "said": job.said}
