"""`pbem setup`: from a mail account to settings that are known to work."""

import logging
import os
import sys
from typing import Any

import click

from pbem.cli.common import open_parts, own_command, start_logging
from pbem.cli.interview import TRIES, Interview
from pbem.cli.setup_backup import offer_backup
from pbem.present.backups import backup_news
from pbem.resources import LANGUAGES
from pbem.settings import config_path, variable_of
from pbem.setup import autostart
from pbem.setup.account import Account
from pbem.setup.providers import PROVIDERS
from pbem.setup.settings_file import SettingsFile
from pbem.setup.trial import WAIT_SECONDS, AccountTrial, SignInFailed, TrialFailed
from pbem.translator import Translator


@click.command()
@click.option(
    "--language", type=click.Choice(LANGUAGES), help="Yours, and your guests' by default."
)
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
    default=WAIT_SECONDS,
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
    language = interview.language()
    words, account = interview.words, interview.account()
    try:
        trial, changes = _signed_in(interview, account)
        offer_backup(interview, trial)
        changes = trial.with_carried_settings(file, changes)
        changes["plus_addresses"] = trial.round_trip(options["wait"], click.echo)
    except TrialFailed as failure:
        raise _as_error(words, account, failure) from None
    changes |= {"language": language} if language else {}
    changes["host_email"] = interview.host_email(account)
    changes["base_url"] = base_url = interview.base_url()
    changes["mail_only"] = base_url is None
    changes["games_only"] = interview.games_only(account)
    file.save(changes)
    click.echo(words._("Saved in {file}", file=file.path))
    if base_url is None:
        click.echo(words._("Your friends will play by mail alone."))
    for variable in sorted(map(variable_of, changes)):
        if os.environ.get(variable):
            click.echo(words._("{name} is set, and overrides the file. Unset it.", name=variable))
    kept, advice = backup_news(words, "phrase")
    click.echo(f"\n{kept}\n\n    {trial.finish()}\n\n{advice}\n")
    _offer_to_start(interview)


def _as_error(words: Translator, account: Account, failure: TrialFailed) -> click.ClickException:
    steps = account.provider.steps(words) if isinstance(failure, SignInFailed) else []
    unchanged = words._("No setting was changed.")
    return click.ClickException("\n".join([str(failure), *steps, unchanged]))


def _signed_in(interview: Interview, account: Account) -> tuple[AccountTrial, dict[str, Any]]:
    """This returns the account's settings too, once they are seen to sign in."""
    words, options, file = interview.words, interview.options, interview.file
    if account.provider.domains or account.provider.oauth:
        click.echo("\n".join(account.provider.steps(words)))
    client_id = interview.client_id(account)
    tries_left = 1 if client_id or options["password_file"] or options["yes"] else TRIES
    while True:
        password = "" if client_id else interview.password(account)
        changes = account.settings(file, password, client_id, options["authority"])
        trial = AccountTrial.of(file, account, changes, os.environ, words)
        try:
            trial.sign_in(click.echo)
            return trial, changes
        except SignInFailed as failure:
            if not (tries_left := tries_left - 1):
                raise
            _as_error(words, account, failure).show()


def _offer_to_start(interview: Interview) -> None:
    words, wanted = interview.words, interview.options["service"]
    if wanted is None and autostart.is_possible():
        wanted = interview.agrees(words._("Start the server now, and after each restart?"), False)
    if not wanted:
        command = f"{own_command()} serve"
        click.echo(words._("Start the server, or restart it, with “{command}”.", command=command))
        return
    try:
        notes = autostart.turn_on(words, os.environ)
    except autostart.NotStarted as error:
        raise click.ClickException(str(error)) from None
    by_hand = words._(
        "If you have started a server yourself, stop it. The service then takes over."
    )
    click.echo("\n".join([words._("The service has started."), *notes, by_hand]))
    if sys.stdout.isatty():
        click.echo(f"\n    {open_parts().links.host()}\n")


COMMANDS = (setup,)
