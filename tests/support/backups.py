"""Losing a store and getting it back."""

import gzip
import logging
import shutil
from pathlib import Path
from unittest import mock

from click.testing import CliRunner

from pbem.cli import main
from tests.support.harness import TUESDAY_NOON


def run(environment, *arguments, status=0, typed=None):
    """This runs a command here, at the time when a harness starts, and returns what it prints."""
    with (
        mock.patch.object(logging.root, "handlers", []),  # the commands set up their own
        mock.patch("pbem.bootstrap.time", time=lambda: TUESDAY_NOON),
    ):
        result = CliRunner().invoke(
            main, list(map(str, arguments)), typed, environment, catch_exceptions=False
        )
    assert result.exit_code == status, result.output
    return result.output


def lose_store(site):
    """This is as sudden as a crash, so no last backup is taken."""
    if "PBEM_DATABASE_URL" in site.environment:
        with site.store.database.transaction():
            site.store.database.execute("DROP SCHEMA public CASCADE")
            site.store.database.execute("CREATE SCHEMA public")
    site.store.database.close()
    site.close = lambda: None
    shutil.rmtree(site.environment["PBEM_DATA_DIR"])


def sqlite_file(site):
    return Path(site.environment["PBEM_DATA_DIR"], "pbem.sqlite")


def backup_files(site):
    """The newest comes first."""
    backups = site.parts.backups
    return [backups.folder.file(name) for name in backups.names()]


def holds(file, text):
    return text.lower().encode() in gzip.decompress(file.read_bytes()).lower()


def back_up_after(site, hours=0):
    """This lets time pass, and returns whether a backup was then due."""
    before = backup_files(site)[:1]
    site.now += int(hours * 3600)
    site.parts.back_up_if_due()
    return backup_files(site)[:1] != before


def damage_game(site, game):
    delete = "DELETE FROM stored_events WHERE originator_id = ? AND originator_version = 2"
    with site.store.transaction():
        site.store.database.execute(delete, (game,))
