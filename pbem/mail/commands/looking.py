"""The commands that only ask to be sent something."""

from typing import ClassVar, Literal

from pbem.mail.commands.command import Caller, Command, Details, NotClear
from pbem.mail.reading.clauses import Request
from pbem.present.words import Translator
from pbem.service.notifications.answer_kinds import CommandMail

_SHOW = r"(?:(?:show|get|give|see|ukaz(?:te)?|posli(?:te)?|zobraz(?:it)?) (?:me |mi )?)?(?:the )?"


class _Look(Command):
    name: ClassVar[Literal["help", "board", "rules", "history", "log"]]
    only_looks = True

    def run(self, caller: Caller, details: Details) -> None:
        caller.answer(CommandMail(self.name))


class _LookAtGame(_Look):
    def is_possible(self, caller: Caller) -> bool:
        place = caller.place()
        return place is not None and place[1].status == "seated"


class Help(_Look):
    name = "help"
    pattern = (
        r"(?:need |some )*help|commands|instructions|how do i (?:play|move|reply)|what can i do"
        r"|napoved[au]|pomoc|pomoz(?:te)?|prikazy|jak (?:se to hraje|mam hrat)|co mam delat"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "help")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get this list")


class Board(_LookAtGame):
    name = "board"
    pattern = rf"{_SHOW}(?:board|status|desk[au]|stav hry)"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "board")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get today's board")


class Rules(_Look):
    name = "rules"
    pattern = rf"{_SHOW}(?:rules|how to play|pravidla)"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "rules")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get the rules in short")


class History(_LookAtGame):
    name = "history"
    pattern = rf"{_SHOW}(?:history|histori[ei]|prubeh hry)"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "history")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get the moves so far")


class Log(_LookAtGame):
    name = "log"
    pattern = rf"{_SHOW}(?:log|zaznam(?: hry)?)"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "log")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get the log, to check the dice")


class Undo(Command):
    """Known only so that the answer can say why not."""

    name = "undo"
    pattern = (
        r"undo|take (?:it|that) back|(?:vzit |vrat(?:it|te)? )(?:tah |to )?zpet|vrat(?:it)? tah"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "undo")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("A move that has been played cannot be taken back.")

    def is_listed(self, caller: Caller) -> bool:
        return False

    def details(self, caller: Caller, request: Request) -> Details:
        raise NotClear(self.meaning(caller.words, {}))

    def run(self, caller: Caller, details: Details) -> None:
        raise NotImplementedError
