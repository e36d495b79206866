"""What code fills into a form that a model has begun.

A small model picks the table, the measure and the grouping well, and little else. So the period, the
time unit and the filters are read from the question.
"""

from agent.files.shapes import Column, Table
from agent.language import pick
from agent.tools import absent, cues, values
from agent.tools.base import OTHER, Arguments, NeedsInput, ToolError
from agent.tools.desk import Desk
from agent.tools.fit import prose_about
from agent.tools.pivot.dates import periods_asked, split_in_time
from agent.tools.pivot.filters import (
    filter_by_months,
    filter_by_named_values,
    follow_house_rules,
    with_rare_values,
)
from agent.tools.pivot.form import NONE, named
from agent.tools.pivot.query import MAX_GROUPS
from agent.tools.pivot.timeline import timeline_of


def complete(arguments: Arguments, desk: Desk) -> Arguments:
    try:
        table = named(str(arguments.get("table")), desk.folder.tables(), "table")
    except ToolError:
        return arguments
    form = {key: value for key, value in arguments.items() if value not in (None, "", [], NONE)}
    measure = next((column for column in table.columns if column.name == form.get("measure")), None)
    wordings = [cues.about(wording, (measure or table).name) for wording in desk.wordings]
    said = "\n".join(wordings)
    if desk.small_model and len(desk.question.splitlines()) == 1:
        _ask_about_what_is_absent(desk.question, form, table, desk)
    if measure:
        form.setdefault("aggregate", _aggregate(measure, said))
    date_column = next((c for c in cues.date_columns(table) if c.name == form.get("date")), None)
    if timeline := timeline_of(table, desk, date_column):
        for scope in (wordings, desk.wordings):
            periods = periods_asked([values.without_dated_names(w, table) for w in scope], timeline.coverage)
            if periods != ["all"]:
                break
        form.setdefault("period", periods[0])
        if form["period"] in periods:
            split_in_time(form, timeline, wordings)
    else:
        filter_by_months(form, table, wordings)
    undated = [column for column in table.columns if not timeline or column not in timeline.columns]
    filter_by_named_values(form, table, wordings, [with_rare_values(c, table, said, desk) for c in undated])
    follow_house_rules(form, table, said, desk.catalogue.notes)
    is_long = any(c.name == form.get("group") and c.distinct > MAX_GROUPS for c in table.columns)
    lowest = "bottom 5" if is_long and cues.LOW_END.search(said) else None
    if "group" in form and (rank := cues.ranking(said) or lowest):
        form.setdefault("rank", rank)
    return form


def _ask_about_what_is_absent(said: str, form: Arguments, table: Table, desk: Desk) -> None:
    """A small model would measure something else, and call it by the name that was asked for."""
    word = absent.measure(said, table)
    if (word and not prose_about(word, desk)) or form.get("measure") == OTHER:
        listed = ", ".join(column.name for column in cues.measures(table)[:12])
        english = f"I cannot find {word or 'that'} in {table.source}. It has: {listed}. Which should I use?"
        chinese = f"{table.source} 中没有找到{word or '这项数据'}，只有：{listed}。要用哪一项？"
        raise NeedsInput(pick(desk.language, english, chinese))
    if (word := absent.name(said, table)) and not prose_about(word, desk):
        listed = "; ".join(f"{c.name}: {', '.join(c.values[:8])}" for c in absent.labels_of(table))
        english = f"I cannot find “{word}” in {table.source} ({listed[:400]}). Which do you mean, or all?"
        chinese = f"{table.source} 中没有找到“{word}”（{listed[:400]}）。你指的是哪一个，还是全部？"
        raise NeedsInput(pick(desk.language, english, chinese))


def _aggregate(measure: Column, said: str) -> str:
    if not cues.is_number(measure) or cues.is_identifier(measure):
        return "distinct"
    if cues.averages_periods(said) and cues.adds_up(measure):
        return "sum"
    return cues.aggregate(said) or ("sum" if cues.adds_up(measure) else "average")
