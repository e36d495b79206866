"""The rows and columns that a claim's labels pick out of a table."""

import re
from dataclasses import dataclass, field, replace
from itertools import combinations

from agent.evidence import cues
from agent.evidence.claims import CONTEXT, LATER, OWN, Claim
from agent.evidence.labels import COLUMNS, Hit, Label, wording_of
from agent.evidence.reading import Reading
from agent.evidence.tables import Table
from agent.evidence.units import MONEY
from agent.evidence.words import ideas_of

STAFF, PLANS = ideas_of("staff"), ideas_of("budget target plan forecast")
DIVISOR = re.compile(r"(?:per |每|\bratio of [^,;]{1,80} to (?:the )?)$", re.I)
PER = re.compile(r"人均|per (?:head|capita|person|([a-z]+))")
RESULT = re.compile(r"\b(?:to|from) an? $")
LIST_JOINER = re.compile(r"[,，、&+/和与及]|\b(?:and|plus)\b", re.A)


@dataclass(slots=True)
class Pick:
    rows: set[int] | None = None  # None: no label narrows them
    columns: set[int] | None = None
    chosen: dict[int, set[int]] = field(default_factory=dict)  # by facet
    explained: set[str] = field(default_factory=set)  # the ideas of the claim that the table accounts for
    listed: list[Hit] = field(default_factory=list)  # "East and West" with one figure for both
    rivals: list[Hit] = field(default_factory=list)  # "than West", "of total revenue"
    or_totals: bool = False  # the row may have been named for another figure, and this one be the total

    def narrow(self, facet: int, members: set[int], *, firmly: bool) -> bool:
        current = self.columns if facet == COLUMNS else self.rows
        left = members if current is None else current & members
        if not left and (not firmly or facet in self.chosen):
            return False
        self.chosen[facet] = self.chosen.get(facet, members) & members
        if facet == COLUMNS:
            self.columns = left
        else:
            self.rows = left
        return True


def pick_cells(claim: Claim, table: Table) -> Pick:
    pick = Pick(explained=set(claim.reading.ideas & table.scope_ideas))
    _the_rest(pick, claim, table)
    for tier, group in _groups(claim, table, pick):
        _apply(pick, claim, table, tier, group)
    for reading, tier in _contexts(claim, table):
        pick.explained |= reading.ideas & table.scope_ideas
        by_facet: dict[int, list[Hit]] = {}
        for hit in _usable(claim, table, reading):
            (pick.rivals if reading.rival_at(hit.start) else by_facet.setdefault(hit.facet, [])).append(hit)
        for facet, hits in by_facet.items():
            if facet not in pick.chosen or tier == OWN:
                _apply(pick, claim, table, tier, hits, outside=True)
    pick.rivals += [Hit(0, 0, frozenset(), [label], True, True, False) for label in _implied(claim, table)]
    if claim.mention.pair and claim.mention.pair.start < claim.mention.start:
        if pick.rows is not None:
            pick.rows = pick.rows.union(*(hit.members for hit in pick.rivals if hit.facet != COLUMNS))
        if pick.columns is not None:  # in "82 of 730 were returned", 730 is the count of them all
            pick.columns |= table.row_counts
    _anchor(pick, claim, table)
    return pick


def _implied(claim: Claim, table: Table) -> list[Label]:
    """The column that "overspent", "per head" or "per order" measures against without naming it."""

    def named(ideas: set[str]) -> list[Label]:
        return [
            label
            for idea in sorted(ideas)
            for label in table.labels.by_idea.get(idea, [])
            if label.facet == COLUMNS
        ]

    texts = [claim.reading.text, *(label.text for label in claim.setting.labels)]
    if "change" in claim.roles and (plans := named(PLANS)) and any(map(cues.AGAINST_PLAN.search, texts)):
        return plans
    if "ratio" not in claim.roles or not (per := PER.search(claim.head + claim.tail)):
        return []
    if not per[1]:
        return named(STAFF)
    counted = ideas_of(per[1]) & (table.things | ideas_of(table.evidence["locator"]))
    columns = table.row_counts or ({table.tally} if table.things else set())
    return [Label(COLUMNS, per[1], wording_of(per[1]), columns)] if counted and columns else []


def _the_rest(pick: Pick, claim: Claim, table: Table) -> None:
    """ "The other regions" are those that were not just named."""
    cue = cues.THE_REST.search(
        claim.reading.text, claim.reading.piece_span(claim.mention.start)[0], claim.end
    )
    if not cue or "other" in table.vocabulary:
        return
    for reading in (claim.reading, *claim.setting.earlier, *claim.setting.loose[-1:]):
        named = [
            h
            for h in _usable(claim, table, reading)
            if h.facet != COLUMNS and (reading is not claim.reading or h.end < cue.start())
        ]
        if named:
            pick.narrow(named[0].facet, table.body.difference(*(hit.members for hit in named)), firmly=False)
            return


