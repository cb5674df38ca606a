"""Files that both checkers must judge alike."""

import codecs
import json

import msgspec

from pbem.audit.reading import MAX_BYTES, MAX_DEPTH
from pbem.log import commands, events
from pbem.log.dice import commitment_to
from pbem.rules.component_checks import components_from
from tests.support.games import COMPONENTS
from tests.support.logs import Log, finished_log, rehashed, written


def unusual_components():
    """Names that need escapes, and that sort differently by code point and in UTF-16."""
    data = json.loads(msgspec.json.encode(COMPONENTS))
    names = ["ｚ", "🎲", "Chrám\u2028", 'a "b": {\\', "10", "9", "__proto__", "Z", "\x85", "é"]
    data["cards"]["base"] = dict(zip(names, data["cards"]["base"].values(), strict=True))
    return components_from(data)


def playing():
    return Log().add(0).start().play(3)


def finished():
    return finished_log().cut(-1)


def ended():
    return playing().append(events.GameEnded("handed-over"))


def scored(log):
    return log.append(commands.score_as_it_stands(log.aggregate))


UNUSUAL = Log(components=unusual_components()).add(1).start().play(4).end()
_TEXT, _ROWS = UNUSUAL.data.decode(), UNUSUAL.rows
_CRLF = _TEXT.replace("\n", "\r\n")

SAVED_FORMS = {
    "as exported": _TEXT.encode(),
    "CRLF": _CRLF.encode(),
    "CR": _TEXT.replace("\n", "\r").encode(),
    "byte-order mark": _TEXT.encode("utf-8-sig"),
    "PowerShell": codecs.BOM_UTF16_LE + _CRLF.encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + _TEXT.encode("utf-16-be"),
    "UTF-16 LE, no mark": _TEXT.encode("utf-16-le"),
    "UTF-16 BE, no mark": _TEXT.encode("utf-16-be"),
    "UTF-32 LE": codecs.BOM_UTF32_LE + _TEXT.encode("utf-32-le"),
    "UTF-32 BE": codecs.BOM_UTF32_BE + _TEXT.encode("utf-32-be"),
    "blank lines": ("\n" + _TEXT.replace("\n", " \n\t\n\xa0 ")).encode(),
    "no last line break": _TEXT.rstrip("\n").encode(),
    "end-of-file mark": _TEXT.encode() + b"\x1a",
    "spaces and escapes": written(_ROWS),
    "keys reversed": written(dict(reversed(row.items())) for row in _ROWS),
    "indented": "\n".join(json.dumps(row, indent=2) for row in _ROWS).encode(),
    "1.0 for 1": _TEXT.replace('"seq":1,', '"seq":1.0,').encode(),
}

_FIRST = UNUSUAL.cut(1).data
_NEWER = json.dumps({"seq": 1, "data": {"format": 3}, "digest": "of another kind"}).encode()

# The file, the line at fault, and words from `verify`.
UNREADABLE = {
    "empty": (b"", None, "empty"),
    "blank": (b" \n\n", None, "empty"),
    "a picture": (b"\x89PNG\r\n\x1a\n\xff\xfe", None, "not a pbem log"),
    "a web page": (b"\n<!doctype html><title>404</title>", 2, "not a pbem log"),
    "other JSON": (b'{"error": "unauthorized"}', 1, "not a pbem log"),
    "an array": (json.dumps(_ROWS).encode(), 1, "not a pbem log"),
    "newer": (_NEWER, 1, "format 3, newer"),
    "too large": (_FIRST.ljust(MAX_BYTES + 1), None, "limit of 16 MiB"),
    "too deep": (_FIRST + b'{"a":' * MAX_DEPTH + b"{}" + b"}" * MAX_DEPTH, 2, "limit of 16 levels"),
    "far too deep": (_FIRST + b"[" * 100_000, 2, "limit of 16 levels"),
    "cut in a line": (UNUSUAL.data[:-30], len(_ROWS), "not whole"),
    "a key twice": (_TEXT.replace('"place":1', '"place":0,"place":1').encode(), 2, "key twice"),
    "a huge number": (_TEXT.replace('"place":1', '"place":1e999').encode(), 2, "no log can hold"),
    "half a character": (_TEXT.replace('"place":1', '"place":"\\ud800"').encode(), 2, "can hold"),
    "after blank lines": (b"\r\n" + _FIRST + b"\r\n\r\n" + _FIRST, 5, "doubled"),
    "after indented lines": (json.dumps(_ROWS[0]).replace("{", "{\n\n", 1).encode() + b"?", 3, ""),
}

