"""A restore is told to the players, and undoes nobody's protection."""

import json

import pytest

from pbem.actions.addresses import AddAddress
from pbem.actions.host.people import Erase, OfferAddress
from pbem.audit.verify import verify
from pbem.backups.restoring import restore
from pbem.backups.taking import back_up
from pbem.service.club.joining import join_code, set_joining
from pbem.service.games import talk
from pbem.service.games.outages import HEARTBEAT, note_stop, record_heartbeat
from pbem.service.notifications.answer_kinds import CommandMail
from pbem.service.people.addresses import approve_by_player, confirm_by_mailbox, remove_alias
from pbem.service.people.sign_in import end_session, revoke_links, session_holder, start_session
from pbem.service.people.subscription import resume_mail, stop_mail
from pbem.service.problems import Problem
from pbem.store.archive import BadBackup, opened_archive, save_archive
from pbem.store.schema import FORMAT
from tests.support.backups import back_up_after, backup_files, damage_game, lose_store, run
from tests.support.games import FIXTURES
from tests.support.harness import TUESDAY_NOON, kinds
from tests.support.servers import MailServer


@pytest.fixture
def old(harness, tmp_path):
    """This is another server, on SQLite, with a game that is six moves old."""
    server = harness({"PBEM_DATA_DIR": str(tmp_path / "old")})
    server.game = server.new_game()
    for _ in range(6):
        server.move(server.game)
    return server


@pytest.fixture
def file(tmp_path):
    return tmp_path / "games.backup"


def test_a_restore_is_recorded_and_told_and_old_links_still_open(old, system, file):
    turn = old.mail_to("Anna")
    old.new_game("Cyril", "Dana", start=False)
    old.act(old.game, "Anna", lambda table, seat: table.enqueue(CommandMail("help"), seat))
    assert old.parts.backups.save_as(file) == 2
    assert file.stat().st_mode & 0o077 == 0
    old.move(old.game)

    assert run(system.environment, "restore", file).splitlines() == [
        "Games restored: 2. The server tells the players."
    ]
    system.restart()
    assert kinds(system.mail()) == [
        ("invitation", "cyril"),
        ("invitation", "dana"),
        ("notice", "anna"),
        ("notice", "boris"),
        ("turn", "anna"),
    ]
    assert system.web.get(turn.link).status_code == 200
    assert system.web.post(turn.link, data={"move": "move white"}).status_code == 409
    assert system.table(old.game).row.secret != old.table(old.game).row.secret
    system.finish(old.game)
    assert verify(system.table(old.game).log(), turn["X-PBEM-Head"]).aggregate.status == "finished"


def test_a_backup_from_either_database_keeps_secrets_from_the_settings(system, harness, tmp_path):
    system.restart(PBEM_SECRET_KEY="k" * 40)
    system.new_game()
    link = system.mail_to("Anna").link
    system.parts.backups.save_as(tmp_path / "backup")
    new = {"PBEM_DATA_DIR": str(tmp_path / "new")}
    run(new, "restore", tmp_path / "backup")
    assert harness(new).web.get(link).status_code == 200


def test_restore_refuses_to_overwrite_and_refuses_damage(old, system, file):
    back_up(old.services, file)
    with pytest.raises(Problem, match="store-not-empty"):
        restore(old.services, file)
    whole, empty = file.read_bytes(), system.everything_stored()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in (b"", b"hello", whole[:-5], flipped):
        file.write_bytes(damaged)
        with pytest.raises(BadBackup):
            restore(system.services, file)
    assert system.everything_stored() == empty


def test_restore_waits_for_the_server_to_stop(old, system, file):
    back_up(old.services, file)
    record_heartbeat(system.services)
    with pytest.raises(Problem, match="store-in-use"):
        restore(system.services, file)
    note_stop(system.services)
    assert restore(system.services, file).games == 1


def test_the_time_since_the_backup_is_left_to_count_as_lost(old, site, file):
    back_up(old.services, file)
    site.now += 3 * 86400
    restore(site.services, file)
    assert site.store.meta.value(HEARTBEAT) == str(TUESDAY_NOON)


def _confirm(site, name):
    person = site.person(name)
    confirm_by_mailbox(site.services, person.id, person.pending.id)
    approve_by_player(site.services, person.id, person.pending.id)


