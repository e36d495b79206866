"""A pivot and its result in plain words. Small models copy these lines well and compute badly."""

import re

from agent.language import Language, pick
from agent.tools import absent, cues
from agent.tools.amounts import Number, amount, moved, rounded
from agent.tools.desk import Desk
from agent.tools.period_words import ANY_YEAR, periods_in, without_periods
from agent.tools.periods import DAY, Period, around
from agent.tools.pivot.form import Pivot
from agent.tools.pivot.query import Line, mean_of

_AGGREGATES = {
    "sum": ("Sum of {}", "{} 的合计"),
    "average": ("Average of {}", "{} 的平均值"),
    "min": ("Smallest single value of {}", "{} 的最小值"),
    "max": ("Largest single value of {}", "{} 的最大值"),
    "count": ("Count of {}", "{}数"),
    "distinct": ("Number of different {}", "不同 {} 的个数"),
}
_GRAINS = {"day": "日", "week": "周", "month": "月", "quarter": "季度", "year": "年"}


def description(pivot: Pivot, language: Language) -> str:
    measure = pivot.measure.name if pivot.measure else pick(language, "rows", "记录")
    what = pick(language, *_AGGREGATES[pivot.aggregate]).format(measure)
    what += f" ({unit_of(pivot)})" if unit_of(pivot).casefold() not in measure.casefold() else ""
    parts = [pick(language, f"{what} in {pivot.table.source}", f"{pivot.table.source} 中 {what}")]
    if pivot.group:
        parts.append(pick(language, f"by {pivot.group.name}", f"按 {pivot.group.name} 分组"))
    if pivot.every and pivot.buckets:
        parts.append(pick(language, f"for each {pivot.every}", f"逐{_GRAINS[pivot.every]}"))
    if pivot.period:
        extents = (part.extent(language) for part in pivot.only or [pivot.period])
        parts.append(pick(language, " and ", "和").join(extents))
    elif pivot.coverage:
        dates = pivot.coverage.dates.extent(language)
        parts.append(pick(language, f"all dates ({dates})", f"全部日期（{dates}）"))
    for condition in pivot.conditions:
        name, values = condition.column.name, pick(language, " or ", "或").join(condition.values)
        verb = pick(language, "is not", "不是") if condition.negated else pick(language, "is", "为")
        parts.append(pick(language, f"where {name} {verb} {values}", f"{name} {verb} {values}"))
    if ranking := pivot.ranking:
        end = pick(language, "bottom", "后") if ranking.lowest else pick(language, "top", "前")
        by = pick(language, " by change", "（按变化）") if ranking.by_change else ""
        parts.append(pick(language, f"{end} {ranking.count}{by}", f"{end} {ranking.count} 名{by}"))
    return pick(language, ", ", "，").join(parts)


def unit_of(pivot: Pivot) -> str:
    if not pivot.measure or pivot.aggregate in ("count", "distinct"):
        return ""
    return pivot.measure.unit or pivot.table.unit


def gaps(pivot: Pivot, language: Language) -> str:
    """Which of the dates asked for the data lacks."""
    if not (pivot.period and pivot.coverage):
        return ""
    coverage, period, said = pivot.coverage, pivot.period, []
    first, last = (around(day, "day").words(language) for day in (coverage.dates.first, coverage.dates.last))
    closing = around(coverage.dates.last, pivot.every if pivot.every in ("quarter", "year") else "month")
    name = closing.words(language)
    ends = pick(language, f"the data ends on {last}", f"数据截至{last}")
    if coverage.ends_early(closing) and closing.overlaps(period) and period.last >= coverage.dates.last:
        said.append(pick(language, f"{name} is incomplete: {ends}.", f"{name}的数据不完整：{ends}。"))
    elif coverage.ends_early(closing) and pivot.relative and closing.first == period.last + DAY:
        said.append(
            pick(language, f"{name} is incomplete and left out: {ends}.", f"{name}不完整，未计入：{ends}。")
        )
    elif coverage.ends_early(period):
        said.append(pick(language, f"The period is incomplete: {ends}.", f"该期间不完整：{ends}。"))
    if coverage.starts_late(pivot.buckets[0] if pivot.buckets else period) or coverage.starts_late(period):
        said.append(pick(language, f"The data starts on {first}.", f"数据始于{first}。"))
    return " ".join(said)


def undated(pivot: Pivot, desk: Desk) -> str:
    """Said where the question names a period and nothing in the form can stand for it."""
    chosen = [value for condition in pivot.conditions for value in condition.values]
    chosen += [column.name for column in (pivot.measure, pivot.group) if column]
    chosen += pivot.group.values[:1] if pivot.group else []
    if pivot.timeline or not _names_a_period(desk.wordings) or _names_a_period(chosen):
        return ""
    caption = re.sub(r"[\W_]+", " ", f"{pivot.table.title} {pivot.table.source}")
    if set(periods_in(desk.wordings[0], ANY_YEAR)) <= set(periods_in(caption, ANY_YEAR)):
        return ""
    source = pivot.table.source
    return pick(
        desk.language,
        f"{source} has no dates to select by, so these figures are not limited to the period asked for.",
        f"{source} 没有可供筛选的日期，这些数字未按所问的期间筛选。",
    )


def unnamed(pivot: Pivot, desk: Desk) -> str:
    """Said where the question has a name that the table lacks, and nothing else limits the figures."""
    if pivot.conditions or not (name := absent.name(desk.question, pivot.table)):
        return ""
    source = pivot.table.source
    english = f"“{name}” is not in {source}, so these figures are not limited to it."
    return pick(desk.language, english, f"{source} 中没有“{name}”，这些数字未按它筛选。")


