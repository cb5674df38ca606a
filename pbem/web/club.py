"""A player's pages for the club: their own games, open tables, standings and their record."""

from typing import Any

from flask import Blueprint, Response, g, request

from pbem.actions.actor import Actor, Proof
from pbem.actions.club import FillSeat, OfferTable, Pick, StartGame
from pbem.present.club import open_table_in_words
from pbem.present.names import full_name, game_name, name_of
from pbem.present.status import status_line
from pbem.service.club.contacts import contacts_of, find_member, is_member, require_member
from pbem.service.club.inviting import may_invite_strangers
from pbem.service.club.open_tables import offered_to
from pbem.service.club.overview import all_seasons, records_of
from pbem.service.club.own_games import TablePlan
from pbem.service.games.loading import load_table
from pbem.service.games.seats import Guest
from pbem.service.people.lookup import find_person
from pbem.service.problems import about, require
from pbem.store.games import Pace
from pbem.store.people import Person
from pbem.web.acting import action_from_form, done, reads, submit
from pbem.web.context import field, page, redirect_to, services, speak_to, words, zone
from pbem.web.cookies import is_signed_in
from pbem.web.errors import DeadLink
from pbem.web.forms.new_game import bots_from_form, game_from_form, pace_from_form, size_from_form
from pbem.web.standings import standings_page

blueprint = Blueprint("club", __name__, url_prefix="/me/<person_id>/club")

_CONTACTS_SHOWN = 40


@blueprint.url_value_preprocessor
def _find_person(_: str | None, values: dict[str, Any] | None) -> None:
    g.person = find_person(services(), (values or {}).pop("person_id"))
    if g.person is None:
        raise DeadLink
    speak_to(g.person)


@blueprint.url_defaults
def _pass_on(_: str, values: dict[str, Any]) -> None:
    if "person_id" not in values:
        values["person_id"] = g.person.id


@blueprint.before_request
def _require_sign_in() -> Response | None:
    if is_signed_in(g.person):
        return None
    return page("sign_in", 403 if request.method == "POST" else 200, person_id=g.person.id)


def club_summary(person: Person) -> dict[str, Any]:
    """For a player's own page."""
    return {
        "member": find_member(services(), person.id),
        "records": [
            (record, [(each, game_name(each.game)) for each in record.rated])
            for record in records_of(services(), person.id)
        ],
        "seasons": [each for each in all_seasons(services()) if not each.is_over],
        "open_tables": [
            (
                table,
                open_table_in_words(words(), services(), table),
                any(each.person == person.id for each in table.players),
            )
            for table in offered_to(services(), person.id)
        ],
    }


def _choices() -> dict[str, Any]:
    contacts = contacts_of(services(), g.person.id)
    return {
        "person": g.person,
        "contacts": contacts[:_CONTACTS_SHOWN],
        "has_more_contacts": len(contacts) > _CONTACTS_SHOWN,
        "may_invite": may_invite_strangers(services()),
    }


def _picks(actor: Actor) -> tuple[Pick, ...]:
    contacts = contacts_of(services(), actor.person_id)
    picks = [Pick(each.person) for each in contacts if f"with-{each.person}" in request.form]
    with about("names"):
        picks += [Pick.named(contacts, each) for each in field("names").split(",") if each.strip()]
    if field("email").strip() or field("guest").strip():
        picks.append(Pick(guest=Guest(field("guest"), field("email"))))
    return (*picks, *(Pick(guest=bot) for bot in bots_from_form()))


def _plan() -> TablePlan:
    title, rules = game_from_form()
    return TablePlan(field("name"), rules, pace_from_form(), title)


@reads(StartGame)
def _own_game(actor: Actor) -> StartGame:
    return StartGame(_picks(actor), _plan())


@reads(OfferTable)
def _offer(actor: Actor) -> OfferTable:
    return OfferTable(size_from_form(), _plan())


@reads(FillSeat)
def _successor(actor: Actor) -> FillSeat:
    picks = _picks(actor)
    require(len(picks) == 1, "pick-one")
    return FillSeat(field("seat"), picks[0])


@blueprint.get("/new")
def new_game() -> Response:
    return page(
        "club/new_game",
        pace=Pace(),
        is_member=is_member(services(), g.person.id),
        **_choices(),
    )


@blueprint.post("/new")
def start() -> Response:
    actor = Actor(services(), Proof.PERSON, g.person.id)
    table = load_table(services(), submit(actor, _own_game(actor)).games[0])
    if table.row.status == "playing":
        return redirect_to("game.show", key=table.seats[0].id)
    return redirect_to(".table", game=table.row.id)


@blueprint.get("/offer")
def new_offer() -> Response:
    require_member(services(), g.person.id)
    return page("club/offer", person=g.person, pace=Pace())


@blueprint.post("/offer")
def offer() -> Response:
    actor = Actor(services(), Proof.PERSON, g.person.id)
    action = _offer(actor)
    return redirect_to("me.show", person_id=g.person.id, done=done(action, submit(actor, action)))


@blueprint.get("/tables/<game>")
def table(game: str) -> Response:
    own = load_table(services(), game)
    require(own.row.starter == g.person.id, "not-the-starter")
    return page(
        "club/table",
        table=own,
        title=full_name(own),
        status=status_line(words(), own, zone()),
        free=[(e.id, name_of(words(), e)) for e in own.seats if e.status != "seated"],
        own_seat=own.seat_of(g.person.id),
        **_choices(),
    )


@blueprint.post("/tables/<game>")
def tend(game: str) -> Response:
    actor = Actor(services(), Proof.PERSON, g.person.id, game)
    action = action_from_form(actor, field("action"))
    return redirect_to(".table", game=game, done=done(action, submit(actor, action)))


@blueprint.get("/standings")
def standings() -> Response:
    require_member(services(), g.person.id)
    return standings_page("club/standings", request.args.get("season"), g.person)
