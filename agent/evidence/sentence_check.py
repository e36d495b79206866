"""Every figure and trend of one sentence or table cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from agent.evidence import cues
from agent.evidence.arithmetic import Written, from_neighbours, results_of, written_formulas
from agent.evidence.claims import OWN, Claim, Setting, claims_of
from agent.evidence.counts import BOUNDED, bounds_of
from agent.evidence.excuses import is_asked, is_proposal
from agent.evidence.judge import Judge
from agent.evidence.ledger import Evidence
from agent.evidence.mentions import POINTER, quotations
from agent.evidence.names import (
    cover_labels,
    date_verdict,
    is_figure,
    label_verdict,
    name_verdict,
    quote_verdict,
)
from agent.evidence.outcomes import Outcome
from agent.evidence.periods import Period
from agent.evidence.quantities import Mention
from agent.evidence.reading import Reading
from agent.evidence.restating import contradicted
from agent.evidence.roles import assign_roles
from agent.evidence.sources import Sources
from agent.evidence.tables import Table
from agent.evidence.timing import timing_of
from agent.evidence.trends import against_figures, against_table, trend_claims
from agent.evidence.values import amounts, shown
from agent.evidence.worked import Worked, agrees
from agent.language import pick

REFERS_BACK = re.compile(r"\W*(?:that|this|这|即)", re.I)
ADDS_UP = re.compile(r"\W*(?:together|combined|in total|.{0,4}合计|两者)", re.I)


@dataclass(slots=True)
class Findings:
    figures: dict[Mention, Outcome] = field(default_factory=dict)
    known: dict[Claim, float] = field(default_factory=dict)  # the source's value for each that passed


def check_sentence(
    reading: Reading, setting: Setting, sources: Sources, cites: Sequence[str], previous: Findings
) -> Findings:
    findings = Findings()
    covered = cover_labels(reading, sources)
    quotes = {
        quote: quote_verdict(reading, quote, setting, sources, cites) for quote in quotations(reading.written)
    }
    findings.figures = {quote: outcome for quote, outcome in quotes.items() if outcome}
    mentions = [m for m in reading.mentions if not any(q.start <= m.start < q.end for q in findings.figures)]
    formulas = written_formulas(reading)
    terms = {term for formula in formulas for term in formula.terms}
    quantities = []
    for mention in mentions:
        if mention in terms or (
            mention.soft
            and POINTER.search(reading.text, 0, mention.start)
            and reading.text[mention.start].isdigit()
        ):
            continue
        if mention.kind == "name":
            if not (outcome := name_verdict(reading, mention, setting, sources)).passed:
                findings.figures[mention] = outcome
        elif mention.kind == "period":
            continue
        elif not (label := label_verdict(reading, mention, covered, sources)):
            quantities.append(mention)
        elif not mention.soft:
            findings.figures[mention] = label
    claims = assign_roles(claims_of(reading, quantities, setting))
    _check_quantities(claims, formulas, sources, cites, findings, previous)
    dates = [mention for mention in mentions if mention.kind == "period" and mention not in terms]
    figures = [claim for claim in claims if claim.mention in findings.figures]
    if any(is_figure(reading, date) for date in dates):
        _check_dates(claims_of(reading, dates, setting), figures, sources, cites, findings)
    _check_trends(reading, setting, figures, sources, cites, findings)
    return findings


def _check_dates(
    dates: list[Claim], figures: list[Claim], sources: Sources, cites: Sequence[str], findings: Findings
) -> None:
    counted = [claim for claim in figures if not claim.mention.soft]
    in_prose = all(findings.figures[claim.mention].span for claim in counted)
    for date in dates:
        reading, at = date.reading, date.mention.start
        asserted = in_prose and all(
            other.tier(at) != OWN or reading.piece(other.mention.start) != reading.piece(at)
            for other in counted
        )
        if dated := date_verdict(
            date, sources, cites, asserted=asserted, beside=list(findings.figures.values())
        ):
            findings.figures[date.mention] = dated


def _check_quantities(
    claims: list[Claim],
    formulas: list[Written],
    sources: Sources,
    cites: Sequence[str],
    findings: Findings,
    previous: Findings,
) -> None:
    outcomes = {claim: Judge(claim, sources, cites).verdict() for claim in claims}
    findings.known = {claim: o.actual for claim, o in outcomes.items() if o.passed and o.actual is not None}
    for count in [claim for claim, outcome in outcomes.items() if outcome.formula == BOUNDED]:
        detail = pick(count.setting.language, "a condition of the count", "计数的条件")
        outcomes |= {
            bound: Outcome("derived", detail, outcomes[count].evidence) for bound in bounds_of(count)
        }
    outcomes |= _out_of_order(outcomes, sources)
    for claim, outcome in outcomes.items():
        if formula := next((formula for formula in formulas if formula.result is claim.mention), None):
            outcome = _by_formula(claim, formula, outcome, sources, findings)
        elif not outcome.passed and claim.mention.kind == "number":
            outcome = _by_neighbours(claim, outcome, outcomes, findings, previous)
        if not outcome.passed:
            if is_asked(claim, outcome, sources.operands):
                outcome = Outcome("asked", pick(claim.setting.language, "from the question", "来自问题"))
            elif is_proposal(claim, outcome):
                outcome = Outcome("proposal", pick(claim.setting.language, "a proposed target", "建议值"))
        if not _is_turn_of_phrase(claim, outcome):
            findings.figures[claim.mention] = outcome


def _out_of_order(outcomes: dict[Claim, Outcome], sources: Sources) -> dict[Claim, Outcome]:
    """With no dates, "from 942 to 1,563" still says which came first."""
    wrong = {}
    for start, end in pairwise(outcomes):
        undated = not (timing_of(start).options or timing_of(end).options or start.spread)
        if (
            undated
            and end.stance == "to"
            and start.stance in ("from", "to")
            and outcomes[start].explained == outcomes[end].explained
        ):
            first, last = (_only_period(outcomes[claim], sources) for claim in (start, end))
            if first and last and first.first > last.last:
                language = start.setting.language
                detail = pick(
                    language,
                    f"{start.text} ({first.words(language)}) came after {end.text} ({last.words(language)})",
                    f"{start.text}（{first.words(language)}）晚于 {end.text}（{last.words(language)}）",
                )
                wrong[start] = Outcome("misplaced", detail, outcomes[start].evidence, decisive=True)
    return wrong


def _only_period(outcome: Outcome, sources: Sources) -> Period | None:
    """The period of a figure's cells, unless the same value stands in another cell too."""
    table = sources.indexed(outcome.evidence) if outcome.passed and outcome.evidence else None
    if not isinstance(table, Table) or not outcome.cells or not table.is_series:
        return None
    at = outcome.cells[0]
    value = table.value(*at) if len(outcome.cells) == 1 else None
    repeated = value and sum(len(table.rows_with(c, value.number)) for c in range(table.tally)) > 1
    return None if repeated else next(iter(table.periods(*at)), None)


