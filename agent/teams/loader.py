"""Load a team from the operator's disk. A mistake is reported with its line and its fix."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from agent.errors import InputError
from agent.lang.messages import listing, msg, reason
from agent.lang.stored import COMPLAINTS, recognised
from agent.teams import schema
from agent.teams.schema import McpServer, TeamFile
from agent.teams.team import Team
from agent.tools import BUILT_IN, Tool, built_in
from agent.tools.foreign import imported_tool, mcp_tools, remote_graph

FOLDER = Path(__file__).parent / "builtin"
STEPS = ("route", "plan", "dispatch", "write", "review", "finish")
RESERVED = (*STEPS, "approve_plan", "approve_findings", "approve_draft")
Place = Sequence[str | int]


def built_in_teams() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def team_reference(name: str | Path) -> str:
    """What a thread or a server keeps, to find the team again from any folder."""
    return str(name if name in built_in_teams() else team_path(name))


def team_path(name: str | Path, base: Path = Path()) -> Path:
    if str(name) in built_in_teams():
        return FOLDER / f"{name}.yaml"
    if not (base / name).is_file():
        raise InputError(
            msg(
                "There is no team {name!r}. Give a YAML file or one of: {built_in_teams}.",
                name=str(name),
                built_in_teams=listing(built_in_teams()),
            )
        )
    return Path(os.path.abspath(base / name))  # noqa: PTH100


def load_team(name: str | Path) -> Team:
    """A built-in team by name, or a team file."""
    return _load(team_path(name), (), set())


@dataclass(frozen=True)
class Source:
    """A place in a team file, to blame for a mistake."""

    path: Path
    prefix: Place = ()

    def below(self, *place: str | int) -> "Source":
        return Source(self.path, (*self.prefix, *place))

    def mistake(self, problem: str) -> InputError:
        node, line, found = yaml.compose(self.path.read_bytes(), _StrictLoader), 0, []
        for step in self.prefix:
            if isinstance(node, yaml.MappingNode):
                children = {key.value: (key, value) for key, value in node.value}
            else:
                children = (
                    {i: (v, v) for i, v in enumerate(node.value)}
                    if isinstance(node, yaml.SequenceNode)
                    else {}
                )
            if step in children:
                key, node = children[step]
                line = key.start_mark.line
                found.append(str(step))
        where = f"{'.'.join(found)}: " if found else ""
        return InputError(
            msg(
                "{path}, line {line}: {where}{problem}",
                path=self.path,
                line=line + 1,
                where=where,
                problem=problem,
            )
        )

    def require(self, name: str, known: Iterable[str], kind: str, hint: str = "") -> None:
        if name not in (known := sorted(known)):
            raise self.mistake(
                msg(
                    "there is no {kind} {name!r}. {suggestion}",
                    kind=kind,
                    name=name,
                    suggestion=_suggestion(name, known),
                )
                + hint
            )


class _StrictLoader(yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                problem = msg("{key!r} is given twice", key=key.value)
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        mapping: dict[Any, Any] = super().construct_mapping(node, deep)
        return mapping


def _suggestion(name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, 1)
    if close:
        return msg("Did you mean {name!r}?", name=close[0])
    return msg("Choose from: {names}.", names=listing(known) or msg("none", context="choices"))


def _read(path: Path, within: tuple[Path, ...]) -> dict[str, Any]:
    """A file's entries over those of the team that it extends."""
    if path in within:
        raise InputError(
            msg(
                "{path} includes itself. Remove the `extends` or `team` entry that leads back to it.",
                path=path,
            )
        )
    try:
        entries = yaml.load(path.read_bytes(), _StrictLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = recognised(getattr(error, "problem", None) or msg("it is not UTF-8 text"), COMPLAINTS)
        line = mark.line + 1 if mark else 1
        raise InputError(
            msg(
                "{path}, line {line}: {problem}. Check the indentation, colons and quotes.",
                path=path,
                line=line,
                problem=problem,
            )
        ) from None
    if not isinstance(entries, dict):
        raise InputError(
            msg("{path}, line 1: a team file is a mapping with `name` and `members`.", path=path)
        )
    _anchor(entries, path.parent)
    return _extended(entries, Source(path), (*within, path))


def _extended(entries: dict[str, Any], source: Source, within: tuple[Path, ...]) -> dict[str, Any]:
    members = entries["members"] if isinstance(entries.get("members"), dict) else {}
    for name, member in members.items():
        if isinstance(member, dict) and isinstance(member.get("team"), dict):
            member["team"] = _extended(member["team"], source.below("members", name, "team"), within)
    if not isinstance(entries.get("extends"), str):
        return entries
    base = _read(_named_file(entries["extends"], source.below("extends")), within)
    for name, member in members.items():
        if member is None:
            source.below("members", name).require(
                str(name), base.get("members") or (), msg("member to remove")
            )
    return _merged(base, entries)


def _named_file(name: str, source: Source) -> Path:
    try:
        return team_path(name, source.path.parent)
    except InputError as error:
        raise source.mistake(reason(error)) from None


def _anchor(entries: dict[str, Any], folder: Path) -> None:
    """Make paths absolute, so that they keep their meaning in a file that extends this one."""
    if isinstance(entries.get("files"), list):
        entries["files"] = [os.path.normpath(folder / str(item)) for item in entries["files"]]
    members = entries.get("members")
    for member in members.values() if isinstance(members, dict) else ():
        if not isinstance(member, dict):
            continue
        if isinstance(member.get("tools"), list):
            member["tools"] = [
                str(folder / t) if isinstance(t, str) and ".py:" in t else t for t in member["tools"]
            ]
        if isinstance(team := member.get("team"), dict):
            _anchor(team, folder)
        elif isinstance(team, str) and (folder / team).is_file():
            member["team"] = str(folder / team)


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge, anything else is replaced, and null removes an entry."""
    merged = dict(base)
    for key, value in over.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
        else:
            merged[key] = value
    return merged


def _load(path: Path, within: tuple[Path, ...], above: set[str]) -> Team:
    try:
        spec = TeamFile.model_validate(_read(path, within))
    except ValidationError as error:
        raise _explained(error, Source(path)) from None
    return _resolve(spec, Source(path), (*within, path), above)


def _explained(error: ValidationError, source: Source) -> InputError:
    # A misspelt key also makes the right one missing, and a union fails once a branch: blame the cause.
    fault = max(error.errors(), key=lambda e: (e["type"] == "extra_forbidden", len(e["loc"])))
    key, source = str(fault["loc"][-1]) if fault["loc"] else "", source.below(*fault["loc"])
    if fault["type"] == "missing":
        return source.mistake(msg("add `{key}`, which is required.", key=key))
    if fault["type"] == "extra_forbidden":
        models = [model for model in vars(schema).values() if hasattr(model, "__pydantic_fields__")]
        close = get_close_matches(key, {name for model in models for name in model.model_fields} - {key}, 1)
        return source.mistake(
            msg("unknown entry. ") + (_suggestion(key, close) if close else msg("Remove it."))
        )
    if fault["type"] == "string_pattern_mismatch":
        return source.mistake(msg("a name is a letter, then up to 40 of A-Z, a-z, 0-9, _ and -. Rename it."))
    if fault["type"] == "list_type":
        return source.mistake(msg("this is a list. Write it as [first, second]."))
    if fault["type"] in ("model_type", "dict_type"):
        example = "words: [first, second]" if key == "keywords" else "name: value"
        return source.mistake(
            msg("this is a mapping. Indent entries such as `{example}` below it.", example=example)
        )
    ours = fault.get("ctx", {}).get("error")
    return source.mistake((reason(ours) if ours else recognised(fault["msg"], COMPLAINTS)) + msg("."))


def _resolve(spec: TeamFile, source: Source, within: tuple[Path, ...], above: set[str]) -> Team:
    reachable = above | set(spec.members)
    tools: dict[str, dict[str, Tool]] = {}
    subteams: dict[str, Team] = {}
    for name, member in spec.members.items():
        here = source.below("members", name)
        if name in RESERVED:
            raise here.mistake(msg("that is the name of one of the engine's steps. Rename the member."))
        if isinstance(member.team, str):
            subteams[name] = _load(_named_file(member.team, here.below("team")), within, reachable)
        elif member.team:
            subteams[name] = _resolve(member.team, here.below("team"), within, reachable)
        inherited = subteams[name].tools.values() if name in subteams else ()
        tools[name] = {key: tool for group in inherited for key, tool in group.items()}
        if remote := member.remote:
            if not remote.url.startswith(("http://", "https://")):
                raise here.below("remote", "url").mistake(msg("start the address with http:// or https://."))
            tools[name] = {
                name: remote_graph(name, member.description, remote.url, remote.graph, remote.key_env)
            }
        for position, entry in enumerate(member.tools):
            tools[name] |= {tool.name: tool for tool in _tools(entry, here.below("tools", position))}
        for position, target in enumerate(member.handoffs):
            here.below("handoffs", position).require(target, reachable - {name}, msg("other member"))
        if member.call:
            here.below("call", "tool").require(member.call.tool, tools[name], msg("tool of this member"))
    _check_references(spec, tools, source)
    return Team(spec, [Path(item) for item in spec.files], tools, subteams)


def _check_references(spec: TeamFile, tools: dict[str, dict[str, Tool]], source: Source) -> None:
    if spec.entry:
        source.below("entry").require(spec.entry, spec.members, msg("member", context="team file"))
    for position, step in enumerate(spec.steps):
        here = source.below("steps", position)
        here.below("member").require(step.member, spec.members, msg("member", context="team file"))
        if step.call:
            here.below("call", "tool").require(step.call.tool, tools[step.member], msg("tool of this member"))
        if not all(1 <= earlier <= position for earlier in step.after):
            raise here.below("after").mistake(msg("a step waits only for steps above it, counted from 1."))
    known = {*BUILT_IN, *(name for group in tools.values() for name in group)}
    for position, name in enumerate(spec.preapproved):
        source.below("preapproved", position).require(name, known, msg("tool or remote member"))
    for position, path in enumerate(spec.files):
        if not Path(path).exists():
            raise source.below("files", position).mistake(
                msg("{path} does not exist. Correct the path.", path=path)
            )


def _tools(entry: str | McpServer, source: Source) -> list[Tool]:
    if isinstance(entry, str) and ":" not in entry:
        source.require(entry, BUILT_IN, msg("built-in tool"), msg(" Name your own as tools.py:function."))
        return [built_in(entry)]
    if not isinstance(entry, str) and not entry.mcp:
        raise source.mistake(msg("give the MCP server's URL or command."))
    try:
        if isinstance(entry, str):
            return [imported_tool(entry)]
        return mcp_tools(entry.mcp, entry.only, source.path.parent)
    except InputError as error:
        raise source.mistake(reason(error)) from None
