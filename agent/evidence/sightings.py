"""Where a figure stands in the evidence, whatever it is said of; and what must stand there to the letter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from agent.evidence.beside import is_arithmetic_on, operands_of
from agent.evidence.claims import Claim
from agent.evidence.columns import Columns
from agent.evidence.copies import is_ruled_out, may_be_copied_from, rival_columns
from agent.evidence.findings import Finding, phrases
from agent.evidence.grid import Grid
from agent.evidence.grids import Grids
from agent.evidence.judging import agreement, finding_of
from agent.evidence.ledger import Evidence, is_by_sql
from agent.evidence.quantities import Quantity, quantities_in
from agent.evidence.results import Doubt
from agent.evidence.tables import Value
from agent.evidence.tokens import Words, of_kind, stems_in
from agent.lang.messages import tr
from agent.lang.periods import ALWAYS
from agent.lang.words import folded, sentences_in
from agent.language import Language

ADDRESS = re.compile(r"https?://[^\s<>)\]，。；）\"']+(?<![.,;:!?])")
CODE = re.compile(r"(?<![A-Za-z\d/_-])(?!FY|CY|CI|[QH]\d\b)[A-Z]{1,3}-?\d{3,}(?![A-Za-z\d_]|[.,]\d)")
QUOTATION = re.compile(r'"(?:[^"\s]+ ){3,60}[^"\s]+"|“(?:(?:[^”\s]+ ){3,60}[^”\s]+|[^”\s]{10,200})”')
MOST_SIGHTINGS = 30
EVERYDAY = (1, 2, 3, 4, 7, 10, 12, 24, 30, 52, 60, 100, 365, 1000)  # need no source in a formula


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", folded(text))


def _subtotals(grid: Grid) -> list[list[float]]:
    """Of a long table: for each column, its sums by label and by month."""
    groups: list[list[float]] = []
    for column in grid.columns if len(grid.rows) > 6 else ():
        for labels in grid.labels.values():
            sums: Counter[tuple[str, object]] = Counter()
            for label, row in (
                (label, row) for label, rows in labels.items() for row in rows if len(labels) <= 12
            ):
                month = day.first.replace(day=1) if grid.dated and (day := grid.dated[row]) else None
                for key in {(label, month), (label, None), ("", month), ("", None)}:
                    sums[key] += cell[0] * cell[2] if (cell := grid.cell(row, column)) else 0  # type: ignore[assignment]
            groups.append([0, *list(sums.values())[:60]])
    return groups


class Sightings:
    def __init__(self, evidence: Sequence[Evidence], grids: Grids, question: str, language: Language) -> None:
        self.evidence, self.grids, self.question, self.language = evidence, grids, question, language
        self._read: dict[int, list[Quantity]] = {}

    def _quantities(self, item: Evidence) -> list[Quantity]:
        if id(item) not in self._read:
            told = [
                item.get("description", ""),
                *item.get("scope", []),
                *item.get("columns", []),
                item["locator"],
            ]
            if not any(
                meaning.get("constant")
                for meaning in item.get("meanings", [])[1:] or item.get("meanings", [])
            ):
                told += re.findall(r"(?<![\w.'-])\d+(?:\.\d+)?", item.get("sql", ""))
            own = "" if "formula" in item or is_by_sql(item) else item["text"]
            self._read[id(item)] = quantities_in(
                re.sub(r"(?<=[a-z])[ _](?=\d)", "; ", "\n".join([own, *told]))
            )
        return self._read[id(item)]

    def cells(self, claim: Claim, cites: Sequence[str] = ()) -> Iterator[tuple[Columns, int, Value]]:
        """Each cell that has its value, with its row."""
        assert claim.quantity
        unsigned = replace(
            claim,
            role="change",
            sign=0,
            quantity=replace(claim.quantity, value=abs(claim.quantity.value), is_signed=False),
        )
        for grid in self.grids.cited(cites):
            for column, row in grid.near(claim.quantity):
                binding = Columns(grid, claim, [column], [], self.language)
                value = binding.cell(row, column)
                if value and agreement(unsigned, value) == "equal":
                    yield binding, row, binding.labelled(value, column)

    def is_in(self, claim: Claim, cites: Sequence[str]) -> bool:
        """Whether one of these sources has the very figure, whatever it is of."""
        quantity = claim.quantity
        if not quantity:
            return False
        passages = [item for item in self.evidence if item["id"] in cites and "rows" not in item]
        return any(self.cells(claim, cites)) or any(
            other.value == quantity.value for item in passages for other in self._quantities(item)
        )

    def in_a_cell(self, claim: Claim, cites: Sequence[str]) -> Finding | None:
        """Of the cells that have its value and that its names do not rule out, the one that its words fit best."""
        sighted = (
            self._sighting(claim, binding, row, value)
            for binding, row, value in self.cells(claim, cites)
            if binding.allows(row, value) and agreement(claim, value) == "equal" and not claim.each
        )
        return max(
            islice(sighted, MOST_SIGHTINGS), key=lambda each: (each.is_confirmed, each.fit), default=None
        )

    def _sighting(self, claim: Claim, binding: Columns, row: int, value: Value) -> Finding:
        finding, grid = finding_of(value, claim, self.language), binding.grid
        binding.loose = {row}
        binding.place([*claim.words, *(name for name in claim.names if not grid.has(name))])
        finding.unplaced, finding.fit = phrases([*claim.blockers, *binding.unplaced]), binding.fit
        is_barred = bool(claim.blockers or of_kind(binding.unplaced, "grain", "per", "except"))
        is_barred |= any(map(grid.rules_out, claim.own_names))
        is_told = len(grid.rows) == 1 or str(grid.rows[row][0]) in claim.sentence or binding.is_named_row(row)
        is_settled = is_told and binding.is_then(value) and grid.is_result and not finding.unplaced
        is_settled &= not (claim.is_end or rival_columns(claim, grid, binding.own[0]))
        finding.doubt = None if is_barred or is_settled else finding.doubt
        is_level = claim.role != "change" and not (claim.is_start or claim.is_end)
        finding.is_sighting = True
        finding.is_in_its_row = is_level and binding.is_named_row(row) and binding.is_then(value)
        return finding

    def left_open(self, claim: Claim, cites: Sequence[str], *, is_understood: bool) -> Finding | None:
        """A cell of a result that it may have been copied from, as far as its clause says. A model is shown its sign."""
        for binding, row, value in (
            self.cells(claim, cites) if claim.is_a_figure and not claim.part.is_limit else ()
        ):
            is_a_source = binding.grid.is_result and may_be_copied_from(
                claim, binding.own[0], is_understood=is_understood
            )
            if is_a_source and not is_ruled_out(claim, binding, row, value):
                finding = self._sighting(replace(claim, names=claim.own_names), binding, row, value)
                doubt = Doubt(claim.wording, value.label + ": -X" * (value.amount < 0))
                kinds = ["except", *["per"] * (not binding.grid.words_of(row).has("per"))]
                is_barred = claim.blockers or claim.grain or claim.each or of_kind(claim.words, *kinds)
                verdict = "unconfirmed" if is_barred else finding.verdict
                return replace(finding, verdict=verdict, doubt=None if is_barred else doubt)
        return None

    def in_its_row(self, claim: Claim) -> Finding | None:
        """A cell of a copied table whose columns are a model's aliases. Its heading may well mean that column."""
        for binding, row, value in self.cells(claim) if claim.quantity and claim.column else ():
            item, label = binding.grid.item, str(binding.grid.rows[row][0])
            is_dated = (
                claim.role == "level"
                and len(of_kind(claim.part.tokens, "period")) == 1
                and bool(binding.own[0].dates)
            )
            is_its = binding.is_among_the_named(row) and (
                binding.is_named_row(row) or claim.wording.startswith((f"{label},", f"{label} "))
            )
            if is_by_sql(item) and is_its and (not is_dated or binding.is_then(value)):
                return finding_of(value, claim, self.language)
        return None

    def in_another_cell(self, claim: Claim, cites: Sequence[str]) -> Finding | None:
        """It was copied from a row or a period that its own clause rules out, where the one it names has no figure."""
        own = replace(claim, names=claim.own_names, when=claim.own_when)
        cells = (
            list(self.cells(claim, cites))
            if claim.role == "level"
            and claim.is_clear
            and not claim.blockers
            and not claim.aggregate
            and not claim.part.has("total", "together")
            and "," not in (claim.when.name if claim.when else "")
            else []
        )
        if not cells or any(
            binding.allows(row, value, is_any_kind=True) for binding, row, value in self.cells(own)
        ):
            return None
        binding, _, value = cells[0]
        binding.place(list(claim.words))
        detail = tr(self.language, "it is the figure for {label}", label=value.label)
        return None if binding.unplaced else Finding("misplaced", detail, value.evidence, fit=binding.fit)

    def pointed_at(self, claim: Claim, said: str) -> Finding | None:
        """The writer's word keeps a figure from being wrong, if that cell has it and the clause names no other row."""
        own = replace(claim, names=claim.own_names)
        for binding, row, value in self.cells(own) if claim.quantity else ():
            is_other = any(map(binding.grid.has, own.names)) and not binding.is_named_row(row)
            # Of a tool's table the writer saw only the wording, and not what its columns are called.
            is_worded = "wording" in binding.grid.item and stems_in(said) & stems_in(value.label)
            if (is_worded or _letters(binding.own[0].name) in _letters(said)) and not is_other:
                detail = tr(self.language, "the writer points to {label}", label=value.label)
                return Finding("unconfirmed", detail, value.evidence, cells=value.cells)
        return None

    def is_anywhere(self, claim: Claim) -> bool:
        quantity = claim.quantity
        assert quantity
        bare = replace(quantity, value=abs(quantity.value))
        in_a_label = re.compile(rf"(?<![\d.,]){bare.value:g}(?![\d.,])")
        if any(
            in_a_label.search(label)
            for g in self.grids.grids.values()
            for axis in g.labels.values()
            for label in axis
        ):
            return True
        return any(
            self.cells(replace(claim, quantity=replace(bare, unit=bare.unit * bare.is_percent)))
        ) or any(
            bare.agreement(abs(other.value) * (quantity.factor_from(other.unit) or 1)) != "other"
            for item in self.evidence
            for other in self._quantities(item)
        )

    def has_date(self, name: str, claim: Claim) -> bool:
        """A date that is proposed, foreseen or denied needs no source."""
        years = re.findall(r"\d{4}", name)
        spans = [grid.calendar.dates for grid in self.grids.grids.values() if grid.calendar.dates != ALWAYS]
        told = " ".join(own + str(item.get("columns")) for item, own in self._texts)
        return claim.part.has("should", "might", "not") or all(
            year in told or any(span.first.year <= int(year) <= span.last.year for span in spans)
            for year in years
        )

    def may_be_worked_out(self, claim: Claim, cites: Sequence[str], beside: Sequence[float]) -> bool:
        """From two figures beside it, or two of one row, column or passage; or as a count or sum of rows."""
        quantity, groups = claim.quantity, [list(beside)]
        assert quantity
        if quantity.is_loose or quantity.hedge:
            return True
        for grid in self.grids.cited(cites):
            if not quantity.unit and quantity.value <= len(grid.rows) and float(quantity.value).is_integer():
                return True
            is_as_printed = not (quantity.unit or quantity.is_scaled)
            table = [
                [
                    c[0] * (1 if is_as_printed else c[2]) if (c := grid.cell(row, column)) else 0
                    for column in grid.columns
                ]
                for row in range(min(len(grid.rows), 40))
            ]
            for column in zip(*table, strict=True):
                running = [sum(column[:n]) for n in range(2, len(column) + 1)]
                groups += [
                    list(column),
                    [*running, 0],
                    *([each, running[-1]] for each in (*column, *running) if running),
                ]
            groups += table + _subtotals(grid)
        groups += [
            [q.value for q in quantities_in(line) if not q.is_percent]
            for item in self.evidence
            if (item["id"] in cites or not cites) and "rows" not in item
            for line in sentences_in(item["text"])
        ]
        return any(is_arithmetic_on(claim, group) for group in groups)

    @cached_property
    def _calculations(self) -> list[tuple[Evidence, float]]:
        return [
            (item, float(item["text"].rpartition("= ")[2])) for item in self.evidence if "formula" in item
        ]

    def calculated(self, claim: Claim) -> Finding | None:
        """A result of `calculate` counts if its operands are in the evidence, in rows that the claim allows."""
        for item, result in self._calculations:
            operands = operands_of(item["formula"])
            is_fraction = claim.is_percent and abs(result) < 1 and "100" not in item["formula"]
            value = Value(result * (100 if is_fraction else 1), item["formula"], item, [])
            if len(operands) < 2 or agreement(claim, value) != "equal":
                continue
            if all(self._is_grounded(operand, claim) for operand in operands) and not set(operands) <= set(
                EVERYDAY
            ):
                known = Words(
                    self.question,
                    *(other["text"] for other in self.evidence),
                    *(
                        g.about.chinese + " ".join(g.about.all | {w for c in g.columns for w in c.words.all})
                        for g in self.grids.grids.values()
                    ),
                )
                left = [token for token in claim.words if not all(map(known.means, token.words))]
                doubt = (
                    Doubt(claim.wording, f"{self.question} {item['formula']}")
                    if left and not claim.blockers
                    else None
                )
                return Finding(
                    "derived",
                    item["text"],
                    item,
                    phrases([*claim.blockers, *left]),
                    doubt,
                    formula=item["formula"],
                    amount=result,
                )
        return None

    def _is_grounded(self, operand: float, claim: Claim) -> bool:
        places = len(f"{operand:.10g}".partition(".")[2])
        probe = replace(claim, quantity=Quantity(0, 0, operand, 10.0**-places), role="level", when=None)
        cells = list(self.cells(probe))
        if operand in EVERYDAY or any(binding.allows(row, value) for binding, row, value in cells):
            return True
        results = [result for _, result in self._calculations]
        said = [q.value for item in self.evidence if "rows" not in item for q in self._quantities(item)]
        stated = (*said, *results, *(quantity.value for quantity in quantities_in(self.question)))
        return any(
            abs(abs(value) - each) <= 10.0**-places / 2
            for value in stated
            for each in (operand, 100 * operand)
        )

    @cached_property
    def _texts(self) -> list[tuple[Evidence, str]]:
        return [
            (
                item,
                "\n".join(
                    [
                        item["text"],
                        item["source"],
                        item["locator"],
                        item.get("notice", ""),
                        *map(str, item.get("rows", [])),
                    ]
                ),
            )
            for item in self.evidence
        ]

    @cached_property
    def _spelt(self) -> list[tuple[Evidence, str]]:
        return [(item, _letters(text)) for item, text in self._texts]

    def verbatim(self, text: str, plain: str) -> Iterator[tuple[int, int, Finding]]:
        """Web addresses, codes such as G102, and quotations."""
        language = self.language
        for pattern, source in (
            (ADDRESS, re.sub(r"`[^`]*`", lambda m: " " * len(m[0]), text)),
            (QUOTATION, plain),
            (CODE, plain),
        ):
            for match in pattern.finditer(source):
                said = match[0]
                if pattern is ADDRESS:
                    holders = (
                        i
                        for i, own in self._texts
                        if said.rstrip("/") in (a.rstrip("/") for a in ADDRESS.findall(own))
                    )
                else:
                    pieces = [_letters(piece) for piece in re.split(r"…|\.\.\.", said)]
                    holders = (item for item, own in self._spelt if all(piece in own for piece in pieces))
                if holder := next(holders, None):
                    if pattern is QUOTATION:
                        yield *match.span(), Finding("found", tr(language, "quoted to the letter"), holder)
                elif _letters(said) not in _letters(self.question):
                    yield *match.span(), Finding("unsupported")
