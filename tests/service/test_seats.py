"""Proposals, resignation and the bot's seats."""

import pytest

from pbem.audit.verify import verify
from pbem.bot.choice import greedy_move
from pbem.log.events import SeatChanged
from pbem.service.games.bots import play_for_bot
from pbem.service.games.outages import beat
from pbem.service.games.proposals import object_to_proposal, propose
from pbem.service.games.seats import BOT
from pbem.service.games.starting import accept, decline, replace_player
from pbem.service.people.subscription import stop_mail
from pbem.service.problems import Problem
from tests.support.clubs import address, guest, kinds


@pytest.fixture
def stuck(club):
    """Anna is a week past her deadline."""
    game = club.new_game("Anna", "Boris", "Cyril", reminder_hours=())
    club.mail(hours=239)
    with pytest.raises(Problem):
        club.act(game, "Boris", propose, BOT)
    assert kinds(club.mail(hours=1)) == [("notice", "boris"), ("notice", "cyril")]
    return game


def seat_changes(club, game):
    return [
        each.event
        for each in verify(club.table(game).log()).entries
        if isinstance(each.event, SeatChanged)
    ]


def test_a_proposal_for_the_bot_passes_after_72_hours(club, stuck):
    link = club.sent[0].link
    club.act(stuck, "Boris", propose, BOT)
    assert kinds(club.mail()) == [("notice", "anna"), ("notice", "boris"), ("notice", "cyril")]
    assert club.mail(hours=71.9) == []
    assert ("turn", "boris") in kinds(club.mail(hours=0.1))
    assert seat_changes(club, stuck) == [SeatChanged("red", "bot", "agreed")]
    assert club.web.get(link).status_code == 403


def test_a_proposal_to_end_reveals_the_secret(club, stuck):
    club.act(stuck, "Boris", propose, None)
    club.mail()
    letters = club.mail(hours=72)
    assert len(letters) == 3
    record = verify(letters[0].log).record
    assert (record.ending, record.commitment) == ("agreed", None)


@pytest.mark.parametrize("answer", ["accepts", "declines", "is silent"])
def test_a_new_person_is_invited_and_the_bot_steps_in_if_they_do_not_come(club, stuck, answer):
    club.act(stuck, "Boris", propose, guest("Dana"))
    club.mail()
    assert club.mail_to("Dana", hours=72).kind == "invitation"
    if answer == "accepts":
        club.act(stuck, "Dana", accept)
        assert kinds(club.mail()) == [("turn", "dana")]
    else:
        if answer == "declines":
            club.act(stuck, "Dana", decline)
        assert ("turn", "boris") in kinds(club.mail(hours=14 * 24 * (answer == "is silent")))
        assert seat_changes(club, stuck)[-1] == SeatChanged("red", "bot", "unanswered")


@pytest.mark.parametrize("how", ["objection", "move"])
def test_an_objection_or_a_move_stops_a_proposal(club, stuck, how):
    club.act(stuck, "Boris", propose, None)
    with pytest.raises(Problem):
        club.act(stuck, "Anna", object_to_proposal)
    club.act(stuck, "Cyril", object_to_proposal) if how == "objection" else club.move(stuck)
    club.mail(hours=100)
    assert club.table(stuck).running


def test_the_bot_takes_a_resigned_seat_and_the_history_keeps_the_name(club):
    game = club.new_game()
    club.move(game, "move white")
    club.move(game)
    club.act(game, "Anna", replace_player, BOT, "resigned")
    turn = next(letter for letter in club.mail() if letter.kind == "turn")
    history = club.web.get(f"{turn.link}/export/transcript").text
    assert history.index("Anna moves the white die") < history.index(
        "Bot Barma takes over a seat (red)"
    )


def test_another_seats_change_leaves_the_open_prompt_open(club):
    game = club.new_game("Anna", "Boris", "Cyril")
    link = club.mail_to("Anna").link
    club.act(game, "Cyril", replace_player, BOT, "resigned")
    assert club.web.post(link, data={"move": "move white"}).status_code == 303
    assert "move white; take; end" in club.web.get(link).text


def test_the_bot_carries_on_after_dying_in_thought(club):
    game = club.new_game("bot", "Anna")
    assert not play_for_bot(club.club, game, lambda position: 1 / 0)
    club.restart()
    assert kinds(club.mail(hours=0.01)) == [("turn", "anna")]


def test_a_player_who_moves_while_the_stand_in_thinks_keeps_their_move(club):
    game = club.new_game(on_timeout="bot")
    club.mail(hours=48)
    club.now += 24 * 3600

    def overtaken(position):
        club.move(game, "move white")
        return greedy_move(position)

    assert not play_for_bot(club.club, game, overtaken)
    assert [entry.event.via for entry in club.table(game).entries(after=2)] == ["api"]


def test_a_proposal_runs_from_when_its_mail_left(club, stuck):
    club.act(stuck, "Boris", propose, None)
    club.mail(hours=100)
    club.mail(hours=71)
    assert club.table(stuck).running
    club.mail(hours=1)
    assert not club.table(stuck).running


def test_a_proposal_does_not_run_while_no_server_does(club, stuck):
    club.act(stuck, "Boris", propose, None)
    club.mail()
    beat(club.club)
    club.now += 100 * 3600
    beat(club.club)
    club.mail(hours=71)
    assert club.table(stuck).running


def test_a_forwarded_notice_cannot_propose_a_stranger(club, stuck):
    form = {"outcome": "person", "name": "Dana", "email": "dana@example.org"}
    url = next(each.link for each in club.sent if each.to == "boris@example.org") + "/propose"
    assert club.web.post(url, data=form).status_code == 403
    assert club.browser("Boris").post(url, data=form).status_code == 303


@pytest.mark.parametrize("mishap", ["bounced", "unsubscribed"])
def test_a_digest_that_cannot_go_does_not_hold_a_proposal_up(club, stuck, mishap):
    club.prefer("Anna", digest=True)
    club.act(stuck, "Boris", propose, BOT)
    club.mail()
    if mishap == "bounced":
        club.unknown_addresses.add(address("Anna"))
    else:
        stop_mail(club.club, club.person("Anna").id, mishap)
    club.mail(hours=24)
    assert club.store.outbox.count("status = 'held'") == 0
    club.mail(hours=48)
    assert len(seat_changes(club, stuck)) == 1


def test_a_table_learns_of_a_newcomer_whose_mail_was_stopped_before(club):
    club.new_game("Anna", "bot")
    stop_mail(club.club, club.person("Anna").id, "bounced")
    later = club.new_game("Cyril", "Dana")
    club.mail()
    club.new_game("Anna", "Boris")
    assert kinds(club.mail()) == [("host", "host"), ("notice", "boris")]
    club.act(later, "Dana", replace_player, guest("Anna"), "host")
    told = [letter.to for letter in club.mail() if "Anna is not getting" in letter.text]
    assert told == [address("Cyril")]
