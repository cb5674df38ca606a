"""The outcome of every kind of incoming mail."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from pbem.mail.receiving import replies
from pbem.service import overview
from tests.support.harness import kinds


@pytest.fixture
def turn(system):
    """Anna's turn mail."""
    system.game = system.new_game()
    return system.mail_to("Anna")


def moves(system):
    return [entry.event.move for entry in system.table(system.game).entries(after=2)]


def test_a_legal_move_is_played_once_with_a_receipt_in_its_thread(system, turn):
    reply = turn.reply(
        "Hi all,\nMove Red.\nsay Good luck!\n",
        From="ANNA@example.org",
        Message_ID="<1@example.org>",
    )
    assert [system.receive(reply), system.receive(reply)] == ["played", "duplicate"]
    letters = {letter.kind: letter for letter in system.mail()}
    assert (moves(system), len(system.sent)) == (["move red; take; end"], 3)
    receipt = letters["receipt"]
    assert receipt["References"].split() == [turn["Message-ID"], "<1@example.org>"]
    assert (receipt["In-Reply-To"], receipt["Subject"]) == (
        "<1@example.org>",
        f"Re: {turn['Subject']}",
    )
    assert "Added by default: take." in receipt.text
    assert "Anna: Good luck!" in letters["turn"].text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("move red and buy an emerald", "fits no move"),
        ("claim A2 red free", "A1 must be claimed before A2. What would work: “claim A1 red free”"),
        ("claim A1 red", "Add “pay”"),
        ("Should I claim A2?", "A1 must be claimed before A2. What would work: “claim A1 red pay”"),
        ("chci zabrat A2", "“chci zabrat A2”: A1 must be claimed before A2"),
        ("Thanks!", "A move looks like “move red”"),
        ("move red\nsay " + "x" * 501, "too long"),
        ("move red\n" + "lorem ipsum dolor sit amet\n" * 50_000, "too large"),
    ],
    ids=range(8),
)
def test_a_refusal_gives_the_cause_and_can_be_answered(system, turn, text, cause):
    assert system.receive(turn.reply(text)) == "refused"
    refusal = system.mail_to("Anna")
    assert (refusal.kind, refusal.link, moves(system)) == ("refusal", turn.link, [])
    assert cause in refusal.text
    quoted = f"From: {refusal['From']}\n\n{refusal.text}\n{text[:50]}"
    assert system.receive(refusal.reply(f"move blue\n\n{quoted}")) == "played"
    assert moves(system) == ["move blue; take; end"]


def test_a_closed_prompt_says_what_was_played_and_carries_the_open_turn(system, turn):
    system.move(system.game, "claim A1 red free")
    system.move(system.game, "claim B1 red free")
    system.mail()
    assert system.receive(turn.reply("move red")) == "too-late"
    answer = system.mail_to("Anna")
    assert ("claim A1 red free; end" in answer.text, "?move=move%20red" in answer.text) == (
        True,
        True,
    )
    assert system.receive(answer.reply("move red")) == "played"


@pytest.mark.parametrize(
    ("text", "kind", "holds"), [("Nápověda", "help", "[move red]"), ("board", "board", "Tower A")]
)
def test_help_and_board(system, turn, text, kind, holds):
    assert system.receive(turn.reply(text)) == "answered"
    answer = system.mail_to("Anna")
    assert (answer.kind, holds in answer.text) == (kind, True)


def test_an_unknown_sender_can_be_added_by_the_player(system, turn):
    assert (
        system.receive(turn.reply("move red\nsay hi", From="a@work.example.org"))
        == "unknown-sender"
    )
    (told,) = system.mail()
    assert (told.to, moves(system), system.store.remarks.count()) == ("anna@example.org", [], 0)
    assert system.receive(told.reply("yes")) == "done"
    (check,) = (each for each in system.mail() if each.to == "a@work.example.org")
    assert system.store.aliases.of(system.person("Anna").id) == []
    assert system.receive(check.reply("yes")) == "done"
    assert system.receive(turn.reply("move red", From="a@work.example.org")) == "played"


def test_another_player_cannot_move_with_a_forwarded_mail(system, turn):
    assert system.receive(turn.reply("move red", From="boris@example.org")) == "unknown-sender"
    assert (kinds(system.mail()), moves(system)) == ([("confirm", "anna")], [])


def test_without_a_token_a_player_gets_their_open_turns_once_a_day(system, turn):
    answers = []
    for hours in (0, 1, 23):
        system.now += hours * 3600
        assert (
            system.receive(turn.reply("move red", To=turn["From"], In_Reply_To=None)) == "no-token"
        )
        answers.append([letter.link for letter in system.mail() if letter.kind == "turns"])
    assert (answers, moves(system)) == ([[turn.link], [], [turn.link]], [])


