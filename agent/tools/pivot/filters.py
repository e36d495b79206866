"""The filters that a question's words and the house rules call for."""

from dataclasses import replace

from sqlglot import exp

from agent.files.shapes import Column, Table
from agent.files.sql import quoted
from agent.language import language_of
from agent.tools import cues, values
from agent.tools.base import Arguments
from agent.tools.desk import Desk
from agent.tools.period_words import ANY_YEAR
from agent.tools.periods import resolve
from agent.tools.pivot.dates import periods_asked
from agent.tools.pivot.timeline import period_of

MAX_VALUES_OFFERED = 40


def filters_offered(table: Table, desk: Desk) -> list[str]:
    """Filters that take judgement: house rules, and values that the question translates."""
    said, notes = desk.said, desk.catalogue.notes
    signs = ["=", "!="] if cues.EXCLUSION.search(f"{said} {notes}") else ["="]
    offered = []
    for column in table.columns:
        foreign = column.distinct <= 12 and language_of(" ".join(column.values)) != desk.language
        for value in column.values:
            if foreign or (notes and cues.mentions(notes, value)):
                offered += [f"{column.name} {sign} {value}" for sign in signs]
    return offered[:MAX_VALUES_OFFERED]


def filter_by_named_values(
    form: Arguments, table: Table, wordings: list[str], candidates: list[Column]
) -> None:
    taken: set[str] = set()
    # The grouping column has first claim on a value that two columns hold.
    for column in sorted(candidates, key=lambda column: column.name != form.get("group")):
        for wording in wordings:
            found = {
                v: s for v, s in values.named(wording, column, table).items() if s.casefold() not in taken
            }
            taken.update(spelling.casefold() for spelling in found.values())
            signs = {value: "!=" if values.is_excluded(wording, s) else "=" for value, s in found.items()}
            if answer := values.answer_meant(wording, column):
                signs = {answer: "="}
            if signs:
                _filter_or_group(form, column, signs, wording)
                break


def _filter_or_group(form: Arguments, column: Column, signs: dict[str, str], wording: str) -> None:
    """A share needs the other groups too, and several values are shown apart."""
    chosen = "!=" not in signs.values()
    against_rest = cues.PART_OF_WHOLE.search(wording) or (len(signs) == 1 and cues.THE_REST.search(wording))
    if chosen and against_rest and form.get("group", column.name) == column.name:
        form["group"] = column.name
        return
    _add_filters(form, column, signs)
    if chosen and len(signs) > 1:
        form.setdefault("group", column.name)


def with_rare_values(column: Column, table: Table, said: str, desk: Desk) -> Column:
    """The catalogue lists only a column's commonest values, and the question may name another."""
    if column.type != "text" or len(column.values) >= column.distinct:
        return column
    name, text = quoted(column.name), exp.Literal.string(said[:2000].replace("\0", "")).sql("duckdb")
    query = f"SELECT DISTINCT {name} FROM {quoted(table.name)} WHERE contains(lower({text}), lower({name}))"
    found = [str(row[0]) for row in desk.folder.sql(query, limit=200).rows]
    # Among thousands of values, some are everyday words. One word counts only as a name, spelt as it is.
    rare = [v for v in found if not (v.isascii() and v.isalpha()) or (v in said and not v.islower())]
    return replace(column, values=list(dict.fromkeys([*column.values, *rare])))


def filter_by_months(form: Arguments, table: Table, wordings: list[str]) -> None:
    """Where a column names months and no year, "Q2" is April, May and June."""
    name = periods_asked(wordings, ANY_YEAR)[0]
    said = "\n".join(wordings)
    if not name[0].isdigit() or cues.EXCLUSION.search(said):
        return
    if "," in name:
        return  # "March and June" are two values
    asked = resolve(name, ANY_YEAR)
    if asked.grain == "year" or asked.first.year != asked.last.year or asked.first.day != 1:
        return
    for column in table.columns:
        parts = {value: part for value in column.values[:13] if (part := period_of(value))}
        inside = [
            v
            for v, p in parts.items()
            if asked.first.month <= p.first.month <= p.last.month <= asked.last.month
        ]
        if len(parts) == column.distinct and len(inside) > len(values.in_full(wordings[0], column, table)):
            _add_filters(form, column, dict.fromkeys(inside, "="))


def follow_house_rules(form: Arguments, table: Table, said: str, notes: str) -> None:
    """Apply a rule such as "sales exclude closed orders" to whatever measures sales."""
    for rule in cues.sentences(notes):
        subject = cues.EXCLUSION.split(rule)[0]
        names = (table.name, str(form.get("measure", table.name)))
        if any(cues.mentions(subject, name) for name in names) or cues.share_a_term(subject, said):
            for column in table.columns:
                barred = [v for v in values.in_full(rule, column, table) if values.is_excluded(rule, v)]
                _add_filters(form, column, {v: "!=" for v in barred if not cues.mentions(said, v)})


def _add_filters(form: Arguments, column: Column, signs: dict[str, str]) -> None:
    """Unless the model has filtered on this column itself."""
    given = form.get("filter", [])
    filters = [given] if isinstance(given, str) else list(given)
    if signs and not any(str(text).startswith(f"{column.name} ") for text in filters):
        form["filter"] = filters + [f"{column.name} {sign} {value}" for value, sign in signs.items()]
