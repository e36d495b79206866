"""What a writer is told of its wrong figures, and how its reply changes the draft."""

import re
from dataclasses import dataclass, field

from agent.evidence import Checked, Failure, strip_citations
from agent.evidence.layout import blanked, units_of
from agent.evidence.ledger import OUTCOMES


@dataclass
class Mended:
    text: str
    pointed: dict[str, str] = field(default_factory=dict)  # by sentence, the cell that the writer stands by
    has_removed: bool = False


def faults_of(checked: Checked) -> list[str]:
    """Each wrong sentence with its reasons, and with the header or lead-in that says what it is about."""
    text = checked.text
    units = {unit.start: unit for unit in units_of(text, blanked(text))}
    faults = []
    for failure in checked.failures:
        unit = units.get(failure.start)
        above = (
            [(unit.header[0][0], unit.header[-1][1])]
            if unit and unit.header
            else unit.leads[:1]
            if unit
            else []
        )
        context = [f"↑ {text[slice(*span)].strip()}" for span in above]
        faults.append(f"{failure.sentence}\n   ({' '.join([*failure.reasons, *context])})")
    return faults


def _may_go(failure: Failure, checked: Checked) -> bool:
    """Not with a confirmed figure in it, and never a table's row, a list's item or the line that leads to one."""
    line = checked.text[checked.text.rfind("\n", 0, failure.start) + 1 :].partition("\n")[0]
    is_structure = re.match(r"\s*(\||#|[-*+•] |\d+[.)、])", line) or re.search(
        r"[:：]\W*$", strip_citations(failure.sentence)
    )
    inside = (figure for figure in checked.figures if failure.start <= figure["start"] < failure.end)
    return not is_structure and all(OUTCOMES[figure["verdict"]] != "confirmed" for figure in inside)


def mended(checked: Checked, reply: str) -> Mended:
    """The draft with its wrong sentences replaced by the reply's numbered lines."""
    text, failures = checked.text, checked.failures
    lines = {
        int(n): line.strip() for n, line in re.findall(r"^\s*(\d+)[.、)](?!\d)\s*(.*)$", reply, re.MULTILINE)
    }
    if not lines:
        opening = strip_citations(text[: failures[0].start] or text[failures[-1].end :]).strip()[:30]
        is_whole_answer = len(failures) > 1 or (len(opening) > 10 and opening in strip_citations(reply))
        if is_whole_answer and not re.search("DELETE|CELL", reply):
            return Mended(reply if reply.count("\n|") >= text.count("\n|") else text)
        lines = {1: reply.strip()}
    result = Mended(text)
    for number, failure in reversed(list(enumerate(failures, 1))):
        line, sentence = lines.get(number, ""), failure.sentence.strip()
        if "CELL" in line:
            result.pointed[strip_citations(sentence)] = line.partition("CELL")[2]
        elif "DELETE" in line:
            if _may_go(failure, checked):
                result.text, result.has_removed = (
                    result.text[: failure.start] + result.text[failure.end :],
                    True,
                )
        # The same sentence with a remark added to it is no correction, and a row keeps its cells.
        elif line and not line.startswith(sentence) and line.count("|") == sentence.count("|"):
            result.text = result.text[: failure.start] + line + result.text[failure.end :]
    result.text = result.text.strip()
    return result if result.text else Mended(text)
