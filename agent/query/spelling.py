"""Mend a question's slips before it is read."""

import re
from functools import cache

from agent.definitions.folder import Definitions
from agent.lang import en
from agent.lang.period_words import find_periods
from agent.lang.words import HAN, cues_in, is_empty, is_han, is_misspelling, words_in


def mended(text: str, known: Definitions) -> str:
    """ "budjet" and "finacial" are words that shape a query. In Chinese, a slip is a character that sounds the same."""
    own = {
        word.text
        for source in known.sources
        for c in source.columns
        for word in words_in(" ".join([c.plain, *c.values[:60]]))
    }
    for word in reversed(words_in(text)):
        if not is_empty(word.text) and word.text not in own and word.text not in _shaping_words():
            spelt = [
                s
                for s in _shaping_words()
                if is_misspelling(word.text, s) and not word.text.startswith(s[:-1])
            ]
            spelt = spelt or _cues_near(word.text)
            text = text[: word.start] + spelt[0] + text[word.end :] if spelt else text
    return _by_sound(text, known) if is_han(text) else text


def _cues_near(word: str) -> list[str]:
    """Cues with one letter more or fewer, or two swapped. A changed letter too often makes another real word."""
    if len(word) < 7 or not (word.isascii() and word.isalpha()) or cues_in(word):
        return []
    inner = range(1, len(word) - 1)
    near = [word[:n] + word[n + 1 :] for n in inner] + [word[: n + 1] + word[n:] for n in inner]
    near = near * (len(word) > 7) + [word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in inner]
    return [each for each in near if any(cue.end - cue.start == len(each) for cue in cues_in(each))]


@cache
def _shaping_words() -> list[str]:
    cues = [word for words in en.CUES.values() for word in re.split(r"[|(\[ ]", words)]
    return [word for word in [*cues, *en.PERIOD_WORDS] if word.isalpha() and len(word) > 5]


def _by_sound(text: str, known: Definitions) -> str:
    names = [name for measure in known.entries.measures for name in measure.names]
    names += [value for s in known.sources for c in s.of_kind("text") for value in (c.name, *c.values[:300])]
    pieces = {
        run[n : n + size]
        for name in names
        for run in re.findall(f"[{HAN}]+", name)
        for size in (2, 3)
        for n in range(len(run) - size + 1)
    }
    in_place = {
        n for n in range(len(text)) for start in (n - 1, n) if text[max(start, 0) : start + 2] in pieces
    }
    in_place |= {n for each in find_periods(text) for n in range(each.start, each.end)}
    in_place |= {n for cue in cues_in(text) for n in range(cue.start, cue.end)}
    for n, character in enumerate(text):
        if is_han(character) and n not in in_place and not is_empty(character):
            near = [
                (piece, start)
                for piece in pieces
                for start in range(max(n - len(piece) + 1, 0), n + 1)
                if _differs_only_at(text, start, piece, n)
            ]
            # A word of the dictionary is taken as meant, unless two characters around it agree.
            for piece, start in sorted(near, key=lambda each: (-len(each[0]), each[0])):
                if (len(piece) > 2 or not _is_a_word(text, n)) and _sounds(character) & _sounds(
                    piece[n - start]
                ):
                    return f"{text[:n]}{piece[n - start]}{text[n + 1 :]}"
    return text


def _differs_only_at(text: str, start: int, piece: str, at: int) -> bool:
    return text[start:at] + piece[at - start] + text[at + 1 : start + len(piece)] == piece


def _is_a_word(text: str, at: int) -> bool:
    import rjieba

    return any(len(word) > 1 and start <= at < end for word, start, end in rjieba.tokenize(text, hmm=False))


@cache
def _sounds(character: str) -> set[str]:
    from pypinyin import Style, pinyin

    return set(pinyin(character, style=Style.NORMAL, heteronym=True)[0][:2])
