"""Whose fault a refusal is, as an SMTP answer and as a bounce."""

import re
from contextlib import suppress

import pytest

from pbem.mail.endpoint import Endpoint
from pbem.mail.sending.smtp import most_connections
from pbem.mail.sending.transport import ServerTrouble
from pbem.service import overview
from pbem.service.notifications import failures
from pbem.service.notifications.blame import classify_smtp_failure
from pbem.service.people.addresses import ask_for_address
from pbem.service.people.subscription import stop_mail
from tests.support.harness import address, kinds
from tests.support.servers import MailServer

EVERYONE = [address(name) for name in ("anna", "boris", "cyril", "host")]
DAILY_LIMIT = "550 5.4.5 Daily user sending limit exceeded"
INVITED = [("invitation", name) for name in ("anna", "boris", "cyril")]


@pytest.fixture
def smtp(site):
    with MailServer() as server:
        site.restart(PBEM_SMTP_URL=server.url)
        yield server


def report(site):
    return overview.mail_report(site.services)


def bounce(letter, answer, status="5.0.0"):
    return (
        f"From: MAILER-DAEMON@example.org\nTo: {letter.return_path}\nSubject: Undelivered\n"
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
        "--b\nContent-Type: message/delivery-status\n\n"
        f"Final-Recipient: rfc822; {letter.to}\nAction: failed\nStatus: {status}\n"
        f"Diagnostic-Code: smtp; {answer}\n--b\nContent-Type: text/rfc822-headers\n\n"
        f"Message-ID: {letter['Message-ID'].strip()}\n--b--\n"
    ).encode()


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        *((f"550 5.{code} No", "address") for code in ("1.1", "1.2", "1.3", "1.6", "1.10", "2.1")),
        ("550 5.1.1 <sender.relay@quota.example>: unknown", "address"),
        ("550 No such user here", "likely-address"),
        ("550 5.5.0 Requested action not taken: mailbox unavailable", "likely-address"),
        ("552 5.2.2 Over quota", "full"),
        ("552 5.3.4 Message too big", "other"),
        ("550 5.7.26 This mail is blocked because the sender is unauthenticated", "policy"),
        ("550 5.7.25 No PTR record for 5.1.1.9", "policy"),
        ("554 Blocked by a list", "policy"),
        ("553 5.1.8 Domain not found", "sender"),
        ("550 5.1.0 <play@example.org>: Sender address rejected: User unknown", "sender"),
        (DAILY_LIMIT, "quota"),
        ("550 5.1.90 Daily limit for recipients", "quota"),
        ("554 5.2.252 Over the limit", "quota"),
        ("554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "quota"),
        ("454 Throttling failure", "quota"),
        ("454 4.7.1 <anna@example.org>: Relay access denied", "relay"),
        ("530 5.7.0 Authentication required", "login"),
        ("550 5.7.60 SMTP; Client does not have permissions to send as this sender", "sender"),
        ("554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException; RefuseQuota", "quota"),
        ("5.0.0 Message rejected. See https://support.google.com/mail/answer/69585", "policy"),
        ("550 5.1.351 Remote server returned unknown recipient or mailbox unavailable", "address"),
        ("550 5.4.1 Recipient address rejected: Access denied. AS(201806281)", "address"),
        ("550 5.4.1 Relay access denied", "relay"),
        ("432 4.3.2 STOREDRV.ClientSubmit; sender thread limit exceeded", "crowded"),
        ("450 4.2.0 Greylisted", "delay"),
        ("432 4.3.2 Concurrent connections limit exceeded", "crowded"),
    ],
)
def test_the_judgement(answer, fault):
    assert classify_smtp_failure(answer, permanent=answer[0] == "5", about_recipient=True) == fault


def pass_time(site, hours):
    with suppress(ServerTrouble):
        site.mail(hours)


@pytest.mark.parametrize(
    ("answer", "at_data"),
    [
        (DAILY_LIMIT, True),
        ("550 5.1.0 <play@games.example.org>: Sender address rejected: User unknown", False),
        ("454 4.7.1 Relay access denied", False),
        ("554 5.7.1 Client host rejected", False),
        ("550 Requested action not taken", False),
        ("554 5.6.0 Something new", True),
    ],
)
def test_the_hosts_trouble_stops_nobody_and_all_mail_goes_after_the_repair(
    site, smtp, answer, at_data
):
    refusals = smtp.data_refusals if at_data else smtp.refusals
    refusals.update(dict.fromkeys(EVERYONE, answer))
    site.new_game("Anna", "Boris", "Cyril", start=False)
    for _ in range(24 if answer[0] == "4" else 4):
        pass_time(site, 6 if answer[0] == "4" else 0.1)
    assert (report(site).trouble, report(site).blocked, smtp.letters) == (answer, [], [])
    refusals.clear()
    site.mail(0.1)
    assert set(kinds(smtp.letters)) == {("host", "host"), *INVITED}
    assert any(answer[:9] in each.text for each in smtp.letters if each.kind == "host")
    assert (report(site).trouble, report(site).failed) == ("", 0)


