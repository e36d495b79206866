"""What code prints under an answer: notes, what was measured, the account and the sources."""

import re
from collections.abc import Sequence
from datetime import date

from agent.evidence.ledger import Cell, Evidence
from agent.files.shapes import OCR, FileReport
from agent.lang.en import MONTHS
from agent.lang.messages import in_language, tr
from agent.lang.periods import Period
from agent.lang.stored import place_of
from agent.language import Language

MAX_ROWS = 200
MAX_FILES_NAMED = 10


def plain(text: str) -> str:
    """Text from a file or a model, kept from being read as Markdown."""
    return re.sub(r"([\\`*\[\]<|]|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(text.split()))


def unread(reports: Sequence[FileReport], language: Language) -> list[str]:
    missed = [
        f"{report.path} ({in_language(report.skipped, language)})" for report in reports if report.skipped
    ]
    for report in reports:
        if report.textless_pages and not report.skipped:
            pages = ", ".join(map(str, report.textless_pages))
            missed.append(tr(language, "{path}, page {pages} (no text)", path=report.path, pages=pages))
    missed += [f"{report.path} ({part[language]})" for report in reports for part in report.omitted]
    if not missed:
        return []
    rest = len(missed) - MAX_FILES_NAMED
    more = tr(language, "; and {rest} more", rest=rest) if rest > 0 else ""
    return [tr(language, "Not read: ") + "; ".join(missed[:MAX_FILES_NAMED]) + more]


def read_by_ocr(evidence: Sequence[Evidence], language: Language) -> list[str]:
    """For passages. A query on a scanned table has its own notice."""
    scanned = (item["source"] for item in evidence if OCR in item["locator"] and "sql" not in item)
    return [
        tr(
            language,
            "{source}: It was read by OCR, which can misread a figure. Compare with the original.",
            source=source,
        )
        for source in dict.fromkeys(scanned)
    ]


def unstated_period(evidence: Sequence[Evidence], text: str, language: Language) -> list[str]:
    """The dates that every query covers, where the text names none of them."""
    spans = {tuple(item["period"]) for item in evidence if "sql" in item and item.get("period")}
    if len(spans) != 1:
        return []
    period = Period(*map(date.fromisoformat, spans.pop()))
    names = [
        name
        for day in (period.first, period.last)
        for name in (str(day.year), MONTHS[day.month - 1], f"{day.month}月")
    ]
    if period.first.year < 1900 or period.last.year > 2200 or any(name in text for name in names):
        return []
    return [tr(language, "Period: ") + period.extent(language)]


def as_worded(item: Evidence) -> str:
    """A tool's own wording: its first line, and the rest as a list."""
    first, *rest = item["text"].splitlines()
    listed = "\n".join(f"- {plain(line.removeprefix('- '))}" for line in rest)
    return f"{plain(first)} [{item['id']}]\n\n{listed}".strip()


def sources(evidence: Sequence[Evidence], language: Language) -> str:
    if not evidence:
        return ""
    return "\n\n".join([tr(language, "**Sources**"), *(_source(item, language) for item in evidence)])


def _source(item: Evidence, language: Language) -> str:
    place = ", ".join(
        dict.fromkeys(filter(None, [item["source"], in_language(place_of(item["locator"]), language)]))
    )
    description = item.get("description", "")
    line = description if item["source"] in description else ": ".join(filter(None, [place, description]))
    parts = [f"[{item['id']}] {plain(line)}"]
    if "sql" in item:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", item["sql"]))])
        parts += [_table(item, language), f"{fence}sql\n{item['sql']}\n{fence}"]
    return "\n\n".join(parts)


def _table(item: Evidence, language: Language) -> str:
    columns, rows = item["columns"], item["rows"][:MAX_ROWS]
    numeric = [all(isinstance(row[n], int | float | None) for row in rows) for n in range(len(columns))]
    lines = [[plain(column) for column in columns], ["--:" if is_number else "---" for is_number in numeric]]
    lines += [[plain(cell_text(*pair)) for pair in zip(row, columns, strict=True)] for row in rows]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    count = item.get("row_count", len(item["rows"]))
    cut = tr(language, "{count} of {count2:,} rows shown.", count=len(rows), count2=count)
    if (held := len(item["rows"])) > len(rows):
        cut += tr(language, " The Excel and JSON exports hold {held:,}.", held=held)
    return table if count == len(rows) else f"{table}\n\n{cut}"


def cell_text(cell: Cell, column: str) -> str:
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return "" if cell is None else str(cell)
    is_name = re.search(r"(?i)(year|\bid|_id|code|年份?)$", column)
    return str(cell) if is_name else f"{cell:,.12g}" if isinstance(cell, float) else f"{cell:,}"
