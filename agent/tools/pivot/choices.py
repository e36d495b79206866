"""What the form offers for a question, and what code fills in.

A small model picks the table, the measure and the grouping well, and little else. So the period, the
time unit and the filters are read from the question, and a model chooses only where there is a real choice.
"""

import re
from dataclasses import replace

from sqlglot import exp

from agent.files.shapes import Column, Table
from agent.files.sql import quoted
from agent.language import language_of, pick
from agent.tools import absent, columns, cues, values
from agent.tools.base import OTHER, Arguments, NeedsInput, Schema, ToolError
from agent.tools.desk import Desk
from agent.tools.fit import prose_about
from agent.tools.period_words import ANY_YEAR, all_but, is_range, periods_in, steps_back
from agent.tools.periods import Coverage, Grain, resolve
from agent.tools.pivot.form import MAX_COLUMNS, NONE, ROWS, named
from agent.tools.pivot.query import MAX_GROUPS
from agent.tools.pivot.timeline import Timeline, period_of, timeline_of

MAX_VALUES_OFFERED = 40


def offer(desk: Desk) -> Schema | None:
    tables = desk.catalogue.tables
    if desk.small_model:
        said = "\n".join(desk.wordings)
        tables = [table for table in tables if cues.mentions(said, table.name)] or tables
        tables = [table for table in tables if columns.measures_meant(said, table)] or tables
    forms = [_form(table, desk) for table in tables]
    return {"anyOf": forms} if len(forms) > 1 else forms[0] if forms else None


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
        periods = _periods(wordings, timeline.coverage)
        if periods == ["all"]:
            periods = _periods(desk.wordings, timeline.coverage)
        form.setdefault("period", periods[0])
        if form["period"] in periods:
            _split_in_time(form, timeline, wordings)
    else:
        _filter_by_months(form, table, wordings)
    undated = [column for column in table.columns if not timeline or column not in timeline.columns]
    _filter_by_named_values(form, table, wordings, [_with_rare_values(c, table, said, desk) for c in undated])
    _follow_house_rules(form, table, said, desk.catalogue.notes)
    is_long = any(c.name == form.get("group") and c.distinct > MAX_GROUPS for c in table.columns)
    lowest = "bottom 5" if is_long and cues.LOW_END.search(said) else None
    if "group" in form and (rank := cues.ranking(said) or lowest):
        form.setdefault("rank", rank)
    return form


def is_asked_for(period: str, coverage: Coverage, desk: Desk) -> bool:
    """Whether the period comes from the question, so that a rewritten call would keep it."""
    return period in _periods(desk.wordings, coverage)


def _ask_about_what_is_absent(said: str, form: Arguments, table: Table, desk: Desk) -> None:
    """A small model would measure something else, and call it by the name that was asked for."""
    if (word := absent.measure(said, table)) or form.get("measure") == OTHER:
        listed = ", ".join(column.name for column in columns.measures(table)[:12])
        english = f"I cannot find {word or 'that'} in {table.source}. It has: {listed}. Which should I use?"
        raise NeedsInput(
            pick(
                desk.language,
                english,
                f"{table.source} 中没有找到{word or '这项数据'}，只有：{listed}。要用哪一项？",
            )
        )
    if (word := absent.name(said, table)) and not prose_about(word, desk):
        listed = "; ".join(f"{c.name}: {', '.join(c.values[:8])}" for c in table.columns if c.type == "text")
        english = f"I cannot find “{word}” in {table.source} ({listed[:400]}). Which do you mean, or all?"
        chinese = f"{table.source} 中没有找到“{word}”（{listed[:400]}）。你指的是哪一个，还是全部？"
        raise NeedsInput(pick(desk.language, english, chinese))


def _few_measures(table: Table, counted: list[Column], desk: Desk) -> list[str]:
    said = "\n".join(desk.wordings)
    meant = next(filter(None, (columns.measures_meant(wording, table) for wording in desk.wordings)), [])
    if columns.counts_rows(said, table) and not cues.aggregate(said):
        return [ROWS]
    if names := [column.name for column in meant if column not in columns.numbers_grouped(said, table)]:
        return names
    names = [column.name for column in columns.measures_of_its_kind(said, table) + counted]
    return (
        names
        + [ROWS] * columns.may_count_rows(said, table)
        + [OTHER] * columns.may_ask_for_another(said, table)
    )


