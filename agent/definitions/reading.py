"""House rules and formulas from sentences. What code cannot read is left for `asking`."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from agent.definitions import formulas
from agent.definitions.arithmetic import solve
from agent.definitions.carried import carried_rules
from agent.definitions.closing import closing_days
from agent.definitions.entries import Currency, Entry, Measure, Origin, Rule
from agent.definitions.equations import Equation, equations
from agent.definitions.exchange import rates_in_sentence
from agent.definitions.folder import Definitions
from agent.definitions.guesses import amended_guesses, surcharged, unnamed_amounts
from agent.definitions.infer import currencies_used
from agent.definitions.layers import overlaid
from agent.definitions.mentions import Valued
from agent.definitions.numbers import is_money
from agent.definitions.principal import main_measure
from agent.definitions.sources import Column, Source
from agent.definitions.statements import Statement, is_status
from agent.definitions.survey import is_coded
from agent.definitions.tax import net_of_tax
from agent.definitions.terms import MONEY, Math, meaning_of, parts_of
from agent.errors import InputError
from agent.files import Folder
from agent.lang import units
from agent.lang.words import folded, has_cue, is_han, means_money, name_signals, sentences_in, signals

Messages = list[tuple[str, str]]
Ask = Callable[[Messages, dict[str, Any], int], Awaitable[dict[str, Any]]]
WHOLE_FOLDER = 100_000  # characters of documents. In a larger folder, the passages about the tables are read
MOST_READ = 24  # sentences put to the model
LONGEST = 400


def sentences_of(folder: Folder, known: Definitions) -> list[tuple[str, Origin]]:
    documents = folder.documents()
    if sum(document.characters for document in documents) <= WHOLE_FOLDER:
        passages = [passage for document in documents for passage in folder.read(document.source)]
    else:
        names = [" ".join(c.plain for c in source.columns) for source in known.sources[:20]]
        passages = [p for words in [*names, "fiscal financial year 财年"] for p in folder.search(words, 10)]
    found = [(sentence, p.source) for p in passages if not p.grid for sentence in _whole_thoughts(p.text)]
    found += [
        (s, source.file) for source in known.sources for s in sentences_in(source.title.rpartition(" / ")[2])
    ]
    unique = dict(found[::-1])
    return [
        (s, Origin(by="document", source=unique[s], quote=s))
        for s in dict(found)
        if (3 if is_han(s) else 6) < len(s) <= LONGEST
    ]


def _whole_thoughts(text: str) -> list[str]:
    """A sentence that opens with "Neither" or "These" goes with the one before."""
    sentences: list[str] = []
    for sentence in sentences_in(text):
        if sentences and signals("referring", sentence):
            sentence = f"{sentences.pop()} {sentence}"
        sentences.append(sentence)
    return sentences


def plain_entries(
    sentences: list[tuple[str, Origin]], known: Definitions
) -> tuple[list[Entry], list[tuple[str, Origin]]]:
    """What code can read, and the sentences that may hold a formula or a rule which it could not."""
    entries: list[Entry] = list(_money(sentences, known))
    defined: dict[str, list[Measure]] = {}
    read: list[Equation] = []

    def take(found: Iterable[Entry], defining: str = "") -> bool:
        nonlocal known
        found = list(found)
        entries.extend(found)
        known = overlaid(known, found) if found else known
        if defining and found:
            defined.setdefault(defining, []).extend(each for each in found if isinstance(each, Measure))
        return bool(found)

    for text, origin in sentences:
        take(Statement(text, origin, known).plain_entries())
    # A formula may use one that comes later, so none is read loosely until those in exact words have been.
    for is_strict in (True, True, False, False):
        for text, origin in sentences:
            for equation in (each for each in equations(text) if each not in read):
                read += [equation] * take(_formula(equation, Statement(text, origin, known), is_strict), text)
    for text, origin in sentences:
        if text not in defined:
            statement = Statement(text, origin, known)
            take(islice(chain(amended_guesses(statement), unnamed_amounts(statement)), 1))
        take(Statement(text, origin, known).names_of_rows())
    take(each for text, origin in sentences for each in surcharged(Statement(text, origin, known)))
    take(net_of_tax(sentences, known))
    take(role for text, origin in sentences for role in closing_days(Statement(text, origin, known)))
    entries += [code for text, origin in sentences for code in Statement(text, origin, known).groupings()]
    entries += carried_rules(sentences, known)
    unread = []
    for text, origin in sentences:
        statement, measures = (
            Statement(text, origin, known),
            [m for m in defined.get(text, []) if not m.share],
        )
        is_read = text in defined and not measures
        effects = (
            statement.plain_effects(is_definition=bool(measures))
            if not is_read and (measures or statement.may_be_a_rule)
            else {}
        )
        entries += [*statement.exceptions(effects or {}), *statement.rules(effects or {}, measures)]
        is_used = text in defined or any(text in m.origin.quote for m in known.entries.measures)
        # A document's statuses are asked about one by one, with all that it says of them.
        is_of_statuses = not statement.is_correction and all(
            is_status(value.column) for value in statement.values
        )
        if (effects is None and not is_of_statuses) or (not is_used and statement.formula_source):
            unread.append((text, origin))
    return [entry for entry in entries if _is_credible(entry, entries, known)], unread[:MOST_READ]


def _is_credible(entry: Entry, others: list[Entry], known: Definitions) -> bool:
    """No rule for all figures leaves out a table's commonest kind of row, or a kind that another sentence counts."""
    if not isinstance(entry, Rule) or entry.measures or entry.origin.by == "person":
        return True
    alike = [
        r for r in others if isinstance(r, Rule) and r.subject[:3] == entry.subject[:3] and not r.measures
    ]
    if entry.effect == "leave out" and any(set(entry.values) < set(other.values) for other in alike):
        return False  # it adds nothing
    column = known.source(entry.table).column(entry.column)
    commonest = column.values[:1] if column and known.source(entry.table).rows > 100 else []
    if entry.effect != "keep only":
        return entry.effect == "count" or not set(commonest) & set(entry.values)
    counted = [
        v
        for r in others
        if isinstance(r, Rule) and not r.measures and r.subject[:3] == (*entry.subject[:2], "count")
        for v in r.values
    ]
    return {*commonest, *counted} <= set(entry.values)


