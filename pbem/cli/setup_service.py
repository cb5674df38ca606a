"""The last step of `pbem setup`, which starts the server now and after each restart."""

import os
import sys
from contextlib import closing
from pathlib import Path

import click

from pbem.bootstrap import assemble
from pbem.cli.common import own_command
from pbem.cli.interview import Interview
from pbem.settings import load_settings
from pbem.setup import autostart


def offer_to_start(interview: Interview, config: Path) -> None:
    wanted = interview.options["service"]
    if wanted is None and autostart.is_possible():
        wanted = interview.agrees("Start the server now, and after each restart?", False)
    if not wanted:
        click.echo(f"Start the server, or restart it, with `make run` or `{own_command()} serve`.")
        return
    environment = {
        name: text
        for name, text in os.environ.items()
        if name.startswith("PBEM_") or name == "SSL_CERT_FILE"
    } | {"PBEM_CONFIG": str(config)}
    settings = load_settings(environment)
    try:
        notes = autostart.install(environment | {"PBEM_DATA_DIR": str(settings.data_dir.resolve())})
    except autostart.NotInstalled as error:
        raise click.ClickException(
            f"The settings are saved, but the service is not installed: {error}\n"
            f"Start the server yourself, with `{own_command()} serve`."
        ) from None
    click.echo(f"The service is started. {notes}")
    if sys.stdout.isatty():
        with closing(assemble(settings)) as parts:
            click.echo(f"\nOpen the host's page to start a game:\n\n    {parts.links.host()}\n")
