import json
import shutil

import pytest

from agent.evals.matching import holds, names_first
from agent.evals.questions import judge
from tests.driver import EXAMPLES, plans, search


@pytest.mark.parametrize(
    ("text", "answer", "held"),
    [
        ("It was $1,164,000.", "1164000", True),
        ("It fell by 12.63%.", "-12.6", True),
        ("There were 13.", "3", False),
        ("Virginia  Woolf was.", "virginia woolf", True),
        ("The North-East did.", "east", True),
        ("At least one.", "east", False),
        ("最高赔偿 200 美元", "200美元", True),
        ("There were three.", "3", True),
        ("It rose by 25.4%.", "25.39", True),
        ("It rose by 25%.", "25.39", False),
        (
            "Trade receivables, others, and the cash at the bank.",
            "trade and other receivables and cash held at bank",
            True,
        ),
        ("Trade payables.", "trade and other receivables and cash held at bank", False),
        (
            "Fees of 20 days were paid to outside legal advisers.",
            "fees of 30 days paid to outside legal advisers",
            False,
        ),
    ],
)
def test_an_answer_is_found_in_any_spelling(text, answer, held):
    assert holds(text, answer) is held


def test_a_rival_named_first_makes_the_answer_wrong():
    assert names_first("North led, ahead of East.", ["North"], ["East"])
    assert not names_first("East led, ahead of North.", ["North"], ["East"])


def test_an_abstention_may_name_a_date():
    record = {"status": "done", "body": "There is no data on fuel in May 2023.", "usage": {}}
    for text, outcome in [("May 2023", "right"), ("4,200", "wrong with no flag")]:
        figures = [{"text": text, "verdict": "found"}]
        assert judge({"id": 1, "answers": []}, {**record, "figures": figures}).outcome == outcome


def test_right_wrong_and_unanswerable_cases(model, deskmate, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "files")
    cases = [("Discount?", ["12%"]), ("Refund window?", ["15 days"]), ("Student discount?", [])]
    lines = [json.dumps({"question": question, "answers": answers}) for question, answers in cases]
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    replies = ["The discount is 12%.", "Refunds are paid within 5 working days.", "The files do not say."]
    for query, reply in zip(["discount", "refund", "discount"], replies, strict=True):
        plans(model, search(query))
        model.expect(reply)
    ran = deskmate("eval", tmp_path, "--json", "--min", "0.9")
    assert ran.code == 1 and [result["right"] for result in ran["results"]] == [True, False, True]
    assert ran["measures"]["wrong with no flag"]["deskmate"] == pytest.approx(1 / 3)
    assert deskmate("threads", "--json")["threads"] == []
