"""The words that give a statement its shape. Any other word says what it is about, and must be found in a source.

Phrases are parted by commas. `agent.lang` has the words of questions, and those of grammar.
"""
# ruff: noqa: E501

CUES: dict[str, tuple[str, str]] = {
    "rise": (
        "rise, rises, rose, risen, rising, grow, grows, grew, grown, growing, growth, increase, increases, increased, increasing, up, climbed, climb, climbing, jumped, jump, surged, surge, soared, gain, gains, gained, uplift, expanded, spiked, spike, rebounded, lengthened, widened, picked up, went up, crept up, edged up",
        "增长,增长率,增加,上升,上涨,涨幅,增幅,增速,提高,提升,增,涨,升,攀升,回升,激增,延长,扩大,增收,净增",
    ),
    "fall": (
        "fall, falls, fell, fallen, falling, drop, drops, dropped, dropping, decline, declines, declined, declining, decrease, decreases, decreased, decreasing, down, slipped, slip, slid, dipped, dip, shrank, shrunk, eased, slumped, plunged, reduction, reduced, contracted, shortened, narrowed, went down, came down, edged down, fell back",
        "下降,减少,下滑,下跌,降幅,跌幅,降低,降,跌,回落,缩短,缩减,萎缩,收窄,压缩,减",
    ),
    "change": (
        "change, changes, changed, difference, diff, delta, gap, moved, movement, swing, swung, improved, improvement, worsened, deteriorated, recovered, variance, var",
        "变化,变动,增减,差额,差异,相差,差距,改善,变化率,变动率,偏差",
    ),
    "more": ("more, higher, above, ahead, ahead of, over, greater, larger, bigger, longer, exceeded, exceeds, outsold, outnumbers", "多,多出,高,高出,高于,多于,超出,超过,超"),
    "less": ("less, fewer, lower, below, behind, under, short, short of, smaller, shorter, trailed", "少,低,低于,少于,落后,落后于"),
    "beat": ("beat, beating, overspend, overspent, overspending, overrun, overshot", "超支,超额,超额完成"),
    "miss": ("miss, missed, missing its, shortfall, underspend, underspent, fell short, fell short of", "缺口,未达,未达到,未完成,没完成,没有完成,未能完成,节余"),
    "budget": ("budget, budgets, budgeted, target, targets, plan, planned, quota, goal", "预算,目标,计划,预算数"),
    "attained": ("attainment, achieved, achievement, execution", "完成,完成率,达成率,执行率,达成"),
    "share": (
        "share, shares, proportion, mix, accounted for, accounts for, account for, accounting for, made up, makes up, make up, making up, represented, represents, representing",
        "占,占比,占到,比重,比例,份额",
    ),
    "percent": ("%, pct, percent, percentage, per cent", "%,百分比"),
    "points": ("pp, ppt, pts", "百分点"),
    "total": (
        "total, totals, added up to, adds up to, add up to, totalled, totaled, totalling, totaling, overall, in all, altogether, grand total, company wide, as a whole, across the business, all, sum",
        "合计,总计,总,总额,总量,总数,总体,整体,全部,全院,全公司,全厂,全校,全店,全市,全司,全集团,全网,所有",
    ),
    "rest": ("other, others, all other, all others, the rest, remaining, the remainder, everything else", "其他,其余,其它"),
    "span": ("month, months, quarter, quarters, year, years", "月份,季度,年份"),
    "together": ("together, combined, between them, jointly", "合起来,加起来,两者,二者,三者"),
    "average": ("average, averages, averaged, averaging, avg, mean", "平均,均值,次均,单均,笔均,件均,平均值"),
    "median": ("median", "中位数,中位"),
    "most": (
        "most, highest, largest, biggest, greatest, top, longest, busiest, leading, led, leads, lead, leader, maximum, max, peak, peaked, strongest, slowest, heaviest, dearest, steepest, sharpest, number one, best seller, best selling, bestseller, top seller, top selling",
        "最多,最高,最大,最长,最久,最忙,最贵,最慢,居首,位居第一,排名第一,第一大,最畅销,领先,峰值,最旺,居首位",
    ),
    "least": ("least, lowest, smallest, fewest, shortest, quietest, bottom, minimum, min, weakest, cheapest, fastest, quickest", "最少,至少,最低,最小,最短,最快,最便宜,垫底,最淡"),
    "best": ("best", "最好,最佳"),
    "worst": ("worst", "最差"),
    "loss": ("loss, losses, lost, lose, loses, losing, deficit", "亏损,亏"),
    "previous": (
        "previous month, prior month, previous quarter, prior quarter, previous week, previous period, prior period, month before, quarter before, week before, the month before, the quarter before, the week before, a month earlier, a quarter earlier, month on month, month over month, quarter on quarter, quarter over quarter, mom, qoq",
        "环比,上期,前一个月,前一季度",
    ),
    "year_earlier": (
        "year on year, year over year, yoy, a year before, year before, the year before, last years, a year earlier, a year ago, previous year, prior year, the same period last year, same period, same time last year, same month last year, same quarter last year, py, ly",
        "同比,去年同期,上年同期,同期,上年,上一年,前一年,上年度,上一年度",
    ),
    "year": ("full year, whole year, the year, the full year, the whole year", "全年,年度,年内,当年,年末,年底"),
    "then": ("that month, that quarter, that year, that week, the month, the quarter, the period, the week, the half", "当月,该月,当季,当期,本期,期内"),
    "per": ("per, each, every, apiece", "每"),
    "versus": ("against, versus, vs, compared with, compared to, than, relative to", "比,较,相比,对比,相较,相较于,比起"),
    "from": ("from", "从,由"),
    "to": ("to", "至,到"),
    "by": ("by", ""),
    "of": ("of, out of", ""),
    "at": ("at, in, on, for, during, across, among, within, through, throughout", "在,按,仅,仅限,就"),
    "and": ("and, &", "和,与,及,以及,、"),
    "or": ("or, equivalent to, equal to", "即,相当于"),
    "with": ("with, of which, including, led by, driven by, helped by, thanks to", "其中"),
    "but": (
        "but, yet, so, which, who, where, when, that, followed by, whereas, after, before, meaning, leaving, giving, taking, bringing, making it, until, then",
        "但,但是,而,不过,因此,所以,同时,此外,另外,其次是,其次为,则,并,并且,且",
    ),
    "aside": ("while, although, though, despite, unlike, because, because of, as, since, due to, even though, given that, reflecting, following, owing to", "虽然,尽管,由于,因为,受,随着,得益于"),
    "not": ("not, no, never, none, nor, neither, cannot, cant, dont, doesnt, didnt, isnt, wasnt, arent, werent, hasnt, havent, hadnt, wont, non, rather than, instead of", "不,没,没有,未,并非,不是,无,非"),
    "except": ("excluding, except, except for, without, outside, other than, apart from, aside from, excl", "不含,不包括,除,除了,除去,剔除,扣除"),
    "might": ("will, would, could, might, if, unless, expect, expects, expected, forecast, projected, likely", "将,预计,如果,若,有望,可能"),
    "should": ("should, recommend, recommends, recommended, recommendation, suggest, suggests, propose, proposes, proposed, aim, aims, consider, lets, ought", "建议,力争,争取,拟,应当,应该,力求"),
    "it": ("it, its, they, their, them, this, these, those, he, she, his, her, there, both", "其,该,它,他,她,这,此,这些"),
    "we": ("we, the company, the business, the group, the firm", "我们,公司,我院,我司,本院"),
    # These report a figure, and say nothing about which one.
    "plain": (
        """actual, actuals, respectively, reached, reach, reaches, reaching, stood, stands, stand, standing, amounted, amounts, amounting, hit, recorded, posted, reported, registered, logged, booked,
        closed at, closed with, between, finished, finishing, ending, ends, running, runs, remain, remains, remained, remaining at, stayed, stay, stays, held, holds, hold, holding, keep, kept, sits, sat, sitting, landed, contributed, contributes, contributing, added, adds, adding, delivered, produced, managed, handled,
        showed, shows, showing, receive, receives, received, covered, covers, explains, explained, carried, carries, performed, performance, performer, performing, result, results, now, again, back, further, another, alone, far, so far, to date, already, just, only, still, once, even, also, too, however, for comparison, by comparison, by contrast, in contrast, meanwhile, nevertheless, therefore, indeed, overall picture,
        slightly, slight, sharply, sharp, strongly, strong, modest, modestly, marginally, steadily, steady, stable, flat, unchanged, essentially, broadly, barely moved, little changed, significantly, substantially, considerably, notably, clearly, comfortably, narrowly, well, healthy, solid, respectable, mere, merely, record, good, poor, impressive, encouraging, disappointing, comfortable,
        single, line, lines, item, key, headline, headlines, summary, finding, findings, conclusion, answer, breakdown, details, overview, takeaways, facts, highlights, metric, measure, kpi, whole, full, earlier, later, same, own, relative, absolute, currently, current, latest, finally, first, lastly, typically, usually, yes, here, table, follows, see, note, source, according, per the, can, may, must, need, needs, able, being, having, worth, way, one, about, around, roughly, approximately, nearly, almost, some""",
        """结论,发现,摘要,要点,概况,答案,如下,实际,分别,达,达到,为,共,共计,累计,实现,录得,完成了,取得,收到,仍,仍然,依然,仅为,仅有,只有,约,大约,近,接近,左右,明显,大幅,小幅,略,略有,有所,显著,持续,继续,进一步,基本,持平,保持,维持,稳定,平稳,已,已经,回到,贡献,贡献了,各,均,都,目前,截至,方面,来看,看,情况,水平,指标,项目,数值,表现,位居,排名,可,可以,须,需,需要,必须,应,享有,享受,收取,以内,以上,以下,之内,一,相对,最终,合,有,系,居,期末,末,底""",
    ),
}  # fmt: skip
# These say nothing by themselves, but pick out a kind of whatever they stand before: "business class", "large orders".
NARROWING = frozenset(["business", "large", "big", "single", "one", "first", "quick"])
GRAINS = {
    "day": ("daily, a day, per day, each day", "每天,每日,日均"),
    "week": ("weekly, a week, per week, each week", "每周,周均"),
    "month": ("monthly, a month, per month, each month", "每月,每个月,月均,月度,单月"),
    "quarter": ("quarterly, per quarter, each quarter", "每季度,季均,单季"),
    "year": ("yearly, annual, annually, a year, per year, each year, per annum", "每年,年均"),
}
GRAIN_NOUNS = {"day": "天", "week": "周", "month": "月份", "quarter": "季度", "year": "年份"}