def _usable(claim: Claim, table: Table, reading: Reading) -> list[Hit]:
    """The name of a column of labels ("region") says nothing about which number is meant."""
    dated = claim.mention.kind == "period"
    return [
        hit
        for hit in table.labels.hits(reading)
        if not hit.weak
        and (
            hit.facet != COLUMNS
            or (not dated and any(table.holds(c, claim.mention.kind) for c in hit.members))
        )
        and not _is_row_noun(claim, table, reading, hit)
    ]


def _is_row_noun(claim: Claim, table: Table, reading: Reading, hit: Hit) -> bool:
    """ "Orders" are the rows, and only "order 17" is about the column order_id."""
    if hit.facet != COLUMNS or hit.complete or not all(table.columns[c].key for c in hit.members):
        return False
    return reading is not claim.reading or not 0 <= claim.mention.start - hit.end <= 2


def _groups(claim: Claim, table: Table, pick: Pick) -> list[tuple[int, list[Hit]]]:
    """The sentence's hits in the order in which they bind, with "East and West" as one entry."""
    reading, mention = claim.reading, claim.mention
    groups: list[list[Hit]] = []
    latest: dict[int, list[Hit]] = {}
    for hit in _usable(claim, table, reading):
        if mention.start == hit.start and hit.end <= mention.end and mention.kind != "name":
            continue
        if hit.facet == COLUMNS and _is_anothers(claim, hit):
            continue
        if not hit.complete and hit.facet in latest and RESULT.search(reading.text, 0, hit.start):
            continue  # "Operating income swung to a profit" is not about gross profit
        group = latest.get(hit.facet)
        if group and _in_list(reading, group[-1], hit):
            group.append(hit)
        else:
            groups.append([hit])
            latest[hit.facet] = groups[-1]
    ranked = []
    for group in groups:
        tier = claim.tier(group[0].start)
        if _is_whole(claim, group[0]) or (tier is None and reading.rival_at(group[0].start)):
            pick.rivals += group
        elif tier is not None:
            near = min(claim.distance(hit.start) for hit in group)
            piece = -abs(reading.piece(group[-1].end - 1) - reading.piece(mention.start))
            ranked.append(((tier, -piece if tier == OWN else 0, not group[0].complete, near), group))
    ranked.sort(key=lambda entry: entry[0])
    for (key, group), (other, second) in combinations(
        ranked, 2
    ):  # "East pipped West with 1,563" may be either's
        ahead = max(group[0].start, second[0].start) < mention.start and len(group) == len(second) == 1
        if (
            ahead
            and key[:3] == other[:3]
            and group[0].facet == second[0].facet != COLUMNS
            and group[0].complete
        ):
            gap = reading.between(second[0].end, group[0].start)
            if gap and not any(
                m.kind == "number" and second[0].end <= m.start < group[0].start for m in reading.mentions
            ):
                group[0] = replace(group[0], labels=group[0].labels + second[0].labels)
    return [(key[0], group) for key, group in ranked]


def _is_anothers(claim: Claim, hit: Hit) -> bool:
    """In "12 orders and 3 returns", what follows one figure does not name the column of the other."""
    if claim.start <= hit.start < claim.end:
        return False
    follows = any(
        other.mention.start < hit.start < other.end and other is not claim.host for other in claim.siblings
    )
    described = (
        claim.noun
        or claim.mention.pair
        or (claim.mention.unit in MONEY and any(c.noun in hit.words for c in claim.siblings))
        or any(word.start > claim.mention.end and not word.capital for word in claim.own)
    )
    return bool(described) and (follows or claim.mention.pair is not None) and "level" in claim.roles


def _in_list(reading: Reading, left: Hit, right: Hit) -> bool:
    """Whether only "and" or a comma stands between two labels, give or take a shared noun."""
    joiner = LIST_JOINER.search(reading.bare, left.end, right.start)
    if (
        not joiner
        or reading.between(joiner.end(), right.start)
        or re.search(r"0|;|\b(?:while|but|with)\b", reading.bare[left.end : right.start])
    ):
        return False

    def figure_in(start: int, end: int) -> bool:
        return any(
            m.kind == "number" and start <= m.start < end and reading.bare[m.start] == "0"
            for m in reading.mentions
        )

    apart = figure_in(reading.piece_span(left.start)[0], left.start) and figure_in(
        right.end, reading.piece_span(right.start)[1]
    )
    counted = left.facet == COLUMNS and reading.bare[max(0, left.start - 2) : left.start] == "0 "
    return (
        len(reading.bare[left.end : joiner.start()].split()) <= 1
        and joiner.start() - left.end <= (3 if reading.chinese else 12)
        and not apart
        and not counted
    )


