"""This module words the news of backups, for the host's page and mail."""

from typing import Literal

from pbem.translator import Translator


def backup_news(
    words: Translator, topic: Literal["failed", "not-taken", "phrase"]
) -> tuple[str, str]:
    """The result says what has happened, and what the host can do."""
    match topic:
        case "failed":
            return (
                words._("No backup can be made. The earlier ones are kept."),
                words._("Check that the disk has room, and run the doctor."),
            )
        case "not-taken":
            return (
                words._("Your mailbox does not take the backup, which may have grown too large."),
                words._("Make room there, or download a backup now and then."),
            )
        case "phrase":
            return (
                words._("Your mailbox keeps a locked backup of the games."),
                words._(
                    "Write down the recovery phrase, and keep it away from this machine. "
                    "If the machine is lost, only that phrase opens the backup."
                ),
            )
