"""A thread as the page shows it."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from agent.engine.context.history import RECORD
from agent.engine.outcome import outcome
from agent.server.backend import Json, backend_of
from agent.server.teams import graph_of
from agent.server.threads import active_run, own_thread, snapshot
from agent.server.traces import trace_url
from agent.store.threads import Thread

UNFINISHED = ("waiting", "running")


def summary(thread: Thread) -> Json:
    return {
        "thread_id": thread.id,
        "team": graph_of(thread),
        "title": thread.title,
        "created": thread.created,
    }


async def thread_view(request: Request, thread_id: str) -> Json:
    """The caller's thread with its messages and outcome. Anyone else's is a 404."""
    backend = backend_of(request)
    thread = await own_thread(backend, thread_id)
    run_id = await active_run(backend, thread)
    state = await snapshot(backend, thread)
    # Until a run takes its first step, the state still shows the pause or the answer before it.
    shown = outcome(thread.id, state.values, ["route"] if run_id else state.next)
    return {
        **summary(thread),
        "messages": list(map(_message, state.values.get("messages", []))),
        "outcome": shown if run_id or state.id else shown | {"status": "new"},
        "steps": steps_of(state.values.get("log", [])) if state.values.get("status") in UNFINISHED else [],
        "run_id": run_id,
        "trace_url": await run_in_threadpool(trace_url, state.run_id) if state.run_id else None,
    }


def steps_of(log: list[Json]) -> list[Json]:
    """What a turn's steps said. `run` counts the pauses before each, during which the clock stands still."""
    steps, run = [], 0
    for record in log:
        steps += [event | {"run": run} for event in record.get("said", [])]
        run += record["route_to"].startswith("approve_")
    return sorted(steps, key=lambda step: step["at"])


def _message(message: Json) -> Json:
    role = "user" if message["type"] == "human" else "assistant"
    record = message.get("additional_kwargs", {}).get(RECORD)
    return {"id": message["id"], "role": role, "content": message["content"], "record": record}
