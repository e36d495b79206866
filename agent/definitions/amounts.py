"""Amounts that no column holds: a quantity at a price, a percentage of that, and debits less credits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from agent.definitions.entries import ASSUMED, Measure
from agent.definitions.folder import Definitions
from agent.definitions.formulas import ref
from agent.definitions.measures import Sample, in_its_language, over_time, rows_of, series_in
from agent.definitions.numbers import (
    each_of,
    is_a_size,
    is_counted_in,
    is_money,
    is_percent,
    is_price,
    is_quantity,
    quantity_in,
)
from agent.definitions.sources import Column, Source
from agent.lang import units
from agent.lang.messages import msg
from agent.lang.words import has_cue, likeness, name_signals, signals


@dataclass
class Amounts:
    source: Source
    sample: Sample
    known: Definitions

    def measures(self) -> Iterator[Measure]:
        made = list(self._without_a_quantity())
        if (quantity := quantity_in(self.source)) and self.known.role(self.source).kind != "budget":
            made += self._at_a_rate(quantity)
        made = [*self._less_its_tax(), *made]
        yield from made
        amounts = [m.formula for m in made if not m.unit] + [
            ref(column.name) for column in self._sums_of_money
        ]
        if amounts and self.known.role(self.source).kind == "events":
            yield from self._cuts(amounts[0])

    @cached_property
    def _own(self) -> list[Column]:
        return self.source.of_kind("number")

    @cached_property
    def _sums_of_money(self) -> list[Column]:
        return [c for c in self._own if is_money(c) and not is_price(c) and not _is_discount(c)]

    def _measure(self, wording: str, formula: str, **more: Any) -> Measure:
        name = in_its_language(self.source, wording)
        return Measure(name=name, table=self.source.name, formula=formula, origin=ASSUMED, **more)

    def _less_its_tax(self) -> Iterator[Measure]:
        """Tax that is collected for the state is no part of sales or spend."""
        taxes = [c for c in self._own if name_signals("tax", c.name) and not is_percent(c)]
        others = [c for c in self._sums_of_money if c not in taxes]
        if len(taxes) != 1 or len(others) != 1 or self.known.role(self.source).kind != "events":
            return
        (tax,), (total,) = taxes, others
        rows = [
            (t, a) for t, a in zip(self.sample[tax.name], self.sample[total.name], strict=True) if t and a
        ]

        def is_round(rate: float) -> bool:
            return abs(200 * rate - round(200 * rate)) < 0.02

        # A rate is a round number of what it is levied on: 10% of the rest is 9.09% of a total that holds it.
        within = sum(a != t and is_round(t / (a - t)) and not is_round(t / a) for t, a in rows)
        if within > 0.7 * len(rows) > 0:
            yield self._measure(self.name_of_sales(), f"{ref(total.name)} - {ref(tax.name)}")

    def _without_a_quantity(self) -> Iterator[Measure]:
        own, role = self._own, self.known.role(self.source)
        is_all_money = units.currency_in(self.source.title) and not any(
            is_price(c) or is_quantity(c) for c in own
        )
        is_plain = not any(is_money(c) or c.unit for c in own) and role.kind == "events"
        if is_all_money and is_plain and 2 <= len(own) <= 4:  # parts and labour, in a workshop's log
            name = msg("{rows_of} cost", rows_of=rows_of(self.source))
            yield self._measure(name, " + ".join(ref(c.name) for c in own))
        ages = [
            column
            for column in own
            if re.search(
                r"\d+ ?(?:[-–~至] ?\d+|\+|天|以[上内]|d(?:ays)?\b)|(?:over|>) ?\d", column.name, re.IGNORECASE
            )
        ]
        if (
            role.kind == "snapshot"
            and len(ages) >= max(3, len(own) - 1)
            and not any(has_cue(c.plain, "sum") for c in own)
        ):
            formula = " + ".join(ref(column.name) for column in own)  # debts by age
            yield self._measure(
                msg("balance outstanding"), formula, combine="last", also=[rows_of(self.source)]
            )
        debits, credits = ([c for c in own if name_signals(kind, c.name)] for kind in ("debit", "credit"))
        if len(debits) == len(credits) == 1:
            yield self._measure(msg("net amount"), f"{ref(debits[0].name)} - {ref(credits[0].name)}")
        prices = [c for c in own if is_price(c) and is_money(c) and not _is_cost(c) and "rate" not in c.plain]
        counts = [
            c for c in own if c.type == "integer" and c.low > 0 and not (is_money(c) or is_price(c) or c.unit)
        ]
        if (
            len(prices) == 1
            and len(counts) == len(own) - 1 == 2
            and not quantity_in(self.source)
            and role.kind == "events"
        ):
            yield self._measure(
                self.name_of_sales(), " * ".join(ref(c.name) for c in (*counts, *prices))
            )  # rooms, nights
        is_one_thing_a_row = not (self._sums_of_money or quantity_in(self.source)) and role.kind == "events"
        if prices and is_one_thing_a_row and role.date and all(is_money(c) or _is_discount(c) for c in own):
            yield self._measure(msg("sales"), ref(prices[-1].name), combine="sum")

    def _at_a_rate(self, quantity: Column) -> Iterator[Measure]:
        def times(rate: Column) -> str:
            each = _priced_per(rate)
            # A price for each plant, where the rows count trays.
            pack = [c for c in packs if each_of(rate) and likeness(each_of(rate), _paid_for(c)) == 1]
            factors = [ref(self.known.name_of(self.source, c)) for c in (quantity, *pack[:1], rate)]
            return " * ".join(factors) + f" / {each}" * (each > 1)

        numbers = [c for c in self.known.reach(self.source) if c.kind == "number"]
        packs = [c for c in numbers if each_of(c) and is_counted_in(each_of(c), quantity) and not is_money(c)]
        rates = [c for c in numbers if is_price(c) or (c.table != self.source.name and _is_cost(c))]
        price, cost = (
            next((c for c in rates if _is_cost(c) == kind and not _paid_for(c)), None)
            for kind in (False, True)
        )
        totals = [column for column in self._sums_of_money if self._may_be_the_total(column, quantity, price)]
        is_stock = (
            over_time(quantity, self.source, self.sample, series_in(self.source, self.sample)) == "last"
        )
        is_flow = not is_stock and self.known.role(self.source).kind != "lookup"
        if is_stock and (value := cost or price) and not totals:
            yield self._measure(msg("stock value"), times(value))
        if is_flow and price and not totals:
            yield self._measure(
                self.name_of_sales(),
                " - ".join([times(price), *(ref(c.name) for c in self._own if _is_discount(c))]),
            )
            amount = ref(in_its_language(self.source, self.name_of_sales()))
            yield self._measure(msg("weighted price"), f"{amount} / {ref(quantity.name)}")
        for rate in [*rates, *(c for c in packs if c not in rates and not _size_unit(c))]:
            yield from [self._measure(_paid_for(rate), times(rate))] * bool(_paid_for(rate))
        for size in (c for c in numbers if c.table != self.source.name and c not in rates and _size_unit(c)):
            also = [in_its_language(self.source, msg("volume"))] * is_flow
            yield self._measure(_size_unit(size), times(size), unit=_size_unit(size), also=also)
        # What a hired van cost to buy is no cost of each day's hire.
        is_unit_cost = cost and (cost.high < 3 * price.high if price else bool(totals))
        if is_flow and cost and is_unit_cost and not any(map(_is_cost, self._sums_of_money)):
            yield self._measure(msg("cost"), times(cost))
            if price and not totals and self.name_of_sales() == msg("sales"):
                sales, costs = in_its_language(self.source, msg("sales cost")).split()
                yield self._measure(msg("gross profit"), f"{sales} - {costs}")
                yield self._measure(msg("gross margin"), f"({sales} - {costs}) / {sales}", unit="%")

    @property
    def _is_bought(self) -> bool:
        return bool(signals("buying", self.source.title.replace("_", " ")))

    def name_of_sales(self) -> str:
        """Only the largest table of priced rows is taken for the firm's sales."""
        if self._is_bought:
            return msg("spend")

        events = [
            s
            for s in self.known.sources
            if self.known.role(s).kind == "events" and not self._is_a_side_line(s)
        ]
        larger = [source for source in events if source.rows > self.source.rows]
        is_outsold = self._is_a_side_line(self.source) or any(
            is_money(c) for s in larger for c in s.of_kind("number")
        )
        return msg("{rows_of} amount", rows_of=rows_of(self.source)) if is_outsold else msg("sales")

    def _is_a_side_line(self, source: Source) -> bool:
        """Rows that belong to jobs with a price of their own, as the staff's hours on each do."""
        owners = [self.known.source(name) for name in self.known.paths(source) if name != source.name]
        return any(
            self.known.role(s).kind == "events" and any(map(is_price, s.of_kind("number"))) for s in owners
        )

    def _cuts(self, formula: str) -> Iterator[Measure]:
        """What a percentage takes of the table's amount, such as a channel's commission."""
        for cut in self.known.reach(self.source):
            is_cut = cut.kind == "number" and is_percent(cut) and not _is_discount(cut)
            if is_cut and (cut.table != self.source.name):
                name = re.sub(r" ?(%|percent|rate|率|比例)$", "", cut.plain)
                yield from [self._measure(name, f"({formula}) * {ref(cut.name)}")] * (name != cut.plain)

    def _may_be_the_total(self, column: Column, quantity: Column, price: Column | None) -> bool:
        """A row's total is near its quantity times its price. A charge for materials or delivery is not."""
        if not price or price.table != self.source.name:
            return sum(map(bool, self.sample[column.name])) > 0.7 * len(self.sample[column.name])
        rows = zip(*(self.sample[each.name] for each in (column, quantity, price)), strict=True)
        ratios = [abs((total or 0) / (count * each)) for total, count, each in rows if count and each]
        if not ratios:
            return True
        middle = sorted(ratios)[
            len(ratios) // 2
        ]  # the price may be for a hundred, or the quantity in minutes
        return middle > 0 and sum(0.7 <= ratio / middle <= 1.4 for ratio in ratios) > 0.8 * len(ratios)


