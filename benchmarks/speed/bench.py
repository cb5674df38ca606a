"""What every measurement is handed: empty stores, and servers to put on them."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeAlias

from pbem.bootstrap import Parts, assemble
from pbem.settings import load_settings
from tests.support.postgres import Postgres
from tests.support.servers import Server

Environment: TypeAlias = dict[str, str]

SQLITE, POSTGRESQL = "SQLite", "PostgreSQL"
_CHECKOUT = Path(__file__).parents[2]


class Bench(ExitStack):
    def __init__(self, folder: Path, runs: int, size: float) -> None:
        super().__init__()
        self._folder, self.runs, self._size = folder, runs, size
        self._python = {
            "PYTHONPATH": os.pathsep.join((str(_CHECKOUT), self._install_pig())),
            # An installed server has its bytecode. Compiling would add to its memory and start-up.
            "PYTHONDONTWRITEBYTECODE": "",
        }

    def _install_pig(self) -> str:
        """For this run only. It comes first, as a process looks for games once."""
        target = str(self.new_folder())
        install = ("install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation")
        example = _CHECKOUT / "examples" / "pig"
        subprocess.run([sys.executable, "-m", "pip", *install, "-t", target, example], check=True)
        sys.path.append(target)
        return target

    def sized(self, usual: int) -> int:
        return max(1, round(usual * self._size))

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._folder))

    @cached_property
    def postgres(self) -> Postgres:
        server: Postgres = self.enter_context(Postgres())
        return server

    @cached_property
    def _refusing_smtp(self) -> str:
        """A port that is held but not listened on. Mail stays queued, and none is rendered."""
        held = self.enter_context(socket.socket())
        held.bind(("127.0.0.1", 0))
        return f"smtp://127.0.0.1:{held.getsockname()[1]}"

    def new_store(self, database: str) -> Environment:
        store = {"PBEM_DATA_DIR": str(self.new_folder()), "PBEM_SMTP_URL": self._refusing_smtp}
        store |= {"PBEM_BACKUP_DIR": str(self.new_folder()), **self._python}
        if database == POSTGRESQL:
            store["PBEM_DATABASE_URL"] = self.postgres.new_database()
        return store


@contextmanager
def opened(store: Environment) -> Iterator[Parts]:
    with closing(assemble(load_settings(store))) as parts:
        yield parts


def serving(store: Environment, smtp_url: str | None = None) -> Server:
    return Server(store | ({"PBEM_SMTP_URL": smtp_url} if smtp_url else {}))
