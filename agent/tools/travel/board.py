"""Choose which of a day's departures to show, and word them."""

from dataclasses import dataclass
from datetime import date

from agent.evidence.ledger import Cell, Evidence, Wording
from agent.lang.messages import capitalised, in_language, listing, msg, tr
from agent.language import Language
from agent.tools.travel.days import spell
from agent.tools.travel.departure import DAY, Departure, clock, minutes
from agent.tools.travel.wishes import ALL_DAY, ARRIVING, Wish

MODES = {
    "train": msg("train"),
    "bus": msg("bus"),
    "flight": msg("flight"),
    "ferry": msg("ferry"),
    "other": msg("other", context="transport"),
}
COLUMNS = {
    "number": msg("number", context="timetable"),
    "mode": msg("mode"),
    "origin": msg("origin"),
    "destination": msg("destination"),
    "departure": msg("departure"),
    "arrival": msg("arrival"),
    "price": msg("price"),
    "currency": msg("currency"),
    "seats": msg("seats"),
    "note": msg("note"),
}
# What else a writer calls a column, so that the check can place its words without asking a model.
# Not the price: "the fare is 270" may be a student's, and would then be called wrong.
OTHER_NAMES = {
    "departure": "leaves departs departing 出发 起飞 发车 开车",
    "arrival": "arrives lands 到达 抵达 落地",
}
FIGURES = ("number", "departure", "price")  # that a sentence gives for each departure
MOST_NAMED = 6
ORDERS = {
    "cheapest": msg("Cheapest first."),
    "fastest": msg("Fastest first."),
}
BEST = {
    "first": msg("The first is {}."),
    "last": msg("The last is {}."),
    "cheapest": msg("The cheapest is {}."),
    "fastest": msg("The fastest is {}."),
}


