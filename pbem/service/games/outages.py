"""The heartbeat, by which a server notices that time was lost or that the clock has jumped."""

import logging

from pbem.service.games.lost_time import Gap, make_up_for
from pbem.service.services import Services

HEARTBEAT = "heartbeat"  # what the clock read when the games were last attended to
_STOPPED = "stopped"  # when a server last stopped cleanly
_BY_COMMAND = "heartbeat-by-command"  # present while `pbem tick` does the work of a server
_BEAT_SECONDS = 60
_OUTAGE_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


def _time_of(services: Services, key: str) -> int:
    return int(services.store.meta.value(key) or 0)


def _has_just_beaten(services: Services) -> bool:
    return abs(services.now() - _time_of(services, HEARTBEAT)) < _BEAT_SECONDS


def record_heartbeat(services: Services) -> None:
    """Make up for any lost time. A server calls this before all work by the clock."""
    meta = services.store.meta
    if _has_just_beaten(services) and not _time_of(services, _STOPPED):
        return
    with services.store.transaction():
        _beat(services, expects_pauses=False)
        meta.remove(_STOPPED)
        meta.remove(_BY_COMMAND)


def record_tick(services: Services) -> None:
    """Do the same for `pbem tick`, except that the pause between two of its runs is no outage."""
    meta = services.store.meta
    if is_being_served(services):
        return
    with services.store.transaction():
        _beat(services, expects_pauses=meta.value(_BY_COMMAND) is not None)
        meta.put(_BY_COMMAND, "yes")
        note_stop(services)


def _beat(services: Services, expects_pauses: bool) -> None:
    # The lock comes before the clock is read, so that two processes never see one gap.
    before = services.store.meta.value(HEARTBEAT, lock=True)
    now = services.now()
    gap = Gap(int(before) if before else now, now)
    if gap.seconds <= -_BEAT_SECONDS:
        logger.warning("the clock has gone back by %d minutes", -gap.seconds // 60)
        make_up_for(services, gap)
    elif gap.seconds > _OUTAGE_SECONDS and not expects_pauses:
        logger.warning("%d minutes were lost, and count against nobody", gap.seconds // 60)
        make_up_for(services, gap)
    services.store.meta.put(HEARTBEAT, str(now))


def note_stop(services: Services) -> None:
    services.store.meta.put(_STOPPED, str(services.now()))


def is_being_served(services: Services) -> bool:
    recent = abs(services.now() - _time_of(services, HEARTBEAT)) < 2 * _BEAT_SECONDS
    return recent and not _time_of(services, _STOPPED)
