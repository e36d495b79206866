"""A stand-in for LangSmith's datasets and experiments on loopback, with the routes that its client calls."""

import json
import threading
from collections import defaultdict
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

KEY = "lsv2_made_up_for_tests"
STAMP = {"created_at": "2030-01-01T00:00:00Z", "tenant_id": str(uuid4())}


class Smith(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.datasets, self.feedback = [], [], []
        self.examples, self.sessions, self.runs = defaultdict(dict), {}, defaultdict(dict)
        self.refused = set()  # paths
        self.lock = threading.Lock()
        self.env = {"LANGSMITH_ENDPOINT": f"http://127.0.0.1:{self.server_port}", "LANGSMITH_API_KEY": KEY}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, method, path, query, body):
        """None for a route that the client is not known to call."""
        match method, *path.strip("/").split("/"):
            case "GET", "info":
                flags = {"dataset_examples_multipart_enabled": True}
                return {"instance_flags": flags, "batch_ingest_config": BATCHES}
            case "GET", "datasets":
                return [dataset for dataset in self.datasets if dataset["name"] == query["name"]]
            case "POST", "datasets":
                self.datasets.append(body | STAMP | {"id": str(uuid4())})
                return self.datasets[-1]
            case "GET", "examples":
                own = [each for each in self.examples.values() if each["dataset_id"] == query["dataset"]]
                return own[::-1][int(query["offset"]) :][: int(query["limit"])]
            case (("POST" | "PATCH"), "v1", "platform", "datasets", dataset, "examples"):
                for (example, *field), value in body:
                    self.examples[example] |= {field[0]: value} if field else STAMP
                    self.examples[example] |= {"id": example, "dataset_id": dataset}
                ids = list({name[0] for name, _ in body})
                return {"count": len(ids), "example_ids": ids}
            case "GET", "sessions":
                return list(self.sessions.values())[:1]
            case "POST", "sessions":
                return self.sessions.setdefault(body["id"], body | STAMP)
            case (("GET" | "PATCH"), "sessions", session):
                self.sessions[session] |= {name: value for name, value in (body or {}).items() if value}
                return self.sessions[session]
            case "POST", "runs", "multipart":
                for (action, key, *field), value in body:
                    if action == "feedback":
                        self.feedback.append(value)
                    else:
                        self.runs[key] |= (
                            {field[0]: value} if field else {k: v for k, v in value.items() if v}
                        )
                return {}
            case "POST", "feedback":
                self.feedback.append(body)
                return body
        return None


BATCHES = {
    "use_multipart_endpoint": True,
    "size_limit": 100,
    "size_limit_bytes": 20_000_000,
    "scale_up_nthreads_limit": 1,
    "scale_up_qsize_trigger": 1000,
    "scale_down_nempty_trigger": 4,
}


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url, body = urlsplit(self.path), self.body()
        with self.server.lock:
            key = self.headers.get("x-api-key")
            if url.path in self.server.refused or (key != KEY and url.path != "/info"):
                status, reply = 401, {"detail": f"Invalid token {key}"}
            else:
                reply = self.server.answer(self.command, url.path, dict(parse_qsl(url.query)), body)
                status = 404 if reply is None else 200
            self.server.requests.append((self.command, url.path, status))
            data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = respond

    def body(self):
        """JSON, or for a multipart form, each part's dotted name and its JSON."""
        data, kind = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.headers["Content-Type"]
        if not data or "multipart" not in kind:
            return json.loads(data or "null")
        parts = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + data).get_payload()
        names = (part.get_param("name", header="content-disposition").split(".") for part in parts)
        return [(name, json.loads(p.get_payload(decode=True))) for name, p in zip(names, parts, strict=True)]

    def log_message(self, *_):
        pass
