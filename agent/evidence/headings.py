"""What a column of figures holds, as its heading and its meaning say."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from agent.evidence.clauses import MOVES
from agent.evidence.ledger import Evidence, Meaning
from agent.evidence.quantities import CLOCK, is_one_unit, quantities_in, unit_in
from agent.evidence.tokens import Words, content_words, of_kind, tokens_of
from agent.lang.periods import Period
from agent.lang.units import scale_of
from agent.lang.words import likeness, name_signals, name_words

COUNTED = re.compile(
    r"(?i)(?<![a-z])count|[a-z](?-i:Count)|number|units|quantity|deliveries|orders|visits|tickets|staff|[数量]$|人次"
)


@dataclass
class Column:
    """One of figures."""

    index: int
    name: str
    title: str  # without its period
    own: Words  # of its name
    words: Words  # and of the source columns behind it
    family: frozenset[str]  # what it shares with the same measure in other periods
    role: str  # level, change, share, ratio or rank
    unit: str
    scale: float
    aggregate: str
    dates: str  # the period that its name says
    period: Period | None  # that code traced
    base: Period | None
    is_budget: bool
    is_count: bool
    denied: list[str]  # words of its alias that its source column belies
    is_derived: bool  # worked out from several columns, so that it may be a percentage

    @property
    def is_additive(self) -> bool:
        is_rate = (
            self.unit in ("%", "pp", CLOCK)
            or name_signals("intensive", self.name)
            or (self.is_derived and name_signals("margin", self.name))
            or name_signals("price", self.name)
        )
        return self.aggregate in ("sum", "count", "") and not is_rate


@lru_cache(maxsize=20_000)
def number_in(cell: str) -> tuple[float, str] | None:
    """A cell such as "(5.3)%", "$1.42" or "08:00", with its unit."""
    bare = re.sub(r"[()]", "", cell).strip()
    found = (
        quantities_in(bare) if len(bare) < 24 and re.match(r"\W{0,3}\d|[A-Z]{1,3}\W?\d+[.,]", bare) else []
    )
    if len(found) != 1 or bare[: found[0].start].strip() or bare[found[0].end :].strip():
        return None
    return (-abs(found[0].value) if "(" in cell else found[0].value), found[0].unit


def period_of(days: list[str] | None) -> Period | None:
    with suppress(ValueError):
        return Period(date.fromisoformat(days[0]), date.fromisoformat(days[1])) if days else None
    return None


@lru_cache(maxsize=5_000)
def _heading(name: str) -> tuple[str, str, frozenset[str], str]:
    """A column's name: without its period, that period, its cues, and its plain words."""
    spaced = (
        name
        if " " in name or not name.isascii() or "-" in name
        else " ".join(name_words(name)) + " %" * ("%" in name and "%" not in name_words(name))
    )
    tokens = tokens_of(spaced)
    periods = of_kind(tokens, "period")
    title = spaced
    for token in reversed(periods):
        title = title[: token.start] + title[token.end :]
    plain = " ".join(t.text for t in tokens if t.kind in ("word", "number", "most", "least", "grain", "loss"))
    return (
        title.replace("()", "").strip(" ,"),
        periods[0].key if periods else "",
        frozenset(t.kind for t in tokens),
        plain,
    )


def column_of(item: Evidence, index: int, meaning: Meaning) -> Column:
    name, is_result = item["columns"][index], "sql" in item or "wording" in item
    title, dates, cues, plain = _heading(name)
    labels = [label for label in meaning.get("labels", []) if label != name]
    traced = [_heading(label)[3] for label in labels]
    denied = []
    if len(labels) == 1 and "sql" in item and traced[0]:  # an alias cannot make units into revenue
        denied = [word.lower() for word in plain.split() if _renames(word, labels[0])]
        plain, title = (
            " ".join(w for w in said.split() if not _renames(w, labels[0])) for said in (plain, title)
        )
        if meaning.get("aggregate") and not re.search(
            r"(?i)[\w)\"] ?[-/] ?[\w(\"]|lag\(", re.sub("'.*?'", "", item["sql"])
        ):
            cues = cues - set(MOVES) | _heading(labels[0])[2]  # nor a sum into a rise
    dates = dates or next((_heading(label)[1] for label in labels if len(labels) == 1), "")
    said = meaning.get("unit") or ""
    unit = unit_in(said) or unit_in(title) or "%" * (meaning.get("role") in ("growth", "share"))
    if not unit and not is_result and name_signals("percent", name):
        unit = "%"
    role = meaning.get("role", "").replace("growth", "change") or _role(name, cues)
    if ("attained" in cues or {"of", "budget"} <= cues) and (unit == "%" or "率" in name):
        role, unit = "ratio", "%"
    aggregate = meaning.get("aggregate", "")
    aggregate = {"avg": "average"}.get(aggregate, aggregate) or next(iter(cues & {"average", "median"}), "")
    is_money = name_signals("money", " ".join([name, *labels, *item.get("scope", [])])) or "*" in item.get(
        "sql", ""
    ).replace("(*)", "")
    is_money &= not any(name_signals("quantity", said) for said in (name, *labels[: len(labels) == 1]))
    is_count = not unit and (
        aggregate == "count"
        or (
            any(map(COUNTED.search, [name, *labels[: len(labels) == 1]]))
            and not is_money
            and not item.get("unit")
        )
    )
    whole = item.get("unit", "")
    is_alike = not unit or (unit_in(whole) and is_one_unit(unit, unit_in(whole)))
    captions = [said, title, *[whole] * bool(is_alike)]
    scale = 1 if unit in ("%", "pp") else next((size for size in map(scale_of, captions) if size > 1), 1)
    sample = next((row[index] for row in item["rows"] if row[index] is not None), None)
    if isinstance(sample, str) and (found := number_in(sample)) and found[1] == CLOCK:
        unit = CLOCK
    plain = " ".join(word for word in plain.split() if not unit_in(word) and word.strip("0"))
    return Column(
        index, name, title, Words(plain), Words(plain, title, *labels), Words(plain, *traced).keys, role,
        unit or unit_in(whole), scale, aggregate, dates, period_of(meaning.get("period")),
        period_of(meaning.get("base_period")), "budget" in cues or "budget" in labels, is_count, denied,
        is_derived=is_result and (aggregate not in ("sum", "count") or len(labels) != 1 or not meaning.get("labels")),
    )  # fmt: skip


def _role(name: str, cues: frozenset[str]) -> str:
    if cues & {*MOVES, "versus", "beat", "miss"} or (
        "percent" in cues and cues & {"year_earlier", "previous"}
    ):
        return "change"
    if "share" in cues and "per" not in cues:
        return "share"
    return "rank" if re.fullmatch(r"(?i)rank|排名", name) else "level"


def _renames(word: str, label: str) -> bool:
    """Whether an alias's word is a kind of money that its one source column is not."""
    is_same = any(likeness(word.lower(), own) for own in content_words(label))
    is_measure = re.fullmatch(r"(?i)revenue|sales|profit|costs?|income|margin|spend|收入|利润|成本", word)
    is_other = re.search(r"(?i)revenue|sales|profit|cost|units|quantity|qty|收入|利润|成本|数量", label)
    return bool(is_measure and is_other and not is_same)
