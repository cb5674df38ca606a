"""Reads a command's arguments out of its line. Each reader gives an action or a `Problem`."""

import re
from collections.abc import Iterator
from typing import Any

from pbem.actions.actor import Actor
from pbem.actions.addresses import ChangeAddress
from pbem.actions.club import AtOpenTable, Join, Leave, OfferTable, Pick, RenameTable, StartGame
from pbem.actions.personal import GoAway, SetLanguage, SetPreferences
from pbem.actions.seat import Accept, InviteToSeat
from pbem.actions.table import ProposeEnd, ProposePerson
from pbem.actions.turn import KeepNotes, KeepPlan
from pbem.folding import fold
from pbem.games.interface import AnyTitle
from pbem.games.titles import default_title, titles
from pbem.games.values import IllegalMove
from pbem.mail.commands.patterns import LANGUAGE_CODES, LANGUAGE_NAMES, PATTERNS
from pbem.mail.reading.body import Body
from pbem.mail.reading.clauses import ADDRESS, ADDRESS_WORD, Request
from pbem.mail.reading.move_reader import reader_of
from pbem.mail.reading.periods import first_day_and_length
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.reply import Sender, read_reply
from pbem.mail.reading.wording import NUMBERS, plain_words
from pbem.present.names import game_name
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.service.club.contacts import contacts_of
from pbem.service.club.own_games import TablePlan, clean_table_name
from pbem.service.games import plans
from pbem.service.games.absence import DAYS_AWAY_A_YEAR, start_of
from pbem.service.games.seats import BOT, EASY_BOT, Guest, cleaned
from pbem.service.games.starting import check_size, checked_pace
from pbem.service.inputs import (
    clean_email,
    clean_language,
    clean_timezone,
    in_range,
    one_line,
    whole_number,
)
from pbem.service.notifications.quiet import local
from pbem.service.problems import Problem, require
from pbem.service.services import DAY
from pbem.store.games import Pace

_STEM = 4  # letters, by which inflected words are matched
_TERMS = {
    key: PHRASES.pattern(f"terms.{key}").replace(re.escape(" "), r"\W+")  # as in `time-zone`
    for key in (
        *("plan", "notes", "propose", "invite", "time_zone", "table"),
        *("game", "with", "called", "easy", "bot"),
    )
}
_END = rf"(?:,? {PHRASES.pattern('small_words.please')})?(?:[!?]|\.(?:\s|$)|$)"
_MOVE = re.compile(rf"\b{_TERMS['plan']}\b\W*(?P<move>.*)")
_NOTES = re.compile(rf"\b{_TERMS['notes']}[\s:,*]*(?P<notes>.*)")
_GUEST = re.compile(rf"\b(?:{_TERMS['propose']}|{_TERMS['invite']})\b(?P<guest>.*)")
_ZONE = re.compile(rf"\b{_TERMS['time_zone']}\b\W*(?P<zone>.*?)(?:,|{_END})")
_TITLE = re.compile(rf"\b{_TERMS['table']}\b:?(?P<title>.*)")
_PLAYERS = re.compile(
    rf"\b{_TERMS['game']}\b.*?\b{_TERMS['with']}\b:?(?P<players>.*?)"
    rf"(?:,? {_TERMS['called']} (?P<title>.*?))?{_END}"
)
_AND = re.compile(rf"(?i)[,;&]|\s{PHRASES.written_pattern('terms.between_players')}(?=\s)")
_BEFORE_A_PLAYER = re.compile(rf"^{PHRASES.written_pattern('terms.before_a_player')}\s+")
_BOTS = re.compile(rf"(?:(?P<count>\w+) )??(?P<easy>{_TERMS['easy']} )?{_TERMS['bot']}")


def _written_parts(pattern: re.Pattern[str], line: str) -> dict[str, str]:
    """This searches the folded line, and gives each group with its capitals and accents."""
    letters = [(at, letter) for at, each in enumerate(line) for letter in fold(each)]
    places = [*(at for at, _ in letters), len(line)]
    found = pattern.search("".join(letter for _, letter in letters).replace("_", " "))
    return {
        name: line[places[found.start(name)] : places[found.end(name)]]
        if found and found[name]
        else ""
        for name in pattern.groupindex
    }


def acceptance(actor: Actor, request: Request) -> Accept:
    """The host can foresee neither part of these words, and the player can look both up."""
    return Accept(one_line(f"{request.line[:100]} {actor.message_id}"))


def notes(actor: Actor, request: Request) -> KeepNotes:
    return KeepNotes(_written_parts(_NOTES, request.line)["notes"])


def plan(actor: Actor, request: Request) -> KeepPlan:
    words = words_in(actor.services.language_of(actor.person))
    if plans.planner_of(actor.table).is_conditional:
        lines = (_written_parts(_MOVE, each)["move"] or each for each in request.line.splitlines())
        try:
            return KeepPlan(plans.preview(actor.table, actor.seat, "\n".join(lines)).move)
        except IllegalMove as refusal:
            raise Problem("move-refused", why=refusal.explain(words)) from None
    title, text = actor.table.title, _written_parts(_MOVE, request.line)["move"]
    reader = reader_of(words, title, plans.position_for(actor.table, actor.seat))
    reading = reader.read(read_reply(Body(text), {}, Sender(), reader.move_words()))
    if reading.move:
        return KeepPlan(reading.move.replace("\n", "; "))
    why = [reading.refusal]
    if readings := [f"[{title.spelling(words, each)}]" for each in reading.candidates]:
        moves = words.one_of(readings)
        why.append(words._("Reply “plan” with the whole move, such as {moves}.", moves=moves))
    raise Problem("move-refused", why=" ".join(why))


