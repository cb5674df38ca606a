"""Starting a game of one's own, and looking after its table."""

import re
from collections.abc import Iterator
from itertools import count, takewhile

from pbem.mail.commands.command import Caller, Details, NotClear, PersonalCommand, SeatCommand
from pbem.mail.reading.clauses import ADDRESS, Request
from pbem.mail.reading.lexicon import SENSES
from pbem.notation.vocabulary import fold
from pbem.present.names import game_title, sanitize_name
from pbem.present.words import Translator
from pbem.rules.goods import COLOURS
from pbem.service.club import own_games
from pbem.service.club.contacts import Contact, contact_named, contacts_of
from pbem.service.games.seats import BOT, EASY_BOT, Guest, cleaned
from pbem.service.games.table import Table
from pbem.service.problems import require
from pbem.store.seats import Seat

_PLAYERS = re.compile(
    r"\b(?:game|hr[au])\W+(?:with|against|se?|proti)\b:?(?P<players>.*?)"
    r"(?:,? (?:called|named|s n[aá]zvem) (?P<title>.*?))?(?:,? (?:please|pros[ií]m))?"
    r"(?:[!?]|\.(?:\s|$)|$)",
    re.IGNORECASE,
)
_AND = re.compile(r"[,;&]|\s(?:and|a|i)(?=\s)", re.IGNORECASE)
_BOTS = re.compile(r"(?:(?P<count>\w+) )??(?P<easy>(?:easy|lehk\w+|snadn\w+) )?(?:ro)?bot\w{0,2}")


class NewGame(PersonalCommand):
    name = "new game"
    pattern = (
        r"(?:start )?(?:a )?new game(?: (?:with|against) .+)?|start a game (?:with|against) .+"
        r"|(?:zaloz(?:it|te)? )?nov(?:a hra|ou hru)(?: (?:se?|proti) .+)?"
    )
    needs_no_token = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "new game with Anna and a bot")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Start a game with people whom you know here, or with bots")
        return words._("Start a new game. The others at the table: {names}", names=details["names"])

    def details(self, caller: Caller, request: Request) -> Details:
        words, found = caller.words, _PLAYERS.search(request.line)
        picks = list(_picks(caller, found["players"])) if found else []
        if not (found and picks):
            example = self.example(words)
            raise NotClear(words._("Say with whom: “{example}”.", example=example))
        require(len(picks) < len(COLOURS), "player-count", low=2, high=len(COLOURS))
        title = own_games.clean_title((found["title"] or "").strip('"“”„'))
        details = {"title": title, "names": words.all_of(_label(words, each) for each in picks)}
        for place, pick in enumerate(picks):
            details |= {f"{key}{place}": value for key, value in _as_details(pick).items()}
        return details

    def run(self, caller: Caller, details: Details) -> str:
        places = takewhile(lambda place: f"name{place}" in details, count())
        picks = [_from_details(details, place) for place in places]
        plan = own_games.TablePlan(details["title"])
        table = own_games.start_game(caller.services, caller.person_id, picks, plan)
        return caller.words._("The game is called {title}.", title=game_title(table.row.id))


def _picks(caller: Caller, typed: str) -> Iterator[Contact | Guest]:
    contacts = contacts_of(caller.services, caller.person_id)
    for piece in filter(None, map(str.strip, _AND.split(typed))):
        piece = re.sub(r"^(?:with|se?|an?|the)\s+", "", piece)
        if bots := _BOTS.fullmatch(fold(piece)):
            number = SENSES.get(bots["count"] or "1", bots["count"] or "1")
            if number in ("1", "2", "3"):
                yield from [EASY_BOT if bots["easy"] else BOT] * int(number)
                continue
        if address := ADDRESS.search(piece):
            require(own_games.may_invite_strangers(caller.services), "inviting-not-allowed")
            yield cleaned(Guest(piece[: address.start()].strip(" <("), address[0]))
        else:
            yield contact_named(contacts, piece)


def _label(words: Translator, pick: Contact | Guest) -> str:
    if isinstance(pick, Contact):
        return sanitize_name(pick.label)
    if pick.bot:
        return (
            words.pgettext("opponent", "an easy bot")
            if pick.level
            else words.pgettext("opponent", "a bot")
        )
    return f"{sanitize_name(pick.name)} ({pick.email})"


def _as_details(pick: Contact | Guest) -> Details:
    if isinstance(pick, Contact):
        return {"name": pick.name, "person": pick.person}
    return {"name": pick.name, "email": pick.email, "level": pick.level or ""}


def _from_details(details: Details, place: int) -> Contact | Guest:
    name = details[f"name{place}"]
    if person := details.get(f"person{place}"):
        return Contact(person, name, name)
    if email := details[f"email{place}"]:
        return Guest(name, email)
    return EASY_BOT if details[f"level{place}"] else BOT


class _AsStarter(SeatCommand):
    def fits(self, table: Table, seat: Seat) -> bool:
        return table.row.starter == seat.person


class NameTable(_AsStarter):
    name = "name table"
    pattern = r"(?:re)?name (?:the )?(?:table|game) .+|nazev (?:stolu|hry) .+"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "name table: Friday game")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Give your table a name")

    def details(self, caller: Caller, request: Request) -> Details:
        title = re.split(r"(?i)\b(?:table|game|stolu|hry)\b:?", request.line, maxsplit=1)[-1]
        return {"title": own_games.clean_title(title)}

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        own_games.rename_table(table, seat.person or "", details["title"])


class CancelTable(_AsStarter):
    name = "cancel table"
    pattern = r"cancel (?:the |my |this )?(?:table|game)|zrus(?:it|te)? (?:stul|hru)"
    asks_first = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "cancel table")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Call this game off before it begins")

    def fits(self, table: Table, seat: Seat) -> bool:
        return super().fits(table, seat) and table.row.status == "inviting"

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        own_games.cancel_table(table, seat.person or "")
