"""A line of text as names, periods, quantities, cues and words."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache
from itertools import pairwise, repeat

from agent.evidence import vocabulary
from agent.evidence.quantities import Quantity, quantities_in
from agent.lang import en
from agent.lang.numbers import whole_number
from agent.lang.period_words import PeriodMention, find_periods
from agent.lang.periods import add_months, around
from agent.lang.words import HAN, Word, bare, is_empty, is_han, likeness, stem, words_in

_PIECE = re.compile(
    rf"[{HAN}]+|\d+(?:\.\d+)+|[^\W_{HAN}]+(?:['’][a-z]+)?|[%&、,;:，；：—()（）→]|(?<= )[-–](?= )"
)
_MARKS = {"(": "open", "（": "open", ")": "close", "）": "close", "→": "to", ",": "comma", "，": "comma"}
_MARKS |= {":": "colon", "：": "colon"} | dict.fromkeys(";；—-–", "stop")
_MAY_HOLD_A_PERIOD = re.compile(
    r"(?:19|20)\d\d|\d/\d|[年月季周天]|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|[qh]\d|fy|[ymq]td"
    r"|year|quarter|month|week|half|days? a|tod|yest|tomo)|\d days"
)
_MONTHS_TO = re.compile(r"\b(\w+)[ -]months? (?:to|ended|ending) (?:the end of )?$", re.I)
_THE_MONTHS = re.compile(
    r"\b(?:the|these|those) (same |first )?(\w+) (?:months|quarters)\b(?! (?:to|end))", re.I
)
_bare = lru_cache(maxsize=50_000)(bare)


@dataclass(frozen=True)
class Name:
    """A stretch of text that is a label in a table. An axis is a column of labels."""

    start: int
    end: int
    values: dict[str, tuple[str, ...]] = field(
        hash=False
    )  # by axis. With none, it is a measure's name, kept whole


@dataclass(slots=True, eq=False)
class Token:
    kind: str  # name, period, number, word, empty, grain, a mark, or a cue of the vocabulary
    start: int
    end: int
    text: str
    key: str = ""  # a word as it is compared; a period's name; a unit of time
    quantity: Quantity | None = None
    values: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of a name

    @property
    def words(self) -> tuple[str, ...]:
        return (
            (self.key,)
            if self.kind in ("word", "grain") and " " not in self.key and "." not in self.key
            else content_words(self.text)
        )

    @property
    def is_chinese(self) -> bool:
        return self.kind != "name" and not self.text.isascii() and is_han(self.text)

    def rivals(self, other: "Token") -> bool:
        """Whether two names are labels of one column."""
        return not self.values.keys().isdisjoint(other.values)


Namer = Callable[[str], Iterable[Name]]


def of_kind(tokens: Iterable[Token], *kinds: str) -> list[Token]:
    return [token for token in tokens if token.kind in kinds]


def unrivalled(names: Iterable[Token], others: Sequence[Token]) -> tuple[Token, ...]:
    """The names that share no column with any of the others."""
    return tuple(name for name in names if not any(map(name.rivals, others)))


@lru_cache(maxsize=50_000)
def key_of(word: str) -> str:
    return stem(en.IRREGULAR.get(word, word))


@lru_cache(maxsize=50_000)
def content_words(text: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|\d)", " ", text)
    return tuple(
        word.text
        for word in plain_words(spaced)
        if not is_empty(word.text) or word.text in vocabulary.NARROWING
    )


def plain_words(text: str) -> list[Word]:
    if text.isascii():  # unlike `words_in`, this keeps "O'Brien" whole
        found = re.finditer(r"[a-z\d]+(?:'[a-z]+)?|%", text.lower())
        return [Word(match.start(), match.end(), _bare(match[0])) for match in found]
    return words_in(text)


def stems_in(text: str) -> set[str]:
    return set(map(key_of, content_words(text)))


class Words:
    """The words that a source has for something."""

    def __init__(self, *texts: str) -> None:
        self.all = frozenset(word for text in texts for word in content_words(text))
        self.keys = frozenset(map(key_of, self.all))
        self.chinese = " ".join(text for text in texts if not text.isascii())
        self._meant: dict[str, bool] = {}

    def has(self, word: str) -> bool:
        return key_of(word) in self.keys or (not word.isascii() and word in self.chinese)

    def means(self, word: str) -> bool:
        """The word itself, its short form or an everyday synonym. 净利润 says more than 利润, so it is neither."""
        if word not in self._meant:
            others = [own for own in self.all if own not in word] if is_han(word) else self.all
            self._meant[word] = self.has(word) or any(map(likeness, repeat(word), others))
        return self._meant[word]


def names_its_kind(word: Token, name: Token) -> bool:
    """As "department" does of Marketing."""
    return word.kind == "word" and _axis_words(tuple(name.values)).means(word.key)


@lru_cache(maxsize=2_000)
def _axis_words(axes: tuple[str, ...]) -> Words:
    return Words(*{axis.rpartition("\0")[2].replace("_", " ") for axis in axes})


@cache
def _phrases() -> tuple[dict[tuple[str, ...], tuple[str, str]], dict[str, int]]:
    """Each phrase's kind and key, and the longest phrase that each word opens."""
    tables = [(kind, "", lists) for kind, lists in vocabulary.CUES.items()]
    tables += [("grain", grain, lists) for grain, lists in vocabulary.GRAINS.items()]
    phrases: dict[tuple[str, ...], tuple[str, str]] = {}
    longest: dict[str, int] = {}
    for kind, key, (english, chinese) in tables:
        listed = [tuple(phrase.split()) for phrase in english.split(",")]
        for phrase in (*listed, *(tuple(phrase.strip()) for phrase in chinese.split(",") if phrase)):
            phrases.setdefault(phrase, (kind, key))
            longest[phrase[0]] = max(longest.get(phrase[0], 0), len(phrase))
    return phrases, longest


