"""Whole jobs, from the request to the answer."""

import json
import re
import shlex
import shutil

import pytest

from agent.analysis.reading import Analyses
from agent.cli.common import desk_on
from agent.models import profile
from tests.driver import EXAMPLES, ROOT, plans

WHY = "Why did revenue fall in November?"


@pytest.fixture
def small(model, monkeypatch):
    """A model with the embedded one's room. It expects no call."""
    monkeypatch.setattr(profile, "ENDPOINT", profile.EMBEDDED)


@pytest.fixture
def ask(deskmate, tmp_path):
    return lambda question, *more: deskmate("ask", question, tmp_path, "--yes", "--json", *more)


def calls(ran):
    return [(task["call"]["tool"], task["call"]["args"].get("period")) for task in ran["plan"]]


def test_a_review_takes_no_model_and_its_plan_gives_another_month(budget, small, ask, tmp_path_factory):
    ran = ask("Write the October review against budget")
    assert ran["status"] == "done"
    assert [tool for tool, _ in calls(ran)] == ["explain", "explain", "pivot", "reasons"]
    assert ran["answer"].startswith("# Business review: October 2026\n\n## Summary")
    assert all(ran["answer"][f["start"] : f["end"]] == f["text"] for f in ran["figures"])

    saved = tmp_path_factory.mktemp("plans") / "review.json"
    saved.write_text(json.dumps(ran["plan"]))
    answer = ask("Write the review against budget", "--plan", saved, "--set", "month=2026-11")["answer"]
    assert "November 2026 came to 23,200 against a budget of 24,200" in answer
    assert "September 2026 to November 2026 came to 71,200 against a budget of 72,600" in answer
    numbers, documents = answer.split("## What the documents say")
    assert "half price" in documents and "half price" not in numbers
    assert "Past that limit in November 2026: North" in documents


def test_a_word_that_a_review_cannot_place_is_named(budget, small, ask):
    assert (
        "set no condition on the figures: “wholesale”" in ask("Write the wholesale business review")["answer"]
    )


def test_a_fall_is_measured_from_the_period_that_it_fell_from(shop, write, small, ask):
    rows = [
        (*row[:4], row[4] // 2 if row[0] >= "2026-10" and row[0] < "2026-11" else row[4], row[5])
        for row in shop
    ]
    write("sales.csv", "date,region,product,quantity,revenue,status", rows)
    answer = ask(WHY)["answer"]
    assert answer.startswith("Revenue fell by 800 (3.33%), from 24,000 in November 2025")
    assert "For comparison, revenue rose by 11,200" in answer


def test_a_model_with_room_sees_the_results_and_digs(budget, model, ask):
    further = {"pivot": {"measure": "quantity", "group": "product", "filter": ["region = North"]}}
    plans(
        model,
        further,
        when=lambda request: "The main driver is" in request.prompt and "half price" in request.prompt,
    )
    plans(model, when="Total quantity in sales.csv, with region North")
    model.expect("Revenue fell by 800 in November 2026 [e1].", when="under separate headings")
    ran = ask(WHY)
    assert [tool for tool, _ in calls(ran)] == ["explain", "reasons", "pivot"]
    assert ran["status"] == "done" and "briefly" not in model.requests[-1].prompt


def test_a_plain_question_does_not_hear_of_the_tools(budget, model, ask):
    plans(model, {"pivot": {"measure": "revenue", "group": "region"}})
    ran = ask("Revenue by region as a waterfall chart")
    assert not any(
        f"{tool}(" in model.requests[0].prompt for tool in ("explain", "stats", "profile", "compare")
    )
    assert ran["evidence"][0]["chart"] == "waterfall"


def test_words_at_the_pause_narrow_an_explanation(budget, small, deskmate, tmp_path):
    thread = deskmate("ask", WHY, tmp_path, "--json")["thread_id"]
    ran = deskmate("ask", "only Lamps", "--thread", thread, "--json")
    assert ran["plan"][0]["call"]["args"]["filter"] == ["product = Lamps"]


def test_a_test_is_read_from_the_question(write, small, ask):
    rows = [
        (n, "old_page" if n % 2 else "new_page", "UK" if n % 3 else "France", n % 7 < 2 + n % 2)
        for n in range(900)
    ]
    write("trial.csv", "user_id,variant,country,converted", rows)
    ran = ask("In France, is the difference in converted between the variants significant?")
    assert ran["plan"][0]["call"]["args"] == {
        "test": "difference", "table": "trial", "measure": ["converted"], "group": "variant", "filter": ["country = France"],
    }  # fmt: skip
    assert "(150 rows)" in ran["answer"]


def test_a_second_question_is_not_swallowed_by_a_test(write, tmp_path):
    write("orders.csv", "discount,profit,sales", [(n % 5 / 10, 50 - n % 7, 90 + n) for n in range(40)])
    desk = desk_on([tmp_path], "")
    analyses = Analyses(desk.definitions, desk.folder, desk.now.date())
    study, _ = analyses.study("Is discount correlated with profit, and should we cut the discount?")
    assert study.arguments()["measure"] == ["discount", "profit"]
    assert analyses.study("Is discount correlated with profit, and is there a trend in sales?") is None


def test_the_manuals_examples_run(small, deskmate, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"```sh\n(.*?)```", (ROOT / "docs/analysis.md").read_text(encoding="utf-8"), re.DOTALL
    )
    printed = ""
    for line in "".join(blocks).splitlines():
        ran = deskmate(*shlex.split(line)[1:])
        assert ran.code == 0 and ran.out, (line, ran.err)
        printed += ran.out
    assert "Business review: December 2026" in printed and "second sorting line" in printed
    assert "a parcel" not in printed  # the price list names a segment, and explains nothing


def test_a_models_fraction_is_the_questions_percentage(write, model, ask):
    rows = [("Lamps", 0.1, 50), ("Lamps", 0.8, -90), ("Desks", 0.2, -30), ("Rugs", 0.3, 10)]
    write("sales.csv", "product,discount,profit", rows)
    plans(model, {"pivot": {"measure": "profit", "group": "product", "filter": ["discount <= 0.5"]}})
    ran = ask("Profit by product, excluding a discount above 50%")
    assert ran["evidence"][0]["rows"][0][:2] == ["Lamps", 50]
