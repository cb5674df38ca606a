"""Answers a player's question about the server or the game, or gives the nearest of the rules."""

from collections.abc import Iterator
from math import log

from pbem.games.titles import default_title
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.wording import plain_words
from pbem.mail.writing.answers import answer_mail, answer_view
from pbem.mail.writing.at_table import AtTable
from pbem.mail.writing.club_mails import standings
from pbem.mail.writing.personal_mails import games
from pbem.mail.writing.views import MailView, Reader
from pbem.present.chronicle import news
from pbem.present.names import names_at
from pbem.present.status import status_line, terms_line
from pbem.service.notifications.answer_kinds import QuestionMail

_IDLE = PHRASES.words("questions.idle_words")
_LISTS = {"games": games, "standings": standings}
_LINES_A_QUESTION = 3
_STEM = 4  # letters, by which inflected words are matched


@answer_mail
def question(content: QuestionMail, reader: Reader, at: AtTable | None) -> MailView:
    words = reader.words
    lists = [_LISTS[each](reader) for each in _topics(" ".join(content.asked)) if each in _LISTS]
    if lists:
        found = [line for each in lists for line in each.paragraphs]
    else:
        found = [line for each in content.asked for line in _answers(each, reader, at)]
        found = found or [words._("We cannot answer that."), *_rules(reader, at)[:2]]
    view = answer_view("answer", words._("To your question"), *dict.fromkeys(found))
    view.stories = [story for each in lists for story in each.stories]
    view.hint = words._(
        "Nothing was done. Reply “rules” for the rules, "
        "or begin a line with “say” to ask the table."
    )
    view.buttons = [at.button()] if at else []
    return view


def _topics(asked: str) -> list[str]:
    return PHRASES.found_in("topics", " ".join(plain_words(asked)))


def _answers(asked: str, reader: Reader, at: AtTable | None) -> list[str]:
    words, board = reader.words, []
    lines = [line for each in _topics(asked) for line in _about_the_server(each, reader, at)]
    if at and at.table.aggregate.has_begun and at.seat.colour:
        position, names = at.table.aggregate.position, names_at(words, at.table)
        lines += at.title.answers(words, position, names, at.seat.colour, asked)
        blocks = [] if lines else at.title.text(words, position, names, at.seat.colour)
        board = [f"{b.heading}: {line}" for b in blocks if not b.is_diagram for line in b.lines]
    return lines or _nearest(_stems(set(plain_words(asked)) - _IDLE), board + _rules(reader, at))


def _about_the_server(topic: str, reader: Reader, at: AtTable | None) -> Iterator[str]:
    words = reader.words
    if topic in ("turn", "time") and at:
        yield status_line(words, at.table, reader.zone, at.seat)
    if topic == "turn" and at and at.table.aggregate.has_begun:
        names = names_at(words, at.table)
        order = ", ".join(names[each] for each in at.title.colours if each in names)
        yield words._("The order of play is {names}.", names=order)
    if topic == "time" and at:
        yield terms_line(words, at.title, at.table.aggregate.rules, at.table.row.pace)
    if topic == "news" and at:
        yield from (" ".join(each.sentences) for each in news(words, at.table, at.seat))
    yield from {
        "time": [words._("To stop your clocks, reply “away until Monday” or “away 5 days”.")],
        "undo": [
            words._(
                "Reply “undo” to take your last move back. Within ten minutes, if it rolled no "
                "dice and nobody has moved since, that may need nobody's leave. Otherwise the "
                "others must agree."
            )
        ],
        "fair": [
            words._(
                "The dice were sealed before the game began, so nobody can steer them. The last "
                "mail has the log, with which anyone can check every roll."
            )
        ],
        "replying": [
            words._(
                "Reply to your turn mail with the number of a move, or with the move in your own "
                "words. Reply “help” for examples and for all else that you can do."
            )
        ],
    }.get(topic, ())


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
