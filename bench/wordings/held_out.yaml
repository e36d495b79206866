- file: ferry_crossings.csv
  rows: daily
  columns: [sailing_date, route, booking_channel, fare_income, passengers]
  cents: true
  groups: [Gull Island, Port Ellery, Northhaven, Seal Point]
  labels: [Online, Quayside, Travel Agent]
  note: The spring lifejacket inspection was passed with no remarks. Fare income on {falling} has been sliding since a toll-free bridge opened and commuters took to driving. Moira will circulate the new crew rota by Friday. The waiting room is still due to be repainted.
  cause: [bridge]
  questions:
    - [total, "What did we take in fares on the {group} route in {quarter}?"]
    - [total, "Can you add up {label} fare income from {earlier} through {month} for me?"]
    - [second, "How many people did we carry on {group} in {month}?"]
    - [share, "What percentage of our fare income came from {group} in {quarter}?"]
    - [top, "Which route brought in the most money in {month}?"]
    - [change, "By how much did fare income go up or down in {month} compared with {earlier}?"]
    - [why, "Do we know what's behind the drop on {falling}?"]
    - [absent, "How much did we spend on fuel for {group} in {month}?"]

- file: museum_admissions.xlsx
  rows: daily
  columns: [Visit Date, Exhibition, Ticket Type, Ticket Revenue, Visitors]
  cents: true
  groups: [Ancient Egypt, Dinosaurs, Modern Prints, Textiles, Space Hall]
  labels: [Adult, Concession]
  note: The trustees thanked the volunteers for their help at the late opening. Ticket revenue for {falling} keeps going down. Its centrepiece was returned to the lender, and the curators are sure that is the reason. The cloakroom lockers will be replaced next month.
  cause: [centrepiece, lender]
  questions:
    - [total, "{group} ticket revenue, {label} only, {month} please"]
    - [total, "I need the overall ticket takings for {quarter} for the board pack."]
    - [share, "How big a slice of {month} ticket revenue was {group}?"]
    - [bottom, "Which exhibition earned the least in {quarter}?"]
    - [peak, "What was the best month for {group} in terms of revenue?"]
    - [change, "{group} revenue, {earlier} vs {month} - what's the % change?"]
    - [trend, "How has each exhibition's revenue been doing over the past three months?"]
    - [absent, "What was the ticket revenue for the Vikings exhibition in {month}?"]

- file: coop_deliveries.csv
  rows: weekdays
  columns: [delivered_on, crop, depot, net_weight_kg, crates]
  cents: false
  groups: [Potatoes, Onions, Carrots, Leeks, Cabbage, Beetroot]
  labels: [Millbrook, Ashford Road, Fenside]
  note: Two new growers were admitted as members. The weighbridge has been recalibrated and the certificate is in the office. Deliveries of {falling} are well down because flooding ruined the lower fields. Subscriptions stay the same for the coming year.
  cause: [flood, flooding]
  questions:
    - [total, "how many kilos of {group} came in altogether between the start of {earlier} and the end of {month}"]
    - [total, "What weight was delivered to the {label} depot during {month}?"]
    - [share, "By weight, what proportion of everything delivered in {month} was {group}?"]
    - [top, "What was our biggest crop by weight in {quarter}?"]
    - [change, "Did we get more or fewer kilos of {group} in {month} than in {earlier}, and by how many?"]
    - [why, "Why are we getting less {falling} than we used to?"]
    - [absent, "What's the total weight of {group} delivered in {future}?"]
    - [bottom, "Which crop came last on net weight in {month}?"]

- file: 停车场收费明细.xlsx
  rows: daily
  columns: [收费日期, 停车场, 支付方式, 实收金额, 车次]
  cents: true
  groups: [火车东站, 人民医院, 万象广场, 滨江公园]
  labels: [微信, 支付宝, 现金]
  note: 本月消防检查已全部通过。{falling}的实收金额持续下滑，主要是因为入口道路封闭施工，车辆只能绕行。收费员的新工作服下周发放。请各班组月底前上交排班表。
  cause: [施工, 封闭, 绕行]
  questions:
    - [total, "{group}{quarter}一共收了多少停车费？"]
    - [total, "帮我算下{earlier}到{month}用{label}付的总共有多少钱"]
    - [second, "{month}{group}总共停了多少车次？"]
    - [share, "{month}的实收金额里，{group}占了几成？"]
    - [top, "{quarter}哪个停车场收的钱最多？"]
    - [change, "跟{earlier}比，{group}{month}的收入涨跌了百分之多少？"]
    - [why, "{falling}最近收入怎么掉下来了，是什么原因？"]
    - [absent, "{month}{group}的电费是多少？"]

- file: 图书发行月报.csv
  rows: monthly
  columns: [月份, 图书类别, 销售渠道, 销售额, 发货册数]
  cents: false
  groups: [少儿绘本, 教辅, 文学小说, 经管, 生活百科]
  labels: [实体书店, 电商平台]
  note: 会上通报了秋季书展的筹备进度。{falling}的销售额连续走低，发行部核实是网上盗版泛滥造成的。新来的两位编辑下周一报到。仓库盘点定在月底进行。
  cause: [盗版]
  questions:
    - [total, "请问{month}{group}在{label}卖了多少钱？"]
    - [total, "{earlier}至{month}，{group}的累计销售额"]
    - [share, "{group}在{quarter}总销售额中的比重是多少"]
    - [top, "按销售额算，{month}哪类书排第一？"]
    - [peak, "咱们社销售额最高的是哪个月？"]
    - [change, "{month}的总销售额比{earlier}多了还是少了，差多少？"]
    - [trend, "最近三个月各类图书的销售额走势怎么样？"]
    - [absent, "查一下{future}{group}的销售额是多少"]
