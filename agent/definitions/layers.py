"""Entries laid over one another: the data's, then the documents', then the person's."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from agent.definitions import formulas
from agent.definitions.entries import Code, Currency, Entries, Entry, Join, Measure, Rate, Rule, TableRole
from agent.definitions.folder import Definitions
from agent.definitions.joins import keys_of
from agent.definitions.mentions import value_among
from agent.definitions.numbers import is_quantity
from agent.definitions.per_row import columns_of
from agent.definitions.terms import meaning_of, parts_of
from agent.errors import InputError
from agent.lang.messages import msg
from agent.lang.words import folded, likeness, name_signals


def overlaid(known: Definitions, entries: Iterable[Entry]) -> Definitions:
    """Each is tested against the data. A person's that no longer fits is kept aside, so that answers can say so."""
    for entry in entries:
        try:
            known = replace(known, entries=Entries.of(_with(known, tested(entry, known))))
        except InputError:
            if entry.origin.by == "person":
                known = replace(known, unusable=[*known.unusable, entry])
    return known


def without(known: Definitions, entries: list[Entry]) -> Definitions:
    return replace(known, entries=less(known.entries, entries))


def less(entries: Entries, struck: list[Entry]) -> Entries:
    subjects = {(type(entry), entry.subject) for entry in struck}
    return Entries.of([entry for entry in entries.each() if (type(entry), entry.subject) not in subjects])


def without_broken(known: Definitions) -> Definitions:
    """A formula goes when a measure that it uses has gone."""
    kept = []
    for entry in known.entries.each():
        with suppress(InputError):
            kept.append(
                tested(entry, known) if isinstance(entry, Measure) and entry.combine == "formula" else entry
            )
    return replace(known, entries=Entries.of(kept))


def tested(entry: Entry, known: Definitions) -> Entry:
    """Raises InputError with what the tables lack."""
    needs: list[tuple[str, str]] = []
    match entry:
        case TableRole():
            needs = [(entry.name, entry.key), (entry.name, entry.date)]
        case Join():
            needs = [(entry.table, entry.column), (entry.to, entry.key), (entry.to, entry.since)]
        case Rule() | Code():
            needs = [(entry.table, entry.column)]
        case Rate() if entry.value is None:
            needs = [(entry.table, entry.column), (entry.table, entry.key)]
    for table, name in needs:
        if not (source := known.find_source(table)) or (name and not source.column(name)):
            raise InputError(
                msg("There is no column {name!r} in {table}.", name=name, table=table)
                if source
                else msg("There is no table {table!r}.", table=table)
            )
    if isinstance(entry, Join) and entry.since:  # it takes the latest row, and so never two
        own = known.source(entry.table)
        dates = own.column(known.role(own).date), known.source(entry.to).column(entry.since)
        if not all(column and column.kind == "date" for column in dates):
            raise InputError(msg("{date} does not hold dates.", date=entry.since))
    elif isinstance(entry, Join) and known.source(entry.to).column(entry.key) not in keys_of(
        known.source(entry.to)
    ):
        raise InputError(
            msg("{key} repeats in {to}, so a join to it would count rows twice.", key=entry.key, to=entry.to)
        )
    if isinstance(entry, Currency) and not re.fullmatch("[A-Z]{3}", entry.code):
        raise InputError(msg("{code!r} is no currency code, such as EUR.", code=entry.code))
    if isinstance(entry, Measure):
        meaning_of(entry, known)
    if isinstance(entry, Rule) and (column := known.source(entry.table).column(entry.column)):
        return entry.model_copy(update={"values": [value_among(v, column) or v for v in entry.values]})
    return entry


def _with(known: Definitions, entry: Entry) -> list[Entry]:
    kept = list(known.entries.each())
    if isinstance(entry, Rule) and entry.origin.by != "assumed" and entry.effect == "keep only":
        kept = [
            e
            for e in kept
            if not (isinstance(e, Rule) and e.origin.by == "assumed" and e.subject[:2] == entry.subject[:2])
        ]
    if isinstance(entry, Rule):
        kept = [rule for e in kept if (rule := _without_values(e, entry))]
    if isinstance(entry, Measure) and entry.origin.by in ("document", "person"):
        guessed = [m for m in known.entries.measures if _is_replaced(m, entry, known)]
        if guessed and name_signals("row", entry.name):  # "A line is worth ..." gives the amount no name
            entry = entry.model_copy(update={"name": guessed[0].name})
        also = [
            name for name in (*entry.also, *(m.name for m in guessed)) if folded(name) != folded(entry.name)
        ]
        guessed += [m for m in known.entries.measures if m.origin.by == "assumed" and m.name in also]
        kept = [e for e in kept if e not in guessed]
        stated = [e for e in kept if isinstance(e, Measure) and e.origin.by in ("document", "person")]
        rest = [e for e in kept if e not in stated and e.subject != entry.subject]
        return [*stated, entry.model_copy(update={"also": also}), *rest]
    return [*kept, entry]


def _without_values(earlier: Entry, rule: Rule) -> Entry | None:
    """An assumption gives way where a document or the person speaks of the same values."""
    if not (
        isinstance(earlier, Rule)
        and earlier.origin.by == "assumed"
        and earlier.subject[:2] == rule.subject[:2]
    ):
        return earlier
    left = [value for value in earlier.values if value not in rule.values]
    return earlier.model_copy(update={"values": left}) if left else None


def _is_replaced(guess: Measure, stated: Measure, known: Definitions) -> bool:
    """Whether a stated measure is what code had made up from the same columns."""
    is_made_up = guess.origin.by == "assumed" or (guess.origin.by == "data" and guess.combine == "formula")
    if (
        guess.table != stated.table
        or not is_made_up
        or guess.name in formulas.names_in(formulas.parse(stated.formula or "0"))
    ):
        return False
    try:
        ours, theirs = (meaning_of(each, known) for each in (guess, stated))
    except (
        InputError
    ):  # the guess uses a measure that was struck out, and that this one may be about to replace
        return False
    columns = [
        {c for part in parts_of(meant.term) for c in columns_of(part.value)} for meant in (ours, theirs)
    ]
    is_alike = any(likeness(word, guess.name) for word in stated.name.split()) and bool(ours.unit) == bool(
        theirs.unit
    )
    if name_signals("bad", stated.name) != name_signals("bad", guess.name) and ours.kind == "amount":
        return False  # returns are a quantity at a price too
    # The guess with a charge added to it, and not what is left of it after costs.
    is_fuller = (
        columns[0] < columns[1]
        and " - " not in stated.formula
        and ours.unit == theirs.unit
        and " * " in guess.formula
    )
    # The same price on the finished weight, where the guess took the raw one.
    others = columns[0] ^ columns[1]
    is_reweighed = (
        len(others) == 2 == len(columns[0]) == len(columns[1]) and len({c.unit for c in others}) == 1
    )
    is_reweighed = (
        is_reweighed and all(c.unit and is_quantity(c) for c in others) and name_signals("money", stated.name)
    )
    return ours.kind == theirs.kind and (
        columns[0] == columns[1]
        or is_reweighed
        or (is_fuller and ours.kind == "amount")
        or (is_alike and bool(columns[0] & columns[1]))
    )
