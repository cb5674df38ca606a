"""The mailbox keeps a backup, and decides which of two copies acts."""

import gzip
import secrets
import shutil
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy

import pytest
from imapclient import SEEN

from pbem.actions.host.people import Erase
from pbem.backups.phrase import WrongPhrase, decrypt
from pbem.backups.recovering import Recovery, copy_to_offer
from pbem.bot.choice import greedy_move
from pbem.mail.receiving.imap import Fetcher
from pbem.mail.receiving.inbound import read_waiting_replies
from pbem.service.people.sign_in import revoke_links
from pbem.store.retirement import Retired
from tests.support.backups import back_up_after, run
from tests.support.harness import kinds
from tests.support.mail_system import PASSWORD, Dovecot


@pytest.fixture
def machine(tmp_path, account):
    """This gives the settings of a machine that shares nothing with another but the mailbox."""

    def settings(name):
        return {
            "PBEM_DATA_DIR": str(tmp_path / name / "data"),
            "PBEM_BACKUP_DIR": str(tmp_path / name / "backups"),
            "PBEM_INBOUND_URL": account.url(),
        }

    return settings


@pytest.fixture
def old(harness, machine):
    site = harness(machine("old"))
    site.game = site.new_game()
    site.turn = site.mail_to("Anna")
    site.phrase = site.parts.backups.report().phrase
    return site


def start(site):
    """This looks into the mailbox as a server does that has just started."""
    read_waiting_replies(site.parts.settings.inbound_url, site.parts.receiver)


def restored(harness, settings, phrase):
    said = run(settings, "restore", typed=f"{phrase}\n")
    site = harness(settings)
    site.said = said
    return site


def copies_in(account):
    with account.client() as client:
        client.select_folder("pbem-backups", readonly=True)
        found = client.fetch(client.search(), ["BODY.PEEK[]"]).values()
    mails = [message_from_bytes(each[b"BODY[]"], policy=policy.default) for each in found]
    return [part.get_content() for mail in mails for part in mail.iter_attachments()]


def test_the_mailbox_has_the_latest_backup_locked_and_without_the_password(old, account):
    old.restart(PBEM_SMTP_URL=f"smtp://play:{PASSWORD}@127.0.0.1:1", PBEM_TIMEZONE="Asia/Tokyo")
    old.store.meta.put("oauth:app:play", "a-refresh-token")
    back_up_after(old)
    old.as_host(Erase("boris@example.org"))
    back_up_after(old)
    (locked,) = copies_in(account)
    assert locked.startswith(b"age-encryption.org/v1") and account.uids("ALL") == []
    with pytest.raises(WrongPhrase):
        decrypt(locked, "aaaa-" * 6)
    plain = gzip.decompress(decrypt(locked, f" {old.phrase.upper().replace('-', ' ')}\n"))
    assert b"anna@example.org" in plain and b"Asia/Tokyo" in plain
    assert not any(each in plain for each in (b"boris", b"a-refresh-token", PASSWORD.encode()))


def test_the_host_is_asked_to_keep_the_phrase_which_no_mail_holds(old):
    back_up_after(old)
    old.move(old.game)
    back_up_after(old, hours=24)
    (letter,) = (each for each in old.mail() if each.kind == "host")
    assert "recovery phrase" in letter.text and old.phrase.encode() not in letter.raw
    host = old.parts.links.host()
    page = old.web.get(host).text
    assert all(each in page for each in (old.phrase, "written it down", "The copy in your mailbox"))
    old.web.post(f"{host}/backup/phrase")
    page = old.web.get(host).text
    assert (old.phrase in page, "written it down" in page) == (True, False)
    assert run(old.environment, "backups", "--phrase").strip() == old.phrase


def test_a_copy_that_somebody_has_deleted_is_back_the_next_day(old, account):
    back_up_after(old)
    with account.client() as client:
        client.delete_folder("pbem-backups")
    assert not back_up_after(old, hours=24)
    assert len(copies_in(account)) == 1


@pytest.fixture
def small_mailbox(mail_system):
    with Dovecot() as server:
        with (server.folder / "dovecot.conf").open("a") as config:
            config.write("mail_plugins = quota\nplugin {\nquota = maildir\n")
            config.write("quota_max_mail_size = 60k\n}\n")
        server.start()
        yield server.new_account()


