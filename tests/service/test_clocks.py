"""Reminders, deadlines and days away. Every test begins on a Tuesday at noon, UTC."""

import pytest

from pbem.scheduler.once import rehearse
from pbem.service.games.outages import beat
from pbem.service.games.pace import days_left, give_more_time, poke, set_days_away, snooze
from pbem.service.games.seats import Guest
from pbem.service.games.tick import tick
from pbem.service.games.timetable import deadline
from pbem.service.problems import Problem
from tests.support.clubs import TUESDAY_NOON, kinds

HOUR = 3600


def hours_of(club, kind, hours, restarts=False):
    """The hours from the start at which mail of this kind goes, looking once an hour."""
    found = []
    for hour in range(hours):
        if restarts and hour % 24 == 0:
            club.restart()
        sent = club.mail(hours=1)
        found += [(club.now - TUESDAY_NOON) // HOUR for each in sent if each.kind == kind]
    return found


def test_reminders_go_once_each_across_restarts(club):
    club.new_game()
    assert hours_of(club, "reminder", 200, restarts=True) == [24, 72, 168]


def test_a_reminder_answers_the_turn_mail(club):
    club.new_game()
    turn, reminder = club.mail_to("Anna"), club.mail_to("Anna", hours=24)
    assert reminder["In-Reply-To"] == turn["Message-ID"] != reminder["Message-ID"]
    assert (reminder.link, reminder["Reply-To"]) == (turn.link, turn["Reply-To"])


def test_reminders_wait_for_the_readers_morning(club):
    club.new_game(Guest("Anna", "anna@example.org", timezone="Pacific/Auckland"), "Boris")
    assert "Sat 9 Jan 2027, 01:00 (Pacific/Auckland)" in club.mail_to("Anna").text
    assert hours_of(club, "reminder", 40) == [31]


def test_turn_mails_wait_for_the_morning_only_if_the_player_asks(club):
    game = club.new_game()
    club.prefer("Anna", quiet_from=11, quiet_until=15, quiet_turns=True)
    club.prefer("Boris", quiet_from=11, quiet_until=18)
    assert club.mail() == []
    assert hours_of(club, "turn", 4) == [3]
    club.move(game)
    assert kinds(club.mail()) == [("turn", "boris")]


def test_after_an_outage_only_the_latest_reminder_goes(club):
    club.new_game()
    club.mail()
    assert kinds(club.mail(hours=8 * 24)) == [("reminder", "anna")]
    assert club.mail(hours=24) == []


def test_reminders_that_queued_while_mail_was_down_go_as_one(club):
    club.new_game()
    club.mail()
    for _ in range(8):
        club.now += 24 * HOUR
        list(tick(club.club))
    assert kinds(club.mail()) == [("reminder", "anna")]


def test_no_reminder_follows_the_move(club):
    game = club.new_game()
    club.now += 24 * HOUR
    assert list(tick(club.club))
    club.move(game)
    assert kinds(club.mail()) == [("turn", "boris")]


def test_a_dry_run_says_what_is_due_and_changes_nothing(club):
    game = club.new_game()
    club.mail()
    club.now += 24 * HOUR
    before = club.everything_stored()
    assert rehearse(club.club) == [
        f"game {game}: remind (player 1)",
        f"game {game}: mail Reminder is sent",
    ]
    assert club.everything_stored() == before


def test_a_snooze_brings_one_reminder_a_day_later(club):
    game = club.new_game()
    assert hours_of(club, "reminder", 50) == [24]
    club.act(game, "Anna", snooze)
    assert hours_of(club, "reminder", 50) == [74]


def test_by_default_the_game_keeps_waiting(club):
    game = club.new_game()
    club.mail(hours=24 * 365)
    club.mail(hours=48)
    assert (club.table(game).record.moves, club.table(game).running) == (0, True)


def test_the_bot_plays_one_turn_after_a_warning(club):
    game = club.new_game(on_timeout="bot")
    assert hours_of(club, "notice", 73) == [72]
    assert "the bot plays this turn for you" in club.sent[2].text
    assert (
        "the bot played one turn for you"
        in next(each for each in club.sent if each.kind == "notice").text
    )
    table = club.table(game)
    assert (table.record.moves, table.entries()[-1].event.via, len(table.players)) == (1, "bot", 2)


def test_an_outage_costs_nobody_a_turn(club):
    game = club.new_game(on_timeout="bot")
    club.mail()
    club.now += 5 * 24 * HOUR
    list(tick(club.club))
    club.mail(hours=48)  # only now does the warning really leave
    club.mail(hours=23.9)
    assert club.table(game).record.moves == 0
    club.mail(hours=0.1)
    assert club.table(game).record.moves == 1


def test_the_bot_does_not_move_for_someone_who_cannot_be_warned(club):
    game = club.new_game(on_timeout="bot")
    club.unknown_addresses.add("anna@example.org")
    for _ in range(9):
        club.mail(hours=24)
    assert club.table(game).record.moves == 0


def test_snoozing_does_not_put_the_bot_off(club):
    game = club.new_game(on_timeout="bot")
    for _ in range(6):
        club.act(game, "Anna", snooze)
        club.mail(hours=12)
    assert club.table(game).record.moves == 1


def test_anyone_else_can_give_more_time_and_the_warning_starts_afresh(club):
    game = club.new_game(on_timeout="bot")
    hours_of(club, "reminder", 70)
    with pytest.raises(Problem):
        club.act(game, "Anna", give_more_time)
    club.act(game, "Boris", give_more_time)
    assert "Sat 9 Jan 2027, 12:00" in club.mail_to("Anna").text
    assert hours_of(club, "notice", 30) == [96]


def test_a_poke_is_allowed_once_a_day_and_waits_for_the_morning(club):
    game = club.new_game(reminder_hours=())
    club.mail(hours=11)
    club.act(game, "Boris", poke)
    with pytest.raises(Problem):
        club.act(game, "Boris", poke)
    assert hours_of(club, "poke", 24) == [20]
    club.act(game, "Boris", poke)


def test_days_away_stop_the_clock_and_the_table_is_told(club):
    game = club.new_game(on_timeout="bot")
    club.mail()
    set_days_away(club.club, club.person("Anna").id, 5)
    assert "Anna is away. Back: Sun 10 Jan 2027, 12:00." in club.mail_to("Boris").text
    assert hours_of(club, "reminder", 145) == [144]
    assert club.table(game).record.moves == 0


def test_the_player_to_move_reads_of_their_own_absence_only_while_away(club):
    club.new_game()
    link = club.mail_to("Anna").link
    page = club.web.get(link).text
    assert "Deadline for your move:" in page and "Your days away end" not in page
    set_days_away(club.club, club.person("Anna").id, 5)
    assert "Your days away end: Sun 10 Jan 2027, 12:00." in club.web.get(link).text


def test_a_turn_that_opens_during_an_absence_starts_at_the_return(club):
    game = club.new_game()
    set_days_away(club.club, club.person("Boris").id, 10)
    club.move(game)
    assert deadline(club.table(game).row) == TUESDAY_NOON + 13 * 24 * HOUR


def test_the_allowance_is_limited_and_unused_days_come_back(club):
    game, anna = club.new_game(), club.person("Anna").id
    set_days_away(club.club, anna, 30)
    club.now += 9 * 24 * HOUR + 1
    set_days_away(club.club, anna, 0)
    assert days_left(club.club, club.person("Anna")) == 30
    assert deadline(club.table(game).row) == club.now + 72 * HOUR
    with pytest.raises(Problem) as problem:
        set_days_away(club.club, anna, 31)
    assert problem.value.facts == {"days": 30}


def test_an_absence_that_is_taken_back_at_once_still_costs_a_day(club):
    club.new_game()
    for days in (5, 0):
        set_days_away(club.club, club.person("Anna").id, days)
    assert days_left(club.club, club.person("Anna")) == 39


def test_a_digest_stands_for_all_of_a_days_mail(club):
    games = [club.new_game("Anna", "bot") for _ in range(3)]
    club.prefer("Anna", digest=True)
    club.new_game("Anna", "bot", start=False)
    assert hours_of(club, "digest", 21) == [20]
    (digest,) = club.sent
    assert "3 games wait for you" in digest["Subject"]
    assert "you are invited" in digest.text
    for link in digest.links[:3]:
        assert club.web.post(link, data={"move": "move white"}).status_code == 303
    assert [club.table(game).record.moves for game in games] == [1, 1, 1]


def test_turning_the_digest_off_releases_what_it_held(club):
    club.new_game()
    club.prefer("Anna", digest=True)
    assert club.mail() == []
    club.prefer("Anna", digest=False)
    assert kinds(club.mail()) == [("turn", "anna")]
    assert club.mail(hours=21) == []


def test_saving_settings_does_not_use_up_tomorrows_digest(club):
    club.new_game("Anna", "bot", reminder_hours=())
    club.prefer("Anna", digest=True)
    club.mail()
    club.prefer("Anna", digest=True, receipts=False)
    assert club.mail() == []
    club.new_game("Anna", "bot", reminder_hours=())
    assert hours_of(club, "digest", 48) == [20]
    assert "2 games" in club.sent[0]["Subject"]


def test_an_outage_after_the_warning_brings_a_new_warning(club):
    game = club.new_game(on_timeout="bot")
    club.mail(hours=48)
    beat(club.club)
    club.now += 48 * HOUR
    beat(club.club)
    assert kinds(club.mail()) == [("reminder", "anna")]
    club.mail(hours=23.9)
    assert club.table(game).record.moves == 0
    club.mail(hours=0.1)
    assert club.table(game).record.moves == 1


def test_an_invitation_does_not_lapse_during_days_away(club):
    game = club.new_game("Anna", "bot", start=False)
    set_days_away(club.club, club.person("Anna").id, 20)
    club.mail(hours=22 * 24)
    assert club.table(game).running
