"""Players who know only the API, and who try again when a server is away."""

import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from http.client import HTTPException
from threading import Event
from typing import NamedTuple

import rfc8785

from pbem.log.aggregate import project
from pbem.log.chain import unseal
from pbem.notation.moves import attempt
from tests.support.games import random_move
from tests.support.servers import HOST_TOKEN, eventually

NO_ANSWER = None
PATIENCE = 120  # seconds without a move


class Confirmed(NamedTuple):
    game: str
    prompt: str
    move: str
    head: str | None  # None if the answer was lost, and a second try was told of the move


class Game:
    def __init__(self, created):
        self.id, self.aggregate = created["game"], None
        self.tokens = {seat["colour"]: seat["token"] for seat in created["seats"]}

    def follow(self, log):
        lines = map(json.loads, log.splitlines()[self.aggregate.version if self.aggregate else 0 :])
        unhashed = ({key: line[key] for key in line if key != "hash"} for line in lines)
        self.aggregate = reduce(project, map(unseal, map(rfc8785.dumps, unhashed)), self.aggregate)

    def choose(self):
        position = self.aggregate.position
        move = attempt(position, random_move(position, random.Random())).notation
        return self.tokens[position.to_move], {"prompt": self.aggregate.prompt, "move": move}


def new_game(with_bot=False):
    people = [{"name": name, "email": f"{name.lower()}@example.org"} for name in ("Anna", "Boris")]
    return {"players": [people[0], {"bot": True}] if with_bot else people, "start": True}


class _Stopped(Exception):
    pass


class Players:
    """Each thread takes a new game and a limit on its moves from `plans`, until there are none."""

    def __init__(self, servers, plans, threads=6):
        self.games, self.confirmed, self.statuses = [], [], Counter()
        self._servers, self._plans, self._threads = servers, plans, threads
        self._stopping = Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(self._threads)
        self._work = [self._pool.submit(self._play_plans) for _ in range(self._threads)]
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._pool.shutdown()
        self._are_done()

    def play_on(self, moves=float("inf")):
        """Wait for so many more moves, or for the last game to end."""
        wanted = len(self.confirmed) + moves
        while (so_far := len(self.confirmed)) < wanted and not self._are_done():
            eventually(lambda: len(self.confirmed) > so_far or self._are_done(), PATIENCE)

    def _are_done(self):
        """Raises what a thread has raised."""
        return len([each.result() for each in self._work if each.done()]) == self._threads

    def _play_plans(self):
        try:
            for plan, moves in self._plans:
                self._play(self._create(plan), moves)
        except _Stopped:
            pass

    def _create(self, plan):
        status, created = self._ask("", HOST_TOKEN, plan)
        assert status == 201, created
        self.games.append(created["game"])
        return Game(created)

    def _play(self, game, moves):
        while self._catch_up(game).prompt and game.aggregate.moves < moves:
            if game.tokens[game.aggregate.position.to_move]:
                self._move(game)
            else:
                time.sleep(0.05)  # the bot is thinking

    def _catch_up(self, game):
        status, log = self._ask(f"/{game.id}/log", HOST_TOKEN)
        assert status == 200, log
        game.follow(log)
        return game.aggregate

    def _move(self, game):
        token, body = game.choose()
        status, answer = self._ask(f"/{game.id}/moves", token, body)
        assert status == 200 or (status, answer.get("played")) == (409, body["move"]), answer
        self.confirmed.append(Confirmed(game.id, body["prompt"], body["move"], answer.get("head")))

    def _ask(self, path, token, body=None):
        while not self._stopping.is_set():
            try:
                status, answer = random.choice(self._servers).api(path, token, body)
            except (OSError, HTTPException):
                status = NO_ANSWER
            self.statuses[status] += 1
            if status not in (NO_ANSWER, 503):
                return status, answer
            time.sleep(0.05)
        raise _Stopped
