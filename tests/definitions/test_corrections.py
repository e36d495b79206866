"""A person's word wins, lasts, and is kept out of their folder."""

import pytest
import yaml

from tests import firm
from tests.driver import plans


@pytest.fixture
def folder(tmp_path):
    return firm.write(tmp_path / "firm")


@pytest.fixture
def sales(model, deskmate, folder):
    def ask(*options):
        plans(model, {"pivot": {"measure": "sales"}})
        return deskmate("ask", "sales in 2026", folder, "--yes", "--json", *options)

    return ask


WITHOUT_APP = firm.sales(2026) - firm.sales(2026, channel="App")


def test_a_correction_holds_until_it_is_forgotten(deskmate, folder, sales):
    before = sorted(folder.iterdir())
    assert "App" in deskmate("definitions", folder, "--set", "sales exclude App").out
    (folder / "notes.md").write_text(f"{firm.NOTES}\nThe shop opens at nine.")
    ran = sales()
    assert ran["evidence"][0]["rows"] == [[WITHOUT_APP]] and "set by you" in ran["answer"]
    assert sorted(folder.iterdir()) == before
    assert deskmate("definitions", folder, "--forget", "App").code == 0
    assert sales()["evidence"][0]["rows"] == [[firm.sales(2026)]]


def test_a_correction_in_the_conversation_answers_again(deskmate, sales):
    again = deskmate("ask", "sales exclude App", "--thread", sales()["thread_id"], "--yes", "--json")
    assert again["evidence"][0]["rows"] == sales()["evidence"][0]["rows"] == [[WITHOUT_APP]]


def test_a_correction_that_is_not_understood_changes_nothing(model, deskmate, folder):
    before = deskmate("definitions", folder).out
    assert deskmate("definitions", folder, "--set", "sales exclude moonlight").code != 0
    assert deskmate("definitions", folder).out == before


def test_the_printed_definitions_can_be_edited_and_saved_in_the_folder(deskmate, folder, sales):
    written = yaml.safe_load(deskmate("definitions", folder).out)
    written["rules"].append(
        {"table": "tickets_export", "column": "Channel", "effect": "leave out", "values": ["app"]}
    )
    (folder / "deskmate.yaml").write_text(yaml.safe_dump(written))
    ran = sales()
    assert ran["evidence"][0]["rows"] == [[WITHOUT_APP]] and "deskmate.yaml" in ran["answer"]


def test_an_assumed_rule_is_asked_about_once(model, deskmate, tmp_path):
    (tmp_path / "orders.csv").write_text("status,amount\nOpen,1\nCancelled,2\n")
    plans(model, {"pivot": {"measure": "amount"}})
    asked = deskmate("ask", "total amount", tmp_path, "--json")
    assert asked["status"] == "needs_input" and "Cancelled" in asked["answer"]
    deskmate("ask", "no", "--thread", asked["thread_id"], "--json")
    plans(model, {"pivot": {"measure": "amount"}})
    assert deskmate("ask", "total amount", tmp_path, "--json")["status"] == "waiting"
    plans(model, {"pivot": {"measure": "amount"}})
    assert deskmate("ask", "total amount", tmp_path, "--json", "--yes")["evidence"][0]["rows"] == [[3]]


def test_an_endpoint_goes_over_the_definitions_once_and_only_what_fits_is_kept(model, sales):
    def review(request):
        number = next(line.split(".")[0] for line in request.prompt.splitlines() if "are left out" in line)
        rule = {"table": "tickets_export", "effect": "leave out", "measures": [], "sentence": 2}
        rules = [
            rule | {"column": "Channel", "values": ["App"]},
            rule | {"column": "Colour", "values": ["Red"]},
        ]
        return {"wrong": [int(number)], "rules": rules, "measures": [{"name": "x", "table": "nowhere"}]}

    model.expect(review, schema="Definitions")
    model.expect({"wrong": []}, schema="Definitions", when="Colour")
    kept = [line for line in firm.LINES if line.kind != "VOID" and line.channel != "App"]
    with_quotes = sum(line.amount for line in kept if line.day.year == 2026)
    assert sales()["evidence"][0]["rows"] == sales()["evidence"][0]["rows"] == [[with_quotes]]
