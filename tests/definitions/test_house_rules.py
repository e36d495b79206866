"""Amounts and rules that take the data, several sentences or a model, and what is said of those left in doubt."""

import asyncio

import pytest

from agent.definitions import review
from agent.definitions.entries import Measure
from agent.definitions.statements import is_a_correction
from agent.errors import DeskmateError
from agent.tools.pivot import pivot
from agent.tools.sql import sql
from tests import firm

# Each line's type, status, quantity, price and charge for materials.
LINES = [
    ("INV" if n % 5 else "CN", ["OK", "OK", "OK", "XD", "PP"][n // 5 % 5], n % 7 + 1, 20 + n % 3, n * 7 % 11)
    for n in range(200)
]
GLOSSES = "INV is an invoice and CN is a credit note. XD is a demonstration and PP is part paid."


@pytest.fixture
def desk_with(tmp_path):
    def make(notes, price="Unit price"):
        folder = tmp_path / "files"
        folder.mkdir()
        rows = [f"L{n},2026-{n % 12 + 1:02}-10,{','.join(map(str, line))}" for n, line in enumerate(LINES)]
        (folder / "lines.csv").write_text("\n".join([f"Ref,Date,Type,Status,Qty,{price},Materials £", *rows]))
        (folder / "notes.md").write_text(notes)
        return firm.desk_on(folder, tmp_path)

    return make


def sales_of(desk):
    return asyncio.run(pivot.run({"measure": "sales"}, desk))[0]


def truth(*, without=(), extra=0):
    kept = [line for line in LINES if line[1] not in without]
    return sum(
        (-1 if kind == "CN" else 1) * (qty * price + extra * materials)
        for kind, _, qty, price, materials in kept
    )


def read(desk, included):
    async def chances(messages, options):
        odds = included[messages[-1][1].split("marked ")[-1][:2]]
        return {"included": odds, "excluded": 1 - odds, "deducted": 0}

    asyncio.run(desk.library.read_documents(None, chances, lambda *_: None))


def test_a_side_charge_is_no_total_and_credit_notes_come_off(desk_with):
    assert sales_of(desk_with(GLOSSES))["rows"] == [[truth()]]


def test_a_sentence_with_no_name_adds_to_the_guess(desk_with):
    desk = desk_with(f"{GLOSSES} We charge each quantity at its unit price, plus materials.")
    assert sales_of(desk)["rows"] == [[truth(extra=1)]]


def test_a_price_may_be_for_a_hundred(desk_with):
    assert sales_of(desk_with(GLOSSES, "Price per 100"))["rows"] == [[pytest.approx(truth() / 100)]]


def test_the_model_settles_a_status_that_code_found_no_rule_for(desk_with):
    desk = desk_with(GLOSSES)
    read(desk, {"XD": 0.05, "PP": 0.95})
    found = sales_of(desk)
    assert found["rows"] == [[truth(without=["XD"])]]
    assert "in_doubt" not in found


def test_a_status_that_the_model_is_unsure_of_is_quoted_until_the_person_decides(desk_with):
    desk = desk_with(GLOSSES)
    read(desk, {"XD": 0.6, "PP": 0.95})
    found = sales_of(desk)
    assert found["in_doubt"] and "XD is a demonstration" in found["notice"]
    asyncio.run(desk.library.correct("sales exclude XD", None))
    assert not desk.library.unapplied


def test_a_sum_that_was_not_read_is_quoted(desk_with):
    found = sales_of(
        desk_with("Head office wants it net, so knock off the levy times the qty before you send it.")
    )
    assert found["in_doubt"] and "knock off the levy" in found["notice"]


def test_each_year_has_its_own_exchange_rate(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    rows = [f"{2025 + n % 2}-03-{n + 1:02},{['EUR', 'EUR', 'GBP'][n % 3]},100" for n in range(12)]
    (folder / "bills.csv").write_text("\n".join(["Date,Currency,Amount", *rows]))
    (folder / "notes.md").write_text("We report in euro, at 1.2 euro to the pound in 2025 and 1.1 in 2026.")
    found = asyncio.run(pivot.run({"measure": "amount"}, firm.desk_on(folder, tmp_path)))[0]
    assert found["rows"] == [[pytest.approx(800 + 200 * 1.2 + 200 * 1.1)]]


def test_a_trusted_model_can_replace_a_measure_that_others_use(tmp_path, monkeypatch):
    monkeypatch.setenv("LLM_MODEL", "any")
    desk = firm.desk_on(firm.write(tmp_path / "files"), tmp_path)
    own = desk.library.definitions.measures("sales")[0]
    wrong = review.open_to_doubt(desk.library.definitions).index(own) + 1

    async def ask(messages, schema, tokens):
        return {
            "wrong": [wrong],
            "measures": [{"name": "sales", "table": own.table, "formula": "2 * Qty * UnitPr"}],
        }

    asyncio.run(desk.library.read_documents(ask, None, lambda *_: None))
    assert desk.library.definitions.measures("sales")[0].formula == "2 * Qty * UnitPr"
    assert desk.library.definitions.measures("gross profit")


def test_a_trusted_model_can_say_which_date_counts(tmp_path, monkeypatch):
    monkeypatch.setenv("LLM_MODEL", "any")
    (folder := tmp_path / "files").mkdir()
    rows = [f"J{n},2026-01-{n + 1:02},2026-02-{n + 1:02},{100 + n}" for n in range(20)]
    (folder / "jobs.csv").write_text("\n".join(["Ref,Order date,Shipped,Amount", *rows]))
    (folder / "notes.md").write_text("A job is ours to report once the lorry has left.")
    desk = firm.desk_on(folder, tmp_path)

    async def ask(messages, schema, tokens):
        return {"tables": [{"table": "jobs", "date": "Shipped", "sentence": 1}]}

    def date():
        return desk.library.definitions.role(desk.library.definitions.source("jobs")).date

    assert date() == "Order date"
    asyncio.run(desk.library.read_documents(ask, None, lambda *_: None))
    assert date() == "Shipped"


def test_a_level_under_another_name_is_still_read_at_a_date(tmp_path):
    desk = firm.desk_on(firm.write(tmp_path / "files"), tmp_path)
    level = next(m for m in desk.library.definitions.entries.measures if m.combine == "last")
    desk.library.remember([Measure(name="deposits held", table=level.table, formula=level.formula)])
    found = asyncio.run(pivot.run({"measure": "deposits held", "period": "2026-Q3"}, desk))[0]
    assert found["rows"] == [[sum(months[8] for months in firm.STOCK.values())]]


@pytest.mark.parametrize(
    ("message", "is_one"),
    [
        ("our financial year starts in July", True),
        ("sales so far this financial year, to end of December", False),
        ("sales for the financial year to the end of June", False),
    ],
)
def test_a_question_on_the_fiscal_year_does_not_redefine_it(desk_with, message, is_one):
    assert is_a_correction(message, desk_with(GLOSSES).definitions) == is_one


def test_a_price_under_any_name_is_converted(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    rows = [f"2026-03-{n + 1:02},{['GBP', 'GBP', 'EUR'][n % 3]},2,50" for n in range(12)]
    (folder / "lines.csv").write_text("\n".join(["ORD_DT,CCY,QTY,UNIT_SELL", *rows]))
    (folder / "notes.md").write_text("We report in sterling, at 0.85 pounds to the euro.")
    assert sales_of(firm.desk_on(folder, tmp_path))["rows"] == [[pytest.approx(800 + 400 * 0.85)]]


def test_a_cost_per_item_divides_nothing(tmp_path):
    folder = firm.write(tmp_path / "files")
    (folder / "profit.md").write_text("Gross profit is sales less the cost per piece on the product list.")
    found = asyncio.run(pivot.run({"measure": "gross profit"}, firm.desk_on(folder, tmp_path)))[0]
    costs = sum(line.quantity * firm.GOODS[line.good][3] for line in firm.sold())
    assert found["rows"] == [[firm.sales() - costs]]


def test_people_who_carry_over_are_not_added_across_months(tmp_path):
    (folder := tmp_path / "files").mkdir()
    rows = [f"2026-{m:02}-28,{team},{80 + m},{3 + m % 4}" for m in range(1, 13) for team in ("Yard", "Desk")]
    (folder / "teams.csv").write_text("\n".join(["date,team,employees,hires", *rows]))
    desk = firm.desk_on(folder, tmp_path)
    assert asyncio.run(pivot.run({"measure": "employees", "period": "2026"}, desk))[0]["rows"] == [[184]]
    assert asyncio.run(pivot.run({"measure": "hires", "period": "2026"}, desk))[0]["rows"] == [[108]]


def test_sql_may_not_add_up_currencies(tmp_path):
    (folder := tmp_path / "files").mkdir()
    rows = [f"B{n},{['EUR', 'GBP'][n % 2]},{n}" for n in range(1, 11)]
    (folder / "bills.csv").write_text("\n".join(["bill,currency,amount", *rows]))
    desk = firm.desk_on(folder, tmp_path)
    with pytest.raises(DeskmateError, match="amount is in EUR, GBP"):
        asyncio.run(sql.run({"query": "SELECT sum(amount) FROM bills"}, desk))
    query = "SELECT sum(amount) FROM bills WHERE currency = 'GBP'"
    assert asyncio.run(sql.run({"query": query}, desk))[0]["rows"] == [[25]]
