"""The review: code checks every draft, and then a model gives a verdict on a report."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import asdict
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableLambda

from agent.checking.doubts import settled
from agent.checking.versions import under_review
from agent.engine import words
from agent.engine.answer.coded import by_code
from agent.engine.budget import LimitReached
from agent.engine.context.excerpts import excerpts
from agent.engine.context.material import material
from agent.engine.context.offers import form, text_of
from agent.engine.job import Job
from agent.engine.planning import analysing
from agent.engine.retry import retry_point
from agent.engine.state import State, Update
from agent.engine.steps.pauses import pause
from agent.evidence import Checked, account, attach_citations, check, cited_ids, strip_citations
from agent.evidence.ledger import Evidence
from agent.evidence.tokens import stems_in
from agent.lang import requests
from agent.lang.messages import tr
from agent.models import ModelError
from agent.models.profile import profile
from agent.teams import prompts

REPORT_WORDS = 400
SHORT_WORDS = 50
MOST_DOUBTS = 8  # calls
CALLS_KEPT = 2  # for a revision and a verdict
# The reviewer is shown the parts of a source that bear on the claims which code could not check.
SOURCE_BYTES_A_CLAIM_BYTE = 4
LEAST_SOURCE_BYTES = 600


def usable_evidence(state: State) -> list[Evidence]:
    """What the findings point at. The person may have struck some out."""
    kept = {name for finding in state["findings"] for name in finding["evidence"]}
    return [item for item in state["evidence"] if item["id"] in kept]


def listed_by_code(job: Job) -> list[Evidence]:
    """The evidence whose own wording is printed with the answer, whatever the writer says."""
    tools = {tool.name for own in job.team.tools.values() for tool in own.values() if tool.verbatim}
    return [item for item in usable_evidence(job.state) if item["tool"] in tools]


def checked_draft(job: Job) -> Checked:
    state, evidence = job.state, usable_evidence(job.state)
    if as_worded := by_code(state["draft"], evidence):
        return as_worded
    if (laid_out := analysing.by_tools(job, evidence)) and laid_out.text == state["draft"]:
        return laid_out
    asked = "\n".join(filter(None, [state.get("subject"), job.request]))
    draft = attach_citations(state["draft"], evidence)
    run = partial(_check, state=state, under_review=under_review(job.request, evidence))
    checked = run(draft, evidence, asked)
    if checked.failures and state["earlier"]:
        # The person's earlier words excuse a figure that they gave. They do not set this answer's period.
        recalled = run(draft, evidence, "\n".join([*state["earlier"][::-1], asked]))
        verdicts = zip(checked.figures, recalled.figures, strict=False)
        differing = {new["verdict"] for old, new in verdicts if old["verdict"] != new["verdict"]}
        if differing <= {"asked"} and len(recalled.failures) < len(checked.failures):
            checked = recalled
    if (
        not cited_ids(checked.text)
        and not checked.failures
        and (source := _source_of(checked.text, evidence, asked))
    ):
        return run(f"{checked.text} [{source}]", evidence, asked)
    return checked


def _check(draft: str, evidence: list[Evidence], asked: str, state: State, under_review: set[str]) -> Checked:
    """A document whose own figures the person wants checked bears nothing out. To quote it only repeats the question."""
    quoted = "\n".join(item["text"] for item in evidence if item["source"] in under_review)
    sources: list[Evidence] = [
        {"id": item["id"], "tool": item["tool"], "source": item["source"], "locator": "", "text": ""}
        if item["source"] in under_review
        else item
        for item in evidence
    ]
    return check(
        draft, sources, asked, answers=state.get("settled"), pointed=state.get("pointed"), quoted=quoted
    )


async def _settle(job: Job, checked: Checked) -> bool:
    """Puts the check's doubts to the model, and says whether any was answered. Without one they stay unconfirmed."""
    room = min(MOST_DOUBTS, job.calls_left - CALLS_KEPT) * profile().doubts_a_call
    if not checked.doubts or room <= 0:
        return False
    try:
        async with job.model(job.team.spec.reviewer) as model:
            answers = await settled(checked.doubts[:room], model)
    except (ModelError, LimitReached):
        return False
    job.keep({"settled": job.state.get("settled", {}) | answers})
    return True


def _source_of(answer: str, evidence: list[Evidence], asked: str) -> str:
    """The evidence that holds what a short answer adds to its question. Finding it saves a revision."""
    said = stems_in(answer)
    added = said - stems_in(asked)
    if not evidence or not added or words.length(answer) > SHORT_WORDS or words.abstains(answer):
        return ""
    held = {item["id"]: stems_in(item["text"]) for item in evidence}
    best = max(held, key=lambda name: (len(added & held[name]), len(said & held[name])))
    return best if len(added & held[best]) > len(added) / 2 else ""


async def review(job: Job) -> Update:
    """A report's verdict is asked for beside the check's doubts, and dropped if those turn up a failure."""
    verdicts: list[asyncio.Task[str]] = []
    outside_the_check = copy_context()  # for the trace

    def begin(checked: Checked) -> None:
        if profile().at_once > 1 and not _is_by_tools(job, checked) and _wants_verdict(job, checked):
            verdicts.append(asyncio.create_task(_verdict(job, checked), context=outside_the_check))

    try:
        return await _reviewed(job, await _traced_check(job, begin), verdicts)
    finally:
        for verdict in verdicts:
            verdict.cancel()
        await asyncio.gather(*verdicts, return_exceptions=True)


