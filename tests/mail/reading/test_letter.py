from email.message import EmailMessage

import pytest

from pbem.mail.reading import limits
from pbem.mail.reading.html_text import HtmlText
from pbem.mail.reading.letter import read_headers, read_letter
from pbem.mail.reading.limits import OverLimit
from tests.mail.reading.mails import plain

HEAD = b"From: Anna <Anna@Example.org>\nTo: play+abc@example.org\nSubject: Re: Your turn\n"
HTML = b"Content-Type: text/html\n\n"
MIXED = b"Content-Type: multipart/mixed; boundary=b\n\n"


def test_the_headers_are_read():
    letter = read_letter(
        b"Delivered-To: PLAY+x@example.org\r\nFrom: =?utf-8?q?Nov=C3=A1=2C?= <A@Example.org>\r\n"
        b"To: b@example.org,\r\n c@example.org\r\nMessage-ID: <4@x>\r\nIn-Reply-To: <3@x>\r\n"
        b"References: <1@x> <2@x>\r\n <3@x>\r\nSubject: Re: =?iso-8859-2?q?=F8ada=0Ax?=\r\n\r\nhi"
    )
    assert (letter.sender, letter.subject, letter.body.text) == (
        "a@example.org",
        "Re: řada x",
        "hi",
    )
    assert letter.recipients == ("play+x@example.org", "b@example.org", "c@example.org")
    assert (letter.message_id, letter.references) == ("<4@x>", ("<3@x>", "<2@x>", "<1@x>"))


@pytest.mark.parametrize(
    "field", [b"", b"a@x.org, b@x.org", b"a@x.org\nFrom: b@x.org", b"(" * 9999]
)
def test_a_doubtful_sender_is_nobody(field):
    assert read_letter(b"From: " + field + b"\n\n").sender == ""


@pytest.mark.parametrize("value", ["<a b@x>", "<č@x>", "<=?utf-8?q?=0A?=@x>", f"<{'a' * 999}@x>"])
def test_an_unsafe_message_id_is_dropped(value):
    assert read_letter(f"Message-ID: {value}\n\n".encode()).message_id == ""


def test_a_copy_by_another_route_has_the_same_fingerprint():
    relayed = b"Received: by relay\nDelivered-To: x@example.org\n" + HEAD
    copy = relayed + b"Content-Transfer-Encoding: base64\n\nbW92ZSByZWQ=\n"
    first = read_letter(HEAD + b"\nmove red\n")
    assert read_letter(copy.replace(b"\n", b"\r\n")).fingerprint == first.fingerprint


def test_different_mails_differ_even_under_one_message_id():
    mail = b"Message-ID: <1@x>\n" + HEAD + b"\nmove red"
    others = [mail.replace(*pair) for pair in [(b"red", b"blue"), (b"abc", b"d"), (b"<1", b"<2")]]
    assert len({read_letter(each).fingerprint for each in [mail, *others]}) == 4


@pytest.mark.parametrize(
    ("header", "envelope", "automatic"),
    [
        (b"", "", True),
        (b"", "<>", True),
        (b"Return-Path: <>\n", None, True),
        (b"Auto-Submitted: Auto-Replied\n", "anna@example.org", True),
        *(
            (b"Precedence: %b\n" % p, None, True)
            for p in (b"bulk", b"junk", b"list", b"auto_reply")
        ),
        (b"", None, False),
        (b"Auto-Submitted: no (a person)\n", "anna@example.org", False),
        (b"X-Auto-Response-Suppress: DR, OOF, AutoReply\n", None, False),
        (b"Return-Path: <postmaster@example.org>\n", "postmaster@example.org", False),
    ],
)
def test_automatic_mail_is_known_by_its_headers(header, envelope, automatic):
    raw = header + HEAD + b"\nmove red\nMy last mail could not be delivered: 550 5.1.1"
    assert read_letter(raw, envelope).automatic is automatic
    assert read_headers(raw, envelope).automatic is automatic


def test_attachments_and_forwarded_mail_are_not_the_reply():
    message = EmailMessage()
    message.add_attachment("move blue", filename="notes.txt", disposition="inline")
    message.add_attachment(plain("move green"), disposition="inline")
    assert read_letter(message.as_bytes()).body.text == ""


@pytest.mark.parametrize("beside", [b"", b"--b\nContent-Type: image/png\n\nxx\n"])
def test_the_only_text_is_the_reply_even_if_it_has_a_name(beside):
    text = b'--b\nContent-Disposition: inline; filename="msg.txt"\n\nmove red\n'
    assert read_letter(MIXED + text + beside + b"--b--").body.text == "move red"
    assert read_letter(MIXED + text.replace(b"inline", b"attachment")).body.text == ""


