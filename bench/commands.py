"""Every command, and the routes that bench.server leaves out, on a small and a large input.

python -m bench.commands [WORD]     only the rows whose name has WORD in it

Where a command needs a model, it gets a scripted one with no delay.
"""

import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from agent.graphs import build_graph
from agent.store.checkpoints import checkpointer
from agent.store.threads import Thread, save_thread
from bench.cost.ours import final_state
from bench.cost.tables import table
from bench.files_speed import DESKMATE, GROUPED, sales, write_csv, write_memos
from tests.server.office import Office, make_folder
from tests.server.running import environment, serve

QUESTION = "How many units were sold in all?"
THREAD = str(uuid4())


@dataclass(frozen=True)
class Size:
    rows: int
    documents: int
    lines: int  # of a draft, of requests to route, and of an eval set
    threads: int
    turns: int


SMALL = Size(rows=100, documents=3, lines=3, threads=1, turns=1)
LARGE = Size(rows=200_000, documents=2_000, lines=500, threads=2_000, turns=100)
NO_INPUT = {
    "--help": ["--help"],
    "teams": ["teams"],
    "teams TEAM --draw": ["teams", "content", "--draw"],
    "new": ["new", "project"],
    "users --add": ["users", "--add", "ann"],
}
# In order: the first row indexes the folder, and the last deletes the thread.
SIZED = {
    "files (first time)": ["files", "files"],
    "files (again)": ["files", "files"],
    "search": ["search", "parcel", "files"],
    "sql": ["sql", GROUPED.format("sales"), "files"],
    "tool pivot": ["tool", "pivot", "table=sales", "measure=amount", "group=region"],
    "check": ["check", "draft.md", "files"],
    "eval (claims)": ["eval", "cases.jsonl"],
    "teams TEAM --route": ["teams", "travel", "--route"],
    "ask": ["ask", QUESTION, "files", "--yes"],
    **{
        f"ask --out {suffix}": ["ask", QUESTION, "files", "--yes", "--out", f"answer{suffix}"]
        for suffix in (".pdf", ".docx", ".xlsx")
    },
    "threads": ["threads"],
    "threads THREAD": ["threads", THREAD],
    "ask --thread (to its pause)": ["ask", QUESTION, "--thread", THREAD],
    "resume --approve": ["resume", THREAD, "--approve"],
    "resume --from-step": ["resume", THREAD, "--from-step", "3", "--yes"],
    "threads --save-case": ["threads", THREAD, "--save-case", "set"],
}
ROUTES = ["/api/v1/files", "/api/v1/threads", "/api/v1/threads/ID", "/threads/ID/state"]
LAST = {"threads --delete": ["threads", THREAD, "--delete"]}
FINISHED = (0, 3, 4)  # done; a figure failed the check; waiting for a person


def write_inputs(work, size):
    chance, rows = random.Random(1), list(sales(random.Random(1), size.rows))
    write_csv(write_memos(work / "files", size.documents) / "sales.csv", rows)
    picked = chance.choices(rows[1:], k=size.lines)
    claims = [
        f"On {day}, {region} sold {units} units of {item}." for _, day, region, item, units, _ in picked
    ]
    (work / "draft.md").write_text("\n\n".join(claims))
    cases = [
        {"id": str(n), "source": text, "claim": text, "supported": True} for n, text in enumerate(claims)
    ]
    (work / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))


async def write_threads(work, size):
    for _ in range(size.threads - 1):
        save_thread(Thread(str(uuid4()), "analyst", title=QUESTION))
    save_thread(Thread(THREAD, "analyst", [make_folder(work / "thread-files")], QUESTION))
    async with checkpointer() as saver:
        graph = build_graph("analyst", saver)
        for _ in range(size.turns):
            await final_state(graph, QUESTION, THREAD)


def children_cpu():
    return os.times().children_user + os.times().children_system


def time_commands(commands, work, size, word):
    """Each one's name, and its seconds on the clock and of CPU."""
    requests = "Will it rain in Leeds tomorrow, and is there a train?\n" * size.lines
    for name in (name for name in commands if word in name):
        began, cpu = time.perf_counter(), children_cpu()
        command = [*DESKMATE, *commands[name]]
        done = subprocess.run(command, cwd=work, input=requests, text=True, capture_output=True)
        if done.returncode not in FINISHED:
            raise SystemExit(f"deskmate {name} failed: {done.stderr[-2000:]}")
        yield name, (time.perf_counter() - began, children_cpu() - cpu)


def time_routes(model, work):
    began = time.perf_counter()
    with serve(model, work / "home", work / "files") as server:

        def server_cpu():
            return sum(server.process.cpu_times()[:4])

        yield "serve (until it answers)", (time.perf_counter() - began, server_cpu())
        for route in ROUTES:
            began, cpu = time.perf_counter(), server_cpu()
            server.http.get(route.replace("ID", THREAD)).raise_for_status()
            yield f"GET {route}", (time.perf_counter() - began, server_cpu() - cpu)


def measure(size, word):
    with tempfile.TemporaryDirectory() as scratch, Office() as model:
        work = Path(scratch)
        os.environ.update(environment(model, work / "home", DESKMATE_FILES=str(work / "files")))
        write_inputs(work, size)
        asyncio.run(write_threads(work, size))
        yield from time_commands((NO_INPUT if size is SMALL else {}) | SIZED, work, size, word)
        yield from time_routes(model, work) if word in "serve" else ()
        yield from time_commands(LAST, work, size, word)


def main(word=""):
    rows = {}
    for size in (SMALL, LARGE):
        for name, seconds in measure(size, word):
            rows.setdefault(name, [f"`{name}`"]).extend(f"{each:.2f}" for each in seconds)
            print(*rows[name], file=sys.stderr)
    heads = ["Command", "Small: clock", "Small: CPU", "Large: clock", "Large: CPU"]
    print(table(heads, [row + [""] * (len(heads) - len(row)) for row in rows.values()]))


if __name__ == "__main__":
    main(*sys.argv[1:])
