"""A second tap does nothing that the first did not, and what is played is what is shown."""

import time
from itertools import cycle
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pbem.resources import SHIPPED_COMPONENTS
from pbem.service.club.contacts import contacts_of
from pbem.service.club.joining import join_code, set_joining
from pbem.service.club.members import enrol
from pbem.service.club.open_tables import offer_table
from pbem.service.club.own_games import TablePlan, start_game
from tests.support.harness import guest
from tests.support.pressing import Person, link_to_table, link_to_turn

# Whether scripts run, the seconds that an answer takes, and the milliseconds between the taps.
HABITS = [(True, 0, 300), (False, 0.5, 250), (True, 0.5, 80), (False, 0, 150)]


def host(site, page):
    site.new_game()
    return site.parts.links.host()


def hosts_game(site, page):
    return f"{site.parts.links.host()}/games/{site.new_game()}"


def front(site, page):
    site.new_game()
    return site.parts.links.base


def invitation(site, page):
    site.new_game(start=False)
    return site.mail_to("Anna").link


def turn(site, page):
    return f"{link_to_turn(site, site.new_game())}?move=move+red"


def snooze(site, page):
    return f"{link_to_turn(site, site.new_game())}/snooze"


def waiting(site, page):
    return link_to_table(site, site.new_game(), "Boris")


def overdue(site, page):
    link = waiting(site, page)
    site.mail(hours=24 * 11)
    return link


def proposal(site, page):
    game = site.new_game()
    site.web.post(f"{link_to_table(site, game, 'Anna')}/propose-end")
    return link_to_table(site, game, "Boris")


def free_seat(site, page):
    game = site.new_game("Anna", "Boris", "Cyril", start=False)
    for letter in site.mail():
        site.web.post(letter.link + "/decline" * letter.to.startswith("cyril"))
    return link_to_table(site, game, "Anna")


def result(site, page):
    site.finish(game := site.new_game())
    return link_to_table(site, game, "Anna")


def signed_out(site, page):
    site.new_game()
    site.mail()
    return site.parts.links.settings(site.person("Anna"))


def sign_in_link(site, page):
    site.web.post(signed_out(site, page), data={"action": "ask"})
    return site.mail_to("Anna").link


def settings(site, page):
    return page.request.post(sign_in_link(site, page)).url.partition("?")[0]


def own_turn(site, page):
    page.goto(settings(site, page))
    return page.get_by_role("link", name="Play", exact=True).evaluate("(it) => it.href")


def new_address(site, page):
    form = {"action": "new-address", "email": "anya@example.org"}
    page.request.post(settings(site, page), form=form)
    return next(each.link for each in site.mail() if each.to == "anya@example.org")


def hosts_club(site, page):
    for name in ("Anna", "Boris"):
        enrol(site.services, guest(name))
    return f"{site.parts.links.host()}/club"


def joining(site, page):
    set_joining(site.services, True)
    return site.parts.links.join(join_code(site.services))


def joining_link(site, page):
    site.web.post(joining(site, page), data=CYRIL)
    return site.mail_to("Cyril").link


def own_game(site, page):
    hosts_club(site, page)
    return f"{settings(site, page)}/club/new"


def own_offer(site, page):
    return own_game(site, page).replace("/new", "/offer")


def own_table(site, page):
    form = own_game(site, page)
    boris = contacts_of(site.services, anna := site.person("Anna").id)
    table = start_game(site.services, anna, boris, TablePlan())
    return form.replace("/new", f"/tables/{table.row.id}")


def open_table(site, page):
    hosts_club(site, page)
    offer_table(site.services, site.person("Boris").id, 2, TablePlan())
    return settings(site, page)


def plan(site, page):
    settings(site, page)
    game = site.new_game("Boris", "Anna")
    return f"{link_to_table(site, game, 'Anna')}/plan?move=claim+B1+blue+free"


def against_the_bot(site, page):
    return link_to_turn(site, site.new_game("Anna", "bot"))


def card(site, page):
    return f"{site.parts.links.host()}/box/base-1"


