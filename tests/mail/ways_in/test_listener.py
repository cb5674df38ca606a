import smtplib
import socket
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from pbem.mail.endpoint import Endpoint
from pbem.mail.reading.limits import MAX_BYTES
from pbem.mail.receiving.listener import MAX_CONNECTIONS, MAX_RECIPIENTS, listening
from pbem.mail.receiving.receiver import Receiver
from tests.support.servers import eventually, free_port, pbem

ANNA, PLAIN = "anna@example.org", "play@games.example.org"


@pytest.fixture(params=["smtp", "lmtp"])
def door(request):
    return Endpoint(request.param, "127.0.0.1", free_port())


@pytest.fixture
def client(door, site):
    with listening(door, site.parts.receiver), connect(door) as client:
        yield client


def connect(door):
    kind = smtplib.LMTP if door.scheme == "lmtp" else smtplib.SMTP
    client = kind(door.host, door.port, "example.org", timeout=30)
    client.ehlo()
    return client


def offer(client, raw, *recipients, sender=ANNA):
    """The codes that answer the mail's data."""
    client.mail(sender)
    assert all(client.rcpt(each)[0] == 250 for each in recipients)
    codes = [client.data(raw)[0]]
    if isinstance(client, smtplib.LMTP):
        codes += [client.getreply()[0] for _ in recipients[1:]]
    assert client.docmd("RCPT", f"TO:<{PLAIN}>")[0] == 503  # no answer is left over
    return codes


def each_recipient(door, code):
    return [code] * (2 if door.scheme == "lmtp" else 1)


def test_a_move_is_stored_by_the_time_it_is_accepted(client, door, turn):
    hidden = turn.letter.reply(turn.move, To=PLAIN, In_Reply_To=None)
    assert offer(client, hidden, turn.address.upper(), PLAIN) == each_recipient(door, 250)
    assert turn.is_played()


def test_nothing_is_relayed(client):
    client.mail(ANNA)
    for other in ("boris@example.org", "play@example.org", "playful@games.example.org", "play"):
        assert client.rcpt(other)[0] == 550
    assert client.docmd("DATA")[0] == 503


def test_an_empty_sender_plays_nothing(client, turn):
    assert offer(client, turn.reply, turn.address, sender="") == [250]
    assert not turn.is_played()


def test_mail_is_put_off_while_the_store_is_down(client, door, turn, store_down, caplog):
    with store_down():
        assert offer(client, turn.reply, turn.address, PLAIN) == each_recipient(door, 451)
    assert not turn.is_played()
    assert "store is unavailable" in caplog.text
    assert turn.address not in caplog.text
    assert offer(client, turn.reply, turn.address) == [250]
    assert turn.is_played()


@pytest.mark.parametrize(
    "raw",
    [b"\r\n", b".a\r\n.\r\n..\r\nb.\r\n", b"a\nb\r.\r\n", b"x" * 3_000_000 + b".\r\n"],
    ids=["blank", "dots", "bare line ends", "long line"],
)
def test_the_bytes_arrive_as_they_were_sent(raw, client, monkeypatch):
    arrived = []
    monkeypatch.setattr(Receiver, "receive", lambda _, raw, *envelope: arrived.append(raw))
    assert offer(client, raw, PLAIN) == [250]
    assert arrived == [raw]


def test_an_announced_excess_is_refused_before_it_is_sent(client):
    assert client.mail(ANNA, [f"SIZE={MAX_BYTES + 1}"])[0] == 552


def test_an_endless_line_is_refused_and_not_kept_in_memory(client):
    client.mail(ANNA)
    client.rcpt(PLAIN)
    client.docmd("DATA")
    tracemalloc.start()
    for _ in range(2 * MAX_BYTES // 2**20):
        client.send(b"x" * 2**20)
    client.send(b"\r\n.\r\n")
    code = client.getreply()[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (code, client.noop()[0]) == (552, 250)
    assert peak < MAX_BYTES / 4


def test_recipients_are_bounded(client):
    client.mail(ANNA)
    codes = [client.rcpt(PLAIN)[0] for _ in range(MAX_RECIPIENTS + 1)]
    assert codes == [250] * MAX_RECIPIENTS + [452]


def test_connections_are_bounded_and_given_back(client, door, caplog):
    def greeting():
        with socket.create_connection((door.host, door.port), timeout=30) as connection:
            return connection.recv(3)

    with ExitStack() as stack:
        for _ in range(MAX_CONNECTIONS - 1):
            stack.enter_context(connect(door))
        assert greeting() == b"421"
    eventually(lambda: greeting() == b"220")
    assert not caplog.records


def test_a_slow_store_holds_up_nobody_and_a_stop_waits_for_it(door, site, turn, monkeypatch):
    begun, may_finish, receive = threading.Event(), threading.Event(), Receiver.receive

    def slowly(*arguments):
        begun.set()
        may_finish.wait(30)
        return receive(*arguments)

    monkeypatch.setattr(Receiver, "receive", slowly)
    with ThreadPoolExecutor() as pool, listening(door, site.parts.receiver):
        sender = connect(door)
        refused = pool.submit(sender.sendmail, ANNA, turn.address, turn.reply)
        assert begun.wait(30)
        with connect(door) as other:
            assert other.noop()[0] == 250
        assert not refused.done()
        threading.Timer(0.2, may_finish.set).start()
    sender.close()
    assert refused.result() == {}
    assert turn.is_played()


def test_a_port_in_use_stops_the_start_with_one_line(on_sqlite):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        url = f"lmtp://127.0.0.1:{taken.getsockname()[1]}"
        done = pbem(on_sqlite | {"PBEM_INBOUND_URL": url}, "serve", "--port", 0)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "PBEM_INBOUND_URL: cannot listen" in line


@pytest.mark.parametrize(
    "body",
    [b"", b"\r\n", b"a\r\n", b"\r\n" * 5000, b"Hi.\r\n\r\n" * 5000, b".\r\n..\r\n" * 5000],
    ids=len,
)
def test_a_mail_arrives_whole_wherever_its_dots_stand(client, monkeypatch, body):
    arrived = []
    monkeypatch.setattr(Receiver, "receive", lambda _, raw, *envelope: arrived.append(raw))
    client.mail(ANNA)
    client.rcpt(PLAIN)
    assert client.docmd("DATA")[0] == 354
    client.send(smtplib._quote_periods(body) + b".\r\n")
    assert (client.getreply()[0], arrived) == (250, [body])
