"""Steps worth trying. Twins and plainly hopeless ones are left out; the rules judge the rest."""

from collections.abc import Iterator
from itertools import combinations, product

from pbem.rules import steps
from pbem.rules.cathedral import MATERIAL_FOR, ORNAMENT_FOR, deliveries_left, is_open
from pbem.rules.components import GuildAction
from pbem.rules.goods import DICE, GEMS, SLOTS, WHITE_SLOTS, Goods, minus, plus, spread, tally
from pbem.rules.guilds import selections
from pbem.rules.market import may_push
from pbem.rules.state import Game, Section

MOST_SELECTIONS = 6  # of what to pay a guild, and of what to get


def die_moves(game: Game, furthest_push: int) -> Iterator[steps.MoveDie]:
    for die in DICE:
        furthest = min(furthest_push, game.mover.rubles) if may_push(game, die) else 0
        yield from (steps.MoveDie(die, extra) for extra in range(furthest + 1))


def claims(game: Game, every_slot: bool) -> Iterator[steps.Claim]:
    if not game.mover.banners:
        return
    prices = game.components.workshops
    empty = [slot for slot in SLOTS if slot not in game.mover.workshops]
    empty.sort(key=lambda slot: (prices[slot], slot not in (game.to_move, *WHITE_SLOTS)))
    affordable = [slot for slot in empty if prices[slot] <= game.mover.rubles]
    for name, section in game.sections.items():
        if section.owner is None and is_open(game, section):
            yield steps.Claim(name, empty[-1], face_up=False)
            for slot in affordable if every_slot else affordable[:1]:
                yield steps.Claim(name, slot, face_up=True)


def deliveries(game: Game) -> Iterator[steps.Build | steps.Decorate]:
    most, player = deliveries_left(game), game.mover
    if not most or not player.inventory:
        return
    for section in game.sections.values():
        if section.complete and not section.ornament:
            yield from _ornaments(game, section, most)
        elif section.owner == player.colour and not section.complete:
            usable = _held(game, game.needs(section))
            for count in range(min(most, len(usable)), 0, -1):
                for materials in dict.fromkeys(combinations(usable, count)):
                    yield steps.Build(section.name, materials)


def _ornaments(game: Game, section: Section, most: int) -> Iterator[steps.Decorate]:
    ornament = ORNAMENT_FOR[section.kind]
    if ornament in game.mover.ornaments and MATERIAL_FOR[ornament] in game.mover.inventory:
        gems = _held(game, dict.fromkeys(GEMS, 2))
        for count in range(min(most, 3)):
            for chosen in dict.fromkeys(combinations(gems, count)):
                yield steps.Decorate(section.name, chosen)


def _held(game: Game, wanted: Goods) -> tuple[str, ...]:
    inventory = game.mover.inventory
    return spread({kind: min(most, inventory.get(kind, 0)) for kind, most in wanted.items()})


def guild_uses(game: Game, letter: str, action: GuildAction) -> list[steps.UseGuild]:
    player = game.mover
    if action.pay.rubles > player.rubles:
        return []
    pays = [
        pay
        for pay in selections(action.pay)
        if all(pay.count(kind) <= player.inventory.get(kind, 0) for kind in pay)
    ]
    gets = list(selections(action.get))
    if max(len(pays), len(gets)) > MOST_SELECTIONS:
        lacking = _lacking(game)
        pays.sort(key=lambda pay: -_overlap(pay, minus({}, lacking)))
        gets.sort(key=lambda get: -_overlap(get, lacking))
    ways = product(pays[:MOST_SELECTIONS], gets[:MOST_SELECTIONS])
    return [steps.UseGuild(letter, pay, get) for pay, get in ways]


def _lacking(game: Game) -> Goods:
    """What the mover's sections need beyond the inventory. A surplus is negative."""
    lacking = minus({}, game.mover.inventory)
    for section in game.sections.values():
        if section.owner == game.to_move:
            lacking = plus(lacking, game.needs(section))
    return lacking


def _overlap(materials: tuple[str, ...], amounts: Goods) -> int:
    return sum(min(count, max(0, amounts.get(kind, 0))) for kind, count in tally(materials).items())
