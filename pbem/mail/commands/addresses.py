"""The commands about a person's addresses, and whether they get mail at all."""

from pbem.mail.commands.command import Caller, Details, PersonalCommand
from pbem.mail.reading.clauses import ADDRESS, ADDRESS_WORD, Request
from pbem.present.words import Translator
from pbem.service.inputs import clean_email
from pbem.service.people import addresses
from pbem.service.people.sign_in import revoke_links
from pbem.service.people.subscription import resume_mail, stop_mail

_MAIL = r"(?:all )?(?:the |my )?(?:e ?)?(?:mail[sy]?|postu)"


class _Untyped(PersonalCommand):
    """We ask this ourselves. The address in its details may give the `yes` too."""

    pattern = r"(?!)"

    def example(self, words: Translator) -> str:
        return ""

    def is_listed(self, caller: Caller) -> bool:
        return False


class AddAddress(_Untyped):
    name = "add address"

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Take replies from {email} too", email=details["answerer"])

    def run(self, caller: Caller, details: Details) -> str:
        """The reply that made us ask does not prove that mailbox: anyone can write a `From`."""
        addresses.add_alias(caller.services, caller.person, email := details["answerer"])
        return caller.words._(
            "Say yes to the mail that we are sending to {email}, then send your reply again.",
            email=email,
        )


class ConfirmAddress(_Untyped):
    name = "confirm address"
    despite_stop = True

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Confirm the new address")

    def run(self, caller: Caller, details: Details) -> None:
        by_mailbox = "answerer" in details
        addresses.confirm_address(
            caller.services,
            caller.person_id,
            details["request"],
            by_player=not by_mailbox,
            by_mailbox=by_mailbox,
        )


class ChangeAddress(PersonalCommand):
    name = "change address"
    pattern = (
        rf"(?:(?:change|new) (?:my )?address(?: to)?"
        rf"|nova adresa) (?:< )?{ADDRESS_WORD}(?: >)?"
    )

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "new address me@example.org")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Move your games to another address")
        return words._("Ask {email} to confirm itself as your new address", **details)

    def details(self, caller: Caller, request: Request) -> Details:
        found = ADDRESS.search(request.line)
        return {"email": clean_email(found[0] if found else "")}

    def run(self, caller: Caller, details: Details) -> None:
        addresses.ask_to_change_address(caller.services, caller.person, details["email"])


class StopMail(PersonalCommand):
    name = "stop"
    pattern = (
        rf"unsubscribe|stop(?: (?:sending )?(?:me )?{_MAIL})?|odhlas(?:it|te)?(?: odber)?"
        rf"|(?:zastav(?:it|te)?|neposil(?:at|ejte)) {_MAIL}"
    )
    despite_stop = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "stop mail")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Stop all mail from this server")

    def is_possible(self, caller: Caller) -> bool:
        return not caller.person.blocked

    def run(self, caller: Caller, details: Details) -> str:
        stop_mail(caller.services, caller.person_id, "unsubscribed")
        return caller.words._("To get mail again, answer this one with “resume”.")


class ResumeMail(PersonalCommand):
    name = "resume"
    pattern = rf"(?:resume|obnov(?:it|te)?)(?: {_MAIL})?|(?:re)?subscribe"
    despite_stop = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "resume")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Get mail from this server again")

    def is_possible(self, caller: Caller) -> bool:
        return bool(caller.person.blocked)

    def run(self, caller: Caller, details: Details) -> None:
        resume_mail(caller.services, caller.person_id)


class RevokeLinks(PersonalCommand):
    name = "revoke"
    pattern = r"revoke(?: all| my)*(?: links)?|zneplatnit(?: odkazy)?"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "revoke links")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Make every mail and link that you have had so far useless")

    def run(self, caller: Caller, details: Details) -> None:
        revoke_links(caller.services, caller.person_id)
