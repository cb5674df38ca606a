"""Steps as people write them, some with blanks that only the position can fill."""

from typing import TypeAlias

from msgspec import Struct

from pbem.notation.refusals import Ambiguous, FaceNotChosen, OtherToken, Refusal
from pbem.rules import steps
from pbem.rules.market import moved_die, slots_of, visited_space
from pbem.rules.options import guild_uses
from pbem.rules.refusals import Illegal
from pbem.rules.state import Game
from pbem.rules.steps import Step
from pbem.rules.turn import objection, prestige_to_spend


class SomeClaim(Struct, frozen=True):
    section: str
    slots: tuple[str, ...]
    face_up: bool | None


class SomeWorkshop(Struct, frozen=True):
    slots: tuple[str, ...] | None


class SomeCash(Struct, frozen=True):
    pass


class TakeNamed(Struct, frozen=True):
    amount: int | None
    token: str


Wish: TypeAlias = Step | SomeClaim | SomeWorkshop | SomeCash | TakeNamed


def resolve(game: Game, wish: Wish) -> Step:
    """The one step that a wish can mean. If none is legal, the nearest, for the rules to refuse."""
    meanings = _meanings(game, wish)
    if len(meanings) == 1:
        return meanings[0]
    legal = tuple(step for step in meanings if objection(game, step) is None)
    if legal and isinstance(wish, SomeClaim) and wish.face_up is None:
        raise Refusal(FaceNotChosen(), instead=legal)
    if len(legal) > 1:
        raise Refusal(Ambiguous(), instead=legal)
    return legal[0] if legal else _nearest(game, meanings)


def _meanings(game: Game, wish: Wish) -> list[Step]:
    match wish:
        case SomeClaim():
            faces = (True, False) if wish.face_up is None else (wish.face_up,)
            return [steps.Claim(wish.section, slot, up) for slot in wish.slots for up in faces]
        case SomeWorkshop():
            return [steps.UseWorkshop(slot) for slot in wish.slots or slots_of(moved_die(game))]
        case SomeCash():
            return [steps.Cash(n) for n in range(1, max(1, prestige_to_spend(game)) + 1)]
        case TakeNamed():
            if (token := game.token_at(visited_space(game))) != wish.token:
                raise Illegal(OtherToken(token))
            return [steps.Take(wish.amount)]
        case steps.UseGuild():
            uses = guild_uses(game, wish.action)
            fitting = [
                use for use in uses if wish.pay in ((), use.pay) and wish.get in ((), use.get)
            ]
            return list(fitting) or [_with_blanks_filled(wish, uses[0])]
    return [wish]


def _with_blanks_filled(wish: steps.UseGuild, example: steps.UseGuild) -> Step:
    """So that the refusal is about the clause that was written, not the one left out."""
    return steps.UseGuild(wish.action, wish.pay or example.pay, wish.get or example.get)


def _nearest(game: Game, meanings: list[Step]) -> Step:
    """Prefer an empty slot and materials in hand, whose refusal gives the real cause."""

    def distance(step: Step) -> int:
        if isinstance(step, steps.Claim):
            return step.slot in game.mover.workshops
        if isinstance(step, steps.UseGuild):
            held = game.mover.inventory
            return sum(step.pay.count(kind) > held.get(kind, 0) for kind in step.pay)
        return 0

    return min(meanings, key=distance)
