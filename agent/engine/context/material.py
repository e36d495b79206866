"""Evidence and colleagues' work, laid out for a model within a bound."""

from collections.abc import Sequence

from agent.engine.context.excerpts import excerpts
from agent.engine.context.workings import workings
from agent.engine.state import Finding
from agent.evidence.ledger import Evidence
from agent.lang.messages import tr
from agent.lang.words import cues_in, signals
from agent.language import Language
from agent.models.profile import profile
from agent.teams.prompts import LABELS, PARTIAL

CUT = " [… cut]"


def material(
    evidence: Sequence[Evidence],
    findings: Sequence[Finding],
    language: Language,
    *,
    cite: bool = True,
    limit: int | None = None,
) -> str:
    shown, _, texts = _laid_out(evidence, findings, limit)
    blocks = []
    for item, text in zip(shown, texts, strict=False):
        label = f"[{item['id']}] " if cite and item["id"] else ""
        place = (
            item["source"] if "rows" in item or "digest" in item else f"{item['source']}, {item['locator']}"
        )
        if "wording" in item and "description" in item and sum("wording" in each for each in shown) > 1:
            place = item["description"]  # what was measured, which tells one result from another
        blocks.append(f"{label}({place.rstrip(', ')}) {text}")
    labels = LABELS[language]
    sections = [(labels["evidence"], blocks), (labels["work"], texts[len(shown) :])]
    parts = [f"{label}:\n" + "\n\n".join(items) for label, items in sections if items]
    is_partial = any(text.endswith(CUT) for text in texts) or any("row_count" in item for item in shown)
    return "\n\n".join(parts + [PARTIAL[language]] * is_partial)


def _laid_out(
    evidence: Sequence[Evidence], findings: Sequence[Finding], limit: int | None
) -> tuple[list[Evidence], list[str], list[str]]:
    """The items that are shown; their texts and then the colleagues'; and those texts as they fit."""
    shown = [item for item in evidence if seen_as(item)]
    texts = [*map(seen_as, shown), *(finding["output"] for finding in findings if finding["output"])]
    return shown, texts, fitted(texts, limit or profile().room)


def seen_as(item: Evidence) -> str:
    return item.get("digest", item["text"])


def cut_short(
    evidence: Sequence[Evidence], findings: Sequence[Finding], limit: int | None = None
) -> list[Evidence]:
    shown, whole, texts = _laid_out(evidence, findings, limit)
    return [item for item, before, after in zip(shown, whole, texts, strict=False) if before != after]


def cut_notes(
    evidence: Sequence[Evidence], findings: Sequence[Finding], language: Language, limit: int | None = None
) -> list[str]:
    """What to tell the person where `material` could not hold everything."""
    _, whole, texts = _laid_out(evidence, findings, limit)
    if whole == texts:
        return []
    sources = list(dict.fromkeys(item["source"] for item in cut_short(evidence, findings, limit)))
    names = ", ".join(sources[:5] + ["…"] * (len(sources) > 5)) or LABELS[language]["work"]
    share = 100 * sum(map(len, texts)) // sum(map(len, whole))
    return [
        tr(
            language,
            "The model read only {share}% of what was found, so the text says nothing about the rest of: {names}.",
            share=share,
            names=names,
        )
    ]


def focused(
    evidence: Sequence[Evidence], question: str, language: Language, *, is_brief: bool
) -> list[Evidence]:
    """The evidence as the writer sees it: with code's arithmetic, and for a short answer without the chaff."""
    worked = {
        item["id"]: lines
        for item in evidence
        if "wording" not in item and (lines := workings(item, question, language))
    }
    shown = {item["id"]: seen_as(item) for item in evidence}
    size = profile().excerpts * (2 if language == "zh" else 3) // 3  # a Chinese token takes fewer bytes
    if is_brief and sum(len(text.encode()) for text in shown.values()) > size // (4 if worked else 1):
        # Anything that counts, ranks or compares needs every row of a table, and not only those with its words.
        is_lookup = (
            not worked
            and not signals("position", question)
            and all(cue.kind in ("which", "by") for cue in cues_in(question))
        )
        uncut = {"sql", "wording", "whole", "formula", "notice"} | (set() if is_lookup else {"rows"})
        cut = [item["id"] for item in evidence if not item.keys() & uncut]
        size //= 4 if worked else 1
        shown |= zip(cut, excerpts([shown[name] for name in cut], question, size), strict=True)
    heading = LABELS[language]["worked"]
    shown |= {name: "\n".join([shown[name], f"{heading}:", *lines]) for name, lines in worked.items()}
    # The last lines before the question are heeded most.
    ordered = sorted(evidence, key=lambda item: item["id"] in worked)
    return [
        item if shown[item["id"]] == item["text"] else {**item, "digest": shown[item["id"]]}
        for item in ordered
    ]


def as_found(item: Evidence) -> str:
    """Evidence in an answer with no writer, its lines kept apart in Markdown."""
    return seen_as(item).replace("\n", "  \n") + f" [{item['id']}]"


def fitted(texts: list[str], limit: int) -> list[str]:
    """The longest texts are cut first, at the end of a line where there is one."""
    cap, left = limit, limit
    for position, size in enumerate(sorted(map(len, texts))):
        cap = left // (len(texts) - position)
        if size > cap:
            break
        left -= size
    return [text if len(text) <= cap else _cut(text, cap) for text in texts]


def _cut(text: str, cap: int) -> str:
    end = max(text.rfind(mark, cap // 2, cap) for mark in ("\n", ". ", "。"))
    return text[: end + 1 if end > 0 else cap].rstrip() + CUT
