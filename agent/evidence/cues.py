"""The words that say what a figure is: a change, a share, a starting point, a target."""

import re


def _pattern(source: str) -> re.Pattern[str]:
    """No cue starts inside a word: "satisfaction" is no call to action. ASCII, so that a word may touch Chinese."""
    return re.compile(rf"(?!\B[a-z])(?:{source})", re.I | re.A)


_UP = (
    r"r[io]se[ns]?|rising|gr[eo]w(?:s|n|ing|th)?|increas(?:e[sd]?|ing)|climb(?:s|ed|ing)?|jump(?:s|ed|ing)?"
    r"|gain(?:s|ed|ing)?|recovered"
    r"|surg(?:e[sd]?|ing)|soar(?:s|ed)?|expand(?:s|ed)|rebounded|uptick|upward|raised|up"
)
_DOWN = (
    r"f[ae]ll(?:s|en|ing)?|declin(?:e[sd]?|ing)|decreas(?:e[sd]?|ing)|drop(?:s|ped|ping)?|shr[aiu]nk(?:s"
    r"|ing)?|slid(?:es?)?"
    r"|slip(?:s|ped|ping)|dip(?:s|ped|ping)?|plung(?:e[sd]?|ing)|plummet(?:s|ed)?|slump(?:s|ed)?|tumbled|sank"
    r"|contracted|eased"
    r"|reduc(?:ed|tion)|downturn|downward|down"
)
_UP_ZH = (
    "增长|增加(?!值)|上升|上涨|提高|提升|攀升|回升|增幅|涨幅|增速|增量|[增升涨](?=[至到了])|[大激猛微][增涨]"
)
_DOWN_ZH = "下降|减少|下滑|下跌|降低|回落|萎缩|缩减|降幅|跌幅|减幅|[降跌减](?=[至到了])|[大骤锐微][降跌减]"
_PLAN = r"(?= (?:its |their |the )?(?:budget|target|plan|forecast))"
_OUTDO = r"out-?(?:s[eo]l[dl]|scor|pac|perform|earn|spen[dt]|strip|number|weigh)\w*"
_MORE = rf"higher|more|greater|larger|bigger|above|ahead|exceed(?:ed|s)?|{_OUTDO}|surpassed|oversp\w+|overr[au]n|over{_PLAN}"
_LESS = rf"lower|less|fewer|smaller|below|behind|short|trail(?:ed|s)|cheaper|undersp\w+|under{_PLAN}"
_NEUTRAL = r"chang(?:e[sd]?)|differ(?:ence|ed|s)?|gap|delta|variance|swing|movement|yoy|mom|qoq|cagr"
_NEUTRAL_ZH = "变化|变动|差额|差距|相差|增减|涨跌|同比|环比"

