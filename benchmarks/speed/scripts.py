"""Games put straight into a store, with their moves worked out before any clock runs."""

import random
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pbem.games.titles import DEFAULT_TITLE
from pbem.log import commands
from pbem.log.aggregate import project
from pbem.log.chain import seal
from pbem.notation.moves import attempt
from pbem.notation.refusals import Refusal
from pbem.rules.state import Game
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.playing import play_move
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import NewGame, create_game
from pbem.service.games.table import Table
from pbem.service.people.tokens import seat_token
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.store.seats import Seat
from pbem.store.store import new_id
from tests.support.games import random_move

Style: TypeAlias = Callable[[Any], str]  # from a position to a move

MIDGAME = 30  # moves; a game of two has about 60
TO_THE_END = 1_000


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


def pig(position: Any) -> str:
    """`load.js` plays boardgame.io's Pig by the same rule."""
    return "hold" if position.at_stake >= 20 else "roll"


def new_script(
    services: Services,
    played: int = 0,
    ahead: int | None = None,
    style: Style = building,
    title: str = DEFAULT_TITLE,
) -> Script:
    """A game with `played` moves behind it, and the next `ahead` moves, or else all the rest."""
    players = tuple(Guest(name, _address()) for name in ("Anna", "Boris"))
    with services.store.transaction():
        game = create_game(services, NewGame(players, start=True, title=title)).row.id
        with lock_table(services, game) as table:
            for _ in range(played):
                if (seat := table.to_move) and (prompt := table.aggregate.prompt):
                    play_move(table, seat, prompt, style(table.aggregate.position), "api")
        services.store.outbox.change("status = 'sent'", "status = 'owed' AND game = ?", game)
    return _script(table, list(islice(_foresee(table, style), ahead)))


def against_the_bot(services: Services) -> Table:
    """A game of two in its middle, with the bot to move."""
    plan = NewGame((Guest("Anna", _address()), BOT), start=True)
    with services.store.transaction():
        with lock_table(services, create_game(services, plan).row.id) as table:
            while (seat := table.to_move) and (seat.person or table.aggregate.moves < MIDGAME):
                text = building(table.aggregate.position)
                play_move(table, seat, str(table.aggregate.prompt), text, "api")
        return table


def turn_page(services: Services, script: Script) -> str:
    table = load_table(services, script.game)
    return page_of(table, table.to_move, script.prompt)


def page_of(table: Table, seat: Seat | None, detail: str) -> str:
    person = table.person(seat) if seat else None
    assert seat and person
    return f"/t/{seat_token(table.services, 'link', seat, person, detail)}"


def _address() -> str:
    return f"{new_id()}@example.org"


def _foresee(table: Table, style: Style) -> Iterator[tuple[str, str]]:
    """Whoever holds the store's secret knows the dice."""
    aggregate = table.aggregate
    while aggregate.to_move:
        event, _ = commands.move(aggregate, table.row.secret, style(aggregate.position), "api")
        yield event.player, event.move
        aggregate = project(aggregate, seal(aggregate.version + 1, 0, event, aggregate.head))


def _script(table: Table, moves: list[tuple[str, str]]) -> Script:
    tokens = {
        seat.colour: seat_token(table.services, "api", seat, person)
        for seat in table.seats
        if seat.colour and (person := table.person(seat))
    }
    return Script(table.row.id, table.aggregate.prompt or "", tokens, moves)


def half_played(services: Services, games: int) -> list[Script]:
    """Each has one move ahead. Playing so many would take minutes, so most are copies of a few."""
    with services.store.transaction():
        originals = [new_script(services, MIDGAME, ahead=1) for _ in range(min(games, 20))]
        copiers = [_copier(services, each) for each in originals]
        copies = (copiers[number % len(copiers)]() for number in range(games - len(originals)))
        return [*originals, *copies]


def _copier(services: Services, script: Script) -> Callable[[], Script]:
    """A copy has its own rows, events and people, and the latest of the original's mails."""
    store, original = services.store, load_table(services, script.game)
    entries = original.entries()
    (mail,) = store.outbox.where("game = ? AND prompt = ?", script.game, script.prompt)

    def copy() -> Script:
        row, tokens = replace(original.row, id=new_id()), {}
        store.games.add(row)
        store.application.append(row.id, entries)
        for model in original.seats:
            person = Person(new_id(), _address())
            seat = replace(model, id=new_id(), game=row.id, person=person.id)
            store.people.add(person)
            store.seats.add(seat)
            tokens[str(seat.colour)] = seat_token(services, "api", seat, person)
            if model.id == mail.seat:
                owner = {"game": row.id, "seat": seat.id, "person": person.id}
                store.outbox.add(replace(mail, id=new_id(16), **owner))
        return replace(script, game=row.id, tokens=tokens, moves=list(script.moves))

    return copy
