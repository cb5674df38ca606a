"""Whatever a player can do on a page, by reply."""

import re

import pytest

from pbem.actions.actor import Proof
from pbem.log.dice import digest_of_words
from pbem.mail.commands.commands import COMMANDS
from pbem.mail.commands.help import examples
from pbem.notation.moves import play
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.service.club.inviting import allow_inviting
from pbem.service.services import DAY
from tests.support.games import FIXTURES
from tests.support.harness import kinds
from tests.support.reading import read

pytestmark = pytest.mark.slow


@pytest.fixture
def turn(site):
    site.game = site.new_game()
    return site.mail_to("Anna")


@pytest.fixture
def receipt(site, turn):
    """Anna's, while it is Boris's turn."""
    site.receive(turn.reply("move red"))
    return site.mail_to("Anna")


def confirmed(site, letter, text):
    """Nothing happens before the `yes`. Gives the mail that follows it."""
    before = site.store.people.where("TRUE ORDER BY id"), site.store.seats.where("TRUE ORDER BY id")
    assert site.receive(letter.reply(text)) == "asked"
    (asked,) = site.mail()
    assert (asked.kind, asked.to) == ("confirm", letter.to)
    assert before == (
        site.store.people.where("TRUE ORDER BY id"),
        site.store.seats.where("TRUE ORDER BY id"),
    )
    assert site.receive(asked.reply("yes")) == "done"
    return site.mail()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_example_is_read_as_its_command(language):
    typed = examples(words_in(language))
    assert typed.keys() == COMMANDS.keys()
    for name, example in typed.items():
        reply = read(example)
        assert [(each.name, each.is_guess) for each in reply.requests] == [(name, False)]
        assert not reply.passages


@pytest.mark.parametrize("text", ["I accept", "Ano, hraju", "Yes please!", "Hi all, count me in"])
def test_an_invitation_is_accepted_and_adds_to_the_dice(site, text):
    game = site.new_game(start=False)
    invitation = site.mail_to("Anna")
    assert site.receive(invitation.reply(text, Message_ID="<1@example.org>")) == "done"
    seat, words = site.table(game).seats[0], f"{text} <1@example.org>"
    assert (seat.status, seat.addition) == ("seated", digest_of_words(words))
    assert words in site.mail_to("Anna").text


def test_an_away_notice_does_not_answer_an_invitation(site):
    game = site.new_game(start=False)
    invitation = site.mail_to("Anna")
    for text in ("I am away until Monday.", "We accept no liability for this mail.", "move red"):
        assert site.receive(invitation.reply(text)) in ("asked", "refused")
    assert (site.table(game).seats[0].status, site.person("Anna").absence.until) == ("invited", 0)


@pytest.mark.parametrize(
    ("text", "seats"), [("seat bot", 3), ("invite Dana Nová <dana@example.org>", 3), ("start", 2)]
)
def test_those_who_stay_go_on_after_a_decline(site, text, seats):
    allow_inviting(site.services, True)
    game = site.new_game("Anna", "Boris", "Cyril", start=False)
    anna, _, cyril = sorted(site.mail(), key=lambda each: each.to)
    site.receive(anna.reply("accept"))
    site.mail()
    (notice,) = (each for each in confirmed(site, cyril, "no") if each.to == anna.to)
    confirmed(site, notice, text)
    table = site.table(site.table(game).row.rematch or game)
    assert (len(table.seats), table.running) == (seats, True)
    assert "declined" not in [each.status for each in table.seats]


@pytest.mark.parametrize("text", ["Away until Monday", "Do pondělí jsem pryč", "away for 6 days"])
def test_going_away_and_coming_back(site, turn, text):
    mails = confirmed(site, turn, text)
    assert kinds(mails) == [("notice", "boris"), ("receipt", "anna")]
    assert site.person("Anna").absence.until == site.now + 6 * DAY
    confirmed(site, turn, "I'm back")
    assert site.person("Anna").absence.until <= site.now


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("away", "Say for how long"),
        ("away 90 days", "from 1 to 40"),
        ("poke", "not waiting for another"),
        ("No! Undo that please", "no move that can be taken back"),
        ("time zone Mars/Olympus", "not a time zone"),
    ],
)
def test_a_command_that_cannot_be_done_says_why(site, turn, text, cause):
    assert site.receive(turn.reply(text)) == "refused"
    assert cause in site.mail_to("Anna").text


