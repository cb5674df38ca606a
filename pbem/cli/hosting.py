"""What the host's page does, from the command line."""

from itertools import count

import click

from pbem.actions.host.games import EndGame, GiveSeatToBot, GiveSeatToPerson, MailAgain
from pbem.actions.host.people import (
    CancelAddress,
    Erase,
    OfferAddress,
    ResumeAllAddresses,
    RetryAllMail,
    RetryMail,
)
from pbem.cli.common import ENGLISH, GAME, YES, as_host, guest_from, open_parts, run_action
from pbem.log.chain import iso_time
from pbem.present.names import game_name, name_of
from pbem.present.remedies import remedy
from pbem.present.status import status_line
from pbem.service import overview
from pbem.service.games.table import Table
from pbem.service.inputs import clean_email
from pbem.service.notifications.incoming import mail_set_aside
from pbem.service.people.addresses import code_of, offered_by_host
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
            click.echo(f"{table.row.id}  {game_name(table.row.id)}  {status}")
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
    host = as_host()
    if show:
        if (raw := mail_set_aside(host.services, show)) is None:
            raise click.BadParameter("no such mail is set aside", param_hint="--show")
        click.echo(raw, nl=False)
        return
    if retry:
        run_action(host, RetryMail(retry))
    if resume_all:
        click.echo(f"Addresses resumed: {run_action(host, ResumeAllAddresses()).number}.")
    if retry_all:
        click.echo(f"Mails to be tried again: {run_action(host, RetryAllMail()).number}.")
    report = overview.mail_report(host.services)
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
    run_action(host := as_host(game), MailAgain())
    awaited = MailAgain().seats(host)
    click.echo(f"Mail is on its way to: {', '.join(seat.name for seat in awaited) or 'nobody'}.")


@click.command()
@GAME
@click.argument("who", metavar="COLOUR|ADDRESS")
@click.argument("successor", metavar='"NAME <ADDRESS>"|bot')
@YES
def replace(game: str, who: str, successor: str, yes: bool) -> None:
    """Invite someone else to a seat, or give it to the bot."""
    host, guest = as_host(game), guest_from(successor)
    seat = _seat(host.table, who).id
    action = (
        GiveSeatToBot(seat, guest) if guest.bot else GiveSeatToPerson(seat, guest.name, guest.email)
    )
    run_action(host, action, yes)
    click.echo(status_line(ENGLISH, host.table, host.services.timezone))


@click.command("set-address")
@click.argument("old", required=False)
@click.argument("new", required=False)
@click.option("--cancel", is_flag=True, help="Withdraw what was offered to OLD.")
def set_address(old: str | None, new: str | None, cancel: bool) -> None:
    """Offer a player a new address, and list those that wait."""
    host = as_host()
    if old and cancel and not new:
        run_action(host, CancelAddress(old))
    elif old and new and not cancel:
        run_action(host, OfferAddress(old, new))
    elif old or cancel:
        raise click.UsageError("give OLD and NEW, or OLD and --cancel, or nothing")
    waiting = offered_by_host(host.services)
    for person, pending in waiting:
        state = "has answered" if pending.mailbox_agrees else "is asked to confirm itself"
        click.echo(f"{person.email} → {pending.email}, which {state}.")
        if not pending.player_agrees:
            click.echo(
                "  The player must say yes too. If they cannot read their old mailbox, tell them "
                f"the code {code_of(host.services, pending)}, but not by mail to the new one."
            )
    if not waiting:
        click.echo("No new address is waiting.")


@click.command()
@GAME
@YES
def end(game: str, yes: bool) -> None:
    """End or cancel a game, with no result."""
    click.echo(EndGame.report(ENGLISH, run_action(as_host(game), EndGame(), yes)))


@click.command()
@click.argument("address")
@YES
def erase(address: str, yes: bool) -> None:
    """Erase a person's name, addresses, talk and mail."""
    run_action(as_host(), Erase(address), yes, insist=True)
    click.echo("Erased. Backups that you made yourself still hold their data.")


COMMANDS = (host_link, games, outbox_command, resend, replace, set_address, end, erase)
