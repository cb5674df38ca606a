"""Backups are taken, checked, thinned and cleaned without anybody asking."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from threading import Event, Thread
from urllib.parse import urlsplit

import pytest

from pbem.actions.host.people import Erase
from pbem.admin.runtime import Runtime
from pbem.audit.verify import verify
from pbem.backups.folder import BackupFolder, BackupName
from pbem.backups.taking import back_up, digest_of_content, read_back
from pbem.service.club.joining import ask_to_join, join_code, set_joining
from pbem.service.games.outages import record_heartbeat
from pbem.service.games.talk import say
from pbem.service.services import DAY
from pbem.settings import load_settings
from pbem.store.archive import BadBackup, opened_archive
from pbem.store.database import StoreUnavailable
from pbem.store.schema import FORMAT
from tests.support.backups import (
    back_up_after,
    backup_files,
    damage_game,
    holds,
    run,
    sqlite_file,
)
from tests.support.games import FIXTURES
from tests.support.harness import TUESDAY_NOON, guest, kinds
from tests.support.servers import Server, eventually


def test_a_backup_is_taken_daily_and_only_if_something_has_changed(system):
    assert not back_up_after(system)  # an empty store is not worth one
    game = system.new_game()
    assert back_up_after(system)
    system.move(game)
    system.new_game("Cyril", "Dana")
    assert not back_up_after(system, hours=23)
    assert back_up_after(system, hours=1)
    record_heartbeat(system.services)
    assert not back_up_after(system, hours=72)
    system.move(game)
    assert back_up_after(system, hours=1)
    newest = backup_files(system)[0]
    with opened_archive(newest) as archive:
        assert archive.games.get(game).head == system.table(game).row.head
    assert newest.stat().st_mode & 0o077 == 0


def test_a_clock_that_was_wrong_neither_stops_backups_nor_mixes_up_their_order(site):
    game = site.new_game()
    assert back_up_after(site, hours=24 * 365)
    site.move(game)
    assert back_up_after(site, hours=-24 * 365)
    assert site.parts.backups.names()[0].taken == TUESDAY_NOON


def test_each_store_has_its_own_folder_outside_its_data_and_the_real_home(
    system, harness, tmp_path, tmp_path_factory
):
    other = harness({"PBEM_DATA_DIR": str(tmp_path / "other")})
    folder = system.parts.backups.folder.path
    assert folder != other.parts.backups.folder.path
    assert not folder.is_relative_to(system.environment["PBEM_DATA_DIR"])
    assert folder.is_relative_to(tmp_path_factory.getbasetemp())


def test_serve_and_tick_both_take_one(on_sqlite, tmp_path):
    settings = on_sqlite | {"PBEM_BACKUP_DIR": str(tmp_path / "kept")}
    run(settings, "new", "anna@example.org", "boris@example.org")
    run(settings, "tick", "--dry-run")
    assert "none yet" in run(settings, "backups")
    run(settings, "tick")
    (file,) = (tmp_path / "kept").glob("*.backup")
    assert str(file) in run(settings, "backups")
    file.unlink()
    with Server(settings):
        eventually(lambda: list((tmp_path / "kept").glob("*.backup")))


def _stop_while_reading_back(site, monkeypatch):
    def read_back_after_stop(path):
        site.parts.backups.stop()
        return read_back(path)

    monkeypatch.setattr("pbem.backups.taking.read_back", read_back_after_stop)


def test_a_stop_gives_up_the_days_backup_and_the_next_start_takes_it(system, monkeypatch):
    game = system.new_game()
    back_up_after(system)
    system.move(game)
    with monkeypatch.context() as patch:
        _stop_while_reading_back(system, patch)
        assert not back_up_after(system, hours=24)
    backups = system.parts.backups
    assert not backups.report().trouble and not (backups.folder.path / ".draft").exists()
    system.restart()
    assert back_up_after(system)


def test_a_stop_waits_for_an_erasure_to_reach_the_backups(site, monkeypatch):
    site.new_game("Zuzana", "Boris")
    back_up_after(site)
    site.as_host(Erase("zuzana@example.org"))
    _stop_while_reading_back(site, monkeypatch)
    assert back_up_after(site)
    assert [holds(file, "zuzana") for file in backup_files(site)] == [False, False]


def test_a_stop_waits_for_an_erasure_that_the_days_backup_has_just_caught(site, monkeypatch):
    def erase_then_digest(store):
        if site.person("Zuzana"):
            site.as_host(Erase("zuzana@example.org"))
        return digest_of_content(store)

    def stop_then_thin(folder, store):
        site.parts.backups.stop()
        thin(folder, store)

    game, thin = site.new_game("Zuzana", "Boris"), BackupFolder.thin
    back_up_after(site)
    site.move(game)
    monkeypatch.setattr("pbem.backups.automatic.digest_of_content", erase_then_digest)
    monkeypatch.setattr(BackupFolder, "thin", stop_then_thin)
    assert back_up_after(site, hours=24)
    site.restart()
    assert [holds(file, "zuzana") for file in backup_files(site)] == [False, False]


def test_a_closing_server_does_not_wait_for_a_backup_that_never_ends(on_sqlite, monkeypatch):
    run(on_sqlite, "new", "anna@example.org", "boris@example.org")
    begun, test_is_over = Event(), Event()

    def read_back_without_end(path):
        begun.set()
        while not test_is_over.is_set():
            read_back(path)

    monkeypatch.setattr("pbem.backups.taking.read_back", read_back_without_end)
    runtime = Runtime(on_sqlite, "http://127.0.0.1:1", lambda _: None)
    runtime.open(load_settings(on_sqlite), even_if_retired=False)
    closer = Thread(target=runtime.close)
    try:
        eventually(begun.is_set)
        closer.start()
        eventually(lambda: not closer.is_alive())
    finally:
        test_is_over.set()
    assert "none yet" in run(on_sqlite, "backups")


def test_two_years_of_backups_are_thinned_with_age(tmp_path):
    folder = BackupFolder(tmp_path, "here")
    foreign = [tmp_path / "mine.backup", folder.file(BackupName(0, "old", "here", 1, *"ab", 0, 0))]
    for file in foreign:
        file.touch()
    for day in range(730):
        folder.file(BackupName(TUESDAY_NOON + day * DAY, "s", "here", day, *"ab", 0, 0)).touch()
        folder.thin("s")
    ages = [729 - name.serial for name in folder.of("s")]
    assert ages[:7] == list(range(7))
    assert len(ages) <= 7 + 5 + 12 and 300 < ages[-1] < 366
    assert all(later - earlier <= 31 for earlier, later in pairwise(ages))
    assert all(file.exists() for file in foreign)


def test_backups_with_a_damaged_game_never_push_out_the_sound_one(system, tmp_path):
    game, other = system.new_game(), system.new_game("Cyril", "Dana")
    back_up_after(system)
    back_up(system.services, tmp_path / "nightly")
    (sound,) = backup_files(system)
    damage_game(system, game)
    for _ in range(5):
        system.move(other)
        system.parts.backups.take()
    assert sound in backup_files(system) and len(backup_files(system)) == 4
    with pytest.raises(BadBackup, match="sound record"):
        back_up(system.services, tmp_path / "nightly")
    assert read_back(tmp_path / "nightly").damaged == set()


def test_a_store_with_a_zeroed_page_makes_no_backup_and_the_host_is_told(site, tmp_path):
    site.new_game()
    back_up_after(site)
    back_up(site.services, tmp_path / "nightly")
    before = {file: file.read_bytes() for file in (*backup_files(site), tmp_path / "nightly")}
    ((page,),) = site.store.database.execute(
        "SELECT rootpage FROM sqlite_master WHERE name = 'remarks'"
    )
    site.act(site.store.games.running()[0], "Anna", say, "Hello")
    site.close()
    with sqlite_file(site).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    site.restart()
    assert not back_up_after(site, hours=25)
    assert "No backup can be made" in site.web.get(site.parts.links.host()).text
    run(site.environment, "backup", tmp_path / "nightly", status=1)
    assert {file: file.read_bytes() for file in before} == before


def test_a_folder_that_cannot_be_written_is_reported_once_and_mends(harness, on_sqlite, tmp_path):
    (tmp_path / "disk").write_text("not a folder")
    site = harness(on_sqlite | {"PBEM_BACKUP_DIR": str(tmp_path / "disk" / "backups")})
    site.new_game()
    site.mail()
    assert not back_up_after(site) and not back_up_after(site, hours=1)
    (letter,) = site.mail()
    assert (kinds([letter]), "No backup can be made" in letter.text) == ([("host", "host")], True)
    assert site.parts.backups.save_as(tmp_path / "by-hand") == 1
    (tmp_path / "disk").unlink()
    assert back_up_after(site, hours=1)
    assert "No backup can be made" not in site.web.get(site.parts.links.host()).text


def test_a_backup_that_has_rotted_is_made_again_though_nothing_has_changed(site):
    site.new_game()
    back_up_after(site)
    backup_files(site)[0].write_bytes(b"rot")
    assert back_up_after(site, hours=24)


def test_a_file_is_replaced_only_by_a_backup_that_holds_as_much(site, harness, tmp_path):
    site.new_game()
    file = tmp_path / "nightly.backup"
    assert [back_up(site.services, file) for _ in range(2)] == [1, 1]
    good = file.read_bytes()
    with pytest.raises(BadBackup, match="not a backup"):
        back_up(site.services, sqlite_file(site))
    other = harness({"PBEM_DATA_DIR": str(tmp_path / "other")})
    assert "games that this store lacks" in run(other.environment, "backup", file, status=1)
    other.new_game()
    assert "games that this store lacks" in run(other.environment, "backup", file, status=1)
    assert file.read_bytes() == good


def test_an_erasure_reaches_every_automatic_backup(system):
    system.now -= 3 * DAY  # each backup has a day of its own, so that none is thinned
    system.new_game("Cyril", "Dana")
    set_joining(system.services, True)
    ask_to_join(system.services, join_code(system.services), guest("Zuzana"))
    back_up_after(system)  # she is only mentioned
    game = system.new_game("Zuzana", "Boris")
    system.act(game, "Zuzana", say, "Zuzana was here")
    back_up_after(system, hours=24)
    system.move(game)
    back_up_after(system, hours=24)
    assert [holds(file, "zuzana") for file in backup_files(system)] == [True] * 3
    run(system.environment, "erase", "zuzana@example.org", "--yes")
    files = backup_files(system)
    assert [holds(file, "zuzana") for file in files] == [False] * 4
    assert [len(read_back(file).games) for file in files] == [2, 2, 2, 1]
    assert not any(read_back(file).damaged for file in files)
    assert {each.suffix for each in files[0].parent.glob("[!.]*")} == {".backup"}


def test_a_backup_too_damaged_to_erase_from_is_deleted(site):
    site.new_game("Zuzana", "Boris")
    back_up_after(site)
    (file,) = backup_files(site)
    file.write_bytes(file.read_bytes()[:-9])
    site.as_host(Erase("zuzana@example.org"))
    back_up_after(site)
    assert (file.exists(), len(backup_files(site))) == (False, 1)


def _stored_format(file, scratch):
    scratch.write_bytes(gzip.decompress(file.read_bytes()))
    with closing(sqlite3.connect(scratch)) as connection:
        return connection.execute("SELECT value FROM meta WHERE id = 'format'").fetchone()[0]


@pytest.mark.parametrize("release", ["1", "2"])
def test_a_released_store_is_backed_up_before_it_is_migrated(harness, tmp_path, release):
    fixtures = FIXTURES / f"format-{release}"
    shutil.copy(fixtures / "pbem.sqlite", tmp_path)
    (tmp_path / "full").touch()
    with pytest.raises(StoreUnavailable, match=r"not upgraded.*PBEM_BACKUP_DIR"):
        harness({"PBEM_DATA_DIR": str(tmp_path), "PBEM_BACKUP_DIR": str(tmp_path / "full" / "x")})
    site = harness({"PBEM_DATA_DIR": str(tmp_path)})
    (file,) = backup_files(site)
    assert _stored_format(file, tmp_path / "plain") == release
    with opened_archive(file) as archive:
        assert list(archive.games.all()) == list(site.store.games.all())
        assert list(archive.people.all()) == list(site.store.people.all())
    for _ in range(4):
        site.parts.backups.take()
    assert file.exists()


def test_either_database_is_backed_up_before_it_is_migrated(system, harness, tmp_path):
    game = system.new_game()
    with system.store.database.transaction():
        system.store.database.execute("ALTER TABLE people DROP COLUMN revocations")
        system.store.meta.put("format", str(FORMAT - 1))
    system.restart()
    (file,) = backup_files(system)
    assert _stored_format(file, tmp_path / "plain") == str(FORMAT - 1)
    new = {"PBEM_DATA_DIR": str(tmp_path / "new")}
    run(new, "restore", file)
    assert verify(harness(new).table(game).log(), system.table(game).row.head)


def test_the_hosts_page_shows_the_last_one_and_hands_one_out(system, tmp_path):
    host = system.parts.links.host()
    assert "no backup yet" in system.web.get(host).text
    game = system.new_game()
    back_up_after(system)
    page = system.web.get(host).text
    assert "The last backup: " in page and f'href="{urlsplit(host).path}/backup"' in page
    later = system.new_game()
    answer = system.web.get(f"{host}/backup")
    assert "pbem-2027-01-05.backup" in answer.headers["Content-Disposition"]
    Path(tmp_path, "download").write_bytes(answer.data)
    assert read_back(tmp_path / "download").games == {game, later}
    assert system.web.get(f"{host}x/backup").status_code == 403
