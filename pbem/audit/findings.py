"""What a sound log proves and what it does not, in plain English."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pbem.audit.chance import rolls_in
from pbem.audit.luck import luck_lines
from pbem.audit.stretches import Stretch
from pbem.games.auditing import outcome
from pbem.log import events
from pbem.log.aggregate import GameAggregate

_ENDINGS = {
    "agreed": "was ended by agreement",
    "host": "was ended by the host",
    "lapsed": "lapsed",
    "handed-over": "was handed over",
}


def findings(stretches: Sequence[Stretch], aggregate: GameAggregate) -> Iterator[str]:
    moves = [move for stretch in stretches for move in stretch.events(events.MovePlayed)]
    yield f"The log is sound: its chain of {_count(aggregate.version, 'event')} is unbroken."
    yield from _moves(moves, aggregate)
    yield from _taken_back([e for each in stretches for e in each.events(events.MoveTakenBack)])
    title = aggregate.title
    yield from title.auditor().about_components(aggregate.components)
    yield from _chance(stretches, aggregate)
    logged = (line.entry.event for stretch in stretches for line in stretch.lines)
    yield from luck_lines(
        [roll for each in logged for roll in rolls_in(title, each)], title.auditor.dice
    )
    yield _outcome(aggregate)


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def _moves(moves: Sequence[events.MovePlayed], aggregate: GameAggregate) -> Iterator[str]:
    if moves:
        versions = " then ".join(map(str, sorted({move.rules_version for move in moves})))
        yield (
            f"Every move ({len(moves)} in all) is legal under the {aggregate.rules} rules, version "
            f"{versions}, and has the effects and points that they give."
        )
    if by_bot := Counter(move.player for move in moves if move.via == "bot"):
        shares = (f"{_count(number, 'move')} for {colour}" for colour, number in by_bot.items())
        yield f"The bot made {', '.join(shares)}."


def _taken_back(taken: Sequence[events.MoveTakenBack]) -> Iterator[str]:
    if slips := sum(each.why == "slip" for each in taken):
        yield f"Taken back as slips, with no dice rolled: {_count(slips, 'move')}."
    if agreed := len(taken) - slips:
        yield (
            f"The game went back by agreement {_count(agreed, 'time')}, and no dice were used "
            "again. Only the players can tell that they agreed."
        )


def _chance(stretches: Sequence[Stretch], aggregate: GameAggregate) -> Iterator[str]:
    played = 0
    for index, stretch in enumerate(stretches):
        if index:
            yield _resumption(stretches[index - 1], stretch, played)
        moves = len(stretch.events(events.MovePlayed))
        rolled = moves if aggregate.title.has_dice else 0
        if subject := _drawn_in(stretch, played + 1, played + rolled):
            yield _proof(subject, stretch, aggregate, is_last=stretch is stretches[-1])
        elif stretch is stretches[-1] and aggregate.commitment:
            yield "The dice cannot be checked yet: none were drawn under the secret now in use."
        for start in stretch.events(events.GameStarted):
            yield _deal(start, stretch.events(events.RandomnessAdded), aggregate.players)
        played += moves


def _drawn_in(stretch: Stretch, first: int, last: int) -> str:
    parts = ["the deal"] if stretch.events(events.GameStarted) else []
    if first <= last:
        span = f"move {first}" if first == last else f"moves {first} to {last}"
        parts.append(f"the dice of {span}")
    return " and ".join(parts)


def _proof(subject: str, stretch: Stretch, aggregate: GameAggregate, is_last: bool) -> str:
    if stretch.secret:
        return f"Proved: {subject} came from the secret that the log had committed to."
    if not is_last:
        return (
            f"Unproven for good: {subject}. That secret was never revealed, so the host could "
            "have made them up."
        )
    if aggregate.status == "playing":
        return f"Not proved: {subject} cannot be checked yet, as the secret is not yet revealed."
    return (
        f"Not proved: {subject} cannot be checked yet. The game is over, but the line that "
        "reveals the secret is missing; ask for the whole log."
    )


def _deal(start: events.GameStarted, added: Sequence[events.RandomnessAdded], players: int) -> str:
    order = "" if start.seating_drawn else " The host set the order of play."
    if not added:
        return f"No player added anything to the deal, so the host could have picked it.{order}"
    return (
        f"The log has randomness from {len(added)} of {players} players in the deal; only they "
        f"can tell that it is theirs.{order}"
    )


def _resumption(before: Stretch, stretch: Stretch, played: int) -> str:
    ending = next((_ENDINGS[end.why] for end in before.events(events.GameEnded)), None)
    if stretch.events(events.GameResumed)[0].why == "restore":
        what = "was restored from a backup"
    else:
        what = f"{ending} and then imported" if ending else "was imported without a handover"
    when = f"After move {played}" if played else "Before the first move"
    return f"{when}, the game {what}. Its host alone chose the next secret."


def _outcome(aggregate: GameAggregate) -> str:
    if aggregate.ending and aggregate.scored:
        standing = outcome(aggregate.standing)
        return f"The game {_ENDINGS[aggregate.ending]}, and scored as it stood: {standing}."
    if aggregate.ending:
        return f"The game {_ENDINGS[aggregate.ending]}, with no result here."
    if aggregate.game is None:
        return "The game has not started."
    if aggregate.to_move is None and aggregate.title.is_duel:
        winners, decided = aggregate.standing.winners, aggregate.decided
        how = (
            {"resigned": " by resignation", "drawn": " by agreement"}[decided.why]
            if decided
            else ""
        )
        return f"The game is finished: {'a draw' if winners[1:] else winners[0] + ' won'}{how}."
    if aggregate.to_move is None:
        return f"The game is finished: {outcome(aggregate.standing)}."
    return f"The game is unfinished: {aggregate.to_move} is to move."
