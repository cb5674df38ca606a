"""What a host does with no terminal, on a real server."""

import re
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version

import pytest

from pbem.setup import autostart
from pbem.store.archive import opened_archive, save_archive
from pbem.store.schema import FORMAT
from pbem.translator import ENGLISH
from tests.support.laptop import Laptop, Page, stand_in_for_systemd
from tests.support.mail_system import PASSWORD
from tests.support.provider import GAMES, Provider
from tests.support.servers import MailServer, eventually, fetch

ANNA = {"name1": "Anna", "email1": "anna@example.org"}
BORIS = {"name2": "Boris", "email2": "boris@example.org"}


@pytest.fixture
def provider(mail_system):
    with Provider() as running:
        yield running


def account_form(laptop, provider, address=GAMES, **typed):
    _, _, _, imap, _, smtp = provider.options
    form = laptop.visit("/setup").press("Go on", address=address, provider="other")
    return form.press("Try it", **{"imap": imap, "smtp": smtp} | typed)


def start_game(laptop):
    page = laptop.visit().press("Start a game", **ANNA, **BORIS, start="on")
    return re.search(r"/games/(\w+)", page.url)[1]


def test_the_games_move_house_by_the_mailbox_and_a_password_stays_where_it_was_given(
    tmp_path, provider
):
    with Laptop(tmp_path / "old", provider) as old:
        assert "is connected" in account_form(old, provider, password=PASSWORD).text
        form = old.visit("/setup").press("Go on")
        assert PASSWORD not in form.text + form.url
        with MailServer() as other:
            assert "Give the password." in form.press("Try it", smtp=other.url).text
        assert "is connected" in form.press("Try it").text
        game = start_game(old)
        letter = provider.collect(["anna", "boris"], "turn")
        assert "Tick the box" in old.visit("/server").press("Move out").text
        moved = old.visit("/server").press("Move out", leave="on")
        (phrase,) = re.findall(r"(?:\w{4}-){5}\w{4}", moved.text)
        assert fetch(f"{old.url}/healthz")[0] == 503

    with Laptop(tmp_path / "new", provider) as new:
        start_game(new)  # a trial does not hide the backup
        asked = account_form(new, provider, password=PASSWORD).press("Go on with", phrase="wrong")
        assert "does not open the backup" in asked.text
        done = asked.press("Go on with", phrase=phrase)
        assert "go on where they stopped" in done.text
        assert game in done.follow("Go on").follow("Host").text
        to = letter["Reply-To"].addresses[0].addr_spec
        provider.postfix.send(letter.to, to, letter.reply("1"))
        assert provider.collect(["anna", "boris"], "turn")["X-PBEM-Game"] == game

        new.run("serve", "--open")  # the restore has changed the host's link
        account_form(new, provider, "host@example.org", password=PASSWORD)
        again = provider.collect(["anna", "boris"], "turn")
        assert again["Reply-To"].addresses[0].addr_spec.startswith("host+")


def test_a_trial_moves_house_by_a_file_and_the_old_machine_begins_anew(tmp_path):
    with Laptop(tmp_path / "old") as old, Laptop(tmp_path / "new") as new:
        game = start_game(old)
        moved = old.visit("/server").press("Move out", leave="on")
        file = {"file": moved.follow("Download the games").response.content}
        done = new.visit("/server").press("Restore", replace="on", files=file)
        assert "go on where they stopped" in done.text and game in done.follow("Go on").text
        home = moved.press("Begin with no games", afresh="on")
        assert "Start a game" in home.text and game not in home.text
        assert f"pbem {version('pbem')}" in home.text


def test_a_known_providers_steps_and_servers_are_shown_before_it_gets_a_password(tmp_path):
    with Laptop(tmp_path) as laptop:
        for address, *shown in (
            ("a@gmail.com", "go to imap.gmail.com and smtp.gmail.com.", "apppasswords"),
            ("a@email.cz", "go to imap.seznam.cz and smtp.seznam.cz.", "access by IMAP"),
            ("a@hotmail.cz", "may not work at all", "payment card", 'name="client_id"'),
        ):
            form = laptop.visit("/setup").press("Go on", address=address)
            assert [each for each in shown if each not in form.text] == []


def test_what_the_environment_has_fixed_is_not_saved_in_vain(tmp_path):
    laptop = Laptop(tmp_path)
    laptop.settings |= {"PBEM_LANGUAGE": "en", "PBEM_MAIL_FROM": GAMES}
    with laptop:
        page = laptop.visit("/setup")
        assert "was fixed when" in page.press("Save", language="cs").text
        assert "was fixed when" in page.press("Go on", address="a@gmail.com").text


