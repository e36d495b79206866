"""A member does one task: the planned call if it works, and its own loop if not."""

import asyncio
import logging
from dataclasses import dataclass, field, replace
from typing import Any, cast

from langchain_core.runnables import RunnableLambda

from agent.engine.budget import LimitReached
from agent.engine.context.history import clipped
from agent.engine.context.material import cut_notes, material
from agent.engine.context.offers import (
    Offer,
    any_of,
    call_forms,
    chosen_call,
    files_text,
    first_offers,
    form,
    offers_of,
    text_of,
)
from agent.engine.job import Job
from agent.engine.planning.lookup import in_own_words, wants_facts
from agent.engine.planning.querying import members_call, prepare
from agent.engine.planning.tasks import describe_call, spelt
from agent.engine.state import Assignment, Call, Result, Task
from agent.errors import DeskmateError
from agent.evidence import strip_citations
from agent.evidence.ledger import Evidence
from agent.lang.messages import in_language, tr
from agent.language import Language
from agent.models import ModelError, SetupError
from agent.models.profile import profile
from agent.teams import prompts
from agent.teams.schema import Member
from agent.tools import Desk, NeedsInput, Tool, Unavailable
from agent.tools.base import Schema

EXPLORE_CALLS = 6
MAX_CHOICE_TOKENS = 1200
logger = logging.getLogger("deskmate")


async def do_task(job: Job) -> Result:
    """Never raises, so that a task cannot take its siblings down."""
    work = Work(job, cast(Assignment, job.state))
    try:
        result = await work.run()
    except NeedsInput as error:
        result = {"status": "needs_input", "problem": in_language(error, job.language)}
    except Unavailable as error:
        result = {"status": "unavailable", "problem": in_language(error, job.language)}
    except Exception as error:
        result = failure(error, job.language)
        if work.found:
            result |= {"status": "done", "evidence": work.found}
    return {**result, "tried": work.tried}


def failure(error: Exception, language: Language) -> Result:
    result: Result = {"status": "failed", "problem": _reason(error, language)}
    if isinstance(error, SetupError | LimitReached):
        result["stop"] = "setup" if isinstance(error, SetupError) else "limit"
    return result


def _reason(error: Exception, language: Language) -> str:
    if isinstance(error, DeskmateError):
        return in_language(error, language)
    logger.debug("A task raised", exc_info=error)
    return clipped(f"{type(error).__name__}: {error}", 300)


