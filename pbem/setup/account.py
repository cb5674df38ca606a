"""A mail account as the host has named it, and the settings that follow from it."""

from dataclasses import dataclass, replace
from typing import Any

from pbem.mail.endpoint import Endpoint
from pbem.setup.providers import Provider
from pbem.setup.settings_file import SettingsFile


@dataclass(frozen=True)
class Account:
    address: str
    provider: Provider
    imap: Endpoint
    smtp: Endpoint

    def is_saved_in(self, file: SettingsFile) -> bool:
        imap, smtp = file.kept("inbound_url"), file.kept("smtp_url")
        return bool(imap and smtp) and _logins(imap, smtp) == _logins(self.imap, self.smtp)

    def kept_password(self, file: SettingsFile) -> str:
        """A saved password goes only to the very servers that it was given for."""
        if not self.is_saved_in(file):
            return ""
        password: str = file.kept("inbound_url").password
        return password if password == file.kept("smtp_url").password else ""

    def settings(
        self, file: SettingsFile, password: str, client_id: str | None, authority: str | None
    ) -> dict[str, Any]:
        return {
            "mail_from": file.values["mail_from"] if file.is_of(self.address) else self.address,
            "smtp_url": replace(self.smtp, password=password).url,
            "inbound_url": replace(self.imap, password=password).url,
            "oauth_client_id": client_id,
            "oauth_authority": (authority or file.kept("oauth_authority")) if client_id else None,
        }


def _logins(*servers: Endpoint) -> list[Endpoint]:
    return [replace(each, password="", path="") for each in servers]
