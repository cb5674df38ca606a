"""Commands for a club's seasons and standings."""

import json
import sys
from typing import Any

import click

from pbem.actions.action import Action
from pbem.actions.actor import Actor
from pbem.actions.host.league import (
    AddLatecomer,
    EndSeason,
    ExtendRound,
    ReplaceEntrant,
    RuleOnTable,
    StartSeason,
    StopSeason,
)
from pbem.cli.common import ENGLISH, GAME, TITLE, YES, as_host, open_parts, run_action
from pbem.cli.games import pace_from, pace_options
from pbem.present.club import standing_in_words, standings_csv, standings_rows
from pbem.present.league import progress_in_words, round_in_words
from pbem.present.names import name_of
from pbem.present.rounds import round_report, table_in_words
from pbem.service.club.organising import seats_in_round
from pbem.service.club.ratings import count_finished_games, rebuild_standings
from pbem.service.club.results import entrants
from pbem.service.club.seasons import USUAL_MAIL_LIMIT, SeasonPlan, season_named
from pbem.service.club.standings import standings_of
from pbem.service.games.loading import load_table
from pbem.service.games.table import Table
from pbem.service.inputs import clean_email, whole_number
from pbem.service.people.lookup import known_person
from pbem.store.standings import all_time

JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


@click.group()
def season() -> None:
    """Run a league."""


@season.command()
@click.argument("name")
@click.option("--rounds", type=int, required=True)
@click.option("--table", "size", type=int, help="Players at a table; otherwise all its seats.")
@click.option("--days", type=int, help="After so many, a round's unfinished games end.")
@click.option("--start", "vouched", is_flag=True, help="Skip the invitations, in every round.")
@click.option("--mail-limit", default=USUAL_MAIL_LIMIT, help="What the provider takes in a day.")
@YES
@TITLE
@pace_options
@JSON
def start(
    name: str,
    rounds: int,
    size: int | None,
    days: int | None,
    vouched: bool,
    mail_limit: int,
    yes: bool,
    title: str,
    as_json: bool,
    **pace: Any,
) -> None:
    """Seat all members for the first round."""
    plan = SeasonPlan(
        name=name,
        rounds=rounds,
        table_size=size,
        vouched=vouched,
        days=days,
        pace=pace_from(**pace),
        title=title,
        mail_limit=mail_limit,
    )
    host, action = as_host(), StartSeason(plan)
    if (yes or not sys.stdin.isatty()) and action.asks_first(host):
        click.echo("\n".join(action.confirmation(ENGLISH, host).details), err=True)
    games = run_action(host, action, yes).games
    tables = [load_table(host.services, game) for game in games]
    if as_json:
        print_json([{"game": table.row.id, "players": _addresses(table)} for table in tables])
    else:
        for table in tables:
            click.echo(f"{table.row.id}  {', '.join(name_of(ENGLISH, e) for e in table.seats)}")


def _addresses(table: Table) -> list[str]:
    return [person.email for seat in table.seats if (person := table.person(seat))]


@season.command()
@click.argument("name")
def show(name: str) -> None:
    """Print every round's tables, and who is stuck."""
    services = open_parts().services
    found, zone = season_named(services, name), services.timezone
    click.echo(progress_in_words(ENGLISH, services, found, zone))
    for number in range(1, found.round + 1):
        report = round_report(ENGLISH, services, found, number, zone, slice(None))
        click.echo(f"\n{round_in_words(ENGLISH, found, number)}. {report.byes}".rstrip())
        for table in report.tables:
            click.echo(f"{table.game}  {table_in_words(ENGLISH, table)}")


def _run(host: Actor, action: Action, yes: bool = False) -> None:
    click.echo(action.report(ENGLISH, run_action(host, action, yes)))


@season.command()
@click.argument("name")
@click.option("--days", type=int, required=True)
def extend(name: str, days: int) -> None:
    """Move the current round's last day."""
    _run(host := as_host(), ExtendRound(season_named(host.services, name).id, days))


@season.command()
@click.argument("name")
@YES
def end(name: str, yes: bool) -> None:
    """Make the current round the last."""
    _run(host := as_host(), EndSeason(season_named(host.services, name).id), yes)


@season.command()
@click.argument("name")
@YES
def stop(name: str, yes: bool) -> None:
    """End the season now. Its running games count for nobody."""
    _run(host := as_host(), StopSeason(season_named(host.services, name).id), yes)


def _newcomer(host: Actor, typed: str) -> dict[str, str]:
    name, address = typed.rpartition("<")[0].strip(), clean_email(typed)
    if name:
        return {"name": name, "email": address}
    return {"member": known_person(host.services, address).id}


@season.command()
@click.argument("name")
@click.argument("newcomer", metavar='ADDRESS|"NAME <ADDRESS>"')
def add(name: str, newcomer: str) -> None:
    """Add a latecomer, or bring back someone who sits out."""
    host = as_host()
    _run(host, AddLatecomer(season_named(host.services, name).id, **_newcomer(host, newcomer)))


@season.command()
@click.argument("name")
@click.argument("address")
@click.argument("newcomer", metavar='ADDRESS|"NAME <ADDRESS>"')
@YES
def replace(name: str, address: str, newcomer: str, yes: bool) -> None:
    """Give a member's seat in this round, and their place in later ones, to someone else."""
    host = as_host()
    found, person = season_named(host.services, name), known_person(host.services, address).id
    seats = seats_in_round(host.services, found)
    seat = next((each.id for each in seats if each.person == person), "")
    _run(host, ReplaceEntrant(found.id, seat=seat, **_newcomer(host, newcomer)), yes)


_REASON = click.option("--reason", required=True, help="The members see it.")


@season.command()
@GAME
@click.argument("places", nargs=-1, required=True, metavar="ADDRESS=PLACE...")
@_REASON
@YES
def correct(game: str, places: tuple[str, ...], reason: str, yes: bool) -> None:
    """Set a table's result. Whoever is not named gets no points."""
    host, ranks = as_host(), {}
    seats = {seat.person: seat.id for seat in entrants(load_table(host.services, game))}
    for address, _, place in (each.rpartition("=") for each in places):
        seat = seats.get(known_person(host.services, address or place).id, "")
        ranks[seat] = whole_number(place, 1, 4)
    _run(host, RuleOnTable(game, ranks, reason), yes)


@season.command()
@GAME
@_REASON
@YES
def void(game: str, reason: str, yes: bool) -> None:
    """Make a table count for nobody."""
    _run(as_host(), RuleOnTable(game, {}, reason), yes)


@click.command()
@click.option("--season", "name", metavar="NAME", help="Otherwise all rated games, by rating.")
@click.option("--format", "form", type=click.Choice(["text", "csv", "json"]), default="text")
@click.option("--rebuild", is_flag=True, help="First work everything out afresh from the logs.")
@TITLE
def standings(name: str | None, form: str, rebuild: bool, title: str) -> None:
    """Print the standings, best first."""
    services = open_parts().services
    (rebuild_standings if rebuild else count_finished_games)(services)
    lines = standings_of(services, season_named(services, name).id if name else all_time(title))
    if form == "json":
        print_json(standings_rows(lines))
    elif form == "csv":
        click.echo(standings_csv(lines), nl=False)
    else:
        for line in lines:
            click.echo(standing_in_words(ENGLISH, line))
