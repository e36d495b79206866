"""English, as data. `zh` has the same names."""
# ruff: noqa: E501

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip

_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_COUNT = r"\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|eighteen|thirty"
_UNIT = "(?:day|week|month|quarter|year)"
_FISCAL = "(?:fiscal|financial)(?: year)?|fy"
_NTH = "first|second|third|fourth|1st|2nd|3rd|4th"
_WHICH = "last|previous|prior|past|this|current|next"
_WHOLE = "(?:(?:full|completed?|whole|closed) )?"
_OF_A_YEAR = f" of (?:{_YEAR}|fy|last|this)"
_LEADS_A_MONTH = "in of for to and from since vs about during than with until before after between through"
_BEFORE_MAY = "|".join(f"(?<=\\b{word} )" for word in _LEADS_A_MONTH.split())
_NO_AMOUNT = "".join(
    f"(?<!{word} )" for word in ["over", "above", "below", "under", "than", "least", "exceeding"]
)

# A rule, and what it puts in each slot of a period. `period_words` says what the groups' names mean.
# They are grouped under what a text, in lower case, must hold for any of them to match.
PERIODS: dict[str, list[tuple[str, dict[str, str]]]] = {
    r"\d[-/.]\d": [
        (rf"(?<![\d/.-])(?P<y>{_YEAR})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)(?!\d)", {"year": "{y}", "month": "{m}", "day": "{d}"}),
        (rf"(?<![\d/.])(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<y>{_YEAR}|(?<=/)\d\d)\b", {}),
        (rf"(?<![\d/.-])(?P<y>{_YEAR})[-/](?P<m>0?[1-9]|1[0-2])(?![\d/])", {"year": "{y}", "month": "{m}"}),
        (rf"(?<![\d/.-])(?P<m>0?[1-9]|1[0-2])[-/](?P<y>{_YEAR})\b", {"year": "{y}", "month": "{m}"}),
        (rf"\b(?P<y>20\d\d)(?:/(?:20)?|-)(?P<n>1[3-9]|[2-9]\d)\b(?: (?:{_FISCAL})\b)?", {"year": "FY{y}/{n}"}),
        (rf"(?<![\d/])(?P<y>[23]\d)/(?P<n>[23]\d)(?![\d/])(?: (?:{_FISCAL})\b)?", {"year": "FY{y}/{n}"}),
    ],
    "fiscal|financial|fy": [
        (rf"\b(?:{_FISCAL})[ '’-]?(?P<y>{_YEAR}|\d\d)[/-](?:20)?(?P<n>[1-9]\d)\b", {"year": "FY{y}/{n}"}),
        (rf"\b(?:{_FISCAL})[ '’-]?(?P<y>{_YEAR}|\d\d)(?!\d)", {"year": "FY{y}"}),
        (rf"\b(?P<y>{_YEAR}) (?:{_FISCAL})\b", {"year": "FY{y}"}),
        (rf"\b(?P<which>{_WHICH}) {_WHOLE}(?:{_FISCAL})\b(?![ '’-]?\d)", {"year": "{which} fiscal year"}),
        (rf"\b(?:so far this (?:{_FISCAL})|this (?:{_FISCAL}) so far)\b", {"to_date": "fiscal year"}),
        (rf"\b(?:fytd|(?:{_FISCAL})[ -](?:to[ -]date|ytd))\b", {"to_date": "fiscal year"}),
    ],
    _YEAR: [
        (rf"(?:\b(?:calendar(?: year)?|cy|year) ?|{_NO_AMOUNT}(?<![\w$£€¥#.]))(?P<y>{_YEAR})(?![\d%元]|[.,]\d|[km]\b)(?: calendar year)?", {"year": "{y}"}),
    ],
    "year|week|month|quarter|day|half|tomorrow|[yqm]td": [
        (rf"\b(?P<which>{_WHICH}) {_WHOLE}(?:calendar )?years?\b", {"year": "{which} year"}),
        (rf"\b(?P<which>{_WHICH}) {_WHOLE}(?P<unit>week|month|quarter)\b(?!{_OF_A_YEAR})", {"whole": "{which} {unit}"}),
        (rf"\b(?:latest|most recent) (?P<unit>{_UNIT})\b", {"whole": "last 1 {unit}"}),
        (rf"\b(?:last|past|previous|latest|recent|trailing) (?P<n>{_COUNT}) {_WHOLE}(?P<unit>{_UNIT})s?\b", {"whole": "last {n} {unit}s"}),
        (rf"\bnext (?P<n>{_COUNT}) (?P<unit>{_UNIT})s?\b", {"whole": "next {n} {unit}s"}),
        (rf"\b(?P<n>{_COUNT}|a) (?P<unit>day|week|month|quarter)s? ago\b", {"whole": "{n} {unit}s ago"}),
        (rf"\b(?P<n>{_COUNT}) years ago\b", {"year": "{n} years ago"}),
        (r"\b(?:the )?day after tomorrow\b", {"whole": "2 days ahead"}),
        (r"\b(?:the )?day before yesterday\b", {"whole": "2 days ago"}),
        (r"\btoday\b", {"whole": "today"}),
        (r"\byesterday\b", {"whole": "yesterday"}),
        (r"\btomorrow\b", {"whole": "tomorrow"}),
        (r"\b(?:ytd|year[ -]to[ -]date|so far this year|this year so far)\b", {"to_date": "year"}),
        (r"\b(?:qtd|quarter[ -]to[ -]date)\b", {"to_date": "quarter"}),
        (r"\b(?:mtd|month[ -]to[ -]date)\b", {"to_date": "month"}),
        (rf"\b(?P<n>{_NTH})[ -]quarter\b", {"part": "Q{n}"}),
        (rf"\b(?P<n>{_NTH})[ -]half\b", {"part": "H{n}"}),
        (rf"\b(?:last|final) quarter(?={_OF_A_YEAR})", {"part": "Q4"}),
    ],
    r"[qh][1-4]|quarter [1-4]": [
        (r"(?<![a-z])(?:q|quarter )(?P<n>[1-4])\b", {"part": "Q{n}"}),
        (r"(?<![a-z])q(?P<n>[1-4])(?: ['’]?|['’-])(?P<y>[23]\d)\b", {"part": "Q{n}", "year": "{y}"}),
        (r"(?<![a-z])h(?P<n>[12])\b", {"part": "H{n}"}),
    ],
    "jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec": [
        (rf"\b(?!may\b)(?P<m>{_MONTH})\b", {"month": "{m}"}),
        (rf"(?:{_BEFORE_MAY}|^(?=may$))(?P<m>may)\b(?! (?-i:[A-Z][a-z]))", {"month": "{m}"}),
        (rf"\b(?P<m>may)(?=[ -](?:{_YEAR}|fy)| (?:to|and|vs) (?:{_MONTH}))", {"month": "{m}"}),
        (rf"\b(?P<m>{_MONTH})(?:-| ?['’]|(?=\d\d\b))(?P<y>\d\d)\b", {"month": "{m}", "year": "{y}"}),
        (rf"(?<!\bon )\b(?P<m>{_MONTH}) (?P<y>2[4-9])\b(?!,? {_YEAR}|st|nd|rd|th)", {"month": "{m}", "year": "{y}"}),
        (rf"(?<![\w.,])(?P<d>{_DAY})(?: of | |-)(?P<m>{_MONTH})\b", {"month": "{m}", "day": "{d}"}),
        (rf"\b(?P<m>{_MONTH}) (?P<d>{_DAY})\b(?![%.,]\d)", {"month": "{m}", "day": "{d}"}),
        (rf"(?<![\w.,])(?P<d>{_DAY})(?= ?(?:to|and|-|–) ?{_DAY} (?:{_MONTH})\b)", {"day": "{d}"}),
    ],
}  # fmt: skip
PERIOD_WORDS = (
    "financial",
    "calendar",
    "quarter",
    "yesterday",
    "january",
    "february",
    "september",
    "november",
    "december",
)  # often misspelt
OPENING_PART = rf"\b(?:the )?first (?P<n>{_COUNT}) (?P<unit>month|quarter)s(?: of| in)?"
SHIFT = rf"\b(?P<n>a|{_COUNT}) (?P<unit>month|quarter|year)s? (?:earlier|before)(?: that)?\b"
PERIOD_TERMS = {"previou": "last", "prior": "last", "past": "last", "current": "this", "thi": "this"}
PERIOD_GLUE = r"[ -]?|, | (?:of|in|for)(?: the)? |['’]s "
PERIOD_FILLER = r"\b(?:in|on|for|during|over|of|the|and|at|as|end|from)\b"
_EDGE = "(?:the )?(?:(?:start|beginning|end) of )?"
RANGE = rf" ?(?:-|–|\.\.) ?|(?: so far)?,? (?:to|through|thru|until|till|up to)(?: and including)? {_EDGE}"
FROM = rf"\bfrom {_EDGE}"
BETWEEN = rf"\bbetween {_EDGE}"
AND = rf" and {_EDGE}"
SINCE, SINCE_BEHIND = rf"\bsince {_EDGE}", r" onwards?\b"
UNTIL, UNTIL_BEHIND = rf"\b(?:until|till|up to) {_EDGE}", "(?!)"
AFTER, AFTER_BEHIND = r"\bafter (?:the )?", "(?!)"
BEFORE, BEFORE_BEHIND = r"\b(?:before|prior to) (?:the )?", "(?!)"

