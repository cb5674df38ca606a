"""A club in mid-season goes on from another machine, with real Postfix and Dovecot."""

import random
import re
import shutil
import tomllib

import pytest

from pbem.audit.verify import verify
from pbem.bootstrap import wall_clock
from pbem.bot.choice import greedy_move
from pbem.games.titles import titles
from pbem.log.events import GameResumed
from pbem.service.club.members import enrol
from pbem.service.club.seasons import SeasonPlan, start_season
from pbem.service.games.loading import lock_table
from pbem.service.games.playing import play_move
from tests.support.games import random_move
from tests.support.harness import guest
from tests.support.mail_system import PASSWORD
from tests.support.provider import Provider
from tests.support.servers import Server, eventually, fetch, pbem

PLAYERS = ["anna", "boris"]


class Machine:
    """All that it has lies in its home folder."""

    def __init__(self, home, provider, harness):
        self.home, self._provider, self._harness = home, provider, harness
        self.config = home / "config" / "pbem" / "pbem.toml"
        self.settings = {
            "PBEM_CONFIG": str(self.config),
            "PBEM_DATA_DIR": str(home / "data"),
            "PBEM_BACKUP_DIR": str(home / "backups"),
            "SSL_CERT_FILE": str(provider.dovecot.authority),
        }

    def set_up(self, *options, typed):
        """With no terminal, the password is read from the input too."""
        arguments = ["setup", *self._provider.options, "--no-service", *options]
        return pbem(self.settings, *arguments, input="\n".join(typed), start_new_session=True)

    def look_in(self):
        """This opens its store for the test, and sends no mail."""
        site = self._harness({key: self.settings[key] for key in ("PBEM_DATA_DIR",)})
        site.now = wall_clock()
        return site


class Season:
    def __init__(self, provider, old):
        self.provider = provider
        old.config.parent.mkdir(parents=True)
        old.config.write_text('language = "cs"\nmail_from = "Klub <play@example.org>"\n')
        done = old.set_up(typed=[PASSWORD, "host@example.org", "n", "y"])
        (self.phrase,) = re.findall(r"(?:\w{4}-){5}\w{4}", done.stdout)
        site = old.look_in()
        for name in PLAYERS:
            enrol(site.services, guest(name.title()))
        plan = SeasonPlan(name="Spring", rounds=2, table_size=2, vouched=True)
        (table,) = start_season(site.services, plan)
        self.game = table.row.id

    def turn(self):
        letter = self.provider.collect(PLAYERS, "turn", "refusal", "confirm")
        assert letter.kind == "turn", letter.text
        return letter

    def reply(self, letter, site):
        move = greedy_move(site.table(letter["X-PBEM-Game"]).aggregate.position)
        to = letter["Reply-To"].addresses[0].addr_spec
        self.provider.postfix.send(letter.to, to, letter.reply(move))

    def finish(self, site):
        """The bulk of each game is played in the store, as a turn by mail takes a second."""
        play_out(site, self.game)
        (last,) = eventually(lambda: set(site.store.games.running()) - {self.game})
        while (letter := self.provider.collect(PLAYERS, "turn"))["X-PBEM-Game"] != last:
            pass
        self.reply(letter, site)
        eventually(lambda: site.table(last).aggregate.moves)
        play_out(site, last)
        eventually(lambda: not site.store.seasons.running(titles()))
        logs = [verify(site.table(game).log()) for game in (self.game, last)]
        assert [each.aggregate.status for each in logs] == ["finished"] * 2
        return [each.event for each in logs[0].entries]


def play_out(site, game):
    rng = random.Random(game)
    with lock_table(site.services, game) as table:
        while table.running:
            move = str(random_move(table.aggregate.position, rng))
            play_move(table, table.to_move, table.aggregate.prompt, move, "api")


@pytest.fixture
def provider(mail_system):
    with Provider() as running:
        yield running


@pytest.fixture
def machines(tmp_path, provider, harness):
    return [Machine(tmp_path / name, provider, harness) for name in ("old", "new")]


def test_a_club_loses_its_machine_and_finishes_the_season_on_another(provider, machines):
    old, new = machines
    season, site = Season(provider, old), old.look_in()
    site.move(season.game)
    with Server(old.settings) as server:
        eventually(lambda: site.parts.backups.report().last_in_mailbox)
        season.reply(season.turn(), site)  # this move is after the backup, and will be lost
        season.turn()
        server.process.kill()
    shutil.rmtree(old.home)

    done = new.set_up(typed=["cs", PASSWORD, "y", "wrong", season.phrase, "", "", "", ""])
    assert (done.returncode, "zálohu neotevře" in done.stderr) == (0, True), done.stderr
    assert "Obnovené hry: 1" in done.stdout and "přestaly platit" not in done.stdout
    settings = tomllib.loads(new.config.read_text())
    assert (settings["language"], settings["mail_from"]) == ("cs", "Klub <play@example.org>")
    assert (settings["host_email"], settings["games_only"]) == ("host@example.org", True)
    site = new.look_in()
    with Server(new.settings) as server:
        assert site.table(season.game).aggregate.moves == 1
        season.reply(season.turn(), site)
        season.turn()
        events = season.finish(site)
        assert "Traceback" not in server.output
    assert sum(isinstance(each, GameResumed) for each in events) == 1


def test_a_planned_move_loses_no_move_and_the_old_server_may_run_on(provider, machines):
    old, new = machines
    season, before = Season(provider, old), old.look_in()
    with Server(old.settings) as left_running:
        season.reply(season.turn(), before)
        letter = season.turn()
        assert season.phrase in left_running.run("move-out").stdout
        season.reply(letter, before)  # while the games are on no machine

        options = ["--yes", "--password-file", "-", "--phrase-file", "-"]
        done = new.set_up(*options, typed=[PASSWORD, season.phrase])
        assert "go on where they stopped" in done.stdout, done.stderr
        site = new.look_in()
        with Server(new.settings) as server:
            season.turn()
            assert site.table(season.game).aggregate.moves == 2
            events = season.finish(site)
            assert "Traceback" not in server.output
        assert not any(isinstance(each, GameResumed) for each in events)
        assert before.table(season.game).aggregate.moves == 1
        assert fetch(f"{left_running.url}/healthz")[0] == 503
        assert "moved to another machine" in left_running.output
        assert "Traceback" not in left_running.output
