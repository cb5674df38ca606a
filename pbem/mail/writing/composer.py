"""Choose the words and the headers for a queued mail."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.headerregistry import Address
from email.utils import format_datetime
from typing import Any

from pbem.games.titles import DEFAULT_LABEL
from pbem.log.chain import iso_time
from pbem.mail.addresses import Addresses
from pbem.mail.writing.reply_links import ReplyLinks
from pbem.mail.writing.signing import DkimKey
from pbem.mail.writing.views import Button, MailView, Reader, view_of
from pbem.mail.writing.wire import to_bytes
from pbem.present.links import Links
from pbem.present.status import bot_time, status_line, table_lines
from pbem.present.words import words_in
from pbem.service.games.turns import turn_mail_id
from pbem.service.notifications.answer_kinds import AnswerMail
from pbem.service.notifications.club_kinds import JoinMail
from pbem.service.notifications.game_kinds import PokeMail, ReminderMail
from pbem.service.notifications.kind import Dispatch
from pbem.service.people.questions import ask
from pbem.service.people.reply_tokens import (
    bounce_token,
    choices_token,
    digest_of_choices,
    is_question_token,
    join_token,
    personal_token,
    question_token,
    reply_token,
    unsubscribe_token,
)
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.translator import ENGLISH


@dataclass(frozen=True)
class Envelope:
    sender: str
    recipient: str
    raw: bytes
    may_be_kept: bool = True  # on this machine


@dataclass(frozen=True)
class Composer:
    services: Services
    links: Links
    addresses: Addresses
    takes_replies: bool
    dkim: DkimKey | None
    mail_only: bool = False

    def compose(self, dispatch: Dispatch) -> Envelope:
        services, person = self.services, dispatch.person
        words, zone = words_in(services.language_of(person)), services.timezone_of(person)
        reader = Reader(
            services, self.links, words, zone, person, self.takes_replies, self.mail_only
        )
        view = view_of(dispatch.kind, reader, dispatch)
        if _shows_status(dispatch) and (table := dispatch.game):
            view.status = status_line(words, table, zone, dispatch.seat)
            lines, told = (
                table_lines(words, table, zone, dispatch.seat),
                (view.headline, *view.paragraphs),
            )
            view.table = [each for each in lines if each not in told]
            view.bot_at = bot_time(table, dispatch.seat)
        token = self._token(dispatch, view)
        reply_to = token if self.takes_replies else ""
        replies = ReplyLinks(
            words,
            self.addresses,
            reply_to,
            f"Re: {view.subject.removeprefix('Re: ')}",
            self.mail_only,
        )
        headers = self._headers(dispatch, view, token)
        raw = to_bytes(view, headers, replies, self._footer(dispatch, replies))
        return Envelope(
            self._return_path(dispatch),
            dispatch.address,
            self.dkim.signed(raw) if self.dkim else raw,
            may_be_kept=dispatch.mail.role != "last",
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

    def _token(self, dispatch: Dispatch, view: MailView) -> str:
        """It tells a reply's reader which mail was answered."""
        services, mail, person = self.services, dispatch.mail, dispatch.person
        if person is None:
            return join_token(dispatch.kind.request) if isinstance(dispatch.kind, JoinMail) else ""
        if isinstance(dispatch.kind, AnswerMail) and dispatch.kind.question:
            return question_token(services, person, dispatch.kind.question)
        if view.on_yes and self.takes_replies:
            return question_token(
                services, person, ask(services, person, None, None, (), view.on_yes)
            )
        if not self._is_theirs(dispatch):
            return ""
        if not (dispatch.game and mail.seat) or dispatch.seat.status == "left":
            return personal_token(services, person)
        offers, table = [each for each, _ in view.ready_moves], dispatch.table
        if isinstance(dispatch.kind, ReminderMail | PokeMail) and table.title.offers_in_mail:
            offers = table.title.offers(ENGLISH, table.aggregate.position)  # as in the turn mail
        if offers and mail.prompt:
            digest = digest_of_choices(each.move for each in offers)
            return choices_token(services, dispatch.seat, person, mail.prompt, digest)
        return reply_token(services, dispatch.seat, person, mail.prompt)

    def _footer(self, dispatch: Dispatch, replies: ReplyLinks) -> list[Button]:
        words, person = replies.words, dispatch.person
        if not (person and self._is_theirs(dispatch)):
            return []
        if not self.mail_only:
            return [Button(words._("Your games and settings"), self.links.settings(person))]
        return [
            Button(words._("What you can do by reply"), replies.sending(replies.typed("help"))),
            Button(words._("Stop all mail from this server"), self._unsubscribing(person)),
        ]

    def _unsubscribing(self, person: Person) -> str:
        if not self.mail_only:
            return self.links.personal("unsubscribe", person)
        token = unsubscribe_token(self.services, person)
        return self.addresses.mailto(token, "unsubscribe", "unsubscribe")

    def _headers(self, dispatch: Dispatch, view: MailView, token: str) -> dict[str, Any]:
        mail, person = dispatch.mail, dispatch.person
        subject = (mail.thread and mail.thread.subject) or view.subject
        is_answerable = self.takes_replies and token
        if person and not (mail.seat and token):  # it must still name the address in a bounce
            own_token = bounce_token(self.services, person.id, dispatch.address)
            in_message_id = (
                token if is_question_token(token) and self._is_theirs(dispatch) else own_token
            )
        else:
            in_message_id = token
        sender = self.addresses.sender
        if sender.display_name == DEFAULT_LABEL:  # the host has chosen no name
            sender = Address(view.title.label, sender.username, sender.domain)
        headers: dict[str, Any] = {
            "From": sender,
            "To": dispatch.address,
            "Subject": self.addresses.subject_with_token(subject, token)
            if is_answerable
            else subject,
            "Date": format_datetime(datetime.fromtimestamp(self.services.now(), UTC)),
            "Message-ID": self.addresses.message_id(mail.id, in_message_id),
            "Auto-Submitted": "auto-replied" if mail.thread else "auto-generated",
            "X-Auto-Response-Suppress": "DR, RN, NRN, OOF, AutoReply",  # `All` would hide bounces
            "X-MS-Reactions": "disallow",
            "X-PBEM-Kind": view.kind,
            "X-PBEM-Game": mail.game,
            "X-PBEM-Head": view.head,
            "X-PBEM-Bot-At": view.bot_at and iso_time(view.bot_at),
        }
        if references := self._references(dispatch, token):
            headers |= {"In-Reply-To": references[-1], "References": " ".join(references)}
        if is_answerable:
            with_token = self.addresses.with_token(token)
            headers["Reply-To"] = Address(sender.display_name, addr_spec=with_token)
        if person and self._is_theirs(dispatch):
            headers["List-Unsubscribe"] = f"<{self._unsubscribing(person)}>"
            headers["List-Unsubscribe-Post"] = not self.mail_only and "List-Unsubscribe=One-Click"
        return headers

    def _references(self, dispatch: Dispatch, token: str) -> tuple[str, ...]:
        mail = dispatch.mail
        if isinstance(dispatch.kind, ReminderMail | PokeMail) and mail.seat and mail.prompt:
            return (self.addresses.message_id(turn_mail_id(mail.seat, mail.prompt), token),)
        return mail.thread.references if mail.thread else ()


def _shows_status(dispatch: Dispatch) -> bool:
    table, seat = dispatch.game, dispatch.mail.seat
    if not (table and seat and table.running) or table.row.damaged:
        return False
    return table.seat(seat).status == "seated"
