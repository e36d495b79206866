"""What a scorer is, and what it returns."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal, NamedTuple

from agent.evals.cases import Case, Job
from agent.evals.intervals import interval

Outcome = Literal["right", "wrong", "wrong with no flag", "wrong, flagged", "abstained", "no answer"]


@dataclass(frozen=True)
class Result:
    id: str
    outcome: Outcome
    note: str = ""  # what went wrong
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def right(self) -> bool:
        return self.outcome == "right"

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "right": self.right,
            "outcome": self.outcome,
            "note": self.note,
            **self.details,
        }


class Mark(NamedTuple):
    """One case's part in a measure: a hit or a miss in a share, or an amount in a mean."""

    measure: str
    value: bool | float
    method: str = "deskmate"


class Share(NamedTuple):
    hits: int
    total: int

    def __float__(self) -> float:
        return self.hits / self.total

    def __str__(self) -> str:
        low, high = interval(*self)
        return f"{self.hits}/{self.total} {float(self):6.1%} ({100 * low:.0f}–{100 * high:.0f})"


Table = dict[str, dict[str, Share | float]]  # by measure, then by method


def tabulated(marks: Iterable[Mark]) -> Table:
    values: dict[tuple[str, str], list[float]] = defaultdict(list)
    for mark in marks:
        values[mark.measure, mark.method].append(mark.value)
    table: Table = defaultdict(dict)
    for (measure, method), own in values.items():
        table[measure][method] = Share(own.count(True), len(own)) if isinstance(own[0], bool) else fmean(own)
    # Breakdowns, named "group: measure", follow the measures of the whole set.
    return dict(sorted(table.items(), key=lambda row: row[0] if ":" in row[0] else ""))


@dataclass(frozen=True)
class Score:
    kind: str
    results: list[Result]
    table: Table
    resumed: int  # results that an earlier run had saved

    @property
    def score(self) -> float:
        """The part of the cases that came out right; `--min` applies to this."""
        return fmean(result.right for result in self.results)

    @property
    def measures(self) -> dict[str, dict[str, float]]:
        return {name: {method: float(v) for method, v in row.items()} for name, row in self.table.items()}

    def as_json(self) -> dict[str, Any]:
        intervals = {
            name: {method: interval(*value) for method, value in row.items() if isinstance(value, Share)}
            for name, row in self.table.items()
        }
        return {
            "score": self.score,
            "cases": len(self.results),
            "kind": self.kind,
            "resumed": self.resumed,
            "results": [result.as_json() for result in self.results],
            "measures": self.measures,
            "intervals": {name: row for name, row in intervals.items() if row},
        }


class Scorer(ABC):
    """Scores one kind of case."""

    def __init__(self, job: Job, resources: ExitStack) -> None:
        self.job = job
        self.resources = resources  # closed when the run ends

    @abstractmethod
    def depends_on(self, case: Case) -> object:
        """All that the result rests on besides the case and the code, as JSON.

        It is asked of every case before any is scored, and raises InputError for one that cannot be.
        """

    @abstractmethod
    def score(self, case: Case) -> Result: ...

    def marks(self, case: Case, result: Result) -> Iterator[Mark]:
        yield Mark("right", result.right)
