"""Pig: roll a die as often as you dare, and hold before a 1 takes the turn's points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pbem.games.interface import Title
from pbem.games.values import Dice, IllegalMove, Move, Names, Offer, Setup, TextBlock
from pbem.translator import Translator

GOAL = 50
PAINT = {"red": "#cf3434", "blue": "#2563c4", "green": "#23864a", "yellow": "#d9a400"}


@dataclass(frozen=True)
class Position:
    banked: dict[str, int]
    mover: str
    at_stake: int = 0


class Pig(Title[Position]):
    label = "Pig"
    colours = tuple(PAINT)

    def begin(self, setup: Setup, deal: None) -> Position:
        return Position(dict.fromkeys(self.colours[: setup.players], 0), self.colours[0])

    def play(self, position: Position, text: str, dice: Dice) -> Move:
        move = text.strip().lower()
        if move == "roll":
            return Move("roll", ({"rolled": dice.roll()},))
        if move == "hold" and position.at_stake:
            return Move("hold", ({"banked": position.at_stake},))
        raise IllegalMove("You can roll, or hold what you have rolled.")

    def apply(self, position: Position, effect: dict[str, int]) -> Position:
        if effect.get("rolled", 1) > 1:
            return replace(position, at_stake=position.at_stake + effect["rolled"])
        banked, order = dict(position.banked), list(position.banked)
        banked[position.mover] += effect.get("banked", 0)
        return Position(banked, order[(order.index(position.mover) + 1) % len(order)])

    def to_move(self, position: Position) -> str | None:
        return None if max(position.banked.values()) >= GOAL else position.mover

    def scores(self, position: Position) -> dict[str, int]:
        return position.banked

    def offers(self, words: Translator, position: Position) -> list[Offer]:
        roll = Offer("roll", words._("Roll the die"))
        hold = Offer("hold", words._("Hold, and bank {points}", points=position.at_stake))
        return [roll, hold] if position.at_stake else [roll]

    def tell(
        self, words: Translator, names: Names, colour: str, effects: Sequence[Any]
    ) -> list[str]:
        facts = {"name": names[colour], **effects[0]}
        if "banked" in facts:
            return [words._("{name} holds, and banks {banked}.", **facts)]
        if facts["rolled"] == 1:
            return [words._("{name} rolls a 1, and loses the turn's points.", **facts)]
        return [words._("{name} rolls a {rolled}.", **facts)]

    def text(
        self, words: Translator, position: Position, names: Names, you: str | None
    ) -> list[TextBlock]:
        lines = [f"{names[colour]}: {points}" for colour, points in position.banked.items()]
        lines.append(words._("At stake in this turn: {points}", points=position.at_stake))
        return [TextBlock(words._("First to {goal} wins", goal=GOAL), lines)]

    def svg(self, words: Translator, position: Position, you: str | None) -> str:
        """Draws a bar for each player. What is at stake is its pale end."""
        bars = []
        for row, (colour, banked) in enumerate(position.banked.items()):
            at_stake = position.at_stake if colour == position.mover else 0
            bar = f'<rect x="8" y="{8 + 32 * row}" height="24" rx="4" fill="{PAINT[colour]}"'
            bars += [
                f'{bar} width="{5 * GOAL}" opacity=".12"/>',
                f'{bar} width="{5 * min(banked + at_stake, GOAL)}" opacity=".4"/>',
                f'{bar} width="{5 * min(banked, GOAL)}"/>',
                f'<text x="266" y="{26 + 32 * row}" font-size="16" fill="currentColor">'
                f"{banked}{f' +{at_stake}' if at_stake else ''}</text>",
            ]
        frame = f"0 0 330 {8 + 32 * len(position.banked)}"
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{frame}">{"".join(bars)}</svg>'

    def rules_in_short(self, words: Translator) -> dict[str, list[str]]:
        rules = words._(
            "Roll the die as often as you dare, and hold to bank the sum. "
            "A 1 ends your turn, and what you had not banked is lost."
        )
        return {words._("First to {goal} wins", goal=GOAL): [rules]}
