import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import reduce
from pathlib import Path

import pytest

from pbem.bootstrap import assemble
from pbem.log.record import project
from pbem.service.games.ending import close_game
from pbem.service.games.playing import play
from pbem.service.problems import Stale
from pbem.settings import load_settings
from pbem.store.schema import NewerStore
from tests.support.clubs import kinds


def test_a_restart_replays_to_the_live_state(club):
    game = club.new_game("Anna", "Boris", "Cyril")
    for _ in range(20):
        live = club.move(game).after
    club.restart()
    assert club.table(game).record.game == live


def test_an_event_and_its_mail_are_undone_together(club):
    game = club.new_game()
    before = club.everything_stored(), club.table(game).record
    with pytest.raises(ZeroDivisionError), club.store.transaction():
        club.move(game, "move red")
        raise ZeroDivisionError
    assert (club.everything_stored(), club.table(game).record) == before


def test_the_cache_follows_another_process_even_past_an_undone_move(club, harness):
    game = club.new_game()
    other = harness(club.environment)
    with pytest.raises(ZeroDivisionError), club.store.transaction():
        club.move(game, "move red")
        raise ZeroDivisionError
    for _ in range(3):
        other.move(game, "claim A1 red free" if _ == 0 else None)
    assert club.table(game).record == reduce(project, club.table(game).entries(), None)
    assert club.table(game).record.game.sections["A1"].owner == "red"


def test_a_prompt_accepts_one_move_from_many_threads_in_two_servers(club, harness):
    game = club.new_game()
    servers, prompt = [club, harness(club.environment)], club.table(game).record.prompt

    def attempt(number):
        try:
            with servers[number % 2].seated(game, "Anna") as (table, seat):
                return play(table, seat, prompt, "move white", "api")[1].notation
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
    assert len({(each.club.keys.secret_key, each.club.keys.host_token) for each in servers}) == 1


def test_the_store_and_its_secrets_are_for_their_owner_only(site):
    site.new_game()
    folder = Path(site.environment["PBEM_DATA_DIR"])
    assert [each.stat().st_mode & 0o077 for each in (folder, *folder.iterdir())] == [0] * 4


def test_a_newer_store_is_refused(club, harness):
    club.store.note("format", "2")
    with pytest.raises(NewerStore, match="format 2"):
        harness(club.environment)


def test_a_newer_file_is_left_untouched(harness, tmp_path):
    file = tmp_path / "pbem.sqlite"
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("CREATE TABLE meta AS SELECT 'format' AS id, '2' AS value")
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
def test_a_damaged_game_says_so_can_be_closed_and_stops_no_other(club, damage, seq):
    damaged, sound = club.new_game(), club.new_game("Cyril", "Dana")
    club.move(damaged)
    club.move(damaged)
    link = next(letter.link for letter in club.mail() if letter["X-PBEM-Game"] == damaged)
    sql, value = DAMAGE[damage]
    with club.store.transaction():
        club.store.database.execute(
            f"{sql} originator_id = ? AND originator_version = ?", (value, damaged, seq)
        )
    club.restart()

    assert kinds(club.mail(hours=24)) == [
        ("host", "host"),
        ("notice", "anna"),
        ("notice", "boris"),
        ("reminder", "cyril"),
    ]
    assert "damaged" in club.web.get(link).text
    assert "damaged" in club.web.get(club.parts.links.host()).text
    assert "damaged" in (me := club.browser("Anna")).get(f"/me/{club.person('Anna').id}").text
    assert (
        me.post(f"/me/{club.person('Anna').id}", data={"action": "away", "days": 1}).status_code
        == 303
    )
    close_game(club.club, damaged)
    assert (club.table(damaged).running, club.mail()) == (False, [])
    assert club.move(sound).after.to_move == "blue"


def test_a_write_that_fails_late_undoes_the_whole_transaction(club):
    """On PostgreSQL nothing waits for a write's answer until the commit."""
    before, confirmed = club.everything_stored(), []
    with pytest.raises(Exception, match=r"(?i)unique"), club.store.transaction():
        club.store.database.after_commit(lambda: confirmed.append(True))
        club.club.allows("anything", 1, 60)
        club.store.database.execute("INSERT INTO meta VALUES ('format', 'twice')")
    assert (club.everything_stored(), confirmed) == (before, [])


def test_an_exception_after_a_read_undoes_the_writes_before_it(club):
    before = club.everything_stored()
    with pytest.raises(ZeroDivisionError), club.store.transaction():
        club.store.note("anything", "at all")
        club.store.recall("anything")
        raise ZeroDivisionError
    assert club.everything_stored() == before
