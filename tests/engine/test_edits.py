"""What a person changed at a pause stands, whatever they type next."""

import json

import pytest

from agent.engine.context.history import record_of
from agent.store.threads import find_thread
from tests.driver import EXAMPLES, Chat, plans, search, team_file

REFUND = "A refund can be claimed within 15 days [e1]."
VANS = "spare vans"


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.setenv("DESKMATE_FILES", str(EXAMPLES))
    return Chat


@pytest.fixture
def unticked(model, chat):
    """A thread paused on its findings, with those about the vans taken out."""
    thread = chat("analyst", pauses=["findings"])
    plans(model, search("refund"), search(VANS))
    paused = thread.say("Refunds and the fleet?")
    gone = [item["id"] for item in paused["evidence"] if VANS in item["text"]]
    assert gone
    thread.edit(
        findings=[{**f, "evidence": [e for e in f["evidence"] if e not in gone]} for f in paused["findings"]]
    )
    return thread


def shows_vans(thread, result):
    records = [record_of(message).get("evidence") for message in thread.messages]
    return VANS in json.dumps([result["answer"], result["evidence"], records])


@pytest.mark.parametrize("word", ["ok", "确认"])
def test_unticked_evidence_stays_out_of_the_answer_its_record_and_a_rewording(model, unticked, word):
    model.expect(REFUND, when=lambda request: VANS not in request.prompt, times=2)
    for message in (word, "make it shorter"):
        result = unticked.say(message)
        assert result["status"] == "done" and not shows_vans(unticked, result)


def test_unticked_evidence_is_not_kept_with_a_rejection(unticked):
    assert not shows_vans(unticked, unticked.say("no"))


def test_a_further_lookup_does_not_bring_it_back(model, unticked):
    plans(model, search("vans West"), search("discount"))
    paused = unticked.say("look at the discount too")
    ids = [item["id"] for item in paused["evidence"]]
    assert paused["pause"] == "findings" and not shows_vans(unticked, paused) and len(set(ids)) == len(ids)


def test_findings_of_the_wrong_shape_lose_none(model, chat):
    thread = chat("analyst", pauses=["findings"])
    plans(model, search("refund"))
    before = thread.say("Refunds?")["findings"]
    thread.edit(findings=[{"evidence": "e1"}])
    after = thread.say("ok")
    assert after["problem"] and after["findings"] == before


def test_a_finding_that_the_person_adds_is_cited_as_theirs(model, chat):
    thread = chat("analyst", pauses=["findings"])
    plans(model, search("refund"))
    found = thread.say("Refunds?")["findings"]
    thread.edit(findings=[*found, {"goal": "Added", "output": "We paid 731 refunds."}])
    model.expect(f"{REFUND} We paid 731 refunds.", when="We paid 731")
    done = thread.say("ok")
    assert (done["status"], done["figures"][1]["source"]) == ("done", "Added by you")


@pytest.mark.parametrize("before", [[], ["drop step 7"]])
def test_an_edited_plan_is_the_one_that_a_typed_yes_runs(model, chat, before):
    thread = chat("analyst")
    plans(model, search("discount"))
    [task] = thread.say("Terms?")["plan"]
    thread.edit(plan=[{**task, "call": {"tool": "search", "args": {"query": "refund"}}}])
    for message in before:
        assert "1 steps" in thread.say(message)["problem"]
    model.expect(REFUND)
    assert thread.say("yes")["plan"][0]["call"]["args"] == {"query": "refund"}


def test_feedback_is_on_the_edited_plan(model, chat):
    thread = chat("analyst")
    plans(model, search("discount"))
    [task] = thread.say("Terms?")["plan"]
    thread.edit(plan=[{**task, "call": {"tool": "search", "args": {"query": "late parcels"}}}])
    plans(model, search("late parcels"), search("vans"), when="1. researcher: search: late parcels")
    assert len(thread.say("add the vans")["plan"]) == 2


@pytest.mark.parametrize("message", ["approve", "be warmer"])
def test_an_edited_draft_is_published_or_revised(model, chat, tmp_path, message):
    thread = chat(team_file(tmp_path, "extends: analyst\npauses: [draft]\nlimits: {revisions: 0}"))
    plans(model, search("refund"))
    model.expect("A refund can be claimed within 99 days [e1].")
    assert thread.say("Refunds?")["pause"] == "draft"
    thread.edit(draft=f"Good news. {REFUND}")
    if message != "approve":
        model.expect(f"Good news. {REFUND}", when=lambda r: "Good news" in r.prompt and message in r.prompt)
    assert thread.say(message)["answer"].startswith("Good news")


def test_an_upload_adds_to_a_teams_own_files(model, deskmate):
    model.expect({"next": {"answer": True}}, schema="Step").expect("Hello.")
    thread = deskmate("ask", "Hello", "--team", "helpdesk", "--json")["thread_id"]
    uploads = find_thread(thread).uploads
    uploads.mkdir()
    (uploads / "invoice.md").write_text("Invoice for the Pro plan: $52.")
    model.expect({"next": {"to": "billing", "note": ""}}, schema="Step")
    model.expect({"next": search("Pro plan")}, schema="Step").expect("The Pro plan costs $45 a month.")
    ran = deskmate("ask", "Is my invoice right?", "--thread", thread, "--json")
    assert {"invoice.md", "billing.md"} <= {item["source"] for item in ran["evidence"]}
