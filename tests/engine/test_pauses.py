import asyncio
import json

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from agent.engine import words
from agent.engine.context.history import conversation, record_of
from agent.graphs import build_graph
from tests.driver import EXAMPLES, chooses, pivot, plans, search, vouches

CONFIG = {"configurable": {"thread_id": "one"}}


@pytest.fixture
def paused(model, deskmate):
    plans(model, search("discount"), search("refund days"))
    ran = deskmate("ask", "Discounts and refunds?", EXAMPLES, "--json")
    assert (ran.code, ran["status"], ran["evidence"], ran.statuses) == (4, "waiting", [], ["pending"] * 2)
    return ran


@pytest.fixture
def resume(paused, deskmate):
    return lambda *options: deskmate("resume", paused["thread_id"], "--json", *options)


@pytest.fixture
def edit(resume, tmp_path):
    def with_plan(plan):
        (tmp_path / "plan.json").write_text(json.dumps(plan))
        return resume("--plan", tmp_path / "plan.json")

    return with_plan


@pytest.mark.parametrize(
    "decision", [["--approve"], ["--feedback", "确认"], ["--feedback", "Yes, go ahead!"]]
)
def test_approval_runs_the_plan_once(model, resume, decision):
    model.expect("The discount is 12% [e1].")
    assert resume(*decision).statuses == ["done", "done"]
    assert resume("--approve").code == 2


@pytest.mark.parametrize("decision", [["--reject"], ["--feedback", "no"]])
def test_rejection_runs_nothing(resume, decision):
    ran = resume(*decision)
    assert (ran["status"], ran["evidence"], ran.statuses) == ("rejected", [], ["skipped"] * 2)


@pytest.mark.parametrize(
    "said",
    ["not enough on November", "yes, but drop step 2", "ok?", "不可以", "don't approve", "no refunds please"],
)
def test_words_are_never_a_decision_by_substring(said):
    assert not words.approves(said) and not words.rejects(said)


@pytest.mark.parametrize(
    ("said", "steps"),
    [
        ("yes, but drop step 2", [2]),
        ("remove steps 1 and 3", [1, 3]),
        ("去掉第二步", [2]),
        ("don't drop step 2", []),
        ("drop 1-3", []),
    ],
)
def test_steps_to_drop(said, steps):
    assert words.steps_to_drop(said) == steps


def test_feedback_revises_the_plan_and_pauses_again(model, paused, resume):
    plans(model, search("discount"), pivot(), when="add the deliveries in November")
    vouches(model)
    ran = resume("--feedback", "add the deliveries in November")
    assert ran["status"] == "waiting" and ran["pause_id"] != paused["pause_id"] and ran["evidence"] == []
    assert "November 2026" in ran["plan"][1]["goal"]


def test_a_dropped_step_does_not_return_with_feedback(model, resume):
    assert len(resume("--feedback", "yes, but drop step 2")["plan"]) == 1
    plans(model, search("discount"), search("refund days"), search("vans"))
    queries = [task["call"]["args"]["query"] for task in resume("--feedback", "add the vans")["plan"]]
    assert queries == ["discount", "vans"]


def test_a_removed_task_does_not_return_in_a_later_round(model, paused, edit):
    first = paused["plan"][0]
    first["call"]["args"]["query"] = "zeppelin"
    chooses(model, {"done": True})
    plans(model, search("days for a refund"), search("vans"))
    model.expect("The West has 3 spare vans.")
    ran = edit([first])
    assert [task["goal"] for task in ran["plan"]] == [
        f"Search the files for “{q}”" for q in ("zeppelin", "vans")
    ]


@pytest.mark.parametrize(
    ("plan", "problem"),
    [
        ([{"member": "boss", "goal": "x"}], "no member 'boss'"),
        ([{"member": "researcher", "call": {"tool": "sql"}}], "no tool 'sql'"),
        ([{"id": "a", "member": "analyst", "goal": "x", "after": ["a"]}], "wait for one another"),
        ([{"member": "analyst", "goal": "x", "after": ["z"]}], "not in the plan"),
        (["text"], "A plan is a list"),
    ],
)
def test_a_bad_edit_is_refused_and_loses_nothing(paused, resume, edit, plan, problem):
    ran = edit(plan)
    assert ran.code == 2 and problem in ran.err
    assert resume()["plan"] == paused["plan"]


