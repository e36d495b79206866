"""What a claim takes from the words before it: its names, its period and its measure."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from agent.evidence import vocabulary
from agent.evidence.claims import YEAR, Against, Claim, When
from agent.evidence.clauses import MOVES, SIDES, Part
from agent.evidence.tokens import Token, names_its_kind, of_kind, unrivalled
from agent.lang.periods import is_fixed
from agent.lang.words import is_han

Tokens = tuple[Token, ...]


@dataclass(frozen=True)
class Setting:
    """What is being spoken of."""

    names: Tokens = ()
    held: Tokens = ()  # those of the names that hold until the sentence ends
    held_when: When | None = None
    excluded: Tokens = ()
    when: When | None = None
    words: Tokens = ()  # for a figure with none of its own
    qualifiers: Tokens = ()  # for every figure
    context: tuple[Tokens, ...] = ()
    against: Against = field(default_factory=Against)
    last: Claim | None = None
    subject: Tokens = ()  # the words that a pronoun stands for, where they are no name
    is_advice: bool = False
    is_clear: bool = True  # under "The regions that fell:", a bare figure may be the fall


def overridden(names: Tokens, own: Tokens) -> Tokens:
    return (*unrivalled(names, own), *own)


def points_back(opening: list[Token], before: Setting) -> bool:
    """By a pronoun, or by the name of a column: "the department"."""
    is_the_kind = (
        opening[:1]
        and opening[0].key == "the"
        and any(names_its_kind(t, n) for t in opening[1:2] for n in before.names)
    )
    return (
        bool(of_kind(opening, "it", "together"))
        or bool(is_the_kind)
        or (bool(opening) and opening[0].key in ("was", "is"))
    )


def after(setting: Setting, part: Part, claims: list[Claim]) -> Setting:
    """The setting once a part has been read, as far as its own words change it."""
    said = tuple(of_kind(part.tokens, "word", "name"))
    setting = replace(setting, context=(said, *setting.context) if said else setting.context)
    if part.has("should") or part.link in ("aside", "but"):
        setting = replace(setting, is_advice=part.has("should"))
    if claims:
        return setting
    names, periods = tuple(of_kind(part.tokens, "name")), of_kind(part.tokens, "period")
    named = ",".join(token.key for token in periods[: None if part.has("and") else 1])
    when = When(named, periods[0].text) if periods else When(YEAR) if part.has("year") else None
    if part.is_front and part.has("versus"):
        kind = (
            "budget"
            if part.has("budget")
            else "year_earlier"
            if part.has("year_earlier") or (when and when.name == "last year")
            else "period"
            if when
            else ""
        )
        return replace(setting, against=Against(kind, when))  # type: ignore[arg-type]
    if names and any(token.kind == "except" and token.start < names[0].start for token in part.tokens):
        return replace(setting, excluded=names, when=when or setting.when)
    setting = replace(setting, names=overridden(setting.names, names), when=when or setting.when)
    if not part.is_front:
        return setting
    qualifiers = (*setting.qualifiers, *of_kind(part.tokens, "word", "except", "not", "might"))
    return replace(
        setting, held=overridden(setting.held, names), held_when=setting.when, qualifiers=qualifiers
    )


def kept(setting: Setting, claims: list[Claim]) -> Setting:
    if not claims:
        return setting
    claim = next((claim for claim in claims if not claim.is_soft), claims[0])
    against = claim.against if claim.against.kind not in ("", "names") else setting.against
    return replace(
        setting, names=claim.names, when=claim.when, words=claim.words, last=claim, against=against
    )


def _is_proposal(claim: Claim, setting: Setting, clause: list[Part]) -> bool:
    """A target in a recommendation. "The €75 threshold" and "from 942" are facts, even there."""
    part = claim.part
    if not part.number or claim.is_start or part.link == "aside":
        return False
    before = part.tokens[: part.tokens.index(part.number)]
    earlier = [token for other in clause[: clause.index(part)] for token in other.tokens] + before
    if any(token.key in ("the", "our", "its", "current", "现行", "目前") for token in before[-1:]):
        return False
    if before and before[-1].text.lower() in ("costs", "was"):  # a fact about what is recommended
        return False
    said = " ".join(token.text for token in earlier)
    is_report = re.search(vocabulary.REPORTING, said, re.I) or (
        part.has(*MOVES, *SIDES) and part.link == "but"
    )
    is_imperative = bool(earlier) and (
        earlier[0].kind not in ("empty", "name", "period", "it", "we") or is_han(said)
    )
    return bool(of_kind(earlier, "should")) or (setting.is_advice and is_imperative and not is_report)


@dataclass
class Memory:
    """What the text has said so far."""

    frame: When | None  # the period of the whole
    before: Setting = field(default_factory=Setting)  # as the sentence before left it
    named: list[Token] = field(default_factory=list)
    rows: list[Token] = field(default_factory=list)  # the names of this table's rows


def inherit(claim: Claim, setting: Setting, clause: list[Part], memory: Memory) -> None:
    """Fills in what a claim leaves unsaid, by rule. What else it could mean becomes its rivals."""
    part, own, last = claim.part, claim.names, setting.last
    later = clause[clause.index(part) + 1 :]
    claim.is_clear &= setting.is_clear or bool(claim.column)
    _inherit_names(claim, setting, memory)
    is_dated = _inherit_period(claim, setting, later, memory.frame)
    _inherit_words(claim, setting, later)
    claim.is_proposal = _is_proposal(claim, setting, clause)
    for names in dict.fromkeys([overridden(setting.names, own), own, overridden(memory.before.names, own)]):
        claim.rivals += [replace(claim, names=names, rivals=[])] * (set(names) != set(claim.names))
    is_borrowed = last and last.when == claim.when != setting.held_when and last.part.clause != part.clause
    if not is_dated and (is_borrowed or not (claim.when and claim.when.is_firm)):
        times = [
            when for when in dict.fromkeys([memory.before.when, memory.frame, None]) if when != claim.when
        ]
        alike = [claim, *claim.rivals[: part.has("total")]]
        claim.rivals += [replace(each, when=when, rivals=[]) for each in alike for when in times]


def _inherit_names(claim: Claim, setting: Setting, memory: Memory) -> None:
    part, own, last, names = claim.part, claim.names, setting.last, setting.names
    is_new = part.link in ("and", "but", "aside", "stop", "comma") and not part.has("it")
    is_of_all = part.has("total") or (is_new and part.has("we"))
    if last and last.part.clause == part.clause and part.tokens[0].kind == "of" and claim.role == "level":
        names = setting.held  # "942 of the 4,988"
    if own:
        is_subject = bool(of_kind(part.before[-2:], "name")) or part.link != "comma"
        names = setting.held if is_new and is_subject and unrivalled(own, names) == own else names
    elif part.has("rest"):
        claim.excluded = tuple(
            memory.rows or [name for name in memory.named[-6:] if name.rivals(memory.named[-1])]
        )
        names = unrivalled(names, claim.excluded)
        claim.is_clear &= bool(memory.rows)
    elif meant := _meant_by_kind(part, memory.named):
        names = overridden(setting.held, meant)
    elif part.has("together"):
        names = tuple(
            {name.key: name for name in memory.named[-3:] if name.rivals(memory.named[-1])}.values()
        )
    elif is_of_all and claim.role != "share" and part.link and not part.has("it"):
        names = setting.held
    claim.names, claim.excluded = overridden(names, own), claim.excluded or setting.excluded
    claim.held = tuple(name for name in claim.names if name in setting.held or (own and name not in own))
    if claim.is_earlier and own and last and not claim.against.kind and not claim.when:
        claim.is_start = False  # "against 1.0 for Swiftbox"


def _meant_by_kind(part: Part, named: list[Token]) -> Tokens:
    """ "The department" is the one that was last named."""
    kinds = [other for one, other in pairwise(part.tokens) if one.key in ("the", "this", "that", "该")]
    return next(((name,) for kind in kinds for name in named[:-9:-1] if names_its_kind(kind, name)), ())


def _inherit_period(claim: Claim, setting: Setting, later: list[Part], frame: When | None) -> bool:
    """Whether it has one of its own."""
    last = setting.last
    if last and claim.part.tokens[0].text == "→" and last.role == "level" and not last.part.has("period"):
        last.is_start = True
    is_a_base = claim.is_start or (claim.role == "ratio" and last and last.when != claim.when)  # 10月的三倍
    if is_a_base and claim.when and not claim.against.kind:
        claim.against, claim.when = Against("period", claim.when), None
    is_dated = bool(claim.when)
    following = [token for part in later for token in part.tokens]
    shared = [
        t
        for t in of_kind(following, "period")
        if ".." not in t.key and not of_kind(following, "from", "versus")
    ]
    claim.when = claim.when or (When(shared[0].key, shared[0].text) if shared else setting.when)
    if claim.when and not claim.when.anchor:
        anchor = next((when.name for when in (frame, setting.when) if when and is_fixed(when.name)), "")
        claim.when = replace(claim.when, anchor=anchor)
    return is_dated


def _inherit_words(claim: Claim, setting: Setting, later: list[Part]) -> None:
    part, last = claim.part, setting.last
    if last and last.is_start and [token.kind for token in part.tokens] == ["to", "number"]:
        part.tokens += of_kind(last.part.tokens, "loss")  # "the loss widened from 5 to 8"
    is_parallel = last and part.link in ("and", "aside") and part.has("name")
    if last and is_parallel and {token.key for token in claim.words} < {token.key for token in last.words}:
        claim.words = ()  # "East sold 5 units and West sold 6"
    if not claim.words and not part.has("loss") and (last or not part.has("average", "median")):
        behind = tuple(of_kind((token for other in later for token in other.after), "word"))
        claim.words = setting.words if setting.words or (last and last.part.clause == part.clause) else behind
        if last and claim.words == last.words:
            is_denied_alone = not last.quantity and last.part.run != part.run  # "it did not fall; it rose 2%"
            claim.like, claim.blockers = (
                last.like or last,
                claim.blockers + last.blockers * (not is_denied_alone),
            )
            claim.aggregate, claim.grain = claim.aggregate or last.aggregate, claim.grain or last.grain
            claim.is_budget |= (
                last.is_budget
                and claim.role == "level"
                and part.has("name")
                and not (claim.column or last.part.has("versus"))
            )
            if last.role == "share" and claim.role == "level" and claim.is_percent:
                claim.role = "share"
    elif of_kind(part.tokens[:2], "it") and not claim.names:
        claim.words += setting.subject
    claim.words = tuple(dict.fromkeys([*claim.words, *of_kind(setting.qualifiers, "word", "except")]))
    claim.blockers += tuple(of_kind(setting.qualifiers, "not", "might"))
    claim.context = (
        tuple(of_kind((token for other in later for token in other.tokens), "word")),
        *setting.context,
    )
