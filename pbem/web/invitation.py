"""Accepting or declining an invitation."""

from flask import Blueprint, Response

from pbem.present.names import game_title, name_of
from pbem.present.standing import status_line, terms_line
from pbem.service.games.loading import look, sitting
from pbem.service.games.starting import accept, decline
from pbem.service.people.preferences import suggest_timezone
from pbem.service.people.tokens import TABLE, Pass, open_seat, seat_token
from pbem.web.cookies import sign_in
from pbem.web.errors import DeadLink
from pbem.web.site import club, field, go, page, speak_to, words, zone

blueprint = Blueprint("invitation", __name__, url_prefix="/i/<token>")


def _invited(token: str) -> Pass:
    key = open_seat(club(), "invitation", token)
    if key is None:
        raise DeadLink
    speak_to(key.person)
    return key


def _to_game(key: Pass) -> Response:
    return go("game.show", key=seat_token(club(), "link", key.seat, key.person, TABLE))


@blueprint.get("")
def show(token: str) -> Response:
    key = _invited(token)
    if key.seat.status == "seated":
        return _to_game(key)
    table = look(club(), key.seat.game)
    return page(
        "invitation",
        token=token,
        table=table,
        seat=key.seat,
        title=game_title(table.row.id),
        others=[name_of(words(), seat) for seat in table.seats if seat.id != key.seat.id],
        status=status_line(words(), table, zone()),
        terms=terms_line(words(), table.record.rules, table.row.pace),
    )


@blueprint.post("")
def say_yes(token: str) -> Response:
    """Only the press that accepts signs in, so a forwarded invitation is no key afterwards."""
    key = _invited(token)
    with club().store.transaction():
        if key.seat.status == "invited":
            suggest_timezone(club(), key.person.id, field("timezone"))
        with sitting(club(), key.seat.game) as table:
            seat = table.seat(key.seat.id)
            if seat.status == "seated":
                return _to_game(key)
            accept(table, seat, field("words"))
    return sign_in(_to_game(key), key.person)


@blueprint.post("/decline")
def say_no(token: str) -> Response:
    key = _invited(token)
    with sitting(club(), key.seat.game) as table:
        if (seat := table.seat(key.seat.id)).status != "declined":
            decline(table, seat)
    return go("public.home", done="declined")
