"""The shape of a component set: every number that is printed in the box."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct, json

from pbem.rules.goods import DICE, GUILDS, MATERIALS, SECTION_KINDS, SLOTS, TOKENS, Goods, goods


def _one_of(names: tuple[str, ...]) -> Meta:
    return Meta(pattern=rf"^({'|'.join(names)})\Z")


Count = Annotated[int, Meta(ge=0, le=99)]
Amount = Annotated[int, Meta(ge=1, le=99)]
Handful = Annotated[int, Meta(ge=0, le=4)]
Position = Annotated[int, Meta(ge=0, le=999)]
Name = Annotated[str, Meta(min_length=1, max_length=60)]
Material = Annotated[str, _one_of(MATERIALS)]
Token = Annotated[str, _one_of(TOKENS)]
Plan = Annotated[tuple[Annotated[int, Meta(ge=2, le=8)], ...], Meta(min_length=1, max_length=8)]


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Track(Part, frozen=True):
    start: Position
    marks: Annotated[tuple[Position, ...], Meta(min_length=1)]


class Card(Part, frozen=True):
    cost: Annotated[dict[Material, Amount], Meta(min_length=1)]
    recognition: Count = 0
    rubles: Count = 0

    @property
    def reward(self) -> Goods:
        return goods(recognition=self.recognition, rubles=self.rubles)


class Tile(Part, frozen=True):
    gives: dict[Token, Amount] = {}  # msgspec copies an empty default
    die: Annotated[str, _one_of(DICE)] | None = None
    min_players: Annotated[int, Meta(ge=2, le=4)] = 2


class Price(Part, frozen=True, dict=True):
    """`materials` are of the player's choice, within `of` and `mix`."""

    rubles: Count = 0
    materials: Handful = 0
    of: Annotated[tuple[Material, ...], Meta(min_length=1)] = MATERIALS
    mix: Literal["alike", "different"] | None = None

    @cached_property
    def fixed(self) -> Goods:
        """All but the materials."""
        return goods(rubles=self.rubles)


class Reward(Price, frozen=True):
    recognition: Count = 0
    prestige: Count = 0
    deliveries: Count = 0

    @cached_property
    def fixed(self) -> Goods:
        return goods(
            rubles=self.rubles,
            recognition=self.recognition,
            prestige=self.prestige,
            deliveries=self.deliveries,
        )


class GuildAction(Part, frozen=True):
    get: Reward
    pay: Price = Price()
    repeat: bool = False


class GuildCard(Part, frozen=True):
    a: GuildAction
    b: GuildAction

    def action(self, letter: str) -> GuildAction:
        return self.a if letter == "a" else self.b


class Components(Part, frozen=True, dict=True):
    name: Name
    starting_rubles: Annotated[tuple[Count, ...], Meta(min_length=4, max_length=4)]
    track: Track
    supply: dict[Material, Amount]
    market: dict[Token, Amount]
    workshops: dict[Annotated[str, _one_of(SLOTS)], Count]
    plans: dict[Annotated[str, _one_of(("2", "3", "4"))], tuple[Plan, ...]]
    cards: dict[Annotated[str, _one_of(SECTION_KINDS)], dict[Name, Card]]
    tiles: dict[Name, Tile]
    guilds: dict[Annotated[str, _one_of(GUILDS)], dict[Name, GuildCard]]

    @cached_property
    def as_json(self) -> Raw:
        """Most of every answer of the API, so it is encoded once."""
        return Raw(json.encode(self))

    def guild_of(self, card: str) -> str:
        for guild, cards in self.guilds.items():
            if card in cards:
                return guild
        raise KeyError(card)

    def guild_card(self, card: str) -> GuildCard:
        return self.guilds[self.guild_of(card)][card]

    def tiles_for(self, players: int) -> list[str]:
        return sorted(name for name, tile in self.tiles.items() if tile.min_players <= players)
