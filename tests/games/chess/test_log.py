"""A log cannot claim a result that the rules do not give."""

import pytest

from pbem.audit.verify import Unsound, verify
from pbem.log.chain import log_line, seal
from pbem.log.events import GameDecided, GameEnded, ScoredAsItStood
from pbem.service.games.ending import end_game
from pbem.service.games.loading import lock_table


def log_with(table, *events):
    log, head = table.log(), table.aggregate.head
    for seq, event in enumerate(events, table.aggregate.version + 1):
        entry = seal(seq, table.services.now(), event, head)
        log, head = log + log_line(entry), entry.hash
    return log


@pytest.mark.parametrize(
    ("events", "why"),
    [
        ([GameDecided("drawn", ("white",))], "cannot be the winners"),
        ([GameDecided("resigned", ("white", "black"))], "cannot be the winners"),
        ([GameDecided("resigned", ("white",))] * 2, "cannot come after"),
        ([GameEnded("host"), ScoredAsItStood({"white": 0, "black": 0}, ())], "has no score"),
    ],
)
def test_a_forged_result_is_found(game, events, why):
    with pytest.raises(Unsound, match=why):
        verify(log_with(game.table, *events))


def test_only_a_duel_is_decided_off_the_board(game):
    cathedral = game.site.table(game.site.new_game())
    with pytest.raises(Unsound, match="not decided by resigning"):
        verify(log_with(cathedral, GameDecided("resigned", ("red",))))


def test_an_unfinished_game_is_never_scored(game):
    game.play("e4 d5 exd5")
    with lock_table(game.site.services, game.id) as table:
        end_game(table, "host", scored=True)
    assert game.table.result is None
    assert verify(game.table.log()).lines[-3].endswith("with no result here.")
