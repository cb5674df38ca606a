"""What runs on Node.js: boardgame.io, and the load generator for both servers."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from platformdirs import user_cache_path

from benchmarks.speed.bench import POSTGRESQL, Bench
from benchmarks.speed.scripts import Script
from tests.support.servers import eventually, fetch, free_port

RIVAL = "boardgame.io"
PACKAGES = {
    RIVAL: "0.50.2",
    "node-persist": "3.1.0",  # FlatFile fails with later ones
    "bgio-postgres": "1.0.16",
    "ws": "8.18.3",
}
_HERE = Path(__file__).parent


class Rival(Struct, frozen=True):
    url: str
    pid: int


class Run(Struct, frozen=True):
    seconds: float
    latencies: list[float]

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds


@cache
def _environment() -> dict[str, str]:
    """Installs the packages at the first use, outside the checkout."""
    folder = user_cache_path("pbem-benchmark", ensure_exists=True)
    manifest, installed = msgspec.json.encode({"dependencies": PACKAGES}), folder / "installed"
    if not installed.exists() or installed.read_bytes() != manifest:
        (folder / "package.json").write_bytes(manifest)
        command = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        installed.write_bytes(manifest)
    return {**os.environ, "NODE_PATH": str(folder / "node_modules"), "NODE_ENV": "production"}


@contextmanager
def rival(bench: Bench, database: str) -> Iterator[Rival]:
    """On PostgreSQL when pbem is, and otherwise on FlatFile."""
    store = bench.postgres.new_database() if database == POSTGRESQL else str(bench.new_folder())
    port = free_port()
    command = ["node", str(_HERE / "rival.js"), str(port), store]
    with subprocess.Popen(command, env=_environment(), stdout=subprocess.DEVNULL) as process:
        try:
            url = f"http://127.0.0.1:{port}"
            eventually(lambda: _is_up(process, url))
            yield Rival(url, process.pid)
        finally:
            process.kill()


def _is_up(process: subprocess.Popen[bytes], url: str) -> bool:
    if process.poll() is not None:
        raise ChildProcessError(f"{RIVAL} did not start")
    try:
        return bool(fetch(f"{url}/games")[0] == 200)
    except OSError:
        return False


def load(
    side: Literal["pbem", "rival"], url: str, clients: int, games: Sequence[Script] | Sequence[int]
) -> Run:
    """pbem plays scripts to their ends. The rival plays new matches, of at most so many moves."""
    job = msgspec.json.encode({"side": side, "url": url, "clients": clients, "games": games})
    done = subprocess.run(
        ["node", _HERE / "load.js"],
        input=job,
        env=_environment(),
        stdout=subprocess.PIPE,
        check=True,
        timeout=600,  # boardgame.io does not answer a move that it refuses
    )
    return msgspec.json.decode(done.stdout, type=Run)
