"""One side in a process of its own: a job's name on each line in, its answer and time on each line out."""

import json
import pkgutil
import sys
import time
from contextlib import AbstractContextManager, ExitStack, redirect_stdout
from functools import cache

from bench.cost.jobs import JOBS


def main(builder, stack):
    @cache
    def built(name):
        made = builder(JOBS[name])
        return stack.enter_context(made) if isinstance(made, AbstractContextManager) else made

    for name in map(str.strip, sys.stdin):
        with redirect_stdout(sys.stderr):
            ask = built(name)
            began = time.perf_counter()
            answer = ask(JOBS[name].question)
        print(json.dumps([answer, time.perf_counter() - began]), flush=True)


if __name__ == "__main__":
    with ExitStack() as opened:
        main(pkgutil.resolve_name(sys.argv[1]), opened)
