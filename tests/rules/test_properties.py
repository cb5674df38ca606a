"""What holds in every position of random games."""

import random
from functools import reduce
from itertools import combinations_with_replacement, product

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.notation.moves import draft, play
from pbem.notation.reading import read_move
from pbem.notation.writing import write_step
from pbem.rules import effects, steps
from pbem.rules.evolve import evolve
from pbem.rules.goods import DICE, MATERIALS, SLOTS, minus, plus
from pbem.rules.options import next_steps
from pbem.rules.refusals import Illegal
from pbem.rules.turn import decide
from tests.support.games import COMPONENTS, random_game

pytestmark = pytest.mark.slow

games = st.tuples(st.integers(0, 10**6), st.integers(2, 4), st.sampled_from(["standard", "simple"]))
HANDFULS = [each for n in range(5) for each in combinations_with_replacement(MATERIALS, n)]


@given(games)
@settings(max_examples=15)
def test_materials_are_conserved(seed):
    """A supply kept by its own books, from the effects alone, agrees with the position."""
    supply = COMPONENTS.supply
    for before, move in random_game(*seed):
        for effect in move.effects:
            if isinstance(effect, effects.SectionCompleted):
                supply = plus(supply, before.card(before.sections[effect.section]).cost)
            elif isinstance(effect, effects.Exchange) and not isinstance(effect, effects.Delivered):
                supply = plus(supply, minus(effect.paid, effect.gained))
        game = move.after
        assert all(0 <= supply.get(kind, 0) == game.supply(kind) for kind in MATERIALS)
        for player in game.players.values():
            assert min(player.room, player.rubles, player.position, *player.inventory.values()) >= 0
        assert all(len(game.dice_at(space)) <= 3 for space in range(1, 9))


@given(games)
@settings(max_examples=15)
def test_replaying_stored_effects_gives_the_live_state(seed):
    for before, move in random_game(*seed):
        stored = msgspec.json.encode(move.effects)
        assert (
            reduce(evolve, msgspec.json.decode(stored, type=list[effects.Effect]), before)
            == move.after
        )


@given(games)
@settings(max_examples=10)
def test_the_notation_round_trips(seed):
    for before, move in random_game(*seed):
        assert play(before, move.notation).notation == move.notation
        for step in next_steps(before):
            assert [each.wish for each in read_move(write_step(step))] == [step]


def conceivable_steps(game):
    sections = [*game.sections, "Z9"]
    yield from (steps.Claim(*each) for each in product(sections, SLOTS, (True, False)))
    yield from (steps.Build(*each) for each in product(sections, HANDFULS))
    yield from (steps.Decorate(*each) for each in product(sections, HANDFULS[:84]))
    yield from (steps.MoveDie(*each) for each in product(DICE, range(game.mover.rubles + 3)))
    yield from (steps.UseGuild(*each) for each in product("ab", HANDFULS[:84], HANDFULS[:28]))
    yield from map(steps.UseWorkshop, (*SLOTS, None))
    yield from (kind(n) for kind in (steps.Take, steps.Cash, steps.Reroll) for n in range(45))
    yield from (steps.Take(), steps.End())


def is_accepted(game, step):
    try:
        decide(game, step)
    except Illegal:
        return False
    return True


@given(games)
@settings(max_examples=8)
def test_every_offered_step_is_accepted_and_no_other(seed):
    rng = random.Random(seed[0])
    for before, move in rng.sample(list(random_game(*seed)), 12):
        so_far = move.steps[: rng.randrange(len(move.steps))]
        game = draft(before, "; ".join(map(write_step, so_far))).after
        assert {step for step in conceivable_steps(game) if is_accepted(game, step)} == set(
            next_steps(game)
        )
