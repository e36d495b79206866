"""Start runs and edit state, for the pause that the person saw and no other."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from langgraph.constants import START
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from agent.engine.steps.pauses import new_pause_id
from agent.errors import DeskmateError
from agent.lang.messages import msg
from agent.server import writes
from agent.server.backend import Backend, Json, Reply, an_object
from agent.server.internals import forget_events
from agent.server.teams import graph_names, graph_of, reference, served_paths
from agent.server.threads import (
    Snapshot,
    active_run,
    canonical_id,
    one_machine,
    own_thread,
    snapshot,
)
from agent.server.turns import cancel, exclusive, hold_for_run, take_place
from agent.store import accepted
from agent.store.activity import note_use
from agent.store.threads import Thread, add_labels, find_thread, save_thread, title_from

log = logging.getLogger(__name__)


async def graph_asked(backend: Backend, body: Json) -> str:
    assistant = body.get("assistant_id")
    if assistant in (names := await graph_names(backend)):
        return str(assistant)
    assistant = canonical_id(assistant, f"assistant_id, unless it is one of {', '.join(names)},")
    return str((await backend.call("GET", f"/assistants/{assistant}"))["graph_id"])


async def start_run(backend: Backend, thread: Thread, body: Json, how: str = "") -> Reply:
    """`how` is "/stream", "/wait", or nothing for a run in the background."""
    graph = await graph_asked(backend, body)
    if thread.team and graph != graph_of(thread):
        raise HTTPException(
            422, msg("This thread belongs to the team {graph_of}.", graph_of=graph_of(thread))
        )
    run = writes.run_options(body)
    async with exclusive(backend, thread) as lock:
        latest = await snapshot(backend, thread)
        run |= await _starting_point(backend, thread, body, latest)
        await take_place(backend, thread)
        await run_in_threadpool(_record_run, thread, graph, run)
        return await _submit(backend, thread, run, how, latest, lock)


async def _starting_point(backend: Backend, thread: Thread, body: Json, latest: Snapshot) -> Json:
    update, given = writes.command_update(body.get("command")), body.get("input")
    if update:
        if given:
            raise HTTPException(422, msg("Send input or a command, not both."))
        if not (decided := writes.decision(update, latest)):
            raise HTTPException(422, msg("A command must name the pause, as `approved` or `rejected`."))
        return {"command": {"update": writes.edit(update, latest, {}) | {decided: update[decided]}}}
    earlier = writes.checkpoint_id(body)
    fork = {"checkpoint": {"checkpoint_id": earlier}} if earlier not in ("", latest.id) else {}
    state = await snapshot(backend, thread, earlier) if fork else latest
    if given is not None:
        return {"input": writes.run_input(given, state), **fork}
    if not state.next:
        raise HTTPException(409, msg("There is nothing to continue. Send a message."))
    if state.pause and not fork:
        return {"command": {"update": {"approved": state.values["pause_id"]}}}
    return _continuation() | fork


def _continuation() -> Json:
    return {"input": None} if one_machine() else {"checkpoint": {"checkpoint_ns": ""}}  # Aegra wants one


def _record_run(thread: Thread, graph: str, run: Json) -> None:
    question = run["input"]["messages"][-1]["content"] if run.get("input") else ""
    note_use(thread, question)
    if not thread.team:
        thread = replace(thread, team=reference(graph), paths=served_paths(graph))
    if question:
        save_thread(replace(thread, title=thread.title or title_from(question)))
    if run["assistant_id"] != graph:
        add_labels(thread, {"assistant_id": run["assistant_id"]})


async def _submit(
    backend: Backend, thread: Thread, run: Json, how: str, latest: Snapshot, lock: ExitStack
) -> Reply:
    path = f"/threads/{thread.id}/runs{how}"
    if not one_machine():
        return await backend.open("POST", path, run)
    forget_events(thread.id)  # of its earlier runs
    await run_in_threadpool(accepted.remember, accepted.Accepted(thread.id, run, latest.id))
    try:
        return await backend.open("POST", path, run)
    finally:
        hold_for_run(backend, thread, lock)


async def stop_run(backend: Backend, thread: Thread, run_id: str) -> None:
    """A run that is stopped in the queue has not saved its question, so that is done for it."""
    was_active = await active_run(backend, thread) == run_id
    run = await cancel(backend, thread, run_id)
    given = run.get("kwargs", run).get("input")  # LangGraph, Aegra
    if was_active and given:
        async with exclusive(backend, thread):
            saved = (await snapshot(backend, thread)).values.get("messages", [])
            if given["messages"][-1]["id"] not in [message["id"] for message in saved]:
                await backend.call("POST", f"/threads/{thread.id}/state", {"values": given, "as_node": START})


async def edit_state(backend: Backend, thread: Thread, body: Json) -> Json:
    """An edit gives the pause a new id, so that a decision on what was there before is refused."""
    values, path = an_object(body.get("values"), "values"), f"/threads/{thread.id}/state"
    async with exclusive(backend, thread):
        state = await snapshot(backend, thread, writes.checkpoint_id(body))
        update: Json = {"values": None, "as_node": "__copy__"}  # Studio's "re-run from here"
        if values or body.get("as_node") != "__copy__":
            state, echoed = await _edited_step(backend, thread, state, body.get("as_node"))
            # The part before the dot stays, and tells the page that this is still the same card.
            pause_id = f"{state.values.get('pause_id', '').partition('.')[0]}.{new_pause_id()}"
            decided = writes.decision(values, state)
            fresh = {"pause_id": pause_id, "approved": "", "rejected": ""} | (
                {decided: pause_id} if decided else {}
            )
            update = {"values": writes.edit(values, state, echoed) | fresh}
            if update["values"].get("draft", state.values.get("draft")) != state.values.get("draft"):
                update["values"]["figures"] = []  # their verdicts were on another text
        checkpoint = {"checkpoint": {"checkpoint_id": state.id, "checkpoint_ns": ""}}
        written: Json = await backend.call("POST", path, update | checkpoint)
        return written | {"pause_id": (update["values"] or state.values).get("pause_id")}


async def _edited_step(
    backend: Backend, thread: Thread, state: Snapshot, node: object
) -> tuple[Snapshot, Json]:
    """Studio edits all that one node wrote. Find the state after that node, and its own output."""
    if not node or not state.id:
        return state, {}
    if not state.pause and (written := _written_by(node, state)):
        history = await backend.call("POST", f"/threads/{thread.id}/history", {"limit": 1000})
        children = [child for child in map(Snapshot, history) if child.parent_id == state.id]
        return children[-1] if children else state, written
    parent = await snapshot(backend, thread, state.parent_id) if state.parent_id else state
    return state, _written_by(node, parent)


def _written_by(node: object, state: Snapshot) -> Json:
    return next(
        (task.get("result") or {} for task in state.raw.get("tasks") or [] if task["name"] == node), {}
    )


async def recover(as_user: Callable[[str], Backend]) -> None:
    """Take up the runs that were acknowledged before the server last died."""
    for unfinished in await run_in_threadpool(accepted.unfinished):
        if thread := await run_in_threadpool(find_thread, unfinished.thread_id):
            try:
                await _take_up(as_user(thread.owner), unfinished)
            except (HTTPException, DeskmateError) as error:
                log.warning("Thread %s was not resumed: %s", thread.id, error)


async def _take_up(backend: Backend, unfinished: accepted.Accepted) -> None:
    thread = await own_thread(backend, unfinished.thread_id)
    async with exclusive(backend, thread) as lock:
        latest = await snapshot(backend, thread)
        run = unfinished.run | {"assistant_id": graph_of(thread)}
        if latest.id != unfinished.checkpoint_id:
            if latest.pause or not latest.next:
                await run_in_threadpool(accepted.forget, thread.id)
                return
            run = {key: run[key] for key in run.keys() - {"command", "checkpoint"}} | _continuation()
        run.pop("on_disconnect", None)
        await (await _submit(backend, thread, run, "", latest, lock)).json()
