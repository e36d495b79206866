- file: garden_centre_sales.csv
  rows: daily
  columns: [sale_date, department, branch, net_revenue, units_sold]
  cents: true
  groups: [Houseplants, Compost, Tools, Seeds, Furniture]
  labels: [Millbrook, Ashford]
  note: The summer rota goes up on Friday. Revenue from {falling} has slipped since a flood ruined most of that stock in the back shed. Priya is getting quotes for new trolleys. Staff should use the overflow car park at weekends.
  cause: [flood]
  questions:
    - [total, "net revenue {group} {month}"]
    - [total, "What were the takings at {label} in {quarter}?"]
    - [total, "I'm filling in a form for the accountant. How much did {group} bring in at {label} from {earlier} to {month}?"]
    - [second, "How many units of {group} did we sell in {month}?"]
    - [second, "number of items sold at {label}, {quarter}"]
    - [share, "What percentage of net revenue came from {group} in {quarter}?"]
    - [top, "which department made the most money in {month}"]
    - [bottom, "Name the department with the lowest net revenue in {quarter}."]
    - [peak, "What was our best month for revenue?"]
    - [peak, "in which month did {group} revenue peak"]
    - [change, "By how much did net revenue go up or down between {earlier} and {month}?"]
    - [change, "{group} revenue, {month} vs {earlier}, % change pls"]
    - [trend, "How has each department's revenue been moving over the last three months?"]
    - [why, "Any idea why {falling} is down?"]
    - [absent, "What was the profit on {group} in {month}?"]
    - [absent, "net revenue for Aquariums in {quarter}"]

- file: Department Spend.xlsx
  rows: monthly
  columns: [Period, Cost Centre, Office, Spend (GBP), Invoice Count]
  cents: true
  groups: [Marketing, Facilities, Legal, Engineering]
  labels: [Leeds, Bristol, Glasgow]
  note: The auditors arrive on the 14th and will need the small meeting room. Spend in {falling} has come down because the main supplier contract was renegotiated. Tom reminded everyone to attach receipts to their claims.
  cause: [renegotiat, contract]
  questions:
    - [total, "Give me total spend for {quarter}."]
    - [total, "Hi, quick one: what did {group} spend in {month}? Thanks!"]
    - [total, "outgoings for the {label} office, {earlier} through {month}"]
    - [total, "How much has {group} spent altogether?"]
    - [second, "How many invoices did {group} have in {quarter}?"]
    - [second, "invoice count {label} {month}"]
    - [share, "How much of the {month} spend was down to {group}, as a percentage?"]
    - [top, "Who was the biggest spender among the cost centres in {quarter}?"]
    - [bottom, "which team spent least in {month}"]
    - [peak, "Which month was the most expensive overall?"]
    - [change, "Compare {group} spend in {earlier} with {month}. What's the difference?"]
    - [trend, "spend trend by cost centre, last 3 months"]
    - [why, "My manager is asking about this. What's behind the drop in {falling} spend?"]
    - [why, "why is {falling} spending less"]
    - [absent, "What was the headcount in {group} in {month}?"]
    - [absent, "Pull the actual spend for {group} in {future}."]

