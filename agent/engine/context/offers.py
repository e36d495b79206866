"""What a model may choose from: the tools on offer, as schemas and as text, and the files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from langchain_core.utils.json_schema import dereference_refs

from agent.engine.context.history import clipped
from agent.engine.state import Call
from agent.files.shapes import Table
from agent.models.profile import profile
from agent.query.form import menu, outline
from agent.tools import Desk, Tool
from agent.tools.base import Schema

TABLE_TOOLS = {"pivot", "sql", "explain", "stats"}


@dataclass(frozen=True)
class Offer:
    tool: Tool
    arguments: Schema
    about: str

    @property
    def line(self) -> str:
        names: dict[str, str] = {}
        for form in self.arguments.get("anyOf", [self.arguments]):
            for name, field in form.get("properties", {}).items():
                hint = f": {field['description']}" if "description" in field else ""
                names.setdefault(name, name + ("" if name in form.get("required", []) else "?") + hint)
        return f"{self.tool.name}({', '.join(names.values())}): {self.about}"

    @property
    def fields(self) -> dict[str, Schema]:
        return {"tool": {"const": self.tool.name}, "args": _lean(dereference_refs(self.arguments))}


Offers = dict[str, list[Offer]]  # by member; a member with no tools has none


def offers_of(tools: Mapping[str, Tool], desk: Desk) -> list[Offer]:
    return [
        Offer(tool, schema, tool.about(desk) if tool.about else clipped(tool.description, 400))
        for tool in tools.values()
        if (schema := tool.schema(desk)) is not None
    ]


def call_forms(offers: list[Offer]) -> list[Schema]:
    """For a strong model, tools that take the same arguments share a form."""
    if not profile().trust:
        return [form(offer.fields) for offer in offers]
    alike: dict[str, list[Offer]] = {}
    for offer in offers:
        alike.setdefault(json.dumps(offer.fields["args"], sort_keys=True), []).append(offer)
    return [
        form(group[0].fields | {"tool": {"enum": [offer.tool.name for offer in group]}})
        for group in alike.values()
    ]


def first_offers(offers: list[Offer]) -> list[Offer]:
    """SQL seldom works the first time, so a model that cannot mend a call tries the typed query before it."""
    has_pivot = any(offer.tool.name == "pivot" for offer in offers)
    return [offer for offer in offers if offer.tool.name != "sql" or profile().repairs or not has_pivot]


def chosen_call(choice: Mapping[str, Any], tools: Mapping[str, Tool], desk: Desk) -> Call | None:
    """The call in a model's reply, completed by code, if the member has that tool."""
    tool, args = tools.get(str(choice.get("tool"))), choice.get("args") or {}
    if not tool or not isinstance(args, dict):
        return None
    return {"tool": tool.name, "args": tool.complete(args, desk) if tool.complete else args}


def form(fields: dict[str, Schema], optional: dict[str, Schema] | None = None) -> Schema:
    properties = fields | (optional or {})
    return {
        "type": "object",
        "properties": properties,
        "required": list(fields),
        "additionalProperties": False,
    }


def any_of(forms: list[Schema]) -> Schema:
    return forms[0] if len(forms) == 1 else {"anyOf": forms}


def text_of(limit: int) -> Schema:
    """Small models loop in a string that has no bound."""
    return {"type": "string", "maxLength": limit}


def _lean(schema: Any, *, names: bool = False) -> Any:
    """Without what only documents it. The keys of `properties` are names, not keywords."""
    if isinstance(schema, list):
        return [_lean(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    dropped = () if names else ("title", "description", "default", "$defs")
    return {k: _lean(v, names=k == "properties" and not names) for k, v in schema.items() if k not in dropped}


def files_text(desk: Desk, offers: list[Offer], *, in_brief: bool = False) -> str:
    """The same for every question while the folder fits, so that a model's prompt cache holds it."""
    catalogue, names = desk.catalogue, {offer.tool.name for offer in offers}
    lines = []
    if in_brief:
        lines.append(clipped(outline(desk.definitions), profile().catalogue))
    elif names & TABLE_TOOLS and desk.definitions.sources:
        lines.append(menu(desk.definitions, profile().catalogue, desk.question, with_rules="sql" in names))
    queried = {name for source in desk.definitions.sources for name in source.tables} if lines else set()
    if others := [table for table in catalogue.tables if table.name not in queried]:
        lines += [
            "Tables to search:" if lines else "Tables:",
            *map(_table, sorted(others, key=lambda table: table.name)),
        ]
    if documents := catalogue.documents:
        is_all = len(documents) >= catalogue.document_count
        lines.append(
            "Documents:" if is_all else f"Documents ({len(documents)} of {catalogue.document_count}):"
        )
        ordered = sorted(documents, key=lambda document: document.source) if is_all else documents
        lines += [f"- {doc.source}: {clipped(', '.join(doc.keywords[:6]), 80)}" for doc in ordered]
    if catalogue.notes:
        lines.append(f"The folder's notes, which every plan follows: {catalogue.notes}")
    return "\n".join(lines)


def _table(table: Table) -> str:
    about = ", ".join(filter(None, [f"{table.rows} rows", clipped(table.title, 80)]))
    return f"- {table.name} ({about}): {clipped('; '.join(column.name for column in table.columns), 400)}"
