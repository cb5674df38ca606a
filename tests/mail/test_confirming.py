"""What is doubtful is asked about, and only a `yes` to that very mail does it."""

import re

import pytest

from pbem.games.cathedral import title
from pbem.games.cathedral.text.ready_moves import ready_moves
from tests.support.games import FIXTURES
from tests.support.replies import quotations

pytestmark = pytest.mark.slow

BANNER = "CAUTION: this message was sent from outside Acme at 12:03; take care with links"


@pytest.fixture
def turn(site):
    site.game = site.new_game()
    return site.mail_to("Anna")


def moves(site):
    return [entry.event.move for entry in site.table(site.game).entries(after=2)]


def answer(site, letter, text, **headers):
    site.receive(letter.reply(text, **headers))
    return site.mail_to("Anna")


def numbered(letter):
    return re.findall(r"(?m)^\d+\. .* \[(.*)\]$", letter.text)


def token_of(letter):
    return letter["Reply-To"].addresses[0].username.partition("+")[2]


@pytest.mark.parametrize("yes", ["yes", "Yes please!\n\nAnna", "ano, díky", "OK", "yes, move blue"])
def test_a_doubtful_move_is_shown_and_played_once_on_yes(site, turn, yes):
    asked = answer(site, turn, "Move red\nSorry I meant blue")
    assert (asked.kind, moves(site)) == ("confirm", [])
    shown = ("[move blue]", "Anna moves the blue die", "“Sorry I meant blue”", "?move=move%20blue")
    assert all(each in asked.text for each in shown)
    assert answer(site, asked, yes).kind == "receipt"
    assert answer(site, asked, yes).kind == "refusal"
    assert moves(site) == ["move blue; take; end"]


@pytest.mark.parametrize("text", ["yes?", "yes but not yet", "👍", "Thank you for your mail."])
def test_less_than_a_plain_yes_is_asked_again(site, turn, text):
    again = answer(site, answer(site, turn, "move read"), text)
    assert (again.kind, moves(site)) == ("confirm", [])
    assert site.receive(again.reply("yes")) == "played"


def test_no_closes_the_question(site, turn):
    asked = answer(site, turn, "move read")
    assert [answer(site, asked, text).kind for text in ("no", "yes")] == ["refusal"] * 2
    assert site.receive(asked.reply("move blue")) == "played"


def test_yes_with_more_steps_asks_about_the_longer_move(site, turn):
    asked = answer(site, answer(site, turn, "move read"), "yes, and take nothing")
    assert (asked.kind, "[move red; take 0]" in asked.text) == ("confirm", True)


def test_a_question_is_answered_and_plays_nothing(site, turn):
    asked = answer(site, turn, "What happens if I move red?")
    assert ("This is what it would do" in asked.text, moves(site)) == (True, [])


def test_only_the_confirm_holds_its_token(site, turn):
    asked = answer(site, turn, "move read")
    thread = f"{turn['Message-ID']} {asked['Message-ID']}"
    answer(site, asked, "help", References=thread)
    assert answer(site, turn, "yes").kind == "refusal"
    holders = [
        each for each in site.sent if token_of(asked).encode() in each.raw.replace(b"=\r\n", b"")
    ]
    assert (holders, moves(site)) == ([asked], [])


def test_a_confirm_dies_with_its_prompt(site, turn):
    asked = answer(site, turn, "move read")
    site.move(site.game, "claim A1 red free")
    site.move(site.game, "claim B1 red free")
    assert (site.receive(asked.reply("yes")), len(moves(site))) == ("too-late", 2)


def test_neither_a_machine_nor_a_quotation_nor_a_stranger_confirms(site, turn):
    asked = answer(site, turn, "move read")
    outcomes = {
        site.receive(asked.reply("yes", Auto_Submitted="auto-replied")),
        site.receive(asked.reply("yes", Subject="Automatic reply: Your turn")),
        site.receive(asked.reply("yes", From="boris@example.org")),
        *(site.receive(asked.reply(quoted)) for _, quoted in quotations(asked.message)),
    }
    assert (outcomes, moves(site)) == ({"automatic", "unknown-sender", "asked"}, [])


@pytest.mark.parametrize(
    ("word", "later"), [("yes", "asked"), (f"{BANNER}\nyes", "played"), ("always", "played")]
)
def test_a_line_is_learnt_from_always_or_from_a_yes_that_carries_it_too(site, turn, word, later):
    asked = answer(site, turn, f"{BANNER}\nmove red")
    assert site.receive(asked.reply(word)) == "played"
    site.move(site.game, "claim A1 red free")
    text = f"{BANNER.replace('12:03', '9:41')}\nclaim B1 red free"
    assert site.receive(site.mail()[-1].reply(text)) == later


def test_always_never_teaches_us_to_drop_a_step(site, turn):
    assert site.receive(answer(site, turn, "move red\ntkae 0").reply("always")) == "played"
    assert site.store.ignored_lines.of(site.person("Anna").id) == set()


