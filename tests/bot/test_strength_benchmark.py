import pytest

from benchmarks.bot_strength import Outcome, outcome, wilson_interval
from pbem.rules.state import Result, Score


def test_the_interval_is_wilsons():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_the_next_seat_can_be_outscored_in_a_lost_game():
    totals = {"red": 10, "blue": 30, "green": 20}
    scores = {colour: Score(total, 0, {}, total) for colour, total in totals.items()}
    assert outcome(Result(scores, ("blue",)), "green", turns=60) == Outcome(
        won=False, outscored_next=True, lead=-10, rounds=20
    )
