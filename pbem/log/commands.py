"""The commands that ask the rules or the dice. Each returns an event and stores nothing."""

from pbem.log.aggregate import GameAggregate
from pbem.log.dice import Dice, commitment_to
from pbem.log.events import (
    FORMAT,
    GameCreated,
    GameResumed,
    GameStarted,
    MovePlayed,
    Resumption,
    ScoredAsItStood,
    Via,
)
from pbem.notation.moves import Move, play
from pbem.rules.components import Components
from pbem.rules.scoring import score
from pbem.rules.setup import deal, roll_die, shuffled


def create(rules: str, players: int, components: Components, secret: str) -> GameCreated:
    return GameCreated(FORMAT, rules, players, components, commitment_to(secret))


def start(aggregate: GameAggregate, secret: str, draw_seating: bool) -> GameStarted:
    dice = Dice(secret, aggregate.additions, aggregate.draws)
    places = range(aggregate.players)
    seating = shuffled(places, dice.draw) if draw_seating else places
    dealt = deal(aggregate.components, aggregate.players, dice.draw)
    return GameStarted(tuple(seating), draw_seating, dealt, dice.counter)


def move(aggregate: GameAggregate, secret: str, text: str, via: Via) -> tuple[MovePlayed, Move]:
    """Decide a move under the latest version of the game's rules. Raises `Refusal`."""
    dice = Dice(secret, aggregate.additions, aggregate.draws)
    game = aggregate.position
    played = play(game, text, lambda die: roll_die(dice.draw))
    version = game.rules.version
    return MovePlayed(
        game.to_move, played.notation, via, version, played.effects, dice.counter
    ), played


def score_as_it_stands(aggregate: GameAggregate) -> ScoredAsItStood:
    result = score(aggregate.position)
    return ScoredAsItStood({colour: s.total for colour, s in result.scores.items()}, result.winners)


def resume(aggregate: GameAggregate, secret: str, why: Resumption) -> GameResumed:
    return GameResumed(
        why, commitment_to(secret), "unproven" if aggregate.commitment else "revealed"
    )