def test_a_public_address_from_the_environment_outlives_connecting_an_account(tmp_path, provider):
    laptop = Laptop(tmp_path, provider)
    laptop.settings |= {"PBEM_BASE_URL": laptop.url}
    with laptop:
        assert "is connected" in account_form(laptop, provider, password=PASSWORD).text
        assert laptop.saved["mail_only"] is False


def test_a_backup_from_a_newer_pbem_is_named_as_that(tmp_path):
    with Laptop(tmp_path) as laptop:
        (file := tmp_path / "backup").write_bytes(laptop.visit("/backup").response.content)
        with opened_archive(file) as archive:
            archive.meta.put("format", str(FORMAT + 1))
            save_archive(archive, file)
        upload = {"file": file.read_bytes()}
        done = laptop.visit("/server").press("Restore", replace="on", files=upload)
        assert "upgrade pbem" in done.text


def test_a_restore_says_where_it_has_put_a_store_with_a_spoilt_row(tmp_path):
    with Laptop(tmp_path) as laptop:
        start_game(laptop)
        upload = {"file": laptop.visit("/backup").response.content}
        form = laptop.visit("/server")
        with closing(sqlite3.connect(laptop.data_dir / "pbem.sqlite")) as connection, connection:
            connection.execute("UPDATE games SET pace = '!'")
        done = form.press("Restore", replace="on", files=upload)
        assert "put aside as" in done.text and "Games restored: 1" in done.text


def test_restoring_a_file_a_deleted_store_and_one_that_is_gone_at_the_start(tmp_path):
    with Laptop(tmp_path) as laptop:
        first = start_game(laptop)
        backup = laptop.visit("/backup").response.content
        second = start_game(laptop)

        def restore(**more):
            return laptop.visit("/server").press("Restore", replace="on", **more)

        assert "choose another backup" in restore(files={"file": b"a photo"}).text
        assert second in laptop.visit().text
        home = restore(files={"file": backup}).follow("Go on")
        assert (first in home.text, second in home.text) == (True, False)

        eventually(lambda: len(list(tmp_path.glob("data/pbem-backups/*/*.backup"))) > 2)
        shutil.rmtree(laptop.data_dir)
        assert "Look after the server" in laptop.visit().text
        assert first in restore().follow("Go on").text

        assert "is stopping" in laptop.visit("/server").press("Stop the server").text
        assert laptop.process.wait(60) == 0
        (laptop.data_dir / "pbem.sqlite").write_text("spoilt " * 100)
        laptop.start()
        assert "deleted or replaced" in laptop.visit().text
        assert first in restore().follow("Go on").text
        assert fetch(f"{laptop.url}/healthz")[0] == 200


def test_a_second_start_opens_the_page_and_the_service_takes_over_until_it_is_stopped(tmp_path):
    with Laptop(tmp_path) as laptop:
        assert laptop.run("serve", "--open", "--port", 0).returncode == 0
        assert laptop.opened == [laptop.opened[0]] * 2
        for path in ("setup", "setup/account", "server", "server/moved"):
            assert fetch(f"{laptop.opened[0][:-1]}/{path}")[0] == 403
        assert fetch(f"{laptop.opened[0][:-1]}/server/stop", b"")[0] == 403

        started = laptop.visit("/setup").press("Start it by itself")
        assert "The service has started." in started.text
        assert Page.at(started.url[:-1]).response.status_code == 403
        laptop.stop()
        eventually(lambda: "serving on" in (tmp_path / "service.log").read_text())
        assert "no longer start" in laptop.visit("/setup").press("Turn it off").text
        assert "--user disable" in (tmp_path / "calls").read_text()
        assert not list(tmp_path.glob("config/systemd/user/*"))
        laptop.visit("/server").press("Stop the server")
        eventually(lambda: "stopped" in (tmp_path / "service.log").read_text())


def test_a_service_that_does_not_answer_is_not_called_started(tmp_path, monkeypatch, on_sqlite):
    monkeypatch.setenv("PATH", stand_in_for_systemd(tmp_path))
    monkeypatch.setattr(autostart, "PATIENCE", 0.2)
    (tmp_path / "denied").touch()
    with pytest.raises(autostart.NotStarted, match="has not answered"):
        autostart.turn_on(ENGLISH, on_sqlite)
    assert not autostart.is_on()
    assert "--user stop" in (tmp_path / "calls").read_text()
