"""Commands for incoming mail and for trying the settings."""

import logging
import os
import sys
from collections.abc import Iterator
from typing import NoReturn

import click

from pbem.backups.opening import StoreVanished
from pbem.cli.common import ENGLISH, open_parts, start_logging, store_unavailable
from pbem.mail.doctor.findings import Finding
from pbem.mail.doctor.store import store_finding
from pbem.mail.receiving.pipe import read_piped
from pbem.service.copies import count_games
from pbem.settings import BadSetting
from pbem.setup.checkup import examine
from pbem.store.database import StoreUnavailable
from pbem.store.retirement import Retired
from pbem.store.schema import NewerStore

_EX_TEMPFAIL = 75  # of sysexits.h; on any other failure a mail server bounces the move

logger = logging.getLogger(__name__)


class _NeverBouncing(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            _put_off(error.format_message())

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except StoreUnavailable as error:
            _put_off(store_unavailable(error))
        except (BadSetting, NewerStore, OSError) as error:
            _put_off(str(error))
        except Exception:
            logger.exception("incoming mail could not be taken")
            _put_off("an unexpected error")


def _put_off(cause: str) -> NoReturn:
    click.echo(f"Try this mail again later: {cause}", err=True)
    sys.exit(_EX_TEMPFAIL)


@click.command(cls=_NeverBouncing)
@click.option("--sender", metavar="ADDRESS", help="The envelope's sender, else $SENDER.")
@click.option(
    "--recipient",
    "recipients",
    metavar="ADDRESS",
    multiple=True,
    envvar="RECIPIENT",
    help="The envelope's recipient, else $RECIPIENT.",
)
def receive(sender: str | None, recipients: tuple[str, ...]) -> None:
    """Take one mail from standard input.

    Exits with 0 once its outcome is stored, and otherwise with 75, which means: try again later.
    """
    start_logging(logging.WARNING)
    raw, mbox_sender = read_piped(sys.stdin.buffer)
    parts = open_parts()
    # A mail server passes on no settings, and a new, empty store would swallow every move.
    if parts.settings.inbound_url is None and not count_games(parts.services):
        raise BadSetting("inbound_url", "is not set; give this command the server's PBEM_CONFIG")
    if sender is None:  # an empty one is the sign of a bounce, and click would take it for unset
        sender = os.environ.get("SENDER", mbox_sender)
    click.echo(parts.receiver.receive(raw, sender, recipients))


@click.command()
@click.option(
    "--wait",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    default=60,
    show_default=True,
    help="How long a mail may take to come back.",
)
def doctor(wait: float) -> None:
    """Try the store, the links and mail, and say what to fix."""
    start_logging(logging.WARNING)
    faults = 0
    for finding in _findings(wait):
        click.echo(finding)
        faults += finding.verdict == "FIX"
    click.echo(f"To fix: {faults}." if faults else "All is well.")
    sys.exit(1 if faults else 0)


def _findings(wait: float) -> Iterator[Finding]:
    try:
        yield from examine(open_parts(), wait)
    except BadSetting as error:
        yield Finding("FIX", "Settings", str(error))
    except (StoreVanished, Retired) as error:  # these name the next step themselves
        yield Finding("FIX", "Store", str(error))
    except StoreUnavailable as error:
        yield store_finding(ENGLISH, error)
    except NewerStore as error:
        yield Finding("FIX", "Store", f"{error}. Check PBEM_DATABASE_URL or PBEM_DATA_DIR.")


COMMANDS = (receive, doctor)
