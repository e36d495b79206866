"""Ask a model for text or for JSON. All retries and repairs of model calls happen here."""

import asyncio
import importlib
import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

from agent.models.embedded import embedded_endpoint
from agent.models.endpoint import FORMATS, Endpoint, default_temperature, first_patience, remote_endpoint
from agent.models.errors import ContextOverflow, Fault, ModelError, SetupError
from agent.models.replies import json_object, whole_sentences
from agent.settings import settings

if TYPE_CHECKING:
    from agent.models.wire import Reply

Messages = list[tuple[str, str]]
Listener = Callable[[str], None]

ATTEMPTS = 4
FIRST_BACKOFF = 0.4
LONGEST_WAIT = 60
EMBEDDED_PATIENCE = 1800.0  # calls queue for its one slot
OVERFLOW = re.compile(
    r"context.(length|size|window)|maximum model length|(prompt|input) is too long|range of input length"
    r"|input tokens? (count )?.*exceed|model token limit",
    re.IGNORECASE,
)
NO_SUCH_MODEL = re.compile(
    r"model.{0,80}(not.(found|exist))|(invalid|unknown|no such|supported( api)?) model", re.IGNORECASE
)
BAD_KEY = re.compile(r"api.?key|insufficient.(quota|balance)|arrearage", re.IGNORECASE)
BAD_FORMAT = re.compile(r"response_format|json.?(schema|object|mode)|grammar", re.IGNORECASE)


@dataclass
class Meter:
    """What the calls have cost so far. Only calls that got a reply count."""

    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    model_name: str = ""
    cut: bool = False  # a text reply was stopped at its bound


class FormatRefused(ModelError):
    """The endpoint would not take this `response_format`."""


