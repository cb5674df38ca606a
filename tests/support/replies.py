"""Replies as mail clients write them: samples, and quotations of our own mail."""

import re
import textwrap
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid
from html import escape, unescape
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from pbem.mail.reading.marks import FOOT_MARK

_TESTS = Path(__file__).parents[1]
_SAMPLES = (_TESTS / "fixtures", _TESTS.parents[1] / "shared")
_US = "Cathedral <play@example.org>"

ATTRIBUTIONS = {
    "english gmail": f"On Tue, Jan 5, 2027 at 6:00 PM {_US} wrote:",
    "english outlook": f"{'_' * 32}\nFrom: {_US}\nSent: 5 January 2027 18:00\nSubject: Your turn",
    "czech seznam": f"---------- Původní e-mail ----------\nOd: {_US}\nDatum: 5. 1. 2027 18:00:00",
    "czech gmail": "út 5. 1. 2027 v 18:00 odesílatel Cathedral <\nplay@example.org> napsal:",
    "czech thunderbird": "Dne 05.01.2027 v 18:00 Cathedral napsal(a):",
    "czech outlook": "-----Původní zpráva-----\nOd: Cathedral\nOdesláno: 5. ledna 2027 18:00\n"
    "Komu: Anna\nPředmět: Jsi na tahu",
    "german": f"Am 05.01.2027 um 18:00 schrieb {_US}:",
    "french": f"Le mar. 5 janv. 2027 à 18:00, {_US} a\nécrit :",
    "danish": f"Den tirs. 5. jan. 2027 kl. 18.00 skrev {_US}:",
}


def samples(folder):
    """Our own in `replies` or `automatic`, and the public ones if they lie beside the checkout."""
    paths = (path for root in _SAMPLES for path in root.glob(f"mail-samples/{folder}/*"))
    return sorted(path for path in paths if path.suffix in (".eml", ".html"))


def sample_with_move(path, move, sender, to):
    """A sample from `replies` as a mail whose own text is the move."""
    as_html = escape(move).replace("\n", "<br>")
    if path.suffix == ".html":
        message = EmailMessage()
        message["Subject"] = "Re: Test"
        message.set_content(path.read_text("utf-8").replace("Hi. I am fine.", as_html, 1), "html")
    else:
        message = message_from_bytes(path.read_bytes(), policy=policy.default)
        for part in message.walk():
            if part.get_content_maintype() == "text":
                _put_in(part, as_html if part.get_content_subtype() == "html" else move)
    return _with_addresses(message.as_bytes(), to, sender)


def _put_in(part, move):
    flowed = {"format": "flowed"} if part.get_param("format") == "flowed" else {}
    text = part.get_content().replace("Hello", move, 1)
    encoding = "base64" if part["Content-Transfer-Encoding"] == "base64" else "quoted-printable"
    part.set_content(text, part.get_content_subtype(), cte=encoding, params=flowed)


def readdressed(path, to, sender=None):
    """A sample with only its addresses changed. A new sender replaces `Return-Path` too."""
    return _with_addresses(path.read_bytes(), to, sender)


def _with_addresses(raw, to, sender):
    head, body = raw.replace(b"\r\n", b"\n").split(b"\n\n", 1)
    names = b"to|cc|delivered-to|x-original-to|envelope-to"
    names += b"|from|return-path" if sender else b""
    head = re.sub(rb"(?im)^(?:(?:%b):|From ).*\n(?:[ \t].*\n)*" % names, b"", head + b"\n")
    added = f"To: {to}\n" + (f"From: {sender}\n" if sender else "")
    return added.encode() + head + b"\n" + body


def quotations(message):
    """(Style, the message quoted under its attribution) for each way that clients quote.

    A move above any of them is played. So is one below, unless the style has "foot cut off".
    """
    bodies = {"text": message.get_body(("plain",)).get_content().replace("\r\n", "\n")}
    if html := message.get_body(("html",)):
        bodies["text from HTML"] = _TextOfHtml(html.get_content()).text
    for source, body in bodies.items():
        for style, text in _styles(body):
            header = ATTRIBUTIONS["english gmail" if "with >" in style else "czech seznam"]
            yield f"{source}, {style}", f"{header}\n\n{text.rstrip()}\n"


def _styles(body):
    yield "with >", with_angles(body)
    yield "without >", body
    for width in (20, 40, 72):
        yield f"without >, wrapped at {width}", wrapped(body, width)
        yield f"with >, wrapped at {width}", with_angles(wrapped(body, width))
        yield f"with > on first lines only, wrapped at {width}", wrapped(with_angles(body), width)
    yield "without >, run together", wrapped(" ".join(body.split()), 72)
    footless = body.rpartition(FOOT_MARK)[0] or body
    yield "with >, foot cut off", with_angles(footless)
    yield "without >, foot cut off", footless


def with_angles(text):
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def wrapped(text, width):
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, text.splitlines()))


class _TextOfHtml(HTMLParser):
    """Not the product's converter, so that a fault there cannot hide itself."""

    def __init__(self, html):
        super().__init__()
        self.text = ""
        self.hidden = False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.hidden = tag in ("style", "title")
        if tag in ("br", "p", "div", "tr", "td", "li", "pre", "code", "h1", "h2", "h3"):
            self.text += "\n"

    def handle_endtag(self, tag):
        self.handle_starttag(tag, [])
        self.hidden = False

    def handle_data(self, data):
        if not self.hidden:
            self.text += re.sub(r"\s+", " ", data)


def mailto_links(letter):
    """Those of the HTML part, by the text that each would send."""
    links = map(unescape, re.findall(r'href="(mailto:[^"]*)"', letter.html))
    return {parse_qs(urlsplit(each).query)["body"][0]: each for each in links}


def sent_by_mailto(link, sender):
    """What a mail program sends for a link: it answers no mail."""
    parts, message = urlsplit(link), EmailMessage()
    fields = parse_qs(parts.query)
    message["From"], message["To"] = sender, unquote(parts.path)
    message["Subject"], message["Message-ID"] = (
        fields["subject"][0],
        make_msgid(domain="example.org"),
    )
    message.set_content(fields["body"][0])
    return message.as_bytes()
