"""All that the data alone says about a folder's tables. It needs no model."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from agent.definitions import wide
from agent.definitions.amounts import Amounts
from agent.definitions.entries import ASSUMED, DATA, Entries, Entry, Fiscal, Join, Rule, TableKind, TableRole
from agent.definitions.exchange import is_table_of_rates, rates_in_table
from agent.definitions.folder import Definitions
from agent.definitions.joins import codes_from, find_joins, keys_of, mixed_lists
from agent.definitions.measures import mark_prices, measures_of, series_in
from agent.definitions.prices import dated_joins, is_priced_by_year, split_by_year
from agent.definitions.sequences import in_sequence
from agent.definitions.sources import Source
from agent.definitions.survey import Surveyed, currencies_of, is_coded, survey
from agent.files import Folder
from agent.lang.period_words import find_periods
from agent.lang.words import name_signals, signals


def infer(folder: Folder) -> Definitions:
    surveyed = _surveyed(folder)
    sources, joins = [each.source for each in surveyed], find_joins(folder, surveyed)
    mixed = list(mixed_lists(surveyed, joins))
    codes = [code for each in mixed for code in codes_from(each, surveyed)]
    joins = [join for join in joins if all(join.to != each.source.name for each in mixed)]
    dated = list(dated_joins(surveyed))
    joins = [join for join in joins if all(join.table != each.to for each in dated)] + dated
    for join in joins:  # a number that refers to a row is no amount
        for each in surveyed:
            for column in each.source.of_kind("number"):
                if (column.table, column.name) in ((join.table, join.column), (join.to, join.key)):
                    column.kind = "id"
                    column.values = [str(v) for v in dict.fromkeys(each.sample[column.name]) if v is not None]
    _mark_codes(sources, joins)
    for each in surveyed:
        mark_prices(each.source, each.sample)
    entries: list[Entry] = [
        *joins,
        *codes,
        *(_role(each, joins) for each in surveyed),
        *_fiscal_years(surveyed),
    ]
    known, used = Definitions(sources, Entries.of(entries)), currencies_used(sources)
    for each in sorted(surveyed, key=lambda each: -each.source.rows):
        rates = rates_in_table(each, used) if len(used) > 1 else []
        entries += rates
        if not (rates and is_table_of_rates(each.source)):
            made = [
                *Amounts(each.source, each.sample, known).measures(),
                *measures_of(each.source, each.sample, known),
            ]
            first = {measure.subject: measure for measure in made[::-1]}
            entries += [*[*first.values()][::-1], *_void_rows(each.source, known)]
    return Definitions(sources, Entries.of(entries))


def _mark_codes(sources: list[Source], joins: list[Join]) -> None:
    """Where a lookup spells a code out, the code is an id, there and wherever it is used."""
    by_name = {source.name: source for source in sources}
    for source in (by_name[name] for name in {join.to for join in joins}):
        keys = [key for key in keys_of(source) if key.kind == "text"]
        if len(keys) > 1 and (is_coded(keys[0]) or all(v.isascii() and len(v) < 4 for v in keys[0].values)):
            keys[0].kind = "id"
    for join in joins:
        own, key = by_name[join.table].column(join.column), by_name[join.to].column(join.key)
        if own and key and key.kind == "id":
            own.kind = "id"


def currencies_used(sources: list[Source]) -> list[str]:
    largest = sorted(sources, key=lambda source: -source.rows)
    return list(
        dict.fromkeys(code for s in largest for column in s.columns for code in currencies_of(column))
    )


def _surveyed(folder: Folder) -> list[Surveyed]:
    stored = [table for table in folder.tables() if table.rows and table.columns]
    across = {table.name: wide.periods_across(table) for table in stored}
    # Sheets with months across were stacked without their years, so each is taken by itself.
    split = {table.part_of for table in stored if table.part_of and across[table.name]}
    tables = [t for t in stored if t.name not in split and (not t.part_of or t.part_of in split)]
    priced = [t for t in tables if is_priced_by_year(t, across[t.name])]
    tables = [t for t in tables if t not in priced]
    with ThreadPoolExecutor(2) as pool:
        plain = list(pool.map(lambda table: survey(folder, table), [t for t in tables if not across[t.name]]))
    spread = [
        (t, across[t.name]) for t in tables if across[t.name] and not wide.is_statement(t, across[t.name])
    ]
    # A list of things that other tables use is no statement, though it has years across.
    statements = [t for t in tables if across[t.name] and wide.is_statement(t, across[t.name])]
    lists = [survey(folder, table) for table in statements if plain]
    used = {join.to for join in find_joins(folder, plain + lists)} if lists else set()
    plain += [each for each in lists if each.source.name in used]
    by_name = {table.name: table for table in tables}
    plain = in_sequence(folder, plain, by_name)
    plain = [wide.things_down(folder, by_name[each.source.name], each, plain) for each in plain]
    plain += [each for table in priced for each in split_by_year(folder, table, across[table.name])]
    return [each for each in plain + wide.long_tables(folder, spread, plain) if each.source.columns]


def _role(table: Surveyed, joins: list[Join]) -> TableRole:
    source, keys = table.source, keys_of(table.source)
    referred = Counter(join.key for join in joins if join.to == source.name)
    key = next((c.name for c in keys if c.kind == "id"), "") or next(iter(referred), "")
    names = sorted((c for c in source.of_kind("text") if c.distinct >= 0.8 * source.rows), key=is_coded)
    dates = [c for c in source.of_kind("date") if not name_signals("birth", c.name)]
    dated = next((c for c in dates if c.filled >= 0.98 * source.rows), next(iter(dates), None))
    # An order's header has a date and no name. A customer has a name.
    named = [c for c in names if name_signals("label", c.name)] or (names if referred or not dated else [])
    source.label = named[0].name if named else ""
    numbers = source.of_kind("number")
    kind: TableKind = "events"
    if any(join.since for join in joins if join.to == source.name):
        return TableRole(name=source.name, kind="lookup", date=dates[0].name, origin=DATA)
    if numbers and all(name_signals("budget", f"{c.name} {_own_title(source)}") for c in numbers):
        kind = "budget"
    elif (not dated and (referred or not numbers)) or (referred and source.label):
        kind = "lookup"
    elif series_in(source, table.sample) and not key:
        kind = "snapshot"
    origin = ASSUMED if sum(c.grain == "day" and c.filled == source.rows for c in dates) > 1 else DATA
    return TableRole(name=source.name, kind=kind, key=key, date=dated.name if dated else "", origin=origin)


def _own_title(source: Source) -> str:
    """A workbook of budgets may have other sheets too."""
    file, _, sheet = source.title.partition(" / ")
    return (
        source.title if source.select and not sheet.replace("FY", "").strip(" /0123456789") else sheet or file
    )


def _fiscal_years(surveyed: list[Surveyed]) -> Iterator[Fiscal]:
    """A budget for "FY26" that runs from April shows when the year starts."""
    for each in surveyed:
        source = each.source
        years = [m.name for m in find_periods(source.title.replace("_", " ")) if m.name.startswith("FY")]
        months = [name for c in source.of_kind("date") if c.grain == "month" for name in c.periods.values()]
        if years and source.select and len(months) % 12 == 0 < len(months) and min(months)[0].isdigit():
            year, month = map(int, min(months).split("-"))
            named_by = "start" if month > 1 and years[-1] == f"FY{year}" else "end"
            yield Fiscal.model_validate({"first_month": month, "named_by": named_by, "origin": DATA})
        elif years and source.is_reshaped and len(months) % 12 == 0 < len(months):  # months with no year
            first = each.sample[source.of_kind("date")[0].name][0]
            yield Fiscal(first_month=int(first[-2:]), origin=DATA)


def _void_rows(source: Source, known: Definitions) -> Iterator[Rule]:
    """Cancelled rows are likelier left out than counted. A document or the person may say otherwise."""
    # Where rows have an end date, as memberships do, to be cancelled is to have ended and not to be void.
    can_end = any(name_signals("ending", c.name) for c in source.of_kind("date") if c.filled < source.rows)
    for column in source.of_kind("text") if known.role(source).kind == "events" and not can_end else []:
        void = [value for value in column.values if signals("void", value)]
        is_status = name_signals("status", column.name) or any(
            value.lower().startswith("void") for value in void
        )
        if is_status and 0 < len(void) < column.distinct <= 12:
            yield Rule(table=source.name, column=column.name, effect="leave out", values=void, origin=ASSUMED)
