"""The answer to one query, worded by code. Each figure keeps the cell that it came from."""

import re
from dataclasses import dataclass
from datetime import date

from agent.definitions.numbers import is_money
from agent.definitions.survey import is_coded
from agent.definitions.wording import meaning_of_value
from agent.lang.messages import capitalised, in_language, msg, tr
from agent.lang.periods import Calendar, around
from agent.lang.units import with_unit
from agent.lang.words import plural
from agent.query.describe import groups_words, measure_words, period_words, scope_words
from agent.query.result import Line, Result

LISTED = 12  # groups that the text names. The table under it has the rest
_MOVED_MOST = {  # by whether it is against the budget, and whether downwards
    (False, False): msg("largest rise in"),
    (False, True): msg("largest fall in"),
    (True, False): msg("largest excess over budget in"),
    (True, True): msg("largest shortfall against budget in"),
}
_MARK = re.compile("\ue000(\\d+),(\\d+)\ue001(.*?)\ue002")


@dataclass(frozen=True)
class Worded:
    text: str
    cells: list[list[int]]  # for each figure: its start and end in the text, and its row and column
    is_whole: bool  # it names every row


def worded(result: Result) -> Worded:
    marked, text, cells, done = _Writer(result).text(), "", [], 0
    for match in _MARK.finditer(marked):
        text += marked[done : match.start()]
        cells.append([len(text), len(text) + len(match[3]), int(match[1]), int(match[2])])
        text, done = text + match[3], match.end()
    return Worded(
        text + marked[done:], cells, len(result.groups) <= (1 if result.bound.shown else LISTED + 2)
    )


def as_text(name: object) -> str:
    """A name from a file, kept from being read as Markdown or as a figure's mark."""
    return re.sub(
        r"([\\`*\[\]<|]|(?<!\w)_|_(?!\w))",
        r"\\\1",
        " ".join(re.sub("[\ue000-\ue002]", "", str(name)).split()),
    )


