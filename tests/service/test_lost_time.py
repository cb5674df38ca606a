"""An outage, a sleep, a restore and a clock that jumps. Tests begin on a Tuesday at noon, UTC."""

import shutil
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from pbem.backups.restoring import restore
from pbem.backups.taking import back_up
from pbem.cli import main
from pbem.service.club.members import enrol
from pbem.service.club.open_tables import offer_table
from pbem.service.club.own_games import TablePlan
from pbem.service.club.seasons import SeasonPlan, start_season
from pbem.service.games import outages
from pbem.service.games.absence import set_days_away
from pbem.service.games.outages import HEARTBEAT, note_stop, record_heartbeat
from pbem.service.games.pace import give_more_time, poke, snooze
from pbem.service.games.proposals import propose
from pbem.service.games.timetable import duties, timetable_of
from pbem.service.notifications import mailbox, outbox
from pbem.service.problems import Problem
from pbem.service.services import DAY, HOUR
from tests.support.games import FIXTURES
from tests.support.harness import TUESDAY_NOON, guest, kinds

pytestmark = pytest.mark.slow

YEAR = 365 * DAY


def jump(system, seconds):
    """The server's next look at the clock comes so much later, or earlier."""
    record_heartbeat(system.services)
    system.now += seconds
    record_heartbeat(system.services)


def serve(system, hours):
    """Time passes while the server runs. Returns the mail that it sends at the end."""
    system.now += int(hours * HOUR)
    system.store.meta.put(HEARTBEAT, str(system.now))
    return system.mail()


def start_round(system, *names):
    for name in names:
        enrol(system.services, guest(name))
    plan = SeasonPlan(name="Spring", rounds=2, table_size=2, vouched=True, days=10)
    game = start_season(system.services, plan)[0].row.id
    system.move(game), system.move(game)  # or they would lose their seats
    return game


class Club:
    """One of each thing that has a deadline."""

    def __init__(self, system):
        self.system = system
        self.round = start_round(system, "Eva", "Filip")
        self.turn = system.new_game(on_timeout="bot")
        self.invitation = system.new_game("Cyril", "Dana", start=False)
        self.proposal = system.new_game("Gita", "Hana")
        system.act(self.proposal, "Hana", propose, None)
        system.act(self.proposal, "Gita", snooze)
        self.extended = system.new_game("Ivan", "Jana")
        system.act(self.extended, "Jana", give_more_time)
        self.offer = offer_table(system.services, system.person("Eva").id, 2, TablePlan("")).id
        system.mail()
        serve(system, hours=2)

    def time_left(self):
        table, store = self.system.table, self.system.store
        times = {
            "round": table(self.round).row.closes_at,
            "turn": timetable_of(table(self.turn)).deadline,
            "longer turn": timetable_of(table(self.extended)).deadline,
            "bot": timetable_of(table(self.turn)).bot,
            "invitation": max(duty.at for duty in duties(table(self.invitation))),
            "proposal": table(self.proposal).row.proposal.passes_at,
            "snooze": timetable_of(table(self.proposal)).reminder,
            "open table": store.open_tables.get(self.offer).expires,
        }
        return {what: at - self.system.now for what, at in times.items()}


@pytest.mark.parametrize(
    "jumps",
    [[8 * HOUR], [15 * DAY], [YEAR, -YEAR], [-30 * DAY, 30 * DAY]],
    ids=["a sleep", "off for 15 days", "a year ahead", "30 days behind"],
)
def test_everybody_has_as_long_left_as_before(system, jumps):
    club = Club(system)
    before = club.time_left()
    for seconds in jumps:
        jump(system, seconds)
        assert [each.text for each in system.mail() if each.kind != "host"] == []
        assert club.time_left() == before


def test_what_was_put_off_happens_when_its_time_is_served(site):
    club = Club(site)
    jump(site, YEAR)
    site.mail()
    jump(site, -YEAR)
    serve(site, hours=14 * 24 - 3)
    assert site.table(club.invitation).running
    serve(site, hours=1)
    assert not site.table(club.invitation).running


