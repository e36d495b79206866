"""English that `msg` did not make, put into the reader's language where it is shown.

A place in a file is stored in English, and a library words its own complaints. What is not known stays as it is.
"""

import re
from collections.abc import Sequence

from agent.lang.messages import Message, by_language, in_language, msg

_NUMBERED = (
    msg("page {}"), msg("page {} (OCR)"), msg("slide {}"), msg("slide {} (hidden)"), msg("line {}"),
    msg("paragraph {}"), msg("row {}"), msg("rows {}"), msg("table {}"), msg("table row {}"), msg("table rows {}"),
    msg("note on {}"), msg("point {}"), msg("{} sheets"), msg("{} files"), msg("text box"), msg("image (OCR)"),
    msg("image", context="place"), msg("chart", context="place"), msg("notes", context="place"),
)  # fmt: skip
_SHEET = msg("sheet {}")
# Those of pydantic, on an argument or a team file, and of YAML.
COMPLAINTS = (
    msg("Input should be less than or equal to {}"),
    msg("Input should be greater than or equal to {}"),
    msg("Input should be greater than {}"),
    msg("Input should be a valid integer"),
    msg("Input should be a valid number"),
    msg("Input should be a valid boolean"),
    msg("Input should be a valid string"),
    msg("{}, unable to parse string as an integer"),
    msg("{}, unable to parse string as a number"),
    msg("{}, unable to interpret input"),
    msg("{}, got a number with a fractional part"),
    msg("Input should be {} or {}"),
    msg("Dictionary should have at least 1 item after validation, not 0"),
    msg("did not find expected {}"),
    msg("could not find expected {}"),
    msg("mapping values are not allowed in this context"),
    msg("found character that cannot start any token"),
    msg("found unexpected end of stream"),
)


def recognised(text: str, wordings: Sequence[Message], value: str = ".*?") -> str:
    """As the first wording that fits it. Each `{}` stands for a `value`, which may be another of the wordings."""
    for wording in wordings:
        if found := re.fullmatch(f"({value})".join(map(re.escape, wording.split("{}"))), text):
            return _filled(wording, [recognised(part, wordings, value) for part in found.groups()])
    return text


def place_of(locator: str) -> Message:
    """ "Refunds, line 5", in which a heading or a sheet's name is the file's own."""
    parts = (
        _filled(_SHEET, [part.removeprefix("sheet ")])
        if part.startswith("sheet ")
        else recognised(part, _NUMBERED, r"[A-Z]*\d[\d-]*")
        for part in locator.split(", ")
    )
    return (Message() + ", ").join(parts)


def _filled(wording: Message, values: list[str]) -> Message:
    return by_language(
        lambda language: in_language(wording, language).format(
            *(in_language(each, language) for each in values)
        )
    )
