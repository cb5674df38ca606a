"""What version 1 stored and mailed. Every later release must pass with these very files."""

import json
import shutil

import pytest

from pbem.audit.verify import verify
from pbem.bot.choice import greedy_move
from pbem.service.games.transfer import import_game, restore
from pbem.service.people.reply_tokens import open_bounce
from pbem.store.games import Pace
from tests.support.games import FIXTURES
from tests.support.harness import guest

FOLDER = FIXTURES / "format-1"
FACTS = json.loads((FOLDER / "facts.json").read_text())


@pytest.fixture
def old(harness, tmp_path):
    shutil.copy(FOLDER / "pbem.sqlite", tmp_path)
    site = harness({"PBEM_DATA_DIR": str(tmp_path), "PBEM_CONFIG": str(FOLDER / "pbem.toml")})
    site.now = FACTS["now"]
    return site


def finishes_soundly(site, game):
    site.finish(game)
    return verify(site.table(game).log(), FACTS["head"]).aggregate.status == "finished"


def test_the_database_opens_whole_and_goes_on(old):
    assert old.services.language == "cs"
    assert old.everything_stored()[0] == sum(
        len(old.table(game).entries()) for game in old.store.games.ids("TRUE")
    )
    for name in ("running", "finished"):
        assert old.table(FACTS[name]).log() == (FOLDER / f"{name}.jsonl").read_bytes()
    assert "reminder" in {letter.kind for letter in old.mail(hours=24)}
    assert finishes_soundly(old, FACTS["running"])


def test_the_logs_verify_and_the_running_one_goes_on(system):
    result = verify((FOLDER / "finished.jsonl").read_bytes()).aggregate.game.result
    assert {colour: score.total for colour, score in result.scores.items()} == FACTS["scores"]
    players = [guest(name) for name in ("Anna", "Boris", "Cyril")]
    table = import_game(
        system.services, (FOLDER / "running.jsonl").read_bytes(), players, FACTS["head"], Pace()
    )
    assert finishes_soundly(system, table.row.id)


def test_the_backup_restores(system):
    assert restore(system.services, FOLDER / "games.backup") == 6
    system.restart()
    assert system.web.get(FACTS["links"]["turn"]).status_code == 200
    assert finishes_soundly(system, FACTS["running"])


def test_links_tokens_and_cookies_still_work(old):
    links = FACTS["links"]
    assert {name: old.web.get(link).status_code for name, link in links.items()} == dict.fromkeys(
        links, 200
    )
    assert (
        FACTS["address"] in old.web.get(links["settings"], headers={"Cookie": FACTS["cookie"]}).text
    )
    bounce_token = old.parts.receiver.addresses.token_in(FACTS["return_path"])
    assert open_bounce(old.services, bounce_token).email == FACTS["address"]
    state = old.web.get(
        f"/api/games/{FACTS['running']}", headers={"Authorization": f"Bearer {FACTS['api_token']}"}
    ).json
    for now, then in zip(state["players"], FACTS["players"], strict=True):
        assert then.items() <= now.items()


@pytest.mark.parametrize("proof", ["To: {reply_to}", "In-Reply-To: {message_id}"])
def test_a_reply_to_an_old_mail_plays(old, proof):
    move = greedy_move(old.table(FACTS["running"]).aggregate.game)
    assert (
        old.receive(f"From: {FACTS['address']}\n{proof.format(**FACTS)}\n\n{move}\n".encode())
        == "played"
    )


def test_a_new_store_has_the_columns_and_indexes_of_an_upgraded_one(old, site):
    def shape(store):
        ask = store.database.execute
        indexes = ask("SELECT tbl_name, name FROM sqlite_master WHERE type = 'index'")
        columns = "SELECT name, type, pk, [notnull] OR pk FROM pragma_table_info(?)"
        return set(map(tuple, indexes)), {
            table.name: set(map(tuple, ask(columns, [table.name]))) for table in store.tables
        }

    assert shape(site.store) == shape(old.store)
