"""A reply that would take too much work is refused, and never guessed at."""

import pytest

from pbem.games.cathedral.reading import candidates
from pbem.games.cathedral.reading.verdict import judge
from pbem.notation.refusals import Ambiguous, TooInvolved, TooLong
from tests.support.games import holding, position
from tests.support.reading import START, outcome, read

FULL = holding("wood wood brick brick stone stone", rubles=30)
MERCHANTS = position(guild="merchants-3", red=FULL)


@pytest.mark.parametrize(("step", "reason"), [("guild a", Ambiguous), ("guild", TooInvolved)])
def test_a_search_of_endless_trades_is_given_up(step, reason, monkeypatch):
    played = []
    decide = candidates.decide
    monkeypatch.setattr(candidates, "decide", lambda *given: played.append(1) or decide(*given))
    verdict = judge(read("move red" + f", {step}" * 25), MERCHANTS)
    assert (type(verdict.refusal.reason), verdict.readings) == (reason, ())
    assert 0 < len(played) < 10_000


def test_a_long_move_in_words_is_within_the_bound():
    trades = [("wood", "gold"), ("wood", "stone"), ("brick", "emerald"), ("brick", "gold")]
    trades += [("stone", "gold"), ("stone", "amethyst")]
    text = "I move red" + "".join(f", then trade {paid} for {got}" for paid, got in trades)
    move = "move red" + "".join(f"; guild a pay {paid} get {got}" for paid, got in trades)
    assert outcome(text, MERCHANTS) == ("plays", move)


def test_notation_needs_no_search():
    move = "move red" + "; guild a pay wood get gold; guild a pay gold get wood" * 12
    assert outcome(move, MERCHANTS) == ("plays", move)


@pytest.mark.parametrize("word", ["hi ", "wood for ", "z, "])
def test_a_flood_of_words_is_refused_with_the_move_above_it(word):
    reply = read("move red\n" + word * (19_000 // len(word)))
    assert isinstance(judge(reply, START).refusal.reason, TooLong)


def test_a_long_letter_is_within_the_bound():
    chat = (f"so the {n} thing is a bit odd, and we may want to talk it over" for n in range(299))
    assert outcome("\n".join(["move red", *chat])) == ("asks", "move red")
