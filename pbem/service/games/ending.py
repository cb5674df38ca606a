"""Stopping a game before its end."""

import logging
from contextlib import suppress

from pbem.games.titles import titles
from pbem.log import commands
from pbem.log.events import Ending, GameDecided, GameEnded, SecretRevealed
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.playing import announce_result
from pbem.service.games.table import Table
from pbem.service.games.turns import append_event, reopen_turn
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.problems import require
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.seats import Seat

logger = logging.getLogger(__name__)


def end_game(table: Table, why: Ending, scored: bool = False) -> None:
    """With `scored`, the position counts as it stands, if its title allows that."""
    close_log(table, why, scored)
    table.notify_players(NoticeMail("ended"))
    if why != "lapsed":  # whoever never answered is left in peace
        _tell_invited(table)


def close_log(table: Table, why: Ending, scored: bool = False) -> None:
    require(table.running, "game-over")
    table.row.proposal = None
    append_event(table, GameEnded(why))
    if scored and table.aggregate.has_begun and table.title.scores_unfinished:
        append_event(table, commands.score_as_it_stands(table.aggregate))
    append_event(table, SecretRevealed(table.row.secret))
    logger.info("game %s: ended (%s)", table.row.id, why)


def decide_duel(table: Table, loser: Seat | None) -> None:
    """Without a loser it is a draw."""
    require(table.row.status == "playing", "game-over")
    winners = tuple(each for each in table.aggregate.colours if not loser or each != loser.colour)
    append_event(table, GameDecided("resigned" if loser else "drawn", winners))
    announce_result(table)
    _tell_invited(table)


def _tell_invited(table: Table) -> None:
    for seat in table.seats:
        if seat.status == "invited":
            table.notify(NoticeMail("uninvited", why="ended"), seat)


def hand_over(services: Services, game: str) -> Table:
    """Doing it again changes nothing, so a repeated command does not empty the saved log."""
    with lock_table(services, game) as table:
        if table.aggregate.ending != "handed-over":
            require(table.row.status == "playing", "not-playing")
            end_game(table, "handed-over")
    return table


def close_game(services: Services, game: str) -> None:
    """The host ends a game. A damaged one is closed beside its log, which stays as it is."""
    try:
        with lock_table(services, game) as table:
            end_game(table, "host")
    except DamagedGame as damage:
        report_damage(services, damage)
        with lock_table(services, game) as table:
            table.row.status = "ended"


def report_damage(services: Services, damage: DamagedGame) -> None:
    """Take the game off the schedule, and tell the host and the players once."""
    logger.error("%s", damage)
    with lock_table(services, damage.game) as table:
        if not table.row.damaged:
            table.row.damaged = True
            title = table.missing_title  # one mail tells of all its games
            if not title or services.claim_once(f"missing-title:{title}", DAY):
                table.notify_host(HostMail("damaged"))
            if table.running:
                table.notify_players(NoticeMail("damaged"))


def stop_games_of_missing_titles(services: Services) -> None:
    """So that the host hears of it at the start, and not when somebody next tries to move."""
    application = services.store.application
    for game, title in application.titles_of_running_games():
        try:
            if title not in titles():
                application.load(load_table(services, game).row)
        except DamagedGame as damage:
            report_damage(services, damage)


def resume_mended_games(services: Services) -> None:
    """A damaged game goes on if it loads again, as when its title is installed once more."""
    for game in services.store.games.damaged():
        with suppress(DamagedGame), lock_table(services, game) as table:
            if table.aggregate.status == table.row.status:  # else the host has closed it since
                table.row.damaged = False
                reopen_turn(table)
