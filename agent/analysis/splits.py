"""A change split by a column, in parts that add up to it."""

import math
from dataclasses import dataclass, replace

from agent.definitions import per_row
from agent.definitions.entries import BLANK
from agent.definitions.folder import Definitions
from agent.definitions.numbers import is_percent
from agent.definitions.sources import Column
from agent.definitions.terms import Math, Part, Term
from agent.files import Folder, sql
from agent.lang.messages import msg
from agent.query.bind import Bound, Test
from agent.query.compile import compiled, slots_of
from agent.query.refusals import Unanswerable
from agent.query.shapes import Rank

MOST_COLUMNS = 14
MOST_VALUES = 4900  # of one column: those that moved furthest the way of the whole
Where = tuple[tuple[Column, str], ...]
Ends = tuple[float, float]  # what is compared with, and the figure itself


@dataclass(frozen=True)
class Segment:
    where: Where
    amounts: Ends  # for a ratio, of its numerator
    bases: Ends | None  # of a ratio's denominator
    part: float  # of the whole change

    @property
    def ends(self) -> tuple[float | None, float | None]:
        if not self.bases:
            return self.amounts
        start, end = (
            top / base if base else None for top, base in zip(self.amounts, self.bases, strict=True)
        )
        return start, end

    @property
    def size(self) -> float:
        return sum(map(abs, self.bases or self.amounts))

    def without(self, others: list["Segment"]) -> "Segment":
        def less(own: Ends, theirs: list[Ends]) -> Ends:
            return own[0] - sum(each[0] for each in theirs), own[1] - sum(each[1] for each in theirs)

        bases = self.bases and less(self.bases, [other.bases for other in others if other.bases])
        amounts = less(self.amounts, [other.amounts for other in others])
        return Segment(self.where, amounts, bases, self.part - sum(other.part for other in others))


def narrowed(bound: Bound, where: Where) -> Bound:
    tests = [Test(column, column.plain, "=", (value,)) for column, value in where]
    return replace(bound, tests=[*bound.tests, *tests])


def measuring(bound: Bound, term: Term) -> Bound:
    return replace(bound, figures=[replace(bound.figures[0], term=term, aggregate="sum")], part=[])


def _readable(column: Column, known: Definitions) -> Column:
    """A code such as "CC20" by the first name that its look-up has for each."""
    if column.kind != "text" or not all(any(map(str.isdigit, value)) for value in column.values[:20]):
        return known.shown_as(column)
    names = (
        other
        for join in known.entries.joins
        if (column.table, column.name) in ((join.table, join.column), (join.to, join.key))
        for other in known.source(join.to).of_kind("text")
        if other.name != join.key and other.distinct == known.source(join.to).rows
    )
    return next(names, column)


def columns_of(bound: Bound) -> list[Column]:
    """What the rows can be told apart by, coarsest first. Against a budget, only what it has too."""
    known, source = bound.known, bound.figures[0].parts[0].source
    fixed = [test.subject for test in bound.tests if test.sign == "=" and len(test.values) == 1]
    found = dict.fromkeys(_readable(column, known) for column in known.reach(source) if column.is_label)
    own = {column for part in bound.figures[0].parts for column in per_row.columns_of(part.value)}
    # A rate with few levels, such as a discount, sorts rows as a label does.
    found |= dict.fromkeys(
        c for c in source.of_kind("number") if is_percent(c) and c.distinct <= 15 and c not in own
    )
    sources = {
        part.source for figure in filter(None, [*bound.figures, bound.budget]) for part in figure.parts
    }

    def is_useful(column: Column) -> bool:
        is_a_record = column.name == source.entity or (
            column.table == source.name and column.distinct > max(source.rows / 2, 30)
        )
        # A code beside its name says the same thing less readably.
        is_twin = column.kind == "id" and any(
            other.kind == "text" and abs(other.distinct - column.distinct) <= column.distinct // 50
            for other in found
            if other.table == column.table and other.plain.split()[0] == column.plain.split()[0]
        )
        is_everywhere = all(
            each is source or (column.is_label and known.counterpart(each, column)) for each in sources
        )
        return column.distinct > 1 and column not in fixed and is_everywhere and not (is_a_record or is_twin)

    def is_own(column: Column) -> bool:
        """A look-up's column with a value for each of its rows only renames the column that leads to it."""
        path = known.paths(source)[column.table]
        link = known.source(path[-1].table).column(path[-1].column) if path else None
        return not link or _readable(link, known) is column or column.distinct < 0.9 * link.distinct

    # A look-up may repeat a column that the rows have themselves.
    useful: dict[tuple[str, int], Column] = {}
    for column in filter(is_own, filter(is_useful, found)):
        useful.setdefault((column.plain, column.distinct), column)
    return sorted(useful.values(), key=lambda column: column.distinct)[:MOST_COLUMNS]


