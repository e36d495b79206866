"""Write the office folder, questions and memos of an invented English firm of funeral directors."""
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

FIRM, SEED, JOIN = "funeral_directors", 5219, " "
OFFICES = {"LUD": "Ludlow", "LEO": "Leominster", "BRI": "Bridgnorth", "TEN": "Tenbury"}
ITEMS = {  # description, group, price
    "P100": ("Professional services, attended", "Professional fees", 2150),
    "P200": ("Professional services, unattended", "Professional fees", 995),
    "C110": ("Teme veneered coffin", "Coffins", 540),
    "C120": ("Clee solid oak coffin", "Coffins", 1390),
    "C130": ("Willow coffin", "Coffins", 920),
    "C140": ("Simple coffin", "Coffins", 295),
    "V100": ("Hearse", "Vehicles", 395),
    "V200": ("Limousine", "Vehicles", 245),
    "S100": ("Order of service, per copy", "Sundries", 1.8),
    "D100": ("Crematorium fee", "Disbursements", 985),
    "D200": ("Cemetery and gravedigger", "Disbursements", 1650),
    "D300": ("Minister or celebrant", "Disbursements", 240),
}
FY = (date(2025, 4, 1), date(2026, 3, 31))
YTD, PRIOR_YTD = (date(2026, 4, 1), date(2026, 12, 31)), (date(2025, 4, 1), date(2025, 12, 31))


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


def order_for(rng, kind):
    if kind == "DIR":
        return [("P200", 1), ("C140", 1), ("D100", 1)]
    order = [
        ("P100", 1),
        (rng.choices(["C110", "C120", "C130"], [6, 2, 2])[0], 1),
        ("V100", 1),
        ("D100" if kind == "CRM" else "D200", 1),
    ]
    extras = [("V200", rng.choice([1, 1, 2, 3])), ("S100", rng.choice([40, 60, 80, 120])), ("D300", 1)]
    return order + [e for e in extras if rng.random() < 0.55]


def write_exports(files, rng):
    register, lines = [], []
    for y, m in [*MONTHS, (2027, 1)]:
        count = 14 if y == 2027 else rng.randint(36, 46) + 10 * (m in (1, 2, 3, 12))
        for d in sorted(
            rng.randint(11, 22) if y == 2027 else rng.randint(1, month_end(y, m).day) for _ in range(count)
        ):
            day = date(y, m, d)
            if day.weekday() > 4:
                day += timedelta(-2 if d > 3 else 2)
            off = rng.choices(list(OFFICES), [36, 28, 23, 13])[0]
            f = {
                "ref": f"F{8200 + len(register)}",
                "day": day,
                "off": off,
                "office": OFFICES[off],
                "type": rng.choices(["CRM", "BUR", "DIR"], [62, 21, 14 if y == 2025 else 23])[0],
                "pay": rng.choices(["Private", "Plan", "Council"], [74, 22, 4])[0],
                "sts": "A" if y == 2027 else rng.choices(["C", "T"], [96, 4])[0],
                "income": 0,
                "disb": 0,
            }
            for code, qty in order_for(rng, f["type"]):
                name, group, price = ITEMS[code]
                price = round(price * (1.05 if day >= YTD[0] else 1), 2)
                price = round(price * 0.55, 2) if code == "D100" and f["type"] == "DIR" else price
                lines.append(
                    {
                        **f,
                        "code": code,
                        "item": name,
                        "group": group,
                        "qty": qty,
                        "price": price,
                        "value": qty * price,
                    }
                )
                f["disb" if group == "Disbursements" else "income"] += qty * price
            if rng.random() < 0.09:
                cut = -rng.choice([100, 150, 250])
                lines.append(
                    {
                        **f,
                        "code": "A900",
                        "item": "Allowance",
                        "group": "Allowances",
                        "qty": 1,
                        "price": cut,
                        "value": cut,
                    }
                )
                f["income"] += cut
            register.append(f)
    write_xlsx(
        files / "Funeral register.xlsx",
        {
            "Register": [["File Ref", "Funeral Dt", "Off", "Svc Type", "Payer", "Sts"]]
            + [
                [
                    f["ref"],
                    f["day"],
                    f["off"],
                    f["type"],
                    rng.choice([f["pay"]] * 6 + [f["pay"].upper(), f["pay"].lower()]),
                    f["sts"],
                ]
                for f in register
            ]
        },
    )
    write_csv(
        files / "account_lines.csv",
        [["line_id", "file_ref", "item_cd", "qty", "unit_gbp"]]
        + [[50001 + i, x["ref"], x["code"], x["qty"], f"{x['price']:.2f}"] for i, x in enumerate(lines)],
    )
    write_csv(
        files / "item_codes.csv",
        [
            ["item_cd", "descr", "grp"],
            *[[k, *v[:2]] for k, v in ITEMS.items()],
            ["A900", "Allowance to family", "Allowances"],
        ],
    )
    done = [f for f in register if f["sts"] == "C"]
    budget, sheets = {}, {}
    for start, base in ((2025, 122000), (2026, 131000)):
        months = [(start + (m < 4), m) for m in [*range(4, 13), 1, 2, 3]]
        rows = [
            [f"Income budget {start}/{start - 1999} (£)"],
            ["Office", *[f"{date(y, m, 1):%b-%y}" for y, m in months], "Total"],
        ]
        for name, share in zip(OFFICES.values(), (0.36, 0.28, 0.23, 0.13), strict=True):
            values = [
                int(round(base * share * (1.18 if m in (1, 2, 3, 12) else 0.95), -2)) for _, m in months
            ]
            budget[name, start] = values
            rows.append([name, *values, sum(values)])
        sheets[f"{start}-{start - 1999}"] = rows
    write_xlsx(files / "Income budgets.xlsx", sheets)
    trust, live, fund = [], 1180, 4_390_000.0
    for y, m in MONTHS:
        sold, used = rng.randint(7, 19), len(within(done, span(y, m, m), pay="Plan"))
        live += sold - used
        fund = round(fund * rng.uniform(0.998, 1.007) + sold * 4150 - used * 3900, 2)
        trust.append({"day": month_end(y, m), "sold": sold, "used": used, "live": live, "fund": fund})
    write_csv(
        files / "plan_trust_statement.csv",
        [["Month end", "Plans sold", "Plans redeemed", "Live plans c/f", "Fund value c/f"]]
        + [[f"{t['day']:%d/%m/%Y}", t["sold"], t["used"], t["live"], f"£{t['fund']:,.2f}"] for t in trust],
        "utf-8-sig",
    )
    survey = [
        {**f, "score": rng.choices([5, 6, 7, 8, 9, 10, None], [1, 2, 5, 12, 28, 48, 4])[0]}
        for f in done
        if rng.random() < 0.45
    ]
    write_csv(
        files / "family_feedback.csv",
        [["File", "Office", "Score (0-10)"]]
        + [
            [s["ref"], s["office"].upper() if rng.random() < 0.2 else s["office"], s["score"]] for s in survey
        ],
    )
    return done, [x for x in lines if x["sts"] == "C"], budget, trust, [s for s in survey if s["score"]]


