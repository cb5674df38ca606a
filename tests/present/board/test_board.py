import random
import re
from io import BytesIO
from itertools import combinations
from math import dist
from pathlib import Path

import pytest
from msgspec.structs import replace
from PIL import Image, ImageColor

import pbem
from pbem.games.cathedral.art.cathedral import plots
from pbem.games.cathedral.art.icons import EMBLEMS
from pbem.games.cathedral.art.lettering import printable
from pbem.games.cathedral.art.market import die_places
from pbem.games.cathedral.art.palette import PAINTS
from pbem.games.cathedral.art.picture import board_png
from pbem.games.cathedral.board.turn import turn_view
from pbem.games.cathedral.board.view import board_view
from pbem.games.cathedral.narrator import narrator
from pbem.notation.moves import play
from pbem.present.words import words_in
from pbem.rules.components import Card, Tile
from pbem.rules.goods import COLOURS, MATERIALS
from pbem.rules.rulesets import rules_named
from pbem.rules.setup import begin, deal
from tests.support.games import COMPONENTS, position, random_game

WORDS = narrator(words_in("en"))
NAMES = {"red": "Anna", "blue": "Bedřich", "green": "Cyril", "yellow": "Dana"}
HOSTILE = {
    "red": '"><script>x</script>',
    "blue": "{{7*7}} {0}",
    "green": "שלום",
    "yellow": "🎲" * 40,
}
STATIC = Path(pbem.__file__).parent / "web" / "static"
NEWS = 'href="#art-news"'


@pytest.fixture(scope="module")
def history():
    played = list(random_game(3, players=4))
    return [game for game, _ in played] + [played[-1][1].after]


def largest_game():
    """Eight towers, eight high, of cards that need eight materials."""
    card = Card(dict.fromkeys(MATERIALS, 1) | {"wood": 3}, recognition=99, rubles=99)
    components = replace(
        COMPONENTS,
        plans={"4": ((8,) * 8,)},
        cards={kind: {f"{kind}{n}": card for n in range(48)} for kind in COMPONENTS.cards},
        tiles={str(n): Tile(dict.fromkeys(MATERIALS[: n % 6 + 1], n + 1)) for n in range(64)},
    )
    dealt = deal(components, 4, random.Random(0).randrange)
    return begin(components, rules_named("standard"), 4, dealt)


def colours_in(png):
    return {colour for _, colour in Image.open(BytesIO(png)).convert("RGB").getcolors()}


def test_only_what_changed_is_marked():
    before = position(players=3)
    game = play(play(before, "claim B1 red free").after, "move blue").after
    board = board_view(WORDS, game, NAMES, "green", before)
    marked = [each.name for each in board.sections if each.facts[-1].icons == ("news",)]
    assert marked == ["B1"]
    assert [player.changed for player in board.players] == [True, True, False]
    assert (board.cathedral.svg.count(NEWS), board.market.svg.count(NEWS)) == (1, 1)


def test_nothing_is_marked_without_an_earlier_position(render, history):
    board = board_view(WORDS, history[60], NAMES, None)
    assert NEWS not in render("web/game/board.html", board=board).html


def test_a_draft_is_not_marked_as_news(page):
    assert NEWS not in page(position(), "claim A1 red pay").html


def test_the_picture_marks_changes(history):
    game, before = history[60], history[57]
    assert board_png(WORDS, game, NAMES, game) == board_png(WORDS, game, NAMES)
    marked = Image.open(BytesIO(board_png(WORDS, game, NAMES, before))).convert("RGB")
    ring_and_towers = marked.crop((0, 0, marked.width, marked.height // 2))
    assert ImageColor.getrgb(PAINTS["news"]) in [
        colour for _, colour in ring_and_towers.getcolors()
    ]


def test_a_late_four_player_picture_is_small_enough_to_mail(history):
    for turn in range(len(history) - 1, len(history) // 2, -20):
        assert len(board_png(WORDS, history[turn], NAMES, history[turn - 3])) < 106_000


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("Bedřich", "Bedřich"),
        ("Anna 🎲", "Anna"),
        ("A\nB\u202e", "A B"),
        ("שלום x", ""),
        ("🎲", ""),
    ],
)
def test_the_picture_prints_what_its_font_has(name, printed):
    assert printable(name) == printed


def test_an_unprintable_name_is_pictured_as_its_colour():
    game = position(players=4)
    plain = HOSTILE | {"green": "green", "yellow": "yellow"}
    assert board_png(WORDS, game, HOSTILE) == board_png(WORDS, game, plain)
    assert board_png(WORDS, game, HOSTILE) != board_png(WORDS, game, NAMES)


def test_hostile_names_stay_text(render):
    game = position(players=4, sections={"A1": "red complete green", "B1": "blue", "C1": "green"})
    turn = turn_view(WORDS, game, HOSTILE, "move red")
    shown = render("cathedral/parts/table.html", turn=turn, board=turn.board)
    assert not shown.all("script")
    assert all(name in shown.text for name in HOSTILE.values())
    assert "שלום is building C1." in shown.text


def test_the_board_is_read_only_and_names_the_winner(render, history):
    board = board_view(WORDS, history[-1], NAMES, "red")
    shown = render("web/game/board.html", board=board)
    assert not shown.drafts and not shown.all("form")
    assert "Final score" in shown.text
    assert (
        tuple(each.colour for each in board.players if each.has_won) == history[-1].result.winners
    )


def test_the_largest_components_can_be_shown_and_pressed(page):
    game = largest_game()
    assert page(game).press("claim H1 red pay")
    assert min(min(plot.width, plot.height) for plot in plots(game).values()) >= 44
    assert ImageColor.getrgb(PAINTS["amethyst"]) in colours_in(board_png(WORDS, game, NAMES))


def test_crowded_dice_stay_a_finger_apart():
    game = position(dice={"red": (1, 1), "green": (1, 1), "yellow": (2, 1), "white": (2, 1)})
    assert min(dist(*pair) for pair in combinations(die_places(game).values(), 2)) >= 44


def test_pages_keep_to_the_content_policy_and_refer_only_to_what_they_hold(render, page, history):
    rules = render("cathedral/how_to_play.html", back="/", languages=[], caveat="")
    for shown in (page(history[90]), rules):
        attributes = [each for _, each in shown.elements]
        ids = [each["id"] for each in attributes if "id" in each]
        wanted = {each["href"][1:] for each in attributes if each.get("href", "").startswith("#")}
        assert len(ids) == len(set(ids))
        assert wanted and wanted <= {*ids, "closed"}  # which base.html has
        assert not shown.all("style") and not any("style" in each for each in attributes)


def test_the_page_and_the_art_agree_on_each_player_s_shape_and_colour(page):
    shown = page(position(players=4))
    style = (STATIC / "style.css").read_text()
    for seat, colour in enumerate(COLOURS, 1):
        assert re.search(f'class="emblem seat-{seat}"[^>]*><path d="{EMBLEMS[colour]}"', shown.html)
        assert f"--seat-{seat}: {PAINTS[colour]};" in style


def test_every_themed_paint_has_a_colour_for_the_night(page, history):
    html = page(history[90]).html + page(position(), "move red").html
    used = set(re.findall(r"\b(?:fill|stroke)-(?!width)[a-z-]+", html))
    style = (STATIC.parents[1] / "games/cathedral/static/board.css").read_text()
    assert "fill-sky" in used
    assert used <= set(re.findall(r"\.([a-z-]+) \{", style))
