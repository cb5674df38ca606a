"""This module picks out of a reply the sentences that ask something, and those that are talk."""

import re
from collections.abc import Iterator

from pbem.mail.reading.move_reader import odd_passages
from pbem.mail.reading.move_words import Clause, MoveWords, Role
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.reply import Reply
from pbem.mail.reading.wording import plain_words

_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+(?=\w)")
_OPENER = re.compile(rf"{PHRASES.pattern('questions.openers')}\b")


def questions_in(reply: Reply) -> list[str]:
    return [text for text, _ in _sentences(reply) if _asks(text)]


def names_a_move(reply: Reply, moves: MoveWords) -> bool:
    """`Can I claim B3?` does, and so does a move beside a question. `The clergy?` does not."""
    asked = [each for text, clauses in _sentences(reply) if _asks(text) for each in clauses]
    return any(
        each not in asked
        or {Role.PIECE, Role.MAIN_VERB} & set(map(moves.role, plain_words(each.text)))
        for passage in reply.passages
        for each in passage.clauses
        if each.is_plain
    )


def _asks(sentence: str) -> bool:
    return "?" in sentence or bool(_OPENER.match(" ".join(plain_words(sentence))))


def chat_in(reply: Reply, beside_a_move: bool) -> str:
    """Gives what may be meant for the table, which leaves out the sentences of a move."""
    found = list(_sentences(reply))
    said = [text for text, _ in found]
    if beside_a_move:
        mentions = {text: sum(len(each.mentions) for each in clauses) for text, clauses in found}
        plain = {text for text, clauses in found for c in clauses if c.mentions and c.is_clear}
        has_own_line = any(each.has_mentions and each.is_clear for each in reply.passages)
        most = set() if has_own_line or not found else {max(mentions, key=mentions.__getitem__)}
        said = [text for text in said if text not in (plain or most)]
    lines = (each for each in reply.small_talk if all(each != e.text for e in reply.passages))
    return " ".join(dict.fromkeys([*lines, *said]))


def _sentences(reply: Reply) -> Iterator[tuple[str, list[Clause]]]:
    """Yields those of the lines that were not understood. A likely signature has no clauses."""
    for passage in (each for each in odd_passages(reply) if each.clauses):
        for text in _SENTENCE_END.split(passage.text):
            words = f" {' '.join(plain_words(text))} "
            yield (
                text,
                [c for c in passage.clauses if f" {' '.join(plain_words(c.text))} " in words],
            )
