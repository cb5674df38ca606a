"""Mailed links about a person. Opening one shows a button, and only the button acts."""

from typing import Literal, TypeAlias

from flask import Blueprint, Response

from pbem.actions.actor import Actor, Proof
from pbem.actions.addresses import AddSender, ApproveAddress, ConfirmAddress
from pbem.actions.personal import StopMail
from pbem.service.people.addresses import request_named
from pbem.service.people.sign_in import is_unused, use_sign_in_link
from pbem.service.people.tokens import open_person
from pbem.service.problems import require
from pbem.store.people import Person
from pbem.web.acting import done, submit
from pbem.web.context import field, page, redirect_to, services, speak_to, words
from pbem.web.cookies import is_signed_in, note_planning, seat_being_planned, sign_in, signed_out_at
from pbem.web.errors import DeadLink, SignInNeeded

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
    if purpose in ("approve", "alias") and signed_out_at(found[0]):
        raise SignInNeeded(found[0])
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
    """Each link proves the person, or the new mailbox, for its own action alone."""
    person, detail = _open(purpose, token)
    player = Actor(services(), Proof.PERSON, person.id)
    match purpose:
        case "sign-in":
            use_sign_in_link(services(), person, token)
            if seat := seat_being_planned(person):
                return sign_in(note_planning(redirect_to("advice.plan", key=seat), ""), person)
            return sign_in(redirect_to("me.show", person_id=person.id), person)
        case "address":
            return _confirm(player, detail, token)
        case "unsubscribe":  # one click, as in RFC 8058: no cookie and no redirect
            submit(player, StopMail())
            return page("finished", is_unsubscribed=True, person=person)
    signed_in = is_signed_in(person)
    action = ApproveAddress(detail) if purpose == "approve" else AddSender(detail)
    return _finished(player, done(action, submit(player, action)), signed_in)


def _confirm(player: Actor, request: str, token: str) -> Response:
    signed_in = is_signed_in(player.person)
    action = ConfirmAddress(request, field("code"))
    outcome = submit(Actor(services(), Proof.NEW_MAILBOX, player.person_id), action)
    if outcome.how == "wrong-code":
        return redirect_to(".ask", purpose="address", token=token, done=done(action, outcome))
    if outcome.how == "waiting" and signed_in:
        outcome = submit(player, ApproveAddress(request))
    return _finished(player, done(action, outcome), signed_in or outcome.how == "moved")


def _finished(player: Actor, what: str, signs_in: bool) -> Response:
    if signs_in:
        return sign_in(redirect_to("me.show", person_id=player.person_id, done=what), player.person)
    return redirect_to("me.finished", done=what, language=words().language)
