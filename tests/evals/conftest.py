import json

import pytest
from langsmith.utils import get_env_var

from tests.evals.smith import Smith


@pytest.fixture
def write_cases(tmp_path):
    """Writes a set whose files/ holds one page of prices, and returns its cases.jsonl."""
    (tmp_path / "files").mkdir()
    (tmp_path / "files/prices.md").write_text("A van costs $90 a day. A bike costs $12 a day.")

    def write(*cases):
        (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
        return tmp_path / "cases.jsonl"

    return write


@pytest.fixture
def smith(monkeypatch):
    """Its key is in the environment, and tracing is off."""
    with Smith() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        get_env_var.cache_clear()
        yield server
        server.shutdown()
    get_env_var.cache_clear()
    assert not [request for request in server.requests if request[2] == 404]
