"""A question gets the lines of the board or the rules that answer it, and nothing is done."""

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("waiting", [False, True])
@pytest.mark.parametrize(
    ("language", "asked", "told"),
    [
        ("en", "what does the clergy do? And what is recognition for?", "Clergy, a:"),
        ("en", "And what is recognition for?", "Recognition moves your marker"),
        ("en", "What is my score?", "Anna: 0 (Prestige: 0,"),
        ("en", "What does B2 need?", "B2 (unclaimed) needs"),
        ("en", "Whose turn is it?", "Deadline"),
        ("en", "who goes after me?", "The order of play is Anna, Boris."),
        ("cs", "Kolik mám teď rozehraných her a kde jsem na tahu?", "/t/"),
        ("en", "Where am I in the rankings?", "No game has counted yet."),
        ("en", "Shall we meet on Friday?", "begin a line with “say”"),
        ("en", "when does the game end", "Complete sections so far: Anna 0, Boris 0."),
        ("en", "Do I get another go once Boris finishes D2?", "one last turn"),
        ("en", "How long do I have?", "away until Monday"),
        ("cs", "Kolik bodů ztratím, když B1 nedostavím?", "ztrácíte"),
        ("cs", "kolik mám bodů?", "Anna: 0 (Prestiž: 0,"),
        ("cs", "Co dělají kupci?", "kupců, a:"),
    ],
)
def test_a_question_is_answered(site, language, asked, told, waiting):
    game = site.new_game()
    turn = site.mail_to("Anna")
    site.prefer("Anna", language=language)
    if waiting:
        site.move(game)
    site.mail()
    head = site.table(game).row.head
    site.receive(turn.reply(asked))
    answer = site.mail_to("Anna")
    assert (answer.kind, site.table(game).row.head) == ("answer", head)
    assert told in answer.text, answer.text


@pytest.mark.parametrize(
    ("asked", "rule"),
    [
        ("Why can't I claim B3?", "B2"),
        ("Proč nemůžu zabrat B3?", "B2"),
        ("why can't I push the green die an extra space? I have a ruble", "white"),
    ],
)
def test_a_move_that_is_not_possible_gets_the_rule_in_its_way(site, asked, rule):
    site.new_game()
    site.receive(site.mail_to("Anna").reply(asked))
    answer = site.mail_to("Anna")
    assert (answer.kind, rule in answer.text.partition("==")[0]) == ("refusal", True), answer.text