def _few_groups(table: Table, groups: list[Column], desk: Desk) -> list[str]:
    said = "\n".join(desk.wordings)
    if meant := columns.groups_meant(said, groups, table):
        return [column.name for column in meant]
    with_values = [column.name for column in groups if values.named(said, column, table)]
    if with_values and cues.PART_OF_WHOLE.search(said):
        return with_values
    others = [column.name for column in groups if column.name not in with_values]
    said = values.without(said, table)
    if cues.grain(said):
        return [*others, NONE] if len(cues.GROUPING.findall(said)) > 1 else [NONE]
    if cues.RANKS.search(said) and cues.GROUPING.search(said):
        return others or [NONE]
    is_open = any(cue.search(said) for cue in (cues.GROUPING, cues.RANKS, cues.PART_OF_WHOLE))
    return [*others, NONE] if is_open or (cues.WHY.search(said) and not with_values) else [NONE]


def _form(table: Table, desk: Desk) -> Schema:
    said, numbers = "\n".join(desk.wordings), columns.measures(table)
    labels = [c for c in table.columns if c not in numbers and c not in cues.date_columns(table)]
    counted = [c for c in labels if cues.DISTINCT.search(said) and cues.mentions(said, c.name)]
    groups = labels + columns.numbers_grouped(said, table)
    timeline = timeline_of(table, desk)
    if timeline and not (cues.grain(said) or cues.STANDING.search(said)):
        groups = [c for c in groups if c not in timeline.columns or cues.grouped_by(said, c.name)]
    measures, groupings = [*(c.name for c in numbers + counted), ROWS], [*(c.name for c in groups), NONE]
    if desk.small_model:
        measures, groupings = _few_measures(table, counted, desk), _few_groups(table, groups, desk)
    fields: dict[str, Schema] = {
        "table": {"const": table.name},
        "measure": {"enum": measures, "title": "Which column holds the amount that the question asks for?"},
        "group": {"enum": groupings, "title": "Which column's values does the question compare or list?"},
    }
    dates = cues.date_columns(table)
    if len(dates) > 1:
        fields["date"] = {"enum": [column.name for column in dates]}
    required = list(fields)
    periods = _periods(desk.wordings, timeline.coverage) if timeline else []
    if len(periods) > 1 and not desk.small_model and ".." not in periods[0] and not cues.compares(said):
        fields["period"] = {"enum": periods}
    if filters := _filters(table, desk):
        hint = 'like ["column = value"]'
        fields["filter"] = {"type": "array", "items": {"enum": filters}, "maxItems": 4, "description": hint}
    return {"type": "object", "properties": fields, "required": required, "additionalProperties": False}


def _aggregate(measure: Column, said: str) -> str:
    if not cues.is_number(measure) or cues.is_identifier(measure):
        return "distinct"
    if cues.averages_periods(said) and cues.adds_up(measure):
        return "sum"
    return cues.aggregate(said) or ("sum" if cues.adds_up(measure) else "average")


def _periods(wordings: list[str], coverage: Coverage) -> list[str]:
    """The period of the latest wording that names any; where it names several, all together come first."""
    periods = ["all"]
    for wording in reversed(wordings):
        if name := steps_back(wording, periods[0], coverage):
            periods = [name]
        elif rest := all_but(wording, coverage):
            periods = [",".join(rest)]
        elif names := periods_in(wording, coverage):
            joint = ".." if is_range(wording) else ","
            periods = [joint.join(names), *names] if len(names) > 1 else names
    return periods


def _split_in_time(form: Arguments, timeline: Timeline, wordings: list[str]) -> None:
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


def _filter_by_months(form: Arguments, table: Table, wordings: list[str]) -> None:
    """Where a column names months and no year, "Q2" is April, May and June."""
    name = _periods(wordings, ANY_YEAR)[0]
    said = "\n".join(wordings)
    if not name[0].isdigit() or cues.EXCLUSION.search(said):
        return
    if "," in name:
        return  # "March and June" are two values
    asked = resolve(name, ANY_YEAR)
    if asked.grain == "year" or asked.first.year != asked.last.year or asked.first.day != 1:
        return
    for column in table.columns:
        parts = {value: part for value in column.values[:13] if (part := period_of(value))}
        inside = [
            v
            for v, p in parts.items()
            if asked.first.month <= p.first.month <= p.last.month <= asked.last.month
        ]
        if len(parts) == column.distinct and len(inside) > len(values.in_full(wordings[0], column, table)):
            _add_filters(form, column, dict.fromkeys(inside, "="))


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


