"""Stamps, which change whenever something that a result rests on does."""

import hashlib
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from agent.files.scan import scan
from agent.settings import settings

if TYPE_CHECKING:
    from agent.teams.team import Team

PACKAGE = Path(__file__).parent.parent


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def files_stamp(paths: Iterable[Path]) -> str:
    stamps = []
    for entry in scan(list(paths), private=[settings().home]):
        status = Path(entry.path).lstat()
        stamps.append([entry.path, entry.stamp, status.st_size, status.st_mtime_ns, status.st_ctime_ns])
    return digest(stamps)


def code_stamp() -> str:
    """Of deskmate itself, with its prompts and example data."""
    return files_stamp([PACKAGE])


def team_stamp(team: "Team") -> str:
    """Of its settings, its own files, its Python tools and its sub-teams."""
    tools = [tool for member in team.members.values() for tool in member.tools if isinstance(tool, str)]
    places = [tool.rpartition(":")[0] for tool in tools if ":" in tool]
    code = [Path(getattr(sys.modules.get(place), "__file__", None) or place) for place in places]
    subteams = [team_stamp(subteam) for subteam in team.subteams.values()]
    return digest([team.spec.model_dump_json(), files_stamp([*team.files, *code]), subteams])


def model_choice() -> list[str]:
    config = settings()
    if config.embedded:
        return [config.deskmate_local_model, config.llm_temperature]
    return [config.llm_api_base, config.llm_model, config.llm_fast_model, config.llm_temperature]


def services_stamp() -> str:
    """Of what the built-in tools are set to reach."""
    config = settings()
    places = [config.gtfs_feed, config.qdrant_url, config.qdrant_collection, config.ticket_api_url]
    feed = Path(config.gtfs_feed).expanduser()
    stamp = files_stamp([feed] if config.gtfs_feed and feed.exists() else [])
    return digest([places, stamp, bool(config.tavily_api_key)])
