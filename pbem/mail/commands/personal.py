"""The commands about the person, which hold for all their games. Most ask first."""

from typing import Any, ClassVar

from msgspec.structs import replace

from pbem.mail.commands.command import Caller, Command, Details, NotClear, PersonalCommand
from pbem.mail.reading.clauses import Request
from pbem.mail.reading.periods import PERIOD, days_in
from pbem.present.words import Translator, words_in
from pbem.service.games import absence
from pbem.service.inputs import clean_timezone, in_range
from pbem.service.notifications.quiet import local
from pbem.service.people.preferences import set_preferences
from pbem.service.people.questions import forget_ignored_lines
from pbem.service.services import DAY

_AWAY = r"(?:away|on holiday|on vacation|travell?ing|pryc|mimo|na dovolene|dovolena)"
_I_AM = r"(?:(?:jsem|budu) )?"


class Away(PersonalCommand):
    name = "away"
    pattern = rf"{_I_AM}{_AWAY}(?: (?P<after>{PERIOD}))?|(?P<before>{PERIOD}) (?:jsem|budu) {_AWAY}"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "away until Monday")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Stop your clocks for some days, or until a date")
        return words.ngettext(
            "Stop your clocks in all your games for {n} day, until {date}",
            "Stop your clocks in all your games for {n} days, until {date}",
            int(details["days"]),
            date=details["date"],
        )

    def details(self, caller: Caller, request: Request) -> Details:
        period, now = (
            request.details.get("after") or request.details.get("before"),
            caller.services.now(),
        )
        days = days_in(period, local(now, caller.zone).date()) if period else None
        if days is None:
            raise NotClear(
                caller.words._("Say for how long: “away 5 days”, or “away until 20 January”.")
            )
        until = now + in_range(days, 1, absence.DAYS_AWAY_A_YEAR) * DAY
        return {
            "days": str(days),
            "until": str(until),
            "date": caller.words.day(until, caller.zone),
        }

    def run(self, caller: Caller, details: Details) -> None:
        """A late `yes` does not move the day of the return."""
        days = -((caller.services.now() - int(details["until"])) // DAY)
        absence.set_days_away(
            caller.services, caller.person_id, in_range(days, 1, int(details["days"]))
        )


class Back(PersonalCommand):
    name = "back"
    pattern = r"(?:come )?back|(?:uz )?(?:jsem )?(?:zpet|zpatky)"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "back")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("End your absence, and start your clocks again")

    def is_possible(self, caller: Caller) -> bool:
        return caller.person.absence.until > caller.services.now()

    def run(self, caller: Caller, details: Details) -> None:
        absence.set_days_away(caller.services, caller.person_id, 0)


class _Preference(PersonalCommand):
    def run(self, caller: Caller, details: Details) -> None:
        wanted = replace(caller.person.preferences, **self.changes(details))
        set_preferences(caller.services, caller.person_id, wanted)

    def changes(self, details: Details) -> dict[str, Any]:
        return details


class Language(_Preference):
    name = "language"
    pattern = (
        r"(?:(?:change |switch |set )?(?:language |jazyk )?(?:to )?"
        r"|write (?:to me )?in |pis(?:te)? (?:mi )?)"
        r"(?:(?P<cs>czech|cesky|cestin[au])|(?P<en>english|anglicky|anglictin[au]))"
        r"|(?:language|jazyk) (?P<code>cs|en)"
    )

    def example(self, words: Translator) -> str:
        # Translators: name a language other than your own
        return words.pgettext("command", "language Czech")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Change your language")
        return words._(
            "Change your language to: {name}", name=words_in(details["language"]).own_name
        )

    def details(self, caller: Caller, request: Request) -> Details:
        return {"language": request.details.get("code") or next(iter(request.details))}


class TimeZone(_Preference):
    name = "time zone"
    pattern = r"(?:time ?zone|casove pasmo)(?: \w+){1,4}"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "time zone Europe/Prague")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Change your time zone")
        return words._("Change your time zone to {zone}", zone=details["timezone"])

    def details(self, caller: Caller, request: Request) -> Details:
        typed = request.line.rstrip(".").split()
        start = next((at for at, word in enumerate(typed) if "/" in word), -1)
        return {"timezone": clean_timezone(" ".join(typed[start:]))}


class QuietHours(_Preference):
    name = "quiet hours"
    pattern = (
        r"(?:quiet hours|nocni klid) (?:from |od )?(?P<quiet_from>\d\d?)(?::00)? (?:to |do )?"
        r"(?P<quiet_until>\d\d?)(?::00)?"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "quiet hours 22 to 8")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Change your quiet hours")
        start, end = details["quiet_from"], details["quiet_until"]
        return words._("Hold reminders from {start}:00 to {end}:00", start=start, end=end)

    def details(self, caller: Caller, request: Request) -> Details:
        return {name: str(in_range(int(hour), 0, 23)) for name, hour in request.details.items()}

    def changes(self, details: Details) -> dict[str, Any]:
        return {name: int(hour) for name, hour in details.items()}


class _Switch(_Preference):
    name: ClassVar[str]  # that of the preference too

    def details(self, caller: Caller, request: Request) -> Details:
        return {"on": "yes" if "on" in request.details else ""}

    def changes(self, details: Details) -> dict[str, Any]:
        return {self.name: bool(details["on"])}


def _on_or_off(english: str, czech: str) -> str:
    return rf"(?:{english}|{czech}) (?:(?P<on>on|zapnout)|off|vypnout)"


class Digest(_Switch):
    name = "digest"
    pattern = _on_or_off("digest", "souhrn")

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "digest on")

    def meaning(self, words: Translator, details: Details) -> str:
        if details.get("on", "yes"):
            return words._("Get one mail a day for all your games")
        return words._("Get each mail as it comes")


class Receipts(_Switch):
    name = "receipts"
    pattern = _on_or_off("receipts", "potvrzeni")

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "receipts off")

    def meaning(self, words: Translator, details: Details) -> str:
        if details.get("on"):
            return words._("Get a receipt for each reply")
        return words._("Get no receipts for your replies")


class AskAgain(Command):
    name = "ask again"
    pattern = r"ask again|ptej(?:te)? se znovu"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "ask again")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Stop ignoring the lines that you answered with “always”")

    def is_possible(self, caller: Caller) -> bool:
        return bool(caller.services.store.ignored_lines.of(caller.person_id))

    def run(self, caller: Caller, details: Details) -> None:
        forget_ignored_lines(caller.services, caller.person)
