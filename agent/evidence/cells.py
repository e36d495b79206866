"""Is the figure in a cell, under the labels that its clause names?"""

import re
from itertools import islice

from agent.evidence import cues
from agent.evidence.claims import Claim
from agent.evidence.columns import RATE
from agent.evidence.labels import COLUMNS, wording_of
from agent.evidence.outcomes import Outcome
from agent.evidence.selection import FEW, Selection
from agent.evidence.tables import At, Table
from agent.evidence.units import MONEY
from agent.evidence.values import amounts, says, shown
from agent.evidence.words import KNOWN, MEASURES, PLACES, TOTAL, ideas_of, is_chinese, other_measure

MOST_MATCHES = 48  # a value in more of the cells left than this is there by chance
SUMS = ("sum", "count")
EARN = re.compile(r"earn(?!ings)")  # said of revenue and pay as well as of earnings
UNITS, REVENUE = ideas_of("units"), ideas_of("revenue")


def found_in(selection: Selection) -> Outcome | None:
    table, claim = selection.table, selection.claim
    cells = candidates(selection)
    matches = (
        (at, actual) for at in cells + _notes(selection) if (actual := match(claim, table, at)) is not None
    )
    for at, actual in islice(matches, MOST_MATCHES):
        if _is_named(selection, at, cells) and _pair_agrees(selection, at):
            detail = f"{table.name(at, claim.setting.language)}: {cell_text(table, at)}"
            return Outcome("found", detail, table.evidence, selection.explained, cells=[at], actual=actual)
    return None


def candidates(selection: Selection) -> list[At]:
    """The cells that the claim's labels, period and role leave."""
    table, claim = selection.table, selection.claim
    rows = selection.rows | table.totals if selection.pick.or_totals else selection.rows
    if claim.summed and selection.pick.rows is None and not claim.spread and not selection.pick.rivals:
        rows = {row for row in table.totals if table.row_ideas(row) <= {TOTAL}} or rows
    columns = [
        c for c in selection.columns if table.holds(c, claim.mention.kind) and _column_fits(selection, c)
    ]
    if "rank" in claim.roles:
        columns = [c for c in columns if table.columns[c].role == "rank"] or columns
    cells = [at for at in selection.cells(rows, columns) if _role_fits(claim, table, at)]
    if claim.summed and not selection.timing.options and not claim.spread:
        wide = [at for at in cells if table.span in table.periods(*at)]
        headed = any(label.ideas == {TOTAL} for label in claim.setting.labels[:1])
        cells = (
            wide
            if (wide or table.is_series) and (headed or cues.WHOLE_PERIOD.search(claim.head + claim.tail))
            else cells
        )
    return cells


def _notes(selection: Selection) -> list[At]:
    """A named row's text cells, which may hold numbers of their own."""
    table, chosen = selection.table, selection.pick
    if len(selection.rows) > FEW or (chosen.columns is not None and selection.claim.noun):
        return []
    columns = [
        c
        for c, column in enumerate(table.columns)
        if not column.constant and not table.holds(c, selection.claim.mention.kind)
    ]
    return (
        selection.cells(selection.rows, columns)
        if chosen.columns is None or len(selection.claim.siblings) > 1
        else []
    )


def _column_fits(selection: Selection, index: int) -> bool:
    claim, column, timing = selection.claim, selection.table.columns[index], selection.timing
    if column.role == "change":
        base = timing.parts[0] if len(timing.parts) == 2 else timing.base
        starts = not (base and column.base) or any(
            p.meets(column.base) for p in (base, *timing.parts) if column.base and p
        )
        if column.base and column.periods and (timing.during or cues.STEPWISE.search(claim.reading.text)):
            end = column.periods[0]
            steps = (
                end.shifted(-end.months),
                *([] if cues.STEPWISE.search(claim.reading.text) else [end.shifted(-12)]),
            )
            starts = starts and (
                column.base in steps
                or any(o.holds(column.base) for o in timing.options)
                or end.last - end.first < 30
            )
        unclear = not column.periods and timing.options and len(selection.table.all_periods) > 2
        return "change" in claim.roles and starts and not unclear
    if column.role:
        return column.role in claim.roles
    if claim.mention.unit in MONEY and index in selection.table.row_counts:
        return False
    if column.aggregate in ("avg", "median"):
        return claim.roles != {"change"} and not cues.ADDED_UP.search(claim.head)
    if column.aggregate in ("min", "max") and not claim.spread:
        return "level" in claim.roles and not cues.ADDED_UP.search(claim.head)
    return not (column.aggregate and "level" not in claim.roles)


