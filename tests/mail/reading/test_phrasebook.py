"""The words of replies are data."""

import re
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from pbem.games.cathedral.reading.lexicon import MOVE_PHRASES, SENSES
from pbem.mail.commands.commands import COMMANDS
from pbem.mail.commands.patterns import PATTERNS
from pbem.mail.reading.phrasebook import Phrasebook, caught
from tests.support.reading import read

ROOT = Path(__file__).parents[3]
FINNISH = """
answers.yes = ["kyllä"]
commands.resign = ["luovut(an|amme) [pelin]"]
commands.away = ["[olen] poissa {period}"]
commands.language = ["kirjoita {language}"]
commands."name table" = ["nimeä {terms.table} {text}"]
terms.table = ["pöytä"]
languages.fi = ["suomeksi"]
languages.cs = ["tšekiksi"]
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
from pbem.mail.commands.commands import COMMANDS
from pbem.mail.reading.periods import days_in
from tests.support.reading import outcome, read
text = "Moikka!\\nSiirrän punaista ja otan kaksi\\nsano Hyvää yötä\\n\\nTerveisin, Anna"
print(outcome(text.replace(" ja ", ", then ") + "\\n\\nLähetetty iPhonesta"), read(text).say)
print(read("Kyllä, kiltti").says("yes"), days_in("asti perjantai", date(2027, 1, 5)))
for text in ("Luovutan pelin", "Olen poissa asti perjantai", "Kirjoita suomeksi"):
    print(*((each.name, each.details) for each in read(text).requests))
for text in ("Kirjoita tšekiksi", "Nimeä pöytä: Hyvä Peli"):
    actions = [COMMANDS[each.name].read(None, each) for each in read(text).requests]
    print(*(getattr(each, "language", None) or each.name for each in actions))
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
    assert before.splitlines()[2:] == [""] * 5

    (tmp_path / "config/locales/fi.toml").write_text(FINNISH, "utf-8")
    (tmp_path / "pbem/games/cathedral/locales/replies/fi.toml").write_text(FINNISH_MOVES, "utf-8")
    after = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert after.splitlines() == [
        "('plays', 'move red; take 2') Hyvää yötä",
        "True 3",
        "('resign', {})",
        "('away', {'period': 'asti perjantai'})",
        "('language', {'language': 'suomeksi'})",
        "cs",
        "Hyvä Peli",
    ]


def test_every_command_has_phrases_and_all_phrases_have_a_command():
    assert PATTERNS.keys() == COMMANDS.keys()


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        ("join table", [("join", {})]),
        ("Přidat se ke stolu Suzdal 42", [("join", {"text": "suzdal 42"})]),
        ("ukaž board", [("board", {})]),
        ("plan tower", [("plan", {"text": "tower"})]),
        ("I plan to win", []),
    ],
)
def test_a_slot_takes_no_word_of_the_command_itself(text, requests):
    assert [(each.name, each.details) for each in read(text).requests] == requests


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_an_argument_keeps_its_capitals_and_accents(form):
    (request,) = read(unicodedata.normalize(form, "Název stolu: Straße ﬁ Plzeň")).requests
    title = COMMANDS[request.name].read(None, request).name
    assert unicodedata.normalize("NFC", title) == "Straße ﬁ Plzeň"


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


def test_an_unknown_slot_is_refused_with_its_name(tmp_path):
    book = phrasebook(tmp_path, en='commands.away = ["away {peroid}"]')
    with pytest.raises(ValueError, match="peroid"):
        book.pattern("commands.away", period=".+")


def test_no_word_of_a_move_is_given_another_sense_elsewhere():
    for sense in MOVE_PHRASES.keys_of("words"):
        senses = {word: SENSES[word] for word in MOVE_PHRASES.folded(f"words.{sense}")}
        assert senses == dict.fromkeys(senses, "" if sense == "filler" else sense)
