"""Route a message by keywords, at no model cost. Whatever is in doubt is left to the model."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from pydantic import BaseModel, ConfigDict, Field, field_validator

from agent.lang.messages import msg

LONGEST = 500  # characters; a longer message is prose that mentions things, not a clear request

SIGNPOST = r"\b(?:also|by the way|btw|as well as)\b|顺便|顺带|另外|(?:(?<=[，,。；;？?\s])还有)|以及|再帮我|再查|再看"
CLAUSE_START = re.compile(rf"(?<=[，。；？！,;?!\n])|(?<=\. )|(?={SIGNPOST})", re.IGNORECASE)
CONJUNCTION = re.compile(r"(?=\b(?:and|plus|then)\b|&|、|和|跟|及|还有|并且|然后)", re.IGNORECASE)
OPENER = re.compile(rf"^(?:{SIGNPOST}|还有|\b(?:and|plus|then|but|so)\b|[\W_])+", re.IGNORECASE)
REQUEST = re.compile(
    r"^(?:what|when|where|which|who|why|how|is|are|do|does|can|could|will|would|should|please|tell|show"
    r"|find|give|get|book|check|look|search|write|help|recommend|i need|i want|i'd like)\b"
    r"|\?|[吗呢]|什么|怎么|多少|哪|几|帮我|请|查|看看|推荐|我想|我要"
)
STATEMENT = re.compile(r"^(?:i|my|we|our)\b|^我")
REFUSAL = re.compile(
    r"^(?:(?:i )?(?:don't|do not)|no need|never mind|forget|not)\b|^我?(?:不要|不用|不是|别)"
)


class Keywords(BaseModel):
    """The `keywords:` entry of a member. An entry between slashes is a regular expression."""

    model_config = ConfigDict(extra="forbid")

    words: list[str] = Field(
        default=[], description="Send a clause here, unless a higher priority claims it."
    )
    firm: list[str] = Field(default=[], description="Like words, but no priority overrules them.")
    alone: list[str] = Field(default=[], description="Count only as a whole message, such as a greeting.")
    unless: list[str] = Field(default=[], description="Leave a clause with one of these to the model.")
    priority: int = Field(default=0, description="Decides between members that one clause names.")

    @field_validator("words", "firm", "alone", "unless")
    @classmethod
    def _usable(cls, entries: list[str]) -> list[str]:
        for entry in entries:
            try:
                empty = not _plain(entry).strip(" -") or (
                    _is_expression(entry) and _pattern((entry,)).search("")
                )
            except re.error as error:
                raise ValueError(
                    msg("{entry} is not a regular expression: {fault}", entry=entry, fault=error.msg)
                ) from None
            if empty:
                raise ValueError(msg("{entry!r} would match every message", entry=entry))
        return entries


@dataclass
class Clause:
    text: str  # as typed, with its punctuation
    hits: dict[str, bool] = field(default_factory=dict)  # member -> whether the match is firm

    @property
    def core(self) -> str:
        return OPENER.sub("", _plain(self.text)).strip()


def route(text: str, rules: Mapping[str, Keywords]) -> dict[str, str]:
    """Each member that the text asks for, with the part meant for it. Empty means: ask the model."""
    if len(text) > LONGEST:
        return {}
    clauses = list(_clauses(text, rules))
    greeted = [_alone(clause, rules) for clause in clauses]
    if len(set(greeted)) == 1 and greeted[0]:
        return {greeted[0]: text.strip()}
    clauses = [clause for clause, member in zip(clauses, greeted, strict=True) if not member]
    owners = [_owner(clause, rules) for clause in clauses]
    members = list(dict.fromkeys(filter(None, owners)))
    if not members or any(_lost(clause) for clause, owner in zip(clauses, owners, strict=True) if not owner):
        return {}
    if any(_size(side) > 2 and not _hits(side, rules) for side in re.split(SIGNPOST, _plain(text))):
        return {}
    if len(members) == 1:
        return {members[0]: text.strip()}
    if not re.search(SIGNPOST, text, re.IGNORECASE) and any(_incidental(m, clauses, rules) for m in members):
        return {}
    parts = dict.fromkeys(members, "")
    current = members[0]
    for clause, owner in zip(clauses, owners, strict=True):
        current = owner or current
        parts[current] += clause.text
    return {member: OPENER.sub("", part).rstrip(" ,，;；、") for member, part in parts.items()}


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())


def _is_expression(entry: str) -> bool:
    return len(entry) > 2 and entry[0] == entry[-1] == "/"


@cache
def _pattern(entries: tuple[str, ...]) -> re.Pattern[str]:
    """Latin words match whole, with or without a plural; Chinese ones match anywhere."""

    def source(entry: str) -> str:
        if _is_expression(entry):
            return f"(?:{entry[1:-1]})"
        word = _plain(entry)
        start = "(?<![a-z])" if re.match("[a-z]", word) else ""
        end = "(?:e?s)?(?![a-z])" if re.search("[a-z]$", word) else ""
        return start + "[ -]?".join(map(re.escape, re.split("[ -]", word))) + end

    ordered = sorted(entries, key=len, reverse=True)
    return re.compile("|".join(map(source, ordered)) or "(?!)", re.IGNORECASE | re.ASCII)


def _hits(text: str, rules: Mapping[str, Keywords]) -> dict[str, bool]:
    """A keyword inside another member's longer one does not count."""
    plain = _plain(text)
    found = [
        (member, firm, match.start(), match.end())
        for member, rule in rules.items()
        for firm, entries in ((False, rule.words), (True, rule.firm))
        for match in _pattern(tuple(entries)).finditer(plain)
    ]
    return {
        member: firm
        for member, firm, start, end in found
        if firm
        or not any(m != member and s <= start and end <= e and e - s > end - start for m, _, s, e in found)
    }


