"""The verdict on one quantity, from all the evidence."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from agent.evidence.arithmetic import from_passage, operands, results_of
from agent.evidence.cells import found_in
from agent.evidence.claims import Claim
from agent.evidence.counts import BOUNDED, bounds_of, counted_rows, measures_column, tallies
from agent.evidence.derive import outcome_of, workings
from agent.evidence.frames import other_timings
from agent.evidence.lines import weights_of
from agent.evidence.mismatches import mismatch
from agent.evidence.outcomes import PERIOD, Outcome
from agent.evidence.prose import MARGIN, Prose
from agent.evidence.ranking import standings
from agent.evidence.selection import FEW, Selection
from agent.evidence.sources import Source, Sources
from agent.evidence.tables import Table
from agent.evidence.timing import timing_of
from agent.evidence.values import amounts, is_count_as_money
from agent.evidence.words import is_chinese
from agent.evidence.worked import agrees
from agent.language import pick

DIGITS = re.compile(r"\d[\d,.:]*\d")
MOST_SOURCES = 12  # consulted for one figure, beyond those cited and those that show its digits


class Judge:
    def __init__(self, claim: Claim, sources: Sources, cites: Sequence[str]) -> None:
        self.claim, self.sources, self.cites = claim, sources, cites
        self.timing = timing_of(claim)
        setting = claim.setting
        self.ideas = claim.reading.ideas.union(
            *(reading.ideas for reading in (*setting.labels, *setting.firm))
        )
        self._passes: dict[Source, Outcome | None] = {}
        self._selections: dict[Table, Selection] = {}

    def verdict(self) -> Outcome:
        """Evidence that fits may still be overruled by other evidence that fits more of the clause and says otherwise."""
        consulted = []
        objections: list[Outcome] = []
        for source in self._likeliest():
            consulted.append(source)
            if outcome := self._pass(source):
                if not (objection := self._overruling(outcome)):
                    return outcome
                objection.verdict = "misplaced"
                objections.append(objection)
        if outcome := self._calculated():
            return outcome
        objections += filter(None, map(self._objection, consulted))
        best = max(
            objections, key=lambda o: (o.decisive, len(o.explained), o.verdict == "misplaced"), default=None
        )
        return best if best and best.detail else Outcome("unsupported")

    def _likeliest(self) -> Iterator[Source]:
        cited = self.sources.cited(self.cites)
        yield from cited
        digits = DIGITS.search(self.claim.text)
        wider = self.ideas.union(*(reading.ideas for reading in self.claim.setting.around))
        rest = (source for source in self.sources.likeliest((), self.ideas, wider) if source not in cited)
        for index, source in enumerate(rest):
            if index < MOST_SOURCES or (digits and digits[0] in source.evidence["text"]):
                yield source

    def _selection(self, table: Table) -> Selection:
        if table not in self._selections:
            self._selections[table] = Selection(self.claim, self.timing, table)
        return self._selections[table]

    def _pass(self, source: Source) -> Outcome | None:
        if source not in self._passes:
            self._passes[source] = (
                self._in_table(source) if isinstance(source, Table) else self._in_prose(source)
            )
        outcome = self._passes[source]
        return outcome if outcome and outcome.passed else None

    def _in_table(self, table: Table) -> Outcome | None:
        selection = self._selection(table)
        others = (
            Selection(self.claim, timing, table, selection.pick)
            for timing in other_timings(self.claim, self.timing, table)
        )
        # When rows are counted, a cell could match only by chance.
        counted = len(table.rows) > FEW and counted_rows(self.claim, table)
        for reading in chain([selection], others):
            if not counted and (outcome := found_in(reading)):
                return outcome
            for worked in chain(
                tallies(reading), () if counted and bounds_of(self.claim) else workings(reading)
            ):
                if (actual := agrees(self.claim, worked)) is not None:
                    return outcome_of(reading, worked, actual)
        return None

    def _in_prose(self, prose: Prose) -> Outcome | None:
        claim = self.claim
        outcome = prose.judge(claim, self.timing)
        if outcome and outcome.passed:
            return outcome
        return from_passage(claim, self.timing, prose) or outcome

    def _objection(self, source: Source) -> Outcome | None:
        if isinstance(source, Prose):
            return self._passes[source]
        selection = framed = self._selection(source)
        if "change" in self.claim.roles and (
            frame := next(other_timings(self.claim, self.timing, source), None)
        ):
            framed = Selection(self.claim, frame, source, selection.pick)
        counts = [] if measures_column(selection) else list(tallies(selection))
        worked = counts or chain(workings(framed), workings(selection))
        mention = self.claim.mention
        comparable = (w for w in worked if amounts(w.value, mention) or is_count_as_money(w.value, mention))
        first = next(((w.name, w.value) for w in comparable), None)
        objection = mismatch(selection, first, counted=bool(counts))
        if counts and counts[0].formula == BOUNDED and objection.decisive:
            objection.formula = BOUNDED  # it is the count that is wrong, not its conditions
        if (
            objection.verdict == "unsupported"
            and objection.decisive
            and "level" in self.claim.roles
            and len(self.claim.text) > 2
            and not (first and is_count_as_money(first[1], mention))
        ):
            fellows = (entry for standing in standings(selection, "") for entry in standing.field.items())
            if owner := next((name for name, value in fellows if self.claim.mention.admits(value)), None):
                objection.verdict = "misplaced"
                objection.detail += pick(
                    self.claim.setting.language,
                    f"; {self.claim.text} belongs to {owner}",
                    f"；{self.claim.text} 是 {owner} 的数值",
                )
        return objection

    def _overruling(self, outcome: Outcome) -> Outcome | None:
        plain = {idea for idea in outcome.explained if idea[0] != "@" and not idea[0].isdigit()}
        explained = plain | outcome.explained & {PERIOD} if outcome.span else outcome.explained
        for table in self.sources.tables:
            if (
                plain <= table.vocabulary
                and table.evidence is not outcome.evidence
                and (reach := self.ideas & table.vocabulary) >= plain
                and (reach > plain or (self.timing.options and PERIOD not in outcome.explained))
                and self._selection(table).explained > explained
                and not self._is_abroad(table, outcome)
                and not self._pass(table)
            ):
                objection = self._objection(table)
                if objection and objection.decisive:
                    return objection
        return self._better_passage(outcome) if outcome.span and outcome.verdict == "found" else None

    def _is_abroad(self, table: Table, outcome: Outcome) -> bool:
        """A table that fits only in translation does not overrule evidence in the claim's own language."""
        own = outcome.evidence is not None and is_chinese(outcome.evidence["text"])
        return own == self.claim.reading.chinese != is_chinese(table.evidence["text"])

    def _better_passage(self, outcome: Outcome) -> Outcome | None:
        """A figure found under a word or two in common is not the one that another passage gives for them all."""
        weights, needed = weights_of(self.claim), 2 * (outcome.fit + MARGIN)
        for prose in self.sources.passages if needed <= sum(weights.values()) else []:
            within_reach = sum(weights[idea] for idea in weights.keys() & prose.known) >= needed
            if (
                within_reach
                and not self._pass(prose)
                and (other := self._passes[prose])
                and other.fit >= needed
            ):
                return other
        return None

    def _calculated(self) -> Outcome | None:
        claim, question = self.claim, self.claim.setting.question
        given = [
            number
            for m in (question.mentions if question else [])
            for number in (m.value, m.amount, m.value / 100)
        ]
        for item in self.sources.formulas if claim.mention.kind == "number" else []:
            formula = item["formula"]
            for worked in results_of(formula, claim.mention):
                actual = agrees(claim, worked)
                if (
                    actual is None
                    or not re.search(r"[\d)]\s*[-+*/]", formula)
                    or not self.sources.grounded(formula, given)
                ):
                    continue
                if self._operands_fit(formula):
                    return Outcome("derived", item["text"], item, formula=formula, actual=actual)
        return None

    def _operands_fit(self, formula: str) -> bool:
        """West's numbers do not make East's change, and a fall is not a rise, whichever way it was subtracted."""
        wanted = set(operands(formula))
        for table in self.sources.tables:
            selection = self._selection(table)
            holders = {
                row
                for number in wanted
                for c in range(len(table.columns))
                for row in table.rows_with(c, number)
            }
            if holders and selection.pick.rows is not None and holders.isdisjoint(selection.rows):
                return False
            ways = [worked.way for worked in workings(selection) if worked.way] if holders else []
            if ways and all(way * self.claim.direction < 0 for way in ways):
                return False
        return True
