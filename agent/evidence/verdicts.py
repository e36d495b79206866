"""One verdict for a claim, from what each source makes of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from agent.evidence import beside
from agent.evidence.beside import Judged
from agent.evidence.claims import Claim
from agent.evidence.findings import Finding, not_placed, phrases
from agent.evidence.grid import Grid
from agent.evidence.grids import Grids, bindings, likely
from agent.evidence.judging import judged
from agent.evidence.ledger import Evidence
from agent.evidence.prose import Prose
from agent.evidence.quantities import quantities_in
from agent.evidence.sightings import Sightings
from agent.evidence.tables import Binding, Tables
from agent.evidence.tokens import Namer
from agent.evidence.vocabulary import ADVICE
from agent.lang.messages import listing, tr
from agent.language import Language

Answers = Mapping[str, bool]  # a model's, by each doubt's key


def _tiers(cites: list[str]) -> list[list[str]]:
    """The cited sources, and then all."""
    return [cites, []] if cites else [[]]


def _yields(agreeing: Finding, wrong: Finding) -> bool:
    """What was found by its value yields to what the words chose, though no cell to its own table's wording."""
    if agreeing.is_sighting:
        return not (wrong.span and wrong.evidence is agreeing.evidence)
    return bool(agreeing.formula and not agreeing.cells and not wrong.span)


