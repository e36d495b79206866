"""One SELECT on the folder's tables, in a process that can be killed."""

from pathlib import Path

from agent.files import limits, workers
from agent.files.shapes import QueryError, QueryResult

pool = workers.Pool("agent.files.sql.run")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def run_query(home: Path, query: str, limit: int) -> QueryResult:
    if len(query) > limits.QUERY_CHARACTERS:
        raise QueryError(f"The query is longer than {limits.QUERY_CHARACTERS:,} characters. Shorten it.")
    try:
        result: QueryResult = pool.call(
            "answer", home, query, limit, seconds=limits.QUERY_SECONDS, memory=limits.QUERY_MEMORY
        )
    except workers.Stopped as stopped:
        raise QueryError(f"The query {stopped}. Filter or group earlier, and join on a key.") from None
    return result
