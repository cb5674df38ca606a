"""The commands about one's own seat."""

from pbem.mail.commands.command import Caller, Details, SeatCommand
from pbem.mail.commands.table import TableAction
from pbem.mail.reading.clauses import Request
from pbem.present.words import Translator
from pbem.service.games import pace, regrouping, starting, talk
from pbem.service.games.seats import BOT
from pbem.service.games.table import Table
from pbem.service.inputs import one_line
from pbem.store.seats import Seat


class _AnswerInvitation(SeatCommand):
    status = "invited"

    def fits(self, table: Table, seat: Seat) -> bool:
        return table.running


class Accept(_AnswerInvitation):
    name = "accept"
    pattern = (
        r"(?:gladly |happily |rada? )?(?:accept(?:ed)?|prijim(?:am|ame)|prijmu|prijmout)"
        r"(?: (?:the |your )?invit\w+| pozvan\w+)?|count me in|im in|i am in|(?:id )?love to"
        r"|(?:ill|i will|lets) play|jdu do toho|hraj[iu]|budu hrat|(?:rada? )?si zahraj[iu]"
        r"|pocitej(?:te)? se mnou"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "accept")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Accept the invitation")

    def details(self, caller: Caller, request: Request) -> Details:
        """The host can foresee neither part, and the player can look both up in their mail."""
        return {"dice": one_line(f"{request.line[:100]} {caller.message_id}")}

    def run(self, caller: Caller, details: Details) -> str | None:
        with caller.locked() as (table, seat):
            starting.accept(table, seat, details["dice"])
        if not seat.addition:
            return None
        return caller.words._(
            "These words of yours went into the dice: {text}", text=details["dice"]
        )


class Decline(_AnswerInvitation):
    name = "decline"
    pattern = (
        r"(?:decline|odmit(?:am|nout))(?: (?:the |your )?invit\w+| pozvan\w+)?|count me out|im out"
        r"|not this time|(?:cant|cannot|wont) play|nehraj[iu]|nebudu hrat|nechci hrat|tentokrat ne"
    )
    asks_first = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "decline")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Decline the invitation")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        starting.decline(table, seat)


class Snooze(TableAction):
    name = action = "snooze"
    pattern = r"snooze|remind me(?: tomorrow| later)?|odloz(?:it)?|pripom\w+(?: mi)?(?: to)? zitra"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "snooze")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get the next reminder in a day; the deadline stays")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        pace.snooze(table, seat)


class Notes(SeatCommand):
    name = "notes"
    pattern = r"(?:notes|poznamky) .+"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "notes: save gold for B2")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Replace your private notes")

    def fits(self, table: Table, seat: Seat) -> bool:
        return table.running

    def details(self, caller: Caller, request: Request) -> Details:
        return {"text": request.line.replace(":", " ", 1).split(maxsplit=1)[-1]}

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        talk.keep_notes(table, seat, details["text"])


class Resign(TableAction):
    name = action = "resign"
    pattern = (
        r"(?:resign|quit|give up)(?: (?:from )?(?:the|this) game)?|leave (?:the|this) game"
        r"|vzd(?:avam|at|am)(?: se| to| hru)?|rezignuj[iu]|odstup(?:uj[iu]|it)"
        r"|koncim (?:s hrou|ve hre)"
    )
    asks_first = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "resign")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Resign, and leave your seat to the bot for good")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        starting.replace_player(table, seat, BOT, "resigned")


class Rematch(TableAction):
    name = action = "rematch"
    pattern = r"(?:a )?rematch|play again|another game|odvet[au]|(?:jeste jednu|dalsi) hru"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "rematch")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Invite the same table to a new game")

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        regrouping.rematch(table, seat)
