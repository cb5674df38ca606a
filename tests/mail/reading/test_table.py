"""The cases that every client, language and encoding must get right."""

from functools import cache

import pytest

from pbem.mail.reading.letter import read_letter
from tests.mail.reading.mails import ENCODINGS, marked
from tests.support.reading import outcome
from tests.support.replies import ATTRIBUTIONS, with_angles

pytestmark = pytest.mark.slow

FOOTERS = {
    "english": "Sent from my iPhone",
    "czech": "Odesláno z iPhonu",
    "german": "Von meinem iPhone gesendet",
    "french": "Envoyé de mon iPhone",
    "danish": "Sendt fra min iPhone",
}
RED, NOTHING = ("plays", "move red"), ("refuses", [])
ROWS = [
    ("move red\n\n{footer}\n\n{quotation}", RED),
    ("Hi all,\nMove Red.\nTake care,\nAnna\n\n{footer}\n{quotation}", RED),
    ("{quotation}\nmove red\n\n{footer}", RED),
    ("move red\n\nguild b\n\n{footer}\n\n{quotation}", ("plays", "move red; guild b")),
    ("posuň červenou\nsměň 1\n\n{footer}\n\n{quotation}", ("plays", "move red; cash 1")),
    ("move red\nguld b\n\n{footer}\n\n{quotation}", ("asks", "move red; guild b")),
    ("move red\nno wait\nmove blue\n\n{footer}\n\n{quotation}", ("asks", "move blue")),
    ("Should I move red?\n\n{footer}\n\n{quotation}", ("asks", "move red")),
    ("move red\n\n{footer}\n\n{header}\nmove blue\nguld a\n\n{quotation}", RED),
    ("move red\n\n{header}\n{quotation}\nmove blue", RED),
    ("Thanks\n\n{footer}\n\n{header}\nmove blue\n\n{quotation}", NOTHING),
]
outcome_of = cache(outcome)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("client", ATTRIBUTIONS)
def test_every_row_holds(client, encoding):
    header, footer = ATTRIBUTIONS[client], FOOTERS[client.split()[0]]
    for body in (marked(), with_angles(marked())):
        for row, expected in ROWS:
            text = row.format(header=header, footer=footer, quotation=f"{header}\n{body}")
            letter = read_letter(ENCODINGS[encoding](text).as_bytes())
            assert (outcome_of(letter.body.text), letter.automatic) == (expected, False), text
