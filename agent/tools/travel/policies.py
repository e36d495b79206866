"""`policies`: ticket rules from a Qdrant collection, the person's folder, or the made-up examples."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from agent.checking import passage_evidence
from agent.evidence.ledger import Evidence
from agent.files import open_folder
from agent.files.shapes import Passage
from agent.files.words import query_terms, terms
from agent.lang.messages import tr
from agent.lang.words import is_empty
from agent.language import language_of
from agent.models.profile import profile
from agent.settings import settings
from agent.tools.base import ONE_QUERY, Arguments, Schema, Unavailable, tool
from agent.tools.desk import Desk
from agent.tools.travel import EXAMPLES
from agent.tools.travel.calls import earlier_calls, form
from agent.tools.travel.days import days_in
from agent.tools.travel.qdrant import search_collection
from agent.tools.travel.unread import unread_words
from agent.tools.travel.wishes import ANY_MODE, modes_named, wish_in

PASSAGES = 3
CANDIDATES = 20


def _describe(arguments: Arguments, desk: Desk) -> str:
    query = arguments.get("query", "")
    return tr(desk.language, "Search the rules for “{query}”", query=query)


def _schema(desk: Desk) -> Schema | None:
    """A small model's query loses the person's words, so it writes none."""
    if profile().trust:
        return ONE_QUERY
    wish, last = wish_in(desk.question), [call["tool"] for turn in desk.past[:1] for call in turn["calls"]]
    may_be_a_journey = (
        last == ["timetable"] or wish.hours or wish.order or days_in(desk.question, desk.now.date())
    )
    # It would take "改成周五" to the rules on changes, though none of them has a word of it.
    return (
        None
        if may_be_a_journey and earlier_calls(desk, "timetable") and not rule_for_the_rest(desk)
        else form({})
    )


def _complete(arguments: Arguments, desk: Desk) -> Arguments:
    return {**arguments, "query": arguments.get("query") or desk.question}


@tool(schema=_schema, describe=_describe, complete=_complete)
def policies(query: str, desk: Desk) -> list[Evidence]:
    """Find refund, change and baggage rules by keywords."""
    matching = _search(query, desk)
    passages = _best(matching, query, desk)
    if desk.past and query.strip() == desk.question.strip():
        # No model has put this message in context, so the best match for the conversation is added.
        together = _search(query, desk, *(turn["words"] for turn in desk.past[:2]))
        best = _best([passage for passage in together if passage in matching or not matching], query, desk)[
            :1
        ]
        passages += [passage for passage in best if passage not in passages]
    return [_evidence(passage, query, desk) for passage in passages]


def rule_for_the_rest(desk: Desk, places: Sequence[str] = ()) -> list[Evidence]:
    """The one rule that bears most on what a list of departures leaves unanswered: "as a student"."""
    if words := " ".join(word for word in unread_words(desk, places) if not is_empty(word.lower())):
        with suppress(Unavailable):
            return [
                _evidence(passage, words, desk) for passage in _best(_search(words, desk), words, desk)[:1]
            ]
    return []


def _best(matching: list[Passage], query: str, desk: Desk) -> list[Passage]:
    """A small model applies whichever rule it is shown, so it gets none for another transport, or that barely matches."""
    if profile().trust:
        return matching[:PASSAGES]
    said = [query, desk.question, *(turn["words"] for turn in desk.past)]
    wanted = next(filter(None, (set(wish_in(words).modes) for words in said)), set(ANY_MODE))
    fitting = [p for p in matching if wanted & (modes_named(p.text) or wanted)] or matching
    words = set(query_terms(query)[1])
    shared = [len(words.intersection(terms(passage.text))) for passage in fitting[:PASSAGES]]
    return [passage for passage, count in zip(fitting, shared, strict=False) if 3 * count >= 2 * shared[0]]


def _examples(query: str, desk: Desk) -> tuple[list[Path], list[Path]]:
    """The made-up rules that apply, and the person's own files."""
    folder = EXAMPLES / "policies"
    own = [path for path in desk.paths if path.resolve() != folder.resolve()]
    has_examples = not settings().qdrant_url and (not own or own != desk.paths)
    return [folder / language_of(query)] * has_examples, own


def _search(query: str, desk: Desk, *more: str) -> list[Passage]:
    words = re.sub(r"(?<![A-Za-z\d])\d+", " ", " ".join([query, *more]))  # a child of 8 is no bag of 8 kg
    if settings().qdrant_url:
        return search_collection(words, CANDIDATES, desk)
    examples, own = _examples(query, desk)
    return open_folder([*examples, *own], desk.cache).search(words, CANDIDATES)


def _evidence(passage: Passage, query: str, desk: Desk) -> Evidence:
    item = passage_evidence(passage, "policies")
    if any((folder / passage.source).is_file() for folder in _examples(query, desk)[0]):
        language = language_of(desk.question or query)
        item["notice"] = tr(language, "These example rules are made up; check your carrier's own.")
    return item
