"""What the cathedral promises each player. Most turns leave it alone, so it is judged apart."""

from collections.abc import Mapping
from math import tanh
from operator import attrgetter

from msgspec import Struct

from pbem.bot.towers import Plots, likely_points
from pbem.bot.weights import Weights
from pbem.rules.cathedral import ORNAMENT_FOR
from pbem.rules.scoring import LEFTOVERS_PER_POINT, tower_points
from pbem.rules.state import Game, Section

TURNS_PER_NEED = 0.7  # to fetch one material and deliver it
ENDGAME_TURNS = 6  # within these, hopes fade and the score as it stands takes over
CLOSE_RACE = 4  # turns

_SIZE = attrgetter("size")


class Job(Struct, frozen=True):
    """An unfinished section."""

    size: int
    needs: list[tuple[str, int, float]]  # each material, how many, and the price of one
    profit: float  # if every material were in hand


class Prospects(Struct, frozen=True):
    turns: float  # that the player can still expect
    points: float  # from towers, ornaments in hand and the race to the end
    jobs: list[Job]  # nearest to completion first
    vacant: set[str]  # the ornaments that a section is ready for


class Survey(Struct, frozen=True):
    horizon: float  # rounds until the game is likely to end
    prospects: Mapping[str, Prospects]


class Surveyor:
    """Surveys the positions of one search, which have most sections and towers in common."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._surveys: dict[object, Survey] = {}
        self._jobs: dict[object, Job] = {}
        self._towers: dict[Plots, tuple[dict[str, float], dict[str, int]]] = {}

    def survey(self, game: Game, last_turns: tuple[str, ...] | None) -> Survey:
        """`last_turns` says who is still to move, once the end is triggered."""
        # Many different turns end with the same deliveries.
        sections = [
            (name, each.owner, each.complete, each.ornament, *each.delivered.items())
            for name, each in game.sections.items()
            if each.owner
        ]
        key = last_turns, *sections
        if (known := self._surveys.get(key)) is None:
            known = self._surveys[key] = self._survey(game, last_turns)
        return known

    def _survey(self, game: Game, last_turns: tuple[str, ...] | None) -> Survey:
        weights = self._weights
        jobs: dict[str, list[Job]] = {colour: [] for colour in game.players}
        needed = dict.fromkeys(game.players, 0)
        towers: dict[str, Plots] = {}
        vacant = set()
        for each in game.sections.values():
            if owner := each.owner:
                plot = owner, each.complete, each.ornament
                towers[each.tower] = (*towers.get(each.tower, ()), plot)
                if not each.complete:
                    jobs[owner].append(job := self._job(game, each))
                    needed[owner] += job.size
                elif not each.ornament:
                    vacant.add(ORNAMENT_FOR[each.kind])
        to_finish = {
            colour: weights.turns_per_section * player.banners + TURNS_PER_NEED * needed[colour]
            for colour, player in game.players.items()
        }
        horizon = weights.last_rounds + min(to_finish.values()) if last_turns is None else 0
        points = self._tower_prospects(game, towers, hope(horizon))
        race = _race(to_finish, weights) if last_turns is None else {}
        prospects = {}
        for colour, player in game.players.items():
            turns = horizon if last_turns is None else colour in last_turns
            in_hand = min(sum(player.ornaments.values()), turns / ENDGAME_TURNS * 2)
            prospects[colour] = Prospects(
                turns,
                points[colour] + weights.ornament_in_hand * in_hand + race.get(colour, 0),
                sorted(jobs[colour], key=_SIZE),
                vacant,
            )
        return Survey(horizon, prospects)

    def _job(self, game: Game, section: Section) -> Job:
        key = section.kind, section.card, *section.delivered.items()
        if (known := self._jobs.get(key)) is None:
            weights, card, needs = self._weights, game.card(section), game.needs(section)
            size = sum(needs.values())
            reward = weights.recognition * card.recognition + card.rubles / LEFTOVERS_PER_POINT
            known = self._jobs[key] = Job(
                size,
                [(kind, count, price(game, kind, weights)) for kind, count in needs.items()],
                reward + weights.completion - weights.delivery * size,
            )
        return known

    def _tower_prospects(
        self, game: Game, towers: Mapping[str, Plots], unsettled: float
    ) -> dict[str, float]:
        """A blend of what the towers score now and what they seem to be heading for."""
        points = dict.fromkeys(game.players, 0.0)
        for name, plots in towers.items():
            if (known := self._towers.get(plots)) is None:
                known = self._towers[plots] = (
                    likely_points(game, plots, self._weights),
                    tower_points(game, game.towers[name]),
                )
            for colour, likely in known[0].items():
                points[colour] += unsettled * likely
            if unsettled < 1:
                for colour, certain in known[1].items():
                    points[colour] += (1 - unsettled) * certain
        return points


def hope(turns: float) -> float:
    """How much of a long-term gain is still to be had, from 0 to 1."""
    return turns / ENDGAME_TURNS if turns < ENDGAME_TURNS else 1.0


def price(game: Game, material: str, weights: Weights) -> float:
    return weights.material + weights.scarcity / game.components.market[material]


def _race(to_finish: Mapping[str, float], weights: Weights) -> dict[str, float]:
    """What each player's place in the race to six sections is worth."""
    fastest, second, *_ = sorted(to_finish.values())
    points = {}
    for colour, turns in to_finish.items():
        ahead = (second if turns == fastest else fastest) - turns
        chance = (1 + tanh(ahead / CLOSE_RACE)) / 2
        points[colour] = weights.finishing_first * chance - weights.delay * turns
    return points
