import random
import re
from dataclasses import replace
from importlib import import_module

import pytest

from pbem.audit.verify import Unsound
from pbem.games.titles import titles
from pbem.games.values import Move, Offer
from pbem.testing import BrokenContract, check_title
from tests.games.pig import EXAMPLE, ROOT

pytestmark = pytest.mark.slow


def test_the_cathedral_keeps_the_contract():
    check_title("cathedral", games=1)


def test_pig_keeps_the_contract(pig):
    check_title("pig")


@pytest.fixture
def check_pig_with(pig, monkeypatch):
    def check(**methods):
        broken = type("Broken", (type(pig),), {"name": "pig", **methods})
        monkeypatch.setitem(titles(), "pig", broken())
        check_title("pig", most_moves=300)

    return check


def test_an_illegal_offer_is_found(check_pig_with):
    with pytest.raises(BrokenContract, match="the offered move 'hold' is refused") as raised:
        check_pig_with(offers=lambda *_: [Offer("roll", "Roll"), Offer("hold", "Hold")])
    assert raised.value.__notes__ == ["standard rules, 2 players, seed 0, move 0"]


def test_a_position_that_is_changed_in_place_is_found(pig, check_pig_with):
    def apply(self, position, effect):
        after = pig.apply(position, effect)
        position.banked.update(after.banked)
        return after

    with pytest.raises(BrokenContract, match="leaves the old position as it was"):
        check_pig_with(apply=apply)


def test_chance_that_is_not_the_servers_is_found(pig, check_pig_with):
    own = random.Random(0)

    def play(self, position, text, dice):
        if text == "roll":
            return Move("roll", ({"rolled": own.randint(1, 6)},))
        return pig.play(position, text, dice)

    with pytest.raises(Unsound, match="rolled"):
        check_pig_with(play=play)


def test_a_game_that_never_ends_is_found(pig, check_pig_with):
    def apply(self, position, effect):
        return replace(pig.apply(position, effect), banked=position.banked)

    with pytest.raises(BrokenContract, match="games end within 300 moves"):
        check_pig_with(apply=apply)


@pytest.mark.parametrize(("move", "why"), [("stop", "not as a command"), ("7", "a lone number")])
def test_a_move_that_cannot_be_replied_is_found(pig, check_pig_with, move, why):
    def play(self, position, text, dice):
        return pig.play(position, "roll", dice)

    with pytest.raises(BrokenContract, match=why):
        check_pig_with(play=play, offers=lambda *_: [Offer(move, "Roll")])


def test_the_game_in_the_guide_keeps_the_contract(monkeypatch, tmp_path):
    guide = (ROOT / "docs" / "games.md").read_text("utf-8")
    (tmp_path / "guide_pig.py").write_text(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[0])
    monkeypatch.syspath_prepend(tmp_path)
    title = import_module("guide_pig").Pig()
    title.name = "guide"
    monkeypatch.setitem(titles(), "guide", title)
    check_title("guide", games=1)


def test_a_translation_that_the_servers_would_hide_is_found(pig, monkeypatch, tmp_path):
    (tmp_path / "cs.po").write_text('msgid "Your turn"\nmsgstr "Tvuj hod"\n')
    monkeypatch.setattr("pbem.testing.folder_of", lambda *_: tmp_path)
    with pytest.raises(BrokenContract, match="'Your turn' has a context in cs"):
        check_title("pig")


def test_a_fifth_seat_is_found(pig, check_pig_with):
    with pytest.raises(BrokenContract, match="it seats two to four"):
        check_pig_with(colours=(*pig.colours, "black"))


def test_the_example_is_under_150_lines():
    files = EXAMPLE.glob("pbem_pig/**/*.py")
    assert 0 < sum(len(each.read_text("utf-8").splitlines()) for each in files) < 150


_GAMES_OWN = ("pbem/rules/", "pbem/notation/", "pbem/bot/", "pbem/games/cathedral/")
_GAMES_WORDS = re.compile(
    r"(?i)cathedral|guild|ruble|\b(?:red|blue|green|yellow|white(?!-space))\b"
)
_MAY_NAME_IT = re.compile(
    r"pbem/games/titles\.py: DEFAULT_|pbem/store/upgrades\.py: |.*check\.html: .*DEFAULT_TITLE ="
)


@pytest.mark.parametrize("folder", ["pbem", "templates"])
def test_the_server_names_nothing_of_the_cathedral(folder):
    files = (e for e in (ROOT / folder).rglob("*") if e.is_file() and "__pycache__" not in e.parts)
    names = (each.relative_to(ROOT).as_posix() for each in files)
    lines = [
        f"{name}: {line}"
        for name in names
        if not name.startswith((*_GAMES_OWN, "pbem/games/chess/"))
        for line in (ROOT / name).read_text("utf-8").splitlines()
    ]
    assert lines
    assert [e for e in lines if _GAMES_WORDS.search(e) and not _MAY_NAME_IT.match(e)] == []
