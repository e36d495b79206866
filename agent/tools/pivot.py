"""`pivot`: one typed query, as evidence."""

import asyncio
from contextlib import suppress

from pydantic import ValidationError

from agent.checking import left_out
from agent.definitions.entries import Origin, Rule
from agent.definitions.mentions import Mentions
from agent.definitions.sources import Column
from agent.definitions.wording import with_origin
from agent.errors import InputError
from agent.evidence.ledger import Evidence, Meaning
from agent.lang.messages import in_language, tr
from agent.lang.periods import around
from agent.models.profile import profile
from agent.query import form
from agent.query.answer import worded
from agent.query.bind import Bound, bind
from agent.query.compile import compiled
from agent.query.describe import description
from agent.query.refusals import Unanswerable
from agent.query.result import Result, run
from agent.query.shapes import Query
from agent.tools.base import ONE_QUERY, Arguments, NeedsInput, Schema, Tool, ToolError, rows_as_text
from agent.tools.desk import Desk


def query_of(arguments: Arguments) -> Query:
    try:
        return Query.model_validate(arguments)
    except ValidationError as error:
        raise ToolError.invalid("pivot", error, Query) from None


def bound_of(arguments: Arguments, desk: Desk) -> Bound:
    """Raises InputError for whatever would keep it from running."""
    try:
        query = query_of(arguments)
        compiled(bind(query, desk.definitions, desk.now.date(), desk.language))
        return bind(query, desk.definitions, desk.now.date(), desk.language)
    except Unanswerable as refusal:
        raise NeedsInput(in_language(refusal, desk.language)) from None


def assumed_rules(arguments: Arguments, desk: Desk) -> list[Rule]:
    """Those that a query would apply, and that neither a document nor the person has given."""
    with suppress(InputError):
        compiled(bound := bound_of(arguments, desk))
        return [
            rule
            for rule in desk.definitions.entries.rules
            if rule.origin.by == "assumed" and rule in bound.applied
        ]
    return []


def measured(arguments: Arguments, desk: Desk) -> list[Evidence]:
    bound = bound_of(arguments, desk)
    if len(bound.figures) > 1 and bound.query.compare and not (bound.query.rank or bound.having):
        # A result compares one measure, so each has its own.
        return [
            item for name in bound.query.measure for item in measured(arguments | {"measure": name}, desk)
        ]
    result, language = run(bound, desk.folder), desk.language
    answer, about = worded(result), description(bound)
    table = "" if answer.is_whole else "\n" + rows_as_text([*result.keys, *result.columns], result.rows)
    kept = [v for t in bound.tests if isinstance(t.subject, Column) and t.sign == "=" for v in t.values]
    sources = [
        bound.source,
        *sorted({bound.known.source(c.table) for c in bound.columns_used}, key=lambda s: s.name),
    ]
    stored = {table.name: table for table in desk.folder.tables()}
    tables = [stored[name] for name in dict.fromkeys(name for source in sources for name in source.tables)]
    evidence: Evidence = {
        "id": "",
        "tool": "pivot",
        "source": ", ".join(dict.fromkeys(table.source for table in tables)),
        "locator": bound.source.locator or bound.source.name,
        "text": answer.text.replace("\\", "") + table,
        "columns": [*result.keys, *result.columns],
        "rows": result.rows,
        "meanings": [*(Meaning(labels=[key]) for key in result.keys), *result.columns.values()],
        "total_rows": [position for position, line in enumerate(result.lines) if line.is_total],
        "scope": [bound.source.name, *kept],
        "sql": result.sql,
        "query": bound.query.arguments(),
        "description": about,
        "wording": {"text": answer.text, "cells": answer.cells},
        "rules": list(dict.fromkeys(with_origin(entry, language) for entry in bound.applied)),
    }
    if covered := bound.timing.covered:
        dates = bound.timing.calendar.dates
        is_open = bound.timing.calendar.ends_early(
            around(dates.last, "month")
        ) or bound.timing.calendar.ends_early(covered)
        first = min(covered.first, bound.timing.base.first) if bound.timing.base else covered.first
        evidence["period"] = [
            first.isoformat(),
            (min(covered.last, dates.last) if is_open else covered.last).isoformat(),
        ]
    if others := left_out(tables, kept):
        evidence["left_out"] = others
    if len(result.groups) < result.count and not bound.query.rank:
        evidence["row_count"] = result.count + len(evidence["total_rows"])
    used = [column.name for column in bound.columns_used]
    # The long form of a sheet with months across it draws on all of the sheet's columns.
    used += [
        c.name for source in sources if source.select for name in source.tables for c in stored[name].columns
    ]
    caveats = [caveat[language] for table in tables for caveat in table.bearing_on(used)]
    if _is_off_the_scale(result):
        caveats.append(
            tr(language, "This is so far from the budget that the two may not be of the same thing.")
        )
    if notice := " ".join(
        [*bound.timing.notes, *_apart(result), *_unusable(desk), *_unapplied(bound, desk), *caveats]
    ):
        evidence["notice"] = notice
    if _unread(bound, desk) or _is_off_the_scale(result):
        evidence["in_doubt"] = True
    return [evidence]


