"""The ideal model as a chat-completions endpoint on loopback, which logs each call and takes its time."""

import json
import secrets
import threading
import time
from dataclasses import dataclass

from bench.cost.ideal import Move, Unprepared
from bench.cost.tally import Call, characters
from tests import scripted


@dataclass(frozen=True)
class Pace:
    a_call: float = 0
    a_character: float = 0  # of output


class Endpoint(scripted.Server):
    def __init__(self, results):
        super().__init__(("127.0.0.1", 0), Handler)
        self.results, self.url = results, f"http://127.0.0.1:{self.server_port}/v1"
        self.begin(None, Pace())
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def begin(self, job, pace):
        self.job, self.pace, self.calls = job, pace, []

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(scripted.Handler):
    def do_POST(self):
        start, endpoint = time.monotonic(), self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            require_tool_results(request["messages"])
            reply = Move(endpoint.job, endpoint.results, request).reply()
        except Unprepared as error:
            self.respond(400, json.dumps({"error": {"message": str(error)}}))
            return
        output = len(reply.text) + characters(reply.calls)
        due = start + endpoint.pace.a_call + output * endpoint.pace.a_character
        time.sleep(max(0, due - time.monotonic()))
        endpoint.calls.append(Call(start, time.monotonic(), request, output))
        self.respond(200, *completion(request, reply))


def require_tool_results(messages):
    """A hosted model refuses a history in which a tool call has no result."""
    called = {call["id"] for message in messages for call in message.get("tool_calls") or []}
    if called ^ {message["tool_call_id"] for message in messages if message["role"] == "tool"}:
        raise Unprepared("A tool call and its result must come together.")


def completion(request, reply):
    """The body and its type. A stream is one piece, so that it ends when a whole reply would."""
    message = {"role": "assistant", "content": reply.text or None}
    for name, arguments in reply.calls:
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": f"call_{secrets.token_hex(12)}", "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(call)
    choice = {"index": 0, "finish_reason": "tool_calls" if reply.calls else "stop"}
    usage = dict.fromkeys(("prompt_tokens", "completion_tokens", "total_tokens"), 0)
    more = {"id": f"chatcmpl-{secrets.token_hex(12)}", "usage": usage}
    if request.get("stream"):
        chunk = scripted.envelope(request, "chat.completion.chunk", [choice | {"delta": message}], **more)
        return f"data: {chunk}\n\ndata: [DONE]\n\n", "text/event-stream"
    body = scripted.envelope(request, "chat.completion", [choice | {"message": message}], **more)
    return body, "application/json"
