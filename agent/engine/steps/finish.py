"""The last step: check the final text, mark what fails, and say what is missing."""

import asyncio
from contextlib import suppress
from uuid import uuid4

from langchain_core.messages import AIMessage

from agent.engine.answer import appendix
from agent.engine.budget import usage_of
from agent.engine.changes import changed_sources
from agent.engine.context.history import RECORD, clipped
from agent.engine.context.material import as_found
from agent.engine.job import Job
from agent.engine.retry import retry_of
from agent.engine.state import Status, Task, Update
from agent.engine.steps.pauses import with_plan
from agent.engine.steps.review import checked_draft, listed_by_code, usable_evidence
from agent.errors import DeskmateError
from agent.evidence import Checked, account, cited_ids, mark, strip_citations
from agent.evidence.ledger import Evidence
from agent.lang.messages import msg, tr


async def finish(job: Job) -> Update:
    checked, retry = None, retry_of(job)
    if job.state["draft"] and job.state["status"] == "running":
        checked = mark(await asyncio.to_thread(_checked_whole, job), job.language)
    state, evidence = job.state, usable_evidence(job.state) if checked else []
    outdated = await _outdated(job, evidence)
    status = "needs_review" if outdated else _status(job, checked)
    body = checked.text if checked else _worded_by_code(job, status)
    printed = listed_by_code(job) if checked else []
    listed = "\n\n".join(map(appendix.as_worded, printed))
    looked = status != "rejected" and (job.tasks or status == "needs_input")
    notes = outdated + _notes(job, checked, evidence) + (await _unread(job) if looked else [])
    if retry:
        notes.append(tr(job.language, "Say “try again” to go on from here."))
    parts = [body, listed, *(_questions(job) if checked else [])]
    parts += [f"> {appendix.plain(note)}" for note in dict.fromkeys(notes)]
    if checked and (checked.figures or evidence):
        cited = {*cited_ids(body), *(figure["evidence"] for figure in checked.figures)}
        sources = [item for item in evidence if item["id"] in cited or "sql" in item or item in printed]
        parts += [f"*{account(checked, job.language)}*", appendix.sources(sources, job.language)]
    answer = "\n\n".join(filter(None, parts))
    tasks: list[Task] = [{**t, "status": "skipped"} if t["status"] == "pending" else t for t in job.tasks]
    outcome = {
        "status": status,
        "figures": checked.figures if checked else [],
        "usage": usage_of(state["log"]),
    }
    question = clipped(job.request, 2000)
    record = {
        **outcome,
        **{key: state.get(key) for key in ("evidence", "findings", "notes", "incomplete", "log")},
        "stamps": state.get("stamps", {}),
        "plan": tasks,
        "question": question,
        "subject": state.get("subject") or state["question"],
        "day": state.get("day", ""),
        "body": body,
        "listed": listed,
        "doubt": state.get("doubt", {}),
        "written": bool(checked),
        "retry": bool(retry),
        "language": job.language,
    }
    message = AIMessage(answer, id=str(uuid4()), additional_kwargs={RECORD: record})
    ended = {"answer": answer, "messages": [message], "rejected": "", "retry": retry}
    return {**outcome, **with_plan(tasks), **ended}


async def _outdated(job: Job, evidence: list[Evidence]) -> list[str]:
    if not evidence:
        return []
    stamps, paths = job.state.get("stamps", {}), (await job.desk()).paths
    names = ", ".join((await asyncio.to_thread(changed_sources, evidence, stamps, paths))[:10])
    return (
        [
            tr(
                job.language,
                "Changed since this was looked up: {names}. Ask again for an answer from the files as they are.",
                names=names,
            )
        ]
        if names
        else []
    )