- file: clinic_billing.csv
  rows: weekdays
  columns: [visit_dt, service, site, billed_amt, appts]
  cents: true
  groups: [Physiotherapy, Podiatry, Massage, Acupuncture]
  labels: [Harbour Road, Westgate]
  note: Reception moves to the new phone system next week. Billing for {falling} has dropped because the senior practitioner is on maternity leave. The fire drill went well. Please return any borrowed keys to Dana.
  cause: [maternity]
  questions:
    - [total, "how much did we bill for {group} in {month}"]
    - [total, "Add up the billed amount at {label} for {quarter}."]
    - [total, "Could you tell me what we charged in all for {group} at {label} during {month}?"]
    - [second, "How many appointments were there in {quarter}?"]
    - [second, "{group} appts from {earlier} to {month}?"]
    - [share, "{group} share of billing, {quarter}"]
    - [top, "Which service billed the most in {month}?"]
    - [top, "The partners meet tomorrow. What's our biggest earner of all the services, across all dates?"]
    - [bottom, "lowest service by billed_amt in {quarter}"]
    - [peak, "Which month had the highest billing for {group}?"]
    - [change, "Did we bill more in {month} than in {earlier}, and by how much?"]
    - [change, "percent change in {group} billing from {earlier} to {month}"]
    - [trend, "Which services are rising and which are falling in billing over the past three months?"]
    - [why, "What happened to {falling}? The numbers look low."]
    - [absent, "How many no-shows did {label} have in {month}?"]
    - [absent, "What did we bill for Dentistry in {quarter}?"]

- file: freight_log.xlsx
  rows: weekdays
  columns: [Ship Date, Carrier, Depot, "Weight [kg]", Pallets]
  cents: false
  groups: [Northline, Swift Haul, BlueArrow, Kestrel, Roadstar, Penfold]
  labels: [Derby, Swindon, Carlisle]
  note: Forklift refresher training is booked for Tuesday. We are sending less weight with {falling} because their drivers have been on strike. The door on bay two has been repainted.
  cause: [strike]
  questions:
    - [total, "total kg with {group} in {month}"]
    - [total, "How many kilos went out of {label} in {quarter}?"]
    - [total, "Work out the weight shipped between {earlier} and {month} inclusive."]
    - [second, "pallets {group} {label} {month}"]
    - [second, "Need this for the insurer. How many pallets have we shipped in total?"]
    - [share, "What proportion of the weight did {group} carry in {month}?"]
    - [share, "{group} as a % of all kg, {earlier} to {month}"]
    - [top, "Which haulier moved the most weight in {quarter}?"]
    - [bottom, "Which carrier came last by weight in {month}?"]
    - [peak, "heaviest month by kg shipped?"]
    - [change, "How did the weight for {group} change from {earlier} to {month}?"]
    - [trend, "Summarise how each carrier's weight has gone over the latest three months."]
    - [why, "Explain the fall in {falling} shipments."]
    - [bottom, "over the whole log, who carried the fewest kilos"]
    - [absent, "What did {group} charge us in {quarter}?"]
    - [absent, "how many pallets left {label} in {future}"]

- file: donations.csv
  rows: daily
  columns: [Date Received, Campaign, Channel, Amount ($), No. of Gifts]
  cents: true
  groups: [Food Bank, Youth Club, Winter Shelter]
  labels: [Online, Mail, Phone]
  note: The board welcomed two new volunteers. Giving to {falling} has declined since the radio advertisements for it ended. The annual report is with the printer. Our next meeting will be held at the library.
  cause: [radio, advertis]
  questions:
    - [total, "How much did we raise for {group} in {quarter}?"]
    - [total, "{label} amount for {month} please"]
    - [total, "I'm writing the newsletter and need one figure. What's the total amount {group} has received to date?"]
    - [second, "How many gifts came in by {label} in {month}?"]
    - [second, "number of donations to {group} in {quarter}"]
    - [share, "Out of all the money raised in {month}, what percent went to {group}?"]
    - [top, "top campaign by amount {quarter}"]
    - [bottom, "Which appeal brought in the least money from {earlier} to {month}?"]
    - [peak, "When did {group} have its best month, in dollars?"]
    - [peak, "Find the month with the largest total amount."]
    - [change, "How much more or less did we raise in {month} compared with {earlier}?"]
    - [trend, "how are the campaigns trending moneywise these last three months"]
    - [why, "Do we know the reason people are giving less to {falling}?"]
    - [change, "Show the percentage change in amount for {group}, {earlier} to {month}."]
    - [absent, "How many volunteer hours went into {group} in {month}?"]
    - [absent, "How much did the Animal Rescue campaign raise in {quarter}?"]

