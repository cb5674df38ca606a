"""Walk through a log, checking each event against the game so far."""

from collections.abc import Sequence
from typing import Any

import msgspec

from pbem.audit.chance import check_rolls, check_start
from pbem.audit.faults import Unsound
from pbem.audit.moves import check_move, unknown_rules
from pbem.audit.order import check_order
from pbem.audit.stretches import Stretch
from pbem.games.auditing import Fault, as_json
from pbem.games.titles import UnknownTitle, title_named
from pbem.log import commands, events
from pbem.log.aggregate import GameAggregate, project
from pbem.log.dice import commitment_to


def replay(stretches: Sequence[Stretch]) -> GameAggregate | None:
    """The game after the last line, if there is any line. Raises `Unsound`."""
    auditor = _Auditor()
    aggregate: GameAggregate | None = None
    for stretch in stretches:
        auditor.begin(stretch)
        for line in stretch.lines:
            try:
                auditor.check(aggregate, line.entry.event, line.entry.at)
                aggregate = project(aggregate, line.entry)
            except Fault as fault:
                raise Unsound(str(fault), line.number) from None
            except (LookupError, ValueError) as error:  # a log brings components of its own
                raise Unsound(f"the rules cannot work with it: {error!r}", line.number) from error
    return aggregate


class _Auditor:
    """Remembers what the checks need and a `GameAggregate` does not keep."""

    def __init__(self) -> None:
        self._rules_version = 0
        self._secret: str | None = None
        self._places: set[int] = set()
        self._commitments: set[str] = set()

    def begin(self, stretch: Stretch) -> None:
        self._secret = stretch.secret
        self._places = set()

    def check(self, aggregate: GameAggregate | None, event: events.Event, at: int) -> None:
        if aggregate is None:
            self._check_commitment(_checked_creation(event).commitment)
            return
        check_order(aggregate, event)
        title = aggregate.title
        match event:
            case events.GameResumed():
                self._check_commitment(event.commitment)
            case events.RandomnessAdded():
                self._check_place(aggregate, event.place)
            case events.GameStarted():
                _typed(event.deal, title.deal_type)
                check_start(aggregate, event, self._secret)
            case events.MovePlayed():
                for effect in event.effects:
                    _typed(effect, title.effect_type)
                check_move(aggregate, event, self._rules_version)
                check_rolls(aggregate, event, self._secret)
                self._rules_version = event.rules_version
            case events.MoveTakenBack():
                _check_taking_back(aggregate, event, at)
            case events.GameDecided():
                _check_decision(aggregate, event)
            case events.ScoredAsItStood() if not title.scores_unfinished:
                raise Fault(f"an unfinished game of {title.label} has no score")
            case events.ScoredAsItStood() if event != commands.score_as_it_stands(aggregate):
                raise Fault("the scores are not those that the rules count in that position")
            case events.SeatChanged() if event.player not in aggregate.colours:
                raise Fault(f"this game has no {event.player!r} seat")
            case events.SecretRevealed() if commitment_to(event.secret) != aggregate.commitment:
                raise Fault("the revealed secret is not the one that the log committed to")

    def _check_commitment(self, commitment: str) -> None:
        if commitment in self._commitments:
            raise Fault("it commits to a secret that the game has used before")
        self._commitments.add(commitment)

    def _check_place(self, aggregate: GameAggregate, place: int) -> None:
        if place not in range(aggregate.players):
            raise Fault(f"a game of {aggregate.players} has no place {place}")
        if place in self._places:
            raise Fault(f"place {place} adds randomness a second time")
        self._places.add(place)


def _check_taking_back(aggregate: GameAggregate, event: events.MoveTakenBack, at: int) -> None:
    move = aggregate.last_moves.get(event.player)
    if move is None or move.seq != event.seq:
        raise Fault(f"event {event.seq} is not a move that {event.player} can take back")
    if event.why == "slip" and not aggregate.is_slip(event.player, at):
        raise Fault("that move was too old, had rolled dice or had been answered, to be a slip")


def _check_decision(aggregate: GameAggregate, event: events.GameDecided) -> None:
    if not aggregate.title.is_duel:
        raise Fault(f"{aggregate.title.label} is not decided by resigning or by agreement")
    colours = aggregate.colours
    if event.winners not in ([colours] if event.why == "drawn" else [(e,) for e in colours]):
        raise Fault(f"those cannot be the winners of a game that was {event.why}")


def _checked_creation(event: events.Event) -> events.GameCreated:
    if not isinstance(event, events.GameCreated):
        raise Fault("the first event does not create a game")
    if not 1 <= event.format <= events.FORMAT:
        raise Fault(f"there is no log format {event.format}")
    try:
        title = title_named(event.title_name)
    except UnknownTitle as error:
        raise Fault(f"{error}, so its log cannot be checked") from None
    components = _typed(event.components, title.components_type)
    if event.rules not in title.rule_sets:
        raise unknown_rules(event.rules)
    if not title.fewest_players <= event.players <= len(title.colours):
        raise Fault(f"{title.label} is not played by {event.players}")
    title.auditor().check_components(components)
    return event


def _typed(logged: object, kind: Any) -> Any:
    """Reads a value of the game's own, which must hold nothing that the game would overlook."""
    try:
        value = msgspec.convert(logged, kind)
    except msgspec.ValidationError as error:
        raise Fault(f"it is not an event of format {events.FORMAT}: {error}") from None
    if as_json(value) != logged:
        raise Fault("it has a field, or a form of time, that pbem does not write")
    return value