def test_a_number_means_that_choice_of_the_mail_that_was_answered(site, turn):
    readings = answer(site, turn, "I'd like to claim B1")
    assert numbered(readings) == ["claim B1 white1 pay", "claim B1 white2 free"]
    assert "numbered 1 to 2" in answer(site, readings, "99").text
    of_turn_mail = answer(site, readings, "3")
    assert (of_turn_mail.kind, f"[{numbered(turn)[2]}]" in of_turn_mail.text) == ("confirm", True)
    assert site.receive(readings.reply("2")) == "played"
    boris = site.mail_to("Boris")
    assert site.receive(boris.reply("2")) == "played"
    assert moves(site) == ["claim B1 white2 free; end", f"{numbered(boris)[1]}; take; end"]


def test_a_number_is_not_played_from_a_list_that_has_changed(site, turn, monkeypatch):
    monkeypatch.setattr(title, "ready_moves", lambda *both: ready_moves(*both)[::-1])
    assert site.receive(turn.reply("1")) == "asked"
    site.mail(hours=1)
    assert moves(site) == []


def test_chat_beside_a_move_is_never_lost_without_a_word(site, turn):
    site.prefer("Boris", receipts=False)
    site.receive(turn.reply("Nice one Boris!\nmove blue"))
    mails = {each.kind: each for each in site.mail()}
    assert "did not go to the table: “Nice one Boris!”" in mails["receipt"].text
    assert site.receive(mails["turn"].reply("Good luck!\nclaim A1 red free")) == "asked"


@pytest.mark.parametrize("text", ["move red", "snooze", "say hello"])
def test_a_reply_from_the_junk_folder_always_asks(site, turn, text):
    assert site.receive(turn.reply(text), None, (), True) == "asked"
    asked = site.mail_to("Anna")
    assert ("junk" in asked.text, moves(site), site.store.remarks.count()) == (True, [], 0)
    assert site.receive(asked.reply("yes"), None, (), True) in ("played", "done")


def test_the_last_answer_of_the_day_says_so(site, turn):
    answers = [answer(site, turn, f"move read {'!' * n}") for n in range(5)]
    assert ["last answer for today" in each.text for each in answers] == [False] * 4 + [True]
    site.receive(turn.reply("help"))
    assert site.mail() == []
    assert site.receive(answers[-1].reply("yes")) == "played"


def test_czech_mail_shows_moves_in_czech(site, turn):
    site.prefer("Anna", language="cs")
    asked = answer(site, turn, "posun cervneou")
    assert "[posuň červenou]" in asked.text
    assert "posuň červenou; vezmi; konec" in answer(site, asked, "ano").text


RED = "move red; take; end"


@pytest.mark.parametrize(
    ("name", "kind", "result"),
    [
        ("picture-placeholder-between-steps", "receipt", "move red; take 0; end"),
        ("step-under-quoted-line", "confirm", "move red; take 0; end"),
        ("move-under-quoted-line", "confirm", RED),
        ("struck-out-step", "receipt", RED),
        ("stray-byte-drops-step", "refusal", "přehoď 3"),
        ("stray-byte-czech", "confirm", RED),
        ("utf8-labelled-latin1", "confirm", RED),
        ("charset-only-in-meta", "receipt", "move yellow; take; end"),
        ("banner-address-colon", "confirm", RED),
        ("banner-dashed-title", "confirm", RED),
        ("banner-no-blank-line", "confirm", RED),
        ("text-part-only-bom", "receipt", RED),
        ("text-part-only-notice", "confirm", RED),
        ("smime-opaque", "refusal", "S/MIME"),
        ("winmail-only", "refusal", "winmail.dat"),
        ("emoji-after-move", "receipt", RED),
        ("samsung-glued-footer", "receipt", RED),
        ("inline-text-with-filename", "receipt", RED),
    ],
)
def test_mail_as_programs_really_send_it(site, turn, name, kind, result):
    raw = (FIXTURES / "replies" / f"{name}.eml").read_bytes()
    raw = raw.replace(b"PLAYER@", b"anna@").replace(
        b"<TURN@example.org>", turn["Message-ID"].encode()
    )
    site.receive(
        raw.replace(b"REPLY@example.org", turn["Reply-To"].addresses[0].addr_spec.encode())
    )
    told = site.mail_to("Anna")
    assert told.kind == kind
    if kind == "refusal":
        assert (result in told.text, moves(site)) == (True, [])
    else:
        site.receive(told.reply("yes"))
        assert moves(site) == [result]


@pytest.mark.parametrize(
    ("word", "is_passed_on"),
    [("yes", False), ("Yes, and pass it on", True), ("ano, a předej to", True)],
)
def test_one_answer_confirms_the_move_and_passes_on_the_chat(site, turn, word, is_passed_on):
    chat = "How was the trip, Boris"
    asked = answer(site, turn, f"{chat}\nmove red\n-- \nAnna Smith, Acme Ltd")
    assert f"tell the table this too: “{chat}”" in asked.text
    assert (site.receive(asked.reply(word)), moves(site)) == ("played", [RED])
    assert [each.text for each in site.store.remarks.all()] == ([chat] if is_passed_on else [])