# Words with a part to play in a question. A query must use each one that a question has.
CUES = {
    "sum": "total|totals|totalled|sum|add up|added up|altogether|in all|combined|overall|cumulative",
    "average": r"average[ds]?|avg|(?<!\bi )(?<!\bwe )mean|on average",
    "median": "median",
    "count": "how many|number of|no of|count(?: of)?",
    "amount": "how much|value|worth|money",
    "distinct": "diffe?rent|distinct|unique|separate|individual",
    "best": "best",
    "most": "most|top(?:ped|s)?|furthest|strongest|heaviest|slowest|dearest|highest|biggest|largest|greatest|max(?:imum)?|peak(?:ed)?|longest|busiest|leading|led|number one|(?:came|was|is) second|second[ -](?:best|biggest|largest|highest)|runner[ -]up",
    "least": "least|weakest|lightest|c[ao]me last|bottom|lowest|smallest|fewest|min(?:imum)?|shortest|quietest|fastest|quickest|cheapest",
    "worst": "worst",
    "which": "which|whose|(?:^|(?<=and )|(?<=, )|(?<=so )|(?<=me ))who(?:m|['’]?s)?|what(?= (?:month|quarter|year|week|day)\\b)",
    "by": "by|each|every|for each|broken down by|break(?: \\w+){0,3} down by|breakdown(?: by| of)?|split(?: \\w+)? by|across",
    "per": "per",
    "share": "shares?|proportion|fraction|slice|portion|(?:percent(?:age)?|per cent|pct|%) of|(?:account(?:s|ed)?) for|ma[kd]es? up",
    "percent": "%|percent(?:age)?(?: points?)?|per cent|pct|rate",
    "ratio": "ratio",
    "change": "chang(?:e[ds]?|ing)|differ(?:ence|ed)?|mov(?:e|ed(?! the)|ing|ement)|up or down|over or under|above or below|more or (?:less|fewer)|higher or lower|varian?ce|gap",
    "rise": "gr[eo]w(?:th|n|ing|s)?|increas(?:e[ds]?|ing)|r[io]s(?:e|en|es|ing)|jump(?:ed)?|(?:go|goes|gone|went) up|spiked?|surged?|improved?|up(?= on| from| vs| in| by)|gain(?:ed)?",
    "fall": "f[ae]ll(?:en|s|ing)?|drop(?:ped|s|ping)?|decreas(?:e[ds]?|ing)|declin(?:e|ing)|(?:go|goes|gone|went) down|shr[aiu]nk|dip(?:ped)?|slump(?:ed)?|down(?= on| from| vs| in| by)",
    "trend": "trend(?:s|ed|ing)?|direction|gone(?= over)|over time|been doing|evolved?",
    "versus": "vs?|versus|how far(?: off)?|off(?= (?:\\w+ )?(?:budget|target|plan))|(?:hit|reach(?:ed)?|met|achieved?)(?! rate)|against|compar(?:e[ds]?|ing|ison)(?: (?:with|to))?|relative to|than|actuals?",
    "previous": "(?:the )?(?:(?:previous|prior|preceding) (?:period|month|quarter|week)|(?:period|month|quarter|week) (?:before|earlier))|before that|mom|qoq|(?:month|quarter)[ -]o(?:n|ver)[ -](?:month|quarter)",
    "year_earlier": "yoy|year[ -]o(?:n|ver)[ -]year|(?:a|the) (?:calendar )?year (?:before|earlier|ago)|(?:the )?(?:previous|prior) year|(?:the )?same (?:period|time|months?|quarter|half|week)(?: (?:last year|a year (?:earlier|ago|before)|(?:of |in )?the (?:year before|previous year)))?",
    "budget": "budget(?:s|ed)?|targets?|plan(?:ned)?|quota|goal",
    "ahead": "overspen[dt]|beat|ahead(?: of)?|exceed(?:ed)?(?! \\W?\\d)",
    "behind": "underspen[dt]|miss(?:ed)?|behind|short(?:fall)?(?: of)?",
    "not": "not|non|no|never|exclud(?:e[ds]?|ing)|excl|except(?: for)?|without|minus|outside(?: of)?|other than|apart from|aside from|ignor(?:e|ing)|(?:leav(?:e|ing)|tak(?:e|ing)|strip) out|(?:is|are|was|were|did|do|does|has|have)n['’]?t(?! (?:it|they|we)\\b)",
    "aside": "aside|excluded|left out",
    "including": "includ(?:e[ds]?|ing)|incl|counting",
    ">": "over|above|(?:more|greater|higher|bigger|larger|longer|older) than|exceeding|in excess of|>",
    ">=": "at least|no (?:less|fewer) than|>=|≥",
    "<": "under|below|(?:less|fewer|lower|smaller|shorter|younger) than|<",
    "<=": "at most|no more than|up to|within|<=|≤",
    "or more": "or (?:more|over|above|higher|older|longer)|and (?:over|above|up)|plus",
    "or less": "or (?:less|fewer|under|below|lower|younger)|and (?:under|below)",
    "between": "between",
    "day": "daily|(?:by|per|each|every|which|what|a) day",
    "week": "weekly|(?:by|per|each|every|a) week",
    "month": "monthly|month by month|(?:by|per|each|every|a) month",
    "quarter": "quarterly|(?:by|per|each|every) quarter",
    "year": "yearly|year by year|(?:by|per|each|every) year",
    "end": "(?:as )?(?:at|of) the (?:end|close) of|(?:end|close) of|(?:month|quarter|year)[ -]end|as (?:at|of)|right now|now|currently|at the moment|(?<=\\d )(?:closed|ended)(?=\\W*$)",
    "all": "all(?: (?:two|three|four|five|six))?|any|whole|entire",
    "lift": "remove|clear|(?:the )?filter|restriction",
    "list": "list",
    "chart": "(?:chart|graph|plot)(?:s|ted)?|draw",
    "waterfall chart": "waterfall(?: chart)?|bridge chart",
    "line chart": "line (?:chart|graph)s?",
    "bar chart": "(?:bar|column) (?:chart|graph)s?",
    "why": "drivers? (?:of|behind)|what(?: is|['’]?s| was) driving|why|reasons?|caused?|explain|what(?: is|['’]?s| was) behind|what happened|what drove|how come",
    "untaxed": "(?:ex|excl|excluding|before|net of|pre|without)[ .-]{1,2}(?:vat|gst|tax)",
    "that one": "(?:that|this|the (?:top|first|best|biggest|highest|leading)) one(?:['’]s)?|(?<!is )(?<!are )(?<!was )(?<!were )there(?=\\W*$)",
    "they": "they|them|theirs?|he|she|his|hers?|its?|those|that(?= [a-z]+|\\W*$)|this(?= [a-z]+)",
    "then": "(?:that|those|the same) (?:day|week|month|quarter|year|period)s?",
}  # fmt: skip

