"""The tables beside the events. To change them, append a migration; never edit a released one."""

from pbem.store.database import Database

MIGRATIONS = [
    """
    CREATE TABLE meta (id TEXT PRIMARY KEY, value TEXT NOT NULL);

    CREATE TABLE games (
        id TEXT PRIMARY KEY, created BIGINT NOT NULL, pace TEXT NOT NULL, secret TEXT NOT NULL,
        status TEXT NOT NULL, version BIGINT NOT NULL, head TEXT NOT NULL, clock TEXT NOT NULL,
        proposal TEXT NOT NULL, wake_at BIGINT, bot_at BIGINT, share TEXT, rematch TEXT,
        damaged BOOLEAN NOT NULL);
    CREATE INDEX games_to_wake ON games (wake_at) WHERE wake_at IS NOT NULL;
    CREATE INDEX games_for_bot ON games (bot_at) WHERE bot_at IS NOT NULL;

    CREATE TABLE seats (
        id TEXT PRIMARY KEY, game TEXT NOT NULL, place BIGINT NOT NULL, name TEXT NOT NULL,
        person TEXT, status TEXT NOT NULL, since BIGINT NOT NULL, colour TEXT,
        reminded BOOLEAN NOT NULL, notes TEXT NOT NULL, addition TEXT);
    CREATE INDEX seats_by_game ON seats (game);
    CREATE INDEX seats_by_person ON seats (person);

    CREATE TABLE people (
        id TEXT PRIMARY KEY, email TEXT NOT NULL UNIQUE, preferences TEXT NOT NULL,
        absence TEXT NOT NULL, epoch BIGINT NOT NULL, blocked TEXT);

    CREATE TABLE aliases (id TEXT PRIMARY KEY, person TEXT NOT NULL, email TEXT NOT NULL);
    CREATE INDEX aliases_by_person ON aliases (person);
    CREATE INDEX aliases_by_email ON aliases (email);

    CREATE TABLE outbox (
        id TEXT PRIMARY KEY, due BIGINT NOT NULL, created BIGINT NOT NULL, content TEXT NOT NULL,
        person TEXT, game TEXT, seat TEXT, prompt TEXT, thread TEXT NOT NULL,
        status TEXT NOT NULL, attempts BIGINT NOT NULL, leased_until BIGINT NOT NULL, error TEXT);
    CREATE INDEX outbox_by_status ON outbox (status, due, created);
    CREATE INDEX outbox_by_person ON outbox (person);

    CREATE TABLE remarks (
        id TEXT PRIMARY KEY, game TEXT NOT NULL, seat TEXT NOT NULL, said BIGINT NOT NULL,
        after_seq BIGINT NOT NULL, text TEXT NOT NULL);
    CREATE INDEX remarks_by_game ON remarks (game, after_seq);

    CREATE TABLE counters (id TEXT PRIMARY KEY, count BIGINT NOT NULL, expires BIGINT NOT NULL);
    CREATE INDEX counters_by_expiry ON counters (expires);

    CREATE TABLE set_aside (
        id TEXT PRIMARY KEY, received BIGINT NOT NULL, sender TEXT NOT NULL, error TEXT NOT NULL,
        raw TEXT NOT NULL)
    """,
]


class NewerStore(Exception):
    def __init__(self, version: int) -> None:
        super().__init__(
            f"this store has format {version}, and this pbem reads up to {len(MIGRATIONS)}; "
            "upgrade pbem"
        )


def migrate(database: Database) -> None:
    """Bring a store to today's format. One from a newer pbem is refused before any write."""
    _version(database)
    with database.changing_schema():
        version = _version(database)
        if version == 0:
            database.create_event_table()
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            for statement in migration.split(";"):
                database.execute(statement)
            database.execute("DELETE FROM meta WHERE id = 'format'")
            database.execute("INSERT INTO meta VALUES ('format', ?)", (str(number),))


def _version(database: Database) -> int:
    if not database.has_table("meta"):
        return 0
    version = int(database.execute("SELECT value FROM meta WHERE id = 'format'")[0][0])
    if version > len(MIGRATIONS):
        raise NewerStore(version)
    return version
