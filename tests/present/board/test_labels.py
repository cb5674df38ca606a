import pytest

from pbem.games.titles import default_title
from pbem.translator import ENGLISH
from tests.support.games import position


@pytest.mark.parametrize("slot", ["red", "blue", "white1"])
def test_a_claim_is_named_whichever_slot_it_takes(slot):
    moves = [f"claim A1 {slot} free", f"claim A1 {slot} pay"]
    free, paid = default_title().labelled(ENGLISH, position(), moves)
    assert free.label == "Claim A1 for free"
    assert paid.label.startswith("Claim A1 and open a workshop: you pay")
