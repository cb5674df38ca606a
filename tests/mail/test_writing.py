import base64
import re
from urllib.parse import parse_qs, urlsplit

import dkim
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.text.notation_help import in_own_words
from pbem.notation.moves import play
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.rules.goods import DICE
from pbem.rules.scoring import score
from pbem.service.games.seats import Guest
from tests.support.every_mail import every_kind_of_mail


def moves_linked(letter):
    return [parse_qs(urlsplit(link).query)["move"][0] for link in letter.links if "?" in link]


def test_a_turn_mail_has_its_parts_in_order(site):
    game = site.new_game()
    site.move(game, "claim A1 red free")
    letter = site.mail_to("Boris")
    turn, news, head = "Boris, it is your turn", "Anna claims A1", letter["X-PBEM-Head"]
    image = 'src="cid:board@pbem"'
    for body, parts in (
        (letter.text, [turn, news, letter.link, "?move=", "== The board ==", head]),
        (letter.html, [turn, "Has ", "Score: Anna", letter.link, image, news, "?move=", head]),
    ):
        assert sorted(parts, key=body.index) == parts
    site.receive(letter.reply("board"))
    for body in (letter.text, site.mail_to("Boris").html):
        assert all(f"Space {space} yields" in body for space in range(1, 9))
        assert all(f"{name} (" in body for name in site.table(game).aggregate.game.sections)
    (picture,) = (part for part in letter.message.walk() if part["Content-ID"] == "<board@pbem>")
    assert picture.get_content().startswith(b"\x89PNG")
    (sheet,) = re.findall(r"(?s)<style>(.*?)</style>", letter.html)
    assert sheet.strip().startswith("@media (prefers-color-scheme: dark)")
    assert re.findall(r"<(?:p|h\d|a|td|img)\b(?![^>]* style=)[^>]*>", letter.html) == []
    moves = moves_linked(letter)
    assert moves[:5] == [f"move {die}" for die in DICE]
    assert {move.split()[1] for move in moves if "claim" in move} == {"A2", "B1", "C1", "D1"}


@pytest.mark.slow
def test_every_move_link_is_playable_and_late_mails_stay_small(site):
    names = [Guest(letter * 40, f"{letter}@example.org", LANGUAGES[-1]) for letter in "abcd"]
    game, verbs, choices = site.new_game(*names), set(), []
    while (table := site.table(game)).running:
        if table.aggregate.moves > 50 or table.aggregate.moves % 10 == 0:
            (letter,) = site.mail()
            assert len(letter.html.encode()) < 80_000
            assert len(letter.raw) < 200_000
            numbered = re.findall(r"(?m)^(\d+)\. (.*) \[(.*)\]$", letter.text)
            assert [(int(n), move) for n, _, move in numbered] == [
                (n, in_own_words(narrator(words_in("cs")), move))
                for n, move in enumerate(moves_linked(letter), 1)
            ]
            assert any(line.startswith("1. ") for line in letter.text.splitlines()[:25])
            choices += numbered
            verbs |= {
                play(table.aggregate.game, move).notation.split()[0]
                for move in moves_linked(letter)
            }
        site.move(game)
    assert verbs == {"move", "build", "claim", "decorate"}
    assert any("cech" in move for *_, move in choices)
    pushes = [label for _, label, move in choices if "+" in move]
    assert pushes and all(re.search(r"zaplatíte \d rubl", label) for label in pushes)


def test_a_mail_says_who_leads_each_tower(site):
    game = site.new_game()
    while not any(s.complete for s in site.table(game).aggregate.game.sections.values()):
        mover, colour = site.table(game).to_move.name, site.table(game).to_move.colour
        towers = score(site.move(game).after).scores[colour].towers
    (letter,) = site.mail()
    assert re.findall(r"Tower \w\n- (.* leads here.*)", letter.text) == [
        f"{mover} leads here, for {max(towers.values())} prestige."
    ]


