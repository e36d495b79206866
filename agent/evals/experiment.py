"""A set of cases as a LangSmith dataset, and a run of it as an experiment."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from langsmith import Client
from langsmith.schemas import Example
from langsmith.utils import LangSmithError, LangSmithNotFoundError, get_env_var

from agent.errors import DeskmateError, InputError
from agent.evals.cases import Job, Kind
from agent.evals.scores import Result
from agent.lang.messages import msg
from agent.settings import settings


def run_experiment(name: str, job: Job, kind: Kind, result_at: Callable[[int], Result]) -> None:
    if not (key := get_env_var("API_KEY")):
        raise InputError(msg("Set LANGSMITH_API_KEY to run an experiment in LangSmith."))
    ((commonest, count),) = Counter(case["id"] for case in job.cases).most_common(1)
    if count > 1:
        raise InputError(
            msg(
                "{count} cases have the id {commonest}. In LangSmith each needs its own.",
                count=count,
                commonest=commonest,
            )
        )
    name = name or f"deskmate {job.file.resolve().parent.name}/{job.file.stem}"
    positions = {case["id"]: position for position, case in enumerate(job.cases)}

    def deskmate(inputs: dict[str, Any]) -> dict[str, Any]:
        return result_at(positions[inputs["id"]]).as_json()

    job.say(msg("Sending the cases and their results to LangSmith, as the dataset “{name}”.", name=name))
    lost: list[Exception] = []
    try:
        client = Client(tracing_error_callback=lost.append)
        with redirect_stdout(sys.stderr):  # the client prints the experiment's link
            rows = client.evaluate(
                deskmate,
                data=_examples(client, name, job, kind),
                evaluators=[outcome],
                experiment_prefix="deskmate",
                metadata={"model": settings().llm_model or "embedded"} if kind.name == "question" else None,
                max_concurrency=0,
            )
            list(rows)  # raises what ended the run early, Ctrl-C included
        client.flush()
    except LangSmithError as error:
        said = " ".join(str(error).replace(key, "[key]").split())[:300]
        raise DeskmateError(
            msg("LangSmith failed: {said} Check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT.", said=said)
        ) from None
    if lost:
        job.say(
            msg(
                "LangSmith did not take every run, so the experiment is incomplete. --resume sends them again."
            )
        )


def outcome(outputs: dict[str, Any]) -> dict[str, Any]:
    right = {"key": "right", "score": outputs["right"], "comment": outputs["note"]}
    return {"results": [right, {"key": "outcome", "value": outputs["outcome"]}]}


def _examples(client: Client, name: str, job: Job, kind: Kind) -> list[Example]:
    """One for each case, matched by its id. The dataset's other examples stay as they are."""
    try:
        dataset = client.read_dataset(dataset_name=name)
    except LangSmithNotFoundError:
        dataset = client.create_dataset(name, description=f"deskmate's {kind.name} cases")

    def listed() -> dict[str, Example]:
        return {str((each.inputs or {}).get("id")): each for each in client.list_examples(dataset.id)}

    known = listed()
    new: list[dict[str, Any]] = []
    changed: list[dict[str, Any]] = []
    for case in job.cases:
        inputs = {field: value for field, value in case.items() if field not in kind.expected}
        outputs = {field: case[field] for field in kind.expected}
        if (example := known.get(case["id"])) is None:
            new.append({"inputs": inputs, "reference_outputs": outputs})
        elif (example.inputs, example.outputs) != (inputs, outputs):
            changed.append({"id": example.id, "inputs": inputs, "outputs": outputs})
    if new:
        client.create_examples(dataset_id=dataset.id, examples=new)
    if changed:
        client.update_examples(dataset_id=dataset.id, updates=changed)
    known = listed() if new or changed else known
    return [known[case["id"]] for case in job.cases]
