"""What a player can ask for. Materials are listed in the order of `MATERIALS`."""

from typing import TypeAlias

from msgspec import Struct


class Claim(Struct, frozen=True):
    section: str
    slot: str
    face_up: bool


class Build(Struct, frozen=True):
    section: str
    materials: tuple[str, ...]


class Decorate(Struct, frozen=True):
    section: str
    gems: tuple[str, ...] = ()


class MoveDie(Struct, frozen=True):
    die: str
    extra: int = 0


class Take(Struct, frozen=True):
    amount: int | None = None  # None takes as much as possible


class UseWorkshop(Struct, frozen=True):
    slot: str | None


class UseGuild(Struct, frozen=True):
    action: str
    pay: tuple[str, ...] = ()
    get: tuple[str, ...] = ()


class Cash(Struct, frozen=True):
    prestige: int


class Reroll(Struct, frozen=True):
    space: int


class End(Struct, frozen=True):
    pass


Step: TypeAlias = (
    Claim | Build | Decorate | MoveDie | Take | UseWorkshop | UseGuild | Cash | Reroll | End
)
