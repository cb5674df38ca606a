"""What a game with only the required methods gets by mail."""

from io import BytesIO

import pytest
from PIL import Image

from pbem.audit.verify import verify
from pbem.mail.reading.move_words import MoveWords
from pbem.mail.reading.wording import words_of
from tests.games.pig import finish, moves_of, new_pig, roll_until_points_are_at_stake, the

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("pig")]


class Turn:
    """A game in which the player to move may roll or hold, and that player's mail."""

    def __init__(self, site, language="en"):
        self._site, self.game = site, new_pig(site)
        roll_until_points_are_at_stake(site, self.game)
        table = site.table(self.game)
        self.at_stake, self._before = table.aggregate.position.at_stake, table.aggregate.moves
        site.prefer(table.to_move.name, language=language)
        self.letter = the("turn", site.mail())

    def reply(self, text, letter=None):
        self._site.receive((letter or self.letter).reply(text))
        return self._site.mail()

    @property
    def played(self):
        return moves_of(self._site, self.game)[self._before :]


@pytest.fixture
def turn(pig, site):
    return Turn(site)


def test_the_turn_mail_has_a_picture_and_numbered_moves(turn):
    text = turn.letter.text
    assert "1. Roll the die [roll]" in text
    assert f"2. Hold, and bank {turn.at_stake} [hold]" in text
    assert f"At stake in this turn: {turn.at_stake}" in text
    (png,) = (e for e in turn.letter.message.walk() if e.get_content_type() == "image/png")
    picture = Image.open(BytesIO(png.get_content())).convert("RGB")
    red, _, blue = picture.getpixel((300, 35))
    assert red > blue
    red, _, blue = picture.getpixel((300, 90))
    assert blue > red


@pytest.mark.parametrize(
    ("text", "move"),
    [("1", "roll"), ("2", "hold"), ("roll", "roll"), ("Hi,\nHold\n\nThanks", "hold")],
)
def test_a_clear_reply_is_played(turn, text, move):
    assert f"Played: {move}" in the("receipt", turn.reply(text)).text
    assert turn.played == [move]


@pytest.mark.parametrize(
    ("text", "move"),
    [("Should I roll?", "roll"), ("roll again", "roll"), ("2\nwhat a lucky roll that was", "hold")],
)
def test_a_doubtful_reply_is_played_after_a_yes(turn, text, move):
    question = the("confirm", turn.reply(text))
    assert turn.played == []
    turn.reply("yes", question)
    assert turn.played == [move]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("flibber jabber", "You can roll, or hold what you have rolled."),
        ("3", "You can roll, or hold what you have rolled."),
        ("roll or hold", "Reply with one move."),
        ("hint", "This game has no hints."),
        ("plan roll", "In this game, a move cannot be left in advance."),
    ],
)
def test_a_refusal_says_why(turn, text, why):
    assert why in the("refusal", turn.reply(text)).text
    assert turn.played == []


@pytest.mark.parametrize("text", ["roll", "hold", "1"])
def test_a_move_out_of_turn_is_told_so(turn, text):
    receipt = the("receipt", turn.reply("hold"))
    assert "holds no open turn" in the("refusal", turn.reply(text, receipt)).text
    assert turn.played == ["hold"]


def test_a_legal_move_that_is_not_offered_can_be_replied(pig, site, monkeypatch):
    offers = pig.offers
    monkeypatch.setattr(pig, "offers", lambda *given: offers(*given)[:1])
    turn = Turn(site)
    turn.reply("1", the("refusal", turn.reply("hold")))
    assert turn.played == ["hold"]


def test_help_offers_no_hint_and_no_plan_and_the_rules_are_pigs(site):
    new_pig(site, "Anna", "bot")
    letter = the("turn", site.mail())
    site.receive(letter.reply("help"))
    text = the("help", site.mail()).text
    assert "Roll the die: [roll]" in text and "“rules”" in text
    assert "“hint" not in text and "“plan" not in text
    assert "A hint" not in site.web.get(letter.link).text
    site.receive(letter.reply("rules"))
    assert "A 1 ends your turn" in the("rules", site.mail()).text


def test_a_reminder_can_be_answered(site, turn):
    turn.reply("2", the("reminder", site.mail(hours=25)))
    assert turn.played == ["hold"]


def test_a_game_brings_its_own_catalogue(site):
    turn = Turn(site, "cs")
    assert "1. Hodit kostkou [roll]" in turn.letter.text
    assert "Prasátko" in site.web.get(turn.letter.link).text
    turn.reply("Ahoj, hodit kostkou")
    assert turn.played == ["roll"]


def test_the_result_has_a_sound_log_and_leads_to_a_rematch_of_pig(site):
    finish(site, game := new_pig(site))
    result = site.mail_to("Anna")
    assert any(each.startswith("Proved:") for each in verify(site.table(game).log()).lines)
    site.receive(result.reply("rematch"))
    invitation = the("invitation", site.mail())
    assert "Pig" in invitation.text
    site.receive(invitation.reply("accept"))
    assert "Roll the die" in the("turn", site.mail()).text


def test_mail_comes_in_the_games_own_name_unless_the_host_has_chosen_one(site):
    assert Turn(site).letter["From"] == "Cathedral <play@games.example.org>"
    site.restart(PBEM_MAIL_FROM="play@games.example.org")
    assert Turn(site).letter["From"] == "Pig <play@games.example.org>"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [("I drop a disc in d", (2,)), ("give me a minute", ()), ("this time column a", (1,))],
)
def test_an_everyday_word_names_a_move_only_at_the_end(text, numbers):
    (clause,) = MoveWords([("a",), ("d",)]).clauses([words_of(text)])
    assert (clause.mentions, clause.is_clear) == (numbers, False)
