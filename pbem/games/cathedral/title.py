"""The Red Cathedral as the server sees it. Each method leads to the module that does its work."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pbem.bot.choice import choose_move
from pbem.bot.easy import easy_move
from pbem.games.cathedral import api_state
from pbem.games.cathedral.art.picture import board_png
from pbem.games.cathedral.auditing import CathedralAuditor
from pbem.games.cathedral.board.lesson import Lesson, lesson
from pbem.games.cathedral.board.turn import TurnView, turn_view
from pbem.games.cathedral.board.view import BoardView, board_view
from pbem.games.cathedral.box import editing
from pbem.games.cathedral.narrator import Narrator, narrator
from pbem.games.cathedral.planning import CathedralPlanner
from pbem.games.cathedral.reading.reader import CathedralReader
from pbem.games.cathedral.review import CathedralReviewer
from pbem.games.cathedral.text import results
from pbem.games.cathedral.text.answers import answers
from pbem.games.cathedral.text.hints import hint_in_words
from pbem.games.cathedral.text.notation_help import in_own_words, notation_help
from pbem.games.cathedral.text.readings import labelled
from pbem.games.cathedral.text.ready_moves import ready_moves
from pbem.games.cathedral.text.refusals import as_illegal_move
from pbem.games.cathedral.text.rules_in_short import rules_in_short
from pbem.games.cathedral.text.sentences import tell
from pbem.games.cathedral.text.summary import summary
from pbem.games.cathedral.text.totals import points_of
from pbem.games.interface import Title
from pbem.games.titles import DEFAULT_LABEL
from pbem.games.values import Dice, Move, Names, Offer, ScorePart, Setup, TextBlock
from pbem.notation import moves
from pbem.notation.writing import write_move, write_step
from pbem.rules.components import Components
from pbem.rules.effects import Effect
from pbem.rules.evolve import evolve
from pbem.rules.goods import COLOURS
from pbem.rules.rulesets import RULE_SETS, rules_named
from pbem.rules.setup import Deal, begin, deal
from pbem.rules.state import Game
from pbem.rules.turn import Roll
from pbem.translator import Translator


class Cathedral(Title[Game]):
    label = DEFAULT_LABEL
    colours = COLOURS
    rule_sets = RULE_SETS
    bot_names = ("Barma", "Postnik", "Aloisio", "Fioravanti")  # builders of Moscow's cathedrals
    components_type, deal_type, effect_type = Components, Deal, Effect
    auditor, reader = CathedralAuditor, CathedralReader
    planner, reviewer = CathedralPlanner(), CathedralReviewer()

    def load_components(self, file: Path | None) -> Components:
        return editing.read_components(file)

    def components_in_use(self, loaded: Any, stored: Callable[[str], str | None]) -> Components:
        return editing.own_box(stored) or loaded

    def deal(self, setup: Setup, dice: Dice) -> Deal:
        return deal(setup.components, setup.players, dice.draw)

    def begin(self, setup: Setup, deal: Deal) -> Game:
        """The rules are the latest version, since earlier moves are replayed from their effects."""
        return begin(setup.components, rules_named(setup.rules), setup.players, deal)

    def play(self, position: Game, text: str, dice: Dice) -> Move:
        return _decide(position, text, lambda die: dice.roll())

    def preview(self, position: Game, text: str) -> Move:
        return _decide(position, text, None)

    def draft(self, position: Game, text: str) -> tuple[Game, list[str]]:
        with as_illegal_move():
            so_far = moves.draft(position, text)
        return so_far.after, [write_step(step) for step in moves.continuations(position, so_far)]

    def apply(self, position: Game, effect: Effect) -> Game:
        return evolve(position, effect)

    def to_move(self, position: Game) -> str | None:
        return None if position.result else position.to_move

    def scores(self, position: Game) -> dict[str, int]:
        scores = results.standing(position).scores
        return {colour: scores[colour].total for colour in position.players}

    def winners(self, position: Game) -> tuple[str, ...]:
        return results.standing(position).winners

    def rules_version(self, position: Game) -> int:
        return position.rules.version

    def easy_move(self, position: Game) -> str:
        return easy_move(position)

    # Not a method, or the bot's process would import this module and all that draws the game.
    bot_move = staticmethod(choose_move)  # type: ignore[assignment]

    def translator(self, words: Translator) -> Narrator:
        return narrator(words)

    def colour_label(self, words: Translator, colour: str) -> str:
        return narrator(words).colour(colour)

    def rules_label(self, words: Translator, rules: str) -> str:
        return words._("Simple rules.") if rules == "simple" else words._("Standard rules.")

    def credit(self, words: Translator) -> str:
        return words._(
            "An unofficial implementation of the game by Sheila Santos and Israel Cendrero, "
            "published by Devir."
        )

    def caveat(self, words: Translator, components: Components) -> str:
        if not editing.has_stand_ins(components):
            return ""
        return words._("The cards' values here are stand-ins, and differ from those in the box.")

    def rules_in_short(self, words: Translator) -> dict[str, list[str]]:
        return rules_in_short(narrator(words))

    def answers(
        self, words: Translator, position: Game, names: Names, you: str, asked: str
    ) -> list[str]:
        return answers(narrator(words), position, names, you, asked)

    def lesson(self, words: Translator) -> Lesson:
        """Gives the pictures of the template `how_to_play.html`."""
        return lesson(narrator(words))

    def offers(self, words: Translator, position: Game) -> list[Offer]:
        return ready_moves(narrator(words), position)

    def labelled(self, words: Translator, position: Game, moves: Sequence[str]) -> list[Offer]:
        return labelled(narrator(words), position, moves)

    def spelling(self, words: Translator, move: str) -> str:
        return in_own_words(narrator(words), move)

    def example_move(self, words: Translator, position: Game | None = None) -> str:
        return self.spelling(words, "move red")

    def how_to_write(self, words: Translator) -> str:
        return words._(
            "Write your move in your own words, or as steps with “;” between them. "
            "These examples can all be played now."
        )

    def notation_help(self, words: Translator, position: Game) -> list[Offer]:
        return [Offer(*each) for each in notation_help(narrator(words), position)]

    def tell(
        self, words: Translator, names: Names, colour: str, effects: Sequence[Effect]
    ) -> list[str]:
        return tell(narrator(words), names, colour, effects)

    def text(
        self, words: Translator, position: Game, names: Names, you: str | None
    ) -> list[TextBlock]:
        return summary(narrator(words), position, names, you)

    def turn_notes(self, words: Translator, position: Game) -> list[str]:
        notes = {
            words._("The dice are rerolled. Go on where you stopped."): position.turn.rerolled,
            words._("This is your last turn."): position.end_triggered_by,
        }
        return [note for note, applies in notes.items() if applies]

    def hint(self, words: Translator, position: Game, names: Names, move: str) -> list[str]:
        return hint_in_words(narrator(words), position, names, move)

    def move_note(self, words: Translator, effects: Sequence[Effect]) -> str:
        points = points_of(effects)
        return words._("Gains {goods}", goods=narrator(words).goods(points)) if points else ""

    def score_parts(self, words: Translator, position: Game) -> dict[str, list[ScorePart]]:
        return results.score_parts(words, position)

    def tie_break(self, words: Translator, position: Game) -> str:
        return results.tie_break(words, position)

    def score_notes(self, words: Translator, position: Game) -> list[str]:
        return results.score_notes(words, position)

    def picture(
        self, words: Translator, position: Game, names: Names, you: str | None, before: Game | None
    ) -> bytes:
        return board_png(narrator(words), position, names, before)

    def board(
        self, words: Translator, position: Game, names: Names, you: str | None, before: Game | None
    ) -> BoardView:
        return board_view(narrator(words), position, names, you, before)

    def turn(
        self, words: Translator, position: Game, names: Names, draft: str, before: Game | None
    ) -> TurnView:
        return turn_view(narrator(words), position, names, draft, before)

    def state(self, position: Game) -> dict[str, Any]:
        return api_state.position_state(position)

    def components_state(self, components: Components) -> Any:
        return components.as_json

    def columns(self, effects: Sequence[Effect]) -> dict[str, str | int]:
        rolls = CathedralAuditor().rolls_of_move(effects, ())
        points = {"recognition": 0, "prestige": 0} | dict(points_of(effects))
        return {"rolls": ", ".join(f"{each.die} {each.face}" for each in rolls), **points}

    def blueprints(self) -> list[Any]:
        from pbem.games.cathedral.box.pages import blueprint  # only a server needs Flask

        return [blueprint]


def _decide(position: Game, text: str, roll: Roll) -> Move:
    with as_illegal_move():
        move = moves.play(position, text, roll)
    return Move(move.notation, move.effects, write_move(move.defaults))
