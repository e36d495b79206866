"""What the form offers for a question. A model chooses only where there is a real choice."""

from agent.files.shapes import Column, Table
from agent.tools import columns, cues, values
from agent.tools.base import OTHER, Schema
from agent.tools.desk import Desk
from agent.tools.pivot.dates import periods_asked
from agent.tools.pivot.filters import filters_offered
from agent.tools.pivot.form import NONE, ROWS
from agent.tools.pivot.timeline import timeline_of


def offer(desk: Desk) -> Schema | None:
    tables = desk.catalogue.tables
    if desk.small_model:
        said = desk.said
        tables = [table for table in tables if cues.mentions(said, table.name)] or tables
        tables = [table for table in tables if columns.measures_meant(said, table)] or tables
    forms = [_form(table, desk) for table in tables]
    return {"anyOf": forms} if len(forms) > 1 else forms[0] if forms else None


def _form(table: Table, desk: Desk) -> Schema:
    said, numbers = desk.said, cues.measures(table)
    labels = [c for c in table.columns if c not in numbers and c not in cues.date_columns(table)]
    counted = [c for c in labels if cues.DISTINCT.search(said) and cues.mentions(said, c.name)]
    groups = labels + columns.numbers_grouped(said, table)
    timeline = timeline_of(table, desk)
    if timeline and not (cues.grain(said) or cues.STANDING.search(said)):
        groups = [c for c in groups if c not in timeline.columns or cues.grouped_by(said, c.name)]
    if desk.small_model:
        measures, groupings = _few_measures(table, counted, desk), _few_groups(table, groups, said)
    else:
        measures, groupings = [*(c.name for c in numbers + counted), ROWS], [*(c.name for c in groups), NONE]
    fields: dict[str, Schema] = {
        "table": {"const": table.name},
        "measure": {"enum": measures, "title": "Which column holds the amount that the question asks for?"},
        "group": {"enum": groupings, "title": "Which column's values does the question compare or list?"},
    }
    dates = cues.date_columns(table)
    if len(dates) > 1:
        fields["date"] = {"enum": [column.name for column in dates]}
    required = list(fields)
    periods = periods_asked(desk.wordings, timeline.coverage) if timeline else []
    if len(periods) > 1 and not desk.small_model and ".." not in periods[0] and not cues.compares(said):
        fields["period"] = {"enum": periods}
    if filters := filters_offered(table, desk):
        hint = 'like ["column = value"]'
        fields["filter"] = {"type": "array", "items": {"enum": filters}, "maxItems": 4, "description": hint}
    return {"type": "object", "properties": fields, "required": required, "additionalProperties": False}


def _few_measures(table: Table, counted: list[Column], desk: Desk) -> list[str]:
    said = desk.said
    if columns.counts_rows(said, table) and not cues.aggregate(said):
        return [ROWS]
    meant = next(filter(None, (columns.measures_meant(wording, table) for wording in desk.wordings)), [])
    if names := [column.name for column in meant if column not in columns.numbers_grouped(said, table)]:
        return names
    names = [column.name for column in columns.measures_of_its_kind(said, table) + counted]
    return (
        names
        + [ROWS] * columns.may_count_rows(said, table)
        + [OTHER] * columns.may_ask_for_another(said, table)
    )


def _few_groups(table: Table, groups: list[Column], said: str) -> list[str]:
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
