"""An entry in plain words, with where it came from."""

from agent.definitions import formulas
from agent.definitions.entries import (
    Code,
    Currency,
    Entry,
    Fiscal,
    Join,
    Measure,
    Origin,
    Rate,
    Rule,
    TableRole,
)
from agent.definitions.folder import Definitions
from agent.definitions.sources import Column
from agent.lang.messages import in_language, msg, tr
from agent.lang.periods import MONTH_NAMES
from agent.lang.words import plain_name
from agent.language import Language


def listed(items: list[str], language: Language, last: str = "and") -> str:
    comma = msg(", ", context="list") if last == "and" else msg(", ", context="choices")
    end = msg(" and ", context="list") if last == "and" else msg(" or ")
    return in_language(end.join(filter(None, [comma.join(items[:-1]), *items[-1:]])), language)


def meanings_of(known: Definitions, column: Column, values: tuple[str, ...]) -> tuple[str, ...]:
    """Codes as the documents spell them out, together or one by one."""
    named: dict[str, set[str]] = {}
    for code in known.entries.codes:
        if (code.table, code.column) == (column.table, column.name):
            named.setdefault(code.means, set()).add(code.value)
    if together := next((name for name, own in named.items() if own == set(values)), ""):
        return (together,)
    return tuple(next((name for name, own in named.items() if own == {value}), value) for value in values)


def meaning_of_value(known: Definitions, column: Column, value: str) -> str:
    return meanings_of(known, column, (value,))[0]


def with_origin(entry: Entry, language: Language) -> str:
    words, origin = in_words(entry, language), _origin(entry.origin, language)
    return tr(language, "{words} ({origin})", words=words, origin=origin)


def _origin(origin: Origin, language: Language) -> str:
    if origin.source:
        return origin.source
    return {
        "data": tr(language, "from the data"),
        "assumed": tr(language, "assumed: no document says"),
    }.get(origin.by) or tr(language, "set by you")


def in_words(entry: Entry, language: Language) -> str:
    match entry:
        case Measure():
            return _measure(entry, language)
        case Rule():
            return _rule(entry, language)
        case Fiscal(first_month=month):
            ends = in_language({"end": msg("ends"), "start": msg("starts")}[entry.named_by], language)
            return tr(
                language,
                "the fiscal year starts in {month_names} and is named for the year in which it {ends}",
                month_names=MONTH_NAMES[month - 1],
                ends=ends,
            )
        case TableRole():
            date = plain_name(entry.date)
            if entry.closes_on:
                return tr(
                    language,
                    "rows count on their {date}, in months that close on day {day}",
                    date=date,
                    day=entry.closes_on,
                )
            return tr(language, "rows count on their {date}", date=date)
        case Join():
            link = f"{entry.table}.{entry.column} → {entry.to}.{entry.key}"
            if entry.since:
                return tr(language, "looked up by {link}, as in force on each row's date", link=link)
            return tr(language, "looked up by {link}", link=link)
        case Code():
            code = f"{plain_name(entry.column)} {entry.value}".strip()
            return tr(language, "{code} means {means}", code=code, means=entry.means)
        case Currency():
            return tr(language, "amounts are in {code}", code=entry.code)
        case Rate(value=None):
            return tr(
                language,
                "amounts are converted to {to} at the rates in {table}",
                to=entry.to,
                table=entry.table,
            )
        case Rate():
            one, other = (entry.to, entry.currency) if entry.inverse else (entry.currency, entry.to)
            return f"1 {one} = {entry.value:g} {other}" + f" ({entry.year})" * bool(entry.year)
    raise TypeError(entry)


def formula_words(formula: str) -> str:
    text = formulas.printed(formulas.parse(formula), name=plain_name)
    return text.replace(" * ", " × ").replace(" / ", " ÷ ").replace(" - ", " − ")


def _measure(measure: Measure, language: Language) -> str:
    name, formula = measure.name, formula_words(measure.formula) if measure.formula else ""
    for column, values in measure.share.items():
        part = f"{plain_name(column)} {listed(values, language, 'or')}"
        return tr(
            language, "{name} is the share of {formula} with {part}", name=name, formula=formula, part=part
        )
    start, end = plain_name(measure.date), plain_name(measure.until)
    wordings = {
        "last": msg("{name} is a level, read at the period's last date", name=name),
        "first": msg("{name} is a level, read at the period's first date", name=name),
        "average": msg("{name} is averaged over rows, with no weights", name=name),
        "distinct": msg("{name} counts each {formula} once", name=name, formula=formula),
        "count": msg("{name} counts the rows of {table}", name=name, table=measure.table),
        "active": msg(
            "{name} are those past their {start} and not yet at their {end}", name=name, start=start, end=end
        ),
    }
    if measure.origin.by == "data" and " / " in measure.formula:
        return tr(language, "{name} = {formula}, weighted as a ratio of sums", name=name, formula=formula)
    return in_language(wordings.get(measure.combine, f"{name} = {formula}"), language)


def _rule(rule: Rule, language: Language) -> str:
    column, values = plain_name(rule.column), listed(rule.values, language, "or")
    wording = msg("rows with {column} {values}", column=column, values=values)
    wordings = {
        "leave out": msg("{wording} are left out", wording=wording),
        "keep only": msg("only {wording} count", wording=wording),
        "subtract": msg("{wording} are subtracted", wording=wording),
        "count": msg("{wording} count", wording=wording),
    }
    words, measures = in_language(wordings[rule.effect], language), listed(rule.measures, language)
    return tr(language, "for {measures}, {words}", measures=measures, words=words) if measures else words
