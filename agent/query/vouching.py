"""One-word questions to a model, about a reading that code is not sure of.

A small model fills a form badly, but it can tell whether a figure is the one that a question asks for.
"""

from string import ascii_uppercase

from agent.definitions.entries import Rule
from agent.definitions.measures import rows_of
from agent.definitions.sources import Column, Source
from agent.definitions.statuses import Chances
from agent.definitions.wording import in_words, listed
from agent.lang.messages import in_language, msg
from agent.lang.period_words import without_periods
from agent.lang.words import is_han
from agent.language import Language
from agent.query.bind import Bound
from agent.query.describe import condition_words, description, groups_words, measure_words

MOST_OPTIONS = 24

SAME = "A manager asks a question in their own words. Say whether the figure is the one that they ask for. Answer yes or no."
IN_FULL = """\
Say whether the figure, given as it stands, is what the question asks for. Answer no if any word of the question asks for a condition, a \
name or another thing that the figure does not take in. Other words for what it does take in are fine."""
SAME_EXAMPLES = [
    ("how much did we pull in from bikes", "total sales, product Bike", "yes"),
    ("sales on rainy days", "total sales", "no"),
    ("how many pupils turned up for maths", "lessons: total attendance, subject Maths", "yes"),
    ("what was the staff bonus", "orders: total sales", "no"),
    ("单车一共卖出去几台", "订单：数量，商品为自行车", "yes"),
    ("how many orders were placed in Leeds", "number of orders", "no"),
    ("which seller landed the most deals", "contracts: number of contracts, top rep", "yes"),
    ("厂房租金花了多少", "采购记录：金额", "no"),
]
WHICH = [
    ("system", "Pick the option that is meant. Answer with its letter only."),
    (
        "user",
        "A. town (Bath, Hull)\nB. tutor (Ann Lee, Bo Wu)\nwhich teacher earned most\nWhat is “teacher” here?",
    ),
    ("assistant", "B"),
    ("user", "A. size: Small\nB. size: Large\nC. none of these\nsales of red bikes\nWhat is “red” here?"),
    ("assistant", "C"),
]


def table_words(source: Source) -> str:
    caption = source.title.rpartition(" / ")[2].partition(";")[0] if source.title.count(" / ") else ""
    words = max(rows_of(source), caption.rpartition(" - ")[2][:70], key=len)
    return " ".join(without_periods(words).split()) or source.name


def figure_words(bound: Bound, *, with_table: bool) -> str:
    """Without its period, which code has read for itself."""
    language: Language = "zh" if is_han(bound.source.title) else "en"
    english, query, figure = language == "en", bound.query, bound.figures[0]
    names = [measure_words(each, language) for each in bound.figures]
    what = "total " * (english and figure.aggregate == "sum" and not figure.measure.share) + listed(
        names, language
    )
    if bound.shown:
        what = ", ".join(column.plain for column in bound.shown[:12])
    parts = [what, *(condition_words(test, language) for test in (*bound.tests, *bound.having))]
    parts += [
        ("share with {}" if english else "{}的占比").format(condition_words(t, language))
        for t in bound.part
        if not figure.measure.share
    ]
    if groups := groups_words(bound):
        kinds = (
            msg("bottom {}")
            if query.rank and query.rank.lowest
            else msg("top {}")
            if query.rank
            else msg("by {}")
        )
        parts.append(in_language(kinds, language).format(groups))
    parts += [("against budget", "对比预算")[not english]] * bool(bound.budget)
    parts += [("change", "变化")[not english]] * bool(bound.timing.ends)
    table = table_words(bound.source) + (": " if english else "：")
    return table * with_table + (", " if english else "，").join(parts)


async def chance_that_it_answers(question: str, words: str, chances: Chances) -> float:
    messages = [("system", SAME)]
    for asked, figure, reply in SAME_EXAMPLES:
        messages += [("user", f"Question: {asked}\nFigure: {figure}"), ("assistant", reply)]
    messages.append(("user", f"Question: {question}\nFigure: {words}"))
    return (await chances(messages, ["yes", "no"]))["yes"]


async def answers_in_full(question: str, bound: Bound, unplaced: list[str], chances: Chances) -> bool:
    """For a strong model, which is shown the period and the definitions too."""
    known, measures = bound.known, [figure.measure for figure in bound.figures]
    tested = {
        (test.subject.table, test.subject.name) for test in bound.tests if isinstance(test.subject, Column)
    }
    codes = [code for code in known.entries.codes if (code.table, code.column) in tested]
    rules = [e for e in bound.applied if not (isinstance(e, Rule) and (e.table, e.column) in tested)]
    entries = [*(m for m in measures if m.origin.by != "data" and not bound.shown), *rules, *codes]
    lines = [
        f"Question: {question}",
        f"Figure: {table_words(bound.source)}: {description(bound)}",
        f"Definitions: {'; '.join(dict.fromkeys(in_words(entry, 'en') for entry in entries))}"
        * bool(entries),
        f"Words not matched: {'; '.join(unplaced)}" * bool(unplaced),
    ]
    messages = [("system", IN_FULL), ("user", "\n".join(filter(None, lines)))]
    return (await chances(messages, ["yes", "no"]))["yes"] >= 0.5


async def likeliest(asked: str, options: list[str], chances: Chances) -> list[tuple[int, float]]:
    """The options' positions, likeliest first. They come before the question, so that a prompt cache holds them."""
    letters = list(ascii_uppercase[: min(len(options), MOST_OPTIONS)])
    lines = [f"{letter}. {option}" for letter, option in zip(letters, options, strict=False)]
    odds = await chances([*WHICH, ("user", "\n".join([*lines, asked]))], letters)
    return sorted(enumerate(odds.values()), key=lambda each: -each[1])
