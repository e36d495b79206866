"""Everyday business questions over seeded folders, asked of the configured model or the embedded one.

python -m bench.answers OUT --wordings held_out --seed 1    # a stopped run goes on
"""

import argparse
import asyncio
from pathlib import Path

import yaml

from bench.folders import make_folder
from bench.trial import Deskmate, report, run

WORDINGS = Path(__file__).parent / "wordings"


def generated(wordings, seed, out):
    subjects = yaml.safe_load((WORDINGS / f"{wordings}.yaml").read_text(encoding="utf-8"))
    folders = [out.absolute() / f"{Path(subject['file']).stem}-{seed}" for subject in subjects]
    return [
        case for pair in zip(subjects, folders, strict=True) for case in make_folder(pair[0], seed, pair[1])
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path, help="a folder for the files and the answers")
    parser.add_argument(
        "--wordings", default="tuning", choices=[file.stem for file in WORDINGS.glob("*.yaml")]
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="kinds or ids, with commas")
    options = parser.parse_args()
    cases = generated(options.wordings, options.seed, options.out)
    if options.only:
        cases = [case for case in cases if {case["kind"], case["id"]} & set(options.only.split(","))]
    file = options.out / "deskmate.jsonl"
    asyncio.run(run(Deskmate(), cases, file))
    report(cases, [file])


if __name__ == "__main__":
    main()
