"""The postman against a real SMTP server."""

import ssl
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from pbem.mail.sending.transport import ServerTrouble
from pbem.mail.writing.composer import Envelope
from pbem.service import overview
from pbem.service.notifications import failures
from tests.support.harness import kinds
from tests.support.servers import MailServer


@pytest.fixture
def smtp(system):
    with MailServer() as server:
        system.restart(PBEM_SMTP_URL=server.url)
        yield server


@pytest.mark.parametrize("ending", [b"", b"\r\n"])
def test_lines_that_begin_with_a_dot_arrive_as_they_were(system, smtp, ending):
    raw = b"To: anna@example.org\r\n\r\n.\r\n..\r\n.one\r\ntwo.\r\n."
    with system.parts.postman.transport.session() as deliver:
        deliver(Envelope("pbem@example.org", "anna@example.org", raw + ending))
    assert [letter.raw for letter in smtp.letters] == [raw + b"\r\n"]


def test_a_4xx_is_retried_with_back_off_and_holds_up_nobody(system, smtp):
    smtp.refusals["anna@example.org"] = "450 4.2.0 greylisted"
    system.new_game(start=False)
    waits = []
    for _ in range(4):
        system.mail()
        (mail,) = system.store.outbox.where("status = 'owed'")
        waits.append(mail.due - system.now)
        system.now = mail.due
    assert (waits, kinds(smtp.letters)) == ([5, 15, 45, 135], [("invitation", "boris")])
    smtp.refusals.clear()
    system.mail()
    assert kinds(smtp.letters) == [("invitation", "anna"), ("invitation", "boris")]


def test_a_mail_whose_answer_was_lost_goes_again_with_the_same_message_id(
    system, smtp, monkeypatch
):
    keep = MailServer.handle_DATA

    async def hang_up(self, server, session, envelope):
        answer = await keep(self, server, session, envelope)
        if len(self.letters) == 1:
            server.transport.abort()
        return answer

    monkeypatch.setattr(MailServer, "handle_DATA", hang_up)
    system.new_game()
    for _ in range(3):
        system.mail(hours=0.1)
    first, second = smtp.letters
    assert first["Message-ID"] == second["Message-ID"]


def test_a_5xx_stops_that_address_and_the_others_are_told(system, smtp):
    smtp.refusals["anna@example.org"] = "550 5.1.1 no such user"
    system.new_game()
    system.mail()
    smtp.refusals.clear()
    system.mail(hours=24)
    assert kinds(smtp.letters) == [("host", "host"), ("notice", "boris")]


@pytest.mark.parametrize(
    "answer",
    ["554 5.7.1 Client host rejected", "552 5.2.2 Mailbox full"],
)
def test_a_fault_on_our_side_is_not_the_players(system, smtp, answer):
    smtp.refusals["anna@example.org"] = answer
    system.new_game()
    system.mail()
    smtp.refusals.clear()
    ((mail, _),) = overview.mail_report(system.services).stuck
    assert system.person("Anna").blocked is None
    failures.retry(system.services, mail.id)
    system.mail()
    assert kinds(smtp.letters) == [("host", "host"), ("turn", "anna")]


def test_a_provider_that_wants_the_bare_sender_gets_it(system, smtp, monkeypatch):
    async def bare_only(self, server, session, envelope, address, options):
        envelope.mail_from = None if "+" in address else address
        return "553 5.7.1 not your address" if "+" in address else "250 OK"

    monkeypatch.setattr(MailServer, "handle_MAIL", bare_only, raising=False)
    system.new_game()
    system.mail()
    assert [letter.return_path for letter in smtp.letters] == ["play@games.example.org"]


def test_two_servers_send_each_mail_once(system, smtp, harness):
    for _ in range(10):
        system.new_game(start=False)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda server: server.mail(), [system, harness(system.environment)]))
    assert len(smtp.letters) == len({letter["Message-ID"] for letter in smtp.letters}) == 20


@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
@pytest.mark.parametrize(("scheme", "password"), [("smtp+starttls", "p/ss"), ("smtps", "žluť")])
def test_tls_is_verified_and_a_failed_login_keeps_the_mail(
    site, scheme, password, tmp_path, monkeypatch
):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    tls = (
        {"ssl_context": context, "auth_require_tls": False}
        if scheme == "smtps"
        else {"tls_context": context}
    )

    def check(server, session, envelope, mechanism, given):
        return AuthResult(
            success=(given.login, given.password) == (b"me@example.org", password.encode()),
            handled=False,
        )

    site.new_game()
    with MailServer(authenticator=check, auth_required=True, **tls) as server:

        def send_as(user, host="127.0.0.1"):
            site.restart(PBEM_SMTP_URL=f"{scheme}://{user}@{host}:{server.port}")
            site.mail()

        with pytest.raises(ServerTrouble, match="certificate is not trusted"):
            send_as(f"me@example.org:{quote(password, safe='')}")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        with pytest.raises(ServerTrouble, match="not valid for 'localhost'"):
            send_as(f"me@example.org:{quote(password, safe='')}", "localhost")
        with pytest.raises(ServerTrouble, match="535"):
            send_as(f"me@example.org:{quote(password, safe='')}x")
        assert "535" in overview.mail_report(site.services).trouble
        send_as(f"me@example.org:{quote(password, safe='')}")
    assert (kinds(server.letters), overview.mail_report(site.services).trouble) == (
        [("turn", "anna")],
        "",
    )


def test_starttls_is_never_skipped(site):
    with MailServer() as server:
        site.restart(PBEM_SMTP_URL=f"smtp+starttls://127.0.0.1:{server.port}")
        site.new_game()
        with pytest.raises(ServerTrouble, match="STARTTLS"):
            site.mail()


def test_a_sender_that_is_refused_after_data_is_never_tried_again(site, monkeypatch):
    tried, take = [], MailServer.handle_DATA

    async def as_exchange(self, server, session, envelope):
        tried.append(envelope.mail_from)
        if "+" in envelope.mail_from:
            return "550 5.7.60 SMTP; Client does not have permissions to send as this sender"
        return await take(self, server, session, envelope)

    monkeypatch.setattr(MailServer, "handle_DATA", as_exchange)
    with MailServer() as smtp:
        for _ in range(2):
            site.restart(PBEM_SMTP_URL=smtp.url)
            site.new_game()
            site.mail()
    assert (["+" in each for each in tried], len(smtp.letters)) == ([True, False, False], 2)


def test_sending_that_microsoft_has_switched_off_is_not_blamed_on_the_password(site):
    def as_microsoft(*_):
        answer = "535 5.7.139 SmtpClientAuthentication is disabled for the Mailbox."
        return AuthResult(success=False, handled=False, message=answer)

    site.new_game()
    with MailServer(authenticator=as_microsoft, auth_require_tls=False) as server:
        site.restart(PBEM_SMTP_URL=f"smtp://me:secret@127.0.0.1:{server.port}")
        with pytest.raises(ServerTrouble, match="switched off sending"):
            site.mail()
