"""A person's addresses. A new one needs its mailbox's yes, and then the player's."""

from pbem.actions.action import Action, Outcome
from pbem.actions.actor import Actor, Proof
from pbem.actions.personal import PersonalAction
from pbem.service.notifications.personal_kinds import AddressMail
from pbem.service.people import addresses
from pbem.service.problems import about, require
from pbem.translator import Translator


class _AskForAddress(PersonalAction, frozen=True):
    email: str = ""

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("A mail is on its way to the new address, to confirm it.")


class ChangeAddress(_AskForAddress, frozen=True, tag="new-address"):
    def run(self, actor: Actor) -> None:
        with about("email"):
            addresses.ask_for_address(actor.services, actor.person_id, self.email)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Ask {email} to confirm itself as your new address", email=self.email)


class AddAddress(_AskForAddress, frozen=True, tag="add-alias"):
    def run(self, actor: Actor) -> None:
        with about("email"):
            addresses.ask_for_address(actor.services, actor.person_id, self.email, "alias")


class AddSender(_AskForAddress, frozen=True, tag="add-sender"):
    """Adds the address that a reply came from. It must confirm, as a `From` is no proof."""

    def run(self, actor: Actor) -> None:
        services, person = actor.services, actor.person_id
        addresses.ask_for_address(services, person, self.email, "alias", player_agrees=True)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Take replies from {email} too", email=self.email)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("Say yes to the mail that we are sending there, then send your reply again.")


class RemoveAddress(PersonalAction, frozen=True, tag="remove-alias"):
    email: str = ""

    def run(self, actor: Actor) -> None:
        addresses.remove_alias(actor.services, actor.person, self.email)


class CancelAddress(PersonalAction, frozen=True, tag="cancel-address"):
    def check(self, actor: Actor) -> None:
        require(addresses.pending_address(actor.services, actor.person), "request-gone")

    def stakes(self, actor: Actor) -> object:
        pending = actor.person.pending
        return pending and pending.id

    def run(self, actor: Actor) -> None:
        addresses.cancel_address(actor.services, actor.person_id)

    def meaning(self, words: Translator, actor: Actor) -> str:
        if pending := addresses.pending_address(actor.services, actor.person):
            return words._("Cancel {email}, which is not yet confirmed", email=pending.email)
        return words._("Cancel this address")


class _YesToAddress(Action, frozen=True):
    request: str = ""
    despite_stop = True

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Confirm the new address")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return {
            "moved": words._("Your mail now goes to the new address."),
            "added": words._("The address is added."),
            "wrong-code": words._("That is not the code that the host has for you."),
        }.get(outcome.how) or words._(
            "One more step: say yes to the mail at your old address, "
            "or in your settings where you are signed in."
        )


class ConfirmAddress(_YesToAddress, frozen=True, tag="confirm-address"):
    code: str = ""
    needs = Proof.NEW_MAILBOX

    def run(self, actor: Actor) -> Outcome:
        services, code = actor.services, "".join(filter(str.isalnum, self.code))
        step = addresses.confirm_by_mailbox(services, actor.person_id, self.request, code)
        pending = actor.person.pending
        if step == "wrong-code" and actor.via == "reply" and pending:
            again = AddressMail(pending.email, self.request, after_wrong_code=True)
            services.enqueue(again, actor.person_id)
        return Outcome(step)


class ApproveAddress(_YesToAddress, frozen=True, tag="approve-address"):
    needs = Proof.PERSON

    def run(self, actor: Actor) -> Outcome:
        return Outcome(addresses.approve_by_player(actor.services, actor.person_id, self.request))
