"""`deskmate teams`, `deskmate tool` and `deskmate new`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent.cli.common import Json, pairs, print_json, printable
from agent.errors import InputError

if TYPE_CHECKING:
    from agent.teams.team import Team


def teams(
    team: Annotated[
        str | None, typer.Argument(metavar="[TEAM]", help="A built-in name or a YAML file.")
    ] = None,
    draw: Annotated[bool, typer.Option("--draw", help="Print its graph as Mermaid.")] = False,
    route: Annotated[
        bool, typer.Option("--route", help="Route each line of standard input by keywords.")
    ] = False,
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of team files.")] = False,
    as_json: Json = False,
) -> None:
    """List teams, validate one, draw it, or show its keyword routes."""
    from agent.teams.loader import built_in_teams, load_team
    from agent.teams.schema import TeamFile

    if schema:
        print_json(TeamFile.model_json_schema())
    elif (draw or route) and not team:
        raise InputError(f"Name a team: a YAML file or one of {', '.join(built_in_teams())}.")
    elif draw and team:
        from agent.engine.graph import compile_team

        mermaid = compile_team(load_team(team)).get_graph(xray=True).draw_mermaid()
        print_json({"mermaid": mermaid}) if as_json else print(mermaid)
    elif route and team:
        loaded = load_team(team)
        routes = [list(loaded.route(line.strip())) for line in sys.stdin]
        print_json({"routes": routes}) if as_json else print(
            "\n".join(", ".join(r) or "(model)" for r in routes)
        )
    else:
        summaries = [_summary(load_team(name)) for name in ([team] if team else built_in_teams())]
        print_json({"teams": summaries}) if as_json else print("\n\n".join(map(_lines, summaries)))


def _summary(team: "Team") -> dict[str, Any]:
    from agent.teams.schema import in_language

    members = [
        {"name": name, "description": member.description, "tools": list(team.tools[name])}
        for name, member in team.members.items()
    ]
    return {
        "name": team.spec.name,
        "description": in_language(team.spec.description, "en"),
        "members": members,
    }


def _lines(summary: dict[str, Any]) -> str:
    members = [
        f"  {m['name']}" + (f" ({', '.join(m['tools'])})" if m["tools"] else "") for m in summary["members"]
    ]
    return "\n".join([f"{summary['name']}: {summary['description']}", *members])


def tool(
    name: str,
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARG=VALUE | PATH]...")] = None,
    team: Annotated[str | None, typer.Option(help="Take the tool from this team.")] = None,
    as_json: Json = False,
) -> None:
    """Call one tool as a member would, on the files at any PATH."""
    import asyncio
    from datetime import datetime

    from agent.settings import settings
    from agent.store.threads import Thread
    from agent.tools import BUILT_IN, Desk, built_in

    tools, files = {}, []
    if team:
        from agent.teams.loader import load_team

        loaded = load_team(team)
        tools, files = (
            {key: item for group in loaded.tools.values() for key, item in group.items()},
            loaded.files,
        )
    if name not in tools and name not in BUILT_IN:
        raise InputError(f"There is no tool {name!r}. Choose from: {', '.join({**tools, **BUILT_IN})}.")
    paths = [Path(item) for item in arguments or [] if "=" not in item or Path(item[:200]).exists()]
    values = pairs([item for item in arguments or [] if Path(item) not in paths])
    paths = paths or settings().files_for(files, named=True) or files
    thread = Thread("tool", team or "")
    desk = Desk(paths, thread.cache, thread.outputs, datetime.now().astimezone())

    async def call() -> list[Any]:
        found = await (tools.get(name) or built_in(name)).run(dict(values), desk)
        return [{**item, "id": f"e{position}"} for position, item in enumerate(found, 1)]

    evidence = asyncio.run(call())
    if as_json:
        print_json({"evidence": evidence})
        return
    for item in evidence:
        place = ", ".join(filter(None, [item["source"], item["locator"]]))
        print(
            printable("\n".join(filter(None, [f"[{item['id']}] {place}", item["text"], item.get("notice")])))
            + "\n"
        )
    if not evidence:
        print("Nothing found.")


def new(folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: Json = False) -> None:
    """Start a project with your own team, tool and langgraph.json."""
    from agent.server.config import langgraph_config
    from agent.teams.project import start_project

    written = start_project(folder, langgraph_config({"my_team": "./graph.py:graph"}))
    if as_json:
        print_json({"files": written})
    else:
        print(f"Wrote {', '.join(written)} in {folder}. Its README.md says how to run it.")
