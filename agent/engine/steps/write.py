"""The writer: streams a cited draft, and mends it when the review sends it back."""

import asyncio
from collections.abc import Callable
from datetime import date, timedelta

from agent.engine import words
from agent.engine.answer import appendix
from agent.engine.answer.coded import cited
from agent.engine.answer.revise import faults_of, mended
from agent.engine.answer.sums import recomputed, with_shares
from agent.engine.answer.tidying import tidied
from agent.engine.budget import LimitReached
from agent.engine.context.history import clipped, conversation
from agent.engine.context.material import as_found, cut_notes, cut_short, focused, material, seen_as
from agent.engine.context.reading import condensed, is_long_prose
from agent.engine.context.recall import RECALLED, recall, with_finding
from agent.engine.entries import enter
from agent.engine.job import Job
from agent.engine.planning import analysing
from agent.engine.retry import retry_point
from agent.engine.state import Finding, Update
from agent.engine.steps.review import checked_draft, listed_by_code, usable_evidence
from agent.evidence import Checked, strip_citations
from agent.evidence.citations import written
from agent.evidence.ledger import FAILING, Evidence
from agent.lang import requests
from agent.lang.messages import tr
from agent.models import ContextOverflow, ModelError, SetupError
from agent.models.profile import profile
from agent.settings import settings
from agent.teams import prompts
from agent.teams.schema import Member, Role

ROWS_TO_COPY = 20
CHAT_TOKENS = 250
SUMS = "sums"
BY_CODE = (RECALLED, SUMS)  # findings that no member made
Messages = list[tuple[str, str]]


async def write(job: Job) -> Update:
    update = await _draft(job)
    if job.team.spec.writer.calculates and "draft" in update:
        update |= await _with_sums(job, update["draft"])
    if not job.meter.cut:
        return update
    note = tr(job.language, "The text was cut off at the length limit.")
    return update | {"notes": [*update.get("notes", job.state["notes"]), note], "incomplete": True}


async def _with_sums(job: Job, draft: str) -> Update:
    draft, sums = await recomputed(draft, _shown(job), await job.desk())
    ledger = list(job.state["evidence"])
    if not (ids := [enter(ledger, item) for item in sums]):
        return {"draft": draft}
    return {"draft": draft, "evidence": ledger, "findings": with_finding(job, SUMS, ids)}


async def _draft(job: Job) -> Update:
    if job.state["draft"]:
        return await _revise(job)
    if _is_one_query(job, evidence := usable_evidence(job.state)):
        _streamer(job)(draft := cited(evidence[0]))
        return {"draft": draft, "goto": "review"}
    if job.team.spec.writer.remembers and not _only_talks(job):
        await recall(job)
    state = job.state
    evidence, work = usable_evidence(state), _final_work(job)
    if not (evidence or work or state["source_draft"] or _may_go_unsourced(job)):
        return {"goto": "finish"}
    if len(work) == 1 and _covers_everything(job, work[0]):
        _streamer(job)(work[0]["output"])
        return {"draft": work[0]["output"], "goto": "review"}
    if not (profile().analyses or work or state["source_draft"] or _wants_own_advice(job)) and (
        laid_out := analysing.by_tools(job, evidence)
    ):
        _streamer(job)(laid_out.text)
        return {"draft": laid_out.text, "goto": "review"}
    job.say("write", live=True)
    try:
        return {"draft": await _ask(job, [], stream=True), "goto": "review"}
    except (ModelError, LimitReached) as error:
        evidence = [item for item in evidence if item["tool"] != RECALLED]
        if isinstance(error, SetupError) or not (evidence or work):
            raise
        note = tr(
            job.language, "No answer was written, so the findings are shown as found. {error}", error=error
        )
        if not work and (laid_out := analysing.by_tools(job, evidence)):
            return {
                "draft": laid_out.text,
                "notes": [*state["notes"], note],
                "incomplete": True,
                **_give_up(job),
            }
        printed = listed_by_code(job) + _long_tables(evidence)
        found = [as_found(item) for item in evidence if item.get("digest", True) and item not in printed]
        plain = "\n\n".join([*found, *(finding["output"] for finding in work)])
        plain = plain or tr(job.language, "This is what was found.")
        return {"draft": plain, "notes": [*state["notes"], note], "incomplete": True, **_give_up(job)}


