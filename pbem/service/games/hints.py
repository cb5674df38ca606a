"""The bot's move as a hint, where nobody else would be wronged by it."""

from contextlib import suppress

from pbem.service.games.bots import Think
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.table import Table
from pbem.service.notifications.advice_kinds import HintMail
from pbem.service.problems import require
from pbem.service.services import DAY, Services
from pbem.store.advice import HintRow
from pbem.store.application import DamagedGame
from pbem.store.seats import Seat

HINTS_BY_MAIL = 3  # for one prompt, in a day
_THINKING_SECONDS = 10


def check_hint(table: Table, seat: Seat) -> None:
    require(table.title.gives_hints, "game-has-no-hints")
    is_alone = all(each.person in (None, seat.person) for each in table.seats)
    require(table.prompt_of(seat) and is_alone, "no-hint")


def hint_for(table: Table, seat: Seat) -> HintRow | None:
    """Its `move` is None while the bot thinks."""
    return table.services.store.hints.get(f"{seat.id}{table.prompt_of(seat)}")


def ask_for_hint(table: Table, seat: Seat, by_mail: bool = False) -> None:
    check_hint(table, seat)
    services, prompt = table.services, str(table.prompt_of(seat))
    hint = hint_for(table, seat) or HintRow(
        seat.id + prompt, table.row.id, prompt, services.now() + DAY
    )
    require(
        not by_mail or services.consume_quota(f"hint:{hint.id}", HINTS_BY_MAIL, DAY), "too-often"
    )
    hint.by_mail |= by_mail
    services.store.hints.add(hint)
    services.store.hints.save(hint)
    if by_mail and hint.move:
        table.enqueue(HintMail(hint.move), seat)
    services.store.database.after_commit(services.bot_wanted.set)


def answer_hints(services: Services, think: Think) -> None:
    for asked in services.store.hints.unanswered():
        if services.claim_once(f"hinting:{asked.id}", _THINKING_SECONDS):
            with suppress(DamagedGame):
                _answer(services, asked, think)


def _answer(services: Services, asked: HintRow, think: Think) -> None:
    seen = load_table(services, asked.game).aggregate
    move = think(seen.title, seen.position) if seen.prompt == asked.prompt else ""
    with lock_table(services, asked.game) as table:
        if (hint := services.store.hints.get(asked.id)) and hint.move is None:
            hint.move = move
            services.store.hints.save(hint)
            if hint.by_mail and table.to_move and table.aggregate.prompt == hint.prompt:
                table.enqueue(HintMail(move), table.to_move)
