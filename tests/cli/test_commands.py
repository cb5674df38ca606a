import json
import logging
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.cli.common import guest_from
from pbem.mail.sending.maildir import LocalMailbox
from pbem.service.games.seats import BOT, EASY_BOT, Guest
from tests.support.servers import Server, fetch, free_port

pytestmark = pytest.mark.slow

PLAYERS = ("Anna <anna@example.org>", "Boris <boris@example.org>")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])  # the commands set up their own

    def run(*arguments, data="data", status=0):
        environment = {"PBEM_DATA_DIR": str(tmp_path / data), "PBEM_TIMEZONE": "UTC"}
        result = CliRunner().invoke(
            main, list(map(str, arguments)), env=environment, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def game(run):
    return json.loads(run("new", *PLAYERS, "--start", "--json"))["game"]


def mail(tmp_path):
    return [
        (each["X-PBEM-Kind"], each["To"])
        for _, each in LocalMailbox(tmp_path / "data/Maildir").newest()
    ]


@pytest.mark.parametrize(
    ("text", "guest"),
    [
        ('"Anna K" < anna@example.org >,', Guest("Anna K", " anna@example.org")),
        ("Anna K anna@example.org", Guest("Anna K", "anna@example.org")),
        ("anna@example.org", Guest("anna", "anna@example.org")),
        ("Bot", BOT),
        ("Easy  bot", EASY_BOT),
    ],
)
def test_players_as_people_type_them(text, guest):
    assert guest_from(text) == guest


def test_tick_sends_what_is_due_at_a_time_once(run, game, tmp_path):
    run("tick")
    noon = (datetime.now(UTC) + timedelta(days=2)).strftime("%Y-%m-%dT12:00")
    assert "(dry run)" in run("tick", "--now", noon, "--dry-run")
    assert mail(tmp_path) == [("turn", "anna@example.org")]
    assert "Reminder is sent" in run("tick", "--now", f"{noon}Z")
    assert (run("tick", "--now", noon), len(mail(tmp_path))) == ("", 2)
    assert "must look like" in run("tick", "--now", "tomorrow", status=2)


def test_export_verify_hand_over_and_import(run, game, tmp_path):
    log = tmp_path / "game.jsonl"
    log.write_text(run("export", game))
    assert "Anna" in run("export", game, "--format", "transcript")
    head = json.loads(log.read_text().splitlines()[-1])["hash"]
    assert "cannot be checked yet" in run("verify", log, "--head", f"“{head}”", data="never made")
    assert not (tmp_path / "never made").exists()
    assert len(run("verify", log, "--head", "0f" * 32, status=1).splitlines()) == 1
    log.write_text(run("hand-over", game), "utf-16")
    assert run("hand-over", game.upper()) == log.read_text("utf-16")
    assert "Anna is to move" in run("import", log, PLAYERS[0], "bot", "--head", head, data="other")
    assert "already imported" in run("import", log, *PLAYERS, data="other", status=1)


def test_the_hosts_commands(run, game, tmp_path):
    assert "red       Anna <anna@example.org>" in run("games")
    assert "Anna" in run("resend", game)
    run("set-address", "anna@example.org", "anya@example.org")
    run("replace", game, "blue", "Cyril <cyril@example.org>")
    assert "Waiting: 6. Failed: 0." in run("outbox")
    run("tick")
    assert {("address", "anya@example.org"), ("invitation", "cyril@example.org")} <= set(
        mail(tmp_path)
    )
    run("backup", tmp_path / "backup")
    run("end", game)
    run("erase", "anna@example.org", "--yes")
    assert "Anna" not in run("games")
    assert "Restore into an empty one" in run("restore", tmp_path / "backup", status=1)
    run("restore", tmp_path / "backup", data="other")
    listed = run("games", data="other")  # the game runs again, but she stays erased
    assert ("is thinking" in listed, "Cyril" in listed, "Anna" in listed) == (True, True, False)
    assert run("host-link", data="other") == run("host-link")


@pytest.mark.parametrize(
    "arguments",
    [
        ("export", "nothing"),
        ("new", PLAYERS[0]),
        ("new", "Anna", "Boris"),
        ("erase", "x@example.org", "--yes"),
        ("new", *PLAYERS, "--reminder-hours", "soon"),
        ("backup", "no/such/folder/file"),
        ("restore", __file__),
    ],
    ids=range(7),
)
def test_a_mistake_gets_one_line(run, arguments):
    assert len(run(*arguments, status=1).splitlines()) == 1


def test_commands_use_the_address_last_served_and_a_taken_port_is_one_line(on_sqlite):
    with Server(on_sqlite) as server:
        link = server.run("host-link").stdout.strip()
        assert (link.startswith(server.url), fetch(link)[0]) == (True, 200)
        second = server.run("serve", "--port", server.port)
        assert (second.returncode, len(second.stderr.splitlines())) == (1, 1)


def test_a_base_url_may_have_a_path(on_sqlite):
    with Server(on_sqlite | {"PBEM_BASE_URL": "https://example.org/cathedral"}) as server:
        path = server.run("host-link").stdout.strip().removeprefix("https://example.org")
        status, page = fetch(server.url + path)
    assert (status, b'href="/cathedral/static/style.css"' in page) == (200, True)


@pytest.mark.parametrize("both", [", ".join(PLAYERS), "anna@example.org, boris@example.org"])
def test_two_players_in_one_argument_are_refused(run, both):
    assert "several players" in run("new", both, "bot", status=1)


def test_a_server_that_fails_to_start_does_not_change_where_links_lead(on_sqlite):
    with Server(on_sqlite | {"PBEM_INBOUND_URL": f"smtp://127.0.0.1:{free_port()}"}) as server:
        assert "cannot listen" in server.run("serve", "--port", 0).stderr
        assert server.run("host-link").stdout.startswith(f"{server.url}/")
