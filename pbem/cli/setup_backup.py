"""The step of `pbem setup` that goes on with a backup found in the mailbox."""

from email.utils import parseaddr
from typing import Any

import click

from pbem.backups.phrase import WrongPhrase
from pbem.cli.backups import ask_for_phrase, local_time, report_restore
from pbem.cli.common import next_line
from pbem.cli.interview import TRIES, Interview
from pbem.setup.trial import AccountTrial


def offer_backup(interview: Interview, trial: AccountTrial) -> None:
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

    tries_left = 1 if options["phrase_file"] else TRIES
    while True:
        try:
            return report_restore(trial.restore(copy, phrase))
        except WrongPhrase as error:
            if not (tries_left := tries_left - 1):
                raise
            click.ClickException(str(error)).show()


def with_carried_settings(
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
