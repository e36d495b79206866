"""Conversations on a scripted model with the embedded one's profile: what code settles, and what the writer is given."""

import json

import pytest

from agent.engine.job import Job
from agent.models.profile import EMBEDDED
from tests.driver import Chat, chooses, plans, vouches
from tests.travel.conftest import WEDNESDAY

G9101 = "G9101: leaves Beijing South 07:00, arrives Shanghai Hongqiao 11:44, 560 CNY"


@pytest.fixture
def chat(model, monkeypatch):
    monkeypatch.setattr("agent.models.profile.ENDPOINT", EMBEDDED)
    monkeypatch.setattr(Job, "now", lambda job: WEDNESDAY)
    vouches(model)
    return Chat("travel")


def journey(origin="", destination=""):
    return {"origin": origin, "destination": destination, "date": ""}


def looks_up(model, *ends):
    chooses(model, {"tool": "timetable", "args": journey(*ends)})


def lead(result):
    assert result["status"] == "done", result["answer"]
    return result["answer"].partition("\n")[0]


def evidence_given(model):
    prompt = next(request.prompt for request in reversed(model.requests) if request.schema is None)
    return prompt.partition("资料:\n" if "请用中文" in prompt else "Evidence:\n")[2]


def test_code_words_the_departure_asked_for_and_keeps_to_it(model, chat):
    looks_up(model, "Beijing", "Shanghai")
    first = chat.say("Hi, what's the earliest train from Beijing to Shanghai on Friday?")
    assert lead(first) == f"The first is train {G9101} [e1]." and first["usage"]["model_calls"] == 1
    assert [figure["text"] for figure in first["figures"]] == ["G9101", "07:00", "11:44", "560"]
    assert first["answer"].count("- Train") == 6

    plans(model, {"timetable": journey("Shanghai", "Beijing")}, when=lambda r: "policies(" not in r.prompt)
    assert G9101 in lead(chat.say("When does it arrive?"))

    plans(model, {"timetable": journey("Beijing", "Shanghai")})
    back = chat.say("And coming back on Sunday evening?")["plan"][0]["call"]["args"]
    assert back == {**journey("Shanghai", "Beijing"), "date": "2027-01-10", "only": "train, after 17:00"}
    plans(model, {"timetable": journey()})
    assert chat.say("How much is the return?")["plan"][0]["call"]["args"] == back


def test_code_names_each_of_a_few_departures(model, chat):
    looks_up(model, "南京", "杭州")
    result = chat.say("周六下午南京到杭州的高铁有哪些？")
    assert lead(result) == "可乘坐：G9103 12:54 出发（190 元）、G9107 17:04 出发（190 元） [e1]。"
    rows = result["evidence"][0]["rows"]
    cells = [rows[row][column] for figure in result["figures"] for row, column in figure["cells"]]
    assert cells == ["G9103", "12:54", 190, "G9107", "17:04", 190]


@pytest.mark.parametrize(
    "question",
    [
        "How long does the first train from Beijing to Shanghai take tomorrow?",
        "What are both trains from Beijing to Shanghai tomorrow?",
        "Which trains from Beijing to Shanghai tomorrow have sleepers?",
        "Is there a ferry from Beijing to Shanghai tomorrow?",
    ],
)
def test_a_word_that_a_list_does_not_answer_takes_the_writer(model, chat, question):
    looks_up(model, "Beijing", "Shanghai")
    model.expect("The timetable does not say [e1].")
    assert lead(chat.say(question)) == "The timetable does not say [e1]."


def test_a_rule_is_worked_out_on_the_fare_of_the_train_last_named(model, chat):
    looks_up(model, "Beijing", "Shanghai")
    chat.say("Cheapest train from Beijing to Shanghai on Friday?")
    model.expect("The refund fee is 63 CNY.")
    result = chat.say("What is the refund fee on the day?")
    given = evidence_given(model)
    assert "15% (420 CNY × 15% = 63 CNY)" in given and "560" not in given and "light" not in given
    assert [(figure["text"], figure["source"]) for figure in result["figures"]] == [("63", "calculate")]
    assert result["status"] == "done" and "- Train" not in result["answer"]


