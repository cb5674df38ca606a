"""How good a position is for one player."""

from math import tanh

from pbem.bot.holdings import Appraiser
from pbem.bot.survey import Survey, Surveyor
from pbem.bot.weights import Weights
from pbem.rules.scoring import score
from pbem.rules.state import Game, Player, Result

VICTORY = 4.0  # points either way, for being sure to win or to lose
PATIENT_ROUNDS = 30
IMPATIENCE = 0.1  # points a chore, for each round after those


class Judge:
    """Values the positions of one search, and remembers the parts that they share.

    A position's parts are replaced, never changed, so their identity makes a cheap key.
    Each entry holds on to its part, which keeps that identity from being reused.
    """

    def __init__(self, start: Game, weights: Weights) -> None:
        # Points can be farmed for ever. As this grows without limit, finishing comes to pay more.
        self._impatience = IMPATIENCE * rounds_overdue(start)
        self._surveyor = Surveyor(weights)
        self._appraiser = Appraiser(start, weights)
        self._surveys: dict[tuple[int, tuple[str, ...] | None], tuple[Survey, Game]] = {}
        self._appraisals: dict[tuple[int, int], tuple[tuple[float, int], Player]] = {}

    def value(self, game: Game, colour: str) -> float:
        """About the lead in points that the player can expect. A begun turn counts as over."""
        last_turns = _last_turns(game)
        if last_turns == ():
            return _final_value(game.result or score(game), colour)
        site = self._survey(game, last_turns)
        rivals = []
        for player in game.players.values():
            key = id(site), id(player)
            if (known := self._appraisals.get(key)) is None:
                appraisal = self._appraiser.appraise(player, site.prospects[player.colour])
                known = self._appraisals[key] = appraisal, player
            if player.colour == colour:
                own, chores = known[0]
            else:
                rivals.append(known[0][0])
        best = max(rivals)
        lead = own - (best + sum(rivals) / len(rivals)) / 2
        safety = tanh((own - best) / (3 + site.horizon))
        return lead + VICTORY * safety - (0 if last_turns else self._impatience * chores)

    def _survey(self, game: Game, last_turns: tuple[str, ...] | None) -> Survey:
        key = id(game.sections), last_turns
        if (known := self._surveys.get(key)) is None:
            known = self._surveys[key] = self._surveyor.survey(game, last_turns), game
        return known[0]


def rounds_overdue(game: Game) -> int:
    return max(0, game.turn_number // len(game.players) - PATIENT_ROUNDS)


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
    return lead + VICTORY * (2 * share - 1)
