"""The page that checks a log, saved and then opened from disk in Chromium."""

import hashlib
import importlib
import json
import random
import re
from base64 import b64encode
from copy import deepcopy
from pathlib import Path

import msgspec
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pbem.audit.luck import counts, luck_lines
from pbem.audit.verify import Unsound, verify
from pbem.games.auditing import Roll
from pbem.games.titles import default_title, titles
from pbem.games.values import Setup
from pbem.log import commands
from pbem.log.events import GameDecided, MoveTakenBack
from pbem.rules.goods import DICE
from pbem.web.checker import checker_page
from tests.audit import cases, forgeries
from tests.audit.forgeries import VECTORS, forged_vector, of_type
from tests.audit.test_luck import LOADED, rolled
from tests.support.games import FIXTURES
from tests.support.logs import Log, finished_log, rehashed, written

PIG = Path(__file__).parents[2] / "examples/pig"


def saved_with(installed, folder):
    (file := folder / "check.html").write_text(checker_page(installed), encoding="utf-8")
    return file


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return saved_with([default_title()], tmp_path_factory.mktemp("saved"))


def opened(browser, saved, locale="en-GB", **options):
    page = browser.new_page(locale=locale, viewport={"width": 360, "height": 740}, **options)
    page.goto(saved.as_uri())
    return page


@pytest.fixture(scope="module")
def page(browser, saved):
    return opened(browser, saved)


def judged(page, data, head=""):
    """The page's outcome, whose findings must have words in each language."""
    return page.evaluate(
        """([data, size, head]) => {
            const bytes = new Uint8Array(size).fill(32);  // padding is too slow to send
            bytes.set(Uint8Array.from(atob(data), char => char.charCodeAt(0)));
            const outcome = check(bytes, head);
            for (const words of Object.values(TEXTS))
                for (const [key] of outcome.findings) if (!words[key]) throw Error(key);
            return outcome;
        }""",
        [b64encode(data.rstrip(b" ")).decode(), len(data), head],
    )


def assert_both_refuse(page, data, head=None):
    with pytest.raises(Unsound) as caught:
        verify(data, head)
    outcome = judged(page, data, head or "")
    assert (outcome["verdict"], outcome["line"]) == ("unsound", caught.value.line)


def pick(page, data):
    page.set_input_files("#log", {"name": "game.jsonl", "mimeType": "", "buffer": data})


def test_sha256_is_right_at_every_padding(page):
    messages = [random.Random(length).randbytes(length) for length in range(200)]
    digests = page.evaluate(
        "all => all.map(hex => toHex(sha256(hex ? fromHex(hex) : [])))",
        [message.hex() for message in messages],
    )
    assert digests == [hashlib.sha256(message).hexdigest() for message in messages]


def test_the_published_formulas(page):
    for case in VECTORS["hashes"]:
        given = page.evaluate("value => [canonical(value), hashOf(value)]", case["value"])
        assert given == [case["canonical"], case["hash"]]
    for case in VECTORS["commitments"]:
        assert page.evaluate("secret => commitmentTo(secret)", case["secret"]) == case["commitment"]
    for case in VECTORS["words"]:
        assert page.evaluate("words => digestOfWords(words)", case["words"]) == case["digest"]
    for case in VECTORS["draws"]:
        draws = """({secret, additions, counter, choices, values}) => {
            const dice = new Dice(secret, additions, counter);
            return [values.map(() => dice.draw(choices)), dice.counter];
        }"""
        assert page.evaluate(draws, case) == [case["values"], case["counter_after"]]


def test_the_published_log_and_forgeries(page):
    findings = judged(page, written(VECTORS["log"]))["findings"]
    assert findings[-1] == ["lastHash", VECTORS["log"][-1]["hash"]]
    for forgery in VECTORS["forgeries"]:
        assert judged(page, forged_vector(forgery))["line"] == forgery["first_bad_line"]


@pytest.mark.parametrize("game", [(0, 2, "standard"), (2, 3, "standard"), (3, 4, "simple")])
def test_it_agrees_with_verify_on_forged_chains_and_dice(page, game):
    log = finished_log(*game)
    assert judged(page, log.data, log.aggregate.head)["verdict"] == "proved"
    assert_both_refuse(page, log.cut(20).data, log.aggregate.head)
    for forge in (*forgeries.OF_THE_CHAIN, *forgeries.OF_THE_DICE):
        assert_both_refuse(page, forge(log.rows, random.Random(f"{game} {forge.__name__}"))[0])


@pytest.mark.parametrize("form", cases.SAVED_FORMS)
def test_it_reads_the_same_saved_forms(page, form):
    assert (
        judged(page, cases.SAVED_FORMS[form], cases.UNUSUAL.aggregate.head)["verdict"] == "proved"
    )


