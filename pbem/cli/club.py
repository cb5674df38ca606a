"""Commands for a club: its members and its chat."""

from typing import BinaryIO

import click

from pbem.actions.host.club import (
    Imported,
    ImportMembers,
    RemoveMember,
    SetChat,
    SetInviting,
    SetJoining,
)
from pbem.cli.common import ENGLISH, YES, as_host, open_parts, run_action
from pbem.cli.league import JSON, print_json, season, standings
from pbem.present.club import bad_rows_in_words, change_notes
from pbem.present.problems import problem_in_words
from pbem.service.club import spreadsheet
from pbem.service.club.joining import join_code
from pbem.service.club.members import member_list
from pbem.service.people.lookup import known_person


@click.group()
def members() -> None:
    """Import, list and remove the club's members."""


@members.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@click.option("--columns", metavar="name,surname,,email", help="For a list with no known heading.")
@click.option("--all", "everyone", is_flag=True, help="Add removed members and namesakes too.")
def import_list(file: BinaryIO, dry_run: bool, columns: str | None, everyone: bool) -> None:
    """Add and update members from CSV, TSV, xlsx or vCard. No mail is sent."""
    picked = [each.strip().lower() for each in columns.split(",")] if columns else []
    try:
        rows = spreadsheet.read_members(file.read(spreadsheet.MAX_BYTES + 1), picked)
        outcome = run_action(as_host(), ImportMembers(tuple(rows), dry_run, everyone))
    except spreadsheet.BadRows as error:
        lines = ["Nothing was imported.", *bad_rows_in_words(ENGLISH, error)]
        raise click.ClickException("\n".join(lines)) from None
    except spreadsheet.NoHeading as error:
        advice = f"Or give their order with --columns, from: {','.join(spreadsheet.COLUMNS)}"
        raise click.ClickException(f"{problem_in_words(ENGLISH, error)}\n{advice}") from None
    assert isinstance(outcome, Imported)
    for change in outcome.changes:
        guest, what = change.row.guest, "left out" if change.is_left_out else change.what
        line = f"{what:9}  {guest.name} <{guest.email}> {change.language}"
        click.echo("  ".join([line, *change_notes(ENGLISH, change)]))
    imported = sum(not each.is_left_out for each in outcome.changes)
    if imported < len(outcome.changes):
        click.echo("--all adds those who are left out.")
    click.echo("A dry run: nothing was changed." if dry_run else f"Rows imported: {imported}.")


@members.command("list")
@JSON
def list_members(as_json: bool) -> None:
    """List the members."""
    services = open_parts().services
    rows = [
        {"name": member.name, "email": person.email, "language": services.language_of(person)}
        for member, person in member_list(services)
    ]
    if as_json:
        print_json(rows)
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


@click.command()
@click.argument("url", metavar="URL|off")
@click.option("--turns", is_flag=True, help="Tell it whose turn it is, too.")
def chat(url: str, turns: bool) -> None:
    """Set the club's chat channel, by its Apprise URL."""
    run_action(as_host(), SetChat("" if url == "off" else url, turns))
    click.echo("Saved.")


COMMANDS = (members, season, standings, chat)
