"""The mails that prove a mailbox: signing in, and new addresses."""

from pbem.actions.addresses import ApproveAddress, ConfirmAddress
from pbem.mail.writing.views import Button, MailView, Reader, view_of
from pbem.present.words import server_name
from pbem.service.notifications.kind import Dispatch
from pbem.service.notifications.personal_kinds import (
    AddressMail,
    AddressNewsMail,
    ApprovalMail,
    SignInMail,
)
from pbem.service.people.tokens import PersonPurpose
from pbem.store.people import PendingAddress
from pbem.store.questions import Order, Pending


def _button(
    reader: Reader, label: str, purpose: PersonPurpose, detail: str, reply: str = ""
) -> Button:
    assert reader.person
    return Button(label, reader.links.personal(purpose, reader.person, detail), reply)


@view_of.register
def sign_in_link(_: SignInMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    view = MailView(
        "sign-in",
        words._("Your link to {game}", game=server_name(words)),
        words._("Your games and settings"),
    )
    view.paragraphs = [
        words._("This link works once, within an hour. If you did not ask for it, do nothing.")
    ]
    if reader.mail_only:
        view.paragraphs = [words._("Here everything is done by reply. Reply “help” to see how.")]
    view.buttons = [_button(reader, words._("Sign in"), "sign-in", mail.mail.id[:8])]
    return view


@view_of.register
def address_check(content: AddressMail, reader: Reader, mail: Dispatch) -> MailView:
    words, pending = reader.words, reader.person and reader.person.pending
    view = MailView(
        "address",
        words._("Your new address for {game}", game=server_name(words)),
        words._("Is this your address?"),
    )
    if isinstance(pending, PendingAddress) and pending.purpose == "alias":
        view.paragraphs = [
            words._(
                "Confirm it, and your moves from here will count. If you do not play, do nothing."
            )
        ]
    else:
        view.paragraphs = [
            words._("Confirm it, and your turns will come here. If you do not play, do nothing.")
        ]
    if content.after_wrong_code:
        view.paragraphs.insert(0, words._("That is not the code that the host has for you."))
    if pending and pending.by_host and not pending.player_agrees:
        view.paragraphs.append(
            words._(
                "If the host has told you a code, give it too: on the page, or in your reply. "
                "Otherwise your old address is asked."
            )
        )
    order = Order(ConfirmAddress(content.request).to_store())
    view.on_yes = Pending(orders=(order,), answerer=content.email, to_new_mailbox=True)
    label = words._("Confirm this address")
    view.buttons = [_button(reader, label, "address", content.request, "yes")]
    return view


@view_of.register
def approval(content: ApprovalMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    assert reader.person and reader.person.pending
    email = reader.person.pending.email
    if reader.person.pending.purpose == "alias":
        headline = words._("Take replies from {email} too?", email=email)
    else:
        headline = words._("Move your games to {email}?", email=email)
    view = MailView("address", words._("One more step to your new address"), headline)
    view.on_yes = Pending(orders=(Order(ApproveAddress(content.request).to_store()),))
    view.paragraphs = [
        words._(
            "Someone who reads that mailbox has confirmed it. Check its spelling: they will "
            "play in your place. If it is not yours, do nothing."
        )
    ]
    view.buttons = [
        _button(
            reader,
            words._("Yes, that address is mine"),
            "approve",
            content.request,
            "yes",
        )
    ]
    return view


@view_of.register
def address_news(content: AddressNewsMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    assert reader.person
    if content.topic == "added":
        headline = words._("Moves from {email} count too.", email=content.email)
        view = MailView("address", words._("The address is added."), headline)
        view.paragraphs = [words._("If this was not you, tell the host.")]
    elif content.topic in ("moved", "left"):
        headline = words._("Your mail now goes to another address")
        if content.topic == "moved":
            headline = words._("Your mail now goes to {email}", email=reader.person.email)
        view = MailView("address", words._("Your address has changed"), headline)
        view.paragraphs = [
            words._("Older links no longer work. If this was not you, tell the host.")
        ]
    else:
        headline = words._("Mail to {email} is refused", email=content.email)
        view = MailView("address", words._("Your new address cannot be reached"), headline)
        view.paragraphs = [
            words._("Check its spelling, and ask again. Your mail still comes here.")
        ]
    return view
