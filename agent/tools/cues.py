"""What a question's words say about a table, in English and Chinese."""

import re

from agent.files.shapes import Column, Table
from agent.files.words import STOP_WORDS
from agent.language import pattern, questions_in
from agent.tools.period_words import whole_number, without_periods
from agent.tools.periods import Grain

CHANGE = pattern(
    r"\b(chang|trend|grow|grew|increas|decreas|declin|drop|f[ae]ll|ris[ei]|rose|improv|worse|evolv|develop|shr[aiu]nk"
    r"|mov(e|ed|ing)\b|go(ne)? (up|down)|went (up|down)|up or down|over time"
    r"|how (?!much|many).{0,50}\b(gone|done|go|do|perform\w*|been)\b(?= (over|in|during))|happened|doing\b|fared?\b"
    r"|(is|are|was|were) (up|down)\b(?! to)|slump|slip|dip(s|ped)?\b|jump|climb|direction|trajector|swing|shift)"
    r"|变化|变动|趋势|增长|增加|下降|减少|上升|下滑|环比|走势|涨|跌|增减|升降|掉下|变[多少]|表现(如何|怎)|走向|[多少][了做卖]|降了"
)
COMPARISON = pattern(
    r"\b(compar|versus\b|vs\b|than\b|differen|against\b|gap\b)|(?<!占)比(?![例重率])|相?差[多了额距]|相较"
)
RANKS = pattern(
    r"\b(rank|top|bottom|most|least|highest|lowest|best|worst|biggest|largest|smallest|fewest|busiest|quietest|weakest"
    r"|strongest|peak|leading|led\b|came (first|last)|number one)|排[名第]|最[^近后新终初]|第一(?!季)|垫底|高峰|峰值"
)
PART_OF_WHOLE = pattern(
    r"\b(share|percent(age)? of|proportion|fraction|slice|portion|accounts? for|ma[dk]e up|as a percent|rank)|% of\b"
    r"|\bwhat (percent(age)?|%) (came|comes|was|were|is|went|goes)\b|\bcontribut|百分之|占|比重|份额|排名|排第"
)
TOTAL = pattern(r"\b(total|overall|altogether|sum|add up|combined|in all)\b|总|合计|一共|累计|加起来")
STANDING = pattern(f"{TOTAL.pattern}|{RANKS.pattern}|{PART_OF_WHOLE.pattern}|比例")
THE_REST = pattern(r"\b(others?|the rest|overall|elsewhere)\b|其他|其它|其余|整体")
EXCLUSION = pattern(
    r"\b(?:exclud|except|without|not\b|never\b|non\b|other than|apart from|leaves? out|leaving out|ignor|outside\b|besides)"
    r"|n['’]t (?:been |be |from |an? )?(?:the )?$|除|不含|不包[括含]|不算|不计|(?<!是)不是|[未非]$"
)
DISTINCT = pattern(r"\b(distinct|different|unique|how many)\b|不同|多少[个家种位名]")
_AGGREGATES = {
    "average": pattern(r"\b(average|mean|avg|typical)\b|平均|均值|[日周月季年]均"),
    "max": pattern(
        r"\b(max|maximum|(largest|biggest|highest) single|single (largest|biggest|highest))\b|最大值|单笔最[高大]"
    ),
    "min": pattern(
        r"\b(min|minimum|(smallest|lowest) single|single (smallest|lowest))\b|最小值|单笔最[低小]"
    ),
}
_NOT_ADDITIVE = pattern(
    r"\b(rate|ratio|percent|pct|price|score|rating|age|temperature|avg|average|mean)\b|%|率|单价|评分|平均"
)
_IDENTIFIER = pattern(r"\b(id|code|zip|year|no|ref)\.?$|[编单工序]号|年份")
_GRAINS: dict[Grain, tuple[str, str]] = {
    "day": ("daily", "[天日]"),
    "week": ("weekly", "周"),
    "month": ("monthly", "月"),
    "quarter": ("quarterly", "季度?"),
    "year": ("yearly|annually", "年"),
}
_PERIOD_AVERAGE = pattern(
    r"\b(average|mean) (daily|weekly|monthly|quarterly|yearly)\b|\b(daily|weekly|monthly|quarterly|yearly) average\b"
    r"|\baverage\b.{0,40}\bper (day|week|month|quarter|year)\b|[日周月季年]均|平均每个?[天日周月季年]"
)
_FEW = r"[1-9]\d?|two|three|four|five|six|seven|eight|nine|ten"
_HAN_FEW = r"[1-9]\d?|[两二三四五六七八九十]"
_RANK = pattern(
    rf"\b(?:top|bottom|best|worst|which) ({_FEW})\b(?! (?:day|week|month|quarter|year))"
    rf"|\bthe ({_FEW}) (?:\w+est|most|least|best|worst)\b(?<!latest)(?! recent)"
    rf"|[前后] ?({_HAN_FEW}) ?[名位]|(?:最.的|哪) ?({_HAN_FEW}) ?[个家种位名](?!月)"
)
LOW_END = pattern(r"\b(bottom|worst|least|lowest|smallest|fewest|weakest)\b|最[低少小差]|后 ?\S ?[名位]")
GROUPING = pattern(
    r"\b(by(?! (how|what)\b)|per|each|every|which|who|where|across|split|break\w*)\b|[按各每哪谁]|分布|分别"
)
BY_POSITION = pattern(
    r"(?<!came )\b(first|last|next|previous|earliest)\b(?! name)|\b(listed|comes?|came) (right )?(after|before|above|below)\b"
    r"|第一[个行条项]|最后一[个行条项]|[上下]一[个行条项]"
)
WHY = pattern(
    r"\b(why|reasons?|causes?d?|causing|explains?|how come|what (led to|resulted in)|(what|'s|is) (\w+ )?(behind|driving|drove|wrong with))\b"
    r"|\bwhat('s| has| is)? (happened to|going on)\b|为什么|为何|为啥|原因|怎么回事|咋回事|怎么(?!样).{1,8}了"
)


