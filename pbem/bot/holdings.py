"""What one player's marker, rubles, materials and workshops are worth."""

from bisect import bisect_right

from pbem.bot.survey import Prospects, hope, price
from pbem.bot.weights import Weights
from pbem.rules.cathedral import MATERIAL_FOR
from pbem.rules.components import Tile, Track
from pbem.rules.goods import GEMS, MATERIALS, WHITE_SLOTS
from pbem.rules.scoring import LEFTOVERS_PER_POINT
from pbem.rules.state import BANNERS, Game, Player
from pbem.rules.track import marks_reached

LEFTOVER = 1 / LEFTOVERS_PER_POINT
USEFUL_RUBLES = 5
WORKING_ROOM = 4
TURNS_PER_DELIVERY = 0.3
GEM_PAIRS_WORTH_HOLDING = 2
# In fetches and deliveries: more than the dearest card takes, so that a claim is always progress.
CHORES_PER_BANNER = 17
CHORES_PER_CLOG = 4


class Appraiser:
    def __init__(self, start: Game, weights: Weights) -> None:
        self._weights = weights
        self._track = start.components.track
        tiles = start.components.tiles
        self._tiles = {name: _payout(start, tile, weights) for name, tile in tiles.items()}

    def appraise(self, player: Player, prospects: Prospects) -> tuple[float, int]:
        """The player's likely final score, and the chores between them and their sixth section."""
        weights, turns, spare = self._weights, prospects.turns, dict(player.inventory)
        points, chores = self._jobs(prospects, spare)
        points += prospects.points + _track(self._track, player.position, turns)
        unneeded = sum(spare.values())
        if not turns:
            return points + (player.rubles + unneeded) // LEFTOVERS_PER_POINT, chores
        points += LEFTOVER * (player.rubles + unneeded) + self._workshops(player, turns)
        unfinished = len(prospects.jobs)
        lasting = self._stock(player, unneeded) - weights.backlog * unfinished**2
        lasting += weights.completed * (BANNERS - player.banners - unfinished)
        for_ornaments = self._for_ornaments(player, prospects, spare) if unneeded else 0
        points += lasting * hope(turns) + for_ornaments * hope(2 * turns)
        points += weights.head_start * min(player.position, self._track.marks[-1]) * hope(turns / 2)
        # Nothing can be discarded, so an inventory full of the wrong things may stay so for good.
        if chores and unneeded >= player.capacity:
            points -= CHORES_PER_CLOG * hope(turns)
            chores += CHORES_PER_CLOG
        return points, chores + CHORES_PER_BANNER * player.banners

    def _jobs(self, prospects: Prospects, spare: dict[str, int]) -> tuple[float, int]:
        """The worth and chores of unfinished sections. Takes what they can use out of `spare`."""
        weights, points, chores, turns = self._weights, 0.0, 0, prospects.turns
        for job in prospects.jobs:
            profit, missing = job.profit, 0
            for material, needed, cost in job.needs:
                held = spare.get(material, 0)
                if held >= needed:
                    spare[material] = held - needed
                else:
                    spare[material] = 0
                    missing += needed - held
                    profit -= (needed - held) * cost
            turns -= TURNS_PER_DELIVERY * job.size + weights.turns_per_fetch * missing
            chance = weights.just_in_time + turns / 5 if prospects.turns else 0
            if chance >= 1:
                points += profit
            elif chance > 0:
                points += chance * profit + (1 - chance) * LEFTOVER * (job.size - missing)
            else:
                points += LEFTOVER * (job.size - missing)
            chores += job.size + missing
        return points, chores

    def _stock(self, player: Player, unneeded: int) -> float:
        """What rubles and spare materials are worth beyond their count as leftovers."""
        weights = self._weights
        points = weights.spending_money * min(player.rubles, USEFUL_RUBLES)
        if (crowding := unneeded + WORKING_ROOM - player.capacity) > 0:
            points -= weights.crowding * crowding**2
        return points + weights.spare_material * unneeded if player.banners else points

    def _for_ornaments(self, player: Player, prospects: Prospects, spare: dict[str, int]) -> float:
        weights, points = self._weights, 0.0
        for ornament in player.ornaments:
            if spare.get(MATERIAL_FOR[ornament]):
                points += weights.ornament_material
                if ornament in prospects.vacant:
                    points += weights.ornament_place
        for gem in GEMS:
            if held := spare.get(gem):
                useful = min(held, sum(player.ornaments.values()), GEM_PAIRS_WORTH_HOLDING)
                points += weights.ornament_gem * useful
        return points

    def _workshops(self, player: Player, turns: float) -> float:
        weights, income = self._weights, 0.0
        for slot, workshop in player.workshops.items():
            if workshop.face_up:
                pushable = slot == player.colour or slot in WHITE_SLOTS
                income += self._tiles[workshop.tile] * (weights.pushable if pushable else 1)
        return income * weights.workshop_use * turns


def _track(track: Track, position: int, turns: float) -> float:
    """The marks reached, and while there is time, the part of the way to the next."""
    ahead = bisect_right(track.marks, position)
    if not turns or ahead == len(track.marks):
        return marks_reached(track, position)
    behind = track.marks[ahead - 1] if ahead else 0
    return ahead + (position - behind) / (track.marks[ahead] - behind)


def _payout(game: Game, tile: Tile, weights: Weights) -> float:
    if not tile.gives:
        return weights.die_tile
    return sum(
        amount * (price(game, kind, weights) if kind in MATERIALS else weights.plain_income)
        for kind, amount in tile.gives.items()
    )
