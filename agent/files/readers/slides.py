"""PPTX: text, tables, diagrams, the data behind charts, and speaker notes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pptx
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from agent.files.readers.base import Content
from agent.files.readers.containers import check_package
from agent.files.readers.drawings import Element, add_chart, diagram_text, shape_text
from agent.files.readers.markup import add_table, add_text

Corners = dict[object, tuple[int, int]]  # top and left


def read_slides(path: Path, content: Content) -> None:
    check_package(path)
    inherited: Corners = {}
    for number, slide in enumerate(pptx.Presentation(str(path)).slides, 1):
        for wrapper in slide.element.findall(".//{*}AlternateContent"):  # the library passes over these
            for shape in wrapper.findall("{*}Choice[1]/*"):
                wrapper.addprevious(shape)
        place = f"slide {number}" + " (hidden)" * (slide.element.get("show") in ("0", "false"))
        before, title = len(content.blocks), slide.shapes.title
        if title is not None:
            add_text(content, _text(title), place, level=1)
        for shape in _shapes(slide.shapes, inherited):
            if getattr(shape, "has_table", False):
                _add_table(shape.table, place, content)
            elif getattr(shape, "has_chart", False):
                add_chart(shape.chart_part.blob, place, content)
            elif (diagram := shape.element.find(".//{*}relIds")) is not None:
                add_text(content, diagram_text(slide.part.related_part(diagram.get(qn("r:dm"))).blob), place)
            elif shape != title:
                add_text(content, _text(shape), place)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            add_text(content, _text(notes), f"{place}, notes")
        if len(content.blocks) == before:
            content.textless_pages.append(number)


def _shapes(shapes: Any, inherited: Corners) -> Iterator[Any]:
    for shape in sorted(shapes, key=lambda shape: _corner(shape, inherited)):
        yield from _shapes(shape.shapes, inherited) if isinstance(shape, GroupShape) else [shape]


def _corner(shape: Any, inherited: Corners) -> tuple[int, int]:
    """A placeholder with no place of its own has its layout's, which is slow to look up."""
    holder = shape.element.find("*/{*}nvPr/{*}ph")
    if holder is None or shape.element.find(".//{*}off") is not None:
        return shape.top or 0, shape.left or 0
    key = (shape.part.slide_layout.part, type(shape), holder.get("idx"))
    if key not in inherited:
        inherited[key] = shape.top or 0, shape.left or 0
    return inherited[key]


def _text(shape: Any) -> str:
    return _within(shape.element)


def _within(element: Element) -> str:
    return "\n".join(map(shape_text, element.iterfind("{*}txBody")))


def _add_table(table: Any, place: str, content: Content) -> None:
    rows = [list(row.cells) for row in table.rows]
    merges = [
        (top, left, top + cell.span_height - 1, left + cell.span_width - 1)
        for top, row in enumerate(rows)
        for left, cell in enumerate(row)
        if cell.is_merge_origin
    ]
    add_table(content, [["" if c.is_spanned else _within(c._tc) for c in row] for row in rows], place, merges)
