"""The whole board as one picture, for a mail."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from pbem.games.cathedral.art.cathedral import cathedral
from pbem.games.cathedral.art.changes import Marks, changes
from pbem.games.cathedral.art.holdings import holdings
from pbem.games.cathedral.art.lettering import printable, shortened, width_of, wrapped
from pbem.games.cathedral.art.market import market
from pbem.games.cathedral.art.pieces import formula
from pbem.games.cathedral.art.png import png
from pbem.games.cathedral.art.shapes import WIDTH, Box, Drawing, Group, Icon, Shape, Text
from pbem.games.cathedral.art.sprites import stacked
from pbem.games.cathedral.art.track import track
from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.cards import action_in_words
from pbem.rules.components import GuildAction, GuildCard
from pbem.rules.scoring import score
from pbem.rules.state import Game

PICTURE_WIDTH = 504
_SCALE = PICTURE_WIDTH / WIDTH
_CARD = 171
_CARD_TEXT = 11.5
_LINE = 13


class _Face(NamedTuple):
    parts: tuple[Group, ...]
    height: float


def board_png(
    words: Narrator, game: Game, names: Mapping[str, str], before: Game | None = None
) -> bytes:
    """`before` is the position when the reader last moved; what differs from it is marked."""
    return png(stacked(list(_panels(words, game, names, before)), _SCALE))


def _panels(
    words: Narrator, game: Game, names: Mapping[str, str], before: Game | None
) -> Iterator[Drawing]:
    marks = Marks(news=changes(before, game))
    yield cathedral(game, marks)
    yield _guild_cards(words, game, (7, 1))
    yield market(game, marks)
    yield _guild_cards(words, game, (5, 3))
    scores = (game.result or score(game)).scores
    for colour, player in game.players.items():
        name = printable(names[colour]) or words.colour(colour)
        points = _points(words, game, scores[colour].total)
        yield _nameplate(colour, name, points, colour in marks.news.players)
        yield holdings(game, player)
    yield track(game, marks)
    if any(section.complete for section in game.sections.values()):
        said = words._("Under a tower: who leads it, and for how many points")
        yield Drawing(
            20, (Icon("prestige", 16, 11, 14), Text(28, 15, said, 12, "faint", bold=False))
        )
    if marks.news:
        key = Text(28, 15, words._("Changed since your last move"), 12, "faint", bold=False)
        yield Drawing(24, (Icon("news", 16, 11, 14), key))


def _points(words: Narrator, game: Game, total: int) -> str:
    if game.result:
        return words.ngettext("{n} point", "{n} points", total)
    return words.ngettext("{n} point if it ended now", "{n} points if it ended now", total)


def _nameplate(colour: str, name: str, points: str, changed: bool) -> Drawing:
    name = shortened(name, 15, WIDTH - 66 - width_of(points, 12, bold=False))
    shapes: list[Shape] = [
        Box(8, 3, WIDTH - 16, 1.5, fill=colour),
        Icon(f"emblem-{colour}", 17, 16, 17),
        Text(30, 21, name, 15),
        Text(WIDTH - 8, 21, points, 12, anchor="end", bold=False),
    ]
    if changed:
        shapes.append(Icon("news", 41 + width_of(name, 15), 16, 14))
    return Drawing(26, tuple(shapes))


def _guild_cards(words: Narrator, game: Game, spaces: tuple[int, int]) -> Drawing:
    """Two cards side by side, next to their corners of the ring."""
    places = list(zip(spaces, (6, WIDTH - 6 - _CARD), strict=True))
    faces = [_guild_card(words, game, space) for space in spaces]
    foot = max(face.height for face in faces)
    shapes: list[Shape] = []
    for (space, x), face in zip(places, faces, strict=True):
        shapes.append(Box(x, 5, _CARD, foot - 5, 7, fill=game.guild_kind_at(space)))
        shapes.append(Text(x + _CARD - 7, 21, f"{space}–{space + 1}", 12, anchor="end", bold=False))
        shapes += [Group(part.shapes, x, part.y) for part in face.parts]
    return Drawing(foot + 4, tuple(shapes))


def _guild_card(words: Narrator, game: Game, space: int) -> _Face:
    return _card_face(words, game.guild_kind_at(space), game.guild_card_at(space))


@lru_cache(maxsize=64)
def _card_face(words: Narrator, guild: str, card: GuildCard) -> _Face:
    """The prose is a part of its own, or its soft edges would take on the icons' paints."""
    parts, y = [Group((Text(7, 21, words.guild(guild), 13),))], 21
    for letter in "ab":
        action = card.action(letter)
        y += 19
        parts.append(Group((Text(7, 0, letter, 13, "wall-dark"), *_formula(action, 20)), 0, y))
        lines = enumerate(wrapped(action_in_words(words, action), _CARD_TEXT, _CARD - 24), 1)
        prose = tuple(
            Text(20, _LINE * row + 1, line, _CARD_TEXT, bold=False) for row, line in lines
        )
        parts.append(Group(prose, 0, y))
        y += _LINE * len(prose)
    return _Face(tuple(parts), y + 8)


def _formula(action: GuildAction, x: float) -> Iterator[Shape]:
    pieces = formula(action)
    widths = [16 if is_icon else width_of(piece, 13) + 2 for piece, is_icon in pieces]
    squeeze = min(1, (_CARD - 24) / sum(widths))
    for (piece, is_icon), width in zip(pieces, widths, strict=True):
        if is_icon:
            yield Icon(piece, x + 7.5 * squeeze, -4.5, 15 * squeeze)
        else:
            yield Text(x, 0, piece, 13 * squeeze)
        x += width * squeeze
