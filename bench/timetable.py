"""How long timetable lookups take. `deskmate eval DATA/gtfs` says whether they are exact.

Usage: python bench/timetable.py DATA    (DATA holds gtfs/cases.jsonl and gtfs/files/)
It then times a generated feed of 2 million stop times.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from agent.evals.cases import read_cases
from agent.evals.timetables import trips


def time_lookups(name, feed, cases):
    times = []
    for case in [cases[0], *cases]:
        start = time.perf_counter()
        trips(feed, case)
        times.append((time.perf_counter() - start) * 1000)
    load, *rest = times
    print(
        f"{name}: load {load:.0f} ms; lookup median {statistics.median(rest):.0f} ms, worst {max(rest):.0f} ms"
    )


def generate(folder):
    """500 routes of 200 trips and 20 calls, over 5,000 stops. Returns lookups along its routes."""
    chance = random.Random(1)
    routes = [chance.sample(range(5000), 20) for _ in range(500)]
    runs = [(route, run) for route in range(500) for run in range(200)]
    files = {
        "stops": ["stop_id,stop_name", *(f"s{stop},Stop {stop}" for stop in range(5000))],
        "routes": ["route_id,route_type", *(f"r{route},3" for route in range(500))],
        "calendar_dates": ["service_id,date,exception_type", "all,20300101,1"],
        "trips": ["route_id,service_id,trip_id", *(f"r{route},all,t{route}-{run}" for route, run in runs)],
        "stop_times": ["trip_id,departure_time,stop_id,stop_sequence"],
    }
    for route, run in runs:
        for place, stop in enumerate(routes[route]):
            hour, minute = divmod(300 + 5 * run + 3 * place, 60)
            files["stop_times"].append(f"t{route}-{run},{hour}:{minute:02}:00,s{stop},{place}")
    for name, lines in files.items():
        (folder / f"{name}.txt").write_text("\n".join(lines))
    return [
        {"origin": f"Stop {s[2]}", "destination": f"Stop {s[9]}", "date": "2030-01-01"} for s in routes[:20]
    ]


def main(data):
    cases = read_cases(data / "gtfs/cases.jsonl")
    for feed in sorted({case["feed"] for case in cases}):
        time_lookups(feed, data / "gtfs/files" / feed, [case for case in cases if case["feed"] == feed])
    with tempfile.TemporaryDirectory() as folder:
        time_lookups("generated", Path(folder), generate(Path(folder)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
