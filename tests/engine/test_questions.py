"""Questions about a table, in the words that people use."""

import asyncio
import json
from datetime import datetime

import pytest

from agent.lang.en import MONTHS
from agent.models import profile
from agent.query.form import Form
from agent.query.read import Reader
from agent.tools import Desk
from agent.tools.pivot import bound_of, pivot
from tests.driver import EXAMPLES, plans, vouches


def book(header, groups, labels):
    months = [(year, month) for year in (2025, 2026) for month in range(1, 13)][:-3]
    rows = [
        f"{year}-{month:02}-01,{group},{label},{100 * month + n},{month}"
        for year, month in months
        for n, group in enumerate(groups)
        for label in labels
    ]
    return [header, *rows]


PAYEES, TEAMS = ["Ada Quill", "Bo Marsh", "May Chen"], ["HR", "Legal", "Sales", "Sales"]
TABLES = {
    "shop": book("day,stall_name,Pay Type,gross_amt,pkts", ["Fruit", "Cheese", "Flowers"], ["Cash", "Card"]),
    "works": book("日期,工段,班次,产值（元）,台数", ["装配组", "喷漆组", "包装组"], ["早班", "晚班"]),
    "claims": [
        "claim_no,day,payee,team,settled,amount",
        *(
            f"C{n},2026-{n % 9 + 1:02}-15,{PAYEES[n % 3]},{TEAMS[n % 4]},{'Yes' if n % 5 else 'No'},{n}"
            for n in range(1, 251)
        ),
    ],
    "guests": ["name,town,age", *["Ann,Leeds,30", "Bo,York,40"] * 20],
    "buyers": [
        "shop,units",
        *[f"Shop {n},1" for n in range(300)] * 2,
        *["O'Neil & Sons,7", "天河店,9", "Many,4"],
    ],
    "annals": ["year,units", "2024,5", "2025,7", "2026,11"],
    "tally": ["month,units", *(f"{name},{n}" for n, name in enumerate(MONTHS, 1))],
}
# What a model knows and the table does not say.
OTHER_WORDS = {"takings": "gross_amt", "money": "gross_amt", "packets": "pkts", "钱": "产值（元）"}
IDLE_WORDS = {"make", "made", "paid", "name", "buy", "claim", "can't", "find", "做", "公司"}
ABSENT = {"利润", "焊接"}


