"""`deskmate tool`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent.cli.common import LANGUAGE, Json, desk_on, helped, pairs, printable, tell
from agent.errors import InputError
from agent.lang.messages import listing, msg, tr
from agent.lang.stored import place_of

if TYPE_CHECKING:
    from agent.tools import Tool


@helped(msg("Call one tool as a member would, on the files at any PATH."))
def tool(
    name: str,
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARG=VALUE | PATH]...")] = None,
    team: Annotated[str | None, typer.Option(help=tr(LANGUAGE, "Take the tool from this team."))] = None,
    as_json: Json = False,
) -> None:
    import asyncio

    from agent.settings import settings

    chosen, own_files = _tool_and_files(name, team)
    paths = [Path(item) for item in arguments or [] if "=" not in item or os.path.exists(item)]  # noqa: PTH110
    written = [item for item in arguments or [] if Path(item) not in paths]
    values: dict[str, Any] = pairs(written)
    for key in values:  # a name given twice makes a list
        alike = [item.partition("=")[2] for item in written if item.startswith(f"{key}=")]
        values[key] = alike if len(alike) > 1 else values[key]
    paths = paths or settings().files_for(own_files, named=True) or own_files
    desk = desk_on(paths)

    async def call() -> list[dict[str, Any]]:
        found = await chosen.run(dict(values), desk)
        return [{**item, "id": f"e{position}"} for position, item in enumerate(found, 1)]

    evidence = asyncio.run(call())
    tell(as_json, {"evidence": evidence}, "\n\n".join(map(_lines, evidence)) or msg("Nothing found."))


def _tool_and_files(name: str, team: str | None) -> "tuple[Tool, list[Path]]":
    from agent.tools import BUILT_IN, built_in

    tools, files = {}, []
    if team:
        from agent.teams.loader import load_team

        loaded = load_team(team)
        tools = {key: item for group in loaded.tools.values() for key, item in group.items()}
        files = loaded.files
    if name not in tools and name not in BUILT_IN:
        raise InputError(
            msg(
                "There is no tool {name!r}. Choose from: {value}.",
                name=name,
                value=listing({**tools, **BUILT_IN}),
            )
        )
    return tools.get(name) or built_in(name), files


def _lines(item: dict[str, Any]) -> str:
    place = ", ".join(filter(None, [item["source"], printable(place_of(item["locator"]))]))
    return "\n".join(
        filter(None, [f"[{item['id']}] {place}", item["text"], *item.get("rules", []), item.get("notice")])
    )
