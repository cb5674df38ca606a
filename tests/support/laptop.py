"""A host's own machine, with stand-ins for its browser and for systemd."""

import os
import signal
import sys
import tomllib
from contextlib import suppress
from urllib.parse import urljoin

import requests

from tests.support.forms import Forms
from tests.support.servers import Server, eventually

_SYSTEMCTL = """\
#!{python}
import os, re, shlex, subprocess, sys
print(*sys.argv[1:], file=open("{home}/calls", "a"))
if "restart" in sys.argv and not os.path.exists("{home}/denied"):
    unit = dict(re.findall(r"(\\w+)=(.*)", open("{home}/config/systemd/user/pbem.service").read()))
    own = dict(each.split("=", 1) for each in shlex.split(unit["Environment"]))
    log = open("{home}/service.log", "a")
    command = shlex.split(unit["ExecStart"])
    service = subprocess.Popen(command, env=os.environ | own, stdout=log, stderr=log)
    print(service.pid, file=open("{home}/services", "a"))
"""


def stand_in_for_systemd(home):
    """Returns a PATH with nothing else on it. `restart` really runs the unit."""
    (folder := home / "bin").mkdir(parents=True)
    for name in ("systemctl", "loginctl"):
        (folder / name).write_text(_SYSTEMCTL.format(python=sys.executable, home=home))
        (folder / name).chmod(0o755)
    return str(folder)


def end_services(home):
    with suppress(FileNotFoundError):
        for pid in (home / "services").read_text().split():
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)


class Laptop(Server):
    """`pbem serve --open` with no settings, as `start.py` runs it."""

    def __init__(self, home, provider=None):
        self.home, path = home, stand_in_for_systemd(home)
        (browser := home / "browser").write_text(f'#!/bin/sh\necho "$1" >> {home}/opened\n')
        browser.chmod(0o755)
        trust = {"SSL_CERT_FILE": str(provider.dovecot.authority)} if provider else {}
        settings = {
            **dict.fromkeys(("PBEM_CONFIG", "PBEM_HOST_TOKEN", "PBEM_TIMEZONE"), ""),
            **dict.fromkeys(("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), ""),
            "XDG_CONFIG_HOME": str(home / "config"),
            "XDG_DATA_HOME": str(home / "data"),
            "BROWSER": str(browser),
            "PATH": path,
        }
        super().__init__(settings | trust, "--open")
        self.data_dir = home / "data" / "pbem"

    def __exit__(self, *_):
        end_services(self.home)
        print(self.output)  # shown if the test has failed
        super().__exit__()

    def start(self):
        before = len(self.opened)
        self.launch()
        eventually(lambda: self.opened[before:] or self.process.poll() is not None)

    @property
    def opened(self):
        file = self.home / "opened"
        return file.read_text().split() if file.exists() else []

    @property
    def saved(self):
        return tomllib.loads((self.home / "config" / "pbem" / "pbem.toml").read_text())

    def visit(self, path=""):
        return Page.at(self.opened[-1] + path)


class Page:
    """A page in a browser without scripts. It waits while the page says that it is working."""

    def __init__(self, response):
        def settled():
            nonlocal response
            if "Refresh" in response.headers:
                response = _request("GET", response.url)
            return "Refresh" not in response.headers

        eventually(settled)
        self.response, self.url, self.text = response, response.url, response.text

    @classmethod
    def at(cls, url):
        return cls(_request("GET", url))

    def press(self, label, files=None, **typed):
        address, fields = Forms(self.response).of(label, **typed)
        return Page(_request("POST", urljoin(self.url, address), data=fields, files=files))

    def follow(self, label):
        link = self.text.partition(f">{label}</a>")[0].rpartition('href="')[2].partition('"')[0]
        return Page.at(urljoin(self.url, link.replace("&amp;", "&")))


def _request(method, url, **options):
    with requests.Session() as session:
        session.trust_env = False  # no proxy
        return session.request(method, url, timeout=60, **options)
