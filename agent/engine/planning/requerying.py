"""A plan's query, changed by the person: in words at the pause, or by an edit."""

import asyncio

from agent.engine.job import Job
from agent.engine.planning.querying import accepted, as_call, chances_of, is_query, reader_of
from agent.engine.state import Task
from agent.errors import InputError
from agent.lang.messages import msg
from agent.query import edits
from agent.query.form import Form
from agent.query.shapes import Query
from agent.tools import Desk
from agent.tools.pivot import bound_of, query_of


async def edited_by_feedback(job: Job, desk: Desk) -> list[Task]:
    """The plan, where the feedback is wholly a change to its one query. Otherwise it takes the planner."""
    queries = [task for task in job.tasks if is_query(task) and task["status"] == "pending"]
    if len(queries) != 1 or not queries[0]["call"]:
        return []
    last, said = query_of(queries[0]["call"]["args"]), job.state["feedback"][-1]
    draft = await asyncio.to_thread(reader_of(job, desk).draft, said, Form(Query()), last, must_follow=True)
    if not draft or draft.leftovers() or draft.query == last:
        return []
    return [
        {**task, "goal": "", "call": as_call(draft.query)} if task is queries[0] else task
        for task in job.tasks
    ]


async def edited_tasks(job: Job, tasks: list[Task], before: list[Task]) -> list[Task]:
    """New words change a task's query, and an edited query must run. Raises InputError, to pause again."""
    earlier, edited = {task["id"]: task for task in before}, []
    for task in tasks:
        old = earlier.get(task["id"])
        is_reworded = old and old["call"] and is_query(old) and task["goal"] not in ("", old["goal"])
        if (
            old
            and old["call"]
            and is_reworded
            and task["call"] in (None, old["call"])
            and task["member"] == old["member"]
        ):
            desk = await job.desk()
            last, said = await asyncio.to_thread(
                edits.reworded, query_of(old["call"]["args"]), old["goal"], task["goal"], desk.definitions
            )
            reading = await reader_of(job, desk).read(
                said, Form(Query()), chances_of(job), last, must_follow=True
            )
            task = {**task, "goal": "", "call": accepted(job, reading), "status": "pending"}
        elif task["call"] and is_query(task) and not (old and old["call"] == task["call"]):
            try:
                await asyncio.to_thread(bound_of, task["call"]["args"], await job.desk())
            except InputError as error:
                raise InputError(msg("{id}: {error}", id=task["id"], error=error)) from None
        edited.append(task)
    return edited
