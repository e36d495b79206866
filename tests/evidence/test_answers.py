"""Answers to a question, and what is said of their figures."""

from agent.checking import query_evidence
from agent.evidence import check
from agent.files import open_folder
from tests.evidence.samples import DAILY, assert_verdicts, table

FACTORS = table(["道路", "调整系数"], [["高速公路", 2.1333]])
STATES = table(["state", "checks"], [["Ohio", 34878], ["Texas", 56941], ["Iowa", 1200], ["Total", 93019]])


def test_a_condition_may_repeat_the_question():
    question = "交通量50000、大型车比例25%时调整系数取多少？"
    assert_verdicts("交通量为 50000、大型车比例为 25% 时，调整系数为 2.1333。", [FACTORS], question)
    assert_verdicts("交通量为 «60000»、大型车比例为 25% 时，调整系数为 «50000»。", [FACTORS], question)
    factors = table(["road", "factor"], [["Motorway", 1.12]])
    question = "What is the factor for traffic of 50000 and 25% lorries?"
    assert_verdicts("With traffic at 50000 and lorries at 25%, the factor is 1.12.", [factors], question)


def test_together_adds_up_the_sentence_before():
    text = "Texas had 56,941 checks and Ohio had 34,878. Together they had {} checks, or {} of the total of 93,019."
    assert_verdicts(text.format("91,819", "98.7%"), [STATES])
    assert_verdicts(text.format("«91,919»", "«96.7%»"), [STATES])


def test_a_cell_is_shown_unrounded():
    assert check("高速公路的调整系数为 2.13。", [FACTORS]).figures[0]["detail"].endswith("2.1333")


def test_a_measure_word_is_not_taken_for_rows():
    (failure,) = check("East 12 月的销量为 1,144 件。", [DAILY]).failures
    assert "为 942" in failure.reasons[0]


def test_a_query_is_shown_with_its_caption_and_whole_cells(tmp_path):
    rows = "".join(f"Road {n},{n}.1333\n" for n in range(1, 41))
    (tmp_path / "land.csv").write_text(f"Land for car parks (ha)\n\nroad,area\n{rows}", encoding="utf-8")
    query = "SELECT road, area, area / 7 AS part FROM land"
    text = query_evidence(open_folder([tmp_path / "land.csv"], tmp_path / "cache").sql(query), query)["text"]
    assert text.splitlines()[1] == "Land for car parks (ha)"
    assert text.splitlines()[-1] == "road Road 40; area 40.1333 (ha); part 5.73"