def _formula(equation: Equation, statement: Statement, is_strict: bool) -> Iterator[Entry]:
    is_policy = statement.states_an_amount and not statement.is_correction
    if is_policy or not (solved := solve(equation, statement.known)):
        return
    if is_strict and solved.unplaced:
        return
    name = equation.names[0].casefold()
    if any(
        equation.names[0] in c.values
        for s in statement.known.sources
        for c in s.of_kind("text")
        if is_coded(c)
    ):
        return
    if equation.holds is None and any(
        re.search(rf"(?:^|[^a-z ]){re.escape(statement.text[v.start : v.end].casefold())}$", name)
        for v in statement.values
    ):
        return
    # "Invoiced and cash tickets are our sales, at ..." opens with the rows that count, and names nothing.
    opening = Statement(name, statement.origin, statement.known).values
    if len({v.values for v in opening if is_status(v.column)}) > 1:
        return
    # One operand alone is another name for it only if it is all that is said: not in "Refunds are paid in ten days".
    is_renaming = isinstance(solved.tree, str | formulas.Call) and not solved.part
    counted = statement.known.measures(solved.tree, solved.source) if isinstance(solved.tree, str) else []
    is_of_things = isinstance(solved.tree, str) and (
        not counted or counted[0].combine in ("count", "distinct")
    )
    if (
        is_of_things
        and (solved.unplaced or len(equation.names[0].split()) > 2)
        and not (equation.is_spoken or statement.is_correction or solved.part)
    ):
        return  # a title such as "Acme Events: how we report"
    if is_renaming and (
        solved.score < (0.8 if equation.is_spoken else 1.15)
        or solved.unplaced > (not statement.is_correction) + 1
    ):
        return
    if (
        is_renaming
        and solved.unplaced
        and not (statement.values or equation.is_spoken)
        and solved.score < 1.8
    ):
        return
    with suppress(InputError):
        if measure := stated_measure(
            equation.names, solved.tree, statement, solved.source, solved.is_share, solved.part
        ):
            yield measure
            if among := solved.whole:
                where = {"table": among.column.table, "column": among.column.name, "values": among.values}
                yield Rule.model_validate(
                    where | {"effect": "keep only", "measures": [measure.name], "origin": measure.origin}
                )


