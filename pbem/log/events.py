"""The events of a game. Logs store these under their class and field names, so keep both.

Components, deals and effects are the game's own, and are held here as plain JSON values.
"""

from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from pbem.games.auditing import Drawn
from pbem.games.titles import DEFAULT_TITLE

FORMAT = 2  # what a new log names; a log of format 1 may go on with the events of format 2

Digest = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
Via: TypeAlias = Literal["link", "reply", "api", "bot"]
SeatChange: TypeAlias = Literal["resigned", "agreed", "host", "unanswered"]
Ending: TypeAlias = Literal["agreed", "host", "lapsed", "handed-over"]
Resumption: TypeAlias = Literal["import", "restore"]


class _Data(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class GameCreated(_Data, frozen=True):
    format: int
    rules: str
    players: Annotated[int, Meta(ge=2, le=4)]
    components: Any
    commitment: Digest
    title: str = ""  # format 1 has none

    @property
    def title_name(self) -> str:
        return self.title or DEFAULT_TITLE


class RandomnessAdded(_Data, frozen=True):
    """Colours are not drawn yet, so a player is known by their place in the invitation, from 0."""

    place: int
    digest: Digest


class GameStarted(_Data, frozen=True):
    seating: tuple[int, ...]  # the place of each colour, in order of play
    seating_drawn: bool
    deal: Any
    draws: int  # the dice counter after this event
    drawn: Drawn = ()  # the deal's draws, unless the deal itself spells them out


class MovePlayed(_Data, frozen=True):
    player: str
    move: str
    via: Via
    rules_version: int
    effects: tuple[Any, ...]
    draws: int
    drawn: Drawn = ()


class MoveTakenBack(_Data, frozen=True):
    """The position is again as before this player's last move. The dice counter stays."""

    player: str
    seq: int  # of that move; any later one is taken back with it
    why: Literal["slip", "agreed"]


class SeatChanged(_Data, frozen=True):
    player: str
    to: Literal["bot", "person"]
    why: SeatChange


class GameEnded(_Data, frozen=True):
    """The game stops before its end. It has a result only if `ScoredAsItStood` follows."""

    why: Ending


class ScoredAsItStood(_Data, frozen=True):
    """The position of a game that was ended counts as its result."""

    scores: dict[str, int]
    winners: tuple[str, ...]


class GameDecided(_Data, frozen=True):
    """A duel is finished off the board: one player resigns, or both agree to a draw."""

    why: Literal["resigned", "drawn"]
    winners: tuple[str, ...]  # both, for a draw


class SecretRevealed(_Data, frozen=True):
    secret: Digest


class GameResumed(_Data, frozen=True):
    """A new stretch of dice begins. If the last secret was not revealed, its dice stay unproven."""

    why: Resumption
    commitment: Digest
    earlier_dice: Literal["revealed", "unproven"]


Event: TypeAlias = (
    GameCreated
    | RandomnessAdded
    | GameStarted
    | MovePlayed
    | MoveTakenBack
    | SeatChanged
    | GameEnded
    | ScoredAsItStood
    | GameDecided
    | SecretRevealed
    | GameResumed
)
EVENT_TYPES: dict[str, type[Event]] = {kind.__name__: kind for kind in get_args(Event)}
