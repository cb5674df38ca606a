"""The game aggregate: a frozen value, and the projector that folds entries into it."""

from base64 import b32decode, b32encode
from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from pbem.games.interface import AnyTitle
from pbem.games.titles import title_named
from pbem.games.values import Result, Setup
from pbem.log import events
from pbem.log.chain import NO_HASH, Entry

Status: TypeAlias = Literal["inviting", "playing", "finished", "ended"]


class Moment(Struct, frozen=True):
    seq: int
    game: Any


SLIP_SECONDS = 10 * 60


class LastMove(Struct, frozen=True):
    """A player's last move, with all that taking it back restores."""

    seq: int
    at: int
    number: int
    is_slip: bool  # it was their own, and drew nothing from the dice
    game: Any
    turn_number: int
    last_turns: Mapping[str, Moment]


class GameAggregate(Struct, frozen=True):
    version: int
    head: str
    title: AnyTitle
    rules: str
    players: int
    components: Any
    commitment: str | None  # None once its secret is revealed
    additions: tuple[str, ...] = ()
    draws: int = 0
    game: Any = None  # the position, once the game has begun
    to_move: str | None = None  # by the rules, even if the game was ended
    turn_number: int = 1
    prompt: str | None = None
    moves: int = 0
    ending: events.Ending | None = None
    scored: events.ScoredAsItStood | None = None
    decided: events.GameDecided | None = None
    last_turns: Mapping[str, Moment] = field(default_factory=dict)  # as each player left it
    last_moves: Mapping[str, LastMove] = field(default_factory=dict)  # those that can be taken back

    @property
    def status(self) -> Status:
        if self.ending:
            return "ended"
        if self.game is None:
            return "inviting"
        return "playing" if self.to_move else "finished"

    @property
    def has_begun(self) -> bool:
        return self.game is not None

    @property
    def setup(self) -> Setup:
        return Setup(self.rules, self.players, self.components)

    @property
    def colours(self) -> tuple[str, ...]:
        return self.title.colours[: self.players]

    @property
    def standing(self) -> Result:
        """The result, or what it would be if the game ended here."""
        if self.decided:
            return Result.won_by(self.decided.winners, self.colours)
        return Result(self.title.scores(self.position), self.title.winners(self.position))

    def is_slip(self, colour: str, now: int) -> bool:
        """Says whether this colour's last move is one that needs nobody's leave to take back."""
        move = self.last_moves.get(colour)
        is_latest = move is not None and move.number == self.moves
        return bool(move and is_latest and move.is_slip and now - move.at <= SLIP_SECONDS)

    @property
    def position(self) -> Any:
        if self.game is None:
            raise ValueError("the game has not started")
        return self.game


class BrokenChain(ValueError):
    pass


def prompt_of(entry: Entry) -> str:
    """The prompt that an entry opens. The hash keeps it new when a restore reuses a number."""
    packed = entry.seq.to_bytes(3) + bytes.fromhex(entry.hash[:8])
    return b32encode(packed).decode().lower().rstrip("=")


def seq_of(prompt: str) -> int | None:
    try:
        return int.from_bytes(b32decode(prompt.upper() + "====")[:3])
    except ValueError:
        return None


def project(aggregate: GameAggregate | None, entry: Entry) -> GameAggregate:
    """Only the chain is checked here; `pbem.audit` decides the moves again."""
    version, head = (aggregate.version, aggregate.head) if aggregate else (0, NO_HASH)
    if (entry.seq, entry.prev) != (version + 1, head):
        raise BrokenChain(f"event {entry.seq} does not follow event {version}")
    if aggregate is not None:
        return replace(_apply(aggregate, entry), version=entry.seq, head=entry.hash)
    if not isinstance(event := entry.event, events.GameCreated):
        raise BrokenChain("the first event does not create a game")
    title = title_named(event.title_name)
    components = _shared(title, msgspec.json.encode(event.components, order="deterministic"))
    return GameAggregate(
        1, entry.hash, title, event.rules, event.players, components, event.commitment
    )


@lru_cache(maxsize=8)
def _shared(title: AnyTitle, components: bytes) -> Any:
    """Most games have the same components, so keep one copy in memory."""
    return msgspec.json.decode(components, type=title.components_type)


def _apply(aggregate: GameAggregate, entry: Entry) -> GameAggregate:
    match event := entry.event:
        case events.MovePlayed():
            return _after_move(aggregate, entry, event)
        case events.RandomnessAdded():
            return replace(aggregate, additions=(*aggregate.additions, event.digest))
        case events.GameStarted():
            title = aggregate.title
            game = title.begin(aggregate.setup, msgspec.convert(event.deal, title.deal_type))
            aggregate = replace(aggregate, game=game, to_move=title.to_move(game))
            return replace(aggregate, draws=event.draws, prompt=prompt_of(entry))
        case events.MoveTakenBack():
            return _after_taking_back(aggregate, entry, event)
        case events.SeatChanged():
            is_mover = aggregate.prompt and event.player == aggregate.to_move
            kept = {c: move for c, move in aggregate.last_moves.items() if c != event.player}
            prompt = prompt_of(entry) if is_mover else aggregate.prompt
            return replace(aggregate, prompt=prompt, last_moves=kept)
        case events.GameEnded():
            return replace(aggregate, ending=event.why, prompt=None)
        case events.ScoredAsItStood():
            return replace(aggregate, scored=event)
        case events.GameDecided():
            return replace(aggregate, decided=event, to_move=None, prompt=None)
        case events.SecretRevealed():
            return replace(aggregate, commitment=None)
        case events.GameResumed():
            aggregate = replace(aggregate, commitment=event.commitment, additions=(), draws=0)
            return replace(
                aggregate, ending=None, prompt=prompt_of(entry) if aggregate.has_begun else None
            )
        case events.GameCreated():
            raise BrokenChain("the game is created twice")


def _after_move(aggregate: GameAggregate, entry: Entry, move: events.MovePlayed) -> GameAggregate:
    title, last_turns = aggregate.title, aggregate.last_turns
    game = reduce(title.apply, title.effects_from(move.effects), aggregate.position)
    to_move = title.to_move(game)
    ends_turn = to_move != move.player
    if move.via != "bot" and ends_turn:
        last_turns = {**last_turns, move.player: Moment(entry.seq, game)}
    is_slip = move.via != "bot" and move.draws == aggregate.draws
    number, before = aggregate.moves + 1, aggregate.game
    last = LastMove(
        entry.seq, entry.at, number, is_slip, before, aggregate.turn_number, aggregate.last_turns
    )
    return replace(
        aggregate,
        game=game,
        last_moves={**aggregate.last_moves, move.player: last},
        to_move=to_move,
        turn_number=aggregate.turn_number + ends_turn,
        draws=move.draws,
        moves=number,
        last_turns=last_turns,
        prompt=prompt_of(entry) if to_move else None,
    )


def _after_taking_back(
    aggregate: GameAggregate, entry: Entry, event: events.MoveTakenBack
) -> GameAggregate:
    """`moves` goes on counting, so that each move in the log keeps its number."""
    move = aggregate.last_moves[event.player]
    return replace(
        aggregate,
        game=move.game,
        to_move=event.player,
        turn_number=move.turn_number,
        last_turns=move.last_turns,
        last_moves={c: each for c, each in aggregate.last_moves.items() if each.seq < move.seq},
        prompt=prompt_of(entry),
    )
