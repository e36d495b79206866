"""A measure's values in a table of evidence: a cell, or the sum or the mean of several."""

import re
from collections.abc import Iterator
from dataclasses import replace
from statistics import mean, median

from agent.evidence.cells import Cells, hits_of
from agent.evidence.claims import Claim
from agent.evidence.headings import Column
from agent.evidence.tables import Spot, Value, days_of
from agent.evidence.tokens import Token, of_kind, unrivalled
from agent.lang.messages import tr
from agent.lang.periods import Period, around


class Columns(Cells):
    """A `Binding` to a table of evidence."""

    def values(self, spot: Spot) -> list[Value]:
        columns = (
            [c for c in self.others if c.is_budget and c.role == "level"] if spot.is_budget else self.own
        )
        return self._values(columns, spot)

    def _values(self, columns: list[Column], spot: Spot) -> list[Value]:
        grid, aggregate = self.grid, self.claim.aggregate
        rows = self._rows(spot.names, spot.excluded)
        if spot.top:  # a result that is asked for its top has them first
            rows = [row for row in range(len(grid.rows)) if row not in grid.totals][: spot.top]
        found: list[Value] = []
        is_soft = bool(spot.when and not spot.when.is_firm)
        for column in columns:
            period = self._period(column)
            if aggregate and column.aggregate in ("average", "median") and column.aggregate != aggregate:
                continue
            if self._is_no_average(column) and not (grid.dated or len(rows) > 1):
                continue
            if (
                column.aggregate == "average"
                and self.claim.part.has("total")
                and len(spot.names)
                and not column.unit
            ):
                continue
            if grid.dated and not period:
                found += self._over_dates(column, rows, spot)
            elif self._is_at(period or grid.period, spot, column.dates) or (is_soft and grid.is_result):
                found += self._over_rows(column, rows, spot, period or grid.period)
        if len(columns) > 1 and (aggregate or not found or not spot.period):
            found += self._over_columns(columns, rows, spot)
        if not found and is_soft:
            return self._values(columns, spot.at(None))
        return found

    def _is_within(self, own: Period, spot: Spot) -> bool:
        """ "2017 and 2019" leaves out 2018."""
        when = spot.when
        listed = (
            [days_of(replace(when, name=name), self.calendar) for name in when.name.split(",")]
            if when and "," in when.name
            else [spot.period]
        )
        return any(not period or own.within(period) == own for period in listed)

    def _over_dates(self, column: Column, rows: list[int], spot: Spot) -> list[Value]:
        grid, wanted = self.grid, spot.period
        inside = [row for row in rows if (day := grid.dated[row]) and self._is_within(day, spot)]
        if not inside and wanted and not any(grid.dated[row] for row in rows):  # a row of totals
            if self._is_at(self.calendar.dates, spot):
                return self._over_rows(column, rows, spot, wanted)
            inside = [n for n, day in enumerate(grid.dated) if day and day.within(wanted) == day]
        if not wanted and grid.totals.issuperset(rows):
            inside = rows
        found = self._over_rows(column, inside, spot, wanted)
        if not wanted or (spot.when and not spot.when.is_firm) or (grid.is_cut and len(inside) > 1):
            days = {row: day for row in inside if (day := grid.dated[row])}
            days = (
                days
                if len(set(days.values())) <= 31
                else {row: around(day.first, "month") for row, day in days.items()}
            )
            for day in dict.fromkeys(days.values()) if not self.claim.aggregate else ():
                each = self._over_rows(column, [row for row in days if days[row] == day], spot, day)
                found += [replace(value, is_loose=True) for value in each]
        return found

    def _over_rows(self, column: Column, rows: list[int], spot: Spot, period: Period | None) -> list[Value]:
        grid, claim = self.grid, self.claim
        values = [value for row in rows if (value := self.cell(row, column))]
        for value in values:
            value.period = period
        if spot.top and re.search(r"(?i)cum|running|累计", column.name):
            values = values[spot.top - 1 :]
        if len(values) == 1:
            return [self.labelled(values[0], column)]
        names = [name.text for name in spot.names]
        is_one = (spot.names or spot.period) and len({value.amount for value in values}) == 1
        found = [self.labelled(v, column, names) for v in self._combined(values, column, spot)]
        if grid.is_result and is_one and not claim.is_percent and not claim.part.has("total"):
            found.append(self.labelled(values[0], column, names))  # a group's own figure, on each of its rows
        is_listed = any(a.rivals(b) for n, a in enumerate(spot.names) for b in spot.names[:n])
        if (
            spot.names
            and not is_listed
            and len(values) <= 60
            and not claim.part.has("total", "average", "median")
            and not (grid.dated and not grid.is_cut)
        ):
            found += [replace(self.labelled(v, column), is_loose=True) for v in values]
        return found

    def _combined(self, values: list[Value], column: Column, spot: Spot) -> Iterator[Value]:
        claim, amounts = self.claim, [value.amount for value in values]
        is_listed = max(len(spot.names), spot.top) >= len(values)
        if not values or (self.grid.is_cut and not is_listed) or len({(v.unit, v.scale) for v in values}) > 1:
            return
        made = replace(values[0], cells=[cell for value in values for cell in value.cells], is_computed=True)
        extreme = next((token.kind for token in of_kind(claim.part.tokens, "most", "least")), "")
        if extreme and claim.quantity and not spot.names:
            yield replace(
                (max if extreme == "most" else min)(values, key=lambda value: value.amount), is_loose=True
            )
        if claim.aggregate and claim.role == "level":
            count = len(
                {
                    around(day.first, claim.grain.key)
                    for v in values
                    if claim.grain and self.grid.dated and (day := self.grid.dated[v.cells[0][0]])
                }
            )
            amount = (
                sum(amounts) / count if count else (mean if claim.aggregate == "average" else median)(amounts)
            )
            formula = (
                tr(self.language, "average of {count}", count=count or len(values))
                if claim.aggregate == "average"
                else tr(self.language, "median of {count}", count=count or len(values))
            )
            yield replace(made, amount=amount, formula=formula, is_loose=column.aggregate != "")
        elif column.is_additive or (column.role == "share" and is_listed):
            short = " + ".join(f"{amount:,.10g}" for amount in amounts)
            formula = (
                short if len(values) <= 4 else tr(self.language, "sum of {count} cells", count=len(values))
            )
            is_statement = (
                not self.grid.is_result and not self.grid.dated and not spot.names and not self.claim.words
            )
            yield replace(made, amount=sum(amounts), formula=formula, is_loose=is_statement or made.is_loose)

    def _over_columns(self, columns: list[Column], rows: list[int], spot: Spot) -> Iterator[Value]:
        """A quarter from its months."""
        dated = [(column, period) for column in columns if (period := self._period(column))]
        dated = [(c, p) for c, p in dated if self._is_within(p, spot)]
        shortest = min((p.months for _, p in dated), default=0)
        dated = [(c, p) for c, p in dated if p.months == shortest]
        whole = (
            Period(min(p for _, p in dated).first, max(p for _, p in dated).last) if len(dated) > 1 else None
        )
        if whole and self._is_at(whole, spot):
            each = [found[0] for c, p in dated if len(found := self._over_rows(c, rows, spot, p)) == 1]
            for value in (
                self._combined(each, dated[0][0], replace(spot, names=())) if len(each) == len(dated) else ()
            ):
                yield self.labelled(
                    replace(value, period=whole), dated[0][0], [name.text for name in spot.names]
                )

    def stated(self, claim: Claim, spot: Spot, base: Period | None) -> list[Value]:
        quantity, role = claim.quantity, {"level": "share", "direction": "change"}.get(claim.role, claim.role)
        columns = [
            c
            for c in self.others
            if c.role == role and (not base or not c.base or self._is_at(c.base, Spot(period=base)))
        ]
        columns = [
            c
            for c in columns
            if (not (claim.against.kind == "budget" and c.base) and claim.against.kind != "names")
            or role == "share"
            or len(self.own) == 0
        ]
        if quantity:
            is_percent = quantity.unit == "%" or role != "change"
            columns = [c for c in columns if (c.unit == "%") == is_percent] or [
                c for c in columns if not c.unit and c.is_derived
            ]
        hits = {column.index: hits_of(column, claim.words) for column in columns}
        columns = [c for c in columns if not any(hits[c.index] < other for other in hits.values())]
        found = []
        for column in columns:
            whole = Period(column.base.first, column.period.last) if column.base and column.period else None
            is_span = whole and spot.period and self._is_at(whole, spot)
            is_unsaid = (
                column.base
                and column.period
                and not base
                and spot.period
                and not is_span
                and spot.when
                and spot.when.is_firm
            )
            if is_unsaid and column.base not in (
                spot.period and spot.period.before(),
                spot.period and spot.period.moved(-12),
            ):
                continue  # "fell 20% in December" is not from October
            is_undated = role == "change" and not self._period(column) and not self.grid.dated
            found += self._values([column], spot.at(None) if is_span or is_undated else spot)
        return found

    def members(self, spot: Spot, name: Token) -> dict[str, Value]:
        axis = next((axis for axis in self.grid.labels if axis in name.values), "")
        if not axis or axis.endswith("\0") or len(self.grid.labels[axis]) > 500:
            return {}
        if self.grid.is_cut and self.claim.role == "rank" and not self._is_sorted():
            return {}
        kept, members = unrivalled(spot.names, [name]), {}
        for label in self.grid.labels[axis]:
            token = Token("name", 0, 0, label, values={axis: (label,)})
            found = [
                value for value in self.values(replace(spot, names=(*kept, token))) if not value.is_loose
            ]
            if found:
                members[label] = max(found, key=lambda value: value.period.months if value.period else 999)
        return members

    def _is_sorted(self) -> bool:
        """A result that was cut shows its highest only if it was in that order."""
        rows = [row for row in range(len(self.grid.rows)) if row not in self.grid.totals]
        cells = [cell[0] for row in rows for column in self.own[-1:] if (cell := self.grid.cell(row, column))]
        return len(cells) > 2 and cells == sorted(cells, reverse=self.claim.sign > 0)

    def _periods(self, spot: Spot) -> list[Period]:
        days = {around(day.first, "month") if not day.months else day for day in self.grid.dated if day}
        days |= {period for column in self.own if (period := self._period(column))}
        shortest = min((day.months for day in days), default=0)
        return sorted(
            d for d in days if d.months == shortest and (not spot.period or d.overlaps(spot.period))
        )

    def series(self, spot: Spot, grain: str) -> list[Value]:
        days = [day for day in self._periods(spot) if day.grain == grain and not self.grid.is_cut]
        return [value for day in days for value in self.values(spot.at(day))[:1]]

    def ends(self, spot: Spot) -> tuple[Period, Period] | None:
        days = self._periods(spot)
        return (days[0], days[-1]) if len(days) > 1 else None


class Rows(Columns):
    """ "20 tickets", of a table with a row for each."""

    def values(self, spot: Spot) -> list[Value]:
        grid, wanted = self.grid, spot.period
        rows = [row for row in self._rows(spot.names, spot.excluded) if row not in grid.totals]
        if grid.dated and wanted:
            rows = [row for row in rows if (day := grid.dated[row]) and day.overlaps(wanted)]
        if spot.is_budget or not rows or not (grid.dated or self._is_at(grid.period, spot)):
            return []
        label = ", ".join([*(name.text for name in spot.names), tr(self.language, "number of rows")])
        cells = [(row, 0) for row in rows]
        return [Value(len(rows), label, grid.item, cells, is_computed=True, is_loose=len(rows) == 1)]
