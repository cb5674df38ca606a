"""One round of all that is due, for `pbem tick`."""

from collections.abc import Iterator

from pbem.mail.sending.postman import Postman
from pbem.scheduler.chat import tell_chat
from pbem.service.club.seasons import attend_to_club
from pbem.service.games.bots import Think, play_for_bot
from pbem.service.games.hints import answer_hints
from pbem.service.games.outages import record_tick
from pbem.service.games.tick import forget_old_rows, tick
from pbem.service.notifications import outbox
from pbem.service.notifications.mailbox import note_no_mailbox
from pbem.service.services import Services


def run_once(services: Services, postman: Postman, think: Think) -> Iterator[str]:
    """Yields a line for each thing done."""
    yield from tick(services)
    while played := [
        game
        for game in services.store.games.due_for_bot(services.now())
        if play_for_bot(services, game, think)
    ]:
        yield from (f"game {game}: the bot moves" for game in played)
    answer_hints(services, think)
    yield from attend_to_club(services)
    forget_old_rows(services)
    yield from postman.send_due()
    tell_chat(services)


def list_due(services: Services, by_real_clock: bool = False) -> list[str]:
    """What `run_once` would begin with, found in a transaction that is then undone."""
    lines: list[str] = []
    with services.store.database.dry_run():
        if by_real_clock:
            record_tick(services)
        note_no_mailbox(services)
        lines += [*tick(services), *attend_to_club(services)]
        lines += (
            f"game {game}: the bot moves"
            for game in services.store.games.due_for_bot(services.now())
        )
        while dispatch := outbox.lease_next(services):
            outbox.record_sent(services, dispatch)
            lines.append(f"{dispatch} is sent")
    return lines
