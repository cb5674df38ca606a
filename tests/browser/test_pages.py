import pytest

from pbem.service.club.ratings import count_finished_games
from pbem.service.games.seats import Guest
from tests.support.every_mail import every_kind_of_mail
from tests.support.pressing import Person
from tests.support.servers import eventually

AWKWARD = "<script>alert(1)</script>{{7*7}}שלום🏰"


@pytest.mark.parametrize(("language", "scheme"), [("en", "light"), ("cs", "dark")])
def test_every_page_fits_a_phone_and_opening_mailed_links_changes_nothing(
    browser, served, language, scheme
):
    letters = every_kind_of_mail(served, AWKWARD, "W" * 40, AWKWARD * 3, language)
    late = served.new_game(Guest(AWKWARD, "dana@example.org", language), "Eva", "Filip", "Gita")
    for _ in range(60):
        served.move(late)
    turn = served.mail_to("Dana")
    served.unknown_addresses.add("eva@example.org")
    served.new_game("Eva", "Filip")
    served.mail()
    served.parts.postman.transport = served.parts.mailbox
    served.new_game("Filip", "Gita")
    served.mail()

    person = Person(browser, color_scheme=scheme, locale=language)
    page, host, base = person.page, served.parts.links.host(), served.parts.links.base
    page.on("dialog", lambda dialog: person.errors.append("a name has run as a script"))
    links = [link.partition("#")[0] for letter in (*letters, turn) for link in letter.links]
    # Of the ready moves of one turn, which all open the same page, the first and the last will do.
    mailed = {
        link
        for order in (links, links[::-1])
        for link in {each.partition("?move=")[:2]: each for each in order}.values()
    }
    mailed |= {letters[0]["List-Unsubscribe"].strip("<>")}
    eventually(lambda: not served.store.reviews.newest_undone(), 300)  # the server will write it
    count_finished_games(served.services)  # or the server would, at any moment
    before = served.everything_stored()
    posts = []
    page.on("request", lambda request: request.method != "GET" and posts.append(request.url))
    for link in sorted(mailed):
        if page.goto(link).status == 403:  # expired, which the console reports
            person.errors.clear()
        person.check_layout()
        if "?" not in link:
            person.check_access()
    page.goto(next(each.link for each in letters if each.kind == "turn"))
    with page.expect_request("**/version"):
        pass  # wait until the page's script has come round
    assert (posts, served.everything_stored()) == ([], before)

    page.goto(served.parts.links.personal("sign-in", served.person("Dana")))
    with page.expect_navigation():
        person.press(page.locator("button"))
    others = [
        page.url,
        f"{base}/",
        f"{base}/how-to-play",
        f"{base}/check",
        host,
        f"{host}/mail",
        f"{host}/games/{late}",
    ]
    others += [
        turn.link + tail
        for tail in ("?move=move+white", "?move=claim+Z9", "/history", "/history?after=30")
    ]
    for url in others:
        person.check_page(url)


def test_a_turn_mail_fits_a_phone_with_images_blocked(browser, served):
    game = served.new_game(Guest("W" * 40, "anna@example.org"), "Boris", "Cyril", "Dana")
    for _ in range(60):
        served.move(game)
    page = Person(browser).page
    page.set_content(served.mail_to("Anna").html)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "Free places" in page.inner_text("body")
    assert page.locator("img").bounding_box()["y"] < 600