def _is_off_the_scale(result: Result) -> bool:
    """Twenty times its budget is another thing than was planned, or in another unit."""
    attained = [result.get(line, "attained") for line in result.lines] if result.bound.budget else []
    return bool(attained) and all(each and not 5 < each < 2000 for each in attained)


def _apart(result: Result) -> list[str]:
    marker, language = result.bound.apart, result.bound.language
    if not marker or len({line.unit for line in result.lines}) < 2:
        return []
    return [
        tr(
            language,
            "Amounts are kept apart by {plain}, since no file says how to convert them.",
            plain=marker.plain,
        )
    ]


def _unusable(desk: Desk) -> list[str]:
    said = "; ".join(entry.origin.quote or " ".join(entry.subject) for entry in desk.definitions.unusable)
    return [tr(desk.language, "Not applied, since the files no longer fit it: {said}.", said=said)] * bool(
        said
    )


def _unread(bound: Bound, desk: Desk) -> list[Origin]:
    """The documents' sentences that may change a compiled query's figure, and that could not be read."""
    used = {(column.table, column.name) for column in bound.columns_used}
    measures = {name for figure in bound.figures for part in figure.parts for name in part.names}
    tables = bound.known.paths(bound.source)
    bearing = [
        e
        for e in desk.library.unapplied
        if e.table in tables or e.measure in measures or used & set(e.columns) or _uses(desk.question, e.term)
    ]
    return list(dict.fromkeys(each.origin for each in bearing))


def _uses(question: str, term: str) -> bool:
    return bool(term) and Mentions(question).name(term).strength >= 1


def _unapplied(bound: Bound, desk: Desk) -> list[str]:
    return [
        tr(
            desk.language,
            "I may not have applied this rightly: “{quote}” ({source}). If so, correct me.",
            quote=origin.quote,
            source=origin.source,
        )
        if origin.quote
        else tr(
            desk.language,
            "Worked out this way, the total is nowhere near the budget in {source}. Tell me how it is worked out.",
            source=origin.source,
        )
        for origin in _unread(bound, desk)[:2]
    ]


def _offer(desk: Desk) -> Schema | None:
    if not desk.catalogue.table_count or not desk.definitions.entries.measures:
        return None
    return ONE_QUERY if profile().trust else form.schema(has_last=bool(desk.last_query))


def _guide(desk: Desk) -> str:
    return form.LINE_GUIDE + form.LINE_FOLLOWS * bool(desk.last_query) if profile().trust else form.GUIDE


def _as_fields(arguments: Arguments, desk: Desk) -> Arguments:
    return form.fields_in(line) if isinstance(line := arguments.get("query"), str) else arguments


pivot = Tool(
    name="pivot",
    description=form.GUIDE,
    run=lambda arguments, desk: asyncio.to_thread(measured, arguments, desk),
    schema=_offer,
    describe=lambda arguments, desk: description(bound_of(arguments, desk)),
    complete=_as_fields,
    about=_guide,
)
