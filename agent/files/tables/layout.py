"""Where the tables of a sheet are, and which of their rows are title and header."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from agent.files.tables.cells import Kind, Raw, kind, spelled
from agent.files.tables.dates import PERIOD
from agent.files.tables.units import only_unit

SAMPLE = 200
SIGNED = re.compile(r"\w+ed (?:by|on|at|from)\b|制表|审核", re.IGNORECASE)
_PAGE = re.compile(r"(?i)(?:page|seite):? \d+ ?(?:of|von|/) ?\d+|第 ?\d+ ?页(?:\W*共 ?\d+ ?页)?")


@dataclass(slots=True)
class Line:
    number: int  # counted from 1, as the person sees it
    cells: list[Raw]
    after_gap: bool = False
    spans: tuple[tuple[int, int], ...] = ()  # the first and last column of each merged range
    section: str = ""
    depth: int = 0  # how far its label is indented

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def first(self) -> str:
        return next((spelled(cell) for cell in self.cells if cell != ""), "")

    @property
    def text(self) -> str:
        return " ".join(spelled(cell) for cell in self.cells if cell != "")

    @property
    def kinds(self) -> list[Kind]:
        return [kind(cell) for cell in self.cells]


@dataclass
class Layout:
    above: list[Line]
    header: list[Line]
    body: list[Line]
    kinds: list[Kind]  # what each column mostly holds
    notes: list[Line] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)  # of its columns in the sheet


def layouts(lines: list[Line]) -> Iterator[Layout]:
    for block in _stacked(_unpaged(lines)):
        for positions in _side_by_side(block):
            part = block if len(positions) == len(block[0].cells) else _narrowed(block, positions)
            layout = _find_header(part, positions)
            while cut := _next_header(layout):
                rest, layout.body = layout.body[cut:], layout.body[:cut]
                yield layout
                layout = _find_header(rest, positions)
            yield layout


def _unpaged(lines: list[Line]) -> list[Line]:
    """A printed report numbers its pages, alone on a line or beside a title that it repeats."""
    kept, seen = list[Line](), set[str]()
    for line in lines:
        last = line.cells[-1] or next((cell for cell in reversed(line.cells) if cell != ""), "")
        if isinstance(last, str) and _PAGE.fullmatch(last) and "number" not in line.kinds:
            rest = line.text.removesuffix(last)
            if rest in seen or (kept and not rest and len(line.cells) > 1):
                continue
            seen.add(rest)
        kept.append(line)
    return kept


def _profile(lines: list[Line], width: int) -> list[Kind]:
    lines = [line for line in lines if line.filled > 1] or lines
    kinds: list[Kind] = []
    for column in range(width):
        seen = Counter(kind(line.cells[column]) for line in lines)
        numbers = seen["number"] + seen["year"]
        if seen["date"] > max(numbers, seen["word"] - 1):
            kinds.append("date")
        elif numbers and numbers >= seen["word"]:
            kinds.append("year" if seen["year"] > 4 * seen["number"] else "number")
        else:
            kinds.append("word" if seen["word"] else "blank")
    return kinds


def _names_values(line: Line, kinds: list[Kind]) -> bool:
    """Whether the line has labels, and no values, in the columns that hold numbers and dates."""
    pairs = [
        (own, usual) for own, usual in zip(line.kinds, kinds, strict=True) if usual in ("number", "date")
    ]
    years = {
        int(cell)
        for cell, usual in zip(line.cells, kinds, strict=True)
        if usual == "number" and kind(cell) == "year"
    }
    if (
        years
        and line.cells[0] != ""
        and not only_unit(line.first)
        and max(years) - min(years) != max(len(years) - 1, 1)
    ):
        return False  # amounts that happen to look like years, since they do not follow each other
    labels = sum(own not in (usual, "blank", "missing", "number") for own, usual in pairs)
    return labels > 0 and not any(own in (usual, "number") for own, usual in pairs)


def _stacked(lines: list[Line]) -> Iterator[list[Line]]:
    """A blank row ends a table only when a different header follows it."""
    start = 0
    for index in [i for i, line in enumerate(lines) if line.after_gap and i]:
        before = [line for line in lines[max(start, index - 30) : index] if line.filled > 1]
        ahead = lines[index : index + 12]
        lead = next((i for i, line in enumerate(ahead) if line.filled > 1), len(ahead))
        if len(before) < 2 or lead >= len(ahead) - 1 or any(line.after_gap for line in ahead[1:lead]):
            continue
        head, width = ahead[lead], len(ahead[lead].cells)
        if (
            "number" in head.kinds
            or SIGNED.match(head.first)
            or _is_details(before, head)
            or _same(head, lines[start : start + 30])
        ):
            continue
        old, new = _profile(before[1:], width), _profile(ahead[lead + 1 : lead + 5], width)
        unseen = not any(head.first == line.first for line in before[1:])
        if _names_values(head, new) and unseen and (_names_values(head, old) or "number" not in old):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _is_details(lines: list[Line], head: Line) -> bool:
    """Pairs such as "Account: 1234" above a wider table."""
    if all(line.first.endswith((":", "：")) for line in lines):
        return True
    narrow = len(lines) < 12 and head.filled > 2 and all(line.filled == 2 for line in lines)
    return narrow and not all("number" in line.kinds for line in lines[1:])


def _same(line: Line, others: list[Line]) -> bool:
    return any(line.cells == other.cells for other in others if other is not line)


def _side_by_side(lines: list[Line]) -> list[list[int]]:
    """An empty column parts two tables when each has labels and figures of its own."""
    width = len(lines[0].cells)
    used = [column for column in range(width) if any(line.cells[column] != "" for line in lines)]
    parts = [used[:1]]
    kinds = _profile(lines[1:SAMPLE], width) if used[-1] - used[0] >= len(used) else []
    for left, column in pairwise(used):
        if column > left + 1 and kinds[column] in ("word", "date") and len(parts[-1]) > 1:
            rest = [c for c in used if c > column]
            if all(any(kinds[c] == "number" for c in side) for side in (parts[-1], rest)):
                parts.append([])
        parts[-1].append(column)
    return parts


def _narrowed(lines: list[Line], columns: list[int]) -> list[Line]:
    narrowed = []
    for line in lines:
        inside = [[i for i, c in enumerate(columns) if first <= c <= last] for first, last in line.spans]
        spans = tuple((span[0], span[-1]) for span in inside if span)
        narrowed.append(replace(line, cells=[line.cells[c] for c in columns], spans=spans))
    return [line for line in narrowed if line.filled]


def _find_header(lines: list[Line], positions: list[int]) -> Layout:
    width = len(lines[0].cells)
    start = _first_wide(lines[:SAMPLE])
    below = lines[start + 1 : start + SAMPLE]
    figures = next((i for i, line in enumerate(below[:6]) if "number" in line.kinds), 0)
    kinds = _profile(below[figures:], width)
    end = start if _is_data(lines[start], kinds) else start + 1
    while start < end < min(start + 5, len(lines) - 1) and _continues(lines[start:end], lines[end], kinds):
        end += 1
    while start and end - start < 5 and _is_group_row(lines[start - 1], lines[start]):
        if lines[start].after_gap and start < end:
            break
        start -= 1
    return Layout(lines[:start], lines[start:end], lines[end:], kinds, positions=positions)


def _first_wide(lines: list[Line]) -> int:
    widths = Counter(line.filled for line in lines if line.filled > 1)
    if not widths:
        return next((i for i, line in enumerate(lines[:4]) if line.after_gap and 0 < i < len(lines) - 1), 0)
    usual = max(widths, key=lambda width: (widths[width] * width, width))
    for index, line in enumerate(lines):
        if line.filled < max(2, 0.6 * usual) or line.first.startswith("# "):
            continue
        detail = line.first.endswith((":", "：")) or line.filled < usual
        later = [x for x in lines[index + 1 : index + 9] if x.filled >= usual][:1]
        if detail and later and set(later[0].kinds) <= {"word", "blank"} and later[0].filled > line.filled:
            continue
        if not _is_setting(line, lines[index + 1 : index + 3]):
            return index
    return 0


def _is_setting(line: Line, below: list[Line]) -> bool:
    """A pair such as "Year, (All)" is as wide as a table of two columns, but a gap parts it from the header."""
    if line.filled != 2 or "number" in line.kinds or len(below) < 2 or not below[0].after_gap:
        return False
    names = [str(cell) for cell in below[0].cells if kind(cell) == "word" and not only_unit(str(cell))]
    return len(names) == len(line.cells) == 2 and "number" in below[1].kinds and not below[1].after_gap


def _is_data(line: Line, kinds: list[Kind]) -> bool:
    """Whether a table starts with no header. Years, and runs such as 1, 2, 3, can head columns."""
    pairs = [
        (own, usual) for own, usual in zip(line.kinds, kinds, strict=True) if usual not in ("word", "blank")
    ]
    if any(own == "word" or (own != usual and own in ("year", "date")) for own, usual in pairs):
        return False
    if line.cells[0] == "" and kinds[0] == "word":
        return False
    counted = [int(text) for cell in line.cells if (text := str(cell)).isdecimal() and len(text) < 5]
    steps = {b - a for a, b in pairwise(counted)}
    if len(counted) == len(pairs) and steps in ({1}, {-1}) and (len(counted) > 2 or counted[0] > 1900):
        return False
    return any(own == usual for own, usual in pairs)


def _continues(header: list[Line], line: Line, kinds: list[Kind]) -> bool:
    labels = [str(cell) for cell in line.cells[1:] if kind(cell) not in ("blank", "missing")]
    over_figures = any(
        own == "word" and usual == "number" for own, usual in zip(line.kinds, kinds, strict=True)
    )
    if labels and over_figures and all(map(only_unit, labels)):
        return True
    last = header[-1]
    names = [cell for cell in last.cells[1:] if cell != ""]
    unfinished = len(set(names)) < len(last.cells) - 1 or bool(last.spans)
    if _names_values(line, kinds):
        stub = line.cells[0] in ("", last.cells[0]) or last.cells[0] == ""
        return stub or (unfinished and len(labels) > 1)
    under_spans = [line.cells[c] for first, end in last.spans for c in range(first, end + 1)]
    return "number" not in kinds and len(header) == 1 and bool(under_spans) and "" not in under_spans


def _is_group_row(line: Line, below: Line) -> bool:
    if "number" in line.kinds or line.first.startswith("#") or re.search("[:：]", line.text):
        return False
    in_corners = line.filled == 2 < len(line.cells) - 1 and "" not in (line.cells[0], line.cells[-1])
    return line.cells[0] == "" or (
        line.filled > 1 and (bool(line.spans) or not in_corners or below.cells[0] == "")
    )


def _next_header(layout: Layout) -> int:
    """A statement may start again, for another period, with no blank row."""
    figures = [c for c, usual in enumerate(layout.kinds) if usual == "number"]
    if len(figures) < 2 or not layout.header or len(layout.body) > SAMPLE:
        return 0
    for index, line in enumerate(layout.body[1:-1], 1):
        if _names_values(line, layout.kinds) and not _same(line, layout.header):
            labels = [str(line.cells[c]) for c in figures if line.cells[c] != ""]
            years = all(kind(label) == "year" for label in labels)
            if years and (line.cells[0] != "" or len(set(labels)) < len(labels)):
                continue  # amounts that happen to look like years
            if any(map(PERIOD.search, labels)) and (len(labels) > 1 or line.cells[0] == ""):
                return index
    return 0
