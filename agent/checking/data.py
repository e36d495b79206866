"""A claim as a query on the whole of a folder's tables, read by the same reader as a question."""

import re
from collections.abc import Iterator
from datetime import date

from agent.checking.queried import Queried, Runner
from agent.checking.subjects import axis_of, counts, question_of, suits
from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.sources import Column
from agent.evidence.claims import Claim
from agent.evidence.clauses import MOVES, RANKS
from agent.evidence.ledger import Evidence
from agent.evidence.quantities import CLOCK
from agent.evidence.tokens import Name, Token, Words, is_cue, of_kind, plain_words, tokens_of
from agent.files import Folder
from agent.lang.words import is_empty, is_han, likeness
from agent.language import Language
from agent.query.budgets import is_budget
from agent.query.draft import Draft
from agent.query.form import Form
from agent.query.read import Reader
from agent.query.shapes import BUDGET, Query
from agent.query.tags import Tags

MOST_RIVALS = 3


class Data:
    def __init__(
        self, known: Definitions, folder: Folder, today: date, language: Language, numbered: int
    ) -> None:
        """`numbered` is how many pieces of evidence come before its own."""
        self.known, self.folder = known, folder
        self.reader = Reader(known, folder, today, language)
        self.runner = Runner(known, folder, today, language, numbered)
        self.headlines: list[Draft] = []  # the measures that the text has named, in order
        self._drafts: dict[tuple[str, str], list[Draft]] = {}
        self._names: dict[str, list[Name]] = {}
        self._measured = Words(*(name for measure in known.entries.measures for name in measure.names))

        names = {
            name
            for measure in known.entries.measures
            for name in measure.names
            if not is_budget(measure, known)
        }
        # "Lead time" and 药占比 hold a cue, and must stay whole.
        self._cued = [
            rf"(?<![a-z]){re.escape(name)}s?(?![a-z])"
            for name in names
            if len(tokens := tokens_of(name)) > 1
            and of_kind(tokens, *MOVES, *RANKS, "share", "versus", "loss", "not", "attained", "to", "from")
        ]

    def _longer_forms(self, text: str) -> Iterator[Name]:
        """ "Website" for the label "web"."""
        columns = [c for source in self.known.sources for c in source.of_kind("text") if c.distinct <= 12]
        for word in plain_words(text):
            for column in columns if len(word.text) > 5 and not self._measured.means(word.text) else ():
                own = [
                    v
                    for v in column.values
                    if v.islower() and word.text.startswith(v) and likeness(word.text, v)
                ]
                yield from [Name(word.start, word.end, {axis_of(column): tuple(own)})] * (len(own) == 1)

    def stands_for(self, item: Evidence) -> bool:
        """Whether a table is one of records or budgets, whose figures only a query gives, under the folder's rules."""
        return "rows" in item and any(
            source.file == item["source"]
            and (
                self.known.role(source).kind == "budget"
                or self.known.rules_on(source)
                or self._is_of_records(source.name, item)
            )
            for source in self.known.sources
        )

    def _is_of_records(self, name: str, item: Evidence) -> bool:
        source = self.known.source(name)
        is_it = (
            not source.select and len({column.name for column in source.columns} & set(item["columns"])) > 1
        )
        return is_it and bool(self.known.date_of(source)) and self.known.role(source).kind != "lookup"

    def names(self, text: str) -> list[Name]:
        if text not in self._names:
            found = (
                Tags(text, self.known, self.folder).values
                if self.known.sources and re.search(r"[^\W\d]", text)
                else []
            )
            self._names[text] = [
                Name(value.start, value.end, {axis_of(value.column): value.values})
                for value in found
                if self._is_meant(text[value.start : value.end], value.strength, value.values, value.column)
            ]
            self._names[text] += [
                Name(*match.span(), {}) for name in self._cued for match in re.finditer(name, text, re.I)
            ]
            self._names[text] += self._longer_forms(text)
        return self._names[text]

    def _is_meant(self, said: str, strength: float, values: tuple[str, ...], column: Column) -> bool:
        """A part of a label is one only if it tells that label from the others, and is no everyday word."""
        if is_cue(said.lower()) or is_empty(said.lower()):
            return said in values and not is_han(said) and said != "Total"
        if column.kind == "flag":
            return strength > 0.4 and not self._measured.has(said.lower())
        is_measure = all(map(self._measured.means, Words(said).all))
        if strength >= 0.8:
            return not is_measure or said[:1].isupper() or is_han(said)
        return (
            strength > 0.3
            and len(values) == 1
            and not is_measure
            and (column.distinct <= 50 or said[:1].isupper())
        )

    def _read(
        self, claim: Claim, borrowed: tuple[Token, ...] = (), measure: Measure | None = None
    ) -> list[Draft]:
        """The readings of its subject that its unit allows, the best first."""
        text = question_of(claim, borrowed)
        key = (text, f"{measure.table}.{measure.name}" if measure else "")
        if key not in self._drafts:
            form = Form(Query(table=measure.table, measure=(measure.name,)) if measure else Query())
            self._drafts[key] = [draft for draft in self.reader.drafts(text, form) if not draft.query.show]
        drafts = [d for d in self._drafts[key] if suits(self.known, d.meant.unit, d.query, claim)]
        drafts = [
            d
            for d in drafts
            if (not measure or d.measure == measure) and not is_budget(d.measure, self.known)
        ]
        budgets = [d for d in self._drafts[key] if claim.is_budget and is_budget(d.measure, self.known)]
        return drafts or budgets

    def _implied(self, claim: Claim, own: Draft) -> Draft:
        """With no measure in its own words, it has that of the words around it, or else the text's leading one."""
        for layer in filter(None, claim.context):
            words = [token for token in layer if token.kind == "word" and self._measured.means(token.key)]
            words = [
                token
                for token in words
                if not claim.names_the_kind(token) and not self._is_a_column_of_labels(token)
            ]
            other = self._read(claim, tuple(words))[:1] if words else []
            if other and other[0].named and len(other[0].leftovers()) <= len(own.leftovers()):
                return other[0]
        quantity = (claim.like or claim).quantity
        is_count = bool(quantity and not quantity.unit and not claim.column)
        for headline in self.headlines:
            if headline.meant.kind == "amount" and (not is_count or counts(self.known, headline.query)):
                other = self._read(claim, measure=headline.measure)[:1]
                if other and len(other[0].leftovers()) <= len(own.leftovers()):
                    return other[0]
        return own

    def bindings(self, claim: Claim) -> Iterator[Queried]:
        quantity = claim.quantity
        is_idle = not claim.is_a_figure and not (claim.names or claim.words or claim.part.has("period"))
        if not self.known.entries.measures or (quantity and quantity.unit == CLOCK) or is_idle:
            return
        if not (drafts := self._read(claim)):
            return
        draft = drafts[0]
        # The reader knows more words for a budget than a claim's grammar does.
        claim.is_budget |= draft.query.compare == BUDGET and claim.role == "level"
        is_named = draft.named.strength > 0.3 or bool(draft.query.per and not draft.leftovers())
        if (
            is_named
            and quantity
            and not draft.leftovers()
            and all(d.measure != draft.measure for d in self.headlines)
        ):
            self.headlines.append(draft)
        draft = draft if is_named else self._implied(claim, draft)
        measure = self._counted(draft, claim)
        query = (
            draft.query if measure is draft.measure else draft.query.but(measure=measure.name, aggregate=None)
        )
        binding = Queried(self.runner, claim, measure, query)
        binding.place(draft, is_named)
        yield binding
        others = [
            (d.measure, d.query)
            for d in drafts
            if d.query != query and (not is_named or d.score > draft.score - 0.5)
        ]
        if draft.named.strength < 0.8 and self.headlines and self.headlines[0].measure != measure:
            others[:0] = [
                (d.measure, d.query) for d in self._read(claim, measure=self.headlines[0].measure)[:1]
            ]
        if claim.aggregate and (entity := self.known.source(measure.table).entity):
            others.insert(0, (measure, binding.query.but(per="" if binding.query.per else entity)))
        for other in others[:MOST_RIVALS]:
            rival = Queried(self.runner, claim, *other)
            rival.is_rival = True
            yield rival

    def _counted(self, draft: Draft, claim: Claim) -> Measure:
        """People count invoices and not their lines, and 人次 counts visits and not people."""
        measure, source, quantity = draft.measure, draft.source, (claim.like or claim).quantity
        own = [each for each in self.known.entries.measures if each.table == source.name]
        is_visits = quantity and quantity.counter == "人次" and "人次" not in measure.name
        if is_visits and not (measure.combine == "sum" and draft.named):
            return next((each for each in own if each.combine == "count"), measure)
        active = next((each for each in own if each.combine == "active"), None)
        words = [word for token in claim.words if not claim.names_the_kind(token) for word in token.words]
        if (
            active
            and measure.combine == "count"
            and all(map(Words(*measure.names, *active.names).means, words))
        ):
            return active  # "192 employees" are those in post, and not those who joined
        if measure.combine == "count" and not measure.formula and source.entity and draft.named.strength < 1:
            return next(
                (m for m in own if m.combine == "distinct" and m.formula.strip("[]") == source.entity),
                measure,
            )
        return measure

    def _is_a_column_of_labels(self, token: Token) -> bool:
        return any(
            c.plain.lower() == token.key for source in self.known.sources for c in source.of_kind("text")
        )
