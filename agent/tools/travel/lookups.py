"""Ask a web service for JSON, and keep slow answers for a while."""

import contextlib
import hashlib
import json
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from agent.lang.messages import msg
from agent.tools.desk import Desk

Shape = TypeVar("Shape", bound=BaseModel)


class LookupFailed(Exception):
    """The message has no URL and none of the reply, since either may hold a key."""

    def __init__(self, reason: str, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status


@cache
def _client() -> httpx2.Client:
    return httpx2.Client(timeout=httpx2.Timeout(15, connect=3))


def fetch(shape: type[Shape], url: str, query: dict[str, Any] | None = None, **post: Any) -> Shape:
    """GET with a query, or POST with httpx2's `json` and `headers`."""
    try:
        address = httpx2.URL(url).copy_merge_params(query or {})
        response = _client().request("POST" if post else "GET", address, **post)
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise LookupFailed(
            msg("timed out") if isinstance(error, httpx2.TimeoutException) else msg("no connection")
        ) from None
    except ValueError:  # httpx2 takes socks5:// for a proxy, and not socks://
        raise LookupFailed(msg("check ALL_PROXY and HTTPS_PROXY")) from None
    if not response.is_success:
        raise LookupFailed(f"HTTP {response.status_code}", response.status_code)
    try:
        return shape.model_validate_json(response.content)
    except ValidationError as error:
        first = error.errors()[0]
        raise LookupFailed(
            msg("unexpected reply: {fault}", fault=f"{'.'.join(map(str, first['loc']))} {first['msg']}")
        ) from None


def remembered(desk: Desk, kind: str, key: str, seconds: float, look_up: Callable[[], Any]) -> Any:
    """This user's stored answer while it is fresh, or else a new one."""
    folder = desk.cache / "lookups" / kind
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
    with contextlib.suppress(FileNotFoundError):
        if time.time() - path.stat().st_mtime < seconds:
            return json.loads(path.read_bytes())
    answer = look_up()
    for old in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):
            if time.time() - old.stat().st_mtime > seconds:
                old.unlink()
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
        json.dump(answer, file)
    Path(file.name).replace(path)
    return answer
