"""Checks a whole text, and puts its citations right."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from agent.evidence import beside
from agent.evidence.beside import Judged
from agent.evidence.citations import (
    Edit,
    apply,
    cited_ids,
    ids_in,
    is_source_line,
    marks,
    removal,
    strip_citations,
    written,
)
from agent.evidence.claims import Claim, When
from agent.evidence.clauses import parts_of
from agent.evidence.findings import Finding
from agent.evidence.layout import Unit, blanked, units_of
from agent.evidence.ledger import FAILING, Evidence, Figure
from agent.evidence.prose import Prose
from agent.evidence.reading import Reader, Statement
from agent.evidence.results import Checked, Failure, Sentence
from agent.evidence.tables import Tables
from agent.evidence.tokens import of_kind
from agent.evidence.verdicts import Answers, Judge
from agent.lang.messages import tr
from agent.lang.periods import is_fixed
from agent.language import Language, language_of

ENDING = re.compile(r"(?:[.!?。！？:：;；]*[*_]*\s*\|?\s*)$")
Spanned = tuple[int, int, Finding]


@dataclass
class _Judged:
    statement: Statement
    cites: list[str]
    shared: list[str]  # what its table cites for all of its rows
    claims: list[Judged]


def check(
    text: str,
    evidence: Sequence[Evidence],
    question: str = "",
    *,
    cite: bool = True,
    answers: Answers | None = None,
    pointed: Mapping[str, str] | None = None,
    quoted: str = "",
    data: Tables | None = None,
) -> Checked:
    """Gives each figure of a Markdown text a verdict. It calls no model.

    With `cite` off the text comes back unchanged. `answers` are a model's to the `doubts` of an earlier check.
    `pointed` has, by sentence, the cell that a writer stands by. Figures in `quoted` count as the question's.
    `data` is a folder's whole tables, for a draft that cites nothing.
    """
    language = language_of(blanked(text))
    judge = Judge(evidence, f"{question}\n{quoted}", answers or {}, language, data)
    reader = Reader(text, judge.namers, question)
    ids, judged = {item["id"] for item in evidence}, list[_Judged]()
    of_tables = _cited_by_tables(text, reader.units)
    for statement in reader.statements():
        unit = statement.unit
        cites = [name for name in cited_ids(text[unit.start : unit.end]) if name in ids]
        shared = [name for name in of_tables.get(unit.block, ()) if name in ids]
        earlier = judged[-1].claims if judged and statement.unit.kind != "row" else []
        judged.append(
            _Judged(statement, cites, shared, _judge(statement, cites or shared, earlier, judge, text))
        )
        if pointed and (cell := pointed.get(strip_citations(text[unit.start : unit.end]).strip())):
            judged[-1].claims = [
                (c, (f.is_wrong and judge.sightings.pointed_at(c, cell)) or f) for c, f in judged[-1].claims
            ]
    if data:
        _doubt_definitions([each for own in judged for each in own.claims], language)
    _add_up(judged, language)
    checked, edits = Checked(text, [], [], []), list[Edit]()
    for own in judged:
        spanned = _reported(own, judge, reader)
        _record(checked, own, spanned, language)
        edits += _citation_edits(text, own, [finding for *_, finding in spanned], judge.prose) if cite else []
    checked.doubts[:] = dict.fromkeys(checked.doubts)
    starts = [unit.start for unit in reader.units]
    for mark in marks(text):
        before = bisect_right(starts, mark.start()) - 1
        if (before < 0 or mark.start() >= reader.units[before].end) and not set(ids_in(mark[0])) <= ids:
            edits.append(removal(text, *mark.span()))
    return checked.edited(edits) if cite else checked


def _cited_by_tables(text: str, units: list[Unit]) -> dict[int, list[str]]:
    """By each table's block: the citations of its lead-in, its header and the source line under it."""
    cited: dict[int, list[str]] = {}
    for unit, following in zip(units, [*units[1:], None], strict=False):
        if unit.kind == "row" and not (following and following.block == unit.block):
            below = text[following.start : following.end] if following else ""
            above = [text[slice(*span)] for span in (*unit.leads[:1], *unit.header)]
            cited[unit.block] = cited_ids(" ".join([*above, below * is_source_line(below)]))
    return cited


def _judge(
    statement: Statement, cites: list[str], earlier: list[Judged], judge: Judge, text: str
) -> list[Judged]:
    """Levels first, since a change may rest on those that follow it."""
    found: dict[int, Finding] = {}
    claims = statement.claims
    for n in sorted(range(len(claims)), key=lambda n: claims[n].role != "level"):
        near = [*earlier, *((claims[k], found[k]) for k in sorted(found))]
        found[n] = judge.finding(claims[n], text[claims[n].start : claims[n].end], cites, near)
    return [(claim, found[n]) for n, claim in enumerate(claims)]


