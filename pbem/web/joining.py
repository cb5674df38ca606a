"""Joining the club by its link. These pages show a stranger no name."""

from flask import Blueprint, Response, request

from pbem.service.club.joining import ask_to_join, confirm_joining, is_join_code, join_request
from pbem.service.games.seats import Guest
from pbem.web.context import field, page, redirect_to, services, speak, words
from pbem.web.cookies import sign_in
from pbem.web.errors import DeadLink

blueprint = Blueprint("joining", __name__, url_prefix="/join")


@blueprint.get("/<code>")
def show(code: str) -> Response:
    speak(request.args.get("language"))
    if not is_join_code(services(), code):
        raise DeadLink
    return page("club/join", asking=True)


@blueprint.post("/<code>")
def ask(code: str) -> Response:
    ask_to_join(
        services(),
        code,
        Guest(field("name"), field("email"), field("language") or words().language),
    )
    return redirect_to(".show", code=code, done="asked", language=field("language") or None)


@blueprint.get("/confirm/<key>")
def check(key: str) -> Response:
    waiting = join_request(services(), key)
    speak(waiting.language)
    return page("club/join", asking=False, name=waiting.name)


@blueprint.post("/confirm/<key>")
def confirm(key: str) -> Response:
    person = confirm_joining(services(), key)
    return sign_in(redirect_to("me.show", person_id=person.id, done="member"), person)
