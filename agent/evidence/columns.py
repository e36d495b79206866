"""What one column of tabular evidence measures, in which unit and for which period."""

import re
from dataclasses import dataclass

from agent.evidence import cues
from agent.evidence.labels import wording_of
from agent.evidence.ledger import Cell, Meaning
from agent.evidence.periods import Period, iso_period
from agent.evidence.units import ABOUT_MONEY, Unit, counts_things, stated_unit
from agent.evidence.values import content_of

Periods = tuple[Period, ...]
RATE = re.compile(
    r"%|pct|percent|rate|ratio|margin|share|growth|change|probab|humid|discount|yield|return|churn|[率比]",
    re.I,
)
ROLE_WORDS = re.compile(rf"{cues.CHANGE.pattern}|\bpercentage\b|\bamount\b|[率额]$", re.I)
ARITHMETIC = re.compile(r"\)\s*[-/*]\s*[\w(]")
PRODUCT = re.compile(r"[\w)\"]\s*[*/]\s*(?!from\b)[\w(\"]", re.I)  # a count times a price is money
WORKED_OUT = re.compile(rf"{RATE.pattern}|{cues.CHANGE_NOUN.pattern}|{cues.MEAN.pattern}|\bper\b|diff", re.I)
KEY_NAME = re.compile(r"\b(?:id|code)$|编号|序号|代码", re.I)
BLANK = frozenset({"", "-", "—", "–", "n/a", "na", "none", "null"})


@dataclass(slots=True)
class Column:
    name: str
    label: str  # what it measures, without its period or role; empty when it has only those
    ideas: frozenset[str]
    unit: Unit
    role: str  # "change", "share", "rank" or ""
    aggregate: str
    percent: bool  # a bare number in it may be a percentage or a fraction
    periods: Periods
    recorded: bool  # its period was recorded by code, not read from a header
    base: Period | None
    numeric: bool
    constant: bool
    key: bool  # it numbers the rows, and measures nothing
    own: bool  # its name is the source's, not an alias
    counts: bool  # its label plainly names a number of things


def column_of(name: str, meaning: Meaning, sql: str | None, sample: list[Cell]) -> Column:
    """`sql` is the query that gave it, if one did."""
    own = sql is None or name in meaning.get("labels", [])
    labels = [re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", label) for label in meaning.get("labels", [])]
    label, aggregate = " ".join(labels), meaning.get("aggregate", "")
    spaced = name.replace("_", " ")
    role: str = meaning.get("role", "")
    if not role and ARITHMETIC.search(sql or "") and WORKED_OUT.search(spaced):
        aggregate = ""  # a difference or ratio of sums is no sum, and only its alias says which it is
    if not role and not aggregate and cues.CHANGE_NOUN.search(re.sub(r"±|\bdiff\b", "change ", spaced)):
        role, label = "change", ROLE_WORDS.sub(" ", label)
    unit = stated_unit(meaning.get("unit", ""))
    named = stated_unit(f"{label} {name}" if own and name not in label else label)
    percent = role in ("growth", "share") or (
        not unit.name and not aggregate and stated_unit(name).name == "%"
    )
    recorded = iso_period(meaning.get("period", []))
    periods = (recorded,) if recorded else wording_of(" ".join(labels)).periods
    base = iso_period(meaning.get("base_period", []))
    if role == "change" and not recorded:  # "2019 vs 2018"
        dated = sorted(period for period in periods if period.year)
        periods, base = tuple(dated[-1:]), dated[0] if len(dated) > 1 else None
    return Column(
        name=name,
        label=label,
        ideas=wording_of(label).ideas,
        unit=Unit("%" if percent else unit.name or named.name, max(unit.scale, named.scale)),
        role="change" if role == "growth" else role,
        aggregate=aggregate,
        percent=bool(RATE.search(f"{name} {label}")),
        periods=periods,
        recorded=bool(recorded),
        base=base,
        numeric=_is_numeric(sample),
        constant=meaning.get("constant", False),
        key=bool(KEY_NAME.search(spaced)) and not aggregate,
        own=own,
        counts=any(map(counts_things, labels))
        and not ABOUT_MONEY.search(label)
        and not PRODUCT.search(sql or ""),
    )


def _is_numeric(sample: list[Cell]) -> bool:
    cells = [cell for cell in sample if str(cell).strip().lower() not in BLANK]
    return sum(type(cell) is int or content_of(cell).single for cell in cells) * 2 >= max(len(cells), 1)
