"""What goes back to the writer, and what a revision may not lose."""

from agent.engine.answer.revise import faults_of, mended
from agent.evidence import check
from tests.driver import EXAMPLES, plans, search
from tests.evidence.samples import PIVOT

TABLE = "| Region | December |\n|-|-|\n| East | 950 |\n| West | 2,380 [e1] |"


def test_a_row_goes_back_with_its_header_and_is_never_deleted():
    checked = check(TABLE, [PIVOT])
    (fault,) = faults_of(checked)
    assert "| East | 950 |" in fault and "Region | December" in fault and "942" in fault
    assert mended(checked, "1. DELETE").text == mended(checked, "1. East sold 942.").text == TABLE
    assert mended(checked, "1. | East | 942 |").text == TABLE.replace("950", "942")


def test_only_a_sentence_with_nothing_true_in_it_may_go():
    checked = check(
        "In December East sold 950 and West 2,380. South sold 999 in December.\n\n- North: 1 in October",
        [PIVOT],
    )
    result = mended(checked, "1. DELETE\n2. DELETE\n3. DELETE")
    assert (
        result.has_removed and "2,380" in result.text and "999" not in result.text and "North" in result.text
    )


def test_the_writer_may_point_to_a_cell_but_not_to_another_row():
    for text, cell, verdict in (
        ("East sold 1,200 in December.", "East, 2026-11", "unconfirmed"),
        ("East sold 2,380 in December.", "West, 2026-12", "misplaced"),
    ):
        pointed = mended(check(text, [PIVOT]), f"1. CELL {cell}").pointed
        assert check(text, [PIVOT], pointed=pointed).figures[0]["verdict"] == verdict


def test_an_unconfirmed_figure_is_marked_and_not_sent_back(model, deskmate):
    plans(model, search("discount"))
    model.expect("Pensioners get a discount of 12% [e1].").expect({"1": False}, schema="Same")
    ran = deskmate("ask", "What is the discount?", EXAMPLES, "--yes", "--json")
    assert (ran.code, ran["status"]) == (0, "done")
    assert "12% [? not confirmed]" in ran["answer"] and "1 figure: 1 not confirmed" in ran["answer"]


def test_a_draft_that_is_asked_about_bears_nothing_out(model, deskmate, tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "draft.md").write_text("The roof cost $5,100.", encoding="utf-8")
    plans(model, search("roof"))
    model.expect("The roof cost $5,100 [e1].")
    ran = deskmate("ask", "Are the figures in my draft right?", folder, "--yes", "--json")
    assert [figure["verdict"] for figure in ran["figures"]] == ["asked"]