def is_cue(word: str) -> bool:
    return (word,) in _phrases()[0] or (tuple(word) in _phrases()[0] and not word.isascii())


def tokens_of(text: str, namers: Sequence[Namer] = (), *, has_years: bool = True) -> list[Token]:
    """Names come first, since a label may hold a number, a month or a cue."""
    periods = _periods(text) if _MAY_HOLD_A_PERIOD.search(text.lower()) else []
    periods = [p for p in periods if not p.text.isdigit() or (has_years and not _is_counted(text, p))]
    tokens = [
        name
        for name in _names(text, namers)
        if not any(p.start <= name.start and name.end <= p.end for p in periods)
    ]
    tokens += [p for p in periods if not any(p.start < t.end and t.start < p.end for t in tokens)]
    for quantity in quantities_in(_without(text, tokens)):
        start, end = quantity.reach
        tokens.append(
            Token("number", start, end, text[quantity.start : quantity.end], text[start:end], quantity)
        )
    tokens = sorted(tokens + _words(_without(text, tokens)), key=lambda token: token.start)
    for token, following in pairwise(tokens):
        if token.key in ("closed", "fiscal", "financial", "last") and following.kind in (
            "period",
            "year",
            "then",
        ):
            token.kind = "plain"
        elif token.key in vocabulary.NARROWING and (following.kind == "word" or following.key == "way"):
            token.kind = "word"
    for verb, link, number in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if (
            verb.kind == "word"
            and verb.key.endswith("ed")
            and link.kind in ("to", "from")
            and number.quantity
        ):
            verb.kind = (
                "change" if verb.start > tokens[0].start and not of_kind(tokens, "should") else verb.kind
            )  # "collapsed to 602"
    return tokens


def _is_counted(text: str, year: Token) -> bool:
    return bool(re.match(rf"{vocabulary.COUNTERS}| (?:people|staff|units|employees)\b", text[year.end :]))


def _without(text: str, tokens: Iterable[Token]) -> str:
    for token in tokens:
        text = text[: token.start] + "\0" * (token.end - token.start) + text[token.end :]
    return text


def _names(text: str, namers: Sequence[Namer]) -> list[Token]:
    """Where names overlap, the longest wins."""
    tokens: list[Token] = []
    for name in sorted((name for namer in namers for name in namer(text)), key=lambda n: n.start - n.end):
        other = next((t for t in tokens if name.start < t.end and t.start < name.end), None)
        if not other:
            tokens.append(
                Token("name", name.start, name.end, text[name.start : name.end], values=dict(name.values))
            )
        elif (other.start, other.end) == (name.start, name.end):
            other.values |= name.values
    for token in tokens:
        token.kind, token.key = "name" if token.values else "word", token.text.lower()
    return tokens


@lru_cache(maxsize=5_000)
def periods_in(text: str) -> tuple[PeriodMention, ...]:
    return (
        tuple(find_periods(re.sub("[接将]近", "  ", text))) if _MAY_HOLD_A_PERIOD.search(text.lower()) else ()
    )


