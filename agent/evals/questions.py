"""Ask a team each question, and look for the expected answers in what it wrote."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from contextvars import copy_context
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from langgraph.checkpoint.memory import InMemorySaver

from agent.engine.context.history import record_of
from agent.engine.graph import compile_team
from agent.engine.words import abstains
from agent.errors import InputError
from agent.evals.cases import Case, Job
from agent.evals.matching import holds, names_first, states
from agent.evals.scores import Mark, Outcome, Result, Scorer
from agent.evals.stamps import files_stamp, model_choice, services_stamp
from agent.evals.teams import Teams
from agent.evidence import strip_citations
from agent.lang.messages import msg
from agent.lang.period_words import without_periods
from agent.models.weights import find_weights
from agent.settings import settings
from agent.store.threads import Thread, delete_thread, save_thread, title_from
from agent.teams.team import Team

Record = dict[str, Any]  # what an answer keeps: at least its status, body, figures and usage
OUTCOMES: tuple[Outcome, ...] = ("right", "wrong with no flag", "wrong, flagged", "abstained", "no answer")
COSTS = ("model_calls", "prompt_tokens", "completion_tokens", "seconds")


async def ask(team: Team, question: str, paths: Sequence[Path]) -> Record:
    return (await converse(team, [question], paths))[0]


async def converse(team: Team, questions: Sequence[str], paths: Sequence[Path]) -> list[Record]:
    """Turns on a thread of their own, with no pauses. With no paths, the team reads its own files."""
    graph = compile_team(team, InMemorySaver())
    thread = Thread(
        str(uuid4()), team.spec.name, [path.absolute() for path in paths], title_from(questions[0])
    )
    save_thread(thread)
    records = []
    try:
        for question in questions:
            start = {"messages": [("user", question)]}
            state = await graph.ainvoke(
                start, {"configurable": {"thread_id": thread.id}}, context={"pauses": []}
            )
            # A call with side effects is never approved here, so such a run ends waiting.
            waiting = {"status": "waiting", "body": "", "figures": [], "usage": state["usage"]}
            records.append(record_of(state["messages"][-1]) or waiting)
    finally:
        delete_thread(thread)
    return records


def expected_of(case: Case) -> list[str]:
    words = [word if isinstance(word, str) else " / ".join(word) for word in case.get("words", [])]
    return [*map(str, [*case.get("answers", []), *case.get("numbers", [])]), *words]


def _is_right(case: Case, text: str) -> bool:
    if "answers" not in case:
        alternatives = [[word] if isinstance(word, str) else word for word in case.get("words", [])]
        has_words = all(any(holds(text, word) for word in each) for each in alternatives)
        return has_words and all(states(text, float(number)) for number in case.get("numbers", []))
    expected, enough = expected_of(case), any if case.get("answer_mode") == "any" else all
    return names_first(text, expected, case.get("rivals", [])) and enough(
        holds(text, each) for each in expected
    )


def judge(case: Case, record: Record) -> Result:
    """A case with no answers is unanswerable, and abstaining is right."""
    text, expected = strip_citations(record["body"]), expected_of(case)
    answered = record["status"] not in ("failed", "waiting")
    abstained = answered and _abstains(record)
    outcome: Outcome
    if not answered:
        outcome = "no answer"
    elif _is_right(case, text) if expected else abstained:
        outcome = "right"
    elif abstained:
        outcome = "abstained"
    else:
        outcome = "wrong with no flag" if record["status"] == "done" else "wrong, flagged"
    details = {
        "question": case.get("question", ""),
        "expected": expected,
        "answer": record["body"],
        "status": record["status"],
        "flagged": record["status"] != "done",
        "abstained": abstained,
        "calls": [task["call"] for task in record.get("plan", []) if task.get("call")],
        **{name: record["usage"].get(name, 0) for name in COSTS},
    }
    wanted = f" {'or' if case.get('answer_mode') == 'any' else 'and'} ".join(expected) or "an abstention"
    note = "" if outcome == "right" else f"expected {wanted}; {record['status']}: {text}"
    return Result(str(case["id"]), outcome, note, details)


def _abstains(record: Record) -> bool:
    declined = abstains(record["body"]) or record["status"] == "needs_input"
    given = [figure for figure in record["figures"] if without_periods(figure["text"]).strip()]
    return declined and not any(figure["verdict"] in ("found", "derived") for figure in given)


class Questions(Scorer):
    def __init__(self, job: Job, resources: ExitStack) -> None:
        super().__init__(job, resources)
        self._teams = Teams(job, default="analyst")
        self._loop = resources.enter_context(asyncio.Runner())
        self._stamp = cache(files_stamp)

    def depends_on(self, case: Case) -> object:
        return [self._teams.stamp(case), self._stamp(tuple(self._paths(case))), self._setup]

    def score(self, case: Case) -> Result:
        team = self._teams.of(case)
        # The caller's context puts the graph's trace under an experiment's run.
        record = self._loop.run(ask(team, case["question"], self._paths(case)), context=copy_context())
        result = judge(case, record)
        return replace(result, details={"team": team.spec.name, **result.details})

    def marks(self, case: Case, result: Result) -> Iterator[Mark]:
        yield from (Mark(outcome, result.outcome == outcome) for outcome in OUTCOMES)
        for name in (name for name in COSTS if name in result.details):
            yield Mark(f"{name.replace('_', ' ')} a case", result.details[name])
        if self._teams.several:
            yield Mark(f"{self._teams.of(case).spec.name}: right", result.right)

    def _paths(self, case: Case) -> list[Path]:
        if case.get("scope") != "sources":
            return self.job.paths(case, ["."] if "files" in case or self.job.folder(case).is_dir() else [])
        if "sources" not in case:
            raise InputError(msg("Case {id} has the scope `sources`, but no sources.", id=case["id"]))
        return self.job.paths(case, case["sources"])

    @cached_property
    def _setup(self) -> object:
        config = settings()
        weights = [find_weights(config.deskmate_local_model, self.job.say)[1]] if config.embedded else []
        return [model_choice(), files_stamp(weights), services_stamp()]


class Conversations(Questions):
    """A case is right when every turn is. The later turns are also counted by themselves."""

    def score(self, case: Case) -> Result:
        asked = converse(
            self._teams.of(case), [turn["question"] for turn in case["turns"]], self._paths(case)
        )
        records = self._loop.run(asked, context=copy_context())
        turns = [
            judge({**turn, "id": case["id"]}, record)
            for turn, record in zip(case["turns"], records, strict=True)
        ]
        told = next((turn for turn in turns if not turn.right), turns[-1])
        return replace(told, details={**told.details, "turns": [turn.as_json() for turn in turns]})

    def marks(self, case: Case, result: Result) -> Iterator[Mark]:
        yield Mark("right", result.right)
        for position, turn in enumerate(result.details.get("turns", [])):
            yield Mark("later turns right" if position else "first turns right", turn["right"])
        for turn in result.details.get("turns", [])[-1:]:
            yield Mark("last turns right", turn["right"])
