"""Conversations with the built-in teams: what the members, the tools and the writer are given at each turn."""

import json

import pytest

from agent.models.profile import EMBEDDED, profile
from tests.driver import EXAMPLES, Chat, chooses, pivot, plans, search, team_file
from tests.scripted import Status

PADDING = " It is a plain rule." * 8


@pytest.fixture
def examples(monkeypatch):
    monkeypatch.setenv("DESKMATE_FILES", str(EXAMPLES))


def holds(*parts):
    return lambda request: all(part in request.prompt for part in parts)


def answered(chat, message):
    result = chat.say(message)
    assert result["status"] == "done", result["answer"]
    return result


def test_helpdesk_remembers_the_plan_across_three_members(model):
    chat, first = Chat("helpdesk"), "I am on the Pro plan. My router shows a red light."
    chooses(model, {"to": "technical", "note": "red light"})
    chooses(model, search("router red light"), when=holds("connection problems", first))
    model.expect("Unplug the router for 30 seconds.", when=holds(first, "note: red light"))
    answered(chat, first)

    chooses(model, search("light still red"), when=holds("connection problems", "A: Unplug the router"))
    model.expect(
        "Book an engineer in the app.", when=holds("A: Unplug the router", "Question: That did not help.")
    )
    answered(chat, "That did not help.")
    assert "note:" not in model.requests[-1].prompt

    chooses(model, {"to": "accounts", "note": "cannot sign in to the app"})
    chooses(model, search("reset password"), when=holds("sign-in problems", "A: Book an engineer"))
    model.expect(
        "The reset link works for 60 minutes.", when=holds("sign-in problems", "note: cannot sign in")
    )
    answered(chat, "I cannot get into it.")

    chooses(model, {"to": "billing", "note": "monthly price"}, when="sign-in problems")
    chooses(model, search("Pro plan price"), when=holds("billing questions", first))
    model.expect("The Pro plan costs $45 a month.", when=holds(first, "note: monthly price", "$45"))
    last = answered(chat, "How much does my plan cost each month?")
    assert last["plan"][-1]["call"]["args"] == {"query": "Pro plan price"}


def test_analyst_carries_a_query_through_a_rewording_and_tells_the_writer_what_was_said(model, examples):
    chat, first = Chat("analyst", pauses=[]), "How many Express deliveries were there by region in November?"
    plans(model, pivot(group="region"))
    asked = answered(chat, first)["plan"][0]["call"]["args"]
    assert asked["filter"] == ["service = Express"] and asked["group"] == "region"

    plans(model, pivot(), when=f"Q: {first}")
    south = answered(chat, "Show me the same for the South")["plan"][0]["call"]["args"]
    assert set(south["filter"]) == {"service = Express", "region = South"}
    assert south["period"] == asked["period"]

    model.expect("The South made 372 [e1].", when=holds("Your last answer:", "came to 372"))
    assert answered(chat, "make it shorter")["plan"] == []

    plans(model, search("late Express refund"), when=f"Q: {first}")
    model.expect("Within 15 days [e1].", when=holds(f"Q: {first}", "15 days", "Question: How long"))
    answered(chat, "How long do those customers have to claim a refund?")


def test_a_half_that_failed_is_offered_again_and_the_other_half_is_kept(model, monkeypatch):
    monkeypatch.setattr("agent.models.model.FIRST_BACKOFF", 0.001)
    chat = Chat("travel", timezone="Asia/Shanghai")
    model.expect(Status(500), schema="Step", times=4)
    plans(model)
    model.expect("退票要收手续费 [e1]。", times=2)
    assert "回复“重试”" in chat.say("查一下明天北京到上海的高铁，另外退票要收多少手续费？")["answer"]
    chooses(model, {"tool": "timetable", "args": {"origin": "北京", "destination": "上海", "date": "明天"}})
    again = answered(chat, "重试")["answer"]
    assert "G9101" in again and "退票要收手续费" in again and "失败" not in again and "重试" not in again


def test_travel_tells_the_writer_which_day_is_tomorrow_and_keeps_follow_ups_from_the_greeter(model):
    chat = Chat("travel", timezone="Asia/Shanghai")  # elsewhere, tomorrow's first train may have left
    journey = {"origin": "Beijing", "destination": "Shanghai", "date": "tomorrow"}
    chooses(model, {"tool": "timetable", "args": journey})
    model.expect("G9101 leaves at 07:00 [e1].", when=" is tomorrow.")
    first = answered(chat, "Which trains go from Beijing to Shanghai tomorrow?")

    plans(model, {"timetable": {}}, when=lambda request: "chitchat" not in request.prompt)
    model.expect("G9101 arrives at 11:44 [e1].", when=holds("A: G9101 leaves", "11:44"))
    assert answered(chat, "When does it get in?")["plan"][0]["call"] == first["plan"][0]["call"]

    plans(model, chat=True)
    assert "travel team" in answered(chat, "Who painted the Night Watch?")["answer"]

    model.expect("You are welcome.", when="friendly travel assistant")
    answered(chat, "Thanks")


def test_a_search_that_finds_nothing_is_not_handed_to_the_greeter(model):
    chat = Chat("travel")
    chooses(model, {"done": True})
    plans(model, when=lambda request: "1. kb_search" in request.prompt and "chitchat" not in request.prompt)
    assert not chat.say("What is the policy on zeppelin moorings?")["evidence"]


