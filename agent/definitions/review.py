"""A trusted model goes over what code made of the documents, once. Code tests each change against the data."""

import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from agent.definitions.entries import (
    ASSUMED,
    Code,
    Currency,
    Entry,
    Fiscal,
    Join,
    Measure,
    Origin,
    Rule,
    TableRole,
)
from agent.definitions.folder import Definitions
from agent.definitions.layers import overlaid, tested, without
from agent.definitions.mentions import Mentions
from agent.definitions.per_row import label_of
from agent.definitions.reading import Ask
from agent.definitions.review_form import GUIDE, MEND, schema, shown
from agent.definitions.unapplied import Unapplied
from agent.errors import InputError
from agent.lang.words import signals

Sentences = list[tuple[str, Origin]]
MOST_SENTENCES = 80
READ_WHOLE = 12_000  # characters of documents
MOST_TOKENS = 4_000
# In this order, since a formula may use a join, and a rule a measure.
KINDS: dict[str, type[Entry]] = {
    "fiscal_year": Fiscal,
    "currency": Currency,
    "tables": TableRole,
    "joins": Join,
    "codes": Code,
    "measures": Measure,
    "rules": Rule,
}


@dataclass
class Review:
    wrong: list[Entry]
    added: list[Entry] = field(default_factory=list)
    unapplied: list[Unapplied] = field(default_factory=list)


def bearing(sentences: Sentences, known: Definitions) -> Sentences:
    """All of short documents. Of long ones, the sentences that say what something of the tables' is or how it counts."""
    if sum(len(text) for text, _ in sentences) <= READ_WHOLE:
        return sentences
    names = [name for measure in known.entries.measures for name in measure.names]
    labels = [c for source in known.sources for c in source.columns if c.is_label and c.distinct <= 15]
    names += [column.name for source in known.sources for column in source.columns]

    def bears(text: str) -> bool:
        said = Mentions(text)
        is_stating = any(signals(kind, text) for kind in ("defining", "counting", "negation"))
        return bool(
            signals("fiscal", text) or (is_stating and (said.any_of(names) or said.values(labels, known)))
        )

    return [(text, origin) for text, origin in sentences if bears(text)][:MOST_SENTENCES]


def open_to_doubt(known: Definitions) -> list[Entry]:
    entries = (entry for entry in known.entries.each() if not isinstance(entry, TableRole))
    return [entry for entry in entries if entry.origin.by in ("assumed", "document")]


async def reviewed(sentences: Sentences, known: Definitions, ask: Ask) -> Review:
    """What does not fit the tables goes back once. If it still does not, its table's answers quote its sentence."""
    doubted = open_to_doubt(known)
    messages = [("system", GUIDE), ("user", shown(known, doubted, [text for text, _ in sentences]))]
    reply = await ask(messages, schema(), MOST_TOKENS)
    review = Review([entry for n, entry in enumerate(doubted, 1) if n in _listed(reply.get("wrong"))])
    if faults := _take(reply, review, sentences, known):
        told = "\n".join(f"{json.dumps(written, ensure_ascii=False)}: {fault}" for written, fault in faults)
        messages += [("assistant", json.dumps(reply, ensure_ascii=False)), ("user", f"{MEND}\n{told}")]
        _take(await ask(messages, schema(), MOST_TOKENS), review, sentences, known, again=faults)
    return review


Faults = list[tuple[dict[str, Any], str]]


def _take(
    reply: dict[str, Any],
    review: Review,
    sentences: Sentences,
    known: Definitions,
    again: Faults | None = None,
) -> Faults:
    """Adds to the review what fits, and returns the rest. `again` is what this reply was asked to mend."""
    known, before = overlaid(without(known, review.wrong), review.added), len(review.added)
    faults: Faults = []
    for heading, kind in KINDS.items():
        for written in (each for each in _listed(reply.get(heading)) if isinstance(each, dict)):
            try:
                review.added.append(_entry(kind, written, _origin(written, sentences), known))
                known = overlaid(known, review.added[-1:])
            except (InputError, ValidationError) as fault:
                faults.append((written, " ".join(str(fault).split())[:300]))
    mended = [entry.origin for entry in review.added[before:]]
    lost = [written for written, _ in again if _origin(written, sentences) not in mended] if again else []
    lost += [written for written, _ in faults] if again else []
    for written in (each for each in [*lost, *_listed(reply.get("unsaid"))] if isinstance(each, dict)):
        source, origin = known.find_source(str(written.get("table"))), _origin(written, sentences)
        if source and origin.quote:
            named = [m.name for name in _listed(written.get("measures")) for m in known.measures(str(name))]
            review.unapplied += [Unapplied(origin=origin, measure=name) for name in named] or [
                Unapplied(origin=origin, table=source.name)
            ]
    return faults


def _origin(written: dict[str, Any], sentences: Sentences) -> Origin:
    number = written.get("sentence")
    return sentences[number - 1][1] if isinstance(number, int) and 0 < number <= len(sentences) else ASSUMED


def _entry(kind: type[Entry], written: dict[str, Any], origin: Origin, known: Definitions) -> Entry:
    fields = {key: value for key, value in written.items() if key != "sentence" and value not in (None, "")}
    for key in ("table", "to"):
        if source := known.find_source(str(fields.get(key))):
            fields[key] = source.name
    if kind is TableRole and (source := known.find_source(str(fields.pop("table", "")))):
        # Lines count by the date of the record that they belong to.
        if (date := known.column(source, str(fields.get("date")))) and not known.role(source).date:
            source, fields["date"] = known.source(date.table), date.name
        fields = known.role(source).model_dump() | fields
    if fields.get("combine") == "ratio":
        fields["combine"] = "formula"
    entry = kind.model_validate(fields | {"origin": origin})
    if isinstance(entry, Rule | Code) and (source := known.find_source(entry.table)):
        # A rule on a looked-up column is kept on the table that has the column.
        column = known.column(source, entry.column)
        entry = entry.model_copy(update={"table": column.table, "column": column.name}) if column else entry
        for value in entry.values if isinstance(entry, Rule) and column and column.is_label else []:
            assert column
            label_of(column, value)
    return tested(entry, known)


def _listed(written: object) -> list[Any]:
    return written if isinstance(written, list) else []
