"""How long a move takes while somebody else keeps the server busy."""

import multiprocessing
import smtplib
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from multiprocessing.synchronize import Event
from statistics import median

from benchmarks.speed.bench import Bench, opened, serving
from benchmarks.speed.client import Client, cookie_of, seconds_for
from benchmarks.speed.inbox import Inbox, TurnMail
from benchmarks.speed.report import Figure, at_most, timing
from benchmarks.speed.scripts import (
    MIDGAME,
    TO_THE_END,
    against_the_bot,
    dawdling,
    new_script,
    page_of,
    turn_page,
)
from benchmarks.speed.weight import first_press
from pbem.bootstrap import Parts
from pbem.mail.reading.limits import MAX_LINES, MAX_TEXT_BYTES
from pbem.mail.reading.reply import MAX_OWN_CHARACTERS
from pbem.service.games.hints import ask_for_hint, hint_for
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.review import review_of
from pbem.service.people.tokens import TABLE
from tests.support.servers import eventually, free_port

_SAMPLES = 60
_PAUSE = 0.03  # between moves, so that they fall on any moment of the other's request
# Each is just within a limit on size, so it is not turned away unread. None plays a move.
_REPLIES = {
    "words": ("text/plain", "wood for " * (MAX_OWN_CHARACTERS // 9 - 1)),
    "HTML": ("text/html", "<p>a</p>" * (MAX_TEXT_BYTES // 8 - 1)),
    "lines": (
        'multipart/mixed; boundary="b"',
        "--b\r\n\r\nhello\r\n--b\r\nContent-Type: image/png\r\n\r\n"
        + f"{'A' * 48}\r\n" * (MAX_LINES - 100)
        + "--b--",
    ),
}


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    mail_port = free_port()
    store = bench.new_store(database) | {"PBEM_INBOUND_URL": f"smtp://127.0.0.1:{mail_port}"}
    with opened(store) as parts:
        with Inbox() as inbox, serving(store, inbox.url) as server:
            script = new_script(parts.services, MIDGAME, 1)
            with closing(Client(server.port)) as client:
                mail = inbox.wait_for(client.move(script)["head"])
        with serving(store) as server:  # now no mail is drawn, so only the loop is at work
            loops = {
                f"loops on {what}": partial(_fetch, server.port, *page)
                for what, page in _pages(parts, server.port).items()
            }
            for what in _REPLIES:
                loops[f"sends replies of the most {what}"] = partial(_reply, mail_port, mail, what)
            moves = partial(_moves, parts, server.port, bench.sized(_SAMPLES))
            idle = moves()
            for what, loop in loops.items():
                with _looping(loop):
                    busy = moves()
                name, against = f"A move on {database} while another {what}", timing(idle)
                yield at_most(5, name, timing(busy), against, median(busy) / median(idle))


def _moves(parts: Parts, port: int, samples: int) -> list[float]:
    script, times = new_script(parts.services, MIDGAME, samples + 1, dawdling), []
    with closing(Client(port)) as client:
        while script.moves:
            time.sleep(_PAUSE)
            times.append(seconds_for(client.move, script))
    return times[1:]


def _pages(parts: Parts, port: int) -> dict[str, tuple[str, str]]:
    """Each page's path and cookie."""
    services = parts.services
    script = new_script(services, 1_000, 0, dawdling)
    long, table = turn_page(services, script), load_table(services, script.game)
    with closing(Client(port)) as client:
        press = first_press(client.fetch(long))
    waiting = next(seat for seat in table.seats if seat != table.to_move)
    person = table.person(waiting)
    assert person
    cookie = cookie_of(parts, person)
    return {
        "a 1,000-turn game's turn page": (long, ""),
        "a press on it": (long + press, ""),
        "its history": (f"{long}/history", ""),
        "its CSV": (f"{long}/export/csv", ""),
        "a hint": (_hint(parts), ""),
        "a plan": (f"/t/{waiting.id}/plan", cookie),
        "a review": (_review(parts), ""),
        "their own page": (f"/me/{person.id}", cookie),
        "their game, signed in": (f"/t/{waiting.id}", cookie),
    }


def _hint(parts: Parts) -> str:
    services, game = parts.services, against_the_bot(parts.services).row.id
    eventually(lambda: (seat := load_table(services, game).to_move) and seat.person)
    with lock_table(services, game) as table:
        seat = table.players[0]
        ask_for_hint(table, seat)
    eventually(lambda: (hint := hint_for(table, seat)) and hint.move)
    return page_of(table, seat, str(table.aggregate.prompt)) + "/hint"


def _review(parts: Parts) -> str:
    services = parts.services
    table = load_table(services, new_script(services, TO_THE_END).game)
    eventually(lambda: review_of(table) is not None, seconds=600)
    return page_of(table, table.seats[0], TABLE) + "/review"


def _fetch(port: int, path: str, cookie: str, begun: Event) -> None:
    client = Client(port)
    client.cookie = cookie
    while client.fetch(path):
        begun.set()


def _reply(port: int, mail: TurnMail, what: str, begun: Event) -> None:
    kind, text = _REPLIES[what]
    with smtplib.SMTP("127.0.0.1", port, "localhost") as server:
        for number in count():  # a second copy of a mail would not be read
            headers = f"From: {mail.player}\r\nMessage-ID: <{what}{number}@example.org>\r\n"
            raw = f"{headers}Content-Type: {kind}\r\n\r\n{text}\r\n".encode()
            server.sendmail(mail.player, mail.reply_to, raw)
            begun.set()


@contextmanager
def _looping(loop: Callable[[Event], None]) -> Iterator[None]:
    """In a process of its own, so that it does not slow the client that is timed."""
    context = multiprocessing.get_context("spawn")
    begun = context.Event()
    process = context.Process(target=loop, args=[begun])
    process.start()
    try:
        eventually(lambda: begun.is_set() or not process.is_alive())
        yield
        if not process.is_alive():
            raise RuntimeError("the loop broke off")
    finally:
        process.kill()
        process.join()
