import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from pbem.mail.endpoint import Endpoint, parse_endpoint, parse_server
from pbem.setup.autoconfig import look_up
from pbem.setup.providers import PROVIDERS, provider_of, user_name

CONFIG = """<clientConfig><emailProvider>
<incomingServer type="imap"><hostname>open.example.org</hostname><port>143</port>
  <socketType>plain</socketType></incomingServer>
<incomingServer type="imap"><hostname>imap.%EMAILDOMAIN%</hostname><port>993</port>
  <socketType>SSL</socketType><username>%EMAILLOCALPART%</username></incomingServer>
<outgoingServer type="smtp"><hostname>smtp.example.org</hostname><port>587</port>
  <socketType>STARTTLS</socketType><username>%EMAILADDRESS%</username></outgoingServer>
</emailProvider></clientConfig>"""


def test_the_first_source_that_names_encrypted_servers_is_used(tmp_path):
    (tmp_path / "page").write_text("<html>Welcome")
    (tmp_path / "example.org").write_text(CONFIG)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as web:
        threading.Thread(target=web.serve_forever, args=[0.02], daemon=True).start()
        sources = [f"http://127.0.0.1:{web.server_port}/{each}" for each in ("none", "page", "{}")]
        found, missing = look_up("example.org", sources), look_up("example.net", sources)
        web.shutdown()
    assert (found.imap, found.smtp, missing) == (
        "imaps://imap.example.org:993",
        "smtp+starttls://smtp.example.org:587",
        None,
    )
    assert user_name(found.imap_user, "play@example.org") == "play"


@pytest.mark.parametrize(
    ("domain", "name"),
    [
        ("gmail.com", "gmail"),
        ("live.co.uk", "outlook"),
        ("post.cz", "seznam"),
        ("live.example.cz", ""),
    ],
)
def test_a_provider_is_known_by_its_domain(domain, name):
    assert provider_of(domain) == PROVIDERS.get(name)


@pytest.mark.parametrize(
    ("typed", "scheme", "port"),
    [
        ("a.example", "smtps", 465),
        ("a.example:465", "smtps", 465),
        ("a.example:587", "smtp+starttls", 587),
    ],
)
def test_the_port_tells_the_encryption(typed, scheme, port):
    assert parse_server(typed, "smtp") == Endpoint(scheme, "a.example", port)


def test_any_password_survives_the_settings_file():
    account = Endpoint("imaps", "::1", 993, "me@example.org", 'a/b?c#d%e:f@ "ž"\\', "Hry/Nové")
    assert parse_endpoint(account.url, ("imaps",)) == account