def _periods(text: str) -> list[Token]:
    tokens = []
    for found in periods_in(text):
        start, name = found.start, found.name
        if re.fullmatch(r"(?i)(the )?(previous|prior) \w+|上一?年度?", text[start : found.end]) or (
            (re.search(r"(?i)same \w+ $", text[:start]) or text.startswith("同期", found.end))
            and not name[-1].isdigit()
        ):
            continue  # a comparison, which the vocabulary has
        if (lead := _MONTHS_TO.search(text, 0, start)) and (
            month := re.fullmatch(r"(\d{4})-(\d\d)(-\d\d)?", name)
        ):
            first = add_months(
                date(int(month[1]), int(month[2]), 1), 1 - min(whole_number(lead[1].lower()), 60)
            )
            start, name = lead.start(), f"{around(first, 'month').name}..{month[1]}-{month[2]}"
        tokens.append(Token("period", start, found.end, text[start : found.end], name))
    for match in _THE_MONTHS.finditer(text):  # "the nine months" are the text's own
        if not any(match.start() < t.end and t.start < match.end() for t in tokens):
            is_earlier = (match[1] or "").lower() == "same "
            year = next((t for t in tokens if text[match.end() : t.start] in (" of ", " ", " in ")), None)
            count = whole_number(match[2].lower()) * (3 if match[0].endswith("quarters") else 1)
            if year and not is_earlier and re.fullmatch(r"(FY)?\d{4}(/\d\d)?", year.key) and 1 < count < 12:
                ends = (
                    ("Q1", f"Q{count // 3}") if "FY" in year.key and not count % 3 else ("01", f"{count:02}")
                )
                if "FY" not in year.key or not count % 3:
                    year.start, year.key = match.start(), "..".join(f"{year.key}-{end}" for end in ends)
                    year.text = text[year.start : year.end]
                    continue
            tokens = [t for t in tokens if not (is_earlier and t is year)]
            end = year.end if is_earlier and year else match.end()
            tokens.append(
                Token(
                    "year_earlier" if is_earlier else "plain", match.start(), end, text[match.start() : end]
                )
            )
    return tokens


def _words(text: str) -> list[Token]:
    phrases, longest = _phrases()
    pieces: list[Word] = []
    for match in _PIECE.finditer(text):
        said, start = match[0], match.start()
        if said.isascii() or not is_han(said):
            pieces.append(Word(start, match.end(), said if said in _MARKS else _bare(said)))
        else:
            pieces += _chinese(said, start)
    tokens, n = list[Token](), 0
    while n < len(pieces):
        word, size, end = pieces[n], 1, pieces[n].end
        kind, key = _alone(word.text)
        for length in range(min(longest.get(word.text, 0), len(pieces) - n), 1, -1):
            run = pieces[n : n + length]
            found = word.text.isascii() and phrases.get(tuple([piece.text for piece in run]))
            if found and "\0" not in text[word.start : run[-1].end]:
                (kind, key), size, end = found, length, run[-1].end
                break
        token = Token(kind, word.start, end, text[word.start : end], key or word.text)
        if (
            tokens
            and tokens[-1].end == token.start
            and _is_a_character(token)
            and _is_a_character(tokens[-1])
        ):
            first = tokens.pop()  # 年假, cut in two
            token = Token(kind, first.start, end, first.text + token.text, first.text + token.text)
        tokens.append(token)
        n += size
    return tokens


@lru_cache(maxsize=50_000)
def _alone(word: str) -> tuple[str, str]:
    """The kind and the key of a word that opens no phrase."""
    if word in _MARKS:
        return _MARKS[word], ""
    is_all = len(word) == 2 and word[0] == "各"  # 各店
    otherwise = ("empty" if is_all or is_empty(word) else "word", "")
    return _phrases()[0].get((word,) if word.isascii() else tuple(word), otherwise)


def _is_a_character(token: Token) -> bool:
    return token.kind == "word" and len(token.text) == 1 and token.is_chinese


def _chinese(run: str, offset: int) -> list[Word]:
    """Cut into words, then joined where they make a cue, or cut again where a word is only cues: 降至, 较上年."""
    phrases, words, pieces = _phrases()[0], words_in(run), []
    while words:
        size = next(
            (n for n in (3, 2) if tuple("".join(w.text for w in words[:n])) in phrases and len(words) >= n), 1
        )
        start, said = words[0].start, run[words[0].start : words[size - 1].end]
        cuts = (at for at in range(len(said) - 1, 0, -1) if _are_cues(said[:at], said[at:]))
        at = 0 if tuple(said) in phrases else next(cuts, 0)
        for first, last in ((0, at), (at, len(said))) if at else ((0, len(said)),):
            pieces.append(Word(offset + start + first, offset + start + last, said[first:last]))
        words = words[size:]
    return pieces


def _are_cues(one: str, other: str) -> bool:
    phrases = _phrases()[0]
    kinds = [phrases.get(tuple(part), ("", ""))[0] for part in (one, other)]
    is_long = len(one) > 1 and len(other) > 1
    return (
        (all(kinds) and "not" not in kinds)
        or (any(kinds) and is_long)
        or (bool(kinds[0]) and other in "了的为")
        or (kinds[0] == "total" and len(other) > 1)
        or (other in ("比", "较", "为", "达") and len(one) > 1 and not one.endswith(("百分", "性价")))
        or one == "每"
    )
