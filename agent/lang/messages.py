"""What deskmate says to people: English in the code, and each other language in its catalogue, `zh.po`.

    tr(language, "{name} has no rows.", name=name)           # where the reader's language is known
    raise InputError(msg("{name} has no rows.", name=name))  # where it is not; `in_language` words it later
    msg("{count:,} row", "{count:,} rows", count=len(rows))  # `count` chooses the form
    msg("date", context="heading")                           # the same English, another translation

After a change, run `python -m agent.lang.catalogue` and fill in the translations that it names.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, SupportsIndex

from agent.language import Language


class Message(str):
    """English text that can still be put into another language. So can its sums, and what it joins."""

    forms: tuple[str, ...] = ()  # with none, it is its parts in a row
    context: str = ""
    values: Mapping[str, Any] = {}
    parts: tuple[str | Mapping[str, Any], ...] = ()

    def __add__(self, other: str) -> "Message":
        return _in_a_row([self, other])

    def __radd__(self, other: str) -> "Message":
        return _in_a_row([other, self])

    def __mul__(self, times: SupportsIndex) -> "Message":
        return _in_a_row([self] * times)

    def join(self, parts: Iterable[str]) -> "Message":
        return _in_a_row([each for part in parts for each in (self, part)][1:])


_WORDED = (Message, Exception, Mapping)
_FIELD = re.compile(r'^(msgctxt|msgid|msgstr)(?:\[0\])? (".*")', re.MULTILINE)  # Chinese has one plural form


def msg(english: str, plural: str = "", /, *, context: str = "", **values: Any) -> Message:
    """Values are filled in as by `str.format`. One may be a message, or an error that holds one."""
    forms = (english, plural) if plural else (english,)
    kept = {name: reason(value) if isinstance(value, Exception) else value for name, value in values.items()}
    message = Message(_worded("en", forms, context, kept))
    message.forms, message.context, message.values = forms, context, kept
    return message


def tr(language: Language, english: str, plural: str = "", /, *, context: str = "", **values: Any) -> str:
    return _worded(language, (english, plural) if plural else (english,), context, values)


def listing(items: Iterable[str]) -> Message:
    return msg(", ", context="list").join(items)


def reason(error: Exception) -> str:
    """Like `str(error)`, which would lose the translation."""
    return error.args[0] if len(error.args) == 1 and isinstance(error.args[0], Message) else str(error)


def in_language(text: str | Exception | Mapping[Any, Any], language: Language) -> str:
    """A message, an error's message, or wordings by language, such as a team file's. Other text is kept."""
    if isinstance(text, Exception):
        return in_language(reason(text), language)
    if isinstance(text, Mapping):
        return str(text.get(language) or next(iter(text.values()), ""))
    if not isinstance(text, Message) or language == "en":
        return str(text)
    if text.forms:
        return _worded(language, text.forms, text.context, text.values)
    return "".join(in_language(part, language) for part in text.parts)


def wordings(text: str | Exception) -> dict[str, str]:
    """In every language, for keeping as JSON."""
    return {"en": in_language(text, "en"), "zh": in_language(text, "zh")}


def as_message(kept: Mapping[str, Any]) -> Message:
    """The reverse of `wordings`."""
    message = Message(in_language(kept, "en"))
    message.parts = (kept,)
    return message


def by_language(worded: Callable[[Language], str]) -> Message:
    """For a value that has its own way of being put into words, such as a period."""
    return as_message({"en": worded("en"), "zh": worded("zh")})


def capitalised(text: str, language: Language) -> str:
    return text[:1].upper() + text[1:] if language == "en" else text


def catalogue_path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.po")


@cache
def translations(language: Language) -> dict[tuple[str, str], str]:
    """By context and English. Babel would take a tenth of a second to read the same, in every command."""
    text = "" if language == "en" else catalogue_path(language).read_text(encoding="utf-8")
    entries = (
        {key: json.loads(quoted, strict=False) for key, quoted in _FIELD.findall(entry)}
        for entry in text.replace('"\n"', "").split("\n\n")
    )
    return {(e.get("msgctxt", ""), e["msgid"]): e["msgstr"] for e in entries if e.get("msgid")}


def _worded(language: Language, forms: tuple[str, ...], context: str, values: Mapping[str, Any]) -> str:
    english = forms[-1] if len(forms) > 1 and values["count"] != 1 else forms[0]
    template = translations(language).get((context, forms[0])) or english
    worded = {k: in_language(v, language) if isinstance(v, _WORDED) else v for k, v in values.items()}
    return template.format(**worded) if values else template


def _in_a_row(parts: list[str]) -> Message:
    message = Message("".join(parts))
    message.parts = tuple(parts)
    return message