@pytest.mark.parametrize("name", cases.UNREADABLE)
def test_it_refuses_the_same_files(page, name):
    assert_both_refuse(page, cases.UNREADABLE[name][0])


@pytest.mark.parametrize("name", cases.IMPOSSIBLE_HISTORIES)
def test_it_refuses_the_same_histories(page, name):
    assert_both_refuse(page, cases.IMPOSSIBLE_HISTORIES[name]())


@pytest.mark.parametrize("name", cases.POSSIBLE_HISTORIES)
def test_it_doubts_the_same_dice(page, name):
    log = cases.POSSIBLE_HISTORIES[name]()
    doubts = re.search("Not proved|Unproven", "".join(verify(log.data).lines))
    proved = log.aggregate.game and not doubts
    verdict = judged(page, log.data, log.aggregate.head)["verdict"]
    assert verdict == ("proved" if proved else "unproved")


def test_it_knows_the_commitment_from_an_invitation(page):
    invited = finished_log().entries[0].event.commitment
    assert ["headCommitment"] in judged(page, finished_log().data, invited)["findings"]
    assert_both_refuse(page, finished_log(1, 2, "simple").data, invited)


@pytest.mark.parametrize("forge", forgeries.OF_THE_RULES)
def test_a_breach_of_the_rules_is_green_under_no_honest_hash(page, forge):
    log = finished_log()
    data, line = forge(log.rows, random.Random(0))
    for head in ("", log.entries[0].event.commitment, log.entries[line - 2].hash):
        assert judged(page, data, head)["verdict"] in ("dice", "unsound")
    assert judged(page, data, log.aggregate.head)["verdict"] == "unsound"


def test_it_adds_up_the_score(page):
    rows = deepcopy(finished_log().rows)
    rows[-2]["data"]["effects"][-1]["result"]["scores"]["red"]["total"] += 1
    assert ["wrongScore"] in judged(page, rehashed(rows), "")["findings"]


def test_the_hash_of_the_last_move_vouches_for_the_secret_too(page):
    log = finished_log()
    assert judged(page, log.data, log.entries[-2].hash)["verdict"] == "proved"
    assert "the whole log" in verify(log.data, log.entries[-2].hash).lines[-2]


def test_both_name_the_move_at_fault(page):
    log = finished_log()
    data, line = forgeries.a_roll(log.rows, random.Random(1))
    move = log.cut(line).aggregate.moves
    assert judged(page, data)["place"] == ["atMove", move]
    with pytest.raises(Unsound, match=rf"\(at move {move}\)$"):
        verify(data)


@pytest.mark.parametrize("form", ["transcript", "csv"])
def test_both_recognise_an_export_that_is_for_reading(page, harness, on_sqlite, form):
    site = harness(on_sqlite)
    game = site.new_game()
    link = site.mail_to("Anna").link
    site.move(game)
    data = site.web.get(f"{link}/export/{form}").data
    outcome = judged(page, data)
    assert (outcome["verdict"], outcome["findings"]) == ("unchecked", [["forReading"]])
    with pytest.raises(Unsound, match="a transcript or a spreadsheet"):
        verify(data)


def test_both_say_the_same_of_luck(page):
    said = """all => all.map(rolls => luckOf(rolls, GAMES.get("cathedral").dice))
        .map(({faces, sentence}) => [faces, say(...sentence)])"""
    games = [rolled(seed, 10 + 3 * seed, load) for load in LOADED.values() for seed in range(40)]
    assert page.evaluate(said, msgspec.to_builtins(games)) == [
        [[count.times for count in counts(rolls)], list(luck_lines(rolls, DICE))[-1]]
        for rolls in games
    ]
    faces = judged(page, finished_log().data)["luck"]["faces"]
    shown = ", ".join(f"{face}: {times}" for face, times in enumerate(faces, 1))
    assert shown in "".join(verify(finished_log().data).lines)


def test_both_say_the_same_of_the_luck_of_dice_without_names(page):
    said = "all => all.map(rolls => say(...luckOf(rolls, {}).sentence))"
    loaded = LOADED["four rolls in ten are made a six"]
    games = [[*rolled(seed, 10 + seed, loaded), *[Roll("", 20, 6)] * 9] for seed in range(60)]
    due = [list(luck_lines(rolls, ()))[-1] for rolls in games]
    assert page.evaluate(said, msgspec.to_builtins(games)) == due
    assert {"unusual" in sentence for sentence in due} == {True, False}


@pytest.mark.parametrize("event", ["GameStarted", "MovePlayed"])
def test_a_list_of_draws_is_refused_where_the_effects_hold_the_rolls(page, event):
    rows = finished_log().rows
    of_type(rows, event)[0]["data"]["drawn"] = [[6, 0]]
    assert_both_refuse(page, rehashed(rows))


