"""The measurements as Markdown, as docs/benchmarks.md shows them."""

from bench.cost.ideal import schema_title
from bench.cost.jobs import JOBS
from bench.cost.tally import characters, prompt_characters

OURS, NO_TEAM = "deskmate", "One LangChain agent"


def table(heads, rows, labels=1):
    rule = "|" + "---|" * labels + "--:|" * (len(heads) - labels)
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heads, *rows)]
    return "\n".join([lines[0], rule, *lines[1:]])


def costs(flat, charged):
    """Both are costs by side and job: at a flat price a call, and with output charged as well."""
    rows = []
    for job in JOBS:
        for position, side in enumerate(flat):
            cost = flat[side][job]
            sizes = [cost.calls, cost.in_sequence, f"{cost.prompt:,}", f"{cost.output:,}"]
            seconds = [f"{each[side][job].seconds:.2f}" for each in (flat, charged)]
            rows.append(["" if position else f"**{job}**", side, *sizes, *seconds])
    heads = ["Job", "Side", "Calls", "In sequence", "Prompt", "Output", "Seconds", "Seconds, output charged"]
    return table(heads, rows, labels=2)


def shares(flat, charged, results):
    """deskmate's figure as a share of the best that any multi-agent peer has, cell by cell."""

    def share(measured, job, field, less=0):
        figures = {side: getattr(jobs[job], field) - less for side, jobs in measured.items()}
        best = min(figure for side, figure in figures.items() if side not in (OURS, NO_TEAM))
        return f"{figures[OURS] / best:.0%}"

    rows = [
        [
            name,
            share(flat, name, "in_sequence"),
            share(flat, name, "prompt"),
            share(flat, name, "prompt", sum(len(results[lookup.query]) for lookup in job.lookups)),
            share(flat, name, "seconds"),
            share(charged, name, "seconds"),
        ]
        for name, job in JOBS.items()
    ]
    heads = [
        "Job",
        "In sequence",
        "Prompt",
        "Prompt beyond the results",
        "Seconds",
        "Seconds, output charged",
    ]
    return table(heads, rows)


def parts(calls_by_job):
    """Where deskmate's prompt characters go."""
    rows = []
    for job, calls in calls_by_job.items():
        for request in (call.request for call in calls):
            system, *others = request["messages"]
            sizes = [
                *map(characters, (system, others, request.get("response_format"))),
                prompt_characters(request),
            ]
            rows.append([job, schema_title(request) or "Write", *(f"{size:,}" for size in sizes)])
    return table(["Job", "Call", "System message", "Other messages", "Schema", "Prompt"], rows, labels=2)
