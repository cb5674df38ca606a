"""Seeded noise: the reader never crashes, and never plays half a move."""

from contextlib import suppress
from random import Random
from string import ascii_lowercase

import pytest

from pbem.mail.reading.bounces import read_bounce
from pbem.mail.reading.letter import read_headers, read_letter
from pbem.mail.reading.limits import OverLimit
from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK
from pbem.mail.reading.reply import read_reply
from pbem.notation.reading import read_move
from pbem.notation.refusals import Refusal
from pbem.notation.vocabulary import WORDS
from tests.mail.reading.mails import ENCODINGS, marked
from tests.support.replies import ATTRIBUTIONS, wrapped

STEPS = [
    *("claim B1 white1 pay", "build A1 wood wood", "decorate A1 emerald amethyst", "move red"),
    *("move white +2", "take 2", "workshop none", "guild a", "guild b pay wood wood get gold"),
    *("cash 1", "reroll 3", "posuň modrou", "cech b zaplať 2 dřeva", "vezmi 1"),
]
JUNK = [
    *(b"\n", b"\r", b"\n\n", b"\0", b"\xff", b"=?", b"?=", b"=?utf-7?q?+2AA-?=", b"=?\xc5?b?x?="),
    *(b'"', b";", b"(", b"<", b"<!--", b"&#" + b"9" * 5000, b"--", b"=", b"; charset=idna"),
    *(b"; charset=hex", b"; charset=\0", b"\nFrom: a:b:<", b"\nSubject: ", b"; boundary*0*=x"),
]
BITS = [*STEPS, *WORDS, *ATTRIBUTIONS.values(), TOP_MARK, FOOT_MARK, "say", "Cash", "--"]
SIGNS = [*"\n\n\n  ;,.?>*+2²a@:\u200b\u0301\x1c\x1f\u2028", "\n\n"]


def wishes(text):
    return [written.wish for written in read_move(text)]


def dress(random, text):
    header = random.choice(list(ATTRIBUTIONS.values()))
    return random.choice([text, f"Hi,\n{text}\n\nAnna\n{header}\n{marked()}", marked() + text])


@pytest.mark.parametrize("seed", range(3))
def test_a_wrapped_move_is_played_whole(seed):
    random = Random(seed)
    for _ in range(150):
        move = random.choice(["; ", ", ", "\n"]).join(random.sample(STEPS, random.randint(1, 5)))
        text = wrapped(move, random.randint(8, 76))
        assert wishes(read_reply(dress(random, text)).move) == wishes(move), text


@pytest.mark.parametrize("seed", range(3))
def test_a_typo_never_drops_a_step(seed):
    random = Random(seed)
    for _ in range(400):
        steps = random.sample(STEPS, 3)
        step, letter = steps[1], random.choice(ascii_lowercase + " 1.,-")
        at = random.randrange(len(step) - 1)
        typo = random.choice(["", letter, letter + step[at], step[at + 1] + step[at]])
        steps[1] = step[:at] + typo + step[at + 1 + (typo == step[at + 1] + step[at]) :]
        random.shuffle(steps)
        reply = read_reply(dress(random, "\n".join(steps)))
        assert reply.refusal or len(wishes(reply.move)) == 3, steps


@pytest.mark.parametrize("seed", range(3))
def test_any_text_gives_a_readable_move_or_none(seed):
    random = Random(seed)
    for _ in range(400):
        text = "".join(random.choice(random.choice([BITS, SIGNS, SIGNS])) for _ in range(15))
        with suppress(Refusal):
            read_move(text)
        reply = read_reply(text)
        assert bool(wishes(reply.move)) == bool(reply.move)
        assert not (reply.move and reply.refusal)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_damaged_mail_is_read_or_over_a_limit(encoding):
    random = Random(encoding)
    message = ENCODINGS[encoding](f"posuň červenou\n{marked()}")
    if message.is_multipart():
        message.set_boundary("b")
    head = random.choice([b"From: a@example.org\n", b"From: mailer-daemon@example.org\n"])
    whole = head + b"Subject: Re: x\nMessage-ID: <1@x>\n" + message.as_bytes()
    for _ in range(150):
        raw = bytearray(whole)
        for _ in range(random.randint(1, 8)):
            at = random.randrange(min(len(raw), random.choice([200, 9999])))
            raw[at : at + random.randrange(4)] = random.choice([*JUNK, random.randbytes(3)])
        read_bounce(bytes(raw))
        assert read_headers(bytes(raw)).subject.isprintable()
        with suppress(OverLimit):
            read_reply(read_letter(bytes(raw)).text.encode().decode())