MOVE = _pattern(
    rf"(?<![a-z-])(?:(?P<up>{_UP})|(?P<down>{_DOWN}))(?![a-z-])|(?P<up_zh>{_UP_ZH}|[↑▲])"
    rf"|(?P<down_zh>{_DOWN_ZH}|[↓▼])"
)
COMPARE = _pattern(
    rf"\b(?:(?P<up>{_MORE})|(?P<down>{_LESS}))\b|(?P<up_zh>高[于出]|多[于出]|超[过出支]|领先|[高多贵](?=了?\s*$))"
    r"|(?P<down_zh>低于|少于|落后|便宜|[低少](?=了?\s*$))"
)
CHANGE = _pattern(rf"{MOVE.pattern}|\b(?:{_NEUTRAL})\b|{_NEUTRAL_ZH}|±|\+/[-−]|Δ")
PHRASAL = _pattern(
    r"(?:(?:ma[dk]es?|making|add(?:s|ed|ing)?|follow(?:ed)?|end(?:ed)?|pick(?:ed)?|set|sign(?:ed)?|put"
    r"|took|takes?|rack(?:ed)?"
    r"|br[eo]aks?|broken?|pulled|sum(?:s|med)?|came|show(?:s|ed)?) (?:up|down)|up (?:to|until)"
    r"|f[ae]lls? (?:on|within|under|short|into|between|in the)|drop off)\b"
)
HEDGE_END = _pattern(
    r"(?:\b(?:about|around|roughly|approximately|some|nearly|almost|just|only|more than|less than|at least"
    r"|close to|further|another|over|under"
    r"|(?:sharp|slight|steep|modest|significant|strong|marginal|substantial|exact|steadi)ly)|大?约|将近"
    r"|(?<!最)近|逾|[了~≈])$"
)
FROM = _pattern(
    r"(?:\bfrom(?: [^,;]{1,30}['’]s| a \w+ of)?|[从由自](?:[^，。；至到]{0,16}的|[\d年月份日\s]*))$"
)
TO = _pattern(
    r"(?:\b(?:to(?: reach| a \w+ of)?|at|reach(?:ed|ing)?)|→|->|[至到](?:[^，。；]{0,16}的|[\d年月份日\s]*))$"
)
VERSUS = _pattern(r"(?:\b(?:vs\.?|versus|against|than|compared (?:with|to))|相比|对比|[较比][^，。]{0,12}的)")
WHOLE = _pattern(r"\b(?:out )?of(?: the| an?| all)?$")
PART_OF = _pattern(r"\s*of (?:the |its |all |total |overall |\w+['’]s |\d{4} )*")
WHOLE_BEFORE = _pattern(
    r"(?:\b(?:share|percentage|proportion|percent) of (?:the |total |all )*|占(?!比)[^，。的]{0,8})$"
)
WHERE = _pattern(r"\b(?:at|in)$")  # "rates fell at two schools"
BY = _pattern(r"\bby$")
NOUN_LINK = _pattern(
    r"(?:\b(?:of|was|is|were|are|amounted to|came to|stood at|totall?ed)|[:：=为是达(（]|达到)$"
)
CHANGE_NOUN = _pattern(
    rf"\b(?:rise|growth|increase|jump|gain|fall|decline|decrease|drop|dip|reduction|{_NEUTRAL})s?\b"
    rf"|[增涨降跌减]幅|增[速量]|(?:增长|下降|减少|增加)[率额量]|最[大小]的?(?:增长|下降)|{_NEUTRAL_ZH}"
)
AFTER_CHANGE = _pattern(
    r"\s*(?:(?!(?:and|or|but|in|as|to|with|after|before|for|on|of|was|were|is)\b)[a-z-]+\s+){0,2}?"
    r"(?:(?:rise|growth|increase|jump|gain|fall|decline|decrease|drop|dip|reduction|change|difference|gap"
    r"|higher|lower|more|less|fewer"
    rf"|(?:over|under){_PLAN}|(?:over|under)spend|greater|above|below|ahead|behind|cheaper|(?:up|down)(?= on| from))\b)|\s*的(?:增长|下降|下滑"
    r"|[增涨降跌]幅|差距)"
)
LEVEL_VERB = _pattern(
    r"\b(?:was|were|is|are|had|has|s[eo]l[dl]\w*|stood|total\w*|record\w*|report\w*|deliver\w*|post\w*)\b"
    r"|[为是达有]"
)
SHARE = _pattern(
    r"\b(?:share|account(?:s|ed|ing)? for|ma(?:de|kes?|king) up|represent\w*|contribut\w*|proportion"
    r"|percentage of)\b|占|份额|比重|贡献"
)
MEAN = _pattern(r"\b(?:averag(?:e[sd]?|ing)|mean|avg)\b|平均|均值|[日月年]均")
MEDIAN = _pattern(r"\bmedian\b|中位数")
RATE = _pattern(r"\s*(?:\w+\s)?(?:per|an?|each|/)\s?(?:day|week|month|quarter|year)\b")
SUM = _pattern(
    r"\b(?:total\w*|combined|together|altogether|overall|sum|in all|all \w+|across|company-?wide"
    r"|cumulative|whole|entire|full|(?:over|for) the (?:\w+ )?(?:period|quarter|months|year))\b|整个|全年"
    r"|[合总共累]计|[总一]共|总|共|整体|全部|所有|之和|全公司"
)
ADDED_UP = _pattern(r"\b(?:total\w*|combined|sum of)\b(?!.*\b(?:averag|mean))|[合总共]计|总共")
WHOLE_PERIOD = _pattern(
    r"\b(?:whole|entire|full|over the|totall?ed|in total|a total of)\b|整个|[合总共累]计(?![:：])|[总一]共"
)
PER = _pattern(r"\s*(?:[a-z]+\s)?(?:per|an?|each|every|/)\s?(hour|day|night|week|month|quarter|year)\b")
PER_BEFORE = _pattern(
    r"每个?(小时|[天日晚周月季年])[^\d，。]{0,6}$|\b(?:(hour|dai|night|week|month|quarter|year)ly|(annual))\b[^\d,]{0,30}$"
)
PER_WORDS = {"月": "month", "季": "quarter", "晚": "day", "night": "day", "dai": "day", "annual": "year"}
RANK = _pattern(r"\b(?:rank\w*|place[sd]?|position|finished|came)\b|#$|排名|位[列居]|名列|排在?第?$")
SPREAD = _pattern(
    r"\b(?:rang(?:e[sd]?|ing)|remain\w*|stay\w*|unchanged|flat|between|var(?:y|ie[sd])|peak\w*|(?:high|low)(?!-)|as (?:much|many|little|few) as"
    r"|up to|start(?:s|ing)? (?:at|from)"
    r"|one|another|some|single|each|every|first|last|next|latest|earliest|best|worst|top|leading|most"
    r"|least|m(?:ax|in)(?:imum)?|(?!w|inter|t|r|sugg|inv|for)\w{2,}est)\b"
    r"|最|持平|[保维]持|峰值|之间|不等|首|末|每|单[日笔]|起"
)
EXTREME = _pattern(
    r"\b(?:(?P<up>highest|largest|biggest|greatest|(?<=the )most(?! recent)|most(?=\W*$)|top(?![ -]?(?:\d"
    r"|two|three|four|five|ten|of))|best|strongest|steepest|sharpest|peaked"
    r"|led(?! (?:to|by))|leads(?! to)|hottest|warmest)|(?P<down>lowest|smallest|(?<!at )least|fewest"
    r"|weakest|worst|cheapest|coldest|bottomed))\b"
    r"|(?P<up_zh>最[高大多好强贵]|居首|领先(?!于))|(?P<down_zh>最[低小少差弱]|最便宜|垫底)"
)
EARLIER = _pattern(
    r"\b(?:(?:prior|previous|preceding|last)[ -](?:fiscal )?(?:year|quarter|month|week|period|day)|(?:year"
    r"|quarter|month|week|day) (?:earlier|before|ago)|previously)\b"
    r"|[上去前]一?(?:年|个?月|个?季度?|期|周)"
)
AGAINST_PLAN = _pattern(r"\b(?:over|under)sp|\boverr[au]n|\bshortfall|\bvariance|超支|差异")
COMPOUND = _pattern(r"\bcompound|\bcagr\b|\bannuali[sz]ed|复合|年均增")
STREAK = _pattern(r"consecutive|straight|running|in a row|连续")
YEARLY = _pattern(r"year[ -]o(?:n|ver)[ -]year|\byoy\b|同比")
STEPWISE = _pattern(
    r"(?:month|quarter)[ -]o(?:n|ver)[ -](?:month|quarter)|\b(?:mom|qoq)\b|(?:previous|prior) (?:month"
    r"|quarter)|环比|上个?月"
)
NEGATIVE = _pattern(
    r"\b(?:loss|lost|deficit|negative|minus|below|short|less|used|outflow|allowance|expense|cost|charge"
    r"|paid|payment|purchase|benefit"
    r"|liabilit|amorti|depreci|impair|eliminat|deduct|refund|reduc)|亏|损|负|支出|费用|成本|减|赤字"
)
DOUBT = _pattern(
    r"\b(?:not|no|never|neither|nor|if|unless|whether|may|might|could|would|will|should|expect\w*"
    r"|forecast\w*|likely|risk|avoid|prevent|one of|among the"
    r"|except|excluding|apart|other|remaining|next|why|to (?:increase|grow|drop|fall|rise))\b|['’]t\b"
    r"|[不未没无]|如果|若|可能|预计|将|之一|除|其[他余]|[?？]"
)
PRONOUN = _pattern(
    r"\b(?:it(?! (?:is|was) (?:an?|the|worth|clear)\b)|its|they|their|he|she|his|her|th(?:is|at) (?:region"
    r"|product|train|segment|group|store|one))\b"
    r"|它|该|其(?![他中它余次])|这[一个趟]"
)

