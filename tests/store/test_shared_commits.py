"""Writers that arrive together on SQLite. Gates hold them, so nothing is timed."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from pbem.store import shared_commits
from pbem.store.database import StoreUnavailable
from pbem.store.shared_commits import SharedCommits
from tests.support.servers import eventually


class Store:
    def __init__(self, path):
        self.path, self.statements = path, []
        with closing(sqlite3.connect(path)) as database:
            database.executescript("""
                PRAGMA journal_mode = WAL;
                CREATE TABLE known (name PRIMARY KEY);
                CREATE TABLE notes (name, about REFERENCES known DEFERRABLE INITIALLY DEFERRED);
            """)
        self.writers = SharedCommits(self._connect, 30)

    def _connect(self):
        connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA foreign_keys = ON")
        connection.set_trace_callback(self.statements.append)
        return connection

    def on_disk(self):
        with closing(sqlite3.connect(self.path)) as database:
            return {name for (name,) in database.execute("SELECT name FROM notes")}

    def together(self, *works):
        """For each writer, what was on disk when it went on, and its error."""

        def write(number, work):
            error = None
            try:
                with self.writers.transaction() as connection:
                    connection.execute("INSERT INTO notes VALUES (?, NULL)", (number,))
                    entered.append(number)
                    if number + 1 < len(works):
                        eventually(lambda: self.writers._waiting)
                    work(connection)
            except Exception as raised:
                error = type(raised)
            return self.on_disk(), error

        entered, running = [], []
        with ThreadPoolExecutor(len(works)) as pool:
            for number, work in enumerate(works):
                running.append(pool.submit(write, number, work))
                eventually(lambda: len(entered) == len(running))
        return [each.result() for each in running]


@pytest.fixture
def store(tmp_path, monkeypatch):
    # Or a writer could tire of waiting between two others' turns, and commit early.
    monkeypatch.setattr(shared_commits, "_PATIENCE", 30)
    opened = Store(tmp_path / "store")
    yield opened
    opened.writers.close()


def succeed(connection):
    pass


def fail(connection):
    raise ValueError


def spoil_the_commit(connection):
    connection.execute("INSERT INTO notes VALUES ('dangling', 'nobody')")


def lose_the_transaction(connection):
    """As SQLite does on a full disk."""
    connection.rollback()
    raise sqlite3.OperationalError


def test_they_share_one_commit_and_none_goes_on_before_it(store):
    assert store.together(succeed, succeed, succeed) == [({0, 1, 2}, None)] * 3
    assert store.statements.count("COMMIT") == 1


def test_one_that_fails_is_undone_alone_and_waits_for_what_it_may_have_seen(store):
    assert store.together(succeed, fail, succeed) == [
        ({0, 2}, None),
        ({0, 2}, ValueError),
        ({0, 2}, None),
    ]


@pytest.mark.parametrize("mishap", [spoil_the_commit, lose_the_transaction])
def test_if_the_batch_is_lost_all_are_told_and_the_next_succeeds(store, mishap):
    assert store.together(succeed, mishap) == [(set(), StoreUnavailable)] * 2
    assert store.together(succeed) == [({0}, None)]


def test_a_writer_commits_after_all_if_the_next_never_takes_its_turn(store, monkeypatch):
    monkeypatch.setattr(shared_commits, "_PATIENCE", 0)
    store.writers._waiting.add("one who gives up")
    assert store.together(succeed) == [({0}, None)]
