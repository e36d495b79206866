"""A sentence cut into parts that each state one thing."""

from dataclasses import dataclass, field
from itertools import pairwise

from agent.evidence.tokens import Token, of_kind

MOVES = ("rise", "fall", "change")
SIDES = ("more", "less", "beat", "miss")
RANKS = ("most", "least", "best", "worst")
AUXILIARIES = ("is", "are", "was", "were", "do", "does", "did", "has", "have", "had")
_ENDS = ("comma", "stop", "colon")
_LINKS = ("but", "aside", "with", "or")
_JOINTS = frozenset([*_ENDS, *_LINKS, "and", "versus"])
_QUALIFYING = ("at", "except", "per", "grain", "not", "might")


@dataclass(eq=False)
class Part:
    """The words around one figure, or a clause with none."""

    tokens: list[Token]
    number: Token | None = None
    link: str = ""  # the kind of the word that joins it to the part before
    clause: int = 0  # the parts of one clause share its subject and its period
    run: int = 0  # the clauses of one run speak of the same thing: "rose by 5%, to 105, from 100"
    opener: str = ""  # the word that joins it
    limits: list[Token] = field(default_factory=list)  # "over 48 hours", in "16 tickets took over 48 hours"
    is_limit: bool = False
    is_front: bool = False  # "In December," which holds for the whole sentence

    def has(self, *kinds: str) -> bool:
        return bool(of_kind(self.tokens, *kinds))

    @property
    def before(self) -> list[Token]:
        """What stands before its number, nearest first, without words of grammar."""
        tokens = self.tokens[: self.tokens.index(self.number)] if self.number else self.tokens
        return [token for token in reversed(tokens) if token.kind not in ("empty", "plain")]

    @property
    def after(self) -> list[Token]:
        tokens = self.tokens[self.tokens.index(self.number) + 1 :] if self.number else []
        return [token for token in tokens if token.kind not in ("empty", "plain")]


def is_a_verb(token: Token) -> bool:
    """ "Fell" leads to its figure, where "a 5% fall" follows it."""
    return token.kind in MOVES and token.key.endswith(("ed", "fell", "rose", "grew"))


def parts_of(tokens: list[Token]) -> list[Part]:
    parts: list[Part] = []
    run = 0
    clauses = _clauses(tokens)
    for n, (link, own) in enumerate(clauses):
        count, at = len(parts), tokens.index(own[0])
        opener = tokens[at - 1].key if at and link in (*_LINKS, "and") else ""
        run += link in ("and", "stop", "aside") or (link == "but" and opener not in ("which", "when"))
        if (
            link == "colon"
            and parts
            and not parts[-1].number
            and len(parts[-1].tokens) <= 6
            and _figures(own[:3])
            and not of_kind(own[:2], "it", "we")
            and not (_is_a_statement(parts[-1].tokens) and _has_a_subject(own))
        ):
            label, count = parts.pop(), count - 1  # "Change: -621"
            own, link = label.tokens + own, label.link
        is_stating = bool(_figures(own) or of_kind(own, *MOVES, *SIDES, *RANKS))
        following = clauses[n + 1][0] if n + 1 < len(clauses) else ""
        is_label = bool(parts) and following == "colon"
        is_fragment = not is_stating and not is_label and _is_fragment(own)
        is_tail = own[0].kind in ("at", "except", "per", "grain") or not of_kind(own, "word", "name", "rest")
        if is_fragment and parts and parts[-1].number and (link == "open" or (link == "comma" and is_tail)):
            parts[-1].tokens += own
        elif len(_figures(own)) > 1:
            parts += _divided(own, link, n, parts)
        else:
            number = next(iter(_figures(own) or of_kind(own, "number")), None)
            is_front = (
                (is_fragment or _is_comparand(own))
                and link != "aside"
                and all(p.is_front for p in parts)
                and following != "but"
                and not (following == "open" and _is_a_statement(own))
            )
            parts.append(Part(own, number, link, n, is_front=is_front))
        for part in parts[count:]:
            part.run, part.opener = run, opener
    return parts


def _figures(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.quantity and not token.quantity.is_soft]


def _is_fragment(tokens: list[Token]) -> bool:
    """A phrase with no verb of its own, such as "on weekends" or "East:"."""
    telling = of_kind(tokens, "word", "name", "period")
    return tokens[0].kind in _QUALIFYING or (
        len(telling) <= 2 and len(of_kind(tokens, "empty", "plain")) <= 1
    )


def _is_a_statement(tokens: list[Token]) -> bool:
    """With a subject and a verb, unlike a label. "These were lost:" is about what follows it."""
    is_finite = any(token.key in AUXILIARIES for token in tokens[1:])
    return tokens[0].key == "that" or (is_finite and tokens[0].kind != "it")