def _money(sentences: list[tuple[str, Origin]], known: Definitions) -> Iterator[Entry]:
    named = [(units.currency_in(text), text, origin) for text, origin in sentences]
    named = [(code, text, origin) for code, text, origin in named if code and _names_money(text)]
    used = currencies_used(known.sources)
    votes = Counter(code for code, _, _ in named)
    votes.update({rate.to: 100 for rate in known.entries.rates} | dict.fromkeys(used[:1], 1))
    for code, count in votes.most_common(1):
        # A page in another language than the tables is not about their amounts.
        is_chinese = any(is_han(column.name) for source in known.sources for column in source.columns)
        origin = next(
            (
                origin
                for own, text, origin in named
                if own == code and (is_chinese or not is_han(text) or origin.by == "person")
            ),
            None,
        )
        if origin and (count >= 0.7 * votes.total() or code in used) and (origin.by != "person" or not used):
            yield Currency(code=code, origin=origin.model_copy(update={"quote": ""}))
        home = next(
            (entry.code for entry in known.entries.currency),
            used[0] if used and origin and origin.by == "person" else code,
        )
        for text, origin in sentences if len(used) > 1 else []:
            yield from rates_in_sentence(text, used, home, origin)


def _names_money(text: str) -> bool:
    """In Chinese, 元 is also part of other words."""
    found = next(each for each in units.find_units(text) if each.unit in units.CURRENCIES)
    return (
        text[found.start : found.end] != "元"
        or text[: found.start].rstrip(" 万亿")[-1:] in "0123456789为是：:以（("
    )


def stated_measure(
    names: list[str],
    tree: formulas.Node,
    statement: Statement,
    source: Source,
    is_share: bool = False,
    part: Valued | None = None,
) -> Measure | None:
    """Raises InputError where it does not compute."""
    known, name = statement.known, names[0]
    timed = [found.unit for found in units.find_units(statement.text) if units.is_time(found.unit)]
    measure = Measure(
        name=name,
        also=names[1:],
        table=source.name,
        formula=formulas.printed(tree),
        unit="".join(timed[:1]),
        origin=statement.origin,
    )
    if part:
        return measure.model_copy(
            update={"share": {known.name_of(source, part.column): list(part.values)}, "unit": ""}
        )
    if isinstance(tree, str) and (other := next(iter(known.measures(tree, source)), None)):
        if other.combine in ("count", "distinct") and (means_money(name) or name_signals("money", name)):
            other = main_measure(source, known) or other  # "Billings means every invoice"
        is_new = folded(name) != folded(other.name) or statement.values
        return (
            other.model_copy(update={"name": name, "also": names[1:], "origin": statement.origin})
            if is_new
            else None
        )
    meant = meaning_of(measure, known)
    unit = meant.unit if units.is_time(meant.unit) else ""
    if (
        isinstance(meant.term, Math)
        and meant.term.sign == "/"
        and not units.currency_in(meant.unit)
        and meant.unit != MONEY
    ):
        is_each = name_signals("intensive", name) or has_cue(statement.text, "per")
        is_share = (
            is_share
            or has_cue(statement.text, "share")
            or "%" in statement.text
            or any(part.until for part in parts_of(meant.term))
            or _is_part(meant.term, statement)
        )
        unit = "%" if is_share and not is_each else unit
    return measure.model_copy(update={"unit": unit})


def _is_part(quotient: Math, statement: Statement) -> bool:
    """Rooms sold over rooms available: two columns of one table, the first never the larger."""
    values = [part.value for part in parts_of(quotient)]
    if len(values) == 2 and isinstance(values[0], Column) and isinstance(values[1], Column):
        is_money_of_each = is_money(values[0]) and not is_money(values[1])
        return (
            values[0].kind == values[1].kind == "number"
            and values[0].high <= values[1].high
            and not is_money_of_each
        )
    return bool(signals("margin", statement.text))
