"""Finding the good ways to play out one turn, by trying steps on the real rules."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from msgspec import Struct

from pbem.bot import proposals
from pbem.bot.evaluation import Judge
from pbem.rules import steps
from pbem.rules.goods import SPACES
from pbem.rules.market import visited_space, working_slots
from pbem.rules.refusals import Illegal
from pbem.rules.state import INVENTORY_PLACES, Game
from pbem.rules.steps import Step
from pbem.rules.turn import decide

TIGHT_ROOM = 2  # with less than this left, the order and size of gains begin to matter
SHORT_OF_RUBLES = 3
MOST_CASHED = 3
LARGEST_ORNAMENT = 3  # deliveries, with two gems


class Line(Struct, frozen=True):
    """Some steps of a turn, the position they lead to, and its value for the mover."""

    steps: tuple[Step, ...]
    game: Game
    value: float


class Care(Struct, frozen=True):
    """How widely to look."""

    furthest_push: int
    landings: int  # at how many of the best die moves the guild is tried
    guild_steps: int  # no guild is tried once a turn has taken this many steps
    beam: int  # how many part-made builds are carried on
    fine_points: bool  # cash, every slot, and the guild before the token


THOROUGH = Care(
    furthest_push=len(SPACES) - 1, landings=99, guild_steps=2500, beam=4, fine_points=True
)
HASTY = Care(furthest_push=2, landings=2, guild_steps=110, beam=1, fine_points=False)

_VALUE = attrgetter("value")


def ranked(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=_VALUE, reverse=True)


class Planner:
    def __init__(self, judge: Judge, care: Care) -> None:
        self._judge = judge
        self._care = care
        self._guild_limit = 0
        self.steps_tried = 0

    def turns(self, game: Game) -> list[Line]:
        """Ways to finish the turn, best first, each lacking only `end`. There is always one."""
        self._guild_limit = self.steps_tried + self._care.guild_steps
        start = Line((), game, self._judge.value(game, game.to_move))
        lines = list(self._actions(start))
        if not self._care.fine_points:
            return ranked(lines)
        if game.mover.rubles < SHORT_OF_RUBLES:
            for funded in self._after(start, [steps.Cash(1)]):
                lines += self._actions(funded)
        return ranked(map(self._cashed, lines))

    def _after(self, line: Line, options: Iterable[Step]) -> Iterator[Line]:
        """The line continued by each of the options that is legal."""
        for step in options:
            self.steps_tried += 1
            try:
                game, _ = decide(line.game, step)
            except Illegal:
                continue
            yield Line((*line.steps, step), game, self._judge.value(game, game.to_move))

    def _actions(self, line: Line) -> Iterator[Line]:
        game = line.game
        if game.turn.die:
            yield from self._markets([line])
        elif game.turn.action:
            yield from (line, *self._builds(line))
        else:
            yield from self._builds(line)
            yield from self._after(line, proposals.claims(game, self._care.fine_points))
            moves = proposals.die_moves(game, self._care.furthest_push)
            yield from self._markets(self._after(line, moves))

    def _cashed(self, line: Line) -> Line:
        """With as much cashed at the end as pays."""
        best = line
        for cashed in self._after(line, map(steps.Cash, range(1, MOST_CASHED + 1))):
            if cashed.value <= best.value:
                break
            best = cashed
        return best

    def _builds(self, line: Line) -> list[Line]:
        """Ways to spend some or all of the deliveries at hand."""
        found: list[Line] = []
        beam = [line]
        while beam:
            longer = ranked(
                more for each in beam for more in self._after(each, proposals.deliveries(each.game))
            )
            found += longer
            beam = [each for each in longer if each.game.turn.deliveries][: self._care.beam]
        return found

    def _markets(self, arrivals: Iterable[Line]) -> Iterator[Line]:
        """The best use of each space that a die has arrived on."""
        pairs = [(arrived, self._gathered(arrived)) for arrived in arrivals]
        pairs.sort(key=lambda pair: pair[1].value, reverse=True)
        for arrived, gathered in pairs[: self._care.landings]:
            options = [gathered, *self._visits(gathered)]
            if arrived.game.turn.visiting_guild or self._short_of_room(gathered):
                options += map(self._gathered, self._visits(arrived))
            yield max(options, key=_VALUE)

    def _short_of_room(self, line: Line) -> bool:
        return self._care.fine_points and line.game.mover.room < TIGHT_ROOM

    def _gathered(self, line: Line) -> Line:
        """With the token and the workshop settled, so that no default adds to the move."""
        plain = self._worked(self._taken(line))
        if self._short_of_room(plain):
            return max(plain, self._taken(self._worked(line)), key=_VALUE)
        return plain

    def _taken(self, line: Line) -> Line:
        if line.game.turn.taken:
            return line
        (full,) = self._after(line, [steps.Take()])
        if (room := full.game.mover.room) >= TIGHT_ROOM:
            return full
        fewer = map(steps.Take, range(line.game.mover.room - room))
        return max([full, *self._after(line, fewer)], key=_VALUE)

    def _worked(self, line: Line) -> Line:
        turn = line.game.turn
        slots = working_slots(line.game, turn.die) if turn.die and not turn.workshop_used else []
        if not slots:
            return line
        choices = [*slots, None] if line.game.mover.room <= TIGHT_ROOM else slots
        return max(self._after(line, map(steps.UseWorkshop, choices)), key=_VALUE)

    def _visits(self, line: Line) -> Iterator[Line]:
        """The best visit for each of the guild's actions, and for deliveries already bought."""
        for visit in (self._builds(line), self._uses(line, "a"), self._uses(line, "b")):
            yield from ranked(visit)[:1]

    def _uses(self, line: Line, letter: str) -> Iterator[Line]:
        """One use after another, while they pay. The count is capped, for a swap may be free."""
        action = line.game.guild_card_at(visited_space(line.game)).action(letter)
        best = line.value
        for _ in range(INVENTORY_PLACES if action.repeat else 1):
            if self.steps_tried >= self._guild_limit:
                return
            uses = ranked(self._after(line, proposals.guild_uses(line.game, letter, action)))
            if not uses:
                return
            line = uses[0]
            visit = max([line, *self._builds(line)], key=_VALUE)
            yield visit
            saving_up = 0 < line.game.turn.deliveries < LARGEST_ORNAMENT
            if visit.value <= best and not saving_up:
                return
            best = max(best, visit.value)
