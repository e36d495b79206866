"""What each figure is said to be: a level, a change, a share, a mean, a rank."""

import re

from agent.evidence import cues
from agent.evidence.claims import Claim, Role
from agent.evidence.units import MONEY, PER_ITEM, counts_things, stated_unit

LEVEL: frozenset[Role] = frozenset({"level"})
CHANGE: frozenset[Role] = frozenset({"change"})
SHARE: frozenset[Role] = frozenset({"level", "share"})
RANGING = re.compile(r"\b(?:rang|var(?:y|ie)|start|between)|不等|之间", re.I)
BRACKETED = re.compile(r"[(（][^()（）\d]*[)）]|\bin (?:thousands|millions|billions)\b|单位[:：]\S+")
# Words that may stand between a verb of change and its amount: "grew year on year 5%", "增长幅度达".
FILLER = re.compile(r"(?:\s|[:：(（]|year[ -]o\w+[ -]year|yoy|an?\b|幅度|[了达为约]|达到)*", re.I)


def assign_roles(claims: list[Claim]) -> list[Claim]:
    for index, claim in enumerate(claims):
        before = claims[index - 1] if index else None
        if before and (before.mention.pair is claim.mention or (claim.place[0] and not claim.host)):
            first = next(other for other in claims if other.start == claim.start)
            claim.roles, claim.direction, claim.stance = first.roles, first.direction, first.stance
            claim.summed, claim.spread = first.summed, first.spread
            continue
        _take_unit_from_header(claim)
        _read_stance(claim)
        claim.roles = _roles(claim, before) if claim.mention.kind == "number" else LEVEL
        if (
            claim.mention.signed
            and "change" in claim.roles
            and not (claim.direction and claim.mention.value < 0)
        ):
            claim.direction = claim.direction or (1 if claim.mention.value > 0 else -1)
    return claims


def moves(text: str) -> list[re.Match[str]]:
    """The words that say that something rose or fell; "made up" and "up to" do not."""
    found = list(cues.MOVE.finditer(text))
    idioms = [idiom.span() for idiom in cues.PHRASAL.finditer(text)] if found else []
    return [move for move in found if not any(start <= move.start() < end for start, end in idioms)]


def _take_unit_from_header(claim: Claim) -> None:
    """Under "Revenue ($m)" a bare 5.2 means $5.2 million."""
    mention, setting = claim.mention, claim.setting
    if mention.kind != "number" or mention.ordinal or claim.relative or claim.noun:
        return
    above = [*setting.loose[:1], *setting.firm] if setting.labels else setting.firm[:1]
    bracketed = [
        *BRACKETED.findall(claim.head[-24:]),
        *(text for reading in above for text in BRACKETED.findall(reading.text)),
    ]
    if setting.labels:  # a table's corner or caption, such as "$ million"
        bracketed += [
            r.text for r in above if not r.mentions and len(r.words) < 5 and stated_unit(r.text).scale != 1
        ]
    if counts_things(claim.head) or any(counts_things(reading.written) for reading in setting.labels):
        bracketed = [text for text in bracketed if stated_unit(text).name not in MONEY]
    per_item = any(PER_ITEM.search(reading.written) for reading in setting.labels)
    for label in [*(reading.text for reading in setting.labels), *bracketed]:
        unit = stated_unit(label)
        if not mention.unit and (label not in bracketed or unit.name != "%" or label in claim.head):
            mention.unit = unit.name
        if mention.scale == 1 and not claim.relative and not (per_item and label in bracketed):
            mention.scale = unit.scale


def _near(claim: Claim) -> str:
    """The words next to a figure, with a table cell's header and row."""
    start = (
        max(claim.start, claim.reading.piece_span(claim.mention.start)[0])
        if claim.place[1] == 1
        else claim.start
    )
    labels = " ".join(reading.text for reading in claim.setting.labels)
    return f"{labels} {claim.reading.text[start : claim.end]}"


def _read_stance(claim: Claim) -> None:
    head, near = claim.head[-48:], _near(claim)
    claim.summed = bool(cues.SUM.search(near) or (claim.host and claim.host.summed))
    ranging = RANGING.search(claim.reading.text, 0, claim.end)
    wider = near if claim.head in near else f"{near} {claim.head}"
    claim.spread = bool(ranging or claim.mention.pair or cues.SPREAD.search(wider))
    if cues.FROM.search(head):
        claim.stance = "" if ranging else "from"
    elif cues.TO.search(head) and not (cues.NOUN_LINK.search(head) and cues.CHANGE_NOUN.search(claim.head)):
        claim.stance = "to"
    elif re.match(r"\s*(?:→|->)", claim.reading.text[claim.end : claim.end + 4]):
        claim.stance = "from"
    elif cues.WHOLE.search(head) and claim is not claim.siblings[0] and not cues.CHANGE_NOUN.search(head):
        claim.stance = "whole" if len(claim.head) < 12 else ""
    elif claim is not claim.siblings[0] and cues.VERSUS.search(head):
        claim.stance = "versus"


