"""Whether a page grows with what is behind it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from benchmarks.speed.bench import Bench, opened, serving
from benchmarks.speed.client import Client, cookie_of, seconds_for, text_of
from benchmarks.speed.growth import by_turns
from benchmarks.speed.report import Figure, slowdown
from benchmarks.speed.scripts import dawdling, new_script, turn_page
from pbem.bootstrap import Parts
from pbem.store.club import Member
from pbem.store.people import Person
from pbem.store.standings import ALL_TIME, Placing, Standing
from pbem.store.store import new_id

_SAMPLES = 40


def history(bench: Bench, database: str) -> Iterator[Figure]:
    store = bench.new_store(database)
    with opened(store) as parts, serving(store) as server, closing(Client(server.port)) as client:
        services, samples = parts.services, bench.sized(_SAMPLES)
        long, short = (
            turn_page(services, new_script(services, turns, 0, dawdling)) for turns in (1_000, 100)
        )
        fetch = partial(seconds_for, client.fetch)
        for what, large, small in (("page", "", ""), ("step", "?after=950", "?after=50")):
            times = by_turns(fetch, f"{long}/history{large}", f"{short}/history{small}", samples)
            yield slowdown(f"A history {what} on {database}, 1,000 turns against 100", *times)


def club(bench: Bench, database: str) -> Iterator[Figure]:
    members = max(bench.sized(1_000), 20)
    with _club(bench, database, members) as large, _club(bench, database, members // 10) as small:
        for what, end in (("The standings", "/club/standings"), ("A member's page", "")):

            def fetch(site: tuple[Client, str], end: str = end) -> float:
                return seconds_for(site[0].fetch, site[1] + end)

            name = f"{what} on {database}, {members:,} members and {10 * members:,} games"
            times = by_turns(fetch, large, small, bench.sized(_SAMPLES))
            yield slowdown(f"{name} against a tenth", *times)


@contextmanager
def _club(bench: Bench, database: str, members: int) -> Iterator[tuple[Client, str]]:
    """A member who is signed in, and their page. The results are made up, not played."""
    store = bench.new_store(database)
    with opened(store) as parts, serving(store) as server, closing(Client(server.port)) as client:
        person = _fill(parts, members)
        client.cookie = cookie_of(parts, person)
        if "Member 0" not in text_of(client.fetch(f"/me/{person.id}/club/standings")):
            raise RuntimeError("the standings are not shown")
        yield client, f"/me/{person.id}"


def _fill(parts: Parts, members: int) -> Person:
    store = parts.services.store
    people = [Person(new_id(), f"{new_id()}@example.org") for _ in range(members)]
    with store.transaction():
        for number, person in enumerate(people):
            name, key = f"Member {number}", f"{ALL_TIME}:{person.id}"
            store.people.add(person)
            store.members.add(Member(person.id, name, name.lower()))
            store.standings.add(Standing(key, ALL_TIME, person.id, name, 20, mu=30 - number / 100))
        for number in range(10 * members):
            game = new_id()
            for rank in (1, 2):
                person = people[(2 * number + rank) % members]
                store.placings.add(
                    Placing(
                        new_id(), game, number, person.id, "Member", 40, rank, 1, True, None, 1500
                    )
                )
    return people[0]
