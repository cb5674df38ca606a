"""Mailed links about a person. Opening one shows a button, and only the button acts."""

from typing import Literal, TypeAlias

from flask import Blueprint, Response

from pbem.service.people.addresses import add_alias, confirm_address
from pbem.service.people.subscription import resume_mail, stop_mail
from pbem.service.people.tokens import open_person
from pbem.store.people import Person
from pbem.web.context import page, redirect_to, services, speak_to
from pbem.web.cookies import sign_in
from pbem.web.errors import DeadLink

blueprint = Blueprint(
    "personal",
    __name__,
    url_prefix='/<any("sign-in", address, alias, unsubscribe):purpose>/<token>',
)

Purpose: TypeAlias = Literal["sign-in", "address", "alias", "unsubscribe"]


def _open(purpose: Purpose, token: str) -> tuple[Person, str]:
    found = open_person(services(), purpose, token)
    if found is None:
        raise DeadLink
    speak_to(found[0])
    return found


@blueprint.get("")
def ask(purpose: Purpose, token: str) -> Response:
    person, email = _open(purpose, token)
    return page("personal_link", purpose=purpose, person=person, email=email, finished=False)


@blueprint.post("")
def act(purpose: Purpose, token: str) -> Response:
    person, email = _open(purpose, token)
    match purpose:
        case "sign-in":
            if person.blocked == "bounced":  # this very link has just arrived there
                resume_mail(services(), person.id)
            return sign_in(redirect_to("me.show", person_id=person.id), person)
        case "address":
            person = confirm_address(services(), person.id, email)
            return sign_in(redirect_to("me.show", person_id=person.id, done="address"), person)
        case "alias":
            add_alias(services(), person, email)
        case "unsubscribe":  # one click, as in RFC 8058: no cookie and no redirect
            stop_mail(services(), person.id, "unsubscribed")
    return page("personal_link", purpose=purpose, person=person, email=email, finished=True)
