"""What a sentence does to a table's amount, where it gives that amount no name."""

import re
from collections.abc import Iterator
from contextlib import suppress

from agent.definitions import formulas
from agent.definitions.amounts import Amounts
from agent.definitions.arithmetic import solve
from agent.definitions.entries import Measure
from agent.definitions.equations import Equation, rule
from agent.definitions.measures import in_its_language, rows_of
from agent.definitions.mentions import Named, span
from agent.definitions.numbers import is_a_size, is_price, is_quantity
from agent.definitions.principal import main_measure
from agent.definitions.sources import Column
from agent.definitions.statements import Statement
from agent.definitions.terms import is_in_money, meaning_of
from agent.errors import InputError
from agent.lang.messages import msg
from agent.lang.words import likeness, name_signals, signals, words_in

WELL_NAMED = 0.45


def amended_guesses(statement: Statement) -> Iterator[Measure]:
    """ "A job is charged at its hours times the rate, plus parts" bears the guess out, and adds the parts."""
    known = statement.known
    if not (rule("*").search(statement.text) or name_signals("price", statement.text)):
        return
    for guess in (m for m in known.entries.measures if m.origin.by == "assumed" and " * " in m.formula):
        source = known.source(guess.table)
        columns = [known.column(source, name) for name in formulas.names_in(formulas.parse(guess.formula))]
        named = {c: statement.mentions.column(c, known) for c in known.reach(source) if c.kind == "number"}
        if (said := signals("price", statement.text)) and len(prices := [*filter(is_price, named)]) == 1:
            named[prices[0]] = Named(named[prices[0]].chars | span(*said.span()), 1)  # "times the rate"
        if (
            statement.states_an_amount
            or not all(c in named and named[c].strength > WELL_NAMED for c in columns if c)
            or None in columns
        ):
            continue
        taken = frozenset().union(*(named[column].chars for column in columns if column))
        others = {
            c: own.chars - taken
            for c, own in named.items()
            if own.strength > WELL_NAMED and own.chars - taken
        }
        signs = {
            column: _sign_before(statement.text, min(chars), column, guess)
            for column, chars in others.items()
        }
        if not all(signs.values()) or _has_another_step(statement.text, guess.formula, len(signs)):
            continue
        formula = guess.formula
        for column, sign in signs.items():
            step = f" {sign} {formulas.ref(column.name)}"
            # A tare comes off the weight, and not off the money.
            alike = [
                c for c in columns if c and is_quantity(c) and is_a_size(c.unit) and c.unit == column.unit
            ]
            weight = formulas.ref(alike[0].name) if alike and is_quantity(column) else ""
            formula = formula.replace(weight, f"({weight}{step})", 1) if weight else formula + step
        yield guess.model_copy(
            update={"name": _name(guess, statement), "formula": formula, "origin": statement.origin}
        )


def unnamed_amounts(statement: Statement) -> Iterator[Measure]:
    """ "A trip bills miles times the rate" is a table's amount whatever its verb, where no document has given one."""
    known = statement.known
    for clause in re.split("[,，;；:：]", statement.text) if not statement.states_an_amount else []:
        if not (times := rule("*").search(clause)):
            continue
        starts = [word.start for word in words_in(clause[: times.start()])[-2:]]
        read = filter(None, (solve(Equation([], clause[start:].rstrip(".。")), known) for start in starts))
        if not (solved := min(read, key=lambda each: each.unplaced, default=None)) or solved.unplaced > 1:
            continue
        source, formula = solved.source, formulas.printed(solved.tree)
        main = main_measure(source, known)
        guess = main if main and main.origin.by == "assumed" else None
        name = guess.name if guess else in_its_language(source, Amounts(source, {}, known).name_of_sales())
        measure = Measure(name=name, table=source.name, formula=formula, origin=statement.origin)
        with suppress(InputError):
            meant = meaning_of(measure, known)
            is_new = not main or main.origin.by in ("assumed", "data")
            if is_new and " * " in formula and meant.kind == "amount" and is_in_money(meant.unit):
                yield measure.model_copy(update={"name": _name(measure, statement)})


def surcharged(statement: Statement) -> Iterator[Measure]:
    """ "Rush jobs pay 50% on top". A price on the row may hold that already, but a price list's cannot."""
    known, text = statement.known, statement.text
    percents = re.findall(r"(\d+(?:\.\d+)?) ?[%％]", text)
    kinds = {(value.column, value.values) for value in statement.values}
    if len(percents) != 1 or len(kinds) != 1 or not signals("surcharge", text) or signals("negation", text):
        return
    ((column, values),) = kinds
    main = main_measure(source := known.source(column.table), known)
    tree = formulas.parse(main.formula) if main and main.combine == "formula" else None
    if main and isinstance(tree, formulas.Operation) and tree.sign == "*" and len(values) == 1:
        used = [known.column(source, name) for name in formulas.names_in(tree)]
        if any(c and is_price(c) and c.table != source.name for c in used) and column not in used:
            test = formulas.Operation("=", column.name, formulas.Label(values[0]))
            factor = formulas.RowCall("if", (test, 1 + float(percents[0]) / 100, 1.0))
            formula = formulas.printed(formulas.Operation("*", tree, factor))
            quote = " ".join(filter(None, [main.origin.quote, text]))
            origin = statement.origin.model_copy(update={"quote": quote})
            yield main.model_copy(update={"formula": formula, "origin": origin})


def _sign_before(text: str, at: int, column: Column, guess: Measure) -> str:
    """Only a column of the same table is simply added or taken off."""
    found = [(match.end(), sign) for sign in "+-" for match in rule(sign).finditer(text[:at])]
    end, sign = max(found, default=(0, ""))
    return sign if column.table == guess.table and len(words_in(text[end:at])) <= 2 else ""


def _has_another_step(text: str, formula: str, added: int) -> bool:
    steps = sum(len(rule(sign).findall(text)) for sign in "+-")
    is_divided = any(not match[0].startswith("per") for match in rule("/").finditer(text))
    is_multiplied = len(rule("*").findall(text)) > formula.count(" * ")
    return is_divided or is_multiplied or steps > added + len(re.findall(" [+-] ", formula))


def _name(guess: Measure, statement: Statement) -> str:
    """What was taken for sales may be what the jobs cost."""
    is_sold = likeness(guess.name, "revenue") and name_signals("cost", statement.text)
    if not is_sold or any(likeness(word.text, "revenue") for word in words_in(statement.text)):
        return guess.name
    source = statement.known.source(guess.table)
    return in_its_language(source, msg("{rows_of} cost", rows_of=rows_of(source)))
