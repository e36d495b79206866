"""From a request's words to the arguments of an analysis, by the reader of every other question."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import combinations

from agent.analysis.overview import main_tables
from agent.analysis.patterns import main_measures
from agent.analysis.samples import MOST_GROUPS, MOST_MEASURES, Sample, Study
from agent.analysis.splits import Splitter
from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.mentions import Chars, Mentions
from agent.definitions.sources import Column, Source
from agent.errors import InputError
from agent.files import Folder
from agent.lang import requests
from agent.lang.periods import around
from agent.lang.words import folded
from agent.language import pattern, questions_in
from agent.query.bind import bind
from agent.query.budgets import affinity, is_budget
from agent.query.choose import best_draft
from agent.query.draft import Draft
from agent.query.form import Form
from agent.query.shapes import BUDGET, PREVIOUS, YEAR_EARLIER, Query
from agent.query.tags import Tags

NAMED = 0.55  # how much of a name must be said
_MOVES = ("rise", "fall", "change", "ahead", "behind")
_VERSION_MARK = pattern(
    r"v?\d+|\b(old|new|draft|final|revised|rev|signed|copy|updated|original)\b|[\W_]|[新旧]版?|修订|终稿|初稿"
)
_LATER = pattern(r"new|final|revised|signed|updated|新|修订|终稿")


@dataclass
class Analyses:
    known: Definitions
    folder: Folder
    today: date

    def _tags(self, text: str) -> Tags:
        return Tags(text, self.known, self.folder)

    def _actual(self, tags: Tags) -> Measure | None:
        """The measure that is named, or else the one that the budget is for, or else the folder's main one."""
        known = self.known
        budgets = [measure for measure in known.entries.measures if is_budget(measure, known)]
        main = [m for source in main_tables(known) for m in main_measures(source, known) if m not in budgets]
        named = [
            m for m in [*main, *known.entries.measures] if m not in budgets and tags.mentions.any_of(m.names).strength > NAMED
        ]  # fmt: skip
        return max(
            named or main,
            key=lambda m: max((affinity(m, b, known) for b in budgets), default=0),
            default=None,
        )

    def _unplaced(self, draft: Draft) -> list[str]:
        draft.take(*_MOVES, "budget", "versus")
        return [word.text for word in draft.leftovers()]

    def change_of(self, query: Query) -> Query:
        """The one change that a query is about. Raises InputError."""
        query = query.but(rank=None, having=(), show=(), measure=query.measure[:1], group=query.group[:1])
        if query.every and not query.compare and (ends := bind(query, self.known, self.today).timing.ends):
            query = query.but(period=ends[1].name, compare=ends[0].name)
        return query.but(every=None, compare=query.compare or PREVIOUS)

    def change(self, request: str, last: Query | None) -> Query | None:
        """What a "why" is about, where every word has its place."""
        tags = self._tags(request)
        is_budgeted = bool(tags.cued("budget"))
        draft = best_draft(tags, Form(Query()), None, self.today, self._actual(tags) if is_budgeted else None)
        if last and not (draft and draft.named) and not is_budgeted:
            draft = best_draft(tags, Form(Query()), last, self.today)
        if not draft or self._unplaced(draft) or draft.choices or draft.query.rank or draft.query.having:
            return None
        is_named = draft.named.strength > NAMED or draft.last or (is_budgeted and tags.cued(*_MOVES))
        if not is_named or not (tags.cued(*_MOVES) or draft.query.compare or draft.query.every):
            return None
        with suppress(InputError):
            query = self.change_of(draft.query.but(compare=BUDGET) if is_budgeted else draft.query)
            return self.as_premised(query, request)
        return None

    def as_premised(self, query: Query, request: str) -> Query:
        """ "Why did Q4 fall?" does not say from what. It is from whichever of the two usual periods it fell."""
        tags = self._tags(request)
        fell, rose = bool(tags.cued("fall")), bool(tags.cued("rise"))
        is_left_open = query.compare == PREVIOUS and fell != rose and not tags.cued("previous", "versus")
        bound = bind(query, self.known, self.today)
        change = Splitter(bound, self.folder).whole.part
        if is_left_open and (change < 0) != fell and len(tags.periods) < 2 and bound.timing.period:
            with suppress(InputError):
                other = query.but(
                    compare=YEAR_EARLIER,
                    period=bound.timing.period.name if query.period == "all" else query.period,
                )
                if (Splitter(bind(other, self.known, self.today), self.folder).whole.part < 0) == fell:
                    return other
        return query

    def review(self, request: str) -> tuple[list[Query], list[str]] | None:
        """The period and its year to date, and the words that have no place. Raises InputError."""
        tags = self._tags(requests.blanked(request, requests.REVIEW, requests.REVIEW_PARTS))
        measure = self._actual(tags)
        if not measure or not (draft := best_draft(tags, Form(Query()), None, self.today, measure)):
            return None
        has_budget = any(is_budget(each, self.known) for each in self.known.entries.measures)
        compare = BUDGET if has_budget or tags.cued("budget") else draft.query.compare or YEAR_EARLIER
        query = Query(
            table=draft.query.table,
            measure=draft.query.measure[:1],
            filter=draft.query.filter,
            group=draft.query.group[:1],
        )
        latest = "last 1 quarter" if pattern(r"\bquarter|季度").search(request) else "last 1 month"
        timing = bind(
            query.but(period=draft.query.period.replace("all", latest)), self.known, self.today
        ).timing
        if not (period := timing.period):
            return None
        if compare == YEAR_EARLIER and not period.moved(-12).overlaps(timing.calendar.dates):
            compare = PREVIOUS
        # Fixed names, so that a saved plan has a month to move.
        year = around(period.last, "year", timing.calendar.year_start)
        so_far = [f"{around(period.last, 'month').name} year to date"] * (
            year.first < period.first and compare != PREVIOUS
        )
        return [query.but(period=name, compare=compare) for name in (period.name, *so_far)], self._unplaced(
            draft
        )

    def study(self, request: str) -> tuple[Study, list[str]] | None:
        """A test of the columns that are named, and the words that have no place in it."""
        kind = requests.test_asked(request)
        tags = self._tags(requests.blanked(request, *requests.TESTS.values()))
        found = [each for source in main_tables(self.known) if (each := self._study(kind, tags, source))]
        return (
            min(found, key=lambda each: len(each[1]), default=None) if self._is_one_study(request) else None
        )

    def _is_one_study(self, request: str) -> bool:
        """Not where a further question is about another measure, which the test would swallow."""
        measures: dict[bool, set[Column]] = {True: set(), False: set()}
        for question in questions_in(request):
            tags = self._tags(requests.blanked(question, *requests.TESTS.values()))
            named = (column for source in main_tables(self.known) for column in self._named(tags, source))
            measures[bool(requests.test_asked(question))] |= {c for c in named if c.kind == "number"}
        return not measures[True] or measures[False] <= measures[True]

    def _named(self, tags: Tags, source: Source) -> dict[Column, Chars]:
        """In the order that they are said. "Cost" in "unit cost" is not the column of that name."""
        found = {c: tags.mentions.column(c, self.known) for c in self.known.reach(source) if c.kind != "date"}
        text = folded(tags.text)
        spelt = {
            c for c in found if re.search(rf"(?<![a-z\d_]){re.escape(folded(c.name))}(?![a-z\d_])", text)
        }
        strong = {c: named for c, named in found.items() if named.strength > NAMED or (c in spelt and named)}
        kept = [
            c
            for c, named in strong.items()
            if not any(
                named.chars <= other.chars and (o in spelt, other.strength) > (c in spelt, named.strength)
                for o, other in strong.items()
            )
        ]
        return {c: strong[c].chars for c in sorted(kept, key=lambda c: min(strong[c].chars))}

    def _study(self, kind: str, tags: Tags, source: Source) -> tuple[Study, list[str]] | None:
        named, reach = self._named(tags, source), self.known.reach(source)
        limited = [
            c
            for c, at in named.items()
            if any(m.sign != "=" and tags.gap(max(at) + 1, m.start) == 0 for m in tags.limits)
        ]
        measures = [c for c in named if c.kind in ("number", "flag") and c not in limited][:MOST_MEASURES]
        valued = [
            v for v in tags.values if v.column in reach and v.strength > 0.2 and v.column.kind != "flag"
        ]
        group, used = None, set[int]()
        if kind == "difference":
            sides = [
                v.column
                for v in valued
                if len({x for w in valued if w.column is v.column for x in w.values}) > 1
            ]
            labels = [c for c in [*sides, *named] if c.kind == "text" and 1 < c.distinct <= MOST_GROUPS]
            few = [c for c in measures[::-1] if c.distinct <= 6 and len(measures) > 1]
            pair = [c for c in source.of_kind("text") if c.distinct == 2]
            group = next(iter(labels or few or pair[: len(pair) == 1]), None)
            measures = [c for c in measures if c is not group] or [c for c in labels if c is not group][:1]
            # Its values only say which groups there are, unless it has others too.
            own = [v for v in valued if v.column is group]
            used |= {n for v in own for n in v.chars if group and group.distinct == 2}
        names = [self.known.name_of(source, column) for column in measures]
        used |= {n for column in (*measures, group) if column in named for n in named[column]}
        if not measures:
            defined = [
                (m, tags.mentions.any_of(m.names))
                for m in self.known.entries.measures
                if m.table == source.name
            ]
            for measure, at in [each for each in defined if each[1].strength > NAMED][:1]:
                names, used = [measure.name], used | at.chars
        rest = "".join(" " if n in used else character for n, character in enumerate(tags.text))
        counted = Measure(name="rows", table=source.name, combine="count")
        left = self._tags(requests.blanked(rest, requests.TEST_WORDS))
        if not names or not (draft := best_draft(left, Form(Query()), None, self.today, counted)):
            return None
        # Among the many words of a request for a test, a value must be said in full to be a condition.
        sure = {value for v in left.values if v.strength >= 0.8 and len(v.chars) > 1 for value in v.values}
        conditions = [c for c in draft.query.filter if c.value in sure or draft.column(c.name) in limited]
        unplaced = [
            *self._unplaced(draft),
            *(str(c) for c in (*draft.query.filter, *draft.query.having) if c not in conditions),
        ]
        with suppress(InputError):
            study = Study.model_validate(
                {
                    "test": kind, "table": source.name, "measure": names, "filter": conditions, "period": draft.query.period,
                    "group": self.known.name_of(source, group) if group else "", "every": draft.query.every if kind == "trend" else None,
                }
            )  # fmt: skip
            Sample(study, self.known, self.today, "en")
            return study, unplaced
        return None


