"""Every action, through every door, with every kind of proof.

The actions' own checks and effects are taken out, so that only their definitions are left. A new
action is found in the registry, and needs no change here.
"""

import ast
from pathlib import Path

import click
import pytest

from pbem.actions.action import Action, GameAction, all_actions
from pbem.actions.actor import Actor, Proof
from pbem.cli.common import run_action
from pbem.mail.commands.commands import COMMANDS, Command
from pbem.service.games.talk import share
from pbem.service.people import questions
from pbem.service.people.tokens import seat_token
from pbem.web import acting
from tests.support.forms import Forms

pytestmark = pytest.mark.slow

PLAYERS, HOSTS = list(all_actions().values()), list(all_actions(of_host=True).values())
SPENT, TABLE = {Proof.KNOWN}, {Proof.KNOWN, Proof.TABLE}
TURN = {*TABLE, Proof.TURN}
SIGNED_IN = {*TURN, Proof.PERSON}


@pytest.fixture
def ran(site, monkeypatch):
    """It is Anna's second turn. The list fills with each action that is run from now on."""
    site.game = site.new_game()
    site.spent = site.mail_to("Anna")
    site.move(site.game), site.move(site.game)
    site.turn = site.mail_to("Anna")
    with site.seated(site.game, "Anna") as (table, site.seat):
        share(table, True)
    site.spectator = site.parts.links.spectator(site.game, table.row.share)
    runs = []
    for kind in (*PLAYERS, *HOSTS):
        for name in ("check", "stakes", "asks_first", "confirmation"):
            monkeypatch.setattr(kind, name, getattr(Action, name))
        monkeypatch.setattr(kind, "seat_statuses", ())
        monkeypatch.setattr(kind, "meaning", lambda *_: "Do it")
        monkeypatch.setattr(kind, "run", lambda self, _: runs.append(type(self)))
    monkeypatch.setattr(acting, "_READERS", {})
    monkeypatch.setattr(questions, "ANSWERS_A_PROMPT", 1000)
    return runs


def needing(proofs, kinds=PLAYERS):
    return [kind for kind in kinds if kind.needs in proofs]


def press_each(ran, client, address_of, kinds):
    """Gives the actions that ran at the first press, and those that ran after a question."""
    at_once, after_yes = [], []
    for kind in kinds:
        form = {"action": kind.tag(), "page-id": kind.__name__}
        page = client.post(address_of(kind), data=form)
        assert page.status_code < 500
        at_once += [kind] if kind in ran else []
        if "Yes, do it" in page.text and kind not in ran:
            address, fields = Forms(page).of("Yes, do it")
            client.post(address, data=fields)
            after_yes += [kind] if kind in ran else []
    assert set(ran) == {*at_once, *after_yes}
    return at_once, after_yes


def as_defined(allowed):
    return [k for k in allowed if not k.always_asks], [k for k in allowed if k.always_asks]


def browser_for(site, proof):
    if proof not in ("a sign-in", "a sign-in that has ended"):
        return site.browser("Boris") if proof == "another's sign-in" else site.web
    browser, copy = site.browser("Anna"), site.browser()
    for cookie in browser._cookies.values():
        copy.set_cookie(cookie.key, cookie.value)
    if proof == "a sign-in that has ended":
        browser.post(f"/me/{site.person('Anna').id}", data={"action": "sign-out"})
    return copy


@pytest.mark.parametrize(
    ("proof", "proves"),
    [
        ("none", set()),
        ("a spectator's link", set()),
        ("a spent link", SPENT),
        ("a table's link", TABLE),
        ("an open turn's link", TURN),
        ("a sign-in", SIGNED_IN),
        ("a sign-in that has ended", set()),
        ("another's sign-in", set()),
    ],
)
def test_a_games_page(site, ran, proof, proves):
    link = {
        "a spectator's link": site.spectator,
        "a spent link": site.spent.link,
        "a table's link": site.parts.links.game(site.seat, site.person("Anna"), "table"),
        "an open turn's link": site.turn.link,
    }.get(proof, f"/t/{site.seat.id}-{site.table(site.game).aggregate.prompt}")
    client = browser_for(site, proof)
    pressed = press_each(ran, client, lambda kind: f"{link}/{kind.tag()}", PLAYERS + HOSTS)
    assert pressed == as_defined(needing(proves))


