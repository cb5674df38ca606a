import socket
import time

import pytest

from pbem.service.games.outages import HEARTBEAT
from pbem.service.notifications.quiet import next_hour
from pbem.service.services import DAY
from tests.support.servers import HOST_TOKEN, Server, eventually


@pytest.fixture
def served(harness, on_sqlite):
    """`pbem serve` for the browser, and beside it the same store, to set games up and read mail.

    The server's mail port is closed, so all mail is left to the second.
    """
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with Server(
            on_sqlite | {"PBEM_SMTP_URL": f"smtp://127.0.0.1:{closed.getsockname()[1]}"}
        ) as server:
            site = harness(on_sqlite | {"PBEM_BASE_URL": server.url, "PBEM_HOST_TOKEN": HOST_TOKEN})
            site.now = next_hour(12, int(time.time()) + DAY, "UTC")  # out of the server's reach
            # With its heartbeat in the future too, an idle server writes nothing.
            eventually(lambda: site.store.meta.value(HEARTBEAT))
            site.store.meta.put(HEARTBEAT, str(site.now))
            yield site
