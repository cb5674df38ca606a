"""One round of all that is due, for `pbem tick`."""

from collections.abc import Iterator
from contextlib import suppress

from pbem.mail.sending.postman import Postman
from pbem.service.games.bots import Think, games_for_bot, play_for_bot
from pbem.service.games.tick import tick, tidy
from pbem.service.notifications import outbox
from pbem.service.services import Club


def run_once(club: Club, postman: Postman, think: Think) -> Iterator[str]:
    """Yields a line for each thing done."""
    yield from tick(club)
    while played := [game for game in games_for_bot(club) if play_for_bot(club, game, think)]:
        yield from (f"game {game}: the bot moves" for game in played)
    tidy(club)
    yield from postman.send_due()


class _Undo(Exception):
    pass


def rehearse(club: Club) -> list[str]:
    """What `run_once` would begin with, found in a transaction that is then undone."""
    lines: list[str] = []
    with suppress(_Undo), club.store.transaction():
        lines += tick(club)
        lines += (f"game {game}: the bot moves" for game in games_for_bot(club))
        while due := outbox.due_mail(club):
            claimed = filter(None, (outbox.claim(club, mail) for mail in due))
            lines += (f"{dispatch} is sent" for dispatch in claimed)
        raise _Undo
    return lines