class Asked:
    """A question as the embedded model's profile reads it, with a model that names the measure and no more."""

    def __init__(self, desk, question, last=None):
        self.desk, self.question = desk, question
        self.meant = next((name for word, name in OTHER_WORDS.items() if word in question.lower()), "")
        reader = Reader(desk.definitions, desk.folder, desk.now.date(), "en", profile.EMBEDDED.trust)
        self.reading = asyncio.run(reader.read(question, Form.of({"measure": self.meant}), self.vouch, last))

    async def vouch(self, messages, options):
        """Yes, unless the question has a word that this model knows to be another thing."""
        said = self.question.lower()
        knows = any(word in said for word in (*OTHER_WORDS, *IDLE_WORDS)) and not any(
            word in said for word in ABSENT
        )
        return {option: float(option == ("yes" if knows else "no")) for option in options}

    @property
    def args(self):
        assert not self.reading.doubt
        return self.reading.query.arguments()

    @property
    def form(self):
        """With its period as the days that it stands for."""
        parts = bound_of(self.args, self.desk).timing.parts
        return {**self.args, "period": ",".join(part.name for part in parts)}

    @property
    def rows(self):
        return asyncio.run(pivot.run(self.args, self.desk))[0]["rows"]


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    desks, folder = {}, tmp_path_factory.mktemp("tables")

    def ask(table, question, last=None):
        if table not in desks:
            path = folder / f"{table}.csv" if table in TABLES else EXAMPLES / f"{table}.csv"
            if table in TABLES:
                path.write_text("\n".join(TABLES[table]), encoding="utf-8")
            desks[table] = Desk([path], folder / "cache", folder, datetime(2027, 1, 2))
        return Asked(desks[table], question, last)

    return ask


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        ("shop", "How much money did Fruit make in March?", {"filter": ["stall_name = Fruit"]}),
        ("shop", "How many packets were paid by Card in March?", {"filter": ["Pay Type = Card"]}),
        ("shop", "Name the stall with the lowest takings", {"group": "stall_name", "rank": "bottom 1"}),
        ("shop", "What slice of the takings was Cheese?", {"share": ["stall_name = Cheese"]}),
        ("shop", "Which two stalls had the most packets?", {"measure": "pkts", "rank": "top 2"}),
        ("shop", "Takings from March to May", {"period": "2026-03..2026-05", "every": None}),
        ("shop", "Takings in January and June", {"period": "2026-01,2026-06"}),
        ("shop", "What was the busiest month for packets?", {"every": "month", "group": None}),
        ("shop", "Top 2 stalls by gross amt", {"group": "stall_name", "rank": "top 2"}),
        ("shop", "Takings in the last quarter of 2025", {"period": "2025-Q4"}),
        ("shop", "Takings in Mar-25", {"period": "2025-03"}),
        ("shop", "Total Takings For March", {"period": "2026-03", "filter": None}),
        ("shop", "I can't find Fruit takings", {"filter": ["stall_name = Fruit"]}),
        ("claims", "What amount did May Chen claim in 2026?", {"period": "2026", "filter": ["payee = May Chen"]}),
        ("claims", "Total amount outside Legal", {"filter": ["team != Legal"]}),
        ("claims", "How many claims weren't from Sales?", {"measure": "claims", "filter": ["team != Sales"]}),
        ("claims", "Which payee made the most claims?", {"measure": "claims", "group": "payee"}),
        ("works", "喷漆以外的产值是多少？", {"filter": ["工段 != 喷漆组"]}),
        ("works", "25年3月的产值", {"period": "2025-03"}),
        ("works", "二〇二五年三月的产值", {"period": "2025-03"}),
        ("works", "喷漆组2026年3月的产值是多少？", {"filter": ["工段 = 喷漆组"], "period": "2026-03"}),
        ("works", "2026年5月晚班做了多少钱？", {"measure": "产值", "filter": ["班次 = 晚班"]}),
        ("works", "产值最低的两个工段是哪些？", {"group": "工段", "rank": "bottom 2"}),
        ("works", "2026年3月以来的产值", {"filter": None}),
        ("works", "2026年3月公司的产值是多少？", {"filter": None, "period": "2026-03"}),
        ("shop", "Takings in the first two months of 2026", {"period": "2026-01..2026-02", "rank": None}),
        ("shop", "Takings in Q1 2026 excluding February", {"period": "2026-01,2026-03"}),
        ("claims", "Total unsettled amount", {"filter": ["settled = No"]}),
        ("works", "2026年前两个季度的产值", {"period": "2026-01..2026-06", "rank": None}),
        ("deliveries", "Deliveries in the East in November?", {"period": "2026-11", "filter": ["region = East"]}),
        ("deliveries", "What share of deliveries came from the East?", {"share": ["region = East"]}),
        ("deliveries", "Average deliveries excluding Express", {"aggregate": "average", "filter": ["service != Express"]}),
        ("deliveries", "Deliveries without Express in the East", {"filter": ["service != Express", "region = East"]}),
        ("deliveries", "Which month was best for deliveries?", {"every": "month", "rank": "top 1"}),
        ("deliveries", "最近三个月 deliveries 有什么变化", {"period": "2026-Q4", "every": "month"}),
        ("deliveries", "What were average monthly deliveries?", {"aggregate": "average", "per": "month"}),
        ("deliveries", "月均 deliveries 是多少？", {"aggregate": "average", "per": "month"}),
    ],
)  # fmt: skip
def test_everyday_words_settle_the_query(asked, table, question, expected):
    form = asked(table, question).form
    assert {key: form.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("table", "question", "expected"),
    [
        ("claims", "amount for ada in hr", {"filter": ["payee = Ada Quill", "team = HR"]}),
        ("works", "2026年3月各组的产值是多少？", {"filter": None, "group": "工段"}),
        ("deliveries", "How do deliveries in the East compare with the others?", {"group": "region", "filter": None}),
        ("tally", "Units from March to May?", {"filter": ["month = March", "month = April", "month = May"]}),
    ],
)  # fmt: skip
def test_a_harder_wording_is_read_right_or_asked_about(asked, table, question, expected):
    turn = asked(table, question)
    assert turn.reading.doubt or {key: turn.form.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("table", "question", "figures"),
    [
        ("guests", "How many guests are from Leeds?", {20}),
        ("buyers", "How many units did o'neil & sons buy?", {7}),
        ("buyers", "天河店的 units 是多少？", {9}),
        ("buyers", "Units for Shop 25?", {2}),
        ("buyers", "How many units, in all?", {620}),
        ("shop", "Takings between the start of March and the end of May", {7218}),
        ("shop", "Takings from the start of March to the end of May", {7218}),
        ("shop", "Takings in March 2025 against the previous month", {1206, 1806, 600}),
        ("shop", "Takings in Q1 2026 against the same quarter last year", {3618, 0}),
        ("deliveries", "Compare deliveries in Q3 and Q4", {16322}),
        ("annals", "Units in 2025?", {7}),
        ("annals", "Units in the previous year?", {11}),
        ("annals", "How did units change?", {5, 11, 6, 120}),
        ("tally", "Units in all?", {78}),
    ],
)
def test_a_question_gets_its_figures(asked, table, question, figures):
    assert figures <= set(asked(table, question).rows[-1])


