"""The bot thinks in a process of its own, where it cannot slow a request or reach a secret."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Timer
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:  # the child runs this module too, and needs none of the server
    from pbem.games.interface import AnyTitle

Answer = TypeVar("Answer")


class BotProcess:
    """The process starts when it is needed, and ends with its input, even if we are killed.

    One that gives no answer in `patience` seconds is killed, and the next question gets a new one.
    """

    def __init__(self, niceness: int = 10, patience: float = 20) -> None:
        self._niceness, self._patience = niceness, patience
        self._process: subprocess.Popen[bytes] | None = None

    def __call__(self, title: "AnyTitle", position: Any) -> str:
        return self.run(title.bot_move, position)

    def run(self, work: Callable[..., Answer], *question: object) -> Answer:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(self._niceness)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={k: v for k, v in os.environ.items() if not k.startswith("PBEM_")},
                start_new_session=True,  # Ctrl-C is for the server, which then closes this
            )
        assert self._process.stdin and self._process.stdout
        alarm = Timer(self._patience, self._process.kill)
        alarm.start()
        try:
            pickle.dump((work, question), self._process.stdin)
            self._process.stdin.flush()
            answer: Answer = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            raise ChildProcessError("the bot's process hung, or ended without an answer") from None
        finally:
            alarm.cancel()
        return answer

    def interrupt(self) -> None:
        """Kill the process, from another thread than the one that waits for its answer."""
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None


def _answer_questions() -> None:
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    with suppress(EOFError, BrokenPipeError):
        while True:
            work, question = pickle.load(sys.stdin.buffer)
            pickle.dump(work(*question), sys.stdout.buffer)
            sys.stdout.flush()


if __name__ == "__main__":
    _answer_questions()
