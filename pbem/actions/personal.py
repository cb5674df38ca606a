"""What a person asks for or settles about themselves, for all their games."""

from msgspec.structs import asdict, replace

from pbem.actions.action import Action, Confirmation, Outcome
from pbem.actions.actor import Actor, Proof
from pbem.actions.answering import answer
from pbem.present.league import rounds_missed
from pbem.present.words import words_in
from pbem.service.club.contacts import require_member
from pbem.service.games.absence import (
    call_off_absence,
    plan_absence,
    planned_absence,
    set_days_away,
)
from pbem.service.inputs import in_range
from pbem.service.notifications.answer_kinds import CommandMail, Sendable
from pbem.service.notifications.game_kinds import InvitationMail
from pbem.service.people import questions
from pbem.service.people.preferences import set_preferences
from pbem.service.people.sign_in import revoke_links
from pbem.service.people.subscription import resume_mail, stop_mail
from pbem.service.problems import about, require
from pbem.service.services import DAY
from pbem.translator import ENGLISH, Translator


class PersonalAction(Action, frozen=True):
    needs = Proof.PERSON


class Send(Action, frozen=True, tag="send"):
    """Mails something to look at, to the registered address."""

    what: Sendable = "help"
    needs = Proof.KNOWN
    only_looks = True

    def check(self, actor: Actor) -> None:
        if self.what in ("board", "history", "log"):
            require(actor.seat_status == "seated")
        elif self.what in ("tables", "standings"):
            require_member(actor.services, actor.person_id)

    def run(self, actor: Actor) -> None:
        answer(actor, CommandMail(self.what))

    def meaning(self, words: Translator, actor: Actor) -> str:
        return {
            "help": words._("Get this list"),
            "board": words._("Get today's board"),
            "rules": words._("Get the rules in short"),
            "history": words._("Get the moves so far"),
            "log": words._("Get the log, to check the game"),
            "games": words._("Get the list of your games"),
            "tables": words._("Get the club's open tables"),
            "standings": words._("Get the season's tables and the standings"),
        }[self.what]


