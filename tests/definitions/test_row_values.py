"""Formulas with tests and functions, prices that change, months that close early, and exports with new headers."""

import asyncio
import math
import random
from datetime import date, timedelta

import pytest

from agent.definitions import formulas
from agent.definitions.entries import Code, Measure
from agent.errors import DeskmateError
from agent.tools.pivot import pivot
from tests import firm

draw = random.Random(3)
KINDS = {"K1": (10, 12), "K2": (20, 25), "K3": (30, 31)}  # the price in 2025 and in 2026
JOBS = [
    (
        date(2025, 1, 1) + timedelta(n * 2),
        draw.choice(list(KINDS)),
        draw.randint(1, 9),
        draw.choice(["Std", "Std", "Rush"]),
    )
    for n in range(365)
]
HEADER = "Job ID,Date,Kind code,Qty,Speed"


def lines(jobs, header=HEADER):
    return [header, *(f"J{day.toordinal()},{day},{kind},{qty},{speed}" for day, kind, qty, speed in jobs)]


@pytest.fixture
def desk_of(tmp_path):
    def make(**files):
        (folder := tmp_path / "files").mkdir()
        for name, text in ({"jobs": lines(JOBS)} | files).items():
            if text:
                (folder / f"{name}.{'md' if name == 'notes' else 'csv'}").write_text("\n".join(text))
        return firm.desk_on(folder, tmp_path)

    return make


def found(desk, **query):
    return asyncio.run(pivot.run(query, desk))[0]


def value(desk, **query):
    return found(desk, **query)["rows"][-1][-1]


@pytest.mark.parametrize(
    ("formula", "each"),
    [
        ('if(Speed = "rush", Qty * 1.5, Qty)', lambda day, kind, qty, speed: qty * (1.5 if speed == "Rush" else 1)),
        ("Qty + if(Speed <> 'Std' and Qty >= 5, 7)", lambda day, kind, qty, speed: qty + 7 * (speed == "Rush" and qty >= 5)),
        ("max(Qty, 4) * 2", lambda day, kind, qty, speed: max(qty, 4) * 2),
        ("ceil(Qty / 7)", lambda day, kind, qty, speed: math.ceil(qty / 7)),
        ('if(Date >= "2026-04" or [Kind code] = "K1", 1, 0)', lambda day, kind, *_: day >= date(2026, 4, 1) or kind == "K1"),
    ],
)  # fmt: skip
def test_a_formula_may_test_each_row(desk_of, formula, each):
    assert value(desk_of(), table="jobs", measure=formula) == pytest.approx(sum(each(*job) for job in JOBS))


def test_a_test_by_itself_is_a_share_and_an_if_with_no_else_leaves_rows_out(desk_of):
    desk, rushed = desk_of(), [qty for _, _, qty, speed in JOBS if speed == "Rush"]
    assert value(desk, table="jobs", measure='Speed = "Rush"') == pytest.approx(
        100 * len(rushed) / 365, abs=0.01
    )
    desk.library.remember(
        [Measure(name="rush size", table="jobs", formula='if(Speed = "Rush", Qty)', combine="average")]
    )
    assert value(desk, measure="rush size") == pytest.approx(sum(rushed) / len(rushed), abs=0.01)


@pytest.mark.parametrize(
    "formula", ['if(Speed = "Slow", 1, 0)', "max(Speed, 2)", 'Qty * "x"', 'Date = "soon"', "if(Qty)"]
)
def test_a_formula_that_does_not_fit_the_table_is_refused(desk_of, formula):
    with pytest.raises(DeskmateError):
        found(desk_of(), table="jobs", measure=formula)


def test_any_tree_is_read_back_as_it_was_printed():
    random_ = random.Random(1)

    def tree(depth):
        if not depth:
            return random_.choice(["Qty", "and", "Rate/Mi", "a ] b", 2.5, formulas.Label('it\'s "x" or [y]')])
        if random_.random() < 0.3:
            return formulas.RowCall("if", (tree(depth - 1), tree(0), tree(depth - 1)))
        sign = random_.choice([*"+-*/", *formulas.COMPARISONS, *formulas.CONNECTIVES])
        return formulas.Operation(sign, tree(depth - 1), tree(random_.randrange(depth)))

    for each in (tree(3) for _ in range(300)):
        assert formulas.parse(formulas.printed(each)) == each


