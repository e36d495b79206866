"""Words: where they stand in a text, when two are the same, and which of them only shape a question."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from agent.lang import en, zh

HAN = "\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+(?:['’][a-z]+)?|%")
# After a comma, or in the middle of a line too long for a heading.
# A line of prose that fills its width and breaks off after a small word goes on, whatever the next begins with.
_FULL_LINE = re.compile(r"(?m)^([^-*#|\n].{64,} (?:[a-z]+|\S+,))[ \t]*\n(?=[A-Z£$€\"“]|\d+(?![\d.)]*[.)] ))")
_WRAPPED_CHINESE = re.compile(
    rf"\n(?:(?<=[，、]\n)|(?<=[^\n]{{30}}[{HAN}]\n))(?=[{HAN}“（])(?![一二三四五六七八九十]+、|（.）)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+(?=[^\sa-z]|[a-z]+ )|(?<=[。！？；])|\n")


class Word(NamedTuple):
    start: int
    end: int
    text: str  # folded


@dataclass(frozen=True)
class Cue:
    """A word or phrase with a part to play in a question, such as "median" or "excluding"."""

    start: int
    end: int
    kind: str


def is_han(text: str) -> bool:
    return not text.isascii() and bool(_HAN.search(text))


def folded(text: str) -> str:
    """Without differences of case, width, accents or spacing."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(text.casefold().split())


def bare(word: str) -> str:
    """Folded, and without its apostrophe or its possessive."""
    word = word.lower() if word.isascii() else folded(word).replace("’", "'")
    return word.removesuffix("'s").replace("'", "")


def words_in(text: str, cuts: Collection[int] = ()) -> list[Word]:
    """`cuts` are places where a Chinese word is known to end."""
    words = []
    for match in _WORD.finditer(text):
        start, said = match.start(), match[0]
        if said.isascii():
            words.append(Word(start, match.end(), bare(said)))
            continue
        inner = sorted(cut for cut in cuts if start < cut < match.end() and is_han(match[0]))
        runs = [text[a:b] for a, b in pairwise([start, *inner, match.end()])]
        for piece in (piece for run in runs for piece in _segments(run)):
            words.append(Word(start, start + len(piece), bare(piece)))
            start += len(piece)
    return words


def _segments(run: str) -> list[str]:
    if len(run) < 2 or not is_han(run):
        return [run]
    import rjieba

    return list(rjieba.cut(run))


def is_proper_name(chinese: str) -> bool:
    import rjieba

    return any(kind in ("ns", "nr", "nt") and len(word) > 1 for word, kind in rjieba.tag(chinese))


def sentences_in(text: str) -> list[str]:
    """A line that only wraps does not end one."""
    unwrapped = re.sub(r"(?<=[\w,)%\"”'’])[ \t]*\n(?=[a-z(])", " ", _FULL_LINE.sub(r"\1 ", text))
    unwrapped = _WRAPPED_CHINESE.sub("", unwrapped)
    return [sentence for part in _SENTENCE_END.split(unwrapped) if (sentence := part.strip(" \t-*#>•"))]


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    import Stemmer

    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # a stemmer is not safe to share between threads


@lru_cache(maxsize=20_000)
def name_words(name: str) -> tuple[str, ...]:
    """The words of a column's or a table's name, with common abbreviations written out."""
    name = re.sub(r"\b[a-z][/&][a-z]\b", lambda m: en.ABBREVIATIONS.get(m[0].lower(), m[0]), name, flags=re.I)
    name = re.sub(
        r"(?<=[a-z]) ?/ ?(?=(?:hr|hour|day|nt|night|unit|kg|km|mile|head)s?\b)", " per ", name, flags=re.I
    )
    name = re.sub(r"(?<=\b[A-Z]{3}) ?/ ?(?=[a-z])", " per ", name)  # EUR/sample
    name = re.sub(r"(?i:(?<=rate)|(?<=price)|(?<=cost)|(?<=[£$€])) ?/ ?(?=[a-z])", " per ", name)
    name = re.sub(r"(?<=[A-Za-z]{2}[ _])t$", "tonnes", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_", " ", name).replace("#", " number ")
    is_shouted = name.isupper() and "_" in name  # a system that has every header in capitals
    words = [(w.text, spaced[w.start : w.end].isupper() and not is_shouted) for w in words_in(spaced)]
    kept = {"no"} if len(words) > 3 and words[-1][0] != "no" else set()  # in a phrase it is no number
    spelt = [word if word in kept else _written_out(word, is_initials) for word, is_initials in words]
    return tuple(" ".join(spelt).split())


def _written_out(word: str, may_be_initials: bool) -> str:
    if word in en.ABBREVIATIONS:
        return en.ABBREVIATIONS[word]
    if may_be_initials or not re.fullmatch(r"[a-z][b-df-hj-np-tv-xz]{2,5}", word):
        return word
    spelt = [*en.HEADER_WORDS, *(plural(full) for full in en.HEADER_WORDS)]
    # "grp" keeps every consonant of "group", and "nts" at least both ends of "nights".
    same = (full for full in spelt if full[0] + re.sub("[aeiou]", "", full[1:]) == word)
    fewer = (
        full
        for full in spelt
        if not is_empty(word) and word[0] not in "aeiou" and re.fullmatch(".*".join(word), full)
    )
    return next(same, None) or next(fewer, word)


def plain_name(name: str) -> str:
    """A column's name as a sentence has it. Initials and Chinese stay as they are."""
    if is_han(name):
        return name.replace("_", " ").strip()
    initials = {word.lower() for word in re.findall(r"(?<![A-Z])[A-Z]{2,4}(?![A-Za-z])", name)}
    initials = set() if name.isupper() and "_" in name else initials  # a system that shouts every header
    return " ".join(word.upper() if word in initials else word for word in name_words(name)) or name


def plural(noun: str) -> str:
    if is_han(noun) or noun.endswith(("s", "staff")):
        return noun
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith(("ch", "sh", "x")) else "s")


