"""A store that fails under a running server shows everywhere, with the next step."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from pbem.mail.sending.transport import ServerTrouble
from pbem.scheduler import running
from pbem.scheduler.watching import HealthWatch
from pbem.service.health import current_trouble
from pbem.store.database import StoreUnavailable
from tests.durability.players import new_game
from tests.support.backups import run, sqlite_file
from tests.support.servers import MailServer, Server, eventually, fetch, free_port, pbem


class Watch(HealthWatch):
    def __init__(self, site):
        self.site, self.seconds = site, 0
        super().__init__(site.services, site.parts.postman, clock=lambda: self.seconds)

    def after(self, seconds):
        """The texts of the mail that the next look sends."""
        self.seconds += seconds
        self.site.sent.clear()
        self.look()
        assert {letter.to for letter in self.site.sent} <= {"host@example.org"}
        return [" ".join(letter.text.split()) for letter in self.site.sent]


def assert_shown(site, watch, trouble, step):
    (mail,) = watch.after(10)
    health, page = site.web.get("/healthz"), site.web.get(site.parts.links.host())
    assert (health.status_code, health.json["trouble"]) == (503, trouble)
    assert all(step in text for text in (mail, health.json["message"], page.text))
    assert "pbem.sqlite" not in health.text and "anna" not in health.text.lower()
    assert watch.after(3600) == []


def zero_a_page_of_the_outbox(site):
    site.store.database.scrub()  # so that the page is in the main file
    database = site.store.database
    ((page,),) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'outbox'")
    ((size,),) = database.execute("PRAGMA page_size")
    with sqlite_file(site).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


def delete_the_folder(site):
    shutil.rmtree(sqlite_file(site).parent)


def replace_the_file(site):
    sqlite_file(site).unlink()
    sqlite_file(site).touch()


def delete_the_write_ahead_log(site):
    Path(f"{sqlite_file(site)}-wal").unlink()


def empty_the_file(site):
    sqlite_file(site).write_bytes(b"")


@pytest.mark.parametrize(
    ("mishap", "trouble"),
    [
        (zero_a_page_of_the_outbox, "damaged"),
        (delete_the_folder, "missing"),
        (replace_the_file, "missing"),
        (delete_the_write_ahead_log, "missing"),
        (empty_the_file, "missing"),
    ],
)
def test_a_lost_or_damaged_store_asks_for_a_restore(site, mishap, trouble):
    site.new_game()
    watch = Watch(site)
    assert (watch.after(0), site.web.get("/healthz").json) == ([], {"status": "ok"})
    mishap(site)
    assert_shown(site, watch, trouble, "pbem restore")


def test_doctor_finds_damage_with_no_server_running(site):
    site.new_game()
    zero_a_page_of_the_outbox(site)
    site.close()
    base = {"PBEM_BASE_URL": f"http://127.0.0.1:{free_port()}"}
    done = pbem(site.environment | base, "doctor")
    assert done.returncode == 1
    assert "is damaged" in done.stdout and "pbem restore" in done.stdout


def test_nothing_is_written_to_a_file_that_has_lost_its_name(site, tmp_path):
    site.new_game()
    folder = sqlite_file(site).parent
    with pytest.raises(StoreUnavailable, match="deleted"), site.store.transaction():
        site.new_game()
        folder.rename(tmp_path / "elsewhere")
    with pytest.raises(StoreUnavailable, match="deleted"):
        site.new_game()
    assert not folder.exists()
    (tmp_path / "elsewhere").rename(folder)
    assert (site.store.games.count(), current_trouble(site.services)) == (1, None)


def test_a_full_store_shows_until_there_is_room(site):
    """SQLite's own limit gives the error of a full disk. One thread uses one connection."""
    site.new_game()
    watch, database = Watch(site), site.store.database
    database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StoreUnavailable, match="full"):
        for _ in range(50):
            site.new_game()
    assert_shown(site, watch, "full", "Make room")
    database.execute("PRAGMA max_page_count = 1000000")
    watch.after(10)
    assert site.web.get("/healthz").status_code == 200


def test_a_disk_with_no_room_shows_before_anybody_writes(site, monkeypatch):
    usage = shutil.disk_usage(sqlite_file(site))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    assert_shown(site, Watch(site), "full", "Make room")


def test_tables_dropped_under_the_server_show_on_postgresql(harness, on_sqlite, postgres):
    site = harness(on_sqlite | {"PBEM_DATABASE_URL": postgres.new_database()})
    site.store.database.execute("DROP TABLE outbox")
    assert_shown(site, Watch(site), "missing", "pbem restore")


def test_the_mail_is_tried_again_until_it_has_left(site, monkeypatch):
    def refuse(_):
        raise ServerTrouble("down")

    watch = Watch(site)
    delete_the_folder(site)
    with monkeypatch.context() as patch:
        patch.setattr(site, "_deliver", refuse)
        assert watch.after(0) == []
    assert [len(watch.after(seconds)) for seconds in (1, 600, 600, 86400)] == [0, 1, 0, 1]


def test_a_stalled_job_shows_and_is_mailed_only_if_it_lasts(site):
    watch = Watch(site)
    site.services.pulse.beat("tick", next_within=-1)
    assert (watch.after(0), watch.after(110)) == ([], [])
    assert_shown(site, watch, "stalled", "Restart the server")
    site.services.pulse.beat("tick", next_within=300)
    assert site.web.get("/healthz").status_code == 200


def test_a_server_whose_games_have_moved_is_not_taken_for_a_stalled_one(site):
    watch = Watch(site)
    site.store.retirement.retire("moved")
    site.services.pulse.beat("tick", next_within=-1)
    assert (watch.after(0), watch.after(3600)) == ([], [])
    assert "moved to another machine" in site.web.get("/healthz").json["message"]
    said = run(site.environment, "doctor", status=1)
    assert "moved to another machine" in said and "does not answer" not in said


def test_a_scheduler_that_waits_for_a_lock_is_seen_to_stall(site, monkeypatch):
    monkeypatch.setitem(running._STALLED_AFTER, "tick", 0.2)
    site.now = int(time.time())
    with closing(sqlite3.connect(sqlite_file(site), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with running.background_work(
            site.services, site.parts.postman, lambda: None, mails_host=False
        ):
            eventually(lambda: current_trouble(site.services) == "stalled")
            monkeypatch.setitem(running._STALLED_AFTER, "tick", 300)
            other.rollback()
            eventually(lambda: current_trouble(site.services) is None)


def test_a_real_server_whose_folder_is_deleted(on_sqlite):
    with MailServer() as mail:
        settings = on_sqlite | {"PBEM_SMTP_URL": mail.url, "PBEM_HOST_EMAIL": "host@example.org"}
        with Server(settings) as server:
            shutil.rmtree(on_sqlite["PBEM_DATA_DIR"])
            status, body = fetch(f"{server.url}/healthz")
            assert (status, json.loads(body)["trouble"]) == (503, "missing")
            assert server.api("", body=new_game())[0] == 503
            assert "pbem restore" in " ".join(mail.letter(0).text.split())
            assert not Path(on_sqlite["PBEM_DATA_DIR"]).exists()
            done = pbem(server.settings | {"PBEM_BASE_URL": server.url}, "doctor")
            assert (done.returncode, "pbem restore" in done.stdout) == (1, True)
            assert server.stop() == 0
