"""A run in the terminal. Progress and drafts go to standard error; only checked text goes to standard output."""

import sys
import time
from types import TracebackType
from typing import Any

from rich.console import Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from agent.cli.common import console, language_for, printable
from agent.lang.messages import in_language, msg, tr
from agent.language import Language

COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
DRAFT_LINES = 12
# Steps' actions and runs' statuses. One that is not here, such as a tool's name, is shown as it is.
WORDS = {
    "route": msg("route", context="step"),
    "plan": msg("plan", context="step"),
    "think": msg("think", context="step"),
    "write": msg("write", context="step"),
    "revise": msg("revise", context="step"),
    "check": msg("check", context="step"),
    "review": msg("review", context="step"),
    "retry": msg("retry", context="step"),
    "handoff": msg("handoff", context="step"),
    "model": msg("model", context="step"),
    "read": msg("read", context="step"),
    "done": msg("done", context="step"),
    "empty": msg("empty", context="step"),
    "failed": msg("failed", context="step"),
    "unavailable": msg("unavailable", context="step"),
    "skipped": msg("skipped", context="step"),
    "pending": msg("pending", context="step"),
    "waiting": msg("waiting", context="step"),
    "running": msg("running", context="step"),
    "rejected": msg("rejected", context="step"),
    "needs_input": msg("needs_input", context="step"),
    "needs_review": msg("needs_review", context="step"),
}


def _word(code: str, language: Language) -> str:
    return in_language(WORDS.get(code, code), language)


class Progress:
    """Finished lines scroll by. In a terminal, each busy member and the draft stay live below them."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.console = console(stderr=True)
        self.started = time.time()
        self.busy: dict[str, Spinner] = {}
        self.colours: dict[str, str] = {}
        self.draft = ""
        self.live = Live(
            get_renderable=self._below, console=self.console, transient=True, refresh_per_second=6
        )

    def __enter__(self) -> "Progress":
        if self.console.is_terminal:
            self.live.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.live.stop()

    def show(self, event: dict[str, Any]) -> None:
        if event.get("type") == "draft":
            self.draft = ("" if event["restart"] else self.draft) + event["delta"]
        elif event.get("type") == "step":
            colour = self.colours.setdefault(event["agent"], COLOURS[len(self.colours) % len(COLOURS)])
            label = Text(printable(event["display"]), f"bold {colour}")
            action = _word(event["action"], self.language)
            elapsed = (f"{time.time() - self.started:6.1f}s ", "dim")
            text = printable(" ".join(event["text"].removeprefix(f"{event['action']}: ").split()))[:300]
            self.console.print(Text.assemble(elapsed, label, f" {action} ", (text, "dim")), soft_wrap=True)
            busy = {lane: spinner for lane, spinner in self.busy.items() if lane and lane != event["task"]}
            spinner = Spinner("dots", Text.assemble(label, f" {action}"))
            self.busy = busy | ({event["task"]: spinner} if event["live"] else {})

    def _below(self) -> RenderableType:
        lines = Text(printable(self.draft[-3000:]), "dim italic").wrap(self.console, self.console.width)
        return Group(*self.busy.values(), *lines[-DRAFT_LINES:])


def _rendered(markdown: str) -> RenderableType:
    from rich.markdown import Markdown

    return Markdown(markdown, hyperlinks=False)


def show_pause(outcome: dict[str, Any]) -> None:
    from agent.engine.outcome import pause_text
    from agent.engine.planning.tasks import spelt

    screen, language = console(stderr=True), language_for(outcome)
    if outcome["pause"] != "plan":
        screen.print(_rendered(printable(pause_text(outcome))))
        return
    headings = [tr(language, "Member"), tr(language, "Task"), tr(language, "After")]
    table = Table("#", *headings, title=tr(language, "Plan"), title_justify="left")
    table.columns[2].overflow = "fold"
    for position, task in enumerate(outcome["plan"], 1):
        call = spelt(task["call"]) if task.get("call") else ""
        doing = Text(
            printable("\n".join(dict.fromkeys(filter(None, [task.get("goal"), task.get("measures")]))))
        )
        if call and call not in doing.plain:
            doing.append(printable(f"\n{call}"), "dim")
        ids = [other.get("id") for other in outcome["plan"]]
        after = ", ".join(str(ids.index(name) + 1) for name in task.get("after", []) if name in ids)
        done = "" if task.get("status", "pending") == "pending" else f" ({_word(task['status'], language)})"
        table.add_row(str(position), printable(task["member"] + done), doing, after)
    screen.print(table)
    if outcome["problem"]:
        screen.print(printable(outcome["problem"]), style="red")


def show_answer(outcome: dict[str, Any]) -> None:
    answer = printable(outcome["answer"])
    if sys.stdout.isatty():
        console().print("", _rendered(answer))
    else:
        print(answer)


def show_stopped(thread: str, url: str | None, language: Language) -> None:
    said = tr(language, "Stopped. Go on with: deskmate resume {thread}", thread=_address(thread, url))
    print(f"\n{said}", file=sys.stderr)


def show_footer(outcome: dict[str, Any], url: str | None) -> None:
    usage, status, language = outcome["usage"], outcome["status"], language_for(outcome)
    summary = [
        _word(status, language),
        tr(language, "{count:,} model call", "{count:,} model calls", count=usage["model_calls"]),
        tr(
            language,
            "{count:,} token",
            "{count:,} tokens",
            count=usage["prompt_tokens"] + usage["completion_tokens"],
        ),
        tr(language, "{seconds:.1f} s", seconds=usage["seconds"]),
        tr(language, "thread {thread}", thread=outcome["thread_id"]),
    ]
    next_step = in_language(_next_step(outcome, _address(outcome["thread_id"], url)), language)
    console(stderr=True).print(f"\n{' · '.join(summary)}\n{next_step}".rstrip(), style="dim", soft_wrap=True)
    if status == "failed" and not sys.stdout.isatty():
        print(f"deskmate: {printable(outcome['answer'])}", file=sys.stderr)


def _next_step(outcome: dict[str, Any], thread: str) -> str:
    match outcome["status"]:
        case "failed" | "needs_review" if outcome["retry"]:
            return msg("Try again with: deskmate resume {thread}", thread=thread)
        case "waiting":
            return msg(
                "Go on with: deskmate resume {thread} --approve (or --reject, --feedback TEXT, --plan FILE)",
                thread=thread,
            )
        case "needs_input":
            return msg('Answer with: deskmate ask "..." [PATH] --thread {thread}', thread=thread)
        case "done":
            return msg('Follow up with: deskmate ask "..." --thread {thread}', thread=thread)
    return ""


def _address(thread: str, url: str | None) -> str:
    return f"{thread} --url {url}" if url else thread
