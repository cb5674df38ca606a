"""Every way to start a second game, and all that the server does round it."""

import csv
import json

import pytest

from pbem.bootstrap import wall_clock
from pbem.scheduler.thinking import BotProcess
from pbem.service.club.members import enrol
from pbem.service.club.overview import all_seasons
from pbem.service.games.bots import play_for_bot
from tests.games.pig import finish, moves_of, new_pig, roll_until_points_are_at_stake, the
from tests.support.forms import press
from tests.support.harness import guest
from tests.support.servers import pbem

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("pig")]

PLAYERS = ("Anna <anna@example.org>", "Boris <boris@example.org>")


@pytest.fixture
def run(on_sqlite, site):
    site.now = wall_clock()  # a command has no clock to turn

    def run(*arguments):
        done = pbem(on_sqlite, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def running_titles(site):
    return [site.table(each).title.name for each in site.store.games.running()]


def test_the_hosts_form_starts_it(site):
    browser = site.browser()
    page = browser.get(site.parts.links.host())
    assert 'value="pig:standard"' in page.text
    people = {"name1": "Anna", "email1": "anna@example.org", "bots": "1"}
    usual = {"action": "new", "turn_hours": "72", "reminder_hours": "24"}
    browser.post(page.request.url, data=usual | people | {"rules": "pig:standard"})
    assert running_titles(site) == ["pig"]
    assert "Pig" in the("invitation", site.mail())["Subject"]


def members_form(site):
    for name in ("Anna", "Boris"):
        enrol(site.services, guest(name))
    anna = site.browser("Anna")
    return anna, anna.get(f"/me/{site.person('Anna').id}/club/new")


def test_a_members_form_starts_it(site):
    page = press(*members_form(site), "Start a game", rules="pig:standard", bots="1")
    assert "First to 50 wins" in page.text


def test_an_open_table_starts_it(site):
    anna, _ = members_form(site)
    offer = anna.get(f"/me/{site.person('Anna').id}/club/offer")
    press(anna, offer, "Offer a table", rules="pig:standard", size="2")
    boris = site.browser("Boris")
    page = boris.get(f"/me/{site.person('Boris').id}")
    assert "Pig." in page.text
    press(boris, page, "Join")
    assert running_titles(site) == ["pig"]


def test_the_api_starts_and_plays_it(site):
    def post(path, token, **body):
        headers = {"Authorization": f"Bearer {token}"}
        return site.web.post(f"/api/games{path}", json=body, headers=headers)

    players = [{"name": "Anna", "email": "anna@example.org"}, {"bot": True}]
    host = site.services.keys.host_token
    assert post("", host, players=players, title="go").status_code == 400
    created = post("", host, players=players, title="pig", start=True).json
    game, token = created["game"], created["seats"][0]["token"]
    assert post(f"/{game}/preview", token, move="").json["next"] == ["roll"]
    prompt = site.table(game).aggregate.prompt
    refused = post(f"/{game}/moves", token, prompt=prompt, move="hold")
    assert (refused.status_code, refused.json["error"]) == (422, "illegal")
    state = post(f"/{game}/moves", token, prompt=prompt, move="roll").json
    assert (state["title"], state["position"]["banked"]) == ("pig", {"red": 0, "blue": 0})
    assert moves_of(site, game) == ["roll"]


def test_the_bot_moves_in_its_own_process(site):
    game, bot = new_pig(site, "bot", "Anna"), BotProcess()
    try:
        assert play_for_bot(site.services, game, bot)
    finally:
        bot.close()
    assert moves_of(site, game) == ["roll"]


def test_history_replay_and_exports(site):
    finish(site, game := new_pig(site))
    link, moves = site.mail_to("Anna").link, moves_of(site, game)
    assert "holds, and banks" in site.web.get(f"{link}/history").text
    assert "Anna: 0" in site.web.get(f"{link}/history?after=1").text
    best = max(site.table(game).result.scores.values())
    assert f": {best}</li>" in site.web.get(f"{link}/history?after={len(moves)}").text
    assert site.web.get(f"{link}/export/transcript").text.startswith("Pig: ")
    rows = csv.DictReader(site.web.get(f"{link}/export/csv").text.splitlines())
    assert [row["notation"] for row in rows] == moves


def test_a_game_is_started_handed_over_imported_and_verified(run, site, tmp_path):
    game = json.loads(run("new", *PLAYERS, "--title", "pig", "--start", "--json"))["game"]
    roll_until_points_are_at_stake(site, game)
    (log := tmp_path / "game.jsonl").write_text(run("hand-over", game, "--yes"))
    imported = json.loads(run("import", log, *PLAYERS, "--json"))["game"]
    assert site.table(imported).aggregate.position == site.table(game).aggregate.position
    finish(site, imported)
    log.write_text(run("export", imported))
    assert "The game is finished" in run("verify", log)


def test_ratings_are_kept_apart_by_title(run, site):
    def rated(*options):
        return {row["name"] for row in json.loads(run("standings", "--format", "json", *options))}

    finish(site, new_pig(site, "Anna", "Boris"))
    assert (rated("--title", "pig"), rated()) == ({"Anna", "Boris"}, set())
    site.finish(site.new_game("Anna", "Cyril"))
    assert (rated("--title", "pig"), rated()) == ({"Anna", "Boris"}, {"Anna", "Cyril"})


def test_every_round_of_a_season_is_of_its_title(run, site):
    for name in ("Anna", "Boris"):
        enrol(site.services, guest(name))
    run("season", "start", "Spring", "--title", "pig", "--rounds", 2, "--table", 2, "--start")
    for _ in range(2):
        assert running_titles(site) == ["pig"]
        finish(site, site.store.games.running()[0])
        site.mail(hours=1)
    assert [each.is_over for each in all_seasons(site.services)] == [True]
