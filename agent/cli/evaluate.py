"""`deskmate eval`: score a cases.jsonl."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.common import FAILED, LANGUAGE, Json, console, helped, print_json, printable, remark
from agent.errors import InputError
from agent.lang.messages import msg, tr

if TYPE_CHECKING:
    from agent.evals.scores import Score

SHOWN_MISTAKES = 10
INTERRUPTED = 130


@helped(msg("Score a set of cases, and fail below a threshold."))
def evaluate(
    cases: Annotated[
        Path, typer.Argument(metavar="CASES", help=tr(LANGUAGE, "A cases.jsonl, or its folder."), exists=True)
    ],
    team: Annotated[
        str | None, typer.Option(help=tr(LANGUAGE, "The team for the cases that name none."))
    ] = None,
    minimum: Annotated[
        float, typer.Option("--min", min=0, max=1, help=tr(LANGUAGE, "Fail below this score, 0 to 1."))
    ] = 0,
    limit: Annotated[
        int | None, typer.Option(min=1, help=tr(LANGUAGE, "Score only the first N cases."))
    ] = None,
    resume: Annotated[
        bool | None,
        typer.Option(
            "--resume/--fresh",
            help=tr(
                LANGUAGE,
                "Reuse the last run's results, or none. By default, only a run that was cut short goes on.",
            ),
        ),
    ] = None,
    langsmith: Annotated[
        bool,
        typer.Option(
            "--langsmith", help=tr(LANGUAGE, "Send the cases and answers to LangSmith, as an experiment.")
        ),
    ] = False,
    dataset: Annotated[
        str, typer.Option(metavar="NAME", help=tr(LANGUAGE, "The dataset's name in LangSmith."))
    ] = "",
    json: Json = False,
) -> None:
    from agent.evals import score_cases

    sent_as = dataset if langsmith or _traces() else None
    if dataset and sent_as is None:
        raise InputError(msg("--dataset needs --langsmith."))
    try:
        score = score_cases(cases, team=team, limit=limit, resume=resume, dataset=sent_as, say=remark)
    except KeyboardInterrupt:
        remark(
            msg("Stopped. The finished cases are saved; run the command again, without --fresh, to go on.")
        )
        raise typer.Exit(INTERRUPTED) from None
    if json:
        print_json(score.as_json())
    else:
        _show(score)
    if unanswered := sum(result.outcome == "no answer" for result in score.results):
        remark(
            msg(
                "No answer for {unanswered} of {total} cases. --resume tries only those again.",
                unanswered=unanswered,
                total=len(score.results),
            )
        )
    if score.score < minimum:
        remark(msg("The score of {score:.3f} is below {minimum:g}.", score=score.score, minimum=minimum))
    if score.score < minimum or unanswered == len(score.results):
        raise typer.Exit(FAILED)


def _traces() -> bool:
    """Whether tracing is asked for and has a key."""
    if not any(name.startswith(("LANGSMITH_", "LANGCHAIN_")) for name in os.environ):
        return False  # without the slow import
    from langsmith.utils import get_env_var, tracing_is_enabled

    return bool(tracing_is_enabled() and get_env_var("API_KEY"))


def _show(score: "Score") -> None:
    from rich.table import Column, Table

    from agent.evals.wordings import worded

    out = console()
    wrong = [result for result in score.results if not result.right]
    for result in wrong[:SHOWN_MISTAKES]:
        note = " ".join(result.note.split())[:300]
        out.print(printable(f"✗ {result.id} (" + worded(result.outcome) + "): " + worded(note)))
    if len(wrong) > SHOWN_MISTAKES:
        out.print(tr(LANGUAGE, "… and {more} more; --json lists them all.", more=len(wrong) - SHOWN_MISTAKES))
    methods = list(dict.fromkeys(method for row in score.table.values() for method in row))
    table = Table("", *(Column(printable(worded(method)), no_wrap=True) for method in methods), box=None)
    for name, row in score.table.items():
        values = (row.get(method, "-") for method in methods)
        table.add_row(
            printable(worded(name)), *(f"{v:,.1f}" if isinstance(v, float) else str(v) for v in values)
        )
    out.print("", table, tr(LANGUAGE, "Brackets hold 95% intervals.") + "\n", sep="")
    total = len(score.results)
    said = msg(
        "Score {score:.3f}: {right} of {total} {kind} cases right",
        score=score.score,
        right=total - len(wrong),
        total=total,
        kind=worded(score.kind),
    )
    resumed = msg(", {resumed} of the results from an earlier run", resumed=score.resumed)
    out.print(printable(said + resumed * bool(score.resumed)))
