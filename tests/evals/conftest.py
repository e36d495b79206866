import json

import pytest


@pytest.fixture
def write_cases(tmp_path):
    """Writes a set whose files/ holds one page of prices, and returns its cases.jsonl."""
    (tmp_path / "files").mkdir()
    (tmp_path / "files/prices.md").write_text("A van costs $90 a day. A bike costs $12 a day.")

    def write(*cases):
        (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
        return tmp_path / "cases.jsonl"

    return write
