"""Where a reader skips work for speed, what it skips must change nothing."""

import pptx
import pytest

from agent.files.readers import delimited
from agent.files.readers.decoding import decoded
from agent.files.tables import tabulate_records
from agent.files.words import tokens


@pytest.fixture
def fast(monkeypatch):
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0)


@pytest.mark.parametrize(
    ("last", "rows"), [(",,{},", 900), ("All,,{},", 900), ("*,,{},", 900), ("shop 1,,{},", 901)]
)
def test_a_long_file_with_gaps_loses_its_total_and_no_record(opened, fast, last, rows):
    lines = [f"shop {n % 7},{['', 'web'][n % 2]},{n},{['late', ''][n % 3 > 0]}" for n in range(900)]
    text = "\n".join(["shop,channel,units,remark", *lines, last.format(sum(range(900)))])
    assert opened({"t.csv": text}).sql("SELECT count(*) FROM t").rows == [[rows]]


@pytest.mark.parametrize("distinct", [300, 3_000])
def test_a_secret_is_held_back_among_few_values_or_many(opened, fast, distinct):
    lines = [f"{n},{f'parcel {n % distinct}' if n % 50 else ''},1" for n in range(4_000)]
    lines[2_001] = "2001,the Wi-Fi password is Tr0ub4dor!x,1"
    folder = opened({"t.csv": "\n".join(["id,remark,units", *lines])})
    assert folder.sql("SELECT remark FROM t WHERE id = 2001").rows == [["the Wi-Fi password is [held back]"]]


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8", "Société"), ("cp1252", "Société"), ("utf-16-le", "end")]
)
def test_a_long_plain_start_does_not_decide_the_encoding(encoding, ending):
    text = "name,qty\n" * 40_000 + ending
    assert decoded(text.encode(encoding))[0] == text


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        ([1, 2.5, "1,200.50", "n/a"], "number", [1.0, 2.5, 1200.5, None]),
        ([3, "4,5", "6,25"], "number", [3.0, 4.5, 6.25]),
        ([10**15 - 1, 2], "integer", [10**15 - 1, 2]),
        ([10**15, 2], "text", [str(10**15), "2"]),
    ],
)
def test_stored_numbers_among_spelled_ones(cells, kind, values):
    columns, found = tabulate_records(["x"], [[cell] for cell in cells]).data()
    assert (columns[0].type, found[0]) == (kind, values)


def test_marks_and_separators_in_search_terms():
    words = tokens("Café’s 1,200 or 1,20 in 120¹² m² sales³")
    assert words == ["cafe", "1200", "or", "1", "20", "in", "120", "m2", "sales"]


def test_a_placeholder_is_read_where_its_own_layout_or_slide_puts_it(root, opened):
    deck = pptx.Presentation()
    deck.slide_layouts[4].placeholders[1].top = deck.slide_height
    for number, layout in enumerate([3, 4, 3]):
        slide = deck.slides.add_slide(deck.slide_layouts[layout])
        slide.placeholders[1].text, slide.placeholders[2].text = f"first{number}", f"second{number}"
    slide.placeholders[1].top = deck.slide_height
    deck.save(root / "a.pptx")
    words = " ".join(passage.text for passage in opened({}).read("a.pptx")).split()
    assert words == ["first0", "second0", "second1", "first1", "second2", "first2"]
