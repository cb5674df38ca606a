"""Nothing outside the closed grammar is played at once."""

from email.message import EmailMessage
from random import Random

import pytest

from pbem.games.cathedral.reading.lexicon import SENSES
from pbem.mail.reading.letter import read_letter
from pbem.notation.vocabulary import WORDS
from tests.support.games import position
from tests.support.reading import START, is_exact, listed, outcome, read

CHOICES = listed(START)
MOVES = ["move red", "posuň červenou", "Move green; guild a get wood", "2", CHOICES[3].label]
COURTESY = ["Hi all,", "Thanks,\nAnna", "Good luck!", "Sent from my iPhone", "Ahoj Borisi", "-- "]
# Words of the game that are not the notation's, of no game, and of second thoughts.
OUTSIDE = [
    *(word for word, sense in SENSES.items() if sense and word not in WORDS and word.isalpha()),
    *("draft", "Draft", "omylem", "Maybe", "Kidding", "Petr", "Zítra", "Retracted", "rain"),
]


def dressed(random, lines):
    for line in random.sample(COURTESY, random.randint(0, 3)):
        lines.insert(0 if line.startswith(("Hi", "Ahoj")) else len(lines), line)
    return random.choice(["\n", "\n\n"]).join(lines)


def test_an_exact_move_among_stock_courtesy_is_played_at_once():
    random = Random(0)
    for move in MOVES * 10:
        assert is_exact(text := dressed(random, [move]), START, CHOICES), text


@pytest.mark.parametrize("seed", range(3))
def test_one_word_from_outside_the_grammar_is_enough_to_wait_or_ask(seed):
    random = Random(seed)
    for _ in range(150):
        words = dressed(random, [random.choice(MOVES)]).split(" ")
        stray = random.choice(random.choice([OUTSIDE, OUTSIDE[-9:]]))
        words.insert(random.randint(0, len(words)), random.choice([stray, f"\n{stray}\n"]))
        assert not is_exact(text := " ".join(words), START, CHOICES), text


@pytest.mark.parametrize("text", ["Good move, red", "nice one blue", "Well played, 2"])
def test_a_word_that_could_be_a_person_is_asked_about(text):
    assert outcome(text, START, CHOICES)[0] == "asks"


def test_a_number_that_could_be_a_price_or_a_slot_is_not_settled():
    readings = ["claim A1 white1 pay", "claim A1 white2 free"]
    game = position(red={"rubles": 3})
    assert outcome("claim A1, white workshop for 2", game) == ("refuses", readings)


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_a_step_in_a_part_that_came_as_a_file_is_not_passed_over(subtype):
    mail = EmailMessage()
    mail.set_content("move red")
    mail.add_attachment("take 0", subtype=subtype, filename="ATT00001.txt")
    body = read_letter(mail.as_bytes()).body
    assert (read(body).doubts, outcome(body)[0]) == (("take 0",), "asks")
