import pytest

from agent.errors import InputError
from agent.evals import score_cases
from agent.evals.intervals import interval
from agent.evals.questions import judge
from agent.tools.travel import EXAMPLES

JOURNEY = {
    "files": str(EXAMPLES),
    "feed": "gtfs",
    "origin": "Wuhan",
    "destination": "Guangzhou",
    "date": "2030-01-01",
}
QUESTION = {"question": "What does a van cost?", "answers": ["90"]}


def outcomes(score):
    return [result.outcome for result in score.results]


@pytest.mark.parametrize(
    ("hits", "total", "wanted"),
    [
        (81, 263, (0.2553, 0.3662)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
        (20, 20, (0.8389, 1)),
        (0, 0, (0, 1)),
    ],
)
def test_wilson_intervals(hits, total, wanted):
    assert interval(hits, total) == pytest.approx(wanted, abs=5e-5)


@pytest.mark.parametrize(
    ("answers", "status", "body", "outcome"),
    [
        (["90"], "done", "It costs $90 [e1].", "right"),
        (["90"], "needs_review", "It costs $90, or $7 an hour.", "right"),
        (["90", "day"], "done", "It costs $90.", "wrong with no flag"),
        (["1"], "done", "It costs $12 [e1].", "wrong with no flag"),
        (["90"], "needs_review", "It costs $95.", "wrong, flagged"),
        (["90"], "done", "The files do not say.", "abstained"),
        (["90"], "needs_input", "Which van?", "abstained"),
        ([], "done", "资料中没有提到。", "right"),
        ([], "done", "It is red.", "wrong with no flag"),
        ([], "failed", "I could not answer this.", "no answer"),
        (["90"], "waiting", "", "no answer"),
    ],
)
def test_each_answer_has_one_outcome(answers, status, body, outcome):
    record = {"status": status, "body": body, "figures": [], "usage": {}}
    assert judge({"id": "a", "answers": answers}, record).outcome == outcome


def test_routing(write_cases):
    texts = {
        "Will it rain in Bath?": ["weather"],
        "高铁改签要收手续费吗": ["ticket_search"],
        "Is the weather bad for my flight?": ["weather"],
        "Order me a pizza": ["other"],
    }
    score = score_cases(write_cases(*({"text": text, "intents": intents} for text, intents in texts.items())))
    assert outcomes(score) == ["right", "wrong", "abstained", "right"]
    assert score.table["requests in scope that keywords decide"] == {"deskmate": (2, 3)}
    assert score.table["decisions that are right"] == {"deskmate": (1, 2)}


def test_a_case_keeps_its_own_team(write_cases):
    own = {"team": "content", "text": "Write a Python function", "intents": ["coder"]}
    assert score_cases(write_cases(own), team="travel").score == 1


def test_office_files(write_cases, tmp_path):
    (tmp_path / "files/broken.docx").write_text("no document")
    cases = [("prices.md", ["van  costs\n$90"]), ("broken.docx", ["no"]), ("prices.md", ["$12", "a boat"])]
    score = score_cases(write_cases(*({"file": file, "must_contain": parts} for file, parts in cases)))
    assert outcomes(score) == ["right", "no answer", "wrong"]
    assert "was not read" in score.results[1].note and score.results[2].note == "prices.md lacks a boat"


def test_timetables(write_cases):
    both = JOURNEY | {"departures": ["12:22", "17:17"], "arrivals": ["16:15", "21:10"]}
    none = JOURNEY | {"departures": [], "arrivals": []}
    score = score_cases(
        write_cases(both, none, none | {"destination": "Hangzhou"}, none | {"date": "2001-01-01"})
    )
    assert outcomes(score) == ["right", "wrong", "right", "no answer"]
    assert score.results[1].note == "adds 12:22–16:15; adds 17:17–21:10"


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (QUESTION | {"answers": "90"}, "answers to be a list"),
        (QUESTION | {"answers": [None]}, "answers to be a list"),
        (QUESTION | {"answer_mode": "one"}, "all or any"),
        (QUESTION | {"team": "nobody"}, "no team 'nobody'"),
        (QUESTION | {"files": "elsewhere"}, "elsewhere, which does not exist"),
        (QUESTION | {"files": "."}, "its own answers"),
        (QUESTION | {"scope": "sources"}, "no sources"),
        (QUESTION | {"scope": "sources", "sources": ["gone.md"]}, "gone.md, which does not exist"),
    ],
)
def test_a_bad_case_is_named_before_any_is_asked(case, message, model, write_cases):
    with pytest.raises(InputError, match=message):
        score_cases(write_cases(QUESTION, case))


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"text": "Hello", "intents": ["hotel"]}, "wants hotel"),
        ({"file": "prices.md", "must_contain": []}, "nothing in must_contain"),
        (JOURNEY | {"departures": ["12:22"], "arrivals": []}, "as many arrivals"),
    ],
)
def test_a_case_that_cannot_be_scored_is_refused(case, message, write_cases):
    with pytest.raises(InputError, match=message):
        score_cases(write_cases(case))
