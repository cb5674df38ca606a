from collections import Counter
from itertools import permutations

import pytest

from pbem.log.dice import Dice, commitment_to, digest_of_words, new_secret
from pbem.rules.setup import shuffled
from tests.audit.forgeries import VECTORS

SECRET = "5a" * 32


@pytest.mark.parametrize("case", VECTORS["commitments"])
def test_the_published_commitments(case):
    assert commitment_to(case["secret"]) == case["commitment"]


@pytest.mark.parametrize("case", VECTORS["words"])
def test_the_published_digests_of_words(case):
    assert digest_of_words(case["words"]) == case["digest"]


@pytest.mark.parametrize("case", VECTORS["draws"])
def test_the_published_draws(case):
    dice = Dice(case["secret"], case["additions"], case["counter"])
    assert [dice.draw(case["choices"]) for _ in case["values"]] == case["values"]
    assert dice.counter == case["counter_after"]


def test_secrets_are_fresh_and_of_32_bytes():
    secrets = {bytes.fromhex(new_secret()) for _ in range(20)}
    assert [len(secret) for secret in secrets] == [32] * 20


def chi_squared(samples, outcomes):
    counts, expected = Counter(samples), len(samples) / len(outcomes)
    return sum((counts[outcome] - expected) ** 2 / expected for outcome in outcomes)


def test_faces_and_pairs_of_faces_are_even():
    dice = Dice(SECRET, (), 0)
    pairs = [6 * dice.draw(6) + dice.draw(6) for _ in range(18_000)]
    assert chi_squared(pairs, range(36)) < 66.6  # the 0.1% point for 35 degrees of freedom


def test_every_order_of_a_shuffle_is_as_likely():
    dice = Dice(SECRET, (), 0)
    orders = [tuple(shuffled("abcd", dice.draw)) for _ in range(6_000)]
    assert chi_squared(orders, list(permutations("abcd"))) < 49.7  # likewise, for 23


def test_there_is_no_modulo_bias():
    """Of three quarters of the range, a plain remainder would put half in the lowest third."""
    dice = Dice(SECRET, (), 0)
    thirds = [dice.draw(3 * 2**30) // 2**30 for _ in range(6_000)]
    assert chi_squared(thirds, range(3)) < 13.8  # likewise, for 2
