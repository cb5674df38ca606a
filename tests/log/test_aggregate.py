from functools import reduce

import pytest

from pbem.log import commands, events
from pbem.log.aggregate import BrokenChain, project, seq_of
from pbem.log.chain import NO_HASH, seal
from pbem.rules.evolve import evolve
from tests.support.logs import Log, finished_log


def test_the_status_follows_the_events():
    assert Log().add(0).aggregate.status == "inviting"
    assert Log().start().aggregate.status == "playing"
    assert Log().start().end().aggregate.status == "ended"
    assert Log().start().hand_over().aggregate.status == "playing"
    assert finished_log().aggregate.status == "finished"


def test_a_move_is_projected_to_the_position_that_was_decided():
    log = Log().start().play(9)
    event, move = commands.move(log.aggregate, log.secret, "move white", "api")
    before = log.aggregate.position
    assert log.append(event).aggregate.position == reduce(evolve, move.effects, before)
    assert log.aggregate.position != before
    assert (log.aggregate.moves, log.aggregate.draws) == (10, event.draws)


@pytest.mark.parametrize(("seq", "linked"), [(1, True), (3, True), (2, False)])
def test_an_entry_must_follow_the_one_before(seq, linked):
    aggregate = Log().aggregate
    entry = seal(seq, 0, events.GameEnded("host"), aggregate.head if linked else NO_HASH)
    with pytest.raises(BrokenChain):
        project(aggregate, entry)


def test_a_game_is_created_first_and_once():
    with pytest.raises(BrokenChain, match="first event"):
        project(None, seal(1, 0, events.GameEnded("host"), NO_HASH))
    with pytest.raises(BrokenChain, match="twice"):
        Log().append(Log().entries[0].event)


def test_a_resumption_begins_a_new_stretch_in_the_same_position():
    log = Log().add(0).start().play(4)
    before, after = log.aggregate, log.restore().aggregate
    assert (after.additions, after.draws, after.game) == ((), 0, before.game)
    assert after.commitment not in (None, before.commitment)
    assert after.prompt not in (None, before.prompt)


def test_each_move_opens_a_prompt_that_names_its_event():
    log = Log().start()
    assert [seq_of(log.move().aggregate.prompt) for _ in range(3)] == [3, 4, 5]
    assert seq_of("no such prompt") is None


def test_a_prompt_differs_when_a_number_is_used_again():
    first, second = (Log().start().move(f"claim {name} red free") for name in ("A1", "B1"))
    assert first.aggregate.prompt != second.aggregate.prompt


def test_no_prompt_is_open_outside_play():
    assert [log.aggregate.prompt for log in (Log(), Log().start().end(), finished_log())] == [
        None
    ] * 3


def test_a_seat_change_renews_only_its_own_prompt():
    log = Log().start()
    prompt = log.aggregate.prompt
    assert log.append(events.SeatChanged("blue", "bot", "host")).aggregate.prompt == prompt
    assert log.append(events.SeatChanged("red", "bot", "host")).aggregate.prompt != prompt


def test_a_last_turn_is_one_that_the_person_played():
    log = Log().start().move("move red").move("move blue", via="bot")
    assert {colour: turn.seq for colour, turn in log.aggregate.last_turns.items()} == {"red": 3}
