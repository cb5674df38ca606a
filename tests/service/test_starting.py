import pytest

from pbem.audit.verify import verify
from pbem.log.dice import digest_of_words
from pbem.service.games.ending import close_game
from pbem.service.games.regrouping import rematch
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import accept, decline, replace_player
from pbem.service.problems import Problem
from tests.support.harness import guest, kinds


def test_the_game_starts_when_all_have_accepted(system):
    game = system.new_game(start=False)
    invitations = system.mail()
    assert kinds(invitations) == [("invitation", "anna"), ("invitation", "boris")]
    assert all(system.table(game).aggregate.commitment in each.text for each in invitations)
    system.act(game, "Anna", accept, "snow  on domes")
    assert (system.table(game).row.status, system.mail()) == ("inviting", [])
    system.act(game, "Boris", accept)
    assert [letter.kind for letter in system.mail()] == ["turn"]
    assert system.table(game).aggregate.additions == (digest_of_words("snow on domes"),)


def test_invited_players_sit_in_a_random_order(site):
    firsts = set()
    for _ in range(40):
        game = site.new_game("Anna", "bot", start=False)
        site.act(game, "Anna", accept)
        firsts.add(site.table(game).to_move.name)
    assert firsts == {"Anna", "Bot Barma"}


def test_someone_who_never_answers_gets_one_reminder_and_nothing_more(system):
    game = system.new_game(start=False)
    system.act(game, "Anna", accept)
    for _ in range(30):
        system.mail(hours=24 * bool(system.sent))
    assert kinds(system.sent) == [
        ("host", "host"),
        ("invitation", "boris"),
        ("notice", "anna"),
        ("reminder", "boris"),
    ]
    assert system.table(game).aggregate.ending == "lapsed"
    assert verify(system.table(game).log()).aggregate.commitment is None


@pytest.mark.parametrize("successor", [guest("Cyril"), BOT])
def test_after_a_decline_the_host_invites_someone_else(system, successor):
    game = system.new_game(start=False)
    system.mail()
    system.act(game, "Anna", accept)
    system.act(game, "Boris", decline)
    assert kinds(system.mail()) == [("host", "host"), ("notice", "anna")]
    system.act(game, "Boris", replace_player, successor, "host")
    if not successor.bot:
        assert kinds(system.mail()) == [("invitation", "cyril"), ("notice", "anna")]
        system.act(game, "Cyril", accept)
    assert system.table(game).row.status == "playing"
    assert "boris@example.org" not in {letter.to for letter in system.mail(hours=24)}


def test_a_cancelled_game_cannot_be_accepted(system):
    game = system.new_game(start=False)
    close_game(system.services, game)
    with pytest.raises(Problem):
        system.act(game, "Anna", accept)
    assert system.mail() == []


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        (["Anna"], "player-count"),
        (["Anna", "bot", "bot", "bot", "bot"], "player-count"),
        (["Anna", Guest("Other", " ANNA@example.org ")], "email-twice"),
        (["Anna", Guest("Boris", "boris@gmail")], "bad-email"),
        (["Anna", Guest("Boris", "a@example.org, b@example.org")], "bad-email"),
        (["Anna", Guest("Boris", "b@example.org\nBcc: c@example.org")], "bad-email"),
        (["Anna", Guest(" \n", "boris@example.org")], "name-missing"),
        (["Anna", Guest("B" * 41, "boris@example.org")], "too-long"),
        (["Anna", Guest("Boris", "boris@example.org", "xx")], "bad-language"),
        (["Anna", Guest("Boris", "boris@example.org", None, "../etc/passwd")], "bad-timezone"),
    ],
)
def test_a_bad_game_is_refused_and_leaves_nothing(system, players, cause):
    before = system.everything_stored()
    with pytest.raises(Problem) as problem:
        system.new_game(*players)
    assert (problem.value.cause, system.everything_stored()) == (cause, before)


def test_what_people_type_is_cleaned(site):
    game = site.new_game(
        Guest(" Anna\t K ", "Anna <ANNA@Example.org>", "EN-gb", "europe/prague"), "bot"
    )
    chosen = site.person("Anna").preferences
    assert (site.table(game).seats[0].name, chosen.language, chosen.timezone) == (
        "Anna K",
        "en",
        "Europe/Prague",
    )


def test_a_rematch_invites_the_others_once_and_a_second_joins_it(system):
    game = system.new_game("Anna", "Boris", "bot", rules="simple", turn_hours=24)
    close_game(system.services, game)
    system.mail()
    system.act(game, "Boris", rematch)
    assert kinds(system.mail()) == [("invitation", "anna")]
    again = system.table(system.table(game).row.rematch)
    assert (again.aggregate.rules, again.row.pace.turn_hours, len(again.seats)) == ("simple", 24, 3)
    assert system.act(game, "Anna", rematch).row.id == again.row.id
    assert (system.table(again.row.id).row.status, system.store.games.count()) == ("playing", 2)
