"""Figures in running text: the source's sentence must say the same number about the same thing."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from agent.evidence.claims import Claim
from agent.evidence.ledger import Evidence, Verdict
from agent.evidence.likeness import (
    in_step,
    names_another_kind,
    names_fellow,
    same_kind,
    same_sense,
    same_value,
    sides_with,
)
from agent.evidence.lines import Line, excerpt, lines_of, weights_of
from agent.evidence.outcomes import PERIOD, Outcome
from agent.evidence.timing import Timing, timing_of
from agent.evidence.words import KNOWN, PLACES, TOTAL, ideas_of
from agent.language import pick

MARGIN = 0.5  # how much better another figure's words must fit, in words, for it to be the one meant


class Prose:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.evidence["text"])

    @cached_property
    def title(self) -> set[str]:
        return ideas_of(f"{self.evidence['source']} {self.evidence['locator']}".replace("_", " "))

    @cached_property
    def known(self) -> set[str]:
        return ideas_of(self.evidence["text"]) | self.title

    def stated(self, claim: Claim, lines: Iterable[Line]) -> Iterator[tuple[Line, Claim]]:
        mention = claim.mention
        for line in lines:
            yield from (
                (line, theirs) for theirs in (line.dates if mention.kind == "period" else line.claims)
            )
            if mention.kind == "number" and 1000 <= mention.value <= 2100:  # 1950 may be no year
                yield from ((line, theirs) for theirs in line.dates if theirs.mention.value)

    def judge(self, claim: Claim, timing: Timing) -> Outcome | None:
        """None when the passage has nothing to say about the figure."""
        weights = weights_of(claim)
        best = sum(weights.values()) + bool(timing.options)
        rivals = cache(lambda: self._rival(claim, timing))
        same, contrary = [], None
        for line in sorted(self.lines, key=lambda line: claim.text not in line.text):
            if not any(same_value(claim.mention, mention) is not None for mention in line.reading.mentions):
                continue
            for _, theirs in self.stated(claim, [line]):
                if (actual := same_value(claim.mention, theirs.mention)) is None:
                    continue
                same.append((fit := self._fit(claim, timing, line, theirs), line, theirs))
                rival = rivals() if fit + MARGIN / 2 <= best else None
                if (
                    not (rival and _is_bested(claim, fit, theirs, rival))
                    and not names_fellow(claim, theirs, self.lines)
                    and self._is_about(claim, line, theirs)
                    and same_sense(claim, timing, line, theirs)
                ):
                    if names_another_kind(claim, line, theirs):
                        contrary = contrary or self._objecting("misplaced", claim, timing, line, theirs)
                        contrary.decisive = True
                        continue
                    outcome = self._outcome("found", claim, timing, line, f"“{excerpt(line, theirs)}”")
                    outcome.actual, outcome.fit = actual, fit
                    return outcome
        return contrary or self._objection(
            claim, timing, [entry[1:] for entry in sorted(same, key=lambda entry: -entry[0])], rivals()
        )

    def _about(self, claim: Claim) -> list[Line]:
        return [line for line in self.lines if not line.ideas.isdisjoint(weights_of(claim))]

    def _rival(self, claim: Claim, timing: Timing) -> tuple[float, Line, Claim] | None:
        """Of the source's other figures, the one that the claim's words fit best."""
        others = (
            (self._fit(claim, timing, line, theirs), line, theirs)
            for line, theirs in self.stated(claim, self._about(claim))
            if same_kind(claim, theirs)
            and same_value(claim.mention, theirs.mention) is None
            and not self._is_spoken_for(claim, line, theirs)
        )
        return max(others, key=lambda entry: entry[0], default=None)

    def _objection(
        self,
        claim: Claim,
        timing: Timing,
        same: list[tuple[Line, Claim]],
        rival: tuple[float, Line, Claim] | None,
    ) -> Outcome | None:
        weights = weights_of(claim)
        same = same or [
            (line, theirs)
            for line, theirs in self.stated(claim, self._about(claim))
            if theirs.mention.value == claim.mention.value != 0 and len(line.ideas & weights.keys()) > 1
        ]
        total = sum(weights.values())
        decisive = bool(rival and rival[0] >= max(0.9, min(total * 0.5, max(2, total * 0.3))))
        if not decisive and not same:
            return None
        line, theirs = rival[1:] if rival and decisive else same[0]
        outcome = self._objecting("misplaced" if same else "unsupported", claim, timing, line, theirs)
        outcome.decisive, outcome.fit = decisive, rival[0] if rival and decisive else 0
        return outcome

    def _objecting(
        self, verdict: Verdict, claim: Claim, timing: Timing, line: Line, theirs: Claim
    ) -> Outcome:
        return self._outcome(verdict, claim, timing, line, source_says(excerpt(line, theirs), claim))

    def _outcome(self, verdict: Verdict, claim: Claim, timing: Timing, line: Line, detail: str) -> Outcome:
        said = claim.reading.ideas.union(
            *(reading.ideas for reading in (*claim.setting.labels, *claim.setting.firm))
        )
        explained = said & (line.ideas | line.context | self.title) | ({PERIOD} if timing.options else set())
        return Outcome(verdict, detail, self.evidence, frozenset(explained), span=(line.start, line.end))

    def _fit(self, claim: Claim, timing: Timing, line: Line, theirs: Claim) -> float:
        """How much of what the claim says stands as near to this figure of the source."""
        near = weights_of(theirs)
        fit = sum(
            min(
                weight,
                near.get(idea) or (0.2 if idea in line.ideas else 0.15 if idea in line.context else 0),
            )
            for idea, weight in weights_of(claim).items()
        )
        options = timing_of(theirs).options if timing.options else []
        if options:
            fit += 1 if any(ours.meets(other) for ours in timing.options for other in options) else -1
        return fit

    def _is_spoken_for(self, claim: Claim, line: Line, theirs: Claim) -> bool:
        """Whether another figure of the claim's sentence repeats this one of the source, and fits it as well."""
        twins = [
            c for c in claim.siblings if c is not claim and same_value(c.mention, theirs.mention) is not None
        ]

        def part(of: Claim) -> float:
            return self._fit(of, Timing(), line, theirs) / (sum(weights_of(of).values()) or 1)

        return any(part(twin) >= part(claim) for twin in twins)

    def _is_about(self, claim: Claim, line: Line, theirs: Claim) -> bool:
        reading, mention = claim.reading, claim.mention
        said = {
            idea for idea, weight in weights_of(claim).items() if weight > 0.2 and not idea[0].isdigit()
        } - {TOTAL}
        source = line.ideas | line.context | self.title
        if reading.chinese != line.reading.chinese:
            said = {idea for idea in said if idea in KNOWN or (idea.isascii() and reading.chinese)}
            plain = len(said) < 3 and not theirs.mention.unit
            return bool(said & source) or plain or bool(mention.unit) or len(str(mention.value)) > 4
        if self._swaps_name(claim, line, theirs):
            return False
        alike = bool(mention.unit and mention.unit == theirs.mention.unit) or mention.kind != "number"
        if not said or (alike and len(said & reading.ideas or said) == 1):
            return True
        beside = sum(
            any(same_value(other.mention, figure) is not None for figure in line.reading.mentions)
            for other in claim.siblings
            if other.mention.amount != mention.amount
        )
        around = reading.ideas.union(*(other.ideas for other in claim.setting.around)) - said
        around -= {word.idea for word in reading.between(mention.start, mention.end)}
        shared = _overlap(said, line.ideas) + len((said & source) - line.ideas) / 2 + beside
        shared += min(len({idea for idea in around & line.ideas if not idea[0].isdigit()}), 2) / 2
        needed = min(len(said) * (0.25 if reading.chinese else 0.3), 4 if reading.chinese else 2)
        return shared > 0 and shared + alike / 2 >= needed

    def _swaps_name(self, claim: Claim, line: Line, theirs: Claim) -> bool:
        """Whether the source gives the figure to one named thing and the claim to another."""

        def names(of: Claim) -> set[str]:
            return {
                w.idea
                for w in of.own
                if w.idea in PLACES
                or (w.capital and of.reading.text[: w.start].strip() and not of.setting.labels)
            }

        ours = names(claim)
        if not ours or not ours.isdisjoint(line.ideas | line.context | self.title):
            return False
        mentioned = claim.reading.ideas.union(*(reading.ideas for reading in claim.setting.around))
        return (
            bool(others := names(theirs))
            and others.isdisjoint(mentioned)
            and (ours.isdisjoint(self.known) or bool(ours & PLACES))
        )


def source_says(quote: str, claim: Claim) -> str:
    return pick(claim.setting.language, f"the source says “{quote}”", f"来源的说法是“{quote}”")


def _is_bested(claim: Claim, fit: float, theirs: Claim, rival: tuple[float, Line, Claim]) -> bool:
    """Half the margin is enough when none of the claim's words speaks for this figure against its neighbour."""
    lead, other = rival[0] - fit, rival[2]
    if in_step(claim, theirs, other) or sides_with(claim, theirs, other):
        return False
    ours, others = weights_of(theirs), weights_of(other)
    if other.reading is not theirs.reading:
        return lead >= MARGIN
    one_sided = all(
        others.get(idea, 0) >= ours.get(idea, 0) for idea in weights_of(claim) if not idea[0].isdigit()
    )
    return lead >= (MARGIN / 2 if one_sided else MARGIN) or sides_with(claim, other, theirs)


def _overlap(ours: set[str], theirs: set[str]) -> int:
    """How many words the two have in common, counting "response" and "responded" as one."""
    roots = {idea[:5] for idea in theirs}
    return sum(idea[:5] in roots for idea in ours)
