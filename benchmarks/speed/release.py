"""Release 1.1, taken from git, to measure today's code against."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_cache_path

from benchmarks.speed.bench import SQLITE, Bench, Environment
from benchmarks.speed.scripts import Script
from tests.support.servers import environment_with

RELEASE = "1.1"
_COMMIT = "3dfcdc2e393c5e879b0b6e7c8ce74e7a78149f1c"
_SINCE_DROPPED = ("charset-normalizer>=3.4,<4", "isal>=1.7", "python-calamine>=0.4")


@cache
def _environment() -> Environment:
    """What makes Python run the release. It is unpacked at the first use, outside the checkout."""
    folder = user_cache_path("pbem-benchmark") / _COMMIT
    if not (ready := folder / "ready").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", _COMMIT])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        install = ["install", "--quiet", "--upgrade", "--target", str(folder), *_SINCE_DROPPED]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
        ready.touch()
    return {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}


def new_store(bench: Bench, database: str) -> Environment:
    """Whatever runs on this store runs the release's code."""
    return bench.new_store(database) | _environment()


def copy_for_today(bench: Bench, store: Environment) -> Environment:
    """The same games, which today's code upgrades as it opens them. For SQLite only."""
    copy = bench.new_store(SQLITE)
    shutil.copytree(store["PBEM_DATA_DIR"], copy["PBEM_DATA_DIR"], dirs_exist_ok=True)
    return copy


def errand(store: Environment, name: str, *numbers: int, gives: Any) -> Any:
    """Run a function of `errands.py` with the code that the store belongs to."""
    command = [sys.executable, "-P", Path(__file__).with_name("errands.py"), name]
    answer = subprocess.check_output([*command, *map(str, numbers)], env=environment_with(store))
    return msgspec.json.decode(answer, type=gives)


def games(store: Environment, count: int, played: int, ahead: int) -> list[Script]:
    scripts: list[Script] = errand(store, "games", count, played, ahead, gives=list[Script])
    return scripts


def with_a_game(store: Environment) -> Environment:
    """A server backs this up as it starts. An empty store's first backup would fall into a run."""
    games(store, 1, 0, 0)
    return store
