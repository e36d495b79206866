"""The rows of one table that a query takes, as SQL: its look-ups, conditions, house rules and conversions."""

from dataclasses import dataclass, field, replace

from agent.definitions.entries import BLANK, Join, Rate, Rule
from agent.definitions.formulas import CONNECTIVES
from agent.definitions.per_row import Duration, Row, RowFunction, RowMath, RowTest, columns_of
from agent.definitions.sources import Column, Source, as_key, fold
from agent.definitions.survey import currencies_of, is_yes, label_sql
from agent.definitions.terms import Meant, Part, currency_column
from agent.errors import InputError
from agent.files.sql import literal, quoted
from agent.lang import units
from agent.lang.messages import msg
from agent.lang.periods import DAY, Period
from agent.lang.words import folded
from agent.query.bind import Bound, Test, common_unit, converts
from agent.query.refusals import Unanswerable
from agent.query.timing import resolved

_EXTREMES = {"max": "greatest", "min": "least"}


def day_sql(period_end: object) -> str:
    return f"DATE '{period_end}'"


def _called(function: str, operands: list[str]) -> str:
    first, *others = operands
    if function == "if":
        return f"(CASE WHEN {first}::BOOL THEN {' ELSE '.join(others)} END)"
    if function == "round":
        return f"round({first}, {others[0] if others else 0}::INT)"
    if function == "ceil":  # 0.3 / 0.1 is a hair over 3
        return f"ceil(round({first}, 9))"
    # An empty cell has no minimum charge, where greatest() would pass over it.
    return (
        f"(CASE WHEN {first} + {others[0]} IS NOT NULL THEN {_EXTREMES[function]}({first}, {others[0]}) END)"
    )


