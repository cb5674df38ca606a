"""`pbem setup`: from a mail account to settings that are known to work."""

import logging
import os
import sys
from contextlib import closing
from dataclasses import replace
from email.utils import parseaddr
from pathlib import Path
from typing import Any

import click

from pbem.backups.phrase import WrongPhrase
from pbem.bootstrap import assemble
from pbem.cli.backups import ask_for_phrase, local_time, report_restore, show_phrase
from pbem.cli.common import next_line, own_command, start_logging
from pbem.cli.interview import Account, Interview
from pbem.settings import config_path, load_settings
from pbem.setup import autostart
from pbem.setup.providers import PROVIDERS
from pbem.setup.settings_file import SettingsFile
from pbem.setup.trial import AccountTrial, SignInFailed, TrialFailed, variable_of

_TRIES = 3  # for a password or a phrase that is typed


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
        _offer_backup(interview, trial)
        changes = _with_carried_settings(interview, trial, changes)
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
    _start(interview, file.path)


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
    tries_left = _TRIES if is_typed else 1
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


def _offer_backup(interview: Interview, trial: AccountTrial) -> None:
    """This comes before the trial mail, as waiting for that takes in the players' replies too."""
    options = interview.options
    if options["no_restore"] or not (copy := trial.backup_to_offer()):
        return None
    click.echo(f"This mailbox holds a backup of your games, of {local_time(copy.name.taken)}.")
    if not (options["phrase_file"] or interview.agrees("Go on with those games here?", True)):
        return None

    def phrase() -> str:
        if options["phrase_file"]:
            return next_line(options["phrase_file"])
        if options["yes"]:
            raise click.UsageError("with --yes, give --phrase-file or --no-restore too")
        return ask_for_phrase()

    tries_left = 1 if options["phrase_file"] else _TRIES
    while True:
        try:
            return report_restore(trial.restore(copy, phrase))
        except WrongPhrase as error:
            if not (tries_left := tries_left - 1):
                raise
            click.ClickException(str(error)).show()


def _with_carried_settings(
    interview: Interview, trial: AccountTrial, changes: dict[str, Any]
) -> dict[str, Any]:
    """What a restore has brought along counts as the last answers, where the file has none."""
    file = interview.file
    carried = trial.carried_settings(file.path.parent)
    carried = {name: value for name, value in carried.items() if name not in file.values}
    file.values |= carried
    if parseaddr(str(carried.get("mail_from")))[1] == changes["mail_from"]:
        changes = changes | {"mail_from": carried["mail_from"]}  # it has the sender's name too
    return carried | changes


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


def _start(interview: Interview, config: Path) -> None:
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


COMMANDS = (setup,)
