"""Sheets that have their periods across, as one long table."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from agent.definitions.numbers import is_a_size
from agent.definitions.survey import Surveyed, fixed_period, grain_of, survey, title_of, year_in
from agent.files import Folder, sql
from agent.files.shapes import Column, Table
from agent.files.sql import literal, quoted
from agent.lang.period_words import find_periods, without_periods
from agent.lang.periods import Grain
from agent.lang.units import currency_in, find_units
from agent.lang.words import folded, is_han, name_signals, plain_name

Across = dict[str, dict[str, Column]]  # by what a header says besides its period, then by the period


def periods_across(table: Table) -> Across:
    year = year_in(title_of(table))
    found: dict[tuple[str, Grain | None], dict[str, Column]] = defaultdict(dict)
    for column in table.columns:
        header = column.name.replace("_", " ")
        mentions = find_periods(header) if column.type in ("integer", "number") else []
        if len(mentions) == 1 and (name := fixed_period(mentions[0].name, year)):
            rest = " ".join(without_periods(header).replace(column.unit or "\0", " ").split()).strip(
                " /()（）-"
            )
            found[rest, grain_of([name])][name] = column
    if not found:
        return {}
    # A year's total stands beside its months.
    grain = Counter({key[1]: len(columns) for key, columns in found.items()}).most_common(1)[0][0]
    across = {rest: columns for (rest, own), columns in found.items() if own == grain}
    is_budget = name_signals("budget", " ".join([title_of(table), *across]))
    return across if is_budget or max(map(len, across.values())) > 1 else {}


def is_statement(table: Table, across: Across) -> bool:
    """Years across and a different item on each line. Its lines do not add up, so it is read, not queried."""
    is_yearly = grain_of([name for columns in across.values() for name in columns]) in ("year", "day")
    return is_yearly and table.rows <= 30 and not name_signals("budget", " ".join([title_of(table), *across]))


def long_tables(folder: Folder, wide: list[tuple[Table, Across]], others: list[Surveyed]) -> list[Surveyed]:
    """Sheets that differ only in their periods, such as two years' budgets, make one table."""
    families: dict[tuple[object, ...], list[tuple[Table, Across]]] = defaultdict(list)
    for table, across in wide:
        sheet = without_periods(title_of(table).replace("_", " ")).replace("/", " ").split()
        families[*(c.name for c in _labels(table)), "", *across, "", *sheet].append((table, across))
    lists = [c.values for each in others for c in each.source.of_kind("text") if c.distinct <= 60]
    return [_long(folder, members, lists) for members in families.values()]


def _in_full(folder: Folder, table: Table, label: Column, lists: list[list[str]]) -> str:
    """A budget typed by hand has "Lenton" for the list's "Lenton Depot". As SQL."""
    name = quoted(label.name)
    if table.rows > 60 or label.type != "text":
        return name
    (rows,) = sql.select(
        folder.home, f"SELECT DISTINCT {name} FROM {quoted(table.name)} WHERE {name} IS NOT NULL"
    )
    own = [value for (value,) in rows]
    if any({*map(folded, own)} & {*map(folded, values)} for values in lists):
        return name
    for values in lists:
        longer = {
            short: [value for value in values if folded(value).startswith(folded(short))] for short in own
        }
        found = {short: each[0] for short, each in longer.items() if len(each) == 1}
        if len(found) >= max(2, len(own) - 1):
            cases = " ".join(f"WHEN {literal(short)} THEN {literal(full)}" for short, full in found.items())
            return f"CASE {name} {cases} ELSE {name} END AS {name}"
    return name


def _labels(table: Table) -> list[Column]:
    return [c for c in table.columns if c.type == "text" or name_signals("identifier", c.name)]


def unnested(across: Across, period: str, headings: dict[str, str]) -> list[str]:
    """The fields that give a row for each period."""
    names = list(dict.fromkeys(name for columns in across.values() for name in columns))
    fields = [f"unnest([{', '.join(map(literal, names))}]) AS {quoted(period)}"]
    for rest, columns in across.items():
        cells = ", ".join(quoted(columns[name].name) if name in columns else "NULL" for name in names)
        fields.append(f"unnest([{cells}]) AS {quoted(headings[rest])}")
    return fields


