"""Open a thread on a graph in this process, or on a server."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from agent.cli.files import opened
from agent.errors import InputError
from agent.lang.messages import msg
from agent.models import warm_up
from agent.settings import DEFAULT_TEAM, settings
from agent.store.activity import note_use
from agent.store.threads import Thread, find_thread, list_threads, locked, save_thread, title_from

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig

SHORTEST_ID = 6


@dataclass(frozen=True)
class Connection:
    graph: Any  # a compiled graph or a RemoteGraph
    thread_id: str

    @property
    def config(self) -> "RunnableConfig":
        return {"configurable": {"thread_id": self.thread_id}}

    def events(
        self, start: Any, *, show_prompts: bool = False, unattended: bool = False
    ) -> AsyncIterator[dict[str, Any]]:
        from agent.cli.prompts import PromptPrinter

        config = {**self.config, "callbacks": [PromptPrinter()] if show_prompts else []}
        stream: AsyncIterator[dict[str, Any]] = self.graph.astream(
            start, config, context={"unattended": unattended}, stream_mode="custom", durability="sync"
        )
        return stream

    async def outcome(self) -> dict[str, Any]:
        from agent.engine.outcome import outcome

        state = await self.graph.aget_state(self.config)
        return outcome(self.thread_id, state.values, [task.name for task in state.tasks] or state.next)


def known_thread(thread_id: str) -> Thread:
    """By its id, or by the start of it."""
    if thread := find_thread(thread_id):
        return thread
    matches = [thread for thread in list_threads() if thread.id.startswith(thread_id)]
    if len(matches) == 1 and len(thread_id) >= SHORTEST_ID:
        return matches[0]
    if matches:
        raise InputError(
            msg("Give more of the id than {thread_id!r}. `deskmate threads` lists them.", thread_id=thread_id)
        )
    raise InputError(
        msg("There is no thread {thread_id!r}. `deskmate threads` lists them.", thread_id=thread_id)
    )


def _refuse_to_overwrite(out: Path | None, paths: list[Path]) -> None:
    if out and out.exists() and any(out.resolve().is_relative_to(path.resolve()) for path in paths):
        raise InputError(
            msg("{out} is one of the files to be read. Give --out another name or folder.", out=out)
        )


def on_this_machine() -> None:
    if settings().deskmate_database:
        raise InputError(
            msg("With DESKMATE_DATABASE set, only the server changes threads. Use --url or the page.")
        )


@asynccontextmanager
async def connected(
    thread_id: str | None,
    url: str | None,
    *,
    team: str | None = None,
    paths: list[Path] | None = None,
    title: str = "",
    plan: list[Any] | None = None,
    from_step: int | None = None,
    out: Path | None = None,
) -> AsyncIterator[Connection]:
    """A thread to ask on (with a title) or to resume. Bad input is refused before anything is saved."""
    if url and from_step is not None:
        raise InputError(msg("--from-step replays a thread of this machine. On a server, fork it in Studio."))
    if url:
        from agent.cli.remote import remote_thread

        _refuse_to_overwrite(out, paths or [])
        async with remote_thread(url, thread_id, team, paths or []) as (graph, remote_id):
            yield Connection(graph, remote_id)
    else:
        on_this_machine()
        async with _local(thread_id, team, paths or [], title, plan, from_step, out) as connection:
            yield connection


@asynccontextmanager
async def _local(
    thread_id: str | None,
    team_name: str | None,
    paths: list[Path],
    title: str,
    plan: list[Any] | None,
    from_step: int | None,
    out: Path | None,
) -> AsyncIterator[Connection]:
    thread = known_thread(thread_id) if thread_id else Thread(str(uuid4()), "")
    thread = replace(thread, title=thread.title or title_from(title))
    from agent.engine.graph import compile_team
    from agent.engine.planning.tasks import read_plan
    from agent.store.checkpoints import checkpointer, copy_checkpoint
    from agent.teams.loader import load_team, team_reference

    team_name = team_name and team_reference(team_name)
    if thread.team and team_name not in (None, thread.team):
        raise InputError(msg("Thread {id} belongs to the team {team}.", id=thread.id, team=thread.team))
    given = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    thread = replace(thread, team=thread.team or team_name or DEFAULT_TEAM, paths=given or thread.paths)
    team = load_team(thread.team)
    _refuse_to_overwrite(out, thread.reads(team.files))
    async with checkpointer() as saver:
        graph = compile_team(team, saver)
        if plan:
            before = await graph.aget_state(Connection(graph, thread.id).config)
            read_plan(plan, team, before.values.get("proposed", []))
        if title:
            warm_up()
        if given:
            opened(given)
        if from_step is not None:
            thread = await copy_checkpoint(saver, thread, from_step)
        with locked(thread):
            save_thread(thread)
            note_use(thread, title)
            yield Connection(graph, thread.id)