def test_a_backup_that_outgrows_the_provider_is_told_and_the_stale_one_is_not_trusted(
    harness, machine, small_mailbox
):
    mailbox = {"PBEM_INBOUND_URL": small_mailbox.url()}
    site = harness(machine("old") | mailbox)
    site.new_game()
    back_up_after(site)
    link = site.mail_to("Anna").link
    site.store.meta.put("ballast", secrets.token_hex(60_000))
    for _ in range(2):
        revoke_links(site.services, site.person("Anna").id)
        assert back_up_after(site)
    (letter,) = (each for each in site.mail() if each.kind == "host")
    assert "too large" in letter.text
    assert "too large" in site.web.get(site.parts.links.host()).text

    new = restored(harness, machine("new") | mailbox, site.parts.backups.report().phrase)
    assert ("have ended" in new.said, new.web.get(link).status_code) == (True, 403)
    site.as_host(Erase("boris@example.org"))
    back_up_after(site)
    assert copies_in(small_mailbox) == []


def test_after_a_restore_replies_are_not_answered_twice_and_the_old_copy_stops(
    old, harness, machine, account
):
    start(old)
    back_up_after(old)
    account.add(old.turn.reply(greedy_move(old.table(old.game).aggregate.position)))
    start(old)
    assert old.table(old.game).aggregate.moves == 1

    assert "does not open" in run(machine("new"), "restore", typed="abcd\n", status=1)
    new = restored(harness, machine("new"), old.phrase)
    start(old)  # a restore that is only a rehearsal stops nothing
    start(new)
    letters = new.mail()
    assert kinds(letters) == [("notice", "anna"), ("notice", "boris"), ("turn", "anna")]
    turn = next(each for each in letters if each.kind == "turn")
    uid = account.add(turn.reply(greedy_move(new.table(old.game).aggregate.position)))
    with pytest.raises(Retired, match="another copy"):
        start(old)
    assert account.uids("UNSEEN") == [uid]
    assert "Another copy of the games" in old.web.get(old.parts.links.host()).text
    with account.client() as client:  # the host opens it first
        client.select_folder("INBOX")
        client.add_flags([uid], [SEEN])
    start(new)
    assert new.table(old.game).aggregate.moves == 1

    back_up_after(new)
    run(old.environment, "restore")  # it knows the phrase, and prefers the mailbox to its folder
    assert old.table(old.game).entries()[-3] == new.table(old.game).entries()[-1]
    start(old)
    with pytest.raises(Retired):
        start(new)


def test_an_older_file_learns_from_the_mailbox_what_was_revoked(old, harness, machine, tmp_path):
    old.parts.backups.save_as(tmp_path / "file")
    revoke_links(old.services, old.person("Anna").id)
    back_up_after(old)
    assert "have ended" not in run(machine("new"), "restore", tmp_path / "file")
    new = harness(machine("new"))
    assert new.web.get(old.turn.link).status_code == 403
    assert new.person("Boris") == old.person("Boris")


@pytest.mark.parametrize("restarted", [False, True])
def test_of_a_data_folder_and_its_plain_copy_only_one_acts(old, harness, machine, restarted):
    start(old)
    shutil.copytree(machine("old")["PBEM_DATA_DIR"], machine("clone")["PBEM_DATA_DIR"])
    clone = harness(machine("clone"))
    first, second = (old, clone) if restarted else (clone, old)
    start(first)
    with pytest.raises(Retired):
        start(second)
    start(first)


def test_servers_that_share_a_database_are_one_copy(harness, machine, postgres):
    shared = {"PBEM_DATABASE_URL": postgres.new_database()}
    sites = [harness(machine(name) | shared) for name in "abc"]
    sites[0].new_game()
    fetchers = [Fetcher(each.parts.settings.inbound_url, each.parts.receiver) for each in sites]

    def serve(number):
        for _ in range(3):
            fetchers[number].fetch_once()
            start(sites[number])

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(serve, range(3)))
    assert sites[0].store.retirement.reason() is None
    assert len(sites[0].store.meta.value("mailbox-claims").split()) >= 12


def test_two_clubs_on_one_mailbox_leave_each_other_alone(old, harness, machine, account):
    other = harness(machine("other"))
    other.new_game()
    for site in (old, other, old, other):
        start(site)
        back_up_after(site)
    assert len(copies_in(account)) == 2


def test_setup_offers_the_mailboxs_backup_after_an_older_file_was_restored(
    old, harness, machine, tmp_path
):
    old.parts.backups.save_as(tmp_path / "file")
    old.as_host(Erase("boris@example.org"))
    back_up_after(old)
    assert copy_to_offer(old.parts.backups) is None
    run(machine("new") | {"PBEM_INBOUND_URL": ""}, "restore", tmp_path / "file")
    new = harness(machine("new"))
    offered = copy_to_offer(new.parts.backups)
    Recovery(new.parts.backups, ask_phrase=str, overwrite=True).from_newest(offered.name.store)
    assert (new.person("Boris"), copy_to_offer(new.parts.backups)) == (None, None)