def write_documents(files):
    write_docx(
        files / "Notes for the new bookkeeper.docx",
        "Thrupple & Wexcombe, Funeral Directors: notes on the books",
        [
            "Our year runs from 1 April to 31 March, so 2025/26 ended last spring. Every funeral has a file in the register, and its charges are in the account lines under the same reference. The offices are Ludlow (LUD), Leominster (LEO), Bridgnorth (BRI) and Tenbury (TEN).",
            "We take a funeral into the figures on the day it takes place, and only when the file is marked C for conducted. A means arranged but still to come. T means that the family transferred to another firm; the estimate stays on the system, but nothing is charged and it is not one of our funerals.",
            "Do remember that disbursements (the crematorium, the cemetery, the minister) are other people's fees, which we pay and pass on at cost. They appear on the family's account but are no part of our income, or turnover as the bank calls it. Allowances are keyed as minus lines and do come off income. There is no VAT in any of these figures.",
            "CRM is an attended cremation, BUR a burial and DIR a direct cremation with no service. When the partners ask for the average funeral they want income divided by funerals conducted, all three sorts together.",
            "Money for pre-paid plans goes straight to the trust and is not ours. A plan funeral becomes income like any other when we conduct it.",
        ],
    )
    write_text(
        files / "partners_meeting_oct_2026.txt",
        [
            "PARTNERS' MEETING, 14 October 2026, Ludlow",
            "Direct cremation keeps growing and the partners asked to see its share of funerals each quarter. The April price rise of 5% has drawn little comment.",
            "Feedback cards: we will go on quoting family satisfaction as the percentage of scored cards that give us 9 or 10, placed by the date of the funeral. Cards sent back without a score are ignored. We aim for 85%.",
            "It was agreed to keep the deposit for an attended funeral at £1,250, with the balance due 28 days after the service. The Leominster hearse is to be replaced in 2027, and up to £118,000 was approved for it.",
        ],
    )


