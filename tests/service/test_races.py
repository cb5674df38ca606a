"""Two processes on PostgreSQL, one of them held up at the worst moment."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.service.games import seats
from pbem.service.notifications import routing
from pbem.service.notifications.outbox import lease_next
from pbem.service.people.erasure import erase
from tests.support.servers import eventually

WAITING = (
    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = ?"
)


@pytest.fixture
def system(harness, on_sqlite, postgres):
    return harness(on_sqlite | {"PBEM_DATABASE_URL": postgres.new_database()})


@pytest.fixture
def erase_anna_before(system, harness, monkeypatch):
    """Just before a function is called, another process erases as far as it can."""
    other = harness(system.environment)
    with ThreadPoolExecutor(1) as thread:

        def arrange(module, name):
            real, anna, erasures = getattr(module, name), system.person("Anna"), []

            def held_up(*arguments, **options):
                if not erasures:
                    erasures.append(thread.submit(erase, other.services, anna))
                    database = other.store.database
                    eventually(lambda: erasures[0].done() or database.execute(WAITING, ["Lock"]))
                return real(*arguments, **options)

            monkeypatch.setattr(module, name, held_up)
            return lambda: erasures[0].result(60)

        yield arrange


def test_erasing_reaches_a_game_that_is_just_being_made(system, erase_anna_before):
    system.new_game("Anna", "Cyril")
    erased = erase_anna_before(seats, "Seat")
    game = system.new_game("Anna", "Boris")
    erased()
    assert "Anna" not in [seat.name for seat in system.table(game).all_seats]


def test_erasing_and_a_digest_do_not_wait_for_each_other(system, erase_anna_before):
    game = system.new_game("Anna", "bot")
    system.prefer("Anna", digest=True)
    system.mail()
    erased = erase_anna_before(routing, "_digest")
    system.now += 20 * 3600
    assert lease_next(system.services).enclosed
    erased()
    assert "Anna" not in [seat.name for seat in system.table(game).all_seats]
