"""Going to market: the die, the token and the workshop."""

from collections.abc import Iterator

from pbem.rules import refusals as no
from pbem.rules.effects import DieMoved, Effect, TokenTaken, WorkshopUsed
from pbem.rules.goods import SPACES, WHITE_SLOTS, Goods, goods, minus
from pbem.rules.inventory import require_rubles, what_fits
from pbem.rules.refusals import Illegal
from pbem.rules.state import Game
from pbem.rules.steps import MoveDie, Take, UseWorkshop

DICE_PER_SPACE = 3


def landing(game: Game, step: MoveDie) -> int:
    die = game.dice[step.die]
    return (die.space - 1 + die.pips + step.extra) % len(SPACES) + 1


def may_push(game: Game, die: str) -> bool:
    return die in ("white", game.to_move)


def move_die(game: Game, step: MoveDie) -> Iterator[Effect]:
    if game.turn.action:
        raise Illegal(no.ActionTaken())
    if step.extra and not may_push(game, step.die):
        raise Illegal(no.NotYourDie(step.die))
    require_rubles(game.mover, step.extra)
    space = landing(game, step)
    there = game.dice_at(space)
    if len(there) - (step.die in there) >= DICE_PER_SPACE:
        raise Illegal(no.SpaceFull(space))
    yield DieMoved(step.die, space, paid=goods(rubles=step.extra))


def moved_die(game: Game) -> str:
    if game.turn.die is None:
        raise Illegal(no.NotAtMarket())
    return game.turn.die


def visited_space(game: Game) -> int:
    return game.dice[moved_die(game)].space


def token_yield(game: Game, space: int, dice: int) -> Goods:
    token = game.token_at(space)
    return {token: game.components.market[token] * dice}


def take(game: Game, step: Take) -> Iterator[Effect]:
    space = visited_space(game)
    if game.turn.taken:
        raise Illegal(no.AlreadyDone("take"))
    offer = token_yield(game, space, len(game.dice_at(space)))
    fitting = what_fits(game, offer, game.mover.room)
    token = game.token_at(space)
    if step.amount is None:
        yield TokenTaken(gained=fitting, missed=minus(offer, fitting))
    elif step.amount <= fitting.get(token, 0):
        yield TokenTaken(gained=goods(**{token: step.amount}))
    else:
        raise Illegal(no.TakesTooMuch(token, fitting.get(token, 0)))


def tile_benefit(game: Game, name: str) -> Goods:
    tile = game.components.tiles[name]
    return token_yield(game, game.dice[tile.die].space, 1) if tile.die else tile.gives


def slots_of(die: str) -> tuple[str, ...]:
    return WHITE_SLOTS if die == "white" else (die,)


def working_slots(game: Game, die: str) -> list[str]:
    """The mover's slots for this die that hold a face-up tile."""
    workshops = game.mover.workshops
    return [slot for slot in slots_of(die) if slot in workshops and workshops[slot].face_up]


def use_workshop(game: Game, step: UseWorkshop) -> Iterator[Effect]:
    die = moved_die(game)
    if game.turn.workshop_used:
        raise Illegal(no.AlreadyDone("workshop"))
    if step.slot is None:
        yield WorkshopUsed(None)
        return
    if step.slot not in slots_of(die):
        raise Illegal(no.WrongWorkshop(step.slot, die))
    if step.slot not in working_slots(game, die):
        raise Illegal(no.NoFaceUpTile(step.slot))
    offer = tile_benefit(game, game.mover.workshops[step.slot].tile)
    fitting = what_fits(game, offer, game.mover.room)
    yield WorkshopUsed(step.slot, gained=fitting, missed=minus(offer, fitting))
