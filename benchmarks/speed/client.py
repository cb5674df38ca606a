"""One keep-alive connection to pbem, for timing single requests."""

import json
import time
from collections.abc import Callable
from http.client import HTTPConnection
from typing import Any

from benchmarks.speed.scripts import Script


class Client(HTTPConnection):
    def __init__(self, port: int) -> None:
        super().__init__("127.0.0.1", port, timeout=60)
        self.cookie = ""

    def fetch(self, path: str, token: str = "", body: bytes | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {token}", "Cookie": self.cookie}
        self.request("POST" if body else "GET", path, body, headers)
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


def seconds_for(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began
