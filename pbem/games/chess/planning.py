"""Conditional moves: `if Nf6 then e5`. A line may go on, and a plan may have several lines."""

import re
from hashlib import sha256
from itertools import combinations, groupby
from typing import Any

from pbem.games.chess.notation import Refused, Wish, pushing, spelling, the_move, wishes_in
from pbem.games.chess.own_words import meaning, wishes_of
from pbem.games.chess.rules import Position, decide
from pbem.games.extras import Plan, Planner
from pbem.games.values import IllegalMove, Names
from pbem.translator import Translator

_MOST_MOVES = 60
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+(?:\.+|…)")


class _BadPlan(IllegalMove):
    def __init__(self, move: str = "", refusal: Refused | None = None) -> None:
        super().__init__("the plan cannot be kept")
        self.move, self.refusal = move, refusal

    def explain(self, words: Translator) -> str:
        if self.refusal and self.refusal.cause == "ambiguous":
            return self.refusal.explain(words)
        if self.refusal:
            return words._("“{move}” cannot be played at that point.", move=self.move)
        if self.move:
            return words._("The plan has two answers to {move}.", move=spelling(words, self.move))
        return words._(
            "Write each line like “if Nf6 then e5”: a move of theirs, and then your answer."
        )


class Conditionals(Planner):
    is_conditional = True

    def as_if_to_move(self, position: Position, colour: str) -> Position:
        return position

    def plan(self, position: Position, text: str) -> Plan:
        written = _lines_in(text)
        if not 0 < sum(map(len, written)) <= _MOST_MOVES:
            raise _BadPlan
        lines = [_checked(position, each) for each in written]
        for one, other in combinations(lines, 2):
            parting = next(
                (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0
            )
            if parting % 2:
                raise _BadPlan(one[parting - 1])
        return _plan(position, lines)

    def carry_out(self, position: Position, plan: Plan) -> tuple[str, Plan | None] | None:
        if not position.last or plan.shown != _digest(Position(position.played[:-1])):
            return None
        lines = [each for each in plan.facts["lines"] if each[0] == position.last.san]
        if not lines:
            return None
        board, rest = position.board(), [each[2:] for each in lines if each[2:]]
        after = position.after(decide(board, board.parse_san(lines[0][1])))
        return lines[0][1], _plan(after, rest) if rest else None

    def example(self, words: Translator) -> str:
        return spelling(words, "if Nf6 then e5")

    def terms(self, words: Translator, plan: Plan) -> str:
        return " ".join(_in_words(words, each) for each in plan.facts["lines"])

    def order(self, words: Translator, plan: Plan) -> str:
        return words._("Keep these conditional moves: [{plan}]", plan=spelling(words, plan.move))

    def what_changed(self, words: Translator, position: Position, names: Names, plan: Plan) -> str:
        return words._("Your opponent has played something else.")


def _lines_in(text: str) -> list[list[tuple[str, list[Wish]]]]:
    """Gives each move as it was written and as it reads. A line without a move is a signature."""
    lines = []
    for part in re.split(r"[;\n]", _MOVE_NUMBER.sub(" ", text)):
        tokens = [each.strip(".:!") for each in part.replace(",", " ").split()]
        # What stands before the first `if` is the command, or the move that the plan comes with.
        tokens = tokens[next((n for n, e in enumerate(tokens) if meaning(e) == "if"), 0) :]
        for is_if, run in groupby(filter(None, tokens), lambda each: meaning(each) == "if"):
            line = [] if is_if else _moves_in(list(run))
            lines += [line] if any(wishes for _, wishes in line) else []
    return lines


def _moves_in(tokens: list[str]) -> list[tuple[str, list[Wish]]]:
    moves: list[tuple[str, list[Wish]]] = []
    for is_then, run in groupby(tokens, lambda each: meaning(each) == "then"):
        half = [each for each in run if not is_then and meaning(each) != "filler"]
        if any(map(meaning, half)):
            moves.append((" ".join(half), wishes_of(half)))
        else:
            moves += [(each, wishes_in(each)) for each in half]
    return moves


def _checked(position: Position, line: list[tuple[str, list[Wish]]]) -> list[str]:
    board, moves = position.board(), []
    for text, wishes in line:
        try:
            if not wishes:
                raise Refused("unreadable")
            fitting = (each for each in wishes if pushing(each).moves(board))
            moves.append(board.san_and_push(the_move(board, next(fitting, wishes[0]))))
        except Refused as refusal:
            raise _BadPlan(text[:40], refusal) from None
    if len(moves) % 2:
        raise _BadPlan
    return moves


def _plan(position: Position, lines: list[list[str]]) -> Plan:
    text = "; ".join(f"if {each[0]} then {' '.join(each[1:])}" for each in lines)
    facts: dict[str, Any] = {"lines": lines}
    return Plan(text, _digest(position), facts)


def _digest(position: Position) -> str:
    return sha256(" ".join(each.uci for each in position.played).encode()).hexdigest()[:16]


def _in_words(words: Translator, line: list[str]) -> str:
    moves = [spelling(words, each) for each in line]
    pairs = [{"theirs": a, "yours": b} for a, b in zip(moves[::2], moves[1::2], strict=True)]
    first = words._("If they play {theirs}, you answer {yours}.", **pairs[0])
    later = (words._("If then {theirs}, you answer {yours}.", **each) for each in pairs[1:])
    return " ".join((first, *later))
