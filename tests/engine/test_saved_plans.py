import json
from datetime import datetime

import pytest

from agent.engine.planning.dated import dates_in
from agent.engine.planning.moving import moved
from agent.engine.planning.saved import with_dates
from agent.errors import InputError
from agent.lang.en import MONTHS
from agent.lang.periods import FiscalYear
from agent.tools import Desk
from tests.driver import EXAMPLES, chooses, pivot, plans

FISCAL_MONTHS = [(2020, month) for month in range(4, 13)] + [(2021, month) for month in range(1, 4)]
HEADINGS = [f"{MONTHS[month - 1]:.3}-{year % 100}" for year, month in FISCAL_MONTHS]
DECEMBER = "day >= '2020-12-01' and day < '2021-01-01'"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Each region sells its month's number in each month, to December 2020, against a budget of 10."""
    folder = tmp_path_factory.mktemp("office")
    months = [(year, month) for year in (2019, 2020) for month in range(1, 13)]
    rows = [f"{y}-{m:02}-01,{region},{m}" for y, m in months for region in ("East", "West")]
    (folder / "orders.csv").write_text("\n".join(["day,region,sales", *rows]))
    budget = [",".join(["region", *HEADINGS]), *(region + ",10" * 12 for region in ("East", "West"))]
    (folder / "sales budget.csv").write_text("\n".join(budget))
    (folder / "notes.md").write_text("Our fiscal year starts in April.")
    return folder


@pytest.fixture(scope="module")
def saved(office, tmp_path_factory):
    """A plan as a run on 10 January 2021 leaves it."""
    cache = tmp_path_factory.mktemp("cache")
    desk = Desk([office], cache, cache, datetime(2021, 1, 10))

    def plan(*calls):
        return [{"member": "analyst", "goal": "Old", "call": c, "dates": dates_in(c, desk)} for c in calls]

    return plan


def query(period, **more):
    return {"tool": "pivot", "args": {"measure": "sales", "period": period, **more}}


def select(text):
    return {"tool": "sql", "args": {"query": text}}


def rerun(plan, **given):
    return [task["call"]["args"] for task in moved(with_dates(plan, given), FiscalYear(4))]


def test_a_saved_plan_needs_its_month_again_and_no_planner(model, deskmate, tmp_path):
    plans(model, pivot(group="region"))
    first = deskmate("ask", "Deliveries by region in October 2026?", EXAMPLES, "--yes", "--json")
    (tmp_path / "plan.json").write_text(json.dumps(first["plan"]))
    again = ("ask", "Deliveries by region?", EXAMPLES, "--yes", "--json", "--plan", tmp_path / "plan.json")
    refused = deskmate(*again)
    assert refused.code == 2 and "--set month=2026-10" in refused.err
    ran = deskmate(*again, "--set", "month=2026-11")
    assert ran["status"] == "done" and "November 2026" in ran["plan"][0]["goal"]
    assert "1,768" in first["answer"] and "1,411" in ran["answer"] and ran["usage"]["model_calls"] == 0


@pytest.mark.parametrize(
    ("before", "given", "after"),
    [
        (
            "d between '2026-01-01' and '2026-01-31'",
            {"month": "2026-02"},
            "d between '2026-02-01' and '2026-02-28'",
        ),
        (
            "d >= '2026-11-01' and d < '2026-12-01'",
            {"month": "2026-12"},
            "d >= '2026-12-01' and d < '2027-01-01'",
        ),
        ("2026-08..2026-10", {"month": "2026-11"}, "2026-09..2026-11"),
        ("2026-Q4", {"quarter": "2027-Q1"}, "2027-Q1"),
        ("where year(d) = 2025 and n > 2000", {"year": "2026"}, "where year(d) = 2026 and n > 2000"),
        ("'2026-09' or '{{month}}'", {"month": "2026-11"}, "'2026-11' or '2026-11'"),
        ("{{shop}} in 2026-09", {"month": "2026-11", "shop": "Quay"}, "Quay in 2026-11"),
        ("m = '{{month}}'", {"month": "2026-11"}, "m = '2026-11'"),
        ("last 3 months", {}, "last 3 months"),
    ],
)
def test_dates_move_together(saved, before, given, after):
    assert rerun(saved({"tool": "any", "args": {"text": before}}), **given) == [{"text": after}]


