"""Write the Chinese office folder, questions and memos of an invented elevator maintenance company."""

import calendar
import csv
import json
import random
import re
import sys
from collections import defaultdict
from datetime import date, datetime, timedelta
from pathlib import Path

from docx import Document
from openpyxl import Workbook

MONTHS = [(y, m) for y in (2025, 2026) for m in range(1, 13)]
Y25 = (date(2025, 1, 1), date(2025, 12, 31))
Y26 = (date(2026, 1, 1), date(2026, 12, 31))
PLANT = re.compile("⟦(.*?)¦(.*?)¦(.*?)⟧")

FIRM, SEED, JOIN = "elevator_maintenance", 8543, ""
STATIONS = ["城东站", "城西站", "高新站", "滨江站"]
BRANDS = ["恒岚", "迅珂", "菱珀", "奥岑"]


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
    projects, lifts, orders, invoices, receivables, parts = [], [], [], [], [], []
    stems = ["澜庭", "栖梧", "锦岚", "云麓", "枫屿", "璟和", "沐川", "晴樾"]
    for stem in stems:
        for suffix, kind in (("花园", "住宅"), ("雅苑", "住宅"), ("广场", "商业"), ("大厦", "写字楼")):
            p = {
                "pid": f"XM{len(projects) + 1:03d}",
                "project": stem + suffix,
                "sector": kind,
                "station": rng.choices(STATIONS, [3, 3, 2, 2])[0],
                "units": rng.randint(8, 42),
                "fee": rng.choice([380, 420, 460, 520, 600]),
            }
            projects.append(p)
            for _ in range(p["units"]):
                lifts.append(
                    {
                        **p,
                        "lift": f"DT{len(lifts) + 1:04d}",
                        "brand": rng.choices(BRANDS, [4, 3, 2, 1])[0],
                        "built": rng.randint(2006, 2023),
                        "state": rng.choices(["在保", "停用", "已解约"], [93, 3, 4])[0],
                    }
                )
    for y, m in MONTHS:
        pool = [x for x in lifts if x["state"] == "在保" or y == 2025]
        for _ in range(rng.randint(150, 180) + 35 * (m in (7, 8)) - 12 * (y == 2026)):
            lift = rng.choice(pool)
            at = datetime(y, m, rng.randint(1, month_end(y, m).day), rng.randint(6, 21), rng.randint(0, 59))
            kind = rng.choices(["KR", "GZ", "NJ"], [14, 68, 18])[0]
            minutes = max(
                6,
                round(
                    rng.gauss(22 + 4 * (lift["station"] == "滨江站"), 6)
                    if kind == "KR"
                    else rng.gauss(48, 16)
                ),
            )
            orders.append(
                {
                    **lift,
                    "day": at.date(),
                    "at": at,
                    "kind": kind,
                    "minutes": minutes,
                    "code": rng.choices([3, 8, 9], [92, 5, 3])[0],
                    "cause": ""
                    if kind == "NJ"
                    else rng.choices(
                        ["门系统", "控制柜", "曳引系统", "人为因素", "停电"], [42, 20, 12, 18, 8]
                    )[0],
                }
            )
        for p in projects:
            bills = (
                [("维保费", p["units"] * p["fee"] * 3 * (1.03 if y == 2026 else 1), 6)] if m % 3 == 1 else []
            )
            bills += [("配件销售", rng.randint(8, 120) * 100, 13)] * (rng.random() < 0.6)
            bills += [("修理改造", rng.randint(12, 90) * 1000, 9)] * (
                rng.random() < (0.09 if y == 2026 else 0.06)
            )
            for business, gross, tax in bills:
                bill = {
                    **p,
                    "day": date(y, m, rng.randint(3, 25)),
                    "business": business,
                    "gross": round(gross, 2),
                    "tax": tax,
                    "status": "正常",
                }
                if rng.random() < 0.04:
                    invoices.append({**bill, "status": "作废"})
                invoices.append(bill)
                if business == "配件销售" and rng.random() < 0.05:
                    invoices.append(
                        {**bill, "day": bill["day"] + timedelta(3), "gross": -bill["gross"], "status": "红冲"}
                    )
            receivables.append(
                {**p, "day": month_end(y, m), "owed": round(p["units"] * p["fee"] * rng.uniform(0.5, 5), 2)}
            )
        for name, cost in (
            ("门机板", 1850),
            ("光幕", 620),
            ("接触器", 145),
            ("变频器", 7800),
            ("门滑块", 18),
            ("按钮", 35),
        ):
            qty = rng.randint(3, 12) if cost > 1000 else rng.randint(25, 160)
            parts.append(
                {"day": month_end(y, m), "part": name, "qty": qty, "cost": cost, "value": qty * cost}
            )
    orders.sort(key=lambda o: o["at"])
    invoices.sort(key=lambda v: v["day"])
    write_csv(
        files / "工单导出_2025-2026.csv",
        [["工单号", "设备编号", "类型", "接报时间", "到场用时(分)", "故障原因", "状态"]]
        + [
            [
                f"GD{o['at']:%y%m}{i:04d}",
                o["lift"],
                o["kind"].lower() if rng.random() < 0.04 else o["kind"],
                f"{o['at']:%Y/%m/%d %H:%M}",
                "" if o["code"] == 9 or o["kind"] == "NJ" else o["minutes"],
                o["cause"] if o["code"] == 3 else "",
                o["code"],
            ]
            for i, o in enumerate(orders, 1)
        ],
        "gb18030",
    )
    write_xlsx(
        files / "设备台账.xlsx",
        {
            "电梯": [["设备编号", "项目编号", "品牌", "投用年份", "当前状态"]]
            + [[x["lift"], x["pid"], x["brand"], x["built"], x["state"]] for x in lifts],
            "项目": [["项目编号", "项目名称", "业态", "所属站"]]
            + [[p["pid"], p["project"], p["sector"], p["station"]] for p in projects],
        },
    )
    write_xlsx(
        files / "开票明细.xlsx",
        {
            "开票明细": [
                ["岚岳电梯服务有限公司 销项发票明细"],
                ["期间：2025年1月至2026年12月", None, None, None, "单位：元"],
                ["发票号", "开票日期", "项目编号", "业务类别", "价税合计", "税率", "发票状态"],
            ]
            + [
                [
                    f"{5120001 + i:08d}",
                    v["day"],
                    v["pid"],
                    v["business"],
                    v["gross"],
                    f"{v['tax']}%",
                    v["status"],
                ]
                for i, v in enumerate(invoices)
            ]
        },
    )
    write_csv(
        files / "应收账款月末余额.csv",
        [["期间", "项目编号", "期末余额"]] + [[f"{r['day']:%Y%m}", r["pid"], r["owed"]] for r in receivables],
        "utf-8-sig",
    )
    write_csv(
        files / "备件盘点.csv",
        [["盘点日", "备件", "结存数", "单位成本"]]
        + [[p["day"], p["part"], p["qty"], p["cost"]] for p in parts],
        "utf-8-sig",
    )
    sales = [{**v, "net": v["gross"] / (1 + v["tax"] / 100)} for v in invoices if v["status"] != "作废"]
    budget = {}
    for s in STATIONS:
        level = total(within(sales, Y26, station=s), "net") / 1e4 * rng.uniform(0.92, 1.14)
        budget[s] = [round(level * (0.18 if m % 3 == 1 else 0.035), 1) for m in range(1, 13)]
    write_xlsx(
        files / "2026年收入预算.xlsx",
        {
            "预算": [
                ["2026年各站收入预算（不含税，万元）"],
                ["站点", *[f"{m}月" for m in range(1, 13)], "全年"],
                *[[s, *v, round(sum(v), 1)] for s, v in budget.items()],
                [
                    "合计",
                    *[round(sum(c), 1) for c in zip(*budget.values(), strict=True)],
                    round(sum(map(sum, budget.values())), 1),
                ],
            ]
        },
    )
    return (
        sales,
        [o for o in orders if o["code"] == 3],
        lifts,
        receivables,
        parts,
        {s: sum(v) * 1e4 for s, v in budget.items()},
    )


