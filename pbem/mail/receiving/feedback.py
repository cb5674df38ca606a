"""Telling a player what we could not read."""

from collections.abc import Sequence

from pbem.mail.reading.body import Wrapping
from pbem.present.words import Translator
from pbem.service.inputs import one_line

_MOST_QUOTED = 12
_LONGEST_QUOTED = 200


def excerpts(lines: Sequence[str]) -> tuple[str, ...]:
    """The first few lines, each once and cut short."""
    cut = (
        e if len(e) <= _LONGEST_QUOTED else f"{e[:_LONGEST_QUOTED]}…" for e in dict.fromkeys(lines)
    )
    return tuple(one_line(each) for each in cut)[:_MOST_QUOTED]


def wrapping_in_words(words: Translator, wrapping: Wrapping) -> str:
    if wrapping == "winmail":
        return words._(
            "Outlook packed your text into winmail.dat, which we cannot open. "
            "Send it again as HTML or plain text, not as Rich Text."
        )
    return words._(
        "Your text is inside a signed or encrypted envelope ({format}), which we cannot open. "
        "Send it again without signing or encryption.",
        format={"smime": "S/MIME", "pgp": "PGP"}[wrapping],
    )
