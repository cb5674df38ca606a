"""Commands that run the server."""

import logging
import os
import sys
import webbrowser
from datetime import datetime
from functools import partial
from threading import Thread
from zoneinfo import ZoneInfo

import click

from pbem import server
from pbem.bootstrap import DEFAULT_PORT, wall_clock
from pbem.cli.common import open_parts, own_command, start_logging
from pbem.mail.receiving.inbound import read_waiting_replies
from pbem.scheduler.once import list_due, run_once
from pbem.service.copies import require_active
from pbem.service.games.bots import think_here
from pbem.service.games.outages import record_tick
from pbem.settings import find_settings

_BROWSER_SECONDS = 3


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), show_default=True)
@click.option(
    "--workers",
    default=1,
    type=click.IntRange(1, 32),
    show_default=True,
    help="Processes; each can use a core, and takes as much memory as the first.",
)
@click.option(
    "--open",
    "opens",
    is_flag=True,
    help="Open the host's page, also of a server that runs already.",
)
@click.option("--service", is_flag=True, help="Stand by while a server runs already.")
def serve(host: str, port: int, workers: int, opens: bool, service: bool) -> None:
    """Run pages, API, scheduler and mail."""
    how = server.Serving(host, port, workers, is_attended=opens, is_service=service)
    server.serve(os.environ, how, partial(start_logging, logging.INFO), partial(_announce, opens))


def _announce(opens: bool, link: str) -> None:
    if sys.stdout.isatty():  # anything else may be a log, and the link is a key
        click.echo(f"\nOpen the host's page to start a game:\n\n    {link}\n")
    else:
        click.echo(f"“{own_command()} host-link” prints the link to the host's page.")
    if opens and _has_screen():  # opening may last as long as the browser runs
        opening = Thread(target=webbrowser.open, args=[link], daemon=True)
        opening.start()
        opening.join(_BROWSER_SECONDS)


def _has_screen() -> bool:
    """Without one, a browser for the terminal would take that over."""
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return named or sys.platform in ("win32", "darwin")


@click.command()
@click.option("--now", metavar="TIME", help="An ISO time. With no offset, it is in PBEM_TIMEZONE.")
@click.option("--dry-run", is_flag=True, help="Only say what is due.")
def tick(now: str | None, dry_run: bool) -> None:
    """Do once what is due, and send its mail."""
    start_logging(logging.WARNING)
    instant = _instant(now) if now else None
    parts = open_parts(wall_clock if instant is None else lambda: instant)
    services = parts.services
    require_active(services)
    if not (dry_run or now):
        record_tick(services)
    if not dry_run:
        click.get_current_context().call_on_close(parts.back_up_if_due)  # even if no mail can go
        read_waiting_replies(parts.settings.inbound_url, parts.receiver)
    lines = (
        list_due(services, not now) if dry_run else run_once(services, parts.postman, think_here)
    )
    for line in lines:
        click.echo(f"(dry run) {line}" if dry_run else line)


def _instant(text: str) -> int:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        if not 2000 <= moment.year < 3000:
            raise ValueError
    except ValueError:
        raise click.BadParameter(
            "must look like 2027-01-05T18:00:00Z", param_hint="--now"
        ) from None
    zone = moment.tzinfo or ZoneInfo(find_settings(os.environ).timezone)
    return int(moment.replace(tzinfo=zone).timestamp())


COMMANDS = (serve, tick)
