"""A position as the page shows it: drawings, with the same facts in words beside them."""

from collections.abc import Mapping

from markupsafe import Markup
from msgspec import Struct

from pbem.games.cathedral.art.cathedral import cathedral, plots
from pbem.games.cathedral.art.changes import Marks, changes
from pbem.games.cathedral.art.holdings import holdings
from pbem.games.cathedral.art.market import die_places, market, sign_place
from pbem.games.cathedral.art.pieces import formula
from pbem.games.cathedral.art.shapes import Box, Drawing, Point
from pbem.games.cathedral.art.svg import icon_sheet, svg
from pbem.games.cathedral.art.track import track
from pbem.games.cathedral.board import captions
from pbem.games.cathedral.board.captions import Caption
from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.cards import action_in_words
from pbem.rules.cathedral import completed_by
from pbem.rules.goods import SPACES
from pbem.rules.scoring import score, tower_value
from pbem.rules.state import Game, Score


class Art(Struct, frozen=True):
    width: float
    height: float
    svg: Markup


class SectionView(Struct, frozen=True):
    name: str
    plot: Box
    status: str
    facts: list[Caption]


class ActionView(Struct, frozen=True):
    letter: str
    formula: list[tuple[str, bool]]
    text: str


class GuildView(Struct, frozen=True):
    kind: str
    name: str
    first_space: int
    sign: Point
    actions: list[ActionView]
    visited: bool


class PlayerView(Struct, frozen=True):
    colour: str
    name: str
    art: Art
    holdings: str
    workshops: list[Caption]
    points_line: str
    score: Score
    completed: int
    is_you: bool
    to_move: bool
    has_won: bool
    changed: bool


class BoardView(Struct, frozen=True):
    icons: Markup
    cathedral: Art
    sections: list[SectionView]
    market: Art
    dice: dict[str, Point]
    spaces: list[Caption]
    guilds: list[GuildView]
    players: list[PlayerView]
    track: Art
    tower_values: dict[str, int]
    has_news: bool
    last_round: bool
    finished: bool


def board_view(
    words: Narrator,
    game: Game,
    names: Mapping[str, str],
    you: str | None,
    before: Game | None = None,
) -> BoardView:
    """`before` is the position when the reader last moved; what differs from it is marked."""
    return marked_board(words, game, names, you, Marks(news=changes(before, game)))


def marked_board(
    words: Narrator, game: Game, names: Mapping[str, str], you: str | None, marks: Marks
) -> BoardView:
    return BoardView(
        icons=icon_sheet(),
        cathedral=art(cathedral(game, marks)),
        sections=_sections(words, game, names, marks),
        market=art(market(game, marks)),
        dice=die_places(game),
        spaces=[captions.space(words, game, space) for space in SPACES],
        guilds=[guild_view(words, game, space) for space in SPACES[::2]],
        players=_players(words, game, names, you, marks),
        track=art(track(game, marks)),
        tower_values={name: tower_value(tower) for name, tower in game.towers.items()},
        has_news=bool(marks.news),
        last_round=game.end_triggered_by is not None and not game.result,
        finished=game.result is not None,
    )


def art(drawing: Drawing) -> Art:
    return Art(drawing.width, drawing.height, svg(drawing.shapes))


def _sections(
    words: Narrator, game: Game, names: Mapping[str, str], marks: Marks
) -> list[SectionView]:
    return [
        SectionView(
            name,
            plot,
            captions.status(words, names, game.sections[name]),
            list(captions.section(words, game, names, game.sections[name], marks)),
        )
        for name, plot in plots(game).items()
    ]


def guild_view(words: Narrator, game: Game, space: int) -> GuildView:
    kind, card = game.guild_kind_at(space), game.guild_card_at(space)
    actions = [
        ActionView(letter, formula(action), action_in_words(words, action))
        for letter, action in (("a", card.a), ("b", card.b))
    ]
    die = game.turn.die
    visited = die is not None and game.dice[die].space in (space, space + 1)
    return GuildView(kind, words.guild(kind), space, sign_place(space), actions, visited)


def _players(
    words: Narrator, game: Game, names: Mapping[str, str], you: str | None, marks: Marks
) -> list[PlayerView]:
    result = game.result or score(game)
    return [
        PlayerView(
            colour=colour,
            name=names[colour],
            art=art(holdings(game, player)),
            holdings=captions.holdings(words, player),
            workshops=list(captions.workshops(words, game, player)),
            points_line=captions.points_line(words, game, player),
            score=result.scores[colour],
            completed=completed_by(game, colour),
            is_you=colour == you,
            to_move=colour == game.to_move and not game.result,
            has_won=game.result is not None and colour in result.winners,
            changed=colour in marks.news.players,
        )
        for colour, player in game.players.items()
    ]
