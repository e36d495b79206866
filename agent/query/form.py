"""The form that a model fills: its schema, what the model is shown, and the reply taken on trust in nothing."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, get_args

from pydantic import ValidationError

from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.sources import Column, Source
from agent.definitions.wording import in_words
from agent.lang.periods import GRAINS
from agent.query.shapes import Aggregate, Query
from agent.query.tags import Tags

FOLLOWS = "follows"
GUIDE = """\
Figures from the tables. House rules are applied for you. Give only the fields that the question asks for.
  "units sold in Leeds in March": {"measure":"quantity","filter":["city = Leeds"],"period":"March"}
  "which 3 reps billed most": {"measure":"billings","group":"rep","rank":"top 3"}
  "median fee of jobs over 8 hours": {"measure":"fee","aggregate":"median","filter":["hours > 8"]}
  "线上占收入多少": {"measure":"收入","share":["渠道 = 线上"]}
  "average bill a month": {"measure":"billings","aggregate":"average","per":"month"}
  A measure may be a formula ("fee / hours"). compare is previous, year earlier, budget or a period. \
having tests totals. show lists rows. To change the last query, give "follows":true and only what changes. Its filters on other columns stay."""
# A strong model writes its query as a line. A strict schema would list each field twice, and have it type them all.
LINE_GUIDE = f"""\
Figures from the tables, house rules applied unless filtered for. Give only fields asked for:
   measure: quantity; filter: city = Leeds; filter: hours > 8; period: 2026-04..2026-09
   measure: fee / hours; group: rep; rank: top 3; having: fee < 0
   Also: table, date, show (columns, to list rows), share (the part's condition), per (month, rep), \
aggregate ({"|".join(get_args(Aggregate))}), every ({"|".join(GRAINS)}), \
compare (previous|year earlier|budget|a period; rank: bottom 3 by change)."""
LINE_FOLLOWS = f" To change the last query, give {FOLLOWS}: true and only what changes."
_CLAUSE = re.compile(r"(?:^|[;；\n])\s*([a-z]+)\s*[:：]", re.I)
_JOIN = r"\s*[;；,，]\s*| and "
_SIGN = r"[=<>]| contains | in [(\[]"


def schema(*, has_last: bool) -> dict[str, Any]:
    """For a small model. Given the other fields it fills them whatever is asked, so code reads those."""
    text = {"type": "string", "maxLength": 80}
    fields: dict[str, Any] = {FOLLOWS: {"type": "boolean"}} if has_last else {}
    fields |= {
        "measure": text,
        "aggregate": {"type": "string", "enum": list(get_args(Aggregate))},
        "group": text,
        "filter": {"type": "array", "items": text, "maxItems": 6},
        "period": text,
        "every": {"type": "string", "enum": list(GRAINS)},
        "compare": text,
        "rank": text,
    }
    required = [FOLLOWS if has_last else "measure"]
    return {"type": "object", "properties": fields, "required": required, "additionalProperties": False}


def fields_in(line: str) -> dict[str, Any]:
    """The fields of "measure: sales; filter: city = Leeds"."""
    with suppress(ValueError):  # earlier calls are shown to a model as JSON, which it may copy
        if isinstance(copied := json.loads(line), dict):
            return copied
    fields: dict[str, Any] = {}
    _, *parts = _CLAUSE.split(line)
    for name, written in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
        value = written.strip(" ;；\n")
        if name in ("filter", "having", "share", "including"):
            fields.setdefault(name, []).extend(_conditions_in(value))
        elif name == "show":
            fields.setdefault(name, []).extend(re.split(r"\s*[,，]\s*", value))
        elif name in ("measure", "group") and name in fields:
            fields[name] += f", {value}"
        else:
            fields[name] = value.lower() == "true" if name == FOLLOWS else value
    return fields


def _conditions_in(text: str) -> list[str]:
    """ "kind = Bed and Breakfast and nights > 2" is two."""
    for join in re.finditer(rf"(?:{_JOIN})(?=(?:(?!{_JOIN}).)+?(?:{_SIGN}))", text):
        if re.search(_SIGN, text[: join.start()]):
            return [text[: join.start()], *_conditions_in(text[join.end() :])]
    return [text]


@dataclass(frozen=True)
class Form:
    query: Query
    follows: bool = False

    @classmethod
    def of(cls, reply: dict[str, Any]) -> "Form":
        """Whatever in it is well formed."""
        kept: dict[str, Any] = {}
        for name, written in reply.items():
            if name in ("measure", "group") and isinstance(written, str):
                written = [part.strip() for part in written.split(", ")]
            if name in ("filter", "share") and isinstance(written, list):
                written = [each for item in written for each in _one_by_one(item)]
            items = (
                [item for item in written if _fits(name, [item])] if isinstance(written, list) else written
            )
            kept |= {name: items} if _fits(name, items) else {}
        return cls(Query.model_validate(kept), reply.get(FOLLOWS) is True)


def _one_by_one(condition: object) -> list[object]:
    """A model that knows SQL writes "size in (S, M)"."""
    match = (
        re.fullmatch(r"(.+?) (not )?in [(\[](.+)[)\]]", condition, re.I)
        if isinstance(condition, str)
        else None
    )
    if not match:
        return [condition]
    values = [value.strip(" '\"") for value in re.split("[,，]", match[3])]
    return [f"{match[1]} {'!=' if match[2] else '='} {value}" for value in values]


def _fits(name: str, value: Any) -> bool:
    try:
        Query.model_validate({name: value})
    except ValidationError:
        return False
    return True


def brief(arguments: dict[str, Any]) -> str:
    return json.dumps(
        {k: v for k, v in arguments.items() if k != "table"}, ensure_ascii=False, separators=(",", ":")
    )


def menu(known: Definitions, room: int, question: str = "", *, with_rules: bool = False) -> str:
    """Every table, with fewer of its values where room is short. Past that, those that the question needs."""
    for values in (8, 3):
        text = _menu(known, known.sources, values, with_rules)
        if len(text) <= room:
            return text
    needed = _needed(known, question)
    others = ", ".join(source.name for source in known.sources if source not in needed)
    return _menu(known, needed, 3, with_rules) + f"\nOther tables: {others[: room // 4]}" * bool(others)


def outline(known: Definitions) -> str:
    """Enough for a model to tell whether a question needs the tables."""
    tables = [
        f"{source.name} ({', '.join(column.name for column in source.columns[:40])})"
        for source in known.sources
    ]
    return f"Tables: {'; '.join(tables)}"


def _needed(known: Definitions, question: str) -> list[Source]:
    tags = Tags(question, known)

    def score(source: Source) -> int:
        named = [
            tags.mentions.any_of(m.names).chars for m in known.entries.measures if m.table == source.name
        ]
        named += [tags.mentions.name(column.name).chars for column in known.reach(source)]
        named += [value.chars for value in tags.values if value.column.table in known.paths(source)]
        return len(tags.mentions.name(source.title).chars.union(*named))

    best = sorted(known.sources, key=lambda source: (-score(source), -source.rows))[:3]
    return [
        known.source(name) for name in dict.fromkeys(name for source in best for name in known.paths(source))
    ]


def _menu(known: Definitions, sources: Iterable[Source], values: int, with_rules: bool) -> str:
    lines = ["Tables:"]
    for source in sources:
        role = known.role(source)
        dated = source.column(role.date)
        dates = known.calendar(dated, date.today()).dates.name if dated else ""
        about = ", ".join(filter(None, [role.kind * (role.kind in ("budget", "lookup")), dates * with_rules]))
        shown = [column for column in source.columns if with_rules or column.kind != "number"][:40]
        name = " + ".join(source.tables) if with_rules else source.name
        if with_rules and source.is_reshaped:
            about = f"{about}; a column for each period, read as"
        lines.append(f"- {name}{f' ({about})' * bool(about)}: {'; '.join(_column(c, values) for c in shown)}")
        measures = [m for m in known.entries.measures if m.table == source.name]
        named = [
            _measure(m) if with_rules else m.name
            for m in measures
            if role.kind != "lookup" or m.combine in ("count", "active", "sum") or with_rules
        ]
        lines += [f"  measures: {', '.join(named[:40])}"] * bool(named)
    if with_rules:
        entries = known.entries
        said = [
            in_words(entry, "en")
            for entry in (*entries.fiscal_year, *entries.rules, *entries.codes, *entries.rates)
        ]
        lines += [f"House rules, which SQL must apply itself: {'; '.join(dict.fromkeys(said))}"] * bool(said)
    return "\n".join(lines)


def _measure(measure: Measure) -> str:
    if measure.share:
        return in_words(measure, "en")
    if measure.combine == "formula":
        return f"{measure.name} = {measure.formula}"
    is_worked_out = measure.origin.by != "data" and measure.formula
    return f"{measure.name} = {measure.combine} of {measure.formula}" if is_worked_out else measure.name


def _column(column: Column, most: int) -> str:
    if column.kind not in ("text", "flag") and (column.kind != "id" or column.distinct > most):
        return column.name
    shown = column.values if column.distinct <= most else column.values[: 1 + (most > 3)]
    more = ", …" * (len(shown) < column.distinct)
    return f"{column.name} ({', '.join(value[:30] for value in shown)}{more})"
