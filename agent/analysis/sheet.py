"""A table of figures, and the findings that code words from it. Each figure in the words keeps its cell."""

import re
from dataclasses import dataclass, field

from agent.evidence.ledger import Cell, Evidence, Meaning
from agent.lang.messages import in_language, tr
from agent.lang.numbers import Number, rounded, written
from agent.lang.units import with_unit
from agent.language import Language
from agent.query.answer import as_text

POINTS = "pp"  # the unit of a difference between percentages
_MARK = re.compile("\ue000(\\d+),(\\d+)\ue001(.*?)\ue002")


def amount(value: Number, unit: str, language: Language, beside: Number = 0) -> str:
    """As a manager reads it: no pence on a thousand pounds, or on what stands beside as much."""
    if unit == POINTS:
        return tr(language, "{written} points", written=written(value, 2))
    is_coarse = unit != "%" and max(abs(value), beside) >= 1000 and abs(value) >= 10
    return with_unit(rounded(value, 0) if is_coarse else value, unit, language)


@dataclass
class Sheet:
    language: Language
    description: str
    keys: list[str]
    columns: dict[str, Meaning] = field(default_factory=dict)
    heading: str = ""  # of the part of an answer that it belongs in
    sql: str = ""
    chart: str = "none"
    scope: list[str] = field(default_factory=list)
    segments: list[str] = field(default_factory=list)
    period: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    rows: list[tuple[list[Cell], dict[str, Number | None]]] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)

    def say(self, wording: str) -> None:
        line = in_language(wording, self.language)
        self.lines.append(line[:1].upper() + line[1:])

    def add(self, labels: list[Cell], *values: Number | None, is_total: bool = False) -> int:
        """The values are in the order of the columns. Returns the row's position."""
        self.totals += [len(self.rows)] * is_total
        self.rows.append((labels, dict(zip(self.columns, values, strict=False))))
        return len(self.rows) - 1

    def value(self, row: int, column: int) -> Number | None:
        return self.rows[row][1].get(list(self.columns)[column])

    def cell(self, row: int, column: int, *, size: bool = False, text: str = "") -> str:
        """A figure for a line. `column` counts the figures' columns; `size` leaves the sign to the sentence."""
        value, meaning = self.value(row, column), list(self.columns.values())[column]
        if value is None:
            return tr(self.language, "n/a")
        unit = meaning.get("unit", "")
        unit = POINTS if unit == "%" and meaning.get("role") == "change" else unit
        alike = [name for name, other in self.columns.items() if other.get("unit", "") == unit]
        rows = self.rows if "labels" in meaning else []  # facts are unlike each other
        beside = max((abs(own.get(name) or 0) for _, own in rows for name in alike), default=0)
        text = text or amount(abs(value) if size else value, unit, self.language, beside)
        return f"\ue000{row},{len(self.keys) + column}\ue001{as_text(text)}\ue002"

    def fact(
        self,
        label: str,
        value: Number,
        unit: str = "",
        *,
        size: bool = False,
        text: str = "",
        column: str = "",
        group: str | None = None,
    ) -> str:
        """A figure in a table of unlike things. Unless its column is named, each unit has one."""
        name = column or unit or tr(self.language, "figure")
        self.columns.setdefault(name, {"unit": unit})
        named = list[Cell]([label, group][: len(self.keys)])
        free = (
            n
            for n, (labels, own) in enumerate(self.rows)
            if labels == named and own.get(name, value) == value
        )
        if (row := next(free, None)) is None:
            row = self.add(named)
        self.rows[row][1][name] = value
        return self.cell(row, list(self.columns).index(name), size=size, text=text)

    def table(self, rows: list[int], columns: list[int]) -> None:
        """Some of its cells, as a table among the lines."""
        names = [*self.keys, *(list(self.columns)[column] for column in columns)]
        grid = [
            [as_text(name[:1].upper() + name[1:]) for name in names],
            ["---"] * len(self.keys) + ["--:"] * len(columns),
        ]
        for row in rows:
            labels = [as_text("" if label is None else label) for label in self.rows[row][0]]
            grid.append([*labels, *(self.cell(row, column) for column in columns)])
        self.lines += ["", *(f"| {' | '.join(cells)} |" for cells in grid), ""]

    def evidence(self, tool: str, source: str, locator: str) -> Evidence:
        marked, text, cells, done = "\n".join(self.lines).strip(), "", [], 0
        for match in _MARK.finditer(marked):
            text += marked[done : match.start()]
            cells.append([len(text), len(text) + len(match[3]), int(match[1]), int(match[2])])
            text, done = text + match[3], match.end()
        text += marked[done:]
        item: Evidence = {
            "id": "",
            "tool": tool,
            "source": source,
            "locator": locator,
            "text": text.replace("\\", ""),
            "columns": [*self.keys, *self.columns],
            "rows": [[*labels, *(_stored(own.get(n)) for n in self.columns)] for labels, own in self.rows],
            "meanings": [*(Meaning(labels=[key]) for key in self.keys), *self.columns.values()],
            "total_rows": self.totals,
            "scope": self.scope,
            "description": self.description,
            "wording": {"text": text, "cells": cells},
            "heading": self.heading,
            "chart": self.chart,
            "segments": list(dict.fromkeys(self.segments)),
        }
        if self.sql:
            item["sql"] = self.sql
        if self.period:
            item["period"] = self.period
        return item

    def resting_on(self, query: Evidence, tool: str) -> Evidence:
        """As evidence, with the files, house rules and caveats of a query on the same rows."""
        item = self.evidence(tool, query["source"], query["locator"])
        item["rules"] = query["rules"]
        if "notice" in query:
            item["notice"] = query["notice"]
        return item


def _stored(value: Number | None) -> Number | None:
    """Four places keep a coefficient whole, and a small p-value keeps its digits."""
    if value is None or isinstance(value, int):
        return value
    return float(f"{value:.4g}") if abs(value) < 0.1 else rounded(value, 2 if abs(value) >= 10 else 4)