def test_the_graph_itself_refuses_stale_approvals_and_bad_edits(model, monkeypatch):
    monkeypatch.setenv("DESKMATE_FILES", str(EXAMPLES))
    graph = build_graph("analyst", InMemorySaver())
    plans(model, search("discount"))
    model.expect("The discount is 12% [e1].")

    async def run():
        first = await graph.ainvoke({"messages": [("user", "Discount?")]}, CONFIG)
        stale = await graph.ainvoke(Command(update={"approved": "old"}), CONFIG)
        assert (stale["status"], stale["evidence"]) == ("waiting", [])
        await graph.aupdate_state(CONFIG, {"plan": [{"member": "boss"}]}, as_node="approve_plan")
        refused = await graph.ainvoke(None, CONFIG)
        assert "no member" in refused["problem"] and refused["plan"][0]["member"] == "boss"
        await graph.aupdate_state(CONFIG, {"plan": "not a plan"}, as_node="approve_plan")
        assert (await graph.ainvoke(None, CONFIG))["plan"] == first["plan"]
        return await graph.ainvoke(None, CONFIG)

    assert record_of(asyncio.run(run())["messages"][-1])["figures"][0]["verdict"] == "found"


def test_a_cancelled_thread_takes_the_next_question(model, monkeypatch):
    monkeypatch.setenv("DESKMATE_FILES", str(EXAMPLES))
    graph = build_graph("analyst", InMemorySaver())
    plans(model, search("discount"))
    model.expect("never read", delay=60, when="12%", times=None)
    plans(model, search("spare vans"))
    model.expect("The West has 3 spare vans.")

    async def run():
        running = asyncio.create_task(
            graph.ainvoke({"messages": [("user", "Discount?")]}, CONFIG, context={"pauses": []})
        )
        while len(model.requests) < 2 and not running.done():
            await asyncio.sleep(0.01)
        running.cancel()
        await asyncio.wait([running])
        return await graph.ainvoke({"messages": [("user", "Spare vans?")]}, CONFIG, context={"pauses": []})

    state = asyncio.run(run())
    assert state["status"] == "done" and "12%" not in json.dumps(state["evidence"])


def test_history_is_bounded():
    turn = [HumanMessage("question " * 200), AIMessage("answer [e1] " * 500)]
    assert conversation(turn * 200) == conversation(turn * 20) and len(conversation(turn * 200)) < 2500


def test_threads_are_listed_shown_replayed_and_deleted(model, paused, resume, deskmate):
    thread = paused["thread_id"]
    assert deskmate("threads", thread, "--json")["status"] == "waiting"
    model.expect("The discount is 12% [e1].")
    resume("--approve")
    steps = deskmate("threads", thread, "--json")["steps"]
    assert [step["node_name"] for step in steps][-3:] == ["write", "review", "finish"]
    model.expect("Large customers get a 12% discount [e1].")
    replay = resume("--from-step", steps[-3]["step"], "--show-prompts")
    assert (
        replay["thread_id"] != thread and replay["answer"].startswith("Large") and "--- system" in replay.err
    )
    assert "The discount is 12%" in deskmate("threads", thread).out
    assert deskmate("threads", thread, "--delete").code == 0
    assert [entry["thread_id"] for entry in deskmate("threads", "--json")["threads"]] == [replay["thread_id"]]
    assert deskmate("resume", thread).code == 2


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("Sales by shop. Any recommendations?", True),
        ("Show the trend and suggest a fix", True),
        ("你有什么建议？", True),
        ("What is the recommended dose?", False),
        ("What does the audit suggest about fraud?", False),
        ("建议零售价是多少？", False),
    ],
)
def test_advice_is_asked_for_not_merely_mentioned(said, advice):
    assert words.wants_advice(said) is advice
