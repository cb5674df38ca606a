"""What one player's marker, rubles, materials and workshops are worth."""

from bisect import bisect_right

from pbem.bot import weights
from pbem.bot.survey import Prospects, hope
from pbem.rules.components import Track
from pbem.rules.goods import GEMS, MATERIALS, WHITE_SLOTS
from pbem.rules.scoring import LEFTOVERS_PER_POINT
from pbem.rules.state import Game, Player
from pbem.rules.track import marks_reached

LEFTOVER = 1 / LEFTOVERS_PER_POINT
USEFUL_RUBLES = 5
WORKING_ROOM = 4
TURNS_PER_DELIVERY = 0.3
TURNS_PER_FETCH = 0.5
# In fetches and deliveries: more than the dearest card takes, so that a claim is always progress.
CHORES_PER_BANNER = 17
CHORES_PER_CLOG = 4


def appraise(game: Game, player: Player, prospects: Prospects) -> tuple[float, int]:
    """The player's likely final score, and the chores between them and their sixth section."""
    spare = dict(player.inventory)
    points, chores = _jobs(game, prospects, spare)
    points += prospects.points + _track(game.components.track, player.position, prospects.turns)
    unneeded = sum(spare.values())
    if not prospects.turns:
        return points + (player.rubles + unneeded) // LEFTOVERS_PER_POINT, chores
    points += LEFTOVER * (player.rubles + unneeded) + _workshops(game, player, prospects.turns)
    points += _stock(player, prospects, spare, unneeded)
    # Nothing can be discarded, so an inventory full of the wrong things may stay so for good.
    clog = CHORES_PER_CLOG * (chores > 0 and unneeded >= player.capacity)
    return points - clog * hope(prospects.turns), chores + clog + CHORES_PER_BANNER * player.banners


def _jobs(game: Game, prospects: Prospects, spare: dict[str, int]) -> tuple[float, int]:
    """The worth and chores of unfinished sections. Takes what they can use out of `spare`."""
    points, chores, turns = 0.0, 0, prospects.turns
    for job in prospects.jobs:
        profit, missing = job.reward - weights.DELIVERY * job.size, 0
        for material, needed in job.needs.items():
            if held := spare.get(material):
                used = min(held, needed)
                spare[material] = held - used
                needed -= used
            missing += needed
            profit -= needed * _price(game, material)
        turns -= TURNS_PER_DELIVERY * job.size + TURNS_PER_FETCH * missing
        chance = min(1.0, max(0.0, 0.6 + turns / 5)) if prospects.turns else 0.0
        points += chance * profit + (1 - chance) * LEFTOVER * (job.size - missing)
        chores += job.size + missing
    return points, chores


def _price(game: Game, material: str) -> float:
    return weights.MATERIAL + weights.SCARCITY / game.components.market[material]


def _track(track: Track, position: int, turns: float) -> float:
    """The marks reached, and while there is time, the part of the way to the next."""
    ahead = bisect_right(track.marks, position)
    if not turns or ahead == len(track.marks):
        return marks_reached(track, position)
    behind = track.marks[ahead - 1] if ahead else 0
    return ahead + (position - behind) / (track.marks[ahead] - behind)


def _stock(player: Player, prospects: Prospects, spare: dict[str, int], unneeded: int) -> float:
    """What rubles and spare materials are worth beyond their count as leftovers."""
    for_ornaments = 0.0
    for material, wanted in prospects.for_ornaments.items():
        if held := spare.get(material):
            each = weights.ORNAMENT_GEM if material in GEMS else weights.ORNAMENT_MATERIAL
            for_ornaments += each * min(held, wanted)
    crowding = max(0, unneeded + WORKING_ROOM - player.capacity)
    lasting = weights.SPENDING_MONEY * min(player.rubles, USEFUL_RUBLES)
    lasting -= weights.CROWDING * crowding**2
    if player.banners:
        lasting += weights.SPARE_MATERIAL * unneeded
    return lasting * hope(prospects.turns) + for_ornaments * hope(2 * prospects.turns)


def _workshops(game: Game, player: Player, turns: float) -> float:
    income = 0.0
    for slot, workshop in player.workshops.items():
        if workshop.face_up:
            # A die that can be pushed is moved more often.
            pushable = slot == player.colour or slot in WHITE_SLOTS
            income += _tile(game, workshop.tile) * (1.3 if pushable else 1)
    return income * weights.WORKSHOP_USE * turns


def _tile(game: Game, name: str) -> float:
    gives = game.components.tiles[name].gives
    if not gives:
        return weights.DIE_TILE
    return sum(
        amount * (_price(game, kind) if kind in MATERIALS else weights.PLAIN_INCOME)
        for kind, amount in gives.items()
    )