def about(wording: str, name: str) -> str:
    """Of several questions in one message, those that name this measure, if any does."""
    return " ".join(part for part in questions_in(wording) if mentions(part, name)) or wording


def asking(said: str) -> str:
    """Without a lead-in such as "The budget meeting is tomorrow"."""
    parts = [part for part in re.split(r"(?<=[.!])\s|[\n。！]", said) if part.strip()]
    asked = [part for part in parts if re.search("[?？]", part) or without_periods(part) != part]
    return "\n".join(asked or parts[-1:])


def sentences(text: str) -> list[str]:
    return re.split(r"\.\s|[\n。;；]", text)


def aggregate(said: str) -> str | None:
    return next((name for name, wording in _AGGREGATES.items() if wording.search(said)), None)


def grain(said: str) -> Grain | None:
    for unit, (adverb, han) in _GRAINS.items():
        leads = r"by|per|each|every|which|what|best|worst|peak|top|\w+[^l]est|and"
        english = rf"\b({adverb}|({leads}) {unit}|the {unit} (with|when|in which)|{unit}[- ](on|over|to)[- ]{unit})\b"
        if pattern(rf"{english}|[每按各逐哪]一?个?{han}|{han}均|几{han}份|最.的一?个?{han}").search(said):
            return unit
    return None


def compares(said: str) -> bool:
    return bool(CHANGE.search(said) or COMPARISON.search(said))


def needs_every_row(said: str) -> bool:
    """Unlike a lookup, which the rows that have its words can answer."""
    wide = (
        STANDING,
        CHANGE,
        COMPARISON,
        DISTINCT,
        EXCLUSION,
        BY_POSITION,
        pattern(r"\b(only|number of|all)\b|多少|几"),
    )
    return any(cue.search(said) for cue in wide) or bool(aggregate(said))


def averages_periods(said: str) -> bool:
    """ "Average monthly sales" is the mean of the months' totals, not of the rows."""
    return bool(_PERIOD_AVERAGE.search(said))


def ranking(said: str) -> str | None:
    if not (match := _RANK.search(said)) or not (RANKS.search(said) or match[3]):
        return None
    count = next(filter(None, match.groups()))
    return f"{'bottom' if LOW_END.search(said) else 'top'} {whole_number(count)}"


def is_number(column: Column) -> bool:
    return column.type in ("integer", "number")


def date_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if column.type in ("date", "timestamp") and column.low]


def is_identifier(column: Column) -> bool:
    return bool(_IDENTIFIER.search(spaced(column.name)))


def adds_up(column: Column) -> bool:
    name = spaced(column.name)
    return mentions(name, "total") or not _NOT_ADDITIVE.search(f"{name} {column.unit}")


def measures(table: Table) -> list[Column]:
    return [column for column in table.columns if is_number(column) and not is_identifier(column)]


def measures_in(said: str, table: Table, *, loosely: bool = False) -> list[Column]:
    """The number columns that it names. "Late deliveries" does not also name "deliveries"."""
    named = []
    for column in sorted(measures(table), key=lambda column: -len(column.name)):
        if mentions(said, column.name):
            named.append(column)
            said = said if loosely else re.sub(re.escape(spaced(column.name)), " ", said, flags=re.IGNORECASE)
        elif loosely and all(mentions(said, word.removesuffix("s")) for word in spaced(column.name).split()):
            named.append(column)
    return named


def grouped_by(said: str, name: str) -> bool:
    return bool(
        pattern(rf"(\b(by|per|each|every|which) |[按各每哪]个?){re.escape(spaced(name))}").search(said)
    )


def mentions(text: str, word: str) -> bool:
    """A name in any of its spellings, with or without its unit: "Cost (EUR)", "revenue_usd"."""
    bare = re.sub(
        r"\s*[(（\[].*[)）\]]$| (usd|eur|gbp|cny|rmb|kg|pct)$", "", spaced(word), flags=re.IGNORECASE
    )
    spellings = "|".join(re.escape(spelling) for spelling in (word, spaced(word), bare) if spelling)
    # "IT" and "US" are not "it" and "us".
    flags = 0 if len(word) <= 3 and word.isupper() and word.lower() in STOP_WORDS else re.IGNORECASE
    # A Chinese name needs no space to end it: "采购部2025年".
    start, end = r"(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))", r"(?:(?![A-Za-z0-9])|(?<![A-Za-z0-9]))"
    return bool(re.search(rf"{start}({spellings})(e?s|ern)?{end}", text, flags))


def share_a_term(one: str, other: str) -> bool:
    terms = re.findall(r"[A-Za-z]{5,}|[一-鿿]{2,}", one)
    return any(mentions(other, term) for term in terms)


def headings(table: Table) -> list[str]:
    """Its name and its columns' names, as words."""
    return [spaced(name) for name in (table.name, *(column.name for column in table.columns))]


def spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
