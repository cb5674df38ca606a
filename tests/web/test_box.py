"""The host types in their own box."""

import html
import tomllib

import msgspec

from pbem.games.cathedral.box.editing import Draft, base_set, save_item
from pbem.games.titles import default_title
from pbem.present.words import words_in
from pbem.rules.component_checks import components_from
from tests.support.forms import Forms, press


def type_in(site, item, button="Save and go on", **fields):
    page = site.web.get(f"{site.parts.links.host()}/box/{item}")
    return press(site.web, page, button, **{k.replace("__", "."): v for k, v in fields.items()})


def overview(site):
    return site.web.get(f"{site.parts.links.host()}/box")


def test_saving_every_item_as_it_is_shown_changes_no_value(site):
    draft = Draft(site.services)
    for item in draft.items:
        save_item(site.services, item, draft.texts(item))
    typed = Draft(site.services).playable()
    assert msgspec.structs.replace(typed, name="house") == base_set(site.services)


def test_new_games_use_the_typed_values_and_running_ones_keep_theirs(system):
    running = system.new_game()
    assert "Bases, 2" in type_in(system, "base-1", cost__wood="", cost__gold=" 3 ", rubles="4").text
    type_in(system, "clergy-1", a__get__prestige="2", a__pay__materials="1", a__pay__of__gold="on")
    type_in(system, "board-1", workshops__red="0", plans__2__0="3 3; 3,3")
    press(system.web, overview(system), "Use these values")
    own = system.table(system.new_game()).aggregate.components
    assert (own.cards["base"]["base-1"].cost, own.workshops["red"]) == ({"brick": 1, "gold": 3}, 0)
    assert (own.guilds["clergy"]["clergy-1"].a.pay.of, own.plans["2"][0]) == (
        ("gold",),
        (3, 3, 3, 3),
    )
    assert system.table(running).aggregate.components == base_set(system.services)
    saved = system.web.get(f"{system.parts.links.host()}/box/components.toml").text
    assert components_from(tomllib.loads(saved)) == own
    assert [
        bool(default_title().caveat(words_in("en"), e)) for e in (base_set(system.services), own)
    ] == [
        True,
        False,
    ]


def test_all_mistakes_are_shown_at_once_in_plain_words_and_odd_values_warned_of(site):
    page = type_in(site, "base-1", cost__wood="two", rubles="-1").text
    assert ("Bases, 1" in page, page.count("must be a whole number"), 'value="two"' in page) == (
        True,
        2,
        True,
    )
    type_in(site, "dome-1", recognition="55")
    type_in(site, "middle-1", cost__wood="", recognition="", rubles="")
    type_in(site, "tile-1", die="red")
    type_in(site, "clergy-1", b__repeat="on")
    type_in(site, "board-1", plans__4__1="2 2", track__marks="5 4")
    page = overview(site)
    text = html.unescape(page.text)
    for words in (
        "“two” must be a whole number",
        "55 is unusually high",
        "this card is missing",
        "either goods or a die",
        "endless rubles",
        "Plan 2: It has too few sections",
        "must lie further on",
    ):
        assert words in text
    assert Forms(page).labels == []
    assert site.web.post(page.request.url, data={"wanted": "yes"}).status_code == 400


def test_no_mistake_hides_another(site):
    blank = {f"plans__3__{n}": "" for n in range(3)}
    type_in(site, "board-1", market__wood="x", plans__4__1="2 2", track__marks="5 4", **blank)
    type_in(site, "tile-1", die="red", min_players="9")
    draft = Draft(site.services)
    save_item(site.services, draft.items[-1], {"a.pay.rubles": "1", "b.pay.rubles": "1"})
    mistakes = overview(site).text.partition('<div class="error">')[2].partition("</div>")[0]
    assert mistakes.count("<li>") == 8
    assert "Tower heights for 3 players, from the left: A whole group" in mistakes
    assert "Action b: you get: An action must give something" in mistakes


def test_a_warning_stops_the_way_on_only_once(site):
    page = type_in(site, "dome-1", recognition="55")
    assert ("unusually high" in page.text, page.request.path[-6:]) == (True, "dome-1")
    assert press(site.web, page, "Save and go on").request.path.endswith("dome-2")


def test_blank_marks_are_a_mistake_and_get_no_tick(site):
    assert "This must be filled in" in type_in(site, "board-1", track__marks="").text
    assert ("✓" in overview(site).text, Forms(overview(site)).labels) == (False, [])
    type_in(site, "board-1", track__marks="2 4 6")
    assert "✓" in overview(site).text
