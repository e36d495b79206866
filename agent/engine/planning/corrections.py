"""Messages that settle something without a planner: a correction to the definitions, or a reply to a doubt."""

import asyncio
from typing import Any

from agent.definitions.entries import Origin, Rule
from agent.definitions.statements import is_a_correction
from agent.definitions.wording import in_words
from agent.engine import words
from agent.engine.job import Job
from agent.engine.planning.querying import analyst_of, asker, prepare
from agent.engine.planning.tasks import new_task
from agent.engine.state import Update
from agent.engine.steps.plan import propose
from agent.lang.messages import tr


async def corrected(job: Job, message: str) -> str:
    """How a correction was understood, or the empty string if the message is none."""
    if not analyst_of(job) or job.parent or not words.may_be_a_statement(message):
        return ""
    desk = await job.desk()
    if not await asyncio.to_thread(
        lambda: desk.catalogue.table_count and is_a_correction(message, desk.definitions)
    ):
        return ""
    await prepare(job, desk)
    said = "; ".join(
        in_words(entry, job.language) for entry in await desk.library.correct(message, asker(job))
    )
    return said and tr(job.language, "Noted, for these files from now on: {said}.", said=said)


async def settled(job: Job, message: str, last: dict[str, Any]) -> Update | None:
    doubt = last.get("doubt", {})
    agrees, refuses = words.approves(message), words.rejects(message)
    if doubt.get("query") and (agrees or (refuses and doubt.get("rules"))):
        desk = await job.desk()
        changes = {"origin": Origin(quote=last["body"])} | ({} if agrees else {"effect": "count"})
        if rules := [Rule.model_validate(rule).model_copy(update=changes) for rule in doubt.get("rules", [])]:
            await asyncio.to_thread(lambda: desk.library.remember(list(rules)))
        return await _again(job, doubt["query"], last["subject"])
    if doubt and refuses:
        return {"status": "rejected", "goto": "finish"}
    if not (noted := await corrected(job, message)):
        return None
    if query := doubt.get("query") or (await job.desk()).last_query:
        job.keep({"notes": [noted]})
        return await _again(job, query, last["subject"])
    return {"reply": noted, "goto": "finish"}


async def _again(job: Job, query: dict[str, Any], subject: str) -> Update:
    job.keep({"subject": subject, "follows": True})
    return await propose(job, [new_task("t1", analyst_of(job), "", call={"tool": "pivot", "args": query})])
