"""The whole step from rows of raw cells to typed tables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse, takewhile
from typing import TYPE_CHECKING, cast

from agent.files.shapes import Caveat, Column, Grid, caveat_of
from agent.files.tables.body import sort_body
from agent.files.tables.cells import Hints, Raw, clean, kind, spelled
from agent.files.tables.columns import Reading, describe, read_columns
from agent.files.tables.dates import PERIOD
from agent.files.tables.headers import Heading, headings, unique
from agent.files.tables.layout import Layout, Line, layouts
from agent.files.tables.outline import find_parents, gapped_labels, repeat_labels
from agent.files.tables.totals import TOTAL_WORD, Figures, find_totals, with_total_word
from agent.files.tables.units import is_money, joined, only_unit, unit_for, unit_of_caption
from agent.lang.messages import as_message, msg

if TYPE_CHECKING:
    from agent.evidence.ledger import Cell, Meaning

Merge = tuple[int, int, int, int]  # top, left, bottom, right: inclusive, counted from 0
NO_HINTS = Hints()


@dataclass
class TypedTable:
    columns: list[Column]  # the source's, then "section" if it has section rows
    readings: list[Reading]
    lines: list[Line]  # data and total rows, as the source spells them
    total_rows: set[int]
    title: str
    unit: str
    above: list[str]  # lines over the header
    notes: list[str]  # lines under the table
    sectioned: bool = False
    caveats: list[Caveat] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)  # of the source's columns in their sheet

    def doubt(self, *caveats: Caveat) -> None:
        self.caveats += caveats

    @property
    def warnings(self) -> list[str]:
        return [caveat["en"] for caveat in self.caveats]

    def grid(self, positions: Sequence[int] | None = None) -> Grid:
        """Rows for citing, totals among them. A cell that does not fit its column's type stays as spelled."""
        positions = range(len(self.lines)) if positions is None else positions
        rows = [list(map(_cited, self.readings, self.lines[row].cells)) for row in positions]
        meanings: list[Meaning] = [
            {"labels": c.labels, "unit": c.unit} if c.unit else {"labels": c.labels} for c in self.columns
        ]
        totals = [index for index, row in enumerate(positions) if row in self.total_rows]
        return Grid([column.name for column in self.columns], rows, meanings, totals, self.title, self.unit)

    def data(self) -> tuple[list[Column], list[list[Cell]]]:
        """Columns for SQL, without totals. Words among numbers or dates move to a column of their own."""
        lines = [line for row, line in enumerate(self.lines) if row not in self.total_rows]
        taken = {column.name.casefold() for column in self.columns}
        typed, asides = [], []
        by_column = _by_column(lines, len(self.columns))
        for column, reading, cells in zip(self.columns, self.readings, by_column, strict=True):
            beside = {ending: unique(f"{column.name} {ending}", taken) for ending in reading.asides()}
            column = replace(column, currency_column=beside.get("currency", ""))
            typed.append((column, list(map(reading.values.get, cells))))
            for ending, values in reading.asides().items():
                asides.append((Column(beside[ending], "text"), list(map(values.get, cells))))
        both = typed + asides
        return [describe(column, Counter(values)) for column, values in both], [values for _, values in both]


@dataclass
class Sheet:
    tables: list[TypedTable] = field(default_factory=list)
    text: list[str] = field(default_factory=list)  # lines that belong to no table


def tabulate(
    rows: Iterable[Sequence[object]],
    *,
    caption: str = "",
    merges: Sequence[Merge] = (),
    hints: Hints = NO_HINTS,
    indents: Mapping[int, int] | None = None,
) -> Sheet:
    """Read rows as people lay them out. `caption` is the text just above them, which may name their unit.

    `indents` are by row, counted from 0, where a format does the indenting and not spaces.
    """
    sheet, lines = Sheet(), _lines(rows, merges, indents or {})
    for layout in map(sort_body, layouts(lines)) if lines else ():
        if _is_prose(layout):
            parts = layout.above + layout.header + layout.body + layout.notes
            sheet.text += [line.text for line in parts]
        else:
            sheet.tables.append(_typed(layout, caption, hints))
            _repeat_groups(sheet.tables[-1])
    return sheet


def tabulate_records(
    names: Sequence[str], rows: Iterable[Sequence[object]], hints: Hints = NO_HINTS
) -> TypedTable:
    """Read rows whose columns are known, as from a database."""
    body = [Line(number, [clean(cell) for cell in row]) for number, row in enumerate(rows, 1)]
    header = Line(0, [str(clean(name)) for name in names])
    return _typed(Layout([], [header], body, ["blank"] * len(names)), "", hints)


