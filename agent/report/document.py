"""What a report holds, whatever its format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any
from zlib import crc32

from babel.dates import format_date
from babel.numbers import get_currency_precision, is_currency

from agent.engine.answer import appendix
from agent.evidence import Checked, summary
from agent.evidence.citations import cited_ids
from agent.evidence.ledger import FAILING, OUTCOMES, Cell, Evidence, Figure, Outcome
from agent.lang.messages import in_language, msg, tr
from agent.lang.stored import place_of
from agent.language import Language, language_of
from agent.report.charts import Chart, charts_of, readable
from agent.report.labels import heading, relabelled, with_heading, without_files
from agent.report.prose import Block, Run, blocks_of
from agent.report.shown import parts_of, shown_only

VERDICTS: dict[str, str] = {
    "found": msg("Found in the source"),
    "derived": msg("Recomputed from the source"),
    "asked": msg("From your question"),
    "proposal": msg("A proposal, not a fact"),
    "unconfirmed": msg("Not confirmed"),
    "misplaced": msg("Does not match the source"),
    "unsupported": msg("Not in the sources"),
}
DOUBT = "#8a6100"  # the colour of what is not confirmed
PRINTED_ROWS = 200
LONGEST_TITLE = 160
# A line break in mid-sentence, from a file that was wrapped at a fixed width.
_WRAPPED = re.compile(r"(?<=[^\n]{60})\n(?=[a-z])")
_AMOUNT = re.compile(r"-?[\d,]+(\.\d+)?")
# What XML cannot hold, and the characters that `prose` keeps for itself.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")


@dataclass(frozen=True)
class Source:
    """One piece of evidence, ready to show."""

    id: str
    title: str
    about: str  # where in the file, or what was measured
    text: str
    columns: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    totals: list[int]
    row_count: int
    first_row: (
        int  # its number in the person's sheet, where the rows are the sheet's own and have no gap; or 0
    )
    query: str
    is_worded: bool  # `about` says all that the query does
    rules: list[str]  # the definitions that its query applied
    used: list[list[int]]  # [row, column] of the cells behind figures that passed


@dataclass(frozen=True)
class Report:
    title: str
    date: str
    language: Language
    alert: str  # why it should not be sent as it is
    text: str  # the answer in Markdown, between its headline and its account
    headline: list[Block]  # the answer's own title, if it has one
    blocks: list[Block]
    figures: list[Figure]
    account: str
    charts: list[Chart]
    evidence: list[Evidence]  # only what the answer shows
    sources: list[Source]

    @property
    def unworded(self) -> list[Source]:
        return [source for source in self.sources if source.query and not source.is_worded]

    def verdict(self, figure: Figure) -> str:
        is_total = any(
            item["id"] == figure["evidence"] and "sql" in item and "aggregate" in meaning
            for item in self.evidence
            for column, meaning in enumerate(item.get("meanings", []))
            if column in [cell[1] for cell in figure.get("cells", [])]
        )
        if figure["verdict"] == "found" and (is_total or "query" in figure):
            return tr(self.language, "Calculated from the source's rows")
        return in_language(VERDICTS[figure["verdict"]], self.language)

    def tone(self, run: Run) -> Outcome | None:
        """Of a figure, or of the note after it."""
        if run.figure is not None:
            return OUTCOMES[self.figures[run.figure]["verdict"]]
        return "wrong" if run.role == "warning" else "unconfirmed" if run.role == "doubt" else None

    def rows_shown(self, source: Source, shown: int) -> str:
        count = source.row_count
        cut = tr(self.language, "{shown} of {count:,} rows shown.", shown=shown, count=count)
        return cut if shown < count else ""


def report_of(outcome: Mapping[str, Any]) -> Report:
    language, figures = outcome.get("language", "en"), _printable(outcome["figures"])
    text, account, _ = parts_of(outcome)
    text, evidence = _printable(text), _printable(shown_only(outcome)["evidence"])
    cited = {*cited_ids(text), *(figure["evidence"] for figure in figures)}
    figures = [with_heading(figure, evidence, language) for figure in figures]
    by_id = {item["id"]: item for item in evidence}
    charts = charts_of([item for item in evidence if item["id"] in cited], figures, language)
    sources, blocks = [source_of(item, figures, language) for item in evidence], blocks_of(text, figures)
    headline = _headline(blocks)
    return Report(
        title=_title(outcome, headline, evidence) or tr(language, "Report"),
        date=format_date(
            date.fromisoformat(outcome.get("date", str(date.today()))), "long", tr(language, "en_GB")
        ),
        language=language,
        alert=" ".join(
            filter(None, [_alert(outcome["status"], figures, language), _outdated(outcome, language)])
        ),
        text=text.lstrip().partition("\n")[2].lstrip("\n") if headline else text,
        headline=headline,
        blocks=blocks[len(headline) :],
        figures=figures,
        account=account and _account(account, figures, language),
        charts=[relabelled(chart, by_id[chart.evidence], language) for chart in charts],
        evidence=evidence,
        sources=sources,
    )


def report_of_draft(checked: Checked) -> Report:
    """Someone's own text, with its figures marked."""
    text, figures, evidence = _printable([checked.text, checked.figures, checked.evidence])
    language, blocks = language_of(text), blocks_of(text, figures)
    sources = [source_of(item, figures, language) for item in evidence]
    return Report("", "", language, "", text, [], blocks, figures, "", [], evidence, sources)


