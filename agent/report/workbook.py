"""The evidence as a workbook: the answer, each figure with its verdict, and each source."""

import math
import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import product
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from agent.evidence.ledger import OUTCOMES, Cell, Evidence
from agent.lang.messages import in_language, tr
from agent.lang.stored import place_of
from agent.report.document import DOUBT, Report, Source
from agent.report.prose import Block, blocks_of
from agent.report.tables import ems

FIRST_DATA_ROW = 4
FORMATS: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 13},
    "head": {"bold": True, "bottom": 1, "bg_color": "#F1EFE9"},
    "text": {"text_wrap": True, "valign": "top"},
    "unconfirmed": {"text_wrap": True, "valign": "top", "font_color": DOUBT, "bg_color": "#FFFAEA"},
    "wrong": {"text_wrap": True, "valign": "top", "font_color": "#B3261E", "bg_color": "#FBE3E0"},
    "link": {"valign": "top", "font_color": "#17665A", "underline": 1},
}
CELL_FORMATS: dict[str, dict[str, Any]] = {"": {}, "used": {"bg_color": "#FDF3C9"}, "total": {"bold": True}}
NUMBER_FORMATS = ("General", "#,##0", "#,##0.0", "#,##0.00", "#,##0.000")


def write(report: Report) -> bytes:
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        formats: dict[Any, Any] = {name: book.add_format(spec) for name, spec in FORMATS.items()}
        for (name, spec), digits in product(CELL_FORMATS.items(), NUMBER_FORMATS):
            formats[name, digits] = book.add_format(spec | {"num_format": digits})
        _answer(book.add_worksheet(tr(report.language, "Answer")), report, formats)
        _figures(book.add_worksheet(tr(report.language, "Figures")), report, formats)
        for item, source in zip(report.evidence, report.sources, strict=True):
            _source(book.add_worksheet(source.id), item, source, report, formats)
        for sheet in book.worksheets():
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
    return content.getvalue()


def put(sheet: Any, row: int, column: int, cell: Cell, style: Any = None) -> None:
    """By the cell's own type, so that text is never taken for a formula or a link."""
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell, style)
    elif (
        isinstance(cell, int | float)
        and math.isfinite(cell)
        and not (isinstance(cell, int) and abs(cell) >= 10**15)
    ):
        sheet.write_number(row, column, cell, style)
    elif cell is not None:
        sheet.write_string(row, column, str(cell), style)


def _put_row(sheet: Any, row: int, cells: Sequence[Cell], style: Any) -> None:
    for column, cell in enumerate(cells):
        put(sheet, row, column, cell, style)


def _fit(sheet: Any, row: int, texts: Sequence[str], widths: Sequence[int]) -> None:
    """A row as high as its wrapped text. A column's width is in digits, each a little over half an em."""
    lines = [
        sum(math.ceil(ems(line) * 1.8 / width) or 1 for line in text.split("\n"))
        for text, width in zip(texts, widths, strict=False)
    ]
    sheet.set_row(row, min(409, 15 * max(lines)))


def _answer(sheet: Any, report: Report, formats: dict[str, Any]) -> None:
    sheet.set_column(0, 0, 90)
    put(sheet, 0, 0, report.title, formats["title"])
    put(sheet, 1, 0, report.date)
    if report.alert:
        put(sheet, 2, 0, f"⚠ {report.alert}", formats["wrong"])
    for row, line in enumerate([*_lines(report.blocks), "", report.account], 3):
        put(sheet, row, 0, line, formats["text"])
        _fit(sheet, row, [line], [90])


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if block.kind == "tr":
            yield " | ".join(_lines(block.children))
        elif block.children:
            yield from _lines(block.children)
        else:
            yield block.text


def _figures(sheet: Any, report: Report, formats: dict[str, Any]) -> None:
    heads = tr(report.language, "Figure,Verdict,Detail,Source,Sentence,Evidence")
    _put_row(sheet, 0, heads.split(","), formats["head"])
    widths = (16, 32, 36, 32, 60, 10)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(report.figures), 5)
    for row, figure in enumerate(report.figures, 1):
        outcome = OUTCOMES[figure["verdict"]]
        place = ", ".join(
            filter(None, [figure["source"], in_language(place_of(figure["locator"]), report.language)])
        )
        cells = [
            figure["text"],
            {"wrong": "⚠ ", "unconfirmed": "? "}.get(outcome, "") + report.verdict(figure),
            figure["detail"],
            place,
            " ".join(_lines(blocks_of(figure["sentence"]))),
        ]
        _put_row(sheet, row, cells, formats.get(outcome, formats["text"]))
        _fit(sheet, row, cells, widths)
        if (name := figure["evidence"]) in [source.id for source in report.sources]:
            at_row, at_column = next(iter(figure.get("cells", [])), (-1, 0))
            cell = xl_rowcol_to_cell(FIRST_DATA_ROW + at_row, at_column)
            sheet.write_url(row, 5, f"internal:'{name}'!{cell}", formats["link"], f"{name} {cell}")


def _number_format(printed: str) -> str:
    """As the other formats print it, so that a year or a code gets no thousands mark."""
    found = re.fullmatch(r"-?\d{1,3}(?:,\d{3})*(?:\.(\d{1,3}))?", printed)
    return NUMBER_FORMATS[1 + len(found[1] or "")] if found else "General"


def _source(sheet: Any, item: Evidence, source: Source, report: Report, formats: dict[Any, Any]) -> None:
    put(sheet, 0, 0, source.title, formats["title"])
    put(sheet, 1, 0, source.about)
    if not source.rows:
        sheet.set_column(0, 0, 90)
        put(sheet, FIRST_DATA_ROW - 1, 0, source.text, formats["text"])
        _fit(sheet, FIRST_DATA_ROW - 1, [source.text], [90])
        return
    _put_row(sheet, FIRST_DATA_ROW - 1, source.columns, formats["head"])
    for row, cells in enumerate(item["rows"]):
        for column, cell in enumerate(cells):
            style = "used" if [row, column] in source.used else "total" if row in source.totals else ""
            put(
                sheet,
                FIRST_DATA_ROW + row,
                column,
                cell,
                formats[style, _number_format(source.rows[row][column])],
            )
    for column, texts in enumerate(zip(source.columns, *source.rows, strict=False)):
        sheet.set_column(column, column, min(50, max(10, *(len(text.encode()) + 2 for text in texts))))
    sheet.freeze_panes(FIRST_DATA_ROW, 0)
    notes, below = (
        [*filter(None, [report.rows_shown(source, len(source.rows))]), *source.rules],
        FIRST_DATA_ROW + len(source.rows) + 1,
    )
    for row, line in enumerate([*notes, "", *source.query.splitlines()], below):
        put(sheet, row, 0, line or None)
    sheet.print_area(
        0, 0, below + len(notes), max(12, len(source.columns) - 1)
    )  # the SQL would shrink the page
