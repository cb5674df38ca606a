"""The organiser's pages: a season, and one of its tables."""

from flask import Response, abort, request

from pbem.actions.actor import Actor
from pbem.actions.host.league import ExtendRound, RuleOnTable
from pbem.present.names import name_of
from pbem.present.rounds import table_report
from pbem.service.club.organising import last_day_of, outside_round
from pbem.service.club.overview import all_seasons, season_with_id
from pbem.service.club.results import entrants, results_at
from pbem.service.club.seasons import MAX_DAYS
from pbem.service.games.loading import load_table
from pbem.service.inputs import whole_number
from pbem.service.problems import about
from pbem.store.standings import ALL_TIME
from pbem.web.acting import action_from_form, done, reads, submit
from pbem.web.context import field, page, redirect_to, services, words, zone
from pbem.web.host import as_host, host_blueprint
from pbem.web.standings import standings_page

blueprint = host_blueprint("host_league")


def _newcomers(key: str) -> list[tuple[str, str]]:
    found = season_with_id(services(), key)
    waiting = outside_round(services(), found) if found else []
    return [(member.id, f"{member.name} ({person.email})") for member, person in waiting]


@blueprint.get("/club/standings")
def standings() -> Response:
    latest = next((each.id for each in all_seasons(services())), ALL_TIME)
    return season(request.args.get("season", latest))


@blueprint.get("/club/seasons/<key>")
def season(key: str) -> Response:
    return standings_page(
        "host/standings",
        key,
        None,
        has_last_day=last_day_of(services(), key) is not None,
        newcomers=_newcomers(key),
    )


@blueprint.get("/club/seasons/<key>/<game>")
def table(key: str, game: str) -> Response:
    found, of_season = load_table(services(), game), season_with_id(services(), key)
    if of_season is None or found.row.season != key:
        abort(404)
    ranks = {each.seat.id: each.rank for each in results_at(found) if not each.fault}
    return page(
        "host/league_table",
        season=of_season,
        table=table_report(words(), found, zone()),
        entrants=[(e.id, name_of(words(), e), ranks.get(e.id, "")) for e in entrants(found)],
        seats=[(seat.id, name_of(words(), seat)) for seat in found.seats],
        newcomers=_newcomers(key),
    )


@blueprint.post("/club/seasons/<key>")
@blueprint.post("/club/seasons/<key>/<game>")
def organise(key: str, game: str = "") -> Response:
    action = action_from_form(actor := as_host(), field("action"))
    return redirect_to(".season", key=key, done=done(action, submit(actor, action)))


@reads(ExtendRound)
def _extension(actor: Actor) -> ExtendRound:
    with about("days"):
        return ExtendRound(field("season"), whole_number(field("days"), 1, MAX_DAYS))


@reads(RuleOnTable)
def _ruling(actor: Actor) -> RuleOnTable:
    typed = {name: text for name, text in request.form.items() if name.startswith("place-")}
    places = {k.removeprefix("place-"): whole_number(v, 1, 4) for k, v in typed.items() if v}
    return RuleOnTable(field("game"), {} if field("void") else places, field("reason"))
