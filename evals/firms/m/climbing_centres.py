"""Write the office folder, questions and memos of an invented Australian chain of climbing centres."""
# ruff: noqa: E501

import calendar
import csv
import json
import random
import re
import sys
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from docx import Document
from openpyxl import Workbook

MONTHS = [(y, m) for y in (2025, 2026) for m in range(1, 13)]
Y25 = (date(2025, 1, 1), date(2025, 12, 31))
Y26 = (date(2026, 1, 1), date(2026, 12, 31))
PLANT = re.compile("⟦(.*?)¦(.*?)¦(.*?)⟧")

FIRM, SEED, JOIN = "climbing_centres", 7433, " "
SITES = {"BWK": "Brunswick", "GEE": "Geelong", "BAL": "Ballarat"}
ITEMS = {  # name, category, price with GST, usual weekly units
    101: ("Adult day pass", "Casual entry", 26, 150),
    102: ("Concession day pass", "Casual entry", 21, 70),
    201: ("Shoe hire", "Hire", 7, 115),
    301: ("Intro to bouldering", "Courses", 65, 12),
    302: ("Lead climbing course", "Courses", 190, 4),
    401: ("Kids party", "Groups", 385, 3),
    501: ("Chalk and tape", "Retail", 14, 30),
    601: ("Coffee", "Cafe", 5, 170),
    901: ("Gift card", "Gift cards", 50, 8),
}
FY26, HALF, PRIOR_HALF = (
    (date(2025, 7, 1), date(2026, 6, 30)),
    (date(2026, 7, 1), date(2026, 12, 31)),
    (date(2025, 7, 1), date(2025, 12, 31)),
)


def month_end(y, m):
    return date(y, m, calendar.monthrange(y, m)[1])


def span(y, first, last):
    return date(y, first, 1), month_end(y, last)


def within(rows, period, **match):
    return [
        r for r in rows if period[0] <= r["day"] <= period[1] and all(r[k] == v for k, v in match.items())
    ]


def total(rows, field):
    return sum(r[field] for r in rows)


def ranked(rows, key, field=None):
    """Groups by size, largest first; the lead must not be tied."""
    sums = defaultdict(float)
    for r in rows:
        sums[r[key]] += r[field] if field else 1
    order = sorted(sums.items(), key=lambda kv: -kv[1])
    assert order[0][1] > order[1][1]
    return order


def growth(new, old):
    return (new / old - 1) * 100


def write_csv(path, rows, encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as f:
        csv.writer(f).writerows(rows)


def write_xlsx(path, sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_docx(path, title, paragraphs):
    doc = Document()
    doc.add_heading(title, 1)
    for text in paragraphs:
        doc.add_paragraph(text)
    doc.save(path)


def write_text(path, paragraphs):
    path.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def turn(question, *answer):
    numbers = [round(a, 2) for a in answer if isinstance(a, int | float)]
    return {
        "question": question,
        "numbers": numbers,
        "words": [a for a in answer if isinstance(a, str | list)],
    }


def case(kind, question, *answer):
    return {"kind": kind, **turn(question, *answer), **({} if answer else {"unanswerable": True})}


def plant(true, wrong, kind):
    """Mark a place where the flawed memo differs from the true one."""
    assert true != wrong
    return f"⟦{true}¦{wrong}¦{kind}⟧"


def swap_digits(text):
    """Transpose the first unequal pair of neighbouring digits that leaves no leading zero."""
    for i in range(len(text) - 1):
        a, b = text[i], text[i + 1]
        if a.isdigit() and b.isdigit() and a != b and (b != "0" or text[:i][-1:].isdigit()):
            return text[:i] + b + a + text[i + 2 :]
    raise ValueError(text)


def write_tests(out, cases, conversations, memo):
    """The memo comes one sentence or table row to a line, with blank lines between paragraphs."""
    assert len(cases) == 16 and [len(c) for c in conversations] == [3] * 4
    for name, rows in {
        "cases.jsonl": [{"id": f"{FIRM}-{i:02d}", **c} for i, c in enumerate(cases, 1)],
        "conversations.jsonl": [{"id": f"{FIRM}-c{i}", "turns": c} for i, c in enumerate(conversations, 1)],
    }.items():
        (out / name).write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in rows), "utf-8")
    blocks = [b if b.startswith("|") else b.replace("\n", JOIN) for b in memo.strip().split("\n\n")]
    write_text(out / "true.md", [PLANT.sub(r"\1", b) for b in blocks])
    write_text(out / "flawed.md", [PLANT.sub(r"\2", b) for b in blocks])
    errors = [
        {"text": m[2], "sentence": PLANT.sub(r"\2", line), "kind": m[3]}
        for line in memo.splitlines()
        for m in PLANT.finditer(line)
    ]
    assert len(errors) == len({e["kind"] for e in errors}) == 6
    assert all(e["sentence"].count(e["text"]) == 1 for e in errors)
    (out / "errors.json").write_text(json.dumps(errors, ensure_ascii=False, indent=2) + "\n", "utf-8")


