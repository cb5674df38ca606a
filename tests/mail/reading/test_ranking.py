"""A move is found by what a player sees of it, and an answer mends the move that we asked about."""

import pytest

from pbem.games.cathedral.reading.answering import judge_answer
from pbem.games.cathedral.reading.spelling import as_written
from tests.support.games import holding, position
from tests.support.reading import START, listed, outcome, read

BUILDER = position(
    sections={"A1": "red", "B1": "blue complete", "C1": "red complete"},
    red=holding("brick brick emerald amethyst wood", position=9),
)
TRADER = position(guild="merchants-3", red=holding("wood wood", rubles=9, position=9))


@pytest.mark.parametrize(
    ("game", "text", "move"),
    [
        (
            START,
            "I'll grab the base of tower C and put the tile face up on my cheap white workshop.",
            "claim C1 white1 pay",
        ),
        (START, "Zaberu B1 a dílek otočím do té levnější bílé dílny.", "claim B1 white1 pay"),
        (BUILDER, "Zaberu druhé patro věže C, za dílnu platit nebudu.", "claim C2 white2 free"),
        (BUILDER, "Zaberu C2 zadarmo.", "claim C2 white2 free"),
        (
            BUILDER,
            "Dveře na moji C1, ozdobím je smaragdem a ametystem.",
            "decorate C1 emerald amethyst",
        ),
        (BUILDER, "Navezu na A1 dvě cihly", "build A1 brick brick"),
        (START, "Modrou o jedna na cihly, vezmu je", "move blue; take"),
        (START, "Dej tam dvojku, díky.", "move blue"),
        (START, "Žlutou pro zlato, ametyst kněžím nedávám.", "move yellow"),
        (START, "2. Boris you're running away with this one", "move blue"),
        (START, "I'll pay a ruble to push the red die one further to the bricks", "move red +1"),
        (
            BUILDER,
            "white to the emerald and have them run a brick over to A1 for me",
            "move white; guild a; build A1 brick",
        ),
    ],
)
def test_a_move_is_known_by_its_facts(game, text, move):
    assert outcome(text, game, listed(game)) in [("plays", move), ("asks", move)]


def test_the_readings_of_a_claim_after_cashing_are_claims():
    found = outcome("Prodám jednu prestiž, ať mám na zelenou dílnu, a zaberu s ní C1.")
    assert found == ("refuses", ["cash 1; claim C1 green pay", "cash 1; claim C1 green free"])


def test_a_space_that_is_named_is_the_one_rerolled():
    text = "Ty tři kostky na dvojce jsou k ničemu, přehodím je za prestiž a pak uvidím."
    assert outcome(text) == ("asks", "reroll 2")


def test_each_trade_is_kept_apart():
    text = "Červenou. U kupců dvakrát měním: dřevo za cihlu a dřevo za kámen."
    both = "move red; guild a pay wood get brick; guild a pay wood get stone"
    assert outcome(text, TRADER) in [("plays", both), ("asks", both)]


@pytest.mark.parametrize(
    ("game", "text", "expected"),
    [
        (BUILDER, "a brick and a brick on A1", ("plays", "build A1 brick brick")),
        (BUILDER, "A1 gets one brick and one more brick", ("asks", "build A1 brick brick")),
        (
            TRADER,
            "red, trade wood for a stone and wood for a stone",
            ("plays", "move red; guild a pay wood get stone; guild a pay wood get stone"),
        ),
    ],
)
def test_goods_that_are_named_twice_count_twice(game, text, expected):
    assert outcome(text, game) == expected


@pytest.mark.parametrize(
    ("game", "asked", "text", "move"),
    [
        (
            TRADER,
            "move red; guild a pay wood get brick; guild a pay wood get brick",
            "Skoro, ale místo druhé cihly kámen.",
            "move red; guild a pay wood get stone; guild a pay wood get brick",
        ),
        (START, "reroll 1", "Ne, pole 3!", "reroll 3"),
        (START, "claim A1 white1 pay", "No, B1", "claim B1 white1 pay"),
        (START, "move green; guild a get wood", "a brick instead", "move green; guild a get brick"),
    ],
)
def test_an_answer_mends_the_move_that_was_asked_about(game, asked, text, move):
    verdict = judge_answer(read(text), game, (), [asked])
    assert as_written(verdict.move) == move, verdict
