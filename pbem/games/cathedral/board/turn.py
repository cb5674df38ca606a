"""The playing surface: the board as the draft would leave it, and what may come next."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from pbem.games.cathedral.art.changes import Marks, changes
from pbem.games.cathedral.board.choices import Choice, choice
from pbem.games.cathedral.board.drafts import Draft, href, is_closed, read_draft
from pbem.games.cathedral.board.drawbacks import drawbacks
from pbem.games.cathedral.board.menu import Group, Menu
from pbem.games.cathedral.board.obstacles import blocked_dice, blocked_section, dear_workshops
from pbem.games.cathedral.board.view import BoardView, marked_board
from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.refusals import explain, reason_in_words
from pbem.games.cathedral.text.sentences import tell
from pbem.games.cathedral.text.totals import sums
from pbem.notation.moves import Move, draft
from pbem.notation.refusals import Refusal
from pbem.notation.writing import write_move
from pbem.rules import steps
from pbem.rules.goods import DICE, SPACES, Goods
from pbem.rules.market import landing
from pbem.rules.state import Game
from pbem.rules.turn import objection


class Offer(Struct, frozen=True):
    """What pressing a section brings up."""

    choices: list[Choice]
    hint: str = ""
    obstacle: str = ""


class TurnView(Struct, frozen=True):
    board: BoardView
    text: str  # for the `move` field
    refusal: str
    draft: str
    draft_href: str
    back_href: str | None
    sentences: list[str]
    defaults: str
    paid: Goods
    gained: Goods
    playable: bool
    obstacle: str  # why a good draft cannot be played yet
    warnings: list[str]
    may_still_visit: bool
    groups: list[Group]
    end: Choice | None
    dice: dict[str, Choice]
    swaps_die: bool  # whether pressing a die replaces the one that was pressed last
    further: Choice | None  # the die that was pressed last, pushed one more space
    blocked_dice: list[str]
    ways_to: dict[int, list[Choice]]  # the die moves that reach each guild, by its first space
    sections: dict[str, Offer]
    ends_turn: bool
    shows: str  # the id of the part of the board that the last step changed
    is_early: bool  # so the player may be new to the game


def turn_view(
    words: Narrator, game: Game, names: Mapping[str, str], text: str, before: Game | None = None
) -> TurnView:
    """`text` is the draft in the address, good or not."""
    current = read_draft(game, text)
    written, shown, played = current.written, current.settled.after, current.played
    menu = Menu(words, current)
    marks = Marks(news=changes(before, game), draft=changes(game, shown))
    paid, gained = sums(current.settled.effects)
    playable = isinstance(played, Move) and not current.refusal
    last = written.steps[-1] if written.steps else None
    swaps_die = isinstance(last, steps.MoveDie)
    base = draft(game, write_move(written.steps[:-1])) if swaps_die else written
    die_moves = _die_moves(words, game, base)
    return TurnView(
        board=marked_board(words, shown, names, game.to_move, marks),
        text=_field(current, text),
        refusal=explain(words, current.refusal) if current.refusal else "",
        draft=written.notation,
        draft_href=href(written.steps),
        back_href=href(written.steps[:-1]) if written.steps else None,
        sentences=tell(words, names, game.to_move, current.settled.effects),
        defaults=write_move(current.defaults),
        paid=paid,
        gained=gained,
        playable=playable,
        obstacle=_obstacle(words, current),
        warnings=list(drawbacks(words, game, played)) if isinstance(played, Move) else [],
        may_still_visit=playable and menu.may_still_visit(),
        groups=menu.groups(),
        end=menu.end(),
        dice={step.die: each for step, each in die_moves.items() if not step.extra},
        further=_further(words, game, base, last) if isinstance(last, steps.MoveDie) else None,
        blocked_dice=list(blocked_dice(words, base.after)) if die_moves else [],
        ways_to=_by_guild(base.after, die_moves),
        ends_turn=isinstance(played, Move) and steps.End() in played.steps,
        shows=_part_changed_by(written.steps),
        swaps_die=swaps_die,
        is_early=game.turn_number <= 2 * len(game.players),
        sections={name: _offer(words, menu, shown, name) for name in game.sections},
    )


def _field(current: Draft, text: str) -> str:
    if current.refusal:
        return "; ".join(text.splitlines())  # a text field would drop the line breaks
    return current.written.notation or ("end" if isinstance(current.played, Move) else "")


def _obstacle(words: Narrator, current: Draft) -> str:
    if not current.written.steps and not current.game.turn.action:
        return ""
    if not isinstance(current.played, Refusal):
        return ""
    if current.played.defaults:
        return explain(words, current.played)
    return reason_in_words(words, current.played.reason)


def _die_moves(words: Narrator, game: Game, base: Move) -> dict[steps.MoveDie, Choice]:
    """Up to once round the market, the cheapest first."""
    moves = [steps.MoveDie(die, extra) for extra in range(len(SPACES)) for die in DICE]
    legal = [] if is_closed(base) else [each for each in moves if not objection(base.after, each)]
    return {step: choice(words, game, base, step) for step in legal}


def _further(words: Narrator, game: Game, base: Move, last: steps.MoveDie) -> Choice | None:
    """A full space is passed over."""
    pushes = (steps.MoveDie(last.die, last.extra + more) for more in (1, 2))
    step = next((each for each in pushes if not objection(base.after, each)), None)
    return choice(words, game, base, step) if step else None


def _by_guild(game: Game, moves: dict[steps.MoveDie, Choice]) -> dict[int, list[Choice]]:
    return {
        first: [each for step, each in moves.items() if landing(game, step) in (first, first + 1)]
        for first in SPACES[::2]
    }


def _part_changed_by(move: Sequence[steps.Step]) -> str:
    """A whole move, as a hint is, shows the last part that it changes."""
    looked_at = move if steps.End() in move else move[-1:]
    return next(filter(None, map(_part_of, reversed(looked_at))), "")


def _part_of(step: steps.Step) -> str:
    if isinstance(step, steps.Claim | steps.Build | steps.Decorate):
        return f"plot-{step.section}"
    return "ring" if isinstance(step, steps.MoveDie) else ""


def _offer(words: Narrator, menu: Menu, game: Game, name: str) -> Offer:
    choices = menu.for_section(name)
    if not choices:
        return Offer([], obstacle=blocked_section(words, game, game.sections[name]))
    if game.sections[name].owner:
        return Offer(sorted(choices, key=lambda each: -each.gained.get("prestige", 0)))
    hint = words._(
        "To claim it, choose a workshop for its tile. Face up, the tile pays now and whenever "
        "you move that die. Face down it is free and does nothing."
    )
    choices.sort(key=lambda each: (not each.paid, each.paid.get("rubles", 0)))
    return Offer(choices, hint, dear_workshops(words, game))
