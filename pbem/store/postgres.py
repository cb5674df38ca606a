"""PostgreSQL, which several processes can share."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import psycopg
from eventsourcing.persistence import InterfaceError, OperationalError, PersistenceError
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import tuple_row

from pbem.store.database import Answer, Database, StoreTrouble, StoreUnavailable, transaction_on

_SCHEMA_LOCK = 0x7062656D  # "pbem"
_CONNECTIONS = 12
_CONNECTION_DEFAULTS = {
    "connect_timeout": 5,
    "tcp_user_timeout": 15_000,
    "options": "-c lock_timeout=10s -c synchronous_commit=on",
    "client_encoding": "UTF8",
}
_TROUBLES: dict[str, StoreTrouble] = {
    "42P01": "missing",  # undefined_table
    "53100": "full",  # disk_full
    "XX001": "damaged",  # data_corrupted
    "XX002": "damaged",  # index_corrupted
}


class _JoiningDatastore(PostgresDatastore):
    def __init__(self, database: Database, url: str) -> None:
        # The library takes five separate settings; a URL can hold more, such as `sslmode`.
        super().__init__(
            *[""] * 5,
            connect_timeout=2,
            idle_in_transaction_session_timeout=60,
            pool_size=2,
            max_overflow=_CONNECTIONS - 2,
            originator_id_type="text",
        )
        assert isinstance(self.pool.kwargs, dict)
        self.pool.kwargs |= _CONNECTION_DEFAULTS | conninfo_to_dict(url)
        # Give up a lost connection soon, so that the next request tries afresh with no back-off.
        self.pool.reconnect_timeout = 1
        self._database = database

    def get_connection(self) -> Any:
        return self._database.connection()


def _rows(cursor: psycopg.Cursor[Any]) -> list[Sequence[Any]]:
    try:
        return cursor.fetchall()
    except psycopg.ProgrammingError as error:
        if error.sqlstate:
            raise
        return []  # the driver says that this statement gives no rows; the server found no fault


class PostgreSQL(Database):
    """Uses the library's aggregate recorder, whose appends do not lock the whole table."""

    recorder: PostgresAggregateRecorder
    row_lock = " FOR UPDATE"

    def __init__(self, url: str) -> None:
        super().__init__(writers=_CONNECTIONS // 2)  # the other half is left to pages
        try:
            # The pool would only time out; a connection of our own says what is wrong.
            psycopg.connect(url, connect_timeout=5).close()
        except psycopg.Error as error:
            raise StoreUnavailable(" ".join(str(error).split())) from error
        self._datastore = _JoiningDatastore(self, url)
        self.recorder = PostgresAggregateRecorder(self._datastore)

    def _writing(self) -> AbstractContextManager[Any]:
        return transaction_on(self._borrow(pipelined=True), "BEGIN")

    def _reading(self) -> AbstractContextManager[Any]:
        return transaction_on(self._borrow(), "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def _borrow(self, pipelined: bool = False) -> Iterator[Any]:
        connection = None
        try:
            # In a pipeline, only a statement whose rows we fetch waits for the server.
            with (
                PostgresDatastore.get_connection(self._datastore) as connection,
                connection.pipeline() if pipelined else nullcontext(),
            ):
                yield connection
        except PersistenceError as error:
            trouble = _TROUBLES.get(getattr(error.__cause__, "sqlstate", ""))
            if not (trouble or isinstance(error, OperationalError | InterfaceError)):
                raise
            if connection is not None and connection.closed:
                self._datastore.pool.check()  # its fellows are probably dead too
            raise self._unavailable(error, trouble or "unreachable") from error

    def _send(self, connection: Any, sql: str, values: Sequence[object]) -> Answer:
        # PostgreSQL's text cannot hold NUL, which an address bar can.
        values = [
            each.replace("\0", "\ufffd") if isinstance(each, str) else each for each in values
        ]
        cursor = connection.cursor(row_factory=tuple_row).execute(sql.replace("?", "%s"), values)
        # A plain write has no rows, and waiting to hear so would cost a trip to the server.
        only_writes = sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return list if only_writes and "RETURNING" not in sql.upper() else partial(_rows, cursor)

    def columns_of(self, table: str) -> list[str]:
        sql = (
            "SELECT column_name FROM information_schema.columns "
            "WHERE table_schema = current_schema() AND table_name = ?"
        )
        return [row[0] for row in self.execute(sql, (table,))]

    @contextmanager
    def changing_schema(self) -> Iterator[None]:
        # Not in a pipeline, where the library would take this transaction for its own and end it.
        with self._transaction(lambda: transaction_on(self._borrow(), "BEGIN")):
            self.execute("SELECT pg_advisory_xact_lock(?)", (_SCHEMA_LOCK,))
            yield
        self._datastore.register_type_adapters()

    def create_event_table(self) -> None:
        # Dropped tables leave the library's type behind, and making it twice ends the transaction.
        if self.execute("SELECT to_regtype(?)", (self.recorder.stored_event_type_name,))[0][0]:
            statements = self.recorder.sql_create_statements
            statements[:] = [each for each in statements if "CREATE TYPE" not in each.as_string()]
        self.recorder.create_table()

    def scrub(self) -> None:
        self.execute("VACUUM")

    def check_files(self) -> None:
        """PostgreSQL looks after its own files, and reports a fault to whoever meets it."""

    def close(self) -> None:
        self._datastore.close()
