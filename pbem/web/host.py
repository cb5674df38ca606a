"""The host's page. Its link is its key, so it needs no cookie."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, g, request

from pbem.mail.erasing import erase_person
from pbem.present.names import game_title, name_of
from pbem.present.remedies import remedy
from pbem.present.status import status_line
from pbem.service import overview
from pbem.service.games.ending import close_game, hand_over
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.pace import mail_again
from pbem.service.games.seats import BOT, Guest, cleaned
from pbem.service.games.starting import (
    NewGame,
    create_game,
    replace_player,
)
from pbem.service.games.table import Table
from pbem.service.inputs import clean_name
from pbem.service.keys import same
from pbem.service.notifications import failures
from pbem.service.people.addresses import offer_address
from pbem.service.people.lookup import known_person
from pbem.service.people.preferences import suggest_timezone
from pbem.service.people.tokens import spectator_token
from pbem.service.problems import require
from pbem.store.games import Pace
from pbem.store.people import Person
from pbem.web.context import field, page, redirect_to, services, speak_to, web_parts, words, zone
from pbem.web.cookies import sign_in, signed_in_people
from pbem.web.errors import DeadLink
from pbem.web.forms.asking import Changed, ask_first
from pbem.web.forms.new_game import bots_from_form, pace_from_form
from pbem.web.forms.state import about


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


def _summary(table: Table, signed_in: list[Person]) -> dict[str, Any]:
    own = {person.id for person in signed_in}
    return {
        "own_seat": next((seat for seat in table.players if seat.person in own), None),
        "table": table,
        "title": game_title(table.row.id),
        "status": status_line(words(), table, zone()),
        "seats": [(seat, name_of(words(), seat), table.person(seat)) for seat in table.seats],
    }


@blueprint.get("")
def home() -> Response:
    number = min(max(request.args.get("page", 0, type=int), 0), 10**6)
    signed_in = signed_in_people()
    games = [_summary(table, signed_in) for table in overview.games(services(), number)]
    return page(
        "host/home",
        games=games,
        next_page=number + 1 if len(games) == overview.PAGE else None,
        mail_report=overview.mail_report(services()),
        remedy=partial(remedy, words()),
        pace=Pace(),
    )


@blueprint.post("")
def act() -> Response:
    match action := field("action"):
        case "new":
            return _new_game()
        case "retry":
            failures.retry(services(), field("mail"))
        case "retry-all":
            failures.retry_all(services())
        case "resume-all":
            failures.resume_all(services())
        case "new-address":
            with about("old"):
                known_person(services(), field("old"))
            with about("email"):
                offer_address(services(), field("old"), field("email"))
        case "erase":
            with about("email"):
                _ask_before_erasing(known_person(services(), field("email")))
            erase_person(services(), web_parts().mailbox, field("email"))
        case _:
            abort(400)
    return redirect_to(".home", done=action)


def _ask_before_erasing(person: Person) -> None:
    seats = overview.games_of(services(), person)
    names = words().all_of(dict.fromkeys(seat.name for _, seat in seats))
    running = words().all_of(game_title(table.row.id) for table, _ in seats if table.running)
    details = [words()._("Their name, addresses, talk and stored mail go for good.")]
    if running:
        details.append(words()._("The bot takes their seat in: {games}.", games=running))
    who = f"{names} ({person.email})" if names else person.email
    ask_first(words()._("Erase {name}?", name=who), *details, yes=words()._("Erase"))


def _guest(suffix: str = "") -> Guest | None:
    name, email = field(f"name{suffix}").strip(), field(f"email{suffix}").strip()
    if not (name or email):
        return None
    guest = Guest(name, email, field(f"language{suffix}") or None)
    with about(f"name{suffix}"):
        clean_name(name)
    with about(f"email{suffix}"):
        return cleaned(guest)


def _new_game() -> Response:
    """The first row is the host's own, who need not be invited."""
    host = _guest("0")
    guests = [host, *map(_guest, "1234"), *bots_from_form()]
    plan = NewGame(
        tuple(filter(None, guests)), field("rules"), "start" in request.form, pace_from_form()
    )
    table = create_game(services(), plan, first_accepts=host is not None)
    if host and (person := table.person(table.seats[0])):
        suggest_timezone(services(), person.id, field("timezone"))
        if len(table.players) == 1 and table.row.status == "playing":  # alone with the bot
            return sign_in(redirect_to("game.show", key=table.seats[0].id), person)
        return sign_in(redirect_to(".game", game=table.row.id, done="created"), person)
    return redirect_to(".game", game=table.row.id, done="created")


@blueprint.get("/games/<game>")
def game(game: str) -> Response:
    return page(
        "host/game",
        game=_summary(overview.checked_table(services(), game), signed_in_people()),
        key=spectator_token(services(), game, services().keys.host_token),
    )


@blueprint.post("/games/<game_id>")
def act_on_game(game_id: str) -> Response:
    match action := field("action"):
        case "end":
            question = words()._("End {game}?", game=game_title(game_id))
            _ask_before_closing(game_id, question, words()._("End the game"))
            close_game(services(), game_id)
        case "hand-over":
            question = words()._("Close {game} here, to hand it over?", game=game_title(game_id))
            _ask_before_closing(game_id, question, words()._("Hand the game over"))
            hand_over(services(), game_id)
        case "fresh":
            with lock_table(services(), game_id) as table:
                mail_again(table, table.seat(field("seat")))
        case "replace" | "to-bot":
            with about("name"):
                successor = BOT if action == "to-bot" else _guest() or cleaned(Guest())
            _replace(game_id, successor)
        case _:
            abort(400)
    return redirect_to(".game", game=game_id, done=action)


def _ask_before_closing(game_id: str, question: str, yes: str) -> None:
    table = load_table(services(), game_id)
    require(table.running)
    names = words().all_of(name_of(words(), seat) for seat in table.seats)
    ask_first(question, words()._("At the table: {names}.", names=names), yes=yes)


def _replace(game_id: str, successor: Guest) -> None:
    with lock_table(services(), game_id) as table:
        seat = table.seat(field("seat"))
        if seat not in table.seats:
            raise Changed
        facts = {"name": name_of(words(), seat), "game": game_title(game_id)}
        if successor.bot:
            question = words()._("Give the bot the seat that {name} has in {game}?", **facts)
            ask_first(question, yes=words()._("Give the seat to the bot"))
        elif seat.person and seat.status == "seated":
            question = words()._("Give away the seat that {name} has in {game}?", **facts)
            invited = words()._("{name} is invited to take it.", name=successor.name)
            ask_first(question, invited, yes=words()._("Invite this person"))
        replace_player(table, seat, successor, "host")
