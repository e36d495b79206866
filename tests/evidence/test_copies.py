"""Figures that a fluent writer copies from the results that it cites."""

import pytest

from agent.analysis.sheet import Sheet
from agent.engine.answer.revise import faults_of
from agent.evidence import check
from agent.evidence.ledger import OUTCOMES, Meaning
from tests.evidence.samples import assert_verdicts, cases, outcomes, table

BEFORE, AFTER = ["2025-10-01", "2025-12-31"], ["2026-10-01", "2026-12-31"]


def change(id, key, lines, scope=()):
    """As `explain` gives one."""
    columns = {
        "Q4 2025": Meaning(labels=["profit"], period=BEFORE),
        "Q4 2026": Meaning(labels=["profit"], period=AFTER),
        "change": Meaning(labels=["profit"], role="change", base_period=BEFORE, period=AFTER),
    }
    sheet = Sheet("en", f"Total profit, by {key}", [key], columns, scope=["orders", *scope])
    rows = [sheet.add([name], old, new, new - old) for name, (old, new) in lines.items()]
    old, new = map(sum, zip(*lines.values(), strict=True))
    sheet.table([*rows, sheet.add(["Total"], old, new, new - old, is_total=True)], [0, 1, 2])
    return sheet.evidence("explain", "orders.csv", "orders") | {"id": id}


def facts(id, tool, keys, *said):
    sheet = Sheet("en", "", keys)
    for wording, label, value, more in said:
        sheet.say(wording.format(sheet.fact(label, value, **more)))
    return sheet.evidence(tool, "orders.csv", "orders") | {"id": id}


def rates(id, name, old, new, p):
    return facts(
        id,
        "stats",
        ["subject", "version"],
        ("It differs (p = {}).", name, p, {"column": "p-value"}),
        ("It is {} for arm_1.", name, old, {"unit": "%", "group": "arm_1"}),
        ("It is {} for arm_2.", name, new, {"unit": "%", "group": "arm_2"}),
    )


COUNT, PROFIT = {"labels": [], "aggregate": "count"}, {"labels": ["profit"], "aggregate": "sum"}
EVIDENCE = [
    change("e1", "region", {"North": (9513, -2159), "South": (5072, 3541), "West": (4367, 6253)}),
    change("e2", "product", {"Lamps": (6587, -3448), "Desks": (2926, 1289)}, ["North"]),
    table(
        ["discount_band", "lines", "profit"],
        [["No discount", 4798, 32098], ["Up to 20%", 3803, 10078], ["Above 20%", 1393, -13537]],
        "e3",
        sql="SELECT",
        meanings=[{"labels": [], "constant": True}, COUNT, PROFIT],
    ),
    table(
        ["cohort_year", "cohort_size", "years_since", "retention_pct"],
        [[2024, 595, 1, 73.4], [2024, 595, 2, 81.5], [2025, 136, 1, 75.7]],
        "e4",
        sql="SELECT",
        meanings=[{"labels": ["day"], "aggregate": "min"}, COUNT, {"labels": ["day"]}, COUNT],
    ),
    rates("e5", "retention 7", 19.02, 18.21, 0.0016),
    rates("e6", "retention 1", 44.82, 44.23, 0.0744),
    facts(
        "e7",
        "profile",
        ["finding"],
        ("Profit is negative for Texas ({}).", "profit, Texas", -25729, {}),
        ("Profit is negative for Ohio ({}).", "profit, Ohio", -16971, {}),
    ),
]
VERDICTS = r"""
    | Region | Q4 2026 | Change |\n|---|---|---|\n| West | 6,253 | +1,886 |\n\nSource: [e1]
    | Region | Q4 2026 | Change |\n|---|---|---|\n| West | «1,886» | «+6,253» |\n\nSource: [e1]
    North's profit fell by 11,672, led by Lamps (-10,035) and Desks (-1,637) [e1][e2].
    North's profit fell by 11,672, led by Lamps (‹-1,637›) [e1][e2].
    ~The drop was 10,035 in Lamps and 1,637 in Desks [e2].
    ~Lamps lost 10,035 and Desks 1,637 [e2].
    The profit of Desks was «1,637» in Q4 2026 [e2].
    South's profit fell from 5,072 to 3,541 [e1].
    South's profit fell from 5,072 to ‹5,072› [e1].
    North's profit swung from a profit of 9,513 to a loss of 2,159 [e1].
    Demand was not the problem: West's profit rose by 1,886 [e1].
    Not confirmed by audit: West's profit rose by ‹1,886› [e1].
    West's profit did not fall; it rose by 1,886 [e1].
    West's profit did not rise by ‹1,886› [e1].
    Lines discounted by more than 20% lost 13,537 [e3].
    Lines discounted by more than 20% lost «10,078» [e3].
    | Band | Lines | Profit |\n|---|---|---|\n| Up to 20% | ‹10,078› | 10,078 |\n\nSource: [e3]
    ~| Discount | Lines |\n|---|---|\n| None | 4,798 |\n\nSource: [e3]
    | Cohort | Size | Year 1 | Year 2 |\n|---|---|---|---|\n| 2024 | 595 | 73.4% | 81.5% |\n\nSource: [e4]
    | Cohort | Size | Year 1 | Year 2 |\n|---|---|---|---|\n| 2024 | 595 | ‹81.5%› | ‹75.7%› |\n\nSource: [e4]
    | Metric | Arm 1 | Arm 2 | p-value |\n|---|---|---|---|\n| 7-day retention [e5] | 19.02% | 18.21% | 0.0016 |
    | Metric | Arm 1 | Arm 2 | p-value |\n|---|---|---|---|\n| 7-day retention [e5] | «18.21%» | ‹44.23%› | ‹0.0744› |
    One-day retention did not differ (p = 0.074) [e6].
    One-day retention did not differ (p = ‹0.047›) [e6].
    ~Texas lost the most, 25,729, followed by Ohio (16,971) [e7].
    | Region | Q4 2025 | Q4 2026 |\n|---|---|---|\n| West | 4,367 | 6,253 |\n| South | «3,541» | 3,541 |\n\nSource: [e1]
    South had the «highest» profit in Q4 2026 [e1].
    North was the largest [e1].
    West's profit «fell» [e1].
    The profit for both South and West was about ‹6,250› in Q4 2026 [e1].
"""