@pytest.mark.parametrize("sound", ["", "Liquids must be in containers of at most 100 ml. "])
def test_a_made_up_figure_gets_no_second_draft(model, chat, sound):
    model.expect(
        f"{sound}Guide dogs travel for 77 yuan [e1].", when=lambda request: request["temperature"] == 0
    )
    result = chat.say("What is the policy on guide dogs?")
    assert result["status"] == "needs_review" and "77 yuan [⚠" in result["answer"]
    assert ("guide dogs may come on board" in result["answer"]) == (not sound)


def test_a_writers_other_words_for_the_columns_need_no_model_to_check(model, chat):
    looks_up(model, "Shanghai", "Hangzhou")
    model.expect("Bus B701 is departing at 08:00 and lands at 10:30.")
    result = chat.say("I fancy a bus from Shanghai to Hangzhou on Friday")
    assert {figure["verdict"] for figure in result["figures"]} == {"found"}
    assert result["usage"]["model_calls"] == 2


def test_a_timetable_call_brings_the_rule_for_the_rest_of_the_question(model, chat):
    looks_up(model, "广州", "武汉")
    model.expect("学生票为 270 元。")
    assert "270" in lead(chat.say("周五广州到武汉的高铁，学生多少钱？"))
    assert "75% (360 元 × 75% = 270 元)" in evidence_given(model)


def test_the_share_of_another_rule_is_not_confirmed_by_code(model, monkeypatch):
    monkeypatch.setattr("agent.models.profile.ENDPOINT", EMBEDDED)
    vouches(model, "no")
    looks_up(model, "Guangzhou", "Wuhan")
    model.expect("Students pay 180 CNY.")
    result = Chat("travel").say("Trains from Guangzhou to Wuhan tomorrow for a student")
    assert [figure["verdict"] for figure in result["figures"]] == ["unconfirmed"]


def test_an_earlier_journey_is_remembered_unless_its_day_was_changed(model, chat):
    looks_up(model, "Shanghai", "Hangzhou")
    chat.say("Is there a bus from Shanghai to Hangzhou on Thursday morning?")
    for message in ("And on Friday?", "And back in the afternoon?", "What is the total for the two?"):
        plans(model, {"timetable": journey()})
        if "total" in message:
            model.expect("They cost 68 CNY + 68 CNY = 126 CNY, so you pay 126 CNY.")
        result = chat.say(message)
    given = evidence_given(model)
    assert "B701" in given and "B704" in given and "Thursday" not in given
    assert result["answer"].count("136") == 2 and "126" not in result["answer"]


def test_a_destination_given_before_a_question_back_is_kept(model, chat):
    looks_up(model, "", "Wuhan")
    assert chat.say("A train to Wuhan on Friday")["status"] == "needs_input"
    looks_up(model, "Guangzhou", "")
    assert "G9502 at 08:25" in lead(chat.say("from Guangzhou"))


def test_old_facts_do_not_stand_in_for_a_lookup_that_failed(model, chat, services):
    looks_up(model, "Beijing", "Shanghai")
    chat.say("Trains from Beijing to Shanghai on Friday")
    services.replies["/v1/search"] = (503, {})
    chooses(model, {"tool": "weather", "args": {"place": "", "date": ""}})
    result = chat.say("Will it rain there?")
    assert result["status"] == "failed" and not result["evidence"]


def test_a_members_instructions_are_the_same_for_every_question(model, chat):
    for question in (
        "First train from Beijing to Shanghai on Friday?",
        "Buses from Shanghai to Hangzhou today",
    ):
        looks_up(model, *[word for word in question.split()[1:] if word.istitle()][:2])
        model.expect("None is left [e1].", times=None)
        chat.say(question)
    first, second = (request for request in model.requests if request.schema == "Step")
    assert first["messages"][0] == second["messages"][0] and "only" not in json.dumps(
        first["response_format"]
    )
