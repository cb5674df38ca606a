"""Answers a player's question with the nearest lines of the board and of the rules."""

from collections.abc import Iterator
from math import log

from pbem.games.titles import default_title
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.wording import plain_words
from pbem.mail.writing.answers import answer_mail, answer_view
from pbem.mail.writing.at_table import AtTable
from pbem.mail.writing.views import MailView, Reader
from pbem.present.names import names_at
from pbem.service.notifications.answer_kinds import QuestionMail

_IDLE = PHRASES.words("questions.idle_words")
_MINE = PHRASES.words("questions.mine")
_TURN = PHRASES.words("questions.turn")
_LINES_A_QUESTION = 3
_STEM = 4  # letters, by which inflected words are matched


@answer_mail
def question(content: QuestionMail, reader: Reader, at: AtTable | None) -> MailView:
    words = reader.words
    found = [line for each in content.asked for line in _answers(each, reader, at)]
    view = answer_view("answer", words._("To your question"), *dict.fromkeys(found))
    if not found and not (at and any(_TURN & set(plain_words(e)) for e in content.asked)):
        view.paragraphs = [words._("We cannot answer that."), *_rules(reader, at)[:2]]
    view.hint = words._(
        "Nothing was done. Reply “rules” for the rules, "
        "or begin a line with “say” to ask the table."
    )
    view.buttons = [at.button()] if at else []
    return view


def _answers(asked: str, reader: Reader, at: AtTable | None) -> Iterator[str]:
    """Whose turn it is needs no line, since every mail of a game says so."""
    typed, board = set(plain_words(asked)), []
    if at and at.table.aggregate.has_begun:
        position, names = at.table.aggregate.position, names_at(reader.words, at.table)
        blocks = at.title.text(reader.words, position, names, at.seat.colour)
        board = [
            f"{block.heading}: {line}"
            for block in blocks
            if not block.is_diagram
            for line in block.lines
        ]
        if typed & _MINE:
            yield from board[: len(blocks[0].lines)]
            return
    if not typed & _TURN:
        yield from _nearest(_stems(typed - _IDLE), [*board, *_rules(reader, at)])


def _rules(reader: Reader, at: AtTable | None) -> list[str]:
    rules = (at.title if at else default_title()).rules_in_short(reader.words)
    return [paragraph for paragraphs in rules.values() for paragraph in paragraphs]


def _stems(words: set[str]) -> set[str]:
    return {word[:_STEM] for word in words}


def _nearest(wanted: set[str], lines: list[str]) -> list[str]:
    """A word counts for more the fewer lines have it. Of lines that tie, the longer says more."""
    shared = {line: wanted & _stems(set(plain_words(line))) for line in lines}
    weight = {
        stem: log(1 + len(lines) / sum(stem in each for each in shared.values()))
        for stem in set[str]().union(*shared.values())
    }
    scores = {line: sum(weight[stem] for stem in sorted(each)) for line, each in shared.items()}
    best = sorted(filter(scores.get, lines), key=lambda line: (-scores[line], -len(line)))
    return best[:_LINES_A_QUESTION]