class Judge:
    """With `data`, the text is someone's draft, and a figure that is nowhere may still be true."""

    def __init__(
        self,
        evidence: Sequence[Evidence],
        question: str,
        answers: Answers,
        language: Language,
        data: Tables | None,
    ) -> None:
        self.grids, self.prose = Grids(evidence, language), Prose(evidence, language)
        self.sightings = Sightings(evidence, self.grids, question, language)
        self.data, self.is_draft = data, bool(data)
        self.namers: list[Namer] = [*([data.names] if data else []), self.grids.names]
        self.asked = {quantity.value for quantity in quantities_in(question)}
        self.answers, self.language = answers, language

    def _judged(self, claim: Claim, bindings: Iterable[Binding]) -> list[Finding]:
        bindings = [] if claim.part.is_limit else list(bindings)
        rivals = [binding for binding in bindings if binding.is_rival]
        found = (judged(claim, each, rivals, self.language) for each in bindings if not each.is_rival)
        return [self._answered(each) for each in found if each]

    def _in(self, grids: list[Grid], claim: Claim) -> list[Finding]:
        return [each for grid in grids for each in self._judged(claim, bindings(grid, claim, self.language))]

    def _findings(self, claim: Claim, said: str, cites: list[str], *, may_guess: bool) -> list[Finding]:
        """What these sources make of it, or all if none is given. A table that lacks one of its words is a guess."""
        grids = self.grids.cited(cites)
        fitting = grids if may_guess and len(grids) == 1 else likely(grids, claim)
        found = self._judged(claim, self.data.bindings(claim)) if self.data else []
        found += self._in(fitting, claim)
        if claim.quantity and (told := self.prose.finding(claim, said, cites)):
            # An analysis's sentence says less of a figure than its table does.
            is_worded = "wording" in (told.evidence or ())
            is_belied = is_worded and any(each.is_wrong and each.evidence is told.evidence for each in found)
            found += [self._answered(told)] * (not is_belied)
        may_guess |= any(each.is_wrong for each in found)
        if may_guess and not any(each.is_confirmed for each in found):
            found += self._in([grid for grid in grids if grid not in fitting], claim)
        return found

    def _sought(self, claim: Claim, said: str, cites: list[str]) -> list[Finding]:
        """The cited sources come first. Another may put a citation right, but does not overrule them."""
        is_told = claim.is_a_figure or self.is_draft  # even if it is neither confirmed nor wrong
        found = self._findings(claim, said, cites, may_guess=bool(cites) or is_told)
        if not cites or any(each.is_confirmed for each in found):
            return found
        is_held = any(each.agrees for each in found) or self.sightings.is_in(claim, cites)
        if is_held and not (claim.is_a_figure and any(map(self.grids.grids.get, cites))):
            holders = [
                item["id"] for item in self.prose.items if item["id"] not in cites and said in item["text"]
            ]
            others = self._findings(claim, said, holders, may_guess=False) if holders else []
        else:
            others = self._findings(claim, said, [], may_guess=is_told and not is_held)
        denial = max((each.fit for each in found if each.is_wrong), default=-1)
        for other in others:
            item = other.evidence
            if (item and (item["id"] in cites or (other.span and "wording" in item))) or (
                is_held and not other.agrees
            ):
                continue
            is_overruled = other.agrees and other.fit <= denial
            found.append(replace(other, verdict="unconfirmed", has_rival=True) if is_overruled else other)
        return found

    def _answered(self, finding: Finding) -> Finding:
        if finding.doubt and finding.doubt.key in self.answers:
            if self.answers[finding.doubt.key]:
                return replace(finding, unplaced=[], doubt=None, is_placed=False)
            return replace(finding, verdict="unconfirmed", doubt=None)
        return finding

    def _sighted(self, claim: Claim, cites: list[str], found: list[Finding]) -> Finding | None:
        """The cell that has its value. One that it does not cite counts only if those that it does are silent."""
        cited = [each for each in found if each.evidence and each.evidence["id"] in cites]
        is_answered = any(each.agrees or each.verdict == "misplaced" for each in cited)
        for tier in [cites] if is_answered else _tiers(cites):
            if sighted := self.sightings.in_a_cell(claim, tier):
                return sighted
        is_read = any(each.agrees or each.is_wrong or each.has_rival for each in found)
        return None if is_read else self.sightings.in_another_cell(claim, cites)

    def finding(self, claim: Claim, said: str, cites: list[str], near: Sequence[Judged]) -> Finding:
        """`near` is the figures before it in its sentence or row, and in the sentence before."""
        found = self._sought(claim, said, cites)
        if confirmed := [each for each in found if each.is_confirmed]:
            return max(confirmed, key=lambda each: (each.fit, each.verdict == "found"))
        if claim.quantity:
            more = [beside.recomputed(claim, near, self.language), self.sightings.calculated(claim)]
            if not self.is_draft and not claim.quantity.is_soft and not claim.part.is_limit:
                more.append(self._sighted(claim, cites, [*found, *filter(None, more)]))
            found += [self._answered(each) for each in more if each]
        wrong = max((each for each in found if each.is_wrong), key=lambda each: each.fit, default=None)
        agreeing = max(
            (each for each in found if each.agrees),
            key=lambda each: (each.is_confirmed, each.fit),
            default=None,
        )
        if agreeing and agreeing.is_confirmed and not (wrong and _yields(agreeing, wrong)):
            return agreeing
        is_asked = bool(claim.quantity and claim.quantity.value in self.asked)
        copied = self.sightings.in_its_row(claim) if wrong and not self.is_draft else None
        if not (self.is_draft or claim.is_proposal) and (wrong or not (agreeing or is_asked)):
            copied = copied or self.sightings.left_open(
                claim, cites, is_understood=bool(wrong and wrong.is_placed)
            )
        if copied:
            copied = self._answered(copied)
            return copied if copied.is_confirmed else self._unconfirmed(claim, copied)
        if (
            wrong
            and not wrong.is_literal
            and claim.words
            and (not claim.quantity or (agreeing and wrong.formula))
        ):
            return self._unconfirmed(
                claim, agreeing or replace(wrong, doubt=None)
            )  # only a synonym chose its column
        if wrong and agreeing and agreeing.evidence is wrong.evidence and not wrong.span:
            # Another column of the same result fits the words too.
            is_as_good = not wrong.is_literal or (agreeing.is_confirmed and agreeing.fit >= wrong.fit)
            if (agreeing.is_in_its_row and is_as_good) or not (agreeing.is_sighting or agreeing.formula):
                return agreeing if agreeing.is_confirmed else self._unconfirmed(claim, agreeing)
        is_a_rule = (
            wrong
            and wrong.span
            and not claim.part.has("to", "by", "rise", "fall")
            and not re.search(ADVICE + "|suggest|propos|力争", claim.sentence, re.I)
        )
        if claim.is_proposal and not is_a_rule:
            return Finding("proposal", tr(self.language, "a target in a recommendation"))
        is_contested = (
            wrong
            and agreeing
            and agreeing.fit >= wrong.fit
            and (agreeing.span or agreeing.unplaced or agreeing.fit > wrong.fit)
        )
        if (
            wrong
            and not is_contested
            and not (is_asked and wrong.is_evident and not wrong.is_placed)
            and not (claim.is_soft and not wrong.span and not self.is_draft)
        ):
            is_made_up = claim.quantity and not self.is_draft and not self.sightings.is_anywhere(claim)
            return replace(wrong, verdict="unsupported") if is_made_up else wrong
        if is_asked:
            return Finding("asked", tr(self.language, "it repeats the question"))
        sway = 1.5 if self.is_draft else 100  # our own writer most likely copied it
        nearest = max(
            found, key=lambda each: each.fit + sway * each.agrees - len(each.unplaced) / 4, default=None
        )
        is_unread = (
            claim.role != "level" and nearest and nearest.unplaced
        )  # a sum that code does not know how to do
        if (
            not agreeing
            and not is_unread
            and not any(each.has_rival for each in found)
            and self._is_made_up(claim, cites, near)
        ):
            return Finding("unsupported")
        return self._unconfirmed(claim, nearest)

    def date(self, claim: Claim, said: str, cites: list[str]) -> Finding | None:
        """None where no passage decides it and some source has its year."""
        wrong = None
        for found in filter(None, (self.prose.finding(claim, said, tier) for tier in _tiers(cites))):
            if found.is_confirmed:
                return found
            if found.agrees and cites:  # what it cites has the date, so no other passage makes it wrong
                return None
            wrong = wrong or (found if found.is_wrong and found.fit > 1 else None)
        if wrong:
            return wrong
        if self.is_draft or not claim.when or self.sightings.has_date(claim.when.name, claim):
            return None
        return Finding("unsupported")

    def _is_made_up(self, claim: Claim, cites: list[str], near: Sequence[Judged]) -> bool:
        if self.is_draft or not claim.is_a_figure or self.sightings.is_anywhere(claim):
            return False
        amounts = [other.quantity.value for other, _ in near if other.quantity]
        return not self.sightings.may_be_worked_out(claim, cites, amounts)

    def _unconfirmed(self, claim: Claim, nearest: Finding | None) -> Finding:
        language = self.language
        if not nearest or (not nearest.fit and not nearest.agrees and nearest.unplaced):
            words = nearest.unplaced if nearest else []
            words = words or phrases([*claim.words, *claim.names])
            nothing = tr(language, "no source gives this")
            about = tr(language, "found no figure for “{words}”", words=listing(words[:4]))
            return Finding(
                "unconfirmed",
                about if words else nothing,
                unplaced=words,
                doubt=nearest.doubt if nearest else None,
            )
        nearby = tr(language, "nearest is {detail}", detail=nearest.detail)
        opening = not_placed(nearest.unplaced, language) + tr(language, "; ") if nearest.unplaced else ""
        return replace(
            nearest,
            verdict="unconfirmed",
            detail=opening + nearby,
            right="",
            cells=nearest.cells * nearest.agrees,
        )
