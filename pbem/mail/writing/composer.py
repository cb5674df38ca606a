"""Choose the words and the headers for a queued mail."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.headerregistry import Address
from typing import Any

from pbem.mail.addresses import Addresses
from pbem.mail.writing import answers, game_mails, personal_mails
from pbem.mail.writing.parts import AtTable
from pbem.mail.writing.signing import DkimKey
from pbem.mail.writing.views import MailView, Reader
from pbem.mail.writing.wire import to_bytes
from pbem.present.links import Links
from pbem.present.status import status_line
from pbem.present.words import words_in
from pbem.service.games.table import turn_mail_id
from pbem.service.notifications.routing import Dispatch
from pbem.service.people.tokens import bounce_token, reply_token
from pbem.service.services import Services
from pbem.store import contents


@dataclass(frozen=True)
class Envelope:
    sender: str
    recipient: str
    raw: bytes


@dataclass(frozen=True)
class Composer:
    services: Services
    links: Links
    addresses: Addresses
    takes_replies: bool
    dkim: DkimKey | None

    def compose(self, dispatch: Dispatch) -> Envelope:
        services, person = self.services, dispatch.person
        words, zone = words_in(services.language_of(person)), services.timezone_of(person)
        view = _view(
            Reader(services, self.links, words, zone, person, self.takes_replies), dispatch
        )
        if _shows_status(dispatch) and (table := dispatch.table):
            view.status = status_line(words, table, zone, table.seat(dispatch.mail.seat))
        settings_url = self.links.settings(person) if self._is_theirs(dispatch) and person else ""
        raw = to_bytes(words, view, self._headers(dispatch, view), settings_url)
        return Envelope(
            self._return_path(dispatch),
            dispatch.address,
            self.dkim.signed(raw) if self.dkim else raw,
        )

    @staticmethod
    def _is_theirs(dispatch: Dispatch) -> bool:
        """False for an address that has not confirmed itself yet."""
        return dispatch.person is not None and dispatch.person.email == dispatch.address

    def _return_path(self, dispatch: Dispatch) -> str:
        if dispatch.person is None or not self.takes_replies:
            return self.addresses.sender.addr_spec
        return self.addresses.with_token(
            bounce_token(self.services, dispatch.person.id, dispatch.address)
        )

    def _token(self, dispatch: Dispatch) -> str:
        mail, person = dispatch.mail, dispatch.person
        if person and dispatch.table and mail.seat:
            return reply_token(self.services, dispatch.table.seat(mail.seat), person, mail.prompt)
        return bounce_token(self.services, person.id, dispatch.address) if person else ""

    def _headers(self, dispatch: Dispatch, view: MailView) -> dict[str, Any]:
        mail, token = dispatch.mail, self._token(dispatch)
        headers: dict[str, Any] = {
            "From": self.addresses.sender,
            "To": dispatch.address,
            "Subject": (mail.thread and mail.thread.subject) or view.subject,
            "Date": datetime.fromtimestamp(self.services.now(), UTC),
            "Message-ID": self.addresses.message_id(mail.id, token),
            "Auto-Submitted": "auto-replied" if mail.thread else "auto-generated",
            "X-Auto-Response-Suppress": "All",
            "X-PBEM-Kind": view.kind,
            "X-PBEM-Game": mail.game,
            "X-PBEM-Head": view.head,
        }
        if references := self._references(dispatch, token):
            headers |= {"In-Reply-To": references[-1], "References": " ".join(references)}
        if self.takes_replies and mail.seat:
            name = self.addresses.sender.display_name
            headers["Reply-To"] = Address(name, addr_spec=self.addresses.with_token(token))
        if dispatch.person and self._is_theirs(dispatch):
            headers["List-Unsubscribe"] = f"<{self.links.personal('unsubscribe', dispatch.person)}>"
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        return headers

    def _references(self, dispatch: Dispatch, token: str) -> tuple[str, ...]:
        mail = dispatch.mail
        if (
            isinstance(mail.content, contents.Reminder | contents.Poke)
            and mail.seat
            and mail.prompt
        ):
            return (self.addresses.message_id(turn_mail_id(mail.seat, mail.prompt), token),)
        return mail.thread.references if mail.thread else ()


def _shows_status(dispatch: Dispatch) -> bool:
    table, seat = dispatch.table, dispatch.mail.seat
    if not (table and seat and table.running) or table.row.damaged:
        return False
    return table.seat(seat).status == "seated"


def _view(reader: Reader, dispatch: Dispatch) -> MailView:
    content, person = dispatch.mail.content, dispatch.person
    if isinstance(content, contents.Trouble):
        return personal_mails.trouble(reader, content, dispatch.mail.game)
    assert person
    match content:
        case contents.Digest():
            seats = (
                (_at_table(reader, each, brief=True), each.mail.content)
                for each in dispatch.enclosed
            )
            return personal_mails.digest(
                reader, person, ((at, _game_view(at, said)) for at, said in seats)
            )
        case contents.OpenTurns():
            return personal_mails.open_turns(reader, person)
        case contents.SignIn():
            return personal_mails.sign_in(reader, person)
        case contents.ConfirmAddress():
            return personal_mails.address_check(reader, person, content)
    return _game_view(_at_table(reader, dispatch), content)


def _at_table(reader: Reader, dispatch: Dispatch, brief: bool = False) -> AtTable:
    table, owed_on = dispatch.table, dispatch.mail.prompt
    assert table
    seat = table.seat(dispatch.mail.seat)
    return AtTable(
        reader,
        table,
        seat,
        owed_on if owed_on and owed_on == table.prompt_of(seat) else None,
        brief,
    )


def _game_view(at: AtTable, content: contents.Content) -> MailView:
    match content:
        case contents.Turn():
            return game_mails.turn(at)
        case contents.Invitation():
            return game_mails.invitation(at, content)
        case contents.Reminder():
            return game_mails.reminder(at, content)
        case contents.Poke():
            return game_mails.poke(at, content)
        case contents.Result():
            return game_mails.result(at)
        case contents.Notice():
            return game_mails.notice(at, content)
        case contents.Receipt():
            return answers.receipt(at, content)
        case contents.Refusal():
            return answers.refusal(at, content)
        case contents.TooLate():
            return answers.too_late(at, content)
        case contents.Answer():
            return answers.answer(at, content)
        case contents.UnknownSender():
            return answers.unknown_sender(at, content)
    raise TypeError(f"{content} is not about a game")
