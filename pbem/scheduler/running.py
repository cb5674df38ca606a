"""The server's background work. Each piece only asks the store what is due.

So nothing is lost at a restart, and several processes need no leader.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from threading import Event, Thread
from typing import Any

from pbem.games.extras import Reviewer
from pbem.mail.sending.postman import Postman
from pbem.mail.sending.transport import ServerTrouble
from pbem.scheduler.chat import tell_chat
from pbem.scheduler.intervals import IntervalJobs
from pbem.scheduler.thinking import BotProcess
from pbem.scheduler.watching import HealthWatch
from pbem.service.club.seasons import attend_to_club
from pbem.service.games.bots import play_for_bot
from pbem.service.games.hints import answer_hints
from pbem.service.games.outages import note_stop, record_heartbeat
from pbem.service.games.review import review_next_game
from pbem.service.games.tick import forget_old_rows, tick
from pbem.service.services import HOUR, Services
from pbem.store.database import StoreUnavailable

TICK_SECONDS = 15
CLUB_SECONDS = 5
_POLL_SECONDS = 0.5  # for work that another process has stored
_LONGEST_PAUSE = 60
_LOGIN_PAUSE = 10 * 60  # trying a wrong password more often can get the account locked
_REVIEW_SECONDS = 15 * 60
_FAREWELL_SECONDS = 3
# A job has stalled if it gets nothing done for so many seconds. One mail may take ten minutes.
_STALLED_AFTER = {"tick": 5 * 60, "club": 5 * 60, "bot": 5 * 60, "mail": 30 * 60}

logger = logging.getLogger(__name__)


class _Workers:
    def __init__(self, services: Services, postman: Postman) -> None:
        self._services, self._postman = services, postman
        self._stopping = Event()
        self._ticked = Event()
        self._refused_logins = 0
        self._bot = BotProcess()
        # A review takes many seconds, and can wait.
        self._reviewer = BotProcess(niceness=19, patience=_REVIEW_SECONDS)
        for job in _STALLED_AFTER:
            self._beat(job)

    def _beat(self, job: str) -> None:
        self._services.pulse.beat(job, _STALLED_AFTER[job])

    def _work_by_clock(self, job: str, work: Callable[[Services], Iterator[str]]) -> None:
        record_heartbeat(self._services)
        for line in work(self._services):
            logger.info("%s", line)
            self._beat(job)
            if self._stopping.is_set():
                return
        self._beat(job)

    def tick(self) -> None:
        try:
            self._work_by_clock("tick", tick)
        finally:
            self._ticked.set()

    def attend_to_club(self) -> None:
        self._work_by_clock("club", attend_to_club)

    def forget_old_rows(self) -> None:
        record_heartbeat(self._services)
        forget_old_rows(self._services)

    def send_mail(self) -> None:
        self._ticked.wait()  # after an outage, the first tick outdates the older reminders
        self._repeat(self._send_due, self._services.mail_queued)

    def move_bots(self) -> None:
        with closing(self._bot):
            self._repeat(self._move_due, self._services.bot_wanted)

    def every_second(self, work: Callable[[], None]) -> None:
        while not self._stopping.wait(1):
            _succeeds(work)

    def review_games(self) -> None:
        while not self._stopping.wait(CLUB_SECONDS):
            _succeeds(self._review_one)

    def _review_one(self) -> None:
        with closing(self._reviewer):
            try:
                review_next_game(self._services, self._review)
            except ChildProcessError:
                if not self._stopping.is_set():
                    raise

    def _review(self, reviewer: Reviewer, moves: list[tuple[Any, str]]) -> dict[str, Any]:
        return self._reviewer.run(reviewer.work_out, moves)

    def interrupt_children(self, bot_too: bool) -> None:
        self._reviewer.interrupt()
        if bot_too:
            self._bot.interrupt()

    def stop(self) -> None:
        for event in (
            self._stopping,
            self._ticked,
            self._services.mail_queued,
            self._services.bot_wanted,
        ):
            event.set()

    def _send_due(self) -> None:
        record_heartbeat(self._services)
        try:
            for line in self._postman.send_due(self._stopping.is_set):
                logger.info("%s", line)
                self._beat("mail")
        except ServerTrouble as trouble:
            self._beat("mail")  # the job is alive, and the host's page names this trouble
            logger.warning("no mail can be sent: %s", trouble)
            self._refused_logins = self._refused_logins + 1 if trouble.login_refused else 0
            if self._refused_logins > 3:
                self._stopping.wait(_LOGIN_PAUSE)
            raise
        self._refused_logins = 0
        self._beat("mail")

    def _move_due(self) -> None:
        for game in self._services.store.games.due_for_bot(self._services.now()):
            if not self._stopping.is_set():
                record_heartbeat(self._services)
                play_for_bot(self._services, game, self._bot)
                self._beat("bot")
        if not self._stopping.is_set():
            answer_hints(self._services, self._bot)
        self._beat("bot")

    def _repeat(self, work: Callable[[], None], wanted: Event) -> None:
        pause = 1
        while not self._stopping.is_set():
            wanted.clear()
            if _succeeds(work):
                pause = 1
                wanted.wait(_POLL_SECONDS)
            else:
                self._stopping.wait(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)


def _succeeds(work: Callable[[], None]) -> bool:
    try:
        work()
    except StoreUnavailable as error:
        logger.warning("the store is unavailable: %s", error)
    except ServerTrouble:
        pass  # logged where it is met
    except Exception:
        logger.exception("background work failed")
    else:
        return True
    return False


@contextmanager
def background_work(
    services: Services, postman: Postman, back_up_if_due: Callable[[], None], mails_host: bool
) -> Iterator[None]:
    """Run the jobs while this is open. `mails_host` is for one process of a server only."""
    workers, jobs = _Workers(services, postman), IntervalJobs()
    jobs.add(partial(_succeeds, workers.tick), TICK_SECONDS, at_once=True)
    jobs.add(partial(_succeeds, workers.attend_to_club), CLUB_SECONDS, at_once=True)
    jobs.add(partial(_succeeds, back_up_if_due), TICK_SECONDS, at_once=True)
    jobs.add(partial(_succeeds, partial(tell_chat, services)), TICK_SECONDS)
    jobs.add(partial(_succeeds, workers.forget_old_rows), HOUR)
    threads = [
        Thread(target=work, name=work.__name__)
        for work in (workers.send_mail, workers.move_bots, workers.review_games)
    ]
    # These are no jobs, since they must go on when the jobs do not.
    watchers = [
        Thread(target=workers.every_second, args=[work], name=work.__name__, daemon=True)
        for work in (jobs.follow_clock, HealthWatch(services, postman, mails_host).look)
    ]
    jobs.scheduler.start()
    for thread in (*threads, *watchers):
        thread.start()
    try:
        yield
    finally:
        workers.stop()
        for thread in watchers:
            thread.join(_FAREWELL_SECONDS)
        jobs.scheduler.shutdown()
        give_up = time.monotonic() + _FAREWELL_SECONDS
        for thread in threads:
            while thread.is_alive():
                workers.interrupt_children(bot_too=time.monotonic() > give_up)
                thread.join(0.1)
        _succeeds(partial(note_stop, services))
