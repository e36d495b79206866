"""Write the Chinese office folder, questions and memos of an invented fruit wholesale market."""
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

FIRM, SEED, JOIN = "fruit_wholesale_market", 9649, ""
FRUIT = {  # name, class, yuan per kg, peak months, origins
    "P01": ("苹果", "国产", 7.6, (10, 11, 12, 1), ("陕西", "山东", "甘肃")),
    "P02": ("砂糖橘", "国产", 6.8, (12, 1, 2), ("广西", "广东")),
    "P03": ("西瓜", "国产", 3.1, (5, 6, 7, 8), ("海南", "宁夏", "山东")),
    "P04": ("葡萄", "国产", 12.5, (7, 8, 9), ("云南", "新疆")),
    "P05": ("梨", "国产", 5.2, (8, 9, 10), ("河北", "新疆")),
    "P06": ("榴莲", "进口", 43.0, (4, 5, 6), ("泰国", "越南")),
    "P07": ("车厘子", "进口", 62.0, (12, 1, 2), ("智利",)),
    "P08": ("火龙果", "进口", 8.4, (6, 7, 8, 9), ("越南",)),
}
ZONES = ["A区", "B区", "C区"]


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
    names = [
        a + b
        for a in (
            "丰岚",
            "禾屿",
            "甘棠里",
            "翠岭源",
            "沁原",
            "果砚",
            "穗澄",
            "橙屹",
            "青垚",
            "露禾",
            "岭樾",
            "鲜珩",
        )
        for b in ("果业", "果行", "商贸")
    ]
    traders = [
        {
            "tid": f"S{i:03d}",
            "trader": n,
            "zone": rng.choice(ZONES),
            "area": rng.choice([60, 80, 120, 160]),
            "size": rng.lognormvariate(0, 0.5),
        }
        for i, n in enumerate(names, 1)
    ]
    trades, rents, cold, tests = [], [], [], []
    for y, m in MONTHS:
        weights = [
            (3 if m in v[3] else 0.15 if k == "P07" else 1) * (0.5 if v[1] == "进口" else 1)
            for k, v in FRUIT.items()
        ]
        for _ in range(rng.randint(185, 215) + 16 * (y == 2026) + 40 * (m == 1)):
            code = rng.choices(list(FRUIT), weights)[0]
            name, kind, price, _, origins = FRUIT[code]
            day = date(y, m, rng.randint(1, month_end(y, m).day))
            kg, tare = (
                rng.randint(150, 700) * 10 if price > 40 else rng.randint(400, 2600) * 10,
                rng.randint(300, 1400) * 10,
            )
            price = round(price * rng.uniform(0.8, 1.2) * (0.88 if y == 2026 and price > 40 else 1), 1)
            rate = 0.02 if kind == "国产" else 0.012 if day >= date(2026, 7, 1) else 0.015
            trades.append(
                {
                    **rng.choices(traders, [t["size"] for t in traders])[0],
                    "day": day,
                    "code": code,
                    "fruit": name,
                    "class": kind,
                    "origin": rng.choice(origins),
                    "kg": kg,
                    "tare": tare,
                    "price": price,
                    "value": kg * price,
                    "fee": kg * price * rate,
                    "flag": rng.choices(["JS", "CD", "ZC"], [92, 3, 5])[0],
                }
            )
        for t in traders:
            due = t["area"] * {"A区": 95, "B区": 80, "C区": 65}[t["zone"]]
            paid = (
                due if rng.random() > (0.16 if (y, m) >= (2026, 9) else 0.03) else rng.choice([0, due // 2])
            )
            rents.append({**t, "day": date(y, m, 1), "due": due, "paid": paid, "short": due - paid})
        for store, room in (("1号库", 1200), ("2号库", 800), ("3号库", 500)):
            cold.append(
                {
                    "day": month_end(y, m),
                    "store": store,
                    "room": room,
                    "tons": round(room * rng.uniform(0.45, 0.92), 1),
                }
            )
        for _ in range(rng.randint(40, 55)):
            tests.append(
                {
                    "day": date(y, m, rng.randint(1, 28)),
                    "tid": rng.choice(traders)["tid"],
                    "fruit": rng.choices([v[0] for v in FRUIT.values()], weights)[0],
                    "result": rng.choices(["阴性", "阳性", "无效"], [94, 2.5, 3.5])[0],
                }
            )
    trades.sort(key=lambda t: t["day"])
    write_xlsx(
        files / "过磅结算流水.xlsx",
        {
            f"{y}年": [
                ["磅单号", "日期", "商户号", "品种码", "产地", "毛重kg", "皮重kg", "单价(元/kg)", "标志"]
            ]
            + [
                [
                    f"B{y}{i:05d}",
                    t["day"],
                    t["tid"].lower() if rng.random() < 0.03 else t["tid"],
                    t["code"],
                    t["origin"],
                    t["kg"] + t["tare"],
                    t["tare"],
                    t["price"],
                    t["flag"],
                ]
                for i, t in enumerate(within(trades, span(y, 1, 12)), 1)
            ]
            for y in (2025, 2026)
        },
    )
    write_xlsx(
        files / "基础档案.xlsx",
        {
            "商户": [["商户号", "商户名称", "所在区", "档口面积㎡"]]
            + [[t["tid"], t["trader"], t["zone"], t["area"]] for t in traders],
            "品种": [["品种码", "品名", "大类"]] + [[k, *v[:2]] for k, v in FRUIT.items()],
        },
    )
    write_csv(
        files / "档口租金台账.csv",
        [["所属月份", "商户号", "应收", "实收"]]
        + [[f"{r['day'].year}年{r['day'].month}月", r["tid"], r["due"], r["paid"]] for r in rents],
        "utf-8-sig",
    )
    write_csv(
        files / "冷库月末结存.csv",
        [["月末", "库号", "库容(吨)", "结存(吨)"]]
        + [[c["day"], c["store"], c["room"], c["tons"]] for c in cold],
        "utf-8-sig",
    )
    write_csv(
        files / "农残快检记录.csv",
        [["样品号", "检测日", "商户号", "品名", "结果"]]
        + [
            [f"YP{i:05d}", f"{t['day']:%Y.%m.%d}", t["tid"], t["fruit"], t["result"]]
            for i, t in enumerate(sorted(tests, key=lambda t: t["day"]), 1)
        ],
        "gb18030",
    )
    settled = [t for t in trades if t["flag"] == "JS"]
    budget = {
        "交易额": [
            round(total(within(settled, span(2025, m, m)), "value") * 1.08 / 1e5) * 10 for m in range(1, 13)
        ],
        "佣金收入": [
            round(total(within(settled, span(2025, m, m)), "fee") * 1.06 / 1e4) for m in range(1, 13)
        ],
        "租金收入": [
            round(total(within(rents, span(2026, m, m)), "due") * 0.98 / 1e4, 1) for m in range(1, 13)
        ],
    }
    write_xlsx(
        files / "2026年经营目标.xlsx",
        {
            "目标": [
                ["青垄湾果品批发市场2026年经营目标"],
                ["单位：万元"],
                ["指标", *[f"{m}月" for m in range(1, 13)], "合计"],
                *[[k, *v, round(sum(v), 1)] for k, v in budget.items()],
            ]
        },
    )
    return trades, settled, rents, cold, tests, budget


def write_documents(files):
    write_text(
        files / "结算中心工作须知.md",
        [
            "# 青垄湾果品批发市场结算中心工作须知",
            "货车进出各过一次磅，毛重减皮重就是成交重量，再乘单价就是这一单的交易额。标志为JS的是已结算；CD是撤单；ZC是商户之间转仓，只是借磅称重，虽然系统也带出了单价，但不是买卖。交易量、交易额和佣金都只统计已结算的磅单。",
            "交易额是商户的生意，不是市场的收入。市场的经营收入只有两块：交易佣金和档口租金。佣金按交易额收，国产水果2%，进口水果1.5%，如有调整以通知为准。租金收入按台账的实收数计入所属月份，内部报表不另作价税分离，年度按自然年。",
            "商户补交租金时，直接改原来那个月的实收数，所以台账里应收减实收就是至今还欠着的钱。收缴率是实收除以应收。冷库由合作方经营，市场不收费，只在每月底登记结存，结存除以库容为利用率。",
            "快检结果阴性为合格，阳性为不合格；试纸失效的记为无效，算合格率时分子分母都不计。",
        ],
    )
    write_docx(
        files / "关于调整佣金等事项的通知.docx",
        "关于调整进口水果佣金等事项的通知",
        [
            "各位商户：为吸引进口货源，经市场管理委员会研究，自2026年7月1日起，进口水果的交易佣金由1.5%下调至1.2%，以过磅日期为准。国产水果佣金不变。",
            "新入场商户的履约保证金为每户30000元，退场时无息退还。快检不合格的批次一律下架销毁，同一商户一年内出现三次的，停业整顿7天。",
            "青垄湾果品批发市场管理有限公司，2026年6月12日",
        ],
    )


def make_tests(trades, settled, rents, cold, tests, budget):
    def traded(period, field="value", **match):
        return total(within(settled, period, **match), field)

    def rent(period, field="paid", **match):
        return total(within(rents, period, **match), field)

    def stored(y, m, field="tons", **match):
        return total(within(cold, span(y, m, m), **match), field)

    def passed(period):
        good, bad = (len(within(tests, period, result=r)) for r in ("阴性", "阳性"))
        return 100 * good / (good + bad)

    def price(period, fruit):
        return traded(period, fruit=fruit) / traded(period, "kg", fruit=fruit)

    v26, v25, fees = traded(Y26), traded(Y25), traded(Y26, "fee")
    year = within(settled, Y26)
    fruits, traders = ranked(year, "fruit", "value"), ranked(year, "trader", "value")
    imported = {"class": "进口"}
    both = (Y25[0], Y26[1])
    debtor = ranked(rents, "trader", "short")[0]
    origin = ranked(within(settled, Y26, fruit="苹果"), "origin", "kg")[0]
    cases = [
        case("total", "2026年市场的交易额是多少？", v26),
        case("total", "去年市场自己的经营收入一共多少？", fees + rent(Y26)),
        case("period", "2026年下半年进口水果收了多少佣金？", traded(span(2026, 7, 12), "fee", **imported)),
        case("period", "2026年6到8月西瓜成交了多少吨？", traded(span(2026, 6, 8), "kg", fruit="西瓜") / 1000),
        case("ranking", "2026年交易额前三名的商户是哪几家？说名字就行。", *[n for n, _ in traders[:3]]),
        case(
            "ranking",
            "2025年哪个品种交易额最大，有多少？",
            *ranked(within(settled, Y25), "fruit", "value")[0],
        ),
        case(
            "growth",
            "2026年交易量比2025年增长了百分之多少？",
            abs(growth(traded(Y26, "kg"), traded(Y25, "kg"))),
        ),
        case("average", "2026年榴莲的成交均价是每公斤多少钱？按重量加权。", price(Y26, "榴莲")),
        case("budget", "2026年佣金收入完成了目标的百分之多少？", fees / sum(budget["佣金收入"]) / 100),
        case(
            "rate",
            "2026年四季度租金收缴率是多少？",
            100 * rent(span(2026, 10, 12)) / rent(span(2026, 10, 12), "due"),
        ),
        case("balance", "2026年底冷库里一共还有多少吨货？", stored(2026, 12)),
        case("rate", "2026年农残快检合格率是多少？", passed(Y26)),
        case("count", "2026年撤了多少张磅单？", len(within(trades, Y26, flag="CD"))),
        case("document", "新商户入场要交多少保证金？", 30000),
        case("unanswerable", "2026年市场的净利润是多少？"),
        case("unanswerable", "去年来市场拿货最多的采购商是谁？"),
    ]
    conversations = [
        [
            turn("A区2026年的交易额是多少？", traded(Y26, zone="A区")),
            turn("B区呢？", traded(Y26, zone="B区")),
            turn("这个区那年给市场交了多少佣金？", traded(Y26, "fee", zone="B区")),
        ],
        [
            turn("到现在商户一共还欠多少租金？", rent(both, "short")),
            turn("谁欠得最多？", debtor[0]),
            turn("这家2026年做了多少交易额？", traded(Y26, trader=debtor[0])),
        ],
        [
            turn("2026年苹果成交了多少吨？", traded(Y26, "kg", fruit="苹果") / 1000),
            turn("哪个产地的量最大？", origin[0]),
            turn("占苹果总量的百分之几？", 100 * origin[1] / traded(Y26, "kg", fruit="苹果")),
        ],
        [
            turn("2026年9月底1号库存了多少吨？", stored(2026, 9, store="1号库")),
            turn("利用率是多少？", stored(2026, 9, store="1号库") / 12),
            turn("三个库合起来的利用率呢？", 100 * stored(2026, 9) / stored(2026, 9, "room")),
        ],
    ]
    rows = []
    for z in ZONES:
        value = f"{traded(Y26, 'kg', zone=z) / 1000:,.0f}"
        if z == "C区":
            value = plant(value, swap_digits(value), "transposed digits")
        rows.append(f"| {z} | {value} | {traded(Y26, zone=z) / 1e4:,.0f} | {rent(Y26, zone=z) / 1e4:.1f} |")
    table = "\n".join(rows)
    change = growth(price(Y26, "榴莲"), price(Y25, "榴莲"))
    moved = ("下跌", "上涨") if change < 0 else ("上涨", "下跌")
    share, arrears = 100 * traded(Y26, **imported) / v26, rent(both, "short") / 1e4
    memo = f"""
# 青垄湾果品批发市场2026年经营情况通报

2026年市场成交水果{traded(Y26, "kg") / 1000:,.0f}吨，交易额{v26 / 1e8:.2f}亿元，交易额同比{"增长" if v26 > v25 else "下降"}{abs(growth(v26, v25)):.1f}%。
进口水果占交易额的{plant(f"{share:.1f}%", f"{100 * traded(Y26, 'kg', **imported) / traded(Y26, 'kg'):.1f}%", "wrong measure")}。
交易额最大的品种是{fruits[0][0]}，达{fruits[0][1] / 1e4:,.0f}万元。
榴莲成交均价为每公斤{price(Y26, "榴莲"):.1f}元，比上年{plant(*moved, "wrong direction")}{abs(change):.1f}%。
商户中{plant(traders[0][0], traders[3][0], "wrong name")}排名第一，交易额{traders[0][1] / 1e4:,.0f}万元。

| 区域 | 交易量（吨） | 交易额（万元） | 租金收入（万元） |
|---|---|---|---|
{table}

市场全年经营收入{(fees + rent(Y26)) / 1e4:,.1f}万元，其中佣金{fees / 1e4:.1f}万元，租金{rent(Y26) / 1e4:.1f}万元。
佣金目标为{sum(budget["佣金收入"])}万元，完成{fees / sum(budget["佣金收入"]) / 100:.1f}%。
自7月1日起，进口水果佣金已由1.5%下调至{plant("1.2%", "1.0%", "document fact")}。
全年租金收缴率为{100 * rent(Y26) / rent(Y26, "due"):.1f}%。
2025年以来商户累计欠租{plant(f"{arrears:.1f}万元", f"{arrears * 10:.0f}万元", "wrong scale")}。

年末冷库结存{stored(2026, 12):,.1f}吨，利用率{100 * stored(2026, 12) / stored(2026, 12, "room"):.1f}%。
全年快检发现不合格样品{len(within(tests, Y26, result="阳性"))}个，合格率{passed(Y26):.1f}%，上年为{passed(Y25):.1f}%。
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
