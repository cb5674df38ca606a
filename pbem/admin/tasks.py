"""Work that the host begins on a page, and that outlasts the request. One runs at a time."""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from secrets import token_hex
from threading import Lock, Thread
from typing import Any

from pbem.backups.phrase import WrongPhrase
from pbem.mail.doctor.findings import Finding
from pbem.present.health import trouble_in_words
from pbem.present.problems import problem_in_words
from pbem.service.keys import same
from pbem.service.problems import Problem
from pbem.settings import BadSetting
from pbem.setup.autostart import NotStarted
from pbem.setup.restoring import wrong_phrase
from pbem.setup.trial import TrialFailed
from pbem.store.archive import BadBackup
from pbem.store.database import StoreUnavailable
from pbem.store.retirement import Retired
from pbem.store.schema import NewerStore
from pbem.translator import Translator

_PATIENCE = 15 * 60  # seconds for the host to answer, and to read the outcome

logger = logging.getLogger(__name__)


class Abandoned(Exception):
    """The host has not answered."""


@dataclass(frozen=True)
class Place:
    """A page of the host's. Its address is made late, since a restore changes the host's link."""

    endpoint: str
    query: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Task:
    words: Translator
    title: str
    back: Place
    onward: Place
    key: str = field(default_factory=token_hex)
    lines: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    question: str = ""  # it waits for the recovery phrase
    failure: str = ""
    ended: float | None = None
    _answers: SimpleQueue[str] = field(default_factory=SimpleQueue)

    def say(self, *lines: str) -> None:
        self.lines += lines

    def ask_for_phrase(self, question: str) -> str:
        """The answer is empty if the host would rather leave the backup alone."""
        self.question = question
        try:
            return self._answers.get(timeout=_PATIENCE)
        except Empty:
            raise Abandoned from None
        finally:
            self.question = ""

    def answer(self, phrase: str) -> None:
        if self.question:
            self.question = ""
            self._answers.put(phrase)

    def run(self, work: Callable[["Task"], None]) -> None:
        try:
            work(self)
        except Exception as error:
            self.failure = _in_words(self.words, error)
        self.ended = time.monotonic()


class Tasks:
    def __init__(self) -> None:
        self._latest: Task | None = None
        self._lock = Lock()

    def begin(self, task: Task, work: Callable[[Task], None]) -> Task:
        """This returns the one that is running, which may be an earlier one."""
        with self._lock:
            if self._latest is None or self._latest.ended is not None:
                self._latest = task
                Thread(target=task.run, args=[work], name="task", daemon=True).start()
            return self._latest

    def with_key(self, key: str) -> Task | None:
        task = self._latest
        if task is None or not same(key, task.key):
            return None
        return task if task.ended is None or time.monotonic() - task.ended < _PATIENCE else None


def _in_words(words: Translator, error: Exception) -> str:
    match error:
        case TrialFailed() | NotStarted():
            return str(error)
        case Problem():
            return problem_in_words(words, error)
        case WrongPhrase():
            return wrong_phrase(words)
        case Abandoned():
            return words._("No recovery phrase was given, so nothing has changed.")
        case Retired():
            return words._("The games have stopped on this machine. Restore them first.")
        case StoreUnavailable():
            return " ".join(trouble_in_words(words, error.trouble))
        case BadBackup() | NewerStore():
            advice = words._(
                "The backup cannot be made or used. Check the disk and the connection, "
                "or choose another backup."
            )
            return f"{advice} ({error})"
        case BadSetting():
            advice = words._("The settings file has a mistake. Correct it, and try again.")
            return f"{advice} ({error.problem})"
        case OSError():
            return f"{words._('Check that the disk has room, and run the doctor.')} ({error})"
    logger.error("a task of the host's has failed", exc_info=error)
    return words._("Something went wrong on the server.")
