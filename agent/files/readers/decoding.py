"""Bytes as text."""

from pathlib import Path

from agent.files.shapes import Unreadable
from agent.lang.messages import msg

# Each further candidate makes a short Western file likelier to be misread. With the Central European and Baltic
# code pages, "£7" comes out as "Ł7".
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1254"]
_ENCODINGS += ["gb18030", "cp932", "big5hkscs", "cp949", "cp1251", "koi8-r", "cp1253", "cp1255", "cp1256"]
SURE = 0.07  # bench/files_encodings.py finds no wrong guess with this much confidence


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and its encoding if that is only a guess."""
    import chardet

    telling = 100_000 if data.isascii() else len(data)  # the one accented letter may be in the last row
    found = chardet.detect(data, max_bytes=telling, include_encodings=_ENCODINGS, compat_names=False)
    if not found["encoding"]:
        raise Unreadable(msg("it is not text, or it is corrupt"))
    text = data.decode(found["encoding"])
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\0", ""), "" if found["confidence"] >= SURE else found["encoding"]


def read_text(path: Path) -> str:
    return decoded(path.read_bytes())[0]
