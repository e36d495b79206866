"""The period and the time unit that a question asks for."""

import re

from agent.tools import cues
from agent.tools.base import Arguments
from agent.tools.desk import Desk
from agent.tools.period_words import all_but, is_range, periods_in, steps_back
from agent.tools.periods import Coverage, Grain, resolve
from agent.tools.pivot.form import MAX_COLUMNS
from agent.tools.pivot.timeline import Timeline


def periods_asked(wordings: list[str], coverage: Coverage) -> list[str]:
    """The period of the latest wording that names any; where it names several, all together come first."""
    periods = ["all"]
    for wording in reversed(wordings):
        if name := steps_back(wording, periods[0], coverage):
            periods = [name]
        elif rest := all_but(wording, coverage):
            periods = [",".join(rest)]
        elif names := periods_in(wording, coverage):
            names = (
                names
                if cues.compares(wording) or cues.PART_OF_WHOLE.search(wording)
                else _innermost(names, coverage)
            )
            joint = ".." if is_range(wording) else ","
            periods = [joint.join(names), *names] if len(names) > 1 else names
    return periods


def _innermost(names: list[str], coverage: Coverage) -> list[str]:
    """In "March in 2025", the year only places the month."""
    spans = {name: resolve(name, coverage) for name in names}
    return [
        name
        for name, own in spans.items()
        if not any(
            own != other and own.first <= other.first <= other.last <= own.last for other in spans.values()
        )
    ]


def is_asked_for(period: str, coverage: Coverage, desk: Desk) -> bool:
    """Whether the period comes from the question, so that a rewritten call would keep it."""
    return period in periods_asked(desk.wordings, coverage)


def split_in_time(form: Arguments, timeline: Timeline, wordings: list[str]) -> None:
    period = resolve(form["period"], timeline.coverage)
    every = _every(wordings, form["period"], timeline.coverage)
    if not every:
        return
    if timeline.cuts_a_row(period.split(every)[0]):
        every = timeline.grain
    if timeline.labels and form.get("group") in [column.name for column in timeline.columns]:
        if len(period.split(every)) > MAX_COLUMNS or cues.ranking("\n".join(wordings)):
            return
        del form["group"]
    form.setdefault("every", every)


def _every(wordings: list[str], name: str, coverage: Coverage) -> Grain | None:
    if asked := next(filter(None, map(cues.grain, wordings)), None):
        return asked
    ends, said = [resolve(part, coverage) for part in re.split(r",|\.\.", name)], "\n".join(wordings)
    in_parts = "," in name or cues.compares(said)
    if in_parts and len(ends) > 1 and ends[0].grain and ends[0].grain == ends[-1].grain != "day":
        return ends[0].grain
    if not (cues.CHANGE.search(said) or cues.WHY.search(said)):
        return None
    period = resolve(name, coverage)
    if len(period.split("month")) > 24:
        return "year"
    if period.grain == "month" or (period.last - period.first).days > 45:
        return "month"
    return "week" if (period.last - period.first).days > 14 else "day"
