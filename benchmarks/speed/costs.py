"""What one game takes on disk, for working out what a larger club would need."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.speed.bench import POSTGRESQL, SQLITE, Bench, opened
from benchmarks.speed.report import Figure
from benchmarks.speed.scripts import TO_THE_END, new_script
from pbem.service.games.loading import load_table
from pbem.service.services import Services

_GAMES = 40
_SIZE = {
    SQLITE: "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    POSTGRESQL: "SELECT pg_database_size(current_database())",
}


def storage(bench: Bench, database: str) -> Iterator[Figure]:
    with opened(bench.new_store(database)) as parts:
        services, empty = parts.services, _compacted_size(parts.services, database)
        games = [new_script(services, TO_THE_END).game for _ in range(bench.sized(_GAMES))]
        moves = mean(load_table(services, game).aggregate.moves for game in games)
        with_mail = (_compacted_size(services, database) - empty) / len(games)
        with services.store.transaction():
            services.store.outbox.delete("TRUE")
        alone = (_compacted_size(services, database) - empty) / len(games)
    yield Figure(
        f"A finished game of two on {database}, compacted",
        f"{alone:,.0f} bytes for {moves:.0f} moves; {with_mail:,.0f} until its mail is forgotten",
    )


def _compacted_size(services: Services, database: str) -> int:
    services.store.database.execute("VACUUM FULL" if database == POSTGRESQL else "VACUUM")
    return int(services.store.database.execute(_SIZE[database])[0][0])
