"""The arithmetic, which is the same for every side."""

import json
from dataclasses import dataclass

PROMPT_PARTS = ("messages", "tools", "response_format")


@dataclass(frozen=True)
class Call:
    start: float
    end: float
    request: dict
    output: int  # characters


@dataclass(frozen=True)
class Cost:
    calls: int
    in_sequence: int
    prompt: int
    output: int
    seconds: float


def characters(value):
    """As compact JSON, so that no client is charged for its spacing or its escapes."""
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False)) if value else 0


def prompt_characters(request):
    return sum(characters(request.get(part)) for part in PROMPT_PARTS)


def in_sequence(calls):
    """The longest chain in which each call starts after the one before has ended."""
    chains = []
    for call in sorted(calls, key=lambda each: each.start):
        chains.append((call.end, 1 + max((length for end, length in chains if end <= call.start), default=0)))
    return max((length for _, length in chains), default=0)


def cost_of(calls, seconds):
    prompt = sum(prompt_characters(call.request) for call in calls)
    return Cost(len(calls), in_sequence(calls), prompt, sum(call.output for call in calls), seconds)
