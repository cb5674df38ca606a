"""Why a step is against the rules. `games.cathedral.text.refusals` puts each reason into words."""

from typing import ClassVar

from msgspec import Struct

from pbem.rules.components import Price
from pbem.rules.goods import Goods


class Reason(Struct, frozen=True):
    code: ClassVar[str] = "illegal"


class Illegal(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class GameOver(Reason, frozen=True): ...


class ActionTaken(Reason, frozen=True): ...


class NoAction(Reason, frozen=True): ...


class AlreadyDone(Reason, frozen=True):
    verb: str


class NotAtMarket(Reason, frozen=True): ...


class TooFewRubles(Reason, frozen=True):
    price: int
    held: int


class TooFewMaterials(Reason, frozen=True):
    material: str
    wanted: int
    held: int
    section: str | None = None


class TooLittlePrestige(Reason, frozen=True):
    wanted: int
    held: int


class NoSuchSection(Reason, frozen=True):
    section: str


class AlreadyClaimed(Reason, frozen=True):
    section: str


class NothingBelow(Reason, frozen=True):
    section: str
    below: str


class NoBanners(Reason, frozen=True): ...


class SlotTaken(Reason, frozen=True):
    slot: str


class NotYours(Reason, frozen=True):
    section: str


class AlreadyComplete(Reason, frozen=True):
    section: str


class NotNeeded(Reason, frozen=True):
    section: str
    needs: Goods


class TooFewDeliveries(Reason, frozen=True):
    wanted: int
    left: int


class NotComplete(Reason, frozen=True):
    section: str


class AlreadyDecorated(Reason, frozen=True):
    section: str


class NoOrnament(Reason, frozen=True):
    ornament: str


class WrongGems(Reason, frozen=True): ...


class NotYourDie(Reason, frozen=True):
    die: str


class SpaceFull(Reason, frozen=True):
    space: int


class TakesTooMuch(Reason, frozen=True):
    token: str
    most: int


class WrongWorkshop(Reason, frozen=True):
    slot: str
    die: str


class NoFaceUpTile(Reason, frozen=True):
    slot: str


class VisitOver(Reason, frozen=True): ...


class OtherGuildAction(Reason, frozen=True):
    used: str


class NotRepeatable(Reason, frozen=True):
    action: str


class WrongPayment(Reason, frozen=True):
    terms: Price


class WrongReward(Reason, frozen=True):
    terms: Price


class NoRoom(Reason, frozen=True):
    wanted: int
    room: int


class SupplyShort(Reason, frozen=True):
    material: str


class CashesNothing(Reason, frozen=True): ...


class CashesOnlyOne(Reason, frozen=True): ...


class NoDiceThere(Reason, frozen=True):
    space: int
