"""The sentences that bear on a figure and that code read in part or not at all. An answer that they may change says so."""

from collections.abc import Iterator

from pydantic import BaseModel

from agent.definitions import formulas
from agent.definitions.arithmetic import Solved, solve
from agent.definitions.closing import tables_spoken_of
from agent.definitions.entries import Measure, Origin
from agent.definitions.equations import equations, rule
from agent.definitions.exchange import rates_said
from agent.definitions.folder import Definitions
from agent.definitions.numbers import is_money
from agent.definitions.per_row import columns_of
from agent.definitions.principal import main_measure
from agent.definitions.statements import Statement
from agent.definitions.survey import currencies_of
from agent.definitions.terms import meaning_of, parts_of
from agent.lang.words import cues_in, likeness, name_signals, signals, words_in

MOST_UNPLACED = 3  # words in a formula that name nothing. In a rate, two are enough to narrow its rows


class Unapplied(BaseModel):
    origin: Origin
    columns: list[tuple[str, str]] = []  # it bears on a figure that uses one of these, each with its table
    measure: str = ""  # or on this one
    table: str = ""  # or on all of this table's
    term: str = ""  # or on any question that uses this term, which it defines


def unapplied_in(sentences: list[tuple[str, Origin]], known: Definitions) -> Iterator[Unapplied]:
    entries = known.entries
    for text, origin in sentences:
        statement = Statement(text, origin, known)
        measures = [measure for measure in entries.measures if text in measure.origin.quote]
        rates = [rate for rate in entries.rates if rate.origin.quote == text]
        for equation in equations(text) if measures else []:
            if (solved := solve(equation, known)) and solved.unplaced > (
                1 if _divides(solved) else MOST_UNPLACED
            ):
                yield from (
                    Unapplied(origin=origin, measure=m.name) for m in measures if m.name in equation.names
                )
        if rates and len(rates_said(text, rates[0].currency, rates[0].to)) > len(rates):
            markers = [c for source in known.sources for c in source.columns if currencies_of(c)]
            yield Unapplied(origin=origin, columns=[(column.table, column.name) for column in markers])
        if signals("cut_off", text) and not any(
            r.closes_on and r.origin.quote == text for r in entries.tables
        ):
            yield from (Unapplied(origin=origin, table=table) for table in tables_spoken_of(statement))
        yield from (Unapplied(origin=origin, table=table) for table in _dated(statement))
        is_read = measures or rates or any(text in each.origin.quote for each in entries.rules)
        if not measures:
            yield from _defined(statement, is_read=bool(is_read))
        if not is_read and (operands := _operands(statement)):
            # What it says of revenue bears on the table's main amount, whichever columns that has.
            is_of_revenue = any(likeness(word.text, "revenue") for word in words_in(text))
            main = main_measure(known.source(operands[0][0]), known) if is_of_revenue else None
            yield Unapplied(origin=origin, columns=operands, measure=main.name if main else "")
        elif not is_read:
            yield from (Unapplied(origin=origin, measure=m.name) for m in _varied(statement))


def _defined(statement: Statement, *, is_read: bool) -> Iterator[Unapplied]:
    """A figure that it works out and that no measure is, or revenue where a bare column would be given for it."""
    known, text, origin = statement.known, statement.text, statement.origin
    for equation in equations(text) if not statement.states_an_amount else []:
        is_worked_out = (
            equation.holds is not None or equation.is_spoken or signals("arithmetic", equation.said)
        )
        if is_worked_out and not any(map(known.measures, equation.names)):
            yield from (Unapplied(origin=origin, term=name) for name in equation.names)
    said = [word.text for word in words_in(text) if likeness(word.text, "revenue")]
    is_untaxed = any(cue.kind == "untaxed" for cue in cues_in(text))
    taxed = [c for s in known.sources for c in s.of_kind("number") if name_signals("tax", c.name)]
    if said and is_untaxed and not is_read:
        for main in filter(None, (main_measure(known.source(column.table), known) for column in taxed)):
            yield from [Unapplied(origin=origin, measure=main.name)] * (main.origin.by == "data")


def _dated(statement: Statement) -> list[str]:
    """The tables whose date that counts is still a guess, though it says when their amounts count."""
    guessed = {role.name for role in statement.known.entries.tables if role.origin.by == "assumed"}
    is_of_dates = guessed and signals("when", statement.text) and not statement.states_an_amount
    return [table for table in tables_spoken_of(statement) if table in guessed] if is_of_dates else []


def _varied(statement: Statement) -> Iterator[Measure]:
    """The stated amounts that it may work out otherwise for one kind of row: "a late cancellation pays the base fee only"."""
    known = statement.known
    ruled = {(each.column, value) for each in known.entries.rules for value in each.values}
    unruled = [v for v in statement.values if (v.column.name, v.values[0]) not in ruled]
    for source in dict.fromkeys(known.source(value.column.table) for value in unruled):
        main = main_measure(source, known)
        if main and main.origin.by == "document" and main.combine == "formula":
            used = {c for part in parts_of(meaning_of(main, known).term) for c in columns_of(part.value)}
            named = [statement.mentions.column(c, known) for c in used if c.kind == "number" and is_money(c)]
            if any(each.strength > 0.7 for each in named) or signals("surcharge", statement.text):
                yield main


def _divides(solved: Solved) -> bool:
    return bool(solved.part) or " / " in formulas.printed(solved.tree)


def _operands(statement: Statement) -> list[tuple[str, str]]:
    """The columns in a sum that no stated measure makes of them."""
    known = statement.known
    if statement.states_an_amount or not any(rule(sign).search(statement.text) for sign in "+-*"):
        return []
    named = {
        column
        for source in known.sources
        for column in source.of_kind("number")
        if known.role(source).kind != "budget" and statement.mentions.column(column, known).strength > 0.7
    }
    for measure in (m for m in known.entries.measures if m.origin.by == "document"):
        if named <= {c for part in parts_of(meaning_of(measure, known).term) for c in columns_of(part.value)}:
            return []
    return sorted((column.table, column.name) for column in named)
