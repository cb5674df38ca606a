import random

import pytest

from pbem.audit.chance import rolls_in
from pbem.audit.luck import ONE_GAME_IN, luck_lines, oddity
from pbem.audit.verify import verify
from pbem.games.auditing import Roll
from pbem.log.dice import Dice
from pbem.rules.goods import DICE
from pbem.rules.setup import roll_die
from tests.support.logs import Log, finished_log

# Each turns a fair roll into the one that is shown.
LOADED = {
    "four rolls in ten are made a six": lambda rng, die, pips: 6 if rng.random() < 0.4 else pips,
    "the white die always shows six": lambda rng, die, pips: 6 if die == "white" else pips,
    "no die ever shows one": lambda rng, die, pips: rng.randint(2, 6),
}


def rolled(seed, count, load=lambda rng, die, pips: pips):
    """Rolls from the real dice, under a secret of their own."""
    rng = random.Random(seed)
    dice = Dice(rng.randbytes(32).hex(), (), 0)
    return [Roll(die, 6, load(rng, die, roll_die(dice.draw))) for die in rng.choices(DICE, k=count)]


def test_fair_games_raise_doubt_no_more_often_than_the_sentence_says():
    doubted = sum(bool(oddity(rolled(seed, 5 + seed % 200), DICE)) for seed in range(1000))
    assert doubted <= 1000 / ONE_GAME_IN


@pytest.mark.parametrize("load", LOADED)
def test_a_loaded_die_is_noticed_within_a_game(load):
    assert sum(bool(oddity(rolled(seed, 80, LOADED[load]), DICE)) for seed in range(100)) >= 95


def test_the_sentence_names_the_die_and_how_rare_that_is():
    rolls = [Roll("red", 6, 1 + n % 6) for n in range(60)] + [Roll("white", 6, 6)] * 9
    assert list(luck_lines(rolls, DICE)) == [
        "Faces in 69 rolls: 1: 10, 2: 10, 3: 10, 4: 10, 5: 10, 6: 19. Chance gives each about 12.",
        "That is unusual: the white die showed 6 in 9 of 9 rolls, and fair dice are that uneven "
        "in at most 1 game in 100.",
    ]


def test_verify_counts_every_roll_since_the_deal():
    log = finished_log()
    drawn_for_moves = log.aggregate.draws - Log().add(0).start().aggregate.draws
    rolls = [roll for each in log.entries for roll in rolls_in(log.aggregate.title, each.event)]
    assert len(rolls) == len(DICE) + drawn_for_moves
    said = "\n".join(verify(log.data).lines)
    assert f"Faces in {len(rolls)} rolls" in said
    assert "ordinary luck" in said