def _wants_own_advice(job: Job) -> bool:
    """Code gives a review its actions. Any other advice takes a writer."""
    return words.wants_advice(job.request) and not requests.REVIEW.search(job.request)


def _is_one_query(job: Job, evidence: list[Evidence]) -> bool:
    """Whether code's wording is the whole answer. The writer is for reasons, advice, documents and reports."""
    is_short = _kind(job) == "short" or evidence == listed_by_code(job)
    is_plain = is_short and not words.wants_reasons(job.request) and not job.state["source_draft"]
    is_alone = (
        len(evidence) == 1 and not _final_work(job) and all(task["status"] == "done" for task in job.tasks)
    )
    return is_plain and is_alone and "wording" in evidence[0]


def _give_up(job: Job) -> Update:
    return {"retry": retry_point(job), "goto": "finish"}


def _long_tables(evidence: list[Evidence]) -> list[Evidence]:
    return [item for item in evidence if "sql" in item and len(item["rows"]) > ROWS_TO_COPY]


def _final_work(job: Job) -> list[Finding]:
    """What members wrote, less what a later member's writing took up."""
    written = [finding for finding in job.state["findings"] if finding["output"]]
    writers = {finding["task"] for finding in written}
    taken_up = {earlier for task in job.tasks if task["id"] in writers for earlier in task["after"]}
    return [finding for finding in written if finding["task"] not in taken_up]


def _covers_everything(job: Job, work: Finding) -> bool:
    """Whether one member's writing already is the answer, having seen all that the others found."""
    sources = next((task["after"] for task in job.tasks if task["id"] == work["task"]), None)
    others = [f["task"] for f in job.state["findings"] if f["evidence"]]
    return sources is not None and set(others) <= set(sources) and not job.pauses_on("findings")


def _speaker(job: Job) -> Member | None:
    speakers = {
        finding.get("speaker", "") for finding in job.state["findings"] if finding["task"] not in BY_CODE
    }
    try:
        return job.team.member_at(speakers.pop()) if len(speakers) == 1 else None
    except KeyError:  # a finding that the person wrote
        return None


def _may_go_unsourced(job: Job) -> bool:
    """A member with no tools may talk. Otherwise only a team that allows general knowledge writes."""
    if any(task["status"] == "needs_input" for task in job.tasks):
        return False
    return job.team.spec.writer.general_knowledge or _only_talks(job)


def _only_talks(job: Job) -> bool:
    speaker = _speaker(job)
    is_unaided = speaker and not (speaker.tools or speaker.team or speaker.remote)
    return bool(is_unaided and job.tasks and job.tasks[-1]["status"] == "done")


def _kind(job: Job) -> str:
    speaker, writer = _speaker(job), job.team.spec.writer
    if (
        writer.remembers
        and usable_evidence(job.state)
        and not (profile().analyses or words.wants_report(job.request))
    ):
        return "chat"  # left free, a small model pads with guesses and repeats its last answer
    if (speaker and speaker.prompt) or writer.prompt or not usable_evidence(job.state):
        return "free"
    evidence = usable_evidence(job.state)
    if profile().analyses and (
        tools := [t for t in analysing.TOOLS if any(i["tool"] == t for i in evidence)]
    ):
        return "review" if requests.REVIEW.search(job.request) else tools[0]
    if words.wants_report(job.request):
        return "report"
    # A model with room is not told to be brief about several tables, or about one that no code has worded.
    tables = [item for item in evidence if "sql" in item]
    is_broad = len(tables) > 1 or any(len(item["rows"]) > 3 and "wording" not in item for item in tables)
    return "full" if profile().analyses and is_broad else "short"