_SUBORDINATE = (
    r"while|whereas|but|although|though|because|despite|driven|due|owing|thanks|including|excluding"
    r"|of which|which|when|where|whose"
    r"|followed|led by|as(?! (?:of|at|an?|much|many|well|high|low|0+)\b)|after|before|given(?= th)|so"
)
CLAUSE = _pattern(rf"[;；]|\b(?:{_SUBORDINATE})\b|,\s*(?:and|with)\b|其中|而|但|因为|由于")
WITHOUT = _pattern(
    r"(?:\b(?:excluding|except(?: for)?|other than|apart from|aside from|outside(?: of)?"
    r"|without)(?: the)? |除了?|不含|不计|剔除)$"
)
THE_REST = _pattern(r"\b(?:the|all) (?:other|remaining|rest)\b|其[他余它]")
EVERY = _pattern(r"\b(?:all|every|each)\b|所有|各|均|都|每个")
SUBORDINATE = _pattern(rf"\b(?:{_SUBORDINATE}|with|unlike)\b|尽管|虽然|由于|因为|受")
SEPARATOR = _pattern(
    rf"(?<!\d),|,(?!\d{{3}})|[;，；、—|]|\s[–/]\s|\b(?:and|or|{_SUBORDINATE})\b|以及|[和与及或而但]"
)
WEAK_SEPARATOR = _pattern(
    rf"\b(?:to|from|by|with|at|vs|versus|than|compared|against|beat|{_MORE}|{_LESS}|{_UP}|{_DOWN})\b"
    rf"|[比较到至从由占→]|{_UP_ZH}|{_DOWN_ZH}"
)
AND = _pattern(r"(?:['’]s)?\s*(?:[,，]\s*(?:and\s)?|and\s|&|\+|plus\s|、|以及|[和与及/])\s*(?:the\s|in\s)?")
RIVAL = _pattern(
    r"(?:(?<=\d[x×])(?= [a-z])|\b(?:than|vs\.?|versus|against|compared (?:with|to)|relative to|unlike|ahead of|behind|beat(?:ing)?"
    rf"|{_OUTDO}|overt[oa]\w+"
    rf"|(?:over|under){_PLAN}|exceed\w*|surpass\w*|trail(?:ed|s|ing)|above|below|times|twice|double))(?:\s+(?:in|that of|those of"
    r"|for|the)\b)*"
    r"|相[比较]于?|(?<![占同环相百])比(?![例重率赛])|较(?![大小高低多少为])|[高低多少]于|[超高多]出|超过|领先|落后"
    r"|与(?=[^，。]{1,14}相比)"
)
RIVAL_END = _pattern(
    r"[,;:(，；：（]|\b(?:by|with|at|in|on|and|but|while|for)\b|相比|[高低多少贵](?=[出了\s\d约近]|$)|便宜"
    rf"|{_UP_ZH}|{_DOWN_ZH}"
)
OWNS = _pattern(r"\s*(?:[(（:：]|at|,? (?:which|who|whose|where)\b[^,]*|, (?:at|with))?\s*")
THROUGH = _pattern(r"\s*(?:[-–—~～→至到]|to|through|thru|until)\s*(?:the\s|fiscal\s|end of\s)*")

