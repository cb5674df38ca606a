"""Stopping a game that has no result."""

import logging

from pbem.log.events import Ending, GameEnded, SecretRevealed
from pbem.service.games.loading import sitting
from pbem.service.games.table import Table
from pbem.service.problems import require
from pbem.service.services import Club
from pbem.store.contents import Notice, Trouble
from pbem.store.records import DamagedGame

logger = logging.getLogger(__name__)


def end_game(table: Table, why: Ending) -> None:
    require(table.running)
    table.append(GameEnded(why))
    table.append(SecretRevealed(table.row.secret))
    table.tell(Notice("ended"))
    logger.info("game %s: ended (%s)", table.row.id, why)


def hand_over(club: Club, game: str) -> Table:
    """Doing it again changes nothing, so a repeated command does not empty the saved log."""
    with sitting(club, game) as table:
        if table.record.ending != "handed-over":
            require(table.row.status == "playing", "not-playing")
            end_game(table, "handed-over")
    return table


def close_game(club: Club, game: str) -> None:
    """The host ends a game. A damaged one is closed beside its log, which stays as it is."""
    try:
        with sitting(club, game) as table:
            end_game(table, "host")
    except DamagedGame as damage:
        report_damage(club, damage)
        with sitting(club, game) as table:
            table.row.status = "ended"


def report_damage(club: Club, damage: DamagedGame) -> None:
    """Take the game off the schedule, and tell the host and the players once."""
    logger.error("%s", damage)
    with sitting(club, damage.game) as table:
        if not table.row.damaged:
            table.row.damaged = True
            table.tell_host(Trouble("damaged"))
            if table.running:
                table.tell(Notice("damaged"))
