"""Commands for a club: members, seasons, standings and its chat."""

import json
from typing import Any, BinaryIO

import click

from pbem.actions.host.club import (
    Imported,
    ImportMembers,
    RemoveMember,
    SetChat,
    SetInviting,
    SetJoining,
    StartSeason,
)
from pbem.cli.common import ENGLISH, TITLE, YES, as_host, open_parts, run_action
from pbem.cli.games import pace_from, pace_options
from pbem.present.club import bad_rows_in_words, standing_in_words, standings_csv, standings_rows
from pbem.service.club import spreadsheet
from pbem.service.club.joining import join_code
from pbem.service.club.members import member_list
from pbem.service.club.ratings import count_finished_games, rebuild_standings, standings_of
from pbem.service.club.seasons import SeasonPlan, season_named
from pbem.service.games.loading import load_table
from pbem.service.games.table import Table
from pbem.service.people.lookup import known_person
from pbem.store.standings import all_time

_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


@click.group()
def members() -> None:
    """Import, list and remove the club's members."""


@members.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
def import_list(file: BinaryIO, dry_run: bool) -> None:
    """Add and update members from CSV, TSV or xlsx. No mail is sent."""
    try:
        rows = spreadsheet.read_members(file.read(spreadsheet.MAX_BYTES + 1))
        outcome = run_action(as_host(), ImportMembers(tuple(rows), dry_run))
    except spreadsheet.BadRows as error:
        lines = ["Nothing was imported.", *bad_rows_in_words(ENGLISH, error)]
        raise click.ClickException("\n".join(lines)) from None
    assert isinstance(outcome, Imported)
    for change in (changes := outcome.changes):
        guest = change.guest
        click.echo(f"{change.what:9}  {guest.name} <{guest.email}> {guest.language or ''}".rstrip())
    click.echo("A dry run: nothing was changed." if dry_run else f"Rows imported: {len(changes)}.")


@members.command("list")
@_JSON
def list_members(as_json: bool) -> None:
    """List the members."""
    services = open_parts().services
    rows = [
        {"name": member.name, "email": person.email, "language": services.language_of(person)}
        for member, person in member_list(services)
    ]
    if as_json:
        _print_json(rows)
    else:
        click.echo("".join("{name} <{email}> {language}\n".format(**row) for row in rows), nl=False)


@members.command()
@click.argument("address")
@YES
def remove(address: str, yes: bool) -> None:
    """Take someone out of the club and of later rounds. Their games go on."""
    host = as_host()
    run_action(host, RemoveMember(known_person(host.services, address).id), yes)
    click.echo("Removed.")


@members.command("join-link")
@click.option("--revoke", is_flag=True, help="End the link, and every request that waits.")
def join_link(revoke: bool) -> None:
    """Print the link by which newcomers join."""
    run_action(as_host(), SetJoining(not revoke))
    parts = open_parts()
    click.echo("Revoked." if revoke else parts.links.join(join_code(parts.services)))


@members.command("may-invite")
@click.argument("allowed", type=bool, metavar="yes|no")
def may_invite(allowed: bool) -> None:
    """Say whether players may invite new addresses to their own games."""
    run_action(as_host(), SetInviting(allowed))
    click.echo("Saved.")


@click.group()
def season() -> None:
    """Run a league."""


@season.command()
@click.argument("name")
@click.option("--rounds", type=int, required=True)
@click.option("--table", "size", type=int, required=True, help="Players at a table.")
@click.option("--days", type=int, help="After so many, a round's games are scored as they stand.")
@click.option("--start", "vouched", is_flag=True, help="Skip the invitations, in every round.")
@TITLE
@pace_options
@_JSON
def start(
    name: str,
    rounds: int,
    size: int,
    days: int | None,
    vouched: bool,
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
    )
    host = as_host()
    games = run_action(host, StartSeason(plan)).games
    tables = [load_table(host.services, game) for game in games]
    if as_json:
        _print_json([{"game": table.row.id, "players": _addresses(table)} for table in tables])
    else:
        for table in tables:
            click.echo(f"{table.row.id}  {', '.join(seat.name for seat in table.seats)}")


def _addresses(table: Table) -> list[str]:
    return [person.email for seat in table.seats if (person := table.person(seat))]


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
        _print_json(standings_rows(lines))
    elif form == "csv":
        click.echo(standings_csv(lines), nl=False)
    else:
        for place, line in enumerate(lines, 1):
            click.echo(standing_in_words(ENGLISH, place, line))


@click.command()
@click.argument("url", metavar="URL|off")
@click.option("--turns", is_flag=True, help="Tell it whose turn it is, too.")
def chat(url: str, turns: bool) -> None:
    """Set the club's chat channel, by its Apprise URL."""
    run_action(as_host(), SetChat("" if url == "off" else url, turns))
    click.echo("Saved.")


COMMANDS = (members, season, standings, chat)