def _is_cost(column: Column) -> bool:
    return name_signals("cost", column.name)


def _is_discount(column: Column) -> bool:
    return name_signals("discount", column.name)


def _paid_for(rate: Column) -> str:
    """What a rate pays, where its name says more than that it is a price: "pay per hour", "课酬(元/课时)"."""
    own = re.split(r"\bper |[(（]", rate.plain)[0].strip()
    is_own_thing = own not in (rate.plain, "charge", "fee") and not units.unit_named(own)
    return own if is_own_thing and not name_signals("price", own) and not name_signals("cost", own) else ""


def _priced_per(price: Column) -> int:
    """How many a price is for: "price per 100", "Price/M" for a thousand, "单价(元/千件)"."""
    said = re.search(
        r"(?:/|per[ _]) ?(?:(100|hundred|百)|(1,?000|thousand|m|k|千))(?![a-z\d克米瓦卡])", price.name.lower()
    )
    is_metres = said and said[0].endswith("m") and "/M" not in price.name
    return 1 if not said or is_metres else 100 if said[1] else 1000


def _size_unit(column: Column) -> str:
    """The weight or volume that a list of goods gives for each: "litres per case", "净重(kg)"."""
    named = [found.unit for found in units.find_units(f"{column.unit} {column.plain}")]
    return next(filter(is_a_size, named), "")
