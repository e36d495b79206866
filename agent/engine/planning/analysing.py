"""Plans for an analyst's larger jobs. Code makes them where it can read the request, and deepens the planner's."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from agent.engine.job import Job
from agent.engine.planning.querying import has_measures, is_query
from agent.engine.planning.tasks import new_task, next_id
from agent.engine.state import Call, Task
from agent.errors import InputError
from agent.evidence.ledger import Evidence
from agent.lang import requests
from agent.lang.messages import in_language, tr
from agent.lang.words import has_cue
from agent.language import questions_in
from agent.models.profile import profile
from agent.query.form import Form
from agent.query.read import Reader
from agent.query.refusals import Unanswerable
from agent.query.shapes import BUDGET, Query
from agent.tools import Desk, NeedsInput
from agent.tools.pivot import bound_of

if TYPE_CHECKING:
    from agent.analysis.reading import Analyses
    from agent.evidence import Checked

TOOLS = ("explain", "profile", "stats", "compare")
MOST_WORDS_NAMED = 6


def tool_of(task: Task) -> str:
    return task["call"]["tool"] if task["call"] else ""


def _owner(job: Job, tool: str) -> str:
    return next(
        (n for n, member in job.team.members.items() if member.tools and tool in job.team.tools[n]), ""
    )


def _task(job: Job, before: list[Task], tool: str, arguments: dict[str, Any]) -> Task:
    taken = [task["id"] for task in (*before, *job.tasks, *job.state["removed"])]
    return new_task(next_id(taken), _owner(job, tool), "", call={"tool": tool, "args": arguments})


def _analyses(desk: Desk) -> "Analyses":
    from agent.analysis.reading import Analyses

    return Analyses(desk.definitions, desk.folder, desk.now.date())


def tool_asked(job: Job, desk: Desk) -> str:
    """The one that the request's words point to, if the team has it and the folder has something for it."""
    request, catalogue = job.request, desk.catalogue
    asked = {
        "profile": catalogue.table_count and requests.PROFILE.search(request),
        "stats": catalogue.table_count and requests.test_asked(request),
        "explain": catalogue.table_count and requests.is_open(request),
        "compare": catalogue.document_count > 1 and requests.asks_for_redline(request),
    }
    return next((tool for tool, is_asked in asked.items() if is_asked and _owner(job, tool)), "")


def planned(job: Job, desk: Desk) -> list[Task]:
    """None where it takes the planner. Raises NeedsInput."""
    tool, request = tool_asked(job, desk), job.request
    if not tool or job.parent or job.team.spec.planner.prompt or job.team.subteams:
        return []
    if tool == "compare":
        from agent.analysis.reading import versions_in

        pair = versions_in(request, [document.source for document in desk.folder.documents()])
        return [_task(job, [], tool, {"old": pair[0], "new": pair[1]})] if pair else []
    if not has_measures(job, desk):
        return []
    if tool == "profile":
        return [_task(job, [], tool, {})]
    if tool == "stats":
        study = _analyses(desk).study(request)
        return [_task(job, [], tool, study[0].arguments())] if study and _may_leave(job, study[1]) else []
    if requests.REVIEW.search(request):
        return _review(job, desk)
    last = Form.of(desk.last_query).query if desk.last_query else None
    if len(questions_in(request)) > 1 or not (query := _analyses(desk).change(request, last)):
        return []
    return _with_reasons(job, desk, [_task(job, [], tool, query.arguments())])


def _may_leave(job: Job, unplaced: list[str]) -> bool:
    """A trusted model is asked about words that code could not place. Otherwise the answer names them."""
    if unplaced and not profile().trust:
        quoted = ", ".join(
            [f"“{word}”" for word in unplaced[:MOST_WORDS_NAMED]] + ["…"] * (len(unplaced) > MOST_WORDS_NAMED)
        )
        note = tr(job.language, "These words set no condition on the figures: {quoted}.", quoted=quoted)
        job.keep({"notes": [*job.state["notes"], note]})
    return not (unplaced and profile().trust)


