"""Each peer, set up as cheaply as its own options allow. These run in the peers' environments.

A builder takes a job and returns a function from a question to the text that the person gets.
"""

import asyncio
import json
import logging
import os
from functools import cache
from pathlib import Path

from bench.cost.jobs import APPROVAL, ROLES, TEAM

FILE_TOOLS = frozenset(["delete", "edit_file", "execute", "glob", "grep", "ls", "read_file", "write_file"])


@cache
def results():
    return json.loads(Path("results.json").read_text())


def search_docs(query: str) -> str:
    """Find text in the documents."""
    return results()[query]


def query_sql(query: str) -> str:
    """Get rows from the tables with one SQL SELECT."""
    return results()[query]


def tools_of(role):
    return {"researcher": [search_docs], "analyst": [query_sql], "alone": [search_docs, query_sql]}.get(
        role, []
    )


def connection():
    return {"base_url": os.environ["OPENAI_BASE_URL"], "api_key": "unused", "max_retries": 0}


def langchain_model(role):
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(model=role, use_responses_api=False, **connection())


def langchain_agent(role, handoffs=()):
    from langchain.agents import create_agent

    tools = [*tools_of(role), *handoffs]
    return create_agent(langchain_model(role), tools, name=role, system_prompt=ROLES[role])


def asking(graph):
    def ask(question):
        state = graph.invoke({"messages": [{"role": "user", "content": question}]})
        said = [message.text for message in state["messages"] if message.type == "ai"]
        return next(text for text in reversed(said) if text != APPROVAL)

    return ask


def single_agent(job):
    return asking(langchain_agent("alone"))


def supervisor(job):
    """It may call members at once, and pass a member's reply on without typing it again."""
    import langgraph_supervisor as library

    builder = library.create_supervisor(
        list(map(langchain_agent, TEAM)),
        model=langchain_model("lead"),
        prompt=ROLES["lead"],
        tools=[library.create_forward_message_tool()],
        add_handoff_messages=False,
        parallel_tool_calls=True,
    )
    return asking(builder.compile())


def swarm(job):
    """It starts at the member who has the first lookup, which saves it a call."""
    import langgraph_swarm as library

    handoffs = {role: library.create_handoff_tool(agent_name=role) for role in TEAM}
    members = [langchain_agent(role, [handoffs[to] for to in TEAM if to != role]) for role in TEAM]
    return asking(library.create_swarm(members, default_active_agent=job.lookups[0].member).compile())


def deep_agents(job):
    """Without its file tools and its general-purpose member, which these jobs do not need."""
    import deepagents as library

    profile = library.HarnessProfile(
        general_purpose_subagent=library.GeneralPurposeSubagentProfile(enabled=False),
        excluded_tools=FILE_TOOLS,
    )
    library.register_harness_profile("openai", profile)
    members = [
        {"name": role, "model": langchain_model(role), "tools": tools_of(role)}
        | dict.fromkeys(("description", "system_prompt"), ROLES[role])
        for role in TEAM
    ]
    lead = library.create_deep_agent(langchain_model("lead"), subagents=members, system_prompt=ROLES["lead"])
    return asking(lead)


def openai_agents(job):
    """Members are tools. The lead stops as soon as one of them has the answer, and is told when that is."""
    import agents as library
    from openai import AsyncOpenAI

    client, runner, latest = AsyncOpenAI(**connection()), asyncio.Runner(), {}

    def member(role, tools, **more):
        model = library.OpenAIChatCompletionsModel(role, client)
        settings = library.ModelSettings(parallel_tool_calls=bool(tools) or None)
        return library.Agent(
            role, instructions=ROLES[role], model=model, model_settings=settings, tools=tools, **more
        )

    def stop_or_go_on(_, replies):
        latest.update((reply.tool.name, reply.output) for reply in replies)
        if len(job.lookups) == 1 or replies[-1].output == APPROVAL:
            return library.ToolsToFinalOutputResult(True, latest["writer" if job.reviewed else "researcher"])
        return library.ToolsToFinalOutputResult(False)

    members = [member(role, list(map(library.function_tool, tools_of(role)))) for role in TEAM]
    tools = [each.as_tool(each.name, each.instructions) for each in members]
    lead = member("lead", tools, tool_use_behavior=stop_or_go_on)
    return lambda question: runner.run(library.Runner.run(lead, question)).final_output


def crewai(job):
    """A hierarchical crew, with no cache of tool results, since every run repeats the last."""
    import crewai as library
    from crewai.tools import tool

    logging.getLogger("crewai.llms.base_llm").setLevel(logging.ERROR)  # it warns at each estimate of tokens

    def member(role):
        model = library.LLM(model=role, provider="openai", context_window_size=128_000, **connection())
        tools = list(map(tool, tools_of(role)))
        return library.Agent(role=role, goal=ROLES[role], backstory="", tools=tools, llm=model)

    crew = library.Crew(
        process=library.Process.hierarchical,
        manager_agent=member("lead"),
        agents=list(map(member, TEAM)),
        tasks=[library.Task(description="{question}", expected_output="An answer.")],
        cache=False,
        tracing=False,
    )
    return lambda question: crew.kickoff({"question": question}).raw
