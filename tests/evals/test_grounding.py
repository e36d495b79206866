import json

import pytest
import typer
from typer.testing import CliRunner

from agent.cli.evaluate import evaluate
from agent.errors import InputError
from agent.evals import score_cases

SOURCE = "Vans by depot\ndepot,vans\nLeeds,14\nYork,3\n\nA van costs $90 a day, fuel included."
CASES = [
    {"id": "true", "source": SOURCE, "claim": "Leeds has 14 vans.", "supported": True},
    {"id": "moved", "source": SOURCE, "claim": "York has 14 vans.", "supported": False},
    {"id": "altered", "source": SOURCE, "claim": "A van costs $95 a day.", "supported": False},
    {"id": "no figure", "sources": ["notes.md"], "claim": "Vans are red.", "supported": False},
]


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "files/notes.md").write_text("Vans are white.", encoding="utf-8")
    (tmp_path / "cases.jsonl").write_text(
        "\r\n".join(map(json.dumps, CASES)) + "\r\n\r\n", encoding="utf-8-sig"
    )
    return tmp_path / "cases.jsonl"


def test_both_checks_are_scored(cases):
    score = score_cases(cases.parent)
    assert [result.id for result in score.results if not result.right] == ["no figure"]
    assert score.measures["recall (unsupported claims caught)"] == {"deskmate": 2 / 3, "obvious check": 1 / 3}


@pytest.mark.parametrize(
    ("options", "code"),
    [("--min 0.75", 0), ("--min 0.8", 1), ("--min 1 --limit 3 --json", 0), ("--min 80", 2)],
)
def test_the_threshold(cases, options, code):
    app = typer.Typer()
    app.command()(evaluate)
    assert CliRunner().invoke(app, [str(cases), *options.split()]).exit_code == code


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no cases"),
        ("{oops", "line 1: not JSON"),
        ("[1]", "JSON object"),
        ('{"question": "Who led?", "answers": ["North"], "rivals": "East"}', "needs rivals to be a list"),
        ('{"colour": "red"}', "no kind"),
        ('{"claim": "x", "supported": true}', "source or sources"),
        (json.dumps(CASES[0]) + '\n{"id": "b", "claim": "x"}', "case b has no supported"),
    ],
)
def test_bad_cases_are_named(cases, text, message):
    cases.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        score_cases(cases)
