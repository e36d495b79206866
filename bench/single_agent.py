"""The baseline: one LangChain `create_agent` with deskmate's tools and catalogue, on the embedded model."""

import re
import secrets
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from huggingface_hub import hf_hub_download
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, wrap_model_call
from langchain_core.messages import AIMessage
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from openai import APIError

from agent.engine.context.material import material
from agent.engine.context.offers import chosen_call, files_text, offers_of
from agent.errors import DeskmateError
from agent.models.replies import json_object
from agent.models.runtime import serve
from agent.models.weights import find_weights
from agent.settings import settings
from agent.teams.loader import load_team
from agent.teams.prompts import CLOSING
from agent.tools import Desk

MOST_CALLS = 5
PROMPT = (
    "You answer questions from the person's files. Always call a tool first. When you have the result, answer "
    "briefly, in the question's language. If the files lack the answer, say so."
)
PAST_CALLS = (
    "{% for c in message.tool_calls or [] %}<tool_call>{{ '\\n' }}"
    '{"name": "{{ c.function.name }}", "arguments": {{ c.function.arguments | tojson }}}'
    "{{ '\\n' }}</tool_call>{% endfor %}{{- '<|im_end|>\\n' -}}"
)


def tool_template(model):
    """The makers' chat template, which tells of tools as in training but leaves out the calls already made."""
    stock = Path(hf_hub_download(model, "chat_template.jinja")).read_text(encoding="utf-8")
    before, after = stock.split('{{- content.lstrip("\\n") + "<|im_end|>\\n" -}}')
    return re.sub(r"\s*{% (end)?generation %}\s*", "", before + "{{- content -}}" + PAST_CALLS + after)


@wrap_model_call
async def look_first(request, handler):
    """Left free, a small model answers from memory. The baseline should not lose for that."""
    if len(request.messages) == 1:
        nudge = {"parallel_tool_calls": False, "extra_body": {"logit_bias": [["<tool_call>", 8]]}}
        request = request.override(tool_choice="required", model_settings=nudge)
    return await handler(request)


@wrap_model_call
async def mend_calls(request, handler):
    """Nor for leaving out the tags around a new call, or for repeating calls until it is cut off."""
    reply = (await handler(request)).result[0]
    if reply.tool_calls:
        return AIMessage(reply.content, tool_calls=reply.tool_calls[:2], usage_metadata=reply.usage_metadata)
    made = [(call["name"], call["args"]) for m in request.messages for call in getattr(m, "tool_calls", [])]
    with suppress(ValueError):
        call = json_object(reply.text, ["name", "arguments"])
        if not reply.tool_calls and (call["name"], call["arguments"]) not in made:
            calls = [{"name": call["name"], "args": call["arguments"], "id": secrets.token_hex()}]
            return AIMessage("", tool_calls=calls, usage_metadata=reply.usage_metadata)
    return reply


def as_langchain_tool(offer, desk):
    async def run(**arguments):
        tools = {offer.tool.name: offer.tool}
        call = chosen_call({"tool": offer.tool.name, "args": arguments}, tools, desk)
        try:
            found = await offer.tool.run(call["args"], desk)
        except DeskmateError as error:
            return f"Error: {error}"
        return material(found, [], desk.language, cite=False) or "Nothing found."

    # A function's parameters must be one object, so the forms of several tables are merged.
    forms = offer.arguments.get("anyOf", [offer.arguments])
    fields = {}
    for name, field in (item for form in forms for item in form.get("properties", {}).items()):
        values = [*fields.get(name, {}).get("enum", []), *field.get("enum", []), field.get("const")]
        values = list(dict.fromkeys(filter(None, values)))
        fields[name] = {"type": "string", "enum": values} if values else field
    schema = {"type": "object", "properties": fields, "required": forms[0].get("required", [])}
    return StructuredTool(
        name=offer.tool.name, description=offer.tool.description, args_schema=schema, coroutine=run
    )


class SingleAgent:
    only = ()  # its tools, if not all

    def __init__(self):
        key = secrets.token_urlsafe()
        name, weights = find_weights(settings().deskmate_local_model, print)
        self.server = serve(weights, name, 0, key, tool_template(name))
        url = f"{self.server.listening_address}/v1"
        self.model = ChatOpenAI(
            model=name, base_url=url, api_key=key, temperature=0, max_tokens=400, timeout=3600
        )
        self.tools = {name: tool for own in load_team("analyst").tools.values() for name, tool in own.items()}
        self.tools = {name: self.tools[name] for name in self.only or self.tools}

    async def ask(self, question, paths):
        """A record in the shape of deskmate's own."""
        began, home = time.monotonic(), settings().home
        desk = Desk(paths, home / "cache", home / "outputs", datetime.now().astimezone(), question)
        offers = offers_of(self.tools, desk)
        agent = create_agent(
            self.model,
            [as_langchain_tool(offer, desk) for offer in offers],
            system_prompt=PROMPT,
            middleware=[
                look_first,
                mend_calls,
                ModelCallLimitMiddleware(run_limit=MOST_CALLS, exit_behavior="end"),
            ],
        )
        # Without deskmate's closing line, it answers Chinese questions in English.
        asked = (
            f"Question: {question}"
            if desk.language == "en"
            else f"问题：{question}\n\n{CLOSING['zh']['short']}"
        )
        messages = []
        try:
            start = {"messages": [("user", f"{files_text(desk, offers)}\n\n{asked}")]}
            async for state in agent.astream(start, stream_mode="values"):
                messages = state["messages"]
        except APIError as error:
            print(error)
        usages = [m.usage_metadata for m in messages if getattr(m, "usage_metadata", None)]
        last = messages[-1]
        answered = getattr(last, "usage_metadata", None) and last.text.strip() and not last.tool_calls
        # Nobody would trust an answer with a call's JSON in it, so that counts as a flag.
        status = "needs_review" if '{"name":' in last.text else "done"
        return {
            "status": status if answered else "failed",
            "body": last.text if answered else "",
            "figures": [],
            "plan": [{"call": call} for m in messages for call in getattr(m, "tool_calls", [])],
            "usage": {
                "model_calls": len(usages),
                "prompt_tokens": sum(usage["input_tokens"] for usage in usages),
                "completion_tokens": sum(usage["output_tokens"] for usage in usages),
                "seconds": time.monotonic() - began,
            },
        }


class SqlAgent(SingleAgent):
    only = ("sql",)
