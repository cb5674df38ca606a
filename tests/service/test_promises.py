"""Times that a mail or page gives are kept. Every test begins on a Tuesday at noon, UTC."""

import re
from datetime import UTC, datetime

import pytest

from pbem.rules.options import next_steps
from pbem.service.games.absence import days_left, set_days_away
from pbem.service.games.pace import give_more_time, poke, snooze
from pbem.service.games.proposals import may_propose, propose
from pbem.service.games.seats import BOT
from pbem.service.games.timetable import timetable_of
from pbem.service.problems import Problem
from tests.support.harness import TUESDAY_NOON, address, kinds

HOUR, DAY = 3600, 86400


def hourly(site, hours):
    """Each mail, with its hour from the start."""
    return [
        ((site.now - TUESDAY_NOON) // HOUR, each)
        for _ in range(hours)
        for each in site.mail(hours=1)
    ]


def go_away(site, name, days):
    set_days_away(site.services, site.person(name).id, days)


def test_the_bot_plays_at_the_time_that_every_mail_gave(site):
    game = site.new_game(on_timeout="bot")
    mails = hourly(site, 72)
    promises = [(hour, each["X-PBEM-Bot-At"]) for hour, each in mails if each.to == address("Anna")]
    friday = "2027-01-08T12:00:00Z"
    assert promises == [(1, friday), (24, friday), (48, friday), (72, None)]
    assert "the bot plays this turn for you: Fri 8 Jan 2027, 12:00" in mails[2][1].text
    assert site.table(game).entries()[-1].at == TUESDAY_NOON + 72 * HOUR


@pytest.mark.parametrize(("snoozed", "reminded"), [(47, 71), (56, 80)])
def test_a_snooze_holds_back_the_warning_and_the_bot(site, snoozed, reminded):
    game = site.new_game(on_timeout="bot")
    hourly(site, snoozed)
    site.act(game, "Anna", snooze)
    hers = [(hour, each.kind) for hour, each in hourly(site, 49) if each.to == address("Anna")]
    assert hers == [(reminded, "reminder"), (reminded + 24, "notice")]


def test_a_poke_that_waited_for_the_morning_does_not_reach_someone_who_left(site):
    game = site.new_game(reminder_hours=())
    site.mail(hours=11)
    assert site.act(game, "Boris", poke) == TUESDAY_NOON + 20 * HOUR
    site.mail(hours=0.5)
    go_away(site, "Anna", 3)
    assert "poke" not in {each.kind for _, each in hourly(site, 100)}
    go_away(site, "Anna", 1)
    with pytest.raises(Problem, match="is-away"):
        site.act(game, "Boris", poke)


def test_an_invitation_is_chased_only_a_day_after_the_return(site):
    site.new_game("Boris", "Anna")
    go_away(site, "Anna", 4)
    game = site.new_game("Anna", "bot", start=False)
    about = [(hour, each.kind) for hour, each in hourly(site, 130) if each["X-PBEM-Game"] == game]
    assert about == [(1, "invitation"), (120, "reminder")]


@pytest.mark.parametrize(("mail_between", "days"), [(True, ["9", "10", "11"]), (False, ["11"])])
def test_each_extra_day_is_told_with_its_deadline(site, mail_between, days):
    game = site.new_game("Anna", "Boris", "Cyril")
    site.mail(), site.sent.clear()
    for _ in range(3):
        site.act(game, "Boris", give_more_time)
        if mail_between:
            site.mail()
    site.mail()
    for name in ("Anna", "Cyril"):
        texts = "".join(each.text for each in site.sent if each.to == address(name))
        assert re.findall(r"Deadline[^:]*: \w+ (\d+) Jan", texts) == days


@pytest.fixture
def stuck(site):
    game = site.new_game("Anna", "Boris", "Cyril", reminder_hours=())
    site.mail(hours=240)
    return game


def test_with_a_digest_at_the_table_mails_and_page_give_one_time(site, stuck):
    site.prefer("Cyril", digest=True)
    site.act(stuck, "Boris", propose, BOT)
    mails = [each for _, each in hourly(site, 24)]
    texts = [each.text for each in mails] + [site.web.get(mails[0].link).text]
    assert len(texts) == 4
    assert {re.search(r"it passes: ([^.]*)", text)[1] for text in texts} == {
        "Tue 19 Jan 2027, 08:00"
    }


def test_another_day_puts_a_proposal_off_and_blocks_no_new_one(site, stuck):
    site.act(stuck, "Boris", propose, BOT)
    site.mail()
    site.act(stuck, "Cyril", give_more_time)
    assert "it passes: Tue 19 Jan 2027, 12:00" in site.mail_to("Boris").text
    with site.seated(stuck, "Boris") as (table, seat):
        table.row.proposal = None
        assert not may_propose(table, seat)
    site.now += DAY
    assert site.act(stuck, "Boris", may_propose)


def test_a_corrected_absence_is_charged_once(site):
    site.new_game()
    go_away(site, "Anna", 10)
    site.now += 300
    go_away(site, "Anna", 12)
    assert days_left(site.services, site.person("Anna")) == 28


def test_renewing_an_absence_within_each_day_is_not_free(site):
    site.new_game()
    for _ in range(10):
        go_away(site, "Anna", 1)
        site.now += 23 * HOUR
    assert days_left(site.services, site.person("Anna")) == 31


def test_days_away_are_charged_to_the_year_that_they_fall_in(site):
    site.now = int(datetime(2027, 12, 29, 12, tzinfo=UTC).timestamp())
    site.new_game()
    go_away(site, "Anna", 10)
    assert days_left(site.services, site.person("Anna")) == 37
    site.now += 20 * DAY
    assert days_left(site.services, site.person("Anna")) == 33


def test_a_reroll_keeps_the_turns_clock_and_its_warning_still_goes(site):
    game = site.new_game(on_timeout="bot")
    while (
        "reroll" not in str(next_steps(site.table(game).aggregate.game)).lower()
        or site.table(game).to_move.name != "Anna"
    ):
        site.move(game)
    site.mail(hours=30)
    site.move(game, f"reroll {site.table(game).aggregate.game.dice['red'].space}")
    assert timetable_of(site.table(game)).deadline == TUESDAY_NOON + 72 * HOUR
    assert kinds(site.mail()) == [("turn", "anna")]
    assert [hour for hour, each in hourly(site, 43) if each.to == address("Anna")] == [48, 72]
