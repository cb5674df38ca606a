"""Words are matched against the legal moves.

Red, blue, green, yellow and white land on wood, brick, stone, gold and an emerald. The clergy sit
on spaces 1 and 2, then the craftsmen, the teamsters and the merchants.
"""

import pytest

from pbem.games.cathedral.reading.spelling import as_written
from pbem.notation.moves import play
from tests.support.games import FIXTURES, holding, position
from tests.support.reading import START, fates, listed, outcome, worked_positions

BUILDER = position(
    sections={"A1": "red", "B1": "blue complete", "C1": "red complete blue", "C2": "red"},
    red=holding("brick brick wood emerald"),
)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        *(
            (each, "move red")
            for each in ("Move the red die please", "Red", "red die", "[move red]")
        ),
        *(
            (each, "move red")
            for each in ("Hi! I move red. Thanks", "posun cervenou kostku prosim")
        ),
        *(
            (each, "move red")
            for each in ("1", "1.", "#1", "tu první", "beru tu prvni moznost", "🔴")
        ),
        *((each, "move blue") for each in ("I'll take blue", "The second one please", "dvojku")),
        *((each, "move blue") for each in ("Ahoj, táhnu modrou kostkou. Díky, Anna", "2 - blue")),
        ("Red die to space 1: you get 4 wood", "move red"),
        ("chtel bych posunout zlutou", "move yellow"),
        ("Dobrý den,\nprosím posuňte bílou kostku.\nDěkuji, Anna", "move white"),
        ("take the wood", "move red"),
        ("white, one further", "move white +1"),
        ("Push white two further so it lands on the rubles", "move white +2"),
        ("Move white 2 extra spaces", "move white +2"),
        ("posun bilou o 2 dal", "move white +2"),
        ("Move white\nand pay a ruble to go one further", "move white +1"),
        ("Posuň bílou\na připlatím si jedno pole navíc", "move white +1"),
        ("Move green and take everything", "move green; take"),
        ("move red\ntake just one", "move red; take 1"),
        ("Red. Take nothing, skip the workshop", "move red; take 0; workshop none"),
        ("Move green\ncraftsmen a wood", "move green; guild a get wood"),
        ("Move green\nThen buy a gold from the craftsmen", "move green; guild b get gold"),
        ("Move blue\nClergy, b", "move blue; guild b"),
        ("posun modrou\nKněží, b", "move blue; guild b"),
        ("1 and then guild b", "move red; guild b"),
        ("Claim A1 for free", "claim A1 white2 free"),
        ("Zaberu C1 zadarmo.", "claim C1 white2 free"),
        ("Claim B1 and open a workshop for 2 rubles", "claim B1 white1 pay"),
        ("Zabrat B1 a otevřít dílnu za 2 rubly", "claim B1 white1 pay"),
        ("I'll take B1, tile face down on the first white slot", "claim B1 white1 free"),
        ("Cash in 1 prestige first, then move the red die.", "cash 1; move red"),
    ],
)
def test_what_can_mean_only_one_move_is_played(text, move):
    assert outcome(text, START, listed(START)) == ("plays", move)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("build C2", ("plays", "build C2 wood")),
        ("two bricks on A1 and the wood to C2", ("plays", "build A1 brick brick; build C2 wood")),
        ("Na A1 vezu cihlu, na C2 dřevo", ("plays", "build A1 brick; build C2 wood")),
        ("a door on B1 with my emerald", ("plays", "decorate B1 emerald")),
        ("build A1", ("refuses", ["build A1 brick brick", "build A1 brick"])),
        ("deliver 3 bricks to A1", ("refuses", ["build A1 brick brick", "build A1 brick"])),
        (
            "white +2, sell two bricks",
            ("plays", "move white +2; guild b pay brick; guild b pay brick"),
        ),
    ],
)
def test_the_position_fills_in_what_is_left_out(text, expected):
    assert outcome(text, BUILDER) == expected


@pytest.mark.parametrize(
    ("text", "move"),
    [
        *((each, "move red") for each in ("Move read", "posun cervneou", "Posuň červenec")),
        *(
            (each, "move red")
            for each in ("should I move red?", "Mám posunout červenou", "Do I move red")
        ),
        *((each, "move red") for each in ("Tohle nehraj:\nposuň červenou", "the wood")),
        ("Move red\nif it gives me bricks, otherwise not", "move red"),
        ("Move red\nSorry I meant blue", "move blue"),
        ("Posuň červenou\npardon, myslel jsem modrou", "move blue"),
        ("Not yellow this time, I'll move the white one", "move white"),
        ("Please do NOT play this yet:\nclaim A1 white1 pay", "claim A1 white1 pay"),
        ("red, and cash", "move red; cash 1"),
    ],
)
def test_what_is_only_likely_is_asked_about(text, move):
    assert outcome(text, START, listed(START)) == ("asks", move)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("I'd like to claim B1", ["claim B1 white1 pay", "claim B1 white2 free"]),
        ("Move white 2", ["move white +1", "move white +2"]),
        ("red or blue", ["move red", "move blue"]),
        ("move red\nmove blue", ["move red", "move blue"]),
        *((each, []) for each in ("don't move red", "neposouvej cervenou", "Konec", "99", "yes")),
        ("claim A2 red free", ["claim A1 red free", "claim B1 red free", "claim C1 red free"]),
    ],
)
def test_otherwise_it_is_refused_with_its_readings(text, readings):
    kind, found = outcome(text, START, listed(START))
    assert (kind, sorted(found[:3])) == ("refuses", sorted(readings))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "I'll be there at 5",
            "I'll play in a second",
            "just a second",
            "One second",
            "hraju v 8",
        ),
        *("I'm in the red", "I am blue", "Boris moved red", "I'll move red next turn", "1 or 2"),
        *("move red, take -1", "move red but take nothing at all if", "move red\nno", "3 days"),
        *("move red\nmove blue instead", "not 1", "I would not move red", "move red then blue"),
    ],
)
def test_talk_that_has_words_of_the_game_in_it_is_not_played(text):
    assert outcome(text, START, listed(START))[0] != "plays"


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "cs"])
def test_whatever_a_turn_mail_prints_can_be_typed_back(language):
    for game in worked_positions("3-players-standard")[:-1:9]:
        choices = listed(game, language)
        for number, each in enumerate(choices, 1):
            expected = ("plays", as_written(play(game, each.move)))
            is_unique = [other.label for other in choices].count(each.label) == 1
            whole = f"{number}. {each.label} [{each.move}]"
            for text in (str(number), f"[{each.move}]", whole, *[each.label] * is_unique):
                assert outcome(text, game, choices) == expected, text


@pytest.mark.slow
def test_the_model_written_replies_meet_the_targets():
    ends = fates(FIXTURES / "replies" / "model-written.jsonl")
    moves = ends.total() - ends["no move"]
    assert (moves, ends["played wrongly"]) == (200, 0)
    assert ends["at once"] + ends["held"] >= 0.6 * moves
    assert ends["at once"] + ends["held"] + ends["after one answer"] >= 0.9 * moves


@pytest.mark.slow
@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_no_reply_of_a_blind_set_is_played_or_held_wrongly(number):
    ends = fates(FIXTURES / "replies" / f"model-written-blind-{number}.jsonl")
    assert (ends.total(), ends["no move"], ends["played wrongly"]) == (120, 24, 0)
