import msgspec
import pytest

from pbem.games.titles import default_title
from pbem.notation.moves import play
from pbem.notation.refusals import Refusal
from pbem.present.api_state import position_state
from tests.support.games import WORKED_GAMES, worked_game


def test_there_are_four():
    assert len(WORKED_GAMES) == 4


@pytest.mark.parametrize("path", WORKED_GAMES, ids=lambda path: path.stem)
def test_a_worked_game_replays_move_for_move(path):
    game, lines, end = worked_game(path)
    for line in lines:
        if "refused" in line:
            with pytest.raises(Refusal):
                play(game, line["refused"])
            continue
        move = play(game, line["move"], lambda die, line=line: line["dice"][die][1])
        game = move.after
        assert move.notation == line["move"]
        assert {die: [at.space, at.pips] for die, at in game.dice.items()} == line["dice"]
        seats = [[each.position, each.rubles, each.inventory] for each in game.players.values()]
        assert seats == line["players"]
    state = msgspec.json.decode(msgspec.json.encode(position_state(default_title(), game)))
    assert {key: state[key] for key in end} == end
