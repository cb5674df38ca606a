"""The aggregate's commands that involve chance. Each returns an event and stores nothing."""

from pbem.log.dice import Dice, commitment_to
from pbem.log.events import (
    FORMAT,
    GameCreated,
    GameResumed,
    GameStarted,
    MovePlayed,
    Resumption,
    Via,
)
from pbem.log.record import Record
from pbem.notation.moves import Move, play
from pbem.rules.components import Components
from pbem.rules.setup import deal, roll_die, shuffled


def create(rules: str, players: int, components: Components, secret: str) -> GameCreated:
    return GameCreated(FORMAT, rules, players, components, commitment_to(secret))


def start(record: Record, secret: str, draw_seating: bool) -> GameStarted:
    dice = Dice(secret, record.additions, record.draws)
    places = range(record.players)
    seating = shuffled(places, dice.draw) if draw_seating else places
    dealt = deal(record.components, record.players, dice.draw)
    return GameStarted(tuple(seating), draw_seating, dealt, dice.counter)


def move(record: Record, secret: str, text: str, via: Via) -> tuple[MovePlayed, Move]:
    """Decide a move under the latest version of the game's rules. Raises `Refusal`."""
    dice = Dice(secret, record.additions, record.draws)
    game = record.position
    played = play(game, text, lambda die: roll_die(dice.draw))
    version = game.rules.version
    return MovePlayed(
        game.to_move, played.notation, via, version, played.effects, dice.counter
    ), played


def resume(record: Record, secret: str, why: Resumption) -> GameResumed:
    return GameResumed(why, commitment_to(secret), "unproven" if record.commitment else "revealed")
