"""The host looks after people's addresses and mail, and erases a person."""

from pbem.actions.action import Confirmation, HostAction, Outcome
from pbem.actions.actor import Actor
from pbem.present.names import game_name
from pbem.service import overview
from pbem.service.club.contacts import known_name
from pbem.service.notifications import failures
from pbem.service.people import addresses
from pbem.service.people.erasure import erase
from pbem.service.people.lookup import known_person
from pbem.service.problems import about, require
from pbem.store.people import Person
from pbem.translator import Translator


class _AboutAddress(HostAction, frozen=True):
    old: str = ""

    def _person(self, actor: Actor) -> Person:
        with about("old"):
            return known_person(actor.services, self.old)


class OfferAddress(_AboutAddress, frozen=True, tag="new-address"):
    email: str = ""

    def run(self, actor: Actor) -> None:
        person = self._person(actor)
        with about("email"):
            addresses.ask_for_address(actor.services, person.id, self.email, by_host=True)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("A mail is on its way to the new address, to confirm it.")


class CancelAddress(_AboutAddress, frozen=True, tag="cancel-address"):
    def check(self, actor: Actor) -> None:
        pending = addresses.pending_address(actor.services, self._person(actor))
        require(pending and pending.by_host, "request-gone")

    def stakes(self, actor: Actor) -> object:
        pending = self._person(actor).pending
        return pending and pending.id

    def run(self, actor: Actor) -> None:
        addresses.cancel_address(actor.services, self._person(actor).id)


class Erase(HostAction, frozen=True, tag="erase"):
    email: str = ""
    always_asks = True

    def _person(self, actor: Actor) -> Person:
        with about("email"):
            return known_person(actor.services, self.email)

    def _running_games(self, actor: Actor) -> list[str]:
        seats = overview.games_of(actor.services, self._person(actor))
        return sorted(table.row.id for table, _ in seats if table.running)

    def stakes(self, actor: Actor) -> object:
        return self._person(actor).id, self._running_games(actor)

    def run(self, actor: Actor) -> None:
        erase(actor.services, self._person(actor), tell_them=True)

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        person = self._person(actor)
        details = [words._("Their name, addresses, talk and stored mail go for good.")]
        if running := words.all_of(map(game_name, self._running_games(actor))):
            details.append(words._("The bot takes their seat in: {games}.", games=running))
        if not person.blocked:
            details.append(words._("One last mail tells them so."))
        name = known_name(actor.services, person.id)
        who = f"{name} ({person.email})" if name else person.email
        return Confirmation(words._("Erase {name}?", name=who), words._("Erase"), tuple(details))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("That person's data is erased.")


class RetryMail(HostAction, frozen=True, tag="retry"):
    mail: str = ""

    def run(self, actor: Actor) -> None:
        failures.retry(actor.services, self.mail)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The mail will be tried again.")


class RetryAllMail(HostAction, frozen=True, tag="retry-all"):
    def run(self, actor: Actor) -> Outcome:
        return Outcome(number=failures.retry_all(actor.services))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("All that mail will be tried again.")


class ResumeAllAddresses(HostAction, frozen=True, tag="resume-all"):
    def run(self, actor: Actor) -> Outcome:
        return Outcome(number=failures.resume_all(actor.services))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("Those addresses get mail again.")
