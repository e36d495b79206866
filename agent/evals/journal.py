"""A run's results on disk, a line each as they come."""

import json
from contextlib import suppress
from dataclasses import asdict

from agent.evals.scores import Result
from agent.settings import settings

FINISHED = b'\n"finished"'


class Journal:
    def __init__(self, name: str, resume: bool | None) -> None:
        """With `resume` None, it goes on from a run that was cut short, and replaces one that finished."""
        self._path = settings().home / "evals" / f"{name}.jsonl"
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        earlier = self._path.read_bytes() if self._path.exists() else b""
        if resume is False or (resume is None and earlier.endswith(FINISHED)):
            earlier = b""
            self._path.unlink(missing_ok=True)
        self.saved: dict[str, Result] = {}
        for line in earlier.splitlines():
            with suppress(ValueError, TypeError):  # a line that a kill cut short, or the finishing mark
                key, fields = json.loads(line)
                self.saved[key] = Result(**fields)

    def add(self, key: str, result: Result) -> None:
        self._append(b"\n" + json.dumps([key, asdict(result)]).encode())

    def finish(self) -> None:
        self._append(FINISHED)

    def _append(self, line: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(line)
