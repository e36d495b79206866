"""What each result column holds, traced back to the source's columns. An alias is never a label."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, build_scope

from agent.files.shapes import Column, Table
from agent.files.sql import quoted
from agent.files.sql.conditions import Conditions, read_conditions
from agent.files.sql.engine import SQL_TYPES
from agent.files.sql.origins import Origin, either, filtered, merge

if TYPE_CHECKING:
    from agent.evidence.ledger import Meaning

_COUNTS = (exp.Count, exp.CountIf, exp.ApproxDistinct)
_RANKS = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile, exp.PercentRank, exp.CumeDist)
_SHIFTS = (exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue)
# Their value is that of their first argument; the others only choose, round or order.
_FIRST_ARGUMENT = (
    exp.Alias, exp.Paren, exp.Cast, exp.Round, exp.Nullif, exp.Order, exp.Ordered, exp.IgnoreNulls,
    exp.ArgMax, exp.ArgMin, exp.Window, exp.Filter, *_SHIFTS,
)  # fmt: skip
_OPERATIONS: dict[type[exp.Expr], Callable[[float, float], float]] = {
    exp.Add: operator.add,
    exp.Sub: operator.sub,
    exp.Mul: operator.mul,
    exp.Div: operator.truediv,
    exp.IntDiv: operator.truediv,
    exp.Pow: math.pow,
    exp.Mod: lambda left, right: 0 if right == 1 else left % right,
}


@dataclass
class Sense:
    meanings: list[Meaning]
    computed: list[bool]
    scope: list[str] = field(default_factory=list)
    filters: list[str] = field(default_factory=list)
    period: list[str] = field(default_factory=list)
    used: set[str] = field(default_factory=set)  # the names of the source columns, in lower case


def interpret(tree: exp.Query, tables: dict[str, Table], width: int) -> Sense:
    tracer = _Tracer(tables)
    schema = {
        quoted(name): {quoted(c.name): SQL_TYPES[c.type] for c in table.columns}
        for name, table in tables.items()
    }
    try:
        for table in tree.find_all(exp.Table):
            table.set("db", None)
        qualified = qualify(
            tree.copy(), dialect="duckdb", schema=dict(schema), validate_qualify_columns=False
        )
        root = build_scope(qualified)
        origins = tracer.outputs(root) if root else []
    except (SqlglotError, RecursionError):
        root, origins = None, []
    if not root or len(origins) != width or qualified.find(exp.Pivot, exp.Columns):
        return _untraced(tree, tables, width)
    shared = tracer.conditions(root)
    used = {column.name.casefold() for column in qualified.find_all(exp.Column)}
    meanings = [tracer.meaning(origin, shared) for origin in origins]
    return Sense(meanings, [o.computed for o in origins], shared.values, shared.words, shared.period, used)


def _untraced(tree: exp.Query, tables: dict[str, Table], width: int) -> Sense:
    """As with PIVOT. The columns get no labels, and count as data only if the query holds no figure at all."""
    literals = (
        text for text in tree.find_all(exp.Literal) if not text.find_ancestor(exp.Where, exp.Limit, exp.In)
    )
    constant = not tables or any(_numbers_in(literal) for literal in literals)
    meanings: list[Meaning] = [{"labels": [], "constant": constant} for _ in range(width)]
    return Sense(
        meanings, [True] * width, used={c.name.casefold() for t in tables.values() for c in t.columns}
    )


class _Tracer:
    def __init__(self, tables: dict[str, Table]) -> None:
        self.tables = {name.casefold(): table for name, table in tables.items()}
        self.columns = {(n, c.name.casefold()): c for n, table in self.tables.items() for c in table.columns}
        self.origins: dict[int, tuple[exp.Expr, Origin]] = {}
        self.traced: dict[int, list[Origin]] = {}

    def meaning(self, origin: Origin, shared: Conditions) -> Meaning:
        if not origin.data or origin.planted:
            return {"labels": [], "constant": True}
        columns = [self.columns[key] for key in origin.columns]
        labels = [label for column in columns for label in column.labels or [column.name]]
        meaning: Meaning = {"labels": list(dict.fromkeys([*labels, *origin.values]))}
        if origin.unit:
            meaning["unit"] = origin.unit
        if origin.aggregate:
            meaning["aggregate"] = origin.aggregate
        if origin.rank:
            meaning["role"] = "rank"
        if origin.period and list(origin.period) != shared.period:
            meaning["period"] = list(origin.period)
        return meaning

    def outputs(self, scope: Scope) -> list[Origin]:
        if id(scope.expression) not in self.traced:
            self.traced[id(scope.expression)] = []  # a recursive CTE meets itself
            self.traced[id(scope.expression)] = self._outputs(scope)
        return self.traced[id(scope.expression)]

    def _outputs(self, scope: Scope) -> list[Origin]:
        query = scope.expression
        if isinstance(query, exp.SetOperation):
            sides = [self.outputs(side) for side in scope.set_operation_scopes]
            if not isinstance(query, exp.Union):
                return sides[0]
            return [either(list(alike)) for alike in zip(*sides, strict=False)]
        if isinstance(query, exp.Subquery):
            return self.outputs(next(s for s in scope.traverse() if s.expression is query.unnest()))
        if not isinstance(query, exp.Select):
            return []
        own = self._read(query.args.get("where"), scope)
        return [self._under(self.trace(select, scope), own, scope) for select in query.selects]

    def _under(self, origin: Origin, conditions: Conditions, scope: Scope) -> Origin:
        """A subquery's filter belongs to its own columns; the outermost one is the result's scope."""
        if scope.is_root or not origin.data:
            return origin
        return filtered(origin, conditions)

    def conditions(self, scope: Scope) -> Conditions:
        """The filters that hold for the whole result: its own, and those of its only source."""
        if not isinstance(scope.expression, exp.Select):
            return Conditions()
        found = self._read(scope.expression.args.get("where"), scope)
        for join in scope.expression.args.get("joins") or []:
            if not join.side:
                found = found.and_also(self._read(join.args.get("on"), scope))
        found.words += self._read(scope.expression.args.get("having"), scope).words
        sources = [source for _, source in scope.selected_sources.values()]
        if len(sources) == 1 and isinstance(sources[0], Scope):
            return self.conditions(sources[0]).and_also(found)
        return found

    def _read(self, condition: exp.Expr | None, scope: Scope) -> Conditions:
        def source_of(node: exp.Expr) -> Column | None:
            origin = self.trace(node, scope)
            return self.columns[origin.columns[0]] if len(origin.columns) == 1 else None

        return read_conditions(condition, source_of)

    def trace(self, node: exp.Expr, scope: Scope) -> Origin:
        if id(node) not in self.origins:
            self.origins[id(node)] = node, self._trace(node, scope)  # holding the node keeps its id unique
        return self.origins[id(node)][1]

    def _trace(self, node: exp.Expr, scope: Scope) -> Origin:
        if isinstance(node, exp.Column):
            return self._column(node, scope)
        if isinstance(node, exp.Literal):
            return Origin(numbers=_numbers_in(node))
        if isinstance(node, exp.Query):
            inner = next((s for s in scope.subquery_scopes if s.expression is node.unnest()), None)
            return either(self.outputs(inner)) if inner else Origin()
        if isinstance(node, exp.Case | exp.If):
            return self._choice(node, scope)
        if isinstance(node, _FIRST_ARGUMENT):
            return self._wrapped(node, scope)
        if isinstance(node, exp.Predicate | exp.Connector | exp.Not | exp.Sign):  # a choice between constants
            return filtered(Origin(numbers=frozenset({0, 1})), self._read(node, scope))
        if isinstance(node, exp.WithinGroup):
            keys = [self.trace(key, scope) for key in node.expression.expressions]
            return replace(merge(keys), aggregate=node.this.sql_name().lower(), computed=True)
        if isinstance(node, _RANKS):
            return Origin(counted=self._reads_data(scope), rank=True)
        if isinstance(node, exp.Binary) and type(node) in _OPERATIONS:
            return self._arithmetic(node, scope)
        parts = [self.trace(child, scope) for child in node.iter_expressions()]
        if isinstance(node, exp.AggFunc):
            return self._aggregate(node, parts, scope)
        if isinstance(node, exp.Coalesce | exp.Greatest | exp.Least | exp.Array):
            return either(parts)
        if isinstance(node, exp.DPipe | exp.Concat | exp.ConcatWs | exp.Format):
            figures = any(re.search(r"(?<![\w-])\d\d", text.name) for text in node.find_all(exp.Literal))
            return replace(merge(parts), unit="", planted=figures)
        keeps_unit = isinstance(node, exp.Neg | exp.Abs | exp.Distinct | exp.Floor | exp.Ceil)
        return merge(parts) if keeps_unit else replace(merge(parts), unit="")

    def _column(self, node: exp.Column, scope: Scope) -> Origin:
        owner: Scope | None = scope
        while owner and node.table not in owner.sources:
            owner = owner.parent
        source = owner.sources[node.table] if owner else None
        if isinstance(source, Scope):
            query = source.expression
            if isinstance(query, exp.Unnest | exp.Lateral):
                return either([self.trace(child, scope) for child in query.iter_expressions()])
            names = source.outer_columns or (query.named_selects if isinstance(query, exp.Query) else [])
            return dict(zip(names, self.outputs(source), strict=False)).get(node.name, Origin())
        if not isinstance(source, exp.Table) or not (table := self.tables.get(source.name.casefold())):
            return Origin()
        renamed = dict(zip(source.alias_column_names, (c.name for c in table.columns), strict=False))
        key = (source.name.casefold(), renamed.get(node.name, node.name).casefold())
        if not (column := self.columns.get(key)):
            return Origin()
        return Origin((key,), unit=column.unit)

    def _wrapped(self, node: exp.Expr, scope: Scope) -> Origin:
        origin = self.trace(node.this, scope) if node.this else Origin()
        if isinstance(node, exp.Filter):
            return filtered(origin, self._read(node.expression, scope))
        if isinstance(node, _SHIFTS) and node.args.get("default"):
            return either([origin, self.trace(node.args["default"], scope)])
        if isinstance(node, exp.Window) and origin.rank and (order := node.args.get("order")):
            return replace(
                origin, columns=merge([self.trace(key, scope) for key in order.expressions]).columns
            )
        return origin

    def _choice(self, node: exp.Case | exp.If, scope: Scope) -> Origin:
        branches = node.args["ifs"] if isinstance(node, exp.Case) else [node]
        default = node.args.get("default") or node.args.get("false")
        subject = node.this if isinstance(node, exp.Case) else None
        results = [self.trace(branch.args["true"], scope) for branch in branches]
        otherwise = self.trace(default, scope) if default else Origin()
        origin = either([*results, otherwise])
        if len(branches) > 1 or otherwise.data or otherwise.numbers - {0}:
            return origin
        test = (
            exp.EQ(this=subject.copy(), expression=branches[0].this.copy()) if subject else branches[0].this
        )
        return filtered(origin, self._read(test, scope))

    def _aggregate(self, node: exp.AggFunc, parts: list[Origin], scope: Scope) -> Origin:
        origin = parts[0] if len(parts) == 1 else merge(parts)
        if isinstance(node, exp.CountIf):
            origin = filtered(Origin(), self._read(node.this, scope))
        # sum(CASE WHEN ... THEN 1 ELSE 0 END) counts rows, and avg() of it is their share.
        counts = isinstance(node, exp.Sum) and origin.numbers - {0} == {1}
        shares = isinstance(node, exp.Avg) and origin.numbers in ({0, 1}, {0, 100})
        tally = not origin.data and (counts or shares)
        if isinstance(node, _COUNTS) or tally:
            name = "avg" if isinstance(node, exp.Avg) else "count"
            counted = self._reads_data(scope)
            return replace(
                origin, counted=counted, numbers=frozenset(), aggregate=name, unit="", planted=False
            )
        return replace(origin, aggregate=node.sql_name().lower(), computed=True)

    def _reads_data(self, scope: Scope) -> bool:
        sources = [source for _, source in scope.selected_sources.values()] or scope.set_operation_scopes
        return any(
            self._reads_data(source) if isinstance(source, Scope) else source.name.casefold() in self.tables
            for source in sources
        )

    def _arithmetic(self, node: exp.Binary, scope: Scope) -> Origin:
        left, right = self.trace(node.left, scope), self.trace(node.right, scope)
        first, second = (self._probe(node, scope, trial) for trial in (1, 2))
        if math.isclose(first, second, rel_tol=1e-10, abs_tol=1e-15):
            return Origin(numbers=frozenset({round(first, 6)}))
        merged = replace(merge([left, right]), computed=True)
        if isinstance(node, exp.Add | exp.Sub):
            return merged
        scaled = any(not side.data and side.numbers - {1} for side in (left, right))
        units = [side.unit for side in (left, right) if side.unit]
        keeps = len(units) == 1 and not scaled and (isinstance(node, exp.Mul) or not right.unit)
        return replace(merged, unit=units[0] if keeps and units[0] != "%" else "")

    def _probe(self, node: exp.Expr, scope: Scope, trial: int) -> float:
        """The value with made-up numbers for the data. If other numbers give the same, the data plays no part."""
        while isinstance(node, exp.Paren | exp.Cast):
            node = node.this
        if operation := _OPERATIONS.get(type(node)):
            try:
                return operation(
                    self._probe(node.this, scope, trial), self._probe(node.expression, scope, trial)
                )
            except (ArithmeticError, ValueError):
                return math.nan
        origin = self.trace(node, scope)
        if not origin.data and len(origin.numbers) == 1 and not isinstance(node, exp.Case | exp.If):
            return next(iter(origin.numbers)) * (-1 if isinstance(node, exp.Neg) else 1)
        return Random(f"{trial} {node.sql()}").uniform(1_000, 1_000_000)


def _numbers_in(literal: exp.Literal) -> frozenset[float]:
    try:
        return frozenset({float(literal.name.replace(",", ""))})
    except ValueError:
        return frozenset()
