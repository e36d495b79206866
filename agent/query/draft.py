"""One reading of a question, around one measure: the query so far, and which of the question's words it has used."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.measures import in_its_language, rows_of, thing_of
from agent.definitions.mentions import Chars, Named, span
from agent.definitions.numbers import lists_goods
from agent.definitions.sources import Column, Source
from agent.definitions.terms import Meant, Part, is_in_money, meaning_of, parts_of
from agent.lang.messages import msg
from agent.lang.numbers import find_numbers
from agent.lang.periods import GRAINS
from agent.lang.words import Cue, Word, is_empty, is_han, is_proper_name, signals
from agent.query.form import Form
from agent.query.shapes import Query
from agent.query.tags import Tags, chars_of

# These ask for nothing that a query could fail to do.
HARMLESS = (
    "sum",
    "amount",
    "count",
    "which",
    "by",
    "all",
    "end",
    "why",
    "list",
    "between",
    "percent",
    "distinct",
    "chart",
    "waterfall chart",
    "line chart",
    "bar chart",
    "that one",
    "they",
    "then",
    "untaxed",
)


@dataclass(eq=False)
class Draft:
    tags: Tags
    form: Form
    measure: Measure
    today: date
    last: Query | None  # the query that this one changes
    query: Query
    used: set[int] = field(default_factory=set)
    named: Named = field(default_factory=Named)  # where the measure is
    choices: list[str] = field(default_factory=list)  # for a name that fits too many values
    loose: dict[str, str] = field(default_factory=dict)  # words that were taken for something spelt otherwise
    penalty: float = 0
    is_written: bool = False  # the model's own query, and not code's reading
    score: float = 0

    @property
    def known(self) -> Definitions:
        return self.tags.known

    @cached_property
    def source(self) -> Source:
        return self.known.source(self.measure.table)

    @cached_property
    def columns(self) -> list[Column]:
        return self.known.reach(self.source)

    @cached_property
    def meant(self) -> Meant:
        return meaning_of(self.measure, self.known)

    @cached_property
    def part(self) -> Part:
        return next(parts_of(self.meant.term))

    @property
    def is_count(self) -> bool:
        return self.measure.combine in ("count", "distinct", "active")

    @property
    def is_money(self) -> bool:
        return is_in_money(self.meant.unit)

    def change(self, **fields: Any) -> None:
        self.query = self.query.but(**fields)

    def name_of(self, column: Column) -> str:
        return self.known.name_of(self.source, column)

    def column(self, name: str) -> Column | None:
        return self.known.column(self.source, name) if name else None

    def cues(self, *kinds: str) -> list[Cue]:
        """Those that nothing has used yet."""
        return [cue for cue in self.tags.cued(*kinds) if not chars_of(cue) <= self.used]

    def take(self, *kinds: str) -> bool:
        found = self.cues(*kinds)
        self.used.update(n for cue in found for n in chars_of(cue))
        return bool(found)

    def free(self, named: Named) -> Chars:
        """The first run of its words that nothing has used."""
        words = [word for word in self.tags.words if chars_of(word) & (named.chars - self.used)]
        run = words[:1]
        for word in words[1:]:
            if (
                self.tags.gap(run[-1].end, word.start) == 0
                and word.start - run[-1].end <= 4
                and word.text != run[0].text
            ):
                run.append(word)
        return frozenset(n for word in run for n in chars_of(word)) & (named.chars - self.used)

    def where(self, column: Column) -> Named:
        """A column by its own name, by what its id stands for, or by its table's name if it names the rows."""
        mentions, table = self.tags.mentions, self.known.source(column.table)
        found = [mentions.column(column, self.known)]
        if column.name in (table.label or self.known.role(table).key, table.entity):
            key = table.column(table.entity or self.known.role(table).key)
            found += [mentions.name(rows_of(table)), mentions.name(thing_of(key)) if key else Named()]
        if column.name == table.label and lists_goods(table):
            found.append(mentions.name(in_its_language(table, msg("product"))))
        return Named(frozenset().union(*(each.chars for each in found)), max(each.strength for each in found))

    def leftovers(self) -> list[Word]:
        """The runs of words that say something and that the query does not account for."""
        tags, text = self.tags, self.tags.text
        used = self.used | tags.aside | {n for cue in tags.cued(*HARMLESS) for n in chars_of(cue)}
        demanding = {
            n
            for cue in self.cues(*{c.kind for c in tags.cues} - {*HARMLESS, "<", ">", "per"})
            for n in chars_of(cue)
        }
        demanding |= {n for limit in tags.limits for n in chars_of(limit)}
        runs: list[Word] = []
        for word in tags.words:
            rest = "".join(text[n] for n in sorted(chars_of(word) - used)).lower()
            is_said = word.text if len(rest) == word.end - word.start else rest
            if (
                not rest
                or (is_empty(is_said) and not (chars_of(word) - used) & demanding)
                or not rest.strip("%'’s")
            ):
                continue
            if runs and not text[runs[-1].end : word.start].strip(" -$£€¥,"):
                runs[-1] = Word(runs[-1].start, word.end, text[runs[-1].start : word.end])
            else:
                runs.append(Word(word.start, word.end, text[word.start : word.end]))
        return runs

    def _doubts(self) -> list[Word]:
        return [word for word in self.leftovers() if word.start not in self.tags.preamble]

    def unmet(self) -> list[Word]:
        """The leftovers that no model may wave through: a number, a time, or a word such as "median" or "excluding"."""
        kinds = {cue.kind for cue in self.tags.cues} - {*HARMLESS, "<", ">", "per", "versus", "best", *GRAINS}
        asking = [
            *map(chars_of, self.cues(*kinds)),
            *(chars_of(limit) - self.used for limit in self.tags.limits),
        ]
        return [
            word
            for word in self._doubts()
            if any(chars_of(word) & chars for chars in asking) or signals("timely", word.text)
        ]

    def unknown_names(self) -> list[Word]:
        """The leftovers that stand where a value would: with a capital, or before "branch" or "店"."""
        text, labels = self.tags.text, [column for column in self.columns if column.kind == "text"]
        kinds = frozenset().union(*(self.where(column).chars for column in labels)) - self.named.chars
        endings = {
            value[-1] for c in labels for value in c.values[:40] if is_han(value[-1]) and len(value) > 2
        }
        endings = {
            end
            for end in endings
            if any(3 * sum(v[-1] == end for v in c.values) > c.distinct > 2 for c in labels)
        }

        def is_name(word: Word) -> bool:
            has_capital = re.search(r"(?<=[a-z\d,] )[A-Z][a-z]", text[max(word.start - 2, 0) : word.end])
            is_before_kind = (
                word.end + 1 in kinds and not self.query.group and text[word.end : word.end + 1] == " "
            )
            is_article_before = text[: word.start].lower().endswith(("the ", "at ", "in ", "for "))
            has_capital = None if text.istitle() else has_capital
            if is_han(word.text):
                is_first = not word.start and any(p.start <= word.end + 1 for p in self.tags.periods)
                is_of_a_kind = (len(word.text) > 2 and word.text[-1] in endings) or text[
                    word.end : word.end + 1
                ] in endings
                return (
                    len(word.text) > 1
                    and not find_numbers(word.text[0])
                    and (is_first or is_of_a_kind or is_proper_name(word.text))
                )
            return bool(has_capital or (is_before_kind and is_article_before))

        return list(filter(is_name, self._doubts()))

    def use(self, chars: Chars | set[int]) -> None:
        self.used |= chars

    def use_span(self, start: int, end: int) -> None:
        self.used |= span(start, end)
