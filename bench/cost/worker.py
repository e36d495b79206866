"""One side in a process of its own: a job's name on each line in, its answer and time on each line out."""

import json
import pkgutil
import sys
import time
from contextlib import redirect_stdout

from bench.cost.jobs import JOBS


def main(builder):
    built = {}
    for name in map(str.strip, sys.stdin):
        with redirect_stdout(sys.stderr):
            ask = built[name] = built.get(name) or builder(JOBS[name])
            began = time.perf_counter()
            answer = ask(JOBS[name].question)
        print(json.dumps([answer, time.perf_counter() - began]), flush=True)


if __name__ == "__main__":
    main(pkgutil.resolve_name(sys.argv[1]))
