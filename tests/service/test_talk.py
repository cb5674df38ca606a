"""Talk reaches every other player exactly once by mail."""

import random
from collections import Counter

import pytest

from pbem.service.games.talk import remarks, say
from tests.support.harness import address, kinds

NAMES = ("Anna", "Boris", "Cyril")


def heard(site, text):
    return Counter(
        {
            name: n
            for name in NAMES
            if (n := sum(each.text.count(text) for each in site.sent if each.to == address(name)))
        }
    )


@pytest.mark.slow
@pytest.mark.parametrize("digest", [False, True])
def test_every_remark_reaches_each_other_player_once(site, digest):
    game, rng, said = site.new_game(*NAMES), random.Random(3), {}
    site.prefer("Cyril", digest=digest)
    for number in range(60):
        if rng.random() < 0.3:
            site.move(game, "move white; take 0" if number == 0 else None)
        else:
            said[f"remark {number}!"] = name = rng.choice(NAMES)
            site.act(game, name, say, f"remark {number}!")
        if rng.random() < 0.4:
            site.mail(hours=rng.choice([0, 0.2, 5]))
    for _ in range(12):  # two mornings, as a digest has room for only so much
        site.mail(hours=5)
    for text, speaker in said.items():
        assert heard(site, text) == {name: 1 for name in NAMES if name != speaker}
    assert [each.text for each in remarks(site.table(game))] == list(said)


@pytest.mark.slow
def test_words_after_the_last_move_are_mailed(system):
    game = system.new_game("Anna", "Boris")
    system.finish(game)
    system.mail()
    system.act(game, "Anna", say, "GG")
    (letter,) = system.mail()
    assert (letter.kind, letter.to, "Anna: GG" in letter.text) == ("talk", address("Boris"), True)


def test_words_with_a_move_come_in_the_turn_mail_alone(site):
    game = site.new_game()
    site.mail()
    site.act(game, "Anna", say, "Your go")
    site.move(game)
    assert (kinds(site.mail()), heard(site, "Your go")) == ([("turn", "boris")], {"Boris": 1})


def test_a_long_conversation_is_a_few_mails_and_none_of_it_is_lost(site):
    game = site.new_game()
    site.mail()
    for _ in range(45):
        site.act(game, "Anna", say, "yes")
        site.mail()
    site.mail(hours=0.5)
    assert (heard(site, "Anna: yes"), len(site.sent)) == ({"Boris": 45}, 4)


def test_words_that_come_again_with_a_corrected_move_are_said_once(site):
    game = site.new_game()
    for _ in range(2):
        site.act(game, "Anna", say, "Good luck", True)
    assert len(remarks(site.table(game))) == 1