CYRIL = {"name": "Cyril", "email": "cyril@example.org"}
# The page, its button, what is typed first, and what success reads as.
FORMS = [
    (host, "Start a game", {"name0": "Dan", "email0": "d@example.org", "bots": "1"}, "Dan"),
    (host, "Change an address", {"old": "anna@example.org", "email": "a@example.org"}, "its way"),
    (host, "Erase", {"email": "anna@example.org"}, "is erased"),
    (hosts_game, "Send their mail again", {}, "fresh link"),
    (hosts_game, "Invite this person", CYRIL, "seat is offered"),
    (hosts_game, "Give the seat to the bot", {}, "bot has taken the seat"),
    (hosts_game, "End the game", {}, "has ended the game"),
    (hosts_game, "Hand the game over", {}, "closed here"),
    (front, "Mail me a link", {"email": "anna@example.org"}, "has that address"),
    (invitation, "Accept", {}, "Yet to accept: Boris"),
    (invitation, "Decline", {}, "You have declined"),
    (turn, "Play", {}, "Your move is played"),
    (turn, "Say", {"text": "yes"}, "at the table"),
    (turn, "Save", {"notes": "gold"}, "Saved"),
    (turn, "Make a read-only link", {}, "link for spectators"),
    (snooze, "Remind me tomorrow", {}, "no reminder for a day"),
    (waiting, "Poke", {}, "Your poke"),
    (waiting, "Give them another day", {}, "given them another day"),
    (waiting, "Mail me a fresh link", {}, "A mail with a fresh link"),
    (overdue, "Propose that the bot", {}, "Your proposal is made"),
    (waiting, "Propose to score", {}, "Your proposal"),
    (proposal, "Agree", {}, "agreed to end the game"),
    (proposal, "Object", {}, "The proposal"),
    (free_seat, "Seat the bot", {}, "seat is filled"),
    (free_seat, "Start as we are", {}, "Boris"),
    (result, "Rematch", {}, "Yet to accept: Boris"),
    (signed_out, "Mail me a sign-in link", {}, "its way"),
    (sign_in_link, "Sign in", {}, "Days away"),
    (settings, "Stop my clocks", {"days": "3"}, "You are away"),
    (settings, "Save", {}, "Saved"),
    (settings, "Send my mail there", {"email": "a@example.org"}, "to confirm it"),
    (settings, "Revoke all my links", {}, "have stopped working"),
    (settings, "Sign out", {}, "Play by mail"),
    (own_turn, "Resign", {}, "bot has taken the seat"),
    (new_address, "Confirm this address", {}, "now goes to the new address"),
    (hosts_club, "Start a season", {"name": "Spring"}, "season has begun"),
    (hosts_club, "Make a link for joining", {}, "Post this link"),
    (hosts_club, "Remove", {}, "Members: 1"),
    (joining, "Join the club", CYRIL, "Look in your mailbox"),
    (joining_link, "Join the club", {}, "Welcome"),
    (own_game, "Start a game", {"bots": "1"}, "Bot Barma"),
    (own_offer, "Offer a table", {}, "Open tables"),
    (own_table, "Fill the seat", {"bots": "1"}, "seat is filled"),
    (own_table, "Cancel the game", {}, "called off"),
    (open_table, "Join", {}, "begun"),
    (plan, "Keep this", {}, "Your plan"),
    (against_the_bot, "A hint", {}, "thinking"),
    (card, "Save and go on", {"rubles": "4"}, "Bases, 2"),
]
ASK_FIRST = (
    "Agree",
    "Cancel the game",
    "Remove",
    "Erase",
    "Invite",
    "Give the seat",
    "End",
    "Hand",
    "Decline",
    "Revoke all",
    "Resign",
    "Propose",
    "Seat the bot",
    "Start as we are",
)


def button(page, label):
    return page.locator("button", has_text=label).first


def settle(page, line):
    time.sleep(line.delay + 0.1)
    page.wait_for_load_state()


