"""Proposals, resignation and the bot's seats."""

import pytest

from pbem.audit.verify import verify
from pbem.bot.choice import greedy_move
from pbem.log.events import SeatChanged
from pbem.service.club.inviting import allow_inviting
from pbem.service.games.bots import play_for_bot
from pbem.service.games.outages import record_heartbeat
from pbem.service.games.proposals import object_to_proposal, propose
from pbem.service.games.seats import BOT
from pbem.service.games.starting import accept, decline, replace_player
from pbem.service.people.subscription import stop_mail
from pbem.service.problems import Problem
from tests.support.harness import address, guest, kinds


@pytest.fixture
def stuck(system):
    """Anna is a week past her deadline."""
    game = system.new_game("Anna", "Boris", "Cyril", reminder_hours=())
    system.mail(hours=239)
    with pytest.raises(Problem):
        system.act(game, "Boris", propose, BOT)
    assert kinds(system.mail(hours=1)) == [("notice", "boris"), ("notice", "cyril")]
    return game


def seat_changes(system, game):
    return [
        each.event
        for each in verify(system.table(game).log()).entries
        if isinstance(each.event, SeatChanged)
    ]


def test_a_proposal_for_the_bot_passes_after_72_hours(system, stuck):
    link = system.sent[0].link
    system.act(stuck, "Boris", propose, BOT)
    assert kinds(system.mail()) == [("notice", "anna"), ("notice", "boris"), ("notice", "cyril")]
    assert system.mail(hours=71.9) == []
    assert ("turn", "boris") in kinds(system.mail(hours=0.1))
    assert seat_changes(system, stuck) == [SeatChanged("red", "bot", "agreed")]
    assert system.web.get(link).status_code == 403


def test_a_proposal_to_end_reveals_the_secret(system, stuck):
    system.act(stuck, "Boris", propose, None)
    system.mail()
    letters = system.mail(hours=72)
    assert len(letters) == 3
    aggregate = verify(letters[0].log).aggregate
    assert (aggregate.ending, aggregate.commitment) == ("agreed", None)


@pytest.mark.parametrize("answer", ["accepts", "declines", "is silent"])
def test_a_new_person_is_invited_and_the_bot_steps_in_if_they_do_not_come(system, stuck, answer):
    system.act(stuck, "Boris", propose, guest("Dana"))
    system.mail()
    assert system.mail_to("Dana", hours=72).kind == "invitation"
    if answer == "accepts":
        system.act(stuck, "Dana", accept)
        assert kinds(system.mail()) == [("notice", "boris"), ("notice", "cyril"), ("turn", "dana")]
    else:
        if answer == "declines":
            system.act(stuck, "Dana", decline)
        assert ("turn", "boris") in kinds(system.mail(hours=14 * 24 * (answer == "is silent")))
        assert seat_changes(system, stuck)[-1] == SeatChanged("red", "bot", "unanswered")


@pytest.mark.parametrize("how", ["objection", "move"])
def test_an_objection_or_a_move_stops_a_proposal(system, stuck, how):
    system.act(stuck, "Boris", propose, None)
    with pytest.raises(Problem):
        system.act(stuck, "Anna", object_to_proposal)
    system.act(stuck, "Cyril", object_to_proposal) if how == "objection" else system.move(stuck)
    system.mail(hours=100)
    assert system.table(stuck).running


def test_the_bot_takes_a_resigned_seat_and_the_history_keeps_the_name(system):
    game = system.new_game()
    system.move(game, "move white")
    system.move(game)
    system.act(game, "Anna", replace_player, BOT, "resigned")
    turn = next(letter for letter in system.mail() if letter.kind == "turn")
    history = system.web.get(f"{turn.link}/export/transcript").text
    assert history.index("Anna moves the white die") < history.index(
        "Bot Barma takes over a seat (red)"
    )


def test_another_seats_change_leaves_the_open_prompt_open(system):
    game = system.new_game("Anna", "Boris", "Cyril")
    link = system.mail_to("Anna").link
    system.act(game, "Cyril", replace_player, BOT, "resigned")
    assert system.web.post(link, data={"move": "move white"}).status_code == 303
    assert "move white; take; end" in system.web.get(link).text


def test_the_bot_carries_on_after_dying_in_thought(system):
    game = system.new_game("bot", "Anna")
    assert not play_for_bot(system.services, game, lambda title, position: 1 / 0)
    system.restart()
    assert kinds(system.mail(hours=0.01)) == [("turn", "anna")]


def test_a_player_who_moves_while_the_stand_in_thinks_keeps_their_move(system):
    game = system.new_game(on_timeout="bot")
    system.mail(hours=48)
    system.now += 24 * 3600

    def overtaken(title, position):
        system.move(game, "move white")
        return greedy_move(position)

    assert not play_for_bot(system.services, game, overtaken)
    assert [entry.event.via for entry in system.table(game).entries(after=2)] == ["api"]


def test_a_proposal_runs_from_when_its_mail_left(system, stuck):
    system.act(stuck, "Boris", propose, None)
    system.mail(hours=100)
    system.mail(hours=71)
    assert system.table(stuck).running
    system.mail(hours=1)
    assert not system.table(stuck).running


def test_a_proposal_does_not_run_while_no_server_does(system, stuck):
    system.act(stuck, "Boris", propose, None)
    system.mail()
    record_heartbeat(system.services)
    system.now += 100 * 3600
    record_heartbeat(system.services)
    system.mail(hours=71)
    assert system.table(stuck).running


def test_a_forwarded_notice_cannot_propose_a_stranger(system, stuck):
    allow_inviting(system.services, True)
    form = {"name": "Dana", "email": "dana@example.org"}
    url = (
        next(each.link for each in system.sent if each.to == "boris@example.org")
        + "/propose-person"
    )
    assert system.web.post(url, data=form).status_code == 403
    assert system.browser("Boris").post(url, data=form).status_code == 303


@pytest.mark.parametrize("mishap", ["bounced", "unsubscribed"])
def test_a_digest_that_cannot_go_does_not_hold_a_proposal_up(system, stuck, mishap):
    system.prefer("Anna", digest=True)
    system.act(stuck, "Boris", propose, BOT)
    system.mail()
    if mishap == "bounced":
        system.unknown_addresses.add(address("Anna"))
    else:
        stop_mail(system.services, system.person("Anna").id, mishap)
    system.mail(hours=24)
    assert system.store.outbox.count("status = 'held'") == 0
    system.mail(hours=68)  # 72 hours after the digest would have gone
    assert len(seat_changes(system, stuck)) == 1


def test_a_table_learns_of_a_newcomer_whose_mail_was_stopped_before(system):
    system.new_game("Anna", "bot")
    stop_mail(system.services, system.person("Anna").id, "bounced")
    later = system.new_game("Cyril", "Dana")
    system.mail()
    system.new_game("Anna", "Boris")
    assert kinds(system.mail()) == [("host", "host"), ("notice", "boris")]
    system.act(later, "Dana", replace_player, guest("Anna"), "host")
    told = [letter.to for letter in system.mail() if "Anna is not getting" in letter.text]
    assert told == [address("Cyril")]
