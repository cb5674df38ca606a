"""The eventsourcing application, through which every game is loaded and saved."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any, cast

from eventsourcing.application import AggregateNotFoundError, Application, LRUCache
from eventsourcing.persistence import Mapper, StoredEvent
from eventsourcing.utils import Environment
from msgspec import DecodeError, Struct, json

from pbem.games.titles import DEFAULT_TITLE
from pbem.log.aggregate import BrokenChain, GameAggregate, project
from pbem.log.chain import Entry, unseal
from pbem.store.database import Database
from pbem.store.games import RUNNING, GameRow

CACHED_GAMES = 128


class DamagedGame(Exception):
    def __init__(self, game: str, cause: object) -> None:
        super().__init__(f"game {game} is damaged: {cause}")
        self.game = game


class GameEvent(Struct, frozen=True):
    """A log entry as the library's domain event. The log itself does not name its game."""

    originator_id: str
    entry: Entry

    @property
    def originator_version(self) -> int:
        return self.entry.seq


class ChainMapper(Mapper[str]):
    """An event is stored as the very bytes that were hashed, so each replay checks the chain."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        game, entry = domain_event.originator_id, domain_event.entry
        return StoredEvent(game, entry.seq, type(entry.event).__name__, entry.canonical)

    def to_domain_event(self, stored_event: StoredEvent) -> GameEvent:
        game = str(stored_event.originator_id)
        try:
            return GameEvent(game, unseal(stored_event.state))
        except (ValueError, TypeError) as error:
            raise DamagedGame(game, error) from error


class _Title(Struct):
    title: str = DEFAULT_TITLE


class _FirstEntry(Struct):
    data: _Title


def _replay(start: Any, events: Iterable[Any]) -> Any:
    return reduce(project, (event.entry for event in events), start)


class GameApplication(Application[str]):
    def __init__(self, database: Database) -> None:
        self._database = database
        # Not the repository's own cache, which trusts that no write is ever rolled back.
        self.cache: LRUCache[str, GameAggregate] = LRUCache(CACHED_GAMES)
        super().__init__()

    def construct_env(self, name: str, env: object = None) -> Environment:
        return Environment(name, {})  # the library's variables are not among our settings

    def construct_mapper(self) -> ChainMapper:
        return ChainMapper(self.construct_transcoder())

    def construct_recorder(self) -> Any:
        """An aggregate recorder: a notification log would lock the table on PostgreSQL."""
        return self._database.recorder

    def append(self, game: str, entries: Iterable[Entry]) -> None:
        self.save(*(GameEvent(game, entry) for entry in entries))

    def entries(self, game: str, after: int, upto: int) -> list[Entry]:
        return [cast(GameEvent, each).entry for each in self.events.get(game, gt=after, lte=upto)]

    def titles_of_running_games(self) -> Iterator[tuple[str, str]]:
        """This gives each id with its title, and decodes nothing else, as every start asks it."""
        sql = f"""SELECT id, state FROM games JOIN stored_events
            ON originator_id = id AND originator_version = 1
            WHERE id > ? AND {RUNNING} AND NOT damaged ORDER BY id LIMIT 500"""
        game = ""
        while page := self._database.execute(sql, (game,)):
            for game, state in page:
                with suppress(DecodeError, UnicodeError):  # loading the game reports it
                    yield game, json.decode(state, type=_FirstEntry).data.title

    def load(self, row: GameRow) -> GameAggregate:
        """The aggregate that ends in the row's head."""
        try:
            game = self._from_cache(row) or self.repository.get(
                row.id, version=row.version, projector_func=_replay
            )
            if game.head != row.head:
                raise BrokenChain("its last event is missing or altered")
        except (ValueError, LookupError, AggregateNotFoundError) as error:
            raise DamagedGame(row.id, error) from error
        self.cache.put(row.id, game)
        return game

    def _from_cache(self, row: GameRow) -> GameAggregate | None:
        """Only if the chain leads to the head, so no rollback or other process makes it wrong."""
        try:
            game = self.cache.get(row.id)
            if game.head != row.head:
                game = reduce(project, self.entries(row.id, game.version, row.version), game)
        except (ValueError, LookupError):
            return None
        return game if game.head == row.head else None
