"""deskmate's side: the built-in analyst team as it ships, with its real tools and checkpoints on."""

import asyncio
from uuid import uuid4

from agent.graphs import build_graph
from agent.store.checkpoints import checkpointer


def variables(url, home, folder):
    model = {"LLM_API_BASE": url, "LLM_API_KEY": "unused", "LLM_MODEL": "deskmate"}
    return {**model, "DESKMATE_HOME": str(home), "DESKMATE_FILES": str(folder)}


async def final_state(graph, question, thread_id):
    """Every step is on disk before the next begins, as on the command line."""
    config = {"configurable": {"thread_id": thread_id}}
    start = {"messages": [("user", question)]}
    state = await graph.ainvoke(start, config, context={"pauses": []}, durability="sync")
    if state["status"] != "done":
        raise RuntimeError(f"deskmate ended with {state['status']}: {state['answer']}")
    return state


def deskmate(job):
    graph, runner = build_graph("analyst"), asyncio.Runner()

    async def ask(question):
        async with checkpointer() as graph.checkpointer:
            return (await final_state(graph, question, str(uuid4())))["answer"]

    return lambda question: runner.run(ask(question))
