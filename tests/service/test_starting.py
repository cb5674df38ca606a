import pytest

from pbem.audit.verify import verify
from pbem.log.dice import digest_of_words
from pbem.service.games.ending import close_game
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import accept, decline, rematch, replace_player
from pbem.service.problems import Problem
from tests.support.clubs import guest, kinds


def test_the_game_starts_when_all_have_accepted(club):
    game = club.new_game(start=False)
    invitations = club.mail()
    assert kinds(invitations) == [("invitation", "anna"), ("invitation", "boris")]
    assert all(club.table(game).record.commitment in each.text for each in invitations)
    club.act(game, "Anna", accept, "snow  on domes")
    assert (club.table(game).row.status, club.mail()) == ("inviting", [])
    club.act(game, "Boris", accept)
    assert [letter.kind for letter in club.mail()] == ["turn"]
    assert club.table(game).record.additions == (digest_of_words("snow on domes"),)


def test_invited_players_sit_in_a_random_order(site):
    firsts = set()
    for _ in range(40):
        game = site.new_game("Anna", "bot", start=False)
        site.act(game, "Anna", accept)
        firsts.add(site.table(game).to_move.name)
    assert firsts == {"Anna", "Bot Barma"}


def test_someone_who_never_answers_gets_one_reminder_and_nothing_more(club):
    game = club.new_game(start=False)
    club.act(game, "Anna", accept)
    for _ in range(30):
        club.mail(hours=24 * bool(club.sent))
    assert kinds(club.sent) == [
        ("host", "host"),
        ("invitation", "boris"),
        ("notice", "anna"),
        ("reminder", "boris"),
    ]
    assert club.table(game).record.ending == "lapsed"
    assert verify(club.table(game).log()).record.commitment is None


@pytest.mark.parametrize("successor", [guest("Cyril"), BOT])
def test_after_a_decline_the_host_invites_someone_else(club, successor):
    game = club.new_game(start=False)
    club.mail()
    club.act(game, "Anna", accept)
    club.act(game, "Boris", decline)
    assert kinds(club.mail()) == [("host", "host"), ("notice", "anna")]
    club.act(game, "Boris", replace_player, successor, "host")
    if not successor.bot:
        assert kinds(club.mail()) == [("invitation", "cyril")]
        club.act(game, "Cyril", accept)
    assert club.table(game).row.status == "playing"
    assert "boris@example.org" not in {letter.to for letter in club.mail(hours=24)}


def test_a_cancelled_game_cannot_be_accepted(club):
    game = club.new_game(start=False)
    close_game(club.club, game)
    with pytest.raises(Problem):
        club.act(game, "Anna", accept)
    assert club.mail() == []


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
def test_a_bad_game_is_refused_and_leaves_nothing(club, players, cause):
    before = club.everything_stored()
    with pytest.raises(Problem) as problem:
        club.new_game(*players)
    assert (problem.value.cause, club.everything_stored()) == (cause, before)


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


def test_a_rematch_invites_the_others_once(club):
    game = club.new_game("Anna", "Boris", "bot", rules="simple", turn_hours=24)
    close_game(club.club, game)
    club.mail()
    club.act(game, "Boris", rematch)
    assert kinds(club.mail()) == [("invitation", "anna")]
    again = club.table(club.table(game).row.rematch)
    assert (again.record.rules, again.row.pace.turn_hours, len(again.seats)) == ("simple", 24, 3)
    with pytest.raises(Problem):
        club.act(game, "Anna", rematch)