def _filters(table: Table, desk: Desk) -> list[str]:
    """Filters that take judgement: house rules, and values that the question translates."""
    said, notes = "\n".join(desk.wordings), desk.catalogue.notes
    signs = ["=", "!="] if cues.EXCLUSION.search(f"{said} {notes}") else ["="]
    offered = []
    for column in table.columns:
        foreign = column.distinct <= 12 and language_of(" ".join(column.values)) != desk.language
        for value in column.values:
            if foreign or (notes and cues.mentions(notes, value)):
                offered += [f"{column.name} {sign} {value}" for sign in signs]
    return offered[:MAX_VALUES_OFFERED]


def _add_filters(form: Arguments, column: Column, signs: dict[str, str]) -> None:
    """Unless the model has filtered on this column itself."""
    given = form.get("filter", [])
    filters = [given] if isinstance(given, str) else list(given)
    if signs and not any(str(text).startswith(f"{column.name} ") for text in filters):
        form["filter"] = filters + [f"{column.name} {sign} {value}" for value, sign in signs.items()]


def _with_rare_values(column: Column, table: Table, said: str, desk: Desk) -> Column:
    """The catalogue lists only a column's commonest values, and the question may name another."""
    if column.type != "text" or len(column.values) >= column.distinct:
        return column
    name, text = quoted(column.name), exp.Literal.string(said[:2000].replace("\0", "")).sql("duckdb")
    query = f"SELECT DISTINCT {name} FROM {quoted(table.name)} WHERE contains(lower({text}), lower({name}))"
    found = [str(row[0]) for row in desk.folder.sql(query, limit=200).rows]
    # Among thousands of values, some are everyday words. One word counts only as a name, spelt as it is.
    rare = [v for v in found if not (v.isascii() and v.isalpha()) or (v in said and not v.islower())]
    return replace(column, values=list(dict.fromkeys([*column.values, *rare])))


def _filter_by_named_values(
    form: Arguments, table: Table, wordings: list[str], candidates: list[Column]
) -> None:
    taken: set[str] = set()
    # The grouping column has first claim on a value that two columns hold.
    for column in sorted(candidates, key=lambda column: column.name != form.get("group")):
        for wording in wordings:
            found = {
                v: s for v, s in values.named(wording, column, table).items() if s.casefold() not in taken
            }
            taken.update(spelling.casefold() for spelling in found.values())
            signs = {value: "!=" if values.is_excluded(wording, s) else "=" for value, s in found.items()}
            if answer := values.answer_meant(wording, column):
                signs = {answer: "="}
            if signs:
                _filter_or_group(form, column, signs, wording)
                break


def _filter_or_group(form: Arguments, column: Column, signs: dict[str, str], wording: str) -> None:
    """A share needs the other groups too, and several values are shown apart."""
    chosen = "!=" not in signs.values()
    against_rest = cues.PART_OF_WHOLE.search(wording) or (len(signs) == 1 and cues.THE_REST.search(wording))
    if chosen and against_rest and form.get("group", column.name) == column.name:
        form["group"] = column.name
        return
    _add_filters(form, column, signs)
    if chosen and len(signs) > 1:
        form.setdefault("group", column.name)


def _follow_house_rules(form: Arguments, table: Table, said: str, notes: str) -> None:
    """Apply a rule such as "sales exclude closed orders" to whatever measures sales."""
    for rule in cues.sentences(notes):
        subject = cues.EXCLUSION.split(rule)[0]
        names = (table.name, str(form.get("measure", table.name)))
        if any(cues.mentions(subject, name) for name in names) or cues.share_a_term(subject, said):
            for column in table.columns:
                barred = [v for v in values.in_full(rule, column, table) if values.is_excluded(rule, v)]
                _add_filters(form, column, {v: "!=" for v in barred if not cues.mentions(said, v)})
