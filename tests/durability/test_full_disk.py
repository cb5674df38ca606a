"""The kernel's limit on a file's size stands for a full disk: a write stops short, then fails."""

import resource
from pathlib import Path

import pytest

from tests.durability.checks import assert_nothing_is_lost, opened
from tests.durability.players import Confirmed, Game, new_game
from tests.support.servers import Server

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="prlimit needs Linux")


def limit_files(server, size):
    _, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size or hard, hard))


def test_a_full_disk_refuses_the_move_and_play_resumes_when_there_is_room(on_sqlite, mail):
    confirmed = []

    def log():
        status, lines = server.api(f"/{game.id}/log")
        assert status == 200
        return lines

    def play(token, body):
        status, answer = server.api(f"/{game.id}/moves", token, body)
        if status == 200:
            confirmed.append(Confirmed(game.id, body["prompt"], body["move"], answer["head"]))
            game.follow(log())
        return status, answer.get("error")

    with Server(on_sqlite | {"PBEM_SMTP_URL": mail.url}) as server:
        game = Game(server.api("", body=new_game())[1])
        game.follow(log())
        largest = max(each.stat().st_size for each in Path(on_sqlite["PBEM_DATA_DIR"]).iterdir())
        limit_files(server, largest + 150_000)  # room for a few moves, and a part of one more
        while (outcome := play(*(move := game.choose())))[0] == 200:
            before = log()
        assert outcome == (503, "unavailable")
        assert log() == before

        limit_files(server, None)
        assert play(*move) == play(*game.choose()) == (200, None)
        assert_nothing_is_lost(server, mail, confirmed, kills=0)
        with opened(server) as parts:
            (verdict,) = parts.services.store.database.execute("PRAGMA integrity_check")
            assert tuple(verdict) == ("ok",)
