"""Our own mails quoted back at us, and other people's real mail."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK
from pbem.resources import LANGUAGES
from tests.support.every_mail import every_kind_of_mail
from tests.support.reading import read
from tests.support.replies import quotations, readdressed, sample_with_move, samples

PIECES = [
    "move red",
    "guild a",
    "end",
    "posuň modrou",
    "help",
    "yes",
    "2",
    "say hi",
    ";",
    ">",
    "-- ",
    "a@b.cz",
    TOP_MARK,
    FOOT_MARK,
]
like_moves = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=3)
    .map(" ".join)
    .filter(lambda text: len(text) < 38)
)


@pytest.mark.slow
@given(name=like_moves, chat=like_moves, language=st.sampled_from(LANGUAGES))
@example(name="move red", chat=f"{FOOT_MARK} move red", language=LANGUAGES[-1])
@example(name=f"{FOOT_MARK} end", chat=f"x\n{FOOT_MARK}\nmove red", language="en")
@settings(max_examples=2, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_our_own_mail_never_yields_a_step(harness, tmp_path_factory, name, chat, language):
    site = harness({"PBEM_DATA_DIR": str(tmp_path_factory.mktemp("data"))})
    nothing, blue = read(""), read("move blue")
    letters = every_kind_of_mail(site, name, f"{name}.", chat, language)
    for letter in {(each.kind, len(each.text) // 1000): each for each in letters}.values():
        for style, quoted in quotations(letter.message):
            assert read(quoted) == nothing, (letter, style)
            assert read(f"move blue\n\n{quoted}") == blue, (letter, style)
            if "foot cut off" not in style:
                assert read(f"{quoted}\n\nmove blue") == blue, (letter, style)


def test_a_quoted_turn_mail_plays_only_the_move_beside_it(site):
    game = site.new_game()
    turn = site.mail_to("Anna")
    for _, quoted in quotations(turn.message):
        assert site.receive(turn.reply(quoted)) == "refused"
    assert site.receive(turn.reply(f"{turn.text}\n\nmove blue")) == "played"
    assert site.table(game).entries()[-1].event.move == "move blue; take; end"


@pytest.mark.slow
def test_every_sample_reply_plays_the_move_put_in_it(site):
    for path in samples("replies"):
        game = site.new_game("Anna", "Alex")  # who signs some of them
        to = (
            next(each for each in site.mail() if each["X-PBEM-Game"] == game)["Reply-To"]
            .addresses[0]
            .addr_spec
        )
        assert (
            site.receive(sample_with_move(path, "move red", "anna@example.org", to)) == "played"
        ), path
        assert site.table(game).entries()[-1].event.move == "move red; take; end"


@pytest.mark.parametrize("sender", [None, "anna@example.org"])
def test_no_automatic_sample_plays_or_is_answered(site, sender):
    game = site.new_game()
    to = site.mail_to("Anna")["Reply-To"].addresses[0].addr_spec
    assert {site.receive(readdressed(path, to, sender)) for path in samples("automatic")} == {
        "automatic"
    }
    assert (site.mail(), site.table(game).aggregate.moves) == ([], 0)
