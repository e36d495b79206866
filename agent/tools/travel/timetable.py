"""`timetable`: departures between two places on a day, from a GTFS feed or a ticket service."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, Field

from agent.evidence.ledger import Evidence
from agent.lang.messages import in_language, listing, msg, tr
from agent.language import Language, language_of, pattern
from agent.models.profile import profile
from agent.settings import settings
from agent.tools.base import Arguments, NeedsInput, Schema, Unavailable, tool
from agent.tools.desk import Desk
from agent.tools.travel import EXAMPLES
from agent.tools.travel.board import Board
from agent.tools.travel.calls import Words, earlier_calls, form, text_of
from agent.tools.travel.days import Days
from agent.tools.travel.departure import Departure
from agent.tools.travel.lookups import LookupFailed, fetch
from agent.tools.travel.places import destination_in, is_missing, said_place
from agent.tools.travel.policies import rule_for_the_rest
from agent.tools.travel.unread import unread_words
from agent.tools.travel.when import date_hint, days_of, settled_date
from agent.tools.travel.wishes import ALL_DAY, Wish, wish_in

if TYPE_CHECKING:
    from agent.tools.travel.gtfs import Feed

SHOWN_IN_CHAT = 6
MOST = 1000
MOST_DAYS = 2
ENDS = ("origin", "destination")
_WAY_BACK = pattern(r"\b(back|return)\b|[回返]程|回[来去]")


class Tickets(BaseModel):
    departures: list[Departure]


def _describe(arguments: Arguments, desk: Desk) -> str:
    origin, destination, day = (arguments.get(key) or "?" for key in ("origin", "destination", "date"))
    return tr(
        desk.language,
        "Find departures from {origin} to {destination}, {day}",
        origin=origin,
        destination=destination,
        day=day,
    )


def _schema(desk: Desk) -> Schema:
    required = {"origin": "", "destination": "", "date": date_hint(desk, "timetable")}
    if not profile().trust:  # code reads the wishes, which saves a small model writing them
        return form(required)
    heard = str(wish_in(desk.question))
    only = "transport, time of day, or cheapest, fastest, first, last or all"
    return form(required, {"only": only + (f'; "" means {heard}' if heard else "")})


def _complete(arguments: Arguments, desk: Desk) -> Arguments:
    """What the model left out comes from the message, and then from the last journey."""
    calls = earlier_calls(desk, "timetable")
    given, *trips = ([text_of(call, end) for end in ENDS] for call in (arguments, *calls))
    last, before = (calls[0], trips[0]) if calls else ({}, ["", ""])
    is_same_trip = bool(last) and not unread_words(desk)  # it names no place, and asks nothing else
    if is_same_trip and (not profile().trust or not any(given)):
        outward = next(trip for trip in reversed(trips) if set(trip) == set(before))
        given = outward[::-1] if _WAY_BACK.search(desk.question) else before
    ends = [said_place(place, desk) for place in given]
    for this, other in ((0, 1), (1, 0)):
        if is_missing(given[this]):  # the way back swaps the ends
            ends[this] = before[other] if before[this] == ends[other] else before[this]
    ends[1] = ends[1] or destination_in(desk.question) * is_missing(given[1])
    wish = wish_in(text_of(arguments, "only")).filled(wish_in(desk.question))
    if not all(end and end.casefold() in desk.question.casefold() for end in ends):  # not a request in full
        asked_back = desk.past[0]["words"] if desk.past and not desk.past[0]["calls"] else ""
        kept = wish_in(text_of(last, "only"))
        order = kept.order if is_same_trip and ends == before and wish == Wish() else ""
        wish = wish.filled(wish_in(asked_back)).filled(
            Wish(kept.modes, kept.hours if ends == before else None, order)
        )
    call = dict(zip(ENDS, ends, strict=True))
    call["date"] = settled_date(text_of(arguments, "date"), desk, "timetable")
    rest = {name: value for name, value in arguments.items() if name not in (*call, "only")}
    return call | ({"only": str(wish)} if str(wish) else {}) | rest


@tool(outward=True, schema=_schema, describe=_describe, complete=_complete, verbatim=True)
def timetable(
    desk: Desk,
    origin: Words = "",
    destination: Words = "",
    date: Words = "",
    only: Words = "",
    limit: Annotated[int, Field(ge=1)] | None = None,
) -> list[Evidence]:
    """Direct trains, buses and flights. Copy the person's words; use "" for what they did not say."""
    language = language_of(desk.question or origin + destination)
    origin, destination = origin.strip(), destination.strip()
    days, wish = days_of(date, desk.now.date()), wish_in(only)
    _require("" if origin == destination else origin, destination, days, language)
    is_whole_answer = bool(desk.question) and not (
        profile().analyses or unread_words(desk, [origin, destination])
    )
    boards = [
        Board(origin, destination, day, language, bool(desk.question), desk.question * is_whole_answer)
        for day in days
    ]
    limit = limit or (SHOWN_IN_CHAT if desk.question and wish.order != "all" else MOST)
    look_up = _from_service if settings().ticket_api_url else _from_feed
    lists = [look_up(board, wish, limit, desk.now) for board in boards]
    # A small model plans one lookup, and "what would a student pay?" takes two.
    return lists + ([] if profile().trust else rule_for_the_rest(desk, [origin, destination]))


