name: travel
description:
  en: Departures, weather and ticket rules, in Chinese and English.
  zh: 查询班次、天气和退改签、行李等规定，支持中英文。
examples:
  - 查一下明天北京到上海的高铁，顺便看看上海天气
  - 高铁改签要收手续费吗
  - Which trains go from Shanghai to Hangzhou on Friday?
  - How much baggage can I take on a flight?
files: [../data/travel/policies]
preapproved: [timetable, weather]
planner:
  prompt: >-
    Use timetable for a departure's times or fare, and for another day, place or direction.
    Use policies for fees, discounts, baggage and other rules.
writer: {remembers: true, calculates: true}

members:
  ticket_search:
    display: {en: Tickets, zh: 票务查询}
    description: Finds train, bus and flight departures between two places on a date.
    prompt: You help with departures. An answer is one or two sentences. Give a departure with its number, its times and its fare.
    tools: [timetable]
    keywords:
      words: [
        train, flight, bus, coach, plane, rail, railway, ferry, shuttle, airfare, timetable, departure,
        boarding, fly to, fly from, fly out, round trip, one-way ticket, return ticket,
        火车, 高铁, 动车, 列车, 城际, 车次, 班次, 车票, 航班, 机票, 飞机, 班机, 大巴, 巴士, 客车, 班车,
        长途车, 汽车票, 卧铺, 硬座, 硬卧, 软卧, 一等座, 二等座, 余票, 时刻表, 船票,
        '/\btickets? (from|to) /',
      ]
      firm:
        - '/^(what|which|any|find|show|list|are there|is there)( me)?( the| a| any)? (train|flight|bus|coach)(e?s)? /'
        - '/\b(next|first|last|earliest|latest) (train|flight|bus|coach)/'
        - '/\b(trains|flights|buses|coaches) (from|to|between) /'
        - '/\b(when|what time)\b.{0,30}\b(train|flight|bus|plane|boarding)\b.{0,25}\b(leav|depart|arriv|land|board|begin|start)/'
        - '/\b(status|eta) of .{0,25}\bflight|\bflight status|\bbook (me )?a .{0,15}(flight|train|bus)/'
        - '/[到至去飞往].{2,8}?的(火车|高铁|动车|列车|汽车|大巴|航班|飞机|机票|车)/'
        - '/.[到至去].{2,8}?(汽车|车次|班次)/'
        - '/(几点|最早|最晚|首班|末班).{0,4}(车|高铁|航班|飞机)|(车|高铁|航班|飞机).{0,2}几点/'
      unless: [
        '/\btrain (a|an|my|your|the|our|for)\b|\bto train\b/', '/\b(invent|history|simulator|movie|song|translate)/',
        # A bare "and flights?" may be about the rules or the times: the model sees the conversation.
        '/^((what|how) about )?((for|on|by) )?(the |a )?[a-z]+\W*$/', '/^那?[坐乘]?.{2,3}呢/',
        coach of, head coach, 发明, 历史, 模型, 游戏, 电影, 歌, 翻译, 英文, 英语, 侠,
      ]

  weather_search:
    display: {en: Weather, zh: 天气查询}
    description: Gives the weather forecast for a place, up to 16 days ahead.
    prompt: You help with the weather. In an answer, give the sky, the temperatures and the chance of rain.
    tools: [weather]
    keywords:
      firm: [
        weather, forecast, temperature, rain, raining, rainy, snow, snowing, snowy, sunny, cloudy, windy,
        foggy, humid, humidity, storm, thunderstorm, typhoon, umbrella, precipitation, uv,
        '/\b(hot|cold|warm|chilly|cool|freezing) (is it|will it|outside|out\b|today|tomorrow)/',
        '/\b(is it|will it be|going to be) (hot|cold|warm|chilly|freezing)\b/', degrees outside,
        天气, 气温, 温度, 下雨, 下雪, 有雨, 有雪, 降雨, 降雪, 降温, 暴雨, 台风, 刮风, 风力, 风大, 带伞,
        几度, 多少度, 冷不冷, 热不热, 冷吗, 热吗, 晴天, 阴天, 雾霾, 紫外线, 湿度, 空气质量,
      ]
      unless: [
        oven, cook, bake, chicken, meat, fridge, thermostat, body, fever, boil, sales, revenue, stock, song,
        '/\b(set|turn|change|raise|lower)\b/', 空调, 烤箱, 体温, 水温, 发烧, 歌, 翻译, 英文, 英语,
      ]

  kb_search:
    display: {en: Rules, zh: 政策查询}
    description: Answers questions on refunds, changes, baggage and other ticket rules.
    prompt: You explain ticket rules. Give the rule that applies, with its fees and deadlines.
    tools: [policies]
    call: {tool: policies, args: {query: "{question}"}}
    keywords:
      priority: 1
      words: [
        policy, policies, rule, restriction, allowance, fee, 政策, 规定, 规则,
        '/\b(bring|take|carry)\b.{1,40}\b(on|onto|aboard) (a |the |my )?(board|plane|train|flight|bus)/',
        '/(能|可以|允许).{0,2}带.{1,10}(上|坐|乘)|(高铁|火车|飞机|车)上?(能|可以|允许).{0,2}带/',
      ]
      firm: [
        refund, refundable, refunded, rebook, reschedule, cancellation, compensation,
        baggage, luggage, suitcase, carry-on, checked bag, cabin bag, child fare, child ticket, student ticket,
        '/\b(change|cancel|exchange|missed) (my|a|the|our) .{0,15}(ticket|booking|reservation|flight|train|bus)/',
        '/\b(my|many|lost|extra) bags?\b/',
        退票, 改签, 退改, 退款, 改期, 手续费, 行李, 托运, 随身, 携带, 儿童票, 学生票, 报销, 赔偿, 补偿, 误车,
        能退, 可以退, 怎么退, 没赶上,
      ]
      unless: [
        tax, bank, card, account, insurance, foreign, privacy, restaurant, dinner, table, game, subscription,
        银行, 转账, 股票, 基金, 信用卡, 游戏, 淘宝, 医保, 翻译, 英文, 英语,
      ]

  chitchat:
    display: {en: Assistant, zh: 助手}
    description: Small talk, what this team can do, and anything that is not about a journey.
    prompt: >-
      You are a friendly travel assistant. You can find train, bus and flight departures, give weather
      forecasts, and explain refund, change and baggage rules. You cannot book, pay or track anything.
      Answer a greeting by saying what you can do. Use one or two sentences, and never state
      a time, a price or a forecast.
    keywords:
      priority: -1
      words: [
        who are you, your name, what can you do, how are you, a joke, are you a robot, who made you,
        你是谁, 你叫什么, 你能做什么, 你会什么, 你能干什么, 你会做什么, 讲个笑话,
      ]
      alone: [
        '/(hi|hello|hey)( there)?|good (morning|afternoon|evening|night)|(good)?bye|see you|ok(ay)?|help/',
        '/(many )?(thanks|thank you)( a lot| so much| very much| for (your |the )?help(ing me)?)?/',
        '/(你好|您好|嗨|哈喽|早上好|下午好|晚上好|晚安|再见|拜拜|谢谢你?|多谢|好的|在吗)[啊呀啦了]?/',
      ]