- file: timesheet_summary.xlsx
  rows: weekdays
  columns: [work_date, client_name, team, billable_hrs, tickets_closed]
  cents: false
  groups: [Alder Homes, Brightwell, Corvo Foods, Dunmore Legal, Eastway]
  labels: [Design, Development]
  note: Timesheets are now due by noon on Monday. Hours for {falling} are shrinking because they froze all new projects ahead of a merger. Sam will order replacement laptops. The team lunch has moved to Thursday.
  cause: [merger, froze, freeze]
  questions:
    - [total, "billable hours for {group} in {month}?"]
    - [total, "How much time did {label} log on {group} in {quarter}?"]
    - [total, "sum billable_hrs {earlier} - {month}"]
    - [second, "How many tickets did we close for {group} in {quarter}?"]
    - [second, "Tell me how many tickets the {label} team resolved in {month}."]
    - [share, "I'm worried we lean on one client too much. What share of our hours did {group} account for in {quarter}?"]
    - [top, "Which customer took up most of our time in {month}?"]
    - [top, "biggest client by hours from {earlier} to {month}"]
    - [bottom, "Which client had the fewest billable hours in {quarter}?"]
    - [peak, "What was our busiest month in terms of hours?"]
    - [change, "hours for {group}: how far up or down was {month} on {earlier}?"]
    - [change, "What's the difference in total billable hours between {earlier} and {month}?"]
    - [trend, "For each client, are hours going up or down over the last three months?"]
    - [why, "how come we're doing less work for {falling}"]
    - [absent, "What hourly rate did {group} pay in {month}?"]
    - [absent, "billable hours logged in {future}"]

- file: leisure_centre.csv
  rows: monthly
  columns: [Month, Class Type, Venue, Fee Income (EUR), Attendances]
  cents: false
  groups: [Yoga, Spinning, Boxing, Pilates]
  labels: [Riverside, Town Hall]
  note: New lockers will be fitted over the holiday. Income from {falling} has fallen since its popular instructor moved abroad. Members have been pleased with the longer opening hours.
  cause: [instructor, abroad]
  questions:
    - [total, "What was the fee income from {group} in {quarter}?"]
    - [total, "how much money did {label} take in {month}"]
    - [total, "Total fee income, all time."]
    - [second, "What was the turnout for {group} in {month}, all sessions together?"]
    - [second, "Get me attendances at {label} for {earlier} to {month}."]
    - [share, "How big a slice of fee income was {group} in {month}?"]
    - [share, "what % of overall income comes from {group}"]
    - [top, "Which class earned us the most in {quarter}?"]
    - [bottom, "We may have to trim the timetable. Which class type had the weakest income in {month}?"]
    - [peak, "{group} highest month for fee income"]
    - [change, "From {earlier} to {month}, by what percentage did fee income grow or shrink?"]
    - [trend, "Give me a rundown of income direction per class for the past 3 months."]
    - [why, "What caused the slump in {falling}?"]
    - [top, "best class by fees in {month}?"]
    - [absent, "What was the fee income from Zumba in {month}?"]
    - [absent, "How much did we pay in wages at {label} in {quarter}?"]

