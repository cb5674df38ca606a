"""Seeded noise: the reader never crashes, and never plays half a move."""

from contextlib import suppress
from functools import cache
from random import Random
from string import ascii_lowercase

import pytest

from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.reading.lexicon import SENSES
from pbem.games.cathedral.reading.spelling import as_written
from pbem.games.cathedral.text.notation_help import in_own_words
from pbem.mail.reading.bounces import read_bounce
from pbem.mail.reading.letter import read_headers, read_letter
from pbem.mail.reading.limits import OverLimit
from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK
from pbem.notation.moves import play
from pbem.notation.writing import write_step
from pbem.present.words import words_in
from tests.mail.reading.mails import ENCODINGS, marked
from tests.support.games import WORKED_GAMES, worked_game
from tests.support.reading import listed, outcome, read, worked_positions
from tests.support.replies import ATTRIBUTIONS, wrapped

pytestmark = pytest.mark.slow

SENTENCES = [
    *("Hi all,", "Thanks,", "Anna", "Take care", "Sent from my iPhone", "-- ", "Good luck!", "🙂"),
    *("Best regards,\nAnna Smith\nSales manager\n+420 777 123 456", "anna@example.org", "____"),
    *(
        "See you at 18:00",
        "Write to me at anna@example.org:",
        "[cid:image001.png@01DC.0]",
        "and then",
    ),
    *("This e-mail is confidential and may be privileged.", "The red wine was good.", "Petr Čech"),
    *("I need wood next time", "Sorry, that is wrong", "Díky", "Zítra postavím dům", "Is that OK?"),
    *("Tel: 123 456 789\nMail: a@example.org", "------ External message ------", "Wait", "2027"),
]
PROSE = [
    "the",
    "a",
    "my",
    "you",
    "it",
    "we",
    "not",
    "but",
    "dinner",
    "rain",
    "dog",
    "late",
    "ten",
    "je",
    "to",
    "ale",
    "pes",
    "zítra",
    "Bob",
    "Monday",
]
JUNK = [
    *(b"\n", b"\r", b"\n\n", b"\0", b"\xff", b"=?", b"?=", b"=?utf-7?q?+2AA-?=", b"=?\xc5?b?x?="),
    *(b'"', b";", b"(", b"<", b"<!--", b"&#" + b"9" * 5000, b"--", b"=", b"; charset=idna"),
    *(b"; charset=hex", b"; charset=\0", b"\nFrom: a:b:<", b"\nSubject: ", b"; boundary*0*=x"),
]
BITS = [*SENSES, *ATTRIBUTIONS.values(), TOP_MARK, FOOT_MARK, "say", "Cash", "--", "A1", "away"]
CHOICES = listed(worked_positions(WORKED_GAMES[0].stem)[0])
SIGNS = [*"\n\n\n    ;,.?>*+2²٣a@:\u200b\u0301\x1c\x1f\u2028", "\n\n"]


def real_move(random):
    """A position of a worked game, the move played in it, and its steps in either language."""
    path = random.choice(WORKED_GAMES)
    at = random.randrange(len(worked_positions(path.stem)) - 1)
    game = worked_positions(path.stem)[at]
    move = play(game, played_moves(path)[at])
    words = narrator(words_in(random.choice(["en", "cs"])))
    return game, move, [in_own_words(words, write_step(step)) for step in move.steps]


@cache
def played_moves(path):
    return [line["move"] for line in worked_game(path)[1] if "refused" not in line]


def dress(random, text):
    header = random.choice(list(ATTRIBUTIONS.values()))
    return random.choice([text, f"Hi,\n{text}\n\nAnna\n{header}\n{marked()}", marked() + text])


def sentence(random):
    made_up = " ".join(
        random.choices([*PROSE, *random.sample(BITS[:700], 3)], k=random.randint(2, 9))
    )
    return random.choice([*SENTENCES, *[f"{made_up.capitalize()} of mine."] * len(SENTENCES)])


@pytest.mark.parametrize("seed", range(3))
def test_a_wrapped_move_is_played_whole(seed):
    random = Random(seed)
    for _ in range(100):
        game, move, steps = real_move(random)
        text = wrapped(random.choice(["; ", ", ", "\n"]).join(steps), random.randint(8, 76))
        assert outcome(dress(random, text), game) == ("plays", as_written(move)), text


@pytest.mark.parametrize("seed", range(3))
def test_peoples_words_reach_every_move_that_the_notation_does(seed):
    random = Random(seed)
    for _ in range(60):
        game, move, steps = real_move(random)
        kind, found = outcome("I will " + " and then ".join(steps), game)
        readings = found if kind == "refuses" else [found]
        assert move.after in [play(game, each).after for each in readings], steps


@pytest.mark.parametrize("seed", range(3))
def test_sentences_round_and_between_the_steps_never_leave_a_part_to_be_played(seed):
    random, kinds = Random(seed), set()
    for _ in range(200):
        game, move, lines = real_move(random)
        for _ in range(random.randint(1, 3)):
            lines.insert(random.randint(0, len(lines)), sentence(random))
        text = random.choice(["\n", "\n\n"]).join(lines)
        kind, found = outcome(dress(random, text), game)
        kinds.add(kind)
        assert kind != "plays" or play(game, found).after == move.after, text
    assert {"plays", "asks"} <= kinds


@pytest.mark.parametrize("seed", range(3))
def test_a_typo_never_drops_a_step(seed):
    random = Random(seed)
    for _ in range(200):
        game, move, steps = real_move(random)
        which = random.randrange(max(1, len(steps) - 1))  # `end` may be left out anyway
        step, letter = steps[which], random.choice(ascii_lowercase + " .,-")
        at = random.randrange(len(step) - 1)
        typo = random.choice(["", letter, letter + step[at], step[at + 1] + step[at]])
        steps[which] = step[:at] + typo + step[at + 1 + (typo == step[at + 1] + step[at]) :]
        text = "\n".join(random.choice([each, each.capitalize()]) for each in steps)
        kind, found = outcome(dress(random, text), game)
        assert kind != "plays" or len(play(game, found).steps) == len(move.steps), text


@pytest.mark.parametrize("seed", range(3))
def test_any_text_comes_to_a_legal_move_or_to_none(seed):
    random = Random(seed)
    for _ in range(300):
        game = real_move(random)[0]
        text = "".join(random.choice(random.choice([BITS, SIGNS, SIGNS])) for _ in range(15))
        kind, found = outcome(text, game, CHOICES)
        assert kind == "refuses" or play(game, found).after != game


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
            read(read_letter(bytes(raw)).body.text.encode().decode())
