"""The bot's turns: its own seats, and standing in for someone whose time ran out."""

import logging
from collections.abc import Callable
from typing import TypeAlias

from pbem.rules.state import Game
from pbem.service.games.ending import report_damage
from pbem.service.games.loading import look, sitting
from pbem.service.games.playing import play
from pbem.service.games.table import Table
from pbem.service.games.timetable import bot_due
from pbem.service.services import Club
from pbem.store.contents import Notice
from pbem.store.database import StoreUnavailable
from pbem.store.records import DamagedGame

# It is handed the position and nothing else, so it cannot see the dice secret.
Think: TypeAlias = Callable[[Game], str]

# How long other processes leave a prompt to the one that is thinking about it.
_THINKING_SECONDS = 10

logger = logging.getLogger(__name__)


def games_for_bot(club: Club) -> list[str]:
    """Whichever has waited longest comes first, so no game holds up another."""
    return club.store.games.ids("bot_at <= ? ORDER BY bot_at LIMIT 50", club.now())


def play_for_bot(club: Club, game: str, think: Think) -> bool:
    """Think with no lock held, then play if the prompt is still the bot's."""
    try:
        return _think_and_play(club, game, think)
    except DamagedGame as damage:
        report_damage(club, damage)
    except StoreUnavailable:
        raise
    except Exception:
        logger.exception("game %s: the bot failed, and will try again", game)
    return False


def _think_and_play(club: Club, game: str, think: Think) -> bool:
    seen = look(club, game)
    prompt = seen.record.prompt
    if not (prompt and _is_due(seen) and club.allows(f"bot:{game}:{prompt}", 1, _THINKING_SECONDS)):
        return False
    text = think(seen.record.position)
    with sitting(club, game) as table:
        seat = table.to_move
        if seat is None or table.record.prompt != prompt or not _is_due(table):
            return False
        entry, _ = play(table, seat, prompt, text, "bot")
        if seat.person:
            table.owe(Notice("stood-in", seat.id, entry.seq), seat)
    return True


def _is_due(table: Table) -> bool:
    due = bot_due(table)
    return due is not None and due <= table.club.now()
