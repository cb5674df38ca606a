"""What is typed is never lost and never sent twice, and a plan is made on the board."""

import pytest
from playwright.sync_api import expect

from tests.support.pressing import Person, link_to_table, link_to_turn


@pytest.fixture
def anna(browser):
    return Person(browser)


def sign_in(site, person):
    person.page.goto(site.parts.links.personal("sign-in", site.person("Anna")))
    person.follow(person.page.locator("button"))


def said(site):
    return [each.text for each in site.store.remarks.all()]


def test_a_browser_that_blocks_storage_can_still_play(line, anna):
    site, game = line.site, line.site.new_game()
    blocked = "{ get() { throw new DOMException('', 'SecurityError'); } }"
    anna.page.add_init_script(f"Object.defineProperty(window, 'sessionStorage', {blocked})")
    anna.page.goto(link_to_turn(site, game))
    anna.page.locator("#text").fill("Here goes")
    anna.draft("move red")
    anna.play()
    assert (site.table(game).aggregate.moves, said(site), anna.errors) == (1, ["Here goes"], [])


def test_it_outlasts_anothers_move_the_rules_a_hint_and_a_reload(line, anna):
    site, page = line.site, anna.page
    game = site.new_game("Anna", "bot")
    sign_in(site, anna)
    page.goto(link_to_turn(site, game))
    anna.draft("move red")
    anna.play()
    page.locator("#text").fill("Half a thou")
    anna.reveal(page.locator("#notes"))
    page.locator("#notes").fill("gold")
    site.mail()
    expect(page.locator("#play")).to_have_count(1, timeout=20_000)

    def is_kept():
        expect(page.locator("#text")).to_have_value("Half a thou")
        expect(page.locator("#notes")).to_have_value("gold")

    is_kept()
    anna.follow(page.get_by_role("link", name="How to play").first)
    page.go_back()
    is_kept()
    page.reload()
    is_kept()
    hint = page.get_by_role("button", name="A hint")
    expect(hint).to_be_in_viewport()
    anna.follow(hint)
    anna.follow(page.get_by_role("link", name="Back to the game"))
    is_kept()
    assert said(site) == []


def test_say_back_and_play_send_a_remark_once(line, anna):
    site, page = line.site, anna.page
    page.goto(link_to_turn(site, site.new_game()) + "?move=move+red")
    page.locator("#text").fill("Hello")
    anna.follow(page.locator("#say"))
    page.go_back()
    expect(page.locator("#text")).to_have_value("")
    anna.play()
    assert said(site) == ["Hello"]


def test_with_no_network_the_page_stays_and_says_so(line, anna):
    site, page = line.site, anna.page
    page.goto(link_to_turn(site, site.new_game()))
    page.locator("#text").fill("Hello")
    page.context.set_offline(True)
    rules = page.get_by_role("link", name="How to play").first
    for target in (page.locator("#say"), rules, page.locator("a[data-step]:visible").first):
        anna.press(target)
        expect(page.locator("#offline")).to_be_visible()
        expect(page.locator("#text")).to_have_value("Hello")
    page.context.set_offline(False)
    anna.follow(page.locator("#say"))
    assert said(site) == ["Hello"]


def test_any_field_is_kept_until_its_reader_signs_out(line, anna):
    site, page = line.site, anna.page
    site.new_game()
    sign_in(site, anna)
    page.locator("#days").fill("12")
    page.locator("#quiet_from").select_option("20")
    page.reload()
    expect(page.locator("#days")).to_have_value("12")
    expect(page.locator("#quiet_from")).to_have_value("20")
    anna.follow(page.locator("button", has_text="Sign out"))
    page.wait_for_load_state()
    assert "12" not in page.evaluate("Object.values(JSON.parse(sessionStorage.typed).values)")


def test_a_plan_is_pressed_on_the_board_after_signing_in(line, anna):
    site, page = line.site, anna.page
    game = site.new_game()
    site.move(game)
    site.mail()
    page.goto(link_to_table(site, game, "Anna"))
    anna.follow(page.get_by_role("link", name="Plan your next move"))
    anna.follow(page.get_by_role("button", name="Mail me a sign-in link"))
    page.goto(site.mail_to("Anna").links[0])
    anna.follow(page.locator("button"))
    anna.draft("claim B1 blue free")
    expect(page.locator("#draft")).to_be_in_viewport()
    anna.check_layout()
    anna.play()
    anna.follow(page.get_by_role("link", name="See the game"))
    expect(page.get_by_text("Your plan: claim B1 blue free")).to_be_in_viewport()


def test_after_play_the_game_that_has_waited_longest_is_one_press_away(line, anna):
    site, page, games = line.site, anna.page, []
    for other in ("Boris", "Cyril", "Dana"):
        games.append(site.new_game("Anna", other))
        site.now += 3600
    sign_in(site, anna)
    page.goto(link_to_turn(site, games[1]) + "?move=move+red")
    anna.play()
    expect(page.locator("#next-game")).to_be_in_viewport()
    anna.follow(page.locator("#next-game"))
    assert site.table(games[0]).to_move.id in page.url
    expect(page.locator("#play")).to_have_count(1)


def test_a_spent_link_says_so_above_the_board(line, anna):
    game = line.site.new_game()
    link = link_to_turn(line.site, game)
    line.site.move(game)
    anna.page.goto(link)
    expect(anna.page.get_by_text("This link's turn has been played")).to_be_in_viewport()