@pytest.mark.parametrize("case", cases(VERDICTS))
def test_verdicts(case):
    assert_verdicts(case, EVIDENCE)


def test_a_cell_is_no_budget_for_standing_after_one():
    meanings = [{"labels": ["region"]}, {"labels": ["sales", "budget"]}, {"labels": ["sales"]}]
    sales = table(
        ["region", "budget", "actual"], [["East", 18500, 14166], ["West", 12500, 12151]], meanings=meanings
    )
    rows = "| Region | Budget | Actual |\n|---|---|---|\n| East | 18,500 | 14,166 |\n| West | 12,500 | ‹12,500› |"
    assert_verdicts(rows, [sales | {"sql": "SELECT"}])


def with_a_yes(text):
    answers = {doubt.key: True for doubt in check(text, EVIDENCE).doubts}
    return [OUTCOMES[figure["verdict"]] for figure in check(text, EVIDENCE, answers=answers).figures]


def test_the_model_is_shown_the_row_and_the_sign_of_a_cell_that_words_leave_open():
    text = "Lamps wiped out 10,035 [e2]."
    (doubt,) = check(text, EVIDENCE).doubts
    assert doubt.source == "Lamps, change, Q4 2026: -X"
    assert with_a_yes(text) == ["confirmed"]


@pytest.mark.parametrize(
    "said", ["Desks wiped out 10,035", "Lamps never wiped out 10,035", "Lamps wiped out 10,035 per shop"]
)
def test_a_yes_cannot_overrule_a_name_a_negation_or_a_unit(said):
    assert "confirmed" not in with_a_yes(f"{said} [e2].")


def test_a_p_value_is_a_figure_and_an_even_split_is_none():
    assert outcomes("Retention 7 differs (p = 0.0016) [e5]. The split was 50/50.", EVIDENCE) == [
        ("0.0016", "confirmed")
    ]


def test_a_source_line_cites_for_each_row_and_leads_to_nothing():
    text = "| Region | Change |\n|---|---|\n| West | +1,886 |\n\nSource: [e1]\n\n- Desks fell by 1,673 [e2]."
    checked = check(text, EVIDENCE)
    assert checked.text == text
    (fault,) = faults_of(checked)
    assert "Source" not in fault


def test_a_writer_may_point_to_a_tools_cell_in_its_own_words():
    text = "The profit of Desks was 1,637 in Q4 2026"
    (figure,) = check(f"{text} [e2].", EVIDENCE, pointed={f"{text}.": "Desks, the fall"}).figures
    assert figure["verdict"] == "unconfirmed"


def test_accounts_are_dated_by_their_year_ends_and_keep_one_scale():
    meanings = [{}, {"unit": "thousands of Canadian dollars"}, {"unit": "$"}]
    accounts = table(["item", "26 April 2019", "27 April 2018"], [["Wages", 3450, 3171], ["Rent", 661, 615]])
    accounts |= {"tool": "search", "unit": "thousands of Canadian dollars", "meanings": meanings}
    assert_verdicts("Wages were $3.17 million in 2018.", [accounts])
    assert_verdicts("Wages were «$3.17 million» in 2019.", [accounts])