class Club:
    """Each of its people has something to protect."""

    def __init__(self, site):
        services = site.services
        self.site, self.game = site, site.new_game("Anna", "Boris", "Cyril", "Dana")
        self.other = site.new_game("Zuzana", "Emil")
        self.links = {each.to.partition("@")[0]: each.link for each in site.mail()}
        self.cookies = [start_session(services, site.person("Boris")) for _ in range(2)]
        site.perform("Emil", AddAddress("emil@work.example.org"))
        _confirm(site, "Emil")
        site.act(self.other, "Emil", lambda table, _: talk.share(table, True))
        self.spectators = site.parts.links.spectator(self.other, site.table(self.other).row.share)
        set_joining(services, True)
        self.code = join_code(services)

    def protect(self):
        """This yields after each protection."""
        site, services = self.site, self.site.services
        yield revoke_links(services, site.person("Anna").id)
        yield end_session(services, site.person("Boris"), self.cookies[0])
        site.as_host(OfferAddress("cyril@example.org", "cyril@new.example.org"))
        yield _confirm(site, "Cyril")
        yield stop_mail(services, site.person("Dana").id, "unsubscribed")
        yield remove_alias(services, site.person("Emil"), "emil@work.example.org")
        yield site.act(self.other, "Emil", lambda table, _: talk.share(table, False))
        yield set_joining(services, False)
        yield site.as_host(Erase("zuzana@example.org"))


def test_every_protection_is_backed_up_at_once_and_outlives_an_older_backup(system, harness, file):
    club = Club(system)
    system.parts.backups.save_as(file)
    assert [back_up_after(system) for _ in club.protect()] == [True] * 8
    lose_store(system)

    assert "have ended" not in run(system.environment, "restore", file)
    site = harness(system.environment)
    assert site.web.get(club.links["anna"]).status_code == 403
    assert site.web.get(club.spectators).status_code == 403
    assert [bool(session_holder(site.services, each)) for each in club.cookies] == [False, True]
    assert (site.store.aliases.count(), join_code(site.services)) == (0, "")
    letters = site.mail()
    readers = {"anna@example.org", "boris@example.org", "cyril@new.example.org", "emil@example.org"}
    assert {each.to for each in letters} == readers
    assert "zuzana" not in repr(site.everything_stored()).lower()
    turn = next(each for each in letters if (each.kind, each.to) == ("turn", "anna@example.org"))
    assert site.web.get(turn.link).status_code == 200


def test_two_people_who_have_swapped_addresses_keep_the_new_ones(site, harness, file):
    site.new_game()
    anna, boris = site.person("Anna").id, site.person("Boris").id
    site.parts.backups.save_as(file)
    for name, to in (("Anna", "spare"), ("Boris", "anna"), ("Spare", "boris")):
        site.as_host(OfferAddress(f"{name}@example.org", f"{to}@example.org"))
        _confirm(site, name)
    run(site.environment, "restore", file, "--replace")
    assert (site.person("Anna").id, site.person("Boris").id) == (boris, anna)
    assert site.store.people.blocked() == []


def test_with_nothing_newer_at_hand_links_end_and_the_host_is_told(system, harness, tmp_path, file):
    club = Club(system)
    system.parts.backups.save_as(file)
    revoke_links(system.services, system.person("Anna").id)
    between = system.mail_to("Anna").link  # a step of one in her epoch would revive this one
    revoke_links(system.services, system.person("Anna").id)

    new = {"PBEM_DATA_DIR": str(tmp_path / "new"), "PBEM_BACKUP_DIR": str(tmp_path / "none")}
    said = run(new, "restore", file)
    assert all(each in said for each in ("have ended", "Erase again", "address", "unsubscribed"))
    site = harness(new)
    for link in (between, club.spectators, *club.links.values()):
        assert site.web.get(link).status_code == 403
    assert not any(session_holder(site.services, each) for each in club.cookies)
    assert join_code(site.services) not in ("", club.code)
    turns = [each for each in site.mail() if each.kind == "turn"]
    assert [site.web.get(each.link).status_code for each in turns] == [200, 200]


@pytest.mark.parametrize(("revoked", "status"), [(True, 403), (False, 200)])
def test_a_damaged_newest_backup_is_passed_over(old, harness, revoked, status):
    link = old.mail_to("Anna").link
    back_up_after(old)
    if revoked:
        revoke_links(old.services, old.person("Anna").id)
    old.move(old.game)
    back_up_after(old, hours=24)
    backup_files(old)[0].write_bytes(b"rot")
    lose_store(old)
    assert ("have ended" in run(old.environment, "restore")) == revoked
    site = harness(old.environment)
    assert (site.table(old.game).aggregate.moves, site.web.get(link).status_code) == (6, status)


