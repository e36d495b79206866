"""What a client may put into a run or a thread's state. All else is refused or left out."""

from typing import Any
from uuid import uuid4

from langchain_core.messages import convert_to_messages
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException
from starlette.requests import Request

from agent.engine.state import Context
from agent.engine.steps.route import MAX_MESSAGE_CHARACTERS
from agent.lang.messages import msg
from agent.server.backend import Json, an_object, json_body
from agent.server.threads import Snapshot, canonical_id
from agent.store.threads import title_from

DECISIONS = ("approved", "rejected")
_STREAMING = ("stream_mode", "stream_subgraphs", "stream_resumable", "on_disconnect")
_REFUSED = ("interrupt_before", "interrupt_after", "webhook", "after_seconds")
_RESERVED = ("owner", "created_by", "user_id", "run_id", "thread_id", "graph_id", "assistant_id")
_CONTEXT = TypeAdapter(Context)


def stale() -> HTTPException:
    return HTTPException(409, msg("That decision is not for the current pause. Reload the thread."))


def labels(metadata: Any) -> Json:
    """A client's metadata, without the keys that the server or LangGraph acts on."""
    return {
        key: value
        for key, value in an_object(metadata, "metadata").items()
        if key not in _RESERVED and not key.startswith(("__", "langgraph_", "checkpoint_"))
    }


async def title_in(request: Request) -> str:
    title = (await json_body(request)).get("title")
    if not isinstance(title, str) or not title_from(title):
        raise HTTPException(422, msg("The title must be some text."))
    return title_from(title)


def context(body: Json) -> Json:
    """Older clients send the context as `config.configurable`, whose other keys are never passed on."""
    configurable = an_object(an_object(body.get("config"), "config").get("configurable"), "configurable")
    given = configurable | an_object(body.get("context"), "context")
    chosen = _CONTEXT.validate_python(given)
    if not 0 <= (chosen.temperature or 0) <= 2:
        raise HTTPException(422, msg("context.temperature must be from 0 to 2."))
    return {key: value for key, value in vars(chosen).items() if value is not None}


def checkpoint_id(body: Json) -> str:
    checkpoint = an_object(body.get("checkpoint"), "checkpoint")
    if checkpoint.get("checkpoint_ns") or body.get("checkpoint_ns"):
        raise HTTPException(422, msg("Name a checkpoint of the top team, not of a sub-team."))
    given = checkpoint.get("checkpoint_id") or body.get("checkpoint_id")
    return canonical_id(given, "checkpoint_id") if given else ""


def run_options(body: Json) -> Json:
    if refused := [name for name in _REFUSED if body.get(name)]:
        raise HTTPException(422, msg("A run cannot set {refused}.", refused=refused[0]))
    return {
        **{name: body[name] for name in _STREAMING if body.get(name) is not None},
        "assistant_id": body["assistant_id"],
        "context": context(body),
        "metadata": labels(body.get("metadata")),
        "multitask_strategy": "reject",
        "durability": "sync",
    }


def run_input(given: Any, state: Snapshot) -> Json:
    given = an_object(given, "input")
    if others := [key for key, value in given.items() if value and key not in ("messages", "plan")]:
        raise HTTPException(
            422, msg("The input is `messages` and `plan`. It cannot set {others!r}.", others=others[0])
        )
    plan = {"plan": _checked("plan", given["plan"])} if given.get("plan") else {}
    return {"messages": _new_messages(given.get("messages") or [], state), **plan}


def _new_messages(given: Any, state: Snapshot) -> list[Json]:
    """Some clients send the whole conversation. What the thread already has is never rewritten."""
    known = {message.get("id") for message in state.values.get("messages", [])}
    try:
        messages = convert_to_messages(given if isinstance(given, list) else [given])
    except (ValueError, TypeError, KeyError, NotImplementedError):
        raise HTTPException(422, msg('A message is {"role": "user", "content": "..."}.')) from None
    fresh = [message for message in messages if not message.id or message.id not in known]
    if any(message.type != "human" for message in fresh):
        raise HTTPException(422, msg("A client can add only the user's messages."))
    if sum(len(message.text) for message in fresh) > MAX_MESSAGE_CHARACTERS:
        raise HTTPException(
            413,
            msg(
                "A message may have at most {max_message_characters:,} characters.",
                max_message_characters=MAX_MESSAGE_CHARACTERS,
            ),
        )
    if not fresh or not all(message.text.strip() for message in fresh):
        raise HTTPException(422, msg("The message is empty."))
    return [{"type": "human", "content": message.text, "id": message.id or str(uuid4())} for message in fresh]


def command_update(command: Any) -> Json:
    command = an_object(command, "command")
    if others := [key for key, value in command.items() if value and key != "update"]:
        raise HTTPException(
            422,
            msg(
                'A command cannot use {others!r}. Send {{"update": {{"approved": pause_id}}}}.',
                others=others[0],
            ),
        )
    return an_object(command.get("update"), "command.update")


def decision(values: Json, state: Snapshot) -> str:
    """ "approved", "rejected" or neither. Every pause id in `values` must be the current one."""
    named = [key for key in (*DECISIONS, "pause_id") if values.get(key)]
    if any(not state.pause or values[key] != state.values["pause_id"] for key in named):
        raise stale()
    if set(DECISIONS) <= set(named):
        raise HTTPException(422, msg("Approve or reject, not both."))
    return next((key for key in named if key in DECISIONS), "")


def edit(values: Json, state: Snapshot, echoed: Json) -> Json:
    """A pause is named after the one key that it lets a person change. Others may come back as they were."""
    unchanged = [state.values, echoed, dict.fromkeys(DECISIONS, "")]
    for key, value in values.items():
        if key not in (state.pause, *DECISIONS) and not any(
            key in old and old[key] == value for old in unchanged
        ):
            allowed = f"Only the {state.pause}" if state.pause else "Only a pause's plan, findings or draft"
            raise HTTPException(422, msg("{allowed} can be edited, not {key!r}.", allowed=allowed, key=key))
    if not state.pause:
        raise HTTPException(409, msg("The thread is not paused."))
    return {state.pause: _checked(state.pause, values[state.pause])} if state.pause in values else {}


def _checked(key: str, value: Any) -> Any:
    """Only the outline. The engine reads an edit in full, and pauses again to say what is wrong."""
    if key == "draft" and not isinstance(value, str):
        raise HTTPException(422, msg("The draft must be text."))
    if key != "draft" and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise HTTPException(422, msg("`{key}` must be a list of objects.", key=key))
    return value
