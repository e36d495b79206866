"""A thread's state as the JSON that people and scripts get."""

from collections.abc import Mapping, Sequence
from typing import Any

from agent.engine.answer.appendix import plain
from agent.engine.budget import usage_of
from agent.engine.planning.tasks import spelt
from agent.evidence.ledger import FAILING
from agent.lang.messages import tr


def pending_pause(next_nodes: Sequence[str]) -> str:
    """Read from `next`, because a server's own thread status misleads."""
    return next((node.removeprefix("approve_") for node in next_nodes if node.startswith("approve_")), "")


def outcome(thread_id: str, values: Mapping[str, Any], next_nodes: Sequence[str]) -> dict[str, Any]:
    pause = pending_pause(next_nodes)
    result = {
        "thread_id": thread_id,
        "status": "waiting" if pause else "running" if next_nodes else values.get("status", "failed"),
        "answer": values.get("answer", ""),
        "plan": values.get("plan", []),
        "evidence": values.get("evidence", []),
        "figures": values.get("figures", []),
        "usage": values.get("usage") or usage_of([]),
        "question": values.get("question", ""),
        "subject": values.get("subject") or values.get("question", ""),
        "follows": values.get("follows", False),
        "choices": values.get("doubt", {}).get("choices", []),
        "language": values.get("language", "en"),
        "retry": bool(values.get("retry")),
    }
    if pause:
        shown = ("pause_id", "problem", "findings", "draft", "faults")
        result |= {"pause": pause, **{key: values.get(key) for key in shown}}
    return result


def pause_text(paused: Mapping[str, Any]) -> str:
    """What a pause asks about, in Markdown."""
    language = paused["language"]
    lines = [f"> {plain(paused['problem'])}\n"] if paused["problem"] else []
    if paused["pause"] == "plan":
        for position, task in enumerate(paused["plan"], 1):
            doing = dict.fromkeys([task.get("goal", ""), spelt(task["call"]) if task.get("call") else ""])
            lines.append(f"{position}. **{plain(task['member'])}**: {plain(' — '.join(filter(None, doing)))}")
    elif paused["pause"] == "findings":
        evidence = {item["id"]: item for item in paused["evidence"]}
        for finding in paused["findings"]:
            lines.append(f"**{plain(finding['goal'])}**\n")
            lines += [f"- {plain(text)}" for text in (finding["output"], finding["problem"]) if text]
            for item in (evidence[name] for name in finding["evidence"] if name in evidence):
                lines.append(f"- [{item['id']}] {plain(item['source'])}: {plain(item['text'][:400])}")
            lines.append("")
    else:
        failing = [f["detail"] for f in paused["figures"] if f["verdict"] in FAILING]
        lines += [
            paused["draft"],
            *(
                ("\n> " + tr(language, "Needs review: ") + f"{plain(fault)}")
                for fault in paused["faults"] + failing
            ),
        ]
    return "\n".join(lines).strip()
