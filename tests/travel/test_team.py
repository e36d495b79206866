"""The travel team through the command line, on a scripted model."""

import json
import re
import shlex
import threading
from datetime import date, timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agent.cli import app
from tests.scripted import ScriptedModel, Status

BOTH = "查一下明天北京到上海的高铁，顺便看看上海天气"
TRAIN = "G9101 次 07:00 从北京南出发，11:44 到达上海虹桥，票价 560 元 [e1]。"
RAIN = "上海明天小雨，最低气温 -2.5°C，最高气温 11.5°C，降水概率 80%"
RULE = "开车前 24 小时及以上改签免费；不足 24 小时收取票价 5% 的手续费 [e1]。"


@pytest.fixture
def script(monkeypatch, services, tmp_path):
    monkeypatch.chdir(tmp_path)
    services.today = date.today()
    with ScriptedModel() as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        yield model


def deskmate(*arguments):
    return json.loads(CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False).stdout)


def ask(question, after=None):
    return deskmate("ask", question, "--team", "travel", *(["--thread", after["thread_id"]] if after else []))


def chooses(script, tool, together=None, **arguments):
    def reply(request):
        if together:
            together.wait(10)
        return {"next": {"tool": tool, "args": arguments}}

    script.expect(reply, schema="Step", when=f"{tool}(")


def both_look_up(script):
    together = threading.Barrier(2)  # neither is answered until both have asked
    chooses(script, "timetable", together, origin="北京", destination="上海", date="明天")
    chooses(script, "weather", together, place="上海", date="")


def test_the_commands_in_the_docs(script):
    page = (Path(__file__).parents[2] / "docs/travel.md").read_text(encoding="utf-8")
    commands = [
        shlex.split(line)[1:] for line in re.findall(r"^deskmate (?:ask|tool) .*", page, re.MULTILINE)
    ]
    both_look_up(script)
    script.expect(f"{TRAIN}{RAIN} [e2]。", when="G9101").expect(RULE, when="You explain ticket rules")
    both, policy, direct = (deskmate(*command) for command in commands)
    assert both["status"] == policy["status"] == "done"
    assert both["usage"]["model_calls"] == 3 and policy["usage"]["model_calls"] == 1
    assert "虚构" in both["answer"] and "Open-Meteo.com" in both["answer"]
    assert [task["member"] for task in policy["plan"]] == ["kb_search"]
    assert "虚构" in policy["answer"] and "火车票.md" in policy["answer"]
    assert "departure" in direct["evidence"][0]["columns"]


def test_the_tools_own_words_pass_the_check(script):
    """A small model copies them, so each figure in them must be found."""
    for question, origin, destination, place in [
        ("明天晚上北京到上海的高铁，顺便看看上海天气", "北京", "上海", "上海"),
        (
            "Trains from Beijing to Shanghai tomorrow, also the weather in Shanghai",
            "Beijing",
            "Shanghai",
            "Shanghai",
        ),
        ("明天北京到南京的高铁，顺便看看北京天气", "北京", "南京", "北京"),
    ]:
        chooses(script, "timetable", origin=origin, destination=destination, date="")
        chooses(script, "weather", place=place, date="")
        script.expect(
            lambda r: "\n\n".join(re.findall(r"\[e\d\] \(.*?\) (.*?)\n\n", r["messages"][1]["content"], re.S))
        )
        answer = ask(question)
        assert answer["status"] == "done", answer["answer"]
        assert len(answer["figures"]) > 3 and all(
            f["verdict"] in ("found", "derived") for f in answer["figures"]
        )


@pytest.mark.parametrize("wrong", [TRAIN.replace("560", "420"), TRAIN.replace("07:00", "07:15")])
def test_a_wrong_fare_or_time_is_caught(script, wrong):
    chooses(script, "timetable", origin="北京", destination="上海", date="明天")
    script.expect(wrong, times=None)
    assert ask("明天北京到上海的高铁")["status"] == "needs_review"


def test_offline_weather_leaves_the_rest_answered(script, services):
    services.replies["/v1/search"] = (503, {})
    both_look_up(script)
    script.expect(TRAIN)
    answer = ask(BOTH)["answer"]
    assert "G9101" in answer and "天气暂时无法查询" in answer


def test_findings_are_joined_plainly_when_the_writer_fails(script):
    both_look_up(script)
    script.expect(Status(400, "no"))
    answer = ask(BOTH)["answer"]
    assert "G9101" in answer and "小雨" in answer and "虚构" in answer


def test_a_missing_place_is_asked_for_and_context_carries_over(script):
    chooses(script, "timetable", origin="北京", destination="上海", date="明天")
    first = ask("明天去上海的高铁")
    assert (first["status"], first["answer"]) == ("needs_input", "请问您从哪里出发？")
    chooses(script, "timetable", origin="北京", destination="上海", date="明天")
    script.expect(TRAIN)
    assert ask("北京", first)["status"] == "done"
    chooses(script, "weather", place="目的地", date="")
    script.expect(f"{RAIN} [e1]。")
    last = ask("目的地天气呢", first)
    assert last["plan"][0]["call"]["args"] == {"place": "上海", "date": str(date.today() + timedelta(1))}
    assert last["status"] == "done" and last["evidence"][0]["locator"] == "上海，中国"
    assert [item["tool"] for item in last["evidence"]] == ["weather", "recalled"] and "G9103" not in last[
        "answer"
    ]


def test_small_talk_and_what_keywords_miss(script):
    script.expect("Hello! I can find trains.", when="friendly travel assistant")
    assert ask("Hello")["answer"] == "Hello! I can find trains."
    task = {"member": "weather_search", "tool": "weather", "args": {"place": "Shanghai", "date": "tomorrow"}}
    script.expect({"tasks": [task]}, schema="Plan").expect(
        "Yes, with a low temperature of -2.5°C and a high temperature of 11.5°C [e1]."
    )
    assert ask("Do I need a coat in Shanghai tomorrow?")["status"] == "done"
