"""Work on a store that both today's code and the release's can do, each with its own imports.

Usage: python errands.py FUNCTION NUMBER...
"""

import os
import sys
import time
from collections.abc import Callable

import msgspec

from benchmarks.speed.bench import opened
from benchmarks.speed.scripts import Script, building, new_script
from pbem.rules.state import Game
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.playing import play_move
from pbem.service.games.review import queue_review, review_next_game
from pbem.service.games.seats import Guest
from pbem.service.games.starting import NewGame, create_game
from pbem.service.games.table import Table
from pbem.service.people.tokens import seat_token
from pbem.service.services import Services

_NAMES = ("Anna", "Boris", "Clara", "David")


def games(services: Services, count: int, played: int, ahead: int) -> list[Script]:
    return [new_script(services, played, ahead) for _ in range(count)]


def last_rounds(services: Services, count: int, players: int) -> dict[str, str]:
    """Games in their last round, each with its turn mail owed. Gives the turn pages by head."""
    pages = {}
    for _ in range(count):
        table = _played(services, players, until=lambda game: game.end_triggered_by)
        seat, prompt = table.to_move, table.aggregate.prompt
        person = table.person(seat) if seat else None
        assert seat and prompt and person
        pages[table.row.head] = f"/t/{seat_token(services, 'link', seat, person, prompt)}"
    return pages


def await_review(services: Services, players: int) -> None:
    table = _played(services, players, until=lambda game: game.result)
    with services.store.transaction():
        queue_review(table, services.now())


def review(services: Services) -> float:
    """Gives the processor time that it took."""
    began = time.process_time()
    if not review_next_game(services):
        raise RuntimeError("no game awaits a review")
    return time.process_time() - began


def _played(services: Services, players: int, until: Callable[[Game], object]) -> Table:
    guests = tuple(Guest(name, f"{name.lower()}@example.org") for name in _NAMES[:players])
    game = create_game(services, NewGame(guests, start=True)).row.id
    with lock_table(services, game) as table:
        while not until(position := table.aggregate.position):
            seat, prompt = table.to_move, table.aggregate.prompt
            assert seat and prompt
            play_move(table, seat, prompt, building(position), "api")
    return load_table(services, game)


if __name__ == "__main__":
    with opened(dict(os.environ)) as parts:
        answer = globals()[sys.argv[1]](parts.services, *map(int, sys.argv[2:]))
    sys.stdout.buffer.write(msgspec.json.encode(answer))
