import json
from hashlib import sha256

import pytest
import rfc8785

from pbem.log import commands, events
from pbem.log.chain import NO_HASH, log_line, seal, unseal
from tests.audit.forgeries import VECTORS
from tests.support.logs import FIRST_INSTANT, Log, finished_log


@pytest.mark.parametrize("case", VECTORS["hashes"])
def test_the_published_canonical_forms(case):
    assert rfc8785.dumps(case["value"]).decode() == case["canonical"]
    assert sha256(case["canonical"].encode()).hexdigest() == case["hash"]


def test_sealing_gives_the_published_hash():
    entry = seal(2, FIRST_INSTANT + 3600, events.GameEnded("host"), NO_HASH)
    published = VECTORS["hashes"][0]
    assert (entry.canonical.decode(), entry.hash) == (published["canonical"], published["hash"])


def test_every_kind_of_entry_survives_storage():
    resumed = Log().start().append(events.SeatChanged("red", "bot", "host")).hand_over()
    scored = Log().start().move()
    scored.append(events.MoveTakenBack("red", scored.aggregate.version, "agreed")).end()
    scored.append(commands.score_as_it_stands(scored.aggregate))
    entries = finished_log().entries + resumed.entries + scored.entries
    entries += [seal(2, FIRST_INSTANT, events.GameDecided("drawn", ("red", "blue")), NO_HASH)]
    assert {type(entry.event) for entry in entries} == set(events.EVENT_TYPES.values())
    assert [unseal(entry.canonical) for entry in entries] == entries


def test_a_line_is_the_hashed_object_and_its_hash():
    entry = finished_log().entries[5]
    line = json.loads(log_line(entry))
    assert list(line) == ["seq", "at", "type", "data", "prev", "hash"]
    assert line == json.loads(entry.canonical) | {"hash": entry.hash}
    assert log_line(entry).count(b"\n") == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"GameEnded", b"GameRigged"), (b"host", b"whim"), (b'"why"', b'"how"'), (b"}", b"")],
)
def test_what_is_no_entry_is_refused(old, new):
    canonical = seal(2, 0, events.GameEnded("host"), NO_HASH).canonical
    with pytest.raises(ValueError):
        unseal(canonical.replace(old, new))


def test_a_secret_in_use_is_not_in_the_log():
    log = Log().add(0).start().play(3)
    assert log.secret.encode() not in log.data
    assert log.secret.encode() in log.end().data
