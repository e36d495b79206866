"""A whole text read into claims. Each takes what it leaves unsaid from its sentence, row, list, heading and title."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from agent.evidence import vocabulary
from agent.evidence.claims import Against, Claim, When
from agent.evidence.clauses import MOVES, SIDES, parts_of
from agent.evidence.inheriting import Memory, Setting, after, inherit, kept, overridden, points_back
from agent.evidence.layout import Span, Unit, blanked, units_of
from agent.evidence.roles import claims_of
from agent.evidence.rows import claims_in_row, is_a_unit, pair
from agent.evidence.tokens import Namer, Token, of_kind, tokens_of
from agent.lang.periods import is_fixed

SHORT_HEADING = 3  # words besides its names. A longer one is a statement, and labels nothing


@dataclass
class Statement:
    """A sentence, list item or table row."""

    unit: Unit
    tokens: list[Token]
    claims: list[Claim] = field(default_factory=list)


class Reader:
    def __init__(self, text: str, namers: Sequence[Namer] = (), question: str = "") -> None:
        self.text, self.plain, self.namers = text, blanked(text), namers
        self.units = units_of(text, self.plain)
        self.asked = tokens_of(question, namers)
        self._tokens: dict[Span, list[Token]] = {}
        self.frame = self._frame()
        self._memory = Memory(self.frame)

    def tokens(self, span: Span, *, has_years: bool = True) -> list[Token]:
        if span not in self._tokens:
            self._tokens[span] = tokens_of(self.plain[slice(*span)], self.namers, has_years=has_years)
        return self._tokens[span]

    def _frame(self) -> When | None:
        """The period of the whole: its title's, the question's, or the first that it names. A day is only its date."""
        opening = [self.tokens((unit.start, unit.end)) for unit in self.units[:6] if not unit.cells]
        titled = opening[:1] if self.units and self.units[0].kind == "heading" else []
        for tokens in (*titled, self.asked, *(opening if len(self.units) > 2 else [])):
            periods = [t for t in of_kind(tokens, "period") if not re.fullmatch(r"\d{4}-\d\d-\d\d", t.key)]
            if len(periods) == 1 or (periods and tokens is not self.asked and is_fixed(periods[0].key)):
                return When(periods[0].key, periods[0].text, is_firm=False)
        return None

    def statements(self) -> Iterator[Statement]:
        for before, unit in zip([None, *self.units], self.units, strict=False):
            if not before or before.block != unit.block:
                self._memory.rows = []
                is_next = before and before.kind == "sentence" and not unit.leads and not before.leads
                self._memory.before = (
                    replace(self._memory.before, when=None)
                    if is_next
                    else Setting(context=self._memory.before.context)
                )
            setting = self._setting(unit)
            if unit.kind == "row":
                yield self._row(unit, setting)
                continue
            tokens = [] if unit.cells else self.tokens((unit.start, unit.end))
            is_sum = re.search(r"\d\W* [-−+×÷/*] \W*\d.*=", self.plain[unit.start : unit.end])
            claims = self._sentence(tokens, replace(setting, is_clear=False) if is_sum else setting)
            if unit.kind == "heading":
                claims = [claim for claim in claims if claim.is_a_figure]
            yield Statement(unit, tokens, [self._placed(claim, unit.start, unit.end) for claim in claims])

    def _placed(self, claim: Claim, offset: int, end: int) -> Claim:
        own = [token for token in claim.part.tokens if token.end > token.start]
        line = self.plain[offset:end]
        first, last = (
            (0, len(line))
            if len(line.encode()) < 170
            else (min(t.start for t in own), max(t.end for t in own))
        )
        said = (
            line[first : claim.start]
            + ("X" if claim.quantity else line[claim.start : claim.end])
            + line[claim.end : last]
        )
        claim.wording, claim.sentence = claim.wording or " ".join(said.split()), line
        claim.start, claim.end = claim.start + offset, claim.end + offset
        return claim

    def _setting(self, unit: Unit) -> Setting:
        asked = tuple(of_kind(self.asked, "word", "name"))
        setting = Setting(when=self.frame, context=(asked,))
        if len(self.units) == 1 and not of_kind(self.tokens((unit.start, unit.end)), "name"):  # a bare answer
            names = of_kind(self.asked, "name")
            names = [name for name in names if sum(name.rivals(other) for other in names) == 1]
            setting = replace(
                setting, names=tuple(names), when=self.frame and replace(self.frame, is_firm=True)
            )
        for span in (*reversed(unit.headings), *reversed(unit.leads)):
            tokens, is_lead = self.tokens(span), span in unit.leads
            names, words = of_kind(tokens, "name"), tuple(of_kind(tokens, "word"))
            is_label = len(words) <= SHORT_HEADING * (1 + is_lead) and not of_kind(tokens, *MOVES, "number")
            if (
                is_label
                and len(names) == 1
                and (span != (self.units[0].start, self.units[0].end) or not words)
            ):
                held = overridden(setting.names, tuple(names))
                setting = replace(setting, names=held, held=held)
            if periods := of_kind(tokens, "period"):
                when = When(
                    periods[0].key,
                    periods[0].text,
                    is_firm=is_lead or span != (self.units[0].start, self.units[0].end) or not words,
                )
                setting = replace(setting, when=when if len(periods) == 1 or not is_lead else setting.when)
            if is_lead and is_label:
                setting = replace(
                    setting,
                    words=tuple(word for word in words if not is_a_unit(word) and not word.key.isdigit()),
                )
            if is_lead and of_kind(tokens, *MOVES, *SIDES):
                setting = replace(setting, is_clear=False)
            if is_lead and of_kind(tokens, "budget"):
                setting = replace(setting, against=Against("budget"))
            is_advice = bool(re.search(vocabulary.ADVICE, self.plain[slice(*span)], re.I))
            setting = replace(setting, context=((*words, *names), *setting.context), is_advice=is_advice)
        return replace(setting, held_when=setting.when)

    def _sentence(self, tokens: list[Token], outer: Setting) -> list[Claim]:
        before, parts = self._memory.before, parts_of(tokens)
        near = 1 + bool(outer.words)
        setting = replace(
            outer, context=(*before.context[:1], *outer.context) if near == 1 else outer.context
        )
        opening = [token for part in parts if not part.is_front for token in part.tokens][:4]
        if points_back(opening, before) and not of_kind(opening[:2], "name"):
            setting = replace(
                setting, names=overridden(outer.names, before.names), when=before.when or outer.when
            )
            setting = replace(
                setting, words=before.words, last=before.last, against=before.against, subject=before.subject
            )
        elif before.when and (of_kind(tokens, "then") or not self.frame):
            setting = replace(setting, when=replace(before.when, is_firm=bool(of_kind(tokens, "then"))))
        if (
            len(parts) > 1
            and parts[0].number
            and tokens[0].kind in ("at", "with")
            and not parts[0].has("name")
        ):
            setting = after(setting, parts[1], [])  # "With 1,563 units, East led"
        claims: list[Claim] = []
        for part, coming in zip(parts, [*parts[1:], None], strict=False):
            # A bracket is read after its clause, but is about the figure that it stands beside.
            beside = [
                c
                for c in claims
                if c.quantity and part.link == "open" and 0 <= part.tokens[0].start - c.end <= 2
            ]
            is_a_pair = part.link == "open" and coming and coming.link == "versus"  # "up 3% (103 vs 100)"
            own = claims_of(part, None if is_a_pair else beside[-1] if beside else setting.last)
            following = after(setting, part, own)
            for claim in own:
                inherit(claim, setting, [p for p in parts if p.clause == part.clause], self._memory)
            claims += own
            self._memory.named += of_kind(part.tokens, "name")
            if not of_kind(part.tokens, "it") and part.link != "aside":
                lead = takewhile(lambda token: token.kind in ("word", "empty"), part.tokens)
                following = replace(following, subject=following.subject or tuple(of_kind(lead, "word")))
            is_detour = part.link in ("aside", "open", "versus") and (part is not parts[0] or len(parts) > 1)
            is_detour &= not (coming and coming.clause == part.clause)
            setting = replace(setting, context=following.context) if is_detour else kept(following, own)
        is_listed = False  # "fell by 900, led by East (600) and West (200)"
        for claim in claims if of_kind(tokens, *MOVES, *SIDES) else ():
            is_plain = claim.role == "level" and not claim.part.has(
                "word", "to", "from", "at", "budget", "period"
            )
            is_signed = bool(claim.quantity and claim.quantity.is_signed)
            is_listed = is_plain and (is_listed or is_signed or claim.part.link == "with")
            claim.is_clear &= not (is_listed or (is_plain and claim.part.has("most", "least", "plain")))
        pair(claims, setting.against)
        if tokens:
            self._memory.before = setting
        return claims

    def _row(self, unit: Unit, outer: Setting) -> Statement:
        headers = [(self.plain[slice(*span)], self.tokens(span)) for span in unit.header]
        of_years = [
            n
            for n, (said, _) in enumerate(headers)
            if re.fullmatch(r"(?i)\s*(year|period|年份|年度)\s*", said)
        ]
        cells = [
            (self.plain[slice(*span)], self.tokens(span, has_years=not n or n in of_years))
            for n, span in enumerate(unit.cells)
        ]
        caption = "".join(self.plain[slice(*span)] for span in unit.leads[:1])
        claims = claims_in_row(cells, headers, caption, outer, self._memory)
        tokens = [token for _, own in cells for token in own]
        return Statement(unit, tokens, [self._placed(claim, *unit.cells[claim.column]) for claim in claims])
