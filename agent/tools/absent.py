"""What a question names that its table lacks. A figure for something else would look like the answer."""

import re

from agent.evidence.units import CURRENCIES
from agent.evidence.words import ideas_of
from agent.files.shapes import Column, Table
from agent.language import pattern
from agent.tools import columns, cues, values
from agent.tools.period_words import without_periods

# Measures that no other amount stands for, each with its spellings.
_SPECIFIC = [
    pattern(spellings)
    for spellings in (
        r"\b(profit\w*|margins?|earnings)\b|利润|[毛净盈]利",
        r"\b(budget\w*|targets?|forecasts?|quotas?)\b|预算|目标|预测",
        r"\b(headcount|staff|employees?|workers)\b|员工|职工",
        r"\b(wages?|salar(y|ies)|payroll|overtime)\b|工资|薪|加班",
        r"\b(tax(es)?|vat)\b|税",
        r"\bdiscounts?\b|折扣",
        r"\b(refunds?|returns|returned)\b|退[款货票]",
        r"\b(cancell?ations?|cancell?ed|no.shows?)\b|取消",
        r"\b(stock|inventory)\b|库存",
        r"\b(prices?|rates?)\b|[单票售均]价|价格|(?<![比效])率",
        r"\bcomplaints?\b|投诉",
        r"\b(satisfaction|ratings?)\b|满意度|评分",
    )
]
_CAPITALISED = re.compile(r"\b[a-z]+ ([A-Z][a-z]{2,}(?: [A-Z][a-z]+)*)")
_ADDRESSED = pattern(r"\b(send|e?mail|forward)\b.*\bto \w+|\b(tell|ask|hi|hello|thanks|cc) \w+")
_EVERYTHING = pattern(
    r"[全总整各每所合]|公司|单位|集团|大家|实际|数据|情况|时间|期间|业务|老板|领导|麻烦|问题"
)
_NOUNS = ("n", "ns", "nz", "nt", "nr")


def measure(said: str, table: Table) -> str:
    """A measure that it asks for and no column, value or title speaks of."""
    if cues.measures_in(said, table):
        return ""
    vocabulary, asking = _vocabulary(table), cues.asking(said)
    return next(
        (m[0] for kind in _SPECIFIC if (m := kind.search(asking)) and not kind.search(vocabulary)), ""
    )


def name(said: str, table: Table) -> str:
    """A name that it limits the figure to and no column holds."""
    labels = labels_of(table)
    if not labels or any(len(column.values) < column.distinct for column in labels):
        return ""
    asking, known = cues.asking(said), ideas_of(_vocabulary(table))
    rest = values.without(without_periods(asking, "\0"), table, "\1")
    names = [
        word for word in _CAPITALISED.findall(_ADDRESSED.sub("", rest)) if word.lower() not in CURRENCIES
    ]
    names += [word for word in _chinese_names(rest, labels) if not cues.RANKS.search(asking)]
    return next(
        (word for word in names if not ideas_of(word) <= known and not _is_a_measure(word, table)), ""
    )


def labels_of(table: Table) -> list[Column]:
    return [column for column in table.columns if column.type == "text" and not cues.is_identifier(column)]


def _vocabulary(table: Table) -> str:
    cells = [value for column in table.columns for value in column.values]
    return "\n".join([*cues.headings(table), table.title, *cells])


def _is_a_measure(word: str, table: Table) -> bool:
    return bool(columns.measures_meant(word, table)) or any(kind.search(word) for kind in _SPECIFIC)


def _chinese_names(rest: str, labels: list[Column]) -> list[str]:
    """Chinese has no capitals. A name ends as a column's values do, or is the noun that opens or is dated."""
    if rest.isascii():
        return []
    import rjieba

    names = []
    for column in labels:
        endings = {value[-1] for value in column.values}
        if len(endings) == 1 < len(column.values) and not (ending := endings.pop()).isascii():
            names += re.findall(rf"(?:^|(?<=[\0，的在下]))[^\W的在下]{{2,4}}{ending}", rest)
    if "\1" not in rest:
        owners = re.findall(r"^([一-鿿]{2,4})\0?的", rest)
        names += [word for word in owners if all(tag in (*_NOUNS, "f") for _, tag in rjieba.tag(word))]
        for before, after in re.findall(r"(?:^|(?<=\W))([一-鿿]*?)在?\0[，的]?([一-鿿]*)", rest):
            words = [*rjieba.tag(after)[:1], *(rjieba.tag(before) if len(before) < 5 else [])]
            names += [word for word, tag in words if tag in _NOUNS and len(word) > 1]
    return [word for word in names if not _EVERYTHING.search(word) and not re.search("[哪几多]", word)]