@pytest.mark.parametrize(
    ("table", "question", "named"),
    [
        ("shop", "Takings for Honey in March?", "Honey"),
        ("shop", "Takings in January 2026 and December 2026", "not December 2026"),
        ("shop", "Takings in FY26", "fiscal year"),
        ("shop", "What was the budget for Fruit, in money?", "budget"),
        ("claims", "Total amount for Finance", "Finance"),
        ("works", "2026年3月焊接组的产值是多少？", "焊接"),
        ("works", "2026年3月喷漆组赚的利润有多少钱？", "利润"),
        ("annals", "Units in March 2025?", "whole years only"),
        ("tally", "Units in the last three months?", "no dates"),
    ],
)
def test_what_the_table_lacks_is_named(asked, table, question, named):
    assert named in asked(table, question).reading.doubt


def test_the_year_before_counts_back_from_the_earlier_question(asked):
    turn = asked("annals", "Units in 2026?")
    for units in (7, 5):
        turn = asked("annals", "and the year before?", turn.reading.query)
        assert turn.rows == [[units]]


@pytest.fixture
def ask(deskmate, monkeypatch):
    """With the embedded model's profile."""
    monkeypatch.setattr(profile, "ENDPOINT", profile.EMBEDDED)
    return lambda question, *options, path=EXAMPLES: deskmate("ask", question, path, "--json", *options)


def calls(ran):
    return [task["call"] for task in ran["plan"]]


@pytest.mark.parametrize(
    ("question", "tool", "args"),
    [
        ("What was revenue in the East in November?", "pivot", {"measure": "revenue"}),
        ("Deliveries by region", "pivot", {"group": "region"}),
        ("Which region had the most late deliveries?", "pivot", {"measure": "late deliveries", "group": "region"}),
        ("What does the pricing policy say about discounts?", "search", {}),
    ],
)  # fmt: skip
def test_a_plan_that_leaves_no_choice_takes_no_model_call(model, ask, question, tool, args):
    [call] = calls(ask(question))
    assert call["tool"] == tool and args.items() <= call["args"].items() and not model.requests


def test_a_model_that_cannot_mend_sql_is_offered_none_and_one_task_a_part(model, ask):
    plans(model)
    ask("Who is the chief executive?")
    tasks = model.requests[0]["response_format"]["json_schema"]["schema"]["properties"]["tasks"]
    assert '"search"' in json.dumps(tasks) and '"sql"' not in json.dumps(tasks) and tasks["maxItems"] == 1


def queries(model, **form):
    plans(model, {"pivot": form})


def test_each_question_of_a_message_keeps_its_own_words(model, ask):
    plans(model, {"pivot": {"measure": "deliveries"}}, {"search": {"query": "Express"}})
    query, search = calls(ask("Deliveries in Q3, and what does the policy say about Express in December?"))
    assert query["args"]["period"].endswith("Q3") and "filter" not in query["args"]
    assert search["tool"] == "search"


def test_a_word_that_changes_nothing_is_vouched_for_and_said(model, ask):
    vouches(model)
    ran = ask("How many deliveries did we handle in November?", "--yes")
    assert ran["evidence"][0]["rows"] == [[5383]] and "handle" in ran["answer"]
    assert (ran.code, ran["status"]) == (3, "needs_review")


