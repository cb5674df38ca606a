"""A planned move, by a file, loses nothing and leaves one copy acting."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from pbem.backups.moving import move_out
from pbem.bot.choice import greedy_move
from pbem.log.events import MovePlayed
from pbem.store.retirement import Retired
from tests.support.backups import back_up_after, lose_store, run
from tests.support.harness import kinds
from tests.support.servers import eventually


@pytest.fixture
def new(tmp_path):
    return {"PBEM_DATA_DIR": str(tmp_path / "new"), "PBEM_BACKUP_DIR": str(tmp_path / "new-kept")}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "games.backup"


def test_links_replies_dice_and_waiting_mail_go_on_and_the_old_copy_says_why_not(
    system, harness, new, file
):
    by_link, by_reply = system.new_game(), system.new_game("Cyril", "Dana")
    turns = {each["X-PBEM-Game"]: each for each in system.mail()}
    system.new_game("Emil", "Filip")  # its mail has not left yet
    rows = list(system.store.games.all())
    assert "name a file" in run(system.environment, "move-out", status=1)
    run(system.environment, "move-out", file)
    assert "go on where they stopped" in run(new, "restore", file)

    site = harness(new)
    assert list(site.store.games.all()) == rows
    assert kinds(site.mail()) == [("turn", "emil")]
    reply = turns[by_reply].reply(greedy_move(site.table(by_reply).aggregate.position))
    move = {"move": greedy_move(site.table(by_link).aggregate.position)}
    assert site.receive(reply) == "played"
    assert site.web.post(turns[by_link].link, data=move).status_code == 303

    answer = system.web.post(turns[by_link].link, data=move)
    assert (answer.status_code, "moved to another machine" in answer.text) == (503, True)
    assert "moved to another machine" in system.web.get("/healthz").json["message"]
    for act in (lambda: system.receive(reply), system.mail, system.parts.note_as_serving):
        with pytest.raises(Retired, match="moved to another machine"):
            act()
    assert "moved to another machine" in run(system.environment, "end", by_link, status=1)
    assert list(system.store.games.all()) == rows


def test_every_move_that_was_confirmed_during_the_move_arrives(system, harness, new, file):
    games = [system.new_game(f"A{n}", f"B{n}") for n in range(3)]
    confirmed = dict.fromkeys(games, 0)

    def play(game):
        with suppress(Retired):
            while system.table(game).running:
                system.move(game)
                confirmed[game] += 1

    with ThreadPoolExecutor(3) as pool:
        players = [pool.submit(play, game) for game in games]
        eventually(lambda: all(confirmed.values()))
        move_out(system.parts.backups, file)
    assert [each.result() for each in players] == [None] * 3
    run(new, "restore", file)
    site = harness(new)
    assert {game: site.table(game).row.head for game in games} == {
        game: system.table(game).row.head for game in games
    }
    assert {game: len(moves_in(site, game)) for game in games} == confirmed


def moves_in(site, game):
    return [each for each in site.table(game).entries() if isinstance(each.event, MovePlayed)]


def test_a_move_that_is_called_off_loses_nothing(site, file):
    game = site.new_game()
    row = site.table(game).row
    run(site.environment, "move-out", file)
    assert "go on where they stopped" in run(site.environment, "restore")
    assert site.table(game).row == row
    site.move(game)


def test_the_file_of_a_move_is_an_ordinary_backup_once_the_games_have_gone_on(
    site, harness, new, file
):
    game = site.new_game()
    run(site.environment, "move-out", file)
    run(new, "restore", file)
    moved = harness(new)
    assert back_up_after(moved)
    moved.move(game)
    lose_store(moved)
    assert "tells the players" in run(new, "restore", file)
    assert harness(new).table(game).row.secret != site.table(game).row.secret


def test_the_games_stay_if_their_last_backup_cannot_be_made(harness, on_sqlite, tmp_path, file):
    (tmp_path / "disk").touch()
    site = harness(on_sqlite | {"PBEM_BACKUP_DIR": str(tmp_path / "disk" / "backups")})
    game = site.new_game()
    run(site.environment, "move-out", file, status=1)
    site.move(game)
