"""Ask a team each question, and look for the expected answers in what it wrote."""

import asyncio
from typing import Any
from uuid import uuid4

from langgraph.checkpoint.memory import InMemorySaver

from agent.engine.graph import Graph, compile_team
from agent.engine.history import last_record
from agent.engine.words import abstains
from agent.errors import InputError
from agent.evals.cases import Case, Job, Result, Score
from agent.evals.matching import holds
from agent.evidence import strip_citations
from agent.store.threads import Thread, delete_thread, save_thread
from agent.teams.loader import load_team


def score(job: Job) -> Score:
    team = job.team or "analyst"
    graph = compile_team(load_team(team), InMemorySaver())

    async def ask_all() -> list[dict[str, Any]]:
        return [await _ask(graph, team, case, job) for case in job.cases]

    records = asyncio.run(ask_all())
    results = [_judged(case, record) for case, record in zip(job.cases, records, strict=True)]
    unflagged = [
        not result.right and record["status"] == "done" and not _abstained(record)
        for result, record in zip(results, records, strict=True)
    ]
    totals = {
        "wrong with no flag": sum(unflagged),
        "abstained": sum(map(_abstained, records)),
        "model calls a case": sum(record["usage"]["model_calls"] for record in records),
        "seconds a case": sum(record["usage"]["seconds"] for record in records),
    }
    return Score(
        "question", results, {name: {"deskmate": total / len(records)} for name, total in totals.items()}
    )


async def _ask(graph: Graph, team: str, case: Case, job: Job) -> dict[str, Any]:
    paths = [job.files] if job.files.is_dir() else []
    if case.get("scope") == "sources":
        paths = [job.files / name for name in case.get("sources", [])]
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"Case {case['id']} names {missing[0]}, which does not exist.")
    thread = Thread(str(uuid4()), team, [path.absolute() for path in paths], f"eval {case['id']}")
    save_thread(thread)
    try:
        start = {"messages": [("user", case["question"])]}
        state = await graph.ainvoke(start, {"configurable": {"thread_id": thread.id}}, context={"pauses": []})
    finally:
        delete_thread(thread)
    # A call with side effects is never approved here, so such a run ends waiting.
    return last_record(state["messages"]) or {
        "status": "waiting",
        "body": "",
        "figures": [],
        "usage": state["usage"],
    }


def _abstained(record: dict[str, Any]) -> bool:
    declined = abstains(record["body"]) or record["status"] == "needs_input"
    return declined and not any(figure["verdict"] in ("found", "derived") for figure in record["figures"])


def _judged(case: Case, record: dict[str, Any]) -> Result:
    """A case with no answers is unanswerable, and abstaining is right."""
    text, expected = strip_citations(record["body"]), [str(answer) for answer in case["answers"]]
    enough = any if case.get("answer_mode") == "any" else all
    right = enough(holds(text, answer) for answer in expected) if expected else _abstained(record)
    right = right and record["status"] not in ("failed", "waiting")
    return Result(str(case["id"]), right, "" if right else f"expected {expected}; {record['status']}: {text}")
