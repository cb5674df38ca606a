"""`pbem setup`: from a mail account to settings that are known to work."""

import logging
import os
from dataclasses import replace
from typing import Any

import click

from pbem.cli.backups import show_phrase
from pbem.cli.common import start_logging
from pbem.cli.interview import TRIES, Account, Interview
from pbem.cli.setup_backup import offer_backup, with_carried_settings
from pbem.cli.setup_service import offer_to_start
from pbem.settings import config_path
from pbem.setup.providers import PROVIDERS
from pbem.setup.settings_file import SettingsFile
from pbem.setup.trial import AccountTrial, SignInFailed, TrialFailed, variable_of


@click.command()
@click.option("--address", help="The mail account that the games write from.")
@click.option(
    "--password-file",
    type=click.File("rb"),
    help="Read the password from this file's first line; - is standard input.",
)
@click.option("--provider", type=click.Choice(list(PROVIDERS)), help="For a domain of your own.")
@click.option("--imap", metavar="SERVER", help="NAME[:PORT], or a URL without the password.")
@click.option("--smtp", metavar="SERVER", help="Likewise.")
@click.option("--user", help="The name to sign in with, if it is not the address.")
@click.option("--client-id", help="Sign in by OAuth, through this app of yours at Microsoft.")
@click.option("--authority", metavar="URL", help="Where to sign in, for an app of one tenant.")
@click.option("--host-email", metavar="ADDRESS", help="Where you are told of trouble.")
@click.option("--base-url", metavar="URL", help="This server's public address.")
@click.option("--mail-only", is_flag=True, help="There is no public address.")
@click.option(
    "--games-only/--no-games-only",
    default=None,
    help="The account holds no mail of your own, so all of it may be read.",
)
@click.option("--service/--no-service", default=None, help="Start now, and after each restart.")
@click.option(
    "--wait",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    default=90,
    show_default=True,
    help="How long the trial mail may take.",
)
@click.option(
    "--phrase-file",
    type=click.File("rb"),
    help="Go on with the backup in the mailbox; its recovery phrase is this file's next line.",
)
@click.option("--no-restore", is_flag=True, help="Leave a backup in the mailbox alone.")
@click.option("--yes", is_flag=True, help="Ask nothing: take the options and the last answers.")
def setup(**options: Any) -> None:
    """Connect a mail account, try it, and save the settings."""
    start_logging(logging.ERROR)
    if options["base_url"] and options["mail_only"]:
        raise click.UsageError("give --base-url or --mail-only, not both")
    file = SettingsFile(config_path(os.environ))
    interview = Interview(options, file)
    account = interview.account()
    try:
        trial, changes = _signed_in(interview, account)
        offer_backup(interview, trial)
        changes = with_carried_settings(interview, trial, changes)
        changes["plus_addresses"] = _round_trip(trial, options["wait"])
    except TrialFailed as failure:
        raise _as_error(failure) from None
    changes["host_email"] = interview.host_email(account)
    changes["base_url"] = base_url = interview.base_url()
    changes["mail_only"] = base_url is None
    changes["games_only"] = interview.games_only(account)
    file.save(changes)
    click.echo(f"Saved in {file.path}")
    if base_url is None:
        click.echo("Your friends will play by mail alone.")
    for variable in sorted(map(variable_of, changes)):
        if os.environ.get(variable):
            click.echo(f"{variable} is set, and overrides the file. Unset it.")
    show_phrase(trial.finish())
    offer_to_start(interview, file.path)


def _as_error(failure: TrialFailed) -> click.ClickException:
    return click.ClickException(f"{failure}\nNo setting was changed.")


def _signed_in(interview: Interview, account: Account) -> tuple[AccountTrial, dict[str, Any]]:
    """This returns the account's settings too, once they are seen to sign in."""
    if account.provider.domains or account.provider.oauth:
        click.echo(account.provider.advice)
    oauth, options = interview.oauth(account), interview.options
    last_sender = interview.kept("mail_from")
    is_same = last_sender and last_sender.addr_spec == account.address
    is_typed = not (oauth["oauth_client_id"] or options["password_file"] or options["yes"])
    tries_left = TRIES if is_typed else 1
    while True:
        password = "" if oauth["oauth_client_id"] else interview.password(account)
        changes: dict[str, Any] = {
            "mail_from": interview.file.values["mail_from"] if is_same else account.address,
            "smtp_url": replace(account.smtp, password=password).url,
            "inbound_url": replace(account.imap, password=password).url,
            **oauth,
        }
        trial = AccountTrial.of(interview.file, changes, os.environ)
        try:
            trial.sign_in(account.provider, click.echo)
            return trial, changes
        except SignInFailed as failure:
            if not (tries_left := tries_left - 1):
                raise
            _as_error(failure).show()


def _round_trip(trial: AccountTrial, wait: float) -> bool:
    click.echo("Sending the account a mail, and waiting for it", nl=False)
    try:
        works = trial.round_trip(wait, lambda: click.echo(".", nl=False))
    finally:
        click.echo()
    click.echo(
        f"It arrived. Plus addresses {'work' if works else 'do not work, so none are used'}."
    )
    return works


COMMANDS = (setup,)
