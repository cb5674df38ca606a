"""Handing over, importing and erasing."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from pbem.actions.addresses import AddAddress
from pbem.actions.host.people import Erase
from pbem.audit.verify import Unsound, verify
from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules import rulesets
from pbem.service.games.ending import hand_over
from pbem.service.games.seats import Guest
from pbem.service.games.talk import keep_notes, say
from pbem.service.games.transfer import import_game
from pbem.service.people.addresses import approve_by_player, confirm_by_mailbox
from pbem.service.people.sign_in import ask_to_sign_in
from pbem.service.problems import Problem
from pbem.store.games import Pace
from tests.support.harness import guest, kinds

PLAYERS = [guest("Anna"), guest("Boris")]


@pytest.fixture
def old(harness, tmp_path):
    """Another server, on SQLite, with a game that is six moves old."""
    server = harness({"PBEM_DATA_DIR": str(tmp_path / "old")})
    server.game = server.new_game()
    for _ in range(6):
        server.move(server.game)
    return server


@pytest.mark.slow
def test_a_game_is_handed_over_finished_elsewhere_and_verifies_whole(old, system):
    head = old.mail_to("Anna")["X-PBEM-Head"]
    log = hand_over(old.services, old.game).log()
    assert [letter.log for letter in old.mail()] == [log, log]
    game = import_game(system.services, log, PLAYERS, head, Pace()).row.id
    letters = system.mail()
    assert kinds(letters) == [("notice", "anna"), ("notice", "boris"), ("turn", "anna")]
    for notice in (each for each in letters if each.kind == "notice"):
        assert "after move 6" in notice.text
        assert old.table(old.game).row.head in notice.text
    system.finish(game)
    report = verify(system.mail()[0].log, head)
    assert report.aggregate.status == "finished"
    assert "imported without" not in " ".join(report.lines)


@pytest.mark.slow
def test_a_players_own_export_goes_on_with_its_dice_unproven(old, system):
    table = import_game(system.services, old.table(old.game).log(), PLAYERS, None, Pace())
    assert table.entries()[-1].event.earlier_dice == "unproven"
    assert "unproven" in system.mail_to("Boris").text
    system.finish(table.row.id)
    assert "imported without" in " ".join(verify(system.table(table.row.id).log()).lines)


@pytest.mark.slow
def test_an_import_is_refused_whole(old, system):
    log, empty = old.table(old.game).log(), system.everything_stored()
    with pytest.raises(Unsound):
        import_game(system.services, log, PLAYERS, "ab" * 32, Pace())
    for players in ([PLAYERS[0]], [PLAYERS[0], Guest("Boris", "nowhere")]):
        with pytest.raises(Problem):
            import_game(system.services, log, players, None, Pace())
    old.finish(old.game)
    with pytest.raises(Problem, match="cannot-continue"):
        import_game(system.services, old.table(old.game).log(), PLAYERS, None, Pace())
    assert system.everything_stored() == empty


@pytest.mark.slow
def test_a_rule_and_the_components_change_under_a_running_game(system, monkeypatch, tmp_path):
    game = system.new_game()
    for _ in range(20):
        before = system.move(game).after
    changed = replace(
        rulesets.rules_named("standard"),
        version=2,
        penalises_unfinished=False,
        prestige_for_like_gems=3,
    )
    monkeypatch.setattr(rulesets, "RULES", [*rulesets.RULES, changed])
    file = tmp_path / "components.toml"
    file.write_text(SHIPPED_COMPONENTS.read_text().replace("recognition = 4", "recognition = 9"))
    system.restart(PBEM_COMPONENTS=str(file))

    assert system.table(game).aggregate.game == replace(before, rules=changed)
    assert [letter.kind for letter in system.mail()] == ["turn"]
    system.finish(game)
    entries = verify(system.mail()[0].log).entries
    assert [entries[n].event.rules_version for n in (21, 22)] == [1, 2]
    assert system.table(system.new_game()).aggregate.components != before.components


@pytest.mark.slow
def test_erasing_a_person_leaves_no_trace_and_sound_logs(system):
    system.parts.postman.transport = system.parts.mailbox
    finished, running = (system.new_game("Zuzana", "Boris") for _ in range(2))
    system.perform("Zuzana", AddAddress("zuzana@work.example.org"))
    for game in (finished, running):
        system.act(game, "Zuzana", say, "Zuzana was here")
        system.act(game, "Zuzana", keep_notes, "Zuzana's plan")
        system.move(game)
    system.finish(finished)
    system.mail()
    folder = Path(system.environment["PBEM_DATA_DIR"])

    def traces():
        files = [file.read_bytes().lower() for file in folder.rglob("*") if file.is_file()]
        return sum(
            b"zuzana" in each
            for each in (*files, repr(system.everything_stored()).lower().encode())
        )

    assert traces() > 2
    system.as_host(Erase("ZUZANA@example.org"))
    system.mail()
    assert traces() == 0
    assert verify(system.table(finished).log()).aggregate.status == "finished"
    system.finish(running)
    assert verify(system.table(running).log()).aggregate.status == "finished"


def test_erasing_finds_mail_to_a_former_address_and_blacks_out_other_peoples(system):
    mailbox = system.parts.postman.transport = system.parts.mailbox
    for players in (("Anna", "Boris"), ("Boris", "Anna"), ("Cyril", "Dana")):
        system.new_game(*players)
    for reader in ("Boris", "Cyril"):
        system.prefer(reader, digest=True)
    ask_to_sign_in(system.services, system.person("Anna"))
    system.mail()
    system.mail(hours=20)
    confirm_by_mailbox(system.services, system.person("Anna").id, "new@example.org")
    approve_by_player(system.services, system.person("Anna").id, "new@example.org")
    assert len(mailbox.newest()) == 4
    system.as_host(Erase("new@example.org"))
    left = {headers["To"]: mailbox.read(key) for key, headers in mailbox.newest()}
    assert set(left) == {"cyril@example.org", "boris@example.org"}
    text, html = (
        left["boris@example.org"].get_body((form,)).get_content() for form in ("plain", "html")
    )
    assert "anna" not in (text + html).lower()
    assert (
        system.web.post(re.search(r"http\S+", text)[0], data={"move": "move white"}).status_code
        == 303
    )


def test_a_command_that_lacks_the_key_setting_uses_the_same_key(harness, on_each_database):
    with_key = harness(on_each_database | {"PBEM_SECRET_KEY": "k" * 40})
    with_key.new_game()
    assert harness(on_each_database).receive(with_key.mail_to("Anna").reply("move red")) == "played"
