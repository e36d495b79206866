"""A writer's reply, without what a small model adds around it."""

import re

from agent.language import pattern

_OWN_SOURCES = pattern(
    r"\n[\s#*]*(sources?|references|资料来源|来源|参考资料)[:：*\s]+([-*\d. ]*\[e\d+\][^\n]*(\n+|\Z)){1,30}\Z"
)
_SOURCE_AGAIN = pattern(
    r"(?:source:|来源[:：]|this is stated in(?: the evidence as)?) ?(\[e\d+\])[.。]?\s*\Z"
)
_ECHO = pattern(r"(?m)\A(evidence|answer|reply|资料|回答)[:：]\s*(\[e\d+\] )?|^\[e\d+\] \([^()\n]{1,200}\) ")
_ASIDE = pattern(r" ?[(（](corrected|correction|revised as|已?更正|已?修正)[^()（）]{0,80}[)）]")


def tidied(reply: str) -> str:
    """Without a list of sources, which is code's to build, echoed labels or remarks on its corrections."""
    reply = re.sub(r"(?m)^[Ee]\d+[:：] ?", "- ", reply)  # a small model numbers its lines like its evidence
    text = _ASIDE.sub("", _OWN_SOURCES.sub("", _ECHO.sub("", reply)))
    if (again := _SOURCE_AGAIN.search(text)) and re.search(
        rf"{re.escape(again[1])}[.。]?\s*$", text[: again.start()]
    ):
        text = text[: again.start()]
    return text.strip() or reply
