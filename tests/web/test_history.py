import csv
import io
import re

import pytest

from pbem.audit.verify import verify
from pbem.service.games.seats import Guest


def test_the_history_has_every_move_and_steps_to_any_board(site):
    game = site.new_game()
    turn = site.mail_to("Anna")
    site.receive(turn.reply("claim A1 red free"))
    site.web.post(site.mail_to("Boris").link, data={"move": "move white"})
    site.finish(game)
    pages = [site.web.get(f"{turn.link}/history").text]
    while older := re.search(r'rel="prev" href="([^"#]+)', pages[-1]):
        pages.append(site.web.get(f"{turn.link}/history{older[1]}").text)
    page, moves = "".join(pages), site.table(game).aggregate.moves
    listed = re.findall(r'href="\?after=(\d+)" aria-label', page)
    assert list(map(int, listed)) == list(range(moves, 0, -1))
    assert (len(pages) > 1, pages[0].count("<polyline")) == (True, 4)
    for said in (
        "claim A1 red free; end",
        "by reply",
        "by link",
        "by API",
        "Rolled on space",
        "Gains ",
    ):
        assert said in page
    claimed = [
        ("Anna is building A1." in site.web.get(f"{turn.link}/history?after={n}").text)
        for n in (0, 1, moves)
    ]
    assert claimed[:2] == [False, True]
    assert (
        verify(site.web.get(f"{turn.link}/export/log").data, turn["X-PBEM-Head"]).aggregate.moves
        == moves
    )


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "'@SUM(A1)"),
        ("-2", "'-2"),
        ("a;=1+1", "a;'=1+1"),
        ('Žofie "Ž", ml.', 'Žofie "Ž", ml.'),
        ("שלום", "שלום"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(site, name, cell):
    game = site.new_game(Guest(name, "anna@example.org"), "Boris")
    link = site.mail_to("Anna").link
    site.move(game, "claim A1 red free")
    data = site.web.get(f"{link}/export/csv").data
    assert data.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert (row["name"], row["notation"], row["score_blue"]) == (
        cell,
        "claim A1 red free; end",
        "0",
    )
    assert row["description"].startswith(f"{cell} claims A1")
