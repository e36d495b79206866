"""The conversation as a model sees it: bounded, and without citation marks."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from langchain_core.messages import AnyMessage

from agent.engine.words import asks_to_retry
from agent.evidence import strip_citations
from agent.tools.desk import Turn

RECORD = "deskmate"  # the key under which an answer keeps its own evidence and figures
RECENT_TURNS = 2
OLDER_QUESTIONS = 6
PAST_TURNS = 20
MOST_MESSAGES = 100


def record_of(message: AnyMessage) -> dict[str, Any]:
    record = message.additional_kwargs.get(RECORD) if message.type == "ai" else None
    return record if isinstance(record, dict) else {}


def past_records(messages: Sequence[AnyMessage]) -> list[dict[str, Any]]:
    """Latest first."""
    return list(filter(None, map(record_of, reversed(_standing(messages)))))


def last_record(messages: Sequence[AnyMessage]) -> dict[str, Any]:
    return next(iter(past_records(messages)), {})


def last_written(messages: Sequence[AnyMessage]) -> dict[str, Any]:
    """The record of the last answer that can be reworded, which a greeting or an error cannot."""
    answers = (record for record in past_records(messages) if record["status"] in ("done", "needs_review"))
    return next((record for record in answers if record.get("written", True)), {})


def earlier_questions(messages: Sequence[AnyMessage]) -> list[str]:
    asked = [question for question, _ in _turns(messages)]
    return [clipped(question, 300) for question in asked[::-1][:OLDER_QUESTIONS]]


def past_turns(messages: Sequence[AnyMessage]) -> list[Turn]:
    return [
        Turn(
            words=record["question"],
            day=record.get("day", ""),
            calls=[task["call"] for task in record["plan"] if task["call"] and task["status"] == "done"],
        )
        for record in past_records(messages)[:PAST_TURNS]
    ]


def conversation(
    messages: Sequence[AnyMessage],
    limit: int = 2000,
    labels: Sequence[str] = ("Q", "A"),
    *,
    lists: bool = True,
) -> str:
    """The last turns with their answers, after as many older questions as `limit` characters hold."""
    lines: list[str] = []
    left = limit
    for age, (question, answer) in enumerate(reversed(_turns(messages, lists=lists))):
        line = f"{labels[0]}: {clipped(question, limit // 7)}"
        if age < RECENT_TURNS:
            line += f"\n{labels[1]}: {clipped(strip_citations(answer), limit // (3 + 4 * age))}"
        if (left := left - len(line) - 1) < 0:
            break
        lines.insert(0, line)
    return "\n".join(lines)


def clipped(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _standing(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """The latest messages, without the failures that were then tried again."""
    latest = messages[-MOST_MESSAGES:]
    return [
        message
        for message, following in zip_longest(latest, latest[1:])
        if not (record_of(message).get("retry") and following and asks_to_retry(following.text))
    ]


def _turns(messages: Sequence[AnyMessage], *, lists: bool = False) -> list[tuple[str, str]]:
    turns, asked = [], ""
    for message in _standing(messages):
        if message.type == "human":
            asked = message.text
        elif message.type == "ai":
            record = record_of(message)
            answer = f"{record.get('body', message.text)}\n{record.get('listed', '') * lists}"
            turns.append((record.get("question", asked), answer))
    return turns