def _clauses(text: str, rules: Mapping[str, Keywords]) -> Iterator[Clause]:
    """Split at punctuation; at a conjunction only where what follows stands by itself."""
    carried = ""
    for piece in CLAUSE_START.split(text):
        carried += piece
        if not Clause(carried).core:
            continue
        cuts = [0]
        edges = [match.start() for match in CONJUNCTION.finditer(carried)]
        for edge, following in pairwise([*edges, len(carried)]):
            after = carried[edge:following]
            if _hits(carried[cuts[-1] : edge], rules) and (_hits(after, rules) or _lost(Clause(after))):
                cuts.append(edge)
        for start, end in pairwise([*cuts, len(carried)]):
            yield Clause(carried[start:end], _hits(carried[start:end], rules))
        carried = ""


def _alone(clause: Clause, rules: Mapping[str, Keywords]) -> str | None:
    bare = re.sub(r"[\W_]+$", "", clause.core)
    return next(
        (member for member, rule in rules.items() if _pattern(tuple(rule.alone)).fullmatch(bare)), None
    )


def _owner(clause: Clause, rules: Mapping[str, Keywords]) -> str | None:
    if not clause.hits or REFUSAL.search(clause.core):
        return None
    top = max(rules[member].priority for member in clause.hits)
    first, *rivals = [member for member, firm in clause.hits.items() if firm or rules[member].priority == top]
    return None if rivals or _pattern(tuple(rules[first].unless)).search(clause.core) else first


def _lost(clause: Clause) -> bool:
    """Whether a clause that no member owns is a request of its own, not a detail of its neighbour."""
    return bool(clause.hits or (_size(clause.core) > 3 and REQUEST.search(clause.core)))


def _size(plain: str) -> int:
    """Roughly how many words."""
    return len(re.findall(r"[a-z']+|[一-鿿]{1,2}", plain))


def _incidental(member: str, clauses: list[Clause], rules: Mapping[str, Keywords]) -> bool:
    """Whether the member's words may only be the background to another member's request."""
    own = [clause for clause in clauses if _owner(clause, rules) == member]
    if any(clause.hits[member] for clause in own):
        return False
    top = max(rules[other].priority for clause in clauses for other in clause.hits)
    told = all(STATEMENT.search(clause.core) and not REQUEST.search(clause.core) for clause in own)
    return told or rules[member].priority < top