# What stands before a number, and after it, to say how exact it is.
HEDGES = {
    "nearly": "nearly|almost|just (?:under|below|short of)|(?:a little|slightly|a shade) (?:under|below|less than)|approaching|略低于|将近",
    "about": "about|around|roughly|approximately|approx\\.?|some|circa|close to|~|≈|大约为?|约为?|大概|接近|近",
    "under": "no more than|not more than|less than|fewer than|shorter than|under|below|at most|(?<!added )(?<!adds )(?<!add )(?<!went )(?<!crept )(?<!edged )up to|within|<|≤|不超过|不高于|不到|不足|未满|低于|少于|小于|至多",
    "over": "(?:just|a little|slightly|well) (?:over|above|more than)|no less than|(?:more|longer|greater) than|over|above|at least|in excess of|upwards of|exceed(?:s|ed|ing)|passed|topped|beyond|>|≥|不低于|不少于|超过了?|高于|多于|大于|至少|逾|突破|超|满",
}
HEDGES_BEHIND = {
    "about": "左右|上下| or so",
    "over": "[多余]|以上|\\+| or more",
    "under": "以下|以?内| or (?:less|fewer)",
}
# Units that only a statement has. `agent.lang.units` has currencies and measures.
UNITS = {
    "pp": "(?:percentage|%) points?|pp\\b|ppts?\\b|个?百分点",
    "points": "points?\\b|pts\\b",
    "bp": "basis points?|bps?\\b|个?基点",
    "%": "%|per ?cent\\b",
    "tenths": "成(?![本交功员品人])",
    "cents": "cents?\\b",
    "pence": "pence\\b|p\\b(?![.-])",
    "times": "times\\b|[x×](?![\\w ]*\\d)|-?fold|倍",
    "°C": "°C|℃|摄氏度|度",
    "°F": "°F|℉",
    "m²": "m²|m2\\b|square met(?:re|er)s|平方米",
    "days": "(?:working|business|calendar) days?|个?(?:工作日|自然日)|日(?=内)",
    "hours": "个小时",
    "months": "months?\\b|个月",
    "years": "years?\\b|年|周?岁",
}
COUNTERS = "人次|[个件人次家位名条笔单张台批户份辆趟班例项座间套箱起场门节]"
MULTIPLES = {"doubled": 2, "double": 2, "doubling": 2, "twice": 2, "tripled": 3, "trebled": 3, "triple": 3, "quadrupled": 4, "halved": 0.5, "翻倍": 2, "翻番": 2, "翻了一番": 2, "减半": 0.5}  # fmt: skip
# A number after or before these is a name.
NUMBERED = r"(?:\b(?:level|clause|section|article|table|figure|fig|page|step|version|week|day|phase|tier|grade|band|room|gate|floor|item|no|note|appendix|part|chapter|schedule|priority|stage|type|line|route|zone|top|bottom|first|last|next)s?\.? |\bp ?[<>≤] ?(?=$)|[§#第前]\s?|\b[A-Z]\()$"
NUMBERING = (
    r"%? ?(?:(?:confidence|significance|CI|level|threshold for)\b|置信|显著性水平|[号楼]|(?:st|nd|rd|th)\b)"
)
ADVICE = r"recommend|next steps?|actions?\b|proposal|what (?:to do|we should)|建议|下一步|措施|行动"
REPORTING = (
    r"\b(?:was|were|had|has|have|is|are|\w+ed|sold|spent|fell|rose|grew|took|made|cost|costs)\b|了|已|为"
)