ADVICE = _pattern(
    r"\b(?:recommend\w*|suggest(?:ion)?s?(?! that)|propos(?:e|al)|advise|aim(?:ing)?|(?:set"
    r"|setting) (?:an?|the) [\w -]{0,20}(?:target|goal)|consider|let['’]s"
    r"|(?:we|you|the team|management) (?:could|might|need to|must|ought to)|^\s*(?:target|goal|action"
    r"|next step)s?(?=:))\b|建议|力争|争取|可以?考虑|不妨|目标(?:[:：]|定|设)"
)
SHOULD = _pattern(r"\b(?:should|ought to|needs? to)\b|应[该当]|(?<![供反响适对相效])应(?![收付用])|需要")
IMPERATIVE = _pattern(
    r"\s*(?:[^:：]{0,40}:\s*)?(?:increase|raise|cut|reduce|lower|set|target|add|hire|allocate|shift|move"
    r"|launch|run|review|keep|bring|restore"
    r"|invest|offer|limit|cap|grow|boost|lift|schedule|pilot|monitor|track|audit|investigate|allow|plan"
    r"|focus|improve|expand|recover|prioriti[sz]e)\b(?! (?:of|in|was|is)\b|:)"
)
ADVICE_HEADING = _pattern(r"recommend|next steps?|action|proposal|suggest|what to do|建议|下一步|措施|行动")
FACT = _pattern(
    r"\b(?:because|since|given|as|after|which|who|whose|where|despite|following|although|from"
    r"|current(?:ly)?|now|already|its|their|was|were|had|has|fell|rose|grew|sold"
    r"|(?!need|exceed|proceed|speed|recommended|suggested|proposed|targeted|focused|dedicated"
    r"|limited)(?<!be )\w{3,}ed)\b|因为|由于|鉴于|考虑到|目前|当前|现有|已经?|[从由]|了"
)
TARGET_LINK = _pattern(
    r"(?:\b(?:to|by|within|in|for|next|least|of|under|below|above|every)|[至到在]|以内|未来)$"
)
SCOPE = _pattern(
    r"(?:\b(?:top|bottom|last|past|next|first|previous|latest|recent|coming|best|worst)[ -]?|前|后|近|过去"
    r"|未来|接下来)$"
)
GIVEN = _pattern(
    r"(?:\b(?:for|with|an?|the|your|if|per|on|after|before|not|than|all|those|these|over|under|above|below"
    r"|within)|不是|并非|对于|如果|若|您的|你的|超过|低于|高于)$"
)


def direction(found: re.Match[str] | None) -> int:
    """1 or -1 for a match of MOVE, COMPARE or EXTREME, and 0 for a word that names no direction."""
    return 0 if not found or not found.lastgroup else 1 if found.lastgroup.startswith("up") else -1


def without_hedge(head: str) -> str:
    head = head.rstrip()
    while hedge := HEDGE_END.search(head, max(0, len(head) - 16)):
        head = head[: hedge.start()].rstrip()
    return head