# Words in a column's name, a cell or a document's sentence that suggest what it is. The data must agree.
SIGNALS = {
    "identifier": "(?:id|number|code|reference|key|sku|account|zip|postcode|phone)$|^id",
    "filing": "export|extract|dump|data|list|log|register|master|report|details?|final|copy|all|sheet|table|file",
    "row": "^(?:line|row|entry|job|order|booking|item)(?: value)?$",
    "label": "name|description|title",
    "quantity": "quantity|units|hours|nights|days|litres|volume|weight|seats|sessions|on hand|miles|km|kg|tonnes|pallets|cases",
    "price": "^unit (?!of|count|quantity|number|size|weight|volume|type|name|code|id)[a-z]+|price|rate|fare|tariff|unit cost|(?:standard|average|list) cost|(?:cost|fee|charge|pay) per \\w+|each",
    "cost": "costs?|cogs",
    "buying": "purchas\\w+|procurement|goods in",
    "money": "^unit (?!of|count|quantity|number|size|weight|volume|type|name|code|id)[a-z]+|amount|price|costs?|revenue|sales|fees?|value|spend|salary|pay|debit|credit|balance|income|profit|charges?|budget|total|takings|fare|rent|mrr|net|gross|paid|rate|dues|wages?|commission|deposits?|limit|award|actuals?|turnover|payments?|refunds?",
    "discount": "discount|rebate",
    "debit": "debits?|dr",
    "credit": "credits?|cr",
    "percent": "percent(?:age)?|%|ratio|share",
    "intensive": "average|mean|median|per|score|rating|age|index|csat|nps|satisfaction|temperature|rank|tenure|stars",
    "level": "balance|closing|on hand|stock|inventory|headcount|fte|outstanding|backlog|active|mrr|arr|end|eom|subscribers|members|debtors|creditors|receivables|payables|arrears",
    "opening": "opening|start|brought forward",
    "flow": "(?:bill|charg|invoic|collect|earn)ed|new|(?:in|out)(?! [a-z]{4})|received|receipts|issued|sold|joiners|starters|hires|leavers|added|lost|churned|movement|change|joins|cancellations|sales|revenue|income|spend|expenses?|profit|takings|dues",
    "as_at": "as (?:at|of)|snapshot|eom|(?:month|period|quarter|year)[ -]end|balances?|stock|inventory|headcount",
    "ending": "end(?:ed)?|leav(?:e|er|ing)|left|terminat\\w+|exit|cancel\\w*|closed?|resolved|churn\\w*",
    "birth": "birth|born",
    "budget": "budget(?:s|ed)?|targets?|plan(?:ned)?|quota|goal|forecast",
    "status": "status|state|stage|outcome|result|flag",
    "void": "cancell?ed|void(?:ed)?|deleted|reversed|duplicate|test|spam",
    "returned": "credit(?: note)?s?|returns?|refunds?",
    "yes": "y|yes|true|1",
    "no": "n|no|false|0",
    "unit": "units?|uom|unit of measure",
    "year": "year",
    "month": "month|period",
    "quarter": "quarter",
    "fiscal": "(?:fiscal|financial|reporting|accounting|business|academic|trading|accounts|company) year|our year|fy",
    "ends": "ends?|ending|ended|close[sd]?|year-end",
    "starts": "starts?|starting|begins?|beginning|opens?|runs?|from",
    "when": "date[ds]?|day|month|time|when",
    "lasting": "from .{1,40} (?:to|until)|between|within",
    "margin": "margin|rate|occupancy|utili[sz]ation|yield",
    "named_by_start": "(?:named?|labell?ed|known|called|numbered)[^.]{0,50}(?:starts|begins|opens)",
    "counting": "count(?:s|ed|ing)?|includ\\w+|exclud\\w+|ignor\\w+|(?:left|leaves?|kept|keep|taken|take|stripped)(?: \\w+){0,3} (?:out|off)|omit\\w*|disregard\\w*|report(?:s|ed|ing)|figures?|totals?|deduct\\w*|subtract\\w*|net(?:ted)? of+|recogni[sz]ed|(?:is|are) not|only",
    "left_out": "(?:not|never|n['’]t)(?: be| to be)? (?:count(?:s|ed)?|included?|reported)|(?:is|are) (?:not|never) (?:an? )?(?:real |part of )?(?:revenue|sales?|income|spend)|exclud\\w+|ignor\\w+|(?:left|leaves?|kept|keep|taken?|stripped)(?: \\w+){0,4} out|out of(?: \\w+){0,2} (?:figures?|totals?|reports?|revenue|sales|income)|omitted|disregard\\w*",
    "kept": "counts?|counted|includ\\w+|stays?|still",
    "only": "only(?! an? )",
    "kind": "type|kind",
    "negation": "not|never|neither|nor|nothing|none|\\w+n['’]t",
    "cut_off": "(?:months?|books|periods?) (?:\\w+ ){0,2}(?:clos|end|run|cut)\\w*(?: \\w+){0,3} the [12]\\d(?:th|st|nd|rd)",
    "surcharge": "on top|surcharge[ds]?|uplift|premium of|% (?:extra|more|premium)",
    "first_day": "(?:from|(?:start|begin|open)\\w*(?: on)?) the [12]\\d\\w*",
    "stock": "stock|inventory",
    "tax": "vat|gst|tax(?:es)?",
    "both": "(?:both|the two|(?:those|these) two)(?: (?:month|quarter|year)s)?",
    "going_on": "^(?:ok(?:ay)?,? )?(?:and|but|now|just|only|so|what about|how about|same)|of (?:those|these|that)",
    "person": "name|agent|rep|driver|instructor|teacher|doctor|owner|assignee|manager|employee|staff|customer|client|supporter|member",
    "timely": "first|last|next|previous|earliest|latest|before|since|until|(?:week(?:end|day)?|month|quarter|year|morning|afternoon|evening|season)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)days?",
    "current": "current(?:ly)?|active|existing",
    "earning": "earns?|costs?|charged?|bill(?:ed|able)?|real",
    "referring": "^(?:neither|they|these|those|both|such)",
    "subtracted": "deduct\\w*|subtract\\w*|net(?:ted)? of+|taken?(?: them| it)? off|reduces?|negative|come off|(?:less|minus)(?: any| all)?(?= (?:credit|return|refund))",
    "figures": "count(?:s|ed)?|figures?|totals?|report(?:s|ed|ing)?|kpis?|metrics?|statistics|measures?|numbers|rates?|averages?|revenue|sales|income|exclud\\w+",
    "qualified": "unless|until|except|if|when",
    "bad": "late|delay\\w*|defect\\w*|reject\\w*|scrap|errors?|complaints?|absence|sick\\w*|churn|attrition|breach\\w*|wait\\w*|time|costs?|downtime|returns?|waste|overdue",
    "position": "first|last|next|previous|earliest|only|before|after|above|below",
    "stating": "excludes?|includes?|means?|is|are|should|must|counts?|don['’]?t|doesn['’]?t|never|always|starts?|begins?|runs?|ends?|equals?|=|ignore",
    "asking": "^(?:wh\\w+|how|is|are|was|were|do|does|did|can|could|show|give|list|tell|and|now|just|only|but|same|write|summari[sz]e)|what|how (?:much|many)",
    "weak": "amount|number|id|name|date|time|code|total|description|value|flag|count|is|type",
    "defining": "is|are|means?|equals?|=|defined|calculated|measured|worked out",
    "arithmetic": "times|multiplied|divided|less|minus|plus|sum of|per|over|ratio|(?:share|percentage|proportion) of|from .{1,40} (?:to|until)|between|net of|after|[×*/÷+]|x|column",
    "exchange": "convert\\w*|exchange|translat\\w+|rates?|=",
}  # fmt: skip

