"""Noticing that no server was running, so that the lost time counts against nobody."""

import logging
from contextlib import suppress

from pbem.service.games.loading import sitting
from pbem.service.services import Club
from pbem.store.records import DamagedGame

HEARTBEAT = "heartbeat"  # when a server was last known to run
_STOPPED = "stopped"  # when one last stopped cleanly
_BEAT_SECONDS = 60
_OUTAGE_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


def _time_of(club: Club, key: str) -> int:
    return int(club.store.recall(key) or 0)


def beat(club: Club) -> None:
    """Call it before any work by the clock."""
    last, now = _time_of(club, HEARTBEAT), club.now()
    if now - last < _BEAT_SECONDS and not _time_of(club, _STOPPED):
        return
    with club.store.transaction():
        row = club.store.meta.get(HEARTBEAT, lock=True)
        if row and (gap := now - int(row.value)) > _OUTAGE_SECONDS:
            _forgive(club, gap)
        club.store.note(HEARTBEAT, str(now))
        club.store.meta.delete("id = ?", _STOPPED)


def _forgive(club: Club, gap: int) -> None:
    """Nobody could move or object meanwhile, so warnings go again and proposals run longer."""
    logger.warning("no server was running for %d minutes", gap // 60)
    for game in club.store.games.ids("bot_at IS NOT NULL OR proposal <> 'null' ORDER BY id"):
        with suppress(DamagedGame), sitting(club, game) as table:
            table.row.clock.warning_owed, table.row.clock.warned_at = False, None
            if table.row.proposal:
                table.row.proposal.passes_at += gap


def note_stop(club: Club) -> None:
    club.store.note(_STOPPED, str(club.now()))


def is_being_served(club: Club) -> bool:
    recent = club.now() - _time_of(club, HEARTBEAT) < 2 * _BEAT_SECONDS
    return recent and not _time_of(club, _STOPPED)
