"""Where a text names a label of a table of evidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from agent.evidence.quantities import quantities_in
from agent.evidence.tokens import Name, is_cue, key_of, plain_words
from agent.lang.numerals import SMALL
from agent.lang.words import is_empty, is_han

Keys = tuple[str, ...]
Band = tuple[str, float, str]
_NUMBER_FIRST = re.compile(r"(?i)\b(?:(\w+)-(?:day|week|month|year)|(?:day|week|month|year)[ -](\d+)) (\w+)")
LONGEST = 14  # words. A longer cell is a remark


def _keys(label: str) -> Keys:
    return tuple(key_of(word.text) for word in plain_words(label) if word.text not in ("the", "and"))


def _bands_in(text: str) -> Iterator[tuple[Band, tuple[int, int]]]:
    """ "More than 20%" and "above 20%" are one band."""
    for found in quantities_in(text) if re.search(r"\d", text) and not text.isdigit() else ():
        if found.hedge in ("over", "under"):
            yield (found.hedge, found.value, found.unit), found.reach


class Labels:
    def __init__(self, axes: Mapping[str, Iterable[str]]) -> None:
        self._whole: dict[Keys, dict[str, tuple[str, ...]]] = defaultdict(dict)
        self._short: dict[Keys, dict[str, tuple[str, ...]]] = defaultdict(dict)  # "Hungry Owl", in capitals
        self._bands: dict[Band, dict[str, tuple[str, ...]]] = defaultdict(dict)  # "Above 20%"
        self._numbered: dict[Keys, dict[str, tuple[str, ...]]] = defaultdict(dict)  # "retention 7"
        self._chinese: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for axis, labels in axes.items():
            self._add(axis, [label for label in labels if len(label) < 120])
        self._sizes: dict[str, set[int]] = defaultdict(set)
        for keys in (*self._whole, *self._short):
            self._sizes[keys[0]].add(len(keys))

    def _add(self, axis: str, labels: list[str]) -> None:
        spelt = {label: _keys(label) for label in labels if not is_han(label)}
        taken = set(spelt.values())
        for label in labels:
            bare = re.sub(r"\s*[(（][^()（）]*[)）]|(?i:^total )", "", label)
            for band, span in _bands_in(label) if len(label) < 24 else ():
                if span == (0, len(label)):
                    self._bands[band][axis] = (label,)
            if len(keys := spelt.get(label, ())) == 2 and keys[1].isdigit():
                self._numbered[keys][axis] = (label,)
            if is_han(label):
                for said in {label, bare} - {""}:
                    self._chinese[said][axis] = (*self._chinese[said].get(axis, ()), label)
            elif 0 < len(spelt[label]) <= LONGEST and not label.isdigit():
                self._whole[spelt[label]][axis] = (*self._whole[spelt[label]].get(axis, ()), label)
                if len(pair := label.split(" and ")) == 2:  # in either order
                    self._whole[_keys(" ".join(pair[::-1]))].setdefault(axis, (label,))
                if bare != label and (keys := _keys(bare)) and keys not in taken:
                    self._whole[keys][axis] = (*self._whole[keys].get(axis, ()), label)
        openings = Counter(keys[:size] for keys in spelt.values() for size in range(1, len(keys) + 1))
        for label, keys in spelt.items():
            for size in range(1, min(len(keys), 4)):
                if (
                    openings[keys[:size]] == 1
                    and not is_empty(keys[size - 1])
                    and label.split()[-1][:1].isupper()
                ):
                    self._short[keys[:size]][axis] = (label,)

    def names(self, text: str) -> Iterator[Name]:
        if not text.isascii():
            for label, values in self._chinese.items():
                if label in text and (len(label) > 1 or len(text.strip()) == 1):
                    yield from (Name(*match.span(), values) for match in re.finditer(re.escape(label), text))
        for band, span in _bands_in(text) if self._bands else ():
            if band in self._bands:
                yield Name(*span, self._bands[band])
        for match in _NUMBER_FIRST.finditer(text) if self._numbered else ():
            said = (match[1] or match[2]).lower()
            if (numbered := (key_of(match[3].lower()), str(SMALL.get(said, said)))) in self._numbered:
                yield Name(*match.span(), self._numbered[numbered])
        words = [word for word in plain_words(text) if word.text not in ("the", "and")]
        keys = [key_of(word.text) for word in words]
        for n, word in enumerate(words) if not self._sizes.keys().isdisjoint(keys) else ():
            for size in self._sizes.get(keys[n], ()):
                run, end = tuple(keys[n : n + size]), words[min(n + size, len(words)) - 1].end
                said = text[word.start : end]
                is_everyday = size == 1 and (is_empty(word.text) or is_cue(word.text) or len(said) < 3)
                values = self._whole.get(run, {})
                if is_everyday:  # "A", "IT" and "Other" are labels only as they are spelt
                    is_opening = said == "A" and not text[: word.start].strip() and len(words) > 1
                    values = {axis: own for axis, own in values.items() if said in own and not is_opening}
                elif said[0].isupper():
                    values = self._short.get(run, {}) | values
                if (
                    values
                    and len(run) == size
                    and not re.search(r"\d[.,]$", text[: word.start])
                    and not re.match(r"[.,]\d", text[end:])
                ):
                    yield Name(word.start, end, values)
