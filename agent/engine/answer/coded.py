"""An answer that code worded. Its figures are cells, so it is checked by where they came from."""

from agent.evidence import Checked
from agent.evidence.ledger import Evidence, Figure


def _citation_at(text: str) -> int:
    """At the end of the first paragraph, before its full stop."""
    return len(text.partition("\n")[0].rstrip(".:。："))


def cited(item: Evidence) -> str:
    text = item["wording"]["text"]
    at = _citation_at(text)
    return f"{text[:at]} [{item['id']}]{text[at:]}"


def by_code(draft: str, evidence: list[Evidence]) -> Checked | None:
    """None unless the draft is an item's own wording, to the letter."""
    item = next((item for item in evidence if "wording" in item and cited(item) == draft), None)
    if not item:
        return None
    at, added = _citation_at(item["wording"]["text"]), len(draft) - len(item["wording"]["text"])
    figures = []
    for start, end, row, column in item["wording"]["cells"]:
        start, end = (start + added, end + added) if start >= at else (start, end)
        labels = [str(cell) for cell in item["rows"][row][:column] if isinstance(cell, str)]
        figure: Figure = {
            "text": draft[start:end],
            "sentence": draft[draft.rfind("\n", 0, start) + 1 :].partition("\n")[0].removeprefix("- "),
            "verdict": "found",
            "source": item["source"],
            "locator": item["locator"],
            "detail": ", ".join([*labels, item["columns"][column]]),
            "start": start,
            "end": end,
            "evidence": item["id"],
            "cells": [[row, column]],
        }
        figures.append(figure)
    return Checked(draft, figures, [], [])
