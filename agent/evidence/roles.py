"""What one part of a sentence claims by itself: a level, a change, a share, a ratio, a rank or a direction."""

import re
from dataclasses import replace
from itertools import pairwise

from agent.evidence.claims import SIGNS, YEAR, Against, Claim, When, grain_named
from agent.evidence.clauses import MOVES, RANKS, SIDES, Part, is_a_verb
from agent.evidence.tokens import Token, of_kind
from agent.lang.numbers import whole_number
from agent.lang.numerals import ORDINALS, SMALL

_COMPARING = ("versus", "from", *SIDES)
_VERBS = ("was", "were", "are", "is", "came", "went", "had", "have")


def claims_of(part: Part, last: Claim | None, *, is_cell: bool = False) -> list[Claim]:
    """What one part says by itself. `last` is the figure before it in its sentence or row."""
    claims = []
    if part.number and part.number.quantity:
        quantity = part.number.quantity
        claim = Claim(quantity.start, quantity.end, "level", part, quantity)
        (_read_cell if is_cell else _read_figure)(claim, last)
        claims.append(claim)
    moves = [token for token in of_kind(part.tokens, *SIGNS) if _states_a_direction(token, part)]
    ranks = [token for token in of_kind(part.tokens, *RANKS) if _states_a_rank(token, part)]
    if part.number and part.number.quantity and part.number.quantity.is_soft and not part.has("name"):
        moves = []  # "two regions grew" is no claim about the whole
    if ranks and not is_cell:
        claims.append(_rank(ranks[0], part))
    elif moves and not is_cell and all(claim.role == "level" for claim in claims):
        claims.append(Claim(moves[0].start, moves[0].end, "direction", part, sign=SIGNS[moves[0].kind]))
    for claim in claims:
        _read_subject(claim)
    return claims


def _states_a_direction(token: Token, part: Part) -> bool:
    return token.kind not in ("more", "less") or (
        part.has("budget")
        or (len(of_kind(part.tokens, "name")) == 2 and token.key != "over")
        or any(t.kind == "versus" or t.key in ("高于", "低于") for t in part.tokens)
    )


def _states_a_rank(token: Token, part: Part) -> bool:
    before = " ".join(t.key for t in part.tokens[: part.tokens.index(token)][-4:])
    is_vague = (
        re.search(r"(one of|among)( \w+)?$|\bat$", before)
        or (before.endswith(("its", "their")) and not part.has("span"))
        or any(t.key == "之一" for t in part.tokens)
    )
    following = part.tokens[part.tokens.index(token) + 1 :][:1]
    return not is_vague and not (token.key == "most" and of_kind(following, "of"))


def _rank(token: Token, part: Part) -> Claim:
    claim = Claim(token.start, token.end, "rank", part, sign=1 if token.kind in ("most", "best") else -1)
    before = part.tokens[: part.tokens.index(token)][-1:]
    claim.place = next(
        (ORDINALS[t.key] for t in before if t.key in ORDINALS),
        2 if of_kind(before, "word") and before[0].key == "next" else 1,
    )
    return claim