def make_tests(done, lines, budget, trust, survey):
    def income(period, **match):
        return total(within(done, period, **match), "income")

    def count(period, **match):
        return len(within(done, period, **match))

    def average(period, **match):
        return income(period, **match) / count(period, **match)

    def direct(period):
        return 100 * count(period, type="DIR") / count(period)

    def satisfied(period):
        cards = within(survey, period)
        return 100 * sum(c["score"] >= 9 for c in cards) / len(cards)

    def plans(period, field):
        return total(within(trust, period), field)

    plan = sum(sum(budget[n, 2026][:9]) for n in OFFICES.values())
    offices = ranked(within(done, FY), "office", "income")
    coffins = ranked(within(lines, Y26, group="Coffins"), "item", "qty")
    busiest = ranked(within(done, Y26), "office")[0][0]
    now, before, december = income(YTD), income(PRIOR_YTD), span(2026, 12, 12)
    cases = [
        case("total", "What was our income for the 2025/26 financial year?", income(FY)),
        case("count", "How many funerals did we carry out in calendar 2026?", count(Y26)),
        case("period", "What's turnover so far this financial year, to the end of December?", now),
        case("ranking", "Which office had the lowest income in 2025/26, and what was it?", *offices[-1]),
        case("average", "What did the average funeral come to in 2025/26?", average(FY)),
        case("rate", "What percentage of our funerals were direct cremations in calendar 2026?", direct(Y26)),
        case(
            "growth",
            "In percentage terms, how does income for April to December 2026 compare with the same months of 2025?",
            abs(growth(now, before)),
        ),
        case(
            "budget",
            "How far off budget was Ludlow for 2025/26, in pounds?",
            abs(income(FY, office="Ludlow") - sum(budget["Ludlow", 2025])),
        ),
        case(
            "balance",
            "What was the plan trust fund worth at the end of the last financial year?",
            plans(span(2026, 3, 3), "fund"),
        ),
        case(
            "total",
            "How much did we pass on in disbursements between October and December 2026?",
            total(within(done, span(2026, 10, 12)), "disb"),
        ),
        case(
            "ranking",
            "Which coffin did we supply most often in calendar 2026, and how many?",
            coffins[0][0].split()[0],
            coffins[0][1],
        ),
        case("rate", "What was family satisfaction for 2025/26?", satisfied(FY)),
        case(
            "count",
            "How many limousines did we provide in calendar 2025?",
            total(within(lines, Y25, code="V200"), "qty"),
        ),
        case("document", "How much did the partners approve for the new hearse?", 118000),
        case("unanswerable", "What margin do we make on the willow coffins?"),
        case("unanswerable", "How many funerals did we do in calendar 2023?"),
    ]
    conversations = [
        [
            turn("How many burials did we do in 2025/26?", count(FY, type="BUR")),
            turn("How many of those were at Leominster?", count(FY, type="BUR", office="Leominster")),
            turn("And what income did they bring in?", income(FY, type="BUR", office="Leominster")),
        ],
        [
            turn(
                "What was Bridgnorth's income from April to December 2026?", income(YTD, office="Bridgnorth")
            ),
            turn("What had we budgeted for that?", sum(budget["Bridgnorth", 2026][:9])),
            turn("And Tenbury's budget for the same months?", sum(budget["Tenbury", 2026][:9])),
        ],
        [
            turn(
                "How many live pre-paid plans did we have at the end of December 2026?",
                plans(december, "live"),
            ),
            turn("And a year earlier?", plans(span(2025, 12, 12), "live")),
            turn("How many new ones did we sell in between?", plans(Y26, "sold")),
        ],
        [
            turn("Which office conducted the most funerals in calendar 2026?", busiest),
            turn("What was its average funeral?", average(Y26, office=busiest)),
            turn(
                "How many of its funerals that year were paid from a plan?",
                count(Y26, office=busiest, pay="Plan"),
            ),
        ],
    ]
    rows = []
    for n in OFFICES.values():
        held = str(count(YTD, office=n))
        if n == "Leominster":
            held = plant(held, str(count(YTD, office=n) + 14), "wrong count")
        rows.append(f"| {n} | {held} | £{income(YTD, office=n):,.0f} | £{sum(budget[n, 2026][:9]):,} |")
    table = "\n".join(rows)
    disb, fund = total(within(done, YTD), "disb"), plans(december, "fund")
    moved = ("rose", "fell") if direct(YTD) > direct(PRIOR_YTD) else ("fell", "rose")
    memo = f"""
# To the partners: the nine months to 31 December 2026

We conducted {count(YTD)} funerals between April and December, against {count(PRIOR_YTD)} in the same months of 2025.
Income was £{now:,.0f}, compared with £{before:,.0f} a year earlier.
That is {"an increase" if now > before else "a fall"} of {plant(f"{abs(growth(now, before)):.1f}%", f"{abs(growth(now, before)) + 3.4:.1f}%", "wrong percentage")}.
The budget for the nine months was £{plan:,}, so we are £{abs(now - plan):,.0f} {"ahead" if now > plan else "behind"}.
The average funeral came to {plant(f"£{average(YTD):,.0f}", f"£{(now + disb) / count(YTD):,.0f}", "wrong basis")}.
We also passed on £{disb:,.0f} of disbursements at cost.

| Office | Funerals | Income | Budget |
|---|---|---|---|
{table}

The share of direct cremations {plant(*moved, "wrong direction")} to {direct(YTD):.1f}% of funerals, having been {direct(PRIOR_YTD):.1f}% in the same period last year.
There were {count(YTD, type="BUR")} burials in the nine months.
Coffins brought in £{total(within(lines, YTD, group="Coffins"), "value"):,.0f} and vehicles £{total(within(lines, YTD, group="Vehicles"), "value"):,.0f}.
Family satisfaction was {satisfied(YTD):.1f}%, against our aim of 85%.

We sold {plans(YTD, "sold")} pre-paid plans and ended December with {plans(december, "live"):,} live.
The trust fund stood at {plant(f"£{fund / 1e6:.2f} million", f"£{fund / 1e5:.1f} million", "wrong scale")} on 31 December.
In October the partners approved up to {plant("£118,000", "£181,000", "document fact")} for the Leominster hearse.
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
