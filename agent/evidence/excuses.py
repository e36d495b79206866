"""Figures that assert nothing: the question's own scope, and targets in a recommendation."""

import re

from agent.evidence import cues
from agent.evidence.claims import Claim
from agent.evidence.outcomes import Outcome

CONDITION = re.compile(r"\W*(?:if|when|for|with|at|given|assuming)\b[^,;]*,|[^，。；]*(?<![小同])时，", re.I)


def is_asked(claim: Claim, outcome: Outcome, operands: set[float]) -> bool:
    """Whether it only repeats the question's scope. A value that the answer asserts is never that."""
    question, mention = claim.setting.question, claim.mention
    if not question:
        return False
    twins = [
        m
        for m in question.mentions
        if m.kind == mention.kind and m.amount == mention.amount and m.unit == mention.unit
    ]
    if not twins:
        return False
    if mention.amount / (100 if mention.unit == "%" else 1) in operands or mention.amount in operands:
        return not outcome.decisive
    before = claim.reading.text[max(0, mention.start - 24) : mention.start].rstrip()
    if cues.SCOPE.search(before) or re.search(r"(?:\bnot|不是|并非)$", before):
        return True
    if any(cues.SCOPE.search(question.text[: twin.start].rstrip()) for twin in twins):
        return (
            not claim.head or bool(cues.GIVEN.search(before) or re.search("[这的]$", before)) or mention.soft
        )
    if mention.hedge in ("over", "under"):
        return any(twin.hedge == mention.hedge for twin in twins) and not outcome.decisive
    clause = claim.reading.text[slice(*claim.reading.piece_span(mention.start))]
    given = (
        cues.GIVEN.search(before)
        or re.match(r"\W*(?:if|for|when)\b|如果|若", clause, re.I)
        or mention.end <= _condition_end(claim.reading.bare)
        or claim.tail.startswith(("的", "内", "前", "后"))
    )
    return (
        bool(given or (not before and len(claim.siblings) > 1))
        and claim.roles != {"change"}
        and not (outcome.decisive and len(claim.siblings) == 1)
    )


def _condition_end(text: str) -> int:
    found = CONDITION.match(text)
    return found.end() if found else 0


def is_proposal(claim: Claim, outcome: Outcome) -> bool:
    """Whether it is a target that the text recommends. The reasons given for one are facts, and are checked."""
    reading, at = claim.reading, claim.mention.start
    text = reading.text
    advice = [*cues.ADVICE.finditer(text, 0, at)]
    weak = [*cues.SHOULD.finditer(text, 0, at)]
    imperative = cues.IMPERATIVE.match(text, 0, at)
    cue = max([found.end() for found in (*advice, *weak, *filter(None, [imperative]))], default=None)
    if cue is None and not claim.setting.advice:
        return False
    if outcome.decisive and "target" in outcome.explained and re.match(r"\W*(?:target|goal)s?:", text, re.I):
        return False  # the sources state this very target
    if not advice and not claim.setting.advice and outcome.decisive and outcome.span:
        return False  # "passengers should arrive 45 minutes early" restates a rule
    if (
        outcome.decisive
        and outcome.span
        and len(outcome.explained) > 2
        and re.search(r"(?:\b(?:for|costing)|[(（]|每.)$", claim.head)
    ):
        return False  # what a recommended thing costs is a fact
    if (claim.stance == "from" and claim.mention.kind != "period") or (
        claim.host and claim.host.stance == "from"
    ):
        return False
    aimed = cues.TARGET_LINK.search(claim.head) is not None
    between = text[cue or 0 : at]
    if aimed and re.search(r"\bfrom\b|[从由]", between):  # "raise it from 942 to 1,200"
        between = re.sub(r"\bfrom\b(?: (?:its|the|their))?(?: current)?|[从由](?:目前|当前)?", "", between)
    between = re.sub(r"\b(?:its|their)\b(?! \S+$| $)", "", between)
    if cues.FACT.search(between) or (
        re.search(r"(?:['’]s|\b(?:is|are|at))$|[(（]$", claim.head)
        and not re.search(r"target|goal|aim|cap|set|keep", between + text[: cue or 0], re.I)
    ):
        return False
    if (
        claim.roles == {"change"}
        and cues.AFTER_CHANGE.match(claim.tail)
        and re.search(r"\b(?:the|this|that)$|这一?$", claim.head)
    ):
        return False  # "reverse the 39.7% decline"
    return cue is not None or aimed or bool(re.search(r"target|goal|目标", text, re.I))