def _role_fits(claim: Claim, table: Table, at: At) -> bool:
    """A level is not a rise, nor an average, unless the source's own label says that it is."""
    column = table.columns[at[1]]
    if "level" in claim.roles or column.role or column.aggregate:
        return True
    label = f"{table.row_text(at[0])} {column.label}"
    if "change" in claim.roles:
        return bool(cues.CHANGE.search(label)) or not (table.is_series or claim.reading.rivals)
    return (
        bool(cues.MEAN.search(label) or cues.MEDIAN.search(label) or " per " in label)
        or len(table.rows) == 1
        or not table.is_series
    )


def match(claim: Claim, table: Table, at: At) -> float | None:
    """The cell's value in the figure's unit, if the figure says it with the right sign."""
    mention, column = claim.mention, table.columns[at[1]]
    for value in table.values(*at):
        for actual in amounts(value, mention, percent=may_be_percent(claim, table, at)):
            if says(mention, actual):
                wrong_way = actual * claim.direction < 0 and (
                    column.role == "change" or claim.roles == {"change"}
                )
                if not wrong_way or (column.role != "change" and actual > 0):
                    return actual
            elif (
                actual < 0
                and not mention.signed
                and says(mention, -actual)
                and _may_drop_sign(claim, table, at)
            ):
                return actual
    return None


def may_be_percent(claim: Claim, table: Table, at: At) -> bool:
    column = table.columns[at[1]]
    return claim.relative and (column.percent or bool(RATE.search(table.row_text(at[0]))))


def _may_drop_sign(claim: Claim, table: Table, at: At) -> bool:
    if table.columns[at[1]].role == "change" or claim.direction:
        return claim.direction <= 0
    if cues.NEGATIVE.search(claim.reading.text) or "(" in claim.head[-2:]:
        return True
    row = [
        table.value(at[0], c) for c, column in enumerate(table.columns) if column.numeric and not column.role
    ]
    deductions = len(row) > 1 and all(value.number <= 0 for value in row if value)
    return deductions and not re.search("profit|income|gain|earn|temp|利润|温", claim.reading.text, re.I)


def _is_named(selection: Selection, at: At, cells: list[At]) -> bool:
    """Whether the sentence says enough for this cell to be the one that it means."""
    table, claim, chosen = selection.table, selection.claim, selection.pick
    row, column = at[0], table.columns[at[1]]
    labels = table.row_ideas(row) | column.ideas
    if names_another(selection, labels) or _is_for_several(selection, at, cells):
        return False
    answers = table.evidence["tool"] != "search" and len(cells) <= (
        FEW * 8 if claim.mention.unit or claim.mention.kind == "time" else FEW
    )
    if not (
        selection.explained
        or labels & selection.mentioned
        or answers
        or (_foreign(selection, labels) and _is_distinctive(claim))
    ):
        return False
    peers = [other for other, index in cells if index == at[1] and other != row]
    whole = (
        row in table.totals and (chosen.rows is None or chosen.or_totals) and labels <= column.ideas | {TOTAL}
    )
    if whole or not peers or claim.spread or claim.mention.kind == "time":
        return True
    same_time = [other for other in peers if table.row_periods.get(other) == table.row_periods.get(row)]
    if same_time and table.row_periods and table.is_series and _unsaid(selection, row, same_time):
        return False
    unsaid = _unsaid(selection, row, peers)
    if unsaid and (column.aggregate in SUMS or table.totals or not column.ideas or _has_stranger(selection)):
        return False
    if (unsaid and not answers) or (len(peers) > FEW and (chosen.rows is not None or table.is_series)):
        return sum(table.cell(other, at[1]) == table.cell(*at) for other in peers) * 2 > len(peers)
    return True


def _is_distinctive(claim: Claim) -> bool:
    """Whether it has too many digits to be in a table by chance."""
    return len(re.sub(r"\D", "", claim.text).strip("0")) > 2


def _has_stranger(selection: Selection) -> bool:
    """Whether the clause has a name that the table does not."""
    claim = selection.claim
    names = {word.idea for word in claim.own if word.capital and (word.start or word.idea not in KNOWN)}
    asked = claim.setting.question.ideas if claim.setting.question else frozenset()
    return bool(names - selection.table.known - asked) and not claim.reading.chinese


