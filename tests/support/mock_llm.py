"""A stand-in for a server of OpenAI's chat-completions and embeddings protocols, on this machine.

    with MockLlm(lambda call: {"fits": True}) as llm:
        conspect("run", ..., *llm.options)
        assert llm.calls[0].model == "mock"

An answer is a dict (sent as JSON), a string, a `Response`, or None for `usual_answer`.
"""

import json
import re
import threading
import time
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DIMENSIONS = 64


@dataclass
class Response:
    status: int
    body: dict | bytes = b""
    headers: dict = field(default_factory=dict)


HANG_UP = Response(0)


def completion(content, finish_reason="stop", **more):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **more}, "finish_reason": finish_reason}
    return Response(200, {"choices": [choice], "usage": {"total_tokens": 100}})


def error(status, message, headers=None, **more):
    return Response(status, {"error": {"message": message, **more}}, headers or {})


@dataclass
class Call:
    """A request with work in it."""

    body: dict
    time: float

    @property
    def model(self):
        return self.body["model"]

    @property
    def is_embedding(self):
        return "input" in self.body

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def data(self):
        return self.body["messages"][1]["content"]

    @property
    def labelled(self):
        """The (label, text) of each datum."""
        return [(label, json.loads(text)) for label, text in re.findall(r'^([^"\n]*): (".*")$', self.data, re.M)]

    @property
    def texts(self):
        return self.body["input"] if self.is_embedding else [text for _, text in self.labelled]

    @property
    def schema(self):
        _, found, schema = self.instructions.rpartition("fits this schema: ")
        return json.loads(schema) if found else None

    @property
    def properties(self):
        return list((self.schema or {}).get("properties", []))


def reported(text):
    """A faithful sentence that is no quote."""
    return f"People say that {text[0].lower()}{text[1:]}"


def example_of(schema, text):
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {name: example_of(inner, text) for name, inner in schema["properties"].items()}
    if "items" in schema:
        return [example_of(schema["items"], text)]
    return {"string": text, "boolean": True}.get(schema["type"], schema.get("minimum", 1))


def vector_of(text):
    vector = [0.0] * DIMENSIONS
    for word in re.findall(r"\w{4,}", text.lower()) or [text]:
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    return vector


def embeddings(vectors):
    """In reverse order, which the indices allow."""
    return Response(200, {"data": [{"index": index, "embedding": each} for index, each in enumerate(vectors)][::-1]})


def usual_answer(call):
    """Vectors of words; prose that reports the first two texts; or else anything that fits the schema."""
    if call.is_embedding:
        return embeddings(map(vector_of, call.texts))
    first = call.texts[0] if call.texts else "Nothing."
    answer = example_of(call.schema, first) if call.schema else first
    if "sentences" in call.properties and "sources" in answer["sentences"][0]:
        answer["sentences"] = [{"sources": [n + 1], "text": reported(text)} for n, text in enumerate(call.texts[:2])]
    return answer


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send(self.route(None))

    def do_POST(self):
        self.send(self.route(json.loads(self.rfile.read(int(self.headers["Content-Length"])))))

    def route(self, body):
        llm, authorization = self.server, self.headers["Authorization"]
        llm.requests.append((self.command, self.path, authorization))
        if llm.everything:
            return llm.everything
        # As with llama.cpp, the list is open to all.
        if self.path == "/v1/models" and llm.lists_models:
            return Response(200, {"object": "list", "data": [{"id": "mock"}]})
        if llm.key and authorization != f"Bearer {llm.key}":
            return error(401, f"Incorrect API key provided: {authorization}", code="invalid_api_key")
        if body is None or self.path not in ("/v1/chat/completions", "/v1/embeddings"):
            return error(404, "Not found")
        if "messages" not in body and "input" not in body:
            return error(400, "A parameter is missing")
        return llm.work(Call(body, time.monotonic()))

    def send(self, response):
        if response is HANG_UP:
            return
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in ({"Content-Length": len(body)} | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


class MockLlm(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, answer=None, key=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer = answer
        self.key = key  # demanded, if set
        self.lists_models = True
        self.everything = None  # if set, the response to every request
        self.requests, self.calls = [], []
        self.under_way = self.most_under_way = 0
        self.lock = threading.Lock()
        self.released = threading.Event()  # set at the end, for answers that stall
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        self.options = ("--llm", self.url, "--llm-model", "mock")
        self.embed_options = ("--embed-url", self.url, "--embedding-model", "mock-embedder")
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def work(self, call):
        with self.lock:
            self.calls.append(call)
            self.under_way += 1
            self.most_under_way = max(self.most_under_way, self.under_way)
        answer = self.answer(call) if self.answer else None
        answer = usual_answer(call) if answer is None else answer
        with self.lock:
            self.under_way -= 1
        if isinstance(answer, Response):
            return answer
        return completion(answer if isinstance(answer, str) else json.dumps(answer))