def _is_by_tools(job: Job, checked: Checked) -> bool:
    laid_out = analysing.by_tools(job, usable_evidence(job.state))
    return bool(laid_out and laid_out.text == checked.text)


async def _reviewed(job: Job, checked: Checked, begun: list[asyncio.Task[str]]) -> Update:
    state = job.state
    job.say("check", account(checked, job.language))
    if _is_by_tools(job, checked):  # no writer to send it back to
        return {"faults": [], "figures": checked.figures, "goto": "finish"}
    faults, notes = _faults(job, checked), state["notes"]
    if _wants_verdict(job, checked):
        job.say("review", live=True)
        try:
            fault = await (begun[0] if begun else _verdict(job, checked))
        except (ModelError, LimitReached) as error:
            notes = [
                *notes,
                tr(job.language, "The reviewer gave no verdict. {error}", error=error),
            ]
            ending = {"notes": notes, "incomplete": True, "retry": retry_point(job), "goto": "finish"}
            return {"draft": checked.text, "faults": [], **ending}
        job.say("review", fault or tr(job.language, "Approved"))
        faults = [fault] * bool(fault)
    update: Update = {"draft": checked.text, "faults": faults, "figures": checked.figures}
    if not faults and not checked.failures:
        return update | {"goto": "finish"}
    if state["revisions"] < min(job.team.spec.limits.revisions, profile().revisions):
        return update | {"goto": "write"}
    return update | (pause("draft") if job.pauses_on("draft") else {"goto": "finish"})


async def _traced_check(job: Job, meanwhile: Callable[[Checked], None]) -> Checked:
    """The check as a span of its own, with the verdicts as its output. `meanwhile` is told of one that has doubts."""
    checks = []

    async def run(_: dict[str, str]) -> dict[str, Any]:
        checked = await asyncio.to_thread(checked_draft, job)
        if checked.doubts:
            meanwhile(checked)
        checks.append(await asyncio.to_thread(checked_draft, job) if await _settle(job, checked) else checked)
        verdicts = Counter(figure["verdict"] for figure in checks[0].figures)
        return {"verdicts": dict(verdicts), **asdict(checks[0])}

    await RunnableLambda(run, name="check").ainvoke({"draft": job.state["draft"]}, run_type="tool")
    return checks[0]


def _faults(job: Job, checked: Checked) -> list[str]:
    """What code can see is wrong with the draft as a whole."""
    rules, text = job.team.spec.reviewer, strip_citations(checked.text)
    evidence, length = usable_evidence(job.state), words.length(text)
    faults = [
        tr(job.language, "Do not use “{word}”.", word=word)
        for word in rules.banned_words
        if words.has_word(text, word)
    ]
    if length < rules.min_length and not job.state["source_draft"]:
        faults.append(
            tr(
                job.language,
                "It has {length} words; write at least {min_length}.",
                length=length,
                min_length=rules.min_length,
            )
        )
    if rules.max_length and length > rules.max_length:
        faults.append(
            tr(
                job.language,
                "It has {length} words; write at most {max_length}.",
                length=length,
                max_length=rules.max_length,
            )
        )
    if words.abstains(text) and not checked.figures:
        return faults
    if len(evidence) > len(listed_by_code(job)) and not cited_ids(checked.text) and not checked.failures:
        faults.append(tr(job.language, "It cites no source. Cite the evidence, like [e1]."))
    if evidence and words.wants_advice(job.request) and not words.gives_advice(text):
        faults.append(tr(job.language, "It gives no recommendation, though one was asked for."))
    return faults


def _wants_verdict(job: Job, checked: Checked) -> bool:
    when = job.team.spec.reviewer.when
    is_report = words.wants_report(job.request) or bool(requests.REVIEW.search(job.request))
    is_report = is_report or words.length(checked.text) > REPORT_WORDS
    is_due = when == "always" or (when == "reports" and is_report)
    return is_due and not checked.failures and not _faults(job, checked)


async def _verdict(job: Job, checked: Checked) -> str:
    """The fault, if there is one."""
    rules = job.team.spec.reviewer
    cited = {name for sentence in checked.unchecked for name in sentence.cites}
    sources = [item for item in usable_evidence(job.state) if item["id"] in cited]
    blocks = []
    if profile().analyses and analysing.is_analysis(evidence := usable_evidence(job.state)):
        sources, blocks = [], [material(evidence, [], "en")]  # what it leaves out is a fault too
    for item in sources:
        claims = strip_citations(" ".join(s.text for s in checked.unchecked if item["id"] in s.cites))
        size = min(profile().room // len(sources), SOURCE_BYTES_A_CLAIM_BYTE * len(claims.encode()))
        blocks.append(
            f"Source [{item['id']}]: {excerpts([item['text']], claims, max(size, LEAST_SOURCE_BYTES))[0]}"
        )
    system = [prompts.REVIEWER, rules.prompt, *(f"Criterion: {criterion}" for criterion in rules.criteria)]
    user = [f"Request: {job.request}", f"Draft:\n{checked.text}", *blocks]
    schema = {"title": "Verdict", **form({"approved": {"type": "boolean"}}, {"fault": text_of(300)})}
    async with job.model(rules) as model:
        messages = [("system", "\n".join(filter(None, system))), ("user", "\n\n".join(user))]
        verdict = await model.json(messages, schema, max_tokens=300)
    if verdict["approved"] is True:
        return ""
    return str(verdict.get("fault") or tr(job.language, "The reviewer rejected the draft."))
