"""The reader serves a game of which it knows only the offered moves."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from pbem.mail.reading.body import Body
from pbem.mail.reading.move_words import MoveWords
from pbem.mail.reading.reply import Sender, read_reply

ROOT = Path(__file__).parents[3]
PIG = MoveWords([("roll", "Roll the die"), ("hold", "Hold, and keep 12 points")])
CHESS = MoveWords([("e4",), ("Nf3", "g1f3"), ("O-O",), ("bxc3",), ("Bxc3",)])


def heard(text, moves):
    """The numbers of the moves that were named, and whether nothing is in doubt."""
    reply = read_reply(Body(text), {"resign": "resign"}, Sender(("Anna",)), moves)
    clauses = [clause for passage in reply.passages for clause in passage.clauses]
    return [number for clause in clauses for number in clause.mentions], not reply.doubts


@pytest.mark.parametrize(
    ("text", "moves", "numbers"),
    [
        *((each, PIG, [1]) for each in ("roll", "I'll roll, please", "Roll the die", "1", "první")),
        *((each, PIG, [2]) for each in ("Hold, and keep 12 points", "the second", "option two")),
        ("Hi all,\nHold\n\nThanks,\nAnna\n\nSent from my iPhone\n> roll", PIG, [2]),
        ("Anna\n\nRoll", PIG, [1]),
        ("e4", CHESS, [1]),
        ("Ahoj, hraju Nf3. Díky", CHESS, [2]),
        ("O-O", CHESS, [3]),
        ("bxc3", CHESS, [4, 5]),
        ("resign please", CHESS, []),
    ],
)
def test_an_offered_move_is_known_by_its_number_or_spelling(text, moves, numbers):
    assert heard(text, moves) == (numbers, True)


@pytest.mark.parametrize(
    "text", ["hold on", "don't roll", "3", "I'll be there at 2", "roll?", "roll\nno wait"]
)
def test_other_words_leave_a_doubt(text):
    assert not heard(text, PIG)[1]


def test_the_general_reader_knows_no_game():
    files = sorted((ROOT / "pbem/mail/reading").glob("*.py"))
    modules = ", ".join(f"pbem.mail.reading.{each.stem}" for each in files[1:])
    command = [sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT, text=True)
    assert "pbem.mail.reading.reply" in loaded
    assert not re.findall(r"pbem\.(?:rules|notation|bot|mail\.reading\.moves)\b", loaded)
    games_words = r"(?i)\b(?:red|blue|green|yellow|white|guild|ruble|cathedral)"
    for path in (*files, *(ROOT / "config/locales").glob("*.toml")):
        assert not re.findall(games_words, path.read_text("utf-8")), path
