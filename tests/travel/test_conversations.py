"""Conversations with the travel team: what the tools and the writer are given at each turn."""

from datetime import datetime, timedelta

import pytest

from agent.engine.job import Job
from agent.models.profile import EMBEDDED
from tests.driver import Chat
from tests.travel.conftest import WEDNESDAY

FIRST = "查一下明天北京到上海的高铁"
ROUTE = {"origin": "北京", "destination": "上海"}
MEMBERS = {"timetable": "ticket_search", "weather": "weather_search", "policies": "kb_search"}
THURSDAY, FRIDAY = "2027-01-07", "2027-01-08"


class Traveller:
    """The model makes the given call whether it is asked as the planner or as a member."""

    def __init__(self, model):
        self.model, self.chat, self.now = model, Chat("travel"), WEDNESDAY
        model.expect(lambda _: {"next": self.call}, schema="Step", times=None)
        model.expect(
            lambda _: {"tasks": [{"member": MEMBERS[self.call["tool"]], **self.call}]},
            schema="Plan",
            times=None,
        )
        model.expect(lambda r: "资料如下 [e1]。" if "请用中文" in r.prompt else "See below [e1].", times=None)

    def says(self, message, tool="timetable", **arguments):
        self.call = {"tool": tool, "args": arguments}
        self.result = self.chat.say(message)
        self.written_from = self.model.requests[-1].prompt
        return (self.result["plan"][0]["call"] or {}).get("args")

    @property
    def listed(self):
        return [line for line in self.result["answer"].splitlines() if line.startswith("- ")]


@pytest.fixture
def traveller(model, monkeypatch):
    person = Traveller(model)
    monkeypatch.setattr(Job, "now", lambda job: person.now)
    return person


@pytest.mark.parametrize("date", ["明天", THURSDAY, "", "今天"])
@pytest.mark.parametrize("aside", ["现在退票要扣多少钱？", "我昨天买的票还能退票吗？"])
def test_a_question_about_the_rules_does_not_move_the_journey(traveller, aside, date):
    assert traveller.says(FIRST, **ROUTE, date="明天") == {**ROUTE, "date": THURSDAY, "only": "train"}
    traveller.says(aside)
    assert traveller.result["usage"]["model_calls"] == 1
    assert f"Q: {FIRST}" in traveller.written_from and "火车票退票" in traveller.written_from
    given = traveller.says("下午3点以后的高铁有哪些？", **ROUTE, date=date)
    assert given == {**ROUTE, "date": THURSDAY, "only": "train, after 15:00"}
    assert len(traveller.listed) == 2 and "15:00–24:00" in traveller.result["answer"]
    assert traveller.says("全天的都列出来", **ROUTE, date="")["only"] == "train, all"
    assert "07:00" in traveller.listed[0] and "次日 08:35" in traveller.listed[-1]


def test_wishes_change_one_at_a_time(traveller):
    traveller.says("明天北京到上海怎么走", **ROUTE, date="明天")
    assert any("航班" in line for line in traveller.listed)
    assert (
        traveller.says("不坐飞机，最便宜的是哪一班？", **ROUTE, date="明天")["only"] == "no flight, cheapest"
    )
    assert "420 元" in traveller.listed[0] and not any("航班" in line for line in traveller.listed)
    assert "G9101" in traveller.written_from.partition("资料:")[0]  # the list that the person saw before
    given = traveller.says("那后天下午呢", origin="", destination="", date="")
    assert given == {**ROUTE, "date": FRIDAY, "only": "no flight, after 12:00, before 18:00"}
    given = traveller.says("第二天回北京呢", origin="", destination="北京", date="")
    assert given == {"origin": "上海", "destination": "北京", "date": "2027-01-09", "only": "no flight"}


def test_the_models_arguments_stand(traveller):
    route = {"origin": "Beijing", "destination": "Shanghai"}
    asked = "My meeting is on Friday. Which trains from Beijing to Shanghai get me there the evening before?"
    assert traveller.says(asked, **route, date=THURSDAY)["date"] == THURSDAY
    given = traveller.says(
        "Anything once lunch is over, up in the air?", **route, date=THURSDAY, only="flight after 13:00"
    )
    assert given == {**route, "date": THURSDAY, "only": "flight, after 13:00"}
    assert ["19:15" in line for line in traveller.listed] == [True]
    assert traveller.says("What is the weather today?", "weather", place="", date="today") == {
        "place": "Shanghai",
        "date": "2027-01-06",
    }
    assert traveller.says("Show the morning trains again", **route, date="")["date"] == THURSDAY
    traveller.says("And flights?", "policies", query="flight refunds")
    assert (
        "Flight refunds" in traveller.written_from and "Q: My meeting is on Friday" in traveller.written_from
    )


def test_a_small_models_miscounted_weekday_gives_way_to_the_day_named(traveller, monkeypatch):
    monkeypatch.setattr("agent.tools.travel.when.profile", lambda: EMBEDDED)
    route = {"origin": "南京", "destination": "杭州"}
    assert traveller.says("下周六从南京去杭州的高铁", **route, date="2027-01-11")["date"] == "2027-01-16"
    assert traveller.says("那改成下周三呢", **route, date="2027-01-14")["date"] == "2027-01-13"
    assert traveller.says("晚上那班呢", **route, date="2027-01-14")["date"] == "2027-01-13"


@pytest.mark.parametrize("date", ["明天", THURSDAY, FRIDAY, "", "那天"])
def test_midnight_does_not_move_a_day(traveller, date):
    traveller.now = datetime(2027, 1, 6, 23, 58, tzinfo=WEDNESDAY.tzinfo)
    traveller.says(FIRST, **ROUTE, date="明天")
    traveller.now += timedelta(minutes=5)
    assert traveller.says("那天下午的高铁有哪些？", **ROUTE, date=date)["date"] == THURSDAY
    assert traveller.says("目的地天气呢", "weather", place="目的地", date=date) == {
        "place": "上海",
        "date": THURSDAY,
    }
    assert traveller.says("明天的高铁呢，还是这条线", **ROUTE, date="明天")["date"] == FRIDAY


def test_a_day_given_before_a_question_back_is_kept_over_midnight(traveller):
    traveller.says("明天下午去上海的高铁", origin="", destination="上海", date="明天")
    assert traveller.result["status"] == "needs_input"
    traveller.now += timedelta(days=1)
    given = traveller.says("北京", **ROUTE, date="明天")
    assert given == {**ROUTE, "date": THURSDAY, "only": "train, after 12:00, before 18:00"}


def test_code_lists_the_trains_once_whatever_the_writer_says(model, monkeypatch):
    monkeypatch.setattr(Job, "now", lambda job: WEDNESDAY)
    chat = Chat("travel")
    model.expect({"next": {"tool": "timetable", "args": {**ROUTE, "date": "明天"}}}, schema="Step")
    model.expect("开车前 7 天及以上退票免费 [e1][e2]。", when="不要逐条抄写")
    answer = chat.say(f"{FIRST}，另外退票要收多少手续费？")["answer"]
    train = "- 列车 G9101：北京南 07:00 出发，11:44 到达上海虹桥，票价 560 元"
    assert answer.count(train) == 1 and "退票免费" in answer
    model.expect(f"开车前 7 天及以上退票免费 [e2]。\n\n{train} [e1]")
    assert chat.say("简短一点")["answer"].count("G9101") == 1
