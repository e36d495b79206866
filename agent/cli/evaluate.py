"""`deskmate eval`: score a cases.jsonl."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.common import FAILED, Json, console, print_json, printable

if TYPE_CHECKING:
    from agent.evals.scores import Score

SHOWN_MISTAKES = 10
INTERRUPTED = 130


def evaluate(
    cases: Annotated[
        Path, typer.Argument(metavar="CASES", help="A cases.jsonl, or its folder.", exists=True)
    ],
    team: Annotated[str | None, typer.Option(help="The team for the cases that name none.")] = None,
    minimum: Annotated[float, typer.Option("--min", min=0, max=1, help="Fail below this score, 0 to 1.")] = 0,
    limit: Annotated[int | None, typer.Option(min=1, help="Score only the first N cases.")] = None,
    resume: Annotated[
        bool | None,
        typer.Option(
            "--resume/--fresh",
            help="Reuse the last run's results, or none. By default, only a run that was cut short goes on.",
        ),
    ] = None,
    langsmith: Annotated[
        bool, typer.Option("--langsmith", help="Send the cases and answers to LangSmith, as an experiment.")
    ] = False,
    dataset: Annotated[str, typer.Option(metavar="NAME", help="The dataset's name in LangSmith.")] = "",
    json: Json = False,
) -> None:
    """Score a set of cases, and fail below a threshold."""
    from agent.evals import score_cases

    sent_as = dataset if langsmith or _traces() else None
    if dataset and sent_as is None:
        raise typer.BadParameter("--dataset needs --langsmith.")
    try:
        score = score_cases(cases, team=team, limit=limit, resume=resume, dataset=sent_as, say=_say)
    except KeyboardInterrupt:
        _say("Stopped. The finished cases are saved; run the command again, without --fresh, to go on.")
        raise typer.Exit(INTERRUPTED) from None
    if json:
        print_json(score.as_json())
    else:
        _show(score)
    if unanswered := sum(result.outcome == "no answer" for result in score.results):
        _say(f"No answer for {unanswered} of {len(score.results)} cases. --resume tries only those again.")
    if score.score < minimum:
        _say(f"The score of {score.score:.3f} is below {minimum:g}.")
    if score.score < minimum or unanswered == len(score.results):
        raise typer.Exit(FAILED)


def _traces() -> bool:
    """Whether tracing is asked for and has a key."""
    if not any(name.startswith(("LANGSMITH_", "LANGCHAIN_")) for name in os.environ):
        return False  # without the slow import
    from langsmith.utils import get_env_var, tracing_is_enabled

    return bool(tracing_is_enabled() and get_env_var("API_KEY"))


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def _show(score: "Score") -> None:
    from rich.table import Column, Table

    out = console()
    wrong = [result for result in score.results if not result.right]
    for result in wrong[:SHOWN_MISTAKES]:
        out.print(printable(f"✗ {result.id} ({result.outcome}): {' '.join(result.note.split())[:300]}"))
    if len(wrong) > SHOWN_MISTAKES:
        out.print(f"… and {len(wrong) - SHOWN_MISTAKES} more; --json lists them all.")
    methods = list(dict.fromkeys(method for row in score.table.values() for method in row))
    table = Table("", *(Column(method, no_wrap=True) for method in methods), box=None)
    for name, row in score.table.items():
        values = (row.get(method, "-") for method in methods)
        table.add_row(printable(name), *(f"{v:,.1f}" if isinstance(v, float) else str(v) for v in values))
    out.print("", table, "Brackets hold 95% intervals.\n", sep="")
    total = len(score.results)
    resumed = f", {score.resumed} of the results from an earlier run" if score.resumed else ""
    out.print(f"Score {score.score:.3f}: {total - len(wrong)} of {total} {score.kind} cases right{resumed}")