def _doubt_definitions(judged: list[Judged], language: Language) -> None:
    """A draft may count a measure in its own way, or have been misread. Its other figures show whether it is so."""
    placed = [(claim, finding) for claim, finding in judged if finding.measure and claim.quantity]
    right = Counter(finding.measure for _, finding in placed if finding.agrees or finding.is_equal)
    other = Counter(finding.measure for _, finding in placed if finding.differs and not finding.is_evident)
    is_mostly_right = other.total() <= max(1, right.total() / 5)
    for claim, finding in judged:
        if not finding.is_wrong or not finding.measure:
            continue
        is_proven = right[finding.measure] >= max(1, other[finding.measure])
        size = abs(claim.quantity.value / finding.amount) if claim.quantity and finding.amount else 1
        is_near = claim.role != "level" or finding.is_slip or 0.3 < size < 3
        is_evident = finding.is_evident and other[finding.measure] <= max(1, right[finding.measure])
        if not (is_evident or (is_near and (is_proven or is_mostly_right))):
            finding.verdict, finding.right = "unconfirmed", ""
            finding.detail += tr(language, "; the draft may count this in another way")


def _add_up(judged: list[_Judged], language: Language) -> None:
    """Where no source decides, the text must still agree with itself."""
    for own in judged:
        own.claims = [
            (
                claim,
                (found.verdict == "unconfirmed" and beside.inconsistent(claim, own.claims, language))
                or found,
            )
            for claim, found in own.claims
        ]
    for _, group in groupby(judged, lambda own: own.statement.unit.block):
        rows = [own for own in group if own.statement.unit.kind == "row"]
        for claim, finding in beside.totals([row.claims for row in rows], language) if rows else ():
            rows[-1].claims = [(other, finding if other is claim else old) for other, old in rows[-1].claims]


def _reported(own: _Judged, judge: Judge, reader: Reader) -> list[Spanned]:
    """A claim in words, a small number in words and a condition count only where a source decides them."""
    unit, spanned = own.statement.unit, list[Spanned]()
    for claim, finding in own.claims:
        is_hosted = claim.part.is_limit and any(f.is_confirmed for c, f in own.claims if c.part.limits)
        if claim.is_a_figure and not is_hosted:
            is_told = True
        elif claim.role == "direction" and any(other.quantity for other, _ in own.claims):
            is_told = finding.is_wrong
        else:
            is_named = (
                judge.is_draft
                and claim.role == "rank"
                and bool(claim.names)
                and finding.verdict == "unconfirmed"
            )
            is_told = (finding.is_confirmed or finding.is_wrong or is_named) and not is_hosted
        if is_told:
            spanned.append((claim.start, claim.end, finding))
        elif finding.doubt and not judge.is_draft:
            finding.doubt = None
    if not spanned and unit.kind == "sentence":
        spanned += _dates(own, judge, reader)
    if not judge.is_draft:
        text, plain = reader.text[unit.start : unit.end], reader.plain[unit.start : unit.end]
        for start, end, finding in judge.sightings.verbatim(text, plain):
            inside = [each for each in spanned if unit.start + start < each[1] and each[0] < unit.start + end]
            spanned = [each for each in spanned if each not in inside] + [
                (unit.start + start, unit.start + end, finding)
            ]
    return sorted(spanned, key=lambda each: each[0])


def _dates(own: _Judged, judge: Judge, reader: Reader) -> Iterator[Spanned]:
    """In a sentence with no other figure, a year or a day is the claim."""
    offset = own.statement.unit.start
    for part in parts_of(own.statement.tokens):
        for token in of_kind(part.tokens, "period"):
            if not (is_fixed(token.key) or token.key[0].isdigit()) or "ago" in token.key or ".." in token.key:
                continue
            words = tuple(of_kind(part.tokens, "word", "name")) or tuple(
                of_kind(own.statement.tokens, "word")
            )
            claim = Claim(0, 0, "level", part, words=words, when=When(token.key, token.text))
            claim.sentence = reader.plain[offset : own.statement.unit.end]
            claim.context = (tuple(of_kind(reader.asked, "word")),)
            claim.wording = " ".join(claim.sentence.replace(token.text, "X").split())
            if finding := judge.date(claim, token.text, own.cites):
                yield offset + token.start, offset + token.end, finding


