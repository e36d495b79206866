"""One attempt at one streamed chat completion. Importing this module takes a second or more."""

import asyncio
import contextlib
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai
from langchain_core.messages import AIMessageChunk, BaseMessage, convert_to_messages
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic import PrivateAttr, SecretStr

from agent.models.endpoint import OPENS_IN_THOUGHT, Endpoint
from agent.models.errors import Fault
from agent.models.replies import CLOSE, OPEN, settled, starts_in_thought, visible

CONNECT_SECONDS = 3
SENT_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
FILTERED = ("content_filter", "data_inspection_failed")  # Azure's and DashScope's codes for a prompt
# DashScope gives its limit on tokens a minute the code that OpenAI gives an empty account.
THROTTLED = re.compile(r"Allocated quota exceeded|#token-limit")


@dataclass
class Reply:
    text: str = ""
    cut: bool = False  # by the token limit
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Reader:
    """Follows a stream and knows how much of it may be shown."""

    def __init__(self, endpoint: Endpoint, limit: int) -> None:
        self.endpoint = endpoint
        self.limit = limit
        self.raw = self.shown = self.finish = self.refusal = ""
        self.pieces = 0  # of visible text; each is at least one token
        self.bounded: str | None = None  # the visible text when it reached the limit
        self.holding = endpoint.opens_in_thought
        if self.holding is None:
            self.holding = bool(OPENS_IN_THOUGHT.search(endpoint.model))

    def add(self, content: str) -> str:
        self.raw += content
        self.holding = self.holding and "think>" not in self.raw
        if self.holding or not content:
            return self.shown
        text = self.endpoint.redact(visible(self.raw))
        text = settled(text, OPEN, CLOSE, self.endpoint.key if len(self.endpoint.key) >= 8 else "")
        if not text.startswith(self.bounded or self.shown):
            self.pieces, self.bounded = 0, None
        self.pieces += text != self.shown
        if self.bounded is None and self.pieces > self.limit:
            self.bounded = self.shown
        return text if self.bounded is None else self.bounded

    @property
    def full(self) -> bool:
        """Whether to stop reading. Text from an unknown endpoint may yet prove to be reasoning."""
        if self.bounded is None:
            return False
        is_answer = self.endpoint.opens_in_thought is False or CLOSE in self.raw or self.raw.startswith("{")
        return is_answer or self.raw.count(self.raw[-100:]) > 2  # or it is going round in circles

    def end(self) -> str:
        if self.bounded is not None:
            self.finish = "length"
            return self.bounded
        if self.refusal:
            raise Fault("refused", self.endpoint.redact(self.refusal)[:400])
        if self.finish == "length":
            self.endpoint.reasons_long |= not self.shown
            return self.shown
        if not self.raw and not self.finish:
            raise Fault("passing", "the reply was not a chat completion stream")
        if self.finish in ("", "error", "abort", "insufficient_system_resource", "content_filter"):
            raise Fault("passing", f"the reply broke off ({self.finish or 'the stream ended early'})")
        self.endpoint.opens_in_thought = starts_in_thought(self.raw) or (
            # A reply that a grammar shaped says nothing of how free text starts.
            self.endpoint.opens_in_thought if self.raw.lstrip().startswith("{") else False
        )
        return self.endpoint.redact(visible(self.raw))