@pytest.mark.parametrize("page", ["", "/club/tables/{game}"])
@pytest.mark.parametrize(
    "proof", ["none", "a sign-in", "a sign-in that has ended", "another's sign-in"]
)
def test_a_players_own_pages(site, ran, proof, page):
    address = f"/me/{site.person('Anna').id}{page.format(game=site.game)}"
    pressed = press_each(ran, browser_for(site, proof), lambda _: address, PLAYERS + HOSTS)
    reachable = [kind for kind in PLAYERS if page or not issubclass(kind, GameAction)]
    assert pressed == as_defined(needing(SIGNED_IN, reachable) if proof == "a sign-in" else [])


@pytest.mark.parametrize("proof", ["the host", "a sign-in"])
def test_the_hosts_pages(site, ran, proof):
    link = site.parts.links.host() if proof == "the host" else f"/host/{site.seat.id}"
    address = f"{link}/games/{site.game}"
    pressed = press_each(ran, browser_for(site, proof), lambda _: address, HOSTS + PLAYERS)
    assert pressed == as_defined(HOSTS if proof == "the host" else [])


@pytest.mark.parametrize(
    ("proof", "proves"),
    [
        ("a reply to the open turn", TURN),
        ("a reply to a spent turn", TABLE),
        ("a fresh mail", SPENT),
        ("a forwarded mail", None),
    ],
)
def test_replies(site, ran, monkeypatch, proof, proves):
    """Where a page would ask to sign in, a reply gets a question at the registered address."""
    letter = site.spent if "spent" in proof else site.turn
    headers = {
        "a fresh mail": {"To": letter["From"], "In_Reply_To": None, "Subject": "Hi"},
        "a forwarded mail": {"From": "boris@example.org"},
    }.get(proof, {})
    kinds = [k for k in PLAYERS if proof != "a fresh mail" or not issubclass(k, GameAction)]
    at_once, after_yes = [], []
    for kind in kinds:
        monkeypatch.setitem(COMMANDS, "snooze", Command(kind(), in_fresh_mail=True))
        outcome = site.receive(letter.reply("snooze", **headers))
        at_once += [kind] if kind in ran else []
        if outcome == "asked":
            asked = site.mail()[-1]
            assert (asked.kind, asked.to) == ("confirm", "anna@example.org")
            site.receive(asked.reply("yes", From="boris@example.org"))
            assert kind not in ran
            site.receive(asked.reply("yes"))
            after_yes += [kind] if kind in ran else []
    unasked, _ = as_defined(needing(proves or (), kinds))
    asked = [kind for kind in needing(SIGNED_IN, kinds) if proves and kind not in unasked]
    assert (at_once, after_yes) == (unasked, asked)


def test_the_api(site, ran):
    person, other = site.person("Anna"), site.table(site.new_game()).seats[0]
    tokens = {
        "none": "",
        "a spectator's link": site.spectator.rpartition("/")[2],
        "an open turn's link": site.turn.link.rpartition("/")[2],
        "another game's token": seat_token(site.services, "api", other, person),
        "a seat's token": seat_token(site.services, "api", site.seat, person),
        "the host": site.services.keys.host_token,
    }
    bodies = {"": {"players": []}, f"/{site.game}/moves": {"prompt": "", "move": ""}}
    done = []
    for proof, token in tokens.items():
        for path, body in bodies.items():
            site.web.post(
                f"/api/games{path}", json=body, headers={"Authorization": f"Bearer {token}"}
            )
            done += [(proof, ran.pop().needs)] if ran else []
    assert done == [("a seat's token", Proof.TURN), ("the host", Proof.HOST)]


@pytest.mark.parametrize("answer", [False, True])
def test_the_command_line(site, ran, monkeypatch, answer):
    def confirm(question, abort, err):
        asked.append(question)
        if not answer:
            raise click.Abort

    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(click, "confirm", confirm)
    for kind in HOSTS:
        asked = []
        try:
            run_action(Actor(site.services, Proof.HOST, game=site.game), kind())
        except click.Abort:
            assert not answer
        assert (bool(asked), kind in ran) == (kind.always_asks, answer or not kind.always_asks)


def test_no_door_takes_a_lock_or_touches_a_table():
    package = Path(acting.__file__).parents[1]
    forbidden = {"store", "lock_table", "lock_person", "locking_table", "transaction"}
    found = {
        (path.name, name)
        for door in ("web", "cli", "mail/commands", "mail/receiving")
        for path in (package / door).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if (name := getattr(node, "attr", None) or getattr(node, "id", None)) in forbidden
    }
    assert found == set()
