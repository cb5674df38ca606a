"""`pbem serve` and a real SMTP server, seen from outside."""

import html
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from pbem.rules.goods import MATERIALS
from tests.support.harness import kinds
from tests.support.servers import MailServer, Server, eventually, fetch

PLAYERS = ("Anna <anna@example.org>", "Boris <boris@example.org>")


def post(url, **form):
    return fetch(url, urlencode(form).encode())


def move_in(link):
    return parse_qs(urlsplit(link).query)["move"][0]


def steps_on(url):
    found = re.findall(r'href="(\?move=[^"]*)" data-step="([^"]*)"', fetch(url)[1].decode())
    return [(urljoin(url, html.unescape(href)), html.unescape(step)) for href, step in found]


def choose(letter):
    """Play as someone might who reads only the mail and the pages behind its links."""
    name = letter.to.partition("@")[0].title()
    needs = " ".join(re.findall(rf"\({name}\) needs (.*), and gives", letter.text))
    listed = re.findall(r"(?m)^(.*) \[(.*)\]\n(http\S+)", letter.text)
    ready = [(label, link) for label, move, link in listed if not re.search(r"guild|\+", move)]
    for wanted in ("Complete", "for free"):
        if links := [link for label, link in ready if wanted in label]:
            return move_in(links[0])
    steps = steps_on(letter.link)
    if builds := [step for _, step in steps if step.startswith("build")]:
        return builds[0]
    for label, link in ready:
        if wanted := [kind for kind in MATERIALS if kind in label and kind in needs]:
            units = min(needs.count(wanted[0]), int(re.search(r"you get (\d+)", label)[1]))
            return f"{move_in(link)}; take {units}"
    return f"{move_in(ready[len(letter.raw) % len(ready)][1])}; take 0"


def test_a_game_from_invitation_to_result_by_nothing_but_mailed_links(on_sqlite, tmp_path):
    with MailServer() as smtp, Server(on_sqlite | {"PBEM_SMTP_URL": smtp.url}) as server:
        assert server.run("new", *PLAYERS).returncode == 0
        for number in range(600):
            letter = smtp.letter(number)
            if letter.kind == "result":
                break
            assert fetch(letter.link)[0] == 200
            form = {"move": choose(letter)} if letter.kind == "turn" else {"words": letter.to}
            assert post(letter.link, **form)[0] == 200, form
        assert kinds([letter, smtp.letter(number + 1)]) == [("result", "anna"), ("result", "boris")]
        assert server.stop() == 0
        signatures = {each.link.rpartition("-")[2] for each in smtp.letters}
        assert letter["X-PBEM-Game"] in server.output
        assert not [
            each for each in (*signatures, "/host/", "example.org") if each in server.output
        ]
    (tmp_path / "log").write_bytes(letter.log)
    assert (
        server.run("verify", tmp_path / "log", "--head", smtp.letters[9]["X-PBEM-Head"]).returncode
        == 0
    )


def test_twenty_simultaneous_posts_play_one_move(on_each_database):
    with MailServer() as smtp, Server(on_each_database | {"PBEM_SMTP_URL": smtp.url}) as server:
        game = json.loads(server.run("new", *PLAYERS, "--start", "--json").stdout)["game"]
        link = smtp.letter(0).link
        with ThreadPoolExecutor(20) as pool:
            statuses = sorted(pool.map(lambda _: post(link, move="move red")[0], range(20)))
        assert statuses == [200] + [409] * 19
        assert server.api(f"/{game}/log")[1].count(b'"MovePlayed"') == 1


def test_after_a_mail_outage_and_a_restart_only_the_open_turn_is_mailed(on_each_database):
    smtp = MailServer()
    with Server(on_each_database | {"PBEM_SMTP_URL": smtp.url}) as server:
        created = json.loads(server.run("new", *PLAYERS, "--start", "--json").stdout)
        path = f"/{created['game']}"
        for seat, tower in zip(created["seats"] * 2, ["A1 red", "B1 red", "C1 blue"], strict=False):
            move = {"prompt": server.api(path)[1]["prompt"], "move": f"claim {tower} free"}
            assert server.api(f"{path}/moves", seat["token"], move)[0] == 200
        eventually(lambda: "no mail can be sent" in server.output)
        server.stop()
        with smtp:
            server.start()
            assert 'id="play"' in fetch(smtp.letter(0).link)[1].decode()
            server.stop()
            assert server.run("tick").returncode == 0
    assert kinds(smtp.letters) == [("turn", "boris")]


def test_the_server_reminds_and_its_bot_moves_after_a_restart(on_sqlite, harness):
    with MailServer() as smtp:
        earlier = harness(on_sqlite)
        earlier.now = int(time.time()) - 25 * 3600
        earlier.new_game()
        earlier.prefer("Anna", quiet_from=0, quiet_until=0)
        earlier.mail()
        earlier.new_game("bot", "Cyril")
        with Server(on_sqlite | {"PBEM_SMTP_URL": smtp.url}):
            smtp.letter(1)
    assert kinds(smtp.letters) == [("reminder", "anna"), ("turn", "cyril")]
