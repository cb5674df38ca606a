"""What each release stored and mailed. Every later one must pass with these very files."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from pbem.audit.verify import verify
from pbem.backups.phrase import decrypt
from pbem.backups.restoring import restore
from pbem.bot.choice import greedy_move
from pbem.notation.moves import play
from pbem.service.club.open_tables import offered_to
from pbem.service.club.ratings import rebuild_standings
from pbem.service.club.standings import standings_of
from pbem.service.games.review import review_of
from pbem.service.games.transfer import import_game
from pbem.service.notifications.kind import kind_of
from pbem.service.people.reply_tokens import open_bounce
from pbem.store.games import Pace
from pbem.store.standings import ALL_TIME
from tests.support.games import FIXTURES
from tests.support.harness import guest
from tests.support.logs import Log

pytestmark = pytest.mark.slow

only_format_2 = pytest.mark.parametrize("folder", ["format-2"], indirect=True)
since_format_2 = pytest.mark.parametrize("folder", ["format-2", "format-3"], indirect=True)
since_format_3 = pytest.mark.parametrize("folder", ["format-3"], indirect=True)


@pytest.fixture(params=["format-1", "format-2", "format-3"])
def folder(request):
    return FIXTURES / request.param


@pytest.fixture
def facts(folder):
    return json.loads((folder / "facts.json").read_bytes())


@pytest.fixture
def old(harness, tmp_path, folder, facts):
    shutil.copy(folder / "pbem.sqlite", tmp_path)
    site = harness({"PBEM_DATA_DIR": str(tmp_path), "PBEM_CONFIG": str(folder / "pbem.toml")})
    site.now = facts["now"]
    return site


def finishes_soundly(site, game, head):
    site.finish(game)
    return verify(site.table(game).log(), head).aggregate.status == "finished"


def test_the_database_opens_whole_and_goes_on(old, folder, facts):
    assert old.services.language == "cs"
    assert old.everything_stored()[0] == sum(
        len(old.table(game).entries()) for game in old.store.games.ids("TRUE")
    )
    for name in ("running", "finished"):
        assert old.table(facts[name]).log() == (folder / f"{name}.jsonl").read_bytes()
    assert "reminder" in {letter.kind for letter in old.mail(hours=24)}
    assert finishes_soundly(old, facts["running"], facts["head"])


def test_the_logs_verify_and_the_running_one_goes_on(system, folder, facts):
    result = verify((folder / "finished.jsonl").read_bytes()).aggregate.game.result
    assert {colour: score.total for colour, score in result.scores.items()} == facts["scores"]
    players = [guest(name) for name in ("Anna", "Boris", "Cyril")]
    table = import_game(
        system.services, (folder / "running.jsonl").read_bytes(), players, facts["head"], Pace()
    )
    assert finishes_soundly(system, table.row.id, facts["head"])


def test_the_backup_restores(system, folder, facts):
    assert restore(system.services, folder / "games.backup").games == facts.get("games", 6)
    system.restart()
    # Nothing tells whether it was revoked since. tests/backups has the other case.
    assert system.web.get(facts["links"]["turn"]).status_code == 403
    assert finishes_soundly(system, facts["running"], facts["head"])


def test_links_tokens_and_cookies_still_work(old, facts):
    links = facts["links"]
    assert {name: old.web.get(link).status_code for name, link in links.items()} == dict.fromkeys(
        links, 200
    )
    assert (
        facts["address"] in old.web.get(links["settings"], headers={"Cookie": facts["cookie"]}).text
    )
    bounce_token = old.parts.receiver.addresses.token_in(facts["return_path"])
    assert open_bounce(old.services, bounce_token).email == facts["address"]
    state = old.web.get(
        f"/api/games/{facts['running']}", headers={"Authorization": f"Bearer {facts['api_token']}"}
    ).json
    for now, then in zip(state["players"], facts["players"], strict=True):
        assert then.items() <= now.items()


@pytest.mark.parametrize("proof", ["To: {reply_to}", "In-Reply-To: {message_id}"])
def test_a_reply_to_an_old_mail_plays(old, facts, proof):
    move = greedy_move(old.table(facts["running"]).aggregate.game)
    assert (
        old.receive(f"From: {facts['address']}\n{proof.format(**facts)}\n\n{move}\n".encode())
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


@since_format_2
@pytest.mark.parametrize(("to", "text"), [("question", "ano"), ("reply_to", "1")])
def test_a_question_and_a_numbered_choice_can_still_be_answered(old, folder, facts, to, text):
    before = old.table(facts["running"])
    meant = play(before.aggregate.position, "move red" if text == "ano" else facts["first_choice"])
    outcome = old.receive(f"From: {facts['address']}\nTo: {facts[to]}\n\n{text}\n".encode())
    if (folder.name, text) == ("format-2", "1"):  # that release listed other moves
        assert outcome == "asked"
        outcome = old.receive(next(e for e in old.mail() if e.kind == "confirm").reply("ano"))
    assert outcome == "played"
    assert old.table(facts["running"]).entries()[-1].event.move == meant.notation


@since_format_2
@pytest.mark.parametrize("source", ["store", "backup"])
def test_the_club_a_review_a_plan_and_the_box_are_kept(request, folder, facts, source):
    site = request.getfixturevalue("old" if source == "store" else "site")
    if source == "backup":
        site.now = facts["now"]
        restore(site.services, folder / "games.backup")
        site.restart()
    lines = standings_of(site.services, ALL_TIME)
    assert [[e.name, e.games, e.wins, e.points, e.rating] for e in lines] == facts["standings"]
    assert [(each.name, each.round) for each in site.store.seasons.newest_first()] == [("Jaro", 2)]
    assert [each.name for each in offered_to(site.services, site.person("Boris").id)] == ["Pátek"]
    assert any(review_of(site.table(facts["finished"])).values())
    assert site.table(site.new_game()).aggregate.components.cards["base"]["base-1"].rubles == 4
    site.move(facts["planned"], "claim A1 red free")
    site.mail()
    last = site.table(facts["planned"]).entries()[-1].event.move
    # A plan may have been withdrawn since the backup, so a restore drops it.
    assert (last == "claim B1 blue free; end") == (source == "store")


@since_format_3
def test_a_held_move_conditional_moves_and_a_ruling_are_kept(old, facts):
    old.move(facts["chess"], "Nf6")
    old.mail(hours=0.2)
    assert old.table(facts["chess"]).entries()[-1].event.move == "e5"
    assert old.table(facts["held"]).entries()[-1].event.move.startswith("move white")
    rebuild_standings(old.services)
    (season,) = old.store.seasons.newest_first()
    lines = standings_of(old.services, season.id)
    assert [[e.name, e.games, e.wins, e.points, e.rating] for e in lines] == facts["season"]


@since_format_3
@pytest.mark.parametrize(("name", "said"), [("scored", "as it stood"), ("drawn", "a draw")])
def test_the_logs_of_games_that_ended_off_the_board_verify(folder, name, said):
    assert said in " ".join(verify((folder / f"{name}.jsonl").read_bytes()).lines)


@since_format_3
def test_the_recovery_phrase_opens_the_encrypted_backup(folder, facts):
    opened = decrypt((folder / "games.backup.age").read_bytes(), facts["phrase"])
    assert opened == (folder / "games.backup").read_bytes()


def edited(harness, tmp_path, facts, *statements):
    """The store of format 2, with rows that its release could have written too."""
    shutil.copy(FIXTURES / "format-2" / "pbem.sqlite", tmp_path)
    with closing(sqlite3.connect(tmp_path / "pbem.sqlite")) as database, database:
        for sql, *values in statements:
            assert database.execute(sql, values).rowcount
    site = harness(
        {"PBEM_DATA_DIR": str(tmp_path), "PBEM_CONFIG": str(FIXTURES / "format-2" / "pbem.toml")}
    )
    site.now = facts["now"]
    return site


@only_format_2
def test_a_game_that_was_scored_in_its_row_gets_the_event(harness, tmp_path, folder, facts):
    game, log = facts["running"], Log.of((folder / "running.jsonl").read_bytes())
    with closing(sqlite3.connect(f"file:{folder}/pbem.sqlite?immutable=1", uri=True)) as database:
        (log.secret,) = database.execute("SELECT secret FROM games WHERE id = ?", [game]).fetchone()
    *_, ended, revealed = log.end("agreed").entries
    insert = "INSERT INTO stored_events VALUES (?, ?, ?, ?)"
    update = "UPDATE games SET status = 'ended', scored = 1, version = ?, head = ? WHERE id = ?"
    site = edited(
        harness,
        tmp_path,
        facts,
        *((insert, game, e.seq, type(e.event).__name__, e.canonical) for e in (ended, revealed)),
        (update, revealed.seq, revealed.hash, game),
    )
    assert site.table(game).log().startswith(log.data)
    assert "scored as it stood" in " ".join(verify(site.table(game).log(), revealed.hash).lines)


@only_format_2
@pytest.mark.parametrize(
    ("order", "outcome"),
    [
        ({"command": "resign", "details": {}}, "done"),
        ({"command": "time zone", "details": {"timezone": "Asia/Tokyo"}}, "done"),
        ({"command": "end game", "details": {"scored": "yes"}}, "refused"),
    ],
)
def test_an_open_question_is_kept_unless_it_hid_something(harness, tmp_path, facts, order, outcome):
    pending = json.dumps({"move": "", "orders": [order], "say": "", "odd_lines": []})
    asking = ("UPDATE questions SET pending = ? WHERE pending LIKE '%move red%'", pending)
    site = edited(harness, tmp_path, facts, asking)
    yes = f"From: {facts['address']}\nTo: {facts['question']}\n\nano\n"
    assert site.receive(yes.encode()) == outcome
    assert facts["address"] in [each.to for each in site.mail()]


def test_every_stored_mail_can_still_be_read(old):
    assert len([kind_of(mail) for mail in old.store.outbox.all()]) > 20