def singular(noun: str) -> str:
    forms = (re.sub("ies$", "y", noun), re.sub("(?<=ch|sh|ss)es$", "", noun), re.sub("(?<!s)s$", "", noun))
    return next((form for form in forms if form != noun), noun)


def is_misspelling(word: str, of: str) -> bool:
    """One slip in a word long enough to show it. Words that differ in a digit are different words."""
    if word[:1] != of[:1] or min(len(word), len(of)) < 5 or not (word.isalpha() and of.isalpha()):
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(word, of, score_cutoff=2) <= 1 + (len(of) > 10)


@lru_cache(maxsize=200_000)
def likeness(word: str, named: str) -> float:
    """How surely a person's word is a word of a name: 1 for the same word, less for its short form or a synonym."""
    if word == named:
        return 1
    if is_han(word) != is_han(named):
        return 0.6 if _senses(word) & _senses(named) else 0
    if is_han(word):
        short, long = sorted((word, named), key=len)
        if len(short) > 1 and short in long:
            return 0.8
    elif stem(en.ABBREVIATIONS.get(word, en.IRREGULAR.get(word, word))) == stem(
        en.IRREGULAR.get(named, named)
    ):
        return 1
    elif word[:1] == named[:1] and (
        _abbreviates(named, word) or is_misspelling(word, named) or is_misspelling(stem(word), stem(named))
    ):
        return 0.8
    return 0.6 if _senses(word) & _senses(named) else 0


def _abbreviates(short: str, word: str) -> bool:
    """ "avail" for available, or "rms" for rooms."""
    if not (short.isalpha() and 3 <= len(short) < len(word) - 1):
        return False
    if not re.search("[aeiou]", short[1:]):
        return bool(re.match(".*".join(short), word))
    return word.startswith(short) and (len(short) > 3 or len(word) > 6)


@cache
def _thesaurus() -> dict[str, frozenset[int]]:
    senses: dict[str, set[int]] = {}
    for number, (sense, english) in enumerate(en.SYNONYMS.items()):
        for word in f"{sense} {english} {zh.SYNONYMS.get(sense, '')}".split():
            senses.setdefault(stem(word), set()).add(number)
    return {word: frozenset(numbers) for word, numbers in senses.items()}


def means_money(word: str) -> bool:
    """As "spend", "takings" and "花" do."""
    return bool(_senses(word) & (_senses("spend") | _senses("revenue")))


@lru_cache(maxsize=50_000)
def _senses(word: str) -> frozenset[int]:
    word = word.removeprefix("总") if len(word) > 2 else word
    return _thesaurus().get(stem(en.IRREGULAR.get(word, word)), frozenset())


@cache
def _phrases(english: str, chinese: str) -> re.Pattern[str]:
    latin = rf"(?<![a-z\d'’])(?:{english})(?![a-z\d])" if english else ""
    return re.compile("|".join(filter(None, [latin, chinese])), re.IGNORECASE)


def cues_in(text: str) -> list[Cue]:
    """Where cues overlap, the longest wins."""
    found = [
        Cue(*match.span(), kind)
        for kind in en.CUES
        for match in _phrases(en.CUES[kind], zh.CUES.get(kind, "")).finditer(text)
    ]
    kept: list[Cue] = []
    for cue in sorted(found, key=lambda cue: cue.start - cue.end):
        if all(cue.end <= other.start or other.end <= cue.start for other in kept):
            kept.append(cue)
    return sorted(kept, key=lambda cue: cue.start)


def has_cue(text: str, *kinds: str) -> bool:
    return any(cue.kind in kinds for cue in cues_in(text))


def signals(kind: str, text: str) -> re.Match[str] | None:
    """The first word in a name or a sentence that points to this kind of column or statement."""
    return _phrases(en.SIGNALS[kind], zh.SIGNALS.get(kind, "")).search(text)


@lru_cache(maxsize=20_000)
def name_signals(kind: str, name: str) -> bool:
    return bool(signals(kind, name if is_han(name) else " ".join(name_words(name))))


@lru_cache(maxsize=50_000)
def is_empty(word: str) -> bool:
    """Whether a word says nothing about what is to be measured. A Chinese one may be several such words."""
    return word in en.EMPTY or bool(re.fullmatch(f"(?:{zh.EMPTY})+", word))
