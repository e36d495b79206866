"""Read a cases.jsonl, and tell its kind by the fields that its cases have."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent.errors import InputError
from agent.lang.messages import listing, msg

Case = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    name: str
    scorer: str  # "module.Class" under agent.evals, imported only when it is needed
    given: dict[str, type]
    expected: dict[str, type]

    @property
    def fields(self) -> dict[str, type]:
        return self.given | self.expected


KINDS = [
    Kind("grounding", "grounding.Grounding", {"claim": str}, {"supported": bool}),
    Kind("question", "questions.Questions", {"question": str}, {"answers": list}),
    Kind("question", "questions.Questions", {"question": str}, {"unanswerable": bool}),
    Kind("conversation", "questions.Conversations", {"turns": list}, {}),
    Kind("routing", "routing.Routing", {"text": str}, {"intents": list}),
    Kind("office", "office.Office", {"file": str}, {"must_contain": list}),
    Kind(
        "timetable",
        "timetables.Timetables",
        dict.fromkeys(["feed", "origin", "destination", "date"], str),
        {"departures": list, "arrivals": list},
    ),
]
OPTIONAL = {"team": str, "files": str, "sources": list, "rivals": list, "numbers": list, "source": str}
CHOICES = {"scope": ("folder", "sources"), "answer_mode": ("all", "any")}
TYPE_NAMES = {
    str: msg("text", context="type"),
    bool: msg("true or false"),
    list: msg('a list of texts, such as ["12%"]'),
}


@dataclass(frozen=True)
class Job:
    cases: list[Case]
    file: Path
    team: str | None  # for the cases that name none
    say: Callable[[str], None] = lambda line: None  # a line of progress

    def folder(self, case: Case) -> Path:
        """The folder that the case's file names are relative to."""
        folder: Path = self.file.parent / case.get("files", "files")
        return folder

    def paths(self, case: Case, names: list[str]) -> list[Path]:
        paths = [(self.folder(case) / str(name)).absolute() for name in names]
        for path in paths:
            if not path.exists():
                raise InputError(
                    msg("Case {id} names {path}, which does not exist.", id=case["id"], path=path)
                )
            if self.file.resolve().is_relative_to(path.resolve()):
                raise InputError(
                    msg(
                        "Case {id} would read its own answers. Move {file} out of {path}.",
                        id=case["id"],
                        file=self.file,
                        path=path,
                    )
                )
        return paths


def read_cases(path: Path) -> list[Case]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(
            msg("{path} cannot be read as UTF-8 text: {error}", path=path, error=error)
        ) from None
    cases = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            case = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(
                msg("{path}, line {number}: not JSON ({words}).", path=path, number=number, words=error.msg)
            ) from None
        if not isinstance(case, dict):
            raise InputError(msg("{path}, line {number}: a case is a JSON object.", path=path, number=number))
        given = {name: value for name, value in case.items() if value is not None}
        cases.append(given | {"id": str(given.get("id", f"line {number}"))})
    if not cases:
        raise InputError(msg("{path} holds no cases.", path=path))
    return cases


def kind_of(job: Job) -> Kind:
    """The kind of the first case, which every case must fit."""
    kind = next((kind for kind in KINDS if kind.fields.keys() <= job.cases[0].keys()), None)
    if kind is None:
        known = msg("; ").join(
            msg("{kind} cases have {fields}", kind=kind.name, fields=listing(kind.fields)) for kind in KINDS
        )
        raise InputError(msg("{file} is of no kind that can be scored: {known}.", file=job.file, known=known))
    for case in job.cases:
        if fault := _fault(case, kind):
            raise InputError(msg("{file}: case {id} {fault}.", file=job.file, id=case["id"], fault=fault))
    return kind


def _fault(case: Case, kind: Kind) -> str:
    if missing := kind.fields.keys() - case.keys():
        return msg("has no {fields}", fields=listing(sorted(missing)))
    for name, wanted in (OPTIONAL | kind.fields).items():
        if name == "turns":
            if not all(
                isinstance(turn, dict) and isinstance(turn.get("question"), str) for turn in case[name]
            ):
                return msg("needs {name} to be a list of {{question, numbers, words}}", name=name)
        elif name in case and not _fits(case[name], wanted):
            return msg("needs {name} to be {wanted}", name=name, wanted=TYPE_NAMES[wanted])
    for name, choices in CHOICES.items():
        if case.get(name, choices[0]) not in choices:
            return msg("needs {name} to be {wanted}", name=name, wanted=msg(" or ").join(choices))
    return ""


def _fits(value: object, wanted: type) -> bool:
    items = value if isinstance(value, list) else []
    return isinstance(value, wanted) and all(
        isinstance(i, str | int | float) and str(i).strip() for i in items
    )