class GoAway(PersonalAction, frozen=True, tag="away"):
    days: int = 0
    until: int = 0  # if a day was named, so that a late yes does not move it
    since: int = 0  # if it begins later

    def _rounds_missed(self, words: Translator, actor: Actor) -> list[str]:
        until = self.until or max(self.since, actor.services.now()) + self.days * DAY
        return rounds_missed(words, actor.services, actor.person, until, self.since)

    def asks_first(self, actor: Actor) -> bool:
        return bool(self._rounds_missed(ENGLISH, actor))

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        details = tuple(self._rounds_missed(words, actor))
        return replace(super().confirmation(words, actor), details=details)

    def run(self, actor: Actor) -> None:
        if self.since > actor.services.now():
            with about("days"):
                plan_absence(actor.services, actor.person_id, self.since, self.days)
            return
        left = -((actor.services.now() - self.until) // DAY)
        with about("days"):
            days = in_range(left, 1, self.days) if self.until else self.days
            set_days_away(actor.services, actor.person_id, days)

    def meaning(self, words: Translator, actor: Actor) -> str:
        zone = actor.services.timezone_of(actor.person)
        if self.since:
            return words._(
                "Stop your clocks in all your games from {first} to {last}",
                first=words.day(self.since, zone),
                last=words.day(self.since + self.days * DAY - DAY // 2, zone),
            )
        return words.ngettext(
            "Stop your clocks in all your games for {n} day, until {date}",
            "Stop your clocks in all your games for {n} days, until {date}",
            self.days,
            date=words.day(self.until or actor.services.now() + self.days * DAY, zone),
        )


def _is_away(actor: Actor) -> bool:
    return actor.person.absence.until > actor.services.now()


class ComeBack(PersonalAction, frozen=True, tag="back"):
    def check(self, actor: Actor) -> None:
        require(_is_away(actor) or planned_absence(actor.services, actor.person_id))

    def run(self, actor: Actor) -> None:
        if _is_away(actor):
            set_days_away(actor.services, actor.person_id, 0)
        else:
            call_off_absence(actor.services, actor.person_id)

    def meaning(self, words: Translator, actor: Actor) -> str:
        if not _is_away(actor) and planned_absence(actor.services, actor.person_id):
            return words._("Call off your planned absence")
        return words._("End your absence, and start your clocks again")


class SetPreferences(PersonalAction, frozen=True, tag="preferences", omit_defaults=True):
    """Whatever is None stays as it is."""

    language: str | None = None
    timezone: str | None = None
    quiet_from: int | None = None
    quiet_until: int | None = None
    quiet_turns: bool | None = None
    digest: bool | None = None
    receipts: bool | None = None
    attach_log: bool | None = None

    def run(self, actor: Actor) -> None:
        changes = {name: value for name, value in asdict(self).items() if value is not None}
        wanted = replace(actor.person.preferences, **changes)
        set_preferences(actor.services, actor.person_id, wanted)

    def meaning(self, words: Translator, actor: Actor) -> str:
        """A reply changes one thing at a time."""
        if self.timezone:
            return words._("Change your time zone to {zone}", zone=self.timezone)
        if self.digest:
            return words._("Get one mail a day for all your games")
        if self.digest is not None:
            return words._("Get each mail as it comes")
        if self.receipts:
            return words._("Get a receipt for each reply")
        if self.receipts is not None:
            return words._("Get no receipts for your replies")
        start, end = self.quiet_from, self.quiet_until
        return words._("Hold reminders from {start}:00 to {end}:00", start=start, end=end)


class SetLanguage(Action, frozen=True, tag="language"):
    """An invitee may not be able to read our question, so this needs no yes."""

    language: str = ""
    needs = Proof.TABLE

    def run(self, actor: Actor) -> None:
        wanted = replace(actor.person.preferences, language=self.language)
        set_preferences(actor.services, actor.person_id, wanted)
        if actor.seat_status == "invited":
            actor.table.enqueue(InvitationMail(asked_for=True), actor.seat)

    def meaning(self, words: Translator, actor: Actor) -> str:
        wanted = words_in(self.language)
        return wanted._("Change your language to: {name}", name=wanted.own_name)


class StopMail(PersonalAction, frozen=True, tag="stop"):
    despite_stop = True

    def is_useful(self, actor: Actor) -> bool:
        return not actor.person.blocked

    def run(self, actor: Actor) -> None:
        stop_mail(actor.services, actor.person_id, "unsubscribed")

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Stop all mail from this server")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("To get mail again, answer this one with “resume”.")


class ResumeMail(PersonalAction, frozen=True, tag="resume"):
    despite_stop = True

    def check(self, actor: Actor) -> None:
        require(actor.person.blocked)

    def run(self, actor: Actor) -> None:
        resume_mail(actor.services, actor.person_id)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Get mail from this server again")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("Your mail is on again.")


class RevokeLinks(PersonalAction, frozen=True, tag="revoke"):
    always_asks = True

    def run(self, actor: Actor) -> None:
        revoke_links(actor.services, actor.person_id)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Make every mail and link that you have had so far useless")

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        consequence = words._(
            "Every mail that you have had stops working, and so do your other browsers and "
            "the spectators' links of your games."
        )
        question = words._("Revoke all the links of {email}?", email=actor.person.email)
        return Confirmation(question, words._("Revoke all my links"), (consequence,))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("All your earlier links, tokens and other sign-ins have stopped working.")


class IgnoreLines(PersonalAction, frozen=True, tag="ignore-lines"):
    keys: tuple[str, ...] = ()

    def run(self, actor: Actor) -> None:
        questions.ignore_lines(actor.services, actor.person, self.keys)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Ignore such lines in your replies")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("Those lines are ignored from now on. “ask again” undoes that.")


class AskAgain(Action, frozen=True, tag="ask-again"):
    needs = Proof.TABLE  # it can only make us more careful

    def check(self, actor: Actor) -> None:
        require(questions.ignored_lines(actor.services, actor.person_id))

    def run(self, actor: Actor) -> None:
        questions.forget_ignored_lines(actor.services, actor.person)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Stop ignoring the lines that you answered with “always”")
