import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import dkim
import pytest
import trustme

from pbem.mail.doctor.links import check_links
from pbem.mail.doctor.probes import Prober
from pbem.mail.doctor.round_trip import RoundTripCheck
from pbem.mail.endpoint import Endpoint
from pbem.present.links import Links
from tests.support.servers import MailServer, Server, free_port, pbem


def doctor(settings, wait=30):
    """Its exit code, and its lines by topic."""
    done = pbem(settings, "doctor", "--wait", wait)
    assert "Traceback" not in done.stderr
    lines = re.findall(r"^((?:ok|note|FIX) +(\w+):.*)", done.stdout, re.MULTILINE)
    return done.returncode, {topic: line for line, topic in lines}


def post_findings(site):
    parts = site.parts
    check = RoundTripCheck(
        parts.receiver, parts.postman.transport, parts.settings.inbound_url, None, 30
    )
    return {each.topic: each for each in check.findings()}


@pytest.fixture
def nobody_serves(on_sqlite):
    return on_sqlite | {"PBEM_BASE_URL": f"http://127.0.0.1:{free_port()}"}


def test_a_local_trial_is_well_served_or_not_and_leaves_nothing_behind(on_sqlite, site):
    with Server(on_sqlite) as server:
        code, said = doctor(server.settings)
    assert code == 0
    assert said["Links"] == f"ok    Links: {server.url} reaches this server."
    assert "local trial" in said["Sending"]
    code, said = doctor(on_sqlite)
    assert code == 0
    assert "not running" in said["Links"]
    assert (site.parts.mailbox.newest(), site.store.people.count()) == ([], 0)


def test_each_fault_names_its_setting(nobody_serves, account):
    code, said = doctor(
        nobody_serves
        | {
            "PBEM_SMTP_URL": f"smtp://127.0.0.1:{free_port()}",
            "PBEM_INBOUND_URL": account.url(password="mistyped"),
        }
    )
    assert code == 1
    assert re.match("FIX.*PBEM_BASE_URL", said["Links"])
    assert re.match("FIX.*PBEM_SMTP_URL", said["Sending"])
    assert re.match("FIX.*does not accept the address.*PBEM_INBOUND_URL", said["Receiving"])


@pytest.mark.parametrize(
    ("spoilt", "topic"),
    [("pbem.sqlite", "Store"), ("Maildir", "Sending"), ("pbem.toml", "Settings")],
)
def test_a_spoilt_file_is_found(spoilt, topic, nobody_serves, tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "pbem.toml").touch()
    (data / spoilt).write_text("spoilt " * 100)
    code, said = doctor(nobody_serves | {"PBEM_CONFIG": str(data / "pbem.toml")})
    assert code == 1
    assert said[topic].startswith("FIX")


def test_another_pbem_is_not_taken_for_this_one(site, tmp_path):
    with Server({"PBEM_DATA_DIR": str(tmp_path / "other")}) as other:
        found = check_links(site.services, Links(site.services, other.url), True, None)
    assert (found.verdict, "another server" in found.text) == ("FIX", True)


def links_through(site, status, location=""):
    """What doctor says of a web server that has one answer to everything."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Location", location + self.path)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as web:
        threading.Thread(target=web.serve_forever, args=[0.02], daemon=True).start()
        links = Links(site.services, f"http://127.0.0.1:{web.server_port}")
        found = check_links(site.services, links, True, None)
        web.shutdown()
    return str(found)


@pytest.mark.parametrize(("status", "advice"), [(200, "another server"), (502, "proxy at its")])
def test_a_web_server_that_is_not_ours_is_a_fault(status, advice, site):
    assert re.match(f"FIX.*{advice}", links_through(site, status))


def test_a_redirect_is_a_fault_that_names_its_target(site, on_sqlite):
    with Server(on_sqlite) as server:
        assert links_through(site, 301, server.url).endswith(f"to {server.url} [PBEM_BASE_URL]")


@pytest.mark.parametrize("way", ["lmtp", "imap"])
def test_mail_is_read_back_with_no_server_running(way, site, postfix, account):
    site.restart(PBEM_SMTP_URL=postfix.url, PBEM_INBOUND_URL=postfix.start(way, account))
    assert "Plus addresses work" in post_findings(site)["Receiving"].text
    assert account.uids("UNSEEN") == []


def test_a_mail_server_without_plus_addresses_is_found(site, postfix):
    way_in = postfix.start("lmtp", recipient_delimiter="")
    site.restart(PBEM_SMTP_URL=postfix.url, PBEM_INBOUND_URL=way_in)
    found = post_findings(site)["Receiving"]
    assert (found.verdict, "recipient_delimiter" in found.text) == ("FIX", True)


def test_the_probe_has_the_sender_that_real_mail_has(site):
    with MailServer() as smtp:
        site.restart(PBEM_SMTP_URL=smtp.url)
        site.new_game()
        site.mail()
        Prober(site.parts.receiver, site.parts.postman.transport, None).send()
    real, probe = (each.return_path for each in smtp.letters)
    assert (probe[:6], len(probe)) == (real[:6], len(real))


def test_a_provider_that_drops_the_token_is_noted(site):
    class Dropping:
        @contextmanager
        def session(self):
            yield lambda envelope: site.receive(re.sub(rb"play\+\w+", b"play", envelope.raw))

    _, found = RoundTripCheck(
        site.parts.receiver, Dropping(), Endpoint("pipe"), None, 30
    ).findings()
    assert (found.verdict, "In-Reply-To" in found.text) == ("note", True)


def test_mail_that_never_comes_back_is_a_fault(nobody_serves):
    with MailServer() as smtp:
        settings = nobody_serves | {"PBEM_SMTP_URL": smtp.url, "PBEM_INBOUND_URL": "pipe:"}
        _, said = doctor(settings, wait=0.2)
    assert said["Sending"].startswith("ok")
    assert re.match("FIX.*did not come back", said["Receiving"])


def test_the_printed_dkim_record_verifies_our_mail(nobody_serves, tmp_path):
    trustme.CA(key_type=trustme.KeyType.RSA).private_key_pem.write_to_path(tmp_path / "key")
    with MailServer() as smtp:
        signing = {"PBEM_SMTP_URL": smtp.url, "PBEM_DKIM_KEY": str(tmp_path / "key")}
        printed = pbem(nobody_serves | signing, "doctor").stdout
    name, strings = re.search(r"^(\S+) TXT (.*)", printed, re.MULTILINE).groups()
    dns = {name.encode(): "".join(re.findall('"(.*?)"', strings)).encode()}
    assert dkim.verify(smtp.letter(0).raw, dnsfunc=lambda name, timeout: dns[name])
