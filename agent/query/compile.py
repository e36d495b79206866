"""A bound query as one SELECT. Each table is aggregated by itself before any are put side by side, so nothing fans out."""

from dataclasses import dataclass, field, replace

from agent.definitions.sources import Column, fold, tidy
from agent.definitions.terms import Math, Meant, Part, Term
from agent.errors import InputError
from agent.files.sql import quoted
from agent.lang.messages import msg
from agent.lang.periods import DAY, Period
from agent.query.bind import Bound, Figure, Test
from agent.query.rows import Rows, day_sql

MOST_ROWS = 5000
TIES = 5  # rows fetched past a rank's last, to see whether they equal it
_FUNCTIONS = {"average": "avg", "first": "sum", "last": "sum"}


@dataclass(frozen=True)
class Slot:
    """One column of figures in the result."""

    name: str
    figure: Figure
    periods: tuple[Period, ...]
    role: str = "value"  # or bucket, base, budget, whole


@dataclass
class _Leg:
    """Aggregates over the same rows."""

    rows: Rows
    where: list[str]
    figure: Figure
    date: Column | None
    fields: dict[str, str] = field(default_factory=dict)  # SQL, and its alias


def slots_of(bound: Bound) -> list[Slot]:
    timing, first = bound.timing, bound.figures[0]
    periods = tuple(timing.parts)
    slots = [Slot(bucket.name, first, (bucket,), "bucket") for bucket in timing.buckets]
    slots += [Slot(timing.base.name, first, (timing.base,), "base")] if timing.base else []
    slots += [Slot(f"value {n}" if n else "value", figure, periods) for n, figure in enumerate(bound.figures)]
    slots += [Slot("budget", bound.budget, periods, "budget")] if bound.budget else []
    return slots + [Slot("whole", first, periods, "whole")] * bool(bound.part)


def has_total(bound: Bound) -> bool:
    """A total of currencies, of levels on several dates, or of only the groups that pass a test, would mislead."""
    over_time = bound.timing.rows and any(part.is_level for part in bound.figures[0].parts)
    return bool(bound.groups or bound.timing.rows) and not (bound.apart or bound.having or over_time)


def compiled(bound: Bound) -> str:
    """Its columns are the keys, the slots, whether the row is the total, and how many rows there are."""
    return _listing(bound) if bound.shown else Compiler(bound).select()


def _listing(bound: Bound) -> str:
    rows, part = Rows(bound, bound.source), bound.figures[0].parts[0]
    where = _conditions(bound, rows, part)
    date = bound.date_for(part)
    where += [rows.within(date, bound.timing.parts)] if date and bound.timing.parts else []
    fields = [
        f"{rows.column(column)} AS {quoted(column.name)}"
        for column in bound.shown
        if column.parts or not column.periods
    ]
    order, limit = "", MOST_ROWS
    if bound.query.rank and part.value is not None:
        order = f"\nORDER BY {rows.value(part.value, part)} {'ASC' if bound.query.rank.lowest else 'DESC'}"
        limit = bound.query.rank.count
    return f"SELECT {', '.join(fields)}, count(*) OVER () AS all_rows\n{rows.tables()}{_where(where)}{order}\nLIMIT {limit}"


def _where(conditions: list[str]) -> str:
    return "\nWHERE " + "\n  AND ".join(dict.fromkeys(conditions)) if conditions else ""


def _conditions(bound: Bound, rows: Rows, part: Part, *, is_budget: bool = False) -> list[str]:
    tests = [*bound.tests, *bound.budget_tests] if is_budget else bound.tests
    if part.source is not bound.source:  # a status of the one table is no status of the other
        ruled = {(rule.table, rule.column) for rule in bound.known.entries.rules}
        tests = [
            t
            for t in tests
            if not (
                isinstance(t.subject, Column)
                and (t.subject.table, t.subject.name) in ruled
                and t.subject.table not in rows.paths
            )
        ]
    return [*map(rows.test, tests), *rows.house_rules(part)[0]]


