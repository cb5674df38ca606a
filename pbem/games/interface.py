"""The one class that a game supplies. `docs/games.md` shows it on an example.

All information is open to all players: any of them may be shown the whole position and the whole
log. So a game with hidden hands does not fit.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

import msgspec

from pbem.games.auditing import Auditor, RecordedDice
from pbem.games.extras import Exporter, Planner, Reviewer
from pbem.games.plain_board import PlainBoard, PlainTurn, png_of
from pbem.games.values import (
    Dice,
    IllegalMove,
    Move,
    Names,
    Offer,
    Result,
    ScorePart,
    Setup,
    TextBlock,
)
from pbem.translator import ENGLISH, Translator

Position = TypeVar("Position")


@cache
def _decoder_of(effect_type: Any) -> msgspec.json.Decoder[list[Any]]:
    """`msgspec.convert` studies the type at each call, which took most of a replay."""
    return msgspec.json.Decoder(list[effect_type])


class Title(ABC, Generic[Position]):
    """A game that the server can host. It has no state, and a position is never changed in place.

    The attributes without a value and the abstract methods are required, and so is `svg` unless
    `picture` and `board` are both replaced. All else has a default.
    """

    label: ClassVar[str]  # as people call it
    colours: ClassVar[tuple[str, ...]]  # of the seats, in order of play: two to four
    name = ""  # its entry point's, which the server fills in

    @abstractmethod
    def begin(self, setup: Setup, deal: Any) -> Position:
        """Gives the first position. `deal` is what the method of that name gave."""

    @abstractmethod
    def play(self, position: Position, text: str, dice: Dice) -> Move:
        """Decides a move of the player to move, or raises `IllegalMove`."""

    @abstractmethod
    def apply(self, position: Position, effect: Any) -> Position:
        """Gives the position after one effect. It checks nothing, so old games always replay."""

    @abstractmethod
    def to_move(self, position: Position) -> str | None:
        """Gives the colour whose move it is, or None once the game is over."""

    @abstractmethod
    def scores(self, position: Position) -> dict[str, int]:
        """Gives each colour's points, were the game to end here."""

    @abstractmethod
    def offers(self, words: Translator, position: Position) -> list[Offer]:
        """Lists legal moves of the player to move, at least one, always in the same order."""

    @abstractmethod
    def tell(
        self, words: Translator, names: Names, colour: str, effects: Sequence[Any]
    ) -> list[str]:
        """Puts what this colour's move did into sentences."""

    @abstractmethod
    def text(
        self, words: Translator, position: Position, names: Names, you: str | None
    ) -> list[TextBlock]:
        """Describes the board, well enough to choose a move without seeing it.

        The first block is what `you` needs most. A turn mail has its first line above the picture.
        """

    def svg(self, words: Translator, position: Position, you: str | None) -> str:
        """Draws the board as an `<svg>` with a `viewBox`, styled by attributes alone."""
        raise NotImplementedError

    # Setting up

    fewest_players: ClassVar[int] = 2
    rule_sets: ClassVar[tuple[str, ...]] = ("standard",)  # "standard" first, then any others
    bot_names: ClassVar[tuple[str, ...]] = ("Ada", "Bruno", "Cora", "Dario")
    # What these are converted to when they are read from a log.
    components_type: ClassVar[Any] = Any
    deal_type: ClassVar[Any] = Any
    effect_type: ClassVar[Any] = Any

    def load_components(self, file: Path | None) -> Any:
        """Reads the values that each new game stores in its log. It may raise `ValueError`."""
        return None

    def components_in_use(self, loaded: Any, stored: Callable[[str], str | None]) -> Any:
        """Lets values that the host has stored, as on a page of the game's own, replace those."""
        return loaded

    def deal(self, setup: Setup, dice: Dice) -> Any:
        """Gives all that chance decides before the first move."""
        return None

    # Playing

    # False if a game that is not over has no score to be judged by, so nobody may score it early.
    scores_unfinished: ClassVar[bool] = True
    is_duel: ClassVar[bool] = False  # see `Duel`
    has_dice: ClassVar[bool] = True  # False if chance decides nothing but who goes first
    offers_in_mail: ClassVar[bool] = True  # False if there are too many for a turn mail to number

    def effects_from(self, logged: Sequence[Any]) -> list[Any]:
        return _decoder_of(self.effect_type).decode(msgspec.json.encode(logged))

    def rules_version(self, position: Position) -> int:
        return 1

    def winners(self, position: Position) -> tuple[str, ...]:
        scores = self.scores(position)
        return tuple(colour for colour in scores if scores[colour] == max(scores.values()))

    def preview(self, position: Position, text: str) -> Move:
        """Decides a move with no dice. One that needs them comes back without effects."""
        move = self.play(position, text, dice := RecordedDice())
        return Move(move.notation, ()) if dice.drawn else move

    def draft(self, position: Position, text: str) -> tuple[Position, list[str]]:
        """Gives the position after the first steps of a move, and the steps that may follow."""
        if not text.strip():
            return position, [each.move for each in self.offers(ENGLISH, position)]
        for effect in self.preview(position, text).effects:
            position = self.apply(position, effect)
        return position, []

    def easy_move(self, position: Position) -> str:
        """Chooses for the easy bot, which must be quick."""
        return random.choice(self.offers(ENGLISH, position)).move

    def bot_move(self, position: Position) -> str:
        """Chooses for the bot, in a process of its own. A game that replaces this gives hints."""
        return self.easy_move(position)

    @property
    def gives_hints(self) -> bool:
        return type(self).bot_move is not Title.bot_move

    auditor: ClassVar[type[Auditor]] = Auditor
    planner: ClassVar[Planner | None] = None
    reviewer: ClassVar[Reviewer | None] = None
    exporters: ClassVar[Mapping[str, Exporter]] = {}  # by the file's extension
    reader: ClassVar[Any] = None  # a subclass of `pbem.mail.reading.move_reader.MoveReader`

    # Words

    def translator(self, words: Translator) -> Translator:
        """Gives what the game's own templates get as `words`."""
        return words

    def colour_label(self, words: Translator, colour: str) -> str:
        return words.lookup(colour)

    def rules_label(self, words: Translator, rules: str) -> str:
        return words.lookup(rules) if len(self.rule_sets) > 1 else ""

    def credit(self, words: Translator) -> str:
        return ""

    def caveat(self, words: Translator, components: Any) -> str:
        """Says what a player should know of these components before they accept."""
        return ""

    def rules_in_short(self, words: Translator) -> dict[str, list[str]]:
        """Gives paragraphs, by their heading."""
        return {}

    def answers(
        self, words: Translator, position: Position, names: Names, you: str, asked: str
    ) -> list[str]:
        """Answers a question. With no lines, the nearest of `text` and the rules are given."""
        return []

    def spelling(self, words: Translator, move: str) -> str:
        """Writes a move as this reader would type it."""
        return move

    def example_move(self, words: Translator, position: Position | None = None) -> str:
        return self.spelling(words, self.offers(words, position)[0].move) if position else "1"

    def how_to_write(self, words: Translator) -> str:
        return words._("Reply with one of these moves.")

    def notation_help(self, words: Translator, position: Position) -> list[Offer]:
        return self.offers(words, position)

    def labelled(self, words: Translator, position: Position, moves: Sequence[str]) -> list[Offer]:
        labels = {each.move: each.label for each in self.offers(words, position)}
        return [Offer(move, labels.get(move, move)) for move in moves]

    def turn_notes(self, words: Translator, position: Position) -> list[str]:
        """Says what is special about this turn, at the top of its mail."""
        return []

    def hint(self, words: Translator, position: Position, names: Names, move: str) -> list[str]:
        """Says what the bot's move does, and perhaps why."""
        return self.foretell(words, position, names, move)

    def foretell(self, words: Translator, position: Position, names: Names, move: str) -> list[str]:
        """Says what a move would do. Of one that depends on the dice, only its label is known."""
        if effects := self.preview(position, move).effects:
            return self.tell(words, names, str(self.to_move(position)), effects)
        return [each.label for each in self.labelled(words, position, [move])]

    def move_note(self, words: Translator, effects: Sequence[Any]) -> str:
        """Points out what a move gained, in the history."""
        return ""

    def score_parts(self, words: Translator, position: Position) -> dict[str, list[ScorePart]]:
        return {}

    def tie_break(self, words: Translator, position: Position) -> str:
        """Says what decided the game, if the scores do not."""
        return ""

    def score_notes(self, words: Translator, position: Position) -> list[str]:
        return []

    # Pictures, pages and exports. `before` is the position when the reader last moved.

    def picture(
        self,
        words: Translator,
        position: Position,
        names: Names,
        you: str | None,
        before: Position | None,
    ) -> bytes:
        """Draws the board as a PNG, for a mail."""
        return png_of(self.svg(words, position, you))

    def board(
        self,
        words: Translator,
        position: Position,
        names: Names,
        you: str | None,
        before: Position | None,
    ) -> Any:
        """Gives what the template `table.html` gets as `board`."""
        text = self.text(words, position, names, you)
        scores = self.scores(position) if self.scores_unfinished else {}
        return PlainBoard(self.svg(words, position, you), text, scores, names)

    def turn(
        self,
        words: Translator,
        position: Position,
        names: Names,
        draft: str,
        before: Position | None,
    ) -> Any:
        """Gives what `turn.html` gets as `turn`, with a `board`. The draft may be any text."""
        board = self.board(words, position, names, self.to_move(position), before)
        offers = self.offers(words, position)
        try:
            story = self.foretell(words, position, names, draft) if draft.strip() else []
        except IllegalMove as refusal:
            return PlainTurn(board, offers, draft, [], refusal.explain(words))
        return PlainTurn(board, offers, draft, story)

    def state(self, position: Position) -> dict[str, Any]:
        """Gives the game's own keys of the API's state."""
        return {"position": msgspec.to_builtins(position)}

    def components_state(self, components: Any) -> Any:
        return components

    def columns(self, effects: Sequence[Any]) -> dict[str, str | int]:
        """Gives the game's own cells of a move in the spreadsheet, the same keys for every move."""
        return {}

    def blueprints(self) -> list[Any]:
        """Gives Flask blueprints for pages of the game's own."""
        return []


class Duel(Title[Position]):
    """A game for two that is won, lost or drawn, and shows no points.

    Resigning loses it, and its players may agree to a draw.
    """

    is_duel = True
    scores_unfinished = False

    @abstractmethod
    def winners(self, position: Position) -> tuple[str, ...]:
        """Gives the winner, or both colours for a draw. It is empty while the game goes on."""

    def scores(self, position: Position) -> dict[str, int]:
        return Result.won_by(self.winners(position), self.colours).scores


AnyTitle: TypeAlias = Title[Any]