@pytest.mark.parametrize(
    ("period", "dates", "given", "after"),
    [
        ("December", {"month": "2020-12"}, "2021-01", "2021-01"),
        ("Nov 2020", {"month": "2020-11"}, "2020-10", "2020-10"),
        ("November of last year", {"month": "2020-11"}, "2020-12", "2020-12"),
        ("September..November", {"month": "2020-11"}, "2020-12", "2020-10..2020-12"),
        ("2020-01,2020-06", {"month": "2020-06"}, "2020-07", "2020-02,2020-07"),
        ("2020-11-01..2020-11-30", {"month": "2020-11"}, "2020-12", "2020-12-01..2020-12-31"),
        ("2020-12 year to date", {"month": "2020-12"}, "2020-11", "2020-11 year to date"),
        ("FY2021 year to date", {"month": "2020-12"}, "2021-04", "2021-04 fiscal year to date"),
        ("2020 year to date", {"month": "2020-12"}, "2021-02", "2021-01..2021-02"),
        ("FY2020-Q3", {"quarter": "FY2020-Q3"}, "FY2021-Q1", "FY2021-Q1"),
        ("Q3", {"quarter": "FY2021-Q3"}, "2021-Q1", "FY2021-Q4"),
        ("FY2020", {"year": "FY2020"}, "FY2021", "FY2021"),
        ("2020-H1", {"half": "2020-H1"}, "2020-H2", "2020-H2"),
    ],
)
def test_a_querys_fixed_period_is_a_parameter_however_it_is_named(saved, period, dates, given, after):
    plan = saved(query(period))
    assert plan[0]["dates"] == dates
    assert rerun(plan, **dict.fromkeys(dates, given))[0]["period"] == after


@pytest.mark.parametrize(
    ("period", "after"),
    [
        ("last month", "2020-11"),
        ("last 3 months", "2020-09..2020-11"),
        ("year to date", "2020-11 year to date"),
        ("this fiscal year", "2020-11 fiscal year to date"),
        ("this year", "2020-01..2020-11"),
        ("last year", "last year"),
    ],
)
def test_a_period_that_follows_the_data_needs_no_month_and_may_be_given_one(saved, period, after):
    plan = saved(query(period))
    assert [rerun(plan)[0]["period"], rerun(plan, month="2020-11")[0]["period"]] == [period, after]


@pytest.mark.parametrize(
    ("month", "periods", "compared", "sought"),
    [
        ("2020-11", ["2020-11", "FY2021", "2020", "2020-04.."], "2020-05", "November 2020"),
        ("2021-04", ["2021-04", "FY2022", "2021", "2020-04.."], "2020-10", "April 2021"),
    ],
)
def test_the_month_takes_the_years_and_the_words_with_it(saved, month, periods, compared, sought):
    queries = [query("2020-12", compare="June"), query("FY2021"), query("2020"), query("2020-04..")]
    *calls, search = rerun(
        saved(*queries, {"tool": "search", "args": {"query": "December miss"}}), month=month
    )
    assert [call["period"] for call in calls] == periods
    assert (calls[0]["compare"], search["query"]) == (compared, f"{sought} miss")


def test_another_months_run_has_its_own_budget_and_year_to_date(model, deskmate, office, tmp_path):
    def run(plan, *options):
        (tmp_path / "plan.json").write_text(json.dumps(plan))
        model.expect("See the tables [e1] [e2].")
        ran = deskmate("ask", "Sales?", office, "--plan", tmp_path / "plan.json", "--yes", "--json", *options)
        return ran["plan"], [item["rows"][0][:2] for item in ran["evidence"]]

    calls = [query(period, compare="budget") for period in ("December", "fiscal year to date")]
    plan, december = run([{"member": "analyst", "call": call} for call in calls])
    assert december == [[24, 20], [144, 180]]
    assert run(plan, "--set", "month=2020-11")[1] == [[22, 20], [120, 160]]


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (select(f"""select sum(sales) / max("Dec-20") from orders, budget where {DECEMBER}"""), "Dec-20"),
        (select(f"select sum(sales) as dec_actual from orders where {DECEMBER}"), "dec_actual"),
        (select(f"select sum(sales) as ytd from orders where {DECEMBER}"), "ytd"),
        (
            select("select sum(sales) from orders where day between '2020-04-01' and '2020-12-31'"),
            "2020-04-01",
        ),
        (select("select sum(sales) from orders where month(day) = 12 and year(day) = 2020"), "= 12"),
        (select("select sum(sales) from orders where extract(month from day) in (11, 12)"), "11, 12"),
        (select("select sum(sales) from orders where strftime(day, '%Y%m') = '202012'"), "202012"),
        (select("select sum(sales) from orders where day >= make_date(2020, 12, 1)"), "2020, 12, 1"),
        (select("select sum(amount) from budget where label = 'December'"), "December"),
        (select("select sum(金额) from 预算 where 月份 = 12"), "月份"),
        (query("all", filter=["label = Dec-20"]), "Dec-20"),
    ],
)
def test_what_would_stay_behind_is_refused_by_name(saved, call, named):
    plan = saved(call, query("2020-12"))
    with pytest.raises(InputError, match=f"Task 1 cannot be moved to 2020-11, .*{named}"):
        rerun(plan, month="2020-11")
    assert rerun(plan, month="2020-12")[0] == call["args"]


