"""Which of a day's departures a traveller wants: by what, at what time and in what order."""

import re
from dataclasses import dataclass
from typing import get_args

from agent.lang.numbers import whole_number
from agent.language import pattern
from agent.tools.travel.days import HAN_NUMBER, MONTH, plain
from agent.tools.travel.departure import DAY, Departure, Mode, clock, minutes

Hours = tuple[int, int]  # minutes of the day
ALL_DAY: Hours = (0, 2 * DAY)
ANY_MODE: tuple[str, ...] = get_args(Mode)

_MODES = {
    "train": r"\b(?:trains?|rail)\b|火车|高铁|动车|列车",
    "bus": r"\b(?:bus|coach)(?:es)?\b|汽车|大巴|巴士|客车",
    "flight": r"\b(?:flights?|fly(?:ing)?|planes?)\b|飞机?|航班|机票",
    "ferry": r"\b(?:ferry|ferries|boats?)\b|轮渡|船",
}
_EVERY_MODE = pattern(
    r"\b(any|all|every|other) (means|modes?|ways?|transport)\b|(所有|任何|其他|别的|不限)(交通|方式)"
)
# What stands before a kind of transport that is not wanted. 有没有 and 要不 refuse nothing.
_REFUSAL = pattern(
    r"(?:\b(?:no|not|without|except|avoid|instead of|(?:rather|other) than)|n't)"
    r"(?: (?:want|like|need|to|take|go|travel|by|for|a|an|the|any))* $"
    r"|(?:(?<![是要能想坐可])不[想要用]?|别|除了)(?:坐|乘坐?|搭|看|选|考虑)?$"
)
_AND_ALSO = pattern(r",? ?(?:or|nor|和|或者?|、) ?")
_ORDERS = {
    "cheapest": pattern(r"\bcheape(st|r)\b|便宜"),
    "fastest": pattern(r"\b(fast|quick)est\b|最快"),
    "last": pattern(r"\b(last|latest)\b(?! (week|month|year|time|night))|最晚|末班|最后"),
    "first": pattern(r"\b(first|earliest)\b(?![ -](class|of))|最早|首班|第一[班趟]"),
    "all": pattern(r"\ball\b(?! (day|means))|\bevery (one|train|bus|flight|departure)|都列|全部|所有"),
}
_PARTS_OF_DAY = {
    r"\b(?:all|whole|entire) day\b|\bany ?time\b|全天|一整天|不限时[间段]": ALL_DAY,
    r"\bmorning\b|上午|早上|早晨|[今明]早": (0, 12 * 60),
    r"\b(?:at noon|midday)\b|中午": (11 * 60, 14 * 60),
    r"\bafternoon\b|下午": (12 * 60, 18 * 60),
    r"\b(?:evening|night|tonight)\b|晚上|傍晚|[今明]晚|(?<!最)后晚|夜里": (17 * 60, 2 * DAY),
}
ARRIVING = pattern(r"\barriv|\bget (there|to|in)\b|到达|抵达|[前点]到(?!\d)")
_GREETING = pattern(r"\bgood (morning|afternoon|evening|night)\b|(早上|上午|中午|下午|晚上)好")
_CLOCK = pattern(
    r"\b(?P<word>after|before|by|at|around) (?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap]m\b)?"
    rf"(?![\d/-]|st|nd|rd|th| ?{MONTH}\b)"
)
_HAN_CLOCK = pattern(
    rf"(?!(?<![上午十])一点)(?P<hour>{HAN_NUMBER})(?:点(?P<half>半)?|:)(?P<minute>\d\d)?分?钟?[以之]?(?P<word>[前后]?)"
)


@dataclass(frozen=True)
class Wish:
    """A part that is empty was not spoken of."""

    modes: tuple[str, ...] = ()
    hours: Hours | None = None
    order: str = ""

    def filled(self, other: "Wish") -> "Wish":
        """With what it leaves open taken from another. "No flights" narrows the other's kinds."""
        narrowed = tuple(mode for mode in other.modes if mode in self.modes)
        is_refusal = "other" in self.modes and self.modes != ANY_MODE
        modes = (is_refusal and narrowed) or self.modes or other.modes
        return Wish(modes, self.hours or other.hours, self.order or other.order)

    def allows(self, each: Departure) -> bool:
        start, end = self.hours or ALL_DAY
        return each.mode in (self.modes or ANY_MODE) and start <= minutes(each.departure) <= end

    def __str__(self) -> str:
        """In words that `wish_in` reads back."""
        refused = [f"no {mode}" for mode in ANY_MODE if mode not in self.modes]
        start, end = self.hours or ALL_DAY
        times = [f"after {clock(start)}"] * (start > 0) + [f"before {clock(end)}"] * (end < ALL_DAY[1])
        modes = refused if "other" in self.modes else self.modes
        return ", ".join(filter(None, [*modes, *times, self.order]))


def wish_in(text: str) -> Wish:
    text = _GREETING.sub("", plain(text))
    order = next((name for name, words in _ORDERS.items() if words.search(text)), "")
    return Wish(_modes_in(text), hours_in(text), order)


def modes_named(text: str) -> set[str]:
    """Whether or not they are wanted."""
    return {mode for mode, words in _MODES.items() if pattern(words).search(text)}


def _modes_in(text: str) -> tuple[str, ...]:
    named = sorted(
        (match.span(), mode)
        for mode, words in _MODES.items()
        for match in pattern(rf"(?:{words})(?!站| station)").finditer(text)
    )
    wanted: set[str] = set()
    refused: set[str] = set()
    refusal_ends = None
    for (start, end), mode in named:
        goes_on = refusal_ends is not None and _AND_ALSO.fullmatch(text[refusal_ends:start])
        refusal_ends = end if goes_on or _REFUSAL.search(text[:start]) else None
        (refused if refusal_ends else wanted).add(mode)
    if wanted - refused:
        return tuple(mode for mode in ANY_MODE if mode in wanted - refused)
    return (
        tuple(mode for mode in ANY_MODE if mode not in refused) if refused or _EVERY_MODE.search(text) else ()
    )


def hours_in(text: str) -> Hours | None:
    """The minutes of the day between which the traveller wants to leave, if the text says."""
    text = plain(text)
    parts = [hours for words, hours in _PARTS_OF_DAY.items() if pattern(words).search(text)]
    clocks = list(_CLOCK.finditer(text)) or list(_HAN_CLOCK.finditer(text))
    if ARRIVING.search(text):
        return None  # the time is about the other end of the journey
    if not clocks:
        return (min(p[0] for p in parts), max(p[1] for p in parts)) if parts else None
    start, end = ALL_DAY
    for time in clocks:
        at = _minutes(time, parts)
        if time["word"] in ("before", "by", "前") or (start and not time["word"]):
            end = at
        elif not start:
            is_exact = time["word"] in ("after", "后") or len(clocks) > 1
            start = at if is_exact else max(0, at - 60)
    return start, end


def _minutes(time: re.Match[str], parts: list[Hours]) -> int:
    hour = whole_number(time["hour"])
    if time["half"] in ("am", "pm"):
        hour = hour % 12 + 12 * (time["half"] == "pm")
    elif parts and hour <= 12 and hour * 60 < parts[0][0]:  # "3 in the afternoon"
        hour += 12
    return hour * 60 + int(time["minute"] or 0) + 30 * (time["half"] == "半")
