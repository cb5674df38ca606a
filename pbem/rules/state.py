"""A position in a game. Its mappings are replaced, never changed."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from pbem.rules.components import Card, Components, GuildCard
from pbem.rules.goods import DICE, Goods, minus
from pbem.rules.rulesets import Rules

BANNERS = 6
INVENTORY_PLACES = 10
BANNERS_OUTSIDE_INVENTORY = 2


class Workshop(Struct, frozen=True):
    tile: str
    face_up: bool


class Player(Struct, frozen=True):
    colour: str
    position: int
    rubles: int
    banners: int
    inventory: Goods
    ornaments: Mapping[str, int]
    workshops: Mapping[str, Workshop]

    @property
    def capacity(self) -> int:
        inside = self.banners - BANNERS_OUTSIDE_INVENTORY
        return INVENTORY_PLACES - inside if inside > 0 else INVENTORY_PLACES

    @property
    def room(self) -> int:
        return self.capacity - sum(self.inventory.values())


class Section(Struct, frozen=True):
    tower: str
    level: int
    kind: str
    card: str
    tile: str | None
    delivered: Goods
    owner: str | None = None
    complete: bool = False
    ornament: str | None = None

    @property
    def name(self) -> str:
        return f"{self.tower}{self.level}"


class Die(Struct, frozen=True):
    space: int
    pips: int


class Turn(Struct, frozen=True):
    """What the player to move has done so far."""

    action: Literal["claim", "build", "market"] | None = None
    die: str | None = None
    taken: bool = False
    workshop_used: bool = False
    guild_action: str | None = None
    visiting_guild: bool = False
    deliveries: int = 0
    cashed: bool = False
    rerolled: bool = False


class Score(Struct, frozen=True):
    track: int
    leftovers: int
    towers: dict[str, int]
    total: int


class Result(Struct, frozen=True):
    scores: dict[str, Score]
    winners: tuple[str, ...]


class Game(Struct, frozen=True):
    components: Components
    rules: Rules
    guilds: tuple[str, ...]
    tokens: tuple[str, ...]
    dice: Mapping[str, Die]
    players: Mapping[str, Player]
    sections: Mapping[str, Section]
    to_move: str  # once there is a result, whoever moved last
    turn: Turn = Turn()
    turn_number: int = 1
    end_triggered_by: str | None = None
    result: Result | None = None

    @property
    def mover(self) -> Player:
        return self.players[self.to_move]

    @property
    def towers(self) -> dict[str, list[Section]]:
        """Each tower from its base up."""
        towers: dict[str, list[Section]] = {}
        for section in self.sections.values():
            towers.setdefault(section.tower, []).append(section)
        return towers

    def card(self, section: Section) -> Card:
        return self.components.cards[section.kind][section.card]

    def needs(self, section: Section) -> Goods:
        return {} if section.complete else minus(self.card(section).cost, section.delivered)

    def token_at(self, space: int) -> str:
        return self.tokens[space - 1]

    def guild_at(self, space: int) -> str:
        return self.guilds[(space - 1) // 2]

    def guild_kind_at(self, space: int) -> str:
        return self.components.guild_of(self.guild_at(space))

    def guild_card_at(self, space: int) -> GuildCard:
        return self.components.guild_card(self.guild_at(space))

    def dice_at(self, space: int) -> list[str]:
        return [die for die in DICE if self.dice[die].space == space]

    def pips_at(self, space: int) -> dict[str, int]:
        return {die: self.dice[die].pips for die in self.dice_at(space)}

    def supply(self, material: str) -> int:
        left = self.components.supply[material]
        for player in self.players.values():
            left -= player.inventory.get(material, 0)
        for section in self.sections.values():
            if section.delivered:
                left -= section.delivered.get(material, 0)
        return left
