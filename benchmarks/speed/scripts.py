"""Games put straight into a store, with their moves worked out before any clock runs."""

import random
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pbem.log import commands
from pbem.notation.moves import attempt
from pbem.notation.refusals import Refusal
from pbem.rules.state import Game
from pbem.service.games.loading import look, sitting
from pbem.service.games.playing import play
from pbem.service.games.seats import Guest
from pbem.service.games.starting import NewGame, create_game
from pbem.service.games.table import Table
from pbem.service.people.tokens import seat_token
from pbem.service.services import Club
from pbem.store.rows import Person
from pbem.store.store import new_id
from tests.support.games import random_move

Style: TypeAlias = Callable[[Game], str]

MIDGAME = 30  # moves; a game of two has about 60


class Script(Struct):
    game: str
    prompt: str  # the open one; each later prompt comes from the answer to a move
    tokens: dict[str, str]  # by colour
    moves: list[tuple[str, str]]  # colour and text


def building(game: Game) -> str:
    return str(random_move(game, random.Random()))


def dawdling(game: Game) -> str:
    """Builds nothing, so the game never ends."""
    moves = (f"move {die}; take 0" for die in game.dice)
    return next(move for move in moves if not isinstance(attempt(game, move), Refusal))


def new_script(
    club: Club, played: int = 0, ahead: int | None = None, style: Style = building
) -> Script:
    """A game with `played` moves behind it, and the next `ahead` moves, or else all the rest."""
    players = tuple(Guest(name, _address()) for name in ("Anna", "Boris"))
    with club.store.transaction():
        game = create_game(club, NewGame(players, start=True)).row.id
        with sitting(club, game) as table:
            for _ in range(played):
                if (seat := table.to_move) and (prompt := table.record.prompt):
                    play(table, seat, prompt, style(table.record.position), "api")
        club.store.outbox.change("status = 'sent'", "status = 'owed' AND game = ?", game)
    return _script(table, list(islice(_foresee(table, style), ahead)))


def _address() -> str:
    return f"{new_id()}@example.org"


def _foresee(table: Table, style: Style) -> Iterator[tuple[str, str]]:
    """Whoever holds the store's secret knows the dice."""
    record = table.record
    while not record.position.result:
        event, move = commands.move(record, table.row.secret, style(record.position), "api")
        yield event.player, event.move
        record = replace(record, game=move.after, draws=event.draws)


def _script(table: Table, moves: list[tuple[str, str]]) -> Script:
    tokens = {
        seat.colour: seat_token(table.club, "api", seat, person)
        for seat in table.seats
        if seat.colour and (person := table.person(seat))
    }
    return Script(table.row.id, table.record.prompt or "", tokens, moves)


def half_played(club: Club, games: int) -> list[Script]:
    """Each has one move ahead. Playing so many would take minutes, so most are copies of a few."""
    with club.store.transaction():
        originals = [new_script(club, MIDGAME, ahead=1) for _ in range(min(games, 20))]
        copiers = [_copier(club, each) for each in originals]
        copies = (copiers[number % len(copiers)]() for number in range(games - len(originals)))
        return [*originals, *copies]


def _copier(club: Club, script: Script) -> Callable[[], Script]:
    """A copy has its own rows, events and people, and the latest of the original's mails."""
    store, original = club.store, look(club, script.game)
    entries = original.entries()
    (mail,) = store.outbox.where("game = ? AND prompt = ?", script.game, script.prompt)

    def copy() -> Script:
        row, tokens = replace(original.row, id=new_id()), {}
        store.games.add(row)
        store.records.append(row.id, entries)
        for model in original.seats:
            person = Person(new_id(), _address())
            seat = replace(model, id=new_id(), game=row.id, person=person.id)
            store.people.add(person)
            store.seats.add(seat)
            tokens[str(seat.colour)] = seat_token(club, "api", seat, person)
            if model.id == mail.seat:
                owner = {"game": row.id, "seat": seat.id, "person": person.id}
                store.outbox.add(replace(mail, id=new_id(16), **owner))
        return replace(script, game=row.id, tokens=tokens, moves=list(script.moves))

    return copy
