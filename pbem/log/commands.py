"""The commands that ask the rules or the dice. Each returns an event and stores nothing."""

from pbem.games.auditing import Drawn, as_json
from pbem.games.interface import AnyTitle
from pbem.games.values import Move, Setup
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


def create(title: AnyTitle, setup: Setup, secret: str) -> GameCreated:
    components, commitment = as_json(setup.components), commitment_to(secret)
    return GameCreated(FORMAT, setup.rules, setup.players, components, commitment, title.name)


def start(aggregate: GameAggregate, secret: str, draw_seating: bool) -> GameStarted:
    dice = Dice(secret, aggregate.additions, aggregate.draws)
    places = list(range(aggregate.players))
    seating = [places.pop(dice.draw(len(places)) if draw_seating else 0) for _ in places[:]]
    dice.drawn.clear()
    dealt = as_json(aggregate.title.deal(aggregate.setup, dice))
    return GameStarted(tuple(seating), draw_seating, dealt, dice.counter, _logged(aggregate, dice))


def move(aggregate: GameAggregate, secret: str, text: str, via: Via) -> tuple[MovePlayed, Move]:
    """Decides a move under the latest version of the game's rules, or raises `IllegalMove`."""
    dice = Dice(secret, aggregate.additions, aggregate.draws)
    title, position = aggregate.title, aggregate.position
    played = title.play(position, text, dice)
    event = MovePlayed(
        player=str(aggregate.to_move),
        move=played.notation,
        via=via,
        rules_version=title.rules_version(position),
        effects=tuple(as_json(played.effects)),
        draws=dice.counter,
        drawn=_logged(aggregate, dice),
    )
    return event, played


def _logged(aggregate: GameAggregate, dice: Dice) -> Drawn:
    return tuple(dice.drawn) if aggregate.title.auditor.logs_draws else ()


def score_as_it_stands(aggregate: GameAggregate) -> ScoredAsItStood:
    return ScoredAsItStood(aggregate.standing.scores, aggregate.standing.winners)


def resume(aggregate: GameAggregate, secret: str, why: Resumption) -> GameResumed:
    return GameResumed(
        why, commitment_to(secret), "unproven" if aggregate.commitment else "revealed"
    )
