"""What a folder's tables are taken to mean, entry by entry. These are stored, and shown as YAML."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Combine = Literal["sum", "average", "last", "first", "count", "distinct", "active", "formula"]
Effect = Literal["leave out", "keep only", "subtract", "count"]
TableKind = Literal["events", "lookup", "snapshot", "budget"]
BLANK = "(blank)"  # the value of an empty cell


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Origin(Strict):
    """ "assumed" is the likelier of two readings that neither the data nor a document decides."""

    by: Literal["data", "assumed", "document", "person"] = "person"
    source: str = ""
    quote: str = ""


DATA, ASSUMED = Origin(by="data"), Origin(by="assumed")


class Entry(Strict):
    origin: Origin = Origin()

    @property
    def subject(self) -> tuple[str, ...]:
        """What it is about. A later entry on the same subject replaces it."""
        return ()


class TableRole(Entry):
    name: str
    kind: TableKind = "events"
    key: str = ""
    date: str = ""  # the one that counts
    closes_on: int = Field(default=0, ge=0, le=30)  # the last day of its months, if not the calendar's

    @property
    def subject(self) -> tuple[str, ...]:
        return (self.name,)


class Join(Entry):
    """Many rows of `table` to one of `to`."""

    table: str
    column: str
    to: str
    key: str
    since: str = ""  # `to` has a row for each key and this date, which holds until the next

    @property
    def subject(self) -> tuple[str, ...]:
        return (self.table, self.column, self.to)


class Measure(Entry):
    name: str
    table: str
    formula: str = ""  # over columns and other measures. A count of rows has none
    combine: Combine = "formula"
    unit: str = ""
    also: list[str] = []  # its other names
    date: str = ""  # in place of the table's
    share: dict[str, list[str]] = {}  # it is the share of the formula that has these values of this column
    until: str = ""  # an `active` count takes the rows that have begun by `date` and not ended by this

    @property
    def subject(self) -> tuple[str, ...]:
        return (self.table, self.name.casefold())

    @property
    def names(self) -> list[str]:
        return [self.name, *self.also]


class Rule(Entry):
    """Which rows count. "count" lifts an earlier rule for these values."""

    table: str
    column: str
    effect: Effect
    values: list[str] = Field(min_length=1)
    measures: list[str] = []  # those that it is limited to

    @property
    def subject(self) -> tuple[str, ...]:
        return (self.table, self.column, self.effect, *sorted(self.values), "", *self.measures)


class Code(Entry):
    """What a value stands for. With no value, what its column does."""

    table: str
    column: str
    value: str = ""
    means: str

    @property
    def subject(self) -> tuple[str, ...]:
        return (self.table, self.column, self.value, self.means)


class Rate(Entry):
    """One unit of `currency` in `to`: a number, or a column of a table of rates."""

    currency: str
    to: str
    value: float | None = Field(default=None, gt=0)
    table: str = ""
    column: str = ""
    key: str = ""  # the table's column of currencies
    inverse: bool = False
    year: int | None = None  # the calendar year that it holds for

    @property
    def subject(self) -> tuple[str, ...]:
        return (self.currency, *map(str, filter(None, [self.year])))


class Fiscal(Entry):
    first_month: int = Field(ge=1, le=12)
    named_by: Literal["end", "start"] = "end"


class Currency(Entry):
    """Of the amounts whose table does not say."""

    code: str


class Entries(Strict):
    fiscal_year: list[Fiscal] = []
    currency: list[Currency] = []
    tables: list[TableRole] = []
    joins: list[Join] = []
    measures: list[Measure] = []
    rules: list[Rule] = []
    codes: list[Code] = []
    rates: list[Rate] = []

    @classmethod
    def of(cls, entries: list[Entry]) -> "Entries":
        """Each under its heading, the later of two on one subject in place of the earlier."""
        sections: dict[str, dict[tuple[str, ...], Any]] = {heading: {} for heading in HEADINGS.values()}
        for entry in entries:
            section = sections[HEADINGS[type(entry)]]
            if isinstance(entry, Rule):  # rules apply in order
                section.pop(entry.subject, None)
            section[entry.subject] = entry
        return cls(**{heading: list(section.values()) for heading, section in sections.items()})

    def each(self) -> Iterator[Entry]:
        for heading in HEADINGS.values():
            yield from getattr(self, heading)


HEADINGS: dict[type[Entry], str] = {
    Fiscal: "fiscal_year",
    Currency: "currency",
    TableRole: "tables",
    Join: "joins",
    Measure: "measures",
    Rule: "rules",
    Code: "codes",
    Rate: "rates",
}
