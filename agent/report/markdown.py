"""A report as one Markdown file."""

import re
from base64 import b64encode
from zlib import crc32

from agent.engine.answer.appendix import plain
from agent.report.appendix import appendix_of
from agent.report.document import Report
from agent.report.drawing import svg
from agent.report.prose import Block, fenced_lines

# The start of a tag, an image or a link to anything but the web. An escaped character is passed over.
_ACTIVE = re.compile(r"\\.|(<(?=[A-Za-z/!?])|(?<=!)\[|(?<=\])(?:\((?!https?://)|:))")


def write(report: Report) -> bytes:
    # Names that the text itself cannot hold.
    pictures = {f"chart-{chart.evidence}-{crc32(report.text.encode()):x}": chart for chart in report.charts}
    parts = [
        f"# {plain(report.title)}",
        report.date,
        report.alert and f"> **⚠ {plain(report.alert)}**",
        _inert(report.text),
        *(
            f"![{plain(c.title)}][{name}]\n\n{plain(c.title)} [{c.evidence}] {plain(c.note)}".strip()
            for name, c in pictures.items()
        ),
        report.account and f"*{report.account}*",
        *map(_written, appendix_of(report)),
        *(
            f"[{name}]: data:image/svg+xml;base64,{b64encode(svg(c).encode()).decode()}"
            for name, c in pictures.items()
        ),
    ]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _written(block: Block) -> str:
    """A block of the appendix."""
    if block.kind == "table":
        header, *rows = ([plain(cell.text) for cell in row.children] for row in block.children)
        sides = ["--:" if cell.right else "---" for cell in block.children[0].children]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, sides, *rows))
    if block.kind == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        return f"{fence}sql\n{block.text}\n{fence}"
    if block.kind == "caption":
        return f"{block.runs[0].printed} {plain(''.join(run.text for run in block.runs[1:]))}"
    return (
        f"> {plain(block.children[0].text)}"
        if block.children
        else "## " * (block.kind == "heading") + plain(block.text)
    )


def _inert(text: str) -> str:
    """A model's text, so that no viewer runs it or fetches anything for it."""
    lines = re.split(r"\r\n?|\n", text)
    code = fenced_lines(text)
    return "\n".join(
        line if number in code else _ACTIVE.sub(lambda match: "\\" * bool(match[1]) + match[0], line)
        for number, line in enumerate(lines)
    )