def test_a_price_list_with_a_column_for_each_year(desk_of):
    prices = [
        "Kind code,Kind name,Price 2025,Price 2026",
        *(f"{k},Sort {k[1] * 2}x,{a},{b}" for k, (a, b) in KINDS.items()),
    ]
    desk = desk_of(kinds=prices)
    sold = [qty * KINDS[kind][day.year - 2025] for day, kind, qty, _ in JOBS]
    assert value(desk, measure="sales") == sum(sold)
    assert value(desk, measure="sales", filter=["Kind name = Sort 22x"]) == sum(
        amount for amount, job in zip(sold, JOBS, strict=True) if job[1] == "K2"
    )


def test_a_price_holds_from_its_date_until_the_next(desk_of):
    rows = [
        f"{k},{day},{price}"
        for k, own in KINDS.items()
        for day, price in zip(("2024-12-01", "2026-03-15"), own, strict=True)
    ]
    sold = sum(qty * KINDS[kind][day >= date(2026, 3, 15)] for day, kind, qty, _ in JOBS)
    assert value(desk_of(prices=["Kind code,Valid from,Unit price", *rows]), measure="sales") == sold


@pytest.mark.parametrize(
    "note", ["Our sales months close on the 25th.", "For sales, months run from the 26th to the 25th."]
)
def test_months_may_close_early_and_days_stay_days(desk_of, note):
    desk = desk_of(kinds=["Kind code,Price", "K1,1", "K2,1", "K3,1"], notes=[note])
    march = found(desk, measure="sales", period="2026-03")
    assert march["rows"] == [
        [sum(job[2] for job in JOBS if date(2026, 2, 26) <= job[0] <= date(2026, 3, 25))]
    ]
    assert "close on day 25" in " ".join(march["rules"]) and not march.get("in_doubt")
    days = sum(job[2] for job in JOBS if date(2026, 3, 20) <= job[0] <= date(2026, 3, 29))
    assert value(desk, measure="sales", period="2026-03-20..2026-03-29") == days


def test_a_day_that_may_be_a_months_first_is_only_quoted(desk_of):
    desk = desk_of(
        kinds=["Kind code,Price", "K1,1", "K2,1", "K3,1"], notes=["For sales, months run from the 26th."]
    )
    assert found(desk, measure="sales", period="2026-03")["in_doubt"]


def test_an_export_whose_headers_changed_is_one_table(desk_of):
    old, new = ([job for job in JOBS if job[0].year == year] for year in (2025, 2026))
    desk = desk_of(jobs=None, old_system=lines(old, "JOB_NO,DT,KND,N,PRIO"), new_system=lines(new))
    assert value(desk, measure="Qty", filter=["Speed = Rush"]) == sum(
        job[2] for job in JOBS if job[3] == "Rush"
    )


def test_tables_of_the_same_dates_stay_apart(desk_of):
    assert len(desk_of(quotes=lines(JOBS, "Quote ID,Sent,Sort,Units,Pace")).definitions.sources) == 2


def test_a_trusted_model_is_told_what_did_not_fit_and_what_is_still_unsaid_is_quoted(desk_of, monkeypatch):
    monkeypatch.setenv("LLM_MODEL", "any")
    notes = ["Rush jobs carry half as much again.", "Old friends of the house get a little off."]
    desk = desk_of(kinds=["Kind code,Price", "K1,2", "K2,2", "K3,2"], notes=notes)
    sales = {"name": "sales", "table": "jobs", "combine": "sum", "unit": "money", "sentence": 1}
    replies = [
        {"measures": [sales | {"formula": 'Qty * Price * if(Speed = "R", 1.5, 1)'}]},
        {
            "measures": [sales | {"formula": 'Qty * Price * if(Speed = "Rush", 1.5, 1)'}],
            "unsaid": [{"table": "jobs", "sentence": 2}],
        },
    ]
    asked = []

    async def ask(messages, schema, tokens):
        asked.append(messages[-1][1])
        return replies.pop(0)

    asyncio.run(desk.library.read_documents(ask, None, lambda *_: None))
    answer = found(desk, measure="sales")
    assert answer["rows"] == [[sum(qty * (3 if speed == "Rush" else 2) for _, _, qty, speed in JOBS)]]
    assert "It has: Std, Rush" in asked[1]
    assert "Old friends" in answer["notice"] and "half as much" not in answer["notice"]