def test_sql_whose_every_date_can_move_is_moved_while_its_table_fits(saved):
    text = f"select month(day), sum(sales) from orders_2020 where {DECEMBER} and sales > 12 and months = 6 limit 12"
    after = text.replace("2020-12", "2020-11").replace("2021-01", "2020-12")
    assert rerun(saved(select(text)), month="2020-11") == [{"query": after}]
    with pytest.raises(InputError, match="orders_2020"):
        rerun(saved(select(text)), month="2021-01")


def test_a_refused_plan_runs_nothing_and_the_folders_fiscal_year_decides(
    model, deskmate, saved, office, tmp_path
):
    plan = saved(select("select sum(sales) from orders where day between '2020-04-01' and '2020-12-31'"))
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    options = ("--plan", tmp_path / "plan.json", "--set", "month=2020-11", "--yes", "--json")
    ran = deskmate("ask", "今年的销售额？", office, *options)
    assert (ran["status"], ran["evidence"]) == ("failed", []) and "“2020-04-01”" in ran["answer"]
    assert "任务" in ran["answer"]


@pytest.mark.parametrize(
    "given", [{}, {"month": "November"}, {"month": "2026-13"}, {"month": "2026-11", "x": "1"}]
)
def test_missing_or_wrong_parameters_are_refused(saved, given):
    with pytest.raises(InputError):
        with_dates(saved(query("2020-10")), given)


@pytest.mark.parametrize("dates", [3, {"month": "soon"}, {"week": "2026-01"}])
def test_unreadable_saved_dates_are_refused(dates):
    with pytest.raises(InputError, match="should read"):
        with_dates([{"member": "analyst", "dates": dates}], {"month": "2026-11"})


def as_task(**form):
    task = pivot(**form)
    return {"member": task.pop("member"), "call": task}


def test_a_rewritten_call_keeps_the_month_that_was_set(model, deskmate, tmp_path):
    (tmp_path / "plan.json").write_text(json.dumps([as_task(group="area", period="{{month}}")]))
    chooses(model, pivot(group="region"))
    options = ("--plan", tmp_path / "plan.json", "--set", "month=2026-10", "--yes", "--json")
    ran = deskmate("ask", "Deliveries by region?", EXAMPLES, *options)
    assert ran["status"] == "done" and ran["plan"][0]["call"]["args"]["period"] == "2026-10"


def test_an_edited_period_that_the_data_lacks_is_not_swapped_for_another(model, deskmate, tmp_path):
    plans(model, pivot(group="region"))
    paused = deskmate("ask", "Deliveries by region?", EXAMPLES, "--json")
    (tmp_path / "plan.json").write_text(json.dumps([as_task(period="2031-05")]))
    ran = deskmate("resume", paused["thread_id"], "--plan", tmp_path / "plan.json", "--json")
    assert ran["status"] == "waiting" and "not May 2031" in ran["problem"] and not ran["evidence"]


def test_out_never_replaces_a_file_that_is_read(deskmate, model, tmp_path):
    (tmp_path / "policy.md").write_text("Returns take 45 days.")
    ran = deskmate("ask", "Returns?", tmp_path, "--yes", "--out", tmp_path / "policy.md")
    assert ran.code == 2 and (tmp_path / "policy.md").read_text() == "Returns take 45 days."
