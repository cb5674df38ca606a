import re
import shutil
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError

from pbem.mail.endpoint import parse_endpoint
from pbem.mail.reading.limits import MAX_BYTES
from pbem.mail.receiving.imap import Fetcher, MailboxTrouble, connected, fetching
from pbem.mail.tls import tls_context
from pbem.service.club.members import enrol
from pbem.service.games.seats import Guest
from pbem.store.database import StoreUnavailable
from tests.support.harness import guest, kinds
from tests.support.mail_system import CZECH_PASSWORD
from tests.support.servers import eventually

PLAIN = "play@games.example.org"


def endpoint(url):
    return parse_endpoint(url, ("imap", "imaps", "imap+starttls"))


@pytest.fixture
def fetch(site, account):
    """Start afresh and look once. Returns how many bytes the server has sent of mails."""

    def once():
        way_in, sizes = endpoint(account.url()), []
        with connected(way_in) as client:
            real = client.fetch

            def measured(*arguments):
                found = real(*arguments)
                values = (value for each in found.values() for value in each.values())
                sizes.extend(len(each) for each in values if isinstance(each, bytes))
                return found

            client.fetch = measured
            Fetcher(way_in, site.parts.receiver).fetch_new(client)
        return sum(sizes)

    return once


def mail(sender, to=PLAIN, body="Hello", subject="Lunch"):
    return f"From: {sender}\r\nTo: {to}\r\nSubject: {subject}\r\n\r\n{body}\r\n".encode()


def report(about, recipient):
    return (
        f"From: MAILER-DAEMON@example.org\r\nTo: {PLAIN}\r\nSubject: failure notice\r\n\r\n"
        f"<{recipient}>: 550 5.1.1 no such user\r\n\r\nMessage-ID: {about}\r\n"
    ).encode()


def test_only_the_games_mail_is_marked(site, turn, account, fetch):
    site.receive(turn.letter.reply("nothing"))
    refusal = site.mail_to("Anna")
    others = [
        account.add(mail("shop@example.net")),
        account.add(mail("shop@example.net", to="play+shop@games.example.org")),
        account.add(mail("boris@example.org", to="system@example.net")),
        account.add(report("<private@games.example.org>", "anna@example.org")),
        account.add(refusal.raw),  # the host plays too, from this account
    ]
    ours = [
        account.add(turn.letter.reply("I am away", Auto_Submitted="auto-replied")),
        account.add(turn.reply),
        account.add(turn.reply),
    ]
    fetch()
    assert (account.uids("UNSEEN"), account.uids("SEEN")) == (others, ours)
    assert kinds(site.mail()) == [("receipt", "anna"), ("turn", "boris")]


def test_a_reply_that_the_host_has_opened_is_played(turn, account, fetch):
    fetch()
    account.add(turn.reply, [SEEN])
    fetch()
    assert turn.is_played()


def test_a_reply_that_lost_its_token_is_played(turn, account, fetch):
    uid = account.add(turn.letter.reply(turn.move, To=PLAIN))
    fetch()
    assert turn.is_played()
    assert account.uids("SEEN") == [uid]


@pytest.mark.parametrize("subject", ["Lunch", "", "Join us", "Standings", "pbem is broken"])
@pytest.mark.parametrize("to", [PLAIN, "play+family@games.example.org"])
def test_a_players_private_mail_is_not_opened_marked_or_answered(
    site, turn, account, fetch, subject, to
):
    enrol(site.services, guest("Anna"))
    uid = account.add(mail("anna@example.org", to, "tables\r\n" + "Private. " * 1000, subject))
    assert fetch() < 1000
    assert (site.mail(), account.uids("UNSEEN")) == ([], [uid])


def test_the_hosts_own_bounce_is_not_opened(site, turn, account, fetch):
    uid = account.add(report("<private@games.example.org>", "anna@example.org") + b"x\r\n" * 999)
    assert fetch() < 1000
    assert account.uids("UNSEEN") == [uid]


@pytest.mark.parametrize("games_only", ["true", "false"])
def test_the_mail_of_a_host_who_plays_stays_unread(site, account, fetch, games_only):
    site.restart(PBEM_PLUS_ADDRESSES="false", PBEM_GAMES_ONLY=games_only)
    site.new_game(Guest("Host", PLAIN), "Boris")
    letters = [each for each in site.mail() + site.mail(hours=24) if each.to == PLAIN]
    assert [each.kind for each in letters] == ["turn", "reminder"]
    uids = [account.add(each.raw) for each in letters]
    own_reply = account.add(letters[0].reply("help"))
    fetch()
    assert (account.uids("UNSEEN"), account.uids("SEEN")) == (uids, [own_reply])


