"""Arithmetic in a short answer. The writer chooses the figures and writes the sum out; code does it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from agent.engine.context.material import seen_as
from agent.evidence.ledger import Evidence
from agent.lang.numbers import find_numbers, rounded, written
from agent.lang.units import CURRENCIES, currency_in, unit_opening
from agent.tools import Desk, ToolError
from agent.tools.calculate import calculate

MOST_PRICES = 2

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_SIGN = r"[-+−×*/÷]|(?<= )x(?= )|(?<=% )of\b"
_UNIT = r"(?:[ /]?(?!(?:x|of) )[A-Za-z一-鿿]{1,8}(?![A-Za-z一-鿿])){0,3}"
_TERM = rf"[(（]?[$£€¥]?{_NUMBER}%?{_UNIT}[)）]?{_UNIT}"
_SUM = (  # compiled on first use
    rf"(?<![\dA-Za-z:.,$£€¥])(?P<sum>{_TERM}(?: ?(?:{_SIGN}) ?{_TERM}){{1,5}}) ?= ?\**"
    rf"(?P<amount>[$£€¥]?(?P<result>(?>{_NUMBER}))(?>{_UNIT}))(?![:%]| ?(?:{_SIGN}) ?[$£€¥(]?\d)"
)
_AFTER_A_SIGN = re.compile(r"(?:\S ?[-+]|[−×/÷]|[^*] \*| x) ?\Z")
_IN_WORDS = {
    " - ": r"减去?| (?:minus|less) ",
    " + ": r"加上?| plus ",
    " × ": r"乘以?| (?:times|multiplied by) ",
    " / ": r"除以| divided by ",
    " = ": r"[，,]? ?(?:即|等于|就是|为|\b(?:which )?(?:is|equals|makes|comes to)\b) ?",
}
_SPELT = str.maketrans("（）x", "()*", ",")


@dataclass(frozen=True)
class Sum:
    item: Evidence  # with its formula
    said: str  # the result, as the text has it
    is_money: bool

    @property
    def value(self) -> float:
        return float(self.item["text"].rpartition("= ")[2])

    @property
    def stated(self) -> float:
        return float(self.said.replace(",", ""))

    @property
    def is_right(self) -> bool:
        places = len(self.said.partition(".")[2])
        return rounded(self.value, places if places or not self.is_money else 2) == self.stated

    @property
    def is_a_slip(self) -> bool:
        """Not "2 × 3 hours = 360 minutes", "2万 × 3 = 60000元", "$80 - 10% = $72", or a dash before a sum."""
        if self.is_right or not self.is_money or min(self.value, self.stated) <= 0:
            return False
        is_rescaled = round(math.log10(self.value / self.stated), 6).is_integer()
        return not is_rescaled and not re.search(r"[-+] \([\d.]+ / 100\)", self.item["formula"])


def with_shares(shown: Sequence[Evidence]) -> list[Evidence]:
    """Each percentage of a passage worked out on the price in hand: that of the last list with few of them."""
    lists = (_prices(seen_as(item)) for item in reversed(shown) if "rows" in item)
    prices = next((own for own in lists if 0 < len(own) <= MOST_PRICES), {})

    def worked(share: re.Match[str]) -> str:
        sums = [
            f"{written(price)}{unit} × {share[0]} = {written(rounded(price * float(share[1]) / 100, 2))}{unit}"
            for price, unit in prices.items()
        ]
        return f"{share[0]} ({'; '.join(sums)})"

    return [
        {**item, "digest": re.sub(r"(\d+(?:\.\d+)?)%", worked, seen_as(item))}
        if prices and "rows" not in item
        else item
        for item in shown
    ]


async def recomputed(draft: str, shown: Sequence[Evidence], desk: Desk) -> tuple[str, list[Evidence]]:
    """The draft with its sums of money put right, and the calculations behind its figures, for the check."""
    given = "\n".join(map(seen_as, shown))
    for each in await _sums(draft, desk):
        others = _values(f"{given}\n{each.item['formula']}")
        if each.is_a_slip:
            # The same slip is repeated in the conclusion, unless that figure is also something else.
            where = r"(= ?\**[$£€¥]?)" if each.stated in others else r"()(?<![\d.,:A-Za-z])"
            right = written(rounded(each.value, 2))
            draft = re.sub(rf"{where}{re.escape(each.said)}(?![.,:]?\d)", rf"\g<1>{right}", draft)
    in_signs = draft
    for sign, words in _IN_WORDS.items():  # too loose a reading to correct by, but a sum that holds is one
        in_signs = re.sub(rf"(?:{words})(?= ?[$£€¥]?\d)", sign, in_signs)
    sums = [each.item for each in await _sums(in_signs, desk) if each.is_right]
    return draft, [{**item, "digest": ""} for item in (*sums, *_shares_used(draft, shown))]


def _shares_used(draft: str, shown: Sequence[Evidence]) -> list[Evidence]:
    """Each with its sentence. As a bare formula, a child's fare would be confirmed as a student's."""
    return [
        Evidence(
            id="", tool=calculate.name, source=calculate.name, locator=item["source"], text=seen_as(item)
        )
        for item in shown
        if "rows" not in item and _values(draft) & (_values(seen_as(item)) - _values(item["text"]))
    ]


def _values(text: str) -> set[float]:
    return {number.value for number in find_numbers(text)}


def _prices(text: str) -> dict[float, str]:
    """Each with its currency, as that is written after it."""
    prices = {}
    for number in find_numbers(text):
        after = text[number.end :].lstrip(" ")
        if not number.spelt and (unit := unit_opening(after)) and unit.unit in CURRENCIES:
            prices[float(number.value)] = f" {after[: unit.end]}"
    return prices


async def _sums(text: str, desk: Desk) -> list[Sum]:
    sums = []
    for found in re.finditer(_SUM, text):
        if _AFTER_A_SIGN.search(text, 0, found.start()):  # the end of a sum that could not be read whole
            continue
        parts = re.findall(rf"{_NUMBER}%?|[()（）]|(?:{_SIGN})(?= ?[(（]?[$£€¥]?\d)", found["sum"])
        formula = " ".join(parts).replace("of", "*").translate(_SPELT)
        if formula.count("(") > formula.count(")"):  # the whole is an aside
            formula = formula.removeprefix("(")
        with suppress(ToolError):
            (item,) = await calculate.run({"expression": formula}, desk)
            sums.append(Sum(item, found["result"], bool(currency_in(found["amount"]))))
    return sums
