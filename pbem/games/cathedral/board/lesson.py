"""Pictures for a first-time player, drawn from a small made-up game."""

from functools import cache

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from pbem.games.cathedral.art.cathedral import cathedral, storey
from pbem.games.cathedral.art.changes import Marks, changes
from pbem.games.cathedral.art.holdings import holdings
from pbem.games.cathedral.art.market import market
from pbem.games.cathedral.art.shapes import Box, Drawing, Shape, Text
from pbem.games.cathedral.art.svg import icon_sheet
from pbem.games.cathedral.art.track import track
from pbem.games.cathedral.board.captions import Caption
from pbem.games.cathedral.board.view import Art, GuildView, art, guild_view
from pbem.games.cathedral.narrator import Narrator
from pbem.notation.moves import draft
from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules.component_checks import components_from
from pbem.rules.goods import GUILDS, TOKENS
from pbem.rules.rulesets import rules_named
from pbem.rules.setup import Deal, Site, begin, kinds_in_tower
from pbem.rules.state import Die, Game, Workshop
from pbem.textfiles import read_toml

# Each built section's owner, and whose ornament it has.
_BUILT = {
    "A1": ("blue", None),
    "A2": ("blue", "red"),
    "B1": ("red", "blue"),
    "B2": ("blue", "red"),
    "B3": ("red", None),
    "C1": ("red", None),
}


class Lesson(Struct, frozen=True):
    icons: Markup
    cathedral: Art
    market: Art
    guild: GuildView
    stages: Art
    holdings: Art
    track: Art
    key: list[Caption]


def lesson(words: Narrator) -> Lesson:
    game = _example()
    moved = draft(game, "move blue").after
    return Lesson(
        icons=icon_sheet(),
        cathedral=art(cathedral(game, Marks())),
        market=art(market(moved, Marks(draft=changes(game, moved)))),
        guild=guild_view(words, game, 1),
        stages=art(_stages(game)),
        holdings=art(holdings(game, game.mover)),
        track=art(track(game, Marks())),
        key=[Caption((kind,), words.good(kind)) for kind in (*TOKENS, "prestige", "deliveries")],
    )


def _stages(game: Game) -> Drawing:
    """One section four times: planned, being built, complete and decorated."""
    planned = game.sections["D1"]
    claimed = replace(planned, owner="red", tile=None, delivered={"wood": 1})
    complete = replace(claimed, complete=True, delivered={})
    shapes: list[Shape] = []
    for index, stage in enumerate((planned, claimed, complete, replace(complete, ornament="blue"))):
        shapes += storey(game, stage, Box(14 + 88 * index, 8, 68, 62))
        if index:
            shapes.append(Text(4 + 88 * index, 44, "→", 14, anchor="middle"))
    return Drawing(78, tuple(shapes))


@cache
def _example() -> Game:
    game = _dealt()
    sections = dict(game.sections)
    for name, (owner, ornament) in _BUILT.items():
        built = replace(sections[name], owner=owner, tile=None, complete=True, ornament=ornament)
        sections[name] = built
    sections["C2"] = replace(sections["C2"], owner="blue", tile=None)
    workshops = {"red": Workshop("gold-1", True), "white1": Workshop("wood-1", False)}
    red = replace(
        game.mover, position=11, banners=3, inventory={"wood": 2, "stone": 1}, workshops=workshops
    )
    players = {"red": red, "blue": replace(game.players["blue"], position=14)}
    return replace(game, sections=sections, players=players)


def _dealt() -> Game:
    components = components_from(read_toml(SHIPPED_COMPONENTS))
    decks = {kind: iter(cards) for kind, cards in components.cards.items()}
    tiles = iter(components.tiles)
    dice = {"red": (1, 4), "blue": (7, 2), "green": (3, 5), "yellow": (4, 1), "white": (6, 3)}
    dealt = Deal(
        tokens=TOKENS,
        dice={die: Die(*at) for die, at in dice.items()},
        guilds=tuple(next(iter(components.guilds[guild])) for guild in GUILDS),
        towers=tuple(
            tuple(Site(next(decks[kind]), next(tiles)) for kind in kinds_in_tower(height))
            for height in (2, 3, 3, 2)
        ),
    )
    return begin(components, rules_named("standard"), 2, dealt)
