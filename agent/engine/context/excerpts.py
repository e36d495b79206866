"""The sentences of some passages that bear most on a question, for a prompt that cannot take them whole."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from agent.files.words import query_terms, terms

_SENTENCE = re.compile(r".{1,600}?(?:(?<!\b[A-Z])[.!?] +(?=[^a-z])|[。！？]|\n|\Z)|.{1,600}", re.DOTALL)
_ROW = re.compile(r"[^:]{1,100}: [^;]{1,100}; [^:]{1,60}: ")
# The answer is often in the sentence beside the one that repeats the question.
NEIGHBOUR = 0.4
PASSAGE = 0.5  # for standing in a passage that matches well as a whole


def excerpts(texts: Sequence[str], query: str, size: int) -> list[str]:
    """One for each text, of about `size` bytes in all."""
    sentences = [_sentences(text) for text in texts]
    scores = _scores(sentences, query)
    kept: set[tuple[int, int]] = set()
    for place in sorted(scores, key=lambda place: -scores[place]):
        # A passage's opening says what the rest is about, unless it is just a table's first row.
        opening = place if _ROW.match(sentences[place[0]][0]) else (place[0], 0)
        for text, position in {place, opening} - kept if size > 0 else ():
            kept.add((text, position))
            size -= len(sentences[text][position].encode())
    return [
        re.sub(
            "\0+", "[…] ", "".join(s if (n, position) in kept else "\0" for position, s in enumerate(own))
        ).strip()
        if any(text == n for text, _ in kept)
        else ""
        for n, own in enumerate(sentences)
    ]


def _sentences(text: str) -> list[str]:
    """A table's row stays whole."""
    lines = text.splitlines(keepends=True)
    return [part for line in lines for part in ([line] if _ROW.match(line) else _SENTENCE.findall(line))]


def _scores(sentences: list[list[str]], query: str) -> dict[tuple[int, int], float]:
    weights = query_terms(query)[0]
    found = [[weights.keys() & terms(sentence) for sentence in own] for own in sentences]
    counts = Counter(term for own in found for matched in own for term in matched)
    total = sum(map(len, sentences))

    def weight(matched: set[str]) -> float:
        return sum(weights[term] * math.log(1 + total / counts[term]) for term in matched)

    scores = {}
    for n, own in enumerate(found):
        whole, alone = weight(set().union(*own)), [0, *map(weight, own), 0]
        for position in range(len(own)):
            beside = max(alone[position], alone[position + 2])
            scores[n, position] = (alone[position + 1] + NEIGHBOUR * beside + PASSAGE * whole) / (1 + n / 4)
    return scores
