name: helpdesk
description:
  en: A support desk with no lead. Members pass you to one another, and whoever has you keeps you.
  zh: 没有主管的客服团队。成员之间互相转交，由当前成员持续为你服务。
examples:
  - How long do I have to ask for a refund?
  - My router shows a red light.
  - 专业版每月多少钱？
files: [../data/helpdesk]
entry: reception
writer: {remembers: true, calculates: true}
members:
  reception:
    display: {en: Reception, zh: 前台}
    description: Greetings, thanks and small talk.
    prompt: >-
      You are the reception of a help desk for billing and technical support. You know no facts yourself,
      so every question about the service is for a colleague. Be brief and friendly.
    tier: fast
    handoffs: [billing, technical]
  billing:
    display: {en: Billing, zh: 账务}
    description: Prices, plans, invoices, payments and refunds.
    prompt: You answer billing questions briefly, from the help pages.
    tools: [search]
    handoffs: [technical, reception]
  technical:
    display: {en: Technical support, zh: 技术支持}
    description: Faults, the router, the connection, passwords and signing in.
    team:
      name: technical
      entry: network
      members:
        network:
          display: {en: Network, zh: 网络}
          description: The router, its lights, Wi-Fi and speed.
          prompt: You solve connection problems briefly, step by step, from the help pages.
          tools: [search]
          handoffs: [accounts, billing, reception]
        accounts:
          display: {en: Accounts, zh: 账号}
          description: Passwords, signing in and locked accounts.
          prompt: You solve sign-in problems briefly, from the help pages.
          tools: [search]
          handoffs: [network, billing, reception]
