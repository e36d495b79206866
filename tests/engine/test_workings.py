"""What code works out and picks out for the writer."""

import asyncio
import random
from datetime import datetime

import pytest

from agent.engine.context.excerpts import excerpts
from agent.engine.context.workings import workings
from agent.evidence import check
from agent.tools import Desk, built_in

STATEMENT = """\
,FY2025,FY2024,FY2023
Turnover,"1,200","1,000",950
Cost of sales,(700),(500),(450)
Gross profit,500,500,500
Marketing,90,120,60
Research,30,40,20
"""


@pytest.mark.parametrize(
    ("question", "line"),
    [
        (
            "How did turnover change in 2025?",
            "Turnover: rose by 200 (20.0%), from 1,000 in FY2024 to 1,200 in FY2025",
        ),
        ("Percentage change in marketing from FY23 to FY25?", "rose by 30 (50.00%)"),
        ("What was average research between 2023 and 2025?", "is 30"),
        ("Total marketing for 2024 and 2025", "is 210"),
        ("Marketing as a percentage of turnover in 2024?", "is 12%"),
        ("The ratio of marketing to research in 2025", "is 3"),
        ("What share of turnover was marketing in 2024?", "is 12%"),
        ("Average growth in turnover from 2023 to 2025", None),
        ("The change in gross margin in 2025", None),
        ("What was turnover in 2025?", None),
        ("Why did turnover increase?", None),
        ("How did rent change?", None),
        ("Marketing and research as a share of turnover in 2024", None),
    ],
)
def test_code_does_the_arithmetic_on_a_statement(tmp_path, question, line):
    (tmp_path / "book.csv").write_text(STATEMENT)
    desk = Desk([tmp_path / "book.csv"], tmp_path / "c", tmp_path, datetime(2027, 1, 2), question)
    [found] = asyncio.run(built_in("search").run({"query": question}, desk))
    lines = workings(found, question, "en")
    assert [line in each for each in lines] == [True] * bool(line)
    assert not check(" ".join(f"{each} [e1]." for each in lines), [{**found, "id": "e1"}], question).failures


def test_excerpts_are_short_and_only_of_their_own_text():
    chance, words = random.Random(1), ["fee", "rent", "J.", "due.", "The", "租金。", "\n", "x" * 700]
    for _ in range(200):
        texts = [" ".join(chance.choices(words, k=chance.randrange(40))) for _ in range(3)]
        kept = excerpts(texts, "rent 租金", 300)
        assert sum(len(text.replace("[…] ", "")) for text in kept) < 300 + 2 * 610
        for text, excerpt in zip(texts, kept, strict=True):
            assert all(part.strip() in text for part in excerpt.split("[…]"))