def _shown(job: Job) -> list[Evidence]:
    """The evidence that bears on the request, or on what was searched for, since a follow-up says less."""
    state = job.state
    calls = [task["call"] for task in job.tasks if task["call"]]
    sought = dict.fromkeys(str(call["args"].get("query", "")) for call in calls if state["earlier"])
    is_brief = _kind(job) == "short" and not state["source_draft"]
    question = "\n".join([*sought, job.request]).strip()
    # Oldest first, since the last lines before the question are heeded most.
    old = [item for item in reversed(usable_evidence(state)) if item["tool"] == RECALLED]
    evidence = old + [item for item in usable_evidence(state) if item not in old]
    shown = focused(evidence, question, job.language, is_brief=is_brief)
    return with_shares(shown) if job.team.spec.writer.calculates else shown


def _prompt(job: Job, shown: list[Evidence], limit: int) -> Messages:
    state, language, speaker = job.state, job.language, _speaker(job)
    labels, closing = prompts.LABELS[language], prompts.CLOSING[language]
    rules = (prompts.WRITER if shown else prompts.UNSOURCED_WRITER)[language]
    rules = rules.format(sums=prompts.SUMS[language][job.team.spec.writer.calculates])
    system = [speaker.prompt if speaker else "", job.team.spec.writer.prompt, rules]
    wanted = (
        "advice" if words.wants_advice(job.request) else "why" if words.wants_reasons(job.request) else ""
    )
    if _kind(job) in prompts.BRIEFS and (wanted == "why" or _kind(job) == "review"):
        wanted = ""  # its brief says how to give them
    printed = written(item["id"] for item in listed_by_code(job) + _long_tables(shown))
    history = job.conversation[-limit:]
    if _kind(job) == "chat":
        history = conversation(state["messages"], limit // 6, prompts.SPEAKERS[language], lists=False)
    user = [
        history and f"{labels['before']}:\n{history}",
        material(shown, _final_work(job), language, limit=limit),
        _near_days(job, shown),
        printed and prompts.PRINTED[language].format(ids=printed),
        state["source_draft"] and f"{labels['draft']}:\n{state['source_draft']}",
        *(f"{labels['handed']}: {note}" for note in dict.fromkeys(state.get("handed", []))),
        f"{labels['question']}: {state['question']}",
        *(f"{labels['also']}: {said}" for said in state["feedback"]),
        f"{closing['revise']} {closing['free']}"
        if state["source_draft"]
        else _brief(job) + (closing[wanted] if shown and wanted else ""),
    ]
    return [("system", "\n".join(filter(None, system))), ("user", "\n\n".join(filter(None, user)))]


def _near_days(job: Job, shown: list[Evidence]) -> str:
    """People say "tomorrow" where the evidence has a date, and the writer has no calendar."""
    if not (today := job.state.get("day")):
        return ""
    wordings = prompts.NEAR_DAYS[job.language]
    days = {str(date.fromisoformat(today) + timedelta(n)): wording for n, wording in enumerate(wordings)}
    text = "\n".join(item["text"] for item in shown if item["tool"] != RECALLED)
    return " ".join(wording.format(day=day) for day, wording in days.items() if day in text)


def _brief(job: Job) -> str:
    kind, closing = _kind(job), prompts.CLOSING[job.language]
    return (
        f"{prompts.BRIEFS[kind]} {prompts.FOR_A_MANAGER} {closing['free']}"
        if kind in prompts.BRIEFS
        else closing[kind]
    )


async def _ask(job: Job, more: Messages, *, stream: bool) -> str:
    spec, speaker = job.team.spec, _speaker(job)
    role = spec.writer.model_copy(update={"model": spec.writer.model or (speaker and speaker.model)})
    is_long = words.wants_report(job.request) or _kind(job) in prompts.BRIEFS or spec.writer.general_knowledge
    is_long = is_long or len(job.state["source_draft"]) > profile().answer_tokens
    tokens, limit = profile().report_tokens if is_long else profile().answer_tokens, profile().room
    tokens = CHAT_TOKENS if _kind(job) == "chat" and not is_long else tokens
    while True:
        shown = await _within(job, role, limit)
        try:
            async with job.model(role) as model:
                if _kind(job) == "chat" and model.temperature is None and not settings().llm_temperature:
                    model.temperature = 0  # it only has to copy, and sampling is where its slips come from
                listener = _streamer(job) if stream else None
                reply = await model.text(
                    _prompt(job, shown, limit) + more, max_tokens=tokens, on_text=listener
                )
        except ContextOverflow:
            limit //= 3
            if limit < 800:
                raise
        else:
            _admit_cuts(job, shown, limit)
            return tidied(reply)


async def _within(job: Job, role: Role, limit: int) -> list[Evidence]:
    if not job.state["draft"]:  # a revision has the notes already
        noted = {item["id"]: item for item in await condensed(job, role, usable_evidence(job.state), limit)}
        job.keep({"evidence": [noted.get(item["id"], item) for item in job.state["evidence"]]})
    return _shown(job)


def _admit_cuts(job: Job, shown: list[Evidence], limit: int) -> None:
    """The answer needs review if the person will not see what the writer missed, and it was all wanted."""
    work = _final_work(job)
    if notes := cut_notes(shown, work, job.language, limit):
        is_loss = any(
            is_long_prose(item) or len(item.get("rows", [])) > appendix.MAX_ROWS
            for item in cut_short(shown, work, limit)
        )
        job.keep({"notes": [*job.state["notes"], *notes], "incomplete": job.state["incomplete"] or is_loss})


def _streamer(job: Job) -> Callable[[str], None]:
    sent = ""

    def send(text: str) -> None:
        nonlocal sent
        restart = not sent or not text.startswith(sent)
        if text != sent:
            job.stream({"type": "draft", "delta": text if restart else text[len(sent) :], "restart": restart})
        sent = text

    return send


def _with_passage(job: Job, checked: Checked) -> Update:
    """Where every figure has failed, the person is given the best passage to judge by."""
    passages = [item for item in usable_evidence(job.state) if "rows" not in item and seen_as(item)]
    if not passages or any(figure["verdict"] not in FAILING for figure in checked.figures):
        return {}
    _streamer(job)(draft := f"{job.state['draft']}\n\n{as_found(passages[0])}")
    note = tr(job.language, "The model's answer failed the check, so the nearest passage follows it.")
    return {"draft": draft, "notes": [*job.state["notes"], note]}


async def _revise(job: Job) -> Update:
    state, language = job.state, job.language
    checked = await asyncio.to_thread(checked_draft, job)
    if _kind(job) == "chat" and not state["faults"]:  # a small model's second draft is worse than its first
        return _with_passage(job, checked) | {"goto": "finish"}
    reasons = [" ".join(failure.reasons) for failure in checked.failures]
    job.say("revise", clipped(" ".join(state["faults"] + reasons), 300), live=True)
    sentences, pointed = faults_of(checked), state.get("pointed", {})
    try:
        if state["faults"]:
            faults = "\n".join(f"- {fault}" for fault in state["faults"] + sentences)
            more = [("assistant", state["draft"]), ("user", prompts.REWRITE[language].format(faults=faults))]
            draft = await _ask(job, more, stream=True)
        else:
            faults = "\n".join(f"{n}. {sentence}" for n, sentence in enumerate(sentences, 1))
            more = [("assistant", "…"), ("user", prompts.MEND_SENTENCES[language].format(faults=faults))]
            reply = await _ask(job, more, stream=False)
            result = mended(checked, reply)
            draft, pointed = result.text, pointed | result.pointed
            if result.has_removed:
                note = tr(
                    job.language,
                    "A sentence that failed the check was removed, so part of the question may be unanswered.",
                )
                job.keep({"notes": [*job.state["notes"], note]})
            _streamer(job)(draft)
    except (ModelError, LimitReached) as error:
        note = tr(job.language, "The draft could not be revised. {error}", error=error)
        return {"notes": [*state["notes"], note], **_give_up(job)}
    # Asking the same again would get the same answer.
    stuck = strip_citations(draft).strip() == strip_citations(state["draft"]).strip() and not state["faults"]
    return {
        "draft": draft,
        "pointed": pointed,
        "revisions": job.team.spec.limits.revisions if stuck else state["revisions"] + 1,
        "goto": "review",
    }
