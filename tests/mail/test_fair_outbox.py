"""Who goes first, and who waits for whom. The relay is held by gates, so nothing is timed."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

from pbem.mail.sending.smtp import CONNECTIONS
from pbem.mail.sending.transport import ServerTrouble
from pbem.service import overview
from pbem.service.notifications.personal_kinds import SignInMail
from tests.support.harness import address, kinds
from tests.support.servers import MailServer, eventually


class Relay(MailServer):
    """It keeps a mail, but does not answer while its reader is in `holding`."""

    def __init__(self):
        super().__init__()
        self.holding, self.held, self.overlaps, self.most = set(), Counter(), 0, 99

    async def handle_MAIL(self, server, session, envelope, sender, options):
        if self.held.total() >= self.most:
            return "432 4.3.2 Concurrent connections limit exceeded"
        envelope.mail_from = sender
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (reader,) = envelope.rcpt_tos
        self.overlaps += self.held[reader]
        self.held[reader] += 1
        try:
            answer = await super().handle_DATA(server, session, envelope)
            await asyncio.sleep(0.01)
            while reader in self.holding:
                await asyncio.sleep(0.01)
            return answer
        finally:
            self.held[reader] -= 1


@pytest.fixture
def relay(system):
    with Relay() as server:
        system.restart(PBEM_SMTP_URL=server.url)
        yield server


@contextmanager
def sending(relay, *servers):
    with ThreadPoolExecutor() as pool:
        rounds = [pool.submit(each.mail) for each in servers]
        try:
            yield
        finally:
            relay.holding.clear()
        for each in rounds:
            each.result()


def invite(system, count):
    names = [f"P{number}" for number in range(count)]
    for name in names:
        system.new_game(name, "bot", start=False)
    return list(map(address, names))


def test_a_sign_in_link_takes_the_first_connection_that_is_free(system, relay):
    relay.holding.update(readers := invite(system, CONNECTIONS + 4))
    with sending(relay, system):
        eventually(lambda: relay.held.total() == CONNECTIONS)
        system.services.enqueue(SignInMail(), system.store.people.at(readers[-1]).id)
        relay.holding.remove(relay.letters[0].to)
        assert relay.letter(CONNECTIONS).kind == "sign-in"
    assert len(relay.letters) == len(readers) + 1


def test_each_readers_mail_goes_in_order_and_one_at_a_time_from_two_servers(system, relay, harness):
    games = [system.new_game("Anna", "Boris", "Cyril", start=False) for _ in range(6)]
    with sending(relay, system, harness(system.environment)):
        pass
    for name in ("Anna", "Boris", "Cyril"):
        assert [each["X-PBEM-Game"] for each in relay.letters if each.to == address(name)] == games
    assert relay.overlaps == 0


def test_later_mail_waits_behind_one_that_is_put_off_unless_it_was_asked_for(system, relay):
    relay.refusals[address("Anna")] = "450 4.2.0 Greylisted"
    games = [system.new_game("Anna", "bot", start=False)]
    system.mail()
    relay.refusals.clear()
    games.append(system.new_game("Anna", "bot", start=False))
    system.services.enqueue(SignInMail(), system.person("Anna").id)
    system.mail()
    assert kinds(relay.letters) == [("sign-in", "anna")]
    system.mail(hours=0.1)
    assert [each["X-PBEM-Game"] for each in relay.letters[1:]] == games


def test_an_address_that_hangs_holds_up_nobody_else(system, relay):
    relay.holding.add(address("Anna"))
    system.new_game("Anna", "bot", start=False)
    with sending(relay, system):
        relay.letter(0)
        later = invite(system, 3)
        eventually(lambda: {each.to for each in relay.letters} >= set(later))
        assert relay.held[address("Anna")] == 1


def test_a_server_that_wants_fewer_connections_gets_all_mail_with_no_delay(system, relay):
    relay.most = 2
    relay.holding.update(readers := invite(system, 6))
    with sending(relay, system):
        eventually(lambda: system.parts.postman.calm_until or relay.held.total() == 6)
    assert sorted(each.to for each in relay.letters) == readers
    assert system.store.outbox.count("attempts > 0") == 0


@pytest.mark.slow
def test_a_slow_answer_to_data_outlasts_the_timeout_and_the_lease(system, relay, monkeypatch):
    monkeypatch.setattr("pbem.mail.sending.postman._RENEW_SECONDS", 0)
    postman = system.parts.postman
    postman.transport = replace(postman.transport, timeout=1)
    relay.holding.update(invite(system, 1))
    with sending(relay, system):
        relay.letter(0)
        (mail,) = system.store.outbox.where("leased_until > 0")
        eventually(lambda: system.store.outbox.get(mail.id).leased_until > mail.leased_until + 1)
    system.mail(hours=1)
    assert (len(relay.letters), system.store.outbox.get(mail.id).attempts) == (1, 0)


@pytest.mark.slow
@pytest.mark.parametrize(("hanging", "is_down"), [(1, False), (3, True)])
def test_a_relay_that_hangs_on_all_is_reported_as_down(system, relay, hanging, is_down):
    postman = system.parts.postman
    postman.transport = replace(postman.transport, data_timeout=1)
    relay.holding.update(invite(system, 3)[:hanging])
    with suppress(ServerTrouble):
        system.mail()
    assert ("timed out" in overview.mail_report(system.services).trouble) == is_down
