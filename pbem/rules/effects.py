"""What a step did. Logs store these under their class and field names, so keep both.

An effect is about the player to move unless it names one. Points in `paid` and `gained` say
why the marker moved; the `MarkerMoved` that follows says where to.
"""

from typing import TypeAlias

from msgspec import Struct, field

from pbem.rules.goods import Goods
from pbem.rules.state import Result


class Fact(Struct, frozen=True, tag=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Exchange(Fact, frozen=True, kw_only=True):
    paid: Goods = field(default_factory=dict)
    gained: Goods = field(default_factory=dict)
    missed: Goods = field(default_factory=dict)  # due, but there was no room or no supply


class SectionClaimed(Exchange, frozen=True):
    section: str
    slot: str
    tile: str
    face_up: bool


class BuildBegun(Exchange, frozen=True):
    pass


class Delivered(Exchange, frozen=True):
    section: str


class SectionCompleted(Exchange, frozen=True):
    section: str


class EndTriggered(Exchange, frozen=True):
    pass


class OrnamentPlaced(Exchange, frozen=True):
    section: str
    ornament: str


class DieMoved(Exchange, frozen=True):
    die: str
    space: int


class TokenTaken(Exchange, frozen=True):
    pass


class WorkshopUsed(Exchange, frozen=True):
    slot: str | None


class GuildUsed(Exchange, frozen=True):
    card: str
    action: str


class Cashed(Exchange, frozen=True):
    pass


class Rerolled(Exchange, frozen=True):
    space: int


class Penalised(Fact, frozen=True):
    player: str
    section: str
    recognition: int


class MarkerMoved(Fact, frozen=True):
    player: str
    to: int


class DiceRolled(Fact, frozen=True):
    space: int
    pips: dict[str, int]


class TurnPassed(Fact, frozen=True):
    to: str


class GameScored(Fact, frozen=True):
    result: Result


Effect: TypeAlias = (
    SectionClaimed
    | BuildBegun
    | Delivered
    | SectionCompleted
    | EndTriggered
    | OrnamentPlaced
    | DieMoved
    | TokenTaken
    | WorkshopUsed
    | GuildUsed
    | Cashed
    | Rerolled
    | Penalised
    | MarkerMoved
    | DiceRolled
    | TurnPassed
    | GameScored
)