def write_documents(files):
    write_docx(
        files / "维保服务管理办法.docx",
        "岚岳电梯服务有限公司维保服务管理办法",
        [
            "公司下设城东、城西、高新、滨江四个维保站，每个项目归一个站负责，该项目的电梯、工单和收入都记在这个站名下。半月例行保养在监管平台上登记，不进工单系统。",
            "调度接报后开工单：KR是困人救援，GZ是一般故障，NJ是配合年检。处理完毕的工单状态为3；到场后确认是误报的记8，重复报修被撤销的记9，这两种不进入任何统计。平时说的故障次数，包括困人和一般故障，配合年检不算。",
            "困人救援须在接报后30分钟内到场，正好30分钟的算达标。达标单数占困人单数的比例即救援及时率，公司目标为95%。每超时一单，扣责任站绩效300元。",
            "对外报管理台量时只算台账上状态为在保的电梯，停用和已解约的不算。更换的配件质保18个月。",
        ],
    )
    write_text(
        files / "财务交接说明.txt",
        [
            "财务交接说明（2026年12月）",
            "公司按自然年核算。经营会上看的收入按开票日期统计，一律是不含税数。开票系统导出来的是价税合计，维保、修理改造、配件三类税率不一样，要按各行的税率分别换算。作废的发票不算；红冲发票已经是负数，直接冲减开具当月的收入。",
            "维保费每季度第一个月开票，不再分摊到各月，所以1、4、7、10月的收入明显偏高，预算也是照这个节奏排的。注意预算表单位是万元。",
            "应收账款表是各项目每个月底的含税余额，照表上的数报即可。合同账期一般为45天。备件每月底盘点一次，按单位成本计价。工资和社保由外包公司代办，资料不在这个文件夹里。",
        ],
    )


