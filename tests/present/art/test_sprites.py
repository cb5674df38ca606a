from io import BytesIO

from PIL import Image, ImageColor

from pbem.games.cathedral.art import sprites
from pbem.games.cathedral.art.cathedral import cathedral
from pbem.games.cathedral.art.changes import Marks
from pbem.games.cathedral.art.palette import PAINTS
from pbem.games.cathedral.art.png import png
from pbem.games.cathedral.art.shapes import Box, Disc, Drawing, Group, Icon, Text
from tests.support.games import position


def test_panels_are_stacked_in_their_own_paints():
    shapes = (Box(0, 0, 10, 20, fill="sky"), Group((Disc(0, 0, 5, fill="gold"),), 20, 10))
    drawn = sprites.stacked([Drawing(20, shapes, 31)] * 2, 1)
    assert drawn.size == (31, 40)
    paints = [drawn.convert("RGB").getpixel(at) for at in ((0, 39), (20, 30), (30, 0))]
    assert paints == [ImageColor.getrgb(PAINTS[each]) for each in ("sky", "gold", "paper")]


def test_a_soft_edge_has_two_tones_between_its_paint_and_its_ground():
    drawn = sprites.stacked([Drawing(20, (Text(2, 15, "Sergei"),), 50)], 2).convert("RGB")
    colours = {colour for _, colour in drawn.getcolors()}
    assert len(colours) == 4
    assert colours > {ImageColor.getrgb(PAINTS[each]) for each in ("ink", "paper")}


def test_the_file_holds_the_picture_pixel_for_pixel():
    drawn = sprites.stacked([cathedral(position(), Marks())], 1.4)
    Image.open(BytesIO(png(drawn))).verify()
    assert Image.open(BytesIO(png(drawn))).convert("RGB") == drawn.convert("RGB")


def test_a_full_cache_stays_within_its_memory_and_changes_no_picture(monkeypatch):
    panels = [cathedral(position(), Marks())]
    roomy = sprites.stacked(panels, 1.4).tobytes()
    monkeypatch.setattr(sprites, "_cache", sprites.SpriteCache())
    monkeypatch.setattr(sprites, "_MEMORY", 30_000)
    assert sprites.stacked(panels, 1.4).tobytes() == roomy
    assert 0 < sum(sprite.size for sprite in sprites._cache.values()) <= 30_000


def test_a_full_cache_keeps_the_sprite_that_every_picture_needs(monkeypatch):
    monkeypatch.setattr(sprites, "_cache", sprites.SpriteCache())
    monkeypatch.setattr(sprites, "_MEMORY", 10_000)
    painted, paint = [], sprites.raster
    monkeypatch.setattr(sprites, "raster", lambda *args: painted.append(args[0]) or paint(*args))
    for number in range(20):
        shapes = (Disc(10, 10, 8, fill="gold"), Text(25, 15, str(number)))
        sprites.stacked([Drawing(20, shapes, 50)], 1)
    assert len(sprites._cache) < 20
    assert sum(isinstance(shape, Disc) for shape in painted) == 1


def test_a_towers_leaders_stand_under_it_with_their_points():
    sections = {"A1": "red complete blue", "A2": "red complete", "B1": "blue complete green"}
    drawing = cathedral(position(players=3, sections=sections), Marks())
    labels = [each for each in drawing.shapes if isinstance(each, Icon | Text)]
    under = [each for each in labels if each.y > drawing.height - 20]
    assert [each.name if isinstance(each, Icon) else each.text for each in under] == [
        *("emblem-red", "5", "prestige"),
        *("emblem-blue", "emblem-green", "2", "prestige"),
    ]