def _quotient(term: Term) -> tuple[Term, Term] | None:
    if isinstance(term, Part) and term.combine == "average" and not term.is_level:
        return replace(term, combine="sum"), replace(term, combine="count")
    if not isinstance(term, Math):
        return None
    if term.sign == "/" and not isinstance(term.right, float):
        return term.left, term.right
    for inner, factor in ((term.left, term.right), (term.right, term.left)):
        if term.sign == "*" and isinstance(factor, float) and (found := _quotient(inner)):
            return Math("*", found[0], factor), found[1]
    return None


def _sides(bound: Bound) -> list[Bound]:
    """The one amount, or a ratio's numerator and denominator."""
    figure = bound.figures[0]
    if bound.part:
        chosen = replace(bound, tests=[*bound.tests, *bound.part])
        return [measuring(chosen, Math("*", figure.term, 100.0)), measuring(bound, figure.term)]
    if not figure.over and (figure.is_additive or figure.aggregate == "distinct"):
        return [bound]
    if not figure.over and not bound.budget and (quotient := _quotient(figure.term)):
        return [measuring(bound, term) for term in quotient]
    raise Unanswerable(
        msg(
            "A change in this figure of {name} has no parts that add up. Shall I explain the total?",
            name=figure.measure.name,
        )
    )


class Splitter:
    """Raises Unanswerable for a median and the like."""

    def __init__(self, bound: Bound, folder: Folder) -> None:
        self.bound, self.folder = replace(bound, groups=[]), folder
        self.sides = _sides(self.bound)
        amounts, *bases = (found.get("", (0.0, 0.0)) for found in self.ends_of(self.sides))
        if bases and not all(bases[0]):
            raise Unanswerable(
                msg("One of the two periods has no rows to compare. Which periods should I use?")
            )
        self.whole = Segment((), amounts, bases[0] if bases else None, 0)
        start, end = self.whole.ends
        self.whole = replace(self.whole, part=(end or 0) - (start or 0))

    def grouped(self, side: Bound, column: Column, within: Where = ()) -> Bound:
        rank = Rank(count=MOST_VALUES, lowest=self.whole.part < 0, by="change")
        query = side.query.model_copy(update={"rank": rank if column.distinct > MOST_VALUES else None})
        return replace(narrowed(side, within), groups=[column], query=query)

    def ends_of(self, bounds: list[Bound]) -> list[dict[str, Ends]]:
        """For each query, both figures by label."""
        found = []
        for bound, rows in zip(bounds, sql.select(self.folder.home, *map(compiled, bounds)), strict=True):
            roles, width = [slot.role for slot in slots_of(bound)], len(bound.groups)
            start, end = (
                width + roles.index(role) for role in ("budget" if bound.budget else "base", "value")
            )
            found.append(
                {
                    _label(row[0]) if width else "": (float(row[start] or 0), float(row[end] or 0))
                    for row in rows
                    if not row[-2]
                }
            )
        return found

    def split(self, wanted: list[tuple[Segment, Column]]) -> list[list[Segment]]:
        """Each segment by a column. No parts where they would not add up, as when one order has two products."""
        bounds = [self.grouped(side, column, of.where) for of, column in wanted for side in self.sides]
        found, splits = iter(self.ends_of(bounds) if bounds else []), []
        for of, column in wanted:
            amounts, *bases = (next(found) for _ in self.sides)
            parts = [
                self._segment(
                    (*of.where, (column, label)),
                    amounts.get(label, (0, 0)),
                    bases[0].get(label, (0, 0)) if bases else None,
                )
                for label in (bases[0] if bases else amounts)
            ]
            rest = of.without(parts)
            is_whole = all(
                math.isclose(left, 0, abs_tol=1e-7 * max(of.size, 1)) for left in (rest.bases or rest.amounts)
            )
            is_cut = len(parts) >= MOST_VALUES and not bases and self.bound.figures[0].is_additive
            splits.append(parts if is_whole or is_cut else [])
        return splits

    def _segment(self, where: Where, amounts: Ends, bases: Ends | None) -> Segment:
        if not bases or not self.whole.bases:
            return Segment(where, amounts, None, amounts[1] - amounts[0])
        # Measured from the old overall rate, so that growing at that rate contributes nothing.
        rate = self.whole.amounts[0] / self.whole.bases[0]
        start, end = ((amounts[n] - rate * bases[n]) / self.whole.bases[n] for n in (0, 1))
        return Segment(where, amounts, bases, end - start)


def _label(cell: object) -> str:
    return BLANK if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)
