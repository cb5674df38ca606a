"""The server's background work. Each piece only asks the store what is due.

So nothing is lost at a restart, and several processes need no leader.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from threading import Event, Thread

from apscheduler.schedulers.background import BackgroundScheduler

from pbem.bot.review import CostlyTurn, costliest_turns
from pbem.mail.sending.postman import Postman
from pbem.mail.sending.transport import ServerTrouble
from pbem.rules.state import Game
from pbem.scheduler.chat import tell_chat
from pbem.scheduler.thinking import BotProcess
from pbem.service.club.seasons import attend_to_club
from pbem.service.games.bots import Think, play_for_bot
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

logger = logging.getLogger(__name__)


class _Workers:
    def __init__(self, services: Services, postman: Postman, think: Think) -> None:
        self._services, self._postman, self._think = services, postman, think
        self._stopping = Event()
        self._ticked = Event()
        self._refused_logins = 0
        self._reviewer = BotProcess(niceness=19)  # a review takes many seconds, and can wait

    def tick(self) -> None:
        try:
            record_heartbeat(self._services)
            for line in tick(self._services):
                logger.info("%s", line)
                if self._stopping.is_set():
                    return
        finally:
            self._ticked.set()

    def attend_to_club(self) -> None:
        for line in attend_to_club(self._services):
            logger.info("%s", line)

    def send_mail(self) -> None:
        self._ticked.wait()  # after an outage, the first tick outdates the older reminders
        self._repeat(self._send_due, self._services.mail_queued)

    def move_bots(self) -> None:
        self._repeat(self._move_due, self._services.bot_wanted)

    def review_games(self) -> None:
        while not self._stopping.wait(CLUB_SECONDS):
            _succeeds(self._review_one)

    def _review_one(self) -> None:
        with closing(self._reviewer):
            try:
                review_next_game(self._services, self._review)
            except (ChildProcessError, BrokenPipeError):
                if not self._stopping.is_set():
                    raise

    def _review(self, moves: list[tuple[Game, str]]) -> dict[str, tuple[CostlyTurn, ...]]:
        return self._reviewer.run(costliest_turns, moves)

    def interrupt_review(self) -> None:
        self._reviewer.interrupt()

    def stop(self) -> None:
        for event in (
            self._stopping,
            self._ticked,
            self._services.mail_queued,
            self._services.bot_wanted,
        ):
            event.set()

    def _send_due(self) -> None:
        try:
            for line in self._postman.send_due(self._stopping.is_set):
                logger.info("%s", line)
        except ServerTrouble as trouble:
            logger.warning("no mail can be sent: %s", trouble)
            self._refused_logins = self._refused_logins + 1 if trouble.login_refused else 0
            if self._refused_logins > 3:
                self._stopping.wait(_LOGIN_PAUSE)
            raise
        self._refused_logins = 0

    def _move_due(self) -> None:
        for game in self._services.store.games.due_for_bot(self._services.now()):
            if not self._stopping.is_set():
                record_heartbeat(self._services)
                play_for_bot(self._services, game, self._think)
        answer_hints(self._services, self._think)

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
def background_work(services: Services, postman: Postman) -> Iterator[None]:
    with closing(BotProcess()) as think:
        workers = _Workers(services, postman, think)
        # By default APScheduler drops a job that is a second late.
        scheduler = BackgroundScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True}
        )
        every = partial(scheduler.add_job, _succeeds, "interval")
        every([workers.tick], seconds=TICK_SECONDS, next_run_time=datetime.now(UTC))
        every([workers.attend_to_club], seconds=CLUB_SECONDS, next_run_time=datetime.now(UTC))
        every([partial(tell_chat, services)], seconds=TICK_SECONDS)
        every([partial(forget_old_rows, services)], seconds=HOUR)
        threads = [
            Thread(target=work, name=work.__name__)
            for work in (workers.send_mail, workers.move_bots, workers.review_games)
        ]
        scheduler.start()
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            workers.stop()
            scheduler.shutdown()
            for thread in threads:
                while thread.is_alive():
                    workers.interrupt_review()
                    thread.join(0.1)
            _succeeds(partial(note_stop, services))
