"""The deal and the rolls: possible ones always, and the secret's own once it is known."""

import msgspec

from pbem.games.auditing import Fault, Roll, check_roll
from pbem.games.interface import AnyTitle
from pbem.log import commands
from pbem.log.aggregate import GameAggregate
from pbem.log.dice import Dice
from pbem.log.events import Event, GameStarted, MovePlayed


def check_start(aggregate: GameAggregate, start: GameStarted, secret: str | None) -> None:
    title, places = aggregate.title, tuple(range(aggregate.players))
    if tuple(sorted(start.seating) if start.seating_drawn else start.seating) != places:
        raise Fault("the seating is not a possible one")
    auditor, dealt = title.auditor(), msgspec.convert(start.deal, title.deal_type)
    if start.drawn and not auditor.logs_draws:
        raise Fault("it lists draws, which no log of this game does")
    draws = auditor.check_deal(aggregate.setup, dealt, start.drawn, title.deal)
    if secret is None:
        seating_draws = aggregate.players if start.seating_drawn else 0
        _check_counter(aggregate, start.draws, seating_draws + draws)
        return
    due = commands.start(aggregate, secret, start.seating_drawn)
    if start.seating != due.seating:
        raise Fault("the seating is not the one that the revealed secret gives")
    auditor.compare_deals(dealt, msgspec.convert(due.deal, title.deal_type))
    if start.drawn != due.drawn:
        raise Fault("the draws of the deal are not those that the revealed secret gives")
    _compare_counter(start.draws, due.draws)


def rolls_in(title: AnyTitle, event: Event) -> list[Roll]:
    """Lists an event's rolls. Those of a move are in the order of their draws."""
    if isinstance(event, GameStarted):
        dealt = msgspec.convert(event.deal, title.deal_type)
        return title.auditor().rolls_of_deal(dealt, event.drawn)
    if isinstance(event, MovePlayed):
        return title.auditor().rolls_of_move(title.effects_from(event.effects), event.drawn)
    return []


def check_rolls(aggregate: GameAggregate, move: MovePlayed, secret: str | None) -> None:
    rolls = rolls_in(aggregate.title, move)
    for roll in rolls:
        check_roll(roll)
    if secret is None:
        _check_counter(aggregate, move.draws, len(rolls))
        return
    dice = Dice(secret, aggregate.additions, aggregate.draws)
    for roll in rolls:
        if roll.face != (due := dice.roll(roll.sides)):
            raise Fault(f"{roll.name} shows {roll.face}, but the revealed secret gives {due}")
    _compare_counter(move.draws, dice.counter)


def _check_counter(aggregate: GameAggregate, counter: int, draws: int) -> None:
    """A draw may skip values, so without the secret only the least advance is known."""
    advance = counter - aggregate.draws
    if advance < draws or (advance and not draws):
        raise Fault(
            f"the dice counter cannot go from {aggregate.draws} to {counter} in {draws} draws"
        )


def _compare_counter(logged: int, due: int) -> None:
    if logged != due:
        raise Fault(f"the dice counter is {logged}, but the revealed secret gives {due}")
