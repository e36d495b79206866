"""Qdrant over HTTP, against a collection in strict mode."""

import pytest

from agent.tools.base import Unavailable

SCROLL = "/collections/rules/points/scroll"
MAX_QUERY_LIMIT = 100


class Collection:
    """Stands for the `replies` of the loopback server, and answers its latest call."""

    def __init__(self, services, texts):
        self.services, self.texts = services, texts

    def get(self, path):
        _, asked, _ = self.services.calls[-1]
        if path != SCROLL or asked["limit"] > MAX_QUERY_LIMIT:
            return 400, {"status": {"error": "Limit exceeded"}}
        start = asked.get("offset") or 0
        end = start + asked["limit"]
        points = [{"id": n, "payload": {"text": text}} for n, text in enumerate(self.texts)][start:end]
        following = end if end < len(self.texts) else None
        return 200, {"result": {"points": points, "next_page_offset": following}, "status": "ok", "time": 0}


@pytest.fixture(autouse=True)
def rules(services, monkeypatch):
    monkeypatch.setenv("QDRANT_URL", services.url)
    monkeypatch.setenv("QDRANT_COLLECTION", "rules")
    services.replies = Collection(services, ["Seats are numbered."] * 210 + ["Bags fly free."])


def test_every_page_is_read(call):
    assert [found["locator"] for found in call("policies", query="bag")] == ["point 210"]


def test_reading_stops_at_the_limit(call, services, monkeypatch):
    monkeypatch.setattr("agent.tools.travel.qdrant.MOST_POINTS", 200)
    with pytest.raises(Unavailable, match="more than 200 points"):
        call("policies", query="bag")
    assert len(services.calls) == 2
