"""What `deskmate ask` may load before its first request. `python -m bench.startup` measures the time."""

import json
import subprocess
import sys

from tests.driver import EXAMPLES

AT_FIRST_REQUEST = """
import json, os, sys
from agent.cli import main

def report(event, _):
    if event == "socket.connect":
        print(json.dumps(list(sys.modules)), flush=True)
        os._exit(0)

sys.addaudithook(report)
main()
"""
LOADED_LATER = """
    agent.analysis agent.evals agent.evidence.checker agent.files.readers agent.files.tables agent.report agent.server
    babel duckdb httpx langchain_openai langgraph_sdk.client langsmith.types.issue lxml markdown_it numpy openai
    pypinyin rjieba scipy sqlglot starlette
"""


def test_ask_loads_nothing_early_that_a_first_request_does_not_need(model):
    question = "How did deliveries change by region, and what do you recommend?"
    command = [sys.executable, "-c", AT_FIRST_REQUEST, "ask", question, EXAMPLES, "--yes"]
    subprocess.run(command, capture_output=True)  # reads the files
    loaded = json.loads(subprocess.run(command, capture_output=True, text=True).stdout)
    assert "agent.models.wire" in loaded
    assert [name for name in LOADED_LATER.split() if name in loaded] == []


def test_a_deferred_package_is_whole_once_it_is_used():
    code = """
import sys
from agent.cli.lazy import PACKAGES, start_quickly
start_quickly()
import langgraph.graph, langsmith
assert all(name in sys.modules for name in PACKAGES)
assert not {"langgraph_sdk.client", "langsmith.types.issue"} & set(sys.modules)
from langgraph_sdk import Auth, get_client
assert langsmith.types.Issue and not hasattr(langsmith.types, "no_such_name")
"""
    subprocess.run([sys.executable, "-c", code], check=True)
