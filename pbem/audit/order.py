"""Which event a server can write next."""

from pbem.games.auditing import Fault
from pbem.log import events
from pbem.log.aggregate import GameAggregate

_WHILE_OPEN = {
    "inviting": (events.RandomnessAdded, events.GameStarted, events.GameEnded),
    "playing": (
        events.MovePlayed,
        events.MoveTakenBack,
        events.SeatChanged,
        events.GameEnded,
        events.GameDecided,
    ),
}
_WHEN = {
    "inviting": "before the game has started",
    "playing": "while the game is being played",
    "finished": "after the last move of the game",
    "ended": "after the game was ended",
}


def check_order(aggregate: GameAggregate, event: events.Event) -> None:
    name = type(event).__name__
    if isinstance(event, events.GameResumed):
        _check_resumption(aggregate, event)
    elif isinstance(event, events.ScoredAsItStood):
        if (
            aggregate.ending not in ("agreed", "host")
            or aggregate.scored
            or not aggregate.has_begun
        ):
            raise Fault(f"{name} can come only once, after a game that had begun was ended")
    elif aggregate.commitment is None:
        raise Fault(f"{name} cannot come once the dice secret is revealed")
    elif not isinstance(event, (events.SecretRevealed, *_WHILE_OPEN.get(aggregate.status, ()))):
        raise Fault(f"{name} cannot come {_WHEN[aggregate.status]}")


def _check_resumption(aggregate: GameAggregate, event: events.GameResumed) -> None:
    if event.why == "restore":
        possible = aggregate.status in _WHILE_OPEN
    else:
        started_or_given = aggregate.game is not None or aggregate.ending == "handed-over"
        possible = started_or_given and aggregate.status != "finished" and not aggregate.scored
    if not possible:
        raise Fault(f"no {event.why} can come {_WHEN[aggregate.status]}")
    if event.why == "restore" and aggregate.commitment:
        raise Fault("a restore must first reveal the dice secret")
    if event.earlier_dice != (truth := "unproven" if aggregate.commitment else "revealed"):
        raise Fault(f"it calls the earlier dice {event.earlier_dice}, but they are {truth}")
