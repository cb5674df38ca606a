"""What the cathedral promises each player. Most turns leave it alone, so it is judged apart."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import exp

from msgspec import Struct

from pbem.bot import weights
from pbem.rules.cathedral import MATERIAL_FOR, ORNAMENT_FOR
from pbem.rules.goods import GEMS, Goods, tally
from pbem.rules.scoring import LEFTOVERS_PER_POINT, tower_points
from pbem.rules.state import Game, Section

TURNS_PER_SECTION = 3.6
TURNS_PER_NEED = 0.7  # to fetch one material and deliver it
ENDGAME_TURNS = 6  # within these, hopes fade and the score as it stands takes over
GEM_PAIRS_WORTH_HOLDING = 2


class Job(Struct, frozen=True):
    """An unfinished section."""

    size: int
    needs: Goods
    reward: float


class Prospects(Struct, frozen=True):
    turns: float  # that the player can still expect
    points: float  # from towers and from ornaments in hand
    jobs: list[Job]  # nearest to completion first
    for_ornaments: Goods  # the materials worth holding for them


class Survey(Struct, frozen=True):
    horizon: float  # rounds until the game is likely to end
    prospects: Mapping[str, Prospects]


def survey(game: Game, last_turns: Sequence[str] | None) -> Survey:
    """`last_turns` says who is still to move, once the end is triggered."""
    towers = game.towers
    jobs = _jobs(game, towers)
    horizon = 1 + min(_turns_to_finish(game, colour, jobs[colour]) for colour in jobs)
    horizon = horizon if last_turns is None else 0
    points = _tower_prospects(game, towers, hope(horizon))
    vacant = [each.kind for each in game.sections.values() if each.complete and not each.ornament]
    prospects = {}
    for colour, player in game.players.items():
        turns = horizon if last_turns is None else colour in last_turns
        in_hand = min(sum(player.ornaments.values()), turns / ENDGAME_TURNS * 2)
        prospects[colour] = Prospects(
            turns,
            points[colour] + weights.ORNAMENT_IN_HAND * in_hand,
            jobs[colour],
            _for_ornaments(player.ornaments, vacant),
        )
    return Survey(horizon, prospects)


def hope(turns: float) -> float:
    """How much of a long-term gain is still to be had, from 0 to 1."""
    return min(1.0, turns / ENDGAME_TURNS)


def _turns_to_finish(game: Game, colour: str, jobs: list[Job]) -> float:
    unclaimed = game.players[colour].banners
    return TURNS_PER_SECTION * unclaimed + TURNS_PER_NEED * sum(job.size for job in jobs)


def _jobs(game: Game, towers: Mapping[str, list[Section]]) -> dict[str, list[Job]]:
    jobs: dict[str, list[Job]] = {colour: [] for colour in game.players}
    for section in game.sections.values():
        if section.owner and not section.complete:
            jobs[section.owner].append(_job(game, section, towers[section.tower]))
    return {colour: sorted(own, key=lambda job: job.size) for colour, own in jobs.items()}


def _job(game: Game, section: Section, tower: list[Section]) -> Job:
    card = game.card(section)
    needs = game.needs(section) if section.delivered else card.cost
    reward = weights.RECOGNITION * card.recognition + card.rubles / LEFTOVERS_PER_POINT
    return Job(sum(needs.values()), needs, reward + weights.COMPLETION)


def _for_ornaments(ornaments: Mapping[str, int], vacant: list[str]) -> Goods:
    places = tally(ORNAMENT_FOR[kind] for kind in vacant)
    wanted = {MATERIAL_FOR[kind]: 1 for kind in places if kind in ornaments}
    return wanted | dict.fromkeys(GEMS, min(sum(ornaments.values()), GEM_PAIRS_WORTH_HOLDING))


def _tower_prospects(
    game: Game, towers: Mapping[str, list[Section]], unsettled: float
) -> dict[str, float]:
    """A blend of what the towers score now and what they seem to be heading for."""
    points = dict.fromkeys(game.players, 0.0)
    harsh = len(game.players) == 2 and game.rules.two_player_towers
    for tower in towers.values():
        plots = tuple((each.owner, each.complete, each.ornament) for each in tower if each.owner)
        for colour, likely in _likely_points(plots, harsh, game.rules.penalises_unfinished):
            points[colour] += unsettled * likely
        if unsettled < 1:
            for colour, certain in tower_points(game, tower).items():
                points[colour] += (1 - unsettled) * certain
    return points


@lru_cache(maxsize=4096)
def _likely_points(
    plots: tuple[tuple[str, bool, str | None], ...], harsh: bool, penalties: bool
) -> list[tuple[str, float]]:
    """`plots` gives each claimed section's owner, whether it is complete, and its ornament."""
    shares: dict[str, float] = {}
    value = 0.0
    for owner, complete, ornament in plots:
        share = 1 if complete else weights.CLAIM_SHARE
        shares[owner] = shares.get(owner, 0) + share
        value += 2 * share
        if ornament:
            shares[ornament] = shares.get(ornament, 0) + 1
            value += 1
    risk = weights.OVERTAKEN if penalties else 0
    drop = 3 if harsh else 2
    return [
        (colour, value / drop ** _likely_place(shares, colour) - risk * _threats(plots, colour))
        for colour in shares
    ]


def _likely_place(shares: Mapping[str, float], colour: str) -> float:
    """Counted from 0. A narrow lead may yet be lost, so it is only part of a place."""
    own = shares[colour]
    return sum(1 / (1 + exp(2 * (own - shares[rival]))) for rival in shares if rival != colour)


def _threats(plots: Sequence[tuple[str, bool, str | None]], colour: str) -> int:
    """How often a rival may yet finish a section above an unfinished one of this player."""
    unfinished = [owner for owner, complete, _ in plots if not complete]
    return sum(
        above != colour
        for level, owner in enumerate(unfinished)
        if owner == colour
        for above in unfinished[level:]
    )