def make_tests(sales, orders, lifts, receivables, parts, budget):
    def revenue(period, **match):
        return total(within(sales, period, **match), "net")

    def timely(period, **match):
        rows = within(orders, period, kind="KR", **match)
        return 100 * sum(o["minutes"] <= 30 for o in rows) / len(rows)

    def owed(y, m, **match):
        return total(within(receivables, span(y, m, m), **match), "owed")

    faults = [o for o in orders if o["kind"] != "NJ"]
    trapped = within(orders, Y26, kind="KR")
    r26, r25, plan = revenue(Y26), revenue(Y25), sum(budget.values())
    top = ranked(within(sales, Y26), "project", "net")
    causes = ranked(within(faults, Y26), "cause")
    debtor = ranked(within(receivables, span(2026, 12, 12)), "project", "owed")[0]
    slowest = min(STATIONS, key=lambda s: timely(Y26, station=s))
    covered = [x for x in lifts if x["state"] == "在保"]
    spares = total(within(parts, span(2026, 12, 12)), "value")
    cases = [
        case("total", "2026年全年收入是多少？", r26),
        case("period", "去年三季度配件销售收入有多少？", revenue(span(2026, 7, 9), business="配件销售")),
        case("ranking", "2026年收入最高的是哪个项目，收入多少？", *top[0]),
        case("growth", "2026年收入同比变动了百分之几？", abs(growth(r26, r25))),
        case(
            "budget",
            "高新站2026年的预算完成率是多少？",
            100 * revenue(Y26, station="高新站") / budget["高新站"],
        ),
        case("rate", "2026年困人救援及时率是多少？", timely(Y26)),
        case("count", "2026年7月一共发生了多少次故障？", len(within(faults, span(2026, 7, 7)))),
        case("ranking", "2026年最常见的故障原因是什么，有多少次？", *causes[0]),
        case(
            "average",
            "2025年困人救援平均多少分钟到场？",
            total(within(orders, Y25, kind="KR"), "minutes") / len(within(orders, Y25, kind="KR")),
        ),
        case("balance", "2026年底应收账款还有多少？", owed(2026, 12)),
        case("balance", "2026年6月末备件库存金额是多少？", total(within(parts, span(2026, 6, 6)), "value")),
        case("count", "我们现在的管理台量是多少？", len(covered)),
        case("rate", "住宅项目占2026年收入的百分之多少？", 100 * revenue(Y26, sector="住宅") / r26),
        case("document", "困人救援超时一单扣多少钱？", 300),
        case("unanswerable", "2026年维保工人均工资是多少？"),
        case("unanswerable", "去年半月保养的按期完成率是多少？"),
    ]
    conversations = [
        [
            turn("城东站2026年收入多少？", revenue(Y26, station="城东站")),
            turn("其中维保费呢？", revenue(Y26, station="城东站", business="维保费")),
            turn("这一项2025年是多少？", revenue(Y25, station="城东站", business="维保费")),
        ],
        [
            turn("2026年哪个站的救援及时率最低？", slowest[:2]),
            turn("具体是多少？", timely(Y26, station=slowest)),
            turn("他们超时了几单？", sum(o["minutes"] > 30 for o in trapped if o["station"] == slowest)),
        ],
        [
            turn("2026年12月底哪个项目欠款最多？", debtor[0]),
            turn("欠多少？", debtor[1]),
            turn("它一年前的余额呢？", owed(2025, 12, project=debtor[0])),
        ],
        [
            turn("恒岚牌的电梯2026年出了多少次故障？", len(within(faults, Y26, brand="恒岚"))),
            turn("其中困人几次？", len(within(faults, Y26, brand="恒岚", kind="KR"))),
            turn("这个牌子现在在保的有多少台？", sum(x["brand"] == "恒岚" for x in covered)),
        ],
    ]
    rows = []
    for s in STATIONS:
        value = f"{revenue(Y26, station=s) / 1e4:.1f}"
        if s == "城西站":
            value = plant(value, swap_digits(value), "transposed digits")
        rows.append(f"| {s} | {value} | {budget[s] / 1e4:.1f} | {timely(Y26, station=s):.1f}% |")
    table = "\n".join(rows)
    n26, n25 = len(within(faults, Y26)), len(within(faults, Y25))
    moved = ("下降", "上升") if n26 < n25 else ("上升", "下降")
    gross = total(within(sales, Y26, business="配件销售"), "gross")
    memo = f"""
# 岚岳电梯2026年度经营简报

2026年公司实现收入{r26 / 1e4:.1f}万元，上年为{r25 / 1e4:.1f}万元，同比{"增长" if r26 > r25 else "下降"}{abs(growth(r26, r25)):.1f}%。
全年预算{plan / 1e4:.1f}万元，完成率{100 * r26 / plan:.1f}%。
分业务看，维保费收入{revenue(Y26, business="维保费") / 1e4:.1f}万元，修理改造收入{revenue(Y26, business="修理改造") / 1e4:.1f}万元。
配件销售收入为{plant(f"{revenue(Y26, business='配件销售') / 1e4:.1f}万元", f"{gross / 1e4:.1f}万元", "tax included")}。
收入最高的项目是{plant(top[0][0], top[4][0], "wrong name")}，贡献{top[0][1] / 1e4:.1f}万元。

| 站点 | 收入（万元） | 预算（万元） | 救援及时率 |
|---|---|---|---|
{table}

目前管理台量为{len(covered)}台。
全年发生故障{n26}次，比上年的{n25}次{plant(*moved, "wrong direction")}{abs(growth(n26, n25)):.1f}%。
{causes[0][0]}问题最多，共{causes[0][1]:.0f}次。
全年困人{len(trapped)}次，平均{total(trapped, "minutes") / len(trapped):.1f}分钟到场，救援及时率{timely(Y26):.1f}%。
公司对救援及时率的目标是{plant("95%", "90%", "document fact")}。

2026年末应收账款余额为{plant(f"{owed(2026, 12) / 1e4:.1f}万元", f"{owed(2026, 9) / 1e4:.1f}万元", "wrong period")}。
其中{debtor[0]}欠款最多，为{debtor[1] / 1e4:.1f}万元。
年末备件库存{spares:,}元。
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
