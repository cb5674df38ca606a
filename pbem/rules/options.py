"""Every legal next step. Candidates are proposed here, and `turn` alone judges them."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, product

from pbem.rules import steps
from pbem.rules.cathedral import MATERIAL_FOR, ORNAMENT_FOR, deliveries_left, is_open
from pbem.rules.goods import DICE, GEMS, SLOTS, spread
from pbem.rules.guilds import selections
from pbem.rules.market import may_push, slots_of, token_yield, visited_space
from pbem.rules.state import Game, Section
from pbem.rules.steps import Step
from pbem.rules.turn import objection, prestige_to_spend

_GEM_CHOICES = [gems for count in range(3) for gems in combinations_with_replacement(GEMS, count)]


def next_steps(game: Game) -> list[Step]:
    return [step for step in _candidates(game) if objection(game, step) is None]


def _candidates(game: Game) -> Iterator[Step]:
    if game.turn.action is None:
        yield from _die_moves(game)
        yield from _claims(game)
    if game.turn.die:
        yield from _market_steps(game, game.turn.die)
    if deliveries_left(game):
        for section in game.sections.values():
            yield from _deliveries(game, section)
    if prestige := prestige_to_spend(game):
        yield from map(steps.Cash, range(1, prestige + 1))
        yield from map(steps.Reroll, sorted({die.space for die in game.dice.values()}))
    yield steps.End()


def _die_moves(game: Game) -> Iterator[Step]:
    for die in DICE:
        furthest = game.mover.rubles if may_push(game, die) else 0
        yield from (steps.MoveDie(die, extra) for extra in range(furthest + 1))


def _claims(game: Game) -> Iterator[Step]:
    if not game.mover.banners:
        return
    empty = [slot for slot in SLOTS if slot not in game.mover.workshops]
    for name, section in game.sections.items():
        if is_open(game, section):
            yield from (steps.Claim(name, slot, up) for slot in empty for up in (True, False))


def _market_steps(game: Game, die: str) -> Iterator[Step]:
    space = visited_space(game)
    most = sum(token_yield(game, space, len(game.dice_at(space))).values())
    yield from map(steps.Take, (None, *range(most, -1, -1)))
    yield from map(steps.UseWorkshop, (*slots_of(die), None))
    held = set(game.mover.inventory)
    for letter in "ab":
        yield from (use for use in guild_uses(game, letter) if held.issuperset(use.pay))


def guild_uses(game: Game, letter: str) -> list[steps.UseGuild]:
    """Every way to fill in an action of the visited guild, legal or not."""
    action = game.guild_card_at(visited_space(game)).action(letter)
    ways = product(selections(action.pay), selections(action.get))
    return [steps.UseGuild(letter, pay, get) for pay, get in ways]


def _deliveries(game: Game, section: Section) -> Iterator[Step]:
    held = game.mover.inventory
    if section.complete and not section.ornament:
        if MATERIAL_FOR[ORNAMENT_FOR[section.kind]] in held:
            yield from (steps.Decorate(section.name, gems) for gems in _GEM_CHOICES)
    elif section.owner == game.to_move:
        needed = spread({kind: n for kind, n in game.needs(section).items() if kind in held})
        for count in range(min(len(needed), deliveries_left(game)), 0, -1):
            for materials in dict.fromkeys(combinations(needed, count)):
                yield steps.Build(section.name, materials)
