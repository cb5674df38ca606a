"""How good a position is for one player."""

from math import tanh

from pbem.bot import weights
from pbem.bot.holdings import appraise
from pbem.bot.survey import Survey, survey
from pbem.rules.scoring import score
from pbem.rules.state import Game, Player, Result

PATIENT_ROUNDS = 30
IMPATIENCE = 0.1  # points a chore, for each round after those


class Judge:
    """Values the positions of one search, and remembers the parts that they share.

    A position's parts are replaced, never changed, so their identity makes a cheap key.
    Each entry holds on to its part, which keeps that identity from being reused.
    """

    def __init__(self, start: Game) -> None:
        # Points can be farmed for ever. As this grows without limit, finishing comes to pay more.
        overdue = start.turn_number // len(start.players) - PATIENT_ROUNDS
        self._impatience = IMPATIENCE * max(0, overdue)
        self._surveys: dict[tuple[int, tuple[str, ...] | None], tuple[Survey, Game]] = {}
        self._appraisals: dict[tuple[int, int], tuple[tuple[float, int], Player]] = {}

    def value(self, game: Game, colour: str) -> float:
        """About the lead in points that the player can expect. A begun turn counts as over."""
        last_turns = _last_turns(game)
        if last_turns == ():
            return _final_value(game.result or score(game), colour)
        site = self._survey(game, last_turns)
        own, chores = self._appraisal(game, site, colour)
        rivals = [self._appraisal(game, site, each)[0] for each in game.players if each != colour]
        lead = own - (max(rivals) + sum(rivals) / len(rivals)) / 2
        safety = tanh((own - max(rivals)) / (3 + site.horizon))
        return lead + weights.VICTORY * safety - (0 if last_turns else self._impatience * chores)

    def _survey(self, game: Game, last_turns: tuple[str, ...] | None) -> Survey:
        key = id(game.sections), last_turns
        if key not in self._surveys:
            self._surveys[key] = survey(game, last_turns), game
        return self._surveys[key][0]

    def _appraisal(self, game: Game, site: Survey, colour: str) -> tuple[float, int]:
        player = game.players[colour]
        key = id(site), id(player)
        if key not in self._appraisals:
            self._appraisals[key] = appraise(game, player, site.prospects[colour]), player
        return self._appraisals[key][0]


def _last_turns(game: Game) -> tuple[str, ...] | None:
    """Who has a turn yet to begin, once the end is triggered."""
    if game.end_triggered_by is None:
        return None
    if game.result:
        return ()
    seats = tuple(game.players) * 2
    first = seats.index(game.to_move) + (game.turn.action is not None)
    return seats[first : seats.index(game.end_triggered_by, first)]


def _final_value(result: Result, colour: str) -> float:
    rivals = [each.total for rival, each in result.scores.items() if rival != colour]
    lead = result.scores[colour].total - (max(rivals) + sum(rivals) / len(rivals)) / 2
    share = (colour in result.winners) / len(result.winners)
    return lead + weights.VICTORY * (2 * share - 1)