- file: 门店销售明细.xlsx
  rows: daily
  columns: [日期, 品类, 门店, 销售额（元）, 杯数]
  cents: true
  groups: [奶茶, 果茶, 咖啡, 冰沙]
  labels: [万达店, 大学城店, 火车站店]
  note: 下周起各店统一更换工作服。{falling}的销售额持续下滑，主要是因为原料断货，经常无法供应。收银系统将在周三晚上升级。请店长月底前提交排班表。
  cause: [断货, 原料]
  questions:
    - [total, "{month}{group}销售额是多少？"]
    - [total, "{label}{quarter}一共卖了多少钱"]
    - [total, "老板要看数据，帮我算下{earlier}到{month}{label}{group}的营业额。"]
    - [second, "{group}在{month}卖了多少杯？"]
    - [second, "{quarter} {label} 总杯数"]
    - [share, "{month}{group}占总销售额的百分之几？"]
    - [top, "{quarter}哪个品类销售额最高？"]
    - [bottom, "{month}哪类饮品卖的钱最少"]
    - [peak, "哪个月的流水最高？"]
    - [peak, "查一下{group}销售额最好的月份"]
    - [change, "{month}的销售额比{earlier}多了还是少了，差多少？"]
    - [change, "{group}销售额从{earlier}到{month}的涨跌幅"]
    - [trend, "最近三个月各品类销售额走势怎么样？"]
    - [why, "{falling}最近怎么卖不动了？"]
    - [absent, "{month}{group}的毛利是多少？"]
    - [absent, "{quarter}蛋糕的销售额有多少"]

- file: 部门报销汇总.csv
  rows: monthly
  columns: [月份, 部门, 办公地点, 报销金额, 单据数]
  cents: true
  groups: [市场部, 研发部, 行政部, 采购部, 客服部]
  labels: [上海, 成都]
  note: 年度体检安排在下月中旬。{falling}的报销金额明显减少，原因是多数出差改成了视频会议。财务提醒大家发票抬头要写公司全称。
  cause: [视频, 出差]
  questions:
    - [total, "{group}{quarter}报销金额合计"]
    - [total, "麻烦问一下，{month}{label}这边总共报了多少钱呀？"]
    - [total, "统计{group}从{earlier}至{month}的报销总额。"]
    - [second, "{month}{group}交了多少张单子？"]
    - [second, "{quarter}的单据数一共是多少"]
    - [share, "我在写季度总结。{quarter}{group}的报销金额占比是多少？"]
    - [top, "{month}哪个部门花钱最多？"]
    - [bottom, "{quarter}报销金额垫底的是哪个部门"]
    - [peak, "报销金额在几月份达到最高？"]
    - [change, "对比{earlier}和{month}，{group}的报销金额变化了多少？"]
    - [trend, "说说各部门近3个月报销金额是涨是跌"]
    - [why, "{falling}的报销为什么变少了？"]
    - [total, "{group}到目前为止累计报销了多少钱？"]
    - [top, "{earlier}到{month}，报销金额排第一的部门是谁"]
    - [absent, "{group}{quarter}的预算是多少？"]
    - [absent, "查下{future}{group}的实际报销金额"]

- file: 车间生产日报.xlsx
  rows: weekdays
  columns: [生产日期, 产品名称, 班次, 产量(件), 用电量(度)]
  cents: false
  groups: [轴承, 齿轮, 阀门]
  labels: [白班, 夜班]
  note: 本月安全检查已顺利通过。{falling}产量下降是由于专用模具开裂，正在返厂维修。食堂下周开始调整供餐时间。新员工培训定在周五下午。
  cause: [模具, 开裂]
  questions:
    - [total, "{month} {group} 产量"]
    - [total, "{label}在{quarter}一共做了多少件{group}？"]
    - [total, "请汇总{earlier}到{month}的总产量。"]
    - [second, "{quarter}生产{group}用了多少度电？"]
    - [second, "{label}{month}用电量多少"]
    - [share, "{quarter}的总产量里，{group}占多大比例？"]
    - [share, "{group}产量占比，{month}"]
    - [top, "{month}哪种产品做得最多？"]
    - [bottom, "下午开会要用，{quarter}产量最低的产品是哪个？"]
    - [peak, "{group}哪个月产量最大"]
    - [change, "跟{earlier}相比，{month}的产量增减了百分之多少？"]
    - [change, "{group}{month}比{earlier}多做或少做了几件"]
    - [trend, "分析一下过去三个月每种产品的产量趋势。"]
    - [why, "{falling}产量掉下来是什么原因？"]
    - [absent, "{month}{group}的合格率是多少？"]
    - [absent, "{quarter}弹簧生产了多少件？"]
