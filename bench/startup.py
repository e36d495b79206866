"""The CPU time that `deskmate ask` has used, with its workers, when its first request reaches a model.

python -m bench.startup [CHECKOUT]...     this checkout, in turn with any others, on the same packages

An untimed first run indexes the files and compiles the source. The scripted model refuses the request,
which ends the command.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from tests.scripted import ScriptedModel, Status

HERE = Path(__file__).parent.parent
REPEATS = 5
ASKED = {
    "analyst": ["How did deliveries change by region, and what do you recommend?", HERE / "examples"],
    "analyst, in Chinese": ["各地区的配送量有什么变化？你有什么建议？", HERE / "examples"],
    "travel": ["Can I change my ticket?", "--team", "travel"],
    "helpdesk": ["My router shows a red light.", "--team", "helpdesk"],
}


class Stopwatch(ScriptedModel):
    def answer(self, request):
        family = [self.process, *self.process.children(recursive=True)]
        self.used.append(sum(sum(each.cpu_times()[:4]) for each in family))
        return Status(401)

    def time(self, checkout, home, arguments):
        env = os.environ | self.env | {"PYTHONPATH": str(checkout), "DESKMATE_HOME": str(home)}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [sys.executable, "-P", "-m", "agent", "ask", *arguments, "--yes"]
        self.used = []
        self.process = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.process.wait()
        return self.used[0]


def main(*others):
    checkouts = [HERE, *(Path(other).absolute() for other in others)]
    print("| Team |", " | ".join(checkout.name for checkout in checkouts), "|")
    with tempfile.TemporaryDirectory() as scratch, Stopwatch() as model:
        for name, arguments in ASKED.items():
            rounds = [
                [model.time(each, Path(scratch) / str(n), arguments) for n, each in enumerate(checkouts)]
                for _ in range(1 + REPEATS)
            ]
            medians = map(statistics.median, zip(*rounds[1:], strict=True))
            print(f"| {name} |", " | ".join(f"{seconds:.2f} s" for seconds in medians), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
