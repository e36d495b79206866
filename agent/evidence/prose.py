"""Claims against running text. The words choose the source's figure, and only then are the two compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from agent.evidence.claims import Claim
from agent.evidence.findings import Finding, phrases
from agent.evidence.ledger import Evidence, is_by_sql
from agent.evidence.lines import BY_KIND, Fact, Line, lines_of
from agent.evidence.quantities import CLOCK, Quantity
from agent.evidence.results import Doubt
from agent.evidence.tokens import Token, Words, of_kind, stems_in
from agent.lang.en import MONTHS
from agent.lang.messages import tr
from agent.language import Language

MOST_LINES = 8  # read closely for one claim
CLEARLY = 0.65  # the part of a sentence's words that the passage which it restates must hold


class Prose:
    def __init__(self, evidence: Sequence[Evidence], language: Language) -> None:
        self.items = [
            item
            for item in evidence
            if "formula" not in item
            and not is_by_sql(item)
            and not (item.get("rows") and item["tool"] in ("search", "read", "pivot", "explain"))
        ]
        self.language = language
        self._read: dict[int, list[Line]] = {}

    def lines(self, cites: Sequence[str] = ()) -> Iterator[Line]:
        for item in self.items:
            if not cites or item["id"] in cites:
                if id(item) not in self._read:
                    self._read[id(item)] = lines_of(item)
                yield from self._read[id(item)]

    @cached_property
    def _index(self) -> dict[str, list[Line]]:
        index = defaultdict(list)
        for line in self.lines():
            for stem in line.stems:
                index[stem].append(line)
        return index

    def _nearest(self, stems: set[str], cites: Sequence[str]) -> list[Line]:
        lines = (
            self.lines(cites)
            if cites or sum(len(item["text"]) for item in self.items) < 1500
            else dict.fromkeys(line for stem in sorted(stems) for line in self._index.get(stem, ()))
        )
        return sorted(lines, key=lambda line: -len(stems & line.stems))

    def finding(self, claim: Claim, said: str, cites: Sequence[str]) -> Finding | None:
        """`said` is the figure as it is written. A claim with no quantity is one of a date."""
        if cites and not any(item["id"] in cites for item in self.items):
            return None
        words = [t for t in (*claim.words, *claim.names, *claim.against.names) if t.kind != "per"]
        words += [
            t for t in of_kind(claim.part.tokens, "grain", "average", "median", "budget") if t not in words
        ]
        words += [token for token in of_kind(claim.part.tokens, "most", "least") if claim.quantity]
        words += [claim.grain] if claim.grain and claim.grain not in words else []
        around = [token for layer in claim.context for token in layer] if len(words) < 2 else []
        # No other sentence can fit better than the one that it repeats.
        lines = [line for line in self.lines(cites) if line.holds(claim.sentence)] if cites else []
        if not lines:
            stems = stems_in(" ".join([said, *(token.text for token in (*words, *around))]))
            lines = self._nearest(stems, cites)[: 2 * MOST_LINES]
        lines = [
            line for line in lines if line.may_state(claim) and not (claim.column and "wording" in line.item)
        ]
        facts = [fact for line in lines for fact in line.facts if _is_alike(claim, fact)]
        around = around * (len(facts) > 1 or not all(_is_equal(claim, fact) for fact in facts))
        scored = [(_score(fact, words, claim) + _score(fact, around, claim) / 4, fact) for fact in facts]
        if not scored:
            return None
        best = max(scored, key=lambda each: each[0])
        equal = max(
            (each for each in scored if _is_equal(claim, each[1])), key=lambda each: each[0], default=None
        )
        if (
            equal
            and claim.quantity
            and not claim.quantity.unit
            and re.match(rf"\W*{re.escape(said)} [A-Z]", equal[1].line.text)
        ):
            return self._finding(claim, equal[1], [], agrees=True)  # the number of that clause
        if equal:
            twins = [
                f
                for score, f in scored
                if score == equal[0] and f.line.item is equal[1].line.item and _is_equal(claim, f)
            ]
            scored = [each for each in scored if _is_beaten(equal[1], each[1], words, claim)]
            if not scored:
                found = self._finding(claim, equal[1], words, agrees=True)
                # An old and a new wording may both have it, and the claim may be of either.
                either = " / ".join(dict.fromkeys(fact.masked for fact in twins[:2]))
                return replace(found, doubt=found.doubt and replace(found.doubt, source=either))
            best = max(scored, key=lambda each: each[0])
        tied = [fact for score, fact in scored if score == best[0]]
        is_a_word = claim.quantity and claim.quantity.is_soft and not claim.quantity.unit
        is_a_sum = is_a_word or (
            claim.part.has("total", "together", "share")
            and not best[1].part.has("total", "together", "share")
        )
        is_sure = (
            len({fact.token.text for fact in tied}) == 1 and bool(words or not claim.column) and best[0] > 0
        )
        finding = self._finding(claim, best[1], words, agrees=False)
        is_weak = (
            finding.fit * 2 < len(words)
            or (finding.fit < 2 and len(words) > 1)
            or (bool(words) and not any(best[1].own.means(word) for token in words for word in _spelt(token)))
            or (not words and best[0] < 0.5)
            or (len(words) == 1 and bool(finding.unplaced))
        )
        if (
            not is_sure
            or is_weak
            or is_a_sum
            or (claim.column and "rows" in best[1].line.item)
            or _is_near(claim, best[1])
            or (claim.role == "change") != bool(best[1].sign)
        ):
            return self._finding(claim, equal[1], words, agrees=True, is_beaten=True) if equal else None
        return finding

    def _finding(
        self, claim: Claim, fact: Fact, words: list[Token], *, agrees: bool, is_beaten: bool = False
    ) -> Finding:
        line, language = fact.line, self.language
        left = [token for token in words if not all(map(line.words.means, _spelt(token)))]
        if grains := {token.key for token in of_kind(fact.part.tokens, "grain")}:
            left += [token for token in of_kind(words, "grain") if token.key not in grains]
        # A proper name may have been given earlier in the passage.
        left = [
            t
            for t in left
            if not (t.text[:1].isupper() and t.start > 1 and t.text in line.item["text"] and t.kind != "name")
        ]
        if negations := of_kind(claim.blockers, "not"):
            barred = [] if of_kind(line.tokens, "not") else negations
        else:
            barred = [
                t for t in of_kind(fact.part.tokens, "not") if t.start < fact.token.start and t.key != "non"
            ]
        if claim.part.has("loss") != fact.part.has("loss"):
            left += of_kind([*claim.part.tokens, *fact.part.tokens], "loss")
        if {token.kind for part in (claim.part, fact.part) for token in part.before[:1]} == {"to", "by"}:
            barred += claim.part.before[:1]
        barred += [t for t in left if t.kind == "grain" and of_kind(fact.part.tokens, "grain")]
        if (
            claim.quantity
            and fact.token.quantity
            and {claim.quantity.hedge, fact.token.quantity.hedge} == {"over", "under"}
        ):
            barred.append(Token("word", -9, -9, claim.quantity.hedge))
        if claim.when and claim.when.is_firm and claim.quantity and not _is_dated(claim, fact):
            left.append(Token("period", -9, -9, claim.when.text))
        finding = Finding(
            "found" if agrees else "misplaced",
            line.quoted() if agrees else tr(language, "the source says {quoted}", quoted=line.quoted()),
            line.item,
            phrases([*barred, *left]),
            fit=len(words) - len(left),
            span=(line.start, line.end),
            right="" if agrees else fact.token.text,
            amount=fact.token.quantity.value if fact.token.quantity else None,
        )
        if is_beaten:
            finding.unplaced = finding.unplaced or phrases(words)
        if finding.unplaced and not barred:
            finding.doubt = Doubt(claim.wording, fact.masked, is_prose=True)
        return finding

    def restated(self, text: str, cites: Sequence[str] = (), clearly: float = CLEARLY) -> Evidence | None:
        """The passage that holds most of a sentence's words in one sentence of its own and those above it."""
        stems = stems_in(text)
        lines = self._nearest(stems, cites)[:MOST_LINES] if len(stems) >= 3 else []
        scored = [
            (
                len(stems & line.stems)
                + 0.7 * len((stems - line.stems) & stems_in(f"{line.above} {line.item['text']}")),
                line,
            )
            for line in lines
            if len(stems & line.stems) >= 2
        ]
        score, line = max(scored, key=lambda each: each[0], default=(0, None))
        return line.item if line and score > clearly * len(stems) else None


