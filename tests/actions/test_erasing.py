"""Erasing leaves no name, whatever was mailed or asked before."""

import gzip
from pathlib import Path

import pytest

from pbem.actions.addresses import AddAddress
from pbem.actions.host.people import Erase
from pbem.actions.personal import GoAway
from pbem.service.club.members import enrol
from pbem.service.club.seasons import SeasonPlan, start_season
from pbem.service.games.seats import Guest
from pbem.service.games.tick import forget_old_rows
from pbem.service.people import questions
from pbem.service.people.subscription import stop_mail
from pbem.store.archive import save_archive
from tests.support.every_mail import every_kind_of_mail

ADDRESS = "boris@example.org"


def stored_bytes(site):
    folder = Path(site.environment["PBEM_DATA_DIR"])
    files = [each.read_bytes() for each in folder.glob("pbem.sqlite*")]
    return b"".join([*files, repr(site.everything_stored()).encode()]).lower()


def about_zelda(site):
    """Anna writes of her in every way that is answered, and says yes to every question."""
    game = site.new_game(Guest("Zelda", ADDRESS), "Anna")
    site.perform("Boris", GoAway(3))
    letter = next(e for e in site.mail() if e["X-PBEM-Game"] == game and "anna" in e.to)
    site.receive(letter.reply("offer a table for 3"))
    site.mail()
    fresh = {"To": letter["From"], "In_Reply_To": None, "Subject": "New game with Zelda"}
    for text, headers in [
        ("new game with Zelda", {}),
        ("nová hra se Zeldou", {}),
        ("", fresh),
        ("poke Zelda", {}),
        ("new game with Zelda and Zelda", {}),
        ("new game with Zel", {}),
        ("help\nHas Zeldy gone mad", {}),
        ("join", {}),
        ("tables\nstandings", {}),
        ("new game with Zelda", {"From": ADDRESS}),
    ]:
        site.receive(letter.reply(text, **headers))
        for asked in [each for each in site.mail() if each.kind == "confirm"]:
            site.receive(asked.reply("yes"))
            site.mail()
    site.receive(letter.reply("new game with Zelda\nZelda is a mystery"))  # its answer still waits


@pytest.mark.slow
def test_no_byte_of_the_store_names_an_erased_person(system, monkeypatch):
    monkeypatch.setattr(questions, "ANSWERS_A_PROMPT", 100)
    every_kind_of_mail(system, boris="Zelda")
    system.prefer("Boris")
    for name, email in (("Anna", "anna@example.org"), ("Zelda", ADDRESS)):
        enrol(system.services, Guest(name, email))
    start_season(system.services, SeasonPlan(name="Spring", rounds=1, table_size=2, vouched=True))
    system.perform("Boris", AddAddress("boris@work.example.org"))
    system.receive(system.mail()[-1].reply("offer a table for 3", From=ADDRESS))
    about_zelda(system)
    assert any("The others at the table: Zelda" in each.text for each in system.sent)
    assert b"zelda" in stored_bytes(system)
    system.as_host(Erase(ADDRESS))
    assert b"zeld" not in stored_bytes(system)
    assert "erased your data" in system.mail_to("Boris").text
    assert [each for each in (b"zeld", b"boris@") if each in stored_bytes(system)] == []
    assert not any("Zeld" in each.text for each in system.mail(hours=24))


def test_a_question_holds_an_id_and_gets_the_name_when_it_is_sent(site):
    site.new_game("Anna", Guest("Zelda", ADDRESS))
    site.receive(site.mail_to("Anna").reply("new game with Zelda"))
    asked = site.mail_to("Anna")
    site.receive(asked.reply("yes"))
    assert ["Zelda" in each.text for each in (asked, site.mail_to("Anna"))] == [True, True]
    for table in (site.store.outbox, site.store.questions):
        assert "Zelda" not in repr(list(table.all()))


@pytest.mark.parametrize("fate", ["sent", "refused", "never tried", "unwanted", "local"])
def test_the_last_mail_leaves_no_address_behind(site, tmp_path, fate):
    site.new_game("Anna", Guest("Zelda", ADDRESS, "cs"))
    if fate == "unwanted":
        stop_mail(site.services, site.person("Boris").id, "unsubscribed")
    site.as_host(Erase(ADDRESS))
    save_archive(site.store, backup := tmp_path / "backup")
    if fate == "refused":
        site.unknown_addresses.add(ADDRESS)
    elif fate == "never tried":
        site.now += 6 * 24 * 3600
        forget_old_rows(site.services)
    elif fate == "local":
        site.parts.postman.transport = site.parts.web.mailbox
    last = [each["Subject"] for each in site.mail() if each.to == ADDRESS]
    assert ["vymazány" in each for each in last] == [True] * (fate == "sent")
    local = b"".join(each.read_bytes() for each in site.parts.web.mailbox.path.glob("*/*"))
    assert b"boris@" not in stored_bytes(site) + gzip.decompress(backup.read_bytes()) + local