def _read_figure(claim: Claim, last: Claim | None) -> None:
    part, quantity = claim.part, claim.quantity
    assert quantity
    before, after = part.before, part.after
    lead = next((t.kind for t in before if t.kind not in ("period", "year_earlier", "previous", "it")), "")
    if lead == "of" and of_kind(before[1:2], "word", "loss") and of_kind(before[2:3], "from", "to"):
        lead = (
            before[2].kind if part.has(*MOVES) or (last and last.is_start) else lead
        )  # "fell from a profit of 500"
    is_chinese = any(token.is_chinese for token in part.tokens)
    trailing = (
        [t for t in after[:3] if t.kind in (*MOVES, *SIDES) and not is_a_verb(t)] if not is_chinese else []
    )
    if trailing and (
        of_kind(after[: after.index(trailing[0])], "at", "name", "period", "of")
        or not (trailing[0] is part.tokens[-1] or _is_compared(trailing[0], after))
    ):
        trailing = []
    moves = trailing or [
        t for t in before if t.kind in (*MOVES, *SIDES) and (t.key != "over" or part.has("budget"))
    ]
    is_bare = not any(
        token.kind not in ("empty", "plain", "number", "by", "period", "at") for token in part.tokens
    )
    is_budget = "budget" in [t.kind for t in (before[:3] if lead != "by" else [])] + [
        t.kind for t in after[:1]
    ]
    if quantity.unit == "times":
        claim.role = "ratio"
        if is_chinese and lead == "rise" and not quantity.is_loose:  # 增长了一倍 is a doubling
            claim.quantity = replace(quantity, value=quantity.value + 1, is_loose=True)
    elif (
        quantity.is_percent
        and (of_kind(after[:1], "of") or "占" in [t.key for t in before])
        and _is_of_a_change(part, last)
    ):
        claim.role, claim.is_of_change = "share", True
    elif part.opener == "when" and last and last.against.kind in ("period", "previous", "year_earlier"):
        claim.is_start, claim.against = True, last.against
    elif lead in SIDES and of_kind(after[:1], "budget"):  # "short of the $900 budget"
        claim.is_budget = True
    elif lead in ("to", "from") and not trailing:
        claim.is_start = lead == "from"
    elif is_chinese and part.has("versus") and not moves and lead in ("versus", "budget"):
        claim.is_start, claim.is_budget = not is_budget, is_budget
    elif moves and (
        trailing
        or lead in (*MOVES, *SIDES, "by")
        or (
            (lead == "of" or (is_chinese and lead == "budget" and not part.has("versus")))
            and before[1:2] == moves[:1]
        )
    ):
        claim.role, claim.sign = "change", next((SIGNS[t.kind] for t in moves if t.kind in SIGNS), 0)
    elif (
        last
        and (lead == "by" or (is_bare and lead != "at" and quantity.is_percent != last.is_percent))
        and last.role == "change"
    ):
        claim.role, claim.sign = "change", last.sign
    elif (
        quantity.is_percent
        and part.has("budget", "attained")
        and (part.has("attained") or of_kind(after[:1], "of"))
        and (part.has("budget") or not part.has("word"))
    ):
        is_of_the_gap = last and last.role == "change" and last.part.clause == part.clause
        claim.role, claim.against = "change" if is_of_the_gap else "ratio", Against("budget")
    elif quantity.is_signed and (quantity.value > 0 or (last and is_bare and quantity.is_percent)):
        claim.role = "change"
    elif moves and lead != "at" and not is_budget:  # "the decline in the East was 621"
        is_noun = moves[0].kind in (*MOVES, "beat", "miss") and not re.search(
            r"ed$|fell|rose|grew", moves[0].key
        )
        claim.role, claim.is_clear = "change" if is_noun or quantity.is_percent else "level", False
        claim.sign = SIGNS.get(moves[0].kind, 0) * (claim.role == "change")
    elif lead == "by" or quantity.unit == "pp" or (lead == "loss" and quantity.is_percent):
        claim.role, claim.is_clear = "change", False
    elif quantity.is_percent and (part.has("share", "percent") or of_kind(after[:1], "of")):
        claim.role = "share"
    else:
        claim.is_budget = is_budget or (part.has("budget") and not moves and not part.has("versus", "at"))
        claim.is_start = bool(last) and not claim.is_budget and part.tokens[0].kind == "versus"
        claim.is_clear = not (is_bare and last and quantity.is_percent) and not part.has("unpaired")
    if claim.role == "level" and lead in ("to", "from") and part.has("share"):
        claim.role = "share"


def _is_of_a_change(part: Part, last: Claim | None) -> bool:
    whole = part.after[1:4] or part.before[:3]
    is_pointed_to = of_kind(part.after[1:2], "it") and len(part.after) == 2 and last and last.role == "change"
    return bool(of_kind(whole, *MOVES, "beat", "miss") or is_pointed_to)


def _is_compared(token: Token, after: list[Token]) -> bool:
    """ "6% over plan" compares, and "500 over the quarter" does not."""
    following = after[after.index(token) + 1 :]
    return token.key not in ("over", "under") or bool(of_kind(following[:3], "budget"))


def _read_cell(claim: Claim, last: Claim | None) -> None:
    """A cell's role is in its column's heading or its row's label, in any order."""
    part, quantity = claim.part, claim.quantity
    assert quantity
    is_bare = not part.has("word", "period", "budget", "share") or part.link == "open"
    follows = last and last.role == "change" and is_bare and quantity.is_percent
    is_compared = part.has("versus", "year_earlier", "previous") and (
        quantity.is_percent or quantity.is_signed or part.has("versus")
    )
    if quantity.is_percent and (
        (part.has("attained") and not part.has("word")) or (part.has("budget") and part.has("of", "attained"))
    ):
        claim.role, claim.against = "ratio", Against("budget")
    elif part.has(*MOVES, *SIDES) or follows or is_compared or (quantity.is_signed and quantity.value > 0):
        claim.role = "change"
        signs = {SIGNS[token.kind] for token in of_kind(part.tokens, "fall", "less", "miss")}
        claim.sign = -1 if signs and not quantity.is_signed and not part.has("rise", "more", "beat") else 0
        claim.is_clear = not part.has(*SIDES)
    elif part.has("share") or (quantity.is_percent and part.has("of")):
        claim.role = "share"
    else:
        claim.is_budget, claim.is_start = part.has("budget"), part.has("year_earlier", "previous")