def _spelt(token: Token) -> tuple[str, ...]:
    return (token.kind,) if token.kind in BY_KIND else token.words


def _is_alike(claim: Claim, fact: Fact) -> bool:
    mine, theirs = claim.quantity, fact.token.quantity
    if not mine or not theirs:
        return not mine and not theirs
    if not mine.unit or not theirs.unit:
        if any(q.is_percent or q.unit == CLOCK for q in (mine, theirs)):
            return False
        # Two counts are rivals only if they count the same thing.
        nouns = [
            {word for t in of_kind(p.after[:2], "word") for word in t.words} for p in (claim.part, fact.part)
        ]
        is_same = any(map(Words(*nouns[1]).means, nouns[0])) or bool(
            mine.counter and mine.counter == theirs.counter
        )
        is_bare = not nouns[1] and not theirs.is_soft and bool(claim.words)
        return mine.agreement(theirs.value) == "equal" or (mine.unit == theirs.unit and (is_same or is_bare))
    return mine.factor_from(theirs.unit) is not None


def _size(mine: Quantity, theirs: Quantity) -> float:
    return theirs.value * (mine.factor_from(theirs.unit) or 1)


def _is_equal(claim: Claim, fact: Fact) -> bool:
    mine, theirs = claim.quantity, fact.token.quantity
    if not mine or not theirs:
        return bool(claim.when and _holds(fact.token.key, claim.when.name))
    if claim.role == "change" and fact.sign and claim.sign not in (0, fact.sign):
        return False
    exact = replace(mine, hedge="") if theirs.hedge else mine
    size = _size(mine, theirs)
    return "equal" in (
        exact.agreement(abs(size) if not mine.is_signed else size),
        mine.agreement(size) if not theirs.hedge else "",
    )


