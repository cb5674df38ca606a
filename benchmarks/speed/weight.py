"""The bytes that a player is sent, against the release's for the very same games."""

import html
import re
from collections.abc import Iterator
from contextlib import closing
from statistics import median

from benchmarks.speed import release
from benchmarks.speed.bench import SQLITE, Bench, Environment, serving
from benchmarks.speed.client import Client, text_of
from benchmarks.speed.inbox import Inbox
from benchmarks.speed.report import Figure
from tests.support.servers import free_port

_GAMES = 9
_MOST_KILOBYTES = {"The turn page": 30, "A press on it": 30, "That turn's mail": 90}
_DRAWING = re.compile(r'data-drawing="(\w+)')
_PRESS = re.compile(r'href="[^"?]*(\?move=[^"#]+)')


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    old = release.new_store(bench, SQLITE)
    pages = release.errand(old, "last_rounds", bench.sized(_GAMES), 4, gives=dict[str, str])
    sides = [_kilobytes(store, pages) for store in (release.copy_for_today(bench, old), old)]
    for (what, most), ours, theirs in zip(_MOST_KILOBYTES.items(), *sides, strict=True):
        yield Figure(
            f"{what}, in the last round of four players",
            f"{ours:.0f} KB",
            f"{release.RELEASE}: {theirs:.0f} KB",
            ours / theirs,
            f"at most {most} KB",
            ours <= most,
        )


def _kilobytes(store: Environment, pages: dict[str, str]) -> list[float]:
    sizes = []
    # A server that takes replies also puts a `mailto:` link beside each ready move.
    store = store | {"PBEM_INBOUND_URL": f"smtp://127.0.0.1:{free_port()}"}
    with (
        Inbox() as inbox,
        serving(store, inbox.url) as server,
        closing(Client(server.port)) as client,
    ):
        for head, path in pages.items():
            client.drawings_held = ""
            page = client.fetch(path)
            client.drawings_held = " ".join(_DRAWING.findall(text_of(page)))
            pressed = client.fetch(path + first_press(page))
            sizes.append((len(page), len(pressed), inbox.wait_for(head).size))
    return [median(each) / 1000 for each in zip(*sizes, strict=True)]


def first_press(page: bytes) -> str:
    """The query of the first link that adds a step to the move."""
    return html.unescape(_PRESS.findall(text_of(page))[0])
