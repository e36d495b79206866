"""The values of a column that a question names, in full or for short, and whether it rules them out."""

import re
from collections import Counter
from functools import lru_cache

from agent.evidence.words import MEASURES, ideas_of, words_of
from agent.files.shapes import Column, Table
from agent.language import pattern
from agent.tools import cues
from agent.tools.period_words import without_periods

LONGEST_NAME_WORDS = 4
_YES, _NO = {"yes", "y", "true", "是"}, {"no", "n", "false", "否"}
_EXCLUDED_AFTER = pattern(r"[^，。的]{0,12}?([以之]外|除外)")


def named(text: str, column: Column, table: Table) -> dict[str, str]:
    """Each with the words that name it."""
    if not _candidates(text, column):
        return {}
    found = in_full(text, column, table)
    rest = without_periods(cues.asking(text))
    if not _for_short(rest, column, table):
        return found
    for other in table.columns:
        for spelling in in_full(rest, other, table).values():
            rest = re.sub(re.escape(spelling), " ", rest, flags=re.IGNORECASE)
    return _for_short(rest, column, table) | found


def in_full(text: str, column: Column, table: Table) -> dict[str, str]:
    """Not "East" within "North East", nor a word that names a column or the table."""
    names = {name.casefold() for name in cues.headings(table)}
    names |= {"all", "other", "total", *_YES, *_NO}
    found = {}
    for value in sorted(_candidates(text, column), key=len, reverse=True):
        # "A" and "3" are values only beside their column's name: "line A".
        spelling = value if len(value) > 1 and not value.isdigit() else f"{cues.spaced(column.name)} {value}"
        if spelling.casefold() not in names and cues.mentions(text, spelling):
            found[value] = spelling
            text = re.sub(re.escape(spelling), " ", text, flags=re.IGNORECASE)
    return found


def without(text: str, table: Table, mark: str = " ") -> str:
    for spelling in [s for column in table.columns for s in named(text, column, table).values()]:
        text = re.sub(rf"(\bby )?{re.escape(spelling)}", mark, text, flags=re.IGNORECASE)
    return text


def without_dated_names(text: str, table: Table) -> str:
    """ "May Chen" and "Q3 Promo" are names, not periods."""
    for value in [value for column in table.columns for value in in_full(text, column, table)]:
        rest = without_periods(value)
        if rest != value and re.search(r"[^\W\d_年份]", rest):
            text = re.sub(re.escape(value), " ", text, flags=re.IGNORECASE)
    return text


def answer_meant(text: str, column: Column) -> str | None:
    """In a column of yes and no, "approved" means the one and "unapproved" the other."""
    answers = {value.casefold() in _YES: value for value in column.values if value.casefold() in _YES | _NO}
    subject = re.sub(r"^(is|has|was) |^是否|\?$", "", cues.spaced(column.name), flags=re.IGNORECASE)
    said = pattern(rf"(?<![a-z])(un|non-?)?{re.escape(subject)}(?![a-z])").search(text)
    if len(answers) != 2 or column.distinct != 2 or not said or cues.grouped_by(text, column.name):
        return None
    return answers[not (said[1] or is_excluded(text, subject))]


def is_excluded(text: str, spelling: str) -> bool:
    start = text.casefold().find(spelling.casefold())
    breaks = r"[.;?。；？]|[,，] ?(?:what|how|which|show)|(?<=外)，"
    clause = re.split(breaks, text[:start], flags=re.IGNORECASE)[-1]
    # The word governs a list of values, but not what follows "in" or "for".
    governed = re.split(r"\b(?:in|for|at|during)\b(?<!except for)(?<!not in)|的", clause)[-1][-40:]
    return bool(cues.EXCLUSION.search(governed) or _EXCLUDED_AFTER.match(text, start))


def _for_short(text: str, column: Column, table: Table) -> dict[str, str]:
    """ "Acme" for Acme Corp: a word that one value alone has, and that has no other work in the question."""
    if len(column.values) < column.distinct or cues.is_identifier(column):
        return {}
    parts = {
        value: _parts(value)
        for value in _candidates(text, column)
        if len(value.split()) <= LONGEST_NAME_WORDS
    }
    counts = Counter(key for own in parts.values() for key in own)
    headings = " ".join(cues.headings(table))
    said = {key: spelling for key, spelling in _parts(text).items() if counts[key] == 1}
    free = {key: word for key, word in said.items() if key not in _parts(headings) and not _is_taken(word)}
    return {value: free[key] for value, own in parts.items() for key in own if key in free}


def _candidates(text: str, column: Column) -> list[str]:
    """The values that share the start of a word with the text. Others need no closer look."""
    said = _starts(text)
    return [value for value in column.values if len(value) < 3 or not said.isdisjoint(_starts(value))]


@lru_cache(maxsize=65536)
def _starts(text: str) -> frozenset[str]:
    return frozenset(word[:3] for word in re.findall(r"[a-z]+|\w", text.casefold()))


def _is_taken(word: str) -> bool:
    cued = (cues.STANDING, cues.CHANGE, cues.COMPARISON, cues.GROUPING, cues.THE_REST)
    return any(cue.search(word) for cue in cued) or bool(ideas_of(word) & MEASURES)


@lru_cache(maxsize=16384)
def _parts(text: str) -> dict[str, str]:
    """Words by their stems."""
    latin = {w.key: text[w.start : w.end] for w in words_of(text) if re.fullmatch("[a-z]{3,}", w.key)}
    if text.isascii():
        return latin
    import rjieba

    return latin | {word: word for word in rjieba.cut_for_search(text) if re.fullmatch("[一-鿿]{2,}", word)}
