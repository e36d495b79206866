"""A formula in prose, read by code: "Billings are hours times the rate, less the rebate".

It reads only a sentence whose every operand is a column or a measure. Any other is left to a model.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from agent.definitions import formulas
from agent.definitions.equations import ASIDE, Equation, rule
from agent.definitions.folder import Definitions
from agent.definitions.measures import rows_of
from agent.definitions.mentions import Mentions, Named, Valued, span
from agent.definitions.numbers import is_percent, is_price
from agent.definitions.principal import main_measure
from agent.definitions.sources import Column, Source
from agent.lang import units
from agent.lang.numbers import find_numbers
from agent.lang.words import cues_in, has_cue, is_empty, is_han, likeness, signals, words_in

SIGNS = {">": ">", ">=": ">=", "<": "<", "<=": "<=", "or more": ">=", "or less": "<="}
OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}


@dataclass(frozen=True)
class Solved:
    source: Source
    tree: formulas.Node
    score: float
    part: Valued | None = None  # it is this value's share of the tree
    is_share: bool = False
    whole: Valued | None = None  # the rows that the share is taken among
    unplaced: int = 0  # words that name nothing


def operators_in(said: str) -> list[str]:
    return [
        match[0]
        for name in ("+", "-", "*", "/", "and", "until", "that")
        for match in rule(name).finditer(said)
    ]


def solve(equation: Equation, known: Definitions) -> Solved | None:
    """On the table that fits its words best."""
    found = []
    for source in known.sources:
        if known.role(source).kind != "budget":
            reader = _Reader(known, source, equation.names)
            tree = reader.whole(equation)
            if tree is not None and reader.own:
                score = reader.score + (known.role(source).kind != "lookup") / 5
                found.append(
                    Solved(source, tree, score, reader.part, reader.is_share, reader.among, reader.unplaced)
                )
    return max(found, key=lambda solved: (solved.score, solved.source.rows), default=None)


class _Reader:
    """In prose, division binds last: "sales less cost, divided by sales"."""

    def __init__(self, known: Definitions, source: Source, defined: list[str]) -> None:
        self.known, self.source, self.defined = known, source, defined
        self.score, self.own, self.is_share = 0.0, False, False
        self.part: Valued | None = None
        self.among: Valued | None = None
        self.unplaced, self.counts = 0, True

    def whole(self, equation: Equation) -> formulas.Node | None:
        if equation.holds is not None:
            return self.test(equation.said, equation.holds)
        said, _, last = equation.said.rpartition(",")
        tree = self.quotient(equation.said)
        if tree is None and signals("tax", last):  # "net of VAT", where no column holds any
            tree = self.quotient(said)
        if (
            isinstance(tree, formulas.Operation)
            and tree.sign in "+-"
            and self._is_count(tree.left) != self._is_count(tree.right)
        ):
            # Neither "invoices net of VAT" nor "less any line discount" sets money against a count.
            self.score, self.unplaced, self.counts = 0.5, 0, False
            return self.quotient(equation.said) or self.operand(equation.said)
        return tree

    def _is_count(self, node: formulas.Node) -> bool:
        measures = self.known.measures(node, self.source) if isinstance(node, str) else []
        return bool(measures) and measures[0].combine in ("count", "distinct")

    def test(self, said: str, holds: bool = True) -> formulas.Node | None:
        """ "more than 30 minutes late", or "score 4 or 5"."""
        numbers = [number for number in find_numbers(said) if not number.spelt]
        signs = [SIGNS[cue.kind] for cue in cues_in(said) if cue.kind in SIGNS]
        if not numbers:
            return self._test_of_dates(said, holds) or self._test_of_two(said, holds)
        mentions = Mentions(said)
        options = [(mentions.column(c, self.known), c) for c in self.source.of_kind("number")]
        if not isinstance(column := self._best(said, options), Column):
            return None
        given = next((found.unit for found in units.find_units(said)), "")
        own = column.measured_in
        limit = float(numbers[0].value) * ((given and own and units.factor(given, own)) or 1)
        if len(numbers) == 2 and not signs and numbers[1].value == column.high == limit + 1:
            signs, numbers = [">="], numbers[:1]
        if len(signs) != 1 or len(numbers) != 1:
            return None
        self.own, self.unplaced = True, 0
        return formulas.Operation(signs[0] if holds else OPPOSITE[signs[0]], column.name, limit)

    def _test_of_dates(self, said: str, holds: bool) -> formulas.Node | None:
        """ "it goes out on or before its due date". Where no other date is named, it is the one that counts."""
        in_time = rule("no_later").search(said)
        if not (word := in_time or rule("later").search(said)) or len(self._split(said, "-")) > 1:
            return None
        dates = [c for c in self.source.of_kind("date") if not c.periods]
        done, due = (
            self._best(side, [(Mentions(side).column(c, self.known), c) for c in dates])
            for side in (said[: word.start()], said[word.end() :])
        )
        done = done or self.known.date_of(self.source)
        if not isinstance(done, Column) or not isinstance(due, Column) or done is due:
            return None
        self.own, self.unplaced = True, 0
        return formulas.Operation("<=" if bool(in_time) == holds else ">", done.name, due.name)

    def _test_of_two(self, said: str, holds: bool) -> formulas.Node | None:
        """ "the day of delivery less the day of collection is within the promised time"."""
        cues = [cue for cue in cues_in(said) if cue.kind in OPPOSITE]
        if len(cues) != 1:
            return None
        sides = [
            self._dates_apart(side) or self.sum(side) for side in (said[: cues[0].start], said[cues[0].end :])
        ]
        if sides[0] is None or sides[1] is None or sides[0] == sides[1]:
            return None
        return formulas.Operation(cues[0].kind if holds else OPPOSITE[cues[0].kind], sides[0], sides[1])

    def quotient(self, said: str) -> formulas.Node | None:
        said = rule("times_100").sub("", said)
        if share := rule("share_of").match(said):
            self.is_share, rest = True, said[share.end() :]
            sides = self._split(rest, "that")
            if any(not number.spelt for number in find_numbers(rest)):
                return self.test(sides[-1])
            if (part := self._value(sides[-1])) and (whole := self.sum(sides[0]) or self._rows()):
                self.part = part
                return whole
            if (
                len(sides) == 2
                and (top := self.sum(sides[1])) is not None
                and (bottom := self.sum(sides[0])) is not None
            ):
                return formulas.Operation("/", top, bottom) if top != bottom else None
            said = rest
        sides = self._split(said, "/")
        if len(sides) == 1:
            return None if self.is_share else self.sum(said)
        self.is_share |= bool(rule("as_share").search(said))
        top, bottom = self.sum(sides[0]), self.sum(sides[1])
        is_rate = any(has_cue(name, "per") or has_cue(name, "average") for name in self.defined)
        is_per = has_cue(said[len(sides[0]) : len(said) - len(sides[-1])], "per")
        if isinstance(top, formulas.Operation) and top.sign in "+-" and is_per and not is_rate:
            return top  # in "sales less the cost per bottle", it is the cost that is per bottle
        part = self._value(sides[0])
        if part and bottom is None and (among := self._value(sides[1])) and among.column is part.column:
            bottom = self._rows()  # "missed over attended plus missed"
        # "cancelled bookings divided by all bookings"
        if (
            part
            and bottom is not None
            and (top in (None, bottom, part.column.name) or self._is_count(bottom))
        ):
            self.part, among = part, self._value(sides[1])
            self.among = among if among and among.column is part.column else None
            return bottom
        if top is None or bottom is None or top == bottom:
            return None
        # "Readings that were not too warm", where the column counts those that were.
        if isinstance(top, str) and has_cue(sides[0], "not") and not has_cue(top, "not") and self.is_share:
            top = formulas.Operation("-", bottom, top)
        return formulas.Operation("/", top, bottom)

    def sum(self, said: str) -> formulas.Node | None:
        if duration := self._duration(said) or self._dates_apart(said):
            return duration
        if rule("sum").search(said):
            return self._chain(
                [("+", part) for part in self._split(rule("sum").sub(" ", said), "and")], self.product
            )
        masked, start, sign, parts = self._masked(said), 0, "+", []
        for match in sorted(
            [*rule("+").finditer(masked), *rule("-").finditer(masked)], key=lambda m: m.start()
        ):
            parts.append((sign, said[start : match.start()]))
            start, sign = match.end(), "+" if rule("+").fullmatch(match[0]) else "-"
        *others, last = [*parts, (sign, said[start:])]
        both = self._split(last[1], "and") if others else []  # "less returns and rebates"
        listed = (
            self._chain([*others, *((sign, each) for each in both)], self.product) if len(both) > 1 else None
        )
        return listed or self._chain([*others, last], self.product)

    def product(self, said: str) -> formulas.Node | None:
        factors = self._split(said, "*")
        # "The cost in the product list" is no number of products.
        return self._chain(
            [("*", part) for part in factors], partial(self.operand, is_factor=len(factors) > 1)
        )

    def _chain(
        self, parts: list[tuple[str, str]], read: Callable[[str], formulas.Node | None]
    ) -> formulas.Node | None:
        tree = None
        for sign, said in parts:
            if (node := read(said)) is None:
                return None
            tree = node if tree is None else formulas.Operation(sign, tree, node)
        return tree

    def _duration(self, said: str) -> formulas.Node | None:
        ends = self._split(said, "until")
        return self._time_between(*ends) if len(ends) == 2 and signals("lasting", said) else None

    def _dates_apart(self, said: str) -> formulas.Node | None:
        ends = self._split(said, "-")
        is_dated = len(ends) == 2 and all(signals("when", end) for end in ends)
        return self._time_between(ends[1], ends[0]) if is_dated else None

    def _time_between(self, *ends: str) -> formulas.Node | None:
        dates = [
            column for column in self.known.reach(self.source) if column.kind == "date" and not column.periods
        ]
        start, end = (
            self._best(each, [(Mentions(each).column(c, self.known), c) for c in dates]) for each in ends
        )
        if not isinstance(start, Column) or not isinstance(end, Column) or start is end:
            return None
        self.own = True
        return formulas.Operation("-", *(self.known.name_of(self.source, column) for column in (end, start)))

    def operand(self, said: str, *, is_factor: bool = False) -> formulas.Node | None:
        said = said.strip(" ,，")
        if inner := re.match(r"[(（](.*)[)）]", said):
            return self.quotient(inner[1])
        numbers, mentions = find_numbers(said), Mentions(said)
        if numbers and not said[: numbers[0].start].strip() and not said[numbers[0].end :].strip(" %"):
            return float(numbers[0].value) / (100 if "%" in said else 1)
        columns = [c for c in self.known.reach(self.source) if c.kind in ("number", "flag")]
        spelt = [c for c in columns if f"({c.name})" in said]  # "the write-off (InsAdj)"
        options: list[tuple[Named, Column | str]] = [(mentions.column(c, self.known), c) for c in columns]
        options += [(Named(span(0, len(said)), 1), column) for column in spelt]
        if (word := signals("price", said)) and len(prices := [*filter(is_price, columns)]) == 1:
            options.append((Named(span(*word.span()), 0.6), prices[0]))  # whatever its header calls it
        for measure in self.known.entries.measures:
            is_column = any(
                measure.table == c.table and measure.formula == formulas.ref(c.name) for c in columns
            )
            is_itself = any(name.casefold() == measure.name.casefold() for name in self.defined)
            if (
                not is_column
                and not is_itself
                and not (is_factor and measure.combine == "distinct")
                and (measure.combine != "average" or measure.table in self.known.paths(self.source))
                and not (is_factor and measure.combine == "count" and measure.table != self.source.name)
                and (
                    self.counts
                    or (measure.combine not in ("count", "distinct") and not units.is_time(measure.unit))
                )
                and self.known.role(self.known.source(measure.table)).kind != "budget"
            ):
                is_clear = self.known.measures(measure.name, self.source)[0] is measure
                named = mentions.any_of(measure.names)
                weight = 1 if measure.table == self.source.name else 0.9
                options.append(
                    (
                        Named(named.chars, named.strength * weight),
                        measure.name if is_clear else f"{measure.table}.{measure.name}",
                    )
                )
        if main := main_measure(self.source, self.known):
            kindred = [word for word in words_in(said) if likeness(word.text, "revenue")]
            is_itself = any(
                name.casefold() == main.name.casefold() or likeness(name, "revenue") for name in self.defined
            )
            options += [(Named(span(w.start, w.end), 0.55), main.name) for w in kindred[:1] if not is_itself]
        dates = [c for c in self.source.of_kind("date") if c.filled < self.source.rows]
        options += [
            (Named((named := mentions.column(c, self.known)).chars, named.strength * 0.9), c) for c in dates
        ]
        # A name that has the phrase's words side by side goes before one that has them scattered.
        options = [(Named(n.chars, n.strength + 0.3 * _is_phrase(said, n)), option) for n, option in options]
        if (best := self._best(said, options)) is None:
            return None
        name = self.known.name_of(self.source, best) if isinstance(best, Column) else best
        own = [m.name for m in self.known.entries.measures if m.table == self.source.name]
        self.own |= best.table == self.source.name if isinstance(best, Column) else best in own
        if isinstance(best, Column) and best.kind == "date":
            return formulas.Call("count", name)
        if rule("opening").search(said) and any(m.until for m in self.known.measures(name, self.source)[:1]):
            return formulas.Call("opening", name)
        is_mean = has_cue(said, "average") and not has_cue(name.replace("_", " "), "average")
        return (
            formulas.Call("average", name)
            if is_mean and not (isinstance(best, Column) and is_percent(best))
            else name
        )

    def _best(self, said: str, options: Sequence[tuple[Named, Column | str]]) -> Column | str | None:
        """The name that says most of the phrase, and soonest."""
        words = [word for word in words_in(said) if not is_empty(word.text)]

        def fit(named: Named) -> float:
            covered = [n for n, word in enumerate(words) if set(range(word.start, word.end)) & named.chars]
            is_whole = len(covered) == len(words) > 1 or (
                len(words) == 2 and covered == [1] and not is_han(said)
            )
            return (
                named.strength + 0.2 * len(covered) - 0.15 * min(covered, default=0) + 0.3 * is_whole
                if named
                else 0
            )

        named, best = max(options, key=lambda option: fit(option[0]), default=(Named(), None))
        # Chinese names share characters freely, so the longest that stands whole goes first.
        whole = [option for option in options if option[0].strength >= 0.9 and is_han(said)]
        named, best = max(
            whole, key=lambda option: (len(option[0].chars), fit(option[0])), default=(named, best)
        )
        if fit(named) < (0.55 if words else 0.5):  # a header such as 数量 has no telling word
            return None
        self.score += fit(named)
        valued = [value.chars for value in Mentions(said).values(self._labels, self.known)]
        valued.append(
            Mentions(said).name(rows_of(self.source)).chars | Mentions(said).name(self.source.title).chars
        )
        placed = named.chars.union(
            *valued, *(range(c.start, c.end) for c in cues_in(said) if c.kind in ("sum", "count", "untaxed"))
        )
        self.unplaced += sum(not placed & set(range(word.start, word.end)) for word in words)
        return best

    @property
    def _labels(self) -> list[Column]:
        return [c for c in self.known.reach(self.source) if c.is_label and 1 < c.distinct <= 15]

    def _value(self, said: str) -> Valued | None:
        found = [v for v in Mentions(said).values(self._labels, self.known) if v.strength > 0.55]
        if not found or has_cue(said, "not"):
            return None
        best = max(found, key=lambda value: value.strength)
        self.score += best.strength
        return Valued(
            best.column, tuple(value for v in found if v.column is best.column for value in v.values), 0, 0, 1
        )

    def _masked(self, said: str) -> str:
        """Without its brackets and its columns' own names: the 加 of 附加费 adds nothing."""
        for column in (c for c in self.known.reach(self.source) if is_han(c.name) and len(c.name) > 1):
            said = said.replace(column.name, "_" * len(column.name))
        return ASIDE.sub(lambda aside: "_" * len(aside[0]), said)

    def _split(self, said: str, kind: str) -> list[str]:
        cuts = [match.span() for match in rule(kind).finditer(self._masked(said)) if match.start()]
        starts, ends = [0, *(b for _, b in cuts)], [*(a for a, _ in cuts), len(said)]
        return [said[start:end] for start, end in zip(starts, ends, strict=True)]

    def _rows(self) -> str | None:
        counts = [
            m.name
            for m in self.known.entries.measures
            if m.table == self.source.name and m.combine == "count"
        ]
        self.own = True
        return next(iter(counts), None)


def _is_phrase(said: str, named: Named) -> bool:
    return (
        named.strength > 0.6
        and len(words_in(said[min(named.chars) : max(named.chars) + 1])) == 2
        and not is_han(said)
    )