def test_an_export_whose_columns_moved_too_is_one_table(desk_of):
    moved = [
        f"{speed},{qty},N{day.toordinal()},{kind},{day}" for day, kind, qty, speed in JOBS if day.year == 2026
    ]
    desk = desk_of(
        jobs=lines(job for job in JOBS if job[0].year == 2025), later=["Pace,Units,Ref no,Sort,Done", *moved]
    )
    assert value(desk, measure="Units", filter=["Pace = Rush"]) == sum(
        job[2] for job in JOBS if job[3] == "Rush"
    )


def test_a_product_needs_no_name_and_a_surcharge_is_added_to_a_listed_price(desk_of):
    notes = ["Each job earns us its quantity times the tariff. For Rush the client pays\n50% on top."]
    notes[0] = "We have run the works on the old canal side since the flood, and as always. " + notes[0]
    answer = found(
        desk_of(kinds=["Kind code,EUR/piece", "K1,2", "K2,2", "K3,2"], notes=notes), measure="sales"
    )
    assert answer["rows"] == [[sum(qty * (3 if speed == "Rush" else 2) for _, _, qty, speed in JOBS)]]
    assert not answer.get("in_doubt")


def test_another_way_of_charging_one_kind_of_row_is_quoted(desk_of):
    notes = ["Sales are quantity times price. When a job is Rush we waive half of the price."]
    answer = found(desk_of(kinds=["Kind code,Price", "K1,2", "K2,2", "K3,2"], notes=notes), measure="sales")
    assert answer["in_doubt"] and "waive" in answer["notice"]


def test_a_budget_is_in_the_unit_of_its_title(desk_of):
    months = [f"2026-{month:02}" for month in range(1, 13)]
    budget = [
        f"Speed,{','.join(months)}",
        *(f"{speed},{','.join(['0.1'] * 12)}" for speed in ("Std", "Rush")),
    ]
    files = {"jobs": lines(JOBS, HEADER.replace("Qty", "Litres")), "Volume budget in kilolitres": budget}
    assert 2400 in found(desk_of(**files), measure="Litres", compare="budget", period="2026")["rows"][0]


def test_a_guessed_date_is_doubted_where_a_document_says_when_sales_count(desk_of):
    rows = [f"{line},{job[0] + timedelta(9)},2" for line, job in zip(lines(JOBS)[1:], JOBS, strict=True)]
    desk = desk_of(
        jobs=[f"{HEADER},Trv Dt,Price", *rows], notes=["Revenue goes in the month when the van sets off."]
    )
    assert found(desk, measure="sales", period="2026-03")["in_doubt"]


def test_what_is_in_a_store_at_each_month_end_is_a_level(desk_of):
    rows = [f"{date(2026, month + 1, 1) - timedelta(1)},{100 * month},{month}" for month in range(1, 12)]
    desk = desk_of(jobs=["Month end,Kg in cellar,Kg out", *rows])
    assert [value(desk, measure=name, period="2026-Q1") for name in ("Kg in cellar", "Kg out")] == [300, 6]


def test_each_of_several_measures_is_compared(desk_of):
    query = {"measure": ["Qty", "jobs"], "period": "2026-03", "compare": "previous"}
    quantity, count = asyncio.run(pivot.run(query, desk_of()))
    months = [[job for job in JOBS if f"{job[0]:%Y-%m}" == month] for month in ("2026-02", "2026-03")]
    assert quantity["rows"][0][:2] == [sum(job[2] for job in own) for own in months]
    assert count["rows"][0][:2] == [len(own) for own in months]