def test_a_host_can_go_back_to_a_backup_from_before_a_newer_pbem(old, file):
    old.parts.backups.save_as(file)
    revoke_links(old.services, old.person("Anna").id)
    back_up_after(old)
    with opened_archive(newest := backup_files(old)[0]) as archive:
        archive.meta.put("format", str(FORMAT + 1))
        save_archive(archive, newest)
    lose_store(old)
    assert "upgrade pbem" in run(old.environment, "restore", status=1)
    assert "have ended" in run(old.environment, "restore", file)  # its protections are unknown


def test_a_damaged_game_comes_back_from_the_last_backup_in_which_it_was_sound(old):
    back_up_after(old)
    damage_game(old, old.game)
    stop_mail(old.services, old.person("Boris").id, "unsubscribed")
    assert back_up_after(old)
    assert "Restore into an empty one" in run(old.environment, "restore", status=1)
    run(old.environment, "restore", "--replace")
    old.restart()
    assert verify(old.table(old.game).log()).aggregate.moves == 6
    assert old.person("Boris").blocked == "unsubscribed"


def test_going_back_and_forth_between_backups_erases_nobody(old, tmp_path, file):
    old.parts.backups.save_as(file)
    later = old.new_game("Cyril", "Dana")
    stop_mail(old.services, old.person("Dana").id, "unsubscribed")
    old.parts.backups.save_as(tmp_path / "later")
    run(old.environment, "restore", file, "--replace")
    assert (old.store.games.get(later), old.person("Dana").blocked) == (None, "unsubscribed")
    resume_mail(old.services, old.person("Dana").id)
    run(old.environment, "restore", tmp_path / "later", "--replace")
    assert [seat.name for seat in old.table(later).seats] == ["Cyril", "Dana"]
    assert old.person("Dana").blocked is None


def test_a_reply_that_was_dealt_with_is_not_answered_when_it_is_delivered_again(old, file):
    reply = old.mail_to("Anna").reply("help")
    old.parts.backups.save_as(file)
    old.receive(reply)
    run(old.environment, "restore", file, "--replace")
    assert old.receive(reply) == "duplicate"


def test_a_released_backup_keeps_its_links_beside_the_store_that_it_came_from(harness, tmp_path):
    fixtures = FIXTURES / "format-2"
    facts = json.loads((fixtures / "facts.json").read_bytes())
    (tmp_path / "pbem.sqlite").write_bytes((fixtures / "pbem.sqlite").read_bytes())
    site = harness({"PBEM_DATA_DIR": str(tmp_path), "PBEM_CONFIG": str(fixtures / "pbem.toml")})
    lose_store(site)
    run(site.environment, "restore", fixtures / "games.backup")
    assert harness(site.environment).web.get(facts["links"]["turn"]).status_code == 200


def test_real_players_mail_waits_until_there_is_a_mail_server(harness, tmp_path, file):
    new = {"PBEM_DATA_DIR": str(tmp_path / "new")}
    with MailServer() as mail:
        old = {"PBEM_DATA_DIR": str(tmp_path / "old"), "PBEM_SMTP_URL": mail.url}
        run(old, "new", "anna@example.org", "boris@example.org", "--start")
        run(old, "backup", file)
        assert "All mail waits" in run(new, "restore", file)
        assert "pbem setup" in run(new, "tick", status=1)
        assert not (tmp_path / "new" / "Maildir").exists()
        site = harness(new)
        page = site.web.get(site.parts.links.host()).text
        assert "pbem setup" in page and "This is a trial" not in page
        run(new | {"PBEM_SMTP_URL": mail.url}, "tick")
    assert kinds(mail.letters) == [("notice", "anna"), ("notice", "boris"), ("turn", "anna")]


def test_a_trials_mail_goes_on_into_the_trial_mailbox(old, tmp_path, file):
    back_up(old.services, file)
    released = FIXTURES / "format-2" / "games.backup"
    for name, arguments in {"new": [file], "older": [released, "--trial"]}.items():
        settings = {"PBEM_DATA_DIR": str(tmp_path / name)}
        run(settings, "restore", *arguments)
        assert "is sent" in run(settings, "tick")
    assert "All mail waits" in run({"PBEM_DATA_DIR": str(tmp_path / "real")}, "restore", released)
