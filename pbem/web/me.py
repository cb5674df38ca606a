"""A player's games and settings, behind the sign-in."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, request

from pbem.present.names import game_title, name_of
from pbem.present.status import status_line
from pbem.service import overview
from pbem.service.games import pace
from pbem.service.inputs import timezones, whole_number
from pbem.service.people.addresses import add_alias, ask_to_change_address, remove_alias
from pbem.service.people.preferences import set_preferences
from pbem.service.people.sign_in import ask_to_sign_in, revoke_links
from pbem.service.people.subscription import resume_mail
from pbem.service.people.tokens import seat_token
from pbem.service.problems import require
from pbem.store.people import Person, Preferences
from pbem.web.context import field, page, redirect_to, services, speak_to, words, zone
from pbem.web.cookies import is_signed_in, sign_in, sign_out
from pbem.web.errors import DeadLink
from pbem.web.forms.asking import ask_first
from pbem.web.forms.state import about

blueprint = Blueprint("me", __name__, url_prefix="/me/<person_id>")


def _person(person_id: str) -> Person:
    person = services().store.people.get(person_id)
    if person is None:
        raise DeadLink
    speak_to(person)
    return person


@blueprint.get("")
def show(person_id: str) -> Response:
    person = _person(person_id)
    if not is_signed_in(person):
        return page("sign_in", person_id=person.id)
    games = [
        {
            "title": game_title(table.row.id),
            "names": [name_of(words(), each) for each in table.seats],
            "status": status_line(words(), table, zone()),
            "waiting": overview.waits_for(table, seat),
            "seat": seat,
            "invitation": seat_token(services(), "invitation", seat, person),
        }
        for table, seat in overview.games_of(services(), person)
    ]
    return page(
        "me",
        person=person,
        games=games,
        zone=zone(),
        zones=[(each, each.replace("_", " ")) for each in timezones().values()],
        hours=[(hour, f"{hour}:00") for hour in range(24)],
        aliases=services().store.aliases.of(person.id),
        away=person.absence.until > services().now(),
        days_left=pace.days_left(services(), person),
    )


def _save_preferences(person: Person) -> None:
    wanted = Preferences(
        language=field("language"),
        timezone=field("timezone"),
        quiet_from=whole_number(field("quiet_from"), 0, 23),
        quiet_until=whole_number(field("quiet_until"), 0, 23),
        **{
            name: name in request.form
            for name in ("quiet_turns", "digest", "receipts", "attach_log")
        },
    )
    set_preferences(services(), person.id, wanted)


def _go_away(person: Person) -> None:
    with about("days"):
        days = whole_number(field("days"), 0, pace.DAYS_AWAY_A_YEAR)
        pace.set_days_away(services(), person.id, days)


_ACTIONS: dict[str, Callable[[Person], None]] = {
    "saved": _save_preferences,
    "away": _go_away,
    "new-address": lambda person: ask_to_change_address(services(), person, field("email")),
    "add-alias": lambda person: add_alias(services(), person, field("email")),
    "remove-alias": lambda person: remove_alias(services(), person, field("email")),
    "resume": lambda person: resume_mail(services(), person.id),
}


@blueprint.post("")
def act(person_id: str) -> Response:
    person, action = _person(person_id), field("action")
    if action == "ask":
        ask_to_sign_in(services(), person)
        return redirect_to(".show", person_id=person.id, done="link-sent")
    require(is_signed_in(person), "link-is-old")
    if action == "sign-out":
        return sign_out(redirect_to("public.home"), person)
    if action == "revoke":
        ask_first(
            words()._("Revoke all the links of {email}?", email=person.email),
            words()._(
                "Every mail that you have had stops working, and so does every other browser."
            ),
            yes=words()._("Revoke all my links"),
        )
        return sign_in(
            redirect_to(".show", person_id=person.id, done=action),
            revoke_links(services(), person.id),
        )
    (_ACTIONS.get(action) or abort(400))(person)
    return redirect_to(".show", person_id=person.id, done=action)