def _review(job: Job, desk: Desk) -> list[Task]:
    try:
        found = _analyses(desk).review(job.request)
    except Unanswerable as refusal:
        raise NeedsInput(in_language(refusal, job.language)) from None
    if not found or not _may_leave(job, found[1]):
        return []
    tasks: list[Task] = []
    for query in found[0]:
        bound_of(query.arguments(), desk)
        tasks.append(_task(job, tasks, "explain", query.arguments()))
    if len(tasks) > 1 and _owner(job, "pivot"):
        longest = found[0][-1]
        monthly = longest.but(every="month", group=(), compare=BUDGET if longest.compare == BUDGET else "")
        tasks.append(_task(job, tasks, "pivot", monthly.arguments()))
    return _with_reasons(job, desk, tasks)


def _with_reasons(job: Job, desk: Desk, tasks: list[Task]) -> list[Task]:
    explaining = [task["id"] for task in tasks if tool_of(task) == "explain"]
    is_ruled_out = any(task["member"] == _owner(job, "reasons") for task in job.state["removed"])
    if not (explaining and desk.catalogue.document_count and _owner(job, "reasons")) or is_ruled_out:
        return tasks
    return [*tasks, {**_task(job, tasks, "reasons", {}), "after": explaining, "optional": True}]


def as_queries(tasks: list[Task]) -> list[Task]:
    """A planner's lone `explain`, as the query that it is about, to be read against the person's words."""
    on_tables = [task for task in tasks if tool_of(task) in ("explain", "pivot")]
    if len(on_tables) != 1 or not (call := on_tables[0]["call"]):
        return tasks
    return [{**task, "call": {**call, "tool": "pivot"}} if task is on_tables[0] else task for task in tasks]


def deepened(job: Job, desk: Desk, tasks: list[Task], written: list[Task]) -> list[Task]:
    """A lone query of a change cannot say why it happened. `written` is the plan as the planner gave it."""
    queries = list(filter(is_query, tasks))
    was_chosen = any(tool_of(task) == "explain" for task in written)
    is_wanted = was_chosen or (has_cue(job.request, "why") and _owner(job, "explain"))
    if (
        is_wanted
        and len(queries) == 1
        and (call := queries[0]["call"])
        and "explain" not in map(tool_of, tasks)
    ):
        query = Form.of(call["args"]).query
        with suppress(InputError):
            if was_chosen or query.compare or query.every:
                change = _analyses(desk).change_of(query)
                arguments = _analyses(desk).as_premised(change, job.request).arguments()
                says_more = query.every or query.rank or query.having or len(query.measure) > 1
                explain = _task(job, tasks, "explain", arguments)
                instead: list[Task] = [{**explain, "id": t["id"]} if t is queries[0] else t for t in tasks]
                tasks = [*tasks, explain] if says_more else instead
    return _with_reasons(job, desk, tasks)[: job.team.spec.limits.tasks]


def edited_by_feedback(job: Job, desk: Desk) -> list[Task]:
    """The plan, where the feedback is wholly a change to the conditions of its analyses."""
    pending = [task for task in job.tasks if task["status"] == "pending"]
    on_tables = [task for task in pending if tool_of(task) in ("explain", "pivot")]
    if "explain" not in map(tool_of, on_tables):
        return []
    reader, edited = Reader(desk.definitions, desk.folder, desk.now.date(), job.language), {}
    for task in on_tables:
        assert task["call"]
        last = Form.of(task["call"]["args"]).query
        draft = reader.draft(job.state["feedback"][-1], Form(Query()), last, must_follow=True)
        # A review's tasks have a period each, and one new period cannot stand for them all.
        if (
            not draft
            or draft.leftovers()
            or draft.query == last
            or (len(on_tables) > 1 and draft.tags.periods)
        ):
            return []
        edited[task["id"]] = Call(tool=tool_of(task), args=draft.query.arguments())
    return [{**t, "goal": "", "call": edited[t["id"]]} if t["id"] in edited else t for t in job.tasks]


def looks_allowed(job: Job, tasks: list[Task]) -> int:
    """How often the planner may see results and plan more: for an open request that is put to the tables."""
    is_on_tables = any(tool_of(task) in ("explain", "profile", "pivot", "sql") for task in tasks)
    return profile().looks if requests.is_open(job.request) and is_on_tables and not job.parent else 0


def is_analysis(evidence: list[Evidence]) -> bool:
    return any(item["tool"] in TOOLS for item in evidence)


def by_tools(job: Job, evidence: list[Evidence]) -> "Checked | None":
    """The answer in the tools' own words, where they worded all that was found."""
    if not is_analysis(evidence) or not all("wording" in item for item in evidence):
        return None
    from agent.engine.answer.composed import composed

    return composed(evidence, job.request, job.language)
