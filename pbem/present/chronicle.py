"""A game's events as people read them, for mails, the history page and the exports."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from pbem.log import events
from pbem.log.aggregate import GameAggregate, project
from pbem.log.chain import Entry
from pbem.present.names import name_of, names_at
from pbem.present.sentences import tell
from pbem.present.totals import sums
from pbem.present.words import Words
from pbem.rules.effects import DiceRolled
from pbem.rules.goods import COLOURS, Goods
from pbem.rules.scoring import score
from pbem.rules.state import Game
from pbem.service.games.table import Table
from pbem.store.seats import Seat

MOST_NEWS = 12


class Item(Struct, frozen=True):
    entry: Entry
    sentences: list[str]
    name: str = ""  # of the player who moved

    @property
    def move(self) -> events.MovePlayed | None:
        return self.entry.event if isinstance(self.entry.event, events.MovePlayed) else None

    @property
    def rolls(self) -> list[tuple[str, int]]:
        effects = self.move.effects if self.move else ()
        return [
            roll for each in effects if isinstance(each, DiceRolled) for roll in each.pips.items()
        ]

    @property
    def points(self) -> Goods:
        _, gained = sums(self.move.effects if self.move else ())
        return {kind: gained[kind] for kind in ("recognition", "prestige") if kind in gained}


class Stage(Struct, frozen=True):
    """An item of the whole history, with the game as it left it."""

    item: Item
    aggregate: GameAggregate
    scores: dict[str, int]


def items(words: Words, table: Table, entries: Sequence[Entry]) -> list[Item]:
    """`entries` must run to the end of the log, as names are traced back from today's seats."""
    names = names_at(words, table)
    former = sorted((s for s in table.all_seats if s.status == "left"), key=lambda s: s.since)
    told = []
    for entry in reversed(entries):
        told.append(_item(words, names, entry))
        if isinstance(event := entry.event, events.SeatChanged):
            before = [seat for seat in former if seat.colour == event.player]
            if before:
                former.remove(before[-1])
                names[event.player] = name_of(words, before[-1])
    return told[::-1]


def item_at(words: Words, table: Table, seq: int) -> Item:
    return items(words, table, table.entries(after=seq - 1))[0]


def news(words: Words, table: Table, seat: Seat | None) -> list[Item]:
    """What has happened since this player last finished a turn."""
    after = max(last_seen(table, seat), table.row.version - MOST_NEWS, 1)
    told = items(words, table, table.entries(after))
    return [item for item in told if not isinstance(item.entry.event, _BOOKKEEPING)]


_BOOKKEEPING = (events.RandomnessAdded, events.SecretRevealed)


def last_seen(table: Table, seat: Seat | None) -> int:
    moment = table.aggregate.last_turns.get(seat.colour or "") if seat else None
    return moment.seq if moment else 0


def as_last_seen(table: Table, seat: Seat | None) -> Game | None:
    moment = table.aggregate.last_turns.get(seat.colour or "") if seat else None
    return moment.game if moment else None


def history(words: Words, table: Table) -> Iterator[Stage]:
    aggregate = None
    for item in items(words, table, table.entries(upto=table.aggregate.version)):
        aggregate = project(aggregate, item.entry)
        scores = (aggregate.game.result or score(aggregate.game)).scores if aggregate.game else {}
        yield Stage(
            item,
            aggregate,
            {colour: scores[colour].total for colour in COLOURS if colour in scores},
        )


def _item(words: Words, names: dict[str, str], entry: Entry) -> Item:
    if not isinstance(event := entry.event, events.MovePlayed):
        return Item(entry, [_happening(words, names, event)])
    return Item(entry, tell(words, names, event.player, event.effects), names[event.player])


def _happening(words: Words, names: dict[str, str], event: events.Event) -> str:
    match event:
        case events.GameCreated():
            return words._("The game is created, and its dice are sealed.")
        case events.RandomnessAdded():
            return words._("Invited player {n} adds to the dice.", n=event.place + 1)
        case events.GameStarted():
            return words._("The game begins.")
        case events.SeatChanged():
            colour = words.colour(event.player)
            return words._(
                "{name} takes over a seat ({colour}).", name=names[event.player], colour=colour
            )
        case events.GameEnded():
            return ending_in_words(words, event.why)
        case events.GameResumed(why="restore"):
            return words._("The game is restored from a backup, and goes on with new dice.")
        case events.GameResumed(earlier_dice="unproven"):
            return words._(
                "The game moves to a new server. The dice before this point are unproven."
            )
        case events.GameResumed():
            return words._("The game moves to a new server, and goes on with new dice.")
    return words._("The dice secret is revealed.")


def ending_in_words(words: Words, why: events.Ending | None) -> str:
    match why:
        case "agreed":
            return words._("The players have agreed to end the game.")
        case "lapsed":
            return words._("The game is off, as an invitation was not accepted in time.")
        case "handed-over":
            return words._("The game is closed here, to go on at another server.")
    return words._("The host has ended the game.")


def via_in_words(words: Words, via: events.Via) -> str:
    return {
        "link": words._("by link"),
        "reply": words._("by reply"),
        "api": words._("by API"),
        "bot": words._("by the bot"),
    }[via]