def test_a_budget_that_spells_out_the_ledgers_codes_is_compared_group_by_group(desk_of):
    months = [f"2026-{month:02}" for month in range(1, 13)]
    names = {"K1": "Keswick", "K2": "Kendal", "K3": "Kelso"}
    budget = [
        f"Yard,{','.join(months)}",
        *(f"{name},{','.join([code[1] + '1'] * 12)}" for code, name in names.items()),
    ]
    codes = [
        Code(table="jobs", column="Kind code", value=code, means=f"{name} yard")
        for code, name in names.items()
    ]
    desk = desk_of(**{"Qty budget": budget})
    desk.library.remember(codes)
    rows = found(desk, measure="Qty", group="Kind code", compare="budget", period="2026")["rows"]
    sold = {code: sum(job[2] for job in JOBS if job[1] == code and job[0].year == 2026) for code in names}
    assert sorted(row[:3] for row in rows[:3]) == [
        [code, sold[code], 12 * int(code[1] + "1")] for code in names
    ]
    assert found(desk, measure="Qty", filter=["Kind code = K2"], compare="budget")["rows"][0][:2] == [
        sold["K2"],
        252,
    ]


def test_a_tare_comes_off_the_weight(desk_of):
    rows = [f"T{n},{job[0]},{900 + n},{100 + job[2]},{2 + n % 3}.5" for n, job in enumerate(JOBS)]
    notes = ["We weigh each load, and bill the gross less the tare, all at the price."]
    desk = desk_of(jobs=["Ticket,Date,Gross (kg),Tare (kg),Price", *rows], notes=notes)
    assert value(desk, measure="sales") == sum(
        (800 + n - job[2]) * (2.5 + n % 3) for n, job in enumerate(JOBS)
    )


def test_a_status_may_be_a_number(desk_of):
    rows = [f"{line},{(3, 3, 8, 9)[n % 4]}" for n, line in enumerate(lines(JOBS)[1:])]
    desk = desk_of(jobs=[f"{HEADER},Status", *rows])
    assert not desk.definitions.measures("status")
    assert value(desk, measure="jobs", filter=["Status = 3"]) == 183


@pytest.mark.parametrize(("last_day", "is_whole"), [(20, True), (31, False)])
def test_a_last_month_that_ends_as_early_as_the_others_is_whole(desk_of, last_day, is_whole):
    days = (date(2025, 1, 1) + timedelta(n) for n in range(719))  # to 20 December
    rows = [f"J{day}{n},{day},K1,1,Std" for day in days if day.day <= last_day for n in range(3)]
    answer = found(desk_of(jobs=[HEADER, *rows]), measure="Qty", period="2026", compare="year earlier")
    assert ("same part of each period" not in answer.get("notice", "")) == is_whole


def test_a_code_is_spelt_out_in_the_answer(desk_of):
    desk = desk_of()
    desk.library.remember([Code(table="jobs", column="Kind code", value="K1", means="Keswick")])
    assert "Keswick (K1)" in found(desk, measure="Qty", group="Kind code")["text"]


def test_a_term_that_could_not_be_read_is_quoted_where_the_question_uses_it(desk_of):
    desk = desk_of(notes=["The hiccup rate is grumbles divided by visitors."])
    assert not found(desk, measure="jobs").get("in_doubt")
    desk.question = "What was the hiccup rate?"
    assert "grumbles" in found(desk, measure="jobs")["notice"]


def test_a_total_with_tax_in_it_is_doubted_where_revenue_is_without(desk_of):
    rows = [f"V{n},{job[0]},{job[2] * 113},{(6, 13)[n % 2]}%" for n, job in enumerate(JOBS)]
    desk = desk_of(jobs=["发票号,开票日期,价税合计,税率", *rows], notes=["经营会上看的收入一律是不含税数。"])
    assert found(desk, measure="价税合计")["in_doubt"]
