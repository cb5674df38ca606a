"""What the reader makes of a text in a position, with no server."""

import json
from collections import Counter
from functools import cache

from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.reading.clauses import CathedralWords
from pbem.games.cathedral.reading.spelling import as_written
from pbem.games.cathedral.reading.verdict import Certain, Likely, judge
from pbem.games.cathedral.text.notation_help import in_own_words
from pbem.games.cathedral.text.readings import labelled
from pbem.games.cathedral.text.ready_moves import ready_moves
from pbem.games.titles import default_title
from pbem.games.values import Offer
from pbem.mail.commands.patterns import PATTERNS
from pbem.mail.reading.body import Body
from pbem.mail.reading.move_reader import reader_of
from pbem.mail.reading.reply import Sender, line_key, read_reply
from pbem.notation.moves import play
from pbem.present.words import words_in
from tests.support.games import FIXTURES, position, worked_game

START = position(red={"position": 9})


def read(text, *names, taught=False):
    """With `taught`, the lines that look like a signature are known to be the sender's."""
    body, names = text if isinstance(text, Body) else Body(text), names or ("Anna", "Boris")
    reply = read_reply(body, PATTERNS, Sender(names), CathedralWords())
    known = {line_key(each.text) for each in reply.passages if not each.clauses}
    return read_reply(body, PATTERNS, Sender(names, known), CathedralWords()) if taught else reply


def is_exact(text, game=START, choices=(), names=(), taught=False):
    """Whether it would be played at once, with no time to stop it."""
    reader = reader_of(words_in("en"), default_title(), game, choices)
    reading = reader.read(reply := read(text, *names, taught=taught))
    return reading.is_certain and reader.is_exact(reply, reading.move)


def listed(game, language="en", moves=None):
    """The ready moves, or else the `moves` that the writer of a reply saw."""
    words = narrator(words_in(language))
    offers = labelled(words, game, moves) if moves else ready_moves(words, game)
    return [Offer(in_own_words(words, each.move), each.label) for each in offers]


def outcome(text, game=START, choices=(), names=(), taught=False):
    """("plays" or "asks", the move), or ("refuses", the readings); moves without defaults.

    A move that "plays" needs no second mail: it is played at once, or held.
    """
    verdict = judge(read(text, *names, taught=taught), game, choices)
    if isinstance(verdict, Certain):
        return "plays", as_written(play(game, verdict.text))
    if isinstance(verdict, Likely):
        return "asks", as_written(verdict.move)
    return "refuses", [as_written(each) for each in verdict.readings]


@cache
def worked_positions(name):
    game, lines, _ = worked_game(FIXTURES / "games" / f"{name}.jsonl")
    positions = [game]
    for line in (each for each in lines if "refused" not in each):
        roll = lambda die, line=line: line["dice"][die][1]  # noqa: E731
        positions.append(play(positions[-1], line["move"], roll).after)
    return positions


def fates(path):
    """How the labelled replies of a file end, counted."""
    return Counter(_fate(json.loads(line)) for line in path.read_text("utf-8").splitlines())


def _fate(case):
    game = worked_positions(case["game"])[case["after_moves"]]
    choices = listed(game, case["language"], case.get("listed"))
    given = case["text"], game, choices, [case["sender"]]
    kind, moves = outcome(*given, taught=True)
    if kind != "refuses":
        verdict = judge(read(case["text"], case["sender"], taught=True), *given[1:3])
        moves = [moves, *map(as_written, verdict.others if kind == "asks" else ())]
    ends = [play(game, each).after for each in moves]
    is_meant = bool(case["meant"]) and play(game, case["meant"]).after in ends
    if kind == "plays":
        way = "at once" if is_exact(*given, taught=True) else "held"
        return way if is_meant else "played wrongly"
    return "after one answer" if is_meant else "missed" if case["meant"] else "no move"