def _require(origin: str, destination: str, days: Days, language: Language) -> None:
    gaps = [
        (not origin, msg("Where are you leaving from?")),
        (not destination, msg("Where are you going?")),
        (not 0 < len(days) <= MOST_DAYS, msg("On which date will you travel?")),
    ]
    if asked := [in_language(wording, language) for missing, wording in gaps if missing]:
        raise NeedsInput(
            tr(language, "{asked}", context="asking", asked=msg(" ", context="between questions").join(asked))
        )


def _still_to_leave(board: Board, wish: Wish, now: datetime) -> Wish:
    start, end = wish.hours or ALL_DAY
    passed = now.hour * 60 + now.minute if board.in_chat and board.day == now.date() else 0
    return replace(wish, hours=(max(start, passed), end)) if passed <= end else wish


def _from_feed(board: Board, wish: Wish, limit: int, now: datetime) -> Evidence:
    from agent.tools.travel.gtfs import (
        open_feed,
    )  # DuckDB, which a question about the rules need not wait for

    chosen = settings().gtfs_feed
    path = Path(chosen).expanduser() if chosen else EXAMPLES / "gtfs"
    feed = open_feed(path)
    notice = "" if chosen else tr(board.language, "This example timetable is made up; do not travel by it.")
    origins, destinations = (
        _stops(feed, name, board.language, notice) for name in (board.origin, board.destination)
    )
    if feed.first <= board.day <= feed.last:
        found = feed.departures(origins, destinations, board.day, board.language, from_midnight=board.in_chat)
        there = now.astimezone(feed.zone_at(min(origins)) or now.tzinfo)
        evidence = board.show(found, _still_to_leave(board, wish, there), limit)
    else:
        evidence = board.statement(
            msg("unknown, as the timetable covers only {first} to {last}.", first=feed.first, last=feed.last)
        )
    evidence["source"] = path.name if chosen else tr(board.language, "example timetable")
    if notice:
        evidence["notice"] = notice
    return evidence


def _stops(feed: "Feed", name: str, language: Language, notice: str) -> set[str]:
    if stops := feed.stations.find(name):
        return stops
    known = [feed.stations.shown(station, language) for station in feed.stations.stops]
    options = feed.stations.suggest(name, language) or (known if len(known) <= 15 else [])
    if options:
        asked = tr(
            language,
            "The timetable has no station called “{name}”. Which do you mean: {options}?",
            name=name,
            options=listing(options),
        )
    else:
        asked = tr(language, "The timetable has no station called “{name}”. Which do you mean?", name=name)
    raise NeedsInput(f"{asked} {notice}".strip())


def _from_service(board: Board, wish: Wish, limit: int, now: datetime) -> Evidence:
    query = {"origin": board.origin, "destination": board.destination, "date": str(board.day)}
    try:
        found = fetch(Tickets, settings().ticket_api_url, query).departures
    except LookupFailed as error:
        if error.status == 422:
            raise NeedsInput(
                tr(
                    board.language,
                    "The ticket service does not know {origin} or {destination}. Which places do you mean?",
                    origin=board.origin,
                    destination=board.destination,
                )
            ) from None
        raise Unavailable(
            tr(board.language, "The ticket service is unavailable (TICKET_API_URL: {error}).", error=error)
        ) from None
    evidence = board.show(found, _still_to_leave(board, wish, now), limit)
    evidence["source"] = tr(board.language, "ticket service")
    return evidence
