"""The terminal speaks Chinese to whoever writes it, or has a Chinese locale."""

import os
import re
import subprocess
import sys

import pytest

from agent.lang.messages import in_language
from agent.lang.stored import place_of
from tests.driver import EXAMPLES, team_file

HAN = re.compile("[一-鿿]")


def run(*arguments, **env):
    command = [sys.executable, "-m", "agent", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | env, capture_output=True, encoding="utf-8")


def test_help_and_errors_follow_the_locale():
    assert "根据文件回答一个问题" in run("ask", "--help", LANGUAGE="", LC_ALL="zh_CN.UTF-8").stdout
    assert "请指定对话" in run("threads", "--delete", LANGUAGE="zh_CN:en").stderr


def test_a_chinese_question_gets_chinese_errors_and_a_chinese_file_name_does_not():
    assert "请加上 --plan" in run("ask", "销售额是多少", "--set", "a=b").stderr
    assert not HAN.search(run("ask", "Sales?", EXAMPLES / "客服手册.md", "--set", "a=b").stderr)


@pytest.mark.parametrize(("team", "question"), [("analyst", "写一份报告"), ("travel", "改签要收手续费吗")])
def test_a_failed_turn_is_explained_in_its_own_language(deskmate, monkeypatch, team, question):
    monkeypatch.setenv("LLM_API_BASE", "nowhere")
    ran = deskmate("ask", question, EXAMPLES, "--team", team, "--yes")
    assert "请把 LLM_API_BASE 设为接口地址" in ran.out and "重试：deskmate resume" in ran.err
    assert "Set LLM_API_BASE" not in ran.out + ran.err


def test_why_a_file_was_skipped_is_kept_in_both_languages(tmp_path):
    (tmp_path / "old.ppt").write_text("slides")
    (tmp_path / "open.csv").write_text('a,b\n1,"2\n3,4\n')
    (tmp_path / "torn.docx").write_text("not a zip")
    english, chinese = (run("files", tmp_path, LANGUAGE=language).stdout for language in ("en", "zh"))
    assert "save it as .pptx" in english and "never closed" in english and not HAN.search(english)
    assert "请另存为 .pptx" in chinese and "引号没有闭合" in chinese and "不是 .docx 文件" in chinese


@pytest.fixture
def in_chinese(deskmate, monkeypatch):
    for name, module in list(sys.modules.items()):
        if name.startswith("agent.cli") and hasattr(module, "LANGUAGE"):
            monkeypatch.setattr(module, "LANGUAGE", "zh")
    return deskmate


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("ask", "缺少参数 'question'"),
        ("asc", "是不是 'ask'"),
        ("ask q --tea a", "没有 --tea 这个选项"),
        ("ask q nowhere", "路径 'nowhere' 不存在"),
        ("ask q --plan .", "是文件夹"),
        ("ask q --team", "需要一个值"),
        ("ask q --yes=1", "不带值"),
        ("teams a b", "多余的参数"),
        ("eval . --min 3", "不能大于 1"),
        ("eval . --limit x", "应为整数"),
    ],
)
def test_a_complaint_about_arguments(in_chinese, command, said):
    ran = in_chinese(*command.split())
    assert ran.code == 2 and said in ran.err and not re.search("Usage|Try |Error|Input|Invalid", ran.err)


@pytest.mark.parametrize("command", ["--help", "files --help", "serve --help"])
def test_the_frame_of_the_help(in_chinese, command):
    ran = in_chinese(*command.split())
    assert ran.code == 0 and ran.out.startswith("用法：")
    assert not re.search("Options:|Arguments:|Commands:|Show this|required", ran.out)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("members: {a: {description: x, tools: [serch]}}", "没有名为 'serch' 的内置工具。是不是 'search'？"),
        ("members: {a: {}}", "请加上必填的 `description`"),
        ("members: {a: {description: x, tier: slow}}", "应为 'main' 或 'fast'。"),
        ("members: {a: {description: x, keywords: {words: ['/x*/']}}}", "会匹配所有消息。"),
        ("extends: analyst\nlimits: {tasks: 99}", "不能大于 20。"),
        ("extends: nobody", "nobody"),
        ("name: a\nname: b", "写了两次"),
        ("name: a: b", "这里不能写"),
    ],
)
def test_a_mistake_in_a_team_file(in_chinese, tmp_path, text, said):
    told = in_chinese("teams", team_file(tmp_path, text)).err.partition("team.yaml")[2]
    assert said in told and not re.search("[a-z]+ [a-z]+ [a-z]+", told)


def test_a_scores_table_is_chinese_and_its_json_is_not(in_chinese, tmp_path):
    cases = tmp_path / "cases.jsonl"
    cases.write_text('{"text": "Will it rain?", "intents": ["kb_search"]}')
    shown = in_chinese("eval", cases).out
    assert "分派正确" in shown and "（有误" in shown.replace("(", "（") and "而不是 kb_search" in shown
    assert "decisions that are right" in in_chinese("eval", cases, "--json")["measures"]


def test_a_place_in_a_file_is_shown_in_chinese_and_kept_in_english(in_chinese, tmp_path):
    (tmp_path / "a.md").write_text("# page layout\n\nMargins are wide.")
    assert "page layout, 第 1 行" in in_chinese("search", "margins", tmp_path).out
    assert (
        in_chinese("search", "margins", tmp_path, "--json")["passages"][0]["locator"] == "page layout, line 1"
    )


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("page 3 (OCR), table rows 2-9", "第 3 页（OCR）, 表格第 2-9 行"),
        ("sheet page 1, note on B2", "工作表 page 1, B2 的批注"),
        ("slide 4 (hidden), notes", "第 4 张幻灯片（已隐藏）, 备注"),
        ("table manners, paragraph 2", "table manners, 第 2 段"),
    ],
)
def test_places(stored, shown):
    assert (place_of(stored), in_language(place_of(stored), "zh")) == (stored, shown)
