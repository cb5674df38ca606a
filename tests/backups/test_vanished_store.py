"""A store that has vanished is never replaced by an empty one without a word."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from pbem.service.people.sign_in import revoke_links
from pbem.store.archive import BadBackup
from pbem.store.database import StoreUnavailable
from pbem.store.sqlite import SQLite
from tests.support.backups import back_up_after, backup_files, lose_store, run, sqlite_file
from tests.support.servers import pbem


@pytest.fixture
def played(site):
    site.new_game()
    back_up_after(site)
    site.close()
    site.close = lambda: None
    return site


def test_a_lost_store_is_named_and_its_last_backup_offered(system, tmp_path):
    system.new_game()
    system.parts.backups.save_as(tmp_path / "nightly")
    good, settings = (tmp_path / "nightly").read_bytes(), system.environment
    lose_store(system)
    for command in (["games"], ["tick"], ["backup", tmp_path / "nightly"], ["doctor"]):
        said = run(settings, *command, status=1)
        assert all(e in said for e in ("2027-01-05 12:00", "pbem restore", "pbem start-afresh"))
        assert "does not answer" not in said
    assert (tmp_path / "nightly").read_bytes() == good
    run(settings, "receive", status=75, typed="From: anna@example.org\n\nmove red\n")
    assert "Games restored: 1" in run(settings, "restore")
    assert "Anna is to move" in run(settings, "games")


def test_a_database_whose_tables_were_dropped_is_restored(harness, on_sqlite, postgres):
    site = harness(on_sqlite | {"PBEM_DATABASE_URL": postgres.new_database()})
    site.new_game()
    back_up_after(site)
    names = ", ".join(table.name for table in site.store.tables)
    site.store.database.execute(f"DROP TABLE stored_events, {names}")
    assert "Games restored: 1" in run(site.environment, "restore")
    assert "Anna is to move" in run(site.environment, "games")


def test_the_server_does_not_start_on_a_file_that_was_cut_to_nothing(played):
    sqlite_file(played).write_bytes(b"")
    done = pbem(played.environment, "serve", "--port", 0)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "pbem restore" in done.stderr and sqlite_file(played).read_bytes() == b""
    run(played.environment, "restore")


def test_it_is_noticed_with_no_backup_and_after_a_restore_that_failed(played):
    shutil.rmtree(played.parts.backups.folder.path)
    sqlite_file(played).unlink()
    assert "There is no backup" in run(played.environment, "games", status=1)
    assert "no sound backup" in run(played.environment, "restore", status=1)
    assert "missing or empty" in run(played.environment, "games", status=1)


def test_a_damaged_file_is_put_aside_by_a_restore(played):
    sqlite_file(played).write_bytes(b"garbage" * 1000)
    run(played.environment, "restore", __file__, status=1)
    assert sqlite_file(played).exists()
    assert "put aside" in run(played.environment, "restore")
    assert "Anna is to move" in run(played.environment, "games")
    (aside,) = sqlite_file(played).parent.glob("damaged-*.sqlite")
    assert aside.read_bytes() == b"garbage" * 1000


def _spoil_a_byte(site, tree, text, byte):
    """The byte is the first of `text` in the root page of a table or an index."""
    with closing(sqlite3.connect(sqlite_file(site))) as connection:
        sql = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        (page,) = connection.execute(sql, (tree,)).fetchone()
    data = bytearray(sqlite_file(site).read_bytes())
    data[data.index(text, (page - 1) * 4096)] = byte
    sqlite_file(site).write_bytes(data)


@pytest.mark.parametrize("byte", [ord("!"), 0xFF])
@pytest.mark.parametrize("tree", ["games", "sqlite_autoindex_games_1"])
def test_damage_in_one_row_or_index_does_not_stop_a_restore(played, tree, byte):
    game = run(played.environment, "games").split()[0]
    _spoil_a_byte(played, tree, b'{"turn_hours"' if tree == "games" else game.encode(), byte)
    assert "put aside" in run(played.environment, "restore", "--replace")
    assert "Anna is to move" in run(played.environment, "games")


@pytest.mark.parametrize("command", ["restore", "start-afresh"])
def test_a_damaged_store_keeps_its_place_if_nothing_takes_it(played, command):
    """There is no backup to restore, and the host says no to starting afresh."""
    shutil.rmtree(played.parts.backups.folder.path)
    _spoil_a_byte(played, "games", b'{"turn_hours"', ord("!"))
    run(played.environment, command, status=1, typed="n\n")
    assert list(sqlite_file(played).parent.glob("damaged-*")) == []
    with closing(sqlite3.connect(sqlite_file(played))) as connection:
        assert connection.execute("SELECT COUNT(*) FROM games").fetchone() == (1,)


@pytest.mark.parametrize("revokes", [False, True])
def test_links_end_if_damage_has_kept_a_revocation_from_the_backups(site, revokes):
    site.new_game()
    back_up_after(site)
    if revokes:
        revoke_links(site.services, site.person("Anna").id)
    site.store.database.execute("UPDATE games SET pace = '!'")
    site.close()
    site.close = lambda: None
    assert ("have ended" in run(site.environment, "restore")) == revokes


def test_a_row_that_cannot_be_read_is_named_as_damage(system, tmp_path):
    system.new_game()
    system.store.database.execute("UPDATE games SET pace = '!'")
    assert "store is damaged" in run(system.environment, "backup", tmp_path / "file", status=1)
    assert "store is damaged" in run(system.environment, "games", status=1)
    with pytest.raises(BadBackup, match="store is damaged"):
        system.parts.backups.take()


def test_starting_afresh_takes_one_command_and_keeps_the_old_backups(system, harness):
    system.new_game()
    back_up_after(system)
    (kept,) = backup_files(system)
    lose_store(system)
    run(system.environment, "start-afresh")
    site = harness(system.environment)
    assert site.store.games.count() == 0 and not back_up_after(site)
    game = site.new_game("Cyril", "Dana")
    for _ in range(4):
        site.parts.backups.take()
    assert kept.exists()
    lose_store(site)
    run(site.environment, "restore")
    assert run(site.environment, "games").startswith(game)


def test_a_store_with_games_is_emptied_only_on_a_yes_and_can_be_had_back(played):
    run(played.environment, "start-afresh", typed="n\n", status=1)
    assert "Anna" in run(played.environment, "games")
    run(played.environment, "start-afresh", typed="y\n")
    assert run(played.environment, "games") == ""
    run(played.environment, "restore")
    assert "Anna" in run(played.environment, "games")


def test_a_file_that_is_no_store_is_not_left_open(tmp_path, monkeypatch):
    """Windows could not put it aside."""
    opened, connect = [], sqlite3.connect

    def watched(*arguments, **options):
        opened.append(connect(*arguments, **options))
        return opened[-1]

    monkeypatch.setattr(sqlite3, "connect", watched)
    (file := tmp_path / "store").write_text("spoilt " * 100)
    with pytest.raises(StoreUnavailable):
        SQLite(file).execute("SELECT 1")
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        opened[-1].cursor()