def _record(checked: Checked, own: _Judged, spanned: list[Spanned], language: Language) -> None:
    unit, text = own.statement.unit, checked.text
    sentence = text[unit.start : unit.end]
    figures = [_figure(text, sentence, *each, language) for each in spanned]
    checked.figures.extend(figures)
    checked.doubts.extend(finding.doubt for *_, finding in spanned if finding.doubt)
    if reasons := [_reason(figure, language) for figure in figures if figure["verdict"] in FAILING]:
        checked.failures.append(Failure(sentence, unit.start, unit.end, reasons))
    if not figures and unit.kind != "heading" and of_kind(own.statement.tokens, "word", "name"):
        checked.unchecked.append(Sentence(sentence, unit.start, unit.end, own.cites))


def _figure(text: str, sentence: str, start: int, end: int, finding: Finding, language: Language) -> Figure:
    item = finding.evidence
    source, locator, name = (item["source"], item["locator"], item["id"]) if item else ("", "", "")
    detail = finding.detail or tr(language, "it is in none of the sources")
    figure = Figure(
        text=text[start:end],
        sentence=sentence,
        verdict=finding.verdict,
        source=source,
        locator=locator,
        detail=detail,
        start=start,
        end=end,
        evidence=name,
    )
    if finding.cells:
        figure["cells"] = [list(at) for at in finding.cells]
    if finding.span:
        figure["span"] = list(finding.span)
    if finding.formula:
        figure["formula"] = finding.formula
    if finding.right:
        figure["right"] = finding.right
    if finding.unplaced:
        figure["unplaced"] = finding.unplaced
    if item and "query" in item:
        figure["query"] = item["query"]
    return figure


def _reason(figure: Figure, language: Language) -> str:
    """One short sentence with the one right value, which is what a small model can act on."""
    text, why = figure["text"], re.sub(r"(; [\d,.%]+ belongs to |；[\d,.%]+ 是 ).*", "", figure["detail"])
    if not figure["evidence"] and "right" not in figure and figure["verdict"] == "unsupported":
        return tr(language, "“{text}” is not in the sources.", text=text)
    stop = "" if why.endswith((".”", "。”")) else tr(language, ".")
    return tr(language, "“{text}” is wrong: {why}{stop}", text=text, why=why, stop=stop)


def _citation_edits(text: str, own: _Judged, findings: list[Finding], prose: Prose) -> list[Edit]:
    """Cites what the figures were found in. Another citation stays only if it can be there for the sentence's words."""
    unit, cites = own.statement.unit, own.cites
    held = [
        f.evidence["id"]
        for f in findings
        if f.evidence
        and (f.is_confirmed or (f.verdict == "unconfirmed" and f.doubt and not cites and (f.cells or f.span)))
    ]
    missing = [
        name
        for name in dict.fromkeys(held)
        if name and name not in (*cites, *own.shared) and unit.kind != "heading"
    ]
    keep, sentence = set(cites), text[unit.start : unit.end]
    if missing and all(finding.is_confirmed for finding in findings):
        keep = {
            name for name in cites if name in held or prose.restated(blanked(sentence), [name], clearly=0.4)
        }
    found, edits = marks(sentence), []
    for mark in found:
        ids = [name for name in ids_in(mark[0]) if name in keep] + (missing if mark is found[-1] else [])
        start, end = unit.start + mark.start(), unit.start + mark.end()
        if written(ids) != mark[0]:
            edits.append(Edit(start, end, written(ids)) if ids else removal(text, start, end))
    return edits if found or not missing else [_citing(text, unit, missing)]


def _citing(text: str, unit: Unit, ids: list[str]) -> Edit:
    ending = ENDING.search(text, max(unit.start, unit.end - 20), unit.end)
    at = ending.start() if ending else unit.end
    if ending and ending[0].strip(" |*_") == "":
        at += len(ending[0].rstrip(" |"))
    is_chinese = language_of(text[max(0, unit.start - 200) : unit.end + 200]) == "zh"
    return Edit(at, at, " " * (not is_chinese) + written(ids))


def attach_citations(text: str, evidence: Sequence[Evidence]) -> str:
    """Gives each sentence that holds no figure the citation of the passage that it clearly restates."""
    plain, prose, edits = blanked(text), Prose(evidence, language_of(text)), []
    ids = {item["id"] for item in evidence}
    for unit in units_of(text, plain):
        said = plain[unit.start : unit.end]
        if unit.kind != "sentence" or re.search(r"\d{3}|\d[%.,]\d?|[$£€¥]\d|[?？]\s*$", said):
            continue
        cited = [name for name in cited_ids(text[unit.start : unit.end]) if name in ids]
        if not (cited and prose.restated(said, cited)) and (item := prose.restated(said)):
            edits.append(_citing(text, unit, [item["id"]]))
    return apply(text, edits)[0]
