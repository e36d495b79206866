"""Write the office folder, questions and memos of an invented Irish seafood processor."""
# ruff: noqa: E501

import calendar
import csv
import json
import random
import re
import sys
from collections import defaultdict
from datetime import date
from pathlib import Path

from docx import Document
from openpyxl import Workbook

MONTHS = [(y, m) for y in (2025, 2026) for m in range(1, 13)]
Y25 = (date(2025, 1, 1), date(2025, 12, 31))
Y26 = (date(2026, 1, 1), date(2026, 12, 31))
PLANT = re.compile("⟦(.*?)¦(.*?)¦(.*?)⟧")

FIRM, SEED, JOIN = "seafood_processor", 6323, " "
PRODUCTS = {  # description, species, kg per case, euro per kg
    "MAC-F10": ("Mackerel fillets IQF", "Mackerel", 10, 5.4),
    "MAC-S3": ("Hot smoked mackerel", "Mackerel", 3, 11.8),
    "HAK-F5": ("Hake fillets skin-on", "Hake", 5, 12.6),
    "HAK-P6": ("Hake portions", "Hake", 6, 15.2),
    "MON-T5": ("Monkfish tails", "Monkfish", 5, 18.9),
    "CRB-M2": ("White crab meat", "Crab", 2.5, 36.0),
    "CRB-C8": ("Crab claws", "Crab", 8, 14.5),
    "HAD-F5": ("Haddock fillets", "Haddock", 5, 10.9),
}
SPECIES = {
    "Mackerel": (0.52, 1.5),
    "Hake": (0.48, 3.9),
    "Monkfish": (0.36, 4.6),
    "Crab": (0.29, 2.9),
    "Haddock": (0.43, 2.6),
}
CUSTOMERS = [
    ("Tullowmere Foodservice", "Ireland", "EUR", 9),
    ("Glasheenagh Markets", "Ireland", "EUR", 12),
    ("Ardnacreevy Hotels", "Ireland", "EUR", 4),
    ("Marée Kervalon", "France", "EUR", 13),
    ("Halles Brévannec", "France", "EUR", 6),
    ("Pescados Orvalleda", "Spain", "EUR", 10),
    ("Mariscos Tarnelo", "Spain", "EUR", 5),
    ("Skelderby Fish Ltd", "UK", "GBP", 15),
    ("Pennarth Quay Foods", "UK", "GBP", 6),
    ("Quillhaven Imports", "USA", "USD", 7),
    ("Ittica Valdorna", "Italy", "EUR", 4),
    ("Carrigdoon Smokehouse Shop", "Ireland", "EUR", 3),
]
FY26, Q1 = (date(2025, 10, 1), date(2026, 9, 30)), (date(2026, 10, 1), date(2026, 12, 31))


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
    fx = {
        k: {"EUR": 1, "GBP": round(rng.uniform(1.14, 1.2), 4), "USD": round(rng.uniform(0.85, 0.94), 4)}
        for k in MONTHS
    }
    ledger, batches, stock, number = [], [], [], 30500
    for y, m in MONTHS:
        days = [d for n in range(1, month_end(y, m).day + 1) if (d := date(y, m, n)).weekday() < 5]
        for day in sorted(rng.choices(days, k=rng.randint(68, 80) + 16 * (m >= 11) + 4 * (y == 2026))):
            i = rng.choices(range(len(CUSTOMERS)), [c[3] for c in CUSTOMERS])[0]
            name, country, ccy, _ = CUSTOMERS[i]
            kind = rng.choices(["INV", "CRN", "PRO"], [89, 7, 4])[0]
            number += 1
            for sku in rng.sample(list(PRODUCTS), 1 if kind == "CRN" else rng.randint(1, 4)):
                product, species, kg, price = PRODUCTS[sku]
                cases = rng.randint(2, 25) if kind == "CRN" else rng.randint(8, 90)
                price = round(
                    price * rng.uniform(0.94, 1.06) * (1.045 if y == 2026 else 1) / fx[y, m][ccy], 2
                )
                sign = -1 if kind == "CRN" else 1
                ledger.append(
                    {
                        "doc": number,
                        "kind": kind,
                        "day": day,
                        "cust": f"C{101 + i}",
                        "name": name,
                        "country": country,
                        "ccy": ccy,
                        "sku": sku,
                        "product": product,
                        "species": species,
                        "cases": cases,
                        "price": price,
                        "kg": sign * cases * kg,
                        "eur": sign * cases * kg * price * fx[y, m][ccy],
                        "group": i == 11,
                    }
                )
        for day in sorted(rng.choices(days, k=rng.randint(30, 38))):
            species = rng.choice(list(SPECIES))
            raw = rng.randint(1500, 5200)
            price = round(SPECIES[species][1] * rng.uniform(0.85, 1.15) * (1.06 if y == 2026 else 1), 2)
            batches.append(
                {
                    "day": day,
                    "species": species,
                    "raw": raw,
                    "price": price,
                    "cost": raw * price,
                    "out": round(raw * SPECIES[species][0] * rng.uniform(0.9, 1.1)),
                    "boat": rng.choices(
                        ["Ocean Tansy", "Realt na Scairbhe", "Western Plover II", "Inishgarve"], [4, 3, 3, 2]
                    )[0],
                    "qa": rng.choices(["REL", "REJ"], [96, 4])[0],
                }
            )
        for sku, (_, species, kg, price) in PRODUCTS.items():
            for store in ("Quay", "Cork 3PL"):
                cases, cost = rng.randint(120, 900), round(kg * price * 0.72, 2)
                stock.append(
                    {
                        "day": month_end(y, m),
                        "sku": sku,
                        "species": species,
                        "store": store,
                        "cases": cases,
                        "cost": cost,
                        "kg": cases * kg,
                        "value": cases * cost,
                    }
                )
    write_csv(
        files / "SL_DETAIL_EXPORT.csv",
        [["DocNo", "DocTyp", "DocDate", "CustCd", "SKU", "Cases", "PricePerKg", "Ccy"]]
        + [
            [
                x["doc"],
                x["kind"],
                f"{x['day']:%d-%b-%Y}",
                x["cust"],
                x["sku"],
                x["cases"],
                f"{x['price']:.2f}",
                x["ccy"],
            ]
            for x in ledger
        ],
    )
    write_xlsx(
        files / "Standing data.xlsx",
        {
            "Products": [["SKU", "Description", "Species", "Kg/Case"]]
            + [[k, *v[:3]] for k, v in PRODUCTS.items()],
            "Customers": [["CustCd", "Customer", "Country", "Ccy"]]
            + [[f"C{101 + i}", *c[:3]] for i, c in enumerate(CUSTOMERS)],
            "FX": [["Month", "EUR per GBP", "EUR per USD"]]
            + [[f"{y}-{m:02d}", v["GBP"], v["USD"]] for (y, m), v in fx.items()],
        },
    )
    write_xlsx(
        files / "Intake and yield log.xlsx",
        {
            str(y): [
                [f"Factory intake and yield log {y}"],
                [],
                ["Batch", "Date", "Vessel", "Species", "Raw kg", "€/kg paid", "Packed kg", "QA"],
            ]
            + [
                [
                    f"B{y % 100}-{i:03d}",
                    b["day"],
                    b["boat"],
                    rng.choice([b["species"]] * 5 + [b["species"].upper(), b["species"].lower()]),
                    b["raw"],
                    b["price"],
                    b["out"],
                    b["qa"],
                ]
                for i, b in enumerate(within(batches, span(y, 1, 12)), 1)
            ]
            for y in (2025, 2026)
        },
    )
    write_csv(
        files / "coldstore_month_end.csv",
        [["CountDate", "Store", "SKU", "CasesOH", "StdCostCase"]]
        + [[s["day"], s["store"], s["sku"], s["cases"], s["cost"]] for s in stock],
    )
    sales = [x for x in ledger if x["kind"] != "PRO" and not x["group"]]
    months = MONTHS[9:21]
    budget = {}
    for species in SPECIES:
        level = total(within(sales, FY26, species=species), "eur") / 12400 * rng.uniform(0.93, 1.12)
        budget[species] = [round(level * (1.2 if m >= 11 else 1)) for _, m in months]
    write_xlsx(
        files / "FY26 sales budget.xlsx",
        {
            "Budget": [
                ["Carrigdoon Seafoods Ltd"],
                ["Sales budget FY26, €000"],
                ["Species", *[f"{date(y, m, 1):%b %y}" for y, m in months]],
                *[[k, *v] for k, v in budget.items()],
                ["TOTAL", *map(sum, zip(*budget.values(), strict=True))],
            ]
        },
    )
    return sales, batches, stock, {k: sum(v) * 1000 for k, v in budget.items()}