def test_a_long_conversation_keeps_the_writers_prompt_bounded(model):
    chat = Chat("helpdesk")
    chooses(model, {"answer": True}, times=None)
    model.expect("I see. " * 150, times=None)
    for turn in range(12):
        answered(chat, f"Remark {'abcdefghijkl'[turn]}. " + "It goes on. " * 1000)
    history = model.requests[-1].prompt.rpartition("Question:")[0]
    assert "Remark k" in history and "Remark a" not in history and len(history) < profile().room / 3


def test_newsroom_follows_up_rewords_and_survives_an_outage(model, examples):
    chat, first = Chat("newsroom"), "Write an article on refunds"
    refunds = f"A customer may claim a refund within 15 days of a late Express parcel [e1].{PADDING}"
    model.expect({"approved": True}, schema="Verdict", times=3)
    plans(model, search("refund"))
    assert chat.say(first)["pause"] == "findings"
    model.expect(refunds, when=holds("15 days", f"Question: {first}"))
    answered(chat, "ok")

    plans(model, search("discount"), when=holds(f"Q: {first}", "search: refund"))
    assert chat.say("Now one on the discount, in the same tone")["pause"] == "findings"
    model.expect(Status(401))
    assert chat.say("yes")["status"] == "failed"
    model.expect(
        f"Large customers get a discount of 12% [e1].{PADDING * 2}",
        when=holds(f"Q: {first}", "A: A customer may"),
    )
    answered(chat, "try again")
    assert "15 days" not in model.requests[-2].prompt.partition("Evidence:")[2]

    model.expect("The discount is 12% [e1].", when="Your last answer:\nLarge customers")
    assert answered(chat, "make it shorter")["plan"] == []


def test_content_gives_its_sub_teams_and_its_coder_the_conversation(model, examples):
    chat, first = Chat("content"), "Write a note on refunds for Ms Okafor"
    plans(
        model,
        {"member": "research", "goal": "Find the refund rule"},
        {"member": "writing", "goal": "Write the note"},
    )
    plans(model, search("refund", member="search"), when="Find the refund rule")
    model.expect("A rough note.", when=holds("15 days", "Ms Okafor"))
    model.expect("You may claim a refund within 15 days.", when=holds("A rough note.", "Ms Okafor"))
    answered(chat, first)

    plans(model, {"member": "writing", "goal": "Write a farewell"}, when=f"Q: {first}")
    model.expect("Goodbye.", when=holds("Ms Okafor", "A: You may claim", "say goodbye to her"))
    model.expect("Farewell, Ms Okafor.", when="Goodbye.")
    assert "Unsourced" in answered(chat, "Next, say goodbye to her")["answer"]

    model.expect("```python\ndef greet(): ...\n```", when=holds("cannot run code", "A: Farewell, Ms Okafor."))
    assert answered(chat, "Write a Python function that prints that")["usage"]["model_calls"] == 1

    plans(model, {"member": "coder", "goal": "Add a docstring"})
    model.expect("Done.", when=holds("def greet()", "Question: Give it a docstring"))
    answered(chat, "Give it a docstring")


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr("agent.models.profile.ENDPOINT", EMBEDDED)


def forms_of(request):
    return json.dumps(request["response_format"]["json_schema"]["schema"])


def test_a_small_model_cannot_guess_or_pass_a_request_back(model, small):
    chat = Chat("helpdesk")
    chooses(model, {"to": "technical"}, when=lambda request: '"answer"' not in forms_of(request))
    chooses(model, {"to": "billing"}, when=lambda request: "reception" not in forms_of(request))
    chooses(model, {"tool": "search", "args": {}}, when=lambda request: '"to"' not in forms_of(request))
    model.expect("The Basic plan costs $25 a month.", when="one to three sentences")
    first = answered(chat, "How much is the Basic plan?")
    assert first["plan"][-1]["call"]["args"] == {"query": "How much is the Basic plan?"}

    chooses(model, search(""))
    model.expect(
        "The Pro plan costs $45 a month.", when=holds("you replied: The Basic plan", "Pro plan costs $45")
    )
    assert answered(chat, "And the other?")["usage"]["model_calls"] == 2

    chooses(model, {"to": "reception"}, when=lambda request: "reception" in forms_of(request))
    chooses(model, {"answer": True})
    model.expect("You are welcome.", when=lambda request: "Evidence:" not in request.prompt)
    answered(chat, "Thanks")


def test_what_an_answer_cited_is_remembered_until_its_file_changes(model, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    (pages / "lamp.md").write_text("A lamp that blinks needs 4 new batteries.")
    (pages / "post.md").write_text("Delivery costs $7.")
    chat = Chat(team_file(tmp_path, "extends: helpdesk\nfiles: [pages]\nentry: billing"))
    chooses(model, search("lamp"))
    model.expect("A lamp that blinks needs 4 new batteries.")
    answered(chat, "My lamp blinks")

    chooses(model, search("delivery"), times=2)
    model.expect("Delivery costs $7. A lamp that blinks needs 4 new batteries.")
    assert {figure["source"] for figure in answered(chat, "And to send them?")["figures"]} == {
        "lamp.md",
        "post.md",
    }

    (pages / "lamp.md").write_text("A lamp that blinks needs a new bulb.")
    model.expect("Delivery costs $7.")
    assert [item["source"] for item in answered(chat, "What was the cost again?")["evidence"]] == ["post.md"]
