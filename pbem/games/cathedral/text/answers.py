"""Answers to a player's question, from the position and the rules."""

from collections.abc import Iterator, Mapping

from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.reading.clauses import all_mentions
from pbem.games.cathedral.reading.lexicon import MOVE_PHRASES
from pbem.games.cathedral.text import summary
from pbem.games.cathedral.text.ready_moves import ready_moves
from pbem.games.cathedral.text.refusals import explain
from pbem.games.cathedral.text.results import score_parts
from pbem.games.cathedral.text.rules_by_topic import rules_by_topic
from pbem.mail.reading.wording import plain_words
from pbem.notation.moves import attempt
from pbem.notation.refusals import Refusal
from pbem.rules.goods import SPACES
from pbem.rules.state import Game

_MOST_TOPICS = 3


def answers(
    words: Narrator, game: Game, names: Mapping[str, str], you: str, asked: str
) -> list[str]:
    """Gives the state of each thing that the question names, and the rules of its topics."""
    topics = MOVE_PHRASES.found_in("topics", " ".join(plain_words(asked)))[:_MOST_TOPICS]
    rules = rules_by_topic(words)
    lines = list(_things(words, game, names, you, asked, topics))
    for topic in topics:
        lines += [*rules[topic], *_state(words, game, names, you, topic)]
    return lines


def _things(
    words: Narrator, game: Game, names: Mapping[str, str], you: str, asked: str, topics: list[str]
) -> Iterator[str]:
    mentions = all_mentions(asked)
    is_to_move = game.to_move == you and not game.result
    typed = {word[:4] for word in plain_words(asked)}
    for colour, name in names.items():
        if colour != you and typed & {word[:4] for word in plain_words(name)}:
            yield f"{name}: " + " ".join(summary.player_lines(words, game, colour)[:2])
    for each in mentions:
        if each.kind == "section" and (section := game.sections.get(each.value)):
            yield summary.section_line(words, game, names, section)
            if is_to_move and "claim" in topics:
                yield from _obstacle(words, game, f"claim {section.name} {_empty_slot(game)} free")
        elif each.kind == "tower" and each.value in game.towers:
            yield from summary.tower_block(words, game, names, each.value).lines
        elif each.kind == "guild":
            yield from _guilds(words, game, each.value)
        elif each.kind == "colour" and "workshop" not in topics and each.value in game.dice:
            yield summary.space_line(words, game, game.dice[each.value].space)
            yield from _obstacle(words, game, f"move {each.value}") if is_to_move else ()
        elif each.kind == "space" and each.count and each.count in SPACES:
            yield summary.space_line(words, game, each.count)
        elif each.kind == "goods" and "where" in topics:
            spaces = (space for space in SPACES if game.token_at(space) == each.value)
            yield from (summary.space_line(words, game, space) for space in spaces)
    numbers = [each.count or 0 for each in mentions if each.kind in ("number", "choice")]
    if is_to_move and numbers and ("choices" in topics or not topics):
        offers = ready_moves(words, game)
        yield from (f"{n}. {offers[n - 1].label}" for n in numbers if 0 < n <= len(offers))


def _empty_slot(game: Game) -> str:
    slots = game.components.workshops
    return next((each for each in slots if each not in game.mover.workshops), "red")


def _obstacle(words: Narrator, game: Game, move: str) -> Iterator[str]:
    if isinstance(refusal := attempt(game, move), Refusal):
        yield explain(words, refusal)


def _guilds(words: Narrator, game: Game, kind: str = "") -> Iterator[str]:
    for first in (each for each in SPACES[::2] if kind in ("", game.guild_kind_at(each))):
        block = summary.quadrant_block(words, game, first)
        yield f"{block.heading}. " + ". ".join(block.lines[2:]) + "."


def _state(
    words: Narrator, game: Game, names: Mapping[str, str], you: str, topic: str
) -> Iterator[str]:
    own = summary.player_lines(words, game, you)
    if topic == "score":
        for colour, parts in score_parts(words, game).items():
            sums = ", ".join(f"{each.label}: {each.points}" for each in parts)
            yield f"{names[colour]}: {sum(each.points for each in parts)} ({sums})."
    elif topic == "end":
        done = [each.owner for each in game.sections.values() if each.complete]
        counts = ", ".join(f"{names[colour]} {done.count(colour)}" for colour in game.players)
        yield words._("Complete sections so far: {counts}.", counts=counts)
    elif topic == "guild":
        yield from _guilds(words, game)
    elif topic == "needs":
        mine = (each for each in game.sections.values() if each.owner == you and not each.complete)
        yield from (summary.section_line(words, game, names, each) for each in mine)
    lines = {"goods": own[:1], "needs": own[:1], "prestige": own[1:2], "workshop": own[3:]}
    lines |= {"claim": own[2:3], "ornament": own[2:3]}
    yield from (f"{names[you]}: {line}" for line in lines.get(topic, ()))
