import socket
import threading
import time

import pytest
from werkzeug.serving import make_server

from pbem.service.notifications.quiet import next_hour
from pbem.service.services import DAY
from tests.support.servers import HOST_TOKEN, Server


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
            yield site


class Line:
    """The way to a server in this process. It can hold answers back, and sees every post."""

    def __init__(self):
        self.site, self.delay = None, 0
        self.stored_after_posts, self.paths = [], []
        self.drops_no_store = False  # as if the browser paid no heed to it

    def __call__(self, environ, start_response):
        self.paths.append(path := environ["PATH_INFO"])

        def start(status, headers, *rest):
            dropped = [("Cache-Control", "no-store")] if self.drops_no_store else []
            return start_response(status, [each for each in headers if each not in dropped], *rest)

        answer = self.site.app(environ, start)
        if environ["REQUEST_METHOD"] == "POST":
            self.stored_after_posts.append(self.site.everything_stored())
        if not path.startswith("/static/"):
            time.sleep(self.delay)
        return answer


@pytest.fixture
def line(harness, on_sqlite):
    line = Line()
    server = make_server("127.0.0.1", 0, line, threaded=True)
    line.site = harness(on_sqlite | {"PBEM_BASE_URL": f"http://127.0.0.1:{server.port}"})
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield line
    server.shutdown()


@pytest.fixture(autouse=True)
def closed_tabs(browser):
    """An open page would go on asking its server for news."""
    yield
    for context in browser.contexts:
        context.close()
