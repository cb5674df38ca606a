"""Accepting or declining an invitation."""

from flask import Blueprint, Response

from pbem.present.cards import stand_in_line
from pbem.present.names import game_title, name_of
from pbem.present.status import status_line, terms_line
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.starting import accept, decline
from pbem.service.people.preferences import suggest_timezone
from pbem.service.people.tokens import TABLE, SeatAccess, open_seat, seat_token
from pbem.web.context import field, page, redirect_to, services, speak_to, words, zone
from pbem.web.cookies import sign_in
from pbem.web.errors import DeadLink
from pbem.web.forms.asking import ask_first

blueprint = Blueprint("invitation", __name__, url_prefix="/i/<token>")


def _invited(token: str) -> SeatAccess:
    key = open_seat(services(), "invitation", token)
    if key is None:
        raise DeadLink
    speak_to(key.person)
    return key


def _to_game(key: SeatAccess) -> Response:
    return redirect_to("game.show", key=seat_token(services(), "link", key.seat, key.person, TABLE))


@blueprint.get("")
def show(token: str) -> Response:
    key = _invited(token)
    if key.seat.status == "seated":
        return _to_game(key)
    table = load_table(services(), key.seat.game)
    return page(
        "invitation",
        token=token,
        table=table,
        seat=key.seat,
        title=game_title(table.row.id),
        others=[name_of(words(), seat) for seat in table.seats if seat.id != key.seat.id],
        status=status_line(words(), table, zone()),
        terms=terms_line(words(), table.aggregate.rules, table.row.pace),
        stand_ins=stand_in_line(words(), table.aggregate.components),
    )


@blueprint.post("")
def say_yes(token: str) -> Response:
    """Only the press that accepts signs in, so a forwarded invitation is no key afterwards."""
    key = _invited(token)
    with services().store.transaction():
        if key.seat.status == "invited":
            suggest_timezone(services(), key.person.id, field("timezone"))
        with lock_table(services(), key.seat.game) as table:
            seat = table.seat(key.seat.id)
            if seat.status == "seated":
                return _to_game(key)
            accept(table, seat, field("words"))
    return sign_in(_to_game(key), key.person)


@blueprint.post("/decline")
def say_no(token: str) -> Response:
    key = _invited(token)
    with lock_table(services(), key.seat.game) as table:
        if (seat := table.seat(key.seat.id)).status != "declined":
            game = game_title(table.row.id)
            others = words().all_of(name_of(words(), each) for each in table.seats if each != seat)
            ask_first(
                words()._("{name}, decline the invitation to {game}?", name=seat.name, game=game),
                words()._("Also at the table: {names}.", names=others),
                yes=words()._("Decline"),
            )
            decline(table, seat)
    return redirect_to("public.home", done="declined")
