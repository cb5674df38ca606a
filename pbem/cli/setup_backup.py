"""The step of `pbem setup` that goes on with a backup found in the mailbox."""

import click

from pbem.backups.phrase import WrongPhrase
from pbem.cli.backups import local_time
from pbem.cli.common import next_line
from pbem.cli.interview import TRIES, Interview
from pbem.setup.restoring import restore_in_words, wrong_phrase
from pbem.setup.trial import AccountTrial


def offer_backup(interview: Interview, trial: AccountTrial) -> None:
    """This comes before the trial mail, as waiting for that takes in the players' replies too."""
    options = interview.options
    if options["no_restore"] or not (copy := trial.backup_to_offer()):
        return None
    words, taken = interview.words, local_time(copy.name.taken)
    click.echo(words._("This mailbox holds a backup of your games, of {time}.", time=taken))
    question = words._("Go on with those games here?")
    if not (options["phrase_file"] or interview.agrees(question, True)):
        return None

    def phrase() -> str:
        if options["phrase_file"]:
            return next_line(options["phrase_file"])
        if options["yes"]:
            raise click.UsageError("with --yes, give --phrase-file or --no-restore too")
        return str(click.prompt(words._("Recovery phrase")))

    tries_left = 1 if options["phrase_file"] else TRIES
    while True:
        try:
            return click.echo("\n".join(restore_in_words(words, trial.restore(copy, phrase))))
        except WrongPhrase:
            failure = click.ClickException(wrong_phrase(words))
            if not (tries_left := tries_left - 1):
                raise failure from None
            failure.show()
