"""The page of a season or of the ratings, which members and the host both have."""

from typing import Any

from flask import Response, request

from pbem.games.titles import titles
from pbem.present.club import standings_csv
from pbem.present.league import progress_in_words, rules_in_words
from pbem.present.rounds import round_report
from pbem.service.club.overview import all_seasons
from pbem.service.club.standings import standings_of
from pbem.store.club import Season
from pbem.store.people import Person
from pbem.store.standings import ALL_TIME, all_time
from pbem.web.context import page, services, words, zone

LINES_A_PAGE, TABLES_A_PAGE = 50, 20


def _number(name: str, low: int, high: int, usual: int) -> int:
    return min(max(request.args.get(name, usual, type=int), low), high)


def standings_page(
    template: str, chosen: str | None, person: Person | None, **context: Any
) -> Response:
    """Without a choice, it is the latest season's."""
    seasons = all_seasons(services())
    chosen = (seasons[0].id if seasons else ALL_TIME) if chosen is None else chosen
    season = next((each for each in seasons if each.id == chosen), None)
    rated = {all_time(name): each for name, each in titles().items()}
    key = chosen if season or chosen in rated else ALL_TIME
    if request.args.get("format") == "csv":
        response = Response(standings_csv(standings_of(services(), key)), mimetype="text/csv")
        response.headers.set("Content-Disposition", "attachment", filename="standings.csv")
        return response
    skipped = _number("skip", 0, 10**6, 0)
    lines = standings_of(services(), key, LINES_A_PAGE + 1, skipped)
    return page(
        template,
        person=person,
        seasons=seasons,
        season=season,
        key=key,
        rated=rated,
        lines=lines[:LINES_A_PAGE],
        more=skipped + LINES_A_PAGE if len(lines) > LINES_A_PAGE else None,
        **(_about(season, person) if season else {}),
        **context,
    )


def _about(season: Season, person: Person | None) -> dict[str, Any]:
    number, first = _number("round", 1, season.round, season.round), _number("tables", 0, 10**6, 0)
    shown = slice(first, first + TABLES_A_PAGE)
    report = round_report(
        words(), services(), season, number, zone(), shown, person.id if person else None
    )
    return {
        "progress": progress_in_words(words(), services(), season, zone()),
        "rules": rules_in_words(words(), season),
        "round": report,
        "more_tables": shown.stop if report.count > shown.stop else None,
    }
