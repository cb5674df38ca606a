from io import BytesIO

import pytest

from pbem.mail.reading.limits import MAX_BYTES
from pbem.mail.receiving.pipe import read_piped
from tests.support.servers import pbem

MBOX_LINE = b"From %b  Tue Jan  5 18:00:00 2027\n"


def receive(settings, raw, *options):
    done = pbem(settings, "receive", *options, input=raw, text=False)
    return done.returncode, (done.stdout + done.stderr).decode().strip()


@pytest.mark.parametrize("by_variable", [False, True])
def test_the_envelope_can_carry_the_token(by_variable, site, turn):
    hidden = turn.letter.reply(turn.move, To="play@games.example.org", In_Reply_To=None)
    raw = MBOX_LINE % b"anna@example.org" + hidden.replace(b"\r\n", b"\n")
    variables = {"RECIPIENT": turn.address} if by_variable else {}
    options = [] if by_variable else ["--recipient", turn.address]
    assert receive(site.environment | variables, raw, *options) == (0, "played")
    assert turn.is_played()


@pytest.mark.parametrize(
    ("variables", "line", "options"),
    [({}, b"", ["--sender="]), ({"SENDER": ""}, b"", []), ({}, MBOX_LINE % b"MAILER-DAEMON", [])],
)
def test_a_bounces_sender_plays_nothing(variables, line, options, site, turn):
    assert receive(site.environment | variables, line + turn.reply, *options) == (0, "automatic")


def test_an_oversize_mail_is_refused_to_the_player(site, turn):
    assert receive(site.environment, turn.reply + b"x" * MAX_BYTES) == (0, "refused")
    assert "too large" in site.mail_to("Anna", hours=1).text


def test_no_more_than_the_limit_is_kept_but_all_is_read():
    stream = BytesIO(b"x" * 2 * MAX_BYTES)
    assert len(read_piped(stream)[0]) == MAX_BYTES + 1
    assert stream.read() == b""


def test_a_store_that_is_down_puts_the_mail_off(site, turn, store_down):
    with store_down():
        code, said = receive(site.environment, turn.reply)
    assert code == 75
    assert "store" in said


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ({"PBEM_LANGUAGE": "xx"}, [], "PBEM_LANGUAGE"),
        ({"PBEM_INBOUND_URL": "pipe:"}, ["--sendr=a@example.org"], "--sendr"),
        ({}, [], "PBEM_CONFIG"),
    ],
)
def test_what_the_host_can_mend_puts_the_mail_off(settings, options, cause, on_sqlite):
    code, said = receive(on_sqlite | settings, b"Subject: a move\n\n", *options)
    assert code == 75
    assert cause in said
