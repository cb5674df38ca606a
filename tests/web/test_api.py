import json

import pytest

from pbem.audit.verify import verify
from pbem.service.people.sign_in import revoke_links

PLAYERS = [
    {"name": "Anna", "email": "anna@example.org"},
    {"name": "Boris", "email": "boris@example.org"},
]


class Api:
    def __init__(self, site):
        self.site, self.host = site, site.services.keys.host_token
        created = self.call("", self.host, {"players": PLAYERS, "start": True}).json
        self.game = f"/{created['game']}"
        self.red, self.blue = (seat["token"] for seat in created["seats"])
        self.prompt = self.state()["prompt"]

    def call(self, path, token, body=None):
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        method = "GET" if body is None else "POST"
        return self.site.web.open(
            f"/api/games{path}",
            method=method,
            data=data,
            headers={"Authorization": f"Bearer {token}"},
        )

    def state(self, token=None):
        return self.call(self.game, token or self.host).json

    def move(self, text, token=None, prompt=None):
        return self.call(
            f"{self.game}/moves", token or self.red, {"prompt": prompt or self.prompt, "move": text}
        )


@pytest.fixture
def api(system):
    return Api(system)


def error(response):
    assert response.json["message"]
    return response.status_code, response.json["error"]


def test_a_move_gives_the_new_state_and_a_second_copy_says_what_was_played(api):
    state = api.move("Claim A1 red free.").json
    assert (state["you"], state["to_move"], state["towers"]["A"][0]["owner"]) == (
        "red",
        "blue",
        "red",
    )
    assert state["prompt"] != api.prompt
    again = api.move("move red")
    assert (error(again), again.json["played"]) == ((409, "stale"), "claim A1 red free; end")


def test_the_state_holds_no_token_or_address(api):
    text = api.call(api.game, api.blue).text
    assert not [
        each
        for each in ("@", api.red, api.blue, api.site.table(api.game[1:]).row.secret)
        if each in text
    ]
    assert (api.state()["you"], api.state()["players"][1]["name"]) == (None, "Boris")


def test_errors_come_in_their_order(api):
    moves, huge = f"{api.game}/moves", b"x" * 70_000
    assert error(api.call(moves, "wrong", huge)) == (401, "unauthorized")
    assert error(api.call(moves, api.red, huge)) == (413, "too_large")
    assert error(api.call(moves, api.red, {"prompt": "old"})) == (400, "malformed")
    assert error(api.move("nonsense", prompt="old")) == (409, "stale")
    assert error(api.move("nonsense", token=api.blue)) == (409, "stale")
    assert error(api.move("nonsense")) == (422, "unreadable")
    assert error(api.move("move red; move blue")) == (422, "illegal")
    assert error(api.move("claim A1 red")) == (422, "ambiguous")
    assert api.state()["prompt"] == api.prompt


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff",
        b'{"prompt": 1, "move": ""}',
        b'{"prompt": "\\ud800", "move": ""}',
        b'{"x":' + b"[" * 60_000,
    ],
    ids=range(6),
)
def test_malformed_bodies(site, body):
    api = Api(site)
    assert error(api.call(f"{api.game}/moves", api.red, body)) == (400, "malformed")


@pytest.mark.parametrize(
    "prompt", ["\0", "é", "7" * 12, "a" * 12, "aaaaeaaaaaaa", "a" * 5000], ids=range(6)
)
def test_any_other_prompt_is_stale(api, prompt):
    answer = api.move("move red", prompt=prompt)
    assert (error(answer), "played" in answer.json) == ((409, "stale"), False)


def test_a_token_opens_only_its_own_game_and_purpose(api):
    other, link = Api(api.site), api.site.mail()[0].link
    for token in (other.red, link.rpartition("/")[2], api.red[:-1], api.red + "a", "", "ž"):
        assert error(api.call(api.game, token)) == (401, "unauthorized")
    assert error(api.call("/no%00game", api.host)) == (401, "unauthorized")
    assert error(api.move("move red", token=api.host)) == (401, "unauthorized")
    assert error(api.call("", api.red, {"players": PLAYERS})) == (401, "unauthorized")
    revoke_links(api.site.services, api.site.person("Anna").id)
    assert error(api.move("move red")) == (401, "unauthorized")


def test_a_preview_saves_and_rolls_nothing(api):
    before = api.site.everything_stored()

    def preview(text):
        return api.call(f"{api.game}/preview", api.red, {"move": text})

    empty, moved = preview("").json, preview("move white").json
    assert ("claim A1 red free" in empty["next"], empty["if_played"]["error"]) == (
        True,
        "unreadable",
    )
    assert (moved["if_played"], moved["state"]["turn"]["taken"]) == ("move white; take; end", False)
    assert {"take", "take 0", "workshop none", "end"} <= set(moved["next"])

    def pips(state):
        return {die: n for space in state["market"] for die, n in space["dice"].items()}

    assert pips(preview("move white; end").json["state"]) == pips(api.state())
    assert error(preview("take")) == (422, "illegal")
    assert api.site.everything_stored() == before


@pytest.mark.slow
def test_a_finished_game(api):
    api.site.finish(api.game[1:])
    state = api.state(api.red)
    assert (state["status"], state["to_move"], state["prompt"]) == ("finished", None, None)
    log = api.call(f"{api.game}/log", api.blue).data
    result = verify(log, state["head"]).aggregate.game.result
    assert state["result"]["scores"] == {
        colour: each.total for colour, each in result.scores.items()
    }
    assert not [each for each in (b"Anna", b"example.org") if each in log]


def test_without_start_people_are_invited(api):
    answer = api.call(
        "", api.host, {"players": [PLAYERS[0], {"bot": True}], "pace": {"turn_hours": 5}}
    )
    assert (answer.status_code, list(answer.json)) == (201, ["game"])
    assert api.call(f"/{answer.json['game']}", api.host).json["status"] == "inviting"


@pytest.mark.parametrize(
    "more",
    [
        {"players": PLAYERS[:1]},
        {"rules": "other"},
        {"strat": True},
        {"start": "yes"},
        {"pace": {"turn_hours": 0}},
    ],
)
def test_a_bad_new_game_is_malformed(site, more):
    api = Api(site)
    assert error(api.call("", api.host, {"players": PLAYERS} | more)) == (400, "malformed")


def test_metrics_are_for_the_host(api):
    api.move("move red")
    api.site.now += 25 * 3600
    assert api.site.web.get("/metrics").status_code == 401
    text = api.site.web.get("/metrics", headers={"Authorization": f"Bearer {api.host}"}).text
    for line in (
        'moves_total{via="api"} 1.0',
        "outbox_age_seconds 90000.0",
        "scheduler_lag_seconds 3600.0",
    ):
        assert f"pbem_{line}" in text
