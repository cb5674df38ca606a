"""An answer adds to what was said, and words that are no move can reach the table."""

from datetime import UTC, datetime

import pytest

from pbem.service.services import DAY

pytestmark = pytest.mark.slow


@pytest.fixture
def turn(site):
    site.game = site.new_game()
    return site.mail_to("Anna")


def answer(site, letter, text):
    site.receive(letter.reply(text))
    return site.mail_to("Anna")


def talk(site):
    return [each.text for each in site.store.remarks.all()]


def moves(site):
    return [entry.event.move for entry in site.table(site.game).entries(after=2)]


@pytest.mark.parametrize("yes", ["yes, and pass it on", "ano, a ten vzkaz Borisovi pošli"])
def test_chat_in_the_line_of_a_move_is_passed_on_with_the_yes(site, turn, yes):
    asked = answer(site, turn, "Blue please. Boris, tower C is mine, don't even look at it")
    assert talk(site) == []
    assert site.receive(asked.reply(yes)) == "played"
    assert talk(site) == ["Boris, tower C is mine, don't even look at it"]
    assert moves(site) == ["move blue; take; end"]


@pytest.mark.parametrize("said", ["Borisi, můžeš to opravit?", "I shall be late on Friday."])
@pytest.mark.parametrize("waiting", [False, True])
def test_words_with_no_move_are_passed_on_only_when_asked(site, turn, said, waiting):
    if waiting:
        site.move(site.game)
        site.mail()
    offered = answer(site, turn, said)
    assert (f"tell the table this: “{said}”" in offered.text, talk(site)) == (True, [])
    site.receive(offered.reply("pass it on"))
    assert talk(site) == [said]


@pytest.mark.parametrize("receipts", [True, False])
def test_talk_below_a_say_line_is_not_lost(site, turn, receipts):
    site.prefer("Anna", receipts=receipts)
    offered = answer(site, turn, "say Hello\n\nLovely weather we are having")
    site.receive(offered.reply("pass it on"))
    assert talk(site) == ["Hello", "Lovely weather we are having"]


@pytest.mark.parametrize("beside", ["claim A2 red free", "whose turn is it?", "away"])
def test_talk_that_lay_in_junk_is_quoted_whatever_the_answer(site, turn, beside):
    site.receive(turn.reply(f"say Hello\n{beside}"), None, (), True)
    assert ("“Hello" in site.mail_to("Anna").text, talk(site)) == (True, [])


def test_talk_under_a_yes_that_lay_in_junk_is_said(site, turn):
    asked = answer(site, turn, "move read")
    assert site.receive(asked.reply("yes\nsay Hello"), None, (), True) == "played"
    assert talk(site) == ["Hello"]


def test_a_number_and_the_remark_in_one_answer(site, turn):
    readings = answer(site, turn, "I'd like to claim B1. Lovely weather we are having")
    assert site.receive(readings.reply("2, and pass it on")) == "played"
    assert (moves(site), talk(site)) == (
        ["claim B1 white2 free; end"],
        ["Lovely weather we are having"],
    )


def test_a_number_from_the_turn_mail_is_found(site, turn):
    asked = answer(site, answer(site, turn, "move read"), "No, I meant number 2 from your list.")
    assert (asked.kind, "[move blue]" in asked.text, moves(site)) == ("confirm", True, [])


def test_an_answer_narrows_the_readings(site, turn):
    asked = answer(site, answer(site, turn, "I'd like to claim B1"), "the free one")
    assert (asked.kind, "[claim B1 white2 free]" in asked.text) == ("confirm", True)


def test_yes_with_the_number_of_the_reading_plays_it(site, turn):
    readings = answer(site, turn, "I'd like to claim B1")
    assert site.receive(readings.reply("Yes, that's what I said. 1")) == "played"


def test_a_reminder_is_short_and_takes_a_number_of_the_turn_mail(site, turn):
    reminder = site.mail_to("Anna", hours=24)
    assert (reminder.kind, reminder["In-Reply-To"]) == ("reminder", turn["Message-ID"])
    assert len(reminder.html) < len(turn.html) / 2
    receipt = answer(site, reminder, "2")
    assert (receipt.kind, "move blue" in receipt.text) == ("receipt", True)


def test_an_absence_beside_a_move_is_offered_and_begins_later(site, turn):
    asked = answer(site, turn, "move red\nBy the way I'm off skiing from Saturday until 12 January")
    assert "from Saturday" in asked.text
    assert site.receive(asked.reply("yes")) == "played"
    site.mail(hours=24)
    assert site.person("Anna").absence.until == 0
    site.now = int(datetime(2027, 1, 9, 0, 5, tzinfo=UTC).timestamp())
    site.mail()
    assert site.person("Anna").absence.until == site.now + 4 * DAY


def test_a_planned_absence_can_be_called_off(site, turn):
    site.receive(answer(site, turn, "pryč od 20. ledna do 25. ledna").reply("ano"))
    assert len(list(site.store.planned_absences.all())) == 1
    site.receive(answer(site, site.mail_to("Anna"), "back").reply("yes"))
    assert list(site.store.planned_absences.all()) == []


def test_an_invitation_says_what_the_game_is_and_offers_the_other_language(site):
    site.new_game(start=False)
    invitation = site.mail_to("Anna")
    for said in ("invites you to play The Red Cathedral", "You gather materials", "„česky“"):
        assert said in invitation.text
    assert "you are invited" in answer(site, invitation, "moje hry").text
    asked = answer(site, invitation, "Šlo by to prosím česky?")
    assert "Změnit" in asked.text
    site.receive(invitation.reply("česky"))
    assert "vás zve" in next(each for each in site.mail() if each.kind == "invitation").text
