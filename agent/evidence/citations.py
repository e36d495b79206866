"""Citation marks such as [e1], and edits that keep offsets true."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

_IDS = r"[eE]\d{1,4}(?:\s?[,，、;–-]\s?[eE]?\d{1,4})*"
MARK = re.compile(rf"[\[【]\^?{_IDS}[\]】](?!\((?:https?:|#))|[(（](?=e){_IDS}[)）]")
CODE = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1[^\n]*|\Z)|`[^`\n]+`", re.M | re.S)
LONGEST_RANGE = 50


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def marks(text: str) -> list[re.Match[str]]:
    """The citation marks outside code."""
    if "`" in text or "~~~" in text:
        text = CODE.sub(lambda code: "_" * len(code[0]), text)
    return list(MARK.finditer(text))


def ids_in(mark: str) -> list[str]:
    ids: list[str] = []
    for first, last in re.findall(r"(\d+)(?:\s?[–-]\s?[eE]?(\d+))?", mark):
        end = int(last) if last and 0 < int(last) - int(first) <= LONGEST_RANGE else int(first)
        ids += [f"e{number}" for number in range(int(first), end + 1)]
    return ids


def cited_ids(text: str) -> list[str]:
    """Each id once, in order of first use."""
    return list(dict.fromkeys(id_ for mark in marks(text) for id_ in ids_in(mark[0])))


def is_source_line(text: str) -> bool:
    """As in "Source: [e1]", which says nothing but where the table above it is from."""
    return bool(re.fullmatch(rf"\W*(?:\w+ ?[:：])?(?:\W*?(?:{MARK.pattern}))+\W*", text))


def written(ids: Iterable[str]) -> str:
    return "".join(f"[{id_}]" for id_ in ids)


def removal(text: str, start: int, end: int) -> Edit:
    """Takes a mark out with the space before it."""
    while start and text[start - 1] == " ":
        start -= 1
    return Edit(start, end, "")


def strip_citations(text: str) -> str:
    return apply(text, [removal(text, *mark.span()) for mark in marks(text)])[0]


def apply(text: str, edits: Iterable[Edit]) -> tuple[str, Callable[[int, bool], int]]:
    """The edited text, and where an offset went. An insertion at the offset counts when `after` is true."""
    pieces: list[str] = []
    ends: list[tuple[int, bool]] = []
    shifts = [0]
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        start = max(start, done)
        pieces += [text[done:start], new]
        ends.append((end, start == end))
        shifts.append(shifts[-1] + len(new) - (end - start))
        done = end

    def moved(offset: int, after: bool) -> int:
        return offset + shifts[bisect_right(ends, (offset, after))]

    return "".join([*pieces, text[done:]]), moved