def _lines(
    rows: Iterable[Sequence[object]], merges: Sequence[Merge], indents: Mapping[int, int]
) -> list[Line]:
    lines, previous = {}, 0
    for number, row in enumerate(rows, 1):
        cells = list(map(clean, row))
        while cells and cells[-1] == "":
            cells.pop()
        if len(cells) > 1 and _is_dashes(cells[-1]) and all(map(_is_dashes, cells)):
            previous += previous == number - 1  # a rule drawn with dashes is neither a row nor a gap
        elif cells:
            spaces = len(row[0]) - len(row[0].lstrip()) if isinstance(row[0], str) and cells[0] else 0
            lines[number] = Line(number, cells, number > previous + 1, depth=indents.get(number - 1, spaces))
            previous = number
    width = max((len(line.cells) for line in lines.values()), default=0)
    double_spaced = len(lines) > 3 and sum(line.after_gap for line in lines.values()) >= len(lines) - 1
    for line in lines.values():
        line.after_gap &= not double_spaced
        if len(line.cells) < width:
            line.cells += [""] * (width - len(line.cells))
    for top, left, bottom, right in merges:
        if (first := lines.get(top + 1)) and left < width:
            if right > left:
                first.spans += ((left, min(right, width - 1)),)
            # A label holds for each row that it spans. An amount does not, or it would be summed again.
            if kind(first.cells[left]) != "number":
                for number in range(top + 2, min(bottom + 1, previous) + 1):
                    if number in lines:
                        lines[number].cells[left] = first.cells[left]
    return list(lines.values())


def _is_dashes(cell: Raw) -> bool:
    return isinstance(cell, str) and not cell.strip("-=_–— ")


def _is_prose(layout: Layout) -> bool:
    if not layout.body:
        return not layout.header or layout.header[0].filled < 2
    lines = layout.header + layout.body if layout.kinds == ["word"] else []
    wordy = sum(len(line.first.split()) > 2 or len(line.first.encode()) > 30 for line in lines)
    return wordy >= len(lines) / 2 > 0


def _typed(layout: Layout, caption: str, hints: Hints) -> TypedTable:
    found, captions = headings(layout)
    lines, above, notes = (
        layout.body,
        [line.text for line in layout.above],
        [line.text for line in layout.notes],
    )
    cells = _by_column(lines, len(found))
    titles = [text for text in [caption, *above[:3], *captions] if re.search(r"\w", text)]
    title = "; ".join(dict.fromkeys(text.strip("#-= ") for text in titles))[:300]
    sources = [*captions, *reversed(above), caption, *(note for note in notes if _declares_unit(note))]
    unit = next(filter(None, (only_unit(text) or unit_of_caption(text) for text in sources)), hints.unit)

    counts = [Counter(column) for column in cells]
    words = _labelled_as_totals(cells, counts)
    readings = _read(found, counts, hints, leaving=words)
    labels, measures = _roles(readings, cells, counts)
    context = " ".join([title, *(heading.name for heading in found)])
    parents = find_parents(lines, measures, found[0].name)
    totals = find_totals(labels, measures, [line.section for line in lines], context, parents)
    if in_data := _in_data(words, cells, totals.rows):
        readings = _read(found, counts, hints, leaving=words - in_data)

    named = [Column(heading.name, "text", heading.unit, labels=heading.labels) for heading in found]
    columns = [typed_column(column, reading, unit) for column, reading in zip(named, readings, strict=True)]
    table = TypedTable(columns, readings, lines, totals.rows, title, unit, above + captions, notes)
    table.positions = layout.positions
    for row, caveat in totals.warnings[:5]:
        number = lines[row].number
        table.doubt(caveat | caveat_of(msg("Row {number}: {caveat}.", number=number, caveat=caveat)))
    if not layout.header:
        table.doubt(caveat_of(msg("No header row was found, so the columns are numbered.")))
    for heading, reading, column in zip(found, readings, cells, strict=True):
        odd = enumerate(column) if reading.strays else ()
        doubt_column(
            table, heading.name, reading, [(lines[r].number, c) for r, c in odd if c in reading.strays]
        )
    if any(line.section for line in lines):
        _add_sections(table)
    return table


def _by_column(lines: Sequence[Line], width: int) -> list[list[Raw]]:
    """In one pass over the rows, which lie all over memory."""
    columns = list(map(list, zip(*(line.cells for line in lines), strict=False)))
    return columns[:width] or [[] for _ in range(width)]


def _declares_unit(note: str) -> bool:
    return bool(
        only_unit(note) or re.search(r"(?i)\b(?:amounts|figures|values)\b.{0,20}\bin\b|单位[:：]", note)
    )


def _labelled_as_totals(cells: list[list[Raw]], counts: list[Counter[Raw]]) -> set[Raw]:
    """A "Total" under a column of dates or numbers says nothing of that column's type."""
    found = set[Raw]()
    for column, count in zip(cells, counts, strict=True):
        if any(kind(cell) in ("date", "year", "number") for cell in column[:3]):
            found.update(with_total_word(cell for cell in count if isinstance(cell, str)))
    return found