def test_a_turn_that_opened_by_a_wrong_clock_gets_its_three_days(system):
    for wrong in (YEAR, -30 * DAY):
        jump(system, wrong)
        game = system.new_game()
        jump(system, -wrong)
        assert timetable_of(system.table(game)).deadline == TUESDAY_NOON + 3 * DAY


@pytest.mark.parametrize("seconds", [15 * DAY, -30 * DAY])
def test_what_a_command_began_before_the_server_noticed_is_not_moved(system, seconds):
    record_heartbeat(system.services)
    system.now += seconds
    game, invited = start_round(system, "Eva", "Filip"), system.new_game(start=False)
    record_heartbeat(system.services)
    assert timetable_of(system.table(game)).deadline == system.now + 3 * DAY
    assert system.table(game).row.closes_at == system.now + 10 * DAY
    assert {seat.since for seat in system.table(invited).seats} == {system.now}


def test_an_extra_day_and_its_notice_outlast_a_sleep(site):
    game = site.new_game()
    site.mail()
    site.act(game, "Boris", give_more_time)
    jump(site, 8 * HOUR)
    assert "Boris gives you more time" in site.mail_to("Anna").text
    assert timetable_of(site.table(game)).deadline == site.now + 4 * DAY


def test_a_clock_set_back_an_hour_stops_nothing_and_shortens_nothing(system):
    game, with_bot = system.new_game(), system.new_game("bot", "Cyril")
    assert system.services.claim_once("a lease", 10)
    deadline = timetable_of(system.table(game)).deadline
    jump(system, -HOUR)
    assert kinds(system.mail()) == [("turn", "anna"), ("turn", "cyril")]
    assert system.table(with_bot).aggregate.moves == 1
    assert timetable_of(system.table(game)).deadline == deadline
    assert not system.services.claim_once("a lease", 10)
    system.now += 10
    assert system.services.claim_once("a lease", 10)


def test_mail_that_a_dead_server_had_taken_goes_when_the_clock_is_back(site, monkeypatch):
    site.new_game()
    monkeypatch.setattr(time, "time", lambda: site.now)  # leases go by the machine's own clock
    jump(site, YEAR)
    while outbox.lease_next(site.services):
        pass
    jump(site, -YEAR)
    assert site.mail() == []
    assert ("turn", "anna") in kinds(serve(site, hours=0.1))


def test_a_limit_that_was_reached_a_year_ahead_ends_after_its_day(site):
    game = site.new_game()
    jump(site, YEAR)
    site.act(game, "Boris", poke)
    jump(site, -YEAR)
    with pytest.raises(Problem, match="too-often"):
        site.act(game, "Boris", poke)
    site.now += DAY
    site.act(game, "Boris", poke)


def test_setting_the_clock_back_revives_no_used_sign_in_link(site):
    site.new_game()
    link = site.parts.links.personal("sign-in", site.person("Anna"), "once")
    assert site.web.post(link).status_code == 303
    jump(site, -2 * HOUR)
    site.now += HOUR + 60
    assert site.web.post(link).status_code == 403


def test_the_mailbox_must_be_read_again_after_the_clock_goes_back(site):
    mailbox.note_read(site.services, site.now)
    assert not mailbox.replies_may_wait(site.services)
    jump(site, -HOUR)
    assert mailbox.replies_may_wait(site.services)


@pytest.mark.parametrize("wrong", [YEAR, -30 * DAY])
@pytest.mark.parametrize("leaves_meanwhile", [False, True])
def test_days_away_keep_their_dates(site, wrong, leaves_meanwhile):
    site.new_game()
    if not leaves_meanwhile:
        set_days_away(site.services, site.person("Anna").id, 10)
    jump(site, wrong)
    if leaves_meanwhile:
        set_days_away(site.services, site.person("Anna").id, 10)
    jump(site, -wrong)
    jump(site, 2 * DAY)
    assert site.person("Anna").absence.until == TUESDAY_NOON + 10 * DAY


