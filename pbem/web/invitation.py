"""Answering an invitation. Its key is a mailed token, or the seat's id and a cookie."""

from flask import Blueprint, Response, request

from pbem.actions.actor import Actor, Proof
from pbem.actions.seat import Accept, Decline
from pbem.present.league import league_lines
from pbem.present.names import game_name, name_of
from pbem.present.status import status_line, terms_line
from pbem.service.people.tokens import LOOK, occupant, open_seat, seat_token
from pbem.web.acting import action_from_form, submit
from pbem.web.context import redirect_to, services, speak, speak_to, title_page, words, zone
from pbem.web.cookies import is_signed_in, sign_in, signed_out_at
from pbem.web.errors import SignInNeeded
from pbem.web.viewer import dead_link

blueprint = Blueprint("invitation", __name__, url_prefix="/i/<token>")


def _invited(token: str) -> Actor:
    is_mailed = "-" in token
    found = open_seat(services(), "invitation", token) if is_mailed else occupant(services(), token)
    if found is None:
        raise dead_link("invitation", token)
    seat, person = found.seat, found.person
    speak_to(person)
    if "language" in request.args:
        speak(request.args["language"])
    if is_signed_in(person):
        return Actor(services(), Proof.PERSON, person.id, seat.game, seat.id)
    if not is_mailed or seat.since <= (signed_out_at(person) or 0):
        raise SignInNeeded(person)
    return Actor(services(), Proof.TABLE, person.id, seat.game, seat.id)


def _to_game(actor: Actor) -> Response:
    """Once it is accepted, an invitation only shows the game, as it may have been forwarded."""
    if actor.proof == Proof.PERSON:
        return redirect_to("game.show", key=actor.seat_id)
    return redirect_to(
        "game.show", key=seat_token(services(), "link", actor.seat, actor.person, LOOK)
    )


@blueprint.get("")
def show(token: str) -> Response:
    actor = _invited(token)
    if actor.seat_status == "seated":
        return _to_game(actor)
    table = actor.table
    return title_page(
        table.title,
        "invitation",
        token=token,
        table=table,
        seat=actor.seat,
        title=game_name(table.row.id),
        others=[name_of(words(), seat) for seat in table.seats if seat.id != actor.seat_id],
        status=status_line(words(), table, zone()),
        terms=terms_line(words(), table.title, table.aggregate.rules, table.row.pace),
        league=league_lines(words(), table, zone()),
        caveat=table.title.caveat(words(), table.aggregate.components),
    )


@blueprint.post("")
def say_yes(token: str) -> Response:
    """Only the press that accepts signs in."""
    actor = _invited(token)
    if actor.seat_status == "seated":
        return _to_game(actor)
    submit(actor, action_from_form(actor, Accept.tag()))
    return sign_in(_to_game(actor), actor.person)  # a browser may refuse the cookie


@blueprint.post("/decline")
def say_no(token: str) -> Response:
    actor = _invited(token)
    if actor.seat_status != "declined":
        submit(actor, Decline())
    return redirect_to("public.home", done=Decline.tag())
