import pytest

from agent.evals.routing import Routing
from tests.driver import plans, search

RAIN = {"id": "rain", "text": "Will it rain in Bath?", "intents": ["weather"]}
FEE = {"id": "fee", "text": "高铁改签要收手续费吗", "intents": ["weather"]}


def scores(smith):
    """Each experiment's scores by case, joined as LangSmith joins them: feedback to run to example."""
    found = {session["name"]: {} for session in smith.sessions.values()}
    for feedback in (each for each in smith.feedback if each["key"] == "right"):
        run = smith.runs[feedback["run_id"]]
        case = smith.examples[run["reference_example_id"]]["inputs"]["id"]
        found[run["session_name"]][case] = feedback["score"]
    return list(found.values())


def test_a_question_is_an_example_a_trace_and_a_score(smith, model, deskmate, write_cases):
    plans(model, search("van"))
    model.expect("A van costs $90 a day [e1].")
    cases = write_cases({"id": "van", "question": "What does a van cost?", "answers": ["90"]})
    ran = deskmate("eval", cases, "--langsmith", "--dataset", "vans", "--json")
    assert (ran.code, ran["score"], scores(smith)) == (0, 1, [{"van": True}])
    (dataset,), (example,), (session,) = smith.datasets, smith.examples.values(), smith.sessions.values()
    assert (dataset["name"], session["reference_dataset_id"]) == ("vans", dataset["id"])
    assert example["outputs"] == {"answers": ["90"]} and "answers" not in example["inputs"]
    runs = {run["name"]: run for run in smith.runs.values()}
    assert runs["write"]["trace_id"] == runs["Target"]["id"]
    assert runs["Target"]["outputs"]["answer"] == "A van costs $90 a day [e1]."
    assert session["id"] in ran.err and model.key not in str(smith.runs)


def test_a_rerun_updates_examples_and_never_repeats_them(smith, deskmate, write_cases):
    deskmate("eval", write_cases(RAIN, FEE), "--langsmith")
    first = set(smith.examples)
    deskmate("eval", write_cases(RAIN, FEE), "--langsmith", "--limit", 1)
    assert set(smith.examples) == first
    deskmate("eval", write_cases(FEE | {"intents": ["policy"]}, RAIN | {"id": "new"}), "--langsmith")
    expected = {each["inputs"]["id"]: each["outputs"]["intents"] for each in smith.examples.values()}
    assert expected == {"rain": ["weather"], "fee": ["policy"], "new": ["weather"]}
    assert (len(smith.datasets), len(smith.examples)) == (1, 3)
    assert scores(smith) == [{"rain": True, "fee": False}, {"rain": True}, {"fee": True, "new": True}]


@pytest.mark.parametrize(("tracing", "sent"), [("", False), ("false", False), ("true", True)])
def test_a_key_alone_sends_nothing(tracing, sent, smith, deskmate, write_cases, monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", tracing)
    assert deskmate("eval", write_cases(RAIN)).code == 0
    assert (bool(smith.requests), scores(smith)) == (sent, [{"rain": True}] * sent)


@pytest.mark.parametrize(("key", "code"), [("", 2), ("lsv2_mistyped", 1)])
def test_a_missing_or_wrong_key_is_named(key, code, smith, deskmate, write_cases, monkeypatch):
    monkeypatch.setenv("LANGSMITH_API_KEY", key)
    ran = deskmate("eval", write_cases(RAIN), "--langsmith")
    assert ran.code == code and "LANGSMITH_API_KEY" in ran.err and "mistyped" not in ran.err


def test_shared_ids_and_a_dataset_with_no_flag_are_refused(smith, deskmate, write_cases):
    assert "2 cases have the id rain" in deskmate("eval", write_cases(RAIN, RAIN), "--langsmith").err
    assert deskmate("eval", write_cases(RAIN), "--dataset", "routes").code == 2
    assert not smith.requests


def test_runs_that_were_not_taken_are_reported(smith, deskmate, write_cases):
    smith.refused.add("/runs/multipart")
    ran = deskmate("eval", write_cases(RAIN), "--langsmith", "--json")
    assert ran["score"] == 1 and "the experiment is incomplete" in ran.err


def test_ctrl_c_stops_an_experiment_and_the_next_has_every_case(smith, deskmate, write_cases, monkeypatch):
    def stop_at_fee(scorer, case, score=Routing.score):
        if case["id"] == "fee":
            raise KeyboardInterrupt
        return score(scorer, case)

    with monkeypatch.context() as patched:
        patched.setattr(Routing, "score", stop_at_fee)
        assert deskmate("eval", write_cases(RAIN, FEE), "--langsmith").code == 130
    assert deskmate("eval", write_cases(RAIN, FEE), "--langsmith", "--json")["resumed"] == 1
    assert scores(smith)[-1] == {"rain": True, "fee": False}
