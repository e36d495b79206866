"""Markdown cut into sentences, list items and table rows, each with the text that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from agent.evidence.citations import CODE, MARK, is_source_line
from agent.lang.units import scale_of

NOT_PROSE = re.compile(
    rf"(?=[\[［【(（h\]<*_\\])(?:{MARK.pattern}|https?://[^\s<>)\]，。；）]+|\]\([^)\n]{{0,500}}\)|\[\^?\d{{1,3}}(?:[,–-] ?\d{{1,3}})*\]:?"
    r"|<!--[^>]{0,2000}-->|</?[a-z]{1,8} ?/?>|[\[［][⚠?][^\]］\n]{0,40}[\]］]|\*\*+|__+|\\(?=[$%*_.#-])"
    r"|(?<![\w)])\*(?=\S)|(?<=\S)\*(?![\w(]))"
)
HEADING = re.compile(
    r" {0,3}(#{1,6})\s+(?:\d{1,2}(?:(?:\.\d{1,2})+\.?|[.)、])\s+|[一二三四五六七八九十]+、|\d{1,2}、)?"
)
ITEM = re.compile(
    r"(\s*)(?:>\s*)*(?:[-*+•·▪]\s+(?:\[[ xX]\]\s+)?|(?:\*\*)?(?:\d{1,3}[.)](?:\s+|(?=[一-鿿]))|\d{1,2}[、）]"
    r"|[(（](?:\d{1,2}|[一二三四五六七八九十]+)[)）]|[一二三四五六七八九十]+、|第[一二三四五六七八九十][，、]))"
)
RULE = re.compile(r"[\s|:]*[-=*_][-=*_\s|:]*")
BOLD_LINE = re.compile(r"\s*(?:\*\*[^*]+\*\*|__[^_]+__)[:：]?\s*")
STOP = re.compile(r"[.!?]+[\"”’)]*(?=\s|$|[一-鿿])|[。！？]+[”’」）]*")
ABBREVIATION = re.compile(
    r"(?:(?<![A-Za-z\d°])(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Corp|Co|Nos?|no|[Vv]s|v|approx|ca|[Aa]vg|Fig|pp?|Dept"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)|\.[A-Za-z])$"
)
QUOTED = re.compile(r'"[^"\n]{1,600}"|“[^”\n]{1,600}”|「[^」\n]{1,600}」')
TRAILING_MARKS = re.compile(rf"(?:\*\*)?(?:[ \t]*(?:{MARK.pattern}))*")
NARROW = str.maketrans("０１２３４５６７８９．％＄‑", "0123456789.%$-")
WIDE = re.compile(f"[{''.join(map(chr, NARROW))}]")
ODD_SPACE = re.compile(r"[\xa0\u2009\u202f\u3000\u200b\ufeff\r](?!(?<=\d[\xa0\u2009\u202f])\d{3})")
LONGEST = 800
Span = tuple[int, int]


@dataclass(slots=True)
class Unit:
    """What passes or fails as one."""

    start: int
    end: int
    kind: Literal["sentence", "heading", "row"]
    block: int  # units of one paragraph, item or table share this
    leads: list[Span] = field(default_factory=list)  # lead-ins and parent items, nearest first
    headings: list[Span] = field(default_factory=list)  # nearest first
    cells: list[Span] = field(default_factory=list)
    header: list[Span] = field(default_factory=list)


def blanked(text: str) -> str:
    """The text at its own length, with code, links, citations and emphasis turned into spaces."""
    text = ODD_SPACE.sub(" ", WIDE.sub(lambda found: found[0].translate(NARROW), text))
    for pattern in (CODE, NOT_PROSE):
        text = pattern.sub(lambda found: " " * len(found[0]), text)
    return text


def sentence_spans(plain: str, start: int, end: int) -> Iterator[Span]:
    quotes = [quote.span() for quote in QUOTED.finditer(plain, start, end)][::-1]
    for stop in STOP.finditer(plain, start, end):
        while quotes and quotes[-1][1] <= stop.end():
            quotes.pop()
        if quotes and quotes[-1][0] < stop.start():
            continue
        if stop[0] == "." and _runs_on(plain, stop.start(), end):
            continue
        yield from _bounded(plain, start, stop.end())
        start = stop.end()
    if plain[start:end].strip():
        yield from _bounded(plain, start, end)


def _bounded(plain: str, start: int, end: int) -> Iterator[Span]:
    """A run of text with no full stop is cut, since the work on a sentence grows with the square of its figures."""
    while end - start > LONGEST:
        cuts = (
            plain.rfind(mark, start + LONGEST // 2, start + LONGEST)
            for mark in ("\n", ";", "；", ", ", "，", " ")
        )
        cut = next((cut + 1 for cut in cuts if cut > 0), start + LONGEST)
        yield start, cut
        start = cut
    yield start, end


def _runs_on(plain: str, dot: int, end: int) -> bool:
    following = plain[dot + 1 : min(end, dot + 12)].lstrip()
    short = ABBREVIATION.search(plain, max(0, dot - 7), dot)
    if short and short[0].lower() == ".m":  # "9 a.m." often ends a sentence
        return not following[:1].isupper()
    return bool(short) or (following[:1].islower() and not plain[dot - 1 : dot].isdigit())


class _Reader:
    def __init__(self, text: str, plain: str) -> None:
        self.text, self.plain = text, plain
        self.units: list[Unit] = []
        self.headings: list[tuple[int, Span]] = []
        self.parents: list[tuple[int, Span]] = []  # by indent; a lead-in has -1
        self.header: list[Span] = []
        self.open: Span | None = None  # a paragraph or item that the next line may continue
        self.indent = -1

    def add(self, start: int, end: int, kind: Literal["sentence", "heading", "row"], block: int) -> Unit:
        while start < end - 1 and self.text[start] in " \t\n>":
            start += 1
        end = start + len(self.text[start:end].rstrip())
        leads, headings = ([span for _, span in reversed(stack)] for stack in (self.parents, self.headings))
        self.units.append(Unit(start, end, kind, block, leads, headings))
        return self.units[-1]

    def close(self) -> None:
        if not self.open:
            return
        (block, end), self.open = self.open, None
        done = block
        for _, stop in sentence_spans(self.plain, block, end):
            marks = TRAILING_MARKS.match(self.text, stop, end)
            last = self.add(done, marks.end() if marks else stop, "sentence", block)
            done = last.end
        said = self.plain[block:end].strip()
        caption = len(said) < 60 and not re.search(r"[1-9]", said) and scale_of(said) != 1
        is_lead_in = said.endswith((":", "：")) and not is_source_line(self.text[block:end])
        if done > block and (self.indent >= 0 or caption or is_lead_in):
            self.parents.append((self.indent, (last.start, last.end)))

    def heading(self, level: int, start: int, end: int) -> None:
        self.close()
        self.parents = []
        self.headings = [heading for heading in self.headings if heading[0] < level]
        self.add(start, end, "heading", start)
        self.headings.append((level, (start, end)))

    def row(self, start: int, end: int) -> None:
        self.close()
        bars = [bar.start() for bar in re.compile(r"(?<!\\)\|").finditer(self.text, start, end)]
        cells = list(zip([start, *(bar + 1 for bar in bars)], [*bars, end], strict=True))
        cells = cells[not self.text[slice(*cells[0])].strip() :]
        unit = self.add(start, end, "row" if self.header else "heading", (self.header or cells)[0][0])
        unit.cells, unit.header = cells, self.header
        self.header = self.header or cells

    def line(self, start: int, end: int, following: str) -> None:
        line = self.text[start:end]
        if "|" not in line:
            self.header = []
        if not self.plain[start:end].strip() or RULE.fullmatch(line):
            self.close()
        elif "|" in line and (self.header or ("|" in following and RULE.fullmatch(following))):
            self.row(start, end)
        elif heading := HEADING.match(line):
            self.heading(len(heading[1]), start + heading.end(), end)
        elif item := ITEM.match(line):
            self.begin(len(item[1]), start + item.end(), end)
        elif BOLD_LINE.fullmatch(line) and not re.search(r"[.。]\W*$", line):
            self.heading(7, start, end)
        elif self.open and _wrapped(self.plain[slice(*self.open)][-200:], line):
            self.open = (self.open[0], end)
        else:
            self.begin(-1, start, end)

    def begin(self, indent: int, start: int, end: int) -> None:
        adjoins = self.open is not None
        self.close()
        lead_in = indent < 0 and adjoins and not self.plain[start:end].rstrip().endswith((":", "："))
        self.parents = [parent for parent in self.parents if parent[0] < indent + lead_in]
        self.open, self.indent = (start, end), indent


def _wrapped(before: str, line: str) -> bool:
    """Whether a line only continues the one above, as text wrapped at a margin does."""
    last = before.rsplit("\n", 1)[-1].rstrip()
    if last.endswith((":", "：")) or re.match(r"[^:：,，]{1,30}[:：](?!\d\d)", line):
        return False
    return line.lstrip()[:1].islower() or len(last.encode()) >= 60 or last.endswith((",", "，"))


def units_of(text: str, plain: str) -> list[Unit]:
    reader = _Reader(text, plain)
    lines = text.split("\n")
    start = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        reader.line(start, start + len(line), following)
        start += len(line) + 1
    reader.close()
    return reader.units