class _Writer:
    def __init__(self, result: Result) -> None:
        self.result, self.bound, self.language = result, result.bound, result.bound.language
        self.figure, self.timing = self.bound.figures[0], self.bound.timing
        self.name = as_text(measure_words(self.figure, self.language))
        self.scope = as_text(
            scope_words([*self.bound.tests, *(self.bound.having if not result.keys else [])], self.language)
        )

    def cell(self, line: Line, role: str, *, size: bool = False, column: str = "") -> str:
        result = self.result
        column = column or result.roles[role]
        if (value := line.exact[column]) is None:
            return tr(self.language, "no data")
        unit = result.columns[column].get("unit") or line.unit
        text = with_unit(abs(value) if size else value, unit, self.language)
        if role in ("change", "gap") and unit == "%":
            text = tr(self.language, "{text} points", text=text[:-1])
        row = next(n for n, each in enumerate(result.lines) if each is line)
        return (
            f"\ue000{row},{len(result.keys) + list(result.columns).index(column)}\ue001{as_text(text)}\ue002"
        )

    def label(self, line: Line) -> str:
        labels = [str(label) for label in line.labels if label is not None]
        for n, column in enumerate(
            self.bound.groups if len(labels) == len(line.labels) and not line.is_total else []
        ):
            means = meaning_of_value(self.bound.known, column, labels[n])
            labels[n] = (
                f"{means} ({labels[n]})"
                if means != labels[n] and is_coded(column) and len(means) < 30
                else labels[n]
            )
        if self.timing.rows and not line.is_total and labels[-1][0].isdigit():
            labels[-1] = self.timing.words(Calendar(date.today()).resolve(labels[-1]), self.language)
        return as_text(", ".join(labels))

    def when(self) -> str:
        """With its preposition."""
        period, covered = as_text(period_words(self.bound)), self.timing.covered
        if covered and self.figure.aggregate in ("last", "active"):
            last = min(covered.last, self.timing.calendar.dates.last)
            is_month_end = (
                not self.timing.calendar.ends_early(around(last, "month")) and last != covered.first
            )
            day = around(last, "month" if is_month_end and covered.months else "day").words(self.language)
            if is_month_end and covered.months:
                return tr(self.language, "at the end of {month}", month=day)
            return tr(self.language, "at the end of {day}", day=day)
        if covered and not period:
            months = (
                around(covered.first, "month").words(self.language),
                around(covered.last, "month").words(self.language),
            )
            if months[0] == months[1]:
                return tr(self.language, "in {months}", months=months[0])
            return tr(self.language, "from {months} to {months2}", months=months[0], months2=months[1])
        if not period:
            return ""
        if covered and covered.grain == "day":
            return tr(self.language, "on {period}", period=period)
        if " to " in period.partition("(")[0]:
            return tr(self.language, "from {period}", period=period)
        return tr(self.language, "in {period}", period=period)

    def subject(self, *, dated: bool = True, name: str = "") -> str:
        name, when = name or self.name, self.when() if dated else ""
        has_article = self.language == "en" and re.match("number|average|median|lowest|highest", name)
        name, scope = f"the {name}" if has_article else name, self.scope
        if scope and when:
            return tr(self.language, "{name} for {scope} {when}", name=name, scope=scope, when=when)
        if scope:
            return tr(self.language, "{name} for {scope}", name=name, scope=scope)
        return tr(self.language, "{name} {when}", name=name, when=when) if when else name

    def sentence(self, text: str) -> str:
        return tr(self.language, "{sentence}.", sentence=capitalised(text, self.language))

    def text(self) -> str:
        result, bound = self.result, self.bound
        if bound.shown and result.count == 1:
            return self._record()
        if bound.shown:
            found = tr(self.language, "{count:,} row matches", "{count:,} rows match", count=result.count)
            return self.sentence(
                " ".join(
                    tr(
                        self.language,
                        "{found} {scope} {when}",
                        found=found,
                        scope=self.scope,
                        when=self.when(),
                    ).split()
                )
            )
        if not result.groups or all(
            value is None for line in result.groups for value in line.values.values()
        ):
            conditions = as_text(scope_words(bound.having, self.language))
            if bound.having and result.keys:
                return self.sentence(
                    tr(
                        self.language,
                        "no {groups_words} has {conditions} {when}",
                        groups_words=groups_words(bound),
                        conditions=conditions,
                        when=self.when(),
                    ).strip()
                )
            return self.sentence(tr(self.language, "there are no rows for {subject}", subject=self.subject()))
        if not result.keys:
            return self._alone(result.lines[0])
        return self._ranked() if bound.query.rank and not bound.apart else self._listed()

    def _record(self) -> str:
        """One row, cell by cell."""
        columns = [column for column in self.bound.shown if column.parts or not column.periods]
        currency = next((entry.code for entry in self.bound.known.entries.currency), "")
        items = []
        for position, (column, cell) in enumerate(zip(columns, self.result.lines[0].labels, strict=True)):
            text = as_text(meaning_of_value(self.bound.known, column, str(cell)))
            if column.kind == "number" and isinstance(cell, int | float):
                amount = with_unit(cell, column.unit or currency * is_money(column), self.language)
                text = f"\ue000{0},{position}\ue001{as_text(amount)}\ue002"
            items += [(f"- {as_text(column.plain)}" + tr(self.language, ": ") + f"{text}")] * (
                cell is not None
            )
        lead = (
            tr(self.language, "The row for {scope}", scope=self.scope)
            if self.scope
            else tr(self.language, "The row")
        )
        return (f"{lead}" + tr(self.language, ":") + "\n\n") + "\n".join(items)

    def _alone(self, line: Line) -> str:
        result, bound, timing = self.result, self.bound, self.timing
        if self.figure.measure.share and "share" in result.roles and not timing.ends:
            return self.sentence(
                tr(self.language, "{subject} was {item}", subject=self.subject(), item=self._item(line))
            )
        if bound.part and not timing.ends:
            part, share = (
                as_text(scope_words(bound.part, self.language)),
                self.cell(line, "share") if "share" in result.roles else self.cell(line, "whole"),
            )
            some, whole = self.cell(line, "value"), self.cell(line, "whole")
            return self.sentence(
                tr(
                    self.language,
                    "{part} made up {share} of {subject}: {some} of {whole}",
                    part=part,
                    share=share,
                    subject=self.subject(),
                    some=some,
                    whole=whole,
                )
            )
        if timing.buckets:
            each = [
                (
                    f"- {timing.words(b, self.language)}"
                    + tr(self.language, ": ")
                    + f"{self.cell(line, '', column=b.name)}"
                )
                for b in timing.buckets
            ]
            lead = (
                self.sentence(
                    tr(
                        self.language,
                        "{subject} {movement}",
                        subject=self.subject(dated=False),
                        movement=self.movement(line),
                    )
                )
                if timing.ends
                else ""
            )
            whole = self._stated(line) if self.figure.aggregate in ("sum", "count", "distinct") else ""
            return "\n\n".join(
                filter(
                    None,
                    [
                        " ".join(filter(None, [lead, whole])),
                        "\n".join(each) if len(each) > 2 or not lead else "",
                    ],
                )
            )
        if timing.base or bound.budget:
            subject = self.subject(dated=bool(bound.budget))
            return self.sentence(
                tr(self.language, "{subject} {movement}", subject=subject, movement=self.movement(line))
            )
        return self._stated(line)

    def _stated(self, line: Line) -> str:
        sentences = []
        for figure, column in zip(
            self.bound.figures, list(self.result.columns)[len(self.timing.buckets) :], strict=False
        ):
            subject, value = (
                self.subject(name=as_text(measure_words(figure, self.language))),
                self.cell(line, "", column=column),
            )
            verb = (
                msg("came to")
                if figure.aggregate == "sum"
                else msg("stood at")
                if figure.aggregate in ("last", "first")
                else msg("was")
            )
            sentences.append(
                self.sentence(
                    tr(self.language, "{subject} {verb} {value}", subject=subject, verb=verb, value=value)
                )
            )
        return (" " if self.language == "en" else "").join(sentences)

    def movement(self, line: Line) -> str:
        result = self.result
        change, start, end = result.get(line, "change"), self.cell(line, "start"), self.cell(line, "end")
        size = self.cell(line, "change", size=True) if change else ""
        has_growth = change and result.get(line, "change %") is not None and self.figure.unit != "%"
        percent = self.cell(line, "change %", size=True) if has_growth else ""
        by = size + (tr(self.language, " ({percent})", percent=percent) if percent else "")
        is_up = (change or 0) > 0
        if self.bound.budget:
            way = (
                (
                    tr(self.language, "{by} over budget", by=by)
                    if is_up
                    else tr(self.language, "{by} under budget", by=by)
                )
                if change
                else tr(self.language, "on budget")
            )
            attained = self.cell(line, "attained") if result.get(line, "attained") is not None else ""
            reached = tr(self.language, ", or {attained} of it", attained=attained) if attained else ""
            return tr(
                self.language,
                "came to {end} against a budget of {start}: {way}{reached}",
                end=end,
                start=start,
                way=way,
                reached=reached,
            )
        assert self.timing.ends
        earlier, later = (self.timing.words(period, self.language) for period in self.timing.ends)
        if self.timing.ends[0] > self.timing.ends[1] or change is None:
            return (
                tr(
                    self.language,
                    "came to {end} in {later}, against {start} in {earlier}, a difference of {by}",
                    end=end,
                    later=later,
                    start=start,
                    earlier=earlier,
                    by=by,
                )
                if by
                else tr(
                    self.language,
                    "came to {end} in {later}, against {start} in {earlier}",
                    end=end,
                    later=later,
                    start=start,
                    earlier=earlier,
                )
            )
        way = (
            (tr(self.language, "rose by {by}", by=by) if is_up else tr(self.language, "fell by {by}", by=by))
            if change
            else tr(self.language, "did not change")
        )
        return tr(
            self.language,
            "{way}, from {start} in {earlier} to {end} in {later}",
            way=way,
            start=start,
            earlier=earlier,
            end=end,
            later=later,
        )

    def _item(self, line: Line) -> str:
        """A group's figures."""
        result = self.result
        if "start" in result.roles:
            return self.movement(line)
        if self.bound.part and result.get(line, "share") is not None:
            some, whole = self.cell(line, "value"), self.cell(line, "whole")
            return self.cell(line, "share") + tr(
                self.language, " ({some} of {whole})", some=some, whole=whole
            )
        if len(self.bound.figures) > 1:
            named = zip(self.bound.figures, list(result.columns)[len(self.timing.buckets) :], strict=False)
            return tr(self.language, ", ").join(
                f"{as_text(measure_words(f, self.language))} {self.cell(line, '', column=c)}"
                for f, c in named
            )
        share = self.cell(line, "share") if result.get(line, "share") is not None else ""
        return self.cell(line, "value") + (tr(self.language, " ({share})", share=share) if share else "")

    def _heading(self) -> str:
        subject, part = (
            self.subject(dated=not self.timing.ends),
            as_text(scope_words(self.bound.part, self.language)),
        )
        return (
            tr(self.language, "the share of {part} in {subject}", part=part, subject=subject)
            if part and not self.figure.measure.share
            else subject
        )

    def _ranked(self) -> str:
        rank, lines = self.bound.query.rank, self.result.groups
        assert rank
        subject, things = self._heading().removeprefix("the "), as_text(groups_words(self.bound))
        end = in_language(msg("lowest") if rank.lowest else msg("highest"), self.language)
        if rank.by:
            end = in_language(_MOVED_MOST[bool(self.bound.budget), rank.lowest], self.language)
            if (self.result.get(lines[0], "change") or 0) * (
                -1 if rank.lowest else 1
            ) < 0:  # none moved that way
                end = in_language(
                    msg("lowest change in") if rank.lowest else msg("highest change in"), self.language
                )
        if len(lines) > 1:
            lead = tr(
                self.language, "by {things}, the {end} {subject}", things=things, end=end, subject=subject
            )
            return self._bullets(lead, lines)
        (line,), gap = (
            lines,
            (
                tr(self.language, ": it ")
                if "start" in self.result.roles
                else tr(self.language, ": ", context="answer")
            ),
        )
        return self.sentence(
            tr(
                self.language,
                "{label} had the {end} {subject}",
                label=self.label(line),
                end=end,
                subject=subject,
            )
            + gap
            + self._item(line)
        )

    def _listed(self) -> str:
        result, things = self.result, as_text(groups_words(self.bound))
        lead = tr(self.language, "{heading}, by {things}", heading=self._heading(), things=things)
        if self.bound.having:
            conditions = as_text(scope_words(self.bound.having, self.language))
            lead = tr(
                self.language,
                "{number:,} {things} had {conditions}. {lead}",
                number=result.count,
                things=things if result.count == 1 else {"en": plural(things), "zh": things},
                conditions=conditions,
                lead=capitalised(lead, self.language),
            )
        return self._bullets(lead, result.lines) + "".join(
            "\n\n"
            + tr(
                self.language,
                "{label} is higher by {gap}.",
                label=self.label(line),
                gap=self.cell(line, "gap"),
            )
            for line in result.groups
            if result.get(line, "gap")
        )

    def _bullets(self, lead: str, lines: list[Line]) -> str:
        groups = [line for line in lines if not line.is_total]
        named = groups if len(groups) <= LISTED + 2 else groups[:LISTED]
        items = [
            (f"- {self.label(line)}" + tr(self.language, ": ") + f"{self._item(line)}")
            for line in [*named, *lines[len(groups) :]]
        ]
        rest = tr(self.language, "\n\nThe others are in the table below.") if len(named) < len(groups) else ""
        return (f"{lead[0].upper()}{lead[1:]}" + tr(self.language, ":") + "\n\n") + "\n".join(items) + rest
