"""The days of a call. The model's choice stands, and a day that was once worked out stays that day."""

from datetime import date, timedelta

from agent.language import pattern
from agent.models.profile import profile
from agent.tools.desk import Desk
from agent.tools.travel.calls import earlier_calls, text_of
from agent.tools.travel.days import Days, days_in, plain
from agent.tools.travel.wishes import ARRIVING, hours_in

_NOW = pattern(r"\b(now|current(ly)?|next (train|bus|flight|coach|one))\b|现在|目前|下一[班趟]")
_SAME_DAY = pattern(r"(on )?(the same|same|that|the) (day|date)|then|[那当同这]一?[天日]|到时候?")
_NEXT_DAY = pattern(r"\b(next|following) day\b|\bday (after(?! tomorrow)|later)\b|第二天|后一天|次日|晚一天")
_DAY_BEFORE = pattern(r"\bday (before(?! yesterday)|earlier)\b|\bprevious day\b|前一天|早一天")


def days_of(wording: str, today: date) -> Days:
    named = _flat(days_in(wording, today))
    return named or [today] * bool(_NOW.search(wording))


def date_hint(desk: Desk, tool: str) -> str:
    """Code's reading is shown, so that a model has no date to work out."""
    if not profile().trust:  # code fills it in, and a hint that changes would spoil the prompt cache
        return "the person's words"
    usual = _written(_implied(desk, tool) or [])
    return "the person's words, or YYYY-MM-DD" + (f'; "" means {usual}' if 0 < len(usual) < 30 else "")


def settled_date(wording: str, desk: Desk, tool: str) -> str:
    """The days in ISO form; "" if the traveller named none, and "?" if which they mean is unclear."""
    days = _chosen(wording, desk)
    days = _implied(desk, tool) if days is None else days
    return "" if days is None else _written(days) or "?"


def _chosen(wording: str, desk: Desk) -> Days | None:
    """The model's days. None where it gave none, or where they can only be its own guess."""
    today, said = desk.now.date(), _said(desk)
    message, chosen = said[0][0], days_of(wording, today)
    if not chosen:
        is_no_day = _SAME_DAY.fullmatch(plain(wording)) or _shift(wording) or hours_in(wording)
        # Otherwise it is a day that code cannot place, such as a movable feast.
        return [] if wording and not is_no_day and plain(wording) in plain(message) else None
    if set(chosen) & set(days_of(message, today)):
        return chosen
    earlier = [days_of(text_of(call, "date"), today) for call in earlier_calls(desk, "timetable", "weather")]
    if chosen in earlier and _written(chosen) == wording:
        return chosen
    for words, then in [] if _shift(message) else said[1:]:
        # Yesterday's "tomorrow" is today.
        meant = dict(zip(_flat(days_in(words, today)), _flat(days_in(words, then)), strict=False))
        if meant.keys() >= set(chosen):
            return [meant[day] for day in chosen]
    if not profile().trust and not (_shift(message) and _coming(message, today)):
        return None  # a small model that departs from the days named has miscounted, or made one up
    has_basis = any(earlier) or any(any(days_in(words, today)) for words, _ in said)
    return chosen if has_basis and chosen[-1] > today and all(days_in(message, today)) else None


def _implied(desk: Desk, tool: str) -> Days | None:
    """The days to come that the message names, or else those of the conversation so far."""
    (message, today), *before = _said(desk)
    named = days_in(message, today)
    if not all(named):
        return []
    if coming := _coming(message, today):
        return coming
    # A journey keeps its own day, though the weather was asked for another.
    calls = earlier_calls(desk, tool) * (tool == "timetable") + earlier_calls(desk, "timetable", "weather")
    unused = [_coming(*words) for words, turn in zip(before, desk.past, strict=True) if not turn["calls"]]
    asked_back = unused[:1] if desk.past and not desk.past[0]["calls"] else []
    candidates = [*asked_back, *(days_of(text_of(call, "date"), today) for call in calls), *unused]
    if days := next(filter(None, candidates), None):
        return [day + timedelta(_shift(message)) for day in days]
    return days_of(message, today) or None


def _said(desk: Desk) -> list[tuple[str, date]]:
    """The traveller's messages with the day of each, latest first."""
    today, message = desk.now.date(), " ".join(desk.question.split())
    before = [(turn["words"], date.fromisoformat(turn["day"] or str(today))) for turn in desk.past]
    if before and not desk.past[0]["calls"]:  # a request that we asked back about comes again with its answer
        message = message.removeprefix(f"{before[0][0]} ")
    return [(message, today), *before]


def _coming(words: str, today: date) -> Days:
    return sorted({day for day in _flat(days_in(words, today)) if day >= today})


def _flat(named: list[Days]) -> Days:
    return list(dict.fromkeys(day for days in named for day in days))


def _written(days: Days) -> str:
    return ", ".join(map(str, days[:30]))


def _shift(words: str) -> int:
    if ARRIVING.search(words):  # "when does it arrive the next day?"
        return 0
    return bool(_NEXT_DAY.search(words)) - bool(_DAY_BEFORE.search(words))