def versions_in(request: str, documents: list[str]) -> tuple[str, str] | None:
    """The earlier and the later of two versions of one document, where the request leaves no doubt which."""
    mentions, said = Mentions(request), folded(request)

    def stem(name: str) -> str:
        return _VERSION_MARK.sub("", name.rpartition("/")[2].rpartition(".")[0].replace("_", " ")).casefold()

    def is_said(name: str) -> bool:
        marks = re.findall(r"\d+(?:\.\d+)*", name.rpartition(".")[0])
        return any(re.search(rf"(?<![\d.]){re.escape(mark)}(?!\.?\d)", said) for mark in marks)

    def age(name: str) -> tuple[bool, list[int], str]:
        return bool(_LATER.search(name)), [int(digits) for digits in re.findall(r"\d+", name)], name

    spelt = [name for name in documents if folded(name.rpartition("/")[2]) in said]
    if len(spelt) == 2:
        first, second = sorted(spelt, key=age)
        return first, second
    is_about_versions = bool(requests.VERSIONS.search(request))
    pairs = [
        (a, b)
        for a, b in combinations(sorted(documents, key=age), 2)
        if is_about_versions and (stem(a) == stem(b) or len(documents) == 2)
    ]

    def fit(pair: tuple[str, str]) -> tuple[int, float]:
        return sum(map(is_said, pair)), mentions.name(
            _VERSION_MARK.sub(" ", pair[0].rpartition(".")[0])
        ).strength

    best = [pair for pair in pairs if fit(pair) == max(map(fit, pairs))]
    return best[0] if len(best) == 1 else None