def _has_a_subject(tokens: list[Token]) -> bool:
    return tokens[0].kind in ("word", "name", "period") and (
        is_a_verb(tokens[1]) or tokens[1].key in AUXILIARIES
    )


def _is_comparand(tokens: list[Token]) -> bool:
    return not _figures(tokens) and "versus" in (tokens[0].kind, tokens[-1].kind)


def _clauses(tokens: list[Token]) -> list[tuple[str, list[Token]]]:
    clauses: list[tuple[str, list[Token]]] = [("", [])]
    asides: list[tuple[str, list[Token]]] = []  # brackets, which follow the clause that they interrupt
    n = 0
    while n < len(tokens):
        token, (link, own) = tokens[n], clauses[-1]
        if token.kind == "open":
            close = next((k for k in range(n, len(tokens)) if tokens[k].kind == "close"), len(tokens))
            inside = [each for each in tokens[n + 1 : close] if each.kind != "open"]
            if _figures(inside) and (
                _figures(own)
                or _names_a_statistic(inside)
                or (len(_figures(inside)) > 1 and of_kind(inside, "comma"))
                or (of_kind(inside, *MOVES, *SIDES) and of_kind(own, *MOVES, *SIDES))
            ):
                asides += [(link or "open", each) for link, each in _clauses(inside)]
            else:
                own += inside
            n = close
        elif (token.kind in _JOINTS and _breaks(tokens, n, own)) or (asides and token.kind == "and"):
            if own:
                clauses += [*asides, (token.kind, [])]
            elif token.kind not in _ENDS and link != "aside":
                clauses[-1] = (token.kind, own)
            asides = []
            clauses[-1][1].extend([token] * (token.kind == "versus"))
        elif token.kind != "close":
            own.append(token)
        n += 1
    return [(link, own) for link, own in (*clauses, *asides) if own]


def _names_a_statistic(tokens: list[Token]) -> bool:
    """ "(p = 0.07)" stands by itself, whatever its clause denies."""
    return any(
        len(a.text) == 1 and a.kind == "word" and not a.is_chinese and b.quantity for a, b in pairwise(tokens)
    )


def _breaks(tokens: list[Token], n: int, own: list[Token]) -> bool:
    token = tokens[n]
    rest = tokens[n + 1 :]
    rest = rest[
        : next((k for k, each in enumerate(rest) if each.kind in (*_ENDS, "but", "aside")), len(rest))
    ]
    has_stated = bool(_figures(own) or of_kind(own, *MOVES, *SIDES, *RANKS))
    if token.kind in ("comma", "and"):
        has_stated |= bool(of_kind(own, "period") and of_kind(rest, "period") and of_kind(rest[:2], "word"))
        return not _is_in_list(tokens, n) and (token.kind == "comma" or has_stated or not own)
    if token.kind == "versus":
        return bool(_figures(own) and _figures(rest)) and token.key != "than"
    if token.kind in ("with", "or"):
        return not own or bool(_figures(rest) and has_stated)
    if token.key == "as":  # "twice as many as", "as a share of"
        return not own or (
            not any(t.key == "as" or (t.quantity and t.quantity.unit == "times") for t in (*own, *rest))
            and not of_kind(rest[:2], "share", "percent", "at", "of")
        )
    if token.key in ("after", "before", "when", "where", "until", "that", "who") and own:
        # With no comma it may narrow the figure, and its words must be placed.
        return (
            not _figures(own) and (token.key == "that" or bool(_figures(rest))) and not of_kind(own, "number")
        )
    return True


def _is_in_list(tokens: list[Token], n: int) -> bool:
    """ "East, West and North", "942 and 861". A comma alone makes no list."""
    following = [t for t in tokens[n + 1 : n + 3] if t.kind != "and" and t.key != "the"]
    kind = tokens[n - 1].kind if n else ""
    if kind == "comma" and tokens[n].kind == "and":
        return _is_in_list(tokens, n - 1)
    if not following or kind != following[0].kind or kind not in ("name", "period", "number"):
        return False
    if kind == "name" and not tokens[n - 1].rivals(following[0]):
        return False
    if kind == "name" and _figures(tokens[max(0, n - 4) : n]) and _figures(tokens[n : n + 5]):
        return False  # "942 for East and West 2,380"
    at = tokens.index(following[0]) + 1
    is_last = "and" in (tokens[n].kind, tokens[n + 1].kind) or (
        kind == "period" and bool(of_kind(tokens[:n], "total", "average"))
    )
    return is_last or (at < len(tokens) and tokens[at].kind in ("comma", "and") and _is_in_list(tokens, at))


