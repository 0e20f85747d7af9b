"""A stand-in for the Hugging Face hub, on this machine."""

import hashlib
import re
import ssl
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

COMMIT = "c0ffee" + "0" * 34
WEIGHTS = "model.safetensors"


@dataclass
class Request:
    method: str
    target: str
    authorization: str | None
    range: str | None


def checksum(name, content):
    if name == WEIGHTS:
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub = self.server
        hub.requests.append(Request(self.command, self.path, self.headers["Authorization"], self.headers["Range"]))
        path = urlsplit(self.path).path
        stored, name = re.fullmatch(r"(/stored)?/[^/]+/[^/]+/resolve/\w+/(.*)", path).groups()
        if hub.statuses:
            return self.reply(hub.statuses.pop(0))
        if hub.token and self.headers["Authorization"] != f"Bearer {hub.token}":
            return self.reply(401)
        if name not in hub.files:
            return self.reply(404)
        content = hub.files[name]
        headers = {"X-Repo-Commit": COMMIT, "ETag": f'"{checksum(name, content)}"'}
        if name == WEIGHTS and hub.weights_host:
            linked = {"X-Linked-ETag": headers.pop("ETag"), "X-Linked-Size": len(content)}
            return self.reply(302, headers | linked | {"Location": f"{hub.weights_host}/stored{path}"})
        if not stored:
            return self.reply(307, {"Location": f"/stored{path}"})
        return self.send_file(name, content, headers | hub.headers)

    def send_file(self, name, content, headers):
        hub, status = self.server, 200
        if self.headers["Range"] and hub.honours_ranges:
            start = int(re.fullmatch(r"bytes=(\d+)-", self.headers["Range"])[1])
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
            status, content = 206, content[start:]
        self.reply(status, headers | {"Content-Length": len(content)})
        if self.command == "HEAD":
            return
        fault = hub.faults.pop(0) if name == WEIGHTS and hub.faults else None
        half = len(content) // 2
        self.wfile.write(bytes(half) if fault == "corrupt" else content[:half])
        if fault == "stall":
            hub.released.wait()
        if fault != "cut":
            self.wfile.write(content[half:])

    def reply(self, status, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": 0} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()


class MockHub(ThreadingHTTPServer):
    """Serves `files` as any model. It also answers as a proxy would, without passing anything on."""

    def __init__(self, files, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.requests = files, []
        self.token = None  # demanded, if set
        self.weights_host = None  # where the weights are redirected to
        self.statuses = []  # the answers to the next requests
        self.faults = []  # for the next transfers of the weights: "cut", "corrupt", or "stall" until `released`
        self.headers = {}
        self.honours_ranges = True
        self.released = threading.Event()
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def weight_transfers(self):
        return [each for each in self.requests if each.method == "GET" and re.match(f"/stored.*{WEIGHTS}", each.target)]