def test_a_count_of_something_else_goes_to_the_documents(model, ask):
    model.expect({"tasks": [{"pivot": {"measure": "deliveries"}}]}, schema="Plan", times=None)
    vouches(model, "no")
    assert [call["tool"] for call in calls(ask("How many vans were there in November?"))] == ["search"]


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("What was the profit in the East in November?", "profit"),
        ("Revenue for Lisbon in November?", "Lisbon"),
    ],
)
def test_what_the_table_lacks_is_asked_about_and_not_measured(model, ask, question, named):
    model.expect({"tasks": [{"pivot": {"measure": "revenue"}}]}, schema="Plan", times=None)
    vouches(model, "no")
    ran = ask(question, "--yes")
    assert (ran.code, ran["status"], ran["evidence"]) == (4, "needs_input", []) and named in ran["answer"]


def test_the_reply_to_that_question_is_obeyed(model, ask):
    model.expect({"tasks": [{"pivot": {"measure": "revenue"}}]}, schema="Plan", times=None)
    vouches(model, "no")
    thread = ask("Revenue for Lisbon in November?", "--yes")["thread_id"]
    [found] = ask("I mean the East", "--thread", thread, "--yes")["evidence"]
    assert "East" in found["scope"] and found["period"] == ["2026-11-01", "2026-11-30"]


@pytest.mark.parametrize(
    ("question", "amount"), [("What was the total amount?", 1), ("Amount of cancelled orders?", 2)]
)
def test_a_house_rule_applies_unless_the_question_overrides_it(model, deskmate, tmp_path, question, amount):
    (tmp_path / "orders.csv").write_text("status,amount\nOpen,1\nCancelled,2\n")
    queries(model, measure="amount")
    assert deskmate("ask", question, tmp_path, "--json", "--yes")["evidence"][0]["rows"] == [[amount]]


def searches(model):
    model.expect({"tasks": [{"search": {}}]}, schema="Plan", times=None)


def test_a_question_about_one_thing_gets_its_row(model, ask, tmp_path):
    rows = [f"Locker {n},Holder{n},Corridor {n % 7} of the north wing" for n in range(60)]
    (tmp_path / "lockers.csv").write_text("\n".join(["locker,holder,place", *rows]))
    ran = ask("Where is the locker of Holder41?", "--yes", path=tmp_path / "lockers.csv")
    assert "Locker 41" in ran["answer"] and "Corridor 6" in ran["answer"] and not model.requests


def test_the_writer_gets_the_sentences_that_bear_on_the_question(model, ask, tmp_path):
    filler = " ".join(f"Shelf {n} of the depot holds spare parts of no interest." for n in range(25))
    (tmp_path / "files").mkdir()
    for name in "abc":
        fact = " The depot key is kept by the porter." * (name == "b")
        (tmp_path / "files" / f"{name}.md").write_text(f"{filler}{fact}")
    searches(model)
    model.expect("The depot key is kept by the porter.")
    ran = ask("Who keeps the depot key?", "--yes", path=tmp_path / "files")
    prompt = model.requests[-1]["messages"][-1]["content"]
    assert ran["status"] == "done" and "kept by the porter" in prompt
    assert len(prompt) < 2500 < sum(len(item["text"]) for item in ran["evidence"])


def test_a_periods_figure_that_a_small_model_took_from_a_document_is_marked(model, ask, tmp_path):
    (tmp_path / "rows.csv").write_text("\n".join(TABLES["claims"]))
    (tmp_path / "notes.md").write_text("For 2026 the rescue score should reach 95%.")
    vouches(model, "no")
    model.expect("The rescue score should reach 95% [e1].", when="Answer from the evidence")
    ran = ask("What was the rescue score in 2026?", "--yes", path=tmp_path)
    assert ran["status"] == "needs_review" and "from the documents alone" in ran["answer"]


def test_queries_that_a_small_model_made_up_give_way_to_a_search(model, ask):
    plans(model, {"pivot": {"measure": "discount"}}, {"pivot": {"measure": "parcels_per_month"}})
    [call] = calls(ask("What discount do large customers get, and from how many parcels a month?"))
    assert call["tool"] == "search"
