"""The `pbem` command."""

import click

from pbem.cli import backups, club, games, hosting, mail, running, setup
from pbem.cli.common import Commands


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pbem")
def main() -> None:
    """Play board games by mail."""


for _module in (setup, running, backups, games, club, hosting, mail):
    for _command in _module.COMMANDS:
        main.add_command(_command)
