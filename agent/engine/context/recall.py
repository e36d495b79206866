"""The evidence behind a conversation's last answers, which "that one" or "still red" leans on.

It is given on every later turn of a team that remembers, so nothing has to tell a follow-up from a new question.
"""

import asyncio
import re
from collections.abc import Iterator
from typing import Any

from agent.engine.changes import changed_sources
from agent.engine.context.history import past_records
from agent.engine.context.material import seen_as
from agent.engine.entries import enter, fingerprint
from agent.engine.job import Job
from agent.engine.state import Finding
from agent.evidence import cited_ids
from agent.evidence.ledger import Evidence
from agent.language import pattern

RECALLED = "recalled"  # as its tool and its task, so that it is not printed again as this turn's result
TURNS = 3
MOST = 3
FEW_ROWS = 2


async def recall(job: Job) -> None:
    """Not after a lookup that failed or asked back: old facts would be passed off as its answer."""
    state = job.state
    if any(task["status"] not in ("done", "empty", "skipped") for task in job.tasks):
        return
    if state["source_draft"] or any(finding["task"] == RECALLED for finding in state["findings"]):
        return
    paths, ledger, stamps = (await job.desk()).paths, list(state["evidence"]), state.get("stamps", {})
    has_table = any("rows" in item for item in ledger)
    known = {*map(fingerprint, ledger), *state.get("struck", [])}
    ids: list[str] = []
    for record in past_records(state["messages"])[:TURNS]:
        if record.get("day") != state.get("day"):  # a forecast, or the seats left, would be stale
            break
        items = list(_relied_on(record))
        changed = await asyncio.to_thread(changed_sources, items, record["stamps"], paths)
        stamps = {name: each for name, each in record["stamps"].items() if name not in changed} | stamps
        for item in items:
            is_rival = _is_replaced(item, ledger) or (has_table and _is_long_list(item))
            if len(ids) < MOST and not (fingerprint(item) in known or item["source"] in changed or is_rival):
                known.add(fingerprint(item))
                ids.append(enter(ledger, item))
    if ids:
        job.keep({"evidence": ledger, "stamps": stamps, "findings": with_finding(job, RECALLED, ids)})


def with_finding(job: Job, task: str, ids: list[str]) -> list[Finding]:
    """Evidence counts only if a finding points at it. One that code adds has no member."""
    added = Finding(task=task, member="", goal="", evidence=ids, output="", problem="")
    return [*job.state["findings"], added]


def _is_replaced(item: Evidence, newer: list[Evidence]) -> bool:
    """By a newer list of the same thing. What an answer picked from that day's long list still tells which is meant."""
    alike = [each for each in newer if "period" in item and each.get("scope") == item.get("scope")]
    return any(each.get("period") != item["period"] or not _is_long_list(each) for each in alike)


def _is_long_list(item: Evidence) -> bool:
    return "rows" in item and seen_as(item).count("\n") > FEW_ROWS


def _relied_on(record: dict[str, Any]) -> Iterator[Evidence]:
    cited = cited_ids(f"{record['body']}\n{record.get('listed', '')}")
    for item in record["evidence"] or []:
        if item["id"] in cited and seen_as(item) and not item.keys() & {"sql", "formula", "whole"}:
            kept: Any = {key: value for key, value in item.items() if key != "wording"}
            yield _as_named(kept | {"tool": RECALLED}, record["body"])


def _as_named(item: Evidence, answer: str) -> Evidence:
    """A list with a line for each row is shown with only the rows that the answer named, if it named any."""
    heading, *lines = item["text"].splitlines() or [""]
    if len(lines) != len(rows := item.get("rows", [])):
        return item
    named = [
        line
        for line, row in zip(lines, rows, strict=True)
        if pattern(rf"(?<!\w){re.escape(str(row[0]))}(?!\w)").search(answer)
    ]
    return {**item, "digest": "\n".join([item["locator"] or heading, *named])} if named else item