@dataclass(frozen=True)
class Board:
    origin: str
    destination: str
    day: date
    language: Language
    in_chat: bool  # otherwise the rows are for a program: English names, and hours that go past 24
    asked: str = ""  # a message that asks for nothing but departures, so that code can word the answer

    @property
    def title(self) -> str:
        ends = tr(
            self.language, "{origin} to {destination}", origin=self.origin, destination=self.destination
        )
        return ends + tr(self.language, ", ") + spell(self.day, self.language)

    def statement(self, wording: str) -> Evidence:
        text = tr(self.language, "{title}: {wording}", title=self.title, wording=wording)
        return Evidence(id="", tool="timetable", source="", locator=self.title, text=text)

    def show(self, everything: list[Departure], wish: Wish, limit: int) -> Evidence:
        if not everything:
            evidence = self.statement(msg("no direct service that day."))
            evidence |= {"columns": list(map(self._heading, COLUMNS)), "rows": []}
            said = tr(self.language, "There is no direct service that day.")
            return evidence | {"wording": {"text": said, "cells": []}} if self.asked else evidence
        found, remarks = self._narrowed(sorted(everything, key=_order), wish)
        order = wish.order
        if order == "cheapest" and all(each.price is None for each in found):
            order = ""
            remarks.append(tr(self.language, "The timetable has no fares."))
        elif wish.order in ORDERS:
            is_cheap = wish.order == "cheapest"
            found.sort(key=lambda each: (each.price is None, each.price) if is_cheap else (each.duration,))
            remarks.append(in_language(ORDERS[wish.order], self.language))
        from_end = wish.order == "last"
        shown = found[-limit:] if from_end else found[:limit]
        if order in BEST and len(shown) > 1:  # a small model takes any line for the one asked for
            remarks.append(in_language(BEST[order], self.language).format(shown[-from_end].number))
        if len(shown) < len(found):
            remarks.append(
                tr(self.language, "Only the last ones are listed.")
                if from_end
                else tr(self.language, "Only the first ones are listed.")
            )
        if any(each.clock_change for each in shown):
            remarks.append(tr(self.language, "Times are local to each station."))
        count = len(found)
        evidence = self.statement(msg("{count} direct service.", "{count} direct services.", count=count))
        heading = " ".join([evidence["text"], *remarks])
        evidence["text"] = "\n".join(
            [heading, *(f"- {capitalised(self._line(each), self.language)}" for each in shown)]
        )
        hours = wish.hours or ALL_DAY
        if not all(hours[0] <= minutes(each.departure) <= hours[1] for each in everything):
            span = "–".join(clock(min(count, DAY)) for count in hours)
            evidence["description"] = tr(self.language, "time wanted {span}", span=span)
        records = list(map(self._record, shown))
        columns = [name for name in COLUMNS if any(record[name] is not None for record in records)]
        evidence["columns"] = list(map(self._heading, columns))
        evidence["meanings"] = [
            {"labels": [self._heading(name), *OTHER_NAMES.get(name, "").split()]} for name in columns
        ]
        evidence["rows"] = [[record[name] for name in columns] for record in records]
        evidence |= {"scope": [self.origin, self.destination], "period": [str(self.day), str(self.day)]}
        if len(shown) < count:
            evidence["row_count"] = count
        is_met = all(wish.allows(each) for each in shown) and order == wish.order
        if self.asked and is_met and (lead := self._lead(shown, order)):
            evidence["wording"] = _wording(*lead, evidence["rows"], columns)
        return evidence

    def _lead(self, shown: list[Departure], order: str) -> tuple[str, range] | None:
        """The sentence above the list, and the rows that it names."""
        if order in BEST or len(shown) == 1:
            row = len(shown) - 1 if order == "last" else 0
            wording = in_language(BEST.get(order, msg("You can take {}.")), self.language)
            return wording.format(self._line(shown[row])), range(row, row + 1)
        if ARRIVING.search(self.asked) or len(shown) > MOST_NAMED:  # a writer can tell which one is meant
            return None
        named = [
            msg("{number} at {leaves}", number=each.number, leaves=self._time(each.departure))
            + ("" if each.price is None else msg(" ({fare})", fare=_fare(each)))
            for each in shown
        ]
        wording = tr(self.language, "You can take {}.")
        return wording.format(in_language(listing(named), self.language)), range(len(shown))

    def _narrowed(self, found: list[Departure], wish: Wish) -> tuple[list[Departure], list[str]]:
        """A wish that nothing meets is set aside and said to be so, since the rest is still of use."""
        remarks = []
        by_mode = [each for each in found if not wish.modes or each.mode in wish.modes]
        modes = [mode for mode in wish.modes if mode != "other"]
        if not by_mode:
            wanted = msg(" or ").join(MODES[mode] for mode in modes)
            remarks.append(tr(self.language, "There is no {wanted}; these go another way.", wanted=wanted))
        elif len(by_mode) < len(found):
            remarks.append(tr(self.language, "Other kinds of transport are left out."))
        found = by_mode or found
        timely = [each for each in found if Wish(hours=wish.hours).allows(each)]
        if not timely:
            remarks.append(tr(self.language, "None leaves at the time wanted; these are that day's others."))
        elif len(timely) < len(found):
            remarks.append(tr(self.language, "Other times of day are left out."))
        return timely or found, remarks

    def _heading(self, name: str) -> str:
        return in_language(COLUMNS[name], self.language) if self.in_chat else name

    def _record(self, each: Departure) -> dict[str, Cell]:
        record = each.model_dump()
        notes = [tr(self.language, "approximate")] * each.approximate
        for name in ("arrival", "departure"):
            if not 0 <= (count := minutes(record[name])) < DAY:
                notes.insert(0, f"{self._heading(name)} {self._time(record[name])}")
                record[name] = clock(count % DAY) if self.in_chat else record[name]
        if self.in_chat:
            record["mode"] = in_language(MODES[each.mode], self.language)
        return record | {"note": "; ".join(notes) or None}

    def _line(self, each: Departure) -> str:
        leaves, arrives = self._time(each.departure), self._time(each.arrival)
        parts = [
            msg(
                "{mode} {number}: leaves {origin} {leaves}, arrives {destination} {arrives}",
                mode=in_language(MODES[each.mode], self.language),
                number=each.number,
                origin=each.origin,
                leaves=leaves,
                destination=each.destination,
                arrives=arrives,
            )
        ]
        if each.price is not None:
            parts.append(msg("{amount}", context="fare", amount=_fare(each)))
        if each.seats is not None:
            parts.append(msg("{count} seat left", "{count} seats left", count=each.seats))
        if each.approximate:
            parts.append(msg("times approximate"))
        return in_language(msg(", ").join(parts), self.language)

    def _time(self, time: str) -> str:
        days, rest = divmod(minutes(time), DAY)
        if not days:
            return time
        if days < 0:
            return tr(self.language, "{clock} the day before", clock=clock(rest))
        if days == 1:
            return tr(self.language, "{clock} next day", clock=clock(rest))
        return tr(self.language, "{clock} {days} days later", clock=clock(rest), days=days)


def _wording(text: str, named: range, rows: list[list[Cell]], columns: list[str]) -> Wording:
    """With where each figure stands in the text."""
    cells, start = [], 0
    for row in named:
        for column, (name, cell) in enumerate(zip(columns, rows[row], strict=True)):
            spelt = _amount(cell) if isinstance(cell, float) else str(cell)
            is_told = name in FIGURES or (name in ("arrival", "seats") and len(named) == 1)
            if is_told and cell is not None and (at := text.find(spelt, start)) >= 0:
                start = at + len(spelt)
                cells.append([at, start, row, column])
    return {"text": text, "cells": cells}


def _fare(each: Departure) -> str:
    currency = msg("CNY") if each.currency == "CNY" else each.currency
    return _amount(each.price or 0) + (" " + currency if currency else "")


def _amount(price: float) -> str:
    return f"{price:.2f}".removesuffix(".00")


def _order(each: Departure) -> tuple[int, int]:
    return minutes(each.departure), minutes(each.arrival)
