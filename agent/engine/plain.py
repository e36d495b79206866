"""A plan with nothing to plan: the question's words leave one tool, and at most a few values to choose.

It saves a model call. A small model, which answers a planner's prompt badly, is asked only for those values.
"""

import asyncio
import json
from typing import Any

from agent.engine import words
from agent.engine.job import Job
from agent.engine.offers import Offer, Offers, files_text, form
from agent.engine.tasks import filled
from agent.teams import prompts
from agent.tools import Desk
from agent.tools.base import OTHER, Fit, Schema

MAX_TOKENS = 120


async def plain_plan(job: Job, desk: Desk, choices: list[Offers]) -> dict[str, Any] | None:
    """The planner's reply, or None where it takes a planner."""
    if len(choices) > 1 or not all(choices[0].values()) or job.team.spec.planner.prompt:
        return None
    offers = [(name, offer) for name, offered in choices[0].items() for offer in offered]
    if not job.small_model:
        return await asyncio.to_thread(_default_call, job, desk, offers)
    # Whoever explains is added to a guessed plan in any case.
    first, *others = sorted(offers, key=lambda pair: job.team.members[pair[0]].explains)
    if any(not job.team.members[name].explains or name == first[0] for name, _ in others):
        return None
    tasks = []
    for name, offer in (first, *others):
        if (arguments := await _arguments(job, desk, offer)) is None:
            return None
        tasks = [{"member": name, "tool": offer.tool.name, "args": arguments}]
        if OTHER not in arguments.values():
            break
    return {"tasks": tasks}


def _default_call(job: Job, desk: Desk, offers: list[tuple[str, Offer]]) -> dict[str, Any] | None:
    """A member's own call, for one short question that points at that tool and no other."""
    request = job.request
    if (
        desk.earlier
        or words.count_parts(request) > 1
        or words.wants_report(request)
        or words.wants_reasons(request)
    ):
        return None
    for name, offer in offers:
        call, fit = filled(job.team.members[name].call, request), offer.tool.fit
        if call and call["tool"] == offer.tool.name and fit and fit(desk) == Fit.ONLY:
            return {"tasks": [{"member": name, **call}]}
    return None


async def _arguments(job: Job, desk: Desk, offer: Offer) -> dict[str, Any] | None:
    fields: dict[str, Schema] = offer.arguments.get("properties", {})
    values = {
        name: [field["const"]] if "const" in field else field.get("enum") for name, field in fields.items()
    }
    settled = {name: options[0] for name, options in values.items() if options and len(options) == 1}
    left = {name: fields[name] for name in values if name not in settled}
    if not fields or not all("enum" in field and "title" in field for field in left.values()):
        return None
    if not left:
        return settled
    asked = [f"{name}: {f['title']} {json.dumps(f['enum'], ensure_ascii=False)}" for name, f in left.items()]
    question = "Question: " + " ".join(desk.wordings[::-1])
    user = "\n".join([files_text(desk.catalogue, documents=False), question, *asked])
    schema = {"title": "Choice", **form({name: {"enum": field["enum"]} for name, field in left.items()})}
    async with job.model(job.team.spec.planner) as model:
        return settled | await model.json(
            [("system", prompts.CHOOSER), ("user", user)], schema, max_tokens=MAX_TOKENS
        )
