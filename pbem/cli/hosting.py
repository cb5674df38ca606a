"""What the host's page does, from the command line."""

from base64 import b64decode
from itertools import count

import click

from pbem.cli.common import ENGLISH, GAME, guest_from, open_parts
from pbem.log.chain import iso_time
from pbem.mail.erasing import erase_person
from pbem.present.names import game_title, name_of
from pbem.present.remedies import remedy
from pbem.present.status import status_line
from pbem.service import overview
from pbem.service.games.ending import close_game
from pbem.service.games.loading import lock_table
from pbem.service.games.pace import mail_again
from pbem.service.games.starting import replace_player
from pbem.service.games.table import Table
from pbem.service.inputs import clean_email
from pbem.service.notifications import failures
from pbem.service.people.addresses import offer_address
from pbem.service.people.lookup import known_person
from pbem.service.problems import Problem
from pbem.store.seats import Seat


@click.command("host-link")
@click.option("--token", is_flag=True, help="Print the host token for the API instead.")
def host_link(token: bool) -> None:
    """Print the link to the host's page."""
    parts = open_parts()
    click.echo(parts.services.keys.host_token if token else parts.links.host())


@click.command()
def games() -> None:
    """List the games, and who is awaited."""
    services = open_parts().services
    for page in count():
        if not (tables := list(overview.games(services, page))):
            return
        for table in tables:
            status = status_line(ENGLISH, table, services.timezone)
            click.echo(f"{table.row.id}  {game_title(table.row.id)}  {status}")
            for seat in table.seats:
                address = f" <{person.email}>" if (person := table.person(seat)) else ""
                click.echo(f"    {seat.colour or seat.status:8}  {name_of(ENGLISH, seat)}{address}")


@click.command("outbox")
@click.option("--retry", metavar="ID", help="Try this failed mail again.")
@click.option("--retry-all", is_flag=True, help="Try all failed and refused mail again.")
@click.option("--resume-all", is_flag=True, help="Mail all addresses again that had bounced.")
@click.option("--show", metavar="ID", help="Print this incoming mail that was set aside.")
def outbox_command(retry: str | None, retry_all: bool, resume_all: bool, show: str | None) -> None:
    """Show waiting mail, failures and stopped addresses."""
    services = open_parts().services
    if show:
        if (kept := services.store.set_aside.get(show)) is None:
            raise click.BadParameter("no such mail is set aside", param_hint="--show")
        click.echo(b64decode(kept.raw), nl=False)
        return
    if retry:
        failures.retry(services, retry)
    if resume_all:
        click.echo(f"Addresses resumed: {failures.resume_all(services)}.")
    if retry_all:
        click.echo(f"Mails to be tried again: {failures.retry_all(services)}.")
    report = overview.mail_report(services)
    click.echo(f"Waiting: {report.queued}. Failed: {report.failed}. {report.trouble}".rstrip())
    if report.mailbox_trouble:
        click.echo(f"Replies cannot be read: {report.mailbox_trouble}")
    for mail, address in report.stuck:
        advice = remedy(ENGLISH, mail.fault)
        click.echo(
            f"{mail.status}  {mail.id}  {address or 'host'}  {mail.error}  {advice}".rstrip()
        )
    for person in report.blocked:
        click.echo(f"{person.blocked}  {person.email}")
    for key, received, sender, error in report.set_aside:
        click.echo(f"set aside  {key}  {iso_time(received)}  {sender}  {error}")


def _seat(table: Table, who: str) -> Seat:
    """By colour or by address."""
    wanted = clean_email(who) if "@" in who else who.lower()
    for seat in table.seats:
        if wanted == seat.colour or ((person := table.person(seat)) and wanted == person.email):
            return seat
    raise Problem("no-such-seat")


@click.command()
@GAME
def resend(game: str) -> None:
    """Send a game's open turn or invitations again."""
    with lock_table(open_parts().services, game) as table:
        awaited = [seat for seat in table.seats if seat.person and overview.waits_for(table, seat)]
        for seat in awaited:
            mail_again(table, seat)
    click.echo(f"Mail is on its way to: {', '.join(seat.name for seat in awaited) or 'nobody'}.")


@click.command()
@GAME
@click.argument("who", metavar="COLOUR|ADDRESS")
@click.argument("successor", metavar='"NAME <ADDRESS>"|bot')
def replace(game: str, who: str, successor: str) -> None:
    """Invite someone else to a seat, or give it to the bot."""
    with lock_table(open_parts().services, game) as table:
        replace_player(table, _seat(table, who), guest_from(successor), "host")
    click.echo(status_line(ENGLISH, table, table.services.timezone))


@click.command("set-address")
@click.argument("old")
@click.argument("new")
def set_address(old: str, new: str) -> None:
    """Offer a player a new address."""
    offer_address(open_parts().services, old, new)
    click.echo("The new address is asked to confirm itself, and then gets the open turns.")


@click.command()
@GAME
def end(game: str) -> None:
    """End or cancel a game, with no result."""
    close_game(open_parts().services, game)
    click.echo("The game is ended.")


@click.command()
@click.argument("address")
@click.option("--yes", is_flag=True, help="Do not ask.")
def erase(address: str, yes: bool) -> None:
    """Erase a person's name, addresses, talk and mail."""
    parts = open_parts()
    person = known_person(parts.services, address)
    if not yes:
        click.confirm(
            f"Erase {person.email} for good, and give their seats to the bot?", abort=True
        )
    erase_person(parts.services, parts.mailbox, address)
    click.echo("Erased. Earlier backups still hold their data.")


COMMANDS = (host_link, games, outbox_command, resend, replace, set_address, end, erase)