def _names_a_period(texts: list[str]) -> bool:
    return any(without_periods(text) != text for text in texts)


def label_of(pivot: Pivot, line: Line, language: Language) -> str:
    if line.is_total:
        return pick(language, "Total", "合计") if pivot.additive else pick(language, "Overall", "总体")
    if not pivot.group:
        named = [
            value for condition in pivot.conditions if not condition.negated for value in condition.values
        ]
        return ", ".join(named) or (pivot.measure.name if pivot.measure else pivot.table.name)
    return pick(language, "(blank)", "（空白）") if line.label is None else str(line.label)


def result_text(pivot: Pivot, lines: list[Line], desk: Desk, *, cut: bool) -> str:
    language, asked = desk.language, desk.said
    # Asked about a change, a writer mistakes the period's sum for one month's.
    totals = not cues.compares(asked) or bool(cues.RANKS.search(asked) or cues.PART_OF_WHOLE.search(asked))
    totals = totals or bool(cues.TOTAL.search(asked) and len(pivot.buckets) > 2)
    # Shown every group's middle months, a small one invents their directions.
    between = not pivot.group or (
        len(pivot.buckets) <= 6 and (not desk.small_model or bool(cues.grain(asked)))
    )
    said = [description(pivot, language) + pick(language, ":", "：")]
    for line in lines:
        parts = [_movement(pivot, line, language, between=between)] if pivot.buckets else []
        if totals or not pivot.buckets:
            parts.append(_standing(pivot, line, language))
        if cues.averages_periods(asked) and pivot.every and (mean := mean_of(pivot, line)) is not None:
            each = amount(mean, language)
            parts = [
                pick(language, f"{each} on average a {pivot.every}", f"平均每{_GRAINS[pivot.every]} {each}")
            ]
        said.append("- " + label_of(pivot, line, language) + pick(language, ": ", "：") + "; ".join(parts))
    if cut and pivot.ranking and pivot.additive:
        said.append(f"- {_together(lines, language)}")
    if not cut:
        groups = [line for line in lines if not line.is_total]
        said += [f"- {remark}" for remark in _extremes(pivot, groups, language, totals=totals)]
    return "\n".join(said)


def _movement(pivot: Pivot, line: Line, language: Language, *, between: bool) -> str:
    def at(bucket: Period) -> str:
        value, when = amount(line.at(bucket), language), bucket.words(language)
        partial = "" if pivot.is_whole(bucket) else pick(language, " (incomplete)", "（不完整）")
        return pick(language, f"{value} in {when}{partial}", f"{when}{partial}的 {value}")

    if not pivot.compared or line.change is None:
        return ", ".join(map(at, pivot.buckets))
    start, end = pivot.compared
    how = moved(line.change, line.growth, language)
    sentence = pick(language, f"{how}, from {at(start)} to {at(end)}", f"{how}，从{at(start)} 到{at(end)}")
    others = [bucket for bucket in pivot.buckets if bucket not in pivot.compared]
    if others and between:
        sentence += pick(language, "; it was ", "；其间为") + ", ".join(map(at, others))
    return sentence


def _together(lines: list[Line], language: Language) -> str:
    """The ranked groups' sum, and its share of the last line, which is the total."""
    *ranked, total = lines
    value = sum(line.value or 0 for line in ranked)
    text = pick(language, f"These {len(ranked)} together: ", f"以上 {len(ranked)} 项合计：") + amount(
        rounded(value), language
    )
    if not total.value or ranked[0].share is None:
        return text
    return text + _of_the_total(100 * value / total.value, language)


def _of_the_total(share: Number, language: Language) -> str:
    return pick(language, f" ({share:.1f}% of the total)", f"（占合计的 {share:.1f}%）")


def _standing(pivot: Pivot, line: Line, language: Language) -> str:
    text = amount(line.value, language)
    if pivot.buckets and pivot.only:
        text = pick(language, f"{text} together", f"共 {text}")
    elif pivot.buckets:
        text = pick(language, f"{text} over the whole period", f"整个期间 {text}")
    if line.share is not None and line.share != 100:
        text += _of_the_total(line.share, language)
    return text


def _extremes(pivot: Pivot, groups: list[Line], language: Language, *, totals: bool) -> list[str]:
    def ends(amounts: dict[str, Number | None]) -> tuple[str, str]:
        known = {name: value for name, value in amounts.items() if value is not None}
        high, low = max(known.values(), default=0), min(known.values(), default=0)
        return ", ".join(n for n in known if known[n] == high), ", ".join(n for n in known if known[n] == low)

    def highest_and_lowest(amounts: dict[str, Number | None]) -> list[str]:
        high, low = ends(amounts)
        text = pick(language, f"Highest: {high}. Lowest: {low}.", f"最高：{high}。最低：{low}。")
        return [text] if high != low else []

    if len(groups) == 1:
        whole = {b.words(language): v for b, v in groups[0].by_bucket.items() if pivot.is_whole(b)}
        return highest_and_lowest(whole) if totals else []
    names = {label_of(pivot, line, language): line for line in groups}
    said = (
        highest_and_lowest({n: line.value for n, line in names.items()})
        if totals or not pivot.compared
        else []
    )
    changes = {name: line.change for name, line in names.items()}
    rise, fall = ends(changes)
    if any(change and change > 0 for change in changes.values()):
        said.append(pick(language, f"Largest rise: {rise}.", f"增长最多：{rise}。"))
    if any(change and change < 0 for change in changes.values()):
        said.append(pick(language, f"Largest fall: {fall}.", f"下降最多：{fall}。"))
    return said