def _unsaid(selection: Selection, row: int, peers: list[int]) -> bool:
    """Whether what sets this row apart from the others left goes unmentioned, in and around the sentence."""
    table = selection.table
    if row in table.totals and selection.pick.rows is not None:
        return False
    for facet in table.facets:
        own = table.cell(row, facet)
        if facet in selection.pick.chosen or all(table.cell(peer, facet) == own for peer in peers):
            continue
        wording = wording_of(str(own or ""))
        shared = frozenset.intersection(
            *(
                wording_of(str(table.cell(p, facet) or "")).ideas
                for p in [row, *peers[:FEW]]
                if p not in table.totals or p == row
            )
        )
        if (
            not wording.ideas
            or (wording.ideas - shared) & selection.mentioned
            or _foreign(selection, wording.ideas, str(own))
        ):
            return False
        return (
            selection.pick.rows is None
            or any(column.aggregate in SUMS for column in table.columns)
            or table.is_series
        )
    return False


def _foreign(selection: Selection, ideas: frozenset[str], text: str = "") -> bool:
    """Whether a label is in the other language, so that the sentence may name it in words unknown here."""
    return is_chinese(text or "".join(ideas)) != selection.claim.reading.chinese and not (
        text and ideas <= PLACES
    )


def names_another(selection: Selection, labels: frozenset[str]) -> bool:
    """Whether the clause is about a measure or a name that these labels and this table do not have."""
    claim, table = selection.claim, selection.table
    reading = claim.reading
    near = [w for w in claim.own if not reading.rival_at(w.start) and not EARN.match(reading.text, w.start)]
    said = {word.idea for word in near} | {idea for label in claim.setting.labels for idea in label.ideas}
    if other_measure(said, labels) or _is_left_out(selection):
        return True
    if claim.mention.unit in MONEY and labels & MEASURES == UNITS and said >= REVENUE:
        return True  # "sales" may be units, but not in dollars
    facets = [facet for facet in selection.pick.chosen if facet != COLUMNS]
    if facets or not (table.facets or table.scope_ideas & PLACES):
        return False
    asked = claim.setting.question.ideas if claim.setting.question else frozenset()
    strangers = {word.idea for word in near if word.idea in PLACES} - table.known - (asked - PLACES)
    return bool(strangers) and bool((labels | table.scope_ideas | table.vocabulary) & PLACES)


def _is_left_out(selection: Selection) -> bool:
    """Whether the clause names a value that the query's filter left out, in place of the one that it kept."""
    claim, left_out = selection.claim, selection.table.evidence.get("left_out")
    if not left_out:
        return False
    before = {word.idea for word in claim.reading.words if claim.tier(word.start) is not None}
    layers = [before, *(reading.ideas for reading in (*claim.setting.labels, *claim.setting.firm))]

    def nearest(values: list[str]) -> int:
        cores = [core for value in values if (core := wording_of(value).core)]
        return next(
            (n for n, ideas in enumerate(layers) if any(core <= ideas for core in cores)), len(layers)
        )

    return any(nearest(others) < nearest([kept]) for kept, others in left_out.items())


def _is_for_several(selection: Selection, at: At, cells: list[At]) -> bool:
    """ "East and West sold 1,563" is not true of East alone."""
    listed, table, claim = selection.pick.listed, selection.table, selection.claim
    if not listed or claim.spread or claim.place[1] > 1:
        return False
    if claim.summed:
        return True
    axis = listed[0].facet == COLUMNS
    if "," in claim.reading.text[listed[-2].end : listed[-1].start] and len(listed) == 2:
        return at[axis] not in listed[-1].members
    return not all(
        any(match(claim, table, c) is not None for c in cells if c[axis] in hit.members) for hit in listed
    )


def _pair_agrees(selection: Selection, at: At) -> bool:
    """The halves of 7-of-14 stand in one cell, side by side in a row, or in one column."""
    claim, table = selection.claim, selection.table
    other = claim.mention.pair
    if not other or selection.pick.rows is None or other.unit == "%":
        return True
    step = 1 if other.start > claim.mention.start else -1
    places = [(at[0], at[1] + step)] if 0 <= at[1] + step < len(table.columns) else []
    places += [(at[0], c) for c in range(table.tally) if table.row_counts & {c, at[1]} and c != at[1]]
    places += [at] if len(table.values(*at)) > 1 else []
    places += [
        (row, at[1])
        for row in (table.body if len(table.rows) <= 50 else ())
        if row != at[0] and (len(selection.rows) > 1 or selection.pick.rivals or len(table.rows) == 2)
    ]
    if table.is_series or other.unit:
        places += [(at[0], c) for c in selection.columns]
    return any(
        says(other, abs(a)) for place in places for v in table.values(*place) for a in amounts(v, other)
    )


def cell_text(table: Table, at: At) -> str:
    value = table.value(*at)
    return shown(value, exact=True) if value else " ".join(str(table.cell(*at)).split())[:80]