def _is_turn_of_phrase(claim: Claim, outcome: Outcome) -> bool:
    """ "Two reasons" and "a second look" are no figures, unless the evidence counts the same thing."""
    mention = claim.mention
    if not mention.soft or not (outcome.decisive or outcome.passed):
        return mention.soft
    if outcome.passed:
        counts = claim.noun and claim.noun.idea in outcome.explained
        return not (
            mention.unit
            or counts
            or (outcome.verdict == "derived" and mention.value > 1)
            or cues.RANK.search(claim.head)
        )
    if mention.unit:
        return mention.value == 1 and not outcome.span
    same_thing = bool(claim.noun and (claim.noun.idea in outcome.explained or outcome.counted))
    if mention.ordinal:
        ranks = (
            cues.RANK.search(claim.head + claim.tail)
            or cues.EXTREME.search(claim.tail)
            or claim.tail[:1] in ("名", "位")
        )
        return not (ranks or (same_thing and outcome.span))
    return not same_thing or (mention.value == 1 and claim.reading.chinese)


def _derived(worked: Worked, actual: float, beside: Outcome | None) -> Outcome:
    detail = f"{worked.formula} = {shown(worked.value)}"
    return Outcome(
        "derived", detail, beside.evidence if beside else None, formula=worked.formula, actual=actual
    )


