"""Checks a whole text, sentence by sentence, and puts its citations right."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agent.evidence import cues
from agent.evidence.citations import Edit, apply, cited_ids, ids_in, marks, removal, written
from agent.evidence.claims import Setting
from agent.evidence.ledger import Evidence, Figure
from agent.evidence.outcomes import Outcome
from agent.evidence.quantities import Mention
from agent.evidence.reading import Reading
from agent.evidence.restating import restated
from agent.evidence.results import Checked, Failure, Sentence
from agent.evidence.sentence_check import Findings, check_sentence
from agent.evidence.sentences import Span, Unit, blanked, units_of
from agent.evidence.sources import Sources
from agent.language import Language, language_of, pick

SHORT_HEADING = 3  # a heading of more words than this is a statement, and does not label what follows
ENDING = re.compile(r"(?:[.!?。！？:：;；]*[*_]*\s*\|?\s*)$")


class Draft:
    """A text, read once."""

    def __init__(self, text: str, sources: Sources, question: str = "") -> None:
        self.text, self.sources = text, sources
        self.plain = blanked(text)
        self.units = units_of(text, self.plain)
        self.language: Language = language_of(self.plain)
        self.question = Reading(question) if question.strip() else None
        self._frames: list[Reading] = []
        self._readings: dict[Span, Reading] = {}

    def reading(self, span: Span) -> Reading:
        if span not in self._readings:
            reading = self._readings[span] = Reading(self.plain[slice(*span)])
            for mention in reading.mentions:  # a bare 1950 is a quantity unless some source has such a year
                if mention.kind == "period" and mention.soft and not self._is_year(reading, mention):
                    mention.kind, mention.soft = "number", False
        return self._readings[span]

    def _is_year(self, reading: Reading, mention: Mention) -> bool:
        before = reading.text[: mention.start].rstrip()
        counted = re.search(
            r"(?:\b(?:was|were|sold|had|reached|totall?ed|by|to|from|of|at)|[为达是共至到降长:：(（])$|^$",
            before,
        )
        asked = self.question and any(date.periods == mention.periods for date in self.question.dates)
        return not counted or bool(asked) or self.sources.dated(mention.periods[0]) is not None

    def parts(self, index: int) -> Iterator[tuple[Span, Setting]]:
        """What is checked by itself, with what surrounds it: a sentence, or each cell of a row."""
        unit = self.units[index]
        setting = self._setting(index)
        if not unit.cells:
            yield (unit.start, unit.end), setting
            return
        names = [span for span in unit.cells if not self._holds_quantity(span)] if unit.kind == "row" else []
        for column, span in enumerate(unit.cells):
            header = self.reading(unit.header[column]) if column < len(unit.header) else None
            if (
                column == 0
                and header
                and re.fullmatch(r"\s*(?:#|no\.?|序号)?\s*", header.text, re.I)
                and self.plain[slice(*span)].strip() == str(self._row_number(index))
            ):
                continue
            labels = [*filter(None, [header]), *(self.reading(other) for other in names if other != span)]
            corner = [self.reading(cell) for cell in unit.header[:1] if column]
            yield (
                span,
                replace(setting, labels=labels, earlier=[], loose=[*corner, *setting.loose]),
            )

    def _row_number(self, index: int) -> int:
        block = self.units[index].block
        return (
            next((back for back in range(1, index + 1) if self.units[index - back].block != block), index + 1)
            - 1
        )

    def _holds_quantity(self, span: Span) -> bool:
        reading = self.reading(span)
        numbers = [
            mention for mention in reading.mentions if mention.kind in ("number", "time") and not mention.soft
        ]
        return bool(numbers) and (
            len(reading.words) > 6
            or not reading.text.strip()[0].isalpha()
            or bool(cues.CHANGE.search(reading.text))
        )

    def _remember(self, reading: Reading) -> None:
        """Keeps the two latest sentences that name a period, and the first one of all."""
        if reading.dates or any(mention.unit == "month" for mention in reading.mentions):
            self._frames = [reading, *self._frames[:1], *self._frames[1:][-1:]]

    def _setting(self, index: int) -> Setting:
        unit = self.units[index]
        if index:
            last = self.units[index - 1]
            self._remember(self.reading((last.start, last.end)))
        headings = [self.reading(span) for span in unit.headings]
        setting = Setting(
            self.language, question=self.question, frames=[*self._frames[:2], *headings, *self._frames[2:]]
        )
        setting.firm = [self.reading(span) for span in unit.leads]
        for span in unit.headings:
            heading = self.reading(span)
            size = len(heading.words) / (2 if heading.chinese else 1)
            is_title = self.text.endswith("# ", 0, span[0]) and not self.text.endswith("## ", 0, span[0])
            (setting.firm if size <= SHORT_HEADING and not is_title else setting.loose).append(heading)
        nearest = [*unit.leads, *unit.headings[:1]]
        setting.advice = any(cues.ADVICE_HEADING.search(self.plain, *span) for span in nearest)
        for earlier in reversed(self.units[max(0, index - 4) : index]):
            if earlier.kind == "sentence" and earlier.block == unit.block:
                setting.earlier.append(self.reading((earlier.start, earlier.end)))
        if not setting.earlier and index and self.units[index - 1].kind == "sentence" and not unit.leads:
            before = self.units[index - 1]
            setting.loose.append(self.reading((before.start, before.end)))
        return setting


def check(text: str, evidence: Sequence[Evidence], question: str = "", *, cite: bool = True) -> Checked:
    """Finds each figure of a Markdown text in the evidence, under the labels that its clause names, or recomputes it.

    With `cite` off the text comes back unchanged, its citations neither corrected nor added.
    """
    draft = Draft(text, Sources(evidence), question)
    checked = Checked(text, [], [], [])
    edits: list[Edit] = []
    findings = Findings()
    for index, unit in enumerate(draft.units):
        sentence = text[unit.start : unit.end]
        cites = [id_ for id_ in cited_ids(sentence) if id_ in draft.sources.ids]
        judged: list[tuple[Figure, Outcome]] = []
        for span, setting in draft.parts(index):
            findings = check_sentence(draft.reading(span), setting, draft.sources, cites, findings)
            for mention, outcome in sorted(findings.figures.items(), key=lambda entry: entry[0].start):
                judged.append(
                    (
                        _figure(text, sentence, span[0] + mention.start, span[0] + mention.end, outcome),
                        outcome,
                    )
                )
        checked.figures.extend(figure for figure, _ in judged)
        if reasons := [
            _reason(figure["text"], outcome, draft.language)
            for figure, outcome in judged
            if not outcome.passed
        ]:
            checked.failures.append(Failure(sentence, unit.start, unit.end, reasons))
        if not judged and unit.kind != "heading" and draft.reading((unit.start, unit.end)).words:
            checked.unchecked.append(Sentence(sentence, unit.start, unit.end, cites))
        edits += _citation_edits(draft, unit, cites, [outcome for _, outcome in judged])
    outside = [mark for mark in marks(text) if not _inside(draft.units, mark.start())]
    edits += [
        removal(text, *mark.span()) for mark in outside if not set(ids_in(mark[0])) <= draft.sources.ids
    ]
    return checked.edited(edits) if cite else checked


def _inside(units: list[Unit], position: int) -> bool:
    index = bisect_right(units, position, key=lambda unit: unit.start) - 1
    return index >= 0 and position < units[index].end


def _figure(text: str, sentence: str, start: int, end: int, outcome: Outcome) -> Figure:
    item = outcome.evidence
    source, locator, id_ = (item["source"], item["locator"], item["id"]) if item else ("", "", "")
    figure = Figure(
        text=text[start:end], sentence=sentence, verdict=outcome.verdict, source=source, locator=locator,
        detail=outcome.detail, start=start, end=end, evidence=id_,
    )  # fmt: skip
    if outcome.cells:
        figure["cells"] = [list(at) for at in outcome.cells]
    if outcome.span:
        figure["span"] = list(outcome.span)
    if outcome.formula:
        figure["formula"] = outcome.formula
    return figure


def _reason(text: str, outcome: Outcome, language: Language) -> str:
    """One short sentence with the one right value, which is what a small model can act on."""
    why = outcome.right or outcome.detail
    if not why:
        return pick(language, f"“{text}” is not in the sources.", f"来源中没有“{text}”。")
    stop = "" if why.endswith((".”", "。”")) else pick(language, ".", "。")
    return pick(language, f"“{text}” is wrong: {why}{stop}", f"“{text}”有误：{why}{stop}")


def _citation_edits(draft: Draft, unit: Unit, cites: list[str], outcomes: list[Outcome]) -> list[Edit]:
    """Cites what the figures were found in. Another citation stays only if it can be there for the sentence's words."""
    passed = [
        outcome for outcome in outcomes if outcome.passed and outcome.evidence and outcome.evidence["id"]
    ]
    valued = [outcome for outcome in passed if outcome.actual is not None or outcome.span]
    needed = list(
        dict.fromkeys(o.evidence["id"] for o in valued or (passed if not cites else []) if o.evidence)
    )
    missing = [id_ for id_ in needed if id_ not in cites] if unit.kind != "heading" else []
    keep = set(cites)
    if missing and all(outcome.passed for outcome in outcomes):
        ideas = draft.reading((unit.start, unit.end)).ideas
        prose = {p.evidence["id"] for p in draft.sources.passages if len(ideas & p.known) * 2 >= len(ideas)}
        keep = {id_ for id_ in cites if id_ in needed or id_ in prose}
    found = marks(draft.text[unit.start : unit.end])
    edits = []
    for mark in found:
        ids = [id_ for id_ in ids_in(mark[0]) if id_ in keep] + (missing if mark is found[-1] else [])
        start, end = unit.start + mark.start(), unit.start + mark.end()
        if written(ids) != mark[0]:
            edits.append(Edit(start, end, written(ids)) if ids else removal(draft.text, start, end))
    return edits if found or not missing else [_citing(draft, unit, missing)]