# Words that say nothing about what to measure: grammar, politeness, and verbs that any question may use.
_EMPTY = """
a about actually again all already also altogether am an and another any anyway approx approximately are
around as at be been being both but by can could currently did do does doing done during either ever exactly
far for from had has have having he her here hers him his how hows i id if im in instead into is it its ive
just kindly let lets like me might my of off ok okay on one ones only onto or our ours out over please pls
quick quickly rather really roughly same shall she should so some still such than thanks that thats the
their theirs them then there theres these they this those though through thru to too under up us very via
was we well were weve what whats when where whether which while who whole will with within would yes yet you
your bring bringing brings brought came come comes coming end ended find gave generate generated get gets
getting give given gives go goes going gone got know look looked looks made make makes making mean need put
ran run said saw say says see seen show take taken takes taking tell took use used uses using want went work
worked hi hello isnt wasnt didnt amount big bit business company data entire everything figure figures firm full grand large level
many more much number numbers period size stuff terms thing things together value worth
"""
EMPTY = frozenset(_EMPTY.split())

# Short forms in headers that no rule gives. One that only drops letters is found among HEADER_WORDS.
_SHORT = """
a/c account, o/s outstanding, m/e month-end, y/e year-end, w/e week-ending, b/f opening, c/f closing, f&b food-and-beverage,
acc account, acct account, adj adjustment, adv advance, amt amount, appr approval, appt appointment, arr arrival, att attendance,
avail available, avg average, bal balance, bev beverage, br branch, cap capacity, cat category, ccy currency, cd code, chg charge, cnt count,
comm commission, cr credit, curr currency, cust customer, cxl cancellations, del delivery, deps deposits, dept department,
desc description, descr description, disc discount, doc document, dob birth-date, dr debit, dt date, dur duration, emp employee,
exp expense, freq frequency, hc headcount, hr hour, instr instructor, inv invoice, ln line-number, loc location, lv leave, l litres, mem member, mi miles, min minutes,
mins minutes, mo month, nbr number, nm name, no number, nt night, num number, ord order, org organisation, pax guests, pct percent,
pr price, pri priority, prio priority, prod product, prog programme, proj project, prop property, px price, qtr quarter, qty quantity,
rcvd received, ref reference, reg registration, req request, res reservation, rev revenue, rm room, rt rate, sal salary, sq square,
st status, stat status, std standard, subs subscriptions, tot total, trans transaction, ts time, txn transaction, typ type,
val value, veh vehicle, vol volume, wh warehouse, wk week, wt weight, yr year
"""
ABBREVIATIONS = {short: full.replace("-", " ") for short, full in map(str.split, _SHORT.split(","))}
_HEADER_WORDS = """
status source group grade flag reason ticket booking branch budget cases channel charge class client closing component contract
cost cover credit customer discount doctor driver employee hour invoice level limit line litre manager margin member method mile
month night opening order package pallet patient payment plan price product project quantity region rental return room sales
segment service session shift size staff start stock store supplier target total unit value vehicle vendor visit volume week weight
"""
HEADER_WORDS = tuple(_HEADER_WORDS.split())
IRREGULAR = {
    "sold": "sell", "spent": "spend", "paid": "pay", "bought": "buy", "left": "leave", "lost": "lose", "won": "win",
    "sent": "send", "drove": "drive", "driven": "drive", "built": "build", "people": "person", "children": "child",
}  # fmt: skip
# Words that offices use for one another. A model settles the rest.
SYNONYMS = {
    "revenue": "sales turnover takings income earn earnings sell billings",
    "spend": "cost expense expenditure",
    "profit": "margin",
    "quantity": "units volume pieces",
    "customer": "client buyer account organisation",
    "supplier": "vendor",
    "product": "item sku goods",
    "employee": "staff person ppl worker headcount",
    "department": "team division",
    "store": "shop branch outlet site location office",
    "region": "area territory",
    "category": "type kind class",
    "order": "",
    "stock": "inventory",
    "salary": "pay wage",
    "price": "",
    "ship": "dispatch despatch",
    "start": "join hire joiner starter",
    "leave": "leaver quit exit termination cancellation",
    "open": "create raise log",
    "resolve": "close fix solve resolution",
    "respond": "response reply",
    "outstanding": "owe debt debtor unpaid",
}
# How a document says what a code stands for.
GLOSSES = [
    r"{code}[\"”']? ?\((?P<means>[^(),;]{{2,40}})\)",
    r"{code}[\"”']?(?: (?:is|are|was|means|stands for|marks|denotes|for)| ?[=:–] ?| - ) ?(?:an? |the )?[\"“']?(?P<means>[A-Za-z][\w '-]{{1,40}})",
    r"(?P<means>(?:[\w-]+ ){{1,2}})\((?:\w+ )?[\"“']?{code}[\"”']?\)",
    r"(?:(?<=, )|(?<=and )){code} (?P<means>[a-z]{{4,20}})(?=[,.;]| and )",
    r"(?P<means>(?:[\w-]+ ){{1,2}})(?:is|are|means) (?:coded |marked |shown as |priority )?{code}",
]
LISTED_GLOSS = (
    r"{code}(?: \(\w+\))? (?P<means>[a-z][\w '-]{{1,40}})"  # in a sentence that goes through the codes
)
PHRASE_ENDS = frozenset(
    ["and", "or", "which", "that", "is", "are", "with", "in", "on", "for", "but", "while", "to"]
)
# How prose says a formula.
FORMULAS = {
    "is": r"\b(?:(?:is|are) (?:always |simply |just )?(?:(?:defined|calculated|measured|worked out|reported|taken|counted|valued) (?:as|at)\b)?|means?\b|equals?\b|we mean\b|(?<=\w )as(?= (?!a\b)))|[=:]",
    "naming": r"^\W*(?:(?:the|our|your|an?|so|and|by|when|we|say|define|calculate|measure|report|also|called|often|or|aka|known as)\b ?)+| (?:we \w+|we|they|here|always|both|all|each|column|figure) ?$",
    "spoken": r"^.*\b(?:talks? (?:about|of)|says?|refers? to) (?=.{3,80}? (?:they|we) mean\b)",
    "together": r" (?:(?:both|all|together) )?(?:means?|(?:are|is) (?:together )?(?:called|known as)|makes? up) ",
    "blank": r"\b(?:blank|empty|no|missing) (?P<column>[\w #]{2,25}?) (?:means?|is|are|marks) (?:an? |the )?(?P<means>[\w -]{3,25})|(?P<column2>[\w #]{2,25}?) is (?:left )?(?:blank|empty) for (?P<means2>[\w -]{3,25})",
    "passing": r"^(?P<test>.*\d.*?) (?:is|are|counts? as) (?:an? )?(?P<name>[a-z-]+(?: (?!and\b)[a-z-]+)?)(?=$|,| and )",
    "carried": r"which (?=(?:is|are)\b)",
    "unnamed": r"^(?:but|not|in|on|at|for|where|if|once|neither|either|both|it|they|those|these|this|that|there|only|each|every|any|no(?!-))\b",
    "kind_of": r"(?:not|never) (?:count(?:ed)? )?as (?:an? )?(?P<kind>[a-z ]{3,30})",
    "counted_as": r"\bcounts? (?:as|towards?) [^,.;]*",
    "denied": r"(?:not|never|no longer)\b",
    "tested": r"\b(?:is|are|counts? as) (?P<name>[\w -]{2,20}?) (?:(?P<unless>unless)|if|when|where) (?P<test>.+)",
    "no_later": r"\b(?:on or before|no later than|by)\b",
    "later": r"\b(?:later than|after|past)\b",
    "opening": r"\b(?:opening|(?:start|beginning) of|(?:last day|end) of the (?:(?:year|month|period) before|(?:previous|prior) ))",
    "+": r"\b(?:plus|together with)\b|\+",
    "-": r"\b(?:less(?! than)|minus|net of|after(?: deducting)?)\b| [-−–] ",
    "*": r"\b(?:times|multiplied by)\b| [x×*] |[×*]",
    "/": r"\b(?:divided by|over(?! (?:the (?:period|month|year)|its|their)\b)|per(?! (?:cent|unit|hour|night)\b)|out of|as an? (?:share|percentage|proportion|fraction|%) of)\b|÷| / ",
    "sum": r"\b(?:the )?(?:sum|total) of\b(?=.* and )",
    "and": r",? and |, |\+",
    "until": r" (?:to|until|and) ",
    "that": r" (?:that|which|who|where|with|whose) ",
    "share_of": r"(?:the )?(?:share|percentage|proportion|fraction|%) of ",
    "as_share": r"\bas an? (?:share|percentage|proportion|fraction|%)",
    "times_100": r",? ?(?:[x×*]|times|multiplied by) ?100\b%?",
}