def _is_whole(claim: Claim, hit: Hit) -> bool:
    """Whether it names what the figure is a part of: "20% of revenue", "占总收入的20%", "revenue per order"."""
    text, mention = claim.reading.text, claim.mention
    if "ratio" in claim.roles and DIVISOR.search(text, 0, hit.start):
        return True
    if "share" not in claim.roles:
        return False
    if hit.start > mention.end:
        if re.search(r" (?:was|were|is|are) ", text[hit.start : hit.end]):  # "5% of orders were late"
            return False
        return bool(cues.PART_OF.fullmatch(text, mention.end, hit.start))
    return bool(cues.WHOLE_BEFORE.search(text, max(claim.start, hit.start - 30), hit.start))


def _contexts(claim: Claim, table: Table) -> list[tuple[Reading, int]]:
    setting = claim.setting
    contexts = [(reading, OWN) for reading in setting.labels]
    if setting.earlier and cues.PRONOUN.search(claim.reading.text, 0, claim.mention.start):
        named = (r for r in setting.earlier if any(hit.facet != COLUMNS for hit in _usable(claim, table, r)))
        contexts += [(reading, CONTEXT) for reading in [next(named, None)] if reading]
    contexts += [(reading, CONTEXT) for reading in setting.firm]
    if (
        setting.question
        and not setting.earlier
        and not claim.noun
        and len(claim.reading.ideas - table.known) <= 1
    ):
        contexts.append((setting.question, CONTEXT))
    return contexts


def _apply(
    pick: Pick, claim: Claim, table: Table, tier: int, group: list[Hit], *, outside: bool = False
) -> None:
    index, count = claim.place
    facet, reading = group[0].facet, claim.reading
    if len(group) == count > 1:
        group = [group[index]]
    members = group[0].members if len(group) == 1 else set().union(*(hit.members for hit in group))
    if facet != COLUMNS and not outside and cues.WITHOUT.search(reading.text, 0, group[0].start):
        members, group = table.body - members, group[:1]
    if facet == COLUMNS:  # a bare "Change" or "Total" column is about whatever its neighbours are
        members = members | {
            c for c, column in enumerate(table.columns) if not column.ideas and (column.role or table.timed)
        }
    fresh = facet not in pick.chosen
    if not pick.narrow(
        facet,
        members,
        firmly=group[0].complete and tier < CONTEXT and (facet == COLUMNS or table.is_breakdown),
    ):
        return
    pick.explained.update(word.idea for hit in group for word in hit.words)
    if fresh and len(group) > 1 and not outside:
        pick.listed = group
    if fresh and facet != COLUMNS and (tier != OWN or not outside):
        start, end = reading.piece_span(group[0].start)
        apart = outside or not start <= claim.mention.start < end
        aside = not outside and apart and cues.SUBORDINATE.search(reading.text, start, group[0].start)
        if (apart and (claim.summed or aside or tier == LATER)) or claim.stance == "whole":
            pick.or_totals = True


def _anchor(pick: Pick, claim: Claim, table: Table) -> None:
    """A number or a time can name a row too: "in week 3", "the 08:00 train"."""
    if pick.rows is not None and len(pick.rows) < 2:
        return
    for column in _key_columns(claim, table) if claim.mention.kind == "number" and pick.rows is None else []:
        pick.narrow(column, table.rows_with(column, claim.mention.value), firmly=False)
    others = [
        c
        for c in claim.siblings
        if c is not claim and c.start != claim.start and (claim.tier(c.mention.start) is not None)
    ]
    for other in sorted(
        others,
        key=lambda c: (c.mention.start > claim.mention.start, abs(c.mention.start - claim.mention.start)),
    ):
        for column in _key_columns(other, table):
            rows = table.rows_with(column, other.mention.value)
            listed = claim.mention.kind == other.mention.kind == "time" and table.rows_with(
                column, claim.mention.value
            )
            if rows and not listed and pick.narrow(column, rows, firmly=False):
                pick.explained.add(f"@{column}")
                return


def _key_columns(claim: Claim, table: Table) -> list[int]:
    mention = claim.mention
    if mention.kind == "time":
        return [c for c in range(len(table.columns)) if table.holds(c, "time")]
    if mention.kind != "number" or mention.unit or mention.value % 1:
        return []
    first = next((c for c, column in enumerate(table.columns) if column.numeric), None)
    if first is None or table.columns[first].aggregate or table.columns[first].periods:
        return []
    for hit in table.labels.hits(claim.reading):
        before = 0 <= mention.start - hit.end <= 2 or (mention.ordinal and 0 <= hit.start - mention.end <= 1)
        if hit.facet == COLUMNS and first in hit.members and before and ":" not in claim.head[-2:]:
            return [first]
    return []