def _by_formula(
    claim: Claim, written: Written, outcome: Outcome, sources: Sources, findings: Findings
) -> Outcome:
    language, question = claim.setting.language, claim.setting.question
    given = [
        *findings.known.values(),
        *(n for m in (question.mentions if question else []) for n in (m.amount, m.value / 100)),
    ]
    for term in written.terms:
        operand = Claim(claim.reading, term, claim.setting, [], 0, len(claim.reading.text), spread=True)
        given += [term.amount] if Judge(operand, sources, ()).verdict().passed else []
    results = results_of(written.formula, claim.mention)
    right = next(((w, actual) for w in results if (actual := agrees(claim, w)) is not None), None)
    if not sources.grounded(written.formula, given):
        return Outcome(
            "unsupported",
            pick(
                language,
                f"the numbers in {written.formula} are not all in the sources",
                f"{written.formula} 中的数字并非都来自来源",
            ),
        )
    if (
        outcome.passed
        or not results
        or (right and outcome.decisive and outcome.cells == [] and claim.roles == {"change"})
    ):
        return outcome
    if not right:
        value = shown(results[-1 if claim.mention.unit == "%" and "100" not in written.formula else 0].value)
        return Outcome("unsupported", f"{written.formula} = {value}", decisive=True)
    holder = sources.numbers.get(round(abs(written.terms[0].amount), 9))
    return _derived(*right, Outcome("found", evidence=holder))


def _by_neighbours(
    claim: Claim, outcome: Outcome, outcomes: dict[Claim, Outcome], findings: Findings, previous: Findings
) -> Outcome:
    pools = [findings.known]
    if ADDS_UP.match(claim.reading.text) or (not findings.known and REFERS_BACK.match(claim.reading.text)):
        pools.append(previous.known)
    beside = next(
        (o for o in (*outcomes.values(), *previous.figures.values()) if o.passed and o.evidence), None
    )
    workings = [
        w for known in pools for w in from_neighbours(claim, known) if amounts(w.value, claim.mention)
    ]
    for worked in workings:
        if (actual := agrees(claim, worked)) is not None:
            findings.known[claim] = actual
            return _derived(worked, actual, beside)
    if workings and not outcome.decisive:
        return Outcome(
            outcome.verdict,
            f"{workings[0].formula} = {shown(workings[0].value)}",
            beside.evidence if beside else None,
            decisive=True,
        )
    return outcome


def _check_trends(
    reading: Reading,
    setting: Setting,
    figures: list[Claim],
    sources: Sources,
    cites: Sequence[str],
    findings: Findings,
) -> None:
    for claim in [] if setting.advice else trend_claims(reading, figures, setting):
        if any(other.start <= claim.mention.start < other.end for other in findings.figures):
            continue
        objection = None
        for (right, detail), evidence in _trend_verdicts(claim, figures, sources, cites):
            if right:
                break
            objection = objection or Outcome("misplaced", detail, evidence, decisive=True)
        else:
            if objection:
                findings.figures[claim.mention] = objection


def _trend_verdicts(
    claim: Claim, figures: list[Claim], sources: Sources, cites: Sequence[str]
) -> Iterator[tuple[tuple[bool, str], Evidence | None]]:
    """The sentence's own numbers decide; failing those the tables, and failing those the passages."""
    if own := against_figures(claim, figures):
        yield own, None
        return
    decided = False
    for table in sorted(sources.tables, key=lambda table: table.evidence["id"] not in cites):
        if verdict := against_table(claim, table):
            decided = True
            yield verdict, table.evidence
    if not decided and not figures:
        yield from contradicted(claim, sources.passages)
