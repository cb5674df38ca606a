"""Every kind of forgery, at random places in random games."""

import random

import pytest

from pbem.audit.verify import Unsound, verify
from tests.audit import forgeries
from tests.audit.forgeries import edit, leaves
from tests.support.logs import Log, finished_log, rehashed

GAMES = [(0, 2, "standard"), (1, 2, "simple"), (2, 3, "standard"), (3, 4, "simple")]
KINDS = (*forgeries.OF_THE_CHAIN, *forgeries.OF_THE_RULES, *forgeries.OF_THE_DICE)


@pytest.fixture(params=GAMES, ids=str)
def log(request):
    return finished_log(*request.param)


def test_the_game_is_sound_before_it_is_forged(log):
    report = verify(rehashed(log.rows), log.aggregate.head)
    assert (report.entries, report.aggregate) == (tuple(log.entries), log.aggregate)


@pytest.mark.parametrize("forge", KINDS)
def test_a_forgery_fails_at_its_line(log, forge):
    for attempt in range(3):
        data, line = forge(log.rows, random.Random(f"{log.secret} {forge.__name__} {attempt}"))
        with pytest.raises(Unsound, match=f"^line {line}: "):
            verify(data)


@pytest.mark.parametrize("forge", forgeries.OF_THE_RULES)
def test_a_breach_of_the_rules_needs_no_secret_to_show(log, forge):
    data, line = forge(log.rows[:-1], random.Random(log.secret))
    with pytest.raises(Unsound, match=f"^line {line}: "):
        verify(data)


def test_a_log_cut_short_lacks_every_later_hash(log):
    rng = random.Random(log.secret)
    for length in rng.sample(range(1, len(log.entries)), 3):
        data = log.cut(length).data
        assert verify(data, rng.choice(log.entries[:length]).hash).aggregate.version == length
        with pytest.raises(Unsound, match=f"not in the log, which ends at line {length}"):
            verify(data, rng.choice(log.entries[length:]).hash)


def test_a_legal_rewrite_lacks_every_later_hash(log):
    rng = random.Random(log.secret)
    rewritten = log.cut(rng.randrange(4, len(log.entries) // 2)).finish()
    lost = [entry for entry in log.entries if entry not in rewritten.entries]
    assert verify(rewritten.data).aggregate.status == "finished"
    for entry in (lost[0], rng.choice(lost), lost[-1]):
        with pytest.raises(Unsound, match="rewritten"):
            verify(rewritten.data, entry.hash)


def test_a_forgery_is_named_before_damage_further_down():
    data, line = forgeries.an_illegal_move(finished_log().rows, random.Random(0))
    with pytest.raises(Unsound, match=f"^line {line}: the rules refuse"):
        verify(data[:-9])


def test_any_value_anywhere_gives_a_report_or_one_plain_line():
    log = Log().add(0).start().play(6).hand_over().play(1)
    oddities = [None, True, -1, 0, 2**53 - 1, 0.5, "", "red", "red\n", "\x1b[2J\n" * 200, [], {}]
    rng, refused = random.Random(0), 0
    for _ in range(200):
        rows = log.rows
        row = rng.choice(rows)
        path, _ = rng.choice(list(leaves(row)))
        edit(row, path[: rng.randint(min(2, len(path)), len(path))], rng.choice(oddities))
        try:
            said = verify(rehashed(rows)).lines
        except Unsound as unsound:
            said, refused = [str(unsound)], refused + 1
        assert all(line.isprintable() and len(line) < 600 for line in said)
    assert refused > 100
