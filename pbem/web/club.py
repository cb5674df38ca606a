"""A player's pages for the club: their own games, open tables, standings and their record."""

from typing import Any

from flask import Blueprint, Response, abort, g, request

from pbem.present.club import open_table_in_words, standings_csv
from pbem.present.names import full_title, game_title
from pbem.present.status import status_line
from pbem.service.club import open_tables, own_games
from pbem.service.club.contacts import Contact, contact_named, contacts_of, require_member
from pbem.service.club.members import set_in_league
from pbem.service.club.ratings import rating_of, standings_of
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.seats import Guest
from pbem.service.inputs import whole_number
from pbem.service.problems import require
from pbem.store.games import Pace
from pbem.store.people import Person
from pbem.store.standings import ALL_TIME
from pbem.web.context import field, page, redirect_to, services, speak_to, words, zone
from pbem.web.cookies import is_signed_in
from pbem.web.errors import DeadLink
from pbem.web.forms.asking import ask_first
from pbem.web.forms.new_game import bots_from_form, pace_from_form
from pbem.web.forms.state import about

blueprint = Blueprint("club", __name__, url_prefix="/me/<person_id>/club")

PAGE = 50
_CONTACTS_SHOWN = 40


@blueprint.url_value_preprocessor
def _find_person(_: str | None, values: dict[str, Any] | None) -> None:
    g.person = services().store.people.get((values or {}).pop("person_id"))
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
    store = services().store
    standing = store.standings.of(ALL_TIME, person.id)
    rated = [each for each in store.placings.latest_of(person.id, PAGE) if each.rating]
    return {
        "member": store.members.get(person.id),
        "standing": standing,
        "rating": rating_of(standing),
        "placings": [(each, game_title(each.game)) for each in rated],
        "has_season": bool(store.seasons.running()),
        "open_tables": [
            (
                table,
                open_table_in_words(words(), services(), table),
                any(each.person == person.id for each in table.players),
            )
            for table in open_tables.offered_to(services(), person.id)
        ],
    }


@blueprint.post("")
def act() -> Response:
    person_id = g.person.id
    match action := field("action"):
        case "join":
            if open_tables.join_table(services(), person_id, field("table")).game:
                action = "begun"
        case "leave":
            open_tables.leave_table(services(), person_id, field("table"))
        case "league":
            set_in_league(services(), person_id, field("wanted") == "yes")
        case _:
            abort(400)
    return redirect_to("me.show", person_id=person_id, done=action)


def _choices() -> dict[str, Any]:
    contacts = contacts_of(services(), g.person.id)
    return {
        "person": g.person,
        "contacts": contacts[:_CONTACTS_SHOWN],
        "has_more_contacts": len(contacts) > _CONTACTS_SHOWN,
        "may_invite": own_games.may_invite_strangers(services()),
    }


def _picks() -> list[Contact | Guest]:
    contacts = contacts_of(services(), g.person.id)
    picks: list[Contact | Guest] = [
        each for each in contacts if f"with-{each.person}" in request.form
    ]
    with about("names"):
        picks += [
            contact_named(contacts, each) for each in field("names").split(",") if each.strip()
        ]
    if field("email").strip() or field("name").strip():
        picks.append(Guest(field("name"), field("email")))
    return [*picks, *bots_from_form()]


def _plan() -> own_games.TablePlan:
    return own_games.TablePlan(field("title"), field("rules") or "standard", pace_from_form())


@blueprint.get("/new")
def new_game() -> Response:
    return page(
        "club/new_game",
        pace=Pace(),
        is_member=bool(services().store.members.get(g.person.id)),
        **_choices(),
    )


@blueprint.post("/new")
def start() -> Response:
    if field("action") == "offer":
        open_tables.offer_table(services(), g.person.id, whole_number(field("size"), 2, 4), _plan())
        return redirect_to("me.show", person_id=g.person.id, done="offered")
    table = own_games.start_game(services(), g.person.id, _picks(), _plan())
    if table.row.status == "playing":
        return redirect_to("game.show", key=table.seats[0].id)
    return redirect_to(".table", game=table.row.id)


@blueprint.get("/tables/<game>")
def table(game: str) -> Response:
    own = load_table(services(), game)
    require(own.row.starter == g.person.id, "not-the-starter")
    return page(
        "club/table",
        table=own,
        title=full_title(own),
        status=status_line(words(), own, zone()),
        own_seat=own.seat_of(g.person.id),
        **_choices(),
    )


@blueprint.post("/tables/<game>")
def tend(game: str) -> Response:
    with lock_table(services(), game) as own:
        match action := field("action"):
            case "rename":
                own_games.rename_table(own, g.person.id, field("title"))
            case "fill":
                picks = _picks()
                require(len(picks) == 1, "pick-one")
                own_games.fill_seat(own, g.person.id, own.seat(field("seat")), picks[0])
            case "cancel":
                ask_first(
                    words()._("End {game}?", game=game_title(game)),
                    yes=words()._("Cancel the game"),
                )
                own_games.cancel_table(own, g.person.id)
            case _:
                abort(400)
    return redirect_to(".table", game=game, done=action)


@blueprint.get("/standings")
def standings() -> Response:
    require_member(services(), g.person.id)
    return standings_page("club/standings", person=g.person)


def standings_page(template: str, **context: Any) -> Response:
    seasons = services().store.seasons.newest_first()
    chosen = request.args.get("season", seasons[0].id if seasons else ALL_TIME)
    season = next((each for each in seasons if each.id == chosen), None)
    key = season.id if season else ALL_TIME
    if request.args.get("format") == "csv":
        response = Response(standings_csv(standings_of(services(), key)), mimetype="text/csv")
        response.headers.set("Content-Disposition", "attachment", filename="standings.csv")
        return response
    skipped = min(max(request.args.get("skip", 0, type=int), 0), 10**6)
    lines = standings_of(services(), key, PAGE + 1, skipped)
    more = skipped + PAGE if len(lines) > PAGE else None
    return page(
        template,
        seasons=seasons,
        season=season,
        lines=lines[:PAGE],
        skipped=skipped,
        more=more,
        **context,
    )
