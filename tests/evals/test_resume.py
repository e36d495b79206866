import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from agent.evals import score_cases
from agent.evals.journal import Journal
from agent.evals.scores import Result
from agent.settings import settings
from tests.driver import ROOT
from tests.scripted import Hang, Status

VAN = {"id": "van", "question": "What does a van cost?", "answers": ["90"]}
BIKE = {"id": "bike", "question": "What does a bike cost?", "answers": ["12"]}
TEAM = """\
name: shop
steps: [{member: clerk, call: {tool: search, args: {query: "{question}"}}}]
members:
  clerk: {description: Finds prices., tools: [search, "tools.py:stock"]}
"""


@pytest.fixture
def cases(write_cases, tmp_path):
    """Their team makes one model call a case."""
    (tmp_path / "team.yaml").write_text(TEAM)
    (tmp_path / "tools.py").write_text("def stock():\n    return 'plenty'\n")
    return write_cases(*(case | {"team": "team.yaml"} for case in (VAN, BIKE)))


def answers(model, case, **options):
    model.expect(f"A {case['id']} costs ${case['answers'][0]} a day [e1].", when=case["question"], **options)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_goes_on(stop, model, deskmate, cases):
    reached = threading.Event()
    answers(model, VAN)
    model.expect(lambda request: reached.set() or Hang(), when=BIKE["question"])
    # A shell that runs the tests in the background leaves Ctrl-C ignored.
    start = "import signal, agent.cli; signal.signal(2, signal.default_int_handler); agent.cli.main()"
    command = [sys.executable, "-c", start, "eval", cases]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        reached.wait(120)
        process.send_signal(stop)
        said = process.stderr.read()
    assert "[1/2] van: right" in said and "Traceback" not in said
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    answers(model, BIKE)
    ran = deskmate("eval", cases, "--json")
    assert (ran["score"], ran["resumed"]) == (1, 1) and "Resuming: 1 of 2" in ran.err


def test_a_finished_run_is_reused_only_on_request(model, deskmate, cases):
    answers(model, VAN, times=3)
    runs = [
        deskmate("eval", cases, "--limit", 1, "--json", *more) for more in ([], [], ["--resume"], ["--fresh"])
    ]
    assert [ran["resumed"] for ran in runs] == [0, 0, 1, 0]
    assert runs[2]["results"] == runs[1]["results"]
    answers(model, BIKE)
    assert "2 of 2 question cases right, 1 of the results from" in deskmate("eval", cases, "--resume").out


def replace_in(file, old, new):
    before = file.stat()
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "model": lambda folder, env: env.setenv("LLM_MODEL", "other"),
    "fast model": lambda folder, env: env.setenv("LLM_FAST_MODEL", "other"),
    "temperature": lambda folder, env: env.setenv("LLM_TEMPERATURE", "1"),
    "service": lambda folder, env: env.setenv("QDRANT_COLLECTION", "other"),
    "team": lambda folder, env: replace_in(folder / "team.yaml", "Finds", "Looks"),
    "tool": lambda folder, env: replace_in(folder / "tools.py", "plenty", "little"),
    "case": lambda folder, env: replace_in(folder / "cases.jsonl", '"90"', '"91"'),
    "file": lambda folder, env: replace_in(folder / "files/prices.md", "12", "13"),
    "new file": lambda folder, env: (folder / "files/more.md").write_text("Closed on Sundays."),
    "code": lambda folder, env: replace_in(folder / "package/prompts.py", "1", "2"),
}


@pytest.mark.parametrize("change", [*CHANGES, None])
def test_no_result_outlives_what_it_rests_on(change, model, cases, tmp_path, monkeypatch):
    (tmp_path / "package").mkdir()
    (tmp_path / "package/prompts.py").write_text("VERSION = 1")
    monkeypatch.setattr("agent.evals.stamps.PACKAGE", tmp_path / "package")
    answers(model, VAN, times=2 if change else 1)
    score_cases(cases, limit=1)
    if change:
        CHANGES[change](tmp_path, monkeypatch)
    assert score_cases(cases, limit=1, resume=True).resumed == (0 if change else 1)


def test_other_weights_under_the_same_name_are_another_model(cases, tmp_path, monkeypatch):
    async def ask(*_):
        return {"status": "done", "body": "90", "figures": [], "usage": {}}

    monkeypatch.setattr("agent.evals.questions.ask", ask)
    monkeypatch.setenv("DESKMATE_LOCAL_MODEL", str(tmp_path / "model.gguf"))
    (tmp_path / "model.gguf").write_text("first")
    assert [score_cases(cases, resume=True).resumed for _ in range(2)] == [0, 2]
    (tmp_path / "model.gguf").write_text("second")
    assert score_cases(cases, resume=True).resumed == 0


def test_a_failing_case_ends_nothing_and_is_tried_again(model, deskmate, cases):
    model.expect(Status(401), when=VAN["question"])
    answers(model, BIKE)
    ran = deskmate("eval", cases, "--json")
    assert ran.code == 0 and [result["outcome"] for result in ran["results"]] == ["no answer", "right"]
    assert "LLM_API_KEY" in ran["results"][0]["note"] and "No answer for 1 of 2" in ran.err
    answers(model, VAN)
    assert deskmate("eval", cases, "--resume", "--min", 1).code == 0


def test_a_run_with_no_answer_at_all_fails(model, deskmate, cases, monkeypatch):
    monkeypatch.setattr("agent.evals.questions.compile_team", lambda *_: 1 / 0)
    ran = deskmate("eval", cases, "--json")
    assert (
        ran.code == 1 and ["ZeroDivisionError" in result["note"] for result in ran["results"]] == [True] * 2
    )


def test_a_journal_cut_at_any_byte_keeps_its_whole_lines():
    first, second = Result("a", "right", details={"answer": "两百\n"}), Result("b", "wrong")
    Journal("run", None).add("1", first)
    file = settings().home / "evals/run.jsonl"
    whole = file.read_bytes()
    assert json.loads(whole)[0] == "1"
    for end in range(len(whole)):
        file.write_bytes(whole + whole[:end])
        Journal("run", None).add("2", second)
        assert Journal("run", None).saved == {"1": first, "2": second}
