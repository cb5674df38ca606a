"""Claiming, building and decorating sections."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbem.rules import effects as fx
from pbem.rules import refusals as no
from pbem.rules.goods import GEMS, Goods, goods, minus, tally
from pbem.rules.inventory import require_materials, require_rubles, what_fits
from pbem.rules.market import tile_benefit
from pbem.rules.refusals import Illegal
from pbem.rules.state import BANNERS, Game, Section
from pbem.rules.steps import Build, Claim, Decorate

DELIVERIES_PER_BUILD = 3
PRESTIGE_FOR_ENDING = 3
ORNAMENT_FOR = {"base": "door", "middle": "arch", "dome": "cross"}
MATERIAL_FOR = {"door": "wood", "arch": "stone", "cross": "gold"}


def section_named(game: Game, name: str) -> Section:
    if name not in game.sections:
        raise Illegal(no.NoSuchSection(name))
    return game.sections[name]


def is_open(game: Game, section: Section) -> bool:
    """Whether a banner could go on it."""
    if section.owner is not None:
        return False
    below = game.sections.get(f"{section.tower}{section.level - 1}")
    return below is None or below.owner is not None


def claim(game: Game, step: Claim) -> Iterator[fx.Effect]:
    if game.turn.action:
        raise Illegal(no.ActionTaken())
    section, player = section_named(game, step.section), game.mover
    if not player.banners:
        raise Illegal(no.NoBanners())
    if section.tile is None:
        raise Illegal(no.AlreadyClaimed(section.name))
    if not is_open(game, section):
        raise Illegal(no.NothingBelow(section.name, f"{section.tower}{section.level - 1}"))
    if step.slot in player.workshops:
        raise Illegal(no.SlotTaken(step.slot))
    price = game.components.workshops[step.slot] if step.face_up else 0
    require_rubles(player, price)
    offer = tile_benefit(game, section.tile) if step.face_up else {}
    fitting = what_fits(game, offer, replace(player, banners=player.banners - 1).room)
    yield fx.SectionClaimed(
        section.name,
        step.slot,
        section.tile,
        step.face_up,
        paid=goods(rubles=price),
        gained=fitting,
        missed=minus(offer, fitting),
    )


def deliveries_left(game: Game) -> int:
    return game.turn.deliveries if game.turn.action else DELIVERIES_PER_BUILD


def _use_deliveries(game: Game, materials: Goods, section: Section) -> Iterator[fx.Effect]:
    if game.turn.action == "claim":
        raise Illegal(no.ActionTaken())
    if (wanted := sum(materials.values())) > deliveries_left(game):
        raise Illegal(no.TooFewDeliveries(wanted, deliveries_left(game)))
    require_materials(game.mover, materials, section.name)
    if game.turn.action is None:
        yield fx.BuildBegun(gained=goods(deliveries=DELIVERIES_PER_BUILD))


def build(game: Game, step: Build) -> Iterator[fx.Effect]:
    section = section_named(game, step.section)
    if section.owner != game.to_move:
        raise Illegal(no.NotYours(section.name))
    if section.complete:
        raise Illegal(no.AlreadyComplete(section.name))
    materials, needs = tally(step.materials), game.needs(section)
    if not materials or any(amount > needs.get(kind, 0) for kind, amount in materials.items()):
        raise Illegal(no.NotNeeded(section.name, needs))
    yield from _use_deliveries(game, materials, section)
    yield fx.Delivered(section.name, paid=materials)
    if materials == needs:
        yield from _complete(game, section)


def completes(game: Game, step: Build) -> bool:
    return tally(step.materials) == game.needs(game.sections[step.section])


def _complete(game: Game, section: Section) -> Iterator[fx.Effect]:
    yield fx.SectionCompleted(section.name, gained=game.card(section).reward)
    if game.rules.penalises_unfinished:
        yield from _penalties(game.towers[section.tower], section)
    if game.end_triggered_by is None and completed_by(game, game.to_move) + 1 == BANNERS:
        yield fx.EndTriggered(gained=goods(prestige=PRESTIGE_FOR_ENDING))


def _penalties(tower: list[Section], completed: Section) -> Iterator[fx.Effect]:
    for late in tower[: completed.level - 1]:
        if late.owner and not late.complete:
            above = [each for each in tower[late.level :] if each.complete or each is completed]
            if loss := sum(each.owner != late.owner for each in above):
                yield fx.Penalised(late.owner, late.name, loss)


def completed_by(game: Game, colour: str) -> int:
    return sum(section.complete and section.owner == colour for section in game.sections.values())


def decorate(game: Game, step: Decorate) -> Iterator[fx.Effect]:
    section = section_named(game, step.section)
    ornament = ORNAMENT_FOR[section.kind]
    if not section.complete:
        raise Illegal(no.NotComplete(section.name))
    if section.ornament:
        raise Illegal(no.AlreadyDecorated(section.name))
    if ornament not in game.mover.ornaments:
        raise Illegal(no.NoOrnament(ornament))
    if len(step.gems) > 2 or not set(step.gems) <= set(GEMS):
        raise Illegal(no.WrongGems())
    materials = tally((MATERIAL_FOR[ornament], *step.gems))
    yield from _use_deliveries(game, materials, section)
    reward = goods(prestige=prestige_for_gems(game, step.gems))
    yield fx.OrnamentPlaced(section.name, ornament, paid=materials, gained=reward)


def prestige_for_gems(game: Game, gems: tuple[str, ...]) -> int:
    if len(gems) < 2:
        return len(gems)
    return game.rules.prestige_for_like_gems if gems[0] == gems[1] else 3
