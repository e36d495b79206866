"""A folder's definitions: its tables and the entries about them, and the look-ups that everything else needs."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import TypeVar, cast

from agent.definitions.entries import Entries, Entry, Join, Measure, Rule, TableRole
from agent.definitions.sources import Column, Source
from agent.lang.periods import Calendar, FiscalYear, Period
from agent.lang.words import folded

FARTHEST = 3  # joins in a row
T = TypeVar("T")


@dataclass(frozen=True)
class Definitions:
    sources: list[Source]
    entries: Entries
    unusable: list[Entry] = field(default_factory=list)  # a person's entries that the files no longer fit

    @cached_property
    def _by_name(self) -> dict[str, Source]:
        behind = {name.casefold(): source for source in self.sources for name in source.tables}
        return behind | {source.name.casefold(): source for source in self.sources}

    def find_source(self, name: str) -> Source | None:
        return self._by_name.get(name.strip().casefold())

    def source(self, name: str) -> Source:
        return self._by_name[name.casefold()]

    def role(self, source: Source) -> TableRole:
        return next(
            (role for role in self.entries.tables if role.name == source.name), TableRole(name=source.name)
        )

    def joins_from(self, source: Source) -> list[Join]:
        return [join for join in self.entries.joins if join.table == source.name]

    @cached_property
    def _worked(self) -> dict[Hashable, object]:
        return {}

    def paths(self, source: Source) -> dict[str, list[Join]]:
        """The shortest way to each table that a row of this one has a single row of, nearest first."""

        def walked() -> dict[str, list[Join]]:
            found: dict[str, list[Join]] = {source.name: []}
            for _ in range(FARTHEST):
                for join, path in [(j, found[j.table]) for j in self.entries.joins if j.table in found]:
                    found.setdefault(join.to, [*path, join])
            return found

        return self.once(("paths", source.name), walked)

    def reach(self, source: Source) -> list[Column]:
        return [column for name in self.paths(source) for column in self.source(name).columns]

    def column(self, source: Source, name: str) -> Column | None:
        """By its own name, its plain name or "table.column"."""
        wanted, columns = folded(name), self.reach(source)
        exact = (c for c in columns if name == c.name)
        loose = (c for c in columns if wanted in map(folded, (c.name, c.plain, f"{c.table}.{c.name}")))
        return next(exact, None) or next(loose, None)

    def name_of(self, source: Source, column: Column) -> str:
        """The shortest name by which a query on this table finds the column."""
        return column.name if self.column(source, column.name) is column else f"{column.table}.{column.name}"

    def counterpart(self, source: Source, column: Column) -> Column | None:
        """The column within this table's reach that holds the same things as another table's."""
        columns = self.reach(source)
        if column in columns:
            return column
        values = set(map(folded, column.values))

        def overlap(other: Column) -> float:
            shared = len(values.intersection(map(folded, other.values))) or len(self.spellings(column, other))
            return shared / max(1, min(len(values), len(other.values))) + (other.plain == column.plain) / 2

        best = max((c for c in columns if c.is_label and c.kind != "flag"), key=overlap, default=None)
        return best if best and overlap(best) > 0.6 else None

    def spellings(self, column: Column, other: Column) -> dict[str, str]:
        """The other column's label for each of this one's, where one has the codes that the other spells out."""

        def spelt_out(coded: Column, named: Column) -> dict[str, str]:
            own = (coded.table, coded.name) if coded is not named else None
            codes = [c for c in self.entries.codes if (c.table, c.column) == own and c.value]
            # "Geelong" for "Geelong depot"
            found = {
                c.value: [v for v in named.values if f"{folded(c.means)} ".startswith(f"{folded(v)} ")]
                for c in codes
            }
            return {code: names[0] for code, names in found.items() if len(names) == 1}

        return self.once(
            ("spellings", column, other),
            lambda: (
                spelt_out(column, other) or {name: code for code, name in spelt_out(other, column).items()}
            ),
        )

    def shown_as(self, column: Column) -> Column:
        """An id is shown by the name that its lookup gives it."""
        joins = [join.to for join in self.joins_from(self.source(column.table)) if join.column == column.name]
        is_key = self.role(self.source(column.table)).key == column.name
        for source in map(self.source, joins + [column.table] * is_key):
            if column.kind == "id" and (label := source.column(source.label)):
                return label
        return column

    def measures(self, name: str, source: Source | None = None) -> list[Measure]:
        """Those with this name, or else with it among their other names. The table's own come first."""
        found = self._measures.get(folded(name), [])
        return sorted(found, key=lambda measure: bool(source and measure.table != source.name))

    @cached_property
    def _measures(self) -> dict[str, list[Measure]]:
        named: dict[str, list[Measure]] = {}
        for measure in self.entries.measures:
            named.setdefault(folded(measure.name), []).append(measure)
        for measure in self.entries.measures:
            for name in set(map(folded, [*measure.also, measure.formula.strip("[]")])):
                named.setdefault(name, []).append(measure)
        return named

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """What follows from these definitions alone is worked out once."""
        if key not in self._worked:
            self._worked[key] = work()
        return cast(T, self._worked[key])

    def date_of(self, source: Source) -> Column | None:
        """Its own date that counts, or that of the record that its rows belong to."""
        for name in self.paths(source):
            role = self.role(self.source(name))
            if role.date and (name == source.name or role.kind == "events"):
                return self.source(name).column(role.date)
        return None

    def rules_on(self, source: Source) -> list[Rule]:
        return [rule for rule in self.entries.rules if rule.table in self.paths(source)]

    @property
    def fiscal(self) -> FiscalYear | None:
        return next((FiscalYear(year.first_month, year.named_by) for year in self.entries.fiscal_year), None)

    def days_of(self, column: Column) -> dict[str, Period]:
        """The period of each of a column's labels."""
        calendar = Calendar(date.today(), fiscal=self.fiscal or FiscalYear(1))
        return {label: calendar.resolve(name) for label, name in column.periods.items()}

    def calendar(self, column: Column | None, today: date) -> Calendar:
        if not column:
            return Calendar(today, fiscal=self.fiscal)
        if periods := self.days_of(column).values():
            return Calendar(today, Period(min(periods).first, max(periods).last), 1, self.fiscal)
        return Calendar(today, Period(*map(date.fromisoformat, column.days)), column.step_days, self.fiscal)
