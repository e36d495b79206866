"""Score each case once, and save each result as it comes."""

import importlib
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from agent.errors import DeskmateError
from agent.evals.cases import Case, Job, kind_of, read_cases
from agent.evals.journal import Journal
from agent.evals.scores import Result, Score, Scorer, tabulated
from agent.evals.stamps import code_stamp, digest, model_choice
from agent.evals.wordings import worded
from agent.lang.messages import msg

QUIET_SECONDS = 1  # between lines of progress, for cases that need no model


def score_cases(
    path: Path,
    *,
    team: str | None = None,
    limit: int | None = None,
    resume: bool | None = None,
    dataset: str | None = None,
    say: Callable[[str], None] = lambda line: None,
) -> Score:
    """`path` is a cases.jsonl or the folder that holds one.

    With `dataset`, the cases and results go to LangSmith under that name; "" names it after the file.
    """
    file = path / "cases.jsonl" if path.is_dir() else path
    job = Job(read_cases(file)[:limit], file, team, say)
    kind = kind_of(job)
    module, name = kind.scorer.split(".")
    with ExitStack() as resources:
        scorer: Scorer = getattr(importlib.import_module(f"agent.evals.{module}"), name)(job, resources)
        run = Run(scorer, resume)
        if dataset is not None:
            from agent.evals.experiment import run_experiment

            run_experiment(dataset, job, kind, run.result)
        results = [run.result(position) for position in range(len(job.cases))]
        run.journal.finish()
    pairs = zip(job.cases, results, strict=True)
    return Score(kind.name, results, tabulated(m for pair in pairs for m in scorer.marks(*pair)), run.resumed)


class Run:
    def __init__(self, scorer: Scorer, resume: bool | None) -> None:
        self.scorer, self.job = scorer, scorer.job
        code = code_stamp()
        self.keys = [digest([code, case, scorer.depends_on(case)]) for case in self.job.cases]
        self.journal = Journal(digest([str(self.job.file.resolve()), self.job.team, model_choice()]), resume)
        saved = self.journal.saved
        self.results = {position: saved[key] for position, key in enumerate(self.keys) if key in saved}
        self.resumed = len(self.results)
        self.said = time.monotonic()
        if self.resumed:
            self.job.say(
                msg(
                    "Resuming: {saved} of {total} results are saved. --fresh starts again.",
                    saved=self.resumed,
                    total=len(self.keys),
                )
            )
        elif saved:
            self.job.say(
                msg("Starting again: the cases, files, team or code have changed since the last run.")
            )

    def result(self, position: int) -> Result:
        if position not in self.results:
            result = self.results[position] = self._scored(self.job.cases[position])
            if result.outcome != "no answer":  # a resumed run tries those again
                self.journal.add(self.keys[position], result)
            if "model_calls" in result.details or time.monotonic() - self.said > QUIET_SECONDS:
                self.job.say(f"[{len(self.results)}/{len(self.keys)}] {result.id}: " + worded(result.outcome))
                self.said = time.monotonic()
        return self.results[position]

    def _scored(self, case: Case) -> Result:
        try:
            return self.scorer.score(case)
        except Exception as error:  # whatever one case raises is its result, and the others still run
            said = str(error) if isinstance(error, DeskmateError) else repr(error)
            return Result(case["id"], "no answer", said)
