"""These mails tell the host about backups."""

from typing import Literal

from pbem.service.notifications.host_kinds import ForHost


class BackupMail(ForHost, frozen=True, tag="Backup"):
    topic: Literal["failed", "not-taken", "phrase"]
    cause: str = ""
