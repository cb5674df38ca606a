"""A player's games and settings, behind the sign-in."""

from datetime import date

from flask import Blueprint, Response, request

from pbem.actions.actor import Actor, Proof
from pbem.actions.addresses import CancelAddress
from pbem.actions.personal import GoAway, SetPreferences
from pbem.present.names import full_name, game_name, name_of
from pbem.present.status import status_line
from pbem.service import overview
from pbem.service.games.absence import DAYS_AWAY_A_YEAR, days_left, planned_absence, start_of
from pbem.service.inputs import timezones, whole_number
from pbem.service.people.addresses import aliases_of, pending_address
from pbem.service.people.lookup import find_person
from pbem.service.people.sign_in import ask_to_sign_in
from pbem.service.people.tokens import history_share, spectator_token
from pbem.service.problems import Problem, about, require
from pbem.store.people import Person
from pbem.web.acting import action_from_form, done, is_ticked, reads, submit
from pbem.web.club import club_summary
from pbem.web.context import field, page, redirect_to, services, speak, speak_to, words, zone
from pbem.web.cookies import is_signed_in, note_planning, sign_in, sign_out
from pbem.web.errors import DeadLink, SignInNeeded

blueprint = Blueprint("me", __name__, url_prefix="/me")


def _person(person_id: str) -> Person:
    person = find_person(services(), person_id)
    if person is None:
        raise DeadLink
    speak_to(person)
    return person


@blueprint.get("/done")
def finished() -> Response:
    speak(request.args.get("language"))
    return page("finished", is_unsubscribed=False, person=None)


@blueprint.get("/<person_id>")
def show(person_id: str) -> Response:
    person = _person(person_id)
    if not is_signed_in(person):
        return page("sign_in", person_id=person.id)
    games = [
        {
            "title": full_name(table),
            "to_tend": table.row.starter == person.id and table.row.status == "inviting",
            "names": [name_of(words(), each) for each in table.seats],
            "status": status_line(words(), table, zone()),
            "waiting": overview.waits_for(table, seat),
            "seat": seat,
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
        pending_shown=CancelAddress().shown(Actor(services(), Proof.PERSON, person.id)),
        zone=zone(),
        zones=[(each, each.replace("_", " ")) for each in timezones().values()],
        hours=[(hour, f"{hour}:00") for hour in range(24)],
        aliases=aliases_of(services(), person),
        away=person.absence.until > services().now(),
        planned=planned_absence(services(), person.id),
        days_left=days_left(services(), person),
    )


def _games_left(person: Person) -> list[tuple[str, str]]:
    """The title of each, and the key to its history."""
    return [
        (game_name(seat.game), spectator_token(services(), seat.game, history_share(seat, person)))
        for seat in overview.seats_left(services(), person)
    ]


@reads(SetPreferences)
def _preferences(actor: Actor) -> SetPreferences:
    return SetPreferences(
        field("language"),
        field("timezone"),
        whole_number(field("quiet_from"), 0, 23),
        whole_number(field("quiet_until"), 0, 23),
        *map(is_ticked, ("quiet_turns", "digest", "receipts", "attach_log")),
    )


@reads(GoAway)
def _absence(actor: Actor) -> GoAway:
    with about("days"):
        days = whole_number(field("days"), 0, DAYS_AWAY_A_YEAR)
    try:
        since = start_of(date.fromisoformat(field("since")), zone()) if field("since") else 0
    except ValueError:
        with about("since"):
            raise Problem("period-missing") from None
    return GoAway(days, since=since)


@blueprint.post("/<person_id>")
def act(person_id: str) -> Response:
    person, name = _person(person_id), field("action")
    if name == "ask":
        require(ask_to_sign_in(services(), person), "too-often")
        sent = redirect_to(".show", person_id=person.id, done="link-sent")
        return note_planning(sent, field("planning"))
    if not is_signed_in(person):
        raise SignInNeeded(person)
    if name == "sign-out":
        return sign_out(redirect_to("public.home"), person)
    actor = Actor(services(), Proof.PERSON, person.id)
    action = action_from_form(actor, name)
    response = redirect_to(".show", person_id=person.id, done=done(action, submit(actor, action)))
    # Whatever revokes their sign-ins spares the browser that asked for it.
    return response if actor.person.epoch == person.epoch else sign_in(response, actor.person)
