"""A game's review as the page shows it."""

from typing import Any

import msgspec
from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import asdict

from pbem.bot.points import PointSources, point_sources
from pbem.bot.review import CostlyTurn, costliest_turns
from pbem.games.auditing import as_json
from pbem.games.cathedral.art.cathedral import cathedral
from pbem.games.cathedral.art.changes import Marks, changes
from pbem.games.cathedral.art.market import market
from pbem.games.cathedral.art.svg import icon_sheet
from pbem.games.cathedral.board.view import Art, art
from pbem.games.cathedral.narrator import Narrator, narrator
from pbem.games.cathedral.text.results import standing
from pbem.games.cathedral.text.sentences import tell
from pbem.games.extras import Reviewer
from pbem.notation.moves import play
from pbem.present.chronicle import item_at
from pbem.present.status import ScoreLine, score_lines
from pbem.rules.state import Game
from pbem.service.games.review import StandingMove, moves_of
from pbem.service.games.table import Table
from pbem.translator import Translator


class TurnView(Struct, frozen=True):
    turn: CostlyTurn
    name: str  # of whoever had the seat then
    number: int  # of its first move, as the history counts
    played: list[str]
    better: list[str]
    # As the turn began, with what the better move would change marked.
    market: Art
    cathedral: Art

    @property
    def points_lost(self) -> int:
        """Whole points, as the estimate is no finer."""
        return max(1, round(self.turn.loss))


class ReviewView(Struct, frozen=True):
    icons: Markup
    players: list[ScoreLine]
    sources: list[tuple[str, list[int]]]  # each with the players' points, in their order
    turns: dict[str, dict[str, list[TurnView]]]  # by colour, and then by who played them


class CathedralReviewer(Reviewer):
    def work_out(self, moves: list[tuple[Game, str]]) -> dict[str, Any]:
        return dict(as_json(costliest_turns(moves)))

    def view(self, words: Translator, table: Table, worked_out: dict[str, Any]) -> ReviewView:
        turns = msgspec.convert(worked_out, dict[str, tuple[CostlyTurn, ...]])
        return _view(narrator(words), table, turns)


def sources_of_points(table: Table) -> dict[str, PointSources]:
    moves, title = moves_of(table), table.aggregate.title
    effects = (effect for move in moves for effect in title.effects_from(move.event.effects))
    return point_sources(moves[0].before, effects, standing(table.aggregate.position))


def _view(words: Narrator, table: Table, turns: dict[str, tuple[CostlyTurn, ...]]) -> ReviewView:
    players, moves = score_lines(words, table), moves_of(table)
    by_colour = sources_of_points(table)
    points = [asdict(by_colour[player.colour]) for player in players]
    sources = [(label, [own[name] for own in points]) for name, label in _sources(words).items()]
    by_player: dict[str, dict[str, list[TurnView]]] = {player.colour: {} for player in players}
    for colour, costly in turns.items():
        for view in (_turn(words, table, moves, turn) for turn in costly):
            by_player[colour].setdefault(view.name, []).append(view)
    return ReviewView(
        icon_sheet(),
        players,
        [source for source in sources if any(source[1])],
        by_player,
    )


def _turn(words: Narrator, table: Table, moves: list[StandingMove], turn: CostlyTurn) -> TurnView:
    played = moves[turn.after_moves :][: len(turn.played)]
    game, told = played[0].before, [item_at(words, table, each.seq) for each in played]
    better = play(game, turn.better)
    marks = Marks(news=changes(better.after, game))
    return TurnView(
        turn,
        told[0].name,
        played[0].number,
        [sentence for item in told for sentence in item.sentences],
        tell(words, told[0].names, game.to_move, better.effects),
        art(market(game, marks)),
        art(cathedral(game, marks)),
    )


def _sources(words: Translator) -> dict[str, str]:
    return {
        "start": words._("At the start"),
        "sections": words._("Completed sections"),
        "ornaments": words._("Ornaments placed"),
        "market": words._("Market"),
        "workshops": words._("Workshop tiles"),
        "guilds": words._("Guild visits"),
        "ending": words._("First to six sections"),
        "penalties": words._("Lost for unfinished sections"),
        "spent": words._("Spent on rubles and rerolls"),
        "leftovers": words._("Leftovers"),
        "towers": words._("Towers"),
    }
