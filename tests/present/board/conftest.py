"""Render the board's templates as the site does, and read the result as a player would."""

from html.parser import HTMLParser
from types import SimpleNamespace
from urllib.parse import parse_qs

import pytest

from pbem.games.cathedral.board.turn import turn_view
from pbem.games.cathedral.narrator import narrator
from pbem.games.titles import default_title
from pbem.present import templating
from pbem.present.words import words_in
from pbem.web.drawings import drawing

WORDS = narrator(words_in("en"))
NAMES = {"red": "Anna", "blue": "Bob", "green": "Cyril", "yellow": "Dana"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.elements, self.text = html, [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]

    @property
    def drafts(self):
        """Each `?move=` link, with the draft that it leads to."""
        return [
            (link, parse_qs(link["href"][1:], keep_blank_values=True)["move"][0])
            for link in self.all("a")
            if link["href"].startswith("?")
        ]

    def press(self, step):
        """The draft behind the first link for this step."""
        return next(text for link, text in self.drafts if link.get("data-step") == step)

    @property
    def move(self):
        (field,) = (each for _, each in self.elements if each.get("name") == "move")
        return field["value"]


@pytest.fixture(scope="session")
def render():
    shared = {
        "static": "/static/{}".format,
        "drawing": drawing,
        "how_to_play_url": "/how-to-play",
        "here": "/t/key",
        "can": (),
        "game_title": default_title(),
        "own_static": "/static/games/cathedral/{}".format,
        "part": "cathedral/parts/{}.html".format,
        "forms": SimpleNamespace(begin=lambda name: {}),
    }
    return lambda name, **context: Page(templating.render(name, WORDS, **shared, **context))


@pytest.fixture
def view():
    return lambda game, text="", before=None: turn_view(WORDS, game, NAMES, text, before)


@pytest.fixture
def page(render, view):
    """The two parts of a game's page that a turn is played on."""

    def both(game, text=""):
        turn = view(game, text)
        parts = (f"cathedral/parts/{name}.html" for name in ("turn", "table"))
        return Page("".join(render(each, turn=turn, board=turn.board).html for each in parts))

    return both
