"""The cases that every client, language and encoding must get right."""

from functools import cache

import pytest

from pbem.mail.reading.letter import read_letter
from pbem.mail.reading.reply import read_reply
from pbem.notation.refusals import AmongProse, SecondThoughts, UnknownWord
from tests.mail.reading.mails import ENCODINGS, marked
from tests.support.replies import ATTRIBUTIONS, with_angles

FOOTERS = {
    "english": "Sent from my iPhone",
    "czech": "Odesláno z iPhonu",
    "german": "Von meinem iPhone gesendet",
    "french": "Envoyé de mon iPhone",
    "danish": "Sendt fra min iPhone",
}
ROWS = [
    ("move red\n\n{footer}\n\n{quotation}", "move red"),
    ("Hi all,\nMove Red.\nTake care,\nAnna\n\n{footer}\n{quotation}", "Move Red."),
    ("{quotation}\nmove red\n\n{footer}", "move red"),
    ("move red\n\nguild a\n\n{footer}\n\n{quotation}", "move red\nguild a"),
    ("posuň červenou\nsměň 1\n\n{footer}\n\n{quotation}", "posuň červenou\nsměň 1"),
    ("move red\nguld a\n\n{footer}\n\n{quotation}", UnknownWord("guld", "guild a")),
    ("move red\nno wait\nmove blue\n\n{footer}\n\n{quotation}", SecondThoughts()),
    ("Should I move red?\n\n{footer}\n\n{quotation}", AmongProse()),
    ("move red\n\n{footer}\n\n{header}\nmove blue\nguld a\n\n{quotation}", "move red"),
    ("move red\n\n{header}\n{quotation}\nmove blue", "move red"),
    ("Never mind\n\n{footer}\n\n{header}\nmove blue\n\n{quotation}", ""),
]


@cache
def outcome(text):
    reply = read_reply(text)
    assert not (reply.command or reply.say or (reply.move and reply.refusal))
    return reply.refusal.reason if reply.refusal else reply.move


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("client", ATTRIBUTIONS)
def test_every_row_holds(client, encoding):
    header, footer = ATTRIBUTIONS[client], FOOTERS[client.split()[0]]
    for body in (marked(), with_angles(marked())):
        for row, expected in ROWS:
            text = row.format(header=header, footer=footer, quotation=f"{header}\n{body}")
            letter = read_letter(ENCODINGS[encoding](text).as_bytes())
            assert (outcome(letter.text), letter.automatic) == (expected, False), text
