import pytest
from msgspec.structs import fields

from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.text.refusals import explain, reason_in_words
from pbem.notation import refusals as wording
from pbem.notation.moves import continuations, draft, play
from pbem.notation.reading import read_move
from pbem.notation.refusals import Refusal
from pbem.notation.writing import write_move
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.rules import refusals
from pbem.rules.components import Price
from pbem.rules.steps import End
from tests.support.games import holding, position

ENGLISH = narrator(words_in("en"))


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("Move Red, guild a.", "move red; guild a"),
        ("MOVE\u00a0 white + 2 ;; take 2.\r\nEnd", "move white +2; take 2; end"),
        ("move the red die +0!", "move red"),
        ("build a1 2 wood, brick", "build A1 wood wood brick"),
        ("build A1 bricks 2x wood, decorate a 1", "build A1 wood wood brick; decorate A1"),
        ("build A1 2× wood and stone", "build A1 wood wood stone"),
        ("claim b1 white 1, pay", "claim B1 white1 pay"),
        ("guild B get gold pay 2 woods", "guild b pay wood wood get gold"),
        ("decorate C2 amethyst emerald", "decorate C2 emerald amethyst"),
        ("Posuň červenou, vezmi 2, dílna nic, konec", "move red; take 2; workshop none; end"),
        ("“move red; take nothing”.", "move red; take 0"),
        ("posun bilou kostku +1; dilna bila2", "move white +1; workshop white2"),
        ("posun\u030c z\u030clutou", "move yellow"),
        ("zaber B1 modrá zdarma", "claim B1 blue free"),
        ("zaber B1 zelený zaplať", "claim B1 green pay"),
        ("stav A1 2 cihly a kámen", "build A1 brick brick stone"),
        ("ozdob A1 smaragdem a ametystem", "decorate A1 emerald amethyst"),
        ("cech a zaplať 2 dřeva a získej zlato", "guild a pay wood wood get gold"),
        ("směň 1; přehoď 3", "cash 1; reroll 3"),
    ],
)
def test_what_people_type(typed, canonical):
    assert write_move(each.wish for each in read_move(typed)) == canonical


ONE_WORKSHOP = {"red": holding(face_up={"red": "gold-1"}, position=6)}
TWO_WORKSHOPS = {"red": holding(face_up={"white1": "gold-1", "white2": "wood-1"})}


@pytest.mark.parametrize(
    ("seats", "typed", "played"),
    [
        ({}, "Move Red, guild a.", "move red; take; guild a; end"),
        ({}, "move red; take 2 wood", "move red; take 2; end"),
        (ONE_WORKSHOP, "move red; guild b", "move red; take; workshop red; guild b; end"),
        (ONE_WORKSHOP, "move red; guild b; take 1", "move red; guild b; take 1; workshop red; end"),
        (ONE_WORKSHOP, "move red; workshop", "move red; take; workshop red; end"),
        (ONE_WORKSHOP, "move red; reroll 2", "move red; reroll 2"),
        (ONE_WORKSHOP, "move red; reroll 2; end", "move red; take; workshop red; reroll 2; end"),
        (ONE_WORKSHOP, "cash; claim A1 blue free", "cash 1; claim A1 blue free; end"),
        ({"red": {"rubles": 2}}, "claim A1 white pay", "claim A1 white1 pay; end"),
    ],
)
def test_defaults(seats, typed, played):
    assert play(position(**seats), typed).notation == played


def test_after_a_reroll_the_defaults_go_first_or_last_if_the_visit_is_open():
    game = position(guild="clergy-3", red=holding(face_up={"red": "gold-1"}, position=6, rubles=9))
    paused = play(game, "move red; reroll 2").after
    assert play(paused, "guild b").notation == "take; workshop red; guild b; end"
    visiting = play(game, "move red; guild b; reroll 2").after
    assert play(visiting, "guild b").notation == "guild b; take; workshop red; end"


def test_a_clause_may_be_left_out_where_only_one_is_possible():
    game = position(guild="merchants-1")
    assert (
        play(game, "move red; guild a get gold").notation
        == "move red; take; guild a pay wood wood get gold; end"
    )


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        *(
            (text, "unreadable")
            for text in ("", " ;. ", "mvoe red", "move", "move red 2", "move red?")
        ),
        *(
            (text, "unreadable")
            for text in ("take -1", "build A1", "build A1 0 wood", "take " + "9" * 5000)
        ),
        *(
            (text, "unreadable")
            for text in ("take;" * 201, "guild a pay 3 rubles", "take ²x", "\0")
        ),
        *(
            (text, "illegal")
            for text in ("end", "cash 0", "move red; end; cash 1", "move red; move blue")
        ),
        *(
            (text, "illegal")
            for text in ("reroll 1; move red", "move red; take gold", "claim A9 red free")
        ),
        *((text, "ambiguous") for text in ("claim A1 red", "claim A1 white free", "claim A1 free")),
    ],
    ids=lambda each: repr(each)[:30],
)
def test_refusals(typed, code):
    with pytest.raises(Refusal) as refused:
        play(position(), typed)
    assert refused.value.code == code


@pytest.mark.parametrize("typed", ["move white", "move white; workshop white"])
def test_two_fitting_workshops_are_ambiguous(typed):
    with pytest.raises(Refusal) as refused:
        play(position(**TWO_WORKSHOPS), typed)
    assert refused.value.code == "ambiguous"
    assert "“workshop white1”" in explain(ENGLISH, refused.value)


def test_end_is_offered_only_if_the_defaults_allow_it():
    game = position(**TWO_WORKSHOPS)
    assert End() not in continuations(game, draft(game, "move white"))
    assert End() in continuations(game, draft(game, "move white; workshop none"))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (
            "build A1 brick",
            "“build A1 brick”: A1 needs 1 brick; you have none. What would work: “build A2 wood”.",
        ),
        (
            "move red\nguld a",
            "“guld a”: “guld” is not a word of the notation. Did you mean “guild a”?",
        ),
        (
            "move red; guild a",
            "“guild a”: This needs 3 rubles; you have 1. Added by default: “take”. "
            "What would work: “guild b”.",
        ),
    ],
)
def test_a_refusal_names_the_step_the_reason_and_what_would_work(typed, message):
    game = position(sections={"A1": "red", "A2": "red"}, red=holding("wood", rubles=1))
    with pytest.raises(Refusal) as refused:
        play(game, typed)
    assert explain(ENGLISH, refused.value) == message


def every_reason():
    examples = {"verb": "take", "slot": "white1", "die": "red", "ornament": "door", "token": "wood",
                "material": "gold", "needs": {"wood": 1}, "terms": Price(materials=2)}  # fmt: skip
    for kind in _kinds():
        yield kind(*(examples.get(f.name, 2 if f.type is int else "A1") for f in fields(kind)))


def _kinds():
    found = [*vars(refusals).values(), *vars(wording).values()]
    kinds = {each for each in found if isinstance(each, type) and issubclass(each, refusals.Reason)}
    return kinds - {refusals.Reason, wording.Unreadable}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_reason_has_words_of_its_own(language):
    sentences = [reason_in_words(narrator(words_in(language)), reason) for reason in every_reason()]
    assert len(set(sentences)) == len(sentences) > 45
