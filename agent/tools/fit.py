"""How clearly a question's words point at each of the file tools.

Left to choose, a small planner queries a table whatever it is asked. It is offered only the best fits.
"""

import re

from agent.files.shapes import Passage, Table
from agent.files.words import query_terms, terms
from agent.language import pattern
from agent.tools import absent, columns, cues, values
from agent.tools.base import Fit
from agent.tools.desk import Desk
from agent.tools.period_words import without_periods
from agent.tools.workings import period_columns

_ABOUT_TEXT = pattern(
    r"\b(polic(y|ies)|says?|said|according to|rules?|documents?|handbook|contract|minutes|mention\w*|defin\w+)\b"
    r"|\b(allowed|entitled|eligible|permitted|how (much|many \w+) (can|may) (i|we))\b"
    r"|政策|规定|手册|文档|合同|提到|怎么说|定义|允许|上限|能不能报"
)
_BEYOND_THE_FORM = pattern(
    r"\b(ratio|median|correlat\w+|deviation|list (all|the|every)|(more|less|fewer|greater) than \d|(over|under|above|below) \d"
    r"|at (least|most) \d)|比值|中位数|相关|列出|(超过|低于|大于|小于) ?\d"
)
_RATE = pattern(r"\b(per|rate|percent(age)?|share|proportion|minus)\b|率|占|减去")
_AMOUNT = pattern(r"\bhow (much|many)\b|多少")
SMALL_TABLE_ROWS = 30


def pivot_fit(desk: Desk) -> Fit:
    if _is_about_text(desk):
        return Fit.NONE
    return max((_table_fit(table, desk) for table in desk.catalogue.tables), default=Fit.NONE)


def _is_about_text(desk: Desk) -> bool:
    """ "Minutes" or "contract" may be a column."""
    headings = " ".join(name for table in desk.catalogue.tables for name in cues.headings(table))
    cued = (cue[0] for cue in _ABOUT_TEXT.finditer(desk.said))
    return bool(desk.catalogue.document_count) and any(not cues.mentions(headings, word) for word in cued)


def _table_fit(table: Table, desk: Desk) -> Fit:
    said = desk.said
    is_small, measures = table.rows <= SMALL_TABLE_ROWS, columns.measures_meant(said, table)
    is_statement = is_small and period_columns([column.name for column in cues.measures(table)])
    lacking = absent.measure(said, table)
    if (
        is_statement
        or cues.BY_POSITION.search(without_periods(said))
        or (lacking and prose_about(lacking, desk))
    ):
        return Fit.NONE
    # A small table's rows are searchable, and its figures are often there already.
    if (measures or columns.counts_rows(said, table)) and (not is_small or cues.date_columns(table)):
        return Fit.CLEAR
    named = any(values.named(said, column, table) for column in table.columns)
    by_column = any(cues.grouped_by(said, column.name) for column in table.columns)
    analytic = cues.compares(said) or cues.STANDING.search(said) or cues.aggregate(said) or cues.grain(said)
    counts = columns.asks_for_a_count(said) and named
    if is_small and not cues.date_columns(table):
        return Fit(bool(counts or (analytic and (measures or by_column))))
    dated = without_periods(said) != said and cues.date_columns(table)
    explains = named and cues.WHY.search(said) and cues.date_columns(table)
    amount = _AMOUNT.search(said) and not words_are_in_text(desk)
    return Fit(bool(analytic or dated or explains or amount or by_column or cues.mentions(said, table.name)))


def sql_fit(desk: Desk) -> Fit:
    said = desk.said
    if not pivot_fit(desk):
        return Fit.NONE
    two_measures = any(
        len(cues.measures_in(said, table, loosely=True)) > 1 for table in desk.catalogue.tables
    )
    return Fit.ONLY if _BEYOND_THE_FORM.search(said) or (two_measures and _RATE.search(said)) else Fit.NONE


def search_fit(desk: Desk) -> Fit:
    if _is_about_text(desk):
        return Fit.CLEAR
    return Fit.MAYBE if not pivot_fit(desk) or words_are_in_text(desk) else Fit.NONE


def is_plain_lookup(desk: Desk) -> bool:
    """Whether it asks what a text says, in that text's own words, and points at no table."""
    said = desk.said
    if not _is_about_text(desk) or any(_table_fit(table, desk) for table in desk.catalogue.tables):
        return False
    wanted = set(query_terms(_ABOUT_TEXT.sub(" ", said))[1])
    best = desk.folder.search(said, 1)
    found = (
        wanted.intersection(terms(f"{best[0].source} {best[0].text}")) if best and not best[0].grid else ()
    )
    return len(found) > len(wanted) / 2


def words_are_in_text(desk: Desk) -> bool:
    said = without_periods(desk.said)
    # "The South" is in the documents too, but it is no reason to look there.
    for table in desk.catalogue.tables:
        for column in table.columns if table.rows > SMALL_TABLE_ROWS else []:
            for word in (*cues.spaced(column.name).split(), *values.named(said, column, table).values()):
                said = re.sub(re.escape(word), " ", said, flags=re.IGNORECASE)
    return bool(prose_about(said, desk))


def prose_about(query: str, desk: Desk) -> list[Passage]:
    """What a search finds outside the long tables, whose rows are for queries."""
    prose = {document.source for document in desk.folder.documents()}
    long = {table.source for table in desk.folder.tables() if table.rows > SMALL_TABLE_ROWS} - prose
    return [passage for passage in desk.folder.search(query, 100) if passage.source not in long]