@dataclass
class Rows:
    """Look-ups are many-to-one, so each row of the table stays one row."""

    bound: Bound
    source: Source
    used: list[Column] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.known = self.bound.known
        self.paths = self.known.paths(self.source)

    def column(self, column: Column) -> str:
        if column not in self.used:
            self.used.append(column)
            self.bound.columns_used.add(column)
        return self._qualified(column.table, column.name)

    def _qualified(self, table: str, name: str) -> str:
        return quoted(name) if len(self.paths) == 1 else f"{self._alias(table)}.{quoted(name)}"

    def _alias(self, table: str) -> str:
        return f"t{list(self.paths).index(table) + 1}"

    def tables(self) -> str:
        """The FROM clause. Call it last, when the columns that are needed are known."""
        joins = list(dict.fromkeys(join for column in self.used for join in self.paths[column.table]))
        lines = [f"FROM {self.source.relation}" + f" {self._alias(self.source.name)}" * (len(self.paths) > 1)]
        for join in joins:
            ends = [
                self.known.source(join.table).column(join.column),
                self.known.source(join.to).column(join.key),
            ]
            assert ends[0] and ends[1]
            own, theirs = (self._qualified(end.table, end.name) for end in ends if end)
            is_alike = ends[0].type == ends[1].type and (
                ends[0].type != "text"
                or not (ends[0].untidy or ends[1].untidy or _are_spelt_apart(ends[0], ends[1]))
            )
            on = f"{own} = {theirs}" if is_alike else f"{as_key(own)} = {as_key(theirs)}"
            if join.since:
                on += f" AND {self._dated(join)}"
            lines.append(
                "ASOF " * bool(join.since)
                + f"LEFT JOIN {self.known.source(join.to).relation} {self._alias(join.to)} ON {on}"
            )
        return "\n".join(lines)

    def _dated(self, join: Join) -> str:
        """The row that was in force on the date that counts."""
        own = self.known.source(join.table)
        counts, since = own.column(self.known.role(own).date), self.known.source(join.to).column(join.since)
        assert counts and since
        return f"{self._date(counts)} >= {self._date(since)}"

    def own(self, column: Column) -> Column:
        """This table's column for the same things."""
        if found := self.known.counterpart(self.source, column):
            return found
        file, name = self.source.file, column.plain
        raise Unanswerable(
            msg("{file} is not split by {name}. What should I use instead?", file=file, name=name)
        )

    def label(self, column: Column, shown: Column) -> str:
        """Its labels as the column that is shown spells them."""
        cases = [
            f"WHEN {self._among(column, (own,))} THEN {literal(theirs)}"
            for own, theirs in self.known.spellings(column, shown).items()
        ]
        return (
            f"(CASE {' '.join(cases)} ELSE {self.column(column)}::VARCHAR END)"
            if cases
            else self.column(column)
        )

    def value(self, row: Row, part: Part | None = None) -> str:
        if isinstance(row, RowMath):
            sides = [self.value(side, part) for side in (row.left, row.right)]
            if row.sign in "+-":  # an empty debit or discount is nothing, not unknown
                sides = [
                    f"coalesce({sql}, 0)" if self._has_gaps(side) else sql
                    for sql, side in zip(sides, (row.left, row.right), strict=True)
                ]
            if row.sign == "/":
                sides[1] = sides[1] if isinstance(row.right, float) else f"nullif({sides[1]}, 0)"
            if row.sign in CONNECTIVES:
                sides = [f"{sql}::BOOL" for sql in sides]
            return f"({sides[0]} {row.sign} {sides[1]})" + "::INT" * (row.sign not in "+-*/")
        if isinstance(row, RowTest):
            return f"(({self.test(Test(row.column, row.column.name, row.sign, (row.value,)))}) IS TRUE)::INT"
        if isinstance(row, RowFunction):
            return _called(row.name, [self.value(operand, part) for operand in row.operands])
        if isinstance(row, Duration):
            seconds = units.factor(row.unit, "seconds")
            return f"(date_diff('second', {self.column(row.start)}, {self.column(row.end)}) / {seconds:g})"
        if isinstance(row, float):
            return f"{row:.12g}" if row >= 0 else f"({row:.12g})"
        if part and part.combine in ("count", "distinct"):
            return fold(self.column(row)) if row.untidy else self.column(row)
        if row.kind == "flag":
            return f"({self._among(row, tuple(filter(is_yes, row.values)))})::INT"
        return self._converted(row, part) if part else self.column(row)

    def _has_gaps(self, row: Row) -> bool:
        return isinstance(row, RowFunction) or any(
            c.kind == "number" and c.filled < self.known.source(c.table).rows for c in columns_of(row)
        )

    def _converted(self, column: Column, part: Part) -> str:
        sql, rates = self.column(column), self.known.entries.rates
        marker = currency_column(column, self.known)
        is_by_hand = any(
            (rate.table, rate.column) == (c.table, c.name) for rate in rates for c in columns_of(part.value)
        )
        if marker and converts(self.bound, marker) and not is_by_hand:
            codes = dict(zip(marker.values, currencies_of(marker) or marker.values, strict=True))
            used = {
                value: own
                for value, code in codes.items()
                if (own := [r for r in rates if r.currency == code])
            }
            self.bound.applied += [rate for own in used.values() for rate in own]
            return f"({sql} * {self._by_value(marker, {value: self._rates(own, part) for value, own in used.items()})})"
        marker = self.known.source(column.table).column(column.unit_column)
        if marker and column is part.value and (common := common_unit(marker)):
            return f"({sql} * {self._by_value(marker, {v: f'{units.factor(v, common):.12g}' for v in marker.values})})"
        return sql

    def _by_value(self, marker: Column, factors: dict[str, str]) -> str:
        cases = " ".join(
            f"WHEN {self._among(marker, (value,))} THEN {factor}" for value, factor in factors.items()
        )
        return f"CASE {cases} ELSE 1 END"

    def _rates(self, rates: list[Rate], part: Part) -> str:
        """The last that was given, or each year's own."""
        if not rates[-1].year:
            return self._rate(rates[-1], part)
        date = self.bound.date_for(part)
        if not date:
            raise InputError(msg("{file} has no dates to choose an exchange rate by.", file=self.source.file))
        cases = " ".join(f"WHEN {rate.year} THEN {self._rate(rate, part)}" for rate in rates if rate.year)
        return f"CASE year({self.day(date)}) {cases} ELSE error({literal(f'No {rates[-1].currency} rate is given for some of these years.')}) END"

    def _rate(self, rate: Rate, part: Part) -> str:
        sql = f"{rate.value}"
        if rate.value is None:
            source = self.known.source(rate.table)
            column, key, when = (
                source.column(rate.column),
                source.column(rate.key),
                self.known.date_of(source),
            )
            assert column
            if source.name in self.paths:
                sql = self.column(column)
            else:
                table = Rows(self.bound, source)
                spelt = [
                    value for value in (key.values if key else []) if units.unit_named(value) == rate.currency
                ]
                where = table._among(key, tuple(spelt)) if key else "true"
                fields = f"{table.column(column)} AS the_rate" + (
                    f", {table.day(when)} AS the_day" if when else ""
                )
                rows = f"(SELECT {fields} {table.tables()} WHERE {where})"
                date = self.bound.date_for(part)
                # A month's rate may be dated by its last day.
                in_force = f" WHERE the_day <= last_day({self.day(date)})" if when and date else ""
                if when and date and not when.periods and when.step_days < 25:
                    in_force = f" WHERE the_day <= {self.day(date)}"
                found = f"(SELECT {'arg_max(the_rate, the_day)' if when else 'max(the_rate)'} FROM {rows}{in_force})"
                sql = f"coalesce({found}, error({literal(f'{source.file} has no {rate.currency} rate for some of these dates.')}))"
        return f"(1 / {sql})" if rate.inverse else sql

    def _label(self, column: Column) -> str:
        self.column(column)
        return label_sql([self._qualified(column.table, name) for name in column.parts])

    def day(self, column: Column) -> str:
        """The day that a row counts on. Past the day that the books close, that is the next month's first."""
        day = self._date(column)
        if closes := self.bound.closing_day(column):
            self.bound.applied.append(self.known.role(self.known.source(column.table)))
            return f"(CASE WHEN day({day}) > {closes} THEN last_day({day}) + 1 ELSE {day} END)"
        return day

    def _date(self, column: Column) -> str:
        """For a label such as "Nov 2026", its first day."""
        if not column.periods:
            return self.column(column) + "::DATE" * (column.type == "timestamp")
        days = self.known.days_of(column).items()
        return f"CASE {self._label(column)} {' '.join(f'WHEN {literal(k)} THEN {day_sql(p.first)}' for k, p in days)} END"

    def within(self, column: Column, periods: list[Period]) -> str:
        if column.periods:
            days = self.known.days_of(column).items()
            labels = [literal(label) for label, own in days if any(map(own.overlaps, periods))]
            return f"{self._label(column)} IN ({', '.join(labels)})" if labels else "false"
        tests = [f"{self.day(column)} BETWEEN {day_sql(p.first)} AND {day_sql(p.last)}" for p in periods]
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def _among(self, column: Column, values: tuple[str, ...]) -> str:
        sql, named = self.column(column), [value for value in values if value != BLANK]
        if column.type != "text":
            sql = f"{sql}::VARCHAR" if column.is_label else sql
        elif column.untidy or not set(named) <= set(column.values):
            sql, named = fold(sql), [" ".join(value.lower().split()) for value in named]
        cells = ", ".join(map(literal, named) if column.is_label else named)
        tests = [f"{sql} IN ({cells})"] * bool(named) + [f"{self.column(column)} IS NULL"] * (BLANK in values)
        return f"({' OR '.join(tests)})" if len(tests) > 1 else next(iter(tests), "false")

    def test(self, test: Test) -> str:
        subject, (value, *_) = test.subject, test.values
        if isinstance(subject, Meant):
            if subject.row is None or not isinstance(subject.term, Part):
                raise InputError(msg("{name} is a total, so put its condition in `having`.", name=test.name))
            return f"{self.value(subject.row, subject.term)} {test.sign} {value}"
        assert subject
        column = self.own(subject)
        spelt = self.known.spellings(subject, column)
        test = replace(test, values=tuple(spelt.get(value, value) for value in test.values))
        if test.sign == "contains":
            return f"contains(lower({self.column(column)}::VARCHAR), {literal(value.lower())})"
        if column.kind == "date" and value != BLANK:
            calendar = self.known.calendar(column, self.bound.timing.calendar.today)
            periods = [period for name in test.values for period in resolved(name, calendar)]
            edge = periods[0].last + DAY if test.sign in (">", "<=") else periods[0].first
            if test.sign not in ("=", "!="):
                return f"{self.day(column)} {'>=' if test.sign[0] == '>' else '<'} {day_sql(edge)}"
            among = self.within(column, periods)
        elif test.sign in ("=", "!="):
            among = self._among(column, test.values)
        else:
            return f"{self.column(column) if column.type != 'text' else f'try_cast({self.column(column)} AS DOUBLE)'} {test.sign} {value}"
        return among if test.sign == "=" else f"({among}) IS NOT TRUE"

    def house_rules(self, part: Part) -> tuple[list[str], str]:
        """The conditions that the rules add, and the test for the rows that are subtracted."""
        by_column: dict[Column, list[Rule]] = {}
        for rule in self.known.rules_on(self.source):
            column = self.known.source(rule.table).column(rule.column)
            if column and (
                not rule.measures or set(map(folded, rule.measures)) & set(map(folded, part.names))
            ):
                by_column.setdefault(column, []).append(rule)
        conditions, negative = [], []
        for column, rules in by_column.items():
            only, out, subtracted = self._effects(column, rules, part)
            if only:
                conditions.append(self._among(column, tuple(value for value in only if value not in out)))
            elif out:
                conditions.append(f"({self._among(column, tuple(out))}) IS NOT TRUE")
            negative += [self._among(column, tuple(subtracted))] if subtracted else []
        return conditions, " OR ".join(negative)

    def _effects(
        self, column: Column, rules: list[Rule], part: Part
    ) -> tuple[list[str], list[str], list[str]]:
        """A question that names rows which a rule leaves out is about them, so that much of the rule is lifted."""
        bound = self.bound
        asked = [
            v
            for t in (*bound.tests, *bound.part, *bound.including)
            if t.subject is column and t.sign == "="
            for v in t.values
        ]
        only: list[str] = []
        out: list[str] = []
        subtracted: list[str] = []
        is_signed = any(c.low < 0 for c in columns_of(part.value) if c.kind == "number")
        for rule in rules:
            values = [value for value in rule.values if value not in asked]
            out = [value for value in out if value not in rule.values]
            if rule.effect == "keep only":
                only = [*(only if rule.origin.by != "person" else []), *rule.values]
            elif rule.effect == "leave out" or (
                rule.effect == "subtract" and part.combine in ("count", "distinct")
            ):
                out += values
            else:
                subtracted = values if rule.effect == "subtract" and not is_signed else subtracted
                only += rule.values if only else []
        only += [
            v for rule in rules if only and rule.effect == "subtract" for v in rule.values if v not in only
        ]
        is_share_of_all = any(t.subject is column for t in bound.part) and not set(asked) < set(only)
        if (
            column in bound.groups
            or is_share_of_all
            or (only and not set(asked) <= set(only) and not bound.including)
        ):
            only = []
        only += [value for value in asked if only and value not in only]
        left_out = {value for rule in rules if rule.effect == "leave out" for value in rule.values}
        out = [] if column in bound.groups or (is_share_of_all and left_out & set(asked)) else out
        bound.applied += [
            rule
            for rule in rules
            if (
                only
                if rule.effect == "keep only"
                else rule.effect == "count" or set(rule.values) & {*out, *subtracted}
            )
        ]
        return only, out, subtracted


def _are_spelt_apart(one: Column, other: Column) -> bool:
    """Whether the same keys may differ in case from one table to the other."""
    theirs = set(other.values)
    return any(value not in theirs for value in one.values[:200])