POSSIBLE_HISTORIES = {
    "invited": lambda: Log(),
    "lapsed": lambda: Log().add(1).end("lapsed"),
    "seated by the host": lambda: Log(players=4).start(draw_seating=False).play(5).end(),
    "restored while inviting": lambda: Log().add(0).restore().add(0).start().play(2).end(),
    "restored twice": lambda: playing().restore().restore().play(2).end("agreed"),
    "handed over": lambda: playing().hand_over().finish(),
    "handed over while inviting": lambda: Log().add(0).hand_over().start().play(1).end(),
    "imported": lambda: playing().resume().finish(),
    "imported in mid-handover": lambda: ended().resume().play(2),
    "imported in mid-restore": lambda: playing().reveal().resume().play(2),
    "imported after an end": lambda: playing().end().resume().play(2),
    "a bot took over": lambda: playing().append(to_bot("blue")).move(via="bot"),
    "scored as it stood": lambda: scored(playing().append(events.GameEnded("agreed"))).reveal(),
    "scored in an upgrade": lambda: scored(playing().end()),
    "finished, without the secret": finished,
}


def to_bot(player):
    return events.SeatChanged(player, "bot", "resigned")


def _resumed(log, why, earlier_dice, secret="ab" * 32):
    return log.append(events.GameResumed(why, commitment_to(secret), earlier_dice))


# In each, the last line is the first bad one.
IMPOSSIBLE_HISTORIES = {
    "no creation": lambda: rehashed(playing().rows[1:2]),
    "created twice": lambda: rehashed(Log().rows * 2),
    "a place adds twice": lambda: Log().add(0).add(0, "again").data,
    "a stranger adds": lambda: Log().add(2).data,
    "a negative place adds": lambda: Log().add(-1).data,
    "an addition after the start": lambda: playing().add(1).data,
    "started twice": lambda: playing().start().data,
    "a move before the start": lambda: rehashed([Log().rows[0], playing().rows[3]]),
    "a seat change before the start": lambda: Log().append(to_bot("red")).data,
    "a start under a known secret": lambda: Log().reveal().start().data,
    "a move under a known secret": lambda: playing().reveal().move().data,
    "a move after an end": lambda: ended().move().data,
    "ended twice": lambda: ended().append(events.GameEnded("host")).data,
    "ended after the result": lambda: finished().append(events.GameEnded("host")).data,
    "scored while playing": lambda: scored(playing()).data,
    "scored twice": lambda: scored(scored(playing().end())).data,
    "scored after a handover": lambda: scored(ended()).data,
    "imported after scoring": lambda: scored(playing().end()).resume().data,
    "revealed twice": lambda: playing().reveal().reveal().data,
    "imported after the result": lambda: finished().reveal().resume().data,
    "imported before the start": lambda: Log().resume().data,
    "restored after an end": lambda: playing().end().resume("restore").data,
    "restored without the secret": lambda: playing().resume("restore").data,
    "unproven dice called revealed": lambda: _resumed(playing(), "import", "revealed").data,
    "revealed dice called unproven": lambda: _resumed(ended().reveal(), "import", "unproven").data,
    "a secret used again": lambda: _resumed(playing(), "import", "unproven", Log().secret).data,
}
