"""A manager's questions on the company folders of evals/firms.

python -m bench.firms OUT --side deskmate          # a stopped run goes on
python -m bench.firms OUT --side agent --each 2    # then prints both sides
python -m bench.firms OUT --conversations
"""

import argparse
import asyncio
import subprocess
import sys
from collections import Counter
from pathlib import Path

from agent.evals.cases import read_cases
from agent.evals.questions import converse, judge
from agent.teams.loader import load_team
from bench.single_agent import SingleAgent
from bench.trial import Deskmate, report, run

FIRMS = Path(__file__).parent.parent / "evals" / "firms"
SIDES = {"deskmate": Deskmate, "agent": SingleAgent}


def made(script, out, name="cases"):
    folder = out.absolute() / script.stem
    if not folder.exists():
        folder.mkdir(parents=True)
        subprocess.run([sys.executable, script, folder], check=True, stdout=subprocess.DEVNULL)
    kind = {"kind": script.stem, "paths": [folder / "files"]}
    return [case | kind for case in read_cases(folder / f"{name}.jsonl")]


async def hold(conversations):
    first, later = Counter(), Counter()
    for case in conversations:
        records = await converse(
            load_team("analyst"), [turn["question"] for turn in case["turns"]], case["paths"]
        )
        outcomes = [
            judge(turn | {"id": case["id"]}, record).outcome
            for turn, record in zip(case["turns"], records, strict=True)
        ]
        print(case["id"], outcomes, flush=True)
        first.update(outcomes[:1])
        later.update(outcomes[1:])
    print(f"First turns: {dict(first)}\nLater turns: {dict(later)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path, help="a folder for the files and each side's answers")
    parser.add_argument("--set", default="m", choices=sorted(each.name for each in FIRMS.glob("?")))
    parser.add_argument("--side", choices=SIDES)
    parser.add_argument("--each", type=int, default=16, help="questions from each folder")
    parser.add_argument("--conversations", action="store_true", help="hold the conversations instead")
    options = parser.parse_args()
    scripts = sorted((FIRMS / options.set).glob("*.py"))
    if options.conversations:
        asyncio.run(hold([case for script in scripts for case in made(script, options.out, "conversations")]))
        return
    cases = [case for script in scripts for case in made(script, options.out)[: options.each]]
    if options.side:
        asyncio.run(run(SIDES[options.side](), cases, options.out / f"{options.side}.jsonl"))
    report(cases, sorted(options.out.glob("*.jsonl")))


if __name__ == "__main__":
    main()
