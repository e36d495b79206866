"""One step's view of the run: its team, state, files, models, budget and event stream."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, cast
from zoneinfo import ZoneInfo

from agent.engine.budget import LimitReached, seconds_allowed, usage_of
from agent.engine.context.history import conversation, past_turns
from agent.engine.state import Call, Context, State, Task, Update
from agent.errors import InputError
from agent.lang.messages import in_language, msg
from agent.language import Language
from agent.models import Meter, Model
from agent.models.profile import profile
from agent.settings import settings
from agent.store.corrections import corrections_file
from agent.store.threads import Thread, find_thread
from agent.teams.schema import Member, Pause, Role
from agent.teams.team import Team
from agent.tools import Desk, Tool

# The member whose sub-team is running. It travels outside state and config, where no client can set it.
PARENT: ContextVar["Job | None"] = ContextVar("parent", default=None)
STEP_NAMES = {
    "route": msg("Router"),
    "plan": msg("Planner"),
    "dispatch": msg("Dispatcher"),
    "write": msg("Writer"),
    "review": msg("Checker"),
    "finish": msg("Checker"),
}
# Lookups stop in time to leave the writer some.
LOOKUP_SHARE_OF_TIME = 0.75


@dataclass
class Job:
    team: Team
    node: str
    state: State
    context: Context
    thread_id: str
    stream: Callable[[Any], None]
    parent: "Job | None"
    meter: Meter = field(default_factory=Meter)
    started: float = field(default_factory=time.time)
    kept: Update = field(default_factory=dict)
    said: list[dict[str, Any]] = field(default_factory=list)
    _calls_begun: int = 0
    _desk: Desk | None = None

    def keep(self, update: Update) -> None:
        """Change the state now, and for good even if the step goes on to fail."""
        self.kept |= update
        self.state = cast(State, {**self.state, **update})

    @property
    def language(self) -> Language:
        return self.state.get("language", "en")

    @property
    def tasks(self) -> list[Task]:
        return cast(list[Task], self.state.get("plan", []))

    @property
    def request(self) -> str:
        """The question, and what the person has said since."""
        return "\n".join([self.state.get("question", ""), *self.state.get("feedback", [])])

    @property
    def conversation(self) -> str:
        """What was said before this request. For a sub-team, the request above it is part of that."""
        if not self.parent:
            given: str = cast(dict[str, Any], self.state).get("conversation", "")
            return given or conversation(self.state.get("messages", []), profile().room // 4)
        above = f"Q: {self.parent.request}" if self.parent.request != self.request else ""
        return f"{self.parent.conversation}\n{above}".strip()

    @property
    def colleagues(self) -> dict[str, Member]:
        return {**(self.parent.colleagues if self.parent else {}), **self.team.members}

    def pauses_on(self, pause: Pause) -> bool:
        chosen = self.team.spec.pauses if self.context.pauses is None else self.context.pauses
        return not self.parent and pause in chosen

    def must_be_seen(self, tool: Tool, call: Call) -> bool:
        job: Job | None = self
        while job and tool.name not in job.team.spec.preapproved:
            job = job.parent
        return tool.outward and not job and call not in self.state.get("cleared", [])

    def say(self, action: str, text: str = "", *, live: bool = False) -> None:
        """One line of the thinking chain. A live line lasts until its task's next one."""
        named = STEP_NAMES.get(self.node)
        display = in_language(named, self.language) if named else self.team.display(self.node, self.language)
        event = {"type": "step", "agent": self.node, "display": display, "task": self.lane, "action": action}
        self.said.append({**event, "text": in_language(text, self.language), "live": live, "at": time.time()})
        self.stream(self.said[-1])

    @property
    def lane(self) -> str:
        own = cast(dict[str, Any], self.state).get("task", {}).get("id", "")
        return "/".join(filter(None, [self.parent.lane if self.parent else "", own]))

    def now(self) -> datetime:
        try:
            zone = ZoneInfo(self.context.timezone) if self.context.timezone else None
        except (KeyError, ValueError, OSError):
            raise InputError(
                msg("{timezone!r} is not a time zone such as Asia/Shanghai.", timezone=self.context.timezone)
            ) from None
        return datetime.now().astimezone(zone)

    async def desk(self) -> Desk:
        if not self._desk:
            shared = await self.parent.desk() if self.parent else await asyncio.to_thread(self._open_desk)
            earlier, evidence = "\n".join(self.state.get("earlier", [])), self.state.get("evidence", [])
            self._desk = replace(shared, question=self.request, earlier=earlier, evidence=evidence)
        return self._desk

    def _open_desk(self) -> Desk:
        thread = find_thread(self.thread_id)
        if not thread:  # a plain LangGraph server keeps no record of ours
            thread = Thread(self.thread_id, self.team.spec.name, settings().files_for(self.team.files))
        return Desk(
            thread.reads(self.team.files),
            thread.cache,
            thread.outputs,
            self.now(),
            corrections=corrections_file(thread, self.team.files),
            past=cast(dict[str, Any], self.state).get("past") or past_turns(self.state.get("messages", [])),
        )

    @property
    def calls_left(self) -> int:
        spent = int(usage_of(self.state.get("log", []))["model_calls"])
        left = self.team.spec.limits.calls - spent
        if self.parent:
            left = min(left, self.parent.calls_left - spent)
        share: int = cast(dict[str, Any], self.state).get("share", left)
        return min(left, share) - max(self._calls_begun, self.meter.model_calls)

    @property
    def tokens_left(self) -> float:
        usage = usage_of(self.state.get("log", []))
        allowed = min(self.team.spec.limits.tokens, self.parent.tokens_left if self.parent else float("inf"))
        own = self.meter.prompt_tokens + self.meter.completion_tokens
        return allowed - usage["prompt_tokens"] - usage["completion_tokens"] - own

    @property
    def seconds_left(self) -> float:
        if self.parent:
            return self.parent.seconds_left
        share = 1 if self.node in ("write", "review") else LOOKUP_SHARE_OF_TIME
        spent = usage_of(self.state.get("log", []))["seconds"] + time.time() - self.started
        return seconds_allowed(self.team.spec.limits) * share - spent

    @asynccontextmanager
    async def in_time(self, model: str = "") -> AsyncIterator[None]:
        if (left := self.seconds_left) <= 0:
            raise LimitReached("time")
        clock = asyncio.timeout(left)
        try:
            async with clock:
                yield
        except TimeoutError:
            if clock.expired():
                raise LimitReached("time", model) from None
            raise

    @asynccontextmanager
    async def model(self, role: Role) -> AsyncIterator[Model]:
        """A model for one call, within the turn's limits."""
        if self.calls_left <= 0:
            raise LimitReached("model calls")
        if self.tokens_left <= 0:
            raise LimitReached("tokens")
        self._calls_begun += 1
        tier, temperature = self.context.tier or role.tier, self.context.temperature
        config = settings()
        name = role.model or (tier == "fast" and config.llm_fast_model) or config.llm_model
        async with self.in_time(name):
            yield Model(self.meter, tier, role.model, temperature, lambda line: self.say("model", line))
