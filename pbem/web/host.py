"""The host's page. Its link is its key, so it needs no cookie."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, g, request

from pbem.actions.actor import Actor, Proof
from pbem.actions.host.games import CreateGame
from pbem.actions.host.people import CancelAddress
from pbem.present.backups import backup_news
from pbem.present.health import trouble_in_words
from pbem.present.names import game_name, name_of
from pbem.present.remedies import remedy
from pbem.present.status import status_line
from pbem.service import overview
from pbem.service.games.loading import load_table
from pbem.service.games.seats import Guest, cleaned
from pbem.service.games.starting import NewGame
from pbem.service.games.table import Table
from pbem.service.health import current_trouble
from pbem.service.inputs import clean_name
from pbem.service.keys import same
from pbem.service.people.addresses import code_of, offered_by_host
from pbem.service.people.tokens import spectator_token
from pbem.service.problems import about
from pbem.store.games import Pace
from pbem.store.people import Person
from pbem.web.acting import action_from_form, done, reads, submit
from pbem.web.context import (
    field,
    page,
    redirect_to,
    services,
    speak_to,
    title_page,
    web_parts,
    words,
    zone,
)
from pbem.web.cookies import sign_in, signed_in_people
from pbem.web.errors import DeadLink
from pbem.web.forms.new_game import bots_from_form, game_from_form, pace_from_form


def host_blueprint(name: str) -> Blueprint:
    """Routes under the host's link, which check its token and pass it on."""
    guarded = Blueprint(name, __name__, url_prefix="/host/<token>")

    @guarded.url_value_preprocessor
    def check(_: str | None, values: dict[str, Any] | None) -> None:
        g.host_link_token = (values or {}).pop("token")
        if not same(g.host_link_token, services().keys.host_link_token):
            raise DeadLink
        speak_to(None)

    @guarded.url_defaults
    def pass_on(_: str, values: dict[str, Any]) -> None:
        values["token"] = g.host_link_token  # unset, and so an error, on any other page

    return guarded


blueprint = host_blueprint("host")


def as_host(game: str | None = None) -> Actor:
    """Call it only under a `host_blueprint`, which has checked the link."""
    return Actor(services(), Proof.HOST, game=game)


def _summary(table: Table, signed_in: list[Person]) -> dict[str, Any]:
    own = {person.id for person in signed_in}
    return {
        "own_seat": next((seat for seat in table.players if seat.person in own), None),
        "table": table,
        "title": game_name(table.row.id),
        "status": status_line(words(), table, zone()),
        "seats": [(seat, name_of(words(), seat), table.person(seat)) for seat in table.seats],
    }


@blueprint.get("")
def home() -> Response:
    number = min(max(request.args.get("page", 0, type=int), 0), 10**6)
    signed_in, trouble = signed_in_people(), current_trouble(services())
    games = [_summary(table, signed_in) for table in overview.games(services(), number)]
    return page(
        "host/home",
        trouble=trouble and trouble_in_words(words(), trouble),
        games=games,
        next_page=number + 1 if len(games) == overview.PAGE else None,
        mail_report=overview.mail_report(services()),
        backups=web_parts().backups.report(),
        backup_news=partial(backup_news, words()),
        remedy=partial(remedy, words()),
        pace=Pace(),
        new_addresses=[
            (
                person,
                pending,
                code_of(services(), pending),
                CancelAddress(person.email).shown(as_host()),
            )
            for person, pending in offered_by_host(services())
        ],
    )


@blueprint.post("")
def act() -> Response:
    action = action_from_form(actor := as_host(), field("action"))
    outcome = submit(actor, action)
    if isinstance(action, CreateGame):
        return _to_new_game(load_table(services(), outcome.games[0]), action.host_plays)
    return redirect_to(".home", done=done(action, outcome))


def _guest(suffix: str) -> Guest | None:
    name, email = field(f"name{suffix}").strip(), field(f"email{suffix}").strip()
    if not (name or email):
        return None
    guest = Guest(name, email, field(f"language{suffix}") or None)
    with about(f"name{suffix}"):
        clean_name(name)
    with about(f"email{suffix}"):
        return cleaned(guest)


@reads(CreateGame)
def _new_game(actor: Actor) -> CreateGame:
    """The first row is the host's own, who need not be invited."""
    host = _guest("0")
    guests = [host, *map(_guest, "1234"), *bots_from_form()]
    title, rules = game_from_form()
    plan = NewGame(
        tuple(filter(None, guests)), rules, "start" in request.form, pace_from_form(), title
    )
    return CreateGame(plan, host is not None, field("timezone"))


def _to_new_game(table: Table, host_plays: bool) -> Response:
    response = redirect_to(".game", game=table.row.id, done=CreateGame.tag())
    if not (host_plays and (person := table.person(table.seats[0]))):
        return response
    if len(table.players) == 1 and table.row.status == "playing":  # alone with the bot
        response = redirect_to("game.show", key=table.seats[0].id)
    return sign_in(response, person)


@blueprint.get("/games/<game>")
def game(game: str) -> Response:
    table = overview.checked_table(services(), game)
    return title_page(
        table.title_if_known,
        "host/game",
        game=_summary(table, signed_in_people()),
        key=spectator_token(services(), game, services().keys.host_token),
    )


@blueprint.post("/games/<game_id>")
def act_on_game(game_id: str) -> Response:
    action = action_from_form(actor := as_host(game_id), field("action"))
    return redirect_to(".game", game=game_id, done=done(action, submit(actor, action)))
