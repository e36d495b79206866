"""Books whose months close before the calendar's do."""

import re
from collections.abc import Iterator

from agent.definitions.entries import TableRole
from agent.definitions.statements import Statement
from agent.lang.words import likeness, means_money, signals, words_in


def tables_spoken_of(statement: Statement) -> list[str]:
    """Those whose amounts it speaks of."""
    said = [word.text for word in words_in(statement.text) if means_money(word.text)]
    measures = statement.known.entries.measures
    return sorted(
        {m.table for m in measures if any(likeness(word, name) for word in said for name in m.names)}
    )


def closing_days(statement: Statement) -> Iterator[TableRole]:
    """Where it names the last day, or the last and the next month's first. One day that may be either is not read."""
    if not signals("cut_off", statement.text):
        return
    days = sorted({int(day) for day in re.findall(r"(?<!\d)(2\d)(?!\d)", statement.text)})
    if (
        days
        and days == [days[0], days[0] + 1][: len(days)]
        and (len(days) == 2 or not signals("first_day", statement.text))
    ):
        for source in map(statement.known.source, tables_spoken_of(statement)):
            role = statement.known.role(source)
            if role.kind == "events" and (date := source.column(role.date)) and date.days:
                yield role.model_copy(update={"closes_on": days[0], "origin": statement.origin})
