"""The words of replies are data."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pbem.mail.reading.moves.lexicon import MOVE_PHRASES, SENSES
from pbem.mail.reading.phrasebook import Phrasebook, caught

ROOT = Path(__file__).parents[3]
FINNISH = """
answers.yes = ["kyllä"]
chat.say = ["sano"]
small_words.fillers = ["kiltti"]
courtesy.greetings = ["moi[kka]"]
courtesy.sign_offs = ["[ystävällisin] terveisin"]
signatures.sent = ["^lähetetty"]
numbers.2 = ["kaksi"]
absence.until = ["asti"]
absence.date_languages = ["fi"]
"""
FINNISH_MOVES = """
words.move = ["siirrä[n]"]
words.red = ["punai(nen|sen|sta)"]
words.take = ["ota[n]"]
"""
READ_FINNISH = """
from datetime import date
from pbem.mail.reading.periods import days_in
from tests.support.reading import outcome, read
text = "Moikka!\\nSiirrän punaista ja otan kaksi\\nsano Hyvää yötä\\n\\nTerveisin, Anna"
print(outcome(text.replace(" ja ", ", then ") + "\\n\\nLähetetty iPhonesta"), read(text).say)
print(read("Kyllä, kiltti").says("yes"), days_in("asti perjantai", date(2027, 1, 5)))
"""


def test_a_third_language_is_understood_from_data_alone(tmp_path):
    for folder in ("pbem", "templates", "config", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "tests/__init__.py").touch()
    (tmp_path / "read.py").write_text(READ_FINNISH, "utf-8")
    command = [sys.executable, "-X", "utf8", "read.py"]
    before = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert "plays" not in before
    assert "True" not in before

    (tmp_path / "config/locales/fi.toml").write_text(FINNISH, "utf-8")
    (tmp_path / "config/locales/moves/fi.toml").write_text(FINNISH_MOVES, "utf-8")
    after = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert after.splitlines() == ["('plays', 'move red; take 2') Hyvää yötä", "True 3"]


def phrasebook(folder, **files):
    for language, text in files.items():
        (folder / f"{language}.toml").write_text(text, "utf-8")
    return Phrasebook(folder)


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("away", {}),
        ("im away 5 days", {"period": "5 days"}),
        ("3 dny jsem pryc", {"period": "3 dny"}),
        ("odjizdime", {}),
        ("away with you", None),
    ],
)
def test_a_command_may_have_slots_in_any_order(tmp_path, text, details):
    book = phrasebook(
        tmp_path,
        en="""commands.away = ["[I'm] away [{period}]"]""",
        cs='commands.away = ["{period} (jsem|budu) pryč", "odjížd*"]',
    )
    found = re.fullmatch(book.pattern("commands.away", period=r"\d+ \w+"), text)
    assert (found and caught(found)) == details


@pytest.mark.parametrize("mistake", ['answers.yess = ["ja"]', 'answers.yes = "ja"', "answers ="])
def test_a_mistake_in_a_file_is_refused_with_its_name(tmp_path, mistake):
    with pytest.raises(ValueError, match=r"de\.toml"):
        phrasebook(tmp_path, en='answers.yes = ["yes"]', de=mistake)


def test_no_word_of_a_move_is_given_another_sense_elsewhere():
    for sense in MOVE_PHRASES.keys_of("words"):
        senses = {word: SENSES[word] for word in MOVE_PHRASES.folded(f"words.{sense}")}
        assert senses == dict.fromkeys(senses, "" if sense == "filler" else sense)
