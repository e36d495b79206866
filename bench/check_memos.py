"""Scores `deskmate check` on memos: how much of a true one it confirms, and how many planted errors it finds.

    python bench/check_memos.py FOLDER... [--model] [--show]

Each FOLDER has `files/`, one memo as `true.md` and as `flawed.md`, and `errors.json`: a list of {text, sentence, kind}.
An error counts as found when the figure at its place is called wrong. An error in a word, such as a direction, a
name or a period, has no figure of its own, so any figure of its sentence counts that is not also wrong in the true memo.
"""

import argparse
import asyncio
import json
import re
import time
from collections import Counter
from pathlib import Path

from agent.checking import check_draft, check_with_model
from agent.evidence.ledger import OUTCOMES
from agent.lang.period_words import without_periods
from agent.models import Meter, Model


def checked(draft: Path, use_model: bool, meter: Meter):
    sources = [draft.parent / "files"]
    return (
        asyncio.run(check_with_model(draft, sources, Model(meter)))
        if use_model
        else check_draft(draft, sources)
    )


def outcome_of(error: dict, flawed, true) -> tuple[str, list]:
    opening = flawed.text.find(error["sentence"].strip())
    if opening < 0:
        raise SystemExit(f"The flawed memo has no sentence {error['sentence']!r}.")
    inside = [f for f in flawed.figures if opening <= f["start"] < opening + len(error["sentence"])]
    places = [
        opening + found.start() for found in re.finditer(re.escape(error["text"]), error["sentence"].strip())
    ]
    own = [f for f in inside if any(f["start"] < at + len(error["text"]) and at < f["end"] for at in places)]
    if not own and not re.search(r"\d", without_periods(error["text"])):
        already = {f["text"] for f in true.figures if OUTCOMES[f["verdict"]] == "wrong"}
        own = [f for f in inside if f["text"] not in already]
    outcomes = {OUTCOMES[figure["verdict"]] for figure in own}
    return "wrong" if "wrong" in outcomes else "confirmed" if outcomes == {"confirmed"} else "other", own


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / max(whole, 1):.0f}%)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", action="store_true", help="as `deskmate check --model`")
    parser.add_argument("--show", action="store_true", help="print each miss")
    options = parser.parse_args()
    figures, errors = Counter(), Counter()
    for folder in options.folders:
        meter, started = Meter(), time.perf_counter()
        true = checked(folder / "true.md", options.model, meter)
        seconds, calls = time.perf_counter() - started, meter.model_calls
        flawed = checked(folder / "flawed.md", options.model, meter)
        own = Counter(OUTCOMES[figure["verdict"]] for figure in true.figures)
        planted = json.loads((folder / "errors.json").read_text("utf-8"))
        found = [(error, *outcome_of(error, flawed, true)) for error in planted]
        figures += own
        errors.update(outcome for _, outcome, _ in found)
        caught = sum(outcome == "wrong" for _, outcome, _ in found)
        print(
            f"{folder.name}: {dict(own)}; {caught} of {len(found)} errors; {seconds:.1f} s, {calls} model calls, {len(true.doubts)} doubts"
        )
        for figure in true.figures if options.show else []:
            if OUTCOMES[figure["verdict"]] != "confirmed":
                print(
                    f"  {figure['verdict'].upper()} «{figure['text']}» {figure['sentence']}\n      {figure['detail'][:200]}"
                )
        for error, outcome, near in found if options.show else []:
            if outcome != "wrong":
                print(
                    f"  ERROR {outcome} «{error['text']}» {error['sentence']}\n      {[f['detail'][:160] for f in near]}"
                )
    total = sum(figures.values()) - figures["exempt"]
    print(
        f"True figures: confirmed {share(figures['confirmed'], total)}, called wrong {share(figures['wrong'], total)}"
    )
    print(
        f"Errors: called wrong {share(errors['wrong'], errors.total())}, confirmed {share(errors['confirmed'], errors.total())}"
    )


if __name__ == "__main__":
    main()
