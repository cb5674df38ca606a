"""Reminders, deadlines and days away. Every test begins on a Tuesday at noon, UTC."""

import pytest

from pbem.scheduler.once import list_due
from pbem.service.games.absence import days_left, set_days_away
from pbem.service.games.outages import record_heartbeat
from pbem.service.games.pace import give_more_time, poke, snooze
from pbem.service.games.seats import Guest
from pbem.service.games.tick import tick
from pbem.service.games.timetable import timetable_of
from pbem.service.problems import Problem
from tests.support.forms import Forms
from tests.support.harness import TUESDAY_NOON, kinds

pytestmark = pytest.mark.slow

HOUR = 3600


def hours_of(system, kind, hours, restarts=False):
    """The hours from the start at which mail of this kind goes, looking once an hour."""
    found = []
    for hour in range(hours):
        if restarts and hour % 24 == 0:
            system.restart()
        sent = system.mail(hours=1)
        found += [(system.now - TUESDAY_NOON) // HOUR for each in sent if each.kind == kind]
    return found


def test_reminders_go_once_each_across_restarts(system):
    system.new_game()
    assert hours_of(system, "reminder", 200, restarts=True) == [24, 72, 168]


def test_a_reminder_answers_the_turn_mail(system):
    system.new_game()
    turn, reminder = system.mail_to("Anna"), system.mail_to("Anna", hours=24)
    assert reminder["In-Reply-To"] == turn["Message-ID"] != reminder["Message-ID"]
    assert (reminder.link, reminder["Reply-To"]) == (turn.link, turn["Reply-To"])


def test_reminders_wait_for_the_readers_morning(system):
    system.new_game(Guest("Anna", "anna@example.org", timezone="Pacific/Auckland"), "Boris")
    assert "Sat 9 Jan 2027, 01:00 (Pacific/Auckland)" in system.mail_to("Anna").text
    assert hours_of(system, "reminder", 40) == [31]


def test_turn_mails_wait_for_the_morning_only_if_the_player_asks(system):
    game = system.new_game()
    system.prefer("Anna", quiet_from=11, quiet_until=15, quiet_turns=True)
    system.prefer("Boris", quiet_from=11, quiet_until=18)
    assert system.mail() == []
    assert hours_of(system, "turn", 4) == [3]
    system.move(game)
    assert kinds(system.mail()) == [("turn", "boris")]


def test_after_an_outage_only_the_latest_reminder_goes(system):
    system.new_game()
    system.mail()
    assert kinds(system.mail(hours=8 * 24)) == [("reminder", "anna")]
    assert system.mail(hours=24) == []


def test_reminders_that_queued_while_mail_was_down_go_as_one(system):
    system.new_game()
    system.mail()
    for _ in range(8):
        system.now += 24 * HOUR
        list(tick(system.services))
    assert kinds(system.mail()) == [("reminder", "anna")]


def test_no_reminder_follows_the_move(system):
    game = system.new_game()
    system.now += 24 * HOUR
    assert list(tick(system.services))
    system.move(game)
    assert kinds(system.mail()) == [("turn", "boris")]


def test_a_dry_run_says_what_is_due_and_changes_nothing(system):
    game = system.new_game()
    system.mail()
    system.now += 24 * HOUR
    before = system.everything_stored()
    assert list_due(system.services) == [
        f"game {game}: remind (player 1)",
        f"game {game}: mail Reminder is sent",
    ]
    assert system.everything_stored() == before


def test_a_snooze_brings_one_reminder_a_day_later(system):
    game = system.new_game()
    assert hours_of(system, "reminder", 50) == [24]
    system.act(game, "Anna", snooze)
    assert hours_of(system, "reminder", 50) == [74]


def test_by_default_the_game_keeps_waiting(system):
    game = system.new_game()
    system.mail(hours=24 * 365)
    system.mail(hours=48)
    assert (system.table(game).aggregate.moves, system.table(game).running) == (0, True)


def test_the_bot_plays_one_turn_after_a_warning(system):
    game = system.new_game(on_timeout="bot")
    assert hours_of(system, "notice", 73) == [72]
    assert "the bot plays this turn for you" in system.sent[2].text
    assert (
        "the bot played one turn for you"
        in next(each for each in system.sent if each.kind == "notice").text
    )
    table = system.table(game)
    assert (table.aggregate.moves, table.entries()[-1].event.via, len(table.players)) == (
        1,
        "bot",
        2,
    )


def test_an_outage_costs_nobody_a_turn(system):
    game = system.new_game(on_timeout="bot")
    system.mail()
    system.now += 5 * 24 * HOUR
    list(tick(system.services))
    system.mail(hours=48)  # only now does the warning really leave
    system.mail(hours=23.9)
    assert system.table(game).aggregate.moves == 0
    system.mail(hours=0.1)
    assert system.table(game).aggregate.moves == 1


def test_the_bot_does_not_move_for_someone_who_cannot_be_warned(system):
    game = system.new_game(on_timeout="bot")
    system.unknown_addresses.add("anna@example.org")
    for _ in range(9):
        system.mail(hours=24)
    assert system.table(game).aggregate.moves == 0


def test_snoozing_puts_the_bot_off_only_so_far(system):
    game = system.new_game(on_timeout="bot")
    for _ in range(6):
        system.act(game, "Anna", snooze)
        system.mail(hours=12)
    with pytest.raises(Problem, match="too-late-to-snooze"):
        system.act(game, "Anna", snooze)
    assert hours_of(system, "notice", 48) == [116]


def test_anyone_else_can_give_more_time_and_the_warning_starts_afresh(system):
    game = system.new_game(on_timeout="bot")
    hours_of(system, "reminder", 70)
    with pytest.raises(Problem):
        system.act(game, "Anna", give_more_time)
    system.act(game, "Boris", give_more_time)
    assert "Sat 9 Jan 2027, 12:00" in system.mail_to("Anna").text
    assert hours_of(system, "notice", 30) == [96]


def test_a_poke_is_allowed_once_a_day_and_waits_for_the_morning(system):
    game = system.new_game(reminder_hours=())
    system.mail(hours=11)
    system.act(game, "Boris", poke)
    with pytest.raises(Problem):
        system.act(game, "Boris", poke)
    assert hours_of(system, "poke", 24) == [20]
    system.act(game, "Boris", poke)


def test_days_away_stop_the_clock_and_the_table_is_told(system):
    game = system.new_game(on_timeout="bot")
    system.mail()
    set_days_away(system.services, system.person("Anna").id, 5)
    assert "Anna is away. Back: Sun 10 Jan 2027, 12:00." in system.mail_to("Boris").text
    assert hours_of(system, "reminder", 145) == [144]
    assert system.table(game).aggregate.moves == 0


def test_the_player_to_move_reads_of_their_own_absence_only_while_away(system):
    system.new_game()
    link = system.mail_to("Anna").link
    page = system.web.get(link).text
    assert "Deadline for your move:" in page and "Your days away end" not in page
    set_days_away(system.services, system.person("Anna").id, 5)
    assert "Your days away end: Sun 10 Jan 2027, 12:00." in system.web.get(link).text


def test_a_turn_that_opens_during_an_absence_starts_at_the_return(system):
    game = system.new_game()
    set_days_away(system.services, system.person("Boris").id, 10)
    system.move(game)
    assert timetable_of(system.table(game)).deadline == TUESDAY_NOON + 13 * 24 * HOUR


def test_the_allowance_is_limited_and_unused_days_come_back(system):
    game, anna = system.new_game(), system.person("Anna").id
    set_days_away(system.services, anna, 30)
    system.now += 9 * 24 * HOUR + 1
    set_days_away(system.services, anna, 0)
    assert days_left(system.services, system.person("Anna")) == 30
    assert timetable_of(system.table(game)).deadline == system.now + 72 * HOUR
    with pytest.raises(Problem) as problem:
        set_days_away(system.services, anna, 31)
    assert problem.value.facts == {"days": 30}


def test_an_absence_that_is_taken_back_at_once_still_costs_a_day(system):
    system.new_game()
    for days in (5, 0):
        set_days_away(system.services, system.person("Anna").id, days)
    assert days_left(system.services, system.person("Anna")) == 39


def test_a_digest_stands_for_all_of_a_days_mail(system):
    games = [system.new_game("Anna", "bot") for _ in range(3)]
    system.prefer("Anna", digest=True)
    system.new_game("Anna", "bot", start=False)
    assert hours_of(system, "digest", 21) == [20]
    (digest,) = system.sent
    assert "3 games wait for you" in digest["Subject"]
    assert "you are invited" in digest.text
    for link in digest.links[:3]:
        assert system.web.post(link, data={"move": "move white"}).status_code == 303
    assert [system.table(game).aggregate.moves for game in games] == [1, 1, 1]


def test_turning_the_digest_off_releases_what_it_held(system):
    system.new_game()
    system.prefer("Anna", digest=True)
    assert system.mail() == []
    system.prefer("Anna", digest=False)
    assert kinds(system.mail()) == [("turn", "anna")]
    assert system.mail(hours=21) == []


def test_saving_settings_does_not_use_up_tomorrows_digest(system):
    system.new_game("Anna", "bot", reminder_hours=())
    system.prefer("Anna", digest=True)
    system.mail()
    system.prefer("Anna", digest=True, receipts=False)
    assert system.mail() == []
    system.new_game("Anna", "bot", reminder_hours=())
    assert hours_of(system, "digest", 48) == [20]
    assert "2 games" in system.sent[0]["Subject"]


def test_an_outage_after_the_warning_brings_a_new_warning(system):
    game = system.new_game(on_timeout="bot")
    system.mail(hours=48)
    record_heartbeat(system.services)
    system.now += 48 * HOUR
    record_heartbeat(system.services)
    assert kinds(system.mail()) == [("host", "host"), ("reminder", "anna")]
    system.mail(hours=23.9)
    assert system.table(game).aggregate.moves == 0
    system.mail(hours=0.1)
    assert system.table(game).aggregate.moves == 1


def test_an_invitation_does_not_lapse_during_days_away(system):
    game = system.new_game("Anna", "bot", start=False)
    set_days_away(system.services, system.person("Anna").id, 20)
    system.mail(hours=22 * 24)
    assert system.table(game).running


@pytest.mark.parametrize("quiet_until", [8, 14])
def test_no_reminder_comes_as_the_bot_is_about_to_play(site, quiet_until):
    game = site.new_game(on_timeout="bot")
    site.prefer("Anna", quiet_until=quiet_until)
    site.mail(), site.mail(hours=48.01)  # a warning leaves a moment after it is due
    site.mail(hours=2)
    site.now = TUESDAY_NOON + 72 * HOUR
    last = [*site.mail(), *site.mail(hours=2), *site.mail(hours=0.01)]
    assert (site.table(game).aggregate.moves, kinds(last)) == (
        1,
        [("notice", "anna"), ("turn", "boris")],
    )


@pytest.mark.parametrize(("hour", "goes"), [(6, 18), (11, 23)])
def test_a_waiting_digest_moves_to_the_new_hour(site, hour, goes):
    site.new_game(reminder_hours=())
    site.prefer("Anna", digest=True)
    site.mail()
    site.prefer("Anna", digest=True, quiet_from=hour - 1, quiet_until=hour)
    site.mail()
    assert hours_of(site, "digest", 30) == [goes]


def test_a_snooze_that_is_too_late_says_why(site):
    site.new_game(on_timeout="bot")
    site.mail()
    link = next(e for e in site.mail_to("Anna", hours=24).links if e.endswith("/snooze"))
    assert Forms(site.web.get(link)).labels == ["Remind me tomorrow"]
    site.now += 49 * HOUR
    page = site.web.get(link)
    assert (Forms(page).labels, "The deadline has passed" in page.text) == ([], True)
