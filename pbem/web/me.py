"""A player's games and settings, behind the sign-in."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, request

from pbem.present.names import full_title, game_title, name_of
from pbem.present.status import status_line
from pbem.service import overview
from pbem.service.games.absence import DAYS_AWAY_A_YEAR, days_left, set_days_away
from pbem.service.inputs import timezones, whole_number
from pbem.service.people.addresses import (
    add_alias,
    ask_to_change_address,
    cancel_address,
    confirm_address,
    pending_address,
    remove_alias,
)
from pbem.service.people.preferences import set_preferences
from pbem.service.people.sign_in import ask_to_sign_in, revoke_links
from pbem.service.people.subscription import resume_mail
from pbem.service.people.tokens import history_share, seat_token, spectator_token
from pbem.service.problems import require
from pbem.store.people import Person, Preferences
from pbem.web.club import club_summary
from pbem.web.context import field, page, redirect_to, services, speak, speak_to, words, zone
from pbem.web.cookies import is_signed_in, sign_in, sign_out
from pbem.web.errors import DeadLink
from pbem.web.forms.asking import ask_first, require_as_shown
from pbem.web.forms.state import about

blueprint = Blueprint("me", __name__, url_prefix="/me")


def _person(person_id: str) -> Person:
    person = services().store.people.get(person_id)
    if person is None:
        raise DeadLink
    speak_to(person)
    return person


@blueprint.get("/done/<any('alias-asked', alias, 'one-more-step', moved):outcome>")
def finished(outcome: str) -> Response:
    speak(request.args.get("language"))
    return page("finished", outcome=outcome, person=None)


@blueprint.get("/<person_id>")
def show(person_id: str) -> Response:
    person = _person(person_id)
    if not is_signed_in(person):
        return page("sign_in", person_id=person.id)
    games = [
        {
            "title": full_title(table),
            "to_tend": table.row.starter == person.id and table.row.status == "inviting",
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
        club=club_summary(person),
        left=_games_left(person),
        pending=pending_address(services(), person),
        zone=zone(),
        zones=[(each, each.replace("_", " ")) for each in timezones().values()],
        hours=[(hour, f"{hour}:00") for hour in range(24)],
        aliases=services().store.aliases.of(person.id),
        away=person.absence.until > services().now(),
        days_left=days_left(services(), person),
    )


def _games_left(person: Person) -> list[tuple[str, str]]:
    """The title of each, and the key to its history."""
    return [
        (game_title(seat.game), spectator_token(services(), seat.game, history_share(seat, person)))
        for seat in services().store.seats.left_by(person.id, overview.PAGE)
    ]


def _cancel_address(person: Person) -> None:
    require_as_shown(person.pending and person.pending.id)
    cancel_address(services(), person.id)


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
        days = whole_number(field("days"), 0, DAYS_AWAY_A_YEAR)
        set_days_away(services(), person.id, days)


_ACTIONS: dict[str, Callable[[Person], None]] = {
    "saved": _save_preferences,
    "away": _go_away,
    "new-address": lambda person: ask_to_change_address(services(), person, field("email")),
    "add-alias": lambda person: add_alias(services(), person, field("email")),
    "remove-alias": lambda person: remove_alias(services(), person, field("email")),
    "cancel-address": _cancel_address,
    "resume": lambda person: resume_mail(services(), person.id),
}


@blueprint.post("/<person_id>")
def act(person_id: str) -> Response:
    person, action = _person(person_id), field("action")
    if action == "ask":
        require(ask_to_sign_in(services(), person), "too-often")
        return redirect_to(".show", person_id=person.id, done="link-sent")
    require(is_signed_in(person), "link-is-old")
    if action == "sign-out":
        return sign_out(redirect_to("public.home"), person)
    if action == "approve-address":
        moved = confirm_address(
            services(), person.id, field("request"), by_player=True, by_mailbox=False
        )
        return sign_in(
            redirect_to(".show", person_id=person.id, done="moved" if moved else None),
            moved or person,
        )
    if action == "revoke":
        ask_first(
            words()._("Revoke all the links of {email}?", email=person.email),
            words()._(
                "Every mail that you have had stops working, and so do your other browsers and "
                "the spectators' links of your games."
            ),
            yes=words()._("Revoke all my links"),
        )
        return sign_in(
            redirect_to(".show", person_id=person.id, done=action),
            revoke_links(services(), person.id),
        )
    (_ACTIONS.get(action) or abort(400))(person)
    return redirect_to(".show", person_id=person.id, done=action)
