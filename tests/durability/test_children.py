"""A child process that hangs is replaced, and keeps no server from ending."""

import os
import signal
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from pbem import workers
from pbem.scheduler.thinking import BotProcess
from tests.support.servers import Server, eventually

pytestmark = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="this needs Linux")


def test_a_stopped_bot_is_replaced():
    with closing(BotProcess()) as bot:
        first = bot.run(os.readlink, "/proc/self")
        os.kill(int(first), signal.SIGSTOP)
        with pytest.MonkeyPatch.context() as patch, pytest.raises(ChildProcessError):
            patch.setattr(bot, "_patience", 0.1)
            bot.run(len, bytes(1_000_000))  # more than the pipe holds
        assert not Path("/proc", first).exists()
        assert bot.run(os.readlink, "/proc/self") != first


def test_a_stopped_worker_is_replaced_and_does_not_hold_up_the_end(monkeypatch):
    def children():
        return {each.pid for each in workers.multiprocessing.active_children()}

    monkeypatch.setattr(workers, "_LOOK_SECONDS", 0.05)
    with workers.workers(1, partial(time.sleep, 600)):
        (first,) = children()
        os.kill(first, signal.SIGSTOP)
        eventually(lambda: children() - {first})
        assert not Path("/proc", str(first)).exists()
    assert not children()


def children_of(server, marker):
    lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    pids = [pid for each in lists for pid in each.read_text().split()]
    return [int(pid) for pid in pids if marker in Path("/proc", pid, "cmdline").read_bytes()]


def test_sigterm_ends_a_server_whose_bot_is_stopped(site, on_sqlite):
    site.now = int(time.time())
    with Server(on_sqlite) as server:
        game = site.new_game("bot", "Anna")
        eventually(lambda: site.table(game).aggregate.moves)
        (bot,) = children_of(server, b"thinking")
        os.kill(bot, signal.SIGSTOP)
        game = site.new_game("bot", "Anna")
        prompt = site.table(game).aggregate.prompt
        eventually(lambda: site.store.counters.get(f"bot:{game}:{prompt}"))
        assert server.stop() == 0
    assert not Path("/proc", str(bot)).exists()


def test_sigterm_ends_a_server_whose_worker_is_stopped(on_sqlite):
    with Server(on_sqlite, "--workers", "2") as server:
        (worker,) = eventually(lambda: children_of(server, b"spawn_main"))
        eventually(lambda: len(list(Path(f"/proc/{worker}/task").iterdir())) > 8)  # it serves
        os.kill(worker, signal.SIGSTOP)
        assert server.stop() == 0
    assert not Path("/proc", str(worker)).exists()
