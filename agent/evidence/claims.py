"""What a text claims: each figure, with what it is a figure of. No source's values are looked at here."""

from dataclasses import dataclass, field
from typing import Literal

from agent.evidence.clauses import MOVES, RANKS, Part
from agent.evidence.quantities import Quantity
from agent.evidence.tokens import Token, names_its_kind, of_kind
from agent.evidence.vocabulary import GRAIN_NOUNS
from agent.lang.units import unit_named

Role = Literal["level", "change", "share", "ratio", "rank", "direction"]
SIGNS = {"rise": 1, "more": 1, "beat": 1, "fall": -1, "less": -1, "miss": -1}
YEAR = "the year"  # the one that holds the text's own period


@dataclass(frozen=True)
class When:
    name: str  # as in `agent.lang.periods`
    text: str = ""
    anchor: str = ""  # the period that gives "October" its year
    is_firm: bool = True  # its own sentence, row or list says so


@dataclass(frozen=True)
class Against:
    """What a figure is compared with, or is a share of. With no kind, the text does not say."""

    kind: Literal["", "budget", "period", "previous", "year_earlier", "names"] = ""
    when: When | None = None
    names: tuple[Token, ...] = ()


@dataclass
class Claim:
    start: int
    end: int
    role: Role
    part: Part
    quantity: Quantity | None = None
    sign: int = 0
    words: tuple[Token, ...] = ()  # what is measured. A source must account for each
    context: tuple[tuple[Token, ...], ...] = ()  # words around it, nearest first, which may say the measure
    names: tuple[Token, ...] = ()
    held: tuple[Token, ...] = ()  # those of the names that only set the scene, as a heading does
    each: tuple[Token, ...] = ()  # those that it holds for one by one
    excluded: tuple[Token, ...] = ()
    when: When | None = None
    against: Against = Against()
    aggregate: str = ""  # average or median
    grain: Token | None = None  # "a month"
    blockers: tuple[Token, ...] = ()  # a negation or a forecast, which no table bears out
    is_budget: bool = False
    is_start: bool = False  # the figure that a change is from
    is_end: bool = False  # and the one that it is to
    is_proposal: bool = False
    is_clear: bool = True  # its wording leaves no doubt about its role
    place: int = 1  # of a rank
    column: int = 0  # of its table
    rivals: list["Claim"] = field(default_factory=list)  # other things that it could mean
    like: "Claim | None" = None  # the figure that it takes its measure from
    top: int = 0  # "the top 3"
    is_of_change: bool = False  # a share of a change: "half of the fall"
    sentence: str = ""
    wording: str = ""  # its clause, with X for the figure

    @property
    def is_earlier(self) -> bool:
        """A level that is dated only as the one before: "up from 900"."""
        return self.role == "level" and self.is_start

    @property
    def is_percent(self) -> bool:
        return bool(self.quantity and self.quantity.is_percent)

    @property
    def is_soft(self) -> bool:
        return bool(self.quantity and self.quantity.is_soft)

    @property
    def is_a_figure(self) -> bool:
        """Not a claim in words, nor a number that is as often no figure."""
        return bool(self.quantity and not self.quantity.is_soft)

    @property
    def own_names(self) -> tuple[Token, ...]:
        """Those that its own part says, and did not inherit."""
        return tuple(name for name in self.names if name in self.part.tokens)

    @property
    def own_when(self) -> When | None:
        return self.when if self.part.has("period") else None

    @property
    def unit_words(self) -> list[Token]:
        """A unit of measure, which must be placed like any word where the source states none."""
        unit = self.quantity.unit if self.quantity and not self.quantity.is_money else ""
        return [Token("word", -9, -9, unit, unit)] * bool(unit_named(unit))

    @property
    def hints(self) -> list[Token]:
        """Cues, which need no placing but may be a column's name."""
        return of_kind(
            self.part.tokens, *MOVES, *RANKS, "share", "total", "loss", "plain", "attained", "empty"
        )

    @property
    def everyday_words(self) -> list[Token]:
        """Those that need no placing. One may yet be all of a column's name: "Lines", "Period"."""
        return of_kind(self.part.tokens, "plain", "empty")

    def names_the_kind(self, word: Token) -> bool:
        """As "region" does in "the North region"."""
        return any(names_its_kind(word, name) for name in (*self.names, *self.excluded))


def grain_named(token: Token) -> str:
    """The unit of time in "the best month"."""
    return next(
        (grain for grain, zh in GRAIN_NOUNS.items() if token.key.removesuffix("s") in (grain, zh, zh[0])), ""
    )