def test_where_the_token_is_dropped_in_reply_to_is_the_proof(system, turn):
    signed, _, rest = turn["Message-ID"].rpartition(".pbem")
    forged = f"{signed[:-1]}{'a' if signed[-1] != 'a' else 'b'}.pbem{rest}"
    assert system.receive(turn.reply("move red", To=turn["From"], In_Reply_To=forged)) == "no-token"
    assert system.receive(turn.reply("move red", To=turn["From"])) == "played"


def test_a_relay_may_change_the_case_of_the_address(system, turn):
    address = turn["Reply-To"].addresses[0].addr_spec.upper()
    assert (
        system.receive(
            turn.reply("move red", To="x@example.org", In_Reply_To=None), "a@example.org", [address]
        )
        == "played"
    )


def test_automatic_mail_and_strangers_get_nothing(system, turn):
    outcomes = [
        system.receive(turn.reply("move red", Auto_Submitted="auto-replied")),
        system.receive(turn.reply("move red", Precedence="bulk")),
        system.receive(turn.reply("move red"), ""),
        system.receive(turn.reply("I am on holiday.", To=turn.return_path)),
        system.receive(
            turn.reply("move red", From="x@example.org", To=turn["From"], In_Reply_To=None)
        ),
        system.receive(b"\xff\x00 no mail at all"),
    ]
    assert outcomes == ["automatic"] * 4 + ["stranger"] * 2
    assert (system.mail(), moves(system), system.person("Anna").blocked) == ([], [], None)


def test_two_robots_fall_silent_and_the_player_can_still_move(system, turn):
    letters, rounds = [turn], 0
    while letters:
        system.receive(letters[0].reply("Thank you for your message."))
        letters, rounds = system.mail(), rounds + 1
        assert rounds <= 6
    assert system.receive(turn.reply("move red")) == "played"
    assert ("receipt", "anna") in kinds(system.mail())


def bounce_of(letter, to, status):
    action = "failed" if status.startswith("5") else "delayed"
    return (
        f"From: MAILER-DAEMON@example.org\nTo: {to}\nSubject: Delivery status\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        "--b\n\nAbout your mail.\n--b\nContent-Type: message/delivery-status\n\n"
        "Reporting-MTA: dns; example.org\n\n"
        f"Final-Recipient: rfc822; {letter.to}\nAction: {action}\nStatus: {status}\n\n"
        f"--b\nContent-Type: text/rfc822-headers\n\nMessage-ID: {letter['Message-ID']}\n--b--\n"
    ).encode()


@pytest.mark.parametrize("signed_sender", [True, False])
def test_a_permanent_bounce_stops_the_address_and_tells_everyone(system, turn, signed_sender):
    to = turn.return_path if signed_sender else "play@games.example.org"
    assert system.receive(bounce_of(turn, to, "4.4.1"), "") == "automatic"
    assert system.receive(bounce_of(turn, to, "5.1.1"), "") == "bounce"
    assert kinds(system.mail(hours=24)) == [("host", "host"), ("notice", "boris")]


def test_a_mail_that_crashes_the_reader_is_set_aside_and_the_next_is_read(
    system, turn, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(replies, "read_reply", lambda *_: 1 / 0)
        assert system.receive(turn.reply("move blue")) == "set-aside"
    assert (len(overview.mail_report(system.services).set_aside), kinds(system.mail())) == (
        1,
        [("host", "host")],
    )
    assert system.receive(turn.reply("move red")) == "played"


@pytest.mark.parametrize("attempt", range(3))
def test_by_link_and_by_mail_at_one_instant_is_played_once(system, turn, attempt):
    together, reply = Barrier(2), turn.reply("move red")

    def played(by_link):
        together.wait()
        if by_link:
            return system.web.post(turn.link, data={"move": "move red"}).status_code == 303
        return system.receive(reply) == "played"

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(played, (True, False))) == [False, True]
    assert moves(system) == ["move red; take; end"]


def test_a_reply_is_read_with_no_lock_held(system, monkeypatch):
    game, read = system.new_game(), replies.read_reply
    turn = system.mail_to("Anna")

    def read_while_another_moves(*given):
        with ThreadPoolExecutor() as pool:
            pool.submit(system.move, game, "move blue").result(60)
        return read(*given)

    monkeypatch.setattr(replies, "read_reply", read_while_another_moves)
    assert system.receive(turn.reply("move red")) == "too-late"


def test_a_subject_does_not_grow_with_each_answer(site):
    site.new_game()
    site.receive(site.mail_to("Anna").reply("help", Subject="Re: RE: Re: Your turn"))
    assert site.mail_to("Anna")["Subject"] == "Re: Your turn"
