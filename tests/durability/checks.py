"""What must hold after any trouble."""

import asyncio
from collections import Counter, defaultdict
from contextlib import closing
from itertools import pairwise

from pbem.audit.verify import verify
from pbem.bootstrap import assemble
from pbem.log.aggregate import prompt_of
from pbem.log.events import MovePlayed, SecretRevealed
from pbem.mail.sending.smtp import CONNECTIONS
from pbem.service.games.loading import load_table
from pbem.service.notifications.game_kinds import ResultMail, TurnMail
from pbem.service.notifications.kind import kind_of
from pbem.settings import load_settings
from tests.support.servers import MailServer, eventually


class WatchfulMailServer(MailServer):
    """Knows which mails were the last on a connection that broke off."""

    def __init__(self):
        super().__init__()
        self._latest = {}

    @property
    def cut_off(self):
        return list(self._latest.values())

    async def handle_DATA(self, server, session, envelope):
        answer = await super().handle_DATA(server, session, envelope)
        self._latest[session] = self.letters[-1]
        await asyncio.sleep(0.05)  # widens the moment in which a kill must cause a repeat
        return answer

    async def handle_QUIT(self, server, session, envelope):
        self._latest.pop(session, None)
        return "221 Bye"


def opened(server):
    return closing(assemble(load_settings(server.settings)))


def outlive_leases(server):
    """Stands for `LEASE_SECONDS` passing. No server may be running, as its lease is in use."""
    with opened(server) as parts, parts.services.store.transaction():
        parts.services.store.outbox.change("leased_until = 0", "leased_until > 0")


def assert_nothing_is_lost(server, mail, confirmed, kills):
    """The server must be running, to send what is still owed. Returns a summary."""
    with opened(server) as parts:
        store = parts.services.store
        _wait_for_rest(store)
        tables = {game: load_table(parts.services, game) for game in store.games.ids("TRUE")}
        logs = {game: _whole_log(table) for game, table in tables.items()}
        _assert_no_strays(store, logs)
        _assert_moves_are_there(confirmed, logs)
        _assert_everyone_is_told(tables.values(), mail.letters)
    repeats = _repeats(mail)
    assert repeats <= kills * CONNECTIONS  # a kill can fall on one mail of each
    lost = sum(each.head is None for each in confirmed)
    return (
        f"{kills} kills, {len(logs)} games, {len(confirmed)} confirmed moves "
        f"({lost} stored with their answer lost), {len(mail.letters)} mails ({repeats} repeats)"
    )


def _wait_for_rest(store):
    def work_left():
        with store.database.snapshot():
            return store.outbox.count("status = 'owed'") + store.games.count("bot_at IS NOT NULL")

    while left := work_left():
        eventually(lambda: work_left() != left)


def _whole_log(table):
    """The game's row, its events and its outbox all tell of the same moves."""
    store, row = table.services.store, table.row
    report = verify(table.log(), row.head)
    assert (row.version, row.status) == (len(report.entries), report.aggregate.status)
    assert len(table.seats) == report.aggregate.players
    finished = row.status == "finished"
    assert isinstance(report.entries[-1].event, SecretRevealed) == finished
    mails = store.outbox.where("game = ?", row.id)
    assert Counter(each.prompt for each in mails if kind_of(each) == TurnMail()) == Counter(
        _prompts_for_people(table, report)
    )
    assert sum(kind_of(each) == ResultMail() for each in mails) == finished * len(table.players)
    assert {each.status for each in mails} <= {"sent", "dropped"}
    return report.entries


def _prompts_for_people(table, report):
    people = {seat.colour for seat in table.players}
    for entry, answer in pairwise(report.entries):
        if isinstance(answer.event, MovePlayed) and answer.event.player in people:
            yield prompt_of(entry)
    if report.aggregate.prompt:
        yield report.aggregate.prompt


def _assert_no_strays(store, logs):
    ((events,),) = store.database.execute("SELECT COUNT(*) FROM stored_events")
    assert events == sum(map(len, logs.values()))
    for rows in (store.seats, store.outbox):
        assert rows.count("game NOT IN (SELECT id FROM games)") == 0


def _assert_moves_are_there(confirmed, logs):
    assert confirmed
    for each in confirmed:
        log = logs[each.game]
        (answer,) = (after for entry, after in pairwise(log) if prompt_of(entry) == each.prompt)
        assert answer.event.move == each.move
        assert each.head in (None, answer.hash, log[-1].hash)


def _about(letter):
    return letter.kind, letter["X-PBEM-Game"], letter.to, letter["X-PBEM-Head"].strip()


def _assert_everyone_is_told(tables, letters):
    told = set(map(_about, letters))
    for table in tables:
        kind, seats = ("turn", [table.to_move]) if table.running else ("result", table.players)
        for seat in seats:
            assert (kind, table.row.id, table.person(seat).email, table.row.head) in told


def _repeats(mail):
    copies = defaultdict(list)
    for letter in mail.letters:
        copies[_about(letter)].append(letter)
    for *earlier, last in copies.values():
        for letter in earlier:
            assert letter in mail.cut_off, f"{letter} came again, though no kill fell on it"
            assert letter["Message-ID"] == last["Message-ID"]
    return len(mail.letters) - len(copies)
