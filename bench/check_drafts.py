"""Scores the check on statements that keep a passage's figure, and either reword or change what it is about.

    python bench/check_drafts.py tune report

In check_drafts/NAME.txt a line is a passage (>), or a true (+) or wrong (-) statement about the last passage,
which may follow a question and "=>". The lines are model-written and model-labelled.
"""

import sys
from pathlib import Path

from agent.evidence import check


def score(name: str) -> None:
    results: dict[str, list[bool]] = {"+": [], "-": []}
    evidence = []
    for line in (Path(__file__).with_suffix("") / f"{name}.txt").read_text("utf-8").splitlines():
        mark, text = line[0], line[2:]
        if mark == ">":
            evidence = [{"id": "e1", "tool": "search", "source": "notes.md", "locator": "", "text": text}]
            continue
        question, _, statement = text.rpartition(" => ")
        right = bool(check(statement, evidence, question).failures) == (mark == "-")
        results[mark].append(right)
        if not right:
            print(line, file=sys.stderr)
    true, wrong = results.values()
    print(f"{name}: {sum(true)} of {len(true)} true passed, {sum(wrong)} of {len(wrong)} wrong caught")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        score(name)
