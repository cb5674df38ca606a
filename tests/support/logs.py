"""Logs as a server writes them, and as a forger would."""

import json
import random
from functools import cache
from hashlib import sha256

import rfc8785

from pbem.audit.verify import verify
from pbem.games.titles import default_title
from pbem.games.values import Setup
from pbem.log import commands, events
from pbem.log.aggregate import project
from pbem.log.chain import NO_HASH, log_line, seal
from pbem.log.dice import digest_of_words
from tests.support.games import COMPONENTS, random_move

FIRST_INSTANT = 1_799_172_000  # 2027-01-05T18:00:00Z


class Log:
    """A log in the making. Each step returns the log, and none checks that it is in order."""

    def __init__(self, seed=0, players=2, rules="standard", components=COMPONENTS):
        self.rng = random.Random(seed)
        self.entries, self.aggregate = [], None
        self.secret = self._new_secret()
        self.append(
            commands.create(default_title(), Setup(rules, players, components), self.secret)
        )

    @classmethod
    def of(cls, data):
        """A saved log, to go on with. Its secret is not known."""
        log, report = cls(), verify(data)
        log.entries, log.aggregate = list(report.entries), report.aggregate
        return log

    def _new_secret(self):
        return self.rng.randbytes(32).hex()

    def append(self, event):
        seq, prev = (
            (self.aggregate.version + 1, self.aggregate.head) if self.aggregate else (1, NO_HASH)
        )
        entry = seal(seq, FIRST_INSTANT + 3600 * (seq - 1), event, prev)
        self.aggregate = project(self.aggregate, entry)
        self.entries.append(entry)
        return self

    def add(self, place, words="onion domes"):
        return self.append(events.RandomnessAdded(place, digest_of_words(words)))

    def start(self, draw_seating=True):
        return self.append(commands.start(self.aggregate, self.secret, draw_seating))

    def move(self, text=None, via="link"):
        text = text or random_move(self.aggregate.position, self.rng)
        return self.append(commands.move(self.aggregate, self.secret, text, via)[0])

    def play(self, moves):
        for _ in range(moves):
            self.move()
        return self

    def finish(self):
        while self.aggregate.status == "playing":
            self.move()
        return self.reveal()

    def reveal(self):
        return self.append(events.SecretRevealed(self.secret))

    def end(self, why="host"):
        return self.append(events.GameEnded(why)).reveal()

    def resume(self, why="import"):
        self.secret = self._new_secret()
        return self.append(commands.resume(self.aggregate, self.secret, why))

    def restore(self):
        return self.reveal().resume("restore")

    def hand_over(self):
        return self.end("handed-over").resume("import")

    def cut(self, length):
        """A copy of the first events, to be continued under the present secret."""
        twin = Log()
        twin.entries, twin.aggregate, twin.secret = [], None, self.secret
        for entry in self.entries[:length]:
            twin.append(entry.event)
        return twin

    @property
    def data(self):
        return b"".join(map(log_line, self.entries))

    @property
    def rows(self):
        """The lines as fresh plain data, for a forger to edit."""
        return [json.loads(log_line(entry)) for entry in self.entries]


@cache
def finished_log(seed=0, players=2, rules="standard"):
    """A whole game under one secret. It is shared, so `cut` it before adding to it."""
    return Log(seed, players, rules).add(1, f"words {seed}").add(0).start().finish()


def written(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def rehashed(rows):
    """The rows as a file with a perfect chain, whatever they say."""
    chained, prev = [], NO_HASH
    for seq, row in enumerate(rows, 1):
        body = {"seq": seq, "at": row["at"], "type": row["type"], "data": row["data"], "prev": prev}
        prev = sha256(rfc8785.dumps(body)).hexdigest()
        chained.append(body | {"hash": prev})
    return written(chained)
