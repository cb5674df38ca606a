import pytest

from pbem.audit.verify import Unsound, verify
from pbem.games.cathedral import auditing
from tests.audit import cases
from tests.audit.forgeries import effects
from tests.support.logs import Log, finished_log, rehashed


def said(log):
    return "\n".join(verify(log.data).lines)


def test_a_finished_game_is_proved_whole():
    log = finished_log()
    moves, result = log.aggregate.moves, log.aggregate.position.result
    text = said(log)
    assert f"Proved: the deal and the dice of moves 1 to {moves} came from the secret" in text
    assert "randomness from 2 of 2 players" in text
    assert "The components are the set that ships" in text
    assert f"red {result.scores['red'].total}" in text
    assert f"{result.winners[0]} won" in text
    assert text.endswith(f"Last hash: {log.aggregate.head}")


def test_a_running_game_says_that_its_dice_cannot_be_checked_yet():
    text = said(cases.playing())
    assert "the dice of moves 1 to 3 cannot be checked yet" in text
    assert "blue is to move" in text
    assert "Proved" not in text


def test_so_does_a_game_that_has_not_started():
    assert "cannot be checked yet" in said(Log())


def test_a_secret_kept_back_after_the_end_is_pointed_out():
    assert "the line that reveals the secret is missing" in said(cases.finished())


def test_a_deal_that_the_host_could_pick_is_pointed_out():
    text = said(Log().start(draw_seating=False).end())
    assert "No player added anything to the deal" in text
    assert "The host set the order of play" in text


def test_an_addition_before_a_restore_no_longer_counts():
    assert "No player added anything" in said(Log().add(0).restore().start())


def test_a_roll_hidden_behind_a_false_import_is_named_as_unproven():
    log = Log().start().move("move red").resume().end()
    rows = log.rows
    [(_, roll)] = effects(rows, "DiceRolled")
    roll["pips"]["red"] = roll["pips"]["red"] % 6 + 1
    text = "\n".join(verify(rehashed(rows)).lines)
    assert "Unproven for good: the deal and the dice of move 1." in text
    assert "After move 1, the game was imported without a handover" in text


def test_each_stretch_is_accounted_for():
    text = said(cases.playing().hand_over().play(2).resume().play(2).restore().play(1))
    assert "Proved: the deal and the dice of moves 1 to 3" in text
    assert "After move 3, the game was handed over and then imported" in text
    assert "Unproven for good: the dice of moves 4 to 5" in text
    assert "Proved: the dice of moves 6 to 7" in text
    assert "After move 7, the game was restored from a backup" in text
    assert "Not proved: the dice of move 8" in text


def test_an_ended_game_that_is_taken_up_again_says_so():
    assert "was ended by agreement and then imported" in said(Log().start().end("agreed").resume())


def test_moves_by_the_bot_are_counted():
    assert "The bot made 1 move for blue." in said(cases.playing().move(via="bot"))


def test_other_components_are_named():
    assert "not the set that ships with pbem: see cards." in said(cases.UNUSUAL)


def test_a_broken_shipped_set_does_not_stop_the_audit(monkeypatch, tmp_path):
    monkeypatch.setattr(auditing, "SHIPPED_COMPONENTS", tmp_path / "missing.toml")
    assert "The components could not be compared" in said(Log())


def test_a_list_of_draws_is_refused_in_a_game_that_writes_none():
    rows = Log().start().rows
    rows[1]["data"]["drawn"] = [[6, 0]]
    with pytest.raises(Unsound, match="it lists draws"):
        verify(rehashed(rows))
