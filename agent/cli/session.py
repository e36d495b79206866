"""Drive a thread from the terminal, written once for a local graph and a remote one."""

import asyncio
import json
import sys
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from agent.cli import view
from agent.cli.common import FAILED, NEEDS_REVIEW, WAITING, language_for, print_json
from agent.cli.connect import Connection, connected
from agent.cli.decisions import Decision, as_json_values, ask_person
from agent.engine.planning.saved import with_dates
from agent.errors import InputError
from agent.lang.messages import msg, tr

Outcome = dict[str, Any]
EXIT_CODES = {"failed": FAILED, "needs_review": NEEDS_REVIEW, "waiting": WAITING, "needs_input": WAITING}


@dataclass(frozen=True)
class Options:
    yes: bool
    out: Path | None
    as_json: bool
    url: str | None
    title: str | None = None
    show_prompts: bool = False


def saved_plan(path: Path, dates: dict[str, str], *, required: bool = True) -> list[Any]:
    """A plan list, alone or inside a saved `--json` result. Editing a paused plan needs no dates again."""
    try:
        text = path.read_bytes()
        saved = json.loads(text) if path.suffix.lower() == ".json" else yaml.safe_load(text)
    except (ValueError, yaml.YAMLError) as error:
        hint = msg(' Put a parameter in quotes: "{example}".', example="{{month}}") * (
            "unhashable" in str(error)
        )
        raise InputError(
            msg("{path} is not a plan in JSON or YAML.{hint} {error}", path=path, hint=hint, error=error)
        ) from None
    plan = saved.get("plan") if isinstance(saved, dict) else saved
    if not isinstance(plan, list) or (required and not plan):
        raise InputError(msg("{path} holds no plan: a list of {{id, member, goal, after, call}}.", path=path))
    plain: list[Any] = as_json_values(plan)
    return with_dates(plain, dates) if required or dates else plain


def ask(
    question: str,
    paths: list[Path],
    team: str | None,
    thread: str | None,
    plan: list[Any] | None,
    options: Options,
) -> int:
    async def run() -> int:
        async with connected(
            thread, options.url, team=team, paths=paths, title=question, plan=plan, out=options.out
        ) as connection:
            if plan and (await connection.outcome())["status"] == "waiting":
                raise InputError(msg("This thread is paused. Give it a plan with `deskmate resume --plan`."))
            message = {"messages": [{"role": "user", "content": question}]}
            return await _see_through(connection, message | ({"plan": plan} if plan else {}), options)

    return _run(run, options)


def resume(thread: str, decision: Decision, from_step: int | None, options: Options) -> int:
    async def run() -> int:
        plan = decision.edits.get("plan")
        async with connected(
            thread, options.url, from_step=from_step, plan=plan, out=options.out
        ) as connection:
            outcome = await connection.outcome()
            if decision != Decision():
                if outcome["status"] != "waiting":
                    raise InputError(msg("Thread {thread} is not waiting for a decision.", thread=thread))
                return await _see_through(
                    connection, _command(decision, outcome), options, outcome, approved=decision.approve
                )
            if outcome["status"] == "running":
                return await _see_through(connection, None, options, outcome)
            if outcome["retry"] and outcome["status"] in ("failed", "needs_review"):
                again = Decision(words=tr(outcome["language"], "Try again"))
                return await _see_through(connection, _command(again, outcome), options, outcome)
            return await _settle(connection, outcome, options, approved=False)

    return _run(run, options)


def _run(run: Callable[[], Coroutine[Any, Any, int]], options: Options) -> int:
    if options.out:
        from agent.report import check_target

        check_target(options.out)
    return asyncio.run(run())


def _command(decision: Decision, outcome: Outcome) -> Any:
    from langgraph.types import Command

    if decision.words is not None:
        return {"messages": [{"role": "user", "content": decision.words}]}
    return Command(
        update={**decision.edits, "rejected" if decision.reject else "approved": outcome["pause_id"]}
    )


async def _see_through(
    connection: Connection,
    start: Any,
    options: Options,
    before: Outcome | None = None,
    *,
    approved: bool = False,
) -> int:
    language = language_for(before or {})
    try:
        with view.Progress(language) as progress:
            async for event in connection.events(
                start, show_prompts=options.show_prompts, unattended=options.yes
            ):
                progress.show(event)
    except (asyncio.CancelledError, KeyboardInterrupt):
        view.show_stopped(connection.thread_id, options.url, language)
        raise
    return await _settle(connection, await connection.outcome(), options, approved=approved)


async def _settle(connection: Connection, outcome: Outcome, options: Options, *, approved: bool) -> int:
    if outcome["status"] == "waiting":
        view.show_pause(outcome)
        # A second pause on the plan shows a call with side effects that a model wrote after reading files.
        covered = outcome["pause"] == "findings" or (outcome["pause"] == "plan" and not approved)
        decision = Decision(approve=True) if options.yes and covered and not outcome["problem"] else None
        if not decision and sys.stdin.isatty() and sys.stderr.isatty():
            decision = ask_person(outcome)
        if decision:
            approved = approved or decision.approve
            return await _see_through(
                connection, _command(decision, outcome), options, outcome, approved=approved
            )
    if options.as_json:
        print_json(outcome)
    elif outcome["status"] != "waiting":
        view.show_answer(outcome)
    if options.out and (outcome["status"] in ("done", "needs_review") or options.out.suffix == ".json"):
        from agent.report import export

        export(outcome | ({"title": options.title} if options.title else {}), options.out)
        print(tr(language_for(outcome), "Saved {path}", path=options.out), file=sys.stderr)
    view.show_footer(outcome, options.url)
    return EXIT_CODES.get(outcome["status"], 0)
