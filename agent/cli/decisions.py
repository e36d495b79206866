"""What a person decides at a pause, typed at the terminal or in their editor."""

import json
import signal
import sys
from dataclasses import dataclass, field
from typing import Any

import yaml

from agent.cli.common import language_for
from agent.engine.planning.tasks import spelt
from agent.lang.messages import in_language, msg, tr
from agent.language import Language

HOW_TO_EDIT = {
    "plan": msg(
        "Saving approves this. Change a task's call, or reword its goal and its member works from that."
    ),
    "findings": msg("Saving approves this. Remove what the writer should not use."),
}
_KEPT_BY_CODE = ("status", "measures", "dates", "speaker")


@dataclass(frozen=True)
class Decision:
    approve: bool = False
    reject: bool = False
    words: str | None = None
    edits: dict[str, Any] = field(default_factory=dict)


def ask_person(outcome: dict[str, Any]) -> Decision | None:
    language = language_for(outcome)
    hint = tr(language, "y to approve, n to reject, e to edit, or say what to change: ")
    while True:
        try:
            said = _typed(hint)
        except (EOFError, KeyboardInterrupt):
            return None
        if said.lower() in ("y", "n"):
            return Decision(approve=said.lower() == "y", reject=said.lower() == "n")
        if said.lower() != "e":
            if said:
                return Decision(words=said)
        elif edits := _edit(outcome, language):
            return Decision(approve=True, edits=edits)


def _typed(prompt: str) -> str:
    # asyncio's own handler would hold Ctrl-C back until after the next line was typed.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        print(prompt, end="", file=sys.stderr, flush=True)
        return input().strip()
    finally:
        signal.signal(signal.SIGINT, previous)


def _edit(outcome: dict[str, Any], language: Language) -> dict[str, Any]:
    import click

    what = outcome["pause"]
    if what == "draft":
        draft = click.edit(str(outcome["draft"]), extension=".md")
        return {"draft": draft} if draft else {}
    entries = list(map(_editable, outcome[what]))
    text = f"# {in_language(HOW_TO_EDIT[what], language)}\n"
    text += yaml.safe_dump(entries, allow_unicode=True, sort_keys=False, width=sys.maxsize)
    while edited := click.edit(text, extension=".yaml"):
        try:
            changed = as_json_values(yaml.safe_load(edited) or [])
        except yaml.YAMLError as error:
            fault = tr(language, "Not valid YAML: {error}", error=" ".join(str(error).split()))
            text = f"# {fault}\n{edited}"
            continue
        if what == "plan" and isinstance(changed, list):
            changed = [{**task, "call": None} if _is_reworded(task, entries) else task for task in changed]
        return {what: changed}
    return {}


def _editable(entry: dict[str, Any]) -> dict[str, Any]:
    """A goal that only spells the call is left out, so that a query stands in one place."""
    repeats = entry.get("call") and entry.get("goal") == spelt(entry["call"])
    return {key: entry[key] for key in entry if key not in _KEPT_BY_CODE and not (repeats and key == "goal")}


def _is_reworded(task: Any, before: list[dict[str, Any]]) -> bool:
    """New words over the old call, which would run as if nothing had been changed."""
    if not isinstance(task, dict) or not task.get("goal"):
        return False
    same_call = [old for old in before if (old["id"], old.get("call")) == (task.get("id"), task.get("call"))]
    return any(old.get("goal") != task["goal"] for old in same_call)


def as_json_values(value: Any) -> Any:
    """YAML reads dates as objects."""
    return json.loads(json.dumps(value, default=str))
