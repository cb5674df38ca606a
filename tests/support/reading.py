"""What the reader makes of a text in a position, with no server."""

import json
from collections import Counter
from functools import cache

from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.reading.clauses import CathedralWords
from pbem.games.cathedral.reading.verdict import Certain, Likely, as_written, judge
from pbem.games.cathedral.text.notation_help import in_own_words
from pbem.games.cathedral.text.ready_moves import ready_moves
from pbem.games.values import Offer
from pbem.mail.commands.patterns import PATTERNS
from pbem.mail.reading.body import Body
from pbem.mail.reading.reply import Sender, read_reply
from pbem.notation.moves import play
from pbem.present.words import words_in
from tests.support.games import FIXTURES, position, worked_game

START = position(red={"position": 9})


def read(text, *names):
    body = text if isinstance(text, Body) else Body(text)
    return read_reply(body, PATTERNS, Sender(names or ("Anna", "Boris")), CathedralWords())


def listed(game, language="en"):
    words = narrator(words_in(language))
    return [Offer(in_own_words(words, each.move), each.label) for each in ready_moves(words, game)]


def outcome(text, game=START, choices=(), names=()):
    """("plays" or "asks", the move), or ("refuses", the readings); moves without defaults."""
    verdict = judge(read(text, *names), game, choices)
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
    kind, moves = outcome(case["text"], game, listed(game, case["language"]), [case["sender"]])
    ends = [play(game, each).after for each in (moves if kind == "refuses" else [moves])]
    is_meant = bool(case["meant"]) and play(game, case["meant"]).after in ends
    if kind == "plays":
        return "at once" if is_meant else "played wrongly"
    return "after one answer" if is_meant else "missed" if case["meant"] else "no move"
