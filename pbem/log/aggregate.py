"""The game aggregate: a frozen value, and the projector that folds entries into it."""

from base64 import b32decode, b32encode
from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from pbem.log import events
from pbem.log.chain import NO_HASH, Entry
from pbem.rules.components import Components
from pbem.rules.evolve import evolve
from pbem.rules.rulesets import rules_named
from pbem.rules.setup import begin
from pbem.rules.state import Game

Status: TypeAlias = Literal["inviting", "playing", "finished", "ended"]


class Moment(Struct, frozen=True):
    seq: int
    game: Game


class GameAggregate(Struct, frozen=True):
    version: int
    head: str
    rules: str
    players: int
    components: Components
    commitment: str | None  # None once its secret is revealed
    additions: tuple[str, ...] = ()
    draws: int = 0
    game: Game | None = None
    prompt: str | None = None
    moves: int = 0
    ending: events.Ending | None = None
    scored: events.ScoredAsItStood | None = None
    last_turns: Mapping[str, Moment] = field(default_factory=dict)  # as each player left it

    @property
    def status(self) -> Status:
        if self.ending:
            return "ended"
        if self.game is None:
            return "inviting"
        return "finished" if self.game.result else "playing"

    @property
    def position(self) -> Game:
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
    components = _shared(msgspec.json.encode(event.components, order="deterministic"))
    return GameAggregate(1, entry.hash, event.rules, event.players, components, event.commitment)


@lru_cache(maxsize=8)
def _shared(components: bytes) -> Components:
    """Most games have the same components, so keep one copy in memory."""
    return msgspec.json.decode(components, type=Components)


def _apply(aggregate: GameAggregate, entry: Entry) -> GameAggregate:
    match event := entry.event:
        case events.MovePlayed():
            return _after_move(aggregate, entry, event)
        case events.RandomnessAdded():
            return replace(aggregate, additions=(*aggregate.additions, event.digest))
        case events.GameStarted():
            # The latest version, for the next move. Earlier moves are replayed from their effects.
            game = begin(
                aggregate.components, rules_named(aggregate.rules), aggregate.players, event.deal
            )
            return replace(aggregate, game=game, draws=event.draws, prompt=prompt_of(entry))
        case events.SeatChanged() if (
            aggregate.prompt and event.player == aggregate.position.to_move
        ):
            return replace(aggregate, prompt=prompt_of(entry))
        case events.SeatChanged():
            return aggregate
        case events.GameEnded():
            return replace(aggregate, ending=event.why, prompt=None)
        case events.ScoredAsItStood():
            return replace(aggregate, scored=event)
        case events.SecretRevealed():
            return replace(aggregate, commitment=None)
        case events.GameResumed():
            aggregate = replace(aggregate, commitment=event.commitment, additions=(), draws=0)
            return replace(
                aggregate, ending=None, prompt=prompt_of(entry) if aggregate.game else None
            )
        case events.GameCreated():
            raise BrokenChain("the game is created twice")


def _after_move(aggregate: GameAggregate, entry: Entry, move: events.MovePlayed) -> GameAggregate:
    game = reduce(evolve, move.effects, aggregate.position)
    last_turns = aggregate.last_turns
    if move.via != "bot" and not game.turn.rerolled:
        last_turns = {**last_turns, move.player: Moment(entry.seq, game)}
    return replace(
        aggregate,
        game=game,
        draws=move.draws,
        moves=aggregate.moves + 1,
        last_turns=last_turns,
        prompt=None if game.result else prompt_of(entry),
    )