def _divided(tokens: list[Token], link: str, clause: int, earlier: list[Part]) -> list[Part]:
    figures = _figures(tokens)
    gaps = [tokens[tokens.index(one) + 1 : tokens.index(other)] for one, other in pairwise(figures)]
    if all(gap and len(of_kind(gap, "and", "comma", "versus")) == len(gap) for gap in gaps):
        return _respectively(tokens, figures, link, clause, earlier)
    limits = [f for f in figures if f.quantity and f.quantity.hedge in ("over", "under")]
    if limits and len(figures) - len(limits) == 1 and not of_kind(tokens, *MOVES, "from", "versus"):
        (main,) = (figure for figure in figures if figure not in limits)
        rest = [token for token in tokens if token not in figures]
        return [
            Part([t for t in tokens if t not in limits], main, link, clause, limits=limits),
            *(Part(sorted([*rest, f], key=lambda t: t.start), f, "", clause, is_limit=True) for f in limits),
        ]
    cuts = [tokens.index(figure) + 1 + _cut(gap) for figure, gap in zip(figures, gaps, strict=False)]
    spans = pairwise([0, *cuts, len(tokens)])
    parts = [
        Part(tokens[start:end], figure, "" if start else link, clause)
        for figure, (start, end) in zip(figures, spans, strict=True)
    ]
    for (one, other), gap in zip(pairwise(parts), gaps, strict=True):
        if gap and gap[0].kind == "of" and len(gap) == len(of_kind(gap, "of", "empty")) and other.number:
            rest = other.tokens[
                other.tokens.index(other.number) + 1 :
            ]  # in "412 of 530 staff replied", 412 did
            one.tokens += rest
            other.tokens = [
                token for token in other.tokens if token not in rest[1:] or token.kind in ("at", "period")
            ]
    return parts


def _cut(gap: list[Token]) -> int:
    """How many of the words between two figures belong to the first."""
    if any(token.is_chinese for token in gap):
        return (
            next((n for n, token in enumerate(gap) if token.kind != "word"), 0)
            if gap[0].kind == "word" and len(gap) > 1
            else 0
        )
    if (
        gap
        and gap[-1].kind == "of"
        and len(gap) > 1
        and not of_kind(gap[:-1], "at", "of", "versus", "to", "from", *SIDES)
    ):
        return 0  # "three times its budget of 24,300"
    for kinds in (("to", "from"), (*MOVES, *SIDES, "versus"), ("by",), ("at", "of", "empty", "plain")):
        found = [n for n, token in enumerate(gap) if token.kind in kinds]
        found = [
            n
            for n in found
            if kinds[0] != "at" or n + 1 == len(gap) or gap[n + 1].kind not in ("period", "name")
        ]
        if found and not (kinds[0] == "rise" and found[0] == 0 and not is_a_verb(gap[0])):
            return found[-1] if kinds[0] == "to" else found[0]
    return len(gap) - len(of_kind(gap[-1:], "total", "average", "share"))


def _respectively(
    tokens: list[Token], figures: list[Token], link: str, clause: int, earlier: list[Part]
) -> list[Part]:
    """Each figure of a list takes its own item of a list as long, from this clause or an earlier one."""
    first, last = tokens.index(figures[0]), tokens.index(figures[-1])
    homes = [tokens[:first], tokens[last + 1 :], *(part.tokens for part in reversed(earlier))]
    items: list[list[Token]] = next(
        filter(None, (_items(home, len(figures)) for home in homes)), [[] for _ in figures]
    )
    listed = {token for item in items for token in item}
    parts: list[Part] = []
    for figure, item in zip(figures, items, strict=True):
        own = [t for t in (*tokens[:first], figure, *tokens[last + 1 :]) if t not in listed or t in item]
        own = [token for token in item if token not in own] + own
        # With no list to go by, nothing says which figure is which.
        own += [] if item else [Token("unpaired", figure.end, figure.end, "")]
        parts.append(Part(own, figure, "" if parts else link, clause))
    return parts


def _items(tokens: list[Token], count: int) -> list[list[Token]]:
    for kind in ("name", "period"):
        found = of_kind(tokens, kind)
        for token in found:
            alike = [other for other in found if kind == "period" or other.rivals(token)]
            if len(alike) == count:
                return [[each] for each in alike]
    items: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in ("and", "comma", "versus"):
            items.append([])
        elif token.kind in ("word", "name", "budget", "average", "median") or token.key.startswith("actual"):
            items[-1].append(token)
    if len(items) != count or not all(items):
        return []
    size = len(items[0])
    return [*items[:-1], items[-1][:size]]  # what follows the last item is said of them all
