"""Where a call goes, and what that endpoint has shown of its dialect."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from agent.models.errors import SetupError
from agent.settings import Settings

FORMATS = ("json_schema", "json_object", "plain")
REASONING_ROOM = 7000  # with a usual reply, this stays under the 8,192 at which many endpoints cap output
AMPLE_ROOM = 25_000  # for a model whose reasoning has used up a reply
# The chat templates of these families open the reasoning block in the prompt, so replies only close it.
OPENS_IN_THOUGHT = re.compile(r"\br1\b|qwq|thinking", re.IGNORECASE)


@dataclass(eq=False)
class Endpoint:
    """One model at one address."""

    url: str
    key: str = field(repr=False)
    model: str
    embedded: bool = False
    # Learnt from its replies and refusals:
    answered: bool = False
    json_format: str = FORMATS[0]
    obeys_schema: bool = True
    opens_in_thought: bool | None = None
    reasons_long: bool = False
    refuses: set[str] = field(default_factory=set)

    @property
    def address(self) -> str:
        """The URL without credentials, fit to show."""
        parts = urlsplit(self.url)
        return self.redact(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}")

    def redact(self, text: str) -> str:
        # A shorter key is a placeholder such as "ollama", and may be an ordinary word.
        return text.replace(self.key, "[key]") if len(self.key) >= 8 else text

    def options(self, max_tokens: int, temperature: float | None) -> dict[str, Any]:
        """The request's optional fields, less those that the endpoint has refused."""
        room = AMPLE_ROOM if self.reasons_long and "ample room" not in self.refuses else REASONING_ROOM
        room = 0 if self.embedded or "room" in self.refuses else room
        limit = "max_completion_tokens" if "max_tokens" in self.refuses else "max_tokens"
        counts = None if "stream" in self.refuses else {"include_usage": True}
        wanted = {"temperature": temperature, "stream_options": counts}
        kept = {
            name: value for name, value in wanted.items() if value is not None and name not in self.refuses
        }
        return kept | {limit: max_tokens + room}

    def adapt(self, complaint: str, sent: dict[str, Any]) -> bool:
        """Drop the option that a refusal names. False if it names none that was sent."""
        if "max_tokens" in sent and re.search(r"(use|instead).*max_completion_tokens", complaint, re.I):
            self.refuses.add("max_tokens")
            return True
        if name := next((n for n in ("temperature", "stream_options") if n in sent and n in complaint), None):
            self.refuses.add(name)
            return True
        # OpenAI streams some models only to an organisation that it has verified.
        if "stream_options" in sent and re.search(r"\bstream unsupported_value\b", complaint):
            self.refuses.add("stream")
            return True
        # vLLM counts the reply's allowance against the context, and quotes it when the two do not fit.
        limit = sent.get("max_tokens") or sent["max_completion_tokens"]
        if limit > REASONING_ROOM and re.search(rf"max_\w*tokens|\b{limit}\b", complaint):
            self.refuses.add("ample room" if limit > AMPLE_ROOM else "room")
            return not self.embedded
        return False


def remote_endpoint(config: Settings, model: str) -> Endpoint:
    try:
        parts = urlsplit(config.llm_api_base)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise SetupError("Set LLM_API_BASE to the endpoint's address, such as https://api.deepseek.com/v1.")
    if not model:
        raise SetupError("Set LLM_MODEL to the name of a model that LLM_API_BASE serves.")
    if not re.fullmatch(r"[!-~]*", config.llm_api_key):
        raise SetupError("LLM_API_KEY holds a space or a character that no key has. Copy it again.")
    url = parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions")).geturl()
    return _remembered(url, config.llm_api_key, model)


@cache
def _remembered(url: str, key: str, model: str) -> Endpoint:
    return Endpoint(url, key, model)


def default_temperature(config: Settings) -> float | None:
    if not config.llm_temperature:
        return 0 if config.embedded else None
    if not re.fullmatch(r"\d*\.?\d+", config.llm_temperature) or float(config.llm_temperature) > 2:
        raise SetupError("LLM_TEMPERATURE must be a number from 0 to 2.")
    return float(config.llm_temperature)


def first_patience(config: Settings) -> float:
    """The seconds of silence that end a call's first try."""
    seconds = config.llm_timeout or "40"
    if not re.fullmatch(r"\d*\.?\d+", seconds) or not float(seconds):
        raise SetupError("LLM_TIMEOUT must be a number of seconds above 0.")
    return float(seconds)
