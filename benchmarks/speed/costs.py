"""What one game and one mail cost, for working out what a larger club would need."""

import time
from collections.abc import Iterator
from statistics import mean, median

from benchmarks.speed.bench import POSTGRESQL, SQLITE, Bench, opened
from benchmarks.speed.report import Figure, milliseconds
from benchmarks.speed.scripts import MIDGAME, TO_THE_END, new_script
from pbem.bootstrap import Parts
from pbem.mail.addresses import Addresses
from pbem.mail.writing.composer import Composer
from pbem.service.games.loading import load_table
from pbem.service.notifications.routing import route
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


def rendering(bench: Bench, database: str) -> Iterator[Figure]:
    with opened(bench.new_store(database)) as parts:
        _, *costs = (_render_turn_mail(parts) for _ in range(bench.sized(_GAMES) + 1))
    seconds, size = map(median, zip(*costs, strict=True))
    measured = f"{milliseconds(seconds)} of processor time, {size:,.0f} bytes"
    yield Figure("Rendering one turn mail in mid-game", measured)


def _render_turn_mail(parts: Parts) -> tuple[float, int]:
    services, script = parts.services, new_script(parts.services, MIDGAME, ahead=0)
    composer = Composer(services, parts.links, Addresses(parts.settings.mail_from), True, None)
    (mail,) = services.store.outbox.where("game = ? AND prompt = ?", script.game, script.prompt)
    dispatch = route(services, mail)
    assert dispatch
    began = time.process_time()
    envelope = composer.compose(dispatch)
    return time.process_time() - began, len(envelope.raw)
