"""Mail from real clients and servers."""

import pytest

from pbem.mail.reading.bounces import read_bounce
from pbem.mail.reading.letter import read_letter
from tests.support.reading import outcome
from tests.support.replies import readdressed, sample_with_move, samples

ANNA, US = "anna@example.org", "play+token@example.org"


def each_sample(folder):
    return pytest.mark.parametrize("path", samples(folder), ids=lambda path: path.name)


@each_sample("replies")
@pytest.mark.parametrize(
    ("text", "move"), [("move red", "move red"), ("posuň červenou\ncech b", "move red; guild b")]
)
def test_a_reply_plays_the_move_put_in_it(path, text, move):
    raw = sample_with_move(path, text, ANNA, US)
    letter = read_letter(raw, ANNA)
    assert (letter.sender, letter.recipients, letter.automatic) == (ANNA, (US,), False)
    assert outcome(letter.body, names=["Alex"]) == ("plays", move)
    assert read_bounce(raw) is None


@each_sample("automatic")
def test_automatic_mail_is_known_even_from_a_players_address(path):
    assert read_letter(readdressed(path, US)).automatic
    assert read_letter(readdressed(path, US, ANNA), ANNA).automatic


@each_sample("automatic")
def test_bounces_are_told_from_complaints_and_away_notices(path):
    bounce = read_bounce(readdressed(path, US))
    if path.name.startswith(("arf", "rfc3834")):
        assert bounce is None
    else:
        assert 0 < len(bounce.reason) <= 200