def test_several_addresses_that_are_named_as_bad_are_all_stopped(site, smtp):
    smtp.refusals.update(dict.fromkeys(EVERYONE[:2], "550 5.1.1 User unknown"))
    site.new_game("Anna", "Boris", "Cyril", start=False)
    site.mail()
    assert ([each.email for each in report(site).blocked], report(site).trouble) == (
        EVERYONE[:2],
        "",
    )


@pytest.mark.parametrize(
    ("answer", "status", "advice"),
    [
        ("550-5.7.26 Unauthenticated mail is not accepted", "5.0.0", "SPF"),
        ("Your IP is on a list", "5.7.1", "SPF"),
        ("553 5.1.8 Domain not found", "5.1.8", "mail account"),
        ("552 5.2.2 No room", "5.2.2", "mailbox is full"),
    ],
)
def test_a_bounce_that_is_not_about_the_address_leaves_it_alone(system, answer, status, advice):
    game = system.new_game()
    assert system.receive(bounce(system.mail_to("Anna"), answer, status)) == "bounce"
    told = " ".join(system.mail_to("Host").text.split())
    page = system.web.get(system.parts.links.host()).text
    assert all(answer in each and advice in each for each in (told, page))
    while system.table(game).to_move.name == "Anna":
        system.move(game)
    while system.table(game).to_move.name != "Anna":
        system.move(game)
    assert ("turn", "anna") in kinds(system.mail())


def test_a_mail_that_bounces_off_our_quota_goes_again_by_itself(site):
    site.new_game()
    site.receive(bounce(site.mail_to("Anna"), DAILY_LIMIT))
    assert (kinds(site.mail()), kinds(site.mail(1))) == ([("host", "host")], [("turn", "anna")])


def test_a_bounce_from_an_unconfirmed_address_spares_the_working_one(site):
    site.new_game()
    site.mail()
    ask_for_address(site.services, site.person("Anna").id, address("Typo"))
    assert site.receive(bounce(site.mail_to("Typo"), "550 5.1.1 unknown")) == "bounce"
    assert address("Typo") in site.mail_to("Anna").text
    assert (report(site).blocked, report(site).stuck[0][1]) == ([], address("Typo"))


@pytest.mark.parametrize("language", ["en", "cs"])
def test_a_bounce_is_traced_with_no_plus_address_and_another_message_id(site, language):
    site.restart(PBEM_PLUS_ADDRESSES="false", PBEM_LANGUAGE=language)
    site.new_game()
    letter = site.mail_to("Anna")
    subject = re.search(rb"(?m)^Subject:.*\n(?:[ \t].*\n)*", letter.raw)[0]
    raw = re.sub(rb"Message-ID: .*\n", lambda _: subject, bounce(letter, "550 5.1.1 unknown"))
    assert (site.receive(raw), site.person("Anna").blocked) == ("bounce", "bounced")


def test_the_host_resumes_and_retries_all_at_once(system):
    system.new_game("Anna", "Boris", "Cyril", "Dana", start=False)
    letters = {each.to: each for each in system.mail()}
    for name, answer in {"Anna": "5.1.1 Who", "Boris": "5.1.1 Who", "Cyril": "5.7.1 No"}.items():
        system.receive(bounce(letters[address(name)], f"550 {answer}"))
    stop_mail(system.services, system.person("Dana").id, "unsubscribed")
    system.mail()
    for action in ("resume-all", "retry-all"):
        assert (
            system.web.post(system.parts.links.host(), data={"action": action}).status_code == 303
        )
    assert kinds(system.mail()) == INVITED
    assert [each.email for each in report(system).blocked] == [address("Dana")]
    assert failures.retry_all(system.services) == 0


def test_a_mail_that_bounces_for_its_sender_goes_again_from_the_bare_address(site, smtp):
    site.new_game()
    site.mail()
    site.receive(bounce(smtp.letter(0), "550 5.7.60 Client does not have permissions to send"))
    site.mail()
    turns = [each.return_path for each in smtp.letters if each.kind == "turn"]
    assert ["+" in each for each in turns] == [True, False]


@pytest.mark.parametrize(("host", "most"), [("smtp.office365.com", 3), ("smtp.example.org", 8)])
def test_microsoft_gets_no_more_connections_than_it_allows(host, most):
    assert most_connections(Endpoint("smtps", host)) == most