@pytest.mark.parametrize("text", ["undo", "poke", "no", "snooze", "I resign"])
def test_a_command_beside_a_move_makes_us_ask(site, turn, text):
    assert site.receive(turn.reply(f"move red\n{text}")) == "asked"


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("time zone America/New York", {"timezone": "America/New_York"}),
        ("quiet hours 23:00 to 7:00", {"quiet_from": 23, "quiet_until": 7}),
        ("digest on", {"digest": True}),
        ("receipts off", {"receipts": False}),
    ],
)
def test_preferences(site, turn, text, changed):
    confirmed(site, turn, text)
    assert {name: getattr(site.person("Anna").preferences, name) for name in changed} == changed


def test_snooze_and_notes_are_done_at_once(site, turn):
    assert site.receive(turn.reply("Remind me tomorrow\nnotes: Gold, then B2.")) == "done"
    table = site.table(site.game)
    assert (table.row.clock.snoozed_until, table.seats[0].notes) == (
        site.now + DAY,
        "Gold, then B2.",
    )


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("my notes: save gold", {"notes": "save gold"}),
        ("notes first this: gold", {"notes": "first this: gold"}),
        ("_Notes_: gold", {"notes": "gold"}),
        ("Ahoj, poznámky: šetřit zlato", {"notes": "šetřit zlato"}),
        ("I propose Eva eva@example.org", {"name": "Eva", "email": "eva@example.org"}),
        ("Hi all. Please invite Eva Nová <eva@example.org>. Thanks", {"name": "Eva Nová"}),
        ("Hi, new address me@example.org, thanks", {"email": "me@example.org"}),
        ("Not old@example.org, new address me@example.org", {"email": "me@example.org"}),
        ("new address me@example.org, not old@example.org", {"email": "me@example.org"}),
        ("time-zone Europe/Prague", {"timezone": "Europe/Prague"}),
        ("Časové  pásmo America/Port-au-Prince", {"timezone": "America/Port-au-Prince"}),
        ("time zone Europe/Prague please", {"timezone": "Europe/Prague"}),
        ("Hi, time zone UTC. Thanks", {"timezone": "UTC"}),
    ],
)
def test_courtesy_round_a_command_is_no_part_of_its_arguments(text, arguments):
    (request,) = read(text).requests
    action = COMMANDS[request.name].read(None, request)
    assert {name: getattr(action, name) for name in arguments} == arguments


@pytest.mark.parametrize(("text", "kind"), [("poke Boris", "poke"), ("den navíc", "notice")])
def test_waiting_for_another(site, receipt, text, kind):
    assert site.receive(receipt.reply(text)) == "done"
    assert kinds(site.mail()) == [(kind, "boris"), ("receipt", "anna")]


@pytest.mark.parametrize("text", ["propose bot", "propose Eva eva@example.org"])
def test_proposing_a_successor_and_withdrawing(site, receipt, text):
    allow_inviting(site.services, True)
    site.mail(hours=11 * 24)
    confirmed(site, receipt, text)
    assert site.table(site.game).row.proposal.name == ("Eva" if "Eva" in text else "")
    assert site.receive(receipt.reply("I object")) == "done"
    assert site.table(site.game).row.proposal is None


def test_ending_by_agreement_and_a_rematch(site, turn):
    (told,) = (e for e in confirmed(site, turn, "end the game and score") if e.to != turn.to)
    confirmed(site, told, "I agree")
    table = site.table(site.game)
    assert (table.row.status, bool(table.aggregate.scored)) == ("ended", True)
    assert site.receive(turn.reply("Rematch!")) == "done"
    assert ("invitation", "boris") in kinds(site.mail())


