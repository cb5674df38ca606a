import pytest
from msgspec.structs import replace

from pbem.audit.reading import MAX_BYTES
from pbem.audit.verify import Unsound, verify
from pbem.log import events
from pbem.rules import rulesets
from tests.audit import cases
from tests.audit.forgeries import VECTORS, edit, forged_vector
from tests.support.logs import Log, finished_log, rehashed, written


def refusal(data, head=None):
    with pytest.raises(Unsound) as caught:
        verify(data, head)
    return caught.value


def test_the_published_log_is_sound():
    assert verify(written(VECTORS["log"])).aggregate.head == VECTORS["log"][-1]["hash"]


@pytest.mark.parametrize("forgery", VECTORS["forgeries"], ids=lambda each: each["what"])
def test_the_published_forgeries_fail(forgery):
    assert refusal(forged_vector(forgery)).line == forgery["first_bad_line"]


@pytest.mark.parametrize("form", cases.SAVED_FORMS)
def test_a_saved_form_reads_as_the_same_log(form):
    assert verify(cases.SAVED_FORMS[form]).entries == tuple(cases.UNUSUAL.entries)


@pytest.mark.parametrize("name", cases.UNREADABLE)
def test_an_unreadable_file_gets_its_reason(name):
    data, line, words = cases.UNREADABLE[name]
    unsound = refusal(data)
    assert unsound.line == line
    assert words in str(unsound)


def test_a_file_may_be_as_large_as_the_limit():
    assert verify(Log().data.ljust(MAX_BYTES)).aggregate.version == 1


@pytest.mark.parametrize("name", cases.POSSIBLE_HISTORIES)
def test_what_a_server_can_write_is_sound(name):
    log = cases.POSSIBLE_HISTORIES[name]()
    assert verify(log.data).aggregate == log.aggregate


@pytest.mark.parametrize("name", cases.IMPOSSIBLE_HISTORIES)
def test_what_no_server_writes_is_not(name):
    data = cases.IMPOSSIBLE_HISTORIES[name]()
    unsound = refusal(data)
    assert unsound.line == data.count(b"\n")
    assert "cannot work with it" not in str(unsound)


def test_only_a_seat_of_this_game_can_change():
    assert "no 'green' seat" in str(refusal(cases.playing().append(cases.to_bot("green")).data))


def test_time_may_go_backwards():
    rows = cases.playing().rows
    rows[-1]["at"] = "2020-01-01T00:00:00Z"
    assert verify(rehashed(rows)).aggregate.moves == 3


def market_game():
    return Log().start().move("move red").move("claim A1 red free")


DEAL = ("data", "deal")
DEALT = market_game().rows[1]["data"]["deal"]
ROLLED = ("data", "effects", -2, "pips")


