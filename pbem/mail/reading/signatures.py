"""This module finds the lines that a program, an employer or a habit puts under every mail.

A stock footer is certain. All else is a guess, which only keeps a line's words out of the move that
we ask about.
"""

import re
from collections.abc import Callable, Iterator

from pbem.folding import fold
from pbem.mail.reading.courtesy import Courtesy, is_speech
from pbem.mail.reading.move_words import MoveWords, Role
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.quoting import UNREAD, LineKind, MailLine
from pbem.mail.reading.wording import Word, plain_words, words_of

_RULE = re.compile(r"[-_=*~—–]{2,}|—")
_LINK = re.compile(r"<?(?:(?:https?://|www\.|mailto:|tel:)\S++|(?<!\S)[^\s@]++@[\w-]++\.\S++)")
_CONTACT = re.compile(
    r"(?:\d[ ()./-]{0,2}){7}|\b\d{3} ?\d\d\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b"
    rf"|\w\.(?:com|org|net|cz|eu|uk|io)\b|(?i:\b{PHRASES.pattern('signatures.companies')}\b)"
)
_OCCUPATION = re.compile(
    rf"\b(?:{PHRASES.pattern('signatures.occupations')}|{PHRASES.pattern('signatures.degrees')}\b)"
)
_DEVICE = re.compile(rf"\b{PHRASES.pattern('signatures.devices')}")
_SENT = re.compile(PHRASES.pattern("signatures.sent"))
_FOOTER_WORDS = PHRASES.words("signatures.footer_words")
_LEGAL = re.compile(PHRASES.pattern("signatures.legal_terms"))
_LEGAL_OPENING = re.compile(rf"\W*+{PHRASES.pattern('signatures.legal_openings')}")
_POSTSCRIPT = re.compile(rf"\W*+(?:(?:p\.? ?)+s|{PHRASES.pattern('signatures.afterthoughts')})\b")
_VERB = re.compile(
    rf"^{PHRASES.pattern('small_words.negating_prefixes')}"
    rf"|\w{{3}}{PHRASES.pattern('names.verb_endings')}$"
)
_MOST_WORDS = 10


def is_stock_footer(text: str) -> bool:
    """A stock footer is a rule, or `Sent from my iPhone` in listed words alone."""
    words = plain_words(_LINK.sub("", text))
    others = (w for w in words if not (w in _FOOTER_WORDS or _DEVICE.match(w) or _SENT.search(w)))
    is_sent = _DEVICE.search(plain := " ".join(words)) and _SENT.search(plain)
    return bool(_RULE.fullmatch(text) or (is_sent and not any(others)))


