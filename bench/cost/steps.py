"""What a graph step costs us with checkpoints on, and what a thread stores, as the thread grows.

python -m bench.cost.steps [--turns N]
"""

import argparse
import asyncio
import multiprocessing
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from agent.graphs import build_graph
from agent.store.checkpoints import checkpointer
from agent.store.database import connect_file
from bench.cost import ours
from bench.cost.endpoint import Endpoint, Pace
from bench.cost.jobs import JOBS
from bench.cost.office import make_folder, tool_results
from bench.cost.tables import table

JOB = JOBS["Two specialists, merged"]
SAMPLE = 7  # turns behind each median


def _serve(results, pipe):
    with Endpoint(results) as endpoint:
        endpoint.begin(JOB, Pace())
        pipe.send(endpoint.url)
        pipe.recv()


@contextmanager
def instant_office(scratch):
    """Points this process at the folder, and at a model with no delay whose CPU time is another process's."""
    results = tool_results(make_folder(scratch / "files"), scratch / "cache")
    near, far = multiprocessing.Pipe()
    model = multiprocessing.get_context("spawn").Process(target=_serve, args=(results, far))
    model.start()
    try:
        os.environ.update(ours.variables(near.recv(), scratch / "home", scratch / "files"))
        yield
    finally:
        near.send("stop")
        model.join()


def one(query):
    with connect_file() as connection:
        return connection.execute(query).fetchone()[0]


def stored_bytes():
    return one("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")


async def turn(graph, thread_id):
    """Milliseconds a step, of CPU and on the clock. Tools, the check and the model's client are included."""
    began = time.process_time(), time.perf_counter()
    state = await ours.final_state(graph, JOB.question, thread_id)
    spent = time.process_time() - began[0], time.perf_counter() - began[1]
    return [1000 * seconds / len(state["log"]) for seconds in spent]


def row(name, turns, size):
    return [name, *(f"{median(each):.1f}" for each in zip(*turns, strict=True)), f"{size / 2**20:.1f}"]


async def measure(turns):
    async with checkpointer() as saver:
        graph = build_graph("analyst", saver)
        await turn(graph, "warm-up")
        before = stored_bytes()
        firsts = [await turn(graph, f"new-{number}") for number in range(SAMPLE)]
        rows = [row(1, firsts, (stored_bytes() - before) / SAMPLE)]
        before, timed = stored_bytes(), []
        for number in range(1, turns + 1):
            timed.append(await turn(graph, "long"))
            if number in (turns // 4, turns // 2, turns):
                rows.append(row(number, timed[-SAMPLE:], stored_bytes() - before))
    print(table(["Turn", "CPU, ms a step", "Clock, ms a step", "The thread on disk, MiB"], rows, labels=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--turns", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, instant_office(Path(folder)):
        asyncio.run(measure(options.turns))