def _long(folder: Folder, members: list[tuple[Table, Across]], lists: list[list[str]]) -> Surveyed:
    first, across = members[0]
    chinese = is_han(title_of(first))
    period = "期间" if chinese else "period"
    amounts = {rest: rest or _what_it_holds(first) for rest in across}
    selects = []
    for table, own in members:
        fields = [_in_full(folder, table, column, lists) for column in _labels(table)]
        fields += unnested(own, period, amounts)
        figures = [column for columns in own.values() for column in columns.values()]
        selects.append(
            f"SELECT {', '.join(fields)} FROM {quoted(table.name)}{_without_total(folder, table, figures)}"
        )
    long = [*_labels(first), Column(period, "text")]
    for rest, run in across.items():
        column = next(iter(run.values()))
        long.append(replace(column, name=amounts[rest], type="number", unit=column.unit or _size_in(first)))
    surveyed = survey(folder, replace(first, columns=long), " UNION ALL ".join(selects))
    surveyed.source.tables = [table.name for table, _ in members]
    return surveyed


def _size_in(table: Table) -> str:
    """The one unit of weight or volume that its title gives, as a volume budget's does."""
    title = title_of(table)
    sizes = {found.unit for found in find_units(title) if is_a_size(found.unit)}
    return sizes.pop() if len(sizes) == 1 and not currency_in(title) else ""


def _without_total(folder: Folder, table: Table, figures: list[Column]) -> str:
    """A row that is the sum of the others is a total, whatever it is called."""
    if not 3 <= table.rows <= 200 or len(figures) < 3 or not (labels := _labels(table)):
        return ""
    label = quoted(labels[0].name)
    cells = ", ".join(f"coalesce({quoted(column.name)}, 0)::DOUBLE" for column in figures)
    (rows,) = sql.select(folder.home, f"SELECT {label}::VARCHAR, {cells} FROM {quoted(table.name)}")
    sums = [sum(column) for column in zip(*(row[1:] for row in rows), strict=True)]
    for name, *own in rows:
        is_total = all(
            abs(2 * cell - whole) <= 1e-4 * abs(whole) for cell, whole in zip(own, sums, strict=True)
        )
        if name and is_total and any(own) and sum(row[0] == name for row in rows) == 1:
            return f" WHERE {label}::VARCHAR IS DISTINCT FROM {literal(name)}"
    return ""


def things_down(folder: Folder, table: Table, own: Surveyed, all_tables: list[Surveyed]) -> Surveyed:
    """A sheet with a column for each branch, where another table lists the branches, as one long table."""
    numbers = {folded(column.name): column.name for column in own.source.of_kind("number")}
    labels = [
        c for each in all_tables if each is not own for c in each.source.of_kind("text") if c.distinct <= 60
    ]
    for label in labels if len(numbers) > 1 else []:
        names = [numbers[folded(value)] for value in label.values if folded(value) in numbers]
        if len(names) >= max(2, len(numbers) - 1) and not own.source.column(label.name):
            kept = [column for column in table.columns if folded(column.name) not in numbers]
            amount = replace(next(c for c in table.columns if c.name == names[0]), name=_what_it_holds(table))
            fields = [quoted(column.name) for column in kept]
            fields.append(f"unnest([{', '.join(map(literal, names))}]) AS {quoted(label.name)}")
            fields.append(f"unnest([{', '.join(map(quoted, names))}]) AS {quoted(amount.name)}")
            long = replace(table, columns=[*kept, Column(label.name, "text"), amount])
            return survey(folder, long, f"SELECT {', '.join(fields)} FROM {quoted(table.name)}")
    return own


def _what_it_holds(table: Table) -> str:
    """The sheet's name or else the file's, without its year."""
    parts = [
        without_periods(part.replace("_", " ")).strip(" -()（）") for part in title_of(table).split(" / ")
    ]
    budgets = [part for part in parts if name_signals("budget", part)]
    name = (
        min(budgets, key=len)
        if len(budgets) == 1
        else next(filter(None, budgets[1:] + parts[1:2] + parts), "")
    )
    name = re.split(r"[(（;:：,]| by ", name)[0]
    words = [word for word in plain_name(name).split() if not any(map(str.isdigit, word))]
    return " ".join(word for word in words if word.lower() != "final")[:40] or "amount"
