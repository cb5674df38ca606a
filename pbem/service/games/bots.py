"""The bot's turns: its own seats, standing in for the overdue, and planned moves."""

import logging
from collections.abc import Callable
from typing import Any, TypeAlias

from pbem.games.interface import AnyTitle
from pbem.service.games.ending import report_damage
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.plans import play_plan
from pbem.service.games.playing import play_move
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, bot_due
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.notifications.mailbox import replies_may_wait
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.database import StoreUnavailable

# It is handed the title and the position and nothing else, so it cannot see the dice secret.
Think: TypeAlias = Callable[[AnyTitle, Any], str]

# How long other processes leave a prompt to the one that is thinking about it.
_THINKING_SECONDS = 10

logger = logging.getLogger(__name__)


def think_here(title: AnyTitle, position: Any) -> str:
    return title.bot_move(position)


def play_for_bot(services: Services, game: str, think: Think) -> bool:
    """Think with no lock held, then play if the prompt is still the bot's."""
    try:
        return _think_and_play(services, game, think)
    except DamagedGame as damage:
        report_damage(services, damage)
    except StoreUnavailable:
        raise
    except Exception:
        logger.exception("game %s: the bot failed, and will try again", game)
    return False


def _think_and_play(services: Services, game: str, think: Think) -> bool:
    seen = load_table(services, game)
    prompt = seen.aggregate.prompt
    if (mover := seen.to_move) and mover.plan:
        with lock_table(services, game) as table:
            return _is_due(table) and play_plan(table)
    if not (
        prompt and _is_due(seen) and services.claim_once(f"bot:{game}:{prompt}", _THINKING_SECONDS)
    ):
        return False
    title, position = seen.title, seen.aggregate.position
    text = title.easy_move(position) if mover and mover.level else think(title, position)
    with lock_table(services, game) as table:
        seat = table.to_move
        if seat is None or table.aggregate.prompt != prompt or not _is_due(table):
            return False
        entry, _ = play_move(table, seat, prompt, text, "bot")
        if seat.person:
            table.enqueue(NoticeMail("stood-in", seat.id, entry.seq), seat)
    return True


def _is_due(table: Table) -> bool:
    due = bot_due(table)
    if due is None or due > table.services.now():
        return False
    return not (awaited(table) and replies_may_wait(table.services))
