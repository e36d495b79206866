"""`pivot`: a form that code turns into SQL, totals, shares, changes and ranks."""

import asyncio
from collections.abc import Callable
from operator import methodcaller

from agent.checking import left_out
from agent.evidence.ledger import Cell, Evidence, Meaning
from agent.language import pick
from agent.tools import cues, fit
from agent.tools.base import Arguments, NeedsInput, Tool, ToolError, Unavailable
from agent.tools.desk import Desk
from agent.tools.pivot import choices, dates, filling, wording
from agent.tools.pivot.form import Pivot, read_form
from agent.tools.pivot.query import FUNCTIONS, Line, lines_of, mean_of, sql_for, value_name

MAX_ROWS_FETCHED = 200
ResultColumn = tuple[str, Meaning, Callable[[Line], Cell]]


def _measure(arguments: Arguments, desk: Desk) -> list[Evidence]:
    form, language = read_form(arguments, desk), desk.language
    _refuse_dates_outside(form, str(arguments.get("period")), desk)
    sql = sql_for(form)
    result = desk.folder.sql(sql, limit=MAX_ROWS_FETCHED)
    if not result.rows or result.rows[0][-1] is None:
        return []
    group_count = result.row_count - 1 if form.group else 1
    lines = lines_of(form, result.rows, group_count)
    shown = sum(not line.is_total for line in lines)
    notices = [wording.gaps(form, language), wording.undated(form, desk), wording.unnamed(form, desk)]
    notices += result.warnings
    if shown < group_count and not form.ranking:
        cut = f"Only the largest {shown} of {group_count:,} groups are shown; the total covers all."
        notices.append(pick(language, cut, f"共 {group_count:,} 组，仅显示最大的 {shown} 组；合计包含全部。"))
    columns = _columns(form, lines, desk)
    evidence: Evidence = {
        "id": "",
        "tool": "pivot",
        "source": form.table.source,
        "locator": form.table.locator or form.table.name,
        "text": wording.result_text(form, lines, desk, cut=shown < group_count),
        "columns": [name for name, _, _ in columns],
        "rows": [[cell_of(line) for _, _, cell_of in columns] for line in lines],
        "meanings": [meaning for _, meaning, _ in columns],
        "total_rows": [position for position, line in enumerate(lines) if line.is_total],
        "scope": [form.table.name, *(v for c in form.conditions if not c.negated for v in c.values)],
        "sql": sql,
        "description": wording.description(form, language),
    }
    if covered := form.period or (form.coverage and form.coverage.dates):
        evidence["period"] = covered.iso
    if others := left_out([form.table], evidence["scope"][1:]):
        evidence["left_out"] = others
    if shown < group_count:
        evidence["row_count"] = group_count + 1
    if notice := " ".join(filter(None, notices)):
        evidence["notice"] = notice
    return [evidence]


def _refuse_dates_outside(form: Pivot, period: str, desk: Desk) -> None:
    if not (form.period and form.coverage):
        return
    outside = [part for part in form.only or [form.period] if not part.overlaps(form.coverage.dates)]
    if not outside:
        return
    source, language = form.table.source, desk.language
    has, asked = form.coverage.dates.extent(language), outside[0].words(language)
    message = pick(
        language, f"{source} covers {has}, not {asked}.", f"{source} 只有{has}的数据，没有{asked}的。"
    )
    if desk.question and not dates.is_asked_for(period, form.coverage, desk):
        raise Unavailable(message)  # another try would swap the plan's own period for the question's
    if desk.small_model and desk.catalogue.table_count == 1:
        raise NeedsInput(message + pick(language, " Which period should I use?", "要用哪个期间？"))
    raise ToolError(message)


def _columns(form: Pivot, lines: list[Line], desk: Desk) -> list[ResultColumn]:
    base: Meaning = {"labels": [(form.measure or form.table).name], "aggregate": FUNCTIONS[form.aggregate]}
    amount: Meaning = {**base, "unit": wording.unit_of(form)}
    columns: list[ResultColumn] = []
    if form.group:
        labels: Meaning = {"labels": [form.group.name]}
        columns.append((form.group.name, labels, lambda line: wording.label_of(form, line, desk.language)))
    for bucket in form.buckets:
        columns.append((bucket.name, {**amount, "period": bucket.iso}, methodcaller("at", bucket)))
    columns.append((value_name(form), amount, lambda line: line.value))
    if cues.averages_periods(desk.said):
        columns.append(
            (f"average a {form.every}", {**amount, "aggregate": "avg"}, lambda line: mean_of(form, line))
        )
    if len(lines) > 1:
        columns.append(("share %", {**base, "role": "share", "unit": "%"}, lambda line: line.share))
    if form.compared:
        ends: Meaning = {"base_period": form.compared[0].iso, "period": form.compared[1].iso}
        columns.append(("change", {**amount, **ends, "role": "change"}, lambda line: line.change))
        columns.append(
            ("change %", {**base, **ends, "role": "growth", "unit": "%"}, lambda line: line.growth)
        )
    if len(lines) > 1:
        columns.append(("rank", {**base, "role": "rank"}, lambda line: line.rank))
    return [column for column in columns if any(column[2](line) is not None for line in lines)]


pivot = Tool(
    name="pivot",
    description=(
        "Totals, averages, shares, rankings and changes over time. "
        'measure is a number column, or "(rows)" to count rows; group is a column, or "(none)". '
        "Code applies the dates and values that the question names."
    ),
    run=lambda arguments, desk: asyncio.to_thread(_measure, arguments, desk),
    schema=choices.offer,
    describe=lambda arguments, desk: wording.description(read_form(arguments, desk), desk.language),
    complete=filling.complete,
    fit=fit.pivot_fit,
)
