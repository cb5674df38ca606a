"""Which event a server can write next."""

from pbem.audit.faults import Fault
from pbem.log import events
from pbem.log.record import Record

_WHILE_OPEN = {
    "inviting": (events.RandomnessAdded, events.GameStarted, events.GameEnded),
    "playing": (events.MovePlayed, events.SeatChanged, events.GameEnded),
}
_WHEN = {
    "inviting": "before the game has started",
    "playing": "while the game is being played",
    "finished": "after the last move of the game",
    "ended": "after the game was ended",
}


def check_order(record: Record, event: events.Event) -> None:
    name = type(event).__name__
    if isinstance(event, events.GameResumed):
        _check_resumption(record, event)
    elif record.commitment is None:
        raise Fault(f"{name} cannot come once the dice secret is revealed")
    elif not isinstance(event, (events.SecretRevealed, *_WHILE_OPEN.get(record.status, ()))):
        raise Fault(f"{name} cannot come {_WHEN[record.status]}")


def _check_resumption(record: Record, event: events.GameResumed) -> None:
    if event.why == "restore":
        possible = record.status in _WHILE_OPEN
    else:
        started_or_given = record.game is not None or record.ending == "handed-over"
        possible = started_or_given and record.status != "finished"
    if not possible:
        raise Fault(f"no {event.why} can come {_WHEN[record.status]}")
    if event.why == "restore" and record.commitment:
        raise Fault("a restore must first reveal the dice secret")
    if event.earlier_dice != (truth := "unproven" if record.commitment else "revealed"):
        raise Fault(f"it calls the earlier dice {event.earlier_dice}, but they are {truth}")
