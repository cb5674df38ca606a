"""Mailed links about a person. Opening one shows a button, and only the button acts."""

from typing import Literal, TypeAlias

from flask import Blueprint, Response

from pbem.service.people.addresses import add_alias, confirm_address, request_named
from pbem.service.people.sign_in import is_unused, use_sign_in_link
from pbem.service.people.subscription import stop_mail
from pbem.service.people.tokens import open_person
from pbem.service.problems import require
from pbem.store.people import Person
from pbem.web.context import page, redirect_to, services, speak_to, words
from pbem.web.cookies import is_signed_in, sign_in
from pbem.web.errors import DeadLink

blueprint = Blueprint(
    "personal",
    __name__,
    url_prefix='/<any("sign-in", address, approve, alias, unsubscribe):purpose>/<token>',
)

Purpose: TypeAlias = Literal["sign-in", "address", "approve", "alias", "unsubscribe"]


def _open(purpose: Purpose, token: str) -> tuple[Person, str]:
    found = open_person(services(), purpose, token)
    if found is None:
        raise DeadLink
    speak_to(found[0])
    return found


@blueprint.get("")
def ask(purpose: Purpose, token: str) -> Response:
    person, detail = _open(purpose, token)
    if purpose == "sign-in":
        if is_signed_in(person) and not is_unused(services(), token):
            return redirect_to("me.show", person_id=person.id)
        require(is_unused(services(), token), "link-used")
    pending = (
        request_named(services(), person, detail) if purpose in ("address", "approve") else None
    )
    email = pending.email if pending else detail
    return page("personal_link", purpose=purpose, person=person, email=email, pending=pending)


@blueprint.post("")
def act(purpose: Purpose, token: str) -> Response:
    person, detail = _open(purpose, token)
    match purpose:
        case "sign-in":
            use_sign_in_link(services(), person, token)
            return sign_in(redirect_to("me.show", person_id=person.id), person)
        case "address" | "approve":
            return _confirm(person, detail, from_new_mailbox=purpose == "address")
        case "alias":
            add_alias(services(), person, detail)
            return _finished("alias-asked")
        case "unsubscribe":  # one click, as in RFC 8058: no cookie and no redirect
            stop_mail(services(), person.id, "unsubscribed")
            return page("finished", outcome="unsubscribed", person=person)


def _confirm(person: Person, request: str, from_new_mailbox: bool) -> Response:
    pending, signed_in = request_named(services(), person, request), is_signed_in(person)
    by_player = signed_in or not from_new_mailbox
    changed = confirm_address(
        services(), person.id, request, by_player=by_player, by_mailbox=from_new_mailbox
    )
    if changed is None:
        return _finished("one-more-step")
    if pending.purpose == "alias":
        return _finished("alias")
    if from_new_mailbox or signed_in:
        return sign_in(redirect_to("me.show", person_id=person.id, done="address"), changed)
    return _finished("moved")


def _finished(outcome: str) -> Response:
    return redirect_to("me.finished", outcome=outcome, language=words().language)
