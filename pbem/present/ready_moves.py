"""The ready-made moves that a turn mail links to."""

from collections.abc import Iterator

from msgspec import Struct

from pbem.notation.moves import Move, attempt
from pbem.notation.writing import write_move, write_step
from pbem.present.totals import sums
from pbem.present.words import Words
from pbem.rules import steps
from pbem.rules.cathedral import ORNAMENT_FOR, completes, prestige_for_gems
from pbem.rules.goods import DICE, TOKENS
from pbem.rules.market import landing, working_slots
from pbem.rules.options import next_steps
from pbem.rules.state import Game


class ReadyMove(Struct, frozen=True):
    move: str
    label: str


def ready_moves(words: Words, game: Game) -> list[ReadyMove]:
    legal = next_steps(game)
    candidates = [
        *_die_moves(words, game),
        *_completions(words, game, legal),
        *_ornaments(words, game, legal),
        *_claims(words, game, legal),
    ]
    if steps.End() in legal:
        candidates.append(ReadyMove("end", words._("End the turn")))
    played = ((ready, attempt(game, ready.move)) for ready in candidates)
    return [_with_yield(words, ready, move) for ready, move in played if isinstance(move, Move)]


def _with_yield(words: Words, ready: ReadyMove, move: Move) -> ReadyMove:
    _, gained = sums(move.effects)
    gained = {kind: n for kind, n in gained.items() if kind in (*TOKENS, "prestige")}
    if gained:
        label = words._("{choice}: you get {goods}", choice=ready.label, goods=words.goods(gained))
        return ReadyMove(ready.move, label)
    if ready.move.startswith("move"):
        return ReadyMove(ready.move, words._("{choice}: you get nothing", choice=ready.label))
    return ready


def _die_moves(words: Words, game: Game) -> Iterator[ReadyMove]:
    for step in map(steps.MoveDie, DICE):
        facts = {"colour": words.colour(step.die).capitalize(), "space": landing(game, step)}
        label = words._("{colour} die to space {space}", **facts)
        if len(slots := working_slots(game, step.die)) < 2:
            yield ReadyMove(write_step(step), label)
        else:
            for slot in slots:
                yield ReadyMove(
                    write_move((step, steps.UseWorkshop(slot))), f"{label} ({words.slot(slot)})"
                )


def _completions(words: Words, game: Game, legal: list[steps.Step]) -> Iterator[ReadyMove]:
    for step in legal:
        if isinstance(step, steps.Build) and completes(game, step):
            yield ReadyMove(write_step(step), words._("Complete {section}", section=step.section))


def _ornaments(words: Words, game: Game, legal: list[steps.Step]) -> Iterator[ReadyMove]:
    """For each section, the ornament with the best gems in hand."""
    options = [step for step in legal if isinstance(step, steps.Decorate)]
    options.sort(key=lambda step: prestige_for_gems(game, step.gems))
    for name, step in {step.section: step for step in options}.items():
        ornament = words.ornament(ORNAMENT_FOR[game.sections[name].kind])
        yield ReadyMove(
            write_step(step),
            words._("Put {ornament} on {section}", ornament=ornament, section=name),
        )


def _claims(words: Words, game: Game, legal: list[steps.Step]) -> Iterator[ReadyMove]:
    """For each open section: face up on the cheapest slot, and face down on the dearest."""
    prices = game.components.workshops
    claims = sorted((s for s in legal if isinstance(s, steps.Claim)), key=lambda s: prices[s.slot])
    for section in game.sections:
        face_up = [step for step in claims if step.section == section and step.face_up]
        face_down = [step for step in claims if step.section == section and not step.face_up]
        for step in face_up[:1]:
            price = words.amount("rubles", prices[step.slot])
            label = words._(
                "Claim {section} and open a workshop for {price}", section=section, price=price
            )
            yield ReadyMove(write_step(step), label)
        for step in face_down[-1:]:
            yield ReadyMove(write_step(step), words._("Claim {section} for free", section=section))
