import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from pbem.bootstrap import wall_clock
from pbem.bot.choice import greedy_move
from tests.support.mail_system import Dovecot, Postfix, why_no_mail_system


class Turn:
    """A new game that waits for Anna, with her turn mail and a reply that plays."""

    def __init__(self, site):
        site.now = wall_clock()  # mail servers and commands have no clock to turn
        self._site, self.game = site, site.new_game()
        self.letter = next(each for each in site.mail() if each.kind == "turn")
        aggregate = site.table(self.game).aggregate
        self._prompt, self.move = aggregate.prompt, greedy_move(aggregate.position)
        self.reply = self.letter.reply(self.move)
        self.address = self.letter["Reply-To"].addresses[0].addr_spec

    def is_played(self):
        return self._site.table(self.game).aggregate.prompt != self._prompt


@pytest.fixture
def turn(site):
    return Turn(site)


@pytest.fixture
def store_down(site):
    """Inside this block the database refuses to count, which every outcome needs."""

    @contextmanager
    def outage():
        file = Path(site.environment["PBEM_DATA_DIR"], "pbem.sqlite")
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            database.execute("ALTER TABLE counters RENAME TO away")
            yield
            database.execute("ALTER TABLE away RENAME TO counters")

    return outage


@pytest.fixture(scope="session")
def mail_system():
    if reason := why_no_mail_system():
        pytest.skip(reason)


@pytest.fixture(scope="session")
def dovecot(mail_system):
    with Dovecot() as server:
        server.start()
        yield server


@pytest.fixture
def account(dovecot):
    return dovecot.new_account()


@pytest.fixture
def postfix(mail_system):
    with Postfix() as server:
        yield server
        print(server.log)  # shown if the test has failed