@pytest.mark.parametrize(("awake", "asleep"), [(12, 12), (4, 164)], ids=["nightly", "weekly"])
def test_a_laptop_that_sleeps_gets_to_the_bot_and_to_the_rounds_end(site, awake, asleep):
    game, league = site.new_game(on_timeout="bot"), start_round(site, "Eva", "Filip")
    served, stood_in_after = 0, None
    while site.table(league).running:
        assert served < 12 * 24
        serve(site, hours=0)
        serve(site, hours=awake)
        served += awake
        if stood_in_after is None and site.table(game).aggregate.moves:
            stood_in_after = served
        jump(site, asleep * HOUR)
    assert 72 <= stood_in_after <= 96
    assert served >= 10 * 24


def test_a_restore_after_the_last_day_leaves_time_to_play_on(harness, system, tmp_path):
    old = harness({"PBEM_DATA_DIR": str(tmp_path / "old")})
    game = start_round(old, "Eva", "Filip")
    assert sum("is ending" in each["Subject"] for each in serve(old, hours=8 * 24)) == 2
    serve(old, hours=47)
    back_up(old.services, tmp_path / "backup")
    system.now = old.now + 3 * DAY
    restore(system.services, tmp_path / "backup")
    system.store.meta.put(HEARTBEAT, str(old.now))
    record_heartbeat(system.services)
    assert sum("is ending" in each["Subject"] for each in system.mail()) == 2
    assert timetable_of(system.table(game)).deadline == system.now + DAY  # the round's end
    serve(system, hours=23.9)
    assert system.table(game).running
    serve(system, hours=0.1)
    assert not system.table(game).running


def test_the_host_hears_of_a_long_gap_once_and_of_a_night_never(system, harness):
    system.new_game(reminder_hours=())
    system.mail()
    jump(system, 12 * HOUR)
    assert system.mail() == []
    jump(system, 15 * DAY)
    other = harness(system.environment)
    other.now = system.now
    record_heartbeat(other.services)
    text = " ".join(system.mail_to("host").text.split())
    assert "stood still from Wed 6 Jan 2027, 00:00 to Thu 21 Jan 2027, 00:00" in text
    jump(system, -2 * DAY)
    assert "clock went back" in system.mail_to("host").text


def tick(site, *options):
    result = CliRunner().invoke(main, ["tick", *options], env=site.environment)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture
def stopped_long_ago(site):
    """An invitation went out 15 days ago by the real clock, and then the server was stopped."""
    site.now = int(time.time()) - 15 * DAY
    game = site.new_game(start=False)
    serve(site, hours=0)
    note_stop(site.services)
    return game


def test_tick_makes_up_for_a_stopped_server_but_not_for_its_own_pauses(site, stopped_long_ago):
    assert "lapse" not in tick(site, "--dry-run") + tick(site)
    since = site.table(stopped_long_ago).seats[0].since
    assert since > site.now + 14 * DAY
    site.store.meta.put(HEARTBEAT, str(site.now))
    with site.store.transaction():
        site.store.seats.change("since = ?", "TRUE", site.now)
        site.store.games.postpone(stopped_long_ago, site.now)
    assert "lapse" in tick(site)
    assert not outages.is_being_served(site.services)


def test_tick_at_a_given_time_really_acts_and_leaves_the_heartbeat(site, stopped_long_ago):
    assert "lapse" in tick(site, "--now", datetime.now(UTC).isoformat())
    assert site.store.meta.value(HEARTBEAT) == str(site.now)


def test_an_older_stores_markers_become_columns(harness, tmp_path):
    shutil.copy(FIXTURES / "format-2" / "pbem.sqlite", tmp_path)
    with closing(sqlite3.connect(tmp_path / "pbem.sqlite")) as file, file:
        (game,) = file.execute("SELECT id FROM games").fetchone()
        for marker in (f"last-day:{game}", f"forgiven:{game}:1"):
            file.execute("INSERT INTO counters VALUES (?, 1, 9999999999)", (marker,))
    store = harness({"PBEM_DATA_DIR": str(tmp_path)}).store
    assert [row.id for row in store.games.all() if row.last_day_told] == [game]
    assert not [row for row in store.counters.all() if game in row.id and row.expires == 9999999999]
