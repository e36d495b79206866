"""What the protocol allows a server, beyond one page of tools and one block of text."""

import asyncio
import sys
from datetime import datetime

import psutil
import pytest

from agent.tools import Desk
from agent.tools.foreign import mcp_tools

SERVER = """
import json, os, sys

RESULTS = {
    "rows": {"content": [{"type": "text", "text": json.dumps({"floor": n, "free": n * 2})} for n in (1, 2)]},
    "structured": {"content": [], "structuredContent": {"free": 6}},
    "file": {"content": [{"type": "resource", "resource": {"uri": "rooms://a", "text": "6 are free."}}]},
    "stuck": None,
}
for request in map(json.loads, sys.stdin):
    method, given = request["method"], request.get("params") or {}
    reply = {"error": {"code": -32601, "message": "Method not found"}}
    if method == "initialize":
        about = {"name": "rooms", "version": "1"}
        reply = {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}}
    elif method == "tools/list":
        page = int(given.get("cursor") or 0)
        reply = {"result": {"tools": [{"name": list(RESULTS)[page], "inputSchema": {"type": "object"}}]}}
        if page + 1 < len(RESULTS):
            reply["result"]["nextCursor"] = str(page + 1)
    elif method == "tools/call":
        reply = {"result": RESULTS[given["name"]]}
        if given["name"] == "stuck":
            open(f"{os.getpid()}.pid", "w").close()
            continue
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""


@pytest.fixture
def call(tmp_path):
    tools = {tool.name: tool for tool in mcp_tools([sys.executable, "-c", SERVER], [], tmp_path)}
    return lambda name: tools[name].run({}, Desk([], tmp_path, tmp_path, datetime.now()))


@pytest.mark.parametrize(
    ("name", "text"),
    [("rows", "floor: 1; free: 2\nfloor: 2; free: 4"), ("structured", "free: 6"), ("file", "6 are free.")],
)
def test_tools_on_every_page_and_results_of_every_shape(name, text, call):
    assert [evidence["text"] for evidence in asyncio.run(call(name))] == [text]


def test_a_call_that_is_given_up_ends_its_server(call, tmp_path):
    async def give_up():
        task = asyncio.create_task(call("stuck"))
        while not (task.done() or any(tmp_path.glob("*.pid"))):
            await asyncio.sleep(0.01)
        task.cancel()

    asyncio.run(give_up())
    (started,) = tmp_path.glob("*.pid")
    assert not psutil.pid_exists(int(started.stem))
