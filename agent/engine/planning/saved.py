"""A saved plan's dates are parameters, so that it never repeats an old month silently."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from agent.errors import InputError
from agent.lang.messages import listing, msg
from agent.lang.period_words import period_named

# Finest first, each with the form of its value.
UNITS = {"month": "-(0[1-9]|1[0-2])", "quarter": "-Q[1-4]", "half": "-H[12]", "year": ""}
# The periods that follow the data, and that a month or a quarter may be given to end at.
FOLLOWING = re.compile(
    r"(fiscal year|year|quarter|month) to date|(last|this) (?:(\d+) )?(month|quarter|(?:fiscal )?year)s?"
)
ENDS = ("month", "quarter")
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}|\{(month|quarter|half|year|date)\}")


def with_dates(plan: list[Any], given: Mapping[str, str]) -> list[Any]:
    """The plan with its `{{name}}` placeholders filled, and each task `set` to the given dates.

    The engine moves it there, since that takes the folder's fiscal year.
    """
    tasks = [task for task in plan if isinstance(task, dict)]
    saved = {unit: max(names) for unit, names in saved_dates(tasks).items()}
    named = _placeholders(plan)
    # The finest of the dates settles the others.
    if missing := sorted({*list(saved)[:1], *named} - set(given)):
        wanted = " ".join(f"--set {name}={saved.get(name, 'VALUE')}" for name in missing)
        raise InputError(
            msg(
                "This plan has parameters that must be given again. It was saved with: {wanted}",
                wanted=wanted,
            )
        )
    known = sorted({*saved, *named, *ENDS * any(map(_follows, tasks))})
    if unknown := sorted(set(given) - set(known)):
        names = listing(known) or msg("none")
        raise InputError(
            msg("This plan has no parameter {name!r}. It has: {names}.", name=unknown[0], names=names)
        )
    dates = {unit: given[unit] for unit in UNITS if is_one(unit, given.get(unit, ""))}
    if wrong := sorted(set(given) - set(dates) - (named - set(saved))):
        example = saved.get(wrong[0]) or {"month": "2026-11"}.get(wrong[0], "2026-Q4")
        raise InputError(
            msg(
                "{name}={value} should read like {example}.",
                name=wrong[0],
                value=given[wrong[0]],
                example=example,
            )
        )

    def prepared(task: dict[str, Any]) -> dict[str, Any]:
        """A date that is put in here must not be moved again, so a task that moves gets it afterwards."""
        if not dates or (_placeholders(task) & dates.keys() and not task.get("dates")):
            return filled(task, given)
        return filled(task, {k: v for k, v in given.items() if k not in dates}) | {"set": dates}

    return [prepared(task) if isinstance(task, dict) else task for task in plan]


def _placeholders(value: Any) -> set[str]:
    return {a or b for a, b in _PLACEHOLDER.findall(json.dumps(value))}


def filled(task: dict[str, Any], given: Mapping[str, str]) -> dict[str, Any]:
    def fill(text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: given.get(match[1] or match[2], match[0]), text)

    return dict(each_text(task, fill))


def saved_dates(tasks: list[dict[str, Any]]) -> dict[str, list[str]]:
    """The dates that these tasks were made for, by unit, the finest first."""
    for dates in (task.get("dates") or {} for task in tasks):
        require_dates(dates)
    found = {unit: [str(t["dates"][unit]) for t in tasks if unit in (t.get("dates") or {})] for unit in UNITS}
    return {unit: names for unit, names in found.items() if names}


def require_dates(dates: Any) -> None:
    if not isinstance(dates, dict) or not all(is_one(unit, str(value)) for unit, value in dates.items()):
        raise InputError(
            msg("A task's dates should read like {{month: 2026-11}}, not {dates!r}.", dates=dates)
        )


def is_one(unit: str, name: str) -> bool:
    fiscal = "(FY)?" * (unit != "month")
    return unit in UNITS and bool(re.fullmatch(rf"{fiscal}(19|20)\d\d{UNITS[unit]}", name))


def _follows(task: dict[str, Any]) -> bool:
    call = task.get("call")
    args = call.get("args") if isinstance(call, dict) and call.get("tool") == "pivot" else None
    return isinstance(args, dict) and bool(FOLLOWING.fullmatch(period_named(str(args.get("period", "")))))


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {
            key: item if key in ("tool", "table") else each_text(item, change) for key, item in value.items()
        }
    if isinstance(value, list):
        return [each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
