"""Kinds that exclude each other: a figure for annual leave is none for sick leave.

A word that merely differs from the source's is as often a paraphrase ("trial period" for "probation period"),
so only these count. One line is one family, a bar parts its kinds, and commas part the spellings of one kind.
Words that tell one event from two sides, such as bought and sold, do not belong here.
"""

import re
from collections import defaultdict
from functools import lru_cache

FAMILIES = """
annual leave, holiday, vacation, 年假, 年休假 | sick, sickness, medical leave, 病假 | \
parental, maternity, paternity, 产假, 陪产假, 育儿假 | bereavement, compassionate, 丧假 | study leave, sabbatical | \
marriage leave, 婚假 | personal leave, 事假
paid, 带薪 | unpaid, 无薪
full time, 全职 | part time, 兼职
permanent, 正式员工 | temporary, seasonal, 临时工
weekday, 工作日, 平日 | weekend, 周末
morning, 上午 | afternoon, 下午 | evening, 晚上
adult, 成人 | child, children, 儿童
men, male, 男性, 男生, 男子 | women, female, 女性, 女生, 女子
undergraduate, 本科 | postgraduate, 研究生, 硕士, 博士
gross, 毛利 | net, 净利 | operating profit, operating income, operating margin, 营业利润
before tax, pre tax, pretax, 税前 | after tax, post tax, 税后
basic | diluted
short term, 短期 | long term, 长期
fixed, 固定 | variable, floating, 浮动, 可变
direct, 直接 | indirect, 间接
tangible, 有形, 固定资产 | intangible, 无形
asset, 资产 | liability, liabilities, 负债
receivable, 应收 | payable, 应付
minimum, 最低, 下限 | maximum, 最高, 上限
domestic, 国内, 境内 | international, overseas, foreign, abroad, 海外, 国外, 境外, 国际
import, imported, 进口 | export, exported, 出口
inbound, incoming | outbound, outgoing
internal, 内部 | external, 外部
online, 线上, 网上 | offline, in store, 线下
retail, 零售 | wholesale, 批发
company owned, 直营, 自营 | franchise, franchised, 加盟
public, 公立 | private, 私立, 民办
urban, 城镇 | rural, 农村
residential, 住宅 | commercial, 商用 | industrial, 工业
indoor, 室内 | outdoor, 室外, 户外
economy, 经济舱 | business class, 商务舱, 商务座, 公务舱 | first class, 头等舱, 一等座 | second class, 二等座
standard delivery, standard shipping, standard service, 普通快递 | express, 加急, 特快
one way, 单程 | round trip, return ticket, return fare, 往返
checked bag, checked baggage, 托运 | carry on, cabin bag, hand luggage, 随身, 手提
hotel, accommodation, lodging, housing, 住宿, 酒店, 住房 | meal, 餐费, 餐饮, 伙食 | mileage, 交通费, 交通补贴
research, r&d, 研发 | marketing, advertising, 营销, 广告 | training, 培训
electric, electricity, 电动, 电费 | diesel, 柴油 | petrol, gasoline, 汽油
fresh, 新鲜 | frozen, 冷冻
written, in writing, 书面 | verbal, oral, 口头
early, 提前 | late, overdue, 逾期
approved, accepted, paid, 批准 | rejected, denied, refused, 拒绝, 驳回
hired, recruited, 招聘 | dismissed, fired, laid off, 裁员, 解雇
opened, founded, built, 开业, 成立, 创立, 建成 | closed, demolished, dissolved, 关闭, 拆除, 解散
born, 出生, 生于 | died, 去世, 逝世
"""
Kind = tuple[int, int]  # a family, and a place in it


def _by_spelling() -> dict[str, set[Kind]]:
    kinds = defaultdict(set)
    for family, line in enumerate(FAMILIES.strip().splitlines()):
        for place, spellings in enumerate(line.split(" | ")):
            for spelling in spellings.split(", "):
                kinds[spelling].add((family, place))
    return kinds


KINDS = _by_spelling()
_LONGEST_FIRST = "|".join(sorted(KINDS, key=len, reverse=True))
SPELLING = re.compile(rf"(?!\B[a-z])(?:{_LONGEST_FIRST})(?:(?<![a-z])|(?=s?\b))", re.A)


@lru_cache(maxsize=1024)
def kinds_in(text: str) -> set[Kind]:
    return {kind for spelling in SPELLING.findall(text.lower().replace("-", " ")) for kind in KINDS[spelling]}


def contrast(ours: str, theirs: str, around_ours: str, around_theirs: str) -> bool:
    """Whether two phrases name different kinds of one family, and the text around each never names the other's."""
    for family in {family for family, _ in kinds_in(ours)}:
        one, other = ({kind for kind in kinds_in(text) if kind[0] == family} for text in (ours, theirs))
        if other and one.isdisjoint(kinds_in(around_theirs)) and other.isdisjoint(kinds_in(around_ours)):
            return True
    return False
