"""Write the office folder, questions and memos of an invented Ohio pest control company."""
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

FIRM, SEED, JOIN = "pest_control", 4107, " "
BRANCHES = {"10": "Dayton", "20": "Springfield", "30": "Lima", "40": "Troy"}
SERVICES = {  # description, line, unit, rate, most units, weight
    "GP1": ("General pest, perimeter", "General Pest", "visit", 135, 1, 30),
    "GP2": ("Cockroach clean-out", "General Pest", "room", 85, 5, 10),
    "RD1": ("Rodent station service", "Rodent", "station", 18, 24, 20),
    "RD2": ("Rodent exclusion work", "Rodent", "hour", 110, 7, 7),
    "TM1": ("Termite liquid barrier", "Termite", "linear ft", 7.5, 260, 6),
    "TM2": ("Termite annual inspection", "Termite", "visit", 160, 1, 7),
    "BB1": ("Bed bug heat treatment", "Bed Bug", "room", 420, 4, 6),
    "MQ1": ("Mosquito yard treatment", "Mosquito", "half acre", 79, 4, 14),
}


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
    stems = [
        "Alderpost",
        "Brackenmere",
        "Cindervale",
        "Dunmarrow",
        "Elmwhistle",
        "Foxhallow",
        "Glenquill",
        "Hartwicke",
        "Ivorden",
        "Juniperry",
        "Kestrelby",
        "Larkmoor",
        "Marlpit",
        "Nettlecombe",
        "Orrindale",
    ]
    trades = {
        "Diner": "Food Service",
        "Bakery": "Food Service",
        "Apartments": "Multi-Family",
        "Care Home": "Healthcare",
        "Logistics": "Warehouse",
        "Inn": "Hospitality",
    }
    customers = [
        {
            "acct": 1001 + i,
            "name": f"{s} {t}",
            "segment": trades[t],
            "br": rng.choices(list(BRANCHES), [4, 3, 2, 2])[0],
            "size": rng.lognormvariate(0, 0.6),
        }
        for i, (s, t) in enumerate((s, t) for s in stems for t in trades)
    ]
    customers += [
        {
            "acct": 5000 + int(b),
            "name": f"Homeowners - {n} route",
            "segment": "Residential",
            "br": b,
            "size": 9,
        }
        for b, n in BRANCHES.items()
    ]
    customers.append(
        {"acct": 9000, "name": "Brindlewick shop & yard", "segment": "House", "br": "10", "size": 1.5}
    )
    jobs, credits = [], []
    for y, m in MONTHS:
        season = 1 + 0.35 * (5 <= m <= 9) - 0.2 * (m in (1, 2, 12))
        for _ in range(int(rng.uniform(172, 190) * season * (1.07 if y == 2026 else 1))):
            c = rng.choices(customers, [c["size"] for c in customers])[0]
            codes = [k for k in SERVICES if k != "MQ1" or 4 <= m <= 9]
            code = rng.choices(codes, [SERVICES[k][5] for k in codes])[0]
            _, line, _, rate, most, _ = SERVICES[code]
            j = {
                **c,
                "day": date(y, m, rng.randint(1, month_end(y, m).day)),
                "code": code,
                "line": line,
                "branch": BRANCHES[c["br"]],
                "tech": f"T{c['br'][0]}{rng.randint(1, 3)}",
                "qty": rng.randint(max(1, most // 3), most),
                "rate": round(rate * (1.04 if y == 2026 else 1), 2),
                "disc": rng.choice([0, 0, 0, 0, 5, 10]),
                "type": "RS"
                if rng.random() < (0.16 if line == "Bed Bug" else 0.06)
                else rng.choice(["RT", "RT", "OT"]),
                "stat": rng.choices(["CMP", "CXL", "NAH"], [91, 5, 4])[0],
            }
            j["value"] = j["qty"] * j["rate"] * (1 - j["disc"] / 100)
            jobs.append(j)
    jobs.sort(key=lambda j: j["day"])
    for i, j in enumerate(jobs):
        j["wo"] = 240001 + i
        day = j["day"] + timedelta(rng.randint(3, 30))
        if (
            j["stat"] == "CMP"
            and j["type"] != "RS"
            and j["acct"] != 9000
            and day <= Y26[1]
            and rng.random() < 0.04
        ):
            credits.append({**j, "day": day, "value": round(j["value"] * rng.choice([0.25, 0.5, 1]), 2)})
    credits.sort(key=lambda c: c["day"])
    write_csv(
        files / "work_orders_2025-2026.csv",
        [["WO_NO", "SVC_DT", "ACCT", "BR", "TECH", "SVC_CD", "WO_TYP", "QTY", "RATE", "DISC_PCT", "STAT"]]
        + [
            [
                j["wo"],
                f"{j['day']:%m/%d/%Y}",
                j["acct"],
                j["br"],
                j["tech"],
                j["code"],
                j["type"],
                j["qty"],
                f"{j['rate']:.2f}",
                j["disc"] or "",
                j["stat"].lower() if rng.random() < 0.05 else j["stat"],
            ]
            for j in jobs
        ],
    )
    write_csv(
        files / "credit_memos.csv",
        [["CM #", "Issued", "Orig WO", "Acct", "Br", "Amount", "Reason"]]
        + [
            [
                f"CM-{701 + i}",
                f"{c['day']:%m/%d/%Y}",
                c["wo"],
                c["acct"],
                c["br"],
                f"${c['value']:,.2f}",
                rng.choice(["Goodwill", "Billing error", "Late arrival"]),
            ]
            for i, c in enumerate(credits)
        ],
    )
    write_xlsx(
        files / "master_lists.xlsx",
        {
            "Accounts": [["Acct", "Acct Name", "Segment", "Br"]]
            + [
                [
                    c["acct"],
                    c["name"],
                    c["segment"].upper() if rng.random() < 0.15 else c["segment"],
                    int(c["br"]),
                ]
                for c in customers
            ],
            "Services": [["Svc Cd", "Descr", "Svc Line", "UOM"]] + [[k, *v[:3]] for k, v in SERVICES.items()],
            "Branches": [["Br", "Branch"]] + [[int(k), v] for k, v in BRANCHES.items()],
        },
    )
    billed = [j for j in jobs if j["stat"] == "CMP" and j["type"] != "RS" and j["acct"] != 9000]
    budget = {
        n: [
            int(
                round(total(within(billed, span(2025, m, m), branch=n), "value") * rng.uniform(1.05, 1.2), -2)
            )
            for m in range(1, 13)
        ]
        for n in BRANCHES.values()
    }
    write_xlsx(
        files / "Budget 2026 FINAL.xlsx",
        {
            "Net revenue": [
                ["Brindlewick Pest Control - 2026 net revenue budget ($)"],
                [],
                ["Branch", *calendar.month_abbr[1:], "Year"],
                *[[n, *v, sum(v)] for n, v in budget.items()],
                ["Company", *map(sum, zip(*budget.values(), strict=True)), sum(map(sum, budget.values()))],
            ]
        },
    )
    aging = []
    for y, m in MONTHS:
        for b, n in BRANCHES.items():
            base = total(within(billed, span(y, m, m), branch=n), "value")
            parts = [round(base * p * rng.uniform(0.7, 1.3), 2) for p in (0.8, 0.3, 0.12, 0.09)]
            aging.append(
                {
                    "day": month_end(y, m),
                    "br": b,
                    "branch": n,
                    "parts": parts,
                    "all": sum(parts),
                    "late": sum(parts[2:]),
                }
            )
    write_csv(
        files / "ar_aging_month_end.csv",
        [["AS_OF", "BR", "D0_30", "D31_60", "D61_90", "D91_PLUS"]]
        + [[f"{a['day']:%m/%d/%Y}", a["br"], *a["parts"]] for a in aging],
    )
    return jobs, billed, credits, budget, aging


def write_documents(files):
    write_docx(
        files / "Office handbook.docx",
        "Brindlewick Pest Control: office handbook",
        [
            "Welcome to the office. We run four branches and close the books on the calendar year. Almost everything you will be asked for starts from the work order export, which has one line for each visit we put on the schedule.",
            "A work order ends up CMP (completed), CXL (canceled) or NAH (nobody home, or no access). Only completed work is billed: quantity times rate, less the discount percentage if there is one. Sales tax is added on the invoice and never appears in these exports.",
            "RT is routine contract work and OT is a one-time job. RS is a re-service under our guarantee, which everyone calls a callback. The system fills in the usual rate on callbacks, but the customer never pays for one. We also treat our own shop and yard under account 9000; keep that account out of every report, counts and rates included.",
            "When the owners say revenue they mean billed work less credit memos, with each credit taken in the month it was issued, and that is how the budget is set for the company and the branches. Tables by service line, segment, customer or technician are run on billings, before credits.",
            "Homeowners are pooled into one account per branch route, so skip those when you rank customers. Commercial accounts are on 30 day terms, and anything more than 60 days old on the aging counts as delinquent.",
        ],
    )
    write_text(
        files / "service_meeting_notes.md",
        [
            "# Service managers' meeting, February 10, 2026",
            "Branches have been working out the callback rate in different ways. From now on, and for any look back, it is completed re-services divided by completed paid visits in the same period. The goal is to get it under 6%.",
            "The guarantee stays at 45 days for general pest and rodent work. Bed bug heat treatments are guaranteed for 90 days, provided the customer followed the prep sheet.",
            "The 4% price increase went in on January 1 with few complaints. Lima asked again about a second heat trailer; we will look at it after the summer. A $35 trip charge for no-access visits was discussed and turned down.",
        ],
    )


def make_tests(jobs, billed, credits, budget, aging):
    def billings(period, **match):
        return total(within(billed, period, **match), "value")

    def revenue(period, **match):
        return billings(period, **match) - total(within(credits, period, **match), "value")

    def callbacks(period, **match):
        return len(within(outside, period, stat="CMP", type="RS", **match))

    def callback_rate(period, **match):
        return 100 * callbacks(period, **match) / len(within(billed, period, **match))

    def owed(y, m, field="all", **match):
        return total(within(aging, span(y, m, m), **match), field)

    outside = [j for j in jobs if j["acct"] != 9000]
    r26, r25, plan = revenue(Y26), revenue(Y25), sum(map(sum, budget.values()))
    year = within(billed, Y26)
    lines = ranked(year, "line", "value")
    clients = ranked([j for j in year if j["segment"] != "Residential"], "name", "value")
    worst = max(BRANCHES.values(), key=lambda n: callback_rate(Y26, branch=n))
    best_month = max(range(1, 13), key=lambda m: revenue(span(2026, m, m)))
    no_access = 100 * len(within(outside, Y26, stat="NAH")) / len(within(outside, Y26))
    cases = [
        case("total", "What was our revenue for 2026?", r26),
        case(
            "period",
            "How much revenue did Springfield bring in during Q3 2026?",
            revenue(span(2026, 7, 9), branch="Springfield"),
        ),
        case("ranking", "Which service line billed the most last year, and how much?", *lines[0]),
        case(
            "ranking",
            "Who were our top three commercial customers in 2026? Just the names.",
            *[n for n, _ in clients[:3]],
        ),
        case("rate", "What was the callback rate in 2026?", callback_rate(Y26)),
        case("growth", "By what percent did revenue change from 2025 to 2026?", abs(growth(r26, r25))),
        case(
            "budget",
            "How many dollars over or under budget did Dayton finish 2026?",
            abs(revenue(Y26, branch="Dayton") - sum(budget["Dayton"])),
        ),
        case("balance", "How much did customers owe us at year end 2026?", owed(2026, 12)),
        case(
            "balance",
            "How much of the AR was delinquent at the end of September 2026, in dollars?",
            owed(2026, 9, "late"),
        ),
        case(
            "count",
            "How many paid visits did we complete in June 2026?",
            len(within(billed, span(2026, 6, 6))),
        ),
        case(
            "total", "What did we bill food service accounts in 2025?", billings(Y25, segment="Food Service")
        ),
        case("rate", "What percentage of all 2026 work orders ended as nobody home?", no_access),
        case(
            "total",
            "How many linear feet of termite barrier did we get paid for in 2026?",
            total(within(billed, Y26, code="TM1"), "qty"),
        ),
        case("document", "How many days do we guarantee a bed bug heat job?", 90),
        case("unanswerable", "What did we spend on chemicals in 2026?"),
        case("unanswerable", "What's the average drive time between stops for the Lima techs?"),
    ]
    conversations = [
        [
            turn("What was Troy's revenue in 2026?", revenue(Y26, branch="Troy")),
            turn("And the year before?", revenue(Y25, branch="Troy")),
            turn(
                "What's that as a percent change?",
                abs(growth(revenue(Y26, branch="Troy"), revenue(Y25, branch="Troy"))),
            ),
        ],
        [
            turn("Which branch had the worst callback rate in 2026?", worst),
            turn("What was their rate?", callback_rate(Y26, branch=worst)),
            turn("How many callbacks is that?", callbacks(Y26, branch=worst)),
        ],
        [
            turn("How much did we bill for mosquito work in 2026?", billings(Y26, line="Mosquito")),
            turn("Just July?", billings(span(2026, 7, 7), line="Mosquito")),
            turn("Same month for rodent?", billings(span(2026, 7, 7), line="Rodent")),
        ],
        [
            turn("How much did we issue in credit memos in 2026?", total(within(credits, Y26), "value")),
            turn("How many memos was that?", len(within(credits, Y26))),
            turn(
                "Which branch gave back the most dollars?",
                ranked(within(credits, Y26), "branch", "value")[0][0],
            ),
        ],
    ]
    rows = []
    for n in BRANCHES.values():
        now = f"{revenue(Y26, branch=n):,.0f}"
        if n == "Lima":
            now = plant(now, swap_digits(now), "transposed digits")
        rows.append(f"| {n} | {now} | {revenue(Y25, branch=n):,.0f} | {sum(budget[n]):,} |")
    table = "\n".join(rows)
    side = ("above", "below") if r26 > plan else ("below", "above")
    memo = f"""
# Brindlewick Pest Control: 2026 in review

Revenue for 2026 was ${r26:,.0f}, against ${r25:,.0f} in 2025, a change of {growth(r26, r25):+.1f}%.
That left us ${abs(r26 - plan):,.0f} {plant(*side, "wrong direction")} the budget of ${plan:,}.
Our best month was {calendar.month_name[best_month]}, with revenue of ${revenue(span(2026, best_month, best_month)):,.0f}.
We issued {len(within(credits, Y26))} credit memos during the year, worth ${total(within(credits, Y26), "value"):,.0f}.

| Branch | 2026 revenue ($) | 2025 revenue ($) | 2026 budget ($) |
|---|---|---|---|
{table}

{lines[0][0]} was the largest service line, billing ${lines[0][1]:,.0f}, or {100 * lines[0][1] / billings(Y26):.1f}% of all billings.
Mosquito work billed {plant(f"${billings(Y26, line='Mosquito'):,.0f}", f"${billings(Y25, line='Mosquito'):,.0f}", "wrong period")} in 2026.
Our largest commercial customer was {plant(clients[0][0], clients[3][0], "wrong name")}, with billings of ${clients[0][1]:,.0f}.
Food service accounts were billed ${billings(Y26, segment="Food Service"):,.0f}.

Technicians completed {plant(f"{len(year):,}", f"{len(within(outside, Y26, stat='CMP')):,}", "excluded rows counted")} paid visits in 2026.
They also went back on {callbacks(Y26)} callbacks, a callback rate of {callback_rate(Y26):.1f}% compared with {callback_rate(Y25):.1f}% in 2025.
The goal is a rate under {plant("6%", "8%", "document fact")}.
Nobody was home for {no_access:.1f}% of the year's work orders.

Customers owed us ${owed(2026, 12):,.0f} at December 31, of which ${owed(2026, 12, "late"):,.0f} was delinquent.
A year earlier receivables stood at ${owed(2025, 12):,.0f}.
"""
    return cases, conversations, memo


def main(out):
    files = out / "files"
    files.mkdir(parents=True, exist_ok=True)
    data = write_exports(files, random.Random(SEED))
    write_documents(files)
    write_tests(out, *make_tests(*data))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
