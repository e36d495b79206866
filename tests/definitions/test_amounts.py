"""What a row is worth, where the headers and the documents say it in an office's own way."""

import asyncio

import pytest

from agent.tools.pivot import pivot
from tests import firm

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
ROWS = [(f"L{n}", f"2026-{n % 12 + 1:02}-{n % 20 + 1:02}", n % 7 + 2, 10.5 + n % 5) for n in range(120)]
SALES = sum(count * price for _, _, count, price in ROWS)


def table(header, more=lambda n: []):
    return "\n".join([header, *(",".join(map(str, [*row, *more(n)])) for n, row in enumerate(ROWS))])


def budget(total):
    return f"Region,{','.join(f'{month} 2026' for month in MONTHS)}\n" + "\n".join(
        f"{region},{','.join(str(round(total / 24) + n) for n in range(12))}" for region in ("East", "West")
    )


@pytest.fixture
def ask(tmp_path):
    def measured(files, measure="sales", **query):
        (folder := tmp_path / "files").mkdir()
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        return asyncio.run(pivot.run({"measure": measure, **query}, firm.desk_on(folder, tmp_path)))[0]

    return measured


@pytest.mark.parametrize(
    ("header", "measure"),
    [
        ("Ref,Date,net_t,rate", "sales"),
        ("Ref,Date,Wds,Rate/wd", "sales"),
        ("单号,日期,计费吨,吨价", "销售额"),
    ],
)
def test_a_price_finds_its_quantity(ask, header, measure):
    assert ask({"lines.csv": table(header)}, measure)["rows"][0][0] == SALES


def test_a_price_for_each_goes_through_the_size_of_the_pack(ask):
    files = {
        "lines.csv": table("Ref,Date,trays,eur_per_plant,art", lambda n: [f"A{n % 3}"]),
        "goods.csv": "art,name,plants_per_tray\nA0,Box,6\nA1,Yew,12\nA2,Fir,24",
    }
    assert ask(files)["rows"][0][0] == sum(r[2] * r[3] * 6 * 2 ** (n % 3) for n, r in enumerate(ROWS))


@pytest.mark.parametrize(
    ("note", "divisor"),
    [
        ("Prices include 20% VAT. Sales are reported net of VAT.", 1.2),
        ("Prices include 20% VAT.", 1),
        ("Prices are before VAT, which is 20%.", 1),
        ("Staff lunches include 20% VAT. Sales are reported net of VAT.", 1),
    ],
)
def test_tax_comes_off_only_where_it_is_in_the_price_and_not_in_the_reports(ask, note, divisor):
    found = ask({"lines.csv": table("Ref,Date,Qty,Price"), "notes.md": note})
    assert found["rows"][0][0] == pytest.approx(SALES / divisor, abs=0.01)


def test_the_budget_shows_that_a_price_is_for_a_thousand(ask):
    lines = table("Ref,Date,Qty,Price").replace(".5", "000.5")
    truth = sum(count * ((price - 0.5) * 1000 + 0.5) for _, _, count, price in ROWS) / 1000
    found = ask({"lines.csv": lines, "sales budget.csv": budget(truth * 1.1)})
    assert found["rows"][0][0] == pytest.approx(truth, abs=0.01)
    assert any("/ 1000" in rule or "÷ 1000" in rule for rule in found["rules"])


@pytest.mark.parametrize(("times", "is_doubted"), [(1.5, False), (0.5, False), (17, True)])
def test_sales_that_are_nowhere_near_the_budget_are_marked(ask, times, is_doubted):
    found = ask({"lines.csv": table("Ref,Date,Qty,Price"), "sales budget.csv": budget(SALES * times)})
    assert found["rows"][0][0] == SALES
    assert found.get("in_doubt", False) == is_doubted == ("sales budget.csv" in found.get("notice", ""))


def test_a_sign_inside_a_columns_name_is_no_sign(ask):
    files = {
        "运单.csv": table("单号,日期,计费吨,吨价,附加费", lambda n: [n % 4 * 10]),
        "手册.md": "每票运费是计费吨乘吨价，再加附加费。",
    }
    assert ask(files, "运费")["rows"][0][0] == SALES + sum(n % 4 * 10 for n in range(120))


def test_a_share_of_what_did_not_happen(ask):
    files = {
        "运单.csv": table("单号,日期,超温次数,里程,测温次数", lambda n: [20 + n % 2 * 10]),
        "手册.md": "达标率是未超温的测温次数占全部测温次数的比例。",
    }
    assert ask(files, "达标率")["rows"][0][0] == pytest.approx(100 - sum(r[2] for r in ROWS) / 30, abs=0.01)


def test_a_test_of_two_dates_does_not_choose_the_date_that_counts(ask):
    files = {
        "jobs.csv": table("Ref,Due date,Qty,Price,Dlv date", lambda n: [f"2026-{n % 12 + 1:02}-10"]),
        "notes.md": "A job counts on the day we deliver it. A job is on time if it goes out on or before its due date.",
    }
    assert ask(files, "on time")["rows"][0][0] == pytest.approx(
        100 * sum(r[1][-2:] >= "10" for r in ROWS) / 120
    )


