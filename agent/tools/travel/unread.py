"""The words of a message that a list of departures does not answer. A word that is not known here is one."""

from collections.abc import Sequence

from agent.lang.words import words_in
from agent.language import pattern
from agent.tools.desk import Desk
from agent.tools.travel.days import days_in
from agent.tools.travel.places import fold
from agent.tools.travel.wishes import Wish, wish_in

LONGEST = 200  # characters

_ENGLISH = """a about an and any anything are arrive arrives arrival at available back by can coming cost costs could
day depart departs departure departures direct do does fare fares find for from get gets go goes going hello hey hi hmm
how i i'd i'm in instead is it leave leaves leaving like list looking me much need next of ok okay on one options
please price prices return run runs same schedule service services show so that the then there this ticket tickets
time times timetable to travel want way we what what's whats when which will would you"""
_OF_A_LIST = pattern(
    "|".join(_ENGLISH.split())
    + "|(?:请问?|帮我?|[查看]一?下?|查询|你好|[改换]成|有没有|什么|时候|时间|时刻表|多少|票价|价格|出发|起飞|到达|抵达|开往|直达"
    "|[班车]次|[回返]程|[当同]一?天|哪[几些一]?|几点|[我想要先那这它的是有吗呢啊吧从到去至回来坐乘走开发车票钱趟班个几最])+"
)


def unread_words(desk: Desk, places: Sequence[str] = ()) -> list[str]:
    """A word is part of a day or a wish if the message would mean another without it."""
    message, today = desk.question, desk.now.date()
    if len(message) > LONGEST:
        return [message]
    meant, named = (days_in(message, today), wish_in(message)), {*fold(" ".join(places)).split()}
    cuts = [
        edge
        for place in places
        if place in message
        for edge in (message.index(place) + n for n in (0, len(place)))
    ]
    unread = []
    for word in words_in(message, cuts):
        said, rest = message[word.start : word.end], f"{message[: word.start]} {message[word.end :]}"
        is_place = any(fold(said) in name if not name.isascii() else fold(said) == name for name in named)
        if is_place or _OF_A_LIST.fullmatch(said.replace("’", "'")):
            continue
        if wish_in(said) == Wish() and (days_in(rest, today), wish_in(rest)) == meant:
            unread.append(said)
    return unread