@dataclass
class Work:
    job: Job
    assignment: Assignment
    found: list[Evidence] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    problem: str = ""  # with the last call
    first_problem: str = ""

    def __post_init__(self) -> None:
        self.task: Task = self.assignment["task"]
        self.member: Member = self.job.team.members[self.task["member"]]
        self.tools = self.job.team.tools[self.task["member"]]
        self.tried: list[Call] = list(self.assignment["tried"])

    async def run(self) -> Result:
        if not self.tools and not self.member.handoffs:
            return await self._speak()
        desk = await self.job.desk()
        if (
            self.task["goal"] not in (desk.question, self.task.get("measures"))
            and self.assignment["findings"]
        ):
            # Its goal may name what the question does not, such as a value that another task found.
            desk = replace(desk, question=f"{desk.question}\n{self.task['goal']}")
        call = self.task["call"]
        if "pivot" in self.tools:
            await prepare(self.job, desk)
        if self.member.remote and not call:
            message = "\n\n".join(filter(None, [self.task["goal"], self._background()]))
            call = {"tool": self.task["member"], "args": {"message": message}}
        attempts = EXPLORE_CALLS if self.member.explore else 1 + self.job.team.spec.limits.retries
        for _ in range(max(bool(call), attempts - len(self.tried))):
            if not call:
                choice = await self._choose(desk)
                if choice.get("to") in self.member.handoffs:
                    return {
                        "status": "done",
                        "handoff": {"to": choice["to"], "note": str(choice.get("note", ""))},
                    }
                if not self.tools:
                    return await self._speak()
                call = await asyncio.to_thread(chosen_call, choice, self.tools, desk)
                if call and call["tool"] == "pivot":
                    call = await members_call(
                        self.job,
                        desk,
                        call,
                        self.task["goal"],
                        is_dependent=bool(self.assignment["findings"] or self.tried),
                    )
                if call and self._is_codes_search(call["tool"]):
                    call["args"] = {"query": await asyncio.to_thread(in_own_words, desk)}
                if not call or call in self.tried:
                    break
            tool = self.tools[call["tool"]]
            if self.job.must_be_seen(tool, call):
                return {
                    "status": "done" if self.found else "pending",
                    "unseen": [call],
                    "evidence": self.found,
                }
            if await self._call(tool, call, desk) and not self.member.explore:
                return {**await self._finished(tool), "call": call}
            if self.task.get("optional"):
                return {"status": "skipped"}
            call = None
        if self.found:
            return {"status": "done", "evidence": self.found}
        # The first failure often says why later calls found nothing.
        return {
            "status": "failed" if self.problem else "empty",
            "problem": self.problem or self.first_problem,
        }

    async def _finished(self, tool: Tool) -> Result:
        if tool.hearsay:
            return {
                "status": "done",
                "output": strip_citations("\n".join(item["text"] for item in self.found)),
            }
        found, self.found = self.found, []
        if any(item.get("whole") for item in found):
            from agent.engine.context.reading import digested  # it loads the checker

            return await digested(self.job, self.member, found)
        return {"status": "done", "evidence": found}

    async def _call(self, tool: Tool, call: Call, desk: Desk) -> bool:
        self.tried.append(call)
        doing = await asyncio.to_thread(describe_call, self.task["member"], call, self.job.team, desk)
        self.job.say(tool.name, doing, live=True)

        async def run(arguments: dict[str, Any]) -> list[Evidence]:
            return await tool.run(arguments, desk)

        try:
            async with self.job.in_time():
                items = await RunnableLambda(run, name=tool.name).ainvoke(call["args"], run_type="tool")
        except (NeedsInput, Unavailable, LimitReached, ModelError):
            raise
        except Exception as error:
            items, self.problem = [], _reason(error, self.job.language)
            self.first_problem = self.first_problem or self.problem
            self.outcomes.append(f"{spelt(call)} -> failed: {clipped(self.problem, 500)}")
            self.job.say("retry", self.problem)
        else:
            self.problem = ""
            self.outcomes.append(
                f"{spelt(call)} -> {clipped(' '.join(i['text'] for i in items), 1200) or 'nothing'}"
            )
        self.found += items
        return bool(items)

    def _background(self) -> str:
        return material(
            self.assignment["evidence"], self.assignment["findings"], self.job.language, cite=False
        )

    def _request(self) -> list[str]:
        earlier, request, goal = self.job.conversation, self.job.request, self.task["goal"]
        return [
            f"Earlier:\n{earlier}" if earlier else "",
            f"The person's request: {request}" if goal != request else "",
            f"Your task: {goal}",
        ]

    async def _choose(self, desk: Desk) -> dict[str, Any]:
        self.job.say("think", self.task["goal"], live=True)
        offers = await asyncio.to_thread(offers_of, self.tools, desk)
        if self.problem and not profile().repairs:
            offers = [offer for offer in offers if offer.tool.name != self.tried[-1]["tool"]] or offers
        offers = offers if self.tried else first_offers(offers)
        offers = [
            Offer(each.tool, form({}), each.tool.description)
            if self._is_codes_search(each.tool.name)
            else each
            for each in offers
        ]
        must_look = not profile().trust and await asyncio.to_thread(self._is_for_lookup, desk)
        targets = self._targets(must_look)
        forms = self._forms(offers, targets, must_look)
        if set(forms) <= {"done"}:
            return {}
        colleagues = [f"- {name}: {self.job.colleagues[name].description}" for name in targets]
        system = [self.member.prompt, prompts.MEMBER, *(prompts.MEMBER_REPLIES[kind] for kind in forms)]
        system += ["Tools:", *(f"- {offer.line}" for offer in offers)] if offers else []
        system += ["Colleagues:", *colleagues] if colleagues else []
        needs_files = not all(self._is_codes_search(each.tool.name) for each in offers)
        files = await asyncio.to_thread(files_text, desk, offers) if needs_files else ""
        tried = ["Already tried:", *self.outcomes] if self.outcomes else []
        user = [files, f"Today is {desk.now:%A %Y-%m-%d}.", self._background(), *self._request(), *tried]
        schema = {
            "title": "Step",
            **form({"next": any_of([item for group in forms.values() for item in group])}),
        }
        messages = [("system", "\n".join(filter(None, system))), ("user", "\n".join(filter(None, user)))]
        async with self.job.model(self.member) as model:
            choice = (await model.json(messages, schema, max_tokens=MAX_CHOICE_TOKENS))["next"]
        return choice if isinstance(choice, dict) else {}

    def _is_codes_search(self, tool: str) -> bool:
        """In a conversation, a small model's query repeats the last question, or invents what this one means."""
        return tool == "search" and bool(self.member.handoffs) and not profile().trust

    def _is_for_lookup(self, desk: Desk) -> bool:
        return bool(self.member.handoffs) and wants_facts(self.job.request, desk)

    def _targets(self, must_look: bool) -> list[str]:
        """A small model would pass a request to and fro, or to a colleague who can only guess."""
        if profile().trust:
            return self.member.handoffs
        jobs = filter(None, [self.job, self.job.parent])
        steps = [step["node_name"].split("/") for job in jobs for step in job.state["log"]]
        been = {name for path in steps for name in path}
        members = {name: self.job.colleagues[name] for name in self.member.handoffs if name not in been}
        return [
            name for name, each in members.items() if not must_look or each.tools or each.team or each.remote
        ]

    def _forms(self, offers: list[Offer], targets: list[str], must_look: bool) -> dict[str, list[Schema]]:
        # A small model's note says less than the request, which its colleague is shown anyway.
        kind, note = ("to", {"note": text_of(200)}) if profile().trust else ("pass", {})
        forms = {
            "tool": call_forms(offers),
            kind: [form({"to": {"enum": targets}, **note})] * bool(targets),
            "done": [form({"done": {"const": True}})] * bool(self.outcomes),
            "answer": [form({"answer": {"const": True}})] * (not self.tools and not (must_look and targets)),
        }
        return {kind: group for kind, group in forms.items() if group}

    async def _speak(self) -> Result:
        """Write with no tools. A lone member leaves that to `write`, which streams in its voice."""
        if self.assignment["alone"] and (not self.job.parent or self.job.team.spec.entry):
            return {"status": "done"}
        self.job.say("write", self.task["goal"], live=True)
        closing = prompts.CLOSING[self.job.language]["free"]
        user = "\n".join(filter(None, [self._background(), *self._request(), closing]))
        async with self.job.model(self.member) as model:
            messages = [("system", self.member.prompt or self.member.description), ("user", user)]
            output = await model.text(messages, max_tokens=profile().report_tokens // 2)
        cut = tr(self.job.language, "A member's text was cut off at the length limit.")
        unseen = cut_notes(self.assignment["evidence"], self.assignment["findings"], self.job.language)
        return {"status": "done", "output": output, "notes": unseen + [cut] * self.job.meter.cut}
