"""A game's events as people read them, for mails, the history page and the exports."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from pbem.games.values import Names
from pbem.log import events
from pbem.log.aggregate import GameAggregate, project
from pbem.log.chain import Entry
from pbem.present.names import name_of
from pbem.service.games.table import Table
from pbem.service.games.timeline import Timeline, aggregate_at, timeline_of
from pbem.store.seats import Seat
from pbem.translator import Translator

MOST_NEWS = 12


class Item(Struct, frozen=True):
    entry: Entry
    sentences: list[str]
    names: dict[str, str]  # of those who sat there then, by colour
    effects: Sequence[Any] = ()  # of a move, in the game's own types

    @property
    def name(self) -> str:
        return self.names[self.move.player] if self.move else ""

    @property
    def move(self) -> events.MovePlayed | None:
        return self.entry.event if isinstance(self.entry.event, events.MovePlayed) else None


class Stage(Struct, frozen=True):
    """An item of the whole history, with the game as it left it."""

    item: Item
    aggregate: GameAggregate
    scores: dict[str, int]
    before: Any


def items(words: Translator, table: Table, entries: Sequence[Entry]) -> list[Item]:
    """Names are traced back from today's seats, so `entries` must have every later seat change."""
    seats = {seat.colour: seat for seat in table.seats if seat.colour}
    former = sorted((s for s in table.all_seats if s.status == "left"), key=lambda s: s.since)
    told = []
    for entry in reversed(entries):
        told.append(_item(words, table, seats, entry))
        if isinstance(event := entry.event, events.SeatChanged):
            before = [seat for seat in former if seat.colour == event.player]
            if before:
                former.remove(before[-1])
                seats[event.player] = before[-1]
    return told[::-1]


def item_at(words: Translator, table: Table, seq: int) -> Item:
    return items(words, table, table.entries(after=seq - 1))[0]


def news(words: Translator, table: Table, seat: Seat | None) -> list[Item]:
    """What has happened since this player last finished a turn. They did not see a planned one."""
    seen = last_seen(table, seat)
    if seat and seat.plan_played:
        seen = _own_move_before(table, seat, seen)
    return _news_between(words, table, seen, table.row.version)


def news_before(words: Translator, table: Table, seat: Seat, seq: int) -> list[Item]:
    """What led up to this move of theirs."""
    return _news_between(words, table, _own_move_before(table, seat, seq), seq - 1)


def _own_move_before(table: Table, seat: Seat, seq: int) -> int:
    recent = table.entries(max(0, seq - 1 - MOST_NEWS), seq - 1)
    moves = ((e.seq, e.event) for e in recent if isinstance(e.event, events.MovePlayed))
    return max((at for at, move in moves if move.player == seat.colour), default=0)


def _news_between(words: Translator, table: Table, after: int, last: int) -> list[Item]:
    told = items(words, table, table.entries(max(after, last - MOST_NEWS, 1)))
    return [e for e in told if e.entry.seq <= last and not isinstance(e.entry.event, _BOOKKEEPING)]


_BOOKKEEPING = (events.RandomnessAdded, events.SecretRevealed)


def last_seen(table: Table, seat: Seat | None) -> int:
    moment = table.aggregate.last_turns.get(seat.colour or "") if seat else None
    return moment.seq if moment else 0


def as_last_seen(table: Table, seat: Seat | None) -> Any:
    moment = table.aggregate.last_turns.get(seat.colour or "") if seat else None
    return moment.game if moment else None


def history(words: Translator, table: Table) -> list[Stage]:
    return stages(words, table, timeline_of(table), 1, table.row.version)


def stages(
    words: Translator, table: Table, timeline: Timeline, first: int, last: int
) -> list[Stage]:
    """From one event to another, at a cost that does not depend on the rest of the game."""
    entries = table.entries(first - 1, last)
    later = [entry for entry in timeline.seat_changes if entry.seq > last]
    aggregate, told = aggregate_at(table, timeline, first - 1), []
    for item in items(words, table, [*entries, *later])[: len(entries)]:
        before = aggregate.game if aggregate else None
        aggregate = project(aggregate, item.entry)
        scores = table.title.scores(aggregate.game) if aggregate.has_begun else {}
        told.append(Stage(item, aggregate, scores, before))
    return told


def _item(words: Translator, table: Table, seats: dict[str, Seat], entry: Entry) -> Item:
    names = {colour: name_of(words, seat) for colour, seat in seats.items()}
    match event := entry.event:
        case events.MovePlayed():
            effects = table.title.effects_from(event.effects)
            sentences = table.title.tell(words, names, event.player, effects)
            return Item(entry, sentences, names, effects)
        case events.SeatChanged():
            colour = table.title.colour_label(words, event.player)
            return Item(entry, [_seat_change(words, seats[event.player], colour)], names)
        case events.MoveTakenBack():
            return Item(entry, [_taking_back(words, names[event.player], event)], names)
        case events.GameDecided():
            return Item(entry, [decision_in_words(words, names, event)], names)
        case events.RandomnessAdded():
            return Item(entry, [_addition(words, table, event)], names)
    return Item(entry, [_happening(words, event)], names)


def decision_in_words(words: Translator, names: Names, event: events.GameDecided) -> str:
    for colour in names.keys() - event.winners:
        return words._("{name} resigns.", name=names[colour])
    return words._("The players agree to a draw.")


def _taking_back(words: Translator, name: str, event: events.MoveTakenBack) -> str:
    if event.why == "slip":
        return words._("{name} takes back their move.", name=name)
    return words._("{name} takes back their last move, and any since, by agreement.", name=name)


def _seat_change(words: Translator, seat: Seat, colour: str) -> str:
    """The log records the offer of a seat, whether or not it is then accepted."""
    facts = {"name": name_of(words, seat), "colour": colour}
    if seat.status == "seated" or (seat.status == "left" and seat.played):
        return words._("{name} takes over a seat ({colour}).", **facts)
    return words._("{name} is invited to a seat ({colour}).", **facts)


def _addition(words: Translator, table: Table, event: events.RandomnessAdded) -> str:
    for seat in table.all_seats:
        if (seat.place, seat.addition) == (event.place, event.digest):
            return words._("{name} adds to the dice.", name=name_of(words, seat))
    return words._("Invited player {n} adds to the dice.", n=event.place + 1)


def _happening(words: Translator, event: events.Event) -> str:
    match event:
        case events.GameCreated():
            return words._("The game is created, and its dice are sealed.")
        case events.GameStarted():
            return words._("The game begins.")
        case events.GameEnded():
            return ending_in_words(words, event.why)
        case events.ScoredAsItStood():
            return words._("The game is scored as it stood.")
        case events.GameResumed(why="restore"):
            return words._("The game is restored from a backup, and goes on with new dice.")
        case events.GameResumed(earlier_dice="unproven"):
            return words._(
                "The game moves to a new server. The dice before this point are unproven."
            )
        case events.GameResumed():
            return words._("The game moves to a new server, and goes on with new dice.")
    return words._("The dice secret is revealed.")


def ending_in_words(words: Translator, why: events.Ending | None) -> str:
    match why:
        case "agreed":
            return words._("The players have agreed to end the game.")
        case "lapsed":
            return words._("The game is off, as an invitation was not accepted in time.")
        case "handed-over":
            return words._("The game is closed here, to go on at another server.")
    return words._("The host has ended the game.")


def via_in_words(words: Translator, via: events.Via) -> str:
    return {
        "link": words._("by link"),
        "reply": words._("by reply"),
        "api": words._("by API"),
        "bot": words._("by the bot"),
    }[via]