@dataclass
class Model:
    meter: Meter
    tier: Literal["main", "fast"] = "main"
    name: str | None = None
    temperature: float | None = None
    notify: Listener | None = None

    async def text(self, messages: Messages, *, max_tokens: int, on_text: Listener | None = None) -> str:
        """`on_text` gets all the visible text so far, and last of all the text that is returned."""
        reply = await self._call(messages, max_tokens, on_text=on_text)
        self.meter.cut |= reply.cut
        text = whole_sentences(reply.text) if reply.cut else reply.text.rstrip()
        if on_text and text != reply.text:
            on_text(text)
        if not text:
            raise ModelError(f"The model did not finish a sentence in {max_tokens} tokens.")
        return text

    async def json(self, messages: Messages, schema: dict[str, Any], *, max_tokens: int) -> dict[str, Any]:
        """An object with the schema's required keys. Deeper content is the caller's to validate."""
        endpoint = await self._endpoint()
        required = schema.get("required", [])
        reply = await self._shaped(
            endpoint, messages, schema, max_tokens, spell_out=not endpoint.obeys_schema
        )
        try:
            return json_object(reply.text, required)
        except ValueError as error:
            problem = "it was too long and was cut off; be briefer" if reply.cut else str(error)
        if not reply.cut and not endpoint.embedded:
            endpoint.obeys_schema = False
        self._say(f"The model's reply could not be used ({problem}). Asking again.")
        repair = [
            *messages,
            ("assistant", reply.text[:1000]),
            ("user", f"That reply cannot be used: {problem}. Send the whole JSON object again."),
        ]
        room = max_tokens * 2 if reply.cut else max_tokens
        reply = await self._shaped(endpoint, repair, schema, room, spell_out=not endpoint.obeys_schema)
        try:
            return json_object(reply.text, required)
        except ValueError as error:
            raise ModelError(f"The model's reply could not be used, twice: {error}.") from None

    async def _shaped(
        self, endpoint: Endpoint, messages: Messages, schema: dict[str, Any], max_tokens: int, spell_out: bool
    ) -> "Reply":
        """Ask in the strictest format that the endpoint takes."""
        for kind in FORMATS[FORMATS.index(endpoint.json_format) : -1]:
            shape: dict[str, Any] = {"type": kind}
            if kind == "json_schema":
                shape[kind] = {"name": re.sub(r"[^A-Za-z0-9_-]", "_", schema["title"])[:64], "schema": schema}
            prompt = _with_schema(messages, schema) if spell_out or kind == "json_object" else messages
            try:
                reply = await self._call(prompt, max_tokens, shape=shape)
                break
            except FormatRefused:
                continue
        else:
            kind, reply = FORMATS[-1], await self._call(_with_schema(messages, schema), max_tokens)
        if not endpoint.embedded:  # it has every format, so a refusal was of this schema alone
            endpoint.json_format = kind
        return reply

    async def _call(
        self,
        messages: Messages,
        max_tokens: int,
        *,
        shape: dict[str, Any] | None = None,
        on_text: Listener | None = None,
    ) -> "Reply":
        temperature = default_temperature(settings()) if self.temperature is None else self.temperature
        messages = [(role, _without_control_tokens(content)) for role, content in messages]
        failures = timeouts = 0
        while True:
            endpoint = await self._endpoint()  # starts the embedded model again if it has died
            options = endpoint.options(max_tokens, temperature) | (
                {"response_format": shape} if shape else {}
            )
            patience = EMBEDDED_PATIENCE if endpoint.embedded else first_patience(settings()) * 2**timeouts
            try:
                reply: Reply = await (await _wire()).attempt(
                    endpoint, messages, options, visible_tokens=max_tokens, patience=patience, on_text=on_text
                )
                self._count(endpoint, reply)
                if not reply.text.strip():
                    raise Fault(
                        "passing", "reasoning used up the reply" if reply.cut else "the reply was empty"
                    )
                return reply
            except Fault as error:
                fault = error
            if fault.status in (400, 422) and endpoint.adapt(str(fault), options):
                continue
            failures += 1
            timeouts += fault.kind == "silent"
            if final := self._final(fault, endpoint, failures, shaped=bool(shape)):
                raise final
            growth = 8 if fault.status == 429 and not fault.wait else 2  # rate limits are often by the minute
            wait = max(fault.wait, FIRST_BACKOFF * growth ** (failures - 1) * random.uniform(0.75, 1.25))
            self._say(f"The model call failed ({fault}). Trying again in {wait:.1f} s.")
            await asyncio.sleep(wait)

    def _final(self, fault: Fault, endpoint: Endpoint, failures: int, shaped: bool) -> ModelError | None:
        """The error to give up with, or None where another try may help."""
        said, where = str(fault), f"LLM_API_BASE ({endpoint.address})"
        if fault.status == 413 or (fault.status != 429 and OVERFLOW.search(said)):
            return ContextOverflow(f"The prompt is too long for {endpoint.model} ({said}).")
        if fault.status == 401:  # its text often quotes part of the key
            return SetupError(f"{where} did not accept LLM_API_KEY (HTTP 401). Check the key.")
        if (
            fault.status in (402, 403)
            or (fault.status == 400 and BAD_KEY.search(said))
            or "insufficient_quota" in said
        ):
            return SetupError(f"{where} refused the call ({said}). Check LLM_API_KEY and its account.")
        if NO_SUCH_MODEL.search(said) and not BAD_FORMAT.search(said):
            return SetupError(f"{where} has no model {endpoint.model!r} ({said}). Check {self._choice()[1]}.")
        if fault.status in (404, 405) or 300 <= fault.status < 400:
            return SetupError(
                f"{where} has no chat endpoint for {endpoint.model!r} (HTTP {fault.status}). "
                f"Check the address, which usually ends in /v1, and {self._choice()[1]}."
            )
        if shaped and (fault.status in (400, 422) or (fault.status >= 500 and BAD_FORMAT.search(said))):
            return FormatRefused(said)
        if fault.kind == "refused":
            return ModelError(f"{endpoint.model} refused the call ({said}).")
        if fault.kind == "unreachable" and failures >= (ATTEMPTS if endpoint.answered else 2):
            return SetupError(
                f"Nothing answers at {where}: {said}. Check the address and that it is running."
            )
        if fault.wait > LONGEST_WAIT:
            return ModelError(f"{endpoint.model} asks for a wait of {fault.wait:.0f} s ({said}).")
        if failures < ATTEMPTS:
            return None
        hint = "" if endpoint.answered or endpoint.embedded else f" Check {where}."
        return ModelError(f"{endpoint.model} failed {failures} times; the last time, {said}.{hint}")

    def _choice(self) -> tuple[str, str]:
        """The model's name, and the setting that it came from."""
        config = settings()
        if self.name:
            return self.name, "the member's `model` in the team file"
        if self.tier == "fast" and config.llm_fast_model:
            return config.llm_fast_model, "LLM_FAST_MODEL"
        return config.llm_model, "LLM_MODEL"

    async def _endpoint(self) -> Endpoint:
        config = settings()
        if config.embedded:
            return await embedded_endpoint(self.notify)
        return remote_endpoint(config, self._choice()[0])

    def _count(self, endpoint: Endpoint, reply: "Reply") -> None:
        endpoint.answered = True
        self.meter.model_calls += 1
        self.meter.prompt_tokens += reply.prompt_tokens
        self.meter.completion_tokens += reply.completion_tokens
        self.meter.model_name = endpoint.model

    def _say(self, line: str) -> None:
        if self.notify:
            self.notify(line)


_loaded: list[ModuleType] = []


async def _wire() -> ModuleType:
    if not _loaded:
        _loaded.append(await asyncio.to_thread(importlib.import_module, "agent.models.wire"))
    return _loaded[0]


def _with_schema(messages: Messages, schema: dict[str, Any]) -> Messages:
    # DeepSeek and DashScope refuse their JSON mode unless the prompt has the word "json".
    *earlier, (role, content) = messages
    spelt = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return [
        *earlier,
        (role, f"{content}\n\nReply with one json object only, fitting this JSON Schema:\n{spelt}"),
    ]


def _without_control_tokens(content: str) -> str:
    """Self-hosted servers would read a document's `<|im_end|>` as the end of the turn."""
    return re.sub(r"<([|｜][\w▁]+[|｜])>", r"< \1 >", content)