@pytest.mark.parametrize(
    ("games_only", "subject", "body"),
    [("true", "Lunch", "tables"), ("false", "pbem", "tables"), ("false", "PBEM: tables", "")],
)
def test_a_fresh_mail_for_the_games_is_answered(site, account, fetch, games_only, subject, body):
    site.restart(PBEM_GAMES_ONLY=games_only)
    enrol(site.services, guest("Anna"))
    others = [account.add(mail("shop@example.net"))]
    ours = [account.add(mail("anna@example.org", body=body, subject=subject))]
    fetch()
    assert kinds(site.mail()) == [("tables", "anna")]
    assert (account.uids("UNSEEN"), account.uids("SEEN")) == (others, ours)


def test_a_bounce_to_the_bare_address_is_found(site, turn, account, fetch):
    uid = account.add(report(turn.letter["Message-ID"].strip(), "anna@example.org"))
    fetch()
    assert site.person("Anna").blocked == "bounced"
    assert account.uids("SEEN") == [uid]


def test_old_mail_is_never_fetched_and_new_mail_only_once(turn, account, fetch):
    account.add(turn.reply, arrived=datetime.now(UTC) - timedelta(days=30))
    assert (fetch(), fetch()) == (0, 0)
    account.add(mail("shop@example.net"))
    assert fetch() > 0
    assert fetch() == 0
    assert not turn.is_played()


def test_a_mailbox_that_is_numbered_anew_is_read_again(turn, account, fetch):
    for _ in range(3):
        account.add(mail("shop@example.net"))
    fetch()
    numbers = account.maildir / "dovecot-uidlist"
    renumbered = re.sub(r"V\d+ N\d+", "V7 N1", numbers.read_text().splitlines()[0])
    for file in (*account.maildir.glob("dovecot.*"), *account.maildir.glob("[nc][eu][wr]/*")):
        file.unlink()
    numbers.write_text(f"{renumbered}\n")
    shutil.chown(numbers, "nobody")
    assert account.add(turn.reply) == 1
    fetch()
    assert turn.is_played()


def test_a_reply_waits_unread_while_the_store_is_down(turn, account, fetch, store_down):
    uid = account.add(turn.reply)
    with store_down(), pytest.raises(StoreUnavailable):
        fetch()
    assert account.uids("UNSEEN") == [uid]
    fetch()
    assert turn.is_played()


def test_an_oversize_reply_is_refused_without_being_downloaded(site, turn, account, fetch):
    uid = account.add(turn.reply + (b"x" * 998 + b"\r\n") * (MAX_BYTES // 1000 + 1))
    assert fetch() < 1000
    assert "too large" in site.mail_to("Anna").text
    assert account.uids("SEEN") == [uid]
    assert not turn.is_played()


def test_two_fetchers_outlive_a_restart_and_play_once(site, turn, account, dovecot, caplog):
    way_in, receiver = endpoint(account.url()), site.parts.receiver
    with fetching(way_in, receiver), fetching(way_in, receiver):
        account.add(turn.letter.reply("help"))
        eventually(lambda: account.uids("SEEN"))
        dovecot.stop()
        eventually(lambda: caplog.text.count("no mail can be fetched") >= 2)
        dovecot.start()
        account.add(turn.reply)
        eventually(turn.is_played)
    assert [each.to for each in site.mail()].count("anna@example.org") == 2


def test_a_failing_login_is_logged_without_the_password(site, account, caplog):
    with fetching(endpoint(account.url(password="mistyped")), site.parts.receiver):
        eventually(lambda: "does not accept the address" in caplog.text)
    assert not re.search("mistyped|b'|PBEM_", caplog.text)


def test_a_password_may_have_diacritics(account):
    with connected(endpoint(account.url(password=CZECH_PASSWORD))) as client:
        assert client.folder_exists("INBOX")


@pytest.mark.parametrize("scheme", ["imaps", "imap+starttls"])
def test_certificates_are_verified(scheme, account, dovecot, monkeypatch):
    way_in = endpoint(account.url(scheme))
    with pytest.raises(MailboxTrouble, match="certificate is not trusted"), connected(way_in):
        pass
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority))
    with connected(way_in) as client:
        assert client.socket().cipher()


def test_a_mailbox_that_exchange_does_not_open_is_not_blamed_on_the_servers_name(
    account, monkeypatch
):
    def as_exchange(*_):
        raise IMAPClientError(
            "SELECT command error: BAD [b'User is authenticated but not connected.']"
        )

    monkeypatch.setattr(IMAPClient, "select_folder", as_exchange)
    with pytest.raises(MailboxTrouble, match="Turn on IMAP"), connected(endpoint(account.url())):
        pass


def test_a_python_with_no_root_certificates_gets_some(monkeypatch, tmp_path):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "missing"))
    assert (
        ssl.create_default_context().get_ca_certs(),
        len(tls_context().get_ca_certs()) > 50,
    ) == ([], True)