def _is_near(claim: Claim, fact: Fact) -> bool:
    mine, theirs = claim.quantity, fact.token.quantity
    if not mine or not theirs:
        return False
    exact = replace(mine, hedge="") if theirs.hedge else mine
    is_rounder = theirs.step > mine.step and replace(theirs, hedge="").agreement(mine.value) == "equal"
    return (
        exact.agreement(_size(mine, theirs)) == "near"
        or theirs.is_loose
        or theirs.hedge == "about"
        or is_rounder
    )


def _holds(theirs: str, mine: str) -> bool:
    """ "In 1987" and "in May" are both true of 3 May 1987."""
    if match := re.fullmatch(r"\d{4}-(\d\d)(?:-(\d\d))?", theirs):
        month = MONTHS[int(match[1]) - 1]
        if mine in (month, f"{int(match[2] or 0)} {month}"):
            return True
    ends, own = (
        [re.sub("^(FY)?(after )?(before )?", "", end) for end in name.split("..") if end]
        for name in (theirs, mine)
    )
    return any(end.startswith(tuple(own)) for end in ends) or theirs.endswith(f" {mine}")


def _is_dated(claim: Claim, fact: Fact) -> bool:
    when = claim.against.when if claim.is_start and claim.against.when else claim.when
    if not when:
        return True
    theirs = fact.periods or [token.key for token in of_kind(fact.line.tokens, "period")]
    if not theirs:
        years = re.findall(r"\d{4}", when.name)
        return not claim.part.has("period") or (
            all(year in fact.line.above + fact.line.item["text"] for year in years)
            and (bool(years) or when.text in fact.line.item["text"])
        )
    return (
        (claim.is_start and not claim.against.when)
        or not claim.part.has("period")
        or any(_holds(name, when.name) for name in theirs)
    )


def _score(fact: Fact, words: Sequence[Token], claim: Claim) -> float:
    score = sum(
        1 if all(map(fact.own.means, own)) else 0.6 * all(map(fact.line.words.means, own))
        for token in words
        if (own := _spelt(token))
    )
    if score and claim.quantity and claim.part.has("period") and fact.periods:
        score += 1 if _is_dated(claim, fact) else -1
    return score + 0.1 * (score > 0 and (claim.role == "change") == bool(fact.sign))


def _is_beaten(equal: Fact, best: Fact, words: list[Token], claim: Claim) -> bool:
    """Whether the words that tell two figures apart are the other's."""
    if equal is best or equal.line.holds(claim.sentence) or _is_equal(claim, best):
        return False
    is_dated = claim.quantity and claim.part.has("period") and equal.periods and best.periods
    if is_dated and _is_dated(claim, equal) != _is_dated(claim, best):
        return _is_dated(claim, best)
    theirs, its = (
        {t for t in words if _spelt(t) and all(map(f.own.means, _spelt(t)))} for f in (best, equal)
    )
    if equal.line is not best.line:
        has_all = all(all(map(best.line.words.means, _spelt(token))) for token in its)
        return has_all and _score(best, words, claim) >= _score(equal, words, claim) + 0.9
    if claim.is_end and best.token.start < equal.token.start:
        return False
    if best.token.start > equal.token.start:  # a later figure's subject cannot be an earlier one's
        return any(all(map(best.leading.means, _spelt(token))) for token in theirs - its)
    # "25 days of leave, or 28 after five years": the later figure has no subject of its own.
    is_elliptical = not equal.part.has("word") or not equal.own.keys - best.own.keys
    return bool(theirs - its) and not (its - theirs) and not is_elliptical