def write_documents(files):
    write_text(
        files / "month_end_procedure.md",
        [
            "# Carrigdoon Seafoods: month-end procedure",
            "We report in euro, and the year ends on 30 September: FY26 is October 2025 to September 2026.",
            "Start with the sales ledger detail. We ship in cases but price by the kilo, so you will need the case weights from the standing data. Sterling and dollar lines are converted at the rate on the FX tab for the month of the document. Fish is zero-rated, so there is no VAT to strip out.",
            "The ledger prints credit notes (CRN) as positive numbers. Take them off the invoices (INV), in both value and weight, in the month they are raised. Pro formas (PRO) are only raised for customs and are never sales. What goes to our own Smokehouse Shop (C112) is a transfer within the company and stays out of all sales figures too. Exports are everything sold outside Ireland, the UK included.",
            "Both cold stores are counted on the last day of the month and valued at standard cost per case. The stock in the rented store in Cork is ours just as much as that on the quay.",
        ],
    )
    write_docx(
        files / "Factory briefing.docx",
        "Briefing for shift supervisors",
        [
            "Each landing is run as one batch and entered in the intake log. We pay the boat on the raw weight at the agreed price, whatever happens to the fish afterwards, so every batch counts towards intake and fish purchases.",
            "QA marks a batch REL when it is released or REJ when it is rejected. Yield is total packed weight over total raw weight for released batches only. Please do not average the batch percentages, as small landings distort them. The target for hake is 49%.",
            "Fish must be below 4 degrees at intake. Frozen product is given a shelf life of 18 months, and smoked mackerel 21 days once it is thawed for dispatch. The next certification audit is booked for March 2027.",
        ],
    )


