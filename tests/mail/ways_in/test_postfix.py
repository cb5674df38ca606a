"""The manual's recipes, with real Postfix, Dovecot and `pbem serve`."""

import json
import smtplib
import tomllib

import pytest

from pbem.bot.choice import greedy_move
from pbem.settings import load_settings
from tests.support.mail_system import manual_blocks
from tests.support.servers import Server, eventually


@pytest.fixture
def serving(postfix, account, on_sqlite):
    def serve(way):
        settings = tomllib.loads(manual_blocks("toml")[1]) | {
            "data_dir": on_sqlite["PBEM_DATA_DIR"],
            "host_email": "host@example.org",
            "smtp_url": postfix.url,
            "inbound_url": postfix.start(way, account),
        }
        server = Server({"PBEM_CONFIG": str(postfix.pbem_config)})
        settings["base_url"] = server.url
        postfix.pbem_config.write_text("".join(f'{k} = "{v}"\n' for k, v in settings.items()))
        return server

    return serve


def start_game(server, *names):
    players = [f"{name} <{name.lower()}@example.org>" for name in names]
    return json.loads(server.run("new", *players, "--start", "--json").stdout)["game"]


def test_a_whole_game_is_played_by_replies_through_every_way_in(serving, postfix, account, site):
    game = letter = None
    for way, most in {"imap": 3, "pipe": 3, "smtp": 10, "lmtp": 500}.items():
        with serving(way) as server:
            game = game or start_game(server, "Anna", "Boris")
            letter = letter or postfix.collect("turn")
            moves = 0
            while letter.kind == "turn" and moves < most:
                reply = letter.reply(greedy_move(site.table(game).aggregate.position))
                postfix.send(letter.to, letter["Reply-To"].addresses[0].addr_spec, reply)
                letter, moves = postfix.collect("turn", "result", "refusal"), moves + 1
            assert server.stop() == 0
            assert moves >= 3
            assert server.output.count("incoming mail: played") == (0 if way == "pipe" else moves)
            assert "play+" not in server.output
            assert "Traceback" not in server.output
    assert letter.kind == "result"
    assert not site.table(game).running
    assert postfix.log.count("delivered via pbem service") == 3
    assert (len(account.uids("SEEN")), account.uids("UNSEEN")) == (3, [])


@pytest.mark.parametrize("way", ["lmtp", "pipe", "imap"])
def test_a_real_bounce_stops_the_address(way, serving, postfix, site):
    with serving(way) as server:
        start_game(server, "Gone", "Anna")
        assert "gone@example.org" in postfix.collect("host").text
    assert "unknown user" in postfix.log
    assert (site.person("Gone").blocked, site.person("Anna").blocked) == ("bounced", None)


@pytest.mark.parametrize("way", ["lmtp", "pipe", "imap"])
def test_doctor_finds_the_recipe_well(way, serving):
    with serving(way) as server:
        done = server.run("doctor", "--wait", 30)
    assert "Plus addresses work" in done.stdout
    assert done.returncode == 0


def test_postfix_keeps_a_move_that_the_pipe_cannot_store(postfix, turn):
    postfix.start("pipe")
    postfix.pbem_config.write_text("not TOML")
    postfix.send(turn.letter.to, turn.address, turn.reply)
    assert "status=deferred" in eventually(lambda: "status=" in postfix.log and postfix.log)


def test_the_recipe_takes_no_other_address(postfix):
    postfix.start("lmtp", mynetworks="")
    for recipient in ("playful@games.example.org", "someone@example.net"):
        with pytest.raises(smtplib.SMTPRecipientsRefused):
            postfix.send("anna@example.org", recipient, b"Subject: hello\r\n\r\n")


@pytest.mark.parametrize(("recipe", "scheme"), [(0, "imaps"), (1, "lmtp")])
def test_the_manuals_settings_are_valid(recipe, scheme, tmp_path):
    (config := tmp_path / "pbem.toml").write_text(manual_blocks("toml")[recipe])
    assert load_settings({"PBEM_CONFIG": str(config)}).inbound_url.scheme == scheme
