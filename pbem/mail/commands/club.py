"""A member's commands: open tables, the standings and the league."""

from typing import ClassVar, Literal

from pbem.mail.commands.command import Caller, Command, Details, NotClear
from pbem.mail.reading.clauses import Request
from pbem.mail.reading.lexicon import SENSES
from pbem.mail.reading.wording import plain_words
from pbem.present.club import open_table_in_words
from pbem.present.names import game_title
from pbem.present.words import Translator
from pbem.rules.goods import COLOURS
from pbem.service.club import open_tables
from pbem.service.club.contacts import require_member
from pbem.service.club.members import set_in_league
from pbem.service.club.own_games import TablePlan
from pbem.service.games.starting import checked_pace
from pbem.service.inputs import whole_number
from pbem.service.notifications.answer_kinds import CommandMail
from pbem.store.club import OpenTable
from pbem.store.games import Pace


class _ForMembers(Command):
    asks_first = needs_no_token = True

    def is_possible(self, caller: Caller) -> bool:
        return caller.services.store.members.get(caller.person_id) is not None


class _LookAtClub(_ForMembers):
    name: ClassVar[Literal["tables", "standings"]]
    only_looks, asks_first = True, False

    def run(self, caller: Caller, details: Details) -> None:
        caller.answer(CommandMail(self.name))


class Tables(_LookAtClub):
    name = "tables"
    pattern = r"(?:show |list )?(?:open )?tables|(?:volne |otevrene )?stoly"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "tables")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get the club's open tables")


class Standings(_LookAtClub):
    name = "standings"
    pattern = r"(?:show )?(?:standings|ratings?|record)|poradi|zebricek|tabulk[au]"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "standings")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get the standings and your own record")


class Offer(_ForMembers):
    name = "offer"
    pattern = (
        r"(?:offer (?:a )?(?:table|game)|nabi(?:zim|dnout) (?:stul|hru))"
        r"(?: (?:for|pro) (?P<size>\w+)(?: players| hrace)?)?"
        r"(?: (?P<hours>\d+) (?:hours?|hodin[ay]?)(?: a turn| na tah)?)?"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "offer a table for 3")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Offer a table that any member can join")
        return words._("Offer a table. Seats: {size}. Hours for a turn: {hours}", **details)

    def details(self, caller: Caller, request: Request) -> Details:
        typed = request.details.get("size", "2")
        size = whole_number(SENSES.get(typed) or typed, 2, len(COLOURS))
        pace = checked_pace(Pace(int(request.details.get("hours", Pace().turn_hours))))
        return {"size": str(size), "hours": str(pace.turn_hours)}

    def run(self, caller: Caller, details: Details) -> str:
        plan = TablePlan(pace=Pace(int(details["hours"])))
        offer = open_tables.offer_table(
            caller.services, caller.person_id, int(details["size"]), plan
        )
        return caller.words._("The game is called {title}.", title=game_title(offer.id))


class _AtOpenTable(_ForMembers):
    is_seated: ClassVar[bool]

    def _tables(self, caller: Caller) -> list[OpenTable]:
        offered = open_tables.offered_to(caller.services, caller.person_id)
        return [
            table
            for table in offered
            if any(each.person == caller.person_id for each in table.players) == self.is_seated
        ]

    def is_listed(self, caller: Caller) -> bool:
        return bool(self._tables(caller))

    def details(self, caller: Caller, request: Request) -> Details:
        """By its title or its name, which may be left out if there is only one."""
        tables, typed = self._tables(caller), request.details.get("which", "")
        named = [
            table
            for table in tables
            for title in (game_title(table.id), table.title)
            if set(typed.split()) <= set(plain_words(title))
        ]
        if len({each.id for each in named}) != 1:
            raise NotClear(
                caller.words._(
                    "We cannot tell which open table you mean. Reply “tables” to see them."
                )
            )
        about = open_table_in_words(caller.words, caller.services, named[0])
        return {"table": named[0].id, "about": about.rstrip(".")}


class Join(_AtOpenTable):
    name, is_seated = "join", False
    pattern = (
        r"(?:join|pri(?:dat|dam|pojit) se(?: ke?)?)(?: the)?(?: table| stolu)?"
        r"(?: (?P<which>.+))?"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "join Suzdal 42")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Join {about}", **details) if details else words._("Join an open table")

    def run(self, caller: Caller, details: Details) -> None:
        open_tables.join_table(caller.services, caller.person_id, details["table"])


class Leave(_AtOpenTable):
    name, is_seated = "leave", True
    pattern = r"(?:leave(?: the)?(?: table)?|odejit(?: od stolu)?)(?: (?P<which>\w+ \d+))?"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "leave table")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Leave {about}", **details) if details else words._("Leave an open table")

    def run(self, caller: Caller, details: Details) -> None:
        open_tables.leave_table(caller.services, caller.person_id, details["table"])


class _League(_ForMembers):
    takes_part: ClassVar[bool]

    def is_listed(self, caller: Caller) -> bool:
        if not (self.is_possible(caller) and caller.services.store.seasons.newest_first()):
            return False
        return require_member(caller.services, caller.person_id).in_league != self.takes_part

    def run(self, caller: Caller, details: Details) -> None:
        set_in_league(caller.services, caller.person_id, self.takes_part)


class SitOut(_League):
    name, takes_part = "sit out", False
    pattern = r"sit out(?: the league| the season)?|vynech(?:at|am) ligu"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "sit out")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Stay out of the league from its next round on")


class PlayLeague(_League):
    name, takes_part = "league", True
    pattern = r"play (?:in )?(?:the )?league|hrat ligu"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "play league")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Take part in the league from its next round on")
