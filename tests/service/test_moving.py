"""Handing over, importing, backing up, restoring and erasing."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from pbem.audit.verify import Unsound, verify
from pbem.mail.erasing import erase_person
from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules import rulesets
from pbem.service.games.ending import hand_over
from pbem.service.games.outages import beat, note_stop
from pbem.service.games.seats import Guest
from pbem.service.games.talk import keep_notes, say
from pbem.service.games.transfer import back_up, import_game, restore
from pbem.service.people.addresses import add_alias, confirm_address
from pbem.service.people.sign_in import ask_to_sign_in
from pbem.service.problems import Problem
from pbem.store.archive import BadBackup
from pbem.store.contents import Answer
from pbem.store.rows import Pace
from tests.support.clubs import guest, kinds

PLAYERS = [guest("Anna"), guest("Boris")]


@pytest.fixture
def old(harness, tmp_path):
    """Another server, on SQLite, with a game that is six moves old."""
    server = harness({"PBEM_DATA_DIR": str(tmp_path / "old")})
    server.game = server.new_game()
    for _ in range(6):
        server.move(server.game)
    return server


def test_a_game_is_handed_over_finished_elsewhere_and_verifies_whole(old, club):
    head = old.mail_to("Anna")["X-PBEM-Head"]
    log = hand_over(old.club, old.game).log()
    assert [letter.log for letter in old.mail()] == [log, log]
    game = import_game(club.club, log, PLAYERS, head, Pace()).row.id
    letters = club.mail()
    assert kinds(letters) == [("notice", "anna"), ("notice", "boris"), ("turn", "anna")]
    for notice in (each for each in letters if each.kind == "notice"):
        assert "after move 6" in notice.text
        assert old.table(old.game).row.head in notice.text
    club.finish(game)
    report = verify(club.mail()[0].log, head)
    assert report.record.status == "finished"
    assert "imported without" not in " ".join(report.lines)


def test_a_players_own_export_goes_on_with_its_dice_unproven(old, club):
    table = import_game(club.club, old.table(old.game).log(), PLAYERS, None, Pace())
    assert table.entries()[-1].event.earlier_dice == "unproven"
    assert "unproven" in club.mail_to("Boris").text
    club.finish(table.row.id)
    assert "imported without" in " ".join(verify(club.table(table.row.id).log()).lines)


def test_an_import_is_refused_whole(old, club):
    log, empty = old.table(old.game).log(), club.everything_stored()
    with pytest.raises(Unsound):
        import_game(club.club, log, PLAYERS, "ab" * 32, Pace())
    for players in ([PLAYERS[0]], [PLAYERS[0], Guest("Boris", "nowhere")]):
        with pytest.raises(Problem):
            import_game(club.club, log, players, None, Pace())
    old.finish(old.game)
    with pytest.raises(Problem, match="cannot-continue"):
        import_game(club.club, old.table(old.game).log(), PLAYERS, None, Pace())
    assert club.everything_stored() == empty


def test_a_restore_is_recorded_and_told_and_old_links_still_open(old, club, tmp_path):
    turn = old.mail_to("Anna")
    old.new_game("Cyril", "Dana", start=False)
    old.act(old.game, "Anna", lambda table, seat: table.owe(Answer("help"), seat))
    assert back_up(old.club, tmp_path / "backup") == 2
    assert (tmp_path / "backup").stat().st_mode & 0o077 == 0
    old.move(old.game)

    assert restore(club.club, tmp_path / "backup") == 2
    club.restart()
    assert kinds(club.mail()) == [
        ("invitation", "cyril"),
        ("invitation", "dana"),
        ("notice", "anna"),
        ("notice", "boris"),
        ("turn", "anna"),
    ]
    assert club.web.get(turn.link).status_code == 200
    assert club.web.post(turn.link, data={"move": "move white"}).status_code == 409
    assert club.table(old.game).row.secret != old.table(old.game).row.secret
    club.finish(old.game)
    assert verify(club.table(old.game).log(), turn["X-PBEM-Head"]).record.status == "finished"


def test_a_backup_from_either_database_keeps_secrets_from_the_settings(club, harness, tmp_path):
    club.restart(PBEM_SECRET_KEY="k" * 40)
    club.new_game()
    link = club.mail_to("Anna").link
    back_up(club.club, tmp_path / "backup")
    new = harness({"PBEM_DATA_DIR": str(tmp_path / "new")})
    restore(new.club, tmp_path / "backup")
    new.restart()
    assert new.web.get(link).status_code == 200


def test_restore_refuses_to_overwrite_and_refuses_damage(old, club, tmp_path):
    file = tmp_path / "backup"
    back_up(old.club, file)
    with pytest.raises(Problem, match="store-not-empty"):
        restore(old.club, file)
    whole, empty = file.read_bytes(), club.everything_stored()
    middle = len(whole) // 2
    for damaged in (
        b"",
        b"hello",
        whole[:-5],
        whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :],
    ):
        file.write_bytes(damaged)
        with pytest.raises(BadBackup):
            restore(club.club, file)
    assert club.everything_stored() == empty


def test_a_rule_and_the_components_change_under_a_running_game(club, monkeypatch, tmp_path):
    game = club.new_game()
    for _ in range(20):
        before = club.move(game).after
    changed = replace(
        rulesets.rules_named("standard"),
        version=2,
        penalises_unfinished=False,
        prestige_for_like_gems=3,
    )
    monkeypatch.setattr(rulesets, "RULES", [*rulesets.RULES, changed])
    file = tmp_path / "components.toml"
    file.write_text(SHIPPED_COMPONENTS.read_text().replace("recognition = 4", "recognition = 9"))
    club.restart(PBEM_COMPONENTS=str(file))

    assert club.table(game).record.game == replace(before, rules=changed)
    assert [letter.kind for letter in club.mail()] == ["turn"]
    club.finish(game)
    entries = verify(club.mail()[0].log).entries
    assert [entries[n].event.rules_version for n in (21, 22)] == [1, 2]
    assert club.table(club.new_game()).record.components != before.components


def test_erasing_a_person_leaves_no_trace_and_sound_logs(club):
    club.parts.postman.transport = club.parts.mailbox
    finished, running = (club.new_game("Zuzana", "Boris") for _ in range(2))
    add_alias(club.club, club.person("Zuzana"), "zuzana@work.example.org")
    for game in (finished, running):
        club.act(game, "Zuzana", say, "Zuzana was here")
        club.act(game, "Zuzana", keep_notes, "Zuzana's plan")
        club.move(game)
    club.finish(finished)
    club.mail()
    folder = Path(club.environment["PBEM_DATA_DIR"])

    def traces():
        files = [file.read_bytes().lower() for file in folder.rglob("*") if file.is_file()]
        return sum(
            b"zuzana" in each for each in (*files, repr(club.everything_stored()).lower().encode())
        )

    assert traces() > 2
    erase_person(club.club, club.parts.mailbox, "ZUZANA@example.org")
    club.mail()
    assert traces() == 0
    assert verify(club.table(finished).log()).record.status == "finished"
    club.finish(running)
    assert verify(club.table(running).log()).record.status == "finished"


def test_erasing_finds_mail_to_a_former_address_and_leaves_a_strangers_digest(club):
    mailbox = club.parts.postman.transport = club.parts.mailbox
    for players in (("Anna", "Boris"), ("Boris", "Anna"), ("Cyril", "Dana")):
        club.new_game(*players)
    for reader in ("Boris", "Cyril"):
        club.prefer(reader, digest=True)
    ask_to_sign_in(club.club, club.person("Anna"))
    club.mail()
    club.mail(hours=20)
    confirm_address(club.club, club.person("Anna").id, "new@example.org")
    assert len(mailbox.newest()) == 4
    erase_person(club.club, mailbox, "new@example.org")
    assert [headers["To"] for _, headers in mailbox.newest()] == ["cyril@example.org"]


def test_restore_waits_for_the_server_to_stop(old, club, tmp_path):
    back_up(old.club, tmp_path / "backup")
    beat(club.club)
    with pytest.raises(Problem, match="store-in-use"):
        restore(club.club, tmp_path / "backup")
    note_stop(club.club)
    assert restore(club.club, tmp_path / "backup") == 1


def test_a_backup_replaces_only_a_backup(old, tmp_path):
    assert [back_up(old.club, tmp_path / "backup") for _ in range(2)] == [1, 1]
    with pytest.raises(BadBackup, match="another name"):
        back_up(old.club, tmp_path / "old" / "pbem.sqlite")


def test_a_command_that_lacks_the_key_setting_uses_the_same_key(harness, on_each_database):
    with_key = harness(on_each_database | {"PBEM_SECRET_KEY": "k" * 40})
    with_key.new_game()
    assert harness(on_each_database).receive(with_key.mail_to("Anna").reply("move red")) == "played"
