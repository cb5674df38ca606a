"""One keep-alive connection to pbem, for timing single requests."""

import gzip
import json
import time
from collections.abc import Callable
from http.client import HTTPConnection
from typing import Any

from flask import Response

from benchmarks.speed.scripts import Script
from pbem.bootstrap import Parts
from pbem.store.people import Person
from pbem.web.app import create_app
from pbem.web.cookies import sign_in
from pbem.web.drawings import HELD

_AS_A_BROWSER = {"Accept-Encoding": "gzip, deflate, br, zstd", "Sec-Fetch-Site": "same-origin"}


class Client(HTTPConnection):
    def __init__(self, port: int) -> None:
        super().__init__("127.0.0.1", port, timeout=60)
        self.cookie = self.drawings_held = ""

    def fetch(self, path: str, token: str = "", body: bytes | None = None) -> bytes:
        """Gives the body as it was sent, which may be compressed."""
        headers = {"Authorization": f"Bearer {token}"} if token else _AS_A_BROWSER
        remembered = {"Cookie": self.cookie, HELD: self.drawings_held}
        self.request("POST" if body else "GET", path, body, headers | remembered)
        answer = self.getresponse()
        content = answer.read()
        if answer.status != 200:
            raise RuntimeError(f"pbem answered {answer.status}: {content[:300]!r}")
        return content

    def move(self, script: Script) -> Any:
        """Play the script's next move, and return the new state."""
        colour, text = script.moves.pop(0)
        body = json.dumps({"prompt": script.prompt, "move": text}).encode()
        path = f"/api/games/{script.game}/moves"
        state = json.loads(self.fetch(path, script.tokens[colour], body))
        script.prompt = state["prompt"]
        return state


def text_of(page: bytes) -> str:
    return (gzip.decompress(page) if page.startswith(b"\x1f\x8b") else page).decode()


def cookie_of(parts: Parts, person: Person) -> str:
    with create_app(parts.web).test_request_context():
        return sign_in(Response(), person).headers["Set-Cookie"].partition(";")[0]


def seconds_for(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began