def test_struck_paragraphs_are_not_read():
    html = b"<s><p>move blue</p><p>guild a</p></s><p>move red</p>"
    assert read_letter(HTML + html).body.text == "move red"


def test_the_headers_of_all_parts_count_together():
    part = b"--b\nX: " + b"x" * 2000 + b"\n\n\n"
    with pytest.raises(OverLimit, match="KB of headers"):
        read_letter(MIXED + part * 150)


def test_text_on_both_sides_of_a_picture_is_read():
    body = b"--b\n\nmove red\n--b\nContent-Type: image/png\n\nxx\n--b\n\nguild a\n--b--\nend"
    assert read_letter(MIXED + body).body.text == "move red\nguild a"


def test_html_is_read_when_the_text_part_is_blank():
    message = plain(" ")
    message.add_alternative("<p>move red</p>", "html")
    assert read_letter(message.as_bytes()).body.text == "move red"


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (b"Content-Type: text/plain; charset=nonsense", "posuň".encode()),
        (b"Content-Type: text/plain; charset=CP1250", "posuň".encode("cp1250")),
        (b"Content-Type: text/plain; charset=iso-8859-1", "posuň".encode("utf-8-sig")),
        (b"Content-Type: text/html", '<meta charset="iso-8859-2">posuň'.encode("iso-8859-2")),
        (b"Content-Type: text/plain; format=flowed; delsp=yes", "po \nsuň".encode()),
        (b"Content-Transfer-Encoding: base64", b"cG8=\nc3XFiA==\n"),
    ],
)
def test_odd_encodings(head, body):
    assert read_letter(head + b"\n\n" + body).body.text == "posuň"


def test_a_stray_byte_spoils_only_itself():
    raw = b"Content-Type: text/plain; charset=utf-8\n\n" + "posuň".encode() + b" \x92"
    assert read_letter(raw).body.text == "posuň \ufffd"


@pytest.mark.parametrize(
    "struck",
    [
        "<s>blue</s>",
        "<DEL><b>blue</b></DEL>",
        '<span style="text-decoration:line-through"><span>b</span>lue</span>',
    ],
)
def test_what_is_struck_out_is_not_read_even_if_the_text_part_has_it(struck):
    message = plain("move blue red")
    message.add_alternative(f"<p>move {struck} <span>red</span></p>", "html")
    assert read_letter(message.as_bytes()).body.text == "move red"


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Type: text/vnd.google.email-reaction+json\n\n{}",
        b"Content-Disposition: reaction\n\n+1",
        b"\n[like]  Anna reacted to your message:\n____\nFrom: us",
    ],
)
def test_a_reaction_counts_as_automatic(rest):
    assert read_letter(HEAD + rest).automatic


def test_html_to_text():
    html = (
        "<style>p{}</style><!-- <p>no --><div title='a>b'>move\n<b>r</b>ed&nbsp;+2<br>1 < 2</div>"
        "<blockquote>a<blockquote>b</blockquote></blockquote><pre>c\nd</pre>"
    )
    lines = [line for line in HtmlText(html).text.splitlines() if line.strip(">")]
    assert lines == ["move red +2", "1 < 2", "> a", "> b", "c", "d"]


def nested(depth):
    level = b"Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n"
    return b"".join(level % (n, n) for n in range(depth)) + b"\nmove red"


SIZED = {
    "25 MB": (limits.MAX_BYTES, lambda n: b"Content-Type: image/png\n\n".ljust(n - len(HEAD))),
    "500000 lines": (limits.MAX_LINES, lambda n: b"\n" * (n - HEAD.count(b"\n"))),
    "1000 deep": (limits.MAX_HTML_NESTING, lambda n: HTML + b"<html><body>" + b"<b>" * (n - 2)),
    "200 parts": (limits.MAX_PARTS, lambda n: MIXED + b"--b\n\nx\n" * (n - 1)),
    "10 deep": (limits.MAX_NESTING, nested),
    "KB of headers": (limits.MAX_HEADER_BYTES, lambda n: b"X:".ljust(n - len(HEAD) - 2) + b"\n\n"),
    "MB of text": (limits.MAX_TEXT_BYTES, lambda n: b"\n" + b"move red".ljust(n)),
}


@pytest.mark.parametrize("name", SIZED)
def test_each_limit_is_exact_and_leaves_the_headers_readable(name):
    most, build = SIZED[name]
    assert read_letter(HEAD + build(most)).sender == "anna@example.org"
    with pytest.raises(OverLimit, match=name):
        read_letter(HEAD + build(most + 1))
    letter = read_headers(HEAD + build(most + 1))
    assert (letter.sender, letter.body.text) == ("anna@example.org", "")
