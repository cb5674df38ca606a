"""These commands save, restore and move the whole store."""

import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from pbem.backups.moving import move_out
from pbem.backups.recovering import Recovery
from pbem.backups.restoring import empty_store, require_replaceable
from pbem.bootstrap import Parts, assemble, backup_folder
from pbem.cli.common import ENGLISH, YES, next_line, open_parts, own_command, start_logging
from pbem.service.copies import count_games, has_content, retirement_reason
from pbem.settings import Settings, find_settings
from pbem.setup.restoring import DamagedStore, put_aside_if_damaged, restore_in_words
from pbem.store.archive import opened_archive

_NEW_FILE = click.Path(dir_okay=False, path_type=Path)


def local_time(instant: int) -> str:
    return f"{datetime.fromtimestamp(instant, UTC).astimezone():%Y-%m-%d %H:%M %Z}"


def ask_for_phrase() -> str:
    return str(click.prompt("The recovery phrase"))


@click.command()
@click.argument("file", type=_NEW_FILE)
def backup(file: Path) -> None:
    """Save everything to FILE, while serving."""
    games = open_parts().backups.save_as(file)
    click.echo(
        f"Games saved to {file}: {games}. The file holds the server's secrets; keep it private."
    )


@click.command("backups")
@click.option("--phrase", is_flag=True, help="Print the recovery phrase instead.")
def list_backups(phrase: bool) -> None:
    """List the automatic backups."""
    if phrase:
        if not (kept := open_parts().backups.report().phrase):
            raise click.ClickException("with no IMAP mailbox, there is no recovery phrase")
        click.echo(kept)
        return
    folder = backup_folder(find_settings(os.environ))  # the store may be past opening
    lines = [f"{local_time(name.taken)}  {folder.file(name)}" for name in folder.of_latest_store()]
    click.echo("\n".join(lines) or f"There is none yet in {folder.path}")


@click.command()
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--replace", is_flag=True, help="Back up what the store holds, and replace it.")
@click.option(
    "--phrase-file",
    type=click.File("rb"),
    help="Read the recovery phrase from this file's first line; - is standard input.",
)
@click.option("--trial", is_flag=True, help="With no mail server, use the trial mailbox.")
def restore(file: Path | None, replace: bool, phrase_file: BinaryIO | None, trial: bool) -> None:
    """Fill an empty store from FILE, or from the newest sound automatic backup."""
    start_logging(logging.WARNING)
    settings = find_settings(os.environ)
    if file:
        with opened_archive(file):  # a wrong file must not cost a damaged store its place
            pass
    with _opened_to_refill(settings) as (parts, damaged):
        ask = partial(next_line, phrase_file) if phrase_file else ask_for_phrase
        recovery = Recovery(parts.backups, ask, overwrite=replace, as_trial=trial)
        recovery.has_lost_protections = bool(damaged and damaged.has_unsaved_protections)
        if file:
            restored = recovery.from_file(file)
        else:
            restored, name = recovery.from_newest()
            click.echo(f"The backup is of {local_time(name.taken)}.")
    click.echo("\n".join(restore_in_words(ENGLISH, restored)))
    if restored.has_real_players and not settings.smtp_url:
        click.echo(f"All mail waits until you have run `{own_command()} setup`.")


@contextmanager
def _opened_to_refill(settings: Settings) -> Iterator[tuple[Parts, DamagedStore | None]]:
    """A damaged store keeps its place unless the new one is filled."""
    damaged = put_aside_if_damaged(settings)
    try:
        with closing(assemble(settings, may_have_vanished=True)) as parts:
            yield parts, damaged
    except BaseException:
        if damaged:
            damaged.put_back()
        raise
    if damaged:
        click.echo(f"The damaged store is put aside as {damaged.aside}")


@click.command("move-out")
@click.argument("file", required=False, type=_NEW_FILE)
def move_out_command(file: Path | None) -> None:
    """Stop the games here, and pack them for another machine.

    They travel in the IMAP mailbox, or in FILE. The server may be running.
    """
    backups = open_parts().backups
    move_out(backups, file)
    if file:
        click.echo(
            f"The games have stopped here. On the new machine, run `pbem restore {file.name}`."
        )
    else:
        click.echo(
            "The games have stopped here. On the new machine, run `pbem setup` with the same "
            f"address, and give it this recovery phrase:\n\n    {backups.report().phrase}\n"
        )


@click.command("start-afresh")
@YES
def start_afresh(yes: bool) -> None:
    """Begin with an empty store. The backups of the old one are kept."""
    with _opened_to_refill(find_settings(os.environ)) as (parts, damaged):
        services = parts.services
        require_replaceable(services, overwrite=True)
        if damaged and not yes:
            click.confirm("This store is damaged, and may have games. Put it aside?", abort=True)
        if has_content(services):
            if not yes:
                question = f"This store has games: {count_games(services)}. Remove them?"
                click.confirm(question, abort=True)
            if not retirement_reason(services):
                parts.backups.take()
        empty_store(services)
    click.echo(f"The store is empty. Earlier backups stay in {parts.backups.folder.path}")


COMMANDS = (backup, list_backups, restore, move_out_command, start_afresh)