class Compiler:
    def __init__(self, bound: Bound) -> None:
        self.bound, self.slots = bound, slots_of(bound)
        self.legs: dict[tuple[object, ...], _Leg] = {}
        self.keys = [f"key {n}" for n in range(len(bound.groups) + bool(bound.timing.rows))]
        self.totals = [t for t in bound.having if t.subject is None or self.keys]

    def select(self) -> str:
        fields = [f"{self._term(slot.figure.term, slot)} AS {quoted(slot.name)}" for slot in self.slots]
        tested = [self._total_test(test) for test in self.totals]
        keys = [quoted(key) for key in self.keys]
        legs = [self._leg(leg) for leg in self.legs.values()]
        inner = legs[0]
        if len(legs) > 1:
            merged = [f"first({key}) AS {key}" for key in keys] + ["is_total"]
            merged += [f"max({name}) AS {name}" for leg in self.legs.values() for name in leg.fields.values()]
            by = ", ".join([*(fold(f"{key}::VARCHAR") for key in keys), "is_total"])
            stacked = "\nUNION ALL BY NAME\n".join(f"({leg})" for leg in legs)
            inner = f"SELECT {', '.join(merged)} FROM (\n{stacked}\n) GROUP BY {by}"
        passing = f"\nWHERE {' AND '.join(tested)}" if tested else ""
        head = ",\n  ".join([*keys, *fields, "is_total", "count(*) OVER () AS all_rows"])
        return f"WITH sums AS (\n{inner}\n)\nSELECT {head}\nFROM sums{passing}{self._order() if keys else ''}"

    def _change(self) -> tuple[str, str]:
        """The two figures whose difference is the change."""
        by_role = {slot.role: slot for slot in self.slots[::-1]}
        ends = self.bound.timing.ends
        if "budget" in by_role or "base" in by_role:
            pair = [by_role.get("budget") or by_role["base"], by_role["value"]]
        elif ends:
            pair = [slot for slot in self.slots if slot.role == "bucket" and slot.periods[0] in ends]
        else:
            raise InputError(msg("A change needs `compare`, or `every` with two whole periods."))
        start, end = (self._term(slot.figure.term, slot) for slot in pair)
        return (
            (f"coalesce({start}, 0)", f"coalesce({end}, 0)") if pair[1].figure.is_additive else (start, end)
        )

    def _total_test(self, test: Test) -> str:
        if not isinstance(test.subject, Meant):
            start, end = self._change()
            return f"{end} - {start} {test.sign} {test.values[0]}"
        slot = next(slot for slot in self.slots if slot.role == "value")
        if test.name != slot.figure.measure.name:
            slot = replace(slot, figure=replace(slot.figure, term=test.subject.term, over=None))
        return f"{self._term(slot.figure.term, slot)} {test.sign} {test.values[0]}"

    def _order(self) -> str:
        rank, slot = self.bound.query.rank, next(slot for slot in self.slots if slot.role == "value")
        by = self._term(slot.figure.term, slot)
        if self.bound.part:
            whole = next(slot for slot in self.slots if slot.role == "whole")
            by = f"coalesce({by}, 0) / nullif({self._term(whole.figure.term, whole)}, 0)"
        if rank and rank.by:
            start, end = self._change()
            by = f"{end} - {start}" if rank.by == "change" else f"({end} - {start}) / nullif(abs({start}), 0)"
        keys = [quoted(key) for key in self.keys]
        order = [f"{by} {'ASC' if rank and rank.lowest else 'DESC'} NULLS LAST"] * bool(
            rank or not self.bound.timing.rows
        )
        # A row with no label is no answer to "which", and each currency is ranked by itself.
        first = [
            "is_total DESC",
            *[f"{keys[0]} IS NULL"] * bool(rank),
            *[keys[len(self.bound.groups) - 1]] * bool(self.bound.apart),
        ]
        limit = rank.count + TIES + 1 if rank and not self.bound.apart else MOST_ROWS
        return f"\nORDER BY {', '.join([*first, *order, *keys])}\nLIMIT {limit}"

    def _term(self, term: Term, slot: Slot) -> str:
        if isinstance(term, Math):
            left, right = self._term(term.left, slot), self._term(term.right, slot)
            if term.sign in "+-" or (
                isinstance(term.left, Part) and term.left.combine == "sum" and term.sign == "/"
            ):
                left, right = f"coalesce({left}, 0)", f"coalesce({right}, 0)" if term.sign in "+-" else right
            return f"({left} / nullif({right}, 0))" if term.sign == "/" else f"({left} {term.sign} {right})"
        if not isinstance(term, Part):
            return f"{term:.12g}"
        is_budget, figure = slot.role == "budget", slot.figure
        rules = Rows(self.bound, term.source).house_rules(term)[0]
        date = self.bound.date_for(term)
        key = (
            term.source,
            tuple(rules),
            is_budget,
            date,
            bool(term.until),
            figure.over,
            figure.aggregate if figure.over else "",
        )
        if key not in self.legs:
            rows = Rows(self.bound, term.source)
            self.legs[key] = _Leg(rows, self._leg_conditions(rows, term, is_budget), figure, date)
        leg = self.legs[key]
        count = sum(len(each.fields) for each in self.legs.values())
        return leg.fields.setdefault(self._aggregate(leg.rows, term, slot), f"m{count + 1}")

    def _leg_conditions(self, rows: Rows, part: Part, is_budget: bool) -> list[str]:
        bound = self.bound
        where, date = _conditions(bound, rows, part, is_budget=is_budget), bound.date_for(part)
        periods = [*bound.timing.parts, *filter(None, [bound.timing.base])]
        if date and periods and not part.until:
            where.append(rows.within(date, periods))
        counted = part.value if part.combine == "distinct" else bound.figures[0].over
        for test in (test for test in bound.having if test not in self.totals):
            if not isinstance(counted, Column):
                where.append(rows.test(test))
                continue
            assert isinstance(test.subject, Meant)
            inner = replace(
                bound,
                figures=[Figure(bound.figures[0].measure, test.subject.term, "", "sum")],
                groups=[counted],
                part=[],
                budget=None,
                having=[test],
            )
            inner = replace(
                inner,
                query=bound.query.but(rank=None),
                timing=replace(bound.timing, base=None, buckets=[]),
                apart=None,
            )
            passing = Compiler(inner).select().rpartition("\nORDER BY")[0]
            where.append(f'{rows.column(counted)} IN (SELECT "key 0" FROM ({passing}))')
        return where

    def _taken(self, rows: Rows, part: Part, slot: Slot) -> tuple[str, list[str]]:
        """What each row gives to an aggregate, and which of its leg's rows do."""
        bound, date, periods = self.bound, self.bound.date_for(part), list(slot.periods)
        tests = [rows.test(test) for test in bound.part] if slot.role not in ("whole", "budget") else []
        if part.until:
            return "*", tests
        value = "*" if part.value is None else rows.value(part.value, part)
        if (negative := rows.house_rules(part)[1]) and part.combine == "sum":
            value = f"CASE WHEN {negative} THEN -1 ELSE 1 END * {value}"
        if date and periods and (bound.timing.buckets or bound.timing.base):
            tests.append(rows.within(date, periods))
        if date and part.is_level and part.combine in ("last", "first"):
            tests.append(
                f"{rows.day(date)} IN ({self._dates(part, date, periods, 'max' if part.combine == 'last' else 'min')})"
            )
        return value, tests

    def _aggregate(self, rows: Rows, part: Part, slot: Slot) -> str:
        date, periods = self.bound.date_for(part), list(slot.periods)
        value, tests = self._taken(rows, part, slot)
        if part.until:
            counts = [
                f"count(*) FILTER ({' AND '.join([on, *tests])})" for on in self._active(rows, part, periods)
            ]
            return counts[0] if part.combine == "active" else f"({' + '.join(counts)}) / {len(counts)}"
        function, divisor = _FUNCTIONS.get(part.combine, part.combine), ""
        if date and part.is_level and part.combine == "average":
            function, divisor = "sum", f" / ({self._dates(part, date, periods, 'count')})"
        call = f"count(DISTINCT {value})" if part.combine == "distinct" else f"{function}({value})"
        sql = f"{call} FILTER ({' AND '.join(tests)})" if tests else call
        if date and isinstance(over := slot.figure.over, str) and self._is_mean_of_periods(slot.figure):
            divisor = f" / ({self._dates(part, date, periods, 'count', over)})"
        return sql + divisor

    def _is_mean_of_periods(self, figure: Figure) -> bool:
        """A month in which one group had no rows counts as nothing, so long as the table has that month."""
        return (
            isinstance(figure.over, str)
            and figure.aggregate == "average"
            and figure.parts[0].combine in ("sum", "count")
        )

    def _dates(self, part: Part, date: Column, periods: list[Period], function: str, grain: str = "") -> str:
        """The first or last date that the whole table has in a period, or how many it has."""
        rows = Rows(self.bound, part.source)
        day = self._bucket(rows.day(date), grain) if grain else rows.day(date)
        where = _where([rows.within(date, periods)] if periods else []).replace("\n", " ")
        each = (
            f" GROUP BY {self._bucket(day, self.bound.timing.rows)}"
            if self.bound.timing.rows and function != "count"
            else ""
        )
        return f"SELECT {function}(DISTINCT {day}) {rows.tables()}{where}{each}"

    def _bucket(self, day: str, grain: str) -> str:
        shift = self.bound.timing.year_start - 1 if grain in ("quarter", "year") else 0
        if not shift:
            return f"date_trunc('{grain}', {day})::DATE"
        return f"(date_trunc('{grain}', {day} - INTERVAL {shift} MONTH) + INTERVAL {shift} MONTH)::DATE"

    def _active(self, rows: Rows, part: Part, periods: list[Period]) -> list[str]:
        """For each day that is counted, the test for the rows that have begun and not ended."""
        assert part.date and part.until
        if self.bound.timing.rows:
            raise InputError(msg("A count at a date cannot be ranked by period. Use `every` without `rank`."))
        calendar = self.bound.timing.calendar
        period = (periods[-1] if periods else calendar.dates).within(calendar.dates)
        days = {
            "active": [period.last],
            "active before": [period.first - DAY],
            "active average": [month.last for month in period.split("month")][-120:],
        }[part.combine]
        start, end = rows.day(part.date), rows.day(part.until)
        return [f"{start} <= {day_sql(day)} AND ({end} <= {day_sql(day)}) IS NOT TRUE" for day in days]

    def _leg(self, leg: _Leg) -> str:
        bound, rows, figure = self.bound, leg.rows, leg.figure
        keyed = [self._key(rows, column) for column in bound.groups]
        date = leg.date
        if bound.timing.rows and date:
            keyed.append((self._bucket(rows.day(date), bound.timing.rows),) * 2)
        labels = [f"{label} AS {quoted(key)}" for (_, label), key in zip(keyed, self.keys, strict=True)]
        by, fields = [key for key, _ in keyed], [f"{sql} AS {name}" for sql, name in leg.fields.items()]
        if figure.over and not self._is_mean_of_periods(figure):
            if isinstance(figure.over, Column):
                thing = self._key(rows, figure.over)[0]
            else:
                assert date
                thing = self._bucket(rows.day(date), figure.over)
            return self._staged(leg, labels + fields, by, thing)
        grouping = self._grouped(by)
        return f"SELECT {', '.join([*labels, *fields, self._is_total(by)])}\n{rows.tables()}{_where(leg.where)}{grouping}"

    def _staged(self, leg: _Leg, fields: list[str], by: list[str], thing: str) -> str:
        """First each order's or month's own total, and then the aggregate of those."""
        keys, function = (
            [quoted(key) for key in self.keys],
            _FUNCTIONS.get(leg.figure.aggregate, leg.figure.aggregate),
        )
        where = _where([*leg.where, f"{thing} IS NOT NULL"])

        def level(inner_by: list[str], labels: list[str], shown: list[str], is_total: str) -> str:
            inner = f"SELECT {', '.join([*labels, *fields[len(keys) :]])}\n{leg.rows.tables()}{where}\nGROUP BY {', '.join([*inner_by, thing])}"
            outer = [f"{function}({name}) AS {name}" for name in leg.fields.values()]
            grouped = f" GROUP BY {', '.join(fold(f'{key}::VARCHAR') for key in keys)}" if inner_by else ""
            return f"SELECT {', '.join([*shown, *outer])}, {is_total} AS is_total FROM (\n{inner}\n){grouped}"

        each = level(by, fields[: len(keys)], [f"first({key}) AS {key}" for key in keys], "false")
        return f"{each}\nUNION ALL BY NAME\n{level([], [], [], 'true')}" if has_total(self.bound) else each

    def _key(self, rows: Rows, shown: Column) -> tuple[str, str]:
        """What rows are grouped by, and the label that is shown for it."""
        column = rows.own(shown)
        sql = rows.day(column) if column.kind == "date" and not column.periods else rows.label(column, shown)
        commonest = f"mode({tidy(sql)} ORDER BY {sql} = lower({sql}), {sql} = upper({sql}))"
        return (fold(sql), commonest) if column.untidy else (sql, sql)

    def _grouped(self, by: list[str]) -> str:
        if not by:
            return ""
        return (
            f"\nGROUP BY GROUPING SETS (({', '.join(by)}), ())"
            if has_total(self.bound)
            else f"\nGROUP BY {', '.join(by)}"
        )

    def _is_total(self, by: list[str]) -> str:
        return f"{f'grouping({by[0]}) = 1' if has_total(self.bound) else 'false'} AS is_total"
