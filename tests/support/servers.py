"""Real processes and sockets: `pbem` itself, and an SMTP server that keeps what it gets."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request

from aiosmtpd.controller import Controller

from tests.support.harness import Letter

HOST_TOKEN = "a-host-token-that-is-long-enough-for-tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=60):
    """The condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return value


def environment_with(settings):
    """Never the developer's own settings, which may name a real mail account."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PBEM_")}
    return inherited | {"PBEM_CONFIG": os.devnull} | settings


def pbem(settings, *arguments, **options):
    """Run a command to its end. Its output is text unless `text=False`."""
    command = [sys.executable, "-m", "pbem", *map(str, arguments)]
    options = {"capture_output": True, "text": True, "timeout": 120} | options
    return subprocess.run(command, env=environment_with(settings), **options)


def fetch(url, data=None, headers=None, method=None):
    """Status and body, after redirects."""
    request = urllib.request.Request(url, data, headers or {}, method=method)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, timeout=60
        ) as answer:
            return answer.status, answer.read()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read()


class Server:
    """`pbem serve`, on a port that it keeps across restarts."""

    def __init__(self, settings, *options):
        self._options = options
        self.settings = {"PBEM_HOST_TOKEN": HOST_TOKEN, "PBEM_TIMEZONE": "UTC", **settings}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._output = tempfile.TemporaryFile("a+")  # noqa: SIM115  # closed on exit

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._output.close()

    @property
    def output(self):
        self._output.seek(0)
        return self._output.read()

    def launch(self):
        command = [sys.executable, "-m", "pbem", "serve", "--port", str(self.port), *self._options]
        environment = environment_with(self.settings)
        self.process = subprocess.Popen(
            command, env=environment, stdout=self._output, stderr=self._output
        )

    def start(self):
        self.launch()
        eventually(self.is_up)

    def is_up(self):
        assert self.process.poll() is None, self.output
        try:
            return fetch(f"{self.url}/healthz")[0] == 200
        except OSError:
            return False

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def run(self, *arguments, **options):
        return pbem(self.settings, *arguments, **options)

    def api(self, path, token=HOST_TOKEN, body=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        status, answer = fetch(f"{self.url}/api/games{path}", data, headers)
        return status, answer if path.endswith("/log") else json.loads(answer)


class MailServer:
    """`refusals` and `data_refusals` map a recipient to their answer at RCPT and after DATA."""

    def __init__(self, **options):
        self.port, self._options = free_port(), options
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.letters, self.refusals, self.data_refusals = [], {}, {}

    def __enter__(self):
        self._controller = Controller(
            self,
            "127.0.0.1",
            self.port,
            ready_timeout=30,
            server_hostname="localhost",
            **self._options,
        )
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if refusal := self.data_refusals.get(envelope.rcpt_tos[0]):
            return refusal
        self.letters.append(Letter(envelope.original_content, envelope.mail_from))
        return "250 OK"

    def letter(self, number):
        return eventually(lambda: self.letters[number:])[0]
