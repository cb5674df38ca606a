import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import reduce
from pathlib import Path

import pytest

from pbem.bootstrap import assemble
from pbem.log.aggregate import project
from pbem.service.games.ending import close_game
from pbem.service.games.playing import play_move
from pbem.service.problems import Stale
from pbem.settings import load_settings
from pbem.store.schema import FORMAT, NewerStore
from tests.support.harness import kinds


def test_a_restart_replays_to_the_live_state(system):
    game = system.new_game("Anna", "Boris", "Cyril")
    for _ in range(20):
        live = system.move(game).after
    system.restart()
    assert system.table(game).aggregate.game == live


def test_an_event_and_its_mail_are_undone_together(system):
    game = system.new_game()
    before = system.everything_stored(), system.table(game).aggregate
    with pytest.raises(ZeroDivisionError), system.store.transaction():
        system.move(game, "move red")
        raise ZeroDivisionError
    assert (system.everything_stored(), system.table(game).aggregate) == before


def test_the_cache_follows_another_process_even_past_an_undone_move(system, harness):
    game = system.new_game()
    other = harness(system.environment)
    with pytest.raises(ZeroDivisionError), system.store.transaction():
        system.move(game, "move red")
        raise ZeroDivisionError
    for _ in range(3):
        other.move(game, "claim A1 red free" if _ == 0 else None)
    assert system.table(game).aggregate == reduce(project, system.table(game).entries(), None)
    assert system.table(game).aggregate.game.sections["A1"].owner == "red"


def test_a_prompt_accepts_one_move_from_many_threads_in_two_servers(system, harness):
    game = system.new_game()
    servers, prompt = [system, harness(system.environment)], system.table(game).aggregate.prompt

    def attempt(number):
        try:
            with servers[number % 2].seated(game, "Anna") as (table, seat):
                return play_move(table, seat, prompt, "move white", "api")[1].notation
        except Stale as stale:
            return f"too late for {stale.played}"

    with ThreadPoolExecutor(20) as pool:
        outcomes = sorted(pool.map(attempt, range(20)))
    assert outcomes == ["move white; take; end", *["too late for move white; take; end"] * 19]


def test_simultaneous_first_starts_all_come_up_with_one_set_of_secrets(on_each_database):
    """No web apps: Werkzeug's routes use `ast.parse`, which Python 3.11 can fail in threads."""
    with ThreadPoolExecutor(6) as pool:
        servers = list(pool.map(assemble, [load_settings(on_each_database)] * 6))
    for each in servers:
        each.close()
    assert (
        len({(each.services.keys.secret_key, each.services.keys.host_token) for each in servers})
        == 1
    )


def test_the_store_and_its_secrets_are_for_their_owner_only(site):
    site.new_game()
    folder = Path(site.environment["PBEM_DATA_DIR"])
    assert [each.stat().st_mode & 0o077 for each in (folder, *folder.iterdir())] == [0] * 5


def test_a_newer_store_is_refused(system, harness):
    system.store.meta.put("format", str(FORMAT + 1))
    with pytest.raises(NewerStore, match=f"format {FORMAT + 1}"):
        harness(system.environment)


def test_a_newer_file_is_left_untouched(harness, tmp_path):
    file = tmp_path / "pbem.sqlite"
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("CREATE TABLE meta AS SELECT 'format' AS id, '99' AS value")
    before = file.read_bytes()
    with pytest.raises(NewerStore):
        harness({"PBEM_DATA_DIR": str(tmp_path)})
    assert file.read_bytes() == before


DAMAGE = {
    "garbled": ("UPDATE stored_events SET state = ? WHERE", b"{"),
    "missing": ("DELETE FROM stored_events WHERE state <> ? AND", b""),
}


@pytest.mark.parametrize("seq", [1, 3, 4])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_game_says_so_can_be_closed_and_stops_no_other(system, damage, seq):
    damaged, sound = system.new_game(), system.new_game("Cyril", "Dana")
    system.move(damaged)
    system.move(damaged)
    link = next(letter.link for letter in system.mail() if letter["X-PBEM-Game"] == damaged)
    sql, value = DAMAGE[damage]
    with system.store.transaction():
        system.store.database.execute(
            f"{sql} originator_id = ? AND originator_version = ?", (value, damaged, seq)
        )
    system.restart()

    assert kinds(system.mail(hours=24)) == [
        ("host", "host"),
        ("notice", "anna"),
        ("notice", "boris"),
        ("reminder", "cyril"),
    ]
    assert "damaged" in system.web.get(link).text
    assert "damaged" in system.web.get(system.parts.links.host()).text
    assert "damaged" in (me := system.browser("Anna")).get(f"/me/{system.person('Anna').id}").text
    assert (
        me.post(f"/me/{system.person('Anna').id}", data={"action": "away", "days": 1}).status_code
        == 303
    )
    assert system.mail_to("Anna")["Subject"] == "You are away"
    close_game(system.services, damaged)
    assert (system.table(damaged).running, system.mail()) == (False, [])
    assert system.move(sound).after.to_move == "blue"


def test_a_write_that_fails_late_undoes_the_whole_transaction(system):
    """On PostgreSQL nothing waits for a write's answer until the commit."""
    before, confirmed = system.everything_stored(), []
    with pytest.raises(Exception, match=r"(?i)unique"), system.store.transaction():
        system.store.database.after_commit(lambda: confirmed.append(True))
        system.services.consume_quota("anything", 1, 60)
        system.store.database.execute("INSERT INTO meta VALUES ('format', 'twice')")
    assert (system.everything_stored(), confirmed) == (before, [])


def test_an_exception_after_a_read_undoes_the_writes_before_it(system):
    before = system.everything_stored()
    with pytest.raises(ZeroDivisionError), system.store.transaction():
        system.store.meta.put("anything", "at all")
        system.store.meta.value("anything")
        raise ZeroDivisionError
    assert system.everything_stored() == before


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("WITH one AS (SELECT 1 AS n) SELECT n FROM one", [(1,)]),
        ("\n  select 1", [(1,)]),
        ("VALUES (1)", [(1,)]),
        ("INSERT INTO meta VALUES ('a', 'b') returning id", [("a",)]),
        ("WITH one AS (SELECT 'a' AS id) DELETE FROM meta WHERE id IN (SELECT id FROM one)", []),
    ],
    ids=range(5),
)
def test_a_statement_gives_its_rows_however_it_begins(system, sql, rows):
    database = system.store.database
    with database.dry_run():
        assert list(map(tuple, database.execute(sql))) == rows
    assert list(map(tuple, database.execute(sql))) == rows
