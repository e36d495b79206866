"""Prices that include a tax, in a firm that reports without it."""

from collections.abc import Iterator

from agent.definitions import formulas
from agent.definitions.entries import Measure, Origin
from agent.definitions.folder import Definitions
from agent.definitions.mentions import Mentions
from agent.definitions.numbers import is_money
from agent.definitions.per_row import columns_of
from agent.definitions.principal import main_measure
from agent.definitions.terms import meaning_of, parts_of
from agent.lang.numbers import find_numbers
from agent.lang.words import cues_in, name_signals, signals


def net_of_tax(sentences: list[tuple[str, Origin]], known: Definitions) -> Iterator[Measure]:
    """ "Prices include 20% VAT. Sales are reported net of VAT." """
    for (text, origin), following in zip(sentences, [*(text for text, _ in sentences[1:]), ""], strict=False):
        rates = [n.value for n in find_numbers(text) if "%" in text[n.start : n.end + 1]]
        including = next((cue for cue in cues_in(text) if cue.kind == "including"), None)
        if len(rates) != 1 or not including or not signals("tax", text[including.start : including.end + 20]):
            continue
        if not any(cue.kind == "untaxed" for cue in cues_in(f"{text[including.end :]} {following}")):
            continue
        subject = text[: including.end + 1]
        for source in (source for source in known.sources if known.role(source).kind == "events"):
            if not (main := main_measure(source, known)) or " / " in main.formula:
                continue
            parts = parts_of(meaning_of(main, known).term)
            taxed = [c for part in parts for c in columns_of(part.value) if is_money(c)]
            is_named = any(
                Mentions(subject).column(c, known)
                or (name_signals("price", c.name) and signals("price", subject))
                for c in taxed
            )
            if is_named and not any(
                name_signals("tax", c.name) for c in source.of_kind("number") if c not in taxed
            ):
                net = formulas.Operation("/", formulas.parse(main.formula), 1 + float(rates[0]) / 100)
                yield main.model_copy(update={"formula": formulas.printed(net), "origin": origin})
