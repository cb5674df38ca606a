"""The club's pages, the box, plans and hints, on a phone."""

import pytest
from playwright.sync_api import expect

from pbem.service.club.contacts import contacts_of
from pbem.service.club.inviting import allow_inviting
from pbem.service.club.joining import join_code, set_joining
from pbem.service.club.members import enrol
from pbem.service.club.open_tables import offer_table
from pbem.service.club.own_games import TablePlan, start_game
from pbem.service.club.seasons import SeasonPlan, start_season
from pbem.service.games.seats import Guest
from tests.support.pressing import Person, link_to_table, link_to_turn


def spreadsheet(count):
    rows = [f"Hráč {number};p{number}@example.org" for number in range(count)]
    data = "\r\n".join(["Jméno;E-mail", *rows]).encode("cp1250")
    return {"name": "klub.csv", "mimeType": "text/csv", "buffer": data}


def test_from_a_spreadsheet_to_six_running_tables_in_eight_presses(browser, line):
    person = Person(browser)
    page = person.page
    page.goto(line.site.parts.links.host())
    person.press(page.get_by_role("link", name="Run a club"))
    page.locator("#file").set_input_files(spreadsheet(24))  # two: the field, and the file
    person.press(page.get_by_role("button", name="Show what would be imported"))
    person.press(page.get_by_role("button", name="Import these members"))
    page.get_by_label("The season's name").fill("Jaro")
    person.press(page.get_by_text("Start each round at once"))
    person.press(page.get_by_role("button", name="Start a season"))
    expect(page.get_by_role("status")).to_contain_text("The season has begun")
    assert len(line.site.store.games.ids("status = 'playing'")) == 6


def test_friends_with_no_club_see_none_of_it(browser, line):
    site, page = line.site, Person(browser).page
    site.finish(site.new_game())
    site.mail()
    page.request.post(site.parts.links.personal("sign-in", site.person("Anna")))
    for tail in ("", "/club/new"):
        page.goto(site.parts.links.settings(site.person("Anna")) + tail)
        text = page.inner_text("main").lower()
        assert "start a game" in text
        assert [word for word in ("club", "member", "rating", "open table") if word in text] == []


@pytest.mark.parametrize(("language", "scheme"), [("en", "light"), ("cs", "dark")])
def test_every_page_fits_a_phone(browser, line, language, scheme):
    line.site.restart(PBEM_LANGUAGE=language)
    site, links = line.site, line.site.parts.links
    names = {"Anna": "anna", "Bořek Král": "borek", "W" * 40: "w", "<b>{{7*7}}שלום": "x"}
    for name, mailbox in names.items():
        enrol(site.services, Guest(name, f"{mailbox}@example.org", language))
    start_season(site.services, SeasonPlan(name="Jaro 2027", rounds=2, table_size=4, vouched=True))
    site.finish(*site.store.games.ids("TRUE"))
    site.mail()
    offer_table(site.services, site.person("w").id, 3, TablePlan("W" * 40))
    set_joining(site.services, True)
    allow_inviting(site.services, True)

    person = Person(browser, color_scheme=scheme, locale=language)
    page, host, me = person.page, links.host(), links.settings(site.person("Anna"))
    page.request.post(links.personal("sign-in", site.person("Anna")))
    anna = site.person("Anna").id
    own = start_game(site.services, anna, contacts_of(site.services, anna)[:3], TablePlan())
    waiting = link_to_table(site, site.new_game("Boris", "Anna"), "Anna")
    turn = link_to_turn(site, site.new_game("Anna", "bot"))
    page.request.post(f"{turn}/hint")
    site.mail()
    for url in (
        *(me + tail for tail in ("", "/club/new", "/club/offer", "/club/standings")),
        *(f"{waiting}/plan?move={move}" for move in ("move+red", "claim+Z9")),
        *(f"{host}/box{tail}" for tail in ("", "/base-1", "/clergy-1", "/board-1")),
        f"{me}/club/tables/{own.row.id}",
        f"{turn}/hint",
        links.join(join_code(site.services)),
        f"{host}/club/standings",
        f"{host}/club",
    ):
        person.check_page(url)
    page.locator("#file").set_input_files(spreadsheet(3))
    with page.expect_navigation():
        person.press(page.locator("#file ~ button"))
    person.check_page()
