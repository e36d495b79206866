import socket

import pytest
from qdrant_client import QdrantClient, models

from agent.tools import NeedsInput, ToolError, Unavailable, built_in
from agent.tools.travel import EXAMPLES


def test_weather_is_a_table_with_worded_lines_and_its_credit(call):
    (found,) = call("weather", "上海明天天气", place="上海市", date="今天")
    assert found["rows"] == [["2027-01-07", "小雨", -2.5, 11.5, 80, None, None]]
    assert "2027-01-07（周四）：小雨，最低气温 -2.5°C，最高气温 11.5°C，降水概率 80%" in found["text"]
    assert "Open-Meteo.com" in found["notice"]


@pytest.mark.parametrize(("place", "latitude"), [("北京", "39.9"), ("北京南站", "39.9"), ("Bath", "51.4")])
def test_the_largest_place_of_that_name_is_meant(call, services, place, latitude):
    assert len(call("weather", place=place)[0]["rows"]) == 3
    assert services.calls[-1][1]["latitude"] == latitude


@pytest.mark.parametrize("guess", ["目的地", "上海", ""])
def test_the_destination_and_the_day_carry_over(call, guess):
    (found,) = call("weather", "目的地天气呢", "后天北京到上海的高铁", place=guess, date="")
    assert (found["locator"], found["rows"][0][0]) == ("上海，中国", "2027-01-08")


def test_weather_asks_for_a_place_and_sends_no_guess(call, services):
    with pytest.raises(NeedsInput, match="which town"):
        call("weather", "Will it rain tomorrow?", place="Shanghai")
    assert not services.calls
    with pytest.raises(NeedsInput, match="Atlantis"):
        call("weather", place="Atlantis")


def test_a_day_beyond_the_forecast_is_said_to_be_so(call):
    (found,) = call("weather", place="Shanghai", date="1 March")
    assert "no forecast for 2027-03-01" in found["text"] and "rows" not in found


def test_weather_offline(call, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(
            "agent.tools.travel.weather.GEOCODING_URL", f"http://127.0.0.1:{closed.getsockname()[1]}"
        )
        with pytest.raises(Unavailable, match="天气暂时无法查询"):
            call("weather", "上海天气", place="上海")


@pytest.mark.parametrize(
    ("question", "earlier", "rule", "notice"),
    [
        ("高铁改签要收手续费吗", "", "火车票改签", "虚构"),
        ("And for flights?", "Can I get a refund on a train ticket?", "Flight refunds", "made up"),
    ],
)
def test_example_policies(call, question, earlier, rule, notice):
    found = call("policies", question, earlier, query=question)
    assert any(rule in item["text"] for item in found) and all(notice in item["notice"] for item in found)


def test_an_upload_adds_to_the_example_policies_which_still_say_what_they_are(call, tmp_path):
    (tmp_path / "mine.md").write_text("A refund of my ticket costs 9 euros.")
    found = call("policies", paths=[EXAMPLES / "policies", tmp_path / "mine.md"], query="ticket refund costs")
    assert len(found) > 1 and [item["source"] for item in found if "notice" not in item] == ["mine.md"]


def test_the_persons_own_policies(call, tmp_path):
    (tmp_path / "rules.md").write_text("A refund costs 9 euros.")
    (found,) = call("policies", paths=[tmp_path / "rules.md"], query="refund")
    assert found["source"] == "rules.md" and "notice" not in found


def test_policies_from_qdrant(call, tmp_path, monkeypatch):
    client = QdrantClient(path=str(tmp_path / "store"))
    client.create_collection("rules", models.VectorParams(size=2, distance="Cosine"))
    payloads = [
        {"page_content": "退票收取 8 元。", "metadata": {"source": "退票.pdf"}},
        {"text": "Bags fly free."},
        {},
    ]
    client.upsert(
        "rules", [models.PointStruct(id=n, vector=[1, n], payload=p) for n, p in enumerate(payloads)]
    )
    client.close()
    monkeypatch.setenv("QDRANT_URL", str(tmp_path / "store"))
    monkeypatch.setenv("QDRANT_COLLECTION", "rules")
    assert [(e["source"], e["locator"]) for e in call("policies", query="怎么退票")] == [
        ("退票.pdf", "point 0")
    ]
    assert [e["text"] for e in call("policies", query="bag")] == ["Bags fly free."]
    monkeypatch.setenv("QDRANT_COLLECTION", "absent")
    with pytest.raises(Unavailable, match="QDRANT_COLLECTION"):
        call("policies", query="bag")


def test_web_search_needs_its_key_and_is_cached(call, services, monkeypatch):
    web = built_in("web_search")
    assert web.outward and web.schema(None) is None
    with pytest.raises(Unavailable, match="TAVILY_API_KEY"):
        call("web_search", query="tea")
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-secret")
    page = {"url": "https://example.com/tea", "title": "Tea", "content": "x" * 1496 + " 123,456 cups"}
    services.replies["/search"] = (200, {"results": [page]})
    (found,) = call("web_search", query="tea")
    assert found["source"] == page["url"] and found["text"].endswith("x …")
    assert call("web_search", query="tea") == [found]
    ((_, body, headers),) = services.calls
    assert (body["query"], headers["Authorization"]) == ("tea", "Bearer tvly-secret")
    services.replies["/search"] = (401, {"detail": "tvly-secret"})
    with pytest.raises(Unavailable, match=r"\(TAVILY_API_KEY: HTTP 401\)"):
        call("web_search", query="coffee")


def test_write_file_never_overwrites(call, tmp_path):
    names = [call("write_file", name="笔记.md", content=text)[0]["source"] for text in ("one", "two", "one")]
    assert names == ["笔记.md", "笔记-2.md", "笔记.md"]
    assert (tmp_path / "out/笔记.md").read_text() == "one"


def test_write_file_stays_in_its_folder(call, tmp_path):
    for name in ("../a.md", str(tmp_path / "a.md"), "..\\a.md", ".env", "", "a\n.md", "NUL.txt", "字" * 90):
        with pytest.raises(ToolError):
            call("write_file", name=name, content="text")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/link.md").symlink_to(tmp_path / "a.md")
    assert call("write_file", name="link.md", content="text")[0]["source"] == "link-2.md"
    assert not (tmp_path / "a.md").exists()


def test_a_saved_table_holds_no_formula(call, tmp_path):
    call("write_file", name="a.csv", content="=1+1,-5,+A1\n")
    assert (tmp_path / "out/a.csv").read_text() == "'=1+1,-5,'+A1\n"