def write_exports(files, rng):
    till, members, dues, visits, incidents = [], [], [], [], []
    for y, m in MONTHS:
        for code, size in zip(SITES, (1.5, 1.0, 0.7), strict=True):
            if code == "BAL" and (y, m) < (2025, 9):
                continue
            site, busy = (
                SITES[code],
                size * (1.2 if 5 <= m <= 8 else 1) * (1.06 if y == 2026 and code != "GEE" else 0.97),
            )
            for d in (7, 14, 21, month_end(y, m).day):
                for plu, (item, category, price, usual) in ITEMS.items():
                    price = round(price * 1.06 * 2) / 2 if date(y, m, d) >= HALF[0] and plu != 901 else price
                    entries = [("S", max(1, round(usual * busy * rng.uniform(0.7, 1.3))))]
                    entries += [
                        (k, rng.randint(1, max(1, usual // 15)))
                        for k, p in (("R", 0.1), ("V", 0.08), ("C", 0.06))
                        if rng.random() < p
                    ]
                    for kind, qty in entries:
                        qty = -qty if kind == "R" else qty
                        till.append(
                            {
                                "day": date(y, m, d),
                                "code": code,
                                "site": site,
                                "plu": plu,
                                "item": item,
                                "category": category,
                                "kind": kind,
                                "qty": qty,
                                "price": price,
                                "net": qty * price / 1.1,
                            }
                        )
            visits.append(
                {"day": date(y, m, 1), "site": site, "n": round(4300 * busy * rng.uniform(0.9, 1.1))}
            )
            for _ in range(rng.randint(1, 6)):
                incidents.append(
                    {
                        "day": date(y, m, rng.randint(1, 28)),
                        "site": site,
                        "area": rng.choices(["Bouldering", "Ropes", "Training area"], [6, 2, 2])[0],
                        "sev": rng.choices([1, 2, 3], [6, 3, 1])[0],
                    }
                )
    for _ in range(2700):
        code = rng.choices(list(SITES), [48, 32, 20])[0]
        first = date(2025, 9, 1) if code == "BAL" else date(2023, 1, 1)
        day = first + timedelta(rng.randint(0, (Y26[1] - first).days))
        end = day + timedelta(60 + int(rng.expovariate(1 / 620)))
        end = end.replace(day=15)
        if end >= Y25[0]:
            members.append(
                {
                    "day": day,
                    "end": end if end <= Y26[1] else None,
                    "code": code,
                    "site": SITES[code],
                    "plan": rng.choices(["Adult", "Student", "Family", "Staff"], [58, 26, 12, 4])[0],
                }
            )
    members.sort(key=lambda r: r["day"])
    for y, m in MONTHS:
        for code, site in SITES.items():
            for plan, fee in (("Adult", 89), ("Student", 69), ("Family", 165)):
                n = len(paying(members, month_end(y, m), code=code, plan=plan))
                failed = round(n * rng.uniform(0.01, 0.05))
                if n:
                    dues.append(
                        {
                            "day": date(y, m, 28),
                            "code": code,
                            "site": site,
                            "plan": plan,
                            "n": n,
                            "failed": failed,
                            "fee": fee,
                            "net": (n - failed) * fee / 1.1,
                        }
                    )
    write_csv(
        files / "till_summary_2025-2026.csv",
        [["period_end", "site", "plu", "txn", "units", "price_inc"]]
        + [
            [
                t["day"],
                t["code"].lower() if t["day"] < date(2025, 5, 1) else t["code"],
                t["plu"],
                t["kind"],
                t["qty"],
                f"{t['price']:.2f}",
            ]
            for t in sorted(till, key=lambda t: t["day"])
        ],
    )
    write_csv(files / "plu_list.csv", [["PLU", "Item", "Cat"]] + [[k, *v[:2]] for k, v in ITEMS.items()])
    write_csv(
        files / "direct_debit_runs.csv",
        [["Run date", "Site", "Plan", "Debits raised", "Dishonoured", "Fee inc GST"]]
        + [[f"{d['day']:%d/%m/%Y}", d["code"], d["plan"], d["n"], d["failed"], d["fee"]] for d in dues],
    )
    write_xlsx(
        files / "Member list 31 Dec 2026.xlsx",
        {
            "Members": [["Mbr No", "Home Site", "Plan", "Joined", "Ended"]]
            + [
                [
                    f"M{10001 + i}",
                    r["site"],
                    r["plan"].lower() if rng.random() < 0.1 else r["plan"],
                    r["day"],
                    r["end"],
                ]
                for i, r in enumerate(members)
            ]
        },
    )
    write_xlsx(
        files / "Ops tracker.xlsx",
        {
            "Check-ins": [["Centre", *[f"{date(y, m, 1):%b %Y}" for y, m in MONTHS]]]
            + [
                [s, *[total(within(visits, span(y, m, m), site=s), "n") or None for y, m in MONTHS]]
                for s in SITES.values()
            ],
            "Incidents": [["Ref", "Date", "Centre", "Area", "Sev"]]
            + [
                [f"INC{i:04d}", r["day"], r["site"], r["area"], r["sev"]]
                for i, r in enumerate(sorted(incidents, key=lambda r: r["day"]), 1)
            ],
        },
    )
    takings = [t for t in till if t["kind"] in "SR" and t["plu"] != 901]
    months = [(2026 + (m < 7), m) for m in [*range(7, 13), *range(1, 7)]]
    budget = {}
    for site, stretch in zip(SITES.values(), (0.97, 1.08, 1.04), strict=True):
        level = total(within(takings + dues, HALF, site=site), "net") / 6.2 * stretch
        budget[site] = [int(round(level * (1.1 if 5 <= m <= 8 else 1), -2)) for _, m in months]
    write_xlsx(
        files / "Budget FY27.xlsx",
        {
            "Revenue": [
                ["Revenue budget FY27, ex GST"],
                ["Centre", *[date(y, m, 1) for y, m in months], "FY27"],
                *[[s, *v, sum(v)] for s, v in budget.items()],
            ]
        },
    )
    return takings, dues, members, visits, incidents, budget


def paying(members, day, **match):
    return [
        r
        for r in within(members, (date.min, day), **match)
        if r["plan"] != "Staff" and (r["end"] is None or r["end"] > day)
    ]


def write_documents(files):
    write_text(
        files / "how-we-report.md",
        [
            "# How we report at Quollrock Climbing",
            "Hi and welcome! We have three centres: Brunswick (BWK), Geelong (GEE) and Ballarat (BAL), which opened in September 2025. We use the normal Australian financial year, so FY26 ran from July 2025 to June 2026.",
            "Revenue has two parts, the tills and the membership direct debits. Both systems show prices with 10% GST in them, and every dollar figure we report is ex GST. For memberships, count only the debits that went through; dishonoured ones are not chased.",
            "The tills are closed off four times a month. S lines are sales and R lines are refunds (the units are already negative), and we always quote dollars and units net of refunds. V is a voided mis-key and C is a comp we gave away, so neither counts as sold, although both show a price. Selling a gift card isn't revenue either: it gets rung up as an ordinary sale when somebody spends it.",
            "A member is active from the day they join until the Ended date. A family membership counts as one. The crew climb free on the Staff plan, so leave them out of member numbers, joins and cancellations. When we say like-for-like we mean Brunswick and Geelong only.",
        ],
    )
    write_docx(
        files / "Duty manager guide.docx",
        "Duty manager guide",
        [
            "Log every incident in the ops tracker before you go home. Severity 1 is a scrape or a near miss, 2 needed a doctor or physio, and 3 means we called an ambulance. Our insurer treats 2 and 3 as reportable and must hear from us within 48 hours.",
            "The incident rate that goes to the directors is reportable incidents per 10,000 check-ins. Check-ins come off the door scanner and cover members and casuals alike.",
            "Members can cancel with 14 days' notice once they have done two months. Kids parties need one instructor for every 8 children. Auto belays go away for service every 12 months.",
        ],
    )


def make_tests(takings, dues, members, visits, incidents, budget):
    def revenue(period, **match):
        return total(within(takings + dues, period, **match), "net")

    def tills(period, field="net", **match):
        return total(within(takings, period, **match), field)

    def checkins(period, **match):
        return total(within(visits, period, **match), "n")

    def reportable(period, **match):
        return sum(r["sev"] > 1 for r in within(incidents, period, **match))

    def like(period):
        return revenue(period) - revenue(period, site="Ballarat")

    def joins(period, **match):
        return sum(r["plan"] != "Staff" for r in within(members, period, **match))

    def leavers(period):
        return sum(r["plan"] != "Staff" and period[0] <= (r["end"] or date.max) <= period[1] for r in members)

    plan = {s: sum(v[:6]) for s, v in budget.items()}
    gaps = {s: revenue(HALF, site=s) - plan[s] for s in plan}
    behind = min(gaps, key=gaps.get)
    categories = ranked(within(takings, Y26), "category", "net")
    active, last_year = len(paying(members, Y26[1])), len(paying(members, Y25[1]))
    lfl = growth(like(HALF), like(PRIOR_HALF))
    cases = [
        case("total", "What was total revenue for FY26?", revenue(FY26)),
        case(
            "period",
            "How much revenue did Geelong make in the December 2026 quarter?",
            revenue(span(2026, 10, 12), site="Geelong"),
        ),
        case("total", "Membership revenue for calendar 2026?", total(within(dues, Y26), "net")),
        case(
            "ranking",
            "After casual entry, which till category earned the most in calendar 2026, and how much?",
            *categories[1],
        ),
        case("balance", "How many active members did we have at 31 December 2026?", active),
        case("count", "How many members cancelled during FY26?", leavers(FY26)),
        case(
            "growth",
            "What was like-for-like revenue growth for July to December 2026 on the same months of 2025, in percent?",
            abs(lfl),
        ),
        case(
            "budget",
            "Which centre is furthest behind budget for FY27 to the end of December, and by how many dollars?",
            behind,
            -gaps[behind],
        ),
        case("rate", "What was our incident rate for calendar 2026?", 1e4 * reportable(Y26) / checkins(Y26)),
        case(
            "rate",
            "What percentage of direct debits bounced in FY26, by number?",
            100 * total(within(dues, FY26), "failed") / total(within(dues, FY26), "n"),
        ),
        case(
            "count",
            "How many adult day passes did Brunswick sell in July 2026?",
            tills(span(2026, 7, 7), "qty", plu=101, site="Brunswick"),
        ),
        case(
            "total",
            "How many check-ins has Ballarat had from opening to the end of 2026?",
            checkins((Y25[0], Y26[1]), site="Ballarat"),
        ),
        case("document", "How many hours do we have to tell the insurer about a reportable incident?", 48),
        case(
            "document",
            "How much notice does a member need to give to cancel?",
            ["14 days", "14-day", "fourteen days", "two weeks"],
        ),
        case("unanswerable", "What were wages as a percentage of revenue in FY26?"),
        case("unanswerable", "What's the most common reason members give for leaving?"),
    ]
    assert categories[0][0] == "Casual entry"
    conversations = [
        [
            turn("What was cafe revenue in FY26?", tills(FY26, category="Cafe")),
            turn("Just Brunswick?", tills(FY26, category="Cafe", site="Brunswick")),
            turn("How many coffees is that?", tills(FY26, "qty", category="Cafe", site="Brunswick")),
        ],
        [
            turn("How many new members joined in calendar 2026?", joins(Y26)),
            turn("How many of them were students?", joins(Y26, plan="Student")),
            turn(
                "And how many of those students are still with us?",
                sum(r["end"] is None for r in within(members, Y26, plan="Student")),
            ),
        ],
        [
            turn(
                "Which centre had the most check-ins in calendar 2026?",
                ranked(within(visits, Y26), "site", "n")[0][0],
            ),
            turn("How many?", checkins(Y26, site="Brunswick")),
            turn("And how many reportable incidents there that year?", reportable(Y26, site="Brunswick")),
        ],
        [
            turn("What was revenue in November 2026?", revenue(span(2026, 11, 11))),
            turn("What was the budget for that month?", sum(v[4] for v in budget.values())),
            turn("What about actual revenue for the month after?", revenue(span(2026, 12, 12))),
        ],
    ]
    table = "\n".join(
        f"| {s} | ${revenue(HALF, site=s):,.0f} | ${plan[s]:,} | {len(paying(members, Y26[1], site=s))} |"
        for s in plan
    )
    fees, door = total(within(dues, HALF), "net"), f"{checkins(HALF):,}"
    memo = f"""
# Quollrock Climbing: half-year update, July to December 2026

Revenue for the half was ${revenue(HALF):,.0f}, compared with ${revenue(PRIOR_HALF):,.0f} a year ago and a budget of ${sum(plan.values()):,}.
Like-for-like revenue grew {plant(f"{lfl:.1f}%", f"{growth(revenue(HALF), revenue(PRIOR_HALF)):.1f}%", "wrong scope")}.
Memberships brought in ${fees:,.0f}, or {100 * fees / revenue(HALF):.1f}% of the total.
Casual entry earned {plant(f"${tills(HALF, category='Casual entry'):,.0f}", f"${tills(HALF, category='Casual entry') * 1.1:,.0f}", "tax included")}.
Courses added ${tills(HALF, category="Courses"):,.0f} and the cafe ${tills(HALF, category="Cafe"):,.0f}.
{plant(behind, "Brunswick", "wrong name")} is furthest behind budget, by ${-gaps[behind]:,.0f}.

| Centre | Revenue | Budget | Active members at 31 December |
|---|---|---|---|
{table}

We finished December with {active:,} active members, against {last_year:,} a year earlier.
That is a net gain of {plant(str(active - last_year), str(active - last_year + 40), "arithmetic slip")} over twelve months.
During the half {joins(HALF)} members joined and {leavers(HALF)} cancelled.
We hosted {tills(HALF, "qty", plu=401)} paid kids parties.

The door scanners recorded {plant(door, swap_digits(door), "transposed digits")} check-ins in the half.
There were {reportable(HALF)} reportable incidents, a rate of {1e4 * reportable(HALF) / checkins(HALF):.1f} per 10,000 check-ins.
Duty managers are reminded that the insurer must hear of these within {plant("48 hours", "72 hours", "document fact")}.
"""
    assert lfl > 0 and active > last_year
    return cases, conversations, memo


def main(out):
    files = out / "files"
    files.mkdir(parents=True, exist_ok=True)
    data = write_exports(files, random.Random(SEED))
    write_documents(files)
    write_tests(out, *make_tests(*data))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
