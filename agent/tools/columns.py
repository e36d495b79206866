"""Which of a table's columns a question means, where it does not spell out their names."""

import re

from agent.evidence.words import ideas_of
from agent.files.shapes import Column, Table
from agent.language import pattern
from agent.tools import cues, values
from agent.tools.period_words import without_periods

_FILLER = ideas_of("total count number no amount amt name type net gross value 数 量 名 称 金 额 类 型 号")
_MONEY_COLUMN = pattern(
    r"[$€£¥]|\b(usd|eur|gbp|cny|rmb|amount|amt|revenue|sales|income|fees?|fares?|costs?|spend|price|profit|takings"
    r"|turnover|receipts|salary|wages?|pay)\b|元|金额|收入|售额|业额|费|款|成本|利润|工资"
)
_ASKS_MONEY = pattern(
    r"\b(money|cash|takings|turnover|earn\w*|income|revenue|(?<!many )(?<!of )sales|payroll|proceeds|spen[dt]\w*|outgoings|expensive|charged?"
    r"|br(ing|ought) in|worth|dollars|pounds|euros)\b|\bhow much\b.{0,50}\b(take|took|make|made|raised?|pay|paid)\b"
    r"|钱|流水|营收|收入|进账|业绩|业额|花[了费]|金额|赚|多少元"
)
_ASKS_COUNT = pattern(
    r"\bhow many\b|\b(number|count) of\b|(多少|几)(?![钱元%])[个件张次人笔单杯辆台本册箱位名家份]"
)
_ASKS_ROWS = pattern(r"\b(rows?|records?|entries|transactions?|times|often)\b|[条笔次]|记录")
_COUNTED = pattern(
    r"\b(?:how many|number of|most|fewest|percent(?:age)? of) +(\w+)|^(\w+) by\b|(headcount)"
    r"|([一-鿿]{2})(?:有多少|的?数量?是?多少)|多少[个笔张]([一-鿿]{1,2})"
)
_BEFORE_A_GROUP = r"(?:\b(?:by|per|each|every|which|what) (?:\w+ ){0,1}|[按各每哪][一个种类条家]{0,2})"


def ideas_in(said: str, table: Table) -> set[str]:
    """The question's words, less its periods and the values that it names."""
    return ideas_of(values.without(without_periods(said), table))


def measures_meant(said: str, table: Table) -> list[Column]:
    """Those that it names, or that its words point at. None where a model must judge."""
    fitting = measures_of_its_kind(said, table)
    named = cues.measures_in(said, table)
    if named and (len(named) > 1 or named[0] in fitting):
        return named
    pointed = _best(fitting, ideas_in(said, table), among=table.columns)
    is_money = len(fitting) == 1 and _ASKS_MONEY.search(values.without(said, table)) and _is_money(fitting[0])
    return pointed or (fitting if is_money else named)


def measures_of_its_kind(said: str, table: Table) -> list[Column]:
    """ "How much did we earn" is about money, and "how many" is not."""
    said = values.without(said, table)
    asks_money, asks_count = bool(_ASKS_MONEY.search(said)), bool(_ASKS_COUNT.search(said))
    numbers = cues.measures(table)
    if asks_money == asks_count:
        return numbers
    alike = [column for column in numbers if _is_money(column) == asks_money] or numbers
    summable = [column for column in alike if cues.adds_up(column) or cues.aggregate(said)]
    return summable if asks_count else summable or alike


def counts_rows(said: str, table: Table) -> bool:
    """ "How many orders", where each row has an order number and no other column is about orders."""
    said = values.without(said, table)
    keys = [cues.spaced(column.name) for column in table.columns if cues.is_identifier(column)]
    counted = ideas_of(" ".join(next(filter(None, found)) for found in _COUNTED.findall(said)))
    nouns = ideas_of(" ".join([table.name, *keys])) - _FILLER - ideas_of("id code")
    others = [c for c in table.columns if not cues.is_identifier(c) and c not in cues.date_columns(table)]
    has_own = any(counted <= ideas_of(cues.spaced(column.name)) for column in others)
    return bool(keys and counted & nouns) and not has_own and not _ASKS_MONEY.search(said)


def numbers_grouped(said: str, table: Table) -> list[Column]:
    """ "Orders by rating" groups by a number, but "top customers by revenue" measures it."""
    named = [column for column in cues.measures(table) if cues.grouped_by(said, column.name)]
    return [] if cues.RANKS.search(said) or any(map(_is_money, named)) else named


def may_count_rows(said: str, table: Table) -> bool:
    if not cues.measures(table) or _ASKS_ROWS.search(said):
        return True
    return bool(_ASKS_COUNT.search(said) or ideas_of(table.name) & ideas_of(said)) and not _ASKS_MONEY.search(
        said
    )


def may_ask_for_another(said: str, table: Table) -> bool:
    """A vague question, such as "how did we do", takes whatever there is. A count or a sum of money does not."""
    lacks_money = _ASKS_MONEY.search(said) and not any(map(_is_money, cues.measures(table)))
    return bool(measures_of_its_kind(said, table) and (lacks_money or _ASKS_COUNT.search(said)))


def asks_for_a_count(said: str) -> bool:
    return bool(_ASKS_COUNT.search(said))


def groups_meant(said: str, candidates: list[Column], table: Table) -> list[Column]:
    """The columns after "by", "each" or "which"; in a ranking or a trend, any that it mentions."""
    if exact := [column for column in candidates if cues.grouped_by(said, column.name)]:
        return exact
    labels = [
        column for column in candidates if not cues.is_number(column) and not cues.is_identifier(column)
    ]
    following = pattern(rf"{_BEFORE_A_GROUP}(?:\w+|[一-鿿]{{1,2}})").findall(said)
    meant = _best(labels, ideas_of(" ".join(following)), among=table.columns)
    if meant or not (cues.RANKS.search(said) or cues.CHANGE.search(said)):
        return meant
    unnamed = [column for column in labels if not values.named(said, column, table)]
    return _best(unnamed, ideas_in(said, table), among=table.columns)


def _is_money(column: Column) -> bool:
    return bool(_MONEY_COLUMN.search(f"{cues.spaced(column.name)} {column.unit}"))


def _best(columns: list[Column], ideas: set[str], *, among: list[Column]) -> list[Column]:
    """The columns with most of their own words among the ideas. A word that two columns share tells nothing."""
    words = {column.name: ideas_of(cues.spaced(column.name)) - _FILLER for column in among}

    def score(column: Column) -> int:
        own = words[column.name].difference(
            *(others for name, others in words.items() if name != column.name)
        )
        return sum(word in ideas or any(_shortens(word, idea) for idea in ideas) for word in own)

    most = max(map(score, columns), default=0)
    return [column for column in columns if most and score(column) == most]


def _shortens(short: str, word: str) -> bool:
    """As "appt" does "appointment": its letters in order, and no vowel after the first."""
    is_clipped = (
        len(short) > 1 and short.isascii() and short.isalpha() and not re.search("[aeiouy]", short[1:])
    )
    return is_clipped and bool(re.match(".*".join(short.removesuffix("s")), word))