class Chat(ChatOpenAI):
    """Cleans the stream and its errors here, below the callbacks, so that traces get them clean."""

    _endpoint: Endpoint = PrivateAttr()

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        result = super()._convert_chunk_to_generation_chunk(chunk, AIMessageChunk, base_generation_info)
        delta = (chunk.get("choices") or [{}])[0].get("delta") or {}
        if result and (delta.get("reasoning_content") or delta.get("reasoning")):
            result.message.additional_kwargs["reasons_apart"] = True
        if result and delta.get("refusal"):
            result.message.additional_kwargs["refusal"] = delta["refusal"]
        return result

    async def _unstreamed(
        self, messages: list[BaseMessage], **options: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        """The whole reply as one chunk."""
        reply = (
            await self.async_client.create(**self._get_request_payload(messages, **options))
        ).model_dump()
        reply["choices"] = [choice | {"delta": choice["message"]} for choice in reply["choices"]]
        if chunk := self._convert_chunk_to_generation_chunk(reply, AIMessageChunk, None):
            yield chunk

    async def _astream(
        self, messages: list[BaseMessage], *args: Any, **options: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        reader = Reader(self._endpoint, options.pop("visible_tokens"))
        options["timeout"] = httpx2.Timeout(options["timeout"], connect=CONNECT_SECONDS)
        send = self._unstreamed if "stream" in self._endpoint.refuses else super()._astream
        stream = cast(AsyncGenerator[ChatGenerationChunk], send(messages, **options))
        usage = fault = None
        try:
            async with contextlib.aclosing(stream):
                async for chunk in stream:
                    message = cast(AIMessageChunk, chunk.message)
                    usage = message.usage_metadata or usage
                    reader.finish = (chunk.generation_info or {}).get("finish_reason") or reader.finish
                    reader.refusal += message.additional_kwargs.get("refusal") or ""
                    reader.holding = reader.holding and "reasons_apart" not in message.additional_kwargs
                    if (text := reader.add(chunk.text)) != reader.shown:
                        yield _step(reader, text)
                    if reader.full:
                        break
        except Exception as error:  # a malformed stream can raise anything from the client's parsers
            fault = _fault(error, self._endpoint)
        if fault:
            raise fault  # outside the handler, so that the original, which may quote the key, is not chained
        last = _step(reader, reader.end())
        cast(AIMessageChunk, last.message).usage_metadata = usage
        last.message.response_metadata |= {"finish_reason": reader.finish, "model_name": self.model_name}
        yield last


def _step(reader: Reader, text: str) -> ChatGenerationChunk:
    """The chunk that takes what was shown to `text`."""
    grows = text.startswith(reader.shown)
    message = AIMessageChunk(content=text[len(reader.shown) :] if grows else text)
    if not grows:
        message.additional_kwargs["starts_again"] = True
    reader.shown = text
    return ChatGenerationChunk(message=message)


def _fault(error: Exception, endpoint: Endpoint) -> Fault:
    body = getattr(error, "body", None) or str(error)
    if isinstance(body, list) and isinstance(body[0], dict):  # as Gemini sends it
        body = body[0].get("error", body[0])
    fields = body if isinstance(body, dict) and body.get("message") else {"message": body}
    parts = ("message",) if THROTTLED.search(str(fields["message"])) else ("message", "param", "code")
    said = " ".join(str(fields[part]) for part in parts if fields.get(part))
    detail = " ".join(endpoint.redact(said).split())[:400]
    if fields.get("code") in FILTERED:
        return Fault("refused", detail)  # with no status, since no other option or format would help
    if isinstance(error, openai.APIStatusError):
        status = error.status_code
        passing = status in (408, 409, 429) or status >= 500
        wait = _asked_wait(error.response)
        return Fault("passing" if passing else "refused", f"HTTP {status}: {detail}", status, wait)
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            return Fault("unreachable", endpoint.redact(str(cause)) or "the connection timed out")
        if isinstance(cause, httpx2.TimeoutException):
            return Fault("silent", "it timed out")
        cause = cause.__cause__
    return Fault("passing", f"the reply broke off ({detail or type(error).__name__})")


def _asked_wait(response: httpx2.Response) -> float:
    """In seconds. OpenAI and Azure may give milliseconds, and Gemini gives it in the body."""
    retry_after = response.headers.get("retry-after", "")
    with contextlib.suppress(ValueError):
        return float(response.headers.get("retry-after-ms", "")) / 1000
    with contextlib.suppress(ValueError):
        return float(retry_after)
    with contextlib.suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    delay = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', response.text)
    return float(delay[1]) if delay else 0


def _connect(endpoint: Endpoint) -> Chat:
    # The client would put its path after a query, such as the one in the address of an Azure deployment.
    base, _, rest = endpoint.url.partition("?")
    query = dict(parse_qsl(rest))

    async def own_headers_only(request: httpx2.Request) -> None:
        # The client adds headers from OPENAI_* variables, which are meant for someone else's endpoint.
        for name in set(request.headers) - SENT_HEADERS:
            del request.headers[name]
        if endpoint.key and "api-version" in query and "/openai/deployments/" in base:
            request.headers["api-key"] = endpoint.key
        elif endpoint.key:
            request.headers["authorization"] = f"Bearer {endpoint.key}"

    http = httpx2.AsyncClient(
        event_hooks={"request": [own_headers_only]},
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=20),
        trust_env=urlsplit(endpoint.url).hostname not in ("127.0.0.1", "localhost", "::1"),
    )
    client = openai.AsyncOpenAI(
        base_url=base, default_query=query, api_key="unused", max_retries=0, http_client=http
    )
    chat = Chat(
        model=endpoint.model,
        base_url=endpoint.address,
        api_key=SecretStr("unused"),
        openai_proxy=None,
        client=client.chat.completions,  # never called; its presence saves building a blocking client
        async_client=client.chat.completions,
        root_async_client=client,
        use_responses_api=False,
        output_version="v0",
        stream_usage=False,
        stream_chunk_timeout=None,
    )
    chat._endpoint = endpoint
    client.platform_headers()  # the first call reads files
    return chat


_chats: dict[tuple[asyncio.AbstractEventLoop, Endpoint], asyncio.Future[Chat]] = {}


async def _chat(endpoint: Endpoint) -> Chat:
    """Connections belong to the loop that opened them, so each loop has its own client."""
    loop = asyncio.get_running_loop()
    if (loop, endpoint) not in _chats:
        for stale in [key for key in list(_chats) if key[0].is_closed()]:
            _chats.pop(stale, None)
        _chats[loop, endpoint] = loop.run_in_executor(None, _connect, endpoint)
    return await asyncio.shield(_chats[loop, endpoint])


async def attempt(
    endpoint: Endpoint,
    messages: list[tuple[str, str]],
    options: dict[str, Any],
    *,
    visible_tokens: int,
    patience: float,
    on_text: Callable[[str], None] | None,
) -> Reply:
    chat = await _chat(endpoint)
    reply = Reply()
    title = options.get("response_format", {}).get("json_schema", {}).get("name")
    # As `extra_body`, options go out as they are: ChatOpenAI would rename max_tokens, which Ollama needs.
    async for chunk in chat.astream(
        convert_to_messages(messages),
        {"tags": [] if on_text else ["nostream"], "run_name": title or "model"},
        extra_body=options,
        visible_tokens=visible_tokens,
        timeout=patience,
    ):
        before = reply.text
        reply.text = ("" if "starts_again" in chunk.additional_kwargs else before) + chunk.text
        reply.cut = reply.cut or chunk.response_metadata.get("finish_reason") == "length"
        if usage := chunk.usage_metadata:
            reply.prompt_tokens, reply.completion_tokens = usage["input_tokens"], usage["output_tokens"]
        if on_text and reply.text != before:
            on_text(reply.text)
    return reply