@pytest.mark.slow
def test_the_result_breaks_down_each_score(site):
    game = site.new_game()
    site.finish(game)
    letter = site.mail_to("Boris")
    score = site.table(game).aggregate.game.result.scores["red"]
    towers = ", ".join(f"{name} {points}" for name, points in score.towers.items())
    lines = [
        f"Anna (red): {score.total}",
        f"Prestige: {score.track}",
        f"Leftover rubles and materials: {score.leftovers}",
    ]
    assert "\n  ".join([*lines, f"Towers: {sum(score.towers.values())} ({towers})"]) in letter.text
    assert letter.log == site.table(game).log()


@pytest.mark.slow
def test_headers_on_the_wire(site):
    base = "https://games.a-rather-long-name-for-a-system.example.org/cathedral"
    site.restart(PBEM_BASE_URL=base, PBEM_MAIL_FROM=f"Katedrála <{'p' * 24}@games.example.org>")
    letters = every_kind_of_mail(site)
    assert len({letter["Message-ID"] for letter in letters}) == len(letters)
    for letter in letters:
        assert letter.raw.isascii()
        assert max(map(len, letter.raw.split(b"\r\n"))) < 998
        assert letter["Auto-Submitted"] == (
            "auto-replied" if letter.kind in ANSWERS else "auto-generated"
        )
        assert letter["X-Auto-Response-Suppress"] == "DR, RN, NRN, OOF, AutoReply"
        assert letter["Date"]
        if letter.kind not in ("host", "address"):
            assert re.search(
                rf"\r\nList-Unsubscribe: <{base}/unsubscribe/[\w-]+>\r\n".encode(), letter.raw
            )
        if letter["X-PBEM-Game"] and letter.kind != "host":
            local = letter["Reply-To"].addresses[0].username
            assert len(local) <= 64
            assert re.fullmatch(r"p+\+[a-z2-7]+", local)
            assert letter.return_path not in (
                letter["Reply-To"].addresses[0].addr_spec,
                letter["From"].addresses[0].addr_spec,
            )


ANSWERS = ("receipt", "refusal", "help", "board", "turns", "confirm", "rules", "history", "log")


def test_with_no_way_in_mails_offer_no_replies(site):
    site.restart(PBEM_INBOUND_URL="")
    site.new_game()
    letter = site.mail_to("Anna")
    assert (letter["Reply-To"], "reply" in letter.text.lower()) == (None, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    ["<script>alert(1)</script>", "{{7*7}} {name} %s", "x\r\nBcc: e@example.org", "\u202eשלום 🏰"],
)
def test_names_and_chat_stay_text(site, text):
    letters = every_kind_of_mail(site, anna=text, boris=f"{text}!", chat=text.replace("\r\n", " "))
    pages = [
        site.web.get(link, follow_redirects=True).text
        for link in {each.link for each in letters if each.links}
    ]
    pages.append(site.web.get(site.parts.links.host()).text)
    for html in (*pages, *(letter.html for letter in letters)):
        assert "<script>alert" not in html
        assert "\u202e" not in html
    assert all(letter["Bcc"] is None and len(letter["To"].addresses) == 1 for letter in letters)
    shown = " ".join(text.replace("\u202e", "").split())
    assert sum(shown in letter.text for letter in letters) > 10


def test_dkim(site, tmp_path):
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    public = key.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    (tmp_path / "key.pem").write_bytes(pem)
    site.restart(PBEM_DKIM_KEY=str(tmp_path / "key.pem"))
    site.new_game()
    raw = site.mail_to("Anna").raw
    records = {b"pbem._domainkey.games.example.org.": b"v=DKIM1; p=" + base64.b64encode(public)}

    def lookup(name, timeout):
        return records[name]

    assert dkim.verify(raw, dnsfunc=lookup)
    assert not dkim.verify(raw.replace(b"/unsubscribe/", b"/elsewhere/"), dnsfunc=lookup)
