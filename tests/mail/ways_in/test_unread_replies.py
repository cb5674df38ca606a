"""Nobody is late while their reply may lie unread."""

import pytest
from imapclient import DRAFT, SEEN

from pbem.mail.endpoint import parse_server
from pbem.mail.receiving.inbound import read_waiting_replies
from pbem.service.people.reply_tokens import unsubscribe_token
from pbem.service.people.subscription import resume_mail, stop_mail
from tests.support.harness import kinds
from tests.support.servers import HOST_TOKEN, pbem


@pytest.fixture
def read(site, account):
    return lambda **login: read_waiting_replies(
        parse_server(account.url(**login), "imap"), site.parts.receiver
    )


def test_trouble_is_shown_and_holds_reminders_and_the_bot_until_it_is_over(site, account, read):
    site.restart(PBEM_HOST_TOKEN=HOST_TOKEN)

    def is_shown():
        metrics = site.web.get("/metrics", headers={"Authorization": f"Bearer {HOST_TOKEN}"}).text
        page = site.web.get(site.parts.links.host()).text
        return {"\npbem_receiving_down 1" in metrics, "does not accept the address" in page}

    game = site.new_game(on_timeout="bot", turn_hours=48)
    turn = site.mail_to("Anna")
    assert kinds(site.mail(24)) == [("reminder", "anna")]
    account.add(turn.reply("move red"))
    read(password="mistyped")
    assert "app password" in " ".join(site.mail_to("Host").text.split())
    assert (site.mail(72), site.table(game).aggregate.moves, is_shown()) == ([], 0, {True})
    read()
    assert kinds(site.mail()) == [("receipt", "anna"), ("turn", "boris")]
    assert (site.table(game).entries()[-1].event.via, is_shown()) == ("reply", {False})


def test_after_a_sleep_even_a_queued_reminder_waits_for_the_mailbox(site, read):
    site.new_game(reminder_hours=(11,))
    site.mail()
    site.now += 11 * 3600
    read()
    assert site.mail() == []  # the reminder waits for the morning
    assert site.mail(12) == []
    site.now += 60
    read()
    assert kinds(site.mail()) == [("reminder", "anna")]


@pytest.mark.parametrize("folder", ["Junk", "spam", "Junk Mail", "Nevyžádaná pošta"])
def test_a_reply_in_the_junk_folder_is_found_and_asks_first(site, turn, account, read, folder):
    with account.client() as client:
        client.create_folder(folder)
        client.append(folder, turn.reply)
    read()
    assert (site.mail_to("Anna").kind, turn.is_played()) == ("confirm", False)


def test_trouble_that_ends_before_the_host_is_told_is_not_told(site, read):
    read(password="mistyped")
    read()
    assert site.mail() == []


def test_tick_reads_the_replies_first_and_outbox_mends_all(site, turn, account):
    settings = site.environment | {"PBEM_INBOUND_URL": account.url()}
    account.add(turn.reply)
    assert pbem(settings, "tick").returncode == 0
    assert turn.is_played()
    stop_mail(site.services, site.person("Anna").id, "bounced")
    said = pbem(settings, "outbox", "--resume-all", "--retry-all").stdout
    assert ("Addresses resumed: 1." in said, site.person("Anna").blocked) == (True, None)


@pytest.mark.parametrize("folder", ["Archive", "Archives.2026", "Archiv"])
def test_a_reply_that_was_archived_before_it_was_fetched_is_played(turn, account, read, folder):
    read()
    with account.client() as client:
        client.create_folder(folder)
        client.append(folder, turn.reply, [SEEN])
    read()
    assert turn.is_played()


def test_archiving_does_nothing_twice_and_a_draft_is_no_move(site, turn, account, read):
    raw = turn.letter.reply(
        "", To=f"play+{unsubscribe_token(site.services, site.person('Anna'))}@games.example.org"
    )
    account.add(raw)
    read()
    assert site.person("Anna").blocked == "unsubscribed"
    resume_mail(site.services, site.person("Anna").id)
    with account.client() as client:
        client.create_folder("Archive")
        client.append("Archive", raw, [SEEN])
        client.append("Archive", turn.reply, [DRAFT])
    read()
    assert (site.person("Anna").blocked, turn.is_played()) == (None, False)


def test_a_folder_that_does_not_open_holds_nothing_up(site, account, read, caplog):
    with account.client() as client:
        client.create_folder("Junk")
    (account.maildir / ".Junk").chmod(0)
    site.new_game()
    site.mail()
    site.now += 24 * 3600
    read()
    assert "Junk is skipped" in caplog.text
    assert kinds(site.mail()) == [("reminder", "anna")]
