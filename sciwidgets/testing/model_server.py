"""A scriptable OpenAI-compatible server on loopback.

    with ModelServer(lambda request: {"items": []}) as server:
        ...  # point a client at server.url

`reply` gets each request's JSON body on a thread of its own, so it may sleep or wait. It returns

- a str: the message's content, as it is;
- a dict or list: the message's content, as JSON (for `/embeddings`, a list of vectors);
- `Raw(status, body, headers)`: the whole response; `completion()` and `failure()` build common ones;
- `DROP`: the connection is closed with no response.
"""

from __future__ import annotations

import json
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Request = dict[str, Any]

DROP = object()


@dataclass
class Raw:
    """A whole response. A body that is neither bytes nor text is sent as JSON."""

    status: int = 200
    body: object = b""
    headers: dict[str, Any] = field(default_factory=dict)


def completion(content: object, finish_reason: str = "stop", usage: object = None, **message: object) -> Raw:
    """A chat reply with a chosen finish reason, usage or extra message keys such as `refusal`."""
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False)
    message = {"role": "assistant", "content": content, **message}
    choice = {"index": 0, "finish_reason": finish_reason, "message": message}
    return Raw(200, {"object": "chat.completion", "choices": [choice], "usage": usage})


def failure(status: int, message: str, headers: dict[str, Any] | None = None, **details: object) -> Raw:
    """An error in OpenAI's envelope; `details` are its `code`, `type` and `param`."""
    return Raw(status, {"error": {"message": message, **details}}, headers or {})


def in_turn(*replies: object) -> Callable[[Request], object]:
    """A `reply` function that gives these one after another, and then repeats the last."""
    waiting, lock = list(replies), threading.Lock()

    def reply(request: Request) -> object:
        with lock:
            return waiting.pop(0) if len(waiting) > 1 else waiting[0]

    return reply


def prompt_of(request: Request) -> str:
    """All the text of a chat request's messages."""
    return "\n".join(message["content"] for message in request["messages"])


class ModelServer:
    """Records each request's body in `requests`, its headers (lower-case names) in `headers`, and `paths`.

    Usage is reported as one token for four characters. `peak` is the most requests in flight at once.
    An exception in `reply` is answered with a 400 and raised again when the block ends.
    """

    def __init__(self, reply: Callable[[Request], object], port: int = 0) -> None:
        self.reply = reply
        self.requests: list[Request] = []
        self.headers: list[dict[str, str]] = []
        self.paths: list[str] = []
        self.peak = 0
        self._in_flight = 0
        self._errors: list[Exception] = []
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", port), _Handler)
        self._http.respond = self._respond
        self._http.connections = set()
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True)
        self.port = self._http.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def start(self) -> Self:
        """For a notebook, where a `with` block cannot span cells."""
        self._thread.start()
        return self

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._http.shutdown()
        self._http.server_close()
        for connection in list(self._http.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        if self._errors:
            raise self._errors[0]

    def _respond(self, path: str, headers: dict[str, str], request: Request) -> Any:
        with self._lock:
            self.requests.append(request)
            self.headers.append(headers)
            self.paths.append(path)
            self._in_flight += 1
            self.peak = max(self.peak, self._in_flight)
        try:
            return _as_response(request, self.reply(request))
        except Exception as error:
            self._errors.append(error)
            return failure(400, "The reply function raised.")
        finally:
            with self._lock:
                self._in_flight -= 1


def _as_response(request: Request, answer: Any) -> Any:
    if answer is DROP or isinstance(answer, Raw):
        return answer
    if "input" in request:
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(answer)]
        return Raw(200, {"data": data, "usage": {"prompt_tokens": len("".join(request["input"])) // 4}})
    content = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
    usage = {"prompt_tokens": len(prompt_of(request)) // 4, "completion_tokens": len(content) // 4}
    return completion(content, usage={**usage, "total_tokens": sum(usage.values())})


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    respond: Callable[[str, dict[str, str], Request], Any]
    connections: set[socket.socket]


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        # A client that was cancelled or killed leaves in mid-request.
        with suppress(OSError):
            super().handle()
        self.server.connections.discard(self.connection)

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        payload = self.rfile.read(length)
        if len(payload) < length:
            raise ConnectionResetError
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.respond(self.path, headers, json.loads(payload or b"{}"))
        if response is DROP:
            self.close_connection = True
            return
        body = response.body if isinstance(response.body, str | bytes) else json.dumps(response.body)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(response.status)
        defaults = {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, value in {**defaults, **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
