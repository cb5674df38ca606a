"""Noticing that no server was running, so that the lost time counts against nobody."""

import logging
from contextlib import suppress

from pbem.service.games.loading import lock_table
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame

HEARTBEAT = "heartbeat"  # when a server was last known to run
_STOPPED = "stopped"  # when one last stopped cleanly
_BEAT_SECONDS = 60
_OUTAGE_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


def _time_of(services: Services, key: str) -> int:
    return int(services.store.meta.value(key) or 0)


def record_heartbeat(services: Services) -> None:
    """Call it before any work by the clock."""
    last, now = _time_of(services, HEARTBEAT), services.now()
    if now - last < _BEAT_SECONDS and not _time_of(services, _STOPPED):
        return
    with services.store.transaction():
        beat = services.store.meta.value(HEARTBEAT, lock=True)
        if beat and (gap := now - int(beat)) > _OUTAGE_SECONDS:
            _forgive(services, gap)
        services.store.meta.put(HEARTBEAT, str(now))
        services.store.meta.remove(_STOPPED)


def _forgive(services: Services, gap: int) -> None:
    """Nobody could move or object meanwhile, so warnings go again and proposals run longer."""
    logger.warning("no server was running for %d minutes", gap // 60)
    for game in services.store.games.with_bot_or_proposal():
        with suppress(DamagedGame), lock_table(services, game) as table:
            # Once a turn, or on a laptop that sleeps each night the bot would never play.
            if services.claim_once(f"forgiven:{game}:{table.aggregate.prompt}", 30 * DAY):
                table.row.clock.take_back_reminders()
            if table.row.proposal:
                table.row.proposal.passes_at += gap


def note_stop(services: Services) -> None:
    services.store.meta.put(_STOPPED, str(services.now()))


def is_being_served(services: Services) -> bool:
    recent = services.now() - _time_of(services, HEARTBEAT) < 2 * _BEAT_SECONDS
    return recent and not _time_of(services, _STOPPED)