def _citing(draft: Draft, unit: Unit, ids: list[str]) -> Edit:
    ending = ENDING.search(draft.text, max(unit.start, unit.end - 20), unit.end)
    at = ending.start() if ending else unit.end
    if ending and ending[0].strip(" |*_") == "":
        at += len(ending[0].rstrip(" |"))
    return Edit(at, at, (" " if draft.language == "en" else "") + written(ids))


def attach_citations(text: str, evidence: Sequence[Evidence]) -> str:
    """Gives each sentence that holds no figure the citation of the passage that it clearly restates."""
    draft = Draft(text, Sources(evidence))
    edits = []
    for unit in draft.units:
        reading = draft.reading((unit.start, unit.end))
        cited = draft.sources.ids.intersection(cited_ids(text[unit.start : unit.end]))
        figures = any(
            not mention.soft and (mention.kind != "period" or mention.periods[0].year)
            for mention in reading.mentions
            if mention.kind != "name"
        )
        if (unit.kind == "sentence" and not figures and not reading.text.rstrip().endswith(("?", "？"))) and (
            passage := restated(reading.text, draft.sources.passages)
        ):
            own = [other for other in draft.sources.passages if other.evidence["id"] in cited]
            if not restated(reading.text, own):
                edits.append(_citing(draft, unit, [passage.evidence["id"]]))
    return apply(text, edits)[0]