@pytest.mark.parametrize("name", ["go", "constructor", ""])
def test_a_log_of_an_unknown_game_is_not_proved_even_by_its_own_hash(page, name):
    rows = finished_log().rows
    rows[0]["data"]["title"] = name
    data = rehashed(rows)
    outcome = judged(page, data, json.loads(data.splitlines()[-1])["hash"])
    assert outcome["verdict"] == "unproved"
    assert [key for key, *_ in outcome["findings"]] == ["unknownGame", "headLast", "lastHash"]
    assert judged(page, data, finished_log().aggregate.head)["verdict"] == "unsound"
    assert judged(page, written(rows))["verdict"] == "unsound"


@pytest.fixture
def pig(monkeypatch):
    monkeypatch.syspath_prepend(PIG)
    title = importlib.import_module("pbem_pig").Pig()
    title.name = "pig"
    monkeypatch.setitem(titles(), "pig", title)
    return title


@pytest.fixture
def pig_page(browser, pig, tmp_path):
    page = opened(browser, saved_with(titles().values(), tmp_path))
    yield page
    page.close()


def test_a_duel_that_was_resigned_is_proved(pig_page):
    log = Log().cut(0)
    log.append(commands.create(titles()["chess"], Setup("standard", 2), log.secret)).start()
    log.move("e4")
    log.append(GameDecided("resigned", ("white",))).reveal()
    assert judged(pig_page, log.data, log.aggregate.head)["verdict"] == "proved"


def pig_log(pig):
    """A game that has been played to its end, and whose secret is not revealed yet."""
    log = Log().cut(0)
    log.append(commands.create(pig, Setup("standard", 3), log.secret)).add(0).start()
    while log.aggregate.status == "playing":
        log.move("hold" if log.aggregate.position.at_stake > 9 else "roll")
    return log


def last_roll(rows):
    return next(row["data"] for row in reversed(rows) if row["data"].get("move") == "roll")


def test_it_proves_the_draws_of_a_game_that_has_no_script(pig, pig_page):
    log = pig_log(pig)
    assert judged(pig_page, log.data, log.aggregate.head)["verdict"] == "unproved"
    outcome = judged(pig_page, log.reveal().data, log.aggregate.head)
    assert outcome["verdict"] == "proved"
    shown = ", ".join(f"{face}: {times}" for face, times in enumerate(outcome["luck"]["faces"], 1))
    assert shown in "".join(verify(log.data).lines)
    assert judged(pig_page, finished_log().data)["verdict"] == "dice"


def test_it_checks_the_draws_of_a_deal(pig, pig_page, monkeypatch):
    monkeypatch.setattr(pig, "deal", lambda setup, dice: [dice.draw(52), dice.roll()])
    log = pig_log(pig).reveal()
    outcome = judged(pig_page, log.data)
    assert outcome["verdict"] == "dice"
    assert f"Faces in {sum(outcome['luck']['faces'])} rolls" in "".join(verify(log.data).lines)
    start = of_type(rows := log.rows, "GameStarted")[0]["data"]
    start["deal"][0] = start["drawn"][0][1] = (start["deal"][0] + 1) % 52
    assert_both_refuse(pig_page, rehashed(rows))


def test_a_game_without_a_roll_has_no_luck(pig, pig_page):
    log = pig_log(pig).cut(3).end()
    outcome = judged(pig_page, log.data)
    assert (outcome["verdict"], outcome["luck"]) == ("dice", None)


def test_it_refuses_a_changed_draw(pig, pig_page):
    log = pig_log(pig).reveal()
    [[_, value]] = last_roll(log.rows)["drawn"]
    other = 1 + value % 5
    for drawn in ([[6, other]], [[6, 6]], [[2**33, 0]], [[6, str(value)]], [[6, value]] * 2, []):
        rows = log.rows
        last_roll(rows).update(drawn=drawn, effects=[{"rolled": other + 1}])
        assert_both_refuse(pig_page, rehashed(rows))


def test_it_says_that_it_cannot_see_a_roll_that_was_changed_only_in_the_effects(pig, pig_page):
    log = pig_log(pig).reveal()
    last_roll(rows := log.rows)["effects"][0]["rolled"] += 1
    with pytest.raises(Unsound, match="where the rules give"):
        verify(data := rehashed(rows))
    assert judged(pig_page, data, log.aggregate.head)["verdict"] == "unsound"
    pick(pig_page, data)
    result = pig_page.get_by_role("status")
    expect(result).to_contain_text("The rolls that the log lists check out! The moves and the")
    expect(result).to_contain_text(re.compile("a log of Pig.*but not that.*pbem verify"))