class Signatures:
    def __init__(
        self, courtesy: Courtesy, moves: MoveWords, is_order: Callable[[str], bool]
    ) -> None:
        self._courtesy = courtesy
        self._moves = moves
        self._is_order = is_order

    def boilerplate(self, lines: list[MailLine]) -> set[int]:
        """This guesses at signatures, which stand below the first order and hold none."""
        first = next((at for at, line in enumerate(lines) if self._is_order(line.text)), -1)
        found = set[int]()
        for block in _blocks(lines, first + 1):
            found.update(self._signature(lines, block))
        return found | {at for at in _legal(lines, first + 1) if not self._is_order(lines[at].text)}

    def _signature(self, lines: list[MailLine], block: range) -> Iterator[int]:
        has_contact = any(_is_contact(lines[at].text) for at in block)
        dashed = signed = after_sign_off = False
        for at in block:
            text = lines[at].text
            words = [word for word in words_of(_LINK.sub("", text)) if word.folded.isalpha()]
            is_one_name = len(words) == 1 and text.istitle()
            begins_with_name = bool(words) and self._courtesy.is_known_name(words[0])
            if dashed:
                fits = self._is_under_dashes(text, words)
            elif is_one_name and after_sign_off and lines[at - 1].text[-1] == ",":
                role = self._moves.role(words[0].folded)
                fits = not is_speech(words[0]) and role is not Role.PIECE
            elif begins_with_name and self._courtesy.looks_like_name(words):
                fits = not self._has_step(words, Role.MAIN_VERB)
            elif self._is_order(text) and not _is_contact(text):
                fits = False
            else:
                alone = lines[at].apart and text.isalpha() and not _VERB.search(fold(text))
                fits = self._is_name(words, signed or after_sign_off or alone) or (
                    self._is_detail(text, words, signed and has_contact, signed)
                )
            if fits and text != UNREAD and "?" not in _LINK.sub("", text):
                yield at
            rest, kinds = self._courtesy.strip(words, expects_name=False)
            after_sign_off = not rest and kinds == {"sign_off"}
            signed |= fits or (not rest and "name" in kinds)
            dashed |= text == "--"

    def _is_under_dashes(self, text: str, words: list[Word]) -> bool:
        """Anything goes there but a step or an afterthought."""
        if len(words) == 1 and text.istitle() and not any(map(str.isdigit, text)):
            return not is_speech(words[0])
        afterthought = _POSTSCRIPT.match(fold(text)) or (
            self._has_step(words) and any(map(is_speech, words))
        )
        return _is_contact(text) or not (self._is_order(text) or afterthought)

    def _is_name(self, words: list[Word], expected: bool) -> bool:
        """A lone word could as well be `Retracted`, so it must be known or stand where names do."""
        if not self._courtesy.looks_like_name(words) or self._has_step(words[1:], Role.MAIN_VERB):
            return bool(words) and " ".join(word.folded for word in words) in self._courtesy.names
        if expected or len(words[0].folded) == 1 or self._courtesy.is_known_name(words[0]):
            return True
        return len(words) > 1 and not any(word.written.isupper() for word in words)

    def _is_detail(self, text: str, words: list[Word], among_contacts: bool, signed: bool) -> bool:
        """A detail is a post, a firm, an address or a number, but no sentence or step."""
        if len(words) > 2 * _MOST_WORDS or any(is_speech(w) for w in words if len(w.folded) > 1):
            return False
        in_lower_case = [word for word in words if word.written.islower()]
        if self._has_step(in_lower_case) or self._has_step(words[:1], Role.VERB):
            return False
        capitals = all(word.written[0].isupper() for word in words if len(word.folded) > 3)
        if _is_contact(text):
            return signed or capitals or len(words) < 3
        titled = text[0].isupper() and capitals
        return (
            signed
            and bool(words)
            and (among_contacts or titled or bool(_OCCUPATION.search(fold(text))))
        )

    def _has_step(self, words: list[Word], least: Role = Role.PIECE) -> bool:
        return any(self._moves.role(word.folded) >= least for word in words)


def _blocks(lines: list[MailLine], start: int) -> Iterator[range]:
    """This gives the runs of lines between quotations."""
    for end in range(start, len(lines) + 1):
        if end == len(lines) or lines[end].kind is not LineKind.TEXT:
            yield range(start, end)
            start = end + 1


def _is_contact(text: str) -> bool:
    return bool(_LINK.search(text) or _CONTACT.search(text))


def _legal(lines: list[MailLine], start: int) -> Iterator[int]:
    """This gives each paragraph in lawyers' words, from the line where they begin."""
    paragraph: list[int] = []
    for at in range(start, len(lines) + 1):
        if at == len(lines) or lines[at].apart:
            texts = [fold(lines[each].text) for each in paragraph]
            terms = set(_LEGAL.findall(" ".join(texts)))
            opens = [bool(_LEGAL.search(text) or _LEGAL_OPENING.match(text)) for text in texts]
            if len(terms) + any(map(_LEGAL_OPENING.match, texts)) >= 2:
                notice = zip(paragraph, texts, strict=True)
                yield from [each for each, text in notice if not _POSTSCRIPT.match(text)][
                    opens.index(True) :
                ]
            paragraph = []
        paragraph.append(at)
