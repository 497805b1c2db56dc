"""Two servers on this machine: a stand-in for a model, and `fathom serve`."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from bench import Bench
from commands import PATIENCE_SECONDS, Failure, running


@contextmanager
def model_that_says(reply: str) -> Iterator[str]:
    """Gives its base URL."""
    choice = {"index": 0, "delta": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
    event = {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
    body = f"data: {json.dumps(event)}\n\ndata: [DONE]\n\n".encode()

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """It would print each request."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


@dataclass
class Served:
    connection: HTTPConnection
    token: str

    def call(self, name: str, **arguments: object) -> tuple[Any, float]:
        """A command's answer, and the seconds until it had arrived."""
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        began = time.perf_counter()
        self.connection.request("POST", f"/api/{name}", json.dumps(arguments).encode(), headers)
        response = self.connection.getresponse()
        body = response.read()
        seconds = time.perf_counter() - began
        if response.status != 200:
            raise Failure(f"{name} answered {response.status}: {body[:400]!r}")
        return json.loads(body), seconds


@contextmanager
def served(bench: Bench, study: Path) -> Iterator[Served]:
    with running(bench.command(study, "--json", "serve", "--port", "0")) as server:
        first_line = server.stdout.readline() if server.stdout else ""
        if not first_line:
            raise Failure("fathom serve did not start.")
        url = urlsplit(json.loads(first_line)["url"])
        yield Served(HTTPConnection(url.netloc, timeout=PATIENCE_SECONDS), parse_qs(url.query)["token"][0])
