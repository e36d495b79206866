"""An analysis put together by code from its tools' own findings, for a model that could only spoil them."""

from dataclasses import dataclass, field

from agent.analysis.duties import variances
from agent.analysis.reasons import period_of
from agent.analysis.sheet import Sheet
from agent.definitions.wording import listed
from agent.evidence import Checked
from agent.evidence.ledger import Evidence, Figure
from agent.lang import requests
from agent.lang.messages import tr
from agent.language import Language, pattern
from agent.query.answer import as_text

MATERIAL = 10  # percent of a budget
_JUDGEMENT = pattern(r"\bshould we\b|\b(worse|better|good|bad) for\b|该不该|要不要|是否应|不利|有利")


@dataclass
class _Text:
    language: Language
    text: str = ""
    figures: list[Figure] = field(default_factory=list)

    def block(self, words: str) -> None:
        self.text += "\n\n" * bool(self.text) + words

    def add(self, item: Evidence, start: int = 0, end: int | None = None) -> None:
        """A stretch of the item's wording, with its source after each line that stands by itself."""
        wording, mark = item["wording"], f"[{item['id']}]"
        lines = wording["text"][start:end].split("\n")
        goes_on = lines[0].startswith("- ") and self.text.rpartition("\n")[2].lstrip().startswith("- ")
        self.text += "\n" if goes_on else "\n\n" * bool(self.text)
        for n, line in enumerate(lines):
            for first, last, row, column in wording["cells"]:
                if start <= first < start + len(line):
                    at = len(self.text) - start
                    self.figures.append(_figure(item, line, (first, last), at, row, column))
            stop = len(line.rstrip(".:。："))
            is_bare = not line or line[0] in "| *"
            self.text += line if is_bare else f"{line[:stop]} {mark}{line[stop:]}"
            self.text += "\n" * (n < len(lines) - 1)
            start += len(line) + 1
        if lines[-1].startswith("|"):
            self.block(tr(self.language, "Source: {mark}", mark=mark))


def _figure(item: Evidence, line: str, span: tuple[int, int], at: int, row: int, column: int) -> Figure:
    labels = [str(cell) for cell in item["rows"][row][:column] if isinstance(cell, str)]
    return {
        "text": item["wording"]["text"][slice(*span)],
        "sentence": line.removeprefix("- "),
        "verdict": "found",
        "source": item["source"],
        "locator": item["locator"],
        "detail": ", ".join([*labels, item["columns"][column]]),
        "start": at + span[0],
        "end": at + span[1],
        "evidence": item["id"],
        "cells": [[row, column]],
    }


def composed(evidence: list[Evidence], request: str, language: Language) -> Checked:
    """Its figures are cells, so it is checked by where they came from."""
    out, is_review = _Text(language), bool(requests.REVIEW.search(request))
    actions = tr(language, "Actions")
    sections: dict[str, list[Evidence]] = {}
    for item in evidence:
        over_time = tr(language, "Month by month") * is_review
        is_monthly = is_review and item["tool"] == "pivot" and len(item["rows"]) > 2
        sections.setdefault(item.get("heading", over_time), []).append(
            _as_table(item, language) if is_monthly else item
        )
    duties, told = sections.pop(actions, []), {}
    leads = [item for item in evidence if item["tool"] == "explain" and "sql" in item]
    if is_review and leads:
        out.block(f"# {_title(leads[0], language)}\n\n## " + tr(language, "Summary"))
        for item in leads:
            told[item["id"]] = len(item["wording"]["text"].partition("\n\n")[0])
            out.add(item, end=told[item["id"]])
    for heading, items in sections.items():
        if heading and out.text:
            out.block(f"## {as_text(heading)}")
        for item in items:
            if (start := told.get(item["id"], -2) + 2) < len(item["wording"]["text"]):
                out.add(item, start)
    quoted = [item for item in evidence if item["tool"] == "reasons" and item.get("segments")]
    if leads:
        out.block(_causes_note(bool(quoted), language))
    if _JUDGEMENT.search(request) and not is_review:
        out.block(
            tr(
                language,
                "These are the findings. Whether they are good or bad for you, and what to do, is not judged here.",
            )
        )
    proposals = _proposals(leads, quoted, language) if is_review else []
    if duties or proposals:
        out.block(f"## {actions}")
        for item in duties:
            out.add(item)
        out.text += ("\n" if duties else "\n\n") * bool(proposals) + "\n".join(proposals)
    return Checked(out.text, out.figures, [], [])


def _as_table(item: Evidence, language: Language) -> Evidence:
    """A query's rows in place of its wording, which would give each a sentence."""
    width = sum("aggregate" not in meaning for meaning in item["meanings"])
    columns = dict(zip(item["columns"][width:], item["meanings"][width:], strict=True))
    sheet = Sheet(language, "", item["columns"][:width], columns)
    rows = [
        sheet.add(row[:width], *(c if isinstance(c, int | float) else None for c in row[width:]))
        for row in item["rows"]
    ]
    sheet.table(
        rows,
        [n for n, meaning in enumerate(columns.values()) if meaning.get("role") not in ("share", "rank")],
    )
    return {**item, "wording": sheet.evidence("", "", "")["wording"]}


def _title(lead: Evidence, language: Language) -> str:
    period = period_of(lead).words(language)
    return tr(language, "Business review: {period}", period=period)


def _causes_note(is_quoted: bool, language: Language) -> str:
    if is_quoted:
        return tr(
            language,
            "The numbers show where the difference arose. Any reasons are the documents' own, and are "
            "not tested here.",
        )
    return tr(
        language,
        "The numbers show where the difference arose, not its cause. No reason from a document is given here.",
    )


def _proposals(leads: list[Evidence], quoted: list[Evidence], language: Language) -> list[str]:
    """What follows from the figures alone: a gap that has lasted, and a gap that nobody has accounted for."""
    if not leads:
        return []
    now, so_far, lines = variances(leads[0]), variances(leads[-1]) if len(leads) > 1 else {}, []
    material = [name for name, percent in now.items() if abs(percent) >= MATERIAL]
    for way, sign in ((tr(language, "under"), -1), (tr(language, "over"), 1)):
        lasting = [name for name in material if min(sign * now[name], sign * so_far.get(name, 0)) >= MATERIAL]
        if names := as_text(listed(lasting, language)):
            lines.append(
                tr(
                    language,
                    "- Revisit the forecast for {names}: well {way} budget both in the period and for the year to date.",
                    names=names,
                    way=way,
                )
            )
    explained = {name for item in quoted for name in item["segments"]}
    silent = [name for name in (material if now else leads[0]["segments"][:1]) if name not in explained]
    if names := as_text(listed(silent, language)):
        lines.append(tr(language, "- Ask for an explanation of {names}: no document gives one.", names=names))
    return lines
