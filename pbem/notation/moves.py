"""A whole move: read it, add the defaults, and decide it step by step."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from pbem.notation.reading import Written, read_move
from pbem.notation.refusals import AfterEnd, AfterReroll, EmptyMove, Refusal, WorkshopNotChosen
from pbem.notation.wishes import SomeWorkshop, TakeNamed, Wish, resolve
from pbem.notation.writing import write_move, write_step
from pbem.rules import steps
from pbem.rules.effects import Effect
from pbem.rules.market import working_slots
from pbem.rules.options import next_steps
from pbem.rules.refusals import Illegal
from pbem.rules.state import Game
from pbem.rules.steps import Step
from pbem.rules.turn import Roll, decide, objection

_TAKES = (steps.Take, TakeNamed)
_WORKSHOPS = (steps.UseWorkshop, SomeWorkshop)


class Move(Struct, frozen=True):
    steps: tuple[Step, ...]
    effects: tuple[Effect, ...]
    after: Game
    defaults: tuple[Step, ...] = ()  # the steps that the player left unsaid, apart from `end`

    @property
    def notation(self) -> str:
        return write_move(self.steps)


class _Default(Written, frozen=True):
    pass


def play(game: Game, text: str, roll: Roll = None) -> Move:
    """What playing this text does, defaults included. Raises `Refusal`."""
    written = _read_in_order(text)
    if not written:
        raise Refusal(EmptyMove())
    if not isinstance(written[-1].wish, steps.Reroll | steps.End):
        written.append(Written("", steps.End()))
    if isinstance(written[-1].wish, steps.End):
        written = _with_defaults(game, written)
    return _decide_all(game, written, roll)


def draft(game: Game, text: str) -> Move:
    """Just the steps in this text, with no defaults and no dice. Raises `Refusal`."""
    return _decide_all(game, _read_in_order(text), None)


def attempt(game: Game, text: str) -> Move | Refusal:
    """What playing would give, without rolling."""
    try:
        return play(game, text)
    except Refusal as refusal:
        return refusal


def continuations(game: Game, so_far: Move) -> list[Step]:
    """The steps that may follow a draft that began in `game`."""
    last = so_far.steps[-1] if so_far.steps else None
    if isinstance(last, steps.End):
        return []
    legal = [] if isinstance(last, steps.Reroll) else next_steps(so_far.after)
    # The defaults decide whether the move can end here.
    can_end = isinstance(attempt(game, write_move((*so_far.steps, steps.End()))), Move)
    return [step for step in legal if step != steps.End()] + ([steps.End()] if can_end else [])


def with_defaults(game: Game, chosen: Sequence[Step]) -> tuple[Step, ...]:
    """The steps with those that playing would add. An open choice of workshop stays open."""
    written = [Written("", step) for step in (*chosen, steps.End())]
    try:
        written = _with_defaults(game, written)
    except Refusal:
        written = _with_take(game, written)
    return tuple(each.wish for each in written[:-1] if isinstance(each.wish, Step))


def _read_in_order(text: str) -> list[Written]:
    written = read_move(text)
    for earlier, later in pairwise(written):
        if isinstance(earlier.wish, steps.End):
            raise Refusal(AfterEnd(), later.text)
        if isinstance(earlier.wish, steps.Reroll) and not isinstance(later.wish, steps.End):
            raise Refusal(AfterReroll(), later.text)
    return written


def _with_defaults(game: Game, written: list[Written]) -> list[Written]:
    moves = [each.wish for each in written if isinstance(each.wish, steps.MoveDie)]
    die = game.turn.die or (moves[0].die if moves else None)
    if die is None:
        return written
    written = _with_take(game, written)
    if not game.turn.workshop_used and _find(written, _WORKSHOPS) is None:
        fitting = tuple(map(steps.UseWorkshop, working_slots(game, die)))
        if len(fitting) > 1:
            _decide_all(game, written, None)  # an illegal step is the more useful refusal
            raise Refusal(WorkshopNotChosen(), instead=(*fitting, steps.UseWorkshop(None)))
        if fitting:
            written = _insert(game, written, fitting[0], after=_TAKES)
    return written


def _with_take(game: Game, written: list[Written]) -> list[Written]:
    if game.turn.taken or _find(written, _TAKES) is not None:
        return written
    return _insert(game, written, steps.Take(), after=(steps.MoveDie,))


def _find(written: Sequence[Written], kinds: tuple[type, ...]) -> int | None:
    return next((at for at, each in enumerate(written) if isinstance(each.wish, kinds)), None)


def _insert(
    game: Game, written: list[Written], default: Step, after: tuple[type, ...]
) -> list[Written]:
    if (anchor := _find(written, after)) is not None:
        place = anchor + 1
    else:  # that step was played before a reroll
        place = len(written) - 1 if game.turn.visiting_guild else 0
    return [*written[:place], _Default(write_step(default), default), *written[place:]]


def _decide_all(game: Game, written: Sequence[Written], roll: Roll) -> Move:
    decided: list[Step] = []
    defaults: list[Step] = []
    effects: list[Effect] = []
    for each in written:
        step = each.wish
        try:
            step = resolve(game, step)
            game, more = decide(game, step, roll)
        except (Illegal, Refusal) as error:
            instead = error.instead if isinstance(error, Refusal) else _alternatives(game, step)
            refusal = Refusal(error.reason, each.text, instead)
            refusal.defaults = tuple(defaults)
            raise refusal from None
        decided.append(step)
        effects += more
        if isinstance(each, _Default):
            defaults.append(step)
    return Move(tuple(decided), tuple(effects), game, tuple(defaults))


def _alternatives(game: Game, refused: Wish) -> tuple[Step, ...]:
    """Legal steps, those most like the refused one first."""
    legal = next_steps(game)
    if objection(game, steps.End()) is None:
        legal.sort(key=lambda step: step != steps.End())
    wanted = set(write_step(refused).split()) if isinstance(refused, Step) else set()
    alike = [step for step in legal if type(step) is type(refused)]
    plain = [step for step in legal if not (isinstance(step, steps.MoveDie) and step.extra)]
    return tuple(sorted(alike or plain, key=lambda s: -len(wanted & set(write_step(s).split()))))
