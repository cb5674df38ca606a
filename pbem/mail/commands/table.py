"""The commands that concern the others: waiting for them, proposals, and empty seats."""

import re
from typing import ClassVar

from pbem.mail.commands.command import Caller, Details, SeatCommand
from pbem.mail.reading.clauses import ADDRESS, ADDRESS_WORD, Request
from pbem.present.words import Translator
from pbem.service.games import pace, proposals, regrouping
from pbem.service.games.actions import Action, possible
from pbem.service.games.seats import BOT, Guest, cleaned
from pbem.service.games.table import Table
from pbem.store.seats import Seat


class TableAction(SeatCommand):
    action: ClassVar[Action]

    def fits(self, table: Table, seat: Seat) -> bool:
        return self.action in possible(table, seat)


class Poke(TableAction):
    name = action = "poke"
    pattern = r"(?:poke|(?:po)?stouchn(?:i|out)|popohnat|popozen)(?: \w+)?"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "poke")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Poke the player whose turn it is")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        pace.poke(table, seat)


class MoreTime(TableAction):
    name, action = "more time", "more-time"
    pattern = (
        r"give (?:\w+ )?(?:more time|another day|one more day)|give time|more time"
        r"|(?:prid(?:at|ej|avam) )?vice? casu|prid(?:at|ej|avam) (?:cas|den)|den navic"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "give time")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Give the player whose turn it is another day")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        pace.give_more_time(table, seat)


class ProposeBot(TableAction):
    name, action, asks_first = "propose bot", "propose-seat", True
    pattern = r"propose (?:the |a )?bot|navrh(?:uj[iu]|nout) bota"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "propose bot")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Propose that the bot takes over")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        proposals.propose(table, seat, BOT)


class _WithGuest(TableAction):
    asks_first = True

    def details(self, caller: Caller, request: Request) -> Details:
        """The name stands between the command's one word and the address."""
        found = ADDRESS.search(request.line)
        before = request.line[: found.start() if found else 0]
        name = re.sub(r"^\W*\w+|[<(,:]", " ", before)
        guest = cleaned(Guest(name, found[0] if found else ""))
        return {"name": guest.name, "email": guest.email}


class ProposePerson(_WithGuest):
    name, action = "propose person", "propose-seat"
    pattern = rf"(?:propose|navrhuj[iu]|navrhnout)(?: \w+){{0,4}} (?:< )?{ADDRESS_WORD}(?: >)?"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "propose Eva eva@example.org")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Propose that someone else takes over")
        return words._("Propose that {name} ({email}) takes over", **details)

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        proposals.propose(table, seat, Guest(details["name"], details["email"]))


class EndGame(TableAction):
    name, action, asks_first = "end game", "propose-end", True
    pattern = (
        r"(?:propose (?:to |we )?)?(?:end|abandon) (?:the "
        r"|this )?game(?P<scored> (?:and )?scored?)?"
        r"|propose (?:the )?end|(?:navrhuj[iu] )?(?:ukoncit hru|konec hry)(?P<body> s body)?"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "end game")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Propose to end the game; add “and score” to count the points")
        if details["scored"]:
            return words._("Propose to end the game, and score it as it stands")
        return words._("Propose to end the game")

    def details(self, caller: Caller, request: Request) -> Details:
        return {"scored": "yes" if request.details else ""}

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        proposals.propose(table, seat, None, scored=bool(details["scored"]))


class _OnProposal(TableAction):
    def details(self, caller: Caller, request: Request) -> Details:
        place = caller.place()
        return {"proposal": place[0].row.proposal.id if place and place[0].row.proposal else ""}


class Agree(_OnProposal):
    name = action = "agree"
    pattern = r"agreed?|souhlas(?:im)?"
    asks_first = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "agree")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Agree to end the game")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        proposals.agree(table, seat, details["proposal"])


class Object(_OnProposal):
    name = action = "object"
    pattern = r"object(?:ion)?|disagree|withdraw|nesouhlas(?:im)?|namit(?:am|ka)|jsem proti"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "object")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Turn the proposal down")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        proposals.object_to_proposal(table, seat, details["proposal"])


class SeatBot(TableAction):
    name, action, asks_first = "seat bot", "fill-seat", True
    pattern = r"seat (?:the |a )?bot|posad(?:it|te)? bota"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "seat bot")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Give the declined seat to the bot")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        regrouping.fill_declined_seat(table, seat, BOT)


class Invite(_WithGuest):
    name, action = "invite", "fill-seat"
    pattern = rf"(?:invite|pozv(?:at|i|ete))(?: \w+){{0,4}} (?:< )?{ADDRESS_WORD}(?: >)?"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "invite Eva eva@example.org")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Invite someone else to the declined seat")
        return words._("Invite {name} ({email}) to the declined seat", **details)

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        regrouping.fill_declined_seat(table, seat, Guest(details["name"], details["email"]))


class Start(TableAction):
    name, action, asks_first = "start", "start-now", True
    pattern = r"start(?: as we are| the game)?|zacit(?: bez nich| hru)?|zacneme"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "start")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Start without those who declined")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        regrouping.start_as_we_are(table, seat)
