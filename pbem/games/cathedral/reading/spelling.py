"""This module puts a move, the lines of a reply or their mentions into notation."""

from collections.abc import Iterator, Sequence

from pbem.games.cathedral.reading.lexicon import SENSES
from pbem.games.cathedral.reading.mentions import Mention
from pbem.mail.reading.reply import Passage
from pbem.notation.moves import Move
from pbem.notation.reading import read_move
from pbem.notation.refusals import Refusal, TooLong
from pbem.notation.vocabulary import VERBS, tokens
from pbem.notation.writing import write_move
from pbem.rules.steps import End, Reroll, Step


def said_steps(move: Move) -> list[Step]:
    return [step for step in move.steps if step not in move.defaults]


def as_written(move: Move) -> str:
    """The move as a player would write it, if playing that adds the rest again."""
    said = said_steps(move)
    is_implied = len(said) > 1 and said[-1] == End() and not isinstance(said[-2], Reroll)
    return write_move(said[:-1] if is_implied else said)


def as_notation(passages: Sequence[Passage]) -> str:
    """The lines, joined where a client wrapped a step, if they are notation and nothing else."""
    text = ""
    for passage in passages:
        line = "; ".join(clause.text for clause in passage.clauses if clause.mentions)
        for piece in line.split("; "):
            text += ("\n" if next(iter(tokens(piece)), "") in VERBS else " ") + piece
    try:
        read_move(text)
    except Refusal as refusal:
        return text if isinstance(refusal.reason, TooLong) else ""
    return text.strip()


def spelt(mentions: Sequence[Mention]) -> Iterator[str]:
    """Yields the mentions as words of the notation, which may or may not make a move."""
    if mentions and mentions[0].kind == "colour":
        yield "move"
    for each in (each for each in mentions if each.kind != "die"):
        word = "guild" if each.kind == "guild" else "move" if each.value == "push" else each.value
        count = f"+{each.count or 1}" if each.kind == "extra" else each.count or ""
        yield f"{';' if SENSES.get(word) in VERBS else ''} {count} {word}"