def test_a_log_renamed_to_another_known_game_is_refused(pig, pig_page):
    for log, name in ((finished_log(), "pig"), (pig_log(pig).reveal(), "cathedral")):
        rows = log.rows
        rows[0]["data"]["title"] = name
        assert judged(pig_page, rehashed(rows))["verdict"] == "unsound"


def test_both_languages_have_every_text(page):
    assert page.evaluate("Object.keys(TEXTS.cs)") == page.evaluate("Object.keys(TEXTS.en)")


def test_a_player_picks_a_log_and_adds_a_hash_and_their_words(browser, saved):
    page, log = opened(browser, saved), finished_log()
    result = page.get_by_role("status")
    pick(page, log.data)
    expect(result).to_contain_text("The dice check out! The moves and the score are not vouched")
    head = log.entries[9].hash.upper()
    page.get_by_label("A hash from a mail").fill(head[:40])
    expect(result).to_contain_text("A hash has 64 characters")
    page.get_by_label("A hash from a mail").fill(f"{head[:40]}\n> {head[40:]} ")
    moves = log.cut(10).aggregate.moves
    expect(result).to_contain_text(f"up to move {moves},")
    page.get_by_label("The words you typed").fill("onion  domes")
    expect(result).to_contain_text("Your words count towards the deal")
    page.get_by_label("The words you typed").fill("other words")
    expect(result).to_contain_text("Your words do not count")
    page.get_by_role("button", name="Česky").click()
    expect(result).to_contain_text(f"po tah {moves},")


def test_a_czech_player_drops_a_forged_log(browser, saved):
    page = opened(browser, saved, "cs-CZ")
    data, line = forgeries.a_roll(finished_log().rows, random.Random(0))
    move = finished_log().cut(line).aggregate.moves
    dragged = page.evaluate_handle(
        """text => {
            const dragged = new DataTransfer();
            dragged.items.add(new File([text], "game.jsonl"));
            return dragged;
        }""",
        data.decode(),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dragged})
    expect(page.get_by_role("status")).to_contain_text(re.compile(rf"Tah {move}: \S+ kostka"))
    expect(page.locator("html")).to_have_attribute("lang", "cs")


def test_it_works_on_plain_http_under_a_policy_of_hashes(browser, saved):
    source = saved.read_text(encoding="utf-8")
    policy = "default-src 'none'"
    for tag in ("style", "script"):
        [block] = re.findall(f"<{tag}>(.*?)</{tag}>", source, re.DOTALL)
        digest = b64encode(hashlib.sha256(block.encode()).digest()).decode()
        policy += f"; {tag}-src 'sha256-{digest}'"
    page, complaints = browser.new_page(locale="de"), []
    page.on("console", lambda message: complaints.append(message.text))
    headers = {"Content-Type": "text/html", "Content-Security-Policy": policy}
    page.route("**/*", lambda route: route.fulfill(body=source, headers=headers))
    page.goto("http://pbem.test/check")  # answered by the route above, with no request made
    pick(page, finished_log().data)
    expect(page.get_by_role("status")).to_contain_text("check out")
    assert page.evaluate("crypto.subtle") is None
    assert complaints == []


@pytest.mark.parametrize(("scheme", "locale"), [("light", "en"), ("dark", "cs")])
def test_it_suits_a_phone_and_passes_axe(browser, saved, scheme, locale):
    page = opened(browser, saved, locale, color_scheme=scheme)
    logs = {"dice": cases.UNUSUAL.data, "unproved": cases.playing().data, "unsound": b"hello"}
    for verdict, data in logs.items():
        pick(page, data)
        expect(page.locator(f"[data-verdict={verdict}] h2").last).to_be_visible()
        assert Axe().run(page).response["violations"] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for target in page.locator("button, input, textarea").all():
        box = target.bounding_box()
        assert min(box["width"], box["height"]) >= 44


def test_both_accept_a_move_that_was_taken_back_and_no_other(page):
    log = Log().start().move("move red").append(MoveTakenBack("red", 3, "agreed")).play(2).end()
    assert verify(log.data).aggregate.moves == 3
    assert ["takenBack", 1] in judged(page, log.data)["findings"]
    forged = Log().start().move("move red").append(MoveTakenBack("red", 2, "agreed")).end()
    assert judged(page, forged.data)["verdict"] != judged(page, log.data)["verdict"]


@pytest.mark.parametrize("release", ["format-1", "format-2", "format-3"])
def test_a_released_log_is_proved(page, release):
    data = (FIXTURES / release / "finished.jsonl").read_bytes()
    assert judged(page, data)["verdict"] == judged(page, finished_log().data)["verdict"]
