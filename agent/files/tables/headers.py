"""Header rows become a name, the source's labels and a unit for each column."""

import re
from dataclasses import dataclass

from agent.files.tables.cells import Kind, kind, spelled
from agent.files.tables.dates import PERIOD
from agent.files.tables.layout import Layout, Line
from agent.files.tables.units import joined, only_unit, unit_of_header

_BAND = re.compile(r"(?=.*[<>≤≥＜＞])[\d\W]*([A-Za-zµα-ω])[\d\W]*")


@dataclass
class Heading:
    name: str
    labels: list[str]
    unit: str = ""


def headings(layout: Layout) -> tuple[list[Heading], list[str]]:
    """One heading a column, and the header cells that speak of the whole table."""
    kinds, captions = layout.kinds, []
    found = [Heading("", []) for _ in kinds]
    for position, line in enumerate(layout.header):
        cells = [spelled(cell) for cell in line.cells]
        labels = [cell for cell in cells[1:] if kind(cell) not in ("blank", "missing")]
        units = len(layout.header) > 1 and bool(labels) and all(map(only_unit, labels))
        if kinds[0] == "word" and _is_caption(cells[0], labels, units):
            captions.append(cells[0])
            cells[0] = ""
        if units and len(labels) == 1 and cells[0] == "" and unit_of_header(labels[0]) != labels[0]:
            captions.append(labels[0])
            continue
        if not units and (line.spans or position < len(layout.header) - 1):
            cells = _spread(cells, line, layout.header[position + 1 :], kinds)
        for heading, cell in zip(found, cells, strict=True):
            if units and (only_unit(cell) or kind(cell) == "missing"):
                heading.unit = only_unit(cell)
            elif cell and cell not in heading.labels:
                heading.labels.append(cell)
    _name(found, kinds)
    return found, captions


def _is_caption(corner: str, labels: list[str], units: bool) -> bool:
    """The corner cell of a statement holds "(In millions)" or "Year ended June 30,", not a column's name."""
    if len(corner) > 3 and only_unit(corner) and corner.lower() not in ("units", "days", "hours", "hour"):
        return True
    return bool(PERIOD.search(corner)) and (units or (bool(labels) and all(map(PERIOD.search, labels))))


def _spread(cells: list[str], line: Line, below: list[Line], kinds: list[Kind]) -> list[str]:
    """Give a group's name to each column beneath it."""
    spread = list(cells)
    if line.spans:
        for first, last in line.spans:
            spread[first : last + 1] = [cells[first]] * (last - first + 1)
        return spread
    stub = 1 if kinds[0] == "word" or cells[0] == "" else 0
    named = [c for c in range(stub, len(cells)) if any(lower.cells[c] != "" for lower in below)]
    groups = [c for c in named if cells[c]]
    figures = [c for c in named if kinds[c] != "word"]
    if groups and figures and groups[0] > figures[0] and not cells[0]:
        # Centred over its columns, as text copied from a printed page is.
        share, rest = divmod(len(figures), len(groups))
        shares = [figures[i * share : (i + 1) * share] for i in range(len(groups))]
        repeats = len({str(below[-1].cells[c]) for c in figures}) < len(figures)
        periods = all(PERIOD.search(str(below[-1].cells[c])) for c in shares[0][:1])
        if (
            not rest
            and (repeats or periods)
            and all(g in part for g, part in zip(groups, shares, strict=True))
        ):
            for group, part in zip(groups, shares, strict=True):
                for column in part:
                    spread[column] = cells[group]
            return spread
    for column in named:
        if not spread[column] and (column > stub or kinds[column] == "word"):
            spread[column] = spread[column - 1] if column else ""
    return spread


def _name(found: list[Heading], kinds: list[Kind]) -> None:
    """The lowest label is the name where it is enough; otherwise the labels above it join it."""
    leaves = {heading.labels[-1].casefold() for heading in found if heading.labels}
    figures = [h for h, usual in zip(found, kinds, strict=True) if usual == "number" and h.labels]
    groups = {tuple(heading.labels[:-1]) for heading in figures}
    common = {
        h.labels[0]
        for h in figures
        if len(figures) > 1 and all(h.labels[0] == o.labels[0] for o in figures[:50])
    }
    # Groups that cover the figures alone tell them apart; ones that also cover the labels only sort the columns.
    grouped = len(groups - {()}) > 1 and len(found[0].labels) < 2
    repeated = len({tuple(map(str.casefold, h.labels)) for h in found if h.labels}) > len(leaves)
    for position, heading in enumerate(found):
        for label in heading.labels[-1:] if _is_band(heading.labels) else heading.labels:
            heading.unit = joined(heading.unit, unit_of_header(label))
        if not heading.labels:
            heading.name = "item" if position == 0 and kinds[0] == "word" else f"column_{position + 1}"
        elif repeated or grouped or (len(groups) > 1 and _needs_group(heading.labels)):
            own = [label for label in heading.labels[:-1] if label not in common]
            heading.name = " ".join([*own, heading.labels[-1]])
        else:
            heading.name = heading.labels[-1]
    units: dict[str, set[str]] = {}
    for heading in found:
        units.setdefault(heading.name, set()).add(heading.unit)
    taken: set[str] = set()
    for heading in found:
        by_unit = heading.unit and len(units[heading.name]) > 1
        heading.name = unique(f"{heading.name} ({heading.unit})" if by_unit else heading.name, taken)


def _is_band(labels: list[str]) -> bool:
    """Over "10 < r ≤ 20", the unit of "Share of lorries r (%)" is that of r, and not of the cells."""
    band = _BAND.fullmatch(labels[-1]) if len(labels) > 1 else None
    return band is not None and band[1] in re.findall(r"[A-Za-zµα-ω]+", labels[-2])


def _needs_group(labels: list[str]) -> bool:
    """A year says too little under "Sales", and "(restated)" under "2018"."""
    return bool(PERIOD.fullmatch(labels[-1]) or labels[-1][0] in "(（" or PERIOD.fullmatch(labels[0]))


def unique(name: str, taken: set[str]) -> str:
    """SQL ignores letter case, so names must differ by more."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}_{number}"
    taken.add(candidate.casefold())
    return candidate