def _read(found: list[Heading], counts: list[Counter[Raw]], hints: Hints, leaving: set[Raw]) -> list[Reading]:
    kept = [{c: n for c, n in count.items() if c not in leaving} if leaving else count for count in counts]
    return read_columns([(heading.name, count) for heading, count in zip(found, kept, strict=True)], hints)


def _roles(
    readings: list[Reading], cells: list[list[Raw]], counts: list[Counter[Raw]]
) -> tuple[list[list[str]], list[Figures]]:
    """The columns that say what a row is, and those that say how much."""
    labels: list[list[str]] = []
    measures: list[Figures] = []
    for reading, column, count in zip(readings, cells, counts, strict=True):
        numeric = reading.type in ("integer", "number")
        unread = map(str, filterfalse(reading.values.__contains__, count))
        if numeric and not with_total_word(unread):
            measures.append(cast(Figures, list(map(reading.values.get, column))))
        elif reading.figures and reading.type == "text" and labels:
            measures.append(cast(Figures, list(map(reading.figures.get, column))))
        else:
            labels.append(list(map(str, column)))
    if not labels and len(measures) > 1:  # the first column of numbers must then be the key
        labels, measures = [[str(cell) for cell in cells[0]]], measures[1:]
    return labels, measures


def _in_data(words: set[Raw], cells: list[list[Raw]], totals: set[int]) -> set[Raw]:
    """The words that were set aside as labels of totals, but turn out to be data."""
    columns = cells if words else ()
    return {c for column in columns for row, c in enumerate(column) if c in words and row not in totals}


def of_column(name: str, wording: str) -> Caveat:
    return caveat_of(msg('Column "{name}": {wording}.', name=name, wording=wording), column=name)


def doubt_column(table: TypedTable, name: str, reading: Reading, strays: Sequence[tuple[int, Raw]]) -> None:
    """`strays` are the row number and the text of each cell that does not fit the column's type."""
    if reading.caveat:
        table.doubt(reading.caveat | of_column(name, as_message(reading.caveat)))
    if strays:
        row, text, more = strays[0][0], spelled(strays[0][1])[:60], len(strays) - 1
        said = msg(
            '"{text}" in row {row}{others} is not a {kind}. It counts as empty, and its text is in "{name} note"',
            text=text,
            row=row,
            others=msg(" and {more} more", context="cells", more=more) * bool(more),
            kind=msg("number") if reading.type in ("integer", "number") else msg("date"),
            name=name,
        )
        table.doubt(of_column(name, said))


def typed_column(column: Column, reading: Reading, table_unit: str) -> Column:
    """`column` has the header's unit; the result has the one that holds for its values."""
    unit = reading.unit
    if reading.type in ("integer", "number") or reading.figures:
        unit = joined(joined(unit, column.unit), unit_for(column.name, table_unit))
    return replace(column, type=reading.type, unit="" if reading.currencies and is_money(unit) else unit)


def _repeat_groups(table: TypedTable) -> None:
    lines = [line for row, line in enumerate(table.lines) if row not in table.total_rows]
    columns = table.columns[: -1 if table.sectioned else None]
    if not lines:
        return
    # In outline form, the groups stand on rows of their own and leave their columns empty.
    if table.sectioned:
        empty = list(takewhile(lambda p: all(line.cells[p] == "" for line in lines), range(len(columns))))
        for line in lines:
            for position, name in zip(empty, line.section.split(" / ", len(empty) - 1), strict=False):
                if name and columns[position].type == "text":
                    line.cells[position] = table.readings[position].values[name] = name
    for name in repeat_labels(columns, lines, len(table.total_rows) > 1):
        table.doubt(of_column(name, msg("each empty cell takes the label above it")))
    for name in gapped_labels(columns, lines):
        table.doubt(
            of_column(name, msg("empty cells stay empty. If they mean the label above them, fill them in"))
        )


def _add_sections(table: TypedTable) -> None:
    """A section ends with its own total, so that a grand total does not take the last section's name."""
    closed = ""
    for row, line in enumerate(table.lines):
        if closed and line.section == closed:
            line.section = ""
        else:
            closed = ""
            rest = re.sub(TOTAL_WORD, "", line.first).strip(" :：").casefold()
            if (
                row in table.total_rows
                and rest in line.section.casefold()
                and not PERIOD.search(line.section)
            ):
                closed = line.section
        line.cells.append(line.section)
    name = unique("section", {column.name.casefold() for column in table.columns})
    table.columns.append(Column(name, "text"))
    table.readings.append(
        Reading("text", {line.section: line.section for line in table.lines if line.section})
    )
    table.sectioned = True


def _cited(reading: Reading, cell: Raw) -> Cell:
    if cell in reading.figures:
        return reading.figures[cell]
    return reading.values.get(cell, cell if kind(cell) not in ("blank", "missing") else None)