def make_tests(sales, batches, stock, budget):
    def sold(period, field="eur", **match):
        return total(within(sales, period, **match), field)

    def factory_yield(period, **match):
        rows = within(batches, period, qa="REL", **match)
        return 100 * total(rows, "out") / total(rows, "raw")

    def held(y, m, field="value", **match):
        return total(within(stock, span(y, m, m), **match), field)

    year, plan = sold(FY26), sum(budget.values())
    clients, markets = (
        ranked(within(sales, FY26), "name", "eur"),
        ranked(within(sales, FY26), "country", "eur"),
    )
    intake = within(batches, FY26)
    boats = ranked(intake, "boat", "cost")
    exports = 100 * (1 - sold(FY26, country="Ireland") / year)
    prior = sold(span(2025, 10, 12))
    product = ranked(within(sales, Y26), "product", "eur")[0][0]
    rejected = len(within(batches, FY26, qa="REJ"))
    cases = [
        case("total", "What were total sales in FY26?", year),
        case("period", "What did we sell in November 2026, in euro?", sold(span(2026, 11, 11))),
        case(
            "ranking",
            "Who was our biggest customer in FY26 and what were they worth?",
            max(clients[0][0].split(), key=len),
            clients[0][1],
        ),
        case(
            "total", "How many kilos of hake did we sell in calendar 2026?", sold(Y26, "kg", species="Hake")
        ),
        case("rate", "What share of FY26 sales was exported?", exports),
        case("rate", "What yield did we get on monkfish in FY26?", factory_yield(FY26, species="Monkfish")),
        case(
            "growth",
            "By what percentage were sales in the first quarter of FY27 up or down on the same quarter a year before?",
            abs(growth(sold(Q1), prior)),
        ),
        case(
            "budget",
            "How much were crab sales over or under budget for FY26, in euro?",
            abs(sold(FY26, species="Crab") - budget["Crab"]),
        ),
        case("balance", "What was our stock worth at the FY26 year end?", held(2026, 9)),
        case(
            "balance",
            "How many cases were sitting in the Cork store at the end of December 2026?",
            held(2026, 12, "cases", store="Cork 3PL"),
        ),
        case("ranking", "Which boat did we pay the most in FY26, and how much?", *boats[0]),
        case(
            "average",
            "What did we pay per kilo for raw haddock in calendar 2026, weighted by volume?",
            total(within(batches, Y26, species="Haddock"), "cost")
            / total(within(batches, Y26, species="Haddock"), "raw"),
        ),
        case(
            "count", "How many batches did QA reject in calendar 2025?", len(within(batches, Y25, qa="REJ"))
        ),
        case("document", "What shelf life do we put on frozen product?", 18),
        case("unanswerable", "How much does Skelderby owe us at the moment?"),
        case("unanswerable", "What was the electricity bill for the cold stores in FY26?"),
    ]
    conversations = [
        [
            turn("What were sales to France in FY26?", sold(FY26, country="France")),
            turn("And the UK, in euro?", sold(FY26, country="UK")),
            turn("How much of that was mackerel?", sold(FY26, country="UK", species="Mackerel")),
        ],
        [
            turn("What was the hake yield in calendar 2026?", factory_yield(Y26, species="Hake")),
            turn("What's the target?", 49),
            turn("And what did we get in calendar 2025?", factory_yield(Y25, species="Hake")),
        ],
        [
            turn("Which product sold the most by value in calendar 2026?", product),
            turn("How many kilos of it was that?", sold(Y26, "kg", product=product)),
            turn("And the calendar year before?", sold(Y25, "kg", product=product)),
        ],
        [
            turn("What was the total sales budget for FY26?", plan),
            turn("What percentage of it did we achieve?", 100 * year / plan),
            turn("And for haddock alone?", 100 * sold(FY26, species="Haddock") / budget["Haddock"]),
        ],
    ]
    rows = []
    for s in SPECIES:
        value = f"{sold(FY26, species=s) / 1000:,.0f}"
        if s == "Monkfish":
            value = plant(value, swap_digits(value), "transposed digits")
        rows.append(f"| {s} | {value} | {budget[s] / 1000:,.0f} | {factory_yield(FY26, species=s):.1f}% |")
    table = "\n".join(rows)
    moved = ("up", "down") if sold(Q1) > prior else ("down", "up")
    raw = total(intake, "raw") / 1000
    memo = f"""
# Board note: FY26 and the first quarter of FY27

Sales for FY26 were €{year / 1e6:.2f} million, which is {100 * year / plan:.1f}% of a budget of €{plan / 1e6:.2f} million.
We sold {sold(FY26, "kg") / 1000:,.1f} tonnes of finished product at an average of €{year / sold(FY26, "kg"):.2f} a kilo.
Exports made up {plant(f"{exports:.1f}%", f"{exports - 100 * sold(FY26, country='UK') / year:.1f}%", "wrong definition")} of sales.
Our largest market was {plant(markets[0][0], markets[3][0], "wrong name")}, at €{markets[0][1]:,.0f}.
{clients[0][0]} was the biggest single customer, taking €{clients[0][1]:,.0f}.

| Species | FY26 sales (€000) | Budget (€000) | Yield |
|---|---|---|---|
{table}

The factory took in {plant(f"{raw:,.0f} tonnes", f"{raw:,.0f} kg", "wrong unit")} of raw fish in FY26.
Fish purchases cost €{total(intake, "cost"):,.0f}, of which €{boats[0][1]:,.0f} went to the {boats[0][0]}.
QA rejected {rejected} of the {len(intake)} batches.
The yield target for hake remains 49%.

The new year opened with sales of €{sold(Q1):,.0f} for October to December.
That is {plant(*moved, "wrong direction")} {abs(growth(sold(Q1), prior)):.1f}% on the €{prior:,.0f} of a year before.
Stock was worth €{held(2026, 9):,.0f} at 30 September 2026.
At 31 December it stood at {plant(f"€{held(2026, 12):,.0f}", f"€{held(2026, 11):,.0f}", "wrong period")}.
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