def _named_guest(request: Request) -> Guest:
    return _guest(_written_parts(_GUEST, request.line)["guest"])


def _guest(text: str) -> Guest:
    """The name stands before the address."""
    found = ADDRESS.search(text)
    name = text[: found.start() if found else 0].strip(" <(,:")
    return cleaned(Guest(name, found[0] if found else ""))


def successor(actor: Actor, request: Request) -> ProposePerson:
    guest = _named_guest(request)
    return ProposePerson(guest.name, guest.email)


def invitee(actor: Actor, request: Request) -> InviteToSeat:
    guest = _named_guest(request)
    return InviteToSeat(guest.name, guest.email)


def ending(actor: Actor, request: Request) -> ProposeEnd:
    return ProposeEnd(scored="scored" in request.details)


def table_name(actor: Actor, request: Request) -> RenameTable:
    return RenameTable(clean_table_name(_written_parts(_TITLE, request.line)["title"]))


def new_game(actor: Actor, request: Request) -> StartGame:
    found = _written_parts(_PLAYERS, request.line)
    picks = tuple(_picks(actor, found["players"]))
    require(bool(picks), "opponents-missing")
    check_size(title := _title_in(request), 1 + len(picks))
    name = clean_table_name(found["title"].strip('"“”„'))
    return StartGame(picks, TablePlan(name, title=title.name))


def _title_in(request: Request) -> AnyTitle:
    """A game is known by its name, or by words of its label in any language, with any ending."""
    typed = request.details.get("game", default_title().name).split()
    fitting = []
    for name, title in titles().items():
        if typed == plain_words(name):
            return title
        labels = (words_in(each).lookup(title.label) for each in LANGUAGES)
        stems = {word[:_STEM] for label in (name, *labels) for word in plain_words(label)}
        if all(word[:_STEM] in stems for word in typed):
            fitting.append(title)
    require(len(fitting) == 1, "bad-title", known=", ".join(titles()))
    return fitting[0]


def _picks(actor: Actor, typed: str) -> Iterator[Pick]:
    contacts = contacts_of(actor.services, actor.person_id)
    for piece in filter(None, map(str.strip, _AND.split(typed))):
        piece = _BEFORE_A_PLAYER.sub("", piece)
        bots = _BOTS.fullmatch(fold(piece))
        count = (bots["count"] or "1") if bots else ""
        if bots and (number := NUMBERS.get(count, count)) in ("1", "2", "3"):
            yield from [Pick(guest=EASY_BOT if bots["easy"] else BOT)] * int(number)
        elif ADDRESS.search(piece):
            yield Pick(guest=_guest(piece))
        else:
            yield Pick.named(contacts, piece)


def offer(actor: Actor, request: Request) -> OfferTable:
    title = _title_in(request)
    typed = request.details.get("size", str(title.fewest_players))
    size = whole_number(NUMBERS.get(typed) or typed, title.fewest_players, len(title.colours))
    pace = checked_pace(Pace(int(request.details.get("hours", Pace().turn_hours))))
    return OfferTable(size, TablePlan(pace=pace, title=title.name))


def _open_table(actor: Actor, request: Request, action: AtOpenTable) -> str:
    """By either of its names, which may be left out if there is only one."""
    typed = set(request.details.get("table", request.details.get("text", "")).split())
    named = {
        table.id
        for table in action.candidates(actor)
        for name in (game_name(table.id), table.name)
        if typed <= set(plain_words(name))
    }
    require(len(named) == 1, "table-unclear")
    return named.pop()


def table_to_join(actor: Actor, request: Request) -> Join:
    return Join(_open_table(actor, request, Join()))


def table_to_leave(actor: Actor, request: Request) -> Leave:
    return Leave(_open_table(actor, request, Leave()))


def absence(actor: Actor, request: Request) -> GoAway:
    period = request.details.get("period")
    now, zone = actor.services.now(), actor.services.timezone_of(actor.person)
    today = local(now, zone).date()
    first, days = first_day_and_length(period, today) if period else (today, None)
    if days is None:
        raise Problem("period-missing")
    since = start_of(first, zone) if first > today else 0
    return GoAway(days, (since or now) + in_range(days, 1, DAYS_AWAY_A_YEAR) * DAY, since)


def language(actor: Actor, request: Request) -> SetLanguage:
    typed = request.details.get("language") or request.details["code"]
    return SetLanguage(clean_language((LANGUAGE_NAMES | LANGUAGE_CODES)[typed]))


def time_zone(actor: Actor, request: Request) -> SetPreferences:
    typed = _written_parts(_ZONE, request.line)["zone"].split()
    start = next((at for at, word in enumerate(typed) if "/" in word), -1)
    return SetPreferences(timezone=clean_timezone(" ".join(typed[start:])))


def quiet_hours(actor: Actor, request: Request) -> SetPreferences:
    start, end = (whole_number(request.details[e], 0, 23) for e in ("quiet_from", "quiet_until"))
    return SetPreferences(quiet_from=start, quiet_until=end)


def switch(actor: Actor, request: Request) -> SetPreferences:
    """The command has the name of its preference."""
    change: dict[str, Any] = {request.name: "on" in request.details}
    return SetPreferences(**change)


def new_address(actor: Actor, request: Request) -> ChangeAddress:
    """The line may name the old address too, so the command's own is found by counting."""
    words = " ".join(plain_words(ADDRESS.sub(ADDRESS_WORD, request.line)))
    command = re.search(PATTERNS[request.name], words)
    earlier = words.count(ADDRESS_WORD, 0, command.start() if command else 0)
    return ChangeAddress(clean_email(next(iter(ADDRESS.findall(request.line)[earlier:]), "")))
