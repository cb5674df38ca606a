"""The bot thinks in a process of its own, where it cannot slow a request or reach a secret."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress

from pbem.bot.choice import choose_move
from pbem.rules.state import Game


class Thinker:
    """The process starts at the first move, and ends with its input, even if we are killed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __call__(self, game: Game) -> str:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={
                    key: value for key, value in os.environ.items() if not key.startswith("PBEM_")
                },
                start_new_session=True,  # Ctrl-C is for the server, which then closes this
            )
        assert self._process.stdin and self._process.stdout
        pickle.dump(game, self._process.stdin)
        self._process.stdin.flush()
        if not (move := self._process.stdout.readline().decode().strip()):
            raise ChildProcessError("the bot's process ended without a move")
        return move

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None


def _answer_positions() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(EOFError, BrokenPipeError):
        while True:
            print(choose_move(pickle.load(sys.stdin.buffer)), flush=True)


if __name__ == "__main__":
    _answer_positions()
