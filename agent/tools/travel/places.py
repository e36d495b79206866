"""The places of a call. The model's choice stands, unless it is a place that nobody named."""

import re
import unicodedata
from difflib import get_close_matches

from agent.language import pattern
from agent.tools.desk import Desk
from agent.tools.travel.calls import earlier_calls, text_of

HAN = re.compile(r"[一-鿿]")
# These begin many names and are not a name themselves.
NAME_STARTS = {
    "san", "santa", "saint", "st", "new", "los", "las", "port", "fort", "north", "south", "east", "west", "the",
}  # fmt: skip
_KINDS_OF_STOP = {"station", "airport", "terminal", "central", "机场", "车站", "运站"}

_THERE = pattern(
    r"\bdestination\b|(?<!is )(?<!are )\bthere\b(?! (is|are|be)\b)|目的地|那边|那里|那儿|当地|终点"
)
_NO_PLACE = pattern(
    r"(the |my |your )?(here|there|home|destination|origin|city|unknown|none|null|n/a|(current )?location"
    r"|train|flight|bus|weather|today|tomorrow)s?|这里|这边|本地|家|出发地|目的地|那边|那里|那儿|当地|未知"
    r"|高铁|火车|飞机|天气|今天|明天|[-?？.…]*"
)
_DESTINATION = re.compile(
    r"\bto ([A-Z][\w']+(?: [A-Z][\w']+)*)"
    r"|(?:[到去至]|飞往?)([一-鿿]{2,6}?)(?=[的有坐要最]|高铁|火车|动车|航班|机票|飞机|汽车|大巴|[今明后]天|\W|$)"
)


def fold(text: str) -> str:
    """Lower case, with no accents or punctuation."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c)
    )
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"['’]", "", letters)))


def romanise(text: str) -> str:
    """北京南 as "beijingnan", and Latin text with its spaces removed."""
    if HAN.search(text):
        from pypinyin import lazy_pinyin

        text = "".join(lazy_pinyin(text))
    return fold(text).replace(" ", "")


def is_missing(place: str) -> bool:
    return bool(_NO_PLACE.fullmatch(place))


def said_place(place: str, desk: Desk) -> str:
    """The place as far as the traveller named it, or "" if they did not."""
    if is_missing(place):
        return ""
    calls = earlier_calls(desk, "timetable", "weather")
    used = [text_of(call, name) for call in calls for name in ("origin", "destination", "place")]
    said = fold("\n".join([desk.question, *(turn["words"] for turn in desk.past), *used]))

    def was_said(part: str) -> bool:
        name = fold(part)
        is_name = len(name) > 1 and name not in NAME_STARTS | _KINDS_OF_STOP
        return is_name and bool(pattern(rf"(?<![a-z]){re.escape(name)}s?(?![a-z])").search(said))

    # 上海虹桥 stands for 虹桥, but for 上海 it would hide the city's other stations.
    if "," not in place and was_said(place[-2:] if HAN.search(place) else place.split()[-1]):
        return place
    ends = [unit.end() for unit in re.finditer(r"[一-鿿]|[^\s,，一-鿿]+", place)]
    named = next(filter(was_said, (place[:end] for end in reversed(ends))), "")
    return named or (place if _respelt(place, said) else "")


def _respelt(place: str, said: str) -> bool:
    """Whether it is a name that was said, with a typing slip mended or in the other script."""
    words, size = said.split(), len(fold(place).split())
    phrases = [" ".join(words[start : start + size]) for start in range(len(words))]
    if not HAN.search(place) and get_close_matches(fold(place), phrases, 1, 0.87):
        return True
    other_script = re.sub(r"[一-鿿]" if HAN.search(place) else r"[^一-鿿]", " ", said)
    return len(romanise(place)) > 3 and romanise(place) in romanise(other_script)


def destination_in(words: str) -> str:
    return ["", *(m[1] or m[2] for m in _DESTINATION.finditer(words) if not _THERE.search(m[0]))][-1]


def place_in_hand(desk: Desk) -> str:
    """Where "there" is, or where a question that names no place is about."""
    means_destination = bool(_THERE.search(desk.question))
    turns = [(desk.question, []), *((turn["words"], turn["calls"]) for turn in desk.past)]
    for words, calls in turns:
        given = [call["args"] for call in calls if call["tool"] in ("timetable", "weather")]
        ends = [text_of(arguments, "destination") for arguments in given]
        if "目的地" not in desk.question and "destination" not in desk.question:
            ends += [text_of(arguments, "place") for arguments in given]
        if means_destination:
            ends.append(destination_in(words))
        if place := next(filter(None, ends), ""):
            return place
    return ""
