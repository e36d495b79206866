"""Sums that a writer spells out."""

import asyncio

import pytest

from agent.engine.answer.sums import recomputed


def redone(draft, given=""):
    shown = [{"id": "e1", "tool": "search", "source": "a.md", "locator": "", "text": given}]
    text, items = asyncio.run(recomputed(draft, shown, None))
    return text, [item["text"].rpartition("= ")[2] for item in items]


@pytest.mark.parametrize(
    ("draft", "right", "results"),
    [
        ("It is $25 x 6 = $140, so pay $140.", "It is $25 x 6 = $150, so pay $150.", ["150"]),
        ("（31 - 23）× 18 元 = 154 元", "（31 - 23）× 18 元 = 144 元", ["144"]),
        ("15% of 870 CNY = **130 CNY**", "15% of 870 CNY = **130.50 CNY**", ["130.5"]),
        ("$1,200 per month × 12 months = $14,400.", "$1,200 per month × 12 months = $14,400.", ["14400"]),
        (
            "31公斤减去23公斤，即8公斤，8公斤乘以18元，即144元",
            "31公斤减去23公斤，即8公斤，8公斤乘以18元，即144元",
            ["8", "144"],
        ),
        ("$45 plus $5 is $50.", "$45 plus $5 is $50.", ["50"]),
        ("$10 / 3 = $3.33 each", "$10 / 3 = $3.33 each", ["3.33333333333333"]),
        ("(45 - 25) × 3 = 20 × 3 = $60", "(45 - 25) × 3 = 20 × 3 = $60", ["60"]),
    ],
)
def test_code_does_the_sum(draft, right, results):
    assert redone(draft) == (right, results)


@pytest.mark.parametrize(
    "draft",
    [
        "2 × 3 hours = 360 minutes",
        "11:44 - 07:00 = 4 hours",
        "84 / 560 = 15%",
        "$20 for each and every single month of the year × 12 + 5 = $245",
        "2万 × 3 = 60000元",
        "$80 - 10% = $72",
        "For 1 month - $45 + $5 = $50",
        "$5 / 0 = $1",
        "$45 plus $5 is $60",
        "Plan A = $25",
    ],
)
def test_what_is_not_a_whole_sum_of_money_is_left_for_the_check(draft):
    assert redone(draft) == (draft, [])


def test_a_wrong_result_that_is_also_a_sources_figure_is_changed_only_in_the_sum():
    assert redone("Pro is $45. $25 + $5 = $45.", "Pro costs $45.")[0] == "Pro is $45. $25 + $5 = $30."