def _roles(claim: Claim, before: Claim | None) -> frozenset[Role]:
    mention, near = claim.mention, _near(claim)
    if mention.ordinal or (
        cues.RANK.search(near) and not mention.unit and not claim.noun and mention.value < 100
    ):
        return frozenset({"rank", "level"})
    if mention.unit == "times":
        return frozenset({"ratio", "level", "change"} if moves(claim.head) else {"ratio", "level"})
    plain: set[Role] = set(SHARE if mention.unit == "%" else LEVEL)
    if cues.MEDIAN.search(near):
        plain = {"median"}
    elif cues.MEAN.search(near):
        plain = {"mean"}
    elif cues.RATE.match(claim.tail) or re.search(r"每[天日月年]", near):
        plain.add("mean")
    if re.search(r"\bper\b|\bratio\b|每|人均", near, re.I):
        plain.add("ratio")
    if claim.stance in ("from", "to", "whole"):
        return frozenset(plain)
    if (direction := _stated_change(claim)) is not None:
        claim.direction = direction
        return CHANGE | (plain & {"mean"})
    lost = re.search(r"\blos[te]$", claim.head)
    if mention.unit == "%" and not lost and (cues.SHARE.search(near) or re.match(r"\s*of\b", claim.tail)):
        return frozenset(plain)
    return frozenset(plain) | _implied_change(claim, before)


def _stated_change(claim: Claim) -> int | None:
    """The direction of a change that the wording leaves no doubt about; 0 when it names none."""
    head = claim.head
    if after := cues.AFTER_CHANGE.match(claim.tail):
        return cues.direction(cues.MOVE.search(after[0]) or cues.COMPARE.search(claim.tail))
    verbs = moves(head) or list(cues.COMPARE.finditer(head))
    if verbs and FILLER.fullmatch(head, verbs[-1].end()):
        bound = verbs[-1].re is cues.COMPARE and not (claim.reading.chinese and not claim.mention.hedge)
        return None if bound else cues.direction(verbs[-1])
    if (
        verbs
        and claim.reading.chinese
        and any(start < end == claim.mention.start for start, end in claim.reading.rivals)
    ):
        return cues.direction(verbs[-1])  # 超出预算156万
    if cues.BY.search(head):
        earlier = verbs or moves(claim.reading.text[: claim.mention.start])
        if earlier or cues.CHANGE.search(head) or claim.reading.rivals:
            return cues.direction(earlier[-1]) if earlier else 0
    piece = head[max(0, claim.reading.piece_span(claim.mention.start)[0] - claim.start) :]
    nouns = list(cues.CHANGE_NOUN.finditer(piece))
    if (
        nouns
        and not cues.SHARE.search(piece)
        and (cues.NOUN_LINK.search(piece) or nouns[-1].end() == len(piece))
    ):
        return cues.direction(cues.MOVE.search(nouns[-1][0]))
    for label in claim.setting.labels:
        if cues.CHANGE_NOUN.search(label.text):
            directions = {cues.direction(move) for move in moves(label.text)}
            signed = claim.mention.signed or len(directions) != 1
            return 0 if signed else directions.pop()
    return None


def _implied_change(claim: Claim, before: Claim | None) -> frozenset[Role]:
    """Whether it may be a change, as the second figure is in "East fell 621 and West 300"."""
    if claim.mention.signed or claim.mention.unit in ("pp", "bp"):
        return CHANGE
    if lost := re.search(
        r"\b(?:(los[te]|losing|shed|cut)|add(?:ed|ing)|improved)$|(损失|流失)$", claim.head, re.I
    ):
        claim.direction = -1 if lost.lastindex else 0
        return CHANGE
    model = claim.host or before
    if model and model.host and not claim.host:
        model = model.host
    if model and "change" in model.roles and (claim.host or not cues.LEVEL_VERB.search(claim.head)):
        claim.direction = model.direction
        return CHANGE
    texts = [claim.reading.text, *(reading.text for reading in claim.setting.firm[:1])]
    for text in texts:
        if cues.CHANGE.search(text) and (claim.relative or not cues.LEVEL_VERB.search(claim.head)):
            directions = {cues.direction(move) for move in moves(claim.head) or moves(text)}
            claim.direction = directions.pop() if len(directions) == 1 else 0
            return CHANGE
    return (
        CHANGE if claim.relative and (claim.host or cues.COMPARE.search(claim.reading.text)) else frozenset()
    )
