"""Scores the check on a strong model's true answers, against the results of the calls that they cite.

    python bench/check_answers.py CASES.jsonl [--model | --yes] [--swap] [--show]

A case has a `question`, a `draft` whose figures are all true, and its `evidence`, or `files` and a `plan` of tool calls.
"""

import argparse
import asyncio
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from agent.checking import passage_evidence, query_evidence
from agent.checking.doubts import settled
from agent.evidence import check
from agent.evidence.ledger import OUTCOMES
from agent.files import open_folder
from agent.models import Meter, Model
from agent.settings import settings

FIGURE = re.compile(r"(?<![\w.,§])(?!(?:19|20)\d\d\b)(?:\d+(?:,\d{3})+|\d{3,}|\d+\.\d+)(?:\.\d+)?%?")
ROUNDS = 6


def evidence_of(case: dict, home: Path) -> list[dict]:
    folder, items = open_folder([home / case["files"]], settings().home / "cache" / "local"), []
    for task in case["plan"]:
        call = task.get("call", task)
        query = call["args"]["query"]
        if call["tool"] == "sql":
            items.append(query_evidence(folder.sql(query, 5000), query))
        else:
            items += [item for item in map(passage_evidence, folder.search(query)) if item not in items]
    return [{**item, "id": f"e{number}"} for number, item in enumerate(items, 1)]


def swapped(draft: str) -> Iterator[tuple[str, set[int]]]:
    """Drafts in which one figure of each line is another from near it, with where each of those ends."""
    figures, rng = list(FIGURE.finditer(draft)), random.Random(0)
    lines: dict[int, list[int]] = {}
    for n, figure in enumerate(figures):
        lines.setdefault(draft.count("\n", 0, figure.start()), []).append(n)
    for turn in range(ROUNDS):
        text, done, ends = "", 0, set()
        for own in (figures[line[turn]] for line in lines.values() if turn < len(line)):
            at, size = figures.index(own), float(own[0].strip("%").replace(",", ""))
            others = [
                other[0]
                for other in figures[max(0, at - 8) : at + 9]
                if other[0].endswith("%") == own[0].endswith("%")
                and abs(float(other[0].strip("%").replace(",", "")) - size) > size / 50
            ]
            if others:
                text, done = text + draft[done : own.start()] + rng.choice(others), own.end()
                ends.add(len(text))
        yield text + draft[done:], ends


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("--model", action="store_true", help="let the model settle the doubts")
    parser.add_argument(
        "--yes", action="store_true", help="answer yes to every doubt: the most that it can do"
    )
    parser.add_argument("--swap", action="store_true", help="score figures that were swapped for a neighbour")
    parser.add_argument("--show", action="store_true", help="print each miss")
    options = parser.parse_args()
    outcomes, doubts = Counter(), 0
    for case in map(json.loads, options.cases.read_text("utf-8").splitlines()):
        evidence = case.get("evidence") or evidence_of(case, options.cases.parent)
        for draft, ends in swapped(case["draft"]) if options.swap else [(case["draft"], set())]:
            run = partial(check, draft, evidence, case["question"], cite=False)
            checked = run()
            doubts += len(checked.doubts)
            if options.yes and checked.doubts:
                checked = run(answers={doubt.key: True for doubt in checked.doubts})
            elif options.model and checked.doubts:
                checked = run(answers=asyncio.run(settled(checked.doubts, Model(Meter()))))
            for figure in checked.figures:
                if options.swap and not any(figure["start"] < end <= figure["end"] for end in ends):
                    continue
                outcomes[outcome := OUTCOMES[figure["verdict"]]] += 1
                if options.show and (outcome == "confirmed") == options.swap:
                    print(f"{outcome} «{figure['text']}» {figure['sentence']}\n    {figure['detail'][:220]}")
    total = outcomes.total() - outcomes["exempt"]
    told = ", ".join(
        f"{outcomes[name]} {name} ({100 * outcomes[name] / total:.1f}%)"
        for name in ("confirmed", "wrong", "unconfirmed")
    )
    print(f"{total} figures: {told}; {doubts} doubts for a model")


if __name__ == "__main__":
    main()