def _read_subject(claim: Claim) -> None:
    part, tokens = claim.part, claim.part.tokens
    is_comparing = claim.role in ("change", "ratio", "direction") or (
        claim.role == "rank" and part.has(*MOVES, *SIDES)
    )
    names, others, excluded, periods, bases = (list[Token]() for _ in range(5))
    mode = ""
    for n, token in enumerate(tokens):
        if token.kind == "except" or (
            token.kind in _COMPARING and (is_comparing or (token.kind in SIDES and names))
        ):
            mode = "except" if token.kind == "except" else "against"
        elif (
            is_comparing and token.key in ("on", "over", "since") and of_kind(tokens[n + 1 : n + 3], "period")
        ):
            mode = "against"
        elif token is part.number:
            mode = "against" if claim.role == "ratio" else ""
        elif (
            claim.role == "share"
            and token.kind in ("of", "share")
            and (
                token.key == "占"
                or tokens[n - 1] is part.number
                or (names and tokens[n - 1].kind in ("share", "percent"))
            )
        ):
            mode = "whole"
        elif token.kind == "name":
            (excluded if mode == "except" else others if mode and claim.role != "rank" else names).append(
                token
            )
        elif token.kind == "period":
            is_base = mode == "against" and is_comparing and not (others and of_kind(tokens[n - 1 : n], "at"))
            (bases if is_base or (is_comparing and token.key == "last year") else periods).append(token)
        elif token.kind == "budget" or token.key in _VERBS:
            mode = ""
    if others and not names and claim.role != "share" and not part.has("versus", *SIDES):
        names, others = others, []
    if (
        claim.role == "change"
        and not claim.sign
        and len(names) == 2
        and names[0].rivals(names[1])
        and not others
    ):
        others = [names.pop()]  # "the gap between West and East"
    others = others if is_comparing or claim.role == "share" else []
    claim.names, claim.excluded = tuple(names), tuple(excluded)
    apiece = [token for token in tokens if token.key in ("both", "each", "apiece")]
    if apiece and len(names) > 1 and all(map(names[0].rivals, names)) and not part.has("total", "together"):
        claim.each = claim.names
    _read_time(claim, periods, bases, is_comparing)
    if others:
        claim.against = Against("names", names=tuple(others))
    elif (is_comparing or claim.is_of_change) and part.has("budget", "beat", "miss"):
        claim.against = Against("budget")
    claim.aggregate = next((token.kind for token in of_kind(tokens, "average", "median")), "")
    claim.grain = next(iter(of_kind(tokens, "grain")), None)
    is_ranked = part.has(*RANKS)
    counts = [
        b for a, b in pairwise(tokens) if a.key in ("top", "前") and (b.key.isdigit() or b.key in SMALL)
    ]
    claim.top = whole_number(counts[0].key) if counts and not claim.names else 0
    claim.words = (
        tuple(
            token
            for token in tokens
            if token.kind in ("word", "per")
            and token not in counts
            and not (
                claim.each and token in apiece and not of_kind(tokens[tokens.index(token) + 1 :][:1], "word")
            )
            and not (is_ranked and (token.key in (*ORDINALS, "next") or grain_named(token)))
        )
        + tuple(t for t in of_kind(tokens, "except") if not excluded)
        + tuple(part.limits)
    )
    claim.blockers = tuple(of_kind(tokens, "not", "might"))


def _read_time(claim: Claim, periods: list[Token], bases: list[Token], is_comparing: bool) -> None:
    part = claim.part
    named = [When(token.key, token.text) for token in periods]
    base = When(bases[0].key, bases[0].text) if bases else None
    if is_comparing and (span := next((when for when in (*named, base) if when and ".." in when.name), None)):
        first, _, last = span.name.partition("..")
        is_ends = re.match(r"(?i)from|between|since|从|自", span.text) or len(first) == 4
        if (
            is_ends
            and first
            and (not base or span is base)
            and not part.has("budget", "year_earlier", "beat", "miss")
        ):
            base, named = When(first, span.text), [When(last, span.text)] if last else []
    if is_comparing and len(named) == 2 and not base:
        base = named.pop(0)
    if len(named) > 1:  # "in 2018 and 2019", or "the year to date (April to December)"
        is_list = (
            part.has("and", "comma")
            and len({len(when.name) > 4 and when.name[0].isdigit() for when in named}) == 1
        )
        named = (
            [When(",".join(w.name for w in named), named[0].text)]
            if is_list
            else sorted(named, key=_vagueness)
        )
    claim.when = (
        named[0] if named else When(YEAR, of_kind(part.tokens, "year")[0].text) if part.has("year") else None
    )
    if claim.role == "level" and claim.when and claim.when.name in ("last year", "last fiscal year"):
        claim.when, claim.is_start, base = None, True, claim.when
    if base and base.name in ("last year", "last fiscal year"):
        claim.against = Against("year_earlier")
    elif base and base.name in ("last month", "last quarter", "last week"):
        claim.against = Against("previous")
    elif base:
        claim.against = Against("period", base)
    elif part.has("year_earlier", "previous") and not claim.against.kind:
        claim.against = Against("year_earlier" if part.has("year_earlier") else "previous")
        claim.is_start = claim.role in ("level", "share")


def _vagueness(when: When) -> int:
    """The period that says most comes first: a range, then a month or a quarter, then a year."""
    if re.fullmatch(r"[QH]\d", when.name):
        return -1  # in "Q1 (April to June)" the brackets only explain
    return (
        0
        if ".." in when.name
        else 2
        if re.fullmatch(r"(FY)?\d{4}(/\d\d)?|.*year.*|last .*s", when.name)
        else 1
    )