@pytest.mark.parametrize("round_", [0, 1])
@pytest.mark.parametrize("number", range(len(FORMS)), ids=[each[1] for each in FORMS])
def test_every_form(browser, line, number, round_):
    """Each is tried with and without scripts, on a fast and on a slow line."""
    address_of, label, typed, success = FORMS[number]
    scripts, delay, gap = HABITS[2 * (number % 2) + round_]
    person = Person(browser, scripts=scripts)
    page = person.page
    page.goto(address_of(line.site, page))
    person.reveal(button(page, label))
    for name, text in typed.items():
        form = button(page, label).locator("xpath=ancestor::*[self::form or self::section][1]")
        field = form.locator(f"[name={name}]")
        (field.select_option if name == "bots" else field.fill)(text)
    line.delay, line.stored_after_posts = delay, []
    person.double_tap(button(page, label), gap)
    settle(page, line)
    if label.startswith(ASK_FIRST):
        expect(page.locator(".question")).to_be_visible()
        line.stored_after_posts = []
        person.double_tap(page.locator(".question button"), gap)
        settle(page, line)
    expect(page.locator("main")).to_contain_text(success)
    assert page.locator(".error").count() == 0
    assert line.site.everything_stored() == line.stored_after_posts[0]


@pytest.mark.parametrize(("scripts", "delay"), [(True, 0), (True, 0.3), (False, 0)])
def test_every_choice(browser, line, scripts, delay):
    game = line.site.new_game()
    link, gaps = link_to_turn(line.site, game), cycle((60, 200, 350))
    person = Person(browser, scripts=scripts, viewport={"width": 390, "height": 720})
    page = person.page
    for draft, where in (
        ("", "#ring, #section-A1"),
        ("move+white", "#dock, [id^=guild-] .group"),
    ):
        choices = page.locator(where).locator("a[href^='?move=']")
        page.goto(f"{link}?move={draft}")
        assert choices.count() >= 3
        for number in range(0, choices.count(), 1 if scripts and not delay else 3):
            line.delay = 0
            page.goto(f"{link}?move={draft}")
            wanted, line.delay = choices.nth(number).get_attribute("href"), delay
            person.double_tap(choices.nth(number), next(gaps))
            settle(page, line)
            expect(page).to_have_url(link + wanted)
    assert line.stored_after_posts == []


@pytest.mark.parametrize(("scripts", "delay", "gap"), HABITS)
def test_play_twice_after_a_reroll_does_not_end_the_turn(
    browser, line, tmp_path, scripts, delay, gap
):
    components, site = tmp_path / "set.toml", line.site
    components.write_text(SHIPPED_COMPONENTS.read_text().replace("start = 2", "start = 6"))
    site.restart(PBEM_COMPONENTS=str(components))
    game = site.new_game()
    space = site.table(game).aggregate.game.dice["blue"].space
    person = Person(browser, scripts=scripts)
    person.page.goto(f"{link_to_turn(site, game)}?move=move+red;reroll+{space}")
    line.delay = delay
    person.double_tap(person.page.get_by_role("button", name="Play and see the new dice"), gap)
    settle(person.page, line)
    expect(person.page.get_by_role("button", name="Play and end the turn")).to_be_visible()
    expect(person.page).to_have_url(f"{link_to_turn(site, game)}?done=play.goes-on")
    assert site.table(game).to_move.name == "Anna"


@pytest.mark.parametrize("scripts", [True, False])
def test_play_waits_while_a_draft_loads(browser, line, scripts):
    game, person = line.site.new_game(), Person(browser, scripts=scripts)
    page = person.page
    page.goto(f"{link_to_turn(line.site, game)}?move=move+red")
    line.delay = 1
    person.tap_quickly(page.locator("#die-blue"), page.locator("#play-button"), 200)
    expect(page.locator("#draft")).to_contain_text("blue die")
    assert line.site.table(game).aggregate.moves == 0
    line.delay = 0
    person.play()
    assert line.site.table(game).entries(after=2)[0].event.move.startswith("move blue")


def test_a_move_typed_over_a_draft_is_shown_before_it_is_played(browser, line):
    game, person = line.site.new_game(), Person(browser, keyboard=True)
    page = person.page
    page.goto(f"{link_to_turn(line.site, game)}?move=move+red")
    page.locator("#move").fill("move blue")
    person.press(page.locator("#play-button"))
    expect(page.locator("#draft")).to_contain_text("blue die")
    assert (urlsplit(page.url).query, line.stored_after_posts) == ("move=move%20blue", [])


def test_a_press_keeps_what_is_typed_in_the_pages_other_forms(browser, line):
    person = Person(browser)
    page = person.page
    page.goto(waiting(line.site, page))
    page.locator("#text").fill("half a thought")
    person.press(button(page, "Give them another day"))
    expect(page.get_by_role("status")).to_contain_text("another day")
    expect(page.locator("#text")).to_have_value("half a thought")
