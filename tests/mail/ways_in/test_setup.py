"""From `pbem setup` to a game, with an ordinary account on real Postfix and Dovecot."""

import json
import os
import re
import shutil
import tomllib

import pytest

from pbem.bot.choice import greedy_move
from tests.support.laptop import end_services, stand_in_for_systemd
from tests.support.mail_system import CZECH_PASSWORD, PASSWORD
from tests.support.provider import GAMES, Provider
from tests.support.servers import Server, eventually, pbem

TURNS = int(os.environ.get("TURNS", "4"))  # TURNS=500 plays whole games, at a second a turn


@pytest.fixture
def provider(request, mail_system):
    with Provider(plus=getattr(request, "param", True)) as running:
        yield running


@pytest.fixture
def home(tmp_path, provider, on_sqlite):
    """The environment of a user who has no settings yet."""
    return on_sqlite | {
        "PBEM_CONFIG": "",
        "HOME": str(tmp_path),
        "XDG_CONFIG_HOME": str(tmp_path / "config"),
        "SSL_CERT_FILE": str(provider.dovecot.authority),
        **dict.fromkeys(("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), ""),  # they would override it
    }


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config" / "pbem" / "pbem.toml"


def set_up(home, provider, *more, password=PASSWORD):
    signing_in = (
        ["--password-file", "-"]
        if password
        else ["--client-id", "app", "--authority", provider.tokens.authority]
    )
    options = [*provider.options, *signing_in, "--host-email", "host@example.org", *more]
    return pbem(home, "setup", "--yes", *options, input=f"{password}\n")


def start_game(server):
    players = ("Anna <anna@example.org>", "Boris <boris@example.org>")
    return json.loads(server.run("new", *players, "--start", "--json").stdout)["game"]


def play(provider, site, game, letter, most):
    """Replies carry no In-Reply-To, as when a provider has replaced our Message-ID."""
    for _ in range(most):
        if letter.kind != "turn":
            break
        reply = letter.reply(greedy_move(site.table(game).aggregate.position), In_Reply_To=None)
        to = (letter["Reply-To"] or letter["From"]).addresses[0].addr_spec
        provider.postfix.send(letter.to, to, reply)
        letter = provider.collect(["anna", "boris"], "turn", "result", "refusal", "confirm")
    return letter


@pytest.mark.parametrize("provider", [True, False], ids=["plus", "no-plus"], indirect=True)
def test_setup_then_a_game_by_mail_alone(request, provider, home, config, site):
    done = set_up(home, provider)
    assert done.returncode == 0, done.stderr
    has_plus = "no-plus" not in request.node.name
    assert tomllib.loads(config.read_text())["plus_addresses"] == has_plus
    assert (config.stat().st_mode & 0o777, PASSWORD in done.stdout) == (0o600, False)
    with Server(home) as server:
        assert server.run("doctor").returncode == 0
        game = start_game(server)
        last = play(provider, site, game, provider.collect(["anna"], "turn"), TURNS)
    assert last.kind == ("turn" if site.table(game).running else "result")
    assert (site.table(game).aggregate.moves >= 4, last.links) == (True, [])


def test_oauth_outlives_an_expiry_and_a_lapse_tells_the_host_what_to_do(provider, home, site):
    done = set_up(home, provider, password=None)
    assert (done.returncode, "enter the code ABCD" in done.stdout) == (0, True), done.stderr

    def expire():
        provider.tokens.access.clear()
        provider.dovecot.stop()
        provider.dovecot.start()

    with Server(home) as server:
        game = start_game(server)
        letter = play(provider, site, game, provider.collect(["anna"], "turn"), 2)
        expire()
        letter = play(provider, site, game, letter, TURNS - 2)
        assert letter.kind == ("turn" if site.table(game).running else "result")
        assert provider.tokens.renewals
        provider.tokens.refresh.clear()
        expire()
        eventually(lambda: "Connect the mail account again" in server.run("outbox").stdout)
        assert pbem(home, "setup", "--yes").returncode == 0
        eventually(lambda: "cannot be read" not in server.run("outbox").stdout)


def test_with_oauth_too_the_host_hears_that_the_store_is_gone(provider, home):
    assert set_up(home, provider, password=None).returncode == 0
    with Server(home | {"PBEM_HOST_EMAIL": "anna@example.org"}) as server:
        start_game(server)
        provider.collect(["anna"], "turn")
        shutil.rmtree(home["PBEM_DATA_DIR"])
        assert "deleted" in provider.collect(["anna"], "host").text


def test_a_declined_sign_in_says_what_to_do(provider, home, config):
    provider.tokens.answers = ["authorization_declined"]
    done = set_up(home, provider, "--provider", "outlook", password=None)
    assert "authorization_declined" in done.stderr
    assert ("public client flows" in done.stderr, config.exists()) == (True, False)


def test_a_wrong_password_names_the_providers_remedy_and_changes_nothing(provider, home, config):
    done = set_up(home, provider, "--provider", "gmail", password="mistyped")
    assert (done.returncode, "apppasswords" in done.stderr) == (1, True)
    assert ("mistyped" in done.stderr, list(config.parent.iterdir())) == (False, [])


def test_it_asks_and_can_be_run_again_keeping_the_hosts_own_lines(provider, home, config):
    config.parent.mkdir(parents=True)
    config.write_text('# mine\nPBEM_LANGUAGE = "cs"\nbase-url = "https://old.example.org"\n')
    servers = provider.options[2:]
    answers = ["play", "Play@Example.org", "mistyped", CZECH_PASSWORD, "", "n", "y"]
    options = {"start_new_session": True}  # with no terminal, the password is read from the input
    first = pbem(home, "setup", *servers, "--no-service", input="\n".join(answers), **options)
    assert first.returncode == 0, first.stdout + first.stderr
    before = tomllib.loads(config.read_text())
    assert (before["PBEM_LANGUAGE"], before["mail_only"], "base-url" in before) == (
        "cs",
        True,
        False,
    )
    assert before["games_only"] is True
    answers = "\n\n\n\ny\nhttps://games.example.org/\n\n"
    assert pbem(home, "setup", "--no-service", input=answers, **options).returncode == 0
    public = {"mail_only": False, "base_url": "https://games.example.org"}
    assert tomllib.loads(config.read_text()) == before | public
    assert config.read_text().startswith("# mine\n")


def test_the_service_is_installed_for_the_user(provider, home, config, tmp_path):
    """A server is running, so the service only stands by, and needs no port."""
    with Server(home):
        done = set_up(home | {"PATH": stand_in_for_systemd(tmp_path)}, provider, "--service")
        end_services(tmp_path)
    assert "The service has started." in done.stdout, done.stderr
    unit = (tmp_path / "config/systemd/user/pbem.service").read_text()
    assert f'"PBEM_CONFIG={config}"' in unit and '"-m" "pbem" "serve"' in unit
    calls = (tmp_path / "calls").read_text()
    assert all(each in calls for each in ("enable-linger", "--user enable", "--user restart"))


def test_on_a_czech_machine_it_asks_once_and_speaks_czech(provider, home, config):
    answers = "\n".join(["", "mistyped", PASSWORD, "", "ne", "a"])
    arguments = ["setup", *provider.options, "--no-service"]
    done = pbem(home | {"LANGUAGE": "cs_CZ"}, *arguments, input=answers, start_new_session=True)
    assert "nepřijímá adresu a heslo" in done.stderr and not re.search("PBEM_|b'", done.stderr)
    saved = tomllib.loads(config.read_text())
    assert (saved["language"], saved["games_only"]) == ("cs", True)


def test_a_saved_password_does_not_go_to_another_server(provider, home):
    assert set_up(home, provider).returncode == 0
    done = pbem(home, "setup", "--yes", "--imap", f"imap://127.0.0.1:{provider.dovecot.port}")
    assert (done.returncode, "no password was given" in done.stderr) == (2, True)


def test_the_trial_finds_out_what_sender_the_provider_takes(provider, home, site):
    """Its Postfix takes only the bare address, so the refusal is met in setup, and not again."""
    provider.restart_postfix(
        smtpd_sender_restrictions="check_sender_access regexp:{ {/^play[+]/ REJECT} }"
    )
    assert set_up(home, provider).returncode == 0
    with Server(home) as server:
        start_game(server)
        assert provider.collect(["anna"], "turn")["Return-Path"] == f"<{GAMES}>"
    assert provider.postfix.log.count("Sender address rejected") == 1
