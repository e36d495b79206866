"""A strong model's own query stands, and code only audits it."""

import asyncio
from datetime import date

import pytest

from agent.query.form import Form, fields_in
from agent.query.read import Reader
from tests import firm


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firm")
    desk = firm.desk_on(firm.write(folder / "files"), folder)
    reader = Reader(desk.definitions, desk.folder, date(2027, 1, 2), "en", trust=2.5)

    def reading(question, line, *, agrees=True, last=None):
        asked = []

        async def chances(messages, options):
            asked.append(messages[-1][1])
            return {"yes": float(agrees), "no": float(not agrees)}

        return asyncio.run(reader.read(question, Form.of(fields_in(line)), chances, last)), asked

    return reading


def test_words_that_code_cannot_place_are_put_to_the_model_with_the_definitions(read):
    question, line = "sales over the till in 2026", "measure: sales; filter: Channel = Counter; period: 2026"
    reading, (asked,) = read(question, line)
    assert not reading.doubt and [str(each) for each in reading.query.filter] == ["Channel = Counter"]
    assert "Words not matched: till" in asked and "2026" in asked.split("Figure:")[1] and "left out" in asked
    assert "till" in read(question, line, agrees=False)[0].doubt


def test_a_word_that_asks_for_more_is_never_passed_without_a_mark(read):
    reading, _ = read("sales on weekends in 2026", "measure: sales; period: 2026")
    assert reading.doubt or reading.is_unsure


def test_a_name_that_the_model_forgot_is_put_back(read):
    reading, asked = read("Lenton's sales in 2026", "measure: sales; period: 2026")
    assert [each.value for each in reading.query.filter] == ["Lenton"] and not asked


def test_a_name_that_the_tables_lack_is_asked_about(read):
    assert "Norwich" in read("sales in Norwich in 2026", "measure: sales; period: 2026")[0].doubt


def test_a_value_that_the_model_had_to_guess_is_spelt_as_the_table_has_it(read):
    reading, _ = read(
        "sales to the hospital trust in 2026", "measure: sales; filter: Customer = Cedar Health; period: 2026"
    )
    assert [each.value for each in reading.query.filter] == [firm.BUYERS["A1"][0]]


def test_rows_may_be_asked_for_with_no_measure(read):
    reading, _ = read(
        "how dear is the Brass hook",
        "table: Lists_Products; filter: Description = Brass hook; show: Description",
    )
    assert reading.query.show == ("Description",) and not reading.doubt


def test_a_follow_up_keeps_the_filters_on_other_columns(read):
    last = read("Lenton's sales in 2026", "measure: sales; filter: Branch = Lenton; period: 2026")[0].query
    query = read("and on the Web?", "follows: true; filter: Channel = Web", last=last)[0].query
    assert ({each.value for each in query.filter}, query.period) == ({"Lenton", "Web"}, "2026")


@pytest.mark.parametrize(
    ("question", "written", "period"),
    [
        ("sales last year", "2025", "last year"),
        ("sales from the reopening to the end of 2026", "2025-09..2026-12", "2025-09..2026-12"),
    ],
)
def test_the_models_days_stand_only_where_code_left_words_unread(read, question, written, period):
    assert read(question, f"measure: sales; period: {written}")[0].query.period == period
