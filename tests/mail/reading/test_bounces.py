import pytest

from pbem.mail.reading.bounces import Bounce, read_bounce

REPORT = """From: MAILER-DAEMON@example.net
To: play+bounce@example.org
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b

About your mail.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; example.net

Final-Recipient: rfc822; Anna@example.net
Action: {action}
Status: {status}
Diagnostic-Code: smtp; no such
  mailbox
--b
Content-Type: text/rfc822-headers

Message-ID: <turn@example.org>
--b--
"""


@pytest.mark.parametrize(
    ("action", "status", "permanent"),
    [("failed", "5.1.1", True), ("failed", "4.4.7", False), ("delayed", "4.4.1", False)],
)
def test_a_standard_report(action, status, permanent):
    assert read_bounce(REPORT.format(action=action, status=status).encode()) == Bounce(
        permanent, "no such mailbox", ("anna@example.net",), ("<turn@example.org>",), status
    )


@pytest.mark.parametrize(
    ("words", "permanent"),
    [
        ("550 No such user", True),
        ("It could not be delivered.", True),
        ("452 4.2.2 Try later", False),
        ("It was not delivered yet; we will retry.", False),
        ("The mailbox is full.", False),
    ],
)
def test_a_notice_in_prose(words, permanent):
    raw = (
        f"From: MAILER-DAEMON@example.net\n\n<anna@example.net>:\n{words}\n\n"
        "Received: by 5.1.1.example.org\nMessage-ID: <turn@example.org>\n\n550 bob@example.org"
    )
    expected = Bounce(permanent, words, ("anna@example.net",), ("<turn@example.org>",))
    assert read_bounce(raw.encode()) == expected


@pytest.mark.parametrize(
    "raw",
    [
        REPORT.format(action="delivered", status="2.0.0"),
        REPORT.replace("delivery-status", "disposition-notification"),
        "Return-Path: <>\nAuto-Submitted: auto-replied\nSubject: Dovolená\n\nCall 555 123 456.",
        "From: anna@example.net\nSubject: Re: Your turn\n\nIt could not be delivered: 550 5.1.1",
        "",
    ],
    ids=["delivered", "read", "away", "person", "empty"],
)
def test_other_mail_is_no_bounce(raw):
    assert read_bounce(raw.encode()) is None