def _checked_whole(job: Job) -> Checked:
    """The draft, with any member's table that the writer left out, so that no half of a request is lost."""
    state, printed = job.state, listed_by_code(job)
    lines = {line.strip("- ") for item in printed for line in item["text"].splitlines()}
    own = [line for line in state["draft"].split("\n") if strip_citations(line).strip("-* .。") not in lines]
    state["draft"] = "\n".join(own).strip() or tr(job.language, "This is what was found.")
    checked = checked_draft(job)
    asked = {task["id"] for task in job.tasks if not task.get("optional")}
    lone = [finding["evidence"] for finding in state["findings"] if finding["task"] in asked]
    # A query's rows are printed under the answer in any case.
    tables = [
        item
        for item in usable_evidence(state)
        if "rows" in item and "sql" not in item and [item["id"]] in lone and item not in printed
    ]
    left_out = [item for item in tables if item["id"] not in cited_ids(checked.text)]
    if not left_out or len(lone) < 2:
        return checked
    state["draft"] = "\n\n".join([checked.text, *map(as_found, left_out)])
    return checked_draft(job)


def _status(job: Job, checked: Checked | None) -> Status:
    state, statuses = job.state, {task["status"] for task in job.tasks}
    if state["status"] != "running":
        return state["status"]
    is_unsure = state.get("unsure") or any(item.get("in_doubt") for item in usable_evidence(state))
    if checked and (checked.failures or state["faults"] or state["incomplete"] or is_unsure):
        return "needs_review"
    if "needs_input" in statuses:
        return "needs_input"
    broke = statuses & {"failed", "unavailable"} and not statuses & {"done", "empty"}
    return "failed" if not checked and (broke or state["incomplete"]) else "done"


def _questions(job: Job) -> list[str]:
    asking = {task["id"] for task in job.tasks if task["status"] == "needs_input"}
    return list(dict.fromkeys(f["problem"] for f in job.state["findings"] if f["task"] in asking))


def _worded_by_code(job: Job, status: Status) -> str:
    state = job.state
    if status == "rejected":
        return tr(job.language, "Rejected. Nothing more was done.")
    if said := state["problem"] or state["reply"] or " ".join(_questions(job)):
        return said
    if status == "failed":
        return tr(job.language, "I could not answer this.")
    return tr(job.language, "I found no evidence that answers this.")


def _notes(job: Job, checked: Checked | None, evidence: list[Evidence]) -> list[str]:
    state = job.state
    notes = [*state["notes"], *(item["notice"] for item in evidence if "notice" in item), *_task_notes(job)]
    if not checked:
        return notes
    if rules := list(dict.fromkeys(rule for item in evidence for rule in item.get("rules", []))):
        notes.append(tr(job.language, "Rules applied: {rules}.", rules=msg("; ").join(rules)))
    cited = {*cited_ids(checked.text), *(figure["evidence"] for figure in checked.figures)}
    notes += appendix.read_by_ocr([item for item in evidence if item["id"] in cited], job.language)
    notes += appendix.unstated_period(evidence, checked.text, job.language)
    wrote = job.team.spec.writer.general_knowledge or any(finding["output"] for finding in state["findings"])
    if wrote and not cited_ids(checked.text):
        notes.append(tr(job.language, "Unsourced: this comes from a model's general knowledge."))
    elif wrote and any(not sentence.cites for sentence in checked.unchecked):
        notes.append(tr(job.language, "Sentences with no citation are unsourced."))
    reasons = [reason for failure in checked.failures for reason in failure.reasons]
    return notes + [tr(job.language, "Needs review: ") + fault for fault in state["faults"] + reasons]


def _task_notes(job: Job) -> list[str]:
    tasks, notes = {task["id"]: task for task in job.tasks}, []
    for finding in job.state["findings"]:
        task = tasks.get(finding["task"])
        if not task or task["status"] == "needs_input" or finding["problem"] == job.state["problem"] != "":
            continue
        name = (
            f"{job.team.display(task['member'], job.language)} ({task['id']}), “{clipped(task['goal'], 160)}”"
        )
        problem = clipped(finding["problem"], 300)
        if task["status"] == "empty":
            notes.append(tr(job.language, "Found nothing: {name}", name=name) + (problem and f" ({problem})"))
        elif task["status"] == "failed":
            notes.append(tr(job.language, "Failed: {name}: {problem}", name=name, problem=problem))
        elif problem:
            notes.append(problem)
    return notes


async def _unread(job: Job) -> list[str]:
    # Whatever kept the folder from opening is already the run's own failure.
    with suppress(DeskmateError):
        desk = await job.desk()
        return await asyncio.to_thread(lambda: appendix.unread(desk.folder.unread(), job.language))
    return []
