"""Each guest gets the language that they read."""

import mimetypes

from pbem.service.games.seats import Guest
from tests.support.forms import press
from tests.support.harness import address


def test_an_invitation_offers_the_other_language_and_accepting_keeps_it(site):
    site.new_game(start=False)
    link = next(each.link for each in site.mail() if each.to == address("Anna"))
    assert 'href="?language=cs"' in site.web.get(link).text
    page = site.web.get(f"{link}?language=cs")
    assert ('<html lang="cs"' in page.text, site.person("Anna").preferences.language) == (
        True,
        None,
    )
    press(site.web, page, "Přijmout")
    assert site.person("Anna").preferences.language == "cs"


def test_the_host_chooses_a_language_only_for_those_who_have_not(site):
    site.new_game()
    site.prefer("Boris", language="en")
    site.new_game(*(Guest(name, address(name), "cs") for name in ("Anna", "Boris")))
    assert [site.person(name).preferences.language for name in ("Anna", "Boris")] == ["cs", "en"]


def test_scripts_keep_their_type_whatever_the_system_says(site):
    mimetypes.add_type("text/plain", ".js")
    assert site.web.get("/static/forms.js").mimetype == "text/javascript"