@pytest.mark.parametrize(
    ("note", "sign"),
    [
        ("Sales are shipped lines (SHP) less credit notes (CRN).", -1),
        ("Lines marked CRN stay out of revenue.", 0),
    ],
)
def test_rows_that_come_off_or_stay_out(ask, note, sign):
    lines = table("Ref,Date,Qty,Price,Status", lambda n: ["SHP" if n % 9 else "CRN"])
    truth = sum(row[2] * row[3] * (1 if n % 9 else sign) for n, row in enumerate(ROWS))
    assert ask({"lines.csv": lines, "notes.md": note})["rows"][0][0] == truth


def test_a_mean_price_is_weighted_by_the_quantity(ask):
    found = ask({"单.csv": table("单号,日期,数量,单价")}, "均价")
    assert found["rows"][0][0] == pytest.approx(SALES / sum(row[2] for row in ROWS), abs=0.01)


def test_a_fiscal_budget_with_bare_months_shows_when_the_year_starts(ask):
    plan = f"Region,{','.join(MONTHS[3:] + MONTHS[:3])}\n" + "\n".join(
        f"{region},{','.join(str(300 + n) for n in range(12))}" for region in ("East", "West")
    )
    files = {"lines.csv": table("Ref,Date,Qty,Price"), "sales budget FY27.csv": plan}
    found = ask(files, period="FY2027")
    assert found["rows"][0][0] == sum(r[2] * r[3] for r in ROWS if r[1] >= "2026-04")


@pytest.mark.parametrize(("times", "is_doubted"), [(1.5, False), (40, True)])
def test_a_figure_far_from_its_budget_is_marked(ask, times, is_doubted):
    files = {"lines.csv": table("Ref,Date,Qty,Price"), "sales budget.csv": budget(SALES * times)}
    found = ask(files, period="2026", compare="budget")
    assert ("so far from the budget" in found.get("notice", "")) == is_doubted


@pytest.mark.parametrize(("header", "is_inside"), [("Gross", True), ("Amount", False)])
def test_a_tax_column_comes_off_a_total_that_holds_it(ask, header, is_inside):
    lines = [
        f"{ref},{day},{n * p * 0.2:.2f},{n * p * (1.2 if is_inside else 1):.2f}" for ref, day, n, p in ROWS
    ]
    found = ask(
        {"lines.csv": "\n".join([f"Ref,Date,VAT,{header}", *lines])}, "sales" if is_inside else header
    )
    assert found["rows"][0][0] == pytest.approx(SALES)


@pytest.mark.parametrize(
    ("header", "kinds", "note", "measure"),
    [
        (
            "Ref,Date,Qty,Price,Chg",
            ("HIRE", "BOND"),
            "Bonds are in the ledger, but they are never revenue.",
            "sales",
        ),
        (
            "单号,日期,数量,单价,类型",
            ("销售", "调拨"),
            "调货也要开单（类型为“调拨”），\n这只是挪库存，不是销售。",
            "销售额",
        ),
    ],
)
def test_what_is_said_to_be_no_revenue_is_left_out(ask, header, kinds, note, measure):
    found = ask({"lines.csv": table(header, lambda n: [kinds[n % 5 == 0]]), "notes.md": note}, measure)
    assert found["rows"][0][0] == sum(row[2] * row[3] for n, row in enumerate(ROWS) if n % 5)


@pytest.mark.parametrize(
    ("note", "closes_early"),
    [
        ("The month closes on the 25th, and later sales go into the next.", True),
        ("每月25日扎账，此后的收入算下个月。", True),
        ("Sales invoices are due on the 25th of the next month.", False),
    ],
)
def test_a_month_that_closes_early_is_read(ask, note, closes_early):
    found = ask({"lines.csv": table("Ref,Date,Qty,Price"), "notes.md": note}, every="month")
    assert ("close on day 25" in " ".join(found["rules"])) == closes_early


def test_one_sheet_of_codes_serves_unlike_columns(ask):
    files = {
        "lines.csv": table("Ref,Date,Qty,Price,Chg,Job", lambda n: [("HIRE", "CART")[n % 2], f"J{n % 15}"]),
        "jobs.csv": "Job,Dep\n" + "\n".join(f"J{n},{('GEE', 'BAL', 'BEN')[n % 3]}" for n in range(15)),
        "codes.csv": "Code,Meaning\nHIRE,Weekly hire\nCART,Cartage\nGEE,Geelong\nBAL,Ballarat\nBEN,Bendigo",
    }
    found = ask(files, filter=["Dep = BEN", "Chg = CART"])
    assert found["rows"][0][0] == sum(r[2] * r[3] for n, r in enumerate(ROWS) if n % 3 == 2 and n % 2)
    assert "Bendigo" in found["text"] and "Cartage" in found["text"]


def test_the_worth_of_stock_is_not_its_count(ask):
    ends = [f"2026-{month:02}-28,{month + 5},{month * 700 + 0.5}" for month in range(1, 13)]
    assert ask({"月末库存.csv": "\n".join(["盘点日,结存条数,结存金额", *ends])}, "库存金额")["rows"] == [
        [8400.5]
    ]
