"""Whether rates or means differ between groups, and what would make the test mislead."""

import math
from collections import Counter
from typing import Any

import numpy as np

from agent.analysis import inference
from agent.analysis.inference import LEVEL, Outcome, Values
from agent.analysis.samples import Sample, Variable
from agent.analysis.sheet import POINTS, Sheet
from agent.analysis.statements import Statement
from agent.definitions.wording import listed
from agent.lang.messages import in_language, msg, tr
from agent.lang.numbers import written
from agent.query.answer import as_text

SMALL, SKEWED = 30, 2


def differences(sample: Sample, groups: dict[str, list[list[Any]]]) -> list[Sheet]:
    tested = []
    for n, variable in enumerate(sample.variables):
        words = _Words(sample)
        own = {label: [cell for cell in cells[n] if cell is not None] for label, cells in groups.items()}
        tested.append((words.difference(variable, own), words.sheet))
    tested.sort(key=lambda each: each[0])
    last = _Words(sample)
    last.cautions([p for p, _ in tested], {label: len(cells[0]) for label, cells in groups.items()})
    return [*(sheet for _, sheet in tested), last.sheet]


class _Words(Statement):
    def difference(self, variable: Variable, cells: dict[str, list[Any]]) -> float:
        """Returns the p-value."""
        assert self.sample.group
        name, by, is_rate = variable.name, as_text(self.sample.group.plain), variable.kind == "rate"
        self.sheet.keys.append(self.sample.group.plain)
        self.sheet.sql, few = self.sample.sql, [label for label, own in cells.items() if len(own) < 2]
        cells = {label: own for label, own in cells.items() if label not in few}
        self.need(len(cells) > 1 and len({cell for own in cells.values() for cell in own}) > 1, name)
        groups = [] if variable.kind == "label" else list(map(inference.array, cells.values()))
        tallies = [Counter(own) for own in cells.values()] if is_rate or not groups else []
        counts = [[tally[value] for value in set().union(*tallies)] for tally in tallies]
        outcome = (
            (inference.rates if is_rate else inference.means)(groups)
            if groups
            else inference.independence(counts)
        )
        self.need(math.isfinite(outcome.p), name)
        subject = as_text(tr(self.language, "mean {name}", name=name) if variable.kind == "number" else name)
        test = self.test(name, outcome)
        if outcome.p < LEVEL:
            self.say(
                msg("{subject} differs significantly by {by} ({test}).", subject=subject, by=by, test=test)
            )
        else:
            self.say(
                msg(
                    "{subject} shows no significant difference by {by} ({test}).",
                    subject=subject,
                    by=by,
                    test=test,
                )
            )
        self._levels(variable, list(cells), groups, list(map(len, cells.values())), outcome)
        if variable.kind == "number":
            self._by_ranks(variable, list(cells), groups, outcome)
        elif outcome.test == "chi" and inference.is_sparse(counts):
            self.say(msg("Some counts are too small for this test, so its p-value is rough."))
        if few:
            names = as_text(listed(few, self.sample.language))
            self.say(msg("Left out for having too few values: {names}.", names=names))
        return float(outcome.p)

    def _levels(
        self, variable: Variable, labels: list[str], groups: list[Values], sizes: list[int], outcome: Outcome
    ) -> None:
        name, is_rate, said = variable.name, variable.kind == "rate", []
        kind = "%" if is_rate else tr(self.language, "mean")
        for n, label in enumerate(labels):
            group, size = as_text(label), self.rows(name, sizes[n], label)
            mean = groups and float(groups[n].mean()) * (100 if is_rate else 1)
            text = f"{written(mean, 2)}%" if is_rate and isinstance(mean, float) else ""
            level = (
                self.fact(f"{name}, {kind}", mean, variable.unit, text=text, group=label)
                if isinstance(mean, float)
                else ""
            )
            said.append(
                tr(
                    self.language, "{level} for {group} ({size} rows)", level=level, group=group, size=size
                ).strip()
            )
        each = listed(said, self.sample.language)
        subject = as_text(tr(self.language, "mean {name}", name=name) if variable.kind == "number" else name)
        verb = in_language(msg("is") if groups else msg("was counted"), self.language)
        self.say(msg("{subject} {verb} {each}.", subject=subject, verb=verb, each=each))
        if outcome.estimate is not None:
            unit, (first, second) = POINTS if is_rate else variable.unit, map(as_text, labels)
            label = f"{name}, " + tr(self.language, "difference")
            gap, interval = self.fact(label, outcome.estimate, unit), self.interval(name, outcome, unit)
            self.say(
                msg(
                    "The difference in {subject}, {second} less {first}, is {gap} ({interval}).",
                    subject=subject,
                    second=second,
                    first=first,
                    gap=gap,
                    interval=interval,
                )
            )

    def _by_ranks(
        self, variable: Variable, labels: list[str], groups: list[Values], outcome: Outcome
    ) -> None:
        is_skewed = any(abs(inference.shape(group)[0]) > SKEWED for group in groups)
        if not is_skewed and min(map(len, groups)) >= SMALL:
            return
        ranked, name = inference.ranks(groups), variable.name
        why = msg("A few extreme values sway the means")
        why = why if is_skewed else msg("A group is small, so the test leans on normal values")
        way = msg("agrees") if (ranked.p < LEVEL) == (outcome.p < LEVEL) else msg("disagrees")
        median = f"{name}, " + tr(self.language, "median")
        medians = [
            f"{as_text(label)} {self.fact(median, float(np.median(group)), variable.unit, group=label)}"
            for label, group in zip(labels, groups, strict=True)
        ]
        cause, verdict, test = (
            in_language(why, self.language),
            in_language(way, self.language),
            self.test(name, ranked),
        )
        each = listed(medians, self.sample.language)
        self.say(
            msg(
                "{cause}. A test of ranks {verdict} ({test}); the medians are {each}.",
                cause=cause,
                verdict=verdict,
                test=test,
                each=each,
            )
        )

    def cautions(self, ps: list[float], sizes: dict[str, int]) -> None:
        self.sheet.heading = tr(self.language, "Cautions")
        if len(ps) > 1 and min(ps) < LEVEL:
            if [p < LEVEL for p in ps] == [p < LEVEL for p in inference.holm(ps)]:
                self.say(msg("The findings stand after allowing for several tests (Holm)."))
            else:
                self.say(msg("Not every finding stands after allowing for several tests (Holm)."))
        counts = list(sizes.values())
        if max(counts) < 1.1 * min(counts) and (p := inference.even_split(counts)) < 0.01:
            chance = self.p(tr(self.language, "group sizes, even split"), p)
            self.say(
                msg(
                    "The groups' sizes differ more than an even random split would give ({chance}), so check how "
                    "they were assigned.",
                    chance=chance,
                )
            )
        self.independence()
        if max(ps) >= LEVEL:
            self.say(msg("No significant difference does not show that there is none."))
        self.say(msg("A difference shows a cause only if the groups were assigned at random."))