@pytest.mark.parametrize("text", ["I resign", "Vzdávám to", "Honestly I should just give up now"])
def test_resigning(site, turn, text):
    mails = confirmed(site, turn, text)
    assert ("receipt", "anna") in kinds(mails)
    assert site.table(site.game).seats[0].person is None


def test_a_question_about_a_command_is_good_for_a_week(site, turn):
    site.receive(turn.reply("resign"))
    asked = site.mail_to("Anna")
    site.now += 8 * DAY
    assert site.receive(asked.reply("yes")) == "refused"


def test_stopping_and_resuming_mail(site, turn):
    (stopped,) = (each for each in confirmed(site, turn, "unsubscribe") if each.to == turn.to)
    assert site.person("Anna").blocked == "unsubscribed"
    assert ("turn", "anna") in kinds(confirmed(site, stopped, "resume"))


def test_the_address_that_they_wrote_from_may_say_yes_but_nothing_else(site, turn):
    work = "a@work.example.org"
    site.receive(turn.reply("move red", From=work))
    asked = site.mail_to("Anna")
    assert site.receive(asked.reply("move red", From=work)) == "unknown-sender"
    assert site.receive(asked.reply("yes", From=work)) == "done"
    (check,) = (each for each in site.mail() if each.to == work)
    assert site.receive(check.reply("yes")) == "done"
    assert site.store.aliases.of(site.person("Anna").id) == [work]


def test_moving_to_a_new_address_takes_both_mailboxes(site, turn):
    person = site.person("Anna").id
    mails = confirmed(site, turn, "new address anna@new.example.org")
    (check,) = (each for each in mails if each.to == "anna@new.example.org")
    assert site.receive(check.reply("yes")) == "done"
    (approval,) = (each for each in site.mail() if each.kind == "address")
    assert site.store.people.get(person).email == turn.to
    assert site.receive(approval.reply("yes")) == "done"
    assert site.store.people.get(person).email == "anna@new.example.org"


def test_revoking_ends_every_reply_address(site, turn):
    (fresh,) = (each for each in confirmed(site, turn, "revoke links") if each.kind == "turn")
    assert [site.receive(each.reply("move red")) for each in (turn, fresh)] == [
        "no-token",
        "played",
    ]


def test_rules_history_and_log(site, receipt):
    site.receive(receipt.reply("rules\nhistorie\nsend me the log"))
    mails = {each.kind: each for each in site.mail()}
    assert "Move any die clockwise" in mails["rules"].text
    assert "Anna moves the red die" in mails["history"].text
    assert mails["log"].log == site.table(site.game).log()


def test_help_lists_what_is_possible_now_with_examples_that_can_be_played(site, turn):
    site.receive(turn.reply("help"))
    text = site.mail_to("Anna").text
    examples = re.findall(r"\[(.*)\]", text)
    game = site.table(site.game).aggregate.position
    verbs = {step.split()[0] for e in examples for step in play(game, e).notation.split("; ")}
    assert (
        {"move", "claim", "take", "workshop"}
        <= verbs
        <= {"move", "claim", "take", "workshop", "guild", "end"}
    )
    assert ("“snooze”" in text, "“poke”" in text) == (True, False)
    site.receive(turn.reply("move red\nhelp"))
    site.mail()
    site.receive(turn.reply("help"))
    text = site.mail_to("Anna").text
    assert ("“snooze”" in text, "“poke”" in text, "[" in text) == (False, True, False)


@pytest.mark.parametrize("page", ["replies.md", "replies.cs.md"])
def test_the_manuals_commands_are_read_and_marked_rightly(page):
    section = (FIXTURES.parents[1] / "docs" / page).read_text("utf-8").split("\n## ")[2]
    cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", section))
    examples = re.findall(r"`(.*?)`(\*?)", cells)
    assert len(examples) > 30
    for text, star in examples:
        (request,) = read(text).requests
        action = COMMANDS[request.name].action
        asks = action.always_asks or action.needs == Proof.PERSON
        assert (request.is_guess, asks) == (False, bool(star)), text
