"""The host's page. Its link is its key, so it needs no cookie."""

from typing import Any

from flask import Blueprint, Response, abort, g, request

from pbem.mail.erasing import erase_person
from pbem.present.names import game_title, name_of
from pbem.present.problems import problem_in_words
from pbem.present.status import status_line
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.service import overview
from pbem.service.games.ending import close_game, hand_over
from pbem.service.games.loading import lock_table
from pbem.service.games.pace import mail_again
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import MAX_HOURS, NewGame, create_game, hours_from, replace_player
from pbem.service.games.table import Table
from pbem.service.inputs import whole_number
from pbem.service.keys import same
from pbem.service.notifications import outbox
from pbem.service.people.addresses import offer_address
from pbem.service.people.preferences import suggest_timezone
from pbem.service.people.tokens import spectator_token
from pbem.service.problems import Problem
from pbem.store.games import Pace
from pbem.store.people import Person
from pbem.web.context import field, page, redirect_to, services, speak_to, web_parts, words, zone
from pbem.web.cookies import sign_in, signed_in_people
from pbem.web.errors import DeadLink, status_of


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
def home(status_code: int = 200, error: str = "") -> Response:
    number = min(max(request.args.get("page", 0, type=int), 0), 10**6)
    signed_in = signed_in_people()
    games = [_summary(table, signed_in) for table in overview.games(services(), number)]
    return page(
        "host/home",
        status_code,
        error=error,
        typed=request.form,
        games=games,
        next_page=number + 1 if len(games) == overview.PAGE else None,
        mail_report=overview.mail_report(services()),
        languages=[words_in(language) for language in LANGUAGES],
        pace=Pace(),
    )


@blueprint.post("")
def act() -> Response:
    try:
        match action := field("action"):
            case "new":
                return _new_game()
            case "retry":
                outbox.retry(services(), field("mail"))
            case "new-address":
                offer_address(services(), field("old"), field("email"))
            case "erase":
                erase_person(services(), web_parts().mailbox, field("email"))
            case _:
                abort(400)
    except Problem as problem:
        return home(status_of(problem), problem_in_words(words(), problem))
    return redirect_to(".home", done=action)


def _guest(suffix: str = "") -> Guest | None:
    name, email = field(f"name{suffix}").strip(), field(f"email{suffix}").strip()
    return Guest(name, email, field(f"language{suffix}") or None) if name or email else None


def _new_game() -> Response:
    """The first row is the host's own, who need not be invited."""
    host = _guest("0")
    guests = [host, *map(_guest, "1234"), *[BOT] * whole_number(field("bots") or "0", 0, 4)]
    pace = Pace(
        whole_number(field("turn_hours"), 1, MAX_HOURS),
        hours_from(field("reminder_hours")),
        "bot" if field("on_timeout") == "bot" else "wait",
    )
    plan = NewGame(tuple(filter(None, guests)), field("rules"), "start" in request.form, pace)
    table = create_game(services(), plan, first_accepts=host is not None)
    if host and (person := table.person(table.seats[0])):
        suggest_timezone(services(), person.id, field("timezone"))
        if len(table.players) == 1 and table.row.status == "playing":  # alone with the bot
            return sign_in(redirect_to("game.show", key=table.seats[0].id), person)
        return sign_in(redirect_to(".game", game=table.row.id, done="created"), person)
    return redirect_to(".game", game=table.row.id, done="created")


@blueprint.get("/games/<game>")
def game(game: str, status_code: int = 200, error: str = "") -> Response:
    return page(
        "host/game",
        status_code,
        error=error,
        game=_summary(overview.checked_table(services(), game), signed_in_people()),
        key=spectator_token(services(), game, services().keys.host_token),
    )


@blueprint.post("/games/<game_id>")
def act_on_game(game_id: str) -> Response:
    try:
        match action := field("action"):
            case "end":
                close_game(services(), game_id)
            case "hand-over":
                hand_over(services(), game_id)
            case "fresh":
                with lock_table(services(), game_id) as table:
                    mail_again(table, table.seat(field("seat")))
            case "replace" | "to-bot":
                successor = BOT if action == "to-bot" else _guest() or Guest()
                with lock_table(services(), game_id) as table:
                    replace_player(table, table.seat(field("seat")), successor, "host")
            case _:
                abort(400)
    except Problem as problem:
        return game(game_id, status_of(problem), problem_in_words(words(), problem))
    return redirect_to(".game", game=game_id, done=action)