@pytest.mark.parametrize(
    ("line", "path", "value", "words"),
    [
        (1, ("data", "format"), 0, "no log format 0"),
        (1, ("data", "rules"), "deluxe", "does not know the 'deluxe' rules"),
        (1, ("data", "components", "track", "marks"), [5, 5], "track.marks"),
        (1, ("at",), "2027-01-05T18:00:00", "form of time"),
        (1, ("at",), "0001-01-01T00:00:00+23:00", "not an event"),
        (2, ("type",), "GameRigged", "unknown event type"),
        (2, ("data", "seating"), [0, 0], "seating"),
        (2, ("data", "draws"), 95, "counter"),
        (2, (*DEAL, "tokens", 0), DEALT["tokens"][1], "each market token once"),
        (2, (*DEAL, "dice", "red", "space"), 9, "five dice in a row"),
        (2, (*DEAL, "dice", "black"), DEALT["dice"]["red"], "five dice in a row"),
        (2, (*DEAL, "dice", "red", "pips"), 0, "no die can"),
        (2, (*DEAL, "dice", "red", "loaded"), True, "a field"),
        (2, (*DEAL, "guilds", 0), DEALT["guilds"][1], "one card of each guild"),
        (2, (*DEAL, "towers"), DEALT["towers"][1:], "none of the plans"),
        (2, (*DEAL, "towers", 0, 0, "card"), "dome-1", "no base card"),
        (2, (*DEAL, "towers", 0, 0, "card"), DEALT["towers"][1][0]["card"], "twice"),
        (2, (*DEAL, "towers", 0, 0, "tile"), "wood-3", "no tile of this game"),
        (2, (*DEAL, "towers", 0, 0, "tile"), DEALT["towers"][1][0]["tile"], "twice"),
        (3, (*ROLLED, "red"), 7, "no die can"),
        (3, ROLLED, {}, "where the rules give"),
        (3, (*ROLLED, "black"), 1, "where the rules give"),
        (3, ("data", "draws"), 96, "counter"),
        (3, ("data", "move"), "move red", "canonical form, 'move red; take; end'"),
        (3, ("data", "move"), "dance", "unreadable"),
        (3, ("data", "rules_version"), 99, "version 99; the log may be from a newer one"),
        (4, ("data", "draws"), 200, "counter"),
    ],
)
def test_the_impossible_shows_without_the_secret(line, path, value, words):
    rows = market_game().rows
    edit(rows[line - 1], path, value)
    unsound = refusal(rehashed(rows))
    assert unsound.line == line
    assert words in str(unsound)


def test_components_that_trip_the_rules_give_no_traceback():
    rows = Log().rows
    rows[0]["data"]["components"]["cards"]["base"]["base-1"]["cost"] = {"wood\n": 1}
    assert refusal(rehashed(rows)).line == 1


@pytest.fixture
def changed_rules(monkeypatch):
    """A game that crosses into a version without penalties just before a penalty."""
    whole = finished_log()
    penalty = next(row["seq"] for row in whole.rows if "Penalised" in str(row))
    newer = replace(rulesets.rules_named("standard"), version=99, penalises_unfinished=False)
    monkeypatch.setattr(rulesets, "RULES", [*rulesets.RULES, newer])
    return whole.cut(penalty - 1).move(whole.entries[penalty - 1].event.move)


def test_each_move_is_decided_under_the_version_that_it_names(changed_rules):
    assert "then 99" in verify(changed_rules.data).lines[1]
    rows = changed_rules.rows
    rows[-1]["data"]["rules_version"] = rows[-2]["data"]["rules_version"]
    assert "Penalised" in str(refusal(rehashed(rows)))


def test_versions_never_go_down(changed_rules):
    rows = changed_rules.move().rows
    rows[-1]["data"]["rules_version"] = 1
    assert "go back from version 99 to 1" in str(refusal(rehashed(rows)))


@pytest.mark.parametrize("gap", ["", " ", "\r\n", "\n> ", "\xa0", "\u200b"])
def test_a_hash_is_read_as_pasted_from_a_mail(gap):
    log = cases.playing()
    head = log.entries[2].hash.upper()
    assert (
        "was made at the deal,"
        in verify(log.data, f"Latest hash: {head[:32]}{gap}{head[32:]}.\n").lines[-2]
    )


@pytest.mark.parametrize("head", ["", "abc123", "g" * 64, "a" * 65])
def test_a_malformed_hash_is_not_blamed_on_the_log(head):
    assert "must be 64 characters" in str(refusal(Log().data, head))


def test_the_commitment_from_an_invitation_shows_a_swapped_secret():
    invited = Log(seed=1).aggregate.commitment
    assert "secret was not swapped" in verify(Log(seed=1).start().data, invited).lines[-2]
    assert "not in the log" in str(refusal(Log(seed=2).start().data, invited))


def test_scores_that_the_position_does_not_give_are_refused():
    forged = events.ScoredAsItStood({"red": 99, "blue": 0}, ("red",))
    with pytest.raises(Unsound, match="scores are not those"):
        verify(Log().start().play(3).end().append(forged).data)