def _headline(blocks: list[Block]) -> list[Block]:
    """A first heading that stands over all the others. One with a warning stays where it is."""
    headings = [block for block in blocks if block.kind == "heading"]
    if not headings or headings[0] is not blocks[0]:
        return []
    first, *others = headings
    is_plain = all(run.role not in ("warning", "doubt") for run in first.runs)
    stands_over = all(other.number > first.number for other in others) if others else first.number == 1
    return [first] if is_plain and stands_over else []


def _title(outcome: Mapping[str, Any], headline: list[Block], evidence: list[Evidence]) -> str:
    """A follow-up such as "And the South?" says little, so what was measured comes before what was asked."""
    queries = [item for item in evidence if "sql" in item]
    worded = [item for item in queries if len(queries) == 1 and item["tool"] != "sql"]
    measured = [readable(without_files(item.get("description", ""), item), item) for item in worded]
    titles = [
        outcome.get("title"),
        "".join(r.text for block in headline for r in block.runs if r.role == "text"),
        *(words for words in measured if len(words) <= LONGEST_TITLE),
    ]
    title = next(filter(None, [*titles, outcome.get("subject"), outcome.get("question")]), "")
    return " ".join(_printable(title).split())


def _account(stored: str, figures: list[Figure], language: Language) -> str:
    """Counted again, so that a stored answer has today's words. What follows its counts is about sentences."""
    counts, *rest = re.split("(; |；)", stored)
    return (summary(figures, language) if figures else counts) + "".join(rest)


def source_of(item: Evidence, figures: list[Figure], language: Language) -> Source:
    columns, rows = item.get("columns", []), item.get("rows", [])
    units = [
        meaning.get("unit", item.get("unit", "")) for meaning in item.get("meanings") or [{}] * len(columns)
    ]
    texts = map(column_texts, zip(*rows, strict=False), columns, units)
    place, description = item["locator"], item.get("description", "")
    told = in_language(place_of(place), language)
    about = description if place in description else " · ".join(filter(None, [told, description]))
    if len(money := {unit for unit in units if _is_money(unit)}) == 1:
        unit = money.pop()
        about = " · ".join(filter(None, [about, tr(language, "amounts in {unit}", unit=unit)]))
    span = None if "sql" in item else re.search(r"(?:^|, )rows? (\d+)(?:-(\d+))?$", place)
    passed = [f for f in figures if f["evidence"] == item["id"] and OUTCOMES[f["verdict"]] == "confirmed"]
    is_quoted = any(f["evidence"] == item["id"] and f.get("span") and not f.get("cells") for f in figures)
    return Source(
        id=item["id"],
        title=item["source"],
        about=readable(about, item) if item["tool"] == "pivot" else about,
        text=_WRAPPED.sub(" ", item["text"]) if is_quoted or not rows else "",
        columns=[heading(column, item, language) for column in columns],
        rows=list(map(list, zip(*texts, strict=True))),
        numeric=[
            all(isinstance(cell, int | float | None) for cell in cells) for cells in zip(*rows, strict=False)
        ],
        totals=item.get("total_rows", []),
        row_count=item.get("row_count", len(rows)),
        first_row=int(span[1]) if span and int(span[2] or span[1]) - int(span[1]) + 1 == len(rows) else 0,
        query=item.get("sql", ""),
        is_worded=item["tool"] != "sql" and bool(description),
        rules=item.get("rules", []),
        used=[cell for figure in passed for cell in figure.get("cells", [])],
    )


def _is_money(unit: str) -> bool:
    return is_currency(unit) or unit in tuple("$£€¥元")


def digest_of(rows: list[list[Cell]]) -> str:
    """Of a result's numbers and their places, which do not depend on its language."""
    numbers = [[f"{cell:.12g}" if isinstance(cell, int | float) else "" for cell in row] for row in rows]
    return f"{crc32(repr(numbers).encode()):x}"


def column_texts(cells: Sequence[Cell], name: str, unit: str) -> list[str]:
    """Amounts line up at the decimal point, and money with a fraction has all of its currency's digits."""
    texts = [appendix.cell_text(cell, name) for cell in cells]
    amounts = {
        n: text for n, text in enumerate(texts) if type(cells[n]) in (int, float) and _AMOUNT.fullmatch(text)
    }
    places = max((len(text.partition(".")[2]) for text in amounts.values()), default=0)
    if places and _is_money(unit):
        places = max(places, get_currency_precision(unit))
    if 0 < places <= 3:
        return [
            f"{Decimal(text.replace(',', '')):,.{places}f}" if n in amounts else text
            for n, text in enumerate(texts)
        ]
    return texts


def _alert(status: str, figures: list[Figure], language: Language) -> str:
    if count := sum(figure["verdict"] in FAILING for figure in figures):
        return tr(
            language,
            "Needs review: {count} figure did not pass the check.",
            "Needs review: {count} figures did not pass the check.",
            count=count,
        )
    if status == "needs_review":
        return tr(language, "Needs review: see the notes below.")
    return ""


def _outdated(outcome: Mapping[str, Any], language: Language) -> str:
    names = _printable(", ".join(outcome.get("changed", [])))
    return names and tr(language, "Changed since this answer: {names}.", names=names)


def _printable(value: Any) -> Any:
    """Each text keeps its length, so offsets stay true."""
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return _UNPRINTABLE.sub(" ", value) if isinstance(value, str) else value
