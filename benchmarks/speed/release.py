"""The first release, taken from git, to measure today's code against."""

import subprocess
import sys
from functools import cache

import msgspec
from platformdirs import user_cache_path

from benchmarks.speed.bench import Environment
from benchmarks.speed.scripts import Script
from tests.support.servers import environment_with

COMMIT = "4508860"
_SINCE_DROPPED = "css-inline>=0.14"
# Only its own code can write its format.
_MAKE_GAMES = """
import os, sys, msgspec
from benchmarks.speed.bench import opened
from benchmarks.speed.scripts import new_script
count, played, ahead = map(int, sys.argv[1:])
with opened(dict(os.environ)) as parts:
    scripts = [new_script(parts.club, played, ahead) for _ in range(count)]
sys.stdout.buffer.write(msgspec.json.encode(scripts))
"""


@cache
def environment() -> Environment:
    """What makes Python run the release. It is unpacked at the first use, outside the checkout."""
    folder = user_cache_path("pbem-benchmark") / COMMIT
    if not (ready := folder / "ready").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", COMMIT])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        install = ["install", "--quiet", "--upgrade", "--target", str(folder), _SINCE_DROPPED]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
        ready.touch()
    return {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}


def games(store: Environment, count: int, played: int, ahead: int) -> list[Script]:
    command = [sys.executable, "-c", _MAKE_GAMES, *map(str, (count, played, ahead))]
    made = subprocess.check_output(command, env=environment_with(store | environment()))
    return msgspec.json.decode(made, type=list[Script])
