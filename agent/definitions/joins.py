"""Many-to-one links: a column whose values all stand, once each, in another table."""

from collections.abc import Iterator
from itertools import combinations

from agent.definitions.entries import DATA, Code, Join, Origin
from agent.definitions.sources import Column, Source, as_key
from agent.definitions.survey import Surveyed, currencies_of
from agent.files import Folder, sql
from agent.files.sql import quoted
from agent.lang.words import folded, is_han, likeness, name_signals, name_words

ENOUGH = 0.9  # of a column's values. An export often has a few whose record is gone


def keys_of(source: Source) -> list[Column]:
    return [
        column
        for column in source.columns
        if column.distinct == column.filled >= max(source.rows * 0.95, 2)
        and (column.kind in ("text", "id") or (column.type == "integer" and column is source.columns[0]))
    ]


def find_joins(folder: Folder, surveyed: list[Surveyed]) -> list[Join]:
    keys = [(other, key, values_of(other, key)) for other in surveyed for key in keys_of(other.source)]
    joins: dict[tuple[str, str], tuple[tuple[bool, bool, float], Join]] = {}
    for own in surveyed:
        for column in own.source.columns:
            if column.kind in ("date", "flag") or column.type == "number" or currencies_of(column):
                continue
            for rank, join in _links(folder, own, column, keys):
                pair = (join.table, join.to)
                if pair not in joins or rank > joins[pair][0]:
                    joins[pair] = rank, join
    sources = {each.source.name: each.source for each in surveyed}
    return [join for _, join in joins.values() if not _is_outranked(join, joins, sources)]


def mixed_lists(surveyed: list[Surveyed], joins: list[Join]) -> Iterator[Surveyed]:
    """One sheet of codes and meanings for several unlike columns. It is no list of any one kind of thing."""
    tables = {each.source.name: each for each in surveyed}
    for each in (each for each in surveyed if len(each.source.columns) == 2):
        code = each.source.name, each.source.columns[0].name
        users = [(tables[j.table], j.column) for j in joins if (j.to, j.key) == code]
        used = [values_of(own, column) for own, name in users if (column := own.source.column(name))]
        if each.source.columns[1].type == "text" and any(not a & b for a, b in combinations(used, 2)):
            yield each


def codes_from(listed: Surveyed, surveyed: list[Surveyed]) -> Iterator[Code]:
    meanings = dict(zip(*(listed.sample[column.name] for column in listed.source.columns), strict=True))
    origin = Origin(by="data", source=listed.source.file)
    for column in (c for each in surveyed if each is not listed for c in each.source.columns if c.values):
        if sum(value in meanings for value in column.values) >= ENOUGH * len(column.values):
            for value in (value for value in column.values if meanings.get(value)):
                yield Code(
                    table=column.table, column=column.name, value=value, means=meanings[value], origin=origin
                )


def values_of(table: Surveyed, column: Column) -> set[str]:
    cells = column.values if column.is_listed and column.values else table.sample[column.name]
    return {folded(str(cell)).lstrip("#") for cell in cells if cell is not None}


def _links(
    folder: Folder, own: Surveyed, column: Column, keys: list[tuple[Surveyed, Column, set[str]]]
) -> Iterator[tuple[tuple[bool, bool, float], Join]]:
    values = values_of(own, column)
    for other, key, known in keys:
        if other is own or not values or other.source.is_reshaped:
            continue
        is_named = _names_agree(column, key, other.source)
        # Small whole numbers stand in every numbered table.
        is_small = any(each.type == "integer" and each.low < 1000 for each in (column, key))
        if not is_named and (is_small or column.kind == "number" or column.distinct < 2):
            continue
        if len(known) >= key.distinct:
            found = len(values & known) / len(values)
        elif is_named or column.kind == key.kind == "id":
            found = _share_found(folder, own.source, column, other.source, key)
        else:
            continue
        if found >= (0.7 if is_named else ENOUGH):
            join = Join(
                table=own.source.name, column=column.name, to=other.source.name, key=key.name, origin=DATA
            )
            yield (is_named, key.kind == "id", found), join


def _names_agree(column: Column, key: Column, target: Source) -> bool:
    """ "cust_id" agrees with "customer_id", and with "id" in a table of customers."""
    if folded(column.name) == folded(key.name):
        return len(name_words(key.name)) > 1 or is_han(key.name) or key.plain.lower() not in ("id", "number")
    ours, theirs = (
        [w for w in name_words(n) if not name_signals("identifier", w)] for n in (column.name, key.name)
    )
    named = [*theirs, *name_words(target.title)]
    return column.kind != "number" and any(likeness(a, b) or likeness(b, a) for a in ours for b in named)


def _share_found(folder: Folder, source: Source, column: Column, target: Source, key: Column) -> float:
    own, theirs = (as_key(quoted(each.name)) for each in (column, key))
    values = f"SELECT DISTINCT {own} AS v FROM (FROM {source.relation} LIMIT 20000)"
    (((share,),),) = sql.select(
        folder.home, f"SELECT avg((v IN (SELECT {theirs} FROM {target.relation}))::INT) FROM ({values})"
    )
    return float(share or 0)


def _is_outranked(
    join: Join,
    joins: dict[tuple[str, str], tuple[tuple[bool, bool, float], Join]],
    sources: dict[str, Source],
) -> bool:
    """A table that holds an id once, beside the table that the id comes from, is not what the id refers to."""
    return any(
        other.to != join.to
        and (join.to, other.to) in joins
        and (other.table, other.column) == (join.table, join.column)
        and sources[other.to].rows > sources[join.to].rows
        for _, other in joins.values()
    )
